//! The numbers and names that a replacement has done away with, and that a sentence may still give.

use std::collections::BTreeSet;

use crate::model::number_word;
use crate::syntax::{Declaration, DeclarationKind, Expression, ExpressionKind, Operator};

/// A smaller number turns up by chance in too many sentences.
const LEAST_TELLING_NUMBER: i32 = 13;

/// A part of some code that a sentence would give too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Literal<'d> {
    Number(i32),
    /// The name of a kind or a face, or a text.
    Words(&'d str),
}

impl Literal<'_> {
    pub fn is_in(self, text: &str) -> bool {
        match self {
            Literal::Words(words) => mentions(text, words),
            Literal::Number(number) => {
                let spelt = usize::try_from(number).ok().and_then(number_word);
                mentions(text, &number.to_string()) || spelt.is_some_and(|it| mentions(text, it))
            }
        }
    }
}

/// What some older declarations had, and the one that replaces them has not.
pub struct Dropped<'d>(BTreeSet<Literal<'d>>);

impl<'d> Dropped<'d> {
    pub fn new(new: &'d Declaration, older: &[&'d Declaration]) -> Dropped<'d> {
        let expressions = expressions_of(new);
        let mut dropped = BTreeSet::new();
        if expressions.iter().any(|it| is_previous(it)) {
            for expression in expressions {
                if let ExpressionKind::Binary(Operator::Minus, _, subtracted) = &*expression.kind {
                    dropped.extend(within(vec![subtracted]).into_iter().filter_map(literal));
                }
            }
        } else {
            dropped.extend(older.iter().flat_map(|old| literals_of(old)));
            dropped = &dropped - &literals_of(new);
        }
        // "One" is in too many sentences that give no number.
        dropped.remove(&Literal::Number(1));
        Dropped(dropped)
    }

    pub fn has_any_in(&self, text: &str) -> bool {
        self.0.iter().any(|literal| literal.is_in(text))
    }

    /// Whether a text gives them all, and that can hardly be chance.
    pub fn are_all_in(&self, text: &str) -> bool {
        let is_large = |it: &Literal| matches!(*it, Literal::Number(LEAST_TELLING_NUMBER..));
        let are_telling = self.0.len() > 1 || self.0.iter().any(is_large);
        are_telling && self.0.iter().all(|literal| literal.is_in(text))
    }
}

/// Whether a def's whole body is `previous`.
pub fn is_only_previous(declaration: &Declaration) -> bool {
    matches!(expressions_of(declaration)[..], [only] if is_previous(only))
}

pub fn literals_of(declaration: &Declaration) -> BTreeSet<Literal<'_>> {
    let expressions = expressions_of(declaration).into_iter();
    expressions.filter_map(literal).collect()
}

/// The expressions that say what a declaration stands for, and all those within them.
fn expressions_of(declaration: &Declaration) -> Vec<&Expression> {
    within(match &declaration.kind {
        DeclarationKind::Def(def) => vec![&def.body],
        DeclarationKind::Option(option) => option.default.iter().collect(),
        DeclarationKind::Var(store) | DeclarationKind::Zone(_, store) => {
            store.start.iter().collect()
        }
        DeclarationKind::Cards { copies, faces, .. } => faces.iter().chain([copies]).collect(),
        _ => Vec::new(),
    })
}

fn within(mut pending: Vec<&Expression>) -> Vec<&Expression> {
    let mut all = Vec::new();
    while let Some(expression) = pending.pop() {
        pending.extend(expression.kind.children());
        all.push(expression);
    }
    all
}

fn is_previous(expression: &Expression) -> bool {
    matches!(&*expression.kind, ExpressionKind::Name(name) if name == "previous")
}

fn literal(expression: &Expression) -> Option<Literal<'_>> {
    match &*expression.kind {
        ExpressionKind::Number(number) => Some(Literal::Number(*number)),
        ExpressionKind::Name(name) if name.starts_with(char::is_uppercase) => {
            Some(Literal::Words(name))
        }
        ExpressionKind::Text(parts, holes) if holes.is_empty() => {
            let text = parts
                .first()
                .filter(|text| text.contains(char::is_alphanumeric))?;
            Some(Literal::Words(text))
        }
        _ => None,
    }
}

/// Whether a text has some words, in any letter case, and in the singular or the plural.
pub fn mentions(text: &str, words: &str) -> bool {
    let singulars = |text: &str| {
        let lower = text.to_lowercase();
        let words = lower.split(|it: char| !it.is_alphanumeric() && it != '_');
        let words = words.filter(|word| !word.is_empty());
        let words = words.map(|word| word.trim_end_matches('s'));
        format!(" {} ", Vec::from_iter(words).join(" "))
    };
    singulars(text).contains(&singulars(words))
}
