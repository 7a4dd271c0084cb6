//! pest's errors in the author's words.

use pest::Parser;
use pest::error::{Error, ErrorVariant, InputLocation};

use super::{DECLARATION_WORDS, Grammar, Rule, size};
use crate::model::{FileId, Problem, Span, did_you_mean, listed};

const MOST_SUSPECTS: usize = 8;

/// `error` comes from parsing `text` from `start` on.
pub fn reword(error: &Error<Rule>, file: FileId, text: &str, start: usize) -> Problem {
    let (before, rest) = text.split_at(start + place_of(error));
    let found = first_token(rest);
    let span = Span::new(file, before.len(), before.len() + found.len());
    let expected = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => positives.as_slice(),
        ErrorVariant::CustomError { .. } => return size::too_deep(span),
    };
    if found == "\u{fffd}" {
        return Problem::at(span, "this cannot be read")
            .hint("it is a control character: delete it, or save the file as plain text in UTF-8");
    }
    if let Some(problem) = capitals(file, text, start, span.end as usize) {
        return problem;
    }
    if expected
        .iter()
        .any(|rule| matches!(rule, Rule::p_close_quote | Rule::p_close_straight))
    {
        return Problem::at(span, "this text has no closing quote")
            .hint("end it with `\"` on the same line");
    }
    if rest.trim().is_empty()
        && let Ok(open) = size::open_brackets(&text[start..])
        && let Some(&bracket) = open.last()
    {
        let bracket = start + bracket;
        let opener = &text[bracket..=bracket];
        let closer = opener.replace('(', ")").replace('[', "]").replace('{', "}");
        return Problem::at(
            Span::new(file, bracket, bracket + 1),
            format!("this `{opener}` is never closed"),
        )
        .hint(format!("add the `{closer}` that ends it"));
    }
    // A first word that is no keyword is taken for a piece, until its movement fails to follow.
    let first_word = before
        .trim_end()
        .rsplit(|c: char| !c.is_alphanumeric() && c != '_')
        .next()
        .unwrap_or_default();
    if expected
        .iter()
        .all(|rule| matches!(rule, Rule::k_goes | Rule::k_moves | Rule::k_takes))
        && !expected.is_empty()
        && did_you_mean(found, ["goes", "moves", "takes"])
            .is_none_or(|_| first_word.starts_with(char::is_lowercase))
    {
        let end = before.trim_end().len();
        let outer = if size::is_unfinished(&before[start..]) {
            Rule::p_close_brace
        } else {
            Rule::EOI
        };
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

fn place_of(error: &Error<Rule>) -> usize {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    at
}

/// A keyword in capitals is read as a name, so the fault may show only some words later. Each is tried in small letters.
fn capitals(file: FileId, text: &str, start: usize, end: usize) -> Option<Problem> {
    let line = text[..end].rfind('\n').map_or(0, |at| at + 1).max(start);
    let words = text[line..end]
        .split_inclusive(|c: char| !c.is_alphanumeric() && c != '_')
        .scan(line, |at, word| {
            Some((std::mem::replace(at, *at + word.len()), first_token(word)))
        });
    let is_keyword = |word: &str| {
        Rule::all_rules()
            .iter()
            .any(|rule| format!("{rule:?}").strip_prefix("k_") == Some(word))
    };
    let reach = |text: &str| {
        Grammar::parse(Rule::lone_declaration, text)
            .map_or_else(|error| place_of(&error), |_| usize::MAX)
    };
    let suspects =
        Vec::from_iter(words.filter(|(_, word)| word.contains(|c: char| c.is_ascii_uppercase())));
    suspects
        .into_iter()
        .rev()
        .take(MOST_SUSPECTS)
        .find_map(|(at, word)| {
            let small = Some(word.to_ascii_lowercase()).filter(|small| is_keyword(small))?;
            let mended = [&text[start..at], &small, &text[at + word.len()..]].concat();
            (reach(&mended) > reach(&text[start..])).then(|| {
                Problem::at(
                    Span::new(file, at, at + word.len()),
                    format!("`{word}` is not a keyword"),
                )
                .hint(format!("keywords are in small letters: write `{small}`"))
            })
        })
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
    expected.iter().any(|rule| {
        matches!(
            rule,
            Rule::declaration | Rule::lone_declaration | Rule::k_forbid
        )
    })
}

/// The few things most worth naming, of the many that could come next.
fn describe(expected: &[Rule]) -> String {
    const NEEDED: &[(&[Rule], &str)] = &[
        (&[Rule::statement], "something to do"),
        (
            &[
                Rule::expression,
                Rule::condition,
                Rule::argument,
                Rule::group,
            ],
            "a value",
        ),
        (&[Rule::sentence, Rule::quoted], "words in quotes"),
        (&[Rule::path], "the name of a rule file"),
        (
            &[
                Rule::name,
                Rule::names,
                Rule::parameter,
                Rule::seat,
                Rule::word,
                Rule::value,
            ],
            "a name",
        ),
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
    let named = NEEDED
        .iter()
        .filter(|(rules, _)| rules.iter().any(|rule| expected.contains(rule)));
    let named: Vec<_> = named
        .map(|&(_, words)| words)
        .filter(|&words| !(after_value && matches!(words, "a value" | "`=`")))
        .collect();
    match named.as_slice() {
        [] if expected.contains(&Rule::k_goes) => "`goes`, `moves` or `takes`".into(),
        [] if expected.contains(&Rule::k_in) && !after_value => "`in`".into(),
        [] => "more".into(),
        _ => listed(named.iter().take(3), "or"),
    }
}

/// What word processors and other languages write, and what we do.
const SYMBOLS: [(&str, &str); 11] = [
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

fn is_invisible(c: char) -> bool {
    c.is_whitespace()
        || matches!(
            c,
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}'
        )
}

fn hint(line: &str, found: &str, rest: &str, expected: &[Rule]) -> Option<String> {
    const OTHER_WORDS: [&str; 16] = [
        "if", "else", "and", "or", "not", "in", "is", "for", "of", "let", "goes", "moves", "takes",
        "written", "seen", "lasts",
    ];
    let mut keywords = DECLARATION_WORDS.into_iter().chain(OTHER_WORDS);
    let declares = |word| {
        line.trim_start()
            .trim_start_matches("replace ")
            .starts_with(word)
    };
    let lower = found.to_lowercase();
    let fixed = match found {
        _ if lower != found && keywords.any(|word| word == lower) => {
            return Some(format!("keywords are in small letters: write `{lower}`"));
        }
        _ if let Some((_, plain)) = SYMBOLS.iter().find(|(symbol, _)| rest.starts_with(symbol)) => {
            return Some(format!("write `{plain}`"));
        }
        ">" if line.ends_with('<') => "write `!=`",
        "=" if line.ends_with("==") || line.ends_with("!=") => "leave out this `=`",
        "{" if rest.starts_with("{\\rtf") => "this file is rich text: save it as plain text",
        _ if found.starts_with(is_invisible) => {
            "this is a character that cannot be seen: type an ordinary space in its place"
        }
        _ if line.ends_with(['"', '“', '”']) && found.starts_with(char::is_alphanumeric) => {
            "a quote within a text has a backslash before it: `\\\"`"
        }
        _ if declares("use ") && found != "#" => {
            "a path with spaces or signs goes in quotes: `use \"my game\"`"
        }
        "#" => "a comment starts with `//`",
        "/" if rest.starts_with("/*") => {
            "a comment starts with `//`, and runs to the end of its line"
        }
        "=" if expected.contains(&Rule::equal) => "to compare two things, write `==`",
        "&" => "write `and`",
        "|" => "write `or`, or `+` to join two sets",
        "!" => "write `not`",
        "'" | "‘" | "’" | "„" | "«" | "»" | "`" => {
            "text goes in straight double quotes: `\"...\"`"
        }
        "then" | ":" if expected.contains(&Rule::block) => "what happens goes in braces: `{ ... }`",
        "-" if line.ends_with(char::is_alphanumeric) => "a name joins its words with `_`",
        "if" if expected.contains(&Rule::end) => "the condition comes first: `if ... { ... }`",
        "when" | "unless" | "where" if line.contains("forbid") || line.contains("after") => {
            "a hook's condition starts with `if`, or `if not`"
        }
        "for" if line.contains(" for ") => {
            "a bracket holds one `for`: nest them, as in `any(any(... for b in ...) for a in ...)`"
        }
        _ if line.ends_with('.') && found.starts_with(|c: char| c.is_ascii_digit()) => {
            "there are only whole numbers"
        }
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
        _ if expected.contains(&Rule::k_else) => {
            "an `if` that gives a value needs an `else { ... }` too"
        }
        _ if expected.contains(&Rule::quoted) && declares("piece ") => {
            "a piece has a letter: `piece Knight \"N\" { ... }`"
        }
        _ => return did_you_mean(found, OTHER_WORDS),
    };
    Some(fixed.into())
}
