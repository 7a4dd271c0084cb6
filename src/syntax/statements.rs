//! Pairs to statements.

use super::pairs::{GrammarPair, PairChildren, SyntaxResult, TreeBuilder};
use super::{Argument, ExpressionKind, Name, Operator, Rule, Statement, StatementKind};
use crate::model::Problem;

impl TreeBuilder {
    /// The statements of the next block, if there is one.
    pub fn block(self, parts: &mut PairChildren) -> SyntaxResult<Vec<Statement>> {
        parts
            .take(Rule::block)
            .map_or(Ok(Vec::new()), |block| self.statements(block))
    }

    fn statements(self, block: GrammarPair) -> SyntaxResult<Vec<Statement>> {
        self.parts(block)
            .all(Rule::statement)
            .map(|it| self.statement(it))
            .collect()
    }

    pub fn statement(self, pair: GrammarPair) -> SyntaxResult<Statement> {
        let span = self.first_line(&pair);
        let pair = self.parts(pair).last()?;
        let rule = pair.as_rule();
        let parts = &mut self.parts(pair);
        let does = match rule {
            Rule::binding => StatementKind::Let(
                self.name(parts)?,
                self.annotation(parts)?,
                self.wrapped(parts, Rule::start)?
                    .ok_or_else(|| parts.incomplete())?,
            ),
            Rule::branch => {
                let conditions = self.conditions(parts)?;
                let mut blocks = parts
                    .all(Rule::block)
                    .map(|it| self.statements(it))
                    .collect::<SyntaxResult<Vec<_>>>()?;
                let otherwise = blocks
                    .drain(conditions.len().min(blocks.len())..)
                    .flatten()
                    .collect();
                StatementKind::If(conditions.into_iter().zip(blocks).collect(), otherwise)
            }
            Rule::for_loop => StatementKind::For(
                self.each(parts.need(Rule::each)?)?,
                self.wrapped(parts, Rule::guard)?,
                self.block(parts)?,
            ),
            Rule::while_loop => {
                StatementKind::While(self.next_expression(parts)?, self.block(parts)?)
            }
            Rule::repeat => StatementKind::Repeat(self.next_expression(parts)?, self.block(parts)?),
            _ => self.simple(parts)?,
        };
        Ok(Statement { kind: does, span })
    }

    fn simple(self, parts: &mut PairChildren) -> SyntaxResult<StatementKind> {
        let first = self.expression(parts.need(Rule::condition)?)?;
        let second = self.maybe_expression(parts)?;
        let assignments = [
            (Rule::p_equals, None),
            (Rule::p_add, Some(Operator::Plus)),
            (Rule::p_subtract, Some(Operator::Minus)),
            (Rule::p_keep, Some(Operator::Both)),
        ];
        let assignment = assignments.into_iter().find(|&(rule, _)| parts.has(rule));
        let span = first.span;
        match (assignment, second) {
            (Some((_, operator)), Some(value)) => Ok(StatementKind::Assign(first, operator, value)),
            (_, second) => match (*first.kind, second) {
                (ExpressionKind::Call(name, arguments), None) => {
                    Ok(StatementKind::Call(name, arguments))
                }
                (ExpressionKind::Name(text), value) => {
                    let argument = value.map(|value| Argument { label: None, value });
                    Ok(StatementKind::Call(
                        Name { text, span },
                        argument.into_iter().collect(),
                    ))
                }
                (_, Some(extra)) => Err(Problem::at(
                    extra.span,
                    "the statement before this has already ended",
                )
                .hint(
                    "put each statement on its own line, and a condition first: `if ... { ... }`",
                )),
                (ExpressionKind::Binary(Operator::Equal, ..), None) => Err(Problem::at(
                    span,
                    "this compares two things, and does nothing",
                )
                .hint("to change a value, write `=`")),
                (ExpressionKind::Choose { .. }, None) => {
                    Err(Problem::at(span, "nothing is done with the answer")
                        .hint("name it: `let answer = ...`"))
                }
                (_, None) => Err(Problem::at(span, "this is a value, and does nothing")
                    .hint("call a procedure, such as `win me`, or change a variable with `=`")),
            },
        }
    }
}
