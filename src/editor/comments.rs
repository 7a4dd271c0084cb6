//! The comments that describe a declaration, and the manual's words for the engine's own names.

/// The page of the manual that has a row for each of the engine's names.
const BUILTINS_PAGE: &str = include_str!("../../docs/language/builtins.md");

/// A comment that starts with this heads a section of its file, and describes nothing.
pub const SECTION_MARK: &str = "----";

/// The comment on the lines just above the one that an offset is in, without its slashes.
pub fn comment_above(text: &str, offset: usize) -> String {
    let line_start = text[..offset]
        .rfind('\n')
        .map_or(0, |line_end| line_end + 1);
    let mut lines = Vec::new();
    for line in text[..line_start].lines().rev() {
        match line.trim().strip_prefix("//").map(str::trim) {
            Some(words) if !words.starts_with(SECTION_MARK) => lines.push(words),
            _ => break,
        }
    }
    lines.reverse();
    lines.join("\n")
}

/// The comment that a file starts with, without its slashes.
pub fn opening_comment(text: &str) -> String {
    let lines = text
        .lines()
        .map_while(|line| line.trim().strip_prefix("//"));
    lines.map(str::trim).collect::<Vec<_>>().join("\n")
}

/// One meaning of one of the engine's names.
pub struct BuiltinRow {
    /// The name with its parameters, as in `distance(a, b)`.
    pub signature: &'static str,
    /// What it gives or does, and an example, in Markdown.
    pub description: String,
}

impl BuiltinRow {
    pub fn parameters(&self) -> Vec<&'static str> {
        let Some((_, list)) = self.signature.split_once('(') else {
            return Vec::new();
        };
        list.trim_end_matches(')')
            .split(',')
            .map(str::trim)
            .collect()
    }
}

pub fn builtin_rows(name: &str) -> Vec<BuiltinRow> {
    let mut rows = Vec::new();
    for line in BUILTINS_PAGE.lines() {
        let cells: Vec<&str> = line.trim_matches('|').split(" | ").map(str::trim).collect();
        if let [heading, meaning, example] = cells[..]
            && let Some(signature) = heading
                .strip_prefix('`')
                .and_then(|rest| rest.strip_suffix('`'))
            && signature.split(['(', ' ']).next() == Some(name)
        {
            let description = format!("{meaning}\n\nFor example: {example}");
            rows.push(BuiltinRow {
                signature,
                description,
            });
        }
    }
    rows
}
