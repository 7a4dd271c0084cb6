//! The conversions that the language makes unasked, and the error for when there is none.
//!
//! | Where this is needed | This will do |
//! |---|---|
//! | A set or a list | One thing, as in `win me` |
//! | Cards or pieces | The zone that holds them, as in `count(me.hand)` |
//! | A set of pieces or cards | A kind or a face, for all that have it, as in `pieces - King` |
//! | A list | A set, and the other way round |

use crate::model::{Problem, Sort, Span, Type};
use crate::types::checker::{Checked, Checker};
use crate::types::{Builtin, Fold, Term};

/// A hint quotes an expression only if it has fewer bytes than this, so that the hint stays short.
const QUOTE_LIMIT: usize = 40;

impl Checker<'_> {
    /// Converts a term, which is written at `span`, to the type that its place needs.
    pub fn convert(&mut self, term: Term, wanted: Type, span: Span) -> Checked<Term> {
        if term.ty == wanted {
            return Ok(term);
        }
        if let Some(meanings) = &mut self.meanings {
            meanings.conversions.insert(span, wanted);
        }
        match wanted {
            Type::Set(sort) => self.convert_to_set(term, sort, span),
            Type::List(sort) => self.convert_to_list(term, sort, span),
            Type::One(_) => Err(self.mismatch(term.ty, wanted, span).into()),
        }
    }

    fn convert_to_set(&mut self, term: Term, sort: Sort, span: Span) -> Checked<Term> {
        let set = Type::Set(sort);
        match term.ty {
            Type::One(found) if found == sort => {
                if self.is_given_by_name(&term) {
                    Ok(Term::builtin(Builtin::Copies, [term], set))
                } else {
                    Ok(Term::builtin(Builtin::Singleton, [term], set))
                }
            }
            Type::One(Sort::Zone(item)) if item.sort() == sort => {
                Ok(Term::builtin(Builtin::Contents, [term], set))
            }
            Type::List(found) if found == sort => {
                let each = self.loop_keeping_names(term);
                let entry = self.convert(each.member(), set, span)?;
                Ok(Term::fold(Fold::Union, each, None, entry))
            }
            found if self.describes(found.sort(), sort) => {
                self.those_described(term, Term::every(sort), span)
            }
            found => Err(self.mismatch(found, set, span).into()),
        }
    }

    fn convert_to_list(&mut self, term: Term, sort: Sort, span: Span) -> Checked<Term> {
        let list = Type::List(sort);
        match term.ty {
            Type::One(found) if found == sort => {
                let empty = Term::blank(list);
                Ok(Term::builtin(Builtin::Append, [empty, term], list))
            }
            Type::One(Sort::Zone(item)) if item.sort() == sort => {
                Ok(Term::builtin(Builtin::Stacked, [term], list))
            }
            Type::Set(found) if found == sort => Ok(self.set_to_list(term)),
            found => Err(self.mismatch(found, list, span).into()),
        }
    }

    /// The error for an expression of the wrong type, with a hint at how to get the right one.
    pub fn mismatch(&self, found: Type, wanted: Type, span: Span) -> Problem {
        let written = self.set.sources.text(span);
        let is_short = written.len() < QUOTE_LIMIT && !written.contains('\n');
        let quoted = if is_short { written } else { "..." };
        let hint = conversion_hint(found, wanted, quoted)
            .or_else(|| self.property_hint(found, wanted, quoted));

        let wanted = self.components.type_with_article(wanted);
        self.wrong_type(found, &wanted, span).maybe_hint(hint)
    }

    /// The error for an expression of the wrong type. `wanted` is in words, such as "a set".
    pub fn wrong_type(&self, found: Type, wanted: &str, span: Span) -> Problem {
        let found = self.components.type_with_article(found);
        let message = format!("this is {found}, but {wanted} is needed here");
        Problem::at(span, message)
    }

    /// Suggests the property that leads from one sort to another, such as `.cell` for a piece.
    fn property_hint(&self, found: Type, wanted: Type, text: &str) -> Option<String> {
        let property = match (found.sort(), wanted.sort()) {
            (Sort::Piece, Sort::Cell) => "cell",
            (Sort::Cell, Sort::Piece) => "piece",
            (Sort::Piece, Sort::Player) => "owner",
            (Sort::Piece, Sort::Kind) => "kind",
            (Sort::Player, Sort::Cell) => "cells",
            (Sort::Player, Sort::Piece) => "pieces",
            (Sort::Card, Sort::Enum(id)) => &self.components.enums[id.index()].name,
            _ => return None,
        };

        let has_several = !matches!(found, Type::One(_));
        let wants_one = matches!(wanted, Type::One(_));
        let subject = if has_several && wants_one {
            format!("first({text})")
        } else if text.contains(' ') {
            format!("({text})")
        } else {
            text.to_string()
        };
        Some(format!("write `{subject}.{property}`"))
    }
}

/// Suggests a function or a comparison that makes the wanted type of the expression `text`.
fn conversion_hint(found: Type, wanted: Type, text: &str) -> Option<String> {
    let hint = match (found, wanted) {
        (Type::Set(_) | Type::List(_) | Type::One(Sort::Zone(_)), Type::TRUTH) => {
            format!("write `any({text})` to ask whether it holds anything")
        }
        (Type::Set(_) | Type::List(_) | Type::One(Sort::Zone(_)), Type::NUMBER) => {
            format!("write `count({text})`")
        }
        (Type::One(Sort::Zone(item)), Type::One(sort)) if item.sort() == sort => {
            format!("write `top({text})`")
        }
        (Type::Set(member) | Type::List(member), Type::One(sort)) if member == sort => {
            format!("take one with `first({text})`, or go through them with `for`")
        }
        (Type::One(Sort::Enum(_)), Type::NUMBER) => {
            format!("`number({text})` is its place in the enumeration")
        }
        (Type::NUMBER, Type::TRUTH) => format!("compare it, as in `{text} > 0`"),
        (Type::One(_), Type::TRUTH) => {
            format!("compare it with something, as in `... is {text}` or `{text} != none`")
        }
        _ => return None,
    };
    Some(hint)
}
