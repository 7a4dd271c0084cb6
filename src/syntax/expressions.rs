//! Pairs to expressions.

use std::sync::LazyLock;

use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::pairs::{GrammarPair, PairChildren, SyntaxResult, TreeBuilder, unescape};
use super::size::too_deep;
use super::{Argument, Container, Expression, ExpressionKind, ForClause, Name, Operator, Rule};
use crate::model::{Problem, Span, limits};

/// Loosest first.
static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    let left = |rule| Op::infix(rule, Assoc::Left);
    PrattParser::new()
        .op(left(Rule::k_where))
        .op(left(Rule::k_or))
        .op(left(Rule::k_and))
        .op(Op::prefix(Rule::k_not))
        .op(left(Rule::equal)
            | left(Rule::unequal)
            | left(Rule::at_most)
            | left(Rule::at_least)
            | left(Rule::less)
            | left(Rule::more)
            | left(Rule::k_in)
            | left(Rule::not_in)
            | left(Rule::k_is)
            | left(Rule::is_not))
        .op(left(Rule::chooses) | left(Rule::k_agrees))
        .op(left(Rule::range))
        .op(left(Rule::plus) | left(Rule::minus))
        .op(left(Rule::both) | left(Rule::times) | left(Rule::over) | left(Rule::remainder))
        .op(Op::prefix(Rule::negative))
        .op(Op::postfix(Rule::member)
            | Op::postfix(Rule::arguments)
            | Op::postfix(Rule::index)
            | Op::postfix(Rule::can))
});

impl TreeBuilder {
    pub fn next_expression(self, parts: &mut PairChildren) -> SyntaxResult<Expression> {
        self.expression(parts.need(Rule::expression)?)
    }

    pub fn maybe_expression(self, parts: &mut PairChildren) -> SyntaxResult<Option<Expression>> {
        parts
            .take(Rule::expression)
            .map(|it| self.expression(it))
            .transpose()
    }

    /// The expression inside a clause such as `if ...` or `= ...`.
    pub fn wrapped(
        self,
        parts: &mut PairChildren,
        clause: Rule,
    ) -> SyntaxResult<Option<Expression>> {
        parts
            .take(clause)
            .map(|it| self.next_expression(&mut self.parts(it)))
            .transpose()
    }

    /// The conditions of a chain of `else if`.
    pub fn conditions(self, parts: &mut PairChildren) -> SyntaxResult<Vec<Expression>> {
        let conditions: Vec<_> = parts
            .all(Rule::condition)
            .map(|it| self.expression(it))
            .collect::<SyntaxResult<_>>()?;
        match conditions.get(limits::NESTING) {
            Some(extra) => Err(too_deep(extra.span)),
            None => Ok(conditions),
        }
    }

    pub fn maybe_each(self, parts: &mut PairChildren) -> SyntaxResult<Option<ForClause>> {
        parts.take(Rule::each).map(|it| self.each(it)).transpose()
    }

    pub fn each(self, pair: GrammarPair) -> SyntaxResult<ForClause> {
        let parts = &mut self.parts(pair);
        Ok(ForClause {
            name: self.name(parts)?,
            source: self.next_expression(parts)?,
            first: self.maybe_expression(parts)?,
        })
    }

    pub fn expression(self, pair: GrammarPair) -> SyntaxResult<Expression> {
        let span = self.span(&pair);
        let terms = pair.into_inner();
        // The Pratt parser recurses once for each prefix.
        let prefixes = terms
            .clone()
            .filter(|it| matches!(it.as_rule(), Rule::k_not | Rule::negative));
        if prefixes.count() > limits::NESTING * 4 {
            return Err(too_deep(span));
        }
        PRECEDENCE
            .map_primary(|pair| self.atom(pair))
            .map_prefix(|operator, operand| self.prefix(&operator, operand?))
            .map_postfix(|operand, operator| self.postfix(operand?, operator))
            .map_infix(|left, operator, right| self.infix(left?, operator, right?))
            .parse(terms)
    }

    fn atom(self, pair: GrammarPair) -> SyntaxResult<Expression> {
        let span = self.span(&pair);
        let shape = match pair.as_rule() {
            Rule::number => ExpressionKind::Number(self.number(pair)?),
            Rule::name => ExpressionKind::Name(pair.as_str().into()),
            Rule::group => {
                return Ok(Expression {
                    span,
                    ..self.next_expression(&mut self.parts(pair))?
                });
            }
            Rule::text => self.text(pair)?,
            Rule::either => {
                let parts = &mut self.parts(pair);
                let conditions = self.conditions(parts)?;
                let mut results: Vec<_> = parts
                    .all(Rule::expression)
                    .map(|it| self.expression(it))
                    .collect::<SyntaxResult<_>>()?;
                let otherwise = results.pop().ok_or_else(|| parts.incomplete())?;
                ExpressionKind::If(conditions.into_iter().zip(results).collect(), otherwise)
            }
            rule => {
                let container = if rule == Rule::set {
                    Container::Set
                } else {
                    Container::List
                };
                let (items, comprehension) = self.contents(pair, Some(container))?;
                if let Some(label) = items.iter().find_map(|item| item.label.as_ref()) {
                    return Err(Problem::at(label.span, "only an argument has a label"));
                }
                let values = items.into_iter().map(|item| item.value).collect();
                comprehension.unwrap_or(ExpressionKind::Collection(container, values))
            }
        };
        node(shape, span)
    }

    fn text(self, pair: GrammarPair) -> SyntaxResult<ExpressionKind> {
        let (mut parts, mut holes, mut words) = (Vec::new(), Vec::new(), String::new());
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::words => words = unescape(part.as_str()),
                Rule::hole => {
                    parts.push(std::mem::take(&mut words));
                    holes.push(self.next_expression(&mut self.parts(part))?);
                }
                _ => {}
            }
        }
        parts.push(words);
        Ok(ExpressionKind::Text(parts, holes))
    }

    /// What stands between brackets: some items, or one comprehension.
    fn contents(
        self,
        pair: GrammarPair,
        into: Option<Container>,
    ) -> SyntaxResult<(Vec<Argument>, Option<ExpressionKind>)> {
        let parts = &mut self.parts(pair);
        let argument = |pair| {
            let parts = &mut self.parts(pair);
            Ok(Argument {
                label: parts
                    .take(Rule::label)
                    .map(|it| self.name(&mut self.parts(it)))
                    .transpose()?,
                value: self.next_expression(parts)?,
            })
        };
        let mut items: Vec<_> = parts
            .all(Rule::argument)
            .map(argument)
            .collect::<SyntaxResult<_>>()?;
        let Some(each) = self.maybe_each(parts)? else {
            return Ok((items, None));
        };
        let value = items.pop().ok_or_else(|| parts.incomplete())?.value;
        let guard = self.wrapped(parts, Rule::guard)?;
        Ok((
            items,
            Some(ExpressionKind::Comprehension {
                into,
                value,
                each,
                guard,
            }),
        ))
    }

    fn prefix(self, operator: &GrammarPair, operand: Expression) -> SyntaxResult<Expression> {
        let span = self.span(operator).to(operand.span);
        match operator.as_rule() {
            Rule::k_not => node(ExpressionKind::Not(operand), span),
            _ => node(ExpressionKind::Negative(operand), span),
        }
    }

    fn postfix(self, operand: Expression, operator: GrammarPair) -> SyntaxResult<Expression> {
        let own = self.span(&operator);
        let span = operand.span.to(own);
        let shape = match operator.as_rule() {
            Rule::member => ExpressionKind::Call(
                self.name(&mut self.parts(operator))?,
                vec![Argument {
                    label: None,
                    value: operand,
                }],
            ),
            Rule::index => {
                ExpressionKind::Index(operand, self.next_expression(&mut self.parts(operator))?)
            }
            Rule::can => ExpressionKind::Can {
                player: operand,
                action: self.name(&mut self.parts(operator))?,
                condition: None,
            },
            _ => {
                let (name, mut arguments) = match *operand.kind {
                    ExpressionKind::Name(text) => (
                        Name {
                            text,
                            span: operand.span,
                        },
                        Vec::new(),
                    ),
                    ExpressionKind::Call(name, receiver) if name.span.end == operand.span.end => {
                        (name, receiver)
                    }
                    _ => {
                        return Err(Problem::at(own, "only a name takes arguments")
                            .hint("an operator may be missing before this"));
                    }
                };
                let (items, comprehension) = self.contents(operator, None)?;
                arguments.extend(items);
                if let Some(shape) = comprehension {
                    arguments.push(Argument {
                        label: None,
                        value: node(shape, own)?,
                    });
                }
                ExpressionKind::Call(name, arguments)
            }
        };
        node(shape, span)
    }

    fn infix(
        self,
        mut left: Expression,
        operator: GrammarPair,
        right: Expression,
    ) -> SyntaxResult<Expression> {
        let span = left.span.to(right.span);
        let (operator, negated) = match operator.as_rule() {
            Rule::k_where => {
                left.depth += right.depth;
                *open_question(&mut left).ok_or_else(|| {
                    Problem::at(
                        self.span(&operator),
                        "`where` belongs after `can` and an action",
                    )
                    .hint("write `me can play where ...`, or use `if`")
                })? = Some(right);
                return if left.depth > limits::NESTING {
                    Err(too_deep(span))
                } else {
                    Ok(Expression { span, ..left })
                };
            }
            Rule::k_agrees => {
                return node(
                    ExpressionKind::Choose {
                        player: left,
                        secretly: false,
                        prompt: Some(right),
                        options: None,
                    },
                    span,
                );
            }
            Rule::chooses => {
                let mut parts = self.parts(operator);
                let prompt = parts.take(Rule::text).map(|it| self.atom(it)).transpose()?;
                let secretly = parts.has(Rule::k_secretly);
                return node(
                    ExpressionKind::Choose {
                        player: left,
                        secretly,
                        prompt,
                        options: Some(right),
                    },
                    span,
                );
            }
            Rule::k_or => (Operator::Or, false),
            Rule::k_and => (Operator::And, false),
            Rule::k_in => (Operator::In, false),
            Rule::not_in => (Operator::In, true),
            Rule::k_is => (Operator::TermKind, false),
            Rule::is_not => (Operator::TermKind, true),
            Rule::equal => (Operator::Equal, false),
            Rule::unequal => (Operator::Equal, true),
            Rule::less => (Operator::Less, false),
            Rule::at_least => (Operator::Less, true),
            Rule::more => (Operator::More, false),
            Rule::at_most => (Operator::More, true),
            Rule::range => (Operator::Range, false),
            Rule::plus => (Operator::Plus, false),
            Rule::minus => (Operator::Minus, false),
            Rule::both => (Operator::Both, false),
            Rule::times => (Operator::Times, false),
            Rule::over => (Operator::Over, false),
            _ => (Operator::Remainder, false),
        };
        let plain = node(ExpressionKind::Binary(operator, left, right), span)?;
        if negated {
            node(ExpressionKind::Not(plain), span)
        } else {
            Ok(plain)
        }
    }
}

/// The empty condition of the `can` that an expression ends with.
fn open_question(expression: &mut Expression) -> Option<&mut Option<Expression>> {
    match &mut *expression.kind {
        ExpressionKind::Can {
            condition: condition @ None,
            ..
        } => Some(condition),
        ExpressionKind::Not(last)
        | ExpressionKind::Binary(Operator::And | Operator::Or, _, last) => open_question(last),
        _ => None,
    }
}

fn node(shape: ExpressionKind, span: Span) -> SyntaxResult<Expression> {
    let depth = shape
        .children()
        .iter()
        .map(|child| child.depth + 1)
        .max()
        .unwrap_or(0);
    if depth > limits::NESTING {
        return Err(too_deep(span));
    }
    Ok(Expression {
        kind: Box::new(shape),
        span,
        depth,
    })
}

impl ExpressionKind {
    pub fn children(&self) -> Vec<&Expression> {
        match self {
            ExpressionKind::Number(_) | ExpressionKind::Name(_) => Vec::new(),
            ExpressionKind::Text(_, items) | ExpressionKind::Collection(_, items) => {
                items.iter().collect()
            }
            ExpressionKind::Comprehension {
                value, each, guard, ..
            } => [value, &each.source]
                .into_iter()
                .chain(&each.first)
                .chain(guard)
                .collect(),
            ExpressionKind::Call(_, arguments) => {
                arguments.iter().map(|argument| &argument.value).collect()
            }
            ExpressionKind::Not(only) | ExpressionKind::Negative(only) => vec![only],
            ExpressionKind::Index(left, right) | ExpressionKind::Binary(_, left, right) => {
                vec![left, right]
            }
            ExpressionKind::If(arms, otherwise) => arms
                .iter()
                .flat_map(|(when, then)| [when, then])
                .chain([otherwise])
                .collect(),
            ExpressionKind::Can {
                player, condition, ..
            } => [player].into_iter().chain(condition).collect(),
            ExpressionKind::Choose {
                player,
                prompt,
                options,
                ..
            } => [player].into_iter().chain(prompt).chain(options).collect(),
        }
    }
}
