//! Lays a rule file out in the one style.
//!
//! It prints pest's pairs, since those keep every word and bracket as it was written, and it ends a
//! line only where the grammar has `nl` or `gap`. The layout follows from the words alone. Of the
//! old one, only blank lines, comments, the rows of a board and the moves of a test are kept.

mod bodies;
mod clauses;
mod drawings;
mod expressions;
mod printer;

use pretty::Arena;

use super::pairs::{GrammarPair, TreeBuilder};
use super::{Rule, match_whole, parse_tree};
use crate::model::{BYTE_ORDER_MARK, CleanText, FileId, Problem};
use printer::Printer;

/// A line is broken, wherever it can be, to keep within so many columns.
const WIDTH: usize = 100;

/// The text of a file, laid out. It keeps its kind of line end, and any byte order mark.
pub fn formatted(file: FileId, text: &str) -> Result<String, Vec<Problem>> {
    let tree = parse_tree(file, text);
    if !tree.problems.is_empty() {
        return Err(tree.problems);
    }
    let cleaned = CleanText::new(text);
    let whole_file = match_whole(Rule::file, TreeBuilder::new(file, &cleaned))
        .map_err(|problem| vec![problem])?;

    let arena = Arena::new();
    let mut printer = Printer::new(&arena, text, &cleaned, &tree.comments);
    let printed = printer.file(whole_file.clone()).pretty(WIDTH).to_string();

    let first_line = text.split('\n').next().unwrap_or_default();
    let line_end = if first_line.ends_with('\r') {
        "\r\n"
    } else {
        "\n"
    };
    let mut laid_out = String::new();
    if text.starts_with(BYTE_ORDER_MARK) {
        laid_out.push(BYTE_ORDER_MARK);
    }
    for line in printed.trim_start_matches('\n').lines() {
        laid_out += line.trim_end_matches(' ');
        laid_out += line_end;
    }

    if !says_the_same(file, whole_file, &laid_out) {
        let problem = Problem::new("this file cannot be laid out without changing what it says");
        return Err(vec![
            problem.hint("a file or a line may be near its limit: split it"),
        ]);
    }
    Ok(laid_out)
}

/// Whether a text is read as the same words, in the same constructs. The formatter is meant to see
/// to that, but a mistake there must not cost anyone their rules.
fn says_the_same(file: FileId, original: GrammarPair, laid_out: &str) -> bool {
    let cleaned = CleanText::new(laid_out);
    let read_again = match_whole(Rule::file, TreeBuilder::new(file, &cleaned));
    read_again.is_ok_and(|pair| skeleton(pair) == skeleton(original))
}

/// Each construct in order, with the words of those that hold no other.
fn skeleton(whole_file: GrammarPair) -> Vec<(Rule, String)> {
    let mut parts = Vec::new();
    let mut unvisited = vec![whole_file];
    while let Some(pair) = unvisited.pop() {
        let rule = pair.as_rule();
        let children: Vec<GrammarPair> = pair.clone().into_inner().collect();
        let words = match rule {
            Rule::p_comma => continue,
            Rule::sentence => clauses::words_of(&children).join(" "),
            _ if children.is_empty() => pair.as_str().split_whitespace().collect(),
            _ => {
                unvisited.extend(children.into_iter().rev());
                String::new()
            }
        };
        parts.push((rule, words));
    }
    parts
}
