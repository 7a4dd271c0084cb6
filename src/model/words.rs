//! Small helpers for messages.

use unicode_normalization::UnicodeNormalization;

/// Each follows a suit, unseen, to say whether it is drawn as an emoji.
pub const EMOJI_MARKS: [char; 2] = ['\u{fe0e}', '\u{fe0f}'];

/// A hint that names the known word nearest to a mistyped one.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let wanted: String = typed.to_lowercase().chars().take(80).collect();
    let slips = wanted.chars().count() / 3;
    known
        .into_iter()
        .filter(|&word| word != typed && word.len().abs_diff(wanted.len()) <= slips + 1)
        .map(|word| (strsim::osa_distance(&wanted, &word.to_lowercase()), word))
        .filter(|&(distance, _)| distance <= slips)
        .min()
        .map(|(_, word)| format!("did you mean `{word}`?"))
}

/// "a, b and c".
pub fn listed<S: AsRef<str>>(items: impl IntoIterator<Item = S>, conjunction: &str) -> String {
    let items: Vec<S> = items.into_iter().collect();
    let items: Vec<&str> = items.iter().map(S::as_ref).collect();
    match items.split_last() {
        None => String::new(),
        Some((only, [])) => only.to_string(),
        Some((last, rest)) => format!("{} {conjunction} {last}", rest.join(", ")),
    }
}

/// "1 card", "2 cards".
pub fn counted(count: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(count as u64),
        if count == 1 { "" } else { "s" }
    )
}

/// "12,000".
pub fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

/// Whether a character counts when texts are compared, wherever it stands.
pub fn is_heard(character: char) -> bool {
    !character.is_whitespace() && !".,;:!?'\"“”‘’-".contains(character)
}

/// Words as they sound: without case, punctuation or spacing. Numbers keep their sign and point, and stay apart.
pub fn loosely(text: &str) -> String {
    let mut heard = String::new();
    let mut unheard = String::new();
    for character in text.to_lowercase().chars() {
        if !is_heard(character) {
            unheard.push(character);
            continue;
        }
        if character.is_ascii_digit() {
            heard += mark_before_digit(heard.chars().next_back(), &unheard);
        }
        unheard.clear();
        heard.push(character);
    }
    heard
}

/// What is kept of the spaces and punctuation between the last character heard and a digit.
fn mark_before_digit(last: Option<char>, between: &str) -> &'static str {
    let starts_number = |mark: &&str| match between.strip_suffix(mark) {
        Some("") => last.is_none(),
        Some(before) => before.ends_with(char::is_whitespace),
        None => false,
    };
    if let Some(mark) = ["-.", "-", "."].into_iter().find(starts_number) {
        return mark;
    }
    if between.is_empty() || !last.is_some_and(|last| last.is_ascii_digit()) {
        return "";
    }
    if between == "." { "." } else { " " }
}

/// "a Rook", "an Amazon".
pub fn with_article(noun: &str) -> String {
    let vowel = noun.to_lowercase().starts_with(['a', 'e', 'i', 'o', 'u']);
    format!("{} {noun}", if vowel { "an" } else { "a" })
}

/// In lower case, with single spaces, and the same whichever keyboard typed it.
pub fn tidy(text: &str) -> String {
    let text = String::from_iter(
        text.nfc()
            .filter(|&c| !EMOJI_MARKS.contains(&c) && c != '\u{feff}'),
    )
    .to_lowercase();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Words after `start`, on lines no wider than `width`. The later lines start where the words did, if that leaves room.
pub fn wrapped(start: &str, text: &str, width: usize) -> String {
    let indent = Some(textwrap::core::display_width(start))
        .filter(|&indent| indent <= width / 2)
        .unwrap_or(6);
    let indent = " ".repeat(indent);
    let options = textwrap::Options::new(width)
        .subsequent_indent(&indent)
        .break_words(false);
    textwrap::fill(
        &format!("{start}{text}"),
        options.word_splitter(textwrap::WordSplitter::NoHyphenation),
    )
}
