//! Lowers the builtins that compare values, or work on numbers and truths.

use super::BuiltinCall;
use crate::compile::ir::{Node, NodeKind, word};
use crate::model::{NONE, Sort, Type};
use crate::vm::Routine;

impl BuiltinCall<'_, '_> {
    pub(super) fn equal(&mut self) -> Node {
        let ty = self.first_type();
        let [a, b] = self.arguments();
        let builder = self.builder();
        let is_with_none = a.word() == Some(NONE) || b.word() == Some(NONE);
        match ty {
            Type::Set(_) => builder.let_in(&a, ty, |a| {
                builder.let_in(&b, ty, |b| builder.identical(a, b, ty))
            }),
            // Texts are equal if they sound the same, but one word tells whether a text is absent.
            Type::TEXT if !is_with_none => self.compare_texts(Routine::SameText, &a, &b),
            Type::List(Sort::Text) => builder.routine(Routine::SameTexts, [&a, &b]),
            Type::One(sort) => {
                let size = builder.components.size(sort);
                builder.op(NodeKind::Equal(size), [&a, &b])
            }
            Type::List(_) => builder.equal(&a, &b),
        }
    }

    pub(super) fn contains_text(&mut self) -> Node {
        let [text, part] = self.arguments();
        self.compare_texts(Routine::Contains, &text, &part)
    }

    fn compare_texts(&mut self, routine: Routine, a: &Node, b: &Node) -> Node {
        self.lowerer.overheard(a, b, |lowerer, a, b| {
            lowerer.builder.routine(routine, [a, b])
        })
    }

    /// Two cards have the same name if they have the same first copy.
    pub(super) fn have_same_name(&mut self) -> Node {
        let [a, b] = self.arguments();
        let builder = self.builder();
        let mut first_copies = vec![word(NONE)];
        first_copies.extend(builder.components.first_copies().map(word));

        let first_of_a = builder.table(first_copies.clone(), &a);
        let first_of_b = builder.table(first_copies, &b);
        builder.equal(&first_of_a, &first_of_b)
    }

    pub(super) fn not(&mut self) -> Node {
        let [condition] = self.arguments();
        self.builder().not(&condition)
    }

    pub(super) fn and(&mut self) -> Node {
        let first = self.argument(0);
        // What can never be reached is not lowered, so it cannot make a def look recursive.
        if first.is_false() {
            return first;
        }
        let second = self.argument(1);
        self.builder().and(&first, &second)
    }

    pub(super) fn or(&mut self) -> Node {
        let first = self.argument(0);
        // What can never be reached is not lowered, so it cannot make a def look recursive.
        if first.is_true() {
            return first;
        }
        let second = self.argument(1);
        self.builder().or(&first, &second)
    }

    pub(super) fn or_else(&mut self) -> Node {
        let [value, fallback] = self.arguments();
        let builder = self.builder();
        builder.let_in(&value, self.first_type(), |value| {
            builder.if_else(&builder.is_none(value), &fallback, value)
        })
    }

    /// The machine numbers values from 0, and the rules from 1.
    pub(super) fn position(&mut self) -> Node {
        let [value] = self.arguments();
        self.builder().add(&value, &word(1))
    }
}
