//! Reads the blanks that no menu fills: texts, numbers, names, and code that is kept as it is.

use std::ops::Range;

use super::{Medium, Reader, Reading, cost};
use crate::model::{clean, number_named};
use crate::phrases::tokens::TokenKind;
use crate::phrases::writing::quoted_text;
use crate::syntax::{CodeForm, Fit, fit_of};

/// More words than this are not taken for a text that lacks its quotes.
const MOST_UNQUOTED_WORDS: usize = 6;

/// These words end a text that lacks its quotes, since they more likely go on with the rule.
const JOINING_WORDS: [&str; 10] = [
    "or", "if", "when", "whenever", "unless", "else", "instead", "until", "after", "before",
];

/// In a sentence, one of these starts a description, as in "say the suit", and not the very words.
const DESCRIBING_WORDS: [&str; 12] = [
    "a",
    "an",
    "the",
    "your",
    "their",
    "its",
    "nothing",
    "something",
    "anything",
    "what",
    "how",
    "which",
];

impl Reader<'_> {
    pub(super) fn quoted_reading(&self, start: usize) -> Option<Reading> {
        let token = &self.tokens[start];
        if token.kind != TokenKind::Text {
            return None;
        }
        let typed = clean(&self.text[token.range.clone()]);
        let is_code = self.medium == Medium::Code && fit_of(CodeForm::Term, &typed) == Fit::Whole;
        let code = if is_code {
            typed
        } else {
            quoted_text(&token.heard)
        };
        Some(reading(code, 0, start + 1))
    }

    pub(super) fn loose_readings(&self, start: usize) -> Vec<Reading> {
        if let Some(quoted) = self.quoted_reading(start) {
            return vec![quoted];
        }
        let first = &self.tokens[start];
        let is_in_sentence = self.depths[start] == 0;
        let describes = is_in_sentence && DESCRIBING_WORDS.iter().any(|word| first.is(word));
        if describes || self.follows_any(start, &DESCRIBING_WORDS) {
            return Vec::new();
        }

        let mut found = Vec::new();
        for (count, last) in (1..).zip(&self.tokens[start..]).take(MOST_UNQUOTED_WORDS) {
            if last.kind != TokenKind::Word || JOINING_WORDS.contains(&last.heard.as_str()) {
                break;
            }
            let words = self.text[first.range.start..last.range.end].replace('_', " ");
            let cost = count * cost::UNQUOTED_WORD;
            found.push(reading(quoted_text(&words), cost, start + count as usize));
        }
        found
    }

    pub(super) fn number_reading(&self, start: usize) -> Option<Reading> {
        let token = &self.tokens[start];
        if token.kind != TokenKind::Word {
            return None;
        }
        if token.heard.parse::<u16>().is_ok() {
            return Some(reading(token.heard.clone(), 0, start + 1));
        }
        let number = number_named(&token.heard)?;
        Some(reading(number.to_string(), cost::REWORDED, start + 1))
    }

    pub(super) fn name_reading(&mut self, start: usize) -> Option<Reading> {
        let is_joined = |index: &usize| self.tokens[*index].is_joined;
        let end = start + 1 + (start + 1..self.tokens.len()).take_while(is_joined).count();
        if self.tokens[start].kind != TokenKind::Word || is_joined(&start) {
            return None;
        }
        self.kept_reading(start..end)
    }

    pub(super) fn code_readings(&mut self, form: CodeForm, start: usize) -> Vec<Reading> {
        if !self.code_ends.contains_key(&(form, start)) {
            self.code_ends
                .insert((form, start), self.ends_of_code(form, start));
        }
        let ends = self.code_ends[&(form, start)].iter();
        ends.filter_map(|&end| self.kept_reading(start..end))
            .collect()
    }

    fn ends_of_code(&self, form: CodeForm, start: usize) -> Vec<usize> {
        let mut ends = Vec::new();
        if self.medium == Medium::Words || self.tokens[start].is_joined {
            return ends;
        }
        // The `me` of `skip(me)` has the form of a statement, and would crowd out better readings.
        if form == CodeForm::Statements && self.is_in_round_brackets(start) {
            return ends;
        }
        let first_byte = self.tokens[start].range.start;
        let mut length_so_far = 0;
        for end in start + 1..=self.tokens.len() {
            let last = &self.tokens[end - 1];
            let splits_name = self.tokens.get(end).is_some_and(|next| next.is_joined);
            if self.depths[end] < self.depths[start] {
                break;
            }
            if splits_name || last.kind == TokenKind::Break || !self.is_whole(start..end) {
                continue;
            }
            let code = clean(&self.text[first_byte..last.range.end]);
            match fit_of(form, &code) {
                Fit::Whole => ends.push(end),
                // What has gone wrong this far back, no more text can put right.
                Fit::UpTo(length) if length + 1 < length_so_far => break,
                Fit::UpTo(_) => {}
            }
            length_so_far = code.len();
        }
        ends
    }

    /// Whether a token is a `(`, or stands directly within one.
    fn is_in_round_brackets(&self, position: usize) -> bool {
        let is_outside = |&index: &usize| self.depths[index] < self.depths[position];
        let opener = (0..position).rfind(is_outside);
        self.tokens[position].is("(") || opener.is_some_and(|index| self.tokens[index].is("("))
    }

    fn kept_reading(&self, tokens: Range<usize>) -> Option<Reading> {
        let kept = self.tokens[tokens.start].range.start..self.tokens[tokens.end - 1].range.end;
        let has = |fault: &Range<usize>| kept.start <= fault.start && fault.end <= kept.end;
        if self.medium == Medium::Words || self.faults.iter().any(has) {
            return None;
        }
        Some(Reading {
            code: self.text[kept.clone()].into(),
            cost: 0,
            kept: vec![kept],
            end: tokens.end,
        })
    }
}

fn reading(code: String, cost: u32, end: usize) -> Reading {
    Reading {
        code,
        cost,
        kept: Vec::new(),
        end,
    }
}
