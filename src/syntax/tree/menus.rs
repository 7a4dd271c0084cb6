//! The syntax tree of menus, whose phrases say in words what some code does.

use super::Name;
use crate::model::Span;

/// A `menu`, or the `slips` that go with one.
#[derive(Clone, Debug)]
pub struct MenuDecl {
    pub name: Name,
    /// What a blank of this menu is called until it has been filled.
    pub label: Option<String>,
    /// Whether the builder offers the phrases. Slips are only understood.
    pub is_offered: bool,
    pub phrases: Vec<PhraseDecl>,
}

/// One entry of a menu, such as `"{who} draws" { pick_up(who) }`.
#[derive(Clone, Debug)]
pub struct PhraseDecl {
    /// The ways to say it, each with its quotes.
    pub wordings: Vec<Span>,
    /// What stands after the `=`, or the braces and what is between them.
    pub code: Span,
    pub has_braces: bool,
}

/// One part of the way that a phrase is said.
#[derive(Clone, Debug, PartialEq)]
pub enum WordingPart {
    Words(String),
    /// `{name: menu}`, or `{menu}`, whose name is that of its menu.
    Blank {
        name: String,
        menu: String,
    },
    /// `(this|that)`, or `[this|that]` where all may be left out.
    Choice {
        alternatives: Vec<String>,
        is_optional: bool,
    },
}
