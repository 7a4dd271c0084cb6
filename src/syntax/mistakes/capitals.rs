//! Finds a keyword that was written with capitals, as in `If won { ... }`.
//!
//! Such a word is read as a name, so the parser may fail only some words later. Each suspect on the
//! line is tried in small letters, and is to blame if the parser then gets further.

use pest::Parser;

use super::{ParseFailure, error_offset, first_token, is_word_character, line_start};
use crate::model::{Problem, Span};
use crate::syntax::{Grammar, Rule};

/// Each suspect may cost a parse, so only those nearest the failure count.
const MOST_SUSPECTS: usize = 8;

/// How many bytes past the failure a mended text is parsed. Any progress shows within a few words,
/// and reading to the end of the file for each mistake would take quadratic time.
const BYTES_PAST_FAILURE: usize = 400;

/// A word with a capital in it, and its offset in the file.
struct CapitalisedWord<'a> {
    offset: usize,
    text: &'a str,
}

impl ParseFailure<'_> {
    /// Blames the nearest word that would be a keyword in small letters, if that mends the text.
    pub(super) fn keyword_in_capitals(&self) -> Option<Problem> {
        let suspects = self.capitalised_words();
        for word in suspects.iter().rev().take(MOST_SUSPECTS) {
            let keyword = word.text.to_ascii_lowercase();
            if is_keyword(&keyword) && self.parses_further_with(word, &keyword) {
                let span = Span::new(self.file, word.offset, word.offset + word.text.len());
                let problem = Problem::at(span, format!("`{}` is not a keyword", word.text));
                let hint = small_letters_hint(&keyword);
                return Some(problem.hint(hint).replaced_by([keyword]));
            }
        }
        None
    }

    /// The words with a capital on the line of the failure, up to and including the token found.
    fn capitalised_words(&self) -> Vec<CapitalisedWord<'_>> {
        let end = self.offset + self.found.len();
        let start = line_start(self.text, end).max(self.start.offset);
        let line = &self.text[start..end];

        let mut words = Vec::new();
        let mut offset = start;
        for stretch in line.split_inclusive(|character| !is_word_character(character)) {
            let text = first_token(stretch);
            if text.contains(|character: char| character.is_ascii_uppercase()) {
                words.push(CapitalisedWord { offset, text });
            }
            offset += stretch.len();
        }
        words
    }

    fn parses_further_with(&self, word: &CapitalisedWord, replacement: &str) -> bool {
        let before = &self.text[self.start.offset..word.offset];
        let found_end = self.offset + self.found.len();
        let end = self.text.ceil_char_boundary(found_end + BYTES_PAST_FAILURE);
        let after = &self.text[word.offset + word.text.len()..end];
        let mended = [before, replacement, after].concat();
        match Grammar::parse(self.start.rule, &mended) {
            Ok(_) => true,
            Err(error) => self.start.offset + error_offset(&error) > self.offset,
        }
    }
}

/// The hint for a keyword that was written with capitals.
pub fn small_letters_hint(keyword: &str) -> String {
    format!("keywords are in small letters: write `{keyword}`")
}

/// The grammar has a rule `k_word` for each keyword, so asking it saves keeping a second list.
fn is_keyword(word: &str) -> bool {
    let rule_name = format!("k_{word}");
    Rule::all_rules()
        .iter()
        .any(|rule| format!("{rule:?}") == rule_name)
}
