//! pest's errors in the author's words.

use pest::error::{Error, ErrorVariant, InputLocation};

use super::{DECLARATION_WORDS, Rule, size};
use crate::model::{FileId, Problem, Span, did_you_mean, listed};

/// `error` comes from parsing `text` from `start` on.
pub fn reword(error: &Error<Rule>, file: FileId, text: &str, start: usize) -> Problem {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let (before, rest) = text.split_at(start + at);
    let found = first_token(rest);
    let span = Span::new(file, before.len(), before.len() + found.len());
    let expected = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => positives.as_slice(),
        ErrorVariant::CustomError { .. } => return size::too_deep(span),
    };
    if expected.iter().any(|rule| matches!(rule, Rule::p_close_quote | Rule::p_close_straight)) {
        return Problem::at(span, "this text has no closing quote").hint("end it with `\"` on the same line");
    }
    if rest.trim().is_empty()
        && let Ok(open) = size::open_brackets(&text[start..])
        && let Some(&bracket) = open.last()
    {
        let bracket = start + bracket;
        let opener = &text[bracket..=bracket];
        let closer = opener.replace('(', ")").replace('[', "]").replace('{', "}");
        return Problem::at(Span::new(file, bracket, bracket + 1), format!("this `{opener}` is never closed"))
            .hint(format!("add the `{closer}` that ends it"));
    }
    // A first word that is no keyword is taken for a piece, until its movement fails to follow.
    let first_word = before.trim_end().rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
    if expected.iter().all(|rule| matches!(rule, Rule::k_goes | Rule::k_moves | Rule::k_takes))
        && !expected.is_empty()
        && did_you_mean(found, ["goes", "moves", "takes"]).is_none_or(|_| first_word.starts_with(char::is_lowercase))
    {
        let end = before.trim_end().len();
        let outer = if size::is_unfinished(&before[start..]) { Rule::p_close_brace } else { Rule::EOI };
        return Problem::at(
            Span::new(file, end - first_word.len(), end),
            format!("expected a declaration, but found `{first_word}`"),
        )
        .maybe_hint(hint("", first_word, "", &[Rule::declaration, outer]));
    }
    let wanted = describe(expected);
    let message = match found {
        "" => format!("expected {wanted} before the end of the line"),
        _ => format!("expected {wanted}, but found `{found}`"),
    };
    let line = before.rsplit('\n').next().unwrap_or_default();
    Problem::at(span, message).maybe_hint(hint(line, found, rest, expected))
}

fn first_token(text: &str) -> &str {
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    let end = match text.chars().next() {
        None | Some('\n') => 0,
        _ if text.starts_with("//") => 0,
        Some(c) if in_word(c) => text.find(|c| !in_word(c)).unwrap_or(text.len()),
        Some(c) => c.len_utf8(),
    };
    &text[..end]
}

fn starts_declaration(expected: &[Rule]) -> bool {
    expected.iter().any(|rule| matches!(rule, Rule::declaration | Rule::lone_declaration | Rule::k_forbid))
}

/// The few things most worth naming, of the many that could come next.
fn describe(expected: &[Rule]) -> String {
    const NEEDED: &[(&[Rule], &str)] = &[
        (&[Rule::statement], "something to do"),
        (&[Rule::expression, Rule::condition, Rule::argument, Rule::group], "a value"),
        (&[Rule::sentence, Rule::quoted], "words in quotes"),
        (&[Rule::path], "the name of a rule file"),
        (&[Rule::name, Rule::names, Rule::parameter, Rule::seat, Rule::word, Rule::value], "a name"),
        (&[Rule::number, Rule::seat_count], "a number"),
        (&[Rule::movement], "`goes`, `moves` or `takes`"),
        (&[Rule::k_turn], "`turn`, `round` or `match`"),
        (&[Rule::k_else], "`else`"),
        (&[Rule::k_of], "`of`"),
        (&[Rule::k_by], "`by`"),
        (&[Rule::k_with], "`with`"),
        (&[Rule::k_from], "`from`"),
        (&[Rule::block, Rule::values, Rule::p_open_brace], "`{`"),
        (&[Rule::p_equals, Rule::start], "`=`"),
        (&[Rule::p_comma], "`,`"),
        (&[Rule::p_close], "`)`"),
        (&[Rule::p_close_square], "`]`"),
        (&[Rule::p_close_brace], "`}`"),
        (&[Rule::end, Rule::EOI], "the end of the line"),
    ];
    if starts_declaration(expected) {
        return "a declaration".into();
    }
    let after_value = expected.contains(&Rule::equal);
    let named = NEEDED.iter().filter(|(rules, _)| rules.iter().any(|rule| expected.contains(rule)));
    let named: Vec<_> =
        named.map(|&(_, words)| words).filter(|&words| !(after_value && matches!(words, "a value" | "`=`"))).collect();
    match named.as_slice() {
        [] if expected.contains(&Rule::k_goes) => "`goes`, `moves` or `takes`".into(),
        [] if expected.contains(&Rule::k_in) && !after_value => "`in`".into(),
        [] => "more".into(),
        _ => listed(named.iter().take(3), "or"),
    }
}

fn hint(line: &str, found: &str, rest: &str, expected: &[Rule]) -> Option<String> {
    const OTHER_WORDS: [&str; 16] =
        ["if", "else", "and", "or", "not", "in", "is", "for", "of", "let", "goes", "moves", "takes", "written", "seen", "lasts"];
    let mut keywords = DECLARATION_WORDS.into_iter().chain(OTHER_WORDS);
    let declares = |word| line.trim_start().trim_start_matches("replace ").starts_with(word);
    let lower = found.to_lowercase();
    let fixed = match found {
        _ if lower != found && keywords.any(|word| word == lower) => {
            return Some(format!("keywords are in small letters: write `{lower}`"));
        }
        "#" => "a comment starts with `//`",
        "/" if rest.starts_with("/*") => "a comment starts with `//`, and runs to the end of its line",
        "=" if expected.contains(&Rule::equal) => "to compare two things, write `==`",
        "&" => "write `and`",
        "|" => "write `or`, or `+` to join two sets",
        "!" => "write `not`",
        "'" | "‘" | "’" => "text goes in double quotes",
        "then" | ":" if expected.contains(&Rule::block) => "what happens goes in braces: `{ ... }`",
        "-" if line.ends_with(char::is_alphanumeric) => "a name joins its words with `_`",
        "if" if expected.contains(&Rule::end) => "the condition comes first: `if ... { ... }`",
        "when" | "unless" | "where" if line.contains("forbid") || line.contains("after") => {
            "a hook's condition starts with `if`, or `if not`"
        }
        "for" if line.contains(" for ") => {
            "a bracket holds one `for`: nest them, as in `any(any(... for b in ...) for a in ...)`"
        }
        _ if line.ends_with('.') && found.starts_with(|c: char| c.is_ascii_digit()) => "there are only whole numbers",
        "before" => "write `instead of ... { ...; previous }` to act first",
        _ if starts_declaration(expected) => {
            return did_you_mean(found, DECLARATION_WORDS).or_else(|| {
                Some(if expected.contains(&Rule::p_close_brace) {
                    "a rule holds hooks, which start with `forbid`, `waive`, `instead of`, `after` or `when`".into()
                } else {
                    "a declaration starts with a word such as `rule`, `def`, `piece` or `use`".into()
                })
            });
        }
        _ if expected.contains(&Rule::quoted) && declares("rule ") => {
            "a rule has a name and a sentence: `rule my_rule \"What it does.\" { ... }`"
        }
        _ if expected.contains(&Rule::k_else) => "an `if` that gives a value needs an `else { ... }` too",
        _ if expected.contains(&Rule::quoted) && declares("piece ") => "a piece has a letter: `piece Knight \"N\" { ... }`",
        _ => return did_you_mean(found, OTHER_WORDS),
    };
    Some(fixed.into())
}
