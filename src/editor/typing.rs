//! Reads the line that is being typed, and finishes it off so that the rest can be parsed.

use std::ops::Range;

use super::Analysis;
use super::analysis::deeply;
use crate::syntax::{
    self, Declaration, DeclarationKind, Expression, ExpressionKind, Statement, StatementKind,
};
use crate::types::CURSOR_WORD;

/// Each way to finish a line takes a parse of the file, so only this many are tried.
const MOST_ENDINGS: usize = 24;

/// The word that a cursor is in, and what stands on its line.
pub struct Typing<'t> {
    text: &'t str,
    pub word: Range<usize>,
    line: Range<usize>,
}

/// A bracket or a text that has been opened and not yet closed.
pub struct Opening {
    pub bracket: char,
    pub offset: usize,
    /// The offset at which each later argument starts.
    pub commas: Vec<usize>,
}

pub fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

impl<'t> Typing<'t> {
    pub fn at(text: &'t str, offset: usize) -> Typing<'t> {
        let offset = text.floor_char_boundary(offset);
        let (before, after) = text.split_at(offset);
        let line_ends = ['\n', '\r'];
        Typing {
            text,
            word: before.trim_end_matches(is_in_name).len()
                ..text.len() - after.trim_start_matches(is_in_name).len(),
            line: before.rfind(line_ends).map_or(0, |end| end + 1)
                ..offset + after.find(line_ends).unwrap_or(after.len()),
        }
    }

    /// The line, as far as the word.
    pub fn before(&self) -> &'t str {
        &self.text[self.line.start..self.word.start]
    }

    pub fn line_start(&self) -> usize {
        self.line.start
    }

    /// What is open at the word, of all that starts after an offset. It is `None` in a comment.
    pub fn openings(&self, from: usize) -> Option<Vec<Opening>> {
        let mut open: Vec<Opening> = Vec::new();
        let mut characters = self.text[from..self.word.start].char_indices();
        while let Some((index, character)) = characters.next() {
            let offset = from + index;
            let is_in_text = open.last().is_some_and(|last| last.bracket == '"');
            let opening = |bracket| Opening {
                bracket,
                offset,
                commas: Vec::new(),
            };
            match character {
                '\\' if is_in_text => drop(characters.next()),
                '"' | '“' | '”' | '\n' if is_in_text => drop(open.pop()),
                '"' | '“' | '”' => open.push(opening('"')),
                '{' => open.push(opening('{')),
                _ if is_in_text => {}
                '(' | '[' => open.push(opening(character)),
                ')' | ']' | '}' => drop(open.pop()),
                ',' => open
                    .last_mut()
                    .into_iter()
                    .for_each(|last| last.commas.push(offset + 1)),
                '/' if self.text[offset..].starts_with("//") => {
                    characters.find(|&(_, character)| character == '\n')?;
                }
                _ => {}
            }
        }
        Some(open)
    }

    /// Ways to write the file with `lead` and [`CURSOR_WORD`] for the word, the least changed first.
    fn finished_texts(&self, lead: &str) -> Vec<String> {
        let before = &self.text[..self.word.start];
        let (rest_of_line, after) =
            self.text[self.word.end..].split_at(self.line.end - self.word.end);
        let open = self.openings(self.line.start).unwrap_or_default();
        let closers: Vec<char> = open
            .iter()
            .rev()
            .map(|opening| closer_of(opening.bracket))
            .collect();

        let mut endings = vec![rest_of_line.to_string(), format!("{rest_of_line} {{}}")];
        for closed in 0..=closers.len() {
            let inner = String::from_iter(&closers[..closed]);
            let outer = String::from_iter(&closers[closed..]);
            endings.push(format!("{inner}{rest_of_line}"));
            endings.push(format!("{inner} {{}}{rest_of_line}"));
            endings.push(format!("{inner} {{}}{outer}"));
            endings.push(inner);
        }
        endings.truncate(MOST_ENDINGS);
        endings
            .into_iter()
            .map(|ending| format!("{before}{lead}{CURSOR_WORD}{ending}{after}"))
            .collect()
    }
}

fn closer_of(bracket: char) -> char {
    match bracket {
        '(' => ')',
        '[' => ']',
        '{' => '}',
        other => other,
    }
}

impl Analysis {
    /// The file with [`CURSOR_WORD`] for the word that is being typed, and with its line finished in
    /// the first way that makes it code. There is none if it is no place for code.
    pub(super) fn with_cursor(&self, typing: &Typing) -> Option<Analysis> {
        self.with_text(self.finished_as_code(typing, "")?)
    }

    /// Whether a keyword could stand at the cursor, with a value after it.
    pub(super) fn can_go_on_with(&self, typing: &Typing, keyword: &str) -> bool {
        self.finished_as_code(typing, &format!("{keyword} "))
            .is_some()
    }

    fn finished_as_code(&self, typing: &Typing, lead: &str) -> Option<String> {
        let is_code = |text: &String| {
            let declarations = syntax::parse(self.file, text, &mut Vec::new());
            declarations.iter().any(declaration_has_cursor)
        };
        deeply(|| typing.finished_texts(lead).into_iter().find(is_code))?
    }

    /// The innermost declaration whose braces an offset is between.
    pub(super) fn body_around(&self, typing: &Typing) -> Option<DeclarationKind> {
        // With a word there, even a body that lacks its `}` reaches as far as the cursor.
        let text = typing.finished_texts("").swap_remove(0);
        let declarations = deeply(|| syntax::parse(self.file, &text, &mut Vec::new()))?;
        let offset = typing.word.start as u32;
        let is_around = |declaration: &&Declaration| {
            let has_started = declaration.whole.start < offset
                && !matches!(declaration.kind, DeclarationKind::Error);
            has_started && offset <= declaration.whole.end
        };
        let outer = declarations.iter().find(is_around)?;
        Some(
            outer
                .members()
                .iter()
                .find(is_around)
                .unwrap_or(outer)
                .kind
                .clone(),
        )
    }
}

fn declaration_has_cursor(declaration: &Declaration) -> bool {
    declaration
        .expressions()
        .into_iter()
        .any(expression_has_cursor)
        || declaration
            .statements()
            .into_iter()
            .any(statement_has_cursor)
        || declaration.members().iter().any(declaration_has_cursor)
}

fn statement_has_cursor(statement: &Statement) -> bool {
    matches!(&statement.kind, StatementKind::Call(name, _) if name.text == CURSOR_WORD)
        || statement
            .expressions()
            .into_iter()
            .any(expression_has_cursor)
        || statement
            .blocks()
            .into_iter()
            .flatten()
            .any(statement_has_cursor)
}

fn expression_has_cursor(expression: &Expression) -> bool {
    match &*expression.kind {
        ExpressionKind::Name(text) => text == CURSOR_WORD,
        ExpressionKind::Call(name, _) if name.text == CURSOR_WORD => true,
        other => other.children().into_iter().any(expression_has_cursor),
    }
}
