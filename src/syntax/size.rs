//! The limits on the length of a line and the depth of brackets.
//!
//! pest recurses once for each bracket, so they are counted here first, in a plain loop.

use crate::model::{FileId, Problem, Span, limits};

/// The characters that open or close a text. Curly quotes come with text pasted from a document.
pub const QUOTES: [char; 3] = ['"', '“', '”'];

/// A bracket or a quote that has not been closed yet.
struct Opener {
    offset: usize,
    is_quote: bool,
}

/// The place where a text opens one bracket more than the limit allows.
pub struct ExcessBracket {
    offset: usize,
}

/// Refuses a text with a line that is too long, or with brackets that nest too deeply.
pub fn check_limits(file: FileId, text: &str) -> Result<(), Problem> {
    check_line_lengths(file, text)?;
    if let Err(ExcessBracket { offset }) = unclosed_brackets(text) {
        return Err(too_deep(Span::new(file, offset, offset + 1)));
    }
    Ok(())
}

fn check_line_lengths(file: FileId, text: &str) -> Result<(), Problem> {
    let limit = limits::LINE_CHARACTERS;
    let mut start = 0;
    for (index, line) in text.split('\n').enumerate() {
        // The length in bytes is known without counting, and rules out nearly every line.
        if line.len() > limit && line.chars().count() > limit {
            let message = format!("line {} is over the limit of {limit} characters", index + 1);
            let problem = Problem::at(Span::new(file, start, start), message);
            return Err(problem.hint("break it after a comma or an operator"));
        }
        start += line.len() + 1;
    }
    Ok(())
}

/// The problem for anything that nests beyond the limit.
pub fn too_deep(span: Span) -> Problem {
    let message = format!(
        "this is nested deeper than the limit of {}",
        limits::NESTING
    );
    Problem::at(span, message).hint("give a part of it a name with `def`")
}

/// Whether a bracket is still open, so that the next line belongs to this text.
pub fn is_unfinished(text: &str) -> bool {
    unclosed_brackets(text).is_ok_and(|offsets| !offsets.is_empty())
}

/// The offsets of the brackets that are never closed, outermost first.
pub fn unclosed_brackets(text: &str) -> Result<Vec<usize>, ExcessBracket> {
    let mut open: Vec<Opener> = Vec::new();
    let mut characters = text.char_indices().peekable();
    let is_on_this_line = |&(_, character): &(usize, char)| character != '\n';

    while let Some((offset, character)) = characters.next() {
        let is_quote = QUOTES.contains(&character);
        let is_in_text = open.last().is_some_and(|opener| opener.is_quote);
        if character == '\n' {
            close_texts(&mut open);
        } else if is_in_text {
            if character == '\\' {
                // The escaped character opens and closes nothing.
                characters.next_if(is_on_this_line);
            } else if character == '{' {
                open.push(Opener { offset, is_quote });
            } else if is_quote {
                open.pop();
            }
        } else if character == '/' && text[offset..].starts_with("//") {
            while characters.next_if(is_on_this_line).is_some() {}
        } else if is_quote || matches!(character, '(' | '[' | '{') {
            open.push(Opener { offset, is_quote });
        } else if matches!(character, ')' | ']' | '}') {
            open.pop();
        }

        if open.len() > limits::NESTING {
            return Err(ExcessBracket { offset });
        }
    }

    close_texts(&mut open);
    Ok(open.iter().map(|opener| opener.offset).collect())
}

/// A quoted text ends with its line, and so does whatever its holes have opened.
fn close_texts(open: &mut Vec<Opener>) {
    if let Some(first_quote) = open.iter().position(|opener| opener.is_quote) {
        open.truncate(first_quote);
    }
}
