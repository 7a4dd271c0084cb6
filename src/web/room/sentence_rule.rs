//! Makes a rule of a plain sentence, for a winner who writes no code.

use houserules::view::RuleView;

/// A rule is named by this many of its first words.
const WORDS_IN_NAME: usize = 3;

/// The declaration of a rule that is only a sentence, under a name that no rule in force has.
pub fn sentence_as_rule(sentence: &str, rules: &[RuleView]) -> String {
    let words: Vec<&str> = sentence.split_whitespace().collect();
    let mut quoted = String::new();
    for character in words.join(" ").chars() {
        if matches!(character, '"' | '“' | '”' | '\\') {
            quoted.push('\\');
        }
        quoted.push(character);
    }

    let stem = name_from(&words);
    let is_free = |name: &String| rules.iter().all(|rule| rule.name != *name);
    let numbered = (2..).map(|number| format!("{stem}_{number}"));
    let name = [stem.clone()].into_iter().chain(numbered).find(is_free);
    format!("rule {} \"{quoted}\"", name.unwrap_or_default())
}

/// Fewer words could be a name that the rules already give to something else.
fn name_from(words: &[&str]) -> String {
    let mut parts = Vec::new();
    for word in words.iter().take(WORDS_IN_NAME) {
        let letters = word.chars().filter(char::is_ascii_alphanumeric);
        parts.push(letters.collect::<String>().to_lowercase());
    }
    parts.retain(|part| !part.is_empty());
    let starts_with_letter = parts
        .first()
        .is_some_and(|it| it.starts_with(char::is_alphabetic));
    if parts.len() < WORDS_IN_NAME || !starts_with_letter {
        parts.insert(0, "house_rule".into());
    }
    parts.join("_")
}
