//! Splits a text into its declarations, by its layout, since its brackets may not match.

use std::ops::Range;

use crate::phrases::{Token, TokenKind, tokens_of};

/// At the margin, these words start a declaration even if a bracket has been left open.
const OUTERMOST_WORDS: [&str; 2] = ["rule", "test"];

/// Where each declaration stands, without the space and the comments between them.
pub fn pieces_of(text: &str) -> Vec<Range<usize>> {
    let tokens = tokens_of(text);
    let mut pieces: Vec<Range<usize>> = Vec::new();
    let mut depth = 0_usize;
    let mut awaits_body = false;
    for line in tokens.split(|token| token.is("\n")) {
        let Some(first) = line.first() else {
            continue;
        };
        let last = line.last().unwrap_or(first);
        let is_outermost = OUTERMOST_WORDS.iter().any(|word| first.is(word)) && !is_joined_on(line);
        let is_new = is_at_margin(text, first) && (is_outermost || depth == 0 && !awaits_body);
        match pieces.last_mut() {
            Some(piece) if !is_new => piece.end = last.range.end,
            _ => {
                pieces.push(first.range.start..last.range.end);
                depth = 0;
            }
        }

        for token in line {
            match token.kind {
                TokenKind::Open => depth += 1,
                TokenKind::Close => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        awaits_body = false;
        if first.is("rule") && last.kind == TokenKind::Text {
            awaits_body = starts_with_hook(&text[last.range.end..]);
        }
    }
    pieces
}

/// Whether a line's first word is only the start of a name, as in `rule_count = 1`.
fn is_joined_on(line: &[Token]) -> bool {
    line.get(1).is_some_and(|second| second.is_joined)
}

fn is_at_margin(text: &str, first: &Token) -> bool {
    let before = text[..first.range.start].trim_start_matches('\u{feff}');
    first.kind == TokenKind::Word && (before.is_empty() || before.ends_with('\n'))
}

/// Whether the first word of a text can only be the start of something inside a rule.
pub fn starts_with_hook(text: &str) -> bool {
    const HOOK_WORDS: [&str; 6] = ["after", "when", "if", "forbid", "waive", "instead"];
    let word = text.split_whitespace().next().unwrap_or_default();
    HOOK_WORDS
        .iter()
        .any(|hook| hook.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use super::pieces_of;

    #[test]
    fn a_bracket_that_is_left_open_spoils_one_piece() {
        let text = "use a // one\nrule b \"B.\" {\nafter c { d\n\n// two\nrule e \"E.\"\nwhen f {}\ndef g = 1";
        let pieces: Vec<&str> = pieces_of(text).into_iter().map(|at| &text[at]).collect();
        let expected = [
            "use a",
            "rule b \"B.\" {\nafter c { d",
            "rule e \"E.\"\nwhen f {}",
            "def g = 1",
        ];
        assert_eq!(pieces, expected);
    }
}
