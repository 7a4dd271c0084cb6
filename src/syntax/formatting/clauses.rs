//! Lays out a row of words and clauses, such as the head of a hook, and fills sentences.

use pretty::DocAllocator;

use super::printer::{INDENT, Layout, Printer, start_of};
use crate::syntax::Rule;
use crate::syntax::pairs::GrammarPair;

/// What stands between two neighbours.
#[derive(Clone, Copy, PartialEq)]
enum Spacing {
    None,
    Space,
    /// A space, unless the second does not fit on the line, and so starts another.
    SpaceOrLine,
}

fn spacing(within: Rule, before: Rule, next: Rule) -> Spacing {
    let can_end_line = match (before, next) {
        (_, Rule::p_question | Rule::parameters | Rule::annotation) => return Spacing::None,
        (Rule::p_equals | Rule::p_add | Rule::p_subtract | Rule::p_keep, _) => true,
        (Rule::p_comma, _) => matches!(
            within,
            Rule::names | Rule::players | Rule::cards | Rule::spell
        ),
        (_, Rule::sentence) => within != Rule::note,
        (_, Rule::old_words) => true,
        (_, Rule::guard) => !matches!(within, Rule::parameter | Rule::for_loop),
        (_, Rule::written | Rule::seen) => within == Rule::procedure,
        (_, Rule::each) => within == Rule::show,
        (_, Rule::looks) => within == Rule::region,
        (_, Rule::quoted) => within == Rule::phrase,
        _ => false,
    };
    if can_end_line {
        Spacing::SpaceOrLine
    } else {
        Spacing::Space
    }
}

impl<'a> Printer<'a> {
    /// Prints some children of a pair of the rule `within`, one after another.
    pub fn clauses(&mut self, within: Rule, children: &[GrammarPair]) -> Layout<'a> {
        let mut layout = self.arena.nil();
        let mut before = None;
        for child in children {
            let mut spacing = before.map_or(Spacing::None, |before| {
                spacing(within, before, child.as_rule())
            });
            // A comma may also be the start of a clause, as in `, usually 4`.
            if child.as_str().starts_with(',') {
                spacing = Spacing::None;
            }
            let has_comment = self.has_comment_before(start_of(child));
            let usual = match spacing {
                Spacing::None => self.arena.nil(),
                Spacing::Space => self.arena.space(),
                Spacing::SpaceOrLine => self.arena.line(),
            };
            let clause = self.gap(child, usual).append(self.pair(child.clone()));
            layout += if spacing == Spacing::SpaceOrLine || has_comment {
                clause.nest(INDENT).group()
            } else if child.as_rule() == Rule::sentence || before.is_some() && starts_with_if(child)
            {
                clause.nest(INDENT)
            } else {
                clause
            };
            before = Some(child.as_rule());
        }
        layout
    }

    /// Quoted lines are joined by a space, so a sentence can be broken at any single space.
    pub fn sentence(&mut self, pair: GrammarPair) -> Layout<'a> {
        let lines: Vec<GrammarPair> = pair.clone().into_inner().collect();
        let has_straight_quotes =
            |line: &GrammarPair| line.as_str().starts_with('"') && line.as_str().ends_with('"');
        if !lines.iter().all(has_straight_quotes) || self.has_comment_before(pair.as_span().end()) {
            let mut layout = self.arena.nil();
            for (index, line) in lines.iter().enumerate() {
                if index > 0 {
                    layout += self.gap(line, self.arena.hardline());
                }
                layout += self.as_written(line);
            }
            return layout;
        }

        let inside =
            |line: &GrammarPair| self.original(start_of(line) + 1..line.as_span().end() - 1);
        let text = lines.iter().map(inside).collect::<Vec<_>>().join(" ");
        let mut words = unbreakable_parts(&text).into_iter();
        let mut layout = self
            .arena
            .text("\"")
            .append(words.next().unwrap_or_default().to_string());

        for word in words {
            let line_end = self
                .arena
                .text("\"")
                .append(self.arena.hardline())
                .append("\"");
            layout += line_end.flat_alt(" ").append(word.to_string()).group();
        }
        layout.append("\"")
    }
}

/// Whether a pair is an expression that starts with `if`, whose `else` may start a line.
fn starts_with_if(pair: &GrammarPair) -> bool {
    let first = pair.clone().into_inner().next();
    pair.as_rule() == Rule::expression && first.is_some_and(|first| first.as_rule() == Rule::either)
}

/// Splits a text at each space that stands alone and is not escaped.
fn unbreakable_parts(text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for (index, _) in text.match_indices(' ') {
        let ends_word = text[..index].ends_with(|last: char| !last.is_whitespace() && last != '\\');
        if ends_word && text[index + 1..].starts_with(|next: char| !next.is_whitespace()) {
            parts.push(&text[start..index]);
            start = index + 1;
        }
    }
    parts.push(&text[start..]);
    parts
}

/// What stands between the quotes of each line of a sentence.
pub fn words_of<'t>(lines: &[GrammarPair<'t>]) -> Vec<&'t str> {
    let insides = lines
        .iter()
        .filter_map(|line| line.clone().into_inner().next());
    insides.map(|inside| inside.as_str()).collect()
}
