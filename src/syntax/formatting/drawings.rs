//! Lays out a board. Its rows are moved left or right together, and are otherwise left as drawn.

use pretty::DocAllocator;

use super::printer::{INDENT, Layout, Printer, start_of};
use crate::syntax::Rule;
use crate::syntax::pairs::GrammarPair;

impl<'a> Printer<'a> {
    pub fn board(&mut self, pair: GrammarPair) -> Layout<'a> {
        let children: Vec<GrammarPair> = pair.into_inner().collect();
        let is_brace = |child: &GrammarPair| child.as_rule() == Rule::p_open_brace;
        let (head, rest) = children.split_at(
            children
                .iter()
                .position(is_brace)
                .map_or(0, |open| open + 1),
        );
        let Some((close, lines)) = rest.split_last() else {
            return self.arena.nil();
        };
        let head = self.clauses(Rule::board, head);

        let rows = lines.iter().filter(|line| line.as_rule() == Rule::row);
        let margins: Vec<String> = rows.map(|row| self.margin_of(row)).collect();
        let shared = shared_length(&margins);
        let mut margins = margins.iter();

        let mut inside = self.arena.nil();
        for (index, line) in lines.iter().enumerate() {
            inside += self.item_gap(start_of(line), index == 0);
            if line.as_rule() == Rule::row
                && let Some(margin) = margins.next()
            {
                inside = inside.append(margin[shared..].to_string());
            }
            inside += self.as_written(line);
        }
        let last_comments = self.comments_before(start_of(close), true);
        let inside = inside.append(last_comments).nest(INDENT);
        head.append(inside)
            .append(self.arena.hardline())
            .append("}")
    }

    /// The spaces and tabs that would put a row where it stands, whatever is before it on its line.
    fn margin_of(&self, row: &GrammarPair) -> String {
        let before = &self.cleaned.as_str()[..start_of(row)];
        let on_its_line = before.rsplit('\n').next().unwrap_or_default();
        on_its_line
            .chars()
            .map(|character| if character == '\t' { '\t' } else { ' ' })
            .collect()
    }
}

/// How many characters all of some margins start with alike.
fn shared_length(margins: &[String]) -> usize {
    let Some(first) = margins.first() else {
        return 0;
    };
    let shared_with = |other: &String| {
        first
            .bytes()
            .zip(other.bytes())
            .take_while(|(a, b)| a == b)
            .count()
    };
    margins.iter().map(shared_with).min().unwrap_or(0)
}
