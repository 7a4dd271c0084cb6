//! Lists the small edits that can be made to an expression.

use super::edits::{EditPoint, Editor, between};
use crate::model::{Sort, Span, Type, Word};
use crate::syntax::{Expression, ExpressionKind, ForClause, Operator};
use crate::types::{Term, TermKind};

/// Only a set or a list with at most so many members has each left out in turn.
const MOST_MEMBERS: usize = 8;
/// The functions that are taken for each other.
const COUNTERPARTS: [(&str, &str); 4] = [
    ("any", "all"),
    ("all", "any"),
    ("max", "min"),
    ("min", "max"),
];
/// Each comparison of order, with the one that differs from it only at the boundary.
const NEIGHBOURING_ORDERS: [(&str, &str); 4] = [("<=", "<"), (">=", ">"), ("<", "<="), (">", ">=")];

/// What a condition is a part of.
#[derive(Clone, Copy, PartialEq)]
pub enum Connective {
    And,
    Or,
    Not,
}

impl Editor<'_> {
    pub fn edit_expression(&mut self, expression: &Expression, within: Option<Connective>) {
        let outer_subject = self.subject;
        let mut connective = None;
        if let Some(term) = self.code.term_at(expression.span) {
            if term.ty == Type::TRUTH && !matches!(*term.kind, TermKind::Word(_)) {
                connective = connective_of(expression);
                self.subject = expression.span;
                self.edit_condition(expression.span, connective, within);
            }
            self.edit_by_kind(without_own_negation(expression), term);
        }
        if let ExpressionKind::Comprehension { each, .. } = &*expression.kind {
            self.edit_loop(each);
        }
        for child in without_own_negation(expression).kind.children() {
            self.edit_expression(child, connective);
        }
        self.subject = outer_subject;
    }

    /// Makes a condition always hold or always fail, unless another edit comes to the same.
    fn edit_condition(&mut self, span: Span, own: Option<Connective>, within: Option<Connective>) {
        let (to_yes, to_no) = match (own, within) {
            (_, Some(Connective::Not)) => (false, false),
            (Some(Connective::And), _) => (false, within != own),
            (Some(Connective::Or), _) => (within != own, false),
            (_, Some(Connective::And)) => (true, false),
            (_, Some(Connective::Or)) => (false, true),
            (_, None) => (true, true),
        };
        if to_yes {
            self.add(span, "yes", EditPoint::ConditionFails);
        }
        if to_no {
            self.add(span, "no", EditPoint::ConditionHolds);
        }
    }

    fn edit_by_kind(&mut self, expression: &Expression, term: &Term) {
        if term.ty == Type::PLAYERS {
            self.edit_players(expression);
        }
        let span = expression.span;
        match &*expression.kind {
            ExpressionKind::Number(number) => self.edit_number(span, *number),
            ExpressionKind::Name(_) => self.edit_name(span, term),
            ExpressionKind::Binary(operator, left, right) => {
                self.edit_operation(*operator, left, right, term.ty);
            }
            ExpressionKind::Collection(_, members) => {
                self.leave_each_out(&members.iter().map(|member| member.span).collect::<Vec<_>>());
            }
            ExpressionKind::Call(name, arguments) => {
                if name.text == "repeats" {
                    self.leave_each_out(
                        &arguments.iter().map(|it| it.value.span).collect::<Vec<_>>(),
                    );
                }
                if let Some((_, other)) = COUNTERPARTS.iter().find(|(own, _)| *own == name.text) {
                    self.add(name.span, other, EditPoint::Use);
                }
            }
            _ => {}
        }
    }

    fn edit_number(&mut self, span: Span, number: i32) {
        // A number that is left unsaid, such as one copy of each card, has the span of other words.
        if !self.text[span.range()].contains(&number.to_string()) {
            return;
        }
        let is_compared = self.code.term_at(self.subject).is_some();
        let point = if is_compared {
            EditPoint::Boundary
        } else {
            EditPoint::Use
        };
        self.add(span, &number.saturating_add(1).to_string(), point);
        if number > 0 {
            self.add(span, &(number - 1).to_string(), point);
        }
    }

    /// Turns a constant into the next of its type, and a set of directions into all, or all but one.
    fn edit_name(&mut self, span: Span, term: &Term) {
        if term.ty == Type::Set(Sort::Direction) {
            self.add(span, "every(direction)", EditPoint::Use);
            let name = &self.text[span.range()];
            let components = self.build.components();
            for direction in components.every(Sort::Direction).members() {
                let direction = components.name(Sort::Direction, direction);
                self.add(span, &format!("({name} - {direction})"), EditPoint::Use);
            }
        }
        let (TermKind::Word(value), Type::One(sort)) = (&*term.kind, term.ty) else {
            return;
        };
        let has_names = matches!(
            sort,
            Sort::Truth | Sort::Player | Sort::Kind | Sort::Cell | Sort::Direction | Sort::Enum(_)
        );
        let components = self.build.components();
        if has_names && *value >= 0 && components.size(sort) > 1 {
            let next = (value + 1) % components.size(sort) as Word;
            self.add(span, &components.name(sort, next), EditPoint::Use);
        }
    }

    /// Lets an `==` or a `!=` of numbers take one more on either side.
    fn widen(&mut self, sign: Span, right: &Expression) {
        let is_negated = self.text[sign.range()].contains("!=");
        let operator = if is_negated { "not in" } else { "in" };
        let value = &self.text[right.span.range()];
        let (below, above) = match *right.kind {
            ExpressionKind::Number(number) => (
                number.saturating_sub(1).to_string(),
                number.saturating_add(1).to_string(),
            ),
            _ => (format!("{value} - 1"), format!("{value} + 1")),
        };
        let rest = sign.to(right.span);
        self.add(
            rest,
            &format!(" {operator} {value}..{above}"),
            EditPoint::Boundary,
        );
        if value != "0" {
            self.add(
                rest,
                &format!(" {operator} {below}..{value}"),
                EditPoint::Boundary,
            );
        }
    }

    /// Puts everyone, or only one, in the place of some players.
    fn edit_players(&mut self, expression: &Expression) {
        let span = expression.span;
        let written = &self.text[span.range()];
        match &*expression.kind {
            ExpressionKind::Name(name) if name == "players" => {
                self.add(span, "playing", EditPoint::Use)
            }
            ExpressionKind::Name(name) if name == "nobody" => {
                self.add(span, "{me}", EditPoint::Use)
            }
            ExpressionKind::Name(_) => self.add(span, "players", EditPoint::Use),
            ExpressionKind::Comprehension { into: Some(_), .. } => {
                self.add(span, &format!("{{first({written})}}"), EditPoint::Use);
            }
            _ => {}
        }
    }

    /// Has a loop go round from its usual start.
    pub fn edit_loop(&mut self, each: &ForClause) {
        if let Some(first) = &each.first
            && self.code.has(first.span)
        {
            self.add(
                between(each.source.span, first.span).to(first.span),
                "",
                EditPoint::Use,
            );
        }
    }

    /// Leaves each of some members or arguments out in turn.
    fn leave_each_out(&mut self, spans: &[Span]) {
        if spans.len() > MOST_MEMBERS {
            return;
        }
        for pair in spans.windows(2) {
            self.add(pair[0].to(between(pair[0], pair[1])), "", EditPoint::Use);
        }
        if let [.., before, last] = spans {
            self.add(between(*before, *last).to(*last), "", EditPoint::Use);
        }
    }

    /// Gives a procedure another player.
    pub fn edit_player(&mut self, argument: &Expression) {
        let term = self.code.term_at(argument.span);
        if term
            .is_some_and(|term| term.ty == Type::PLAYER && !matches!(*term.kind, TermKind::Word(_)))
        {
            let other = format!("next({})", &self.text[argument.span.range()]);
            self.add(argument.span, &other, EditPoint::Use);
        }
    }

    fn edit_operation(
        &mut self,
        operator: Operator,
        left: &Expression,
        right: &Expression,
        ty: Type,
    ) {
        let sign = between(left.span, right.span);
        let number = [left, right].into_iter().find_map(|side| match *side.kind {
            ExpressionKind::Number(number) => Some(number),
            _ => None,
        });
        let compares_numbers = self
            .code
            .term_at(left.span)
            .is_some_and(|term| term.ty == Type::NUMBER);
        match operator {
            // Where there is a number, the edits to it move the boundary.
            Operator::Less | Operator::More if number.is_none() => {
                let written = &self.text[sign.range()];
                if let Some((own, other)) = NEIGHBOURING_ORDERS
                    .iter()
                    .find(|(own, _)| written.contains(own))
                {
                    self.replace_word(sign, own, other, EditPoint::Boundary);
                }
            }
            Operator::Equal if compares_numbers => {
                self.widen(sign, right);
            }
            Operator::Plus if ty == Type::NUMBER => {
                self.replace_word(sign, "+", "-", EditPoint::Use)
            }
            Operator::Minus if ty == Type::NUMBER => {
                self.replace_word(sign, "-", "+", EditPoint::Use)
            }
            Operator::Times => self.replace_word(sign, "*", "+", EditPoint::Use),
            Operator::Divide => self.replace_word(sign, "/", "*", EditPoint::Use),
            Operator::Minus => self.add(sign.to(right.span), "", EditPoint::Use),
            Operator::Plus | Operator::Intersection if ty != Type::TEXT => {
                self.add(sign.to(right.span), "", EditPoint::Use);
                self.add(left.span.to(sign), "", EditPoint::Use);
            }
            _ => {}
        }
    }
}

/// The parser reads `a != b` as the negation of an `a == b` that has the same span.
fn without_own_negation(expression: &Expression) -> &Expression {
    match &*expression.kind {
        ExpressionKind::Not(inner) if inner.span == expression.span => inner,
        _ => expression,
    }
}

fn connective_of(condition: &Expression) -> Option<Connective> {
    match &*without_own_negation(condition).kind {
        ExpressionKind::Binary(Operator::And, ..) => Some(Connective::And),
        ExpressionKind::Binary(Operator::Or, ..) => Some(Connective::Or),
        ExpressionKind::Not(_) => Some(Connective::Not),
        _ => None,
    }
}
