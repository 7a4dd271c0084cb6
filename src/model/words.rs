//! Helpers for wording messages, and for comparing words that people type.

use strsim::osa_distance;
use textwrap::core::display_width;
use textwrap::{Options, WordSplitter};
use unicode_normalization::UnicodeNormalization;

use super::cleaning::BYTE_ORDER_MARK;

/// The characters that may follow a suit, unseen, to say whether it is drawn as an emoji.
pub const EMOJI_MARKS: [char; 2] = ['\u{fe0e}', '\u{fe0f}'];

/// Edit distance takes quadratic time, so only this much of a mistyped word is compared.
const MOST_COMPARED_CHARACTERS: usize = 80;

/// A word with more than one slip in this many characters is taken for a different word.
const CHARACTERS_PER_SLIP: usize = 3;

/// A word of fewer characters is too like too many others for a slip in it to be corrected.
const SHORTEST_MISSPELT_WORD: usize = 4;

/// A word of this many characters is still plain to see with two slips in it.
const SHORTEST_WORD_WITH_TWO_SLIPS: usize = 9;

/// No common pack counts further.
#[rustfmt::skip]
const NUMBER_WORDS: [&str; 22] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
    "twenty", "twenty one",
];

/// The punctuation that makes no difference to how words sound.
const SILENT_PUNCTUATION: &str = ".,;:!?'\"“”‘’-";

/// The indent of wrapped lines where lining them up would leave too little room for their words.
const NARROW_INDENT: usize = 6;

/// A hint that names the known word nearest to a mistyped one, if any is near enough. Of two that
/// are as near, it names the one that sorts first.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let nearest = nearest_word(typed, &mut known.into_iter())?;
    Some(format!("did you mean `{nearest}`?"))
}

/// The known word that is nearest to a mistyped one, if any is near enough.
pub fn nearest_word<'a>(typed: &str, known: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    let lower_case = typed.to_lowercase();
    let wanted: String = lower_case.chars().take(MOST_COMPARED_CHARACTERS).collect();
    let most_slips = wanted.chars().count() / CHARACTERS_PER_SLIP;

    let mut candidates = Vec::new();
    for word in known {
        // The lengths rule out most words, and cost far less to compare.
        let is_similar_in_length = word.len().abs_diff(wanted.len()) <= most_slips + 1;
        if word == typed || !is_similar_in_length {
            continue;
        }
        let slips = osa_distance(&wanted, &word.to_lowercase());
        if slips <= most_slips {
            candidates.push((slips, word));
        }
    }
    let (_, nearest) = candidates.into_iter().min()?;
    Some(nearest)
}

/// Whether a word is almost surely another one, mistyped or in other letter case.
pub fn is_slip_for(typed: &str, word: &str) -> bool {
    let most_slips = match word.chars().count() {
        ..SHORTEST_MISSPELT_WORD => 0,
        SHORTEST_MISSPELT_WORD..SHORTEST_WORD_WITH_TWO_SLIPS => 1,
        SHORTEST_WORD_WITH_TWO_SLIPS.. => 2,
    };
    let is_similar_in_length = word.len().abs_diff(typed.len()) <= most_slips;
    if !is_similar_in_length || typed.len() > MOST_COMPARED_CHARACTERS {
        return false;
    }
    osa_distance(&typed.to_lowercase(), &word.to_lowercase()) <= most_slips
}

/// Each known word that a mistyped one is almost surely meant for, in alphabetical order.
pub fn meant_words<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let mut meant = Vec::from_iter(known);
    meant.retain(|&word| word != typed && is_slip_for(typed, word));
    if meant.iter().any(|word| word.eq_ignore_ascii_case(typed)) {
        meant.retain(|word| word.eq_ignore_ascii_case(typed));
    }
    meant.sort_unstable();
    meant.dedup();
    meant
}

/// A small number as a word, such as "seven".
pub fn number_word(number: usize) -> Option<&'static str> {
    NUMBER_WORDS.get(number).copied()
}

/// The small number that a word in lower case is.
pub fn number_named(word: &str) -> Option<usize> {
    NUMBER_WORDS.iter().position(|&known| known == word)
}

/// Joins items as a sentence does, such as "a, b and c".
pub fn listed<S: AsRef<str>>(items: impl IntoIterator<Item = S>, conjunction: &str) -> String {
    let items: Vec<S> = items.into_iter().collect();
    let words: Vec<&str> = items.iter().map(S::as_ref).collect();
    join_with_conjunction(&words, conjunction)
}

fn join_with_conjunction(words: &[&str], conjunction: &str) -> String {
    match words {
        [] => String::new(),
        [only] => only.to_string(),
        [others @ .., last] => format!("{} {conjunction} {last}", others.join(", ")),
    }
}

/// A number with its noun, such as "1 card" or "2 cards".
pub fn counted(count: usize, noun: &str) -> String {
    let number = grouped(count as u64);
    if count == 1 {
        return format!("{number} {noun}");
    }
    format!("{number} {}", plural(noun))
}

/// Some counts, from the fewest, with their noun: "3 to 8 players", or "2, 4 or 6 players".
pub fn counted_among(counts: &[usize], noun: &str) -> String {
    match *counts {
        [] => counted(0, noun),
        [only] => counted(only, noun),
        [fewest, .., most] if most + 1 - fewest == counts.len() => {
            format!("{fewest} to {}", counted(most, noun))
        }
        _ => {
            let numbers = listed(counts.iter().map(usize::to_string), "or");
            format!("{numbers} {}", plural(noun))
        }
    }
}

/// A noun as several are called. The names of kinds bring the odd one, such as "Men".
pub fn plural(noun: &str) -> String {
    if noun == "Man" {
        return "Men".into();
    }
    if ["ss", "x", "ch", "sh"]
        .iter()
        .any(|end| noun.ends_with(end))
    {
        return format!("{noun}es");
    }
    format!("{noun}s")
}

/// A number with commas between its thousands, such as "12,000".
pub fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

/// A noun with its indefinite article, such as "a Rook" or "an Amazon".
pub fn with_article(noun: &str) -> String {
    let starts_with_vowel = noun.to_lowercase().starts_with(['a', 'e', 'i', 'o', 'u']);
    let article = if starts_with_vowel { "an" } else { "a" };
    format!("{article} {noun}")
}

/// Whether a character counts when texts are compared, wherever it stands.
pub fn is_heard(character: char) -> bool {
    !character.is_whitespace() && !SILENT_PUNCTUATION.contains(character)
}

/// Words as they sound, without case, punctuation or spacing: "Last card!" becomes "lastcard".
/// Numbers keep their sign and their point, and stay apart from each other.
pub fn loosely(text: &str) -> String {
    let mut heard = String::new();
    let mut silence = String::new();
    for character in text.to_lowercase().chars() {
        if !is_heard(character) {
            silence.push(character);
            continue;
        }
        if character.is_ascii_digit() {
            let last_heard = heard.chars().next_back();
            heard += mark_before_digit(last_heard, &silence);
        }
        silence.clear();
        heard.push(character);
    }
    heard
}

/// What is kept of the spaces and punctuation between the last character heard and a digit.
fn mark_before_digit(last_heard: Option<char>, silence: &str) -> &'static str {
    // A sign or a point belongs to the number only at the start of a word: "-1", but not "a-1".
    for mark in ["-.", "-", "."] {
        let Some(before_mark) = silence.strip_suffix(mark) else {
            continue;
        };
        let starts_text = before_mark.is_empty() && last_heard.is_none();
        if starts_text || before_mark.ends_with(char::is_whitespace) {
            return mark;
        }
    }

    // Between two digits, a point is kept, and anything else parts two numbers.
    let follows_digit = last_heard.is_some_and(|last| last.is_ascii_digit());
    if !follows_digit {
        return "";
    }
    match silence {
        "" => "",
        "." => ".",
        _ => " ",
    }
}

/// A text in lower case, with single spaces, and the same whichever keyboard typed it.
pub fn tidy(text: &str) -> String {
    let is_visible =
        |character: &char| !EMOJI_MARKS.contains(character) && *character != BYTE_ORDER_MARK;
    let composed: String = text.nfc().filter(is_visible).collect();
    single_spaced(&composed.to_lowercase())
}

/// A text on one line, with one space between its words and none at its ends.
pub fn single_spaced(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    words.join(" ")
}

/// Some code as it would be written on one line.
pub fn on_one_line(code: &str) -> String {
    let mut joined = String::new();
    for line in code.lines().map(str::trim) {
        let is_in_brackets = joined.ends_with(['(', '[']) || line.starts_with([')', ']']);
        if !joined.is_empty() && !line.is_empty() && !is_in_brackets {
            joined.push(' ');
        }
        joined += line;
    }
    joined
}

/// Puts `text` after `start`, on lines no wider than `width`. The later lines are indented to
/// where `text` began, if that leaves half the width.
pub fn wrapped(start: &str, text: &str, width: usize) -> String {
    let start_width = display_width(start);
    let indent_width = if start_width <= width / 2 {
        start_width
    } else {
        NARROW_INDENT
    };
    let indent = " ".repeat(indent_width);
    let options = Options::new(width)
        .subsequent_indent(&indent)
        .break_words(false)
        .word_splitter(WordSplitter::NoHyphenation);
    textwrap::fill(&format!("{start}{text}"), options)
}
