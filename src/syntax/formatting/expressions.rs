//! Lays out expressions, and whatever else stands in brackets.
//!
//! One that is too long is broken before its loosest operators first, and then inside its brackets.

use pretty::DocAllocator;

use super::printer::{INDENT, Layout, Printer, start_of};
use crate::syntax::Rule;
use crate::syntax::pairs::GrammarPair;

/// The operators from loosest to tightest, each level with whether a line may end before one.
const LEVELS: [(&[Rule], bool); 9] = [
    (&[Rule::with_advice], true),
    (&[Rule::k_where], true),
    (&[Rule::k_or], true),
    (&[Rule::k_and], true),
    (
        &[
            Rule::equal,
            Rule::unequal,
            Rule::at_most,
            Rule::at_least,
            Rule::less,
            Rule::more,
            Rule::k_in,
            Rule::not_in,
            Rule::k_is,
            Rule::is_not,
        ],
        false,
    ),
    (&[Rule::chooses, Rule::k_agrees], false),
    (&[Rule::range], false),
    (&[Rule::plus, Rule::minus], true),
    (
        &[Rule::both, Rule::times, Rule::over, Rule::remainder],
        true,
    ),
];

/// Members that are each shorter than this, and single words, fill their lines.
const SHORT_MEMBER: usize = 20;

impl<'a> Printer<'a> {
    pub fn expression(&mut self, pair: GrammarPair) -> Layout<'a> {
        // How many things are chosen stands within an operator, where no line can end.
        let can_break = pair.as_rule() != Rule::how_many;
        let parts: Vec<GrammarPair> = pair.into_inner().collect();
        self.operation(&parts, &LEVELS, can_break)
    }

    /// Prints operands and operators, of which none is looser than the first of `levels`.
    fn operation(
        &mut self,
        parts: &[GrammarPair],
        levels: &[(&[Rule], bool)],
        can_break: bool,
    ) -> Layout<'a> {
        let Some((&(operators, may_end_line), tighter)) = levels.split_first() else {
            return self.term(parts);
        };
        let is_operator = |part: &GrammarPair| operators.contains(&part.as_rule());
        let mut operands = parts.split(is_operator);
        let first = self.operation(operands.next().unwrap_or_default(), tighter, can_break);

        let mut rest = self.arena.nil();
        for (operator, operand) in parts.iter().filter(|part| is_operator(part)).zip(operands) {
            let is_range = operator.as_rule() == Rule::range;
            let space = if is_range {
                self.arena.nil()
            } else {
                self.arena.space()
            };
            let before = if may_end_line && can_break {
                self.arena.line()
            } else {
                space.clone()
            };
            let has_comment = self.has_comment_before(start_of(&operand[0]));

            let mut layout = self
                .gap(operator, before)
                .append(self.pair(operator.clone()));
            layout += self.gap(&operand[0], space);
            layout += self.operation(operand, tighter, can_break);
            rest += if may_end_line || has_comment {
                layout.nest(INDENT)
            } else {
                layout
            };
        }
        first.append(rest).group()
    }

    /// An operand, with the words and signs before and after it.
    fn term(&mut self, parts: &[GrammarPair]) -> Layout<'a> {
        let mut layout = self.arena.nil();
        for part in parts {
            if part.as_rule() == Rule::can {
                layout = layout.append(" ");
            }
            layout += self.pair(part.clone());
            if part.as_rule() == Rule::k_not {
                layout = layout.append(" ");
            }
        }
        layout
    }

    /// `if a { x } else { y }`. If it does not fit on a line, each `else` starts one.
    pub fn either(&mut self, pair: GrammarPair) -> Layout<'a> {
        let children: Vec<GrammarPair> = pair.into_inner().collect();
        let mut layout = self.arena.nil();
        let arms = children.split_inclusive(|child| child.as_rule() == Rule::p_close_brace);
        for (index, arm) in arms.enumerate() {
            let [words @ .., open, result, close] = arm else {
                continue;
            };
            if index > 0 {
                layout += self.gap(&arm[0], self.arena.line());
            }
            layout += self.clauses(Rule::either, words);
            layout += self.gap(open, self.arena.space()).append("{");
            let inside = self
                .gap(result, self.arena.line())
                .append(self.pair(result.clone()));
            layout += self.closed(inside, close, self.arena.line());
        }
        layout.group()
    }

    /// Members between brackets: on one line, or each on its own, or filling lines if all are short.
    pub fn bracketed(&mut self, pair: GrammarPair) -> Layout<'a> {
        let is_padded = pair.as_rule() == Rule::values;
        let mut children: Vec<GrammarPair> = pair.into_inner().collect();
        children.retain(|child| child.as_rule() != Rule::p_comma);
        let [open, members @ .., close] = &children[..] else {
            return self.arena.nil();
        };
        let padding = if is_padded && !members.is_empty() {
            self.arena.line()
        } else {
            self.arena.line_()
        };
        let is_short = |member: &GrammarPair| {
            let text = member.as_str().trim_end();
            text.len() < SHORT_MEMBER
                && text
                    .chars()
                    .all(|it| it.is_alphanumeric() || "_\"".contains(it))
        };
        let fills_lines = members.iter().all(is_short);
        let is_comprehension = members.iter().any(|member| member.as_rule() == Rule::each);

        let opening = self.as_written(open);
        let mut before_first = self.arena.nil();
        let mut inside = self.arena.nil();
        for (index, member) in members.iter().enumerate() {
            if index == 0 {
                before_first = self.gap(member, padding.clone());
            } else {
                let comma = if is_comprehension { "" } else { "," };
                let space = if fills_lines {
                    self.arena.softline()
                } else {
                    self.arena.line()
                };
                inside = inside.append(comma).append(self.gap(member, space));
            }
            inside += self.pair(member.clone());
        }
        if is_comprehension {
            inside = inside.group();
        }
        opening.append(self.closed(before_first.append(inside), close, padding))
    }

    /// What stands in brackets, indented, with any last comments and the closing bracket.
    fn closed(
        &mut self,
        inside: Layout<'a>,
        close: &GrammarPair,
        padding: Layout<'a>,
    ) -> Layout<'a> {
        let comments = self.comments_before(start_of(close), false);
        let padding = if comments.is_some() {
            self.arena.hardline()
        } else {
            padding
        };
        inside
            .append(comments)
            .nest(INDENT)
            .append(padding)
            .append(self.as_written(close))
            .group()
    }
}
