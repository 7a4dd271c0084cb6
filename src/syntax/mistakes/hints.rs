//! Guesses what the author meant by a token that does not parse, and says what to type instead.
//!
//! Most guesses are habits from word processors and from other languages, such as `≤` for `<=`,
//! or `#` for a comment.

use super::ParseFailure;
use super::capitals::small_letters_hint;
use crate::model::{did_you_mean, meant_words};
use crate::syntax::size::QUOTES;
use crate::syntax::{DECLARATION_WORDS, Rule};

/// The keywords inside a declaration that are common enough to suggest.
const INNER_KEYWORDS: [&str; 16] = [
    "if", "else", "and", "or", "not", "in", "is", "for", "of", "let", "goes", "moves", "takes",
    "written", "seen", "lasts",
];

/// Each sign that word processors and other languages write, with ours for it.
const FOREIGN_SIGNS: [(&str, &str); 13] = [
    ("&&", "and"),
    ("||", "or"),
    ("–", "-"),
    ("—", "-"),
    ("−", "-"),
    ("×", "*"),
    ("÷", "/"),
    ("…", ".."),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
    ("=<", "<="),
    ("=>", ">="),
];

/// The language has `after`, so authors look for a `before` too.
const BEFORE_HINT: &str = "write `instead of ... { ...; previous }` to act first";

impl ParseFailure<'_> {
    /// The first guess that fits the token that was found.
    pub(super) fn hint(&self) -> Option<String> {
        if let Some(hint) = capitals_hint(self.found) {
            return Some(hint);
        }
        for (foreign, ours) in FOREIGN_SIGNS {
            if self.rest().starts_with(foreign) {
                return Some(format!("write `{ours}`"));
            }
        }
        if let Some(hint) = self.typing_hint().or_else(|| self.other_language_hint()) {
            return Some(hint.into());
        }
        if self.expects_declaration() {
            return Some(declaration_hint(
                self.found,
                self.expects(Rule::p_close_brace),
            ));
        }
        if let Some(hint) = self.missing_part_hint() {
            return Some(hint.into());
        }
        did_you_mean(self.found, INNER_KEYWORDS)
    }

    /// The sign of another language's that stands at the failure, with ours for it.
    pub(super) fn foreign_sign(&self) -> Option<(&'static str, &'static str)> {
        let mut signs = FOREIGN_SIGNS.into_iter();
        if let Some(sign) = signs.find(|(foreign, _)| self.rest().starts_with(foreign)) {
            return Some(sign);
        }
        let follows_sign = self.line_so_far().ends_with(['=', '!', '<', '>']);
        if self.found == "=" && self.is_after_value() && !follows_sign {
            return Some(("=", "=="));
        }
        None
    }

    /// The keywords that the word which was found is almost surely meant for.
    pub(super) fn meant_keywords(&self) -> Vec<&'static str> {
        if self.expects_declaration() {
            return meant_words(self.found, DECLARATION_WORDS);
        }
        meant_words(self.found, INNER_KEYWORDS)
    }

    /// A hint for characters that were mistyped, or that an editor put in.
    fn typing_hint(&self) -> Option<&'static str> {
        let found = self.found;
        let line = self.line_so_far();
        if found == ">" && line.ends_with('<') {
            return Some("write `!=`");
        }
        if found == "=" && (line.ends_with("==") || line.ends_with("!=")) {
            return Some("leave out this `=`");
        }
        if self.rest().starts_with("{\\rtf") {
            return Some("this file is rich text: save it as plain text");
        }
        if found.starts_with(is_invisible) {
            return Some(
                "this is a character that cannot be seen: \
                         type an ordinary space in its place",
            );
        }
        if line.ends_with(QUOTES) && found.starts_with(char::is_alphanumeric) {
            return Some("a quote within a text has a backslash before it: `\\\"`");
        }
        // A `#` after a path is more likely meant as a comment.
        if self.line_declares("use ") && found != "#" {
            return Some("a path with spaces or signs goes in quotes: `use \"my game\"`");
        }
        None
    }

    /// A hint for what would be right in another language, or in English.
    fn other_language_hint(&self) -> Option<&'static str> {
        let line = self.line_so_far();
        let starts_with_digit = self.found.starts_with(|first: char| first.is_ascii_digit());
        if line.ends_with('.') && starts_with_digit {
            return Some("there are only whole numbers");
        }

        let hint = match self.found {
            "#" => "a comment starts with `//`",
            "/" if self.rest().starts_with("/*") => {
                "a comment starts with `//`, and runs to the end of its line"
            }
            "=" if self.is_after_value() => "to compare two things, write `==`",
            "&" => "write `and`",
            "|" => "write `or`, or `+` to join two sets",
            "!" => "write `not`",
            "'" | "‘" | "’" | "„" | "«" | "»" | "`" => {
                "text goes in straight double quotes: `\"...\"`"
            }
            "then" | ":" if self.expects(Rule::block) => "what happens goes in braces: `{ ... }`",
            "-" if line.ends_with(char::is_alphanumeric) => "a name joins its words with `_`",
            "if" if self.expects(Rule::end) => "the condition comes first: `if ... { ... }`",
            "when" | "unless" | "where" if line.contains("forbid") || line.contains("after") => {
                "a hook's condition starts with `if`, or `if not`"
            }
            "for" if line.contains(" for ") => {
                "a bracket holds one `for`: nest them, \
                 as in `any(any(... for b in ...) for a in ...)`"
            }
            "before" => BEFORE_HINT,
            _ => return None,
        };
        Some(hint)
    }

    /// A hint for a construct that lacks a part that it must have.
    fn missing_part_hint(&self) -> Option<&'static str> {
        if self.expects(Rule::quoted) && self.line_declares("rule ") {
            Some("a rule has a name and a sentence: `rule my_rule \"What it does.\" { ... }`")
        } else if self.expects(Rule::k_else) {
            Some("an `if` that gives a value needs an `else { ... }` too")
        } else if self.expects(Rule::quoted) && self.line_declares("piece ") {
            Some("a piece has a letter: `piece Knight \"N\" { ... }`")
        } else {
            None
        }
    }

    /// Whether the line of the failure starts with a keyword, after any `replace`.
    fn line_declares(&self, keyword: &str) -> bool {
        let line = self.line_so_far().trim_start();
        line.trim_start_matches("replace ").starts_with(keyword)
    }
}

/// The hint for a word that stands where a declaration should start.
pub fn hint_for_first_word(word: &str, is_inside_rule: bool) -> String {
    if let Some(hint) = capitals_hint(word) {
        return hint;
    }
    if word == "before" {
        return BEFORE_HINT.into();
    }
    declaration_hint(word, is_inside_rule)
}

fn capitals_hint(found: &str) -> Option<String> {
    let lower = found.to_lowercase();
    let word = lower.as_str();
    let is_keyword = DECLARATION_WORDS.contains(&word) || INNER_KEYWORDS.contains(&word);
    if is_keyword && word != found {
        Some(small_letters_hint(word))
    } else {
        None
    }
}

/// Suggests the keyword nearest to what was found, or else lists some that could stand there.
fn declaration_hint(found: &str, is_inside_rule: bool) -> String {
    if ["line", "lines", "names", "columns", "rows", "pile"].contains(&found) {
        return format!("`{found}` belongs inside the braces of the `board`, after its drawing");
    }
    if let Some(nearest) = did_you_mean(found, DECLARATION_WORDS) {
        return nearest;
    }
    let hint = if is_inside_rule {
        "a rule holds hooks, which start with `forbid`, `waive`, `instead of`, `after` or `when`"
    } else {
        "a declaration starts with a word such as `rule`, `def`, `piece` or `use`"
    };
    hint.into()
}

/// Whether a character is a space of some kind, a soft hyphen, or a mark that has no width.
fn is_invisible(character: char) -> bool {
    character.is_whitespace()
        || matches!(
            character,
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}'
        )
}
