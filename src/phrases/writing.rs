//! Writes the parts of a rule that no phrase gives: its name, its quotes and its layout.

use super::tokens::{TokenKind, tokens_of};
use crate::model::{RuleInfo, printable, single_spaced};

/// A longer name is hard to type in an accusation, and to read before each line of the story.
const MOST_WORDS_IN_NAME: usize = 2;

/// These say nothing of what a rule is about.
const EMPTY_WORDS: [&str; 29] = [
    "when", "whenever", "if", "after", "you", "your", "player", "is", "are", "play", "plays",
    "played", "playing", "and", "or", "to", "of", "on", "for", "make", "makes", "means", "must",
    "may", "that", "whoever", "has", "card", "than",
];

/// A name for a rule, made from the first few words that tell what it is about. It ends in `rule`,
/// and so is not a name that the game has for anything else.
pub fn name_from(words: &str) -> String {
    let mut parts = Vec::new();
    for token in tokens_of(&words.to_lowercase().replace(['"', '“', '”'], "")) {
        let is_plain = token
            .heard
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric());
        if token.kind == TokenKind::Word && is_plain && !token.is_article() {
            parts.push(token.heard);
        }
    }
    parts.retain(|part| !part.is_empty() && !EMPTY_WORDS.contains(&part.as_str()));
    parts.truncate(MOST_WORDS_IN_NAME);
    match parts.first() {
        None => parts.push("house".into()),
        Some(first) if first.starts_with(char::is_numeric) => parts.insert(0, "the".into()),
        Some(_) => {}
    }
    format!("{}_rule", parts.join("_"))
}

/// That name, with a number after it if one of some rules has it already.
pub fn free_name(name: &str, rules: &[RuleInfo]) -> String {
    let mut free = name.to_string();
    let mut number = 1;
    while rules.iter().any(|rule| rule.name == free) {
        number += 1;
        free = format!("{name}_{number}");
    }
    free
}

/// `rule name "Sentence."`, under a name that is made from the sentence and that no rule has.
pub fn head_for_sentence(sentence: &str, rules: &[RuleInfo]) -> String {
    let name = free_name(&name_from(sentence), rules);
    format!("rule {name} {}", quoted_sentence(sentence))
}

/// Some words as a rule's sentence is written.
pub fn quoted_sentence(words: &str) -> String {
    quoted(words, &['"', '\\'])
}

/// Some words as a text in code, where a brace would open a hole and any quote would end it.
pub fn quoted_text(words: &str) -> String {
    quoted(words, &['"', '\\', '“', '”', '{'])
}

fn quoted(words: &str, special: &[char]) -> String {
    let mut quoted = String::from('"');
    for character in printable(&single_spaced(words)).chars() {
        if special.contains(&character) {
            quoted.push('\\');
        }
        quoted.push(character);
    }
    quoted + "\""
}

/// A rule's first line, and then each line of its members indented between braces.
pub fn rule_on_lines(head: &str, members: &str) -> String {
    if members.is_empty() {
        return head.into();
    }
    let mut rule = format!("{head} {{\n");
    for line in members.lines() {
        rule += &format!("  {line}\n");
    }
    rule + "}"
}
