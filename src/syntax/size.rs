//! The limits on a file's size and depth, checked before pest recurses into it.

use crate::model::{FileId, Problem, Span, limits};

pub fn check(file: FileId, text: &str) -> Result<(), Problem> {
    let mut start = 0;
    for (number, line) in text.split('\n').enumerate() {
        if line.len() > limits::LINE_CHARACTERS && line.chars().count() > limits::LINE_CHARACTERS {
            let message = format!(
                "line {} is over the limit of {} characters",
                number + 1,
                limits::LINE_CHARACTERS
            );
            return Err(Problem::at(Span::new(file, start, start), message)
                .hint("break it after a comma or an operator"));
        }
        start += line.len() + 1;
    }
    open_brackets(text)
        .map(drop)
        .map_err(|at| too_deep(Span::new(file, at, at + 1)))
}

pub fn too_deep(span: Span) -> Problem {
    Problem::at(
        span,
        format!(
            "this is nested deeper than the limit of {}",
            limits::NESTING
        ),
    )
    .hint("give a part of it a name with `def`")
}

/// Whether a bracket is still open, so that the next line belongs to this text.
pub fn is_unfinished(text: &str) -> bool {
    open_brackets(text).is_ok_and(|open| !open.is_empty())
}

/// Where the brackets that are never closed stand, or where one is opened too deep.
pub fn open_brackets(text: &str) -> Result<Vec<usize>, usize> {
    let is_quote = |c| matches!(c, '"' | '“' | '”');
    let mut open: Vec<(usize, char)> = Vec::new();
    let mut characters = text.char_indices().peekable();
    while let Some((at, c)) = characters.next() {
        let quoting = open.last().is_some_and(|&(_, c)| is_quote(c));
        match c {
            // A text ends with its line, whatever it has opened.
            '\n' => open.truncate(
                open.iter()
                    .position(|&(_, c)| is_quote(c))
                    .unwrap_or(open.len()),
            ),
            '\\' if quoting => drop(characters.next_if(|&(_, c)| c != '\n')),
            _ if quoting && is_quote(c) => drop(open.pop()),
            '{' => open.push((at, c)),
            _ if quoting => {}
            '/' if text[at..].starts_with("//") => {
                while characters.next_if(|&(_, c)| c != '\n').is_some() {}
            }
            '(' | '[' | '"' | '“' | '”' => open.push((at, c)),
            ')' | ']' | '}' => drop(open.pop()),
            _ => {}
        }
        if open.len() > limits::NESTING {
            return Err(at);
        }
    }
    Ok(open
        .iter()
        .take_while(|&&(_, c)| !is_quote(c))
        .map(|&(at, _)| at)
        .collect())
}
