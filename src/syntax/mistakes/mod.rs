//! Puts pest's errors into the author's words.
//!
//! pest gives only an offset and the grammar rules that could have matched there. For
//! `def x = a && b`, this module makes "expected the end of the line, but found `&`" of them, with
//! the hint "write `and`".

mod capitals;
mod expected;
mod hints;

use pest::error::{Error, ErrorVariant, InputLocation};

use super::pairs::unreadable;
use super::size::{self, BracketCounter};
use super::{DECLARATION_WORDS, Rule};
use crate::model::{FileId, Problem, Span, did_you_mean, limits, meant_words};

/// What `clean` leaves in place of a control character.
const REPLACEMENT_CHARACTER: &str = "\u{fffd}";

/// Where parsing began, and with what.
#[derive(Clone, Copy)]
pub struct ParseStart {
    pub rule: Rule,
    pub offset: usize,
    /// The offset of the innermost `{` that was open there.
    pub brace: Option<usize>,
}

/// A place where a text stopped matching the grammar.
struct ParseFailure<'a> {
    file: FileId,
    /// The clean text of the file, as far as pest was allowed to read.
    text: &'a str,
    start: ParseStart,
    /// The offset at which parsing failed.
    offset: usize,
    /// The word or sign at `offset`, which is empty at the end of a line.
    found: &'a str,
    /// The grammar rules that could have matched at `offset`.
    expected: &'a [Rule],
}

/// Explains an error that came from parsing a clean text from `start` on.
pub fn reword(error: &Error<Rule>, file: FileId, text: &str, start: ParseStart) -> Problem {
    let offset = start.offset + error_offset(error);
    let found = first_token(&text[offset..]);
    let expected = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => positives,
        // pest makes an error of its own only when it meets its limit on calls or on depth.
        ErrorVariant::CustomError { .. } => {
            return size::too_deep(Span::new(file, offset, offset + found.len()));
        }
    };
    let failure = ParseFailure {
        file,
        text,
        start,
        offset,
        found,
        expected,
    };

    // The first explanation that fits is given, so the most specific come first.
    failure
        .control_character()
        .or_else(|| failure.keyword_in_capitals())
        .or_else(|| failure.unclosed_quote())
        .or_else(|| failure.unclosed_bracket())
        .or_else(|| failure.unknown_declaration())
        .unwrap_or_else(|| failure.unexpected_token())
}

impl ParseFailure<'_> {
    fn span(&self) -> Span {
        Span::new(self.file, self.offset, self.offset + self.found.len())
    }

    /// The text from the failure on.
    fn rest(&self) -> &str {
        &self.text[self.offset..]
    }

    /// The line of the failure, as far as the failure.
    fn line_so_far(&self) -> &str {
        &self.text[line_start(self.text, self.offset)..self.offset]
    }

    fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    fn expects_any(&self, rules: &[Rule]) -> bool {
        rules.iter().any(|&rule| self.expects(rule))
    }

    fn expects_declaration(&self) -> bool {
        self.expects_any(&[Rule::declaration, Rule::lone_declaration, Rule::k_forbid])
    }

    /// Whether the failure comes straight after a value, where an operator could have followed.
    fn is_after_value(&self) -> bool {
        self.expects(Rule::equal)
    }

    fn control_character(&self) -> Option<Problem> {
        if self.found != REPLACEMENT_CHARACTER {
            return None;
        }
        let hint = "it is a control character: delete it, or save the file as plain text in UTF-8";
        Some(unreadable(self.span()).hint(hint))
    }

    fn unclosed_quote(&self) -> Option<Problem> {
        if !self.expects_any(&[Rule::p_close_quote, Rule::p_close_straight]) {
            return None;
        }
        let problem = Problem::at(self.span(), "this text has no closing quote");
        Some(problem.hint("end it with `\"` on the same line"))
    }

    /// A failure at the very end of the text is blamed on the innermost bracket that is open.
    fn unclosed_bracket(&self) -> Option<Problem> {
        if !self.rest().trim_start().is_empty() {
            return None;
        }
        let parsed = &self.text[self.start.offset..];
        let offset = match BracketCounter::of(parsed, limits::NESTING).innermost() {
            Some(innermost) => self.start.offset + innermost,
            None => self.start.brace?,
        };
        let opener = &self.text[offset..=offset];
        let closer = match opener {
            "(" => ")",
            "[" => "]",
            "{" => "}",
            _ => return None,
        };
        let span = Span::new(self.file, offset, offset + 1);
        Some(never_closed(span, opener, closer))
    }

    /// A first word that is no keyword is taken for a piece, as in `Rook goes ...`, until its
    /// movement fails to follow. The fault is then in that first word, and not in the second.
    fn unknown_declaration(&self) -> Option<Problem> {
        let is_verb = |rule: &Rule| matches!(rule, Rule::k_goes | Rule::k_moves | Rule::k_takes);
        if self.expected.is_empty() || !self.expected.iter().all(is_verb) {
            return None;
        }
        let before = self.text[..self.offset].trim_end();
        let word_start = before.trim_end_matches(is_word_character).len();
        let first_word = &before[word_start..];

        // `Rook gose ...` is a movement after all.
        let is_misspelt_verb = did_you_mean(self.found, ["goes", "moves", "takes"]).is_some();
        if is_misspelt_verb && !first_word.starts_with(char::is_lowercase) {
            return None;
        }

        let is_inside_rule = self.start.brace.is_some();
        let span = Span::new(self.file, word_start, before.len());
        let message = format!("expected a declaration, but found `{first_word}`");
        let hint = hints::hint_for_first_word(first_word, is_inside_rule);
        let meant = meant_words(first_word, DECLARATION_WORDS);
        Some(Problem::at(span, message).hint(hint).replaced_by(meant))
    }

    /// Says what was expected and what was found, which is true of any failure.
    fn unexpected_token(&self) -> Problem {
        let wanted = self.describe_expected();
        let message = if self.found.is_empty() {
            format!("expected {wanted} before the end of the line")
        } else {
            format!("expected {wanted}, but found `{}`", self.found)
        };
        if let Some((foreign, ours)) = self.foreign_sign() {
            let span = Span::new(self.file, self.offset, self.offset + foreign.len());
            let problem = Problem::at(span, message).maybe_hint(self.hint());
            return problem.replaced_by([ours]);
        }
        let problem = Problem::at(self.span(), message).maybe_hint(self.hint());
        problem.replaced_by(self.meant_keywords())
    }
}

/// The problem for a bracket that lacks its partner.
pub fn never_closed(span: Span, opener: &str, closer: &str) -> Problem {
    let problem = Problem::at(span, format!("this `{opener}` is never closed"));
    problem.hint(format!("add the `{closer}` that ends it"))
}

/// How far pest got before it failed, counted from where it began.
pub fn error_offset(error: &Error<Rule>) -> usize {
    match error.location {
        InputLocation::Pos(offset) => offset,
        InputLocation::Span((start, _)) => start,
    }
}

/// The offset of the start of the line that `offset` is on.
fn line_start(text: &str, offset: usize) -> usize {
    text[..offset]
        .rfind('\n')
        .map_or(0, |line_end| line_end + 1)
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The word or the one sign that a text starts with. It is empty at a comment or a line's end.
pub fn first_token(text: &str) -> &str {
    let Some(first) = text.chars().next() else {
        return "";
    };
    if first == '\n' || text.starts_with("//") {
        return "";
    }
    if !is_word_character(first) {
        return &text[..first.len_utf8()];
    }
    let after_word = text.trim_start_matches(is_word_character);
    &text[..text.len() - after_word.len()]
}
