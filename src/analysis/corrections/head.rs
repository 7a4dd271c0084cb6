//! Reads the start of a rule, however it is written: `Rule my rule: 'Says "hi".'` is
//! `rule my_rule "Says \"hi\"."`.

use super::pieces::starts_with_hook;
use crate::game::words::{capitalised, spaced, with_stop};
use crate::model::{RuleInfo, clean, single_spaced};
use crate::phrases::{Token, TokenKind, free_name, name_from, quoted_sentence, tokens_of};
use crate::syntax::{CodeForm, DECLARATION_WORDS, Fit, fit_of};

/// With no quotes, this many words after `rule` are surely a name and a sentence.
const FEWEST_WORDS_WITH_SENTENCE: usize = 5;

/// A rule, taken apart at the end of its sentence.
pub struct RuleParts<'t> {
    /// `rule name "Sentence."`, as it should be written.
    pub head: String,
    /// The sentence that its author gave, if they gave one.
    pub sentence: Option<String>,
    pub body: &'t str,
}

/// Whether a word is `rule`, or a slip for it.
pub fn is_rule_word(word: &str) -> bool {
    strsim::osa_distance(&word.to_lowercase(), "rule") <= 1
}

/// Takes a rule apart, or else some hooks that lack one. `rules` are those whose names are taken.
pub fn rule_parts<'t>(text: &'t str, rules: &[RuleInfo]) -> Option<RuleParts<'t>> {
    let tokens = tokens_of(text);
    let replaces = tokens.first()?.is("replace");
    let has_lead_in = replaces || tokens[0].is("new") || tokens[0].is("add");
    let after_lead_in = &tokens[usize::from(has_lead_in)..];

    let mut rest = after_lead_in;
    if is_rule_word(&rest.first()?.heard) {
        rest = &rest[1..];
    } else if !starts_with_hook(text) && !lacks_only_rule_word(rest) {
        return None;
    }

    let is_in_name = |token: &&Token| {
        let starts_body = !token.is_joined && starts_with_hook(&text[token.range.start..]);
        !matches!(token.kind, TokenKind::Text | TokenKind::Open) && !starts_body
    };
    let (name_tokens, rest) = rest.split_at(rest.iter().take_while(is_in_name).count());
    let mut words = words_of(text, name_tokens);
    let mut body_start = rest.first().map_or(text.len(), |first| first.range.start);
    let mut sentence = None;
    let mut written_sentence = None;
    if rest
        .first()
        .is_some_and(|first| first.kind == TokenKind::Text)
    {
        let end = end_of_sentence(text, rest);
        let written = &text[body_start..end];
        sentence = Some(unquoted(written));
        written_sentence = Some(written);
        body_start = end;
    } else if has_unquoted_sentence(&words) {
        sentence = Some(with_stop(&words.split_off(1).join(" ")));
    }

    let mut body = text[body_start..].trim();
    if sentence.is_none()
        && let [.., closer, last] = rest
        && closer.is("}")
        && last.kind == TokenKind::Text
    {
        sentence = Some(unquoted(&text[last.range.clone()]));
        body = &text[body_start..closer.range.end];
    }
    // A name in quotes, before the sentence, is a name all the same.
    if words.is_empty() && body.starts_with('"') {
        let name = name_from(sentence.as_deref()?);
        return rule_parts_under(&name, body, rules);
    }
    let shown = sentence.clone().unwrap_or_else(|| as_sentence(body));
    let mut name = words.join("_");
    if !name.contains(char::is_alphabetic) {
        name = free_name(&name_from(&shown), rules);
    }

    let keyword = if replaces { "replace rule" } else { "rule" };
    let as_written = format!("{keyword} {name} {}", written_sentence.unwrap_or_default());
    let mut head = format!("{keyword} {name} {}", quoted_sentence(&shown));
    if fit_of(CodeForm::Declarations, &clean(&as_written)) == Fit::Whole {
        head = as_written;
    }
    Some(RuleParts {
        head,
        sentence,
        body,
    })
}

fn rule_parts_under<'t>(name: &str, rest: &'t str, rules: &[RuleInfo]) -> Option<RuleParts<'t>> {
    let end = tokens_of(rest).first()?.range.end;
    let sentence = unquoted(&rest[..end]);
    Some(RuleParts {
        head: format!(
            "rule {} {}",
            free_name(name, rules),
            quoted_sentence(&sentence)
        ),
        sentence: Some(sentence),
        body: rest[end..].trim(),
    })
}

fn has_unquoted_sentence(words: &[String]) -> bool {
    let is_capitalised = |word: &String| word.starts_with(char::is_uppercase);
    let starts_after_name =
        matches!(words, [name, first, _, ..] if !is_capitalised(name) && is_capitalised(first));
    starts_after_name || words.len() >= FEWEST_WORDS_WITH_SENTENCE
}

/// Whether some tokens are a name or none, a sentence, and more.
fn lacks_only_rule_word(tokens: &[Token]) -> bool {
    let mut parts = tokens.iter().filter(|token| !token.is_joined);
    let sentence = parts.by_ref().take(2).find(|it| it.kind == TokenKind::Text);
    let is_keyword = DECLARATION_WORDS.iter().any(|word| tokens[0].is(word));
    sentence.is_some() && parts.next().is_some() && !is_keyword
}

/// The words among some tokens as they are written, but with nothing that a name cannot have.
fn words_of(text: &str, tokens: &[Token]) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for token in tokens.iter().filter(|token| token.kind == TokenKind::Word) {
        let written = text[token.range.clone()].replace('-', "_");
        let written = written.replace(['\'', '’'], "");
        match words.last_mut() {
            Some(last) if token.is_joined => *last += &written,
            _ => words.push(written),
        }
    }
    words
}

/// Where the sentence ends that some tokens start with. It may have quotes of its own within it,
/// or go on in quotes on the next line.
fn end_of_sentence(text: &str, tokens: &[Token]) -> usize {
    // With its last quote left out, it runs on to the first quote of the code.
    let first = tokens[0].range.clone();
    if let Some((before, code)) = text[first.clone()].split_once('{')
        && starts_with_hook(code)
    {
        return first.start + before.trim_end().len();
    }

    let is_text_or_break = |token: &&Token| token.kind == TokenKind::Text || token.is("\n");
    let leading = tokens.iter().take_while(is_text_or_break);
    let last_leading = leading.filter(|token| token.kind == TokenKind::Text).last();
    let end = last_leading.map_or(text.len(), |token| token.range.end);

    let is_followed_by_word = text[end..].starts_with(char::is_alphanumeric);
    if !is_followed_by_word || starts_with_hook(&text[end..]) {
        return end;
    }
    let before_body = text[end..].split('{').next().unwrap_or_default();
    end + before_body.rfind('"').map_or(0, |quote| quote + 1)
}

fn unquoted(written: &str) -> String {
    let quotes = ['"', '“', '”', '\'', '‘', '’'];
    let inside = written.strip_prefix(quotes).unwrap_or(written);
    let inside = inside.strip_suffix(quotes).unwrap_or(inside);
    inside.replace("\\\"", "\"")
}

/// The words of a rule's code, for a rule that has no sentence of its own.
fn as_sentence(body: &str) -> String {
    let plain = spaced(&clean(body)).replace(['{', '}', '(', ')'], " ");
    with_stop(&capitalised(&single_spaced(&plain)))
}
