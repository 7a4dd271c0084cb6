//! Expressions whose meaning has been corrected, rewritten to mean what they did.

use super::Stage;
use crate::model::{Sort, Span, Type};
use crate::syntax::{Argument, Expression, ExpressionKind, Operator};
use crate::types::{Builtin, Term, TermKind};

impl<'s> Stage<'s> {
    pub(super) fn patch(&mut self, span: Span, template: &str, parts: &[Span]) {
        self.patches.add(&self.set.sources, span, template, parts);
    }

    pub(super) fn term(&self, expression: &Expression) -> Option<&'s Term> {
        self.meanings.terms.get(&expression.span)
    }

    pub(super) fn type_of(&self, expression: &Expression) -> Option<Type> {
        self.term(expression).map(|term| term.ty)
    }

    pub(super) fn expression(&mut self, expression: &Expression) {
        match &*expression.kind {
            ExpressionKind::Not(inner)
                if inner.span == expression.span
                    && let ExpressionKind::Binary(operator, left, right) = &*inner.kind =>
            {
                return self.binary(expression.span, *operator, left, right, "not ");
            }
            ExpressionKind::Binary(operator, left, right) => {
                return self.binary(expression.span, *operator, left, right, "");
            }
            ExpressionKind::Name(_) => self.value(expression),
            ExpressionKind::Call(..) => self.value(expression),
            _ => {}
        }
        expression
            .kind
            .children()
            .into_iter()
            .for_each(|child| self.expression(child));
        if let ExpressionKind::Call(name, arguments) = &*expression.kind {
            self.call(expression, name.span, arguments);
        }
        self.described(expression);
    }

    fn value(&mut self, expression: &Expression) {
        let Some(term) = self.term(expression) else {
            return;
        };
        match *term.kind {
            // A card's name was its first copy, but for the comparisons that `binary` leaves alone.
            TermKind::Card(_) => self.patch(expression.span, "[$0][1]", &[expression.span]),
            // With no pieces, every position was the same.
            TermKind::Repeats(id)
                if self.rules.repeats[id].1.is_empty() && !self.rules.has_pieces() =>
            {
                self.patch(expression.span, "repeats(0)", &[]);
            }
            _ => {}
        }
    }

    /// A face or a kind that came by chance was drawn again for each card or piece that it might
    /// stand for.
    fn described(&mut self, expression: &Expression) {
        let Some(term) = self.term(expression).filter(|term| term.is_unforeseeable()) else {
            return;
        };
        if matches!(term.ty.sort(), Sort::Enum(_))
            && self.meanings.conversions.get(&expression.span) == Some(&Type::Set(Sort::Card))
        {
            self.patch(
                expression.span,
                "{it_ for it_ in every(card) if it_ is ($0)}",
                &[expression.span],
            );
        }
    }

    fn call(&mut self, call: &Expression, name: Span, arguments: &[Argument]) {
        let Some(term) = self.term(call) else { return };
        match &*term.kind {
            // A list's order was passed over.
            TermKind::Builtin(Builtin::NextInList, _) if let Some(among) = arguments.get(1) => {
                self.as_set(&among.value)
            }
            TermKind::Afterwards(..) if let Some(value) = arguments.first() => {
                self.afterwards(call.span, &value.value)
            }
            // Where a function gathered its results, its other arguments were worked out for each.
            TermKind::Let(_, value, _)
                if value.is_unforeseeable()
                    && let Some((several, others)) = arguments.split_first() =>
            {
                let mut template = String::from("{$0(it_");
                let mut parts = vec![name, several.value.span];
                for other in others {
                    let label = other
                        .label
                        .as_ref()
                        .map(|label| format!("{}: ", label.text))
                        .unwrap_or_default();
                    template += &format!(", {label}${}", parts.len());
                    parts.push(other.value.span);
                }
                self.patch(call.span, &(template + ") for it_ in ($1)}"), &parts);
            }
            _ => {}
        }
    }

    pub(super) fn as_set(&mut self, list: &Expression) {
        self.patch(list.span, "{it_ for it_ in ($0)}", &[list.span]);
    }

    /// `repeats` counted the position before the move, even within `afterwards`.
    fn afterwards(&mut self, whole: Span, value: &Expression) {
        let Some(term) = self.term(value) else { return };
        let reads_repeats = self
            .rules
            .all_used_by(term)
            .iter()
            .any(|term| matches!(*term.kind, TermKind::Repeats(_)));
        let is_only_repeats = |term: &Term| {
            let reads_table = |part: &&Term| {
                matches!(
                    *part.kind,
                    TermKind::Store(..) | TermKind::Can(..) | TermKind::Local(_) | TermKind::Me
                ) || matches!(part.ty.sort(), Sort::Piece | Sort::Cell)
            };
            let mut parts = term.all();
            for called in parts.clone() {
                if let TermKind::Call(id, _) = *called.kind {
                    parts.extend(self.rules.versions(id).flat_map(|def| def.body.all()));
                }
            }
            parts
                .iter()
                .any(|part| matches!(*part.kind, TermKind::Repeats(_)))
                && !parts.iter().any(reads_table)
        };
        if !reads_repeats {
            return;
        }
        let mut waiting = vec![value];
        let mut counts = Vec::new();
        while let Some(part) = waiting.pop() {
            match self.term(part) {
                Some(term)
                    if matches!(*term.kind, TermKind::Repeats(_) | TermKind::Call(..))
                        && is_only_repeats(term) =>
                {
                    counts.push(part.span)
                }
                _ => waiting.extend(part.kind.children()),
            }
        }
        let gathered = if term.ty.is_set() {
            ["{", "}"]
        } else {
            ["first(", ")"]
        };
        for count in counts {
            let name = format!("repeats_{}_", count.start);
            let source = self.set.sources.text(count);
            let source = if source == "repeats" && !self.rules.has_pieces() {
                "repeats(0)"
            } else {
                source
            };

            self.patch(count, &name, &[]);
            self.patch(
                whole,
                &format!("{}$0 for {name} in [{source}]{}", gathered[0], gathered[1]),
                &[whole],
            );
        }
    }

    /// `not` is the word to put before a comparison that is written in the negative.
    fn binary(
        &mut self,
        span: Span,
        operator: Operator,
        left: &Expression,
        right: &Expression,
        not: &str,
    ) {
        let compares = matches!(operator, Operator::Equal | Operator::Is | Operator::In);
        for side in [left, right] {
            let is_card_name = self
                .term(side)
                .is_some_and(|term| matches!(*term.kind, TermKind::Card(_)));
            if !(compares && is_card_name && self.is_any_copy(operator, left, right)) {
                self.expression(side);
            }
        }
        if let Some(template) = self.old_binary(operator, left, right) {
            self.patch(
                span,
                &format!("({not}{template})"),
                &[left.span, right.span],
            );
        }
    }

    /// `-=` and `&=` were as `-` and `&`.
    pub(super) fn assignment(
        &mut self,
        place: &Expression,
        operator: Operator,
        value: &Expression,
    ) {
        if let Some(template) = self.old_binary(operator, place, value) {
            self.patch(
                place.span.to(value.span),
                &format!("$0 = {template}"),
                &[place.span, value.span],
            );
        }
    }

    /// Whether a card's name that is one side of a comparison stood for any copy.
    fn is_any_copy(&self, operator: Operator, left: &Expression, right: &Expression) -> bool {
        let card = Some(Type::One(Sort::Card));
        self.type_of(left) == card && (operator != Operator::Equal || self.type_of(right) == card)
    }

    fn old_binary(
        &self,
        operator: Operator,
        left: &Expression,
        right: &Expression,
    ) -> Option<&'static str> {
        use Operator::{Divide, Equal, In, Intersection, Is, Minus, More, Remainder, Times};
        let (a, b) = self.term(left).zip(self.term(right))?;
        let is_range = b.is_builtin(Builtin::Range);
        let is_blank = |term: &Term| matches!(*term.kind, TermKind::Blank);
        let is_named = |term: &Term| matches!(*term.kind, TermKind::Card(_));
        let is_description = matches!(a.ty.sort(), Sort::Kind | Sort::Enum(_))
            && (b.ty.sort().item().is_some() || matches!(b.ty, Type::One(Sort::Zone(_))));
        let texts = Type::List(Sort::Text);
        Some(match (operator, a.ty, b.ty) {
            // Texts were compared with no regard to the signs, points and spaces of numbers.
            (Equal | Is, Type::TEXT, Type::TEXT) if !is_blank(a) && !is_blank(b) => {
                "any(any((a_ == none) == (b_ == none) and letters(a_) == letters(b_) for b_ in [$1]) for a_ in [$0])"
            }
            (In | Is, Type::TEXT, list) if list == texts => {
                "any(letters($0) == letters(it_) for it_ in ($1))"
            }
            (Equal | Is, one, other) if one == texts && other == texts => {
                "(count($0) == count($1) and all(letters(($0)[it_]) == letters(($1)[it_]) for it_ in 1..count($0)))"
            }
            (Minus, list, _) if list == texts => {
                "[it_ for it_ in ($0) if not any(letters(it_) == letters(b_) for b_ in ($1))]"
            }
            (Intersection, list, _) if list == texts => {
                "[it_ for it_ in ($0) if any(letters(it_) == letters(b_) for b_ in ($1))]"
            }
            // Every equal entry was taken out of a list, and what was taken out was worked out for
            // each.
            (Minus, Type::List(_), _) => "[it_ for it_ in ($0) if it_ not in ($1)]",
            (Intersection, Type::List(_), _) if b.is_unforeseeable() => {
                "[it_ for it_ in ($0) if it_ in ($1)]"
            }
            // A die was rolled again for each value that it was compared with.
            (In | Is, Type::One(sort), Type::List(other))
                if sort == other && a.is_unforeseeable() && !is_range =>
            {
                "any(($0) == it_ for it_ in ($1))"
            }
            (In, _, _) if is_description && a.is_unforeseeable() => {
                match self.meanings.terms.get(&left.span.to(right.span))?.ty {
                    Type::TRUTH => "any({it_ for it_ in ($1) if it_ is ($0)})",
                    Type::List(_) => "[it_ for it_ in ($1) if it_ is ($0)]",
                    _ => "{it_ for it_ in ($1) if it_ is ($0)}",
                }
            }
            // The question on the right was asked first.
            (More, ..) if a.asks() && b.asks() => "($1) < ($0)",
            (In | Is, Type::One(_), Type::Set(_)) if a.asks() && b.asks() => "any(($1) & ($0))",
            // Two cards were the same only if they were the same copy.
            (Is, Type::One(Sort::Card), Type::One(Sort::Card)) if !is_named(b) => "($0) == ($1)",
            (Equal | Is, Type::List(_), Type::Set(_)) => "($0) == [it_ for it_ in ($1)]",
            (Divide, ..) if self.forgives_faults => "first(($0) / it_ for it_ in [$1] if it_ != 0)",
            (Remainder, ..) if self.forgives_faults => {
                "first(($0) % it_ for it_ in [$1] if it_ != 0)"
            }
            (Times, Type::NUMBER, _) if self.forgives_faults => {
                "first(first(a_ * b_ for b_ in [$1] if b_ != 0 and max(a_, -a_) <= 2147483647 / max(b_, -b_)) for a_ in [$0])"
            }
            _ => return None,
        })
    }
}
