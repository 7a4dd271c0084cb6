//! Splits a text into words and signs, however far it is from being code.
//!
//! `pick_up`, `pickUp` and `Pick up` all give the words "pick" and "up".

use std::ops::Range;

use crate::model::tidy;

/// The signs of more than one character, longest first.
const LONG_SIGNS: [&str; 14] = [
    "===", "==", "!=", "<>", "<=", ">=", "=<", "=>", "->", "&&", "||", "+=", "-=", "..",
];

const DOUBLE_QUOTES: [char; 3] = ['"', '“', '”'];
const SINGLE_QUOTES: [char; 3] = ['\'', '‘', '’'];

/// A shorter word that ends in `s` is seldom a plural: "is", "has", and `10s`, which is a card.
const SHORTEST_PLURAL: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    /// Words in quotes of any kind.
    Text,
    Open,
    Close,
    /// A comma, a colon or a full stop, which seldom changes the meaning.
    Pause,
    /// A `;` or the end of a line.
    Break,
    Sign,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    /// Where it stands in the text. A bracket that was left out has an empty range.
    pub range: Range<usize>,
    /// What it is compared as: a word in lower case, or a text without its quotes. The capital `A`
    /// is kept, since it may be an ace.
    pub heard: String,
    /// Whether it goes on with the name that the token before it is part of.
    pub is_joined: bool,
}

impl Token {
    pub fn is(&self, heard: &str) -> bool {
        self.kind != TokenKind::Text && self.heard == heard
    }

    pub fn is_article(&self) -> bool {
        self.is("a") || self.is("an") || self.is("the")
    }
}

/// A word without the ending of a plural, or of a verb's third person.
pub fn stem(word: &str) -> &str {
    if word.len() < SHORTEST_PLURAL || word.ends_with("ss") {
        return word;
    }
    if ["sses", "xes", "ches", "oes"]
        .iter()
        .any(|end| word.ends_with(end))
    {
        return &word[..word.len() - "es".len()];
    }
    word.strip_suffix('s').unwrap_or(word)
}

/// The tokens of a text, without its comments.
pub fn tokens_of(text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        if rest.starts_with("//") {
            start += rest.find('\n').unwrap_or(rest.len());
        } else if is_word_character(first) {
            start = push_words(text, start, &mut tokens);
        } else if let Some((length, words)) = leading_text(rest) {
            tokens.push(token(TokenKind::Text, start..start + length, words));
            start += length;
        } else {
            let sign = leading_sign(rest, first);
            if let Some(kind) = kind_of_sign(sign) {
                tokens.push(token(kind, start..start + sign.len(), sign));
            }
            start += sign.len();
        }
    }
    tokens
}

/// Closes each bracket that was left open, and makes a pause of each that closes nothing.
pub fn with_brackets_matched(tokens: Vec<Token>) -> Vec<Token> {
    let mut matched: Vec<Token> = Vec::new();
    let mut awaited = Vec::new();
    for mut next in tokens {
        if next.kind == TokenKind::Open {
            awaited.push(closer_of(&next.heard));
        } else if next.kind == TokenKind::Close {
            match awaited.iter().rposition(|closer| next.is(closer)) {
                Some(depth) => {
                    close_all(awaited.split_off(depth + 1), &mut matched);
                    awaited.pop();
                }
                None => next.kind = TokenKind::Pause,
            }
        }
        matched.push(next);
    }
    close_all(awaited, &mut matched);
    matched
}

fn close_all(awaited: Vec<&str>, tokens: &mut Vec<Token>) {
    let end = tokens.last().map_or(0, |last| last.range.end);
    for closer in awaited.into_iter().rev() {
        tokens.push(token(TokenKind::Close, end..end, closer));
    }
}

fn closer_of(opener: &str) -> &'static str {
    match opener {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}

fn token(kind: TokenKind, range: Range<usize>, heard: &str) -> Token {
    Token {
        kind,
        range,
        heard: heard.into(),
        is_joined: false,
    }
}

fn is_word_character(character: char) -> bool {
    let is_suit = ('♠'..='♧').contains(&character);
    let is_accent_or_emoji_mark =
        matches!(character, '\u{300}'..='\u{36f}' | '\u{fe0e}' | '\u{fe0f}');
    character.is_alphanumeric() || character == '_' || is_suit || is_accent_or_emoji_mark
}

/// Adds the words of the name that begins at `start`, and gives the offset of its end.
fn push_words(text: &str, start: usize, tokens: &mut Vec<Token>) -> usize {
    let mut starts = vec![start];
    let mut end = start;
    let mut last = ' ';
    let mut characters = text[start..].chars().peekable();
    while let Some(character) = characters.next() {
        let is_before_letter = characters.peek().is_some_and(|next| next.is_alphabetic());
        let is_apostrophe = SINGLE_QUOTES.contains(&character) && is_before_letter;
        let is_hyphen = character == '-' && last.is_alphabetic() && is_before_letter;
        if !is_word_character(character) && !is_apostrophe && !is_hyphen {
            break;
        }
        if parts_words(last, character) {
            starts.push(end);
        }
        end += character.len_utf8();
        last = character;
    }

    for (index, &word_start) in starts.iter().enumerate() {
        let word_end = starts.get(index + 1).copied().unwrap_or(end);
        let heard = heard_as(&text[word_start..word_end]);
        tokens.push(Token {
            is_joined: index > 0,
            ..token(TokenKind::Word, word_start..word_end, &heard)
        });
    }
    end
}

/// Whether a new word starts between two characters of a name, as in `pick_up`, `pickUp` and `x3`.
fn parts_words(last: char, next: char) -> bool {
    let follows_joiner = matches!(last, '_' | '-') && next != '_';
    let is_hump = last.is_lowercase() && next.is_uppercase();
    let starts_number = last.is_alphabetic() && next.is_ascii_digit();
    let is_times = last.is_ascii_digit() && next == 'x';
    follows_joiner || is_hump || starts_number || is_times
}

fn heard_as(word: &str) -> String {
    let word = word.trim_end_matches(['_', '-']);
    // "7's" is "7", and "player's" is "player", but "can't" is "cant".
    let word = match word.split_once(SINGLE_QUOTES) {
        Some((owner, "s")) => owner.into(),
        _ => word.replace(SINGLE_QUOTES, ""),
    };
    if word == "A" { word } else { tidy(&word) }
}

/// The length of the quoted text that something starts with, and what is between its quotes. A
/// text that is never closed stops at the first bracket.
fn leading_text(rest: &str) -> Option<(usize, &str)> {
    let line = rest.lines().next()?;
    let opener = line.chars().next()?;
    let closers: &[char] = match opener {
        '"' => &['"', '”'],
        '“' | '”' => &DOUBLE_QUOTES,
        '\'' | '‘' | '’' => &SINGLE_QUOTES,
        _ => return None,
    };
    let inside = &line[opener.len_utf8()..];
    let mut is_escaped = false;
    let mut curly_quote = None;
    for (offset, character) in inside.char_indices() {
        let after = &inside[offset + character.len_utf8()..];
        let is_apostrophe =
            SINGLE_QUOTES.contains(&character) && after.starts_with(char::is_alphabetic);
        if closers.contains(&character) && !is_escaped && !is_apostrophe {
            let found = Some((line.len() - after.len(), &inside[..offset]));
            // A straight quote is closed by a curly one only if there is no other.
            if opener != '"' || character == '"' {
                return found;
            }
            curly_quote = curly_quote.or(found);
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    let unclosed = inside.split(['{', '}', ')']).next()?.trim_end();
    curly_quote.or(Some((opener.len_utf8() + unclosed.len(), unclosed)))
}

fn leading_sign(rest: &str, first: char) -> &str {
    let long = LONG_SIGNS.iter().find(|sign| rest.starts_with(**sign));
    &rest[..long.map_or(first.len_utf8(), |sign| sign.len())]
}

fn kind_of_sign(sign: &str) -> Option<TokenKind> {
    Some(match sign {
        "(" | "[" | "{" => TokenKind::Open,
        ")" | "]" | "}" => TokenKind::Close,
        "," | ":" | "." => TokenKind::Pause,
        ";" | "\n" => TokenKind::Break,
        _ if sign.trim().is_empty() || sign == "\u{feff}" => return None,
        _ => TokenKind::Sign,
    })
}

#[cfg(test)]
mod tests {
    use super::{tokens_of, with_brackets_matched};

    fn heard(text: &str) -> String {
        let tokens = with_brackets_matched(tokens_of(text));
        let heard: Vec<&str> = tokens.iter().map(|token| token.heard.as_str()).collect();
        heard.join("|")
    }

    #[test]
    fn names_come_apart_into_words() {
        assert_eq!(
            heard("pick_up pickUp Pick-up x3 7h"),
            "pick|up|pick|up|pick|up|x|3|7h"
        );
        assert_eq!(heard("A 7's can't 2-5 // why"), "A|7|cant|2|-|5");
    }

    #[test]
    fn quotes_of_any_kind_make_a_text() {
        assert_eq!(heard("say 'it's me' “Moo\""), "say|it's me|Moo");
        assert_eq!(heard("{ say \"Moo }"), "{|say|Moo|}");
    }

    #[test]
    fn brackets_are_made_to_match() {
        assert_eq!(heard("{ skip(me } {"), "{|skip|(|me|)|}|{|}");
    }
}
