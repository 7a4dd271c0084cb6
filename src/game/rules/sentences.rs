//! Puts the values of options into sentences, so that "Take {pawns} Pawns." follows its option.

use std::collections::HashMap;
use std::sync::Arc;

use crate::compile::Compiled;
use crate::link::RuleSet;
use crate::model::{FileId, Span};
use crate::types::Rules;

/// For each name, the options that have it, oldest first.
pub struct OptionValues(HashMap<String, Vec<OptionValue>>);

struct OptionValue {
    file: FileId,
    words: String,
}

impl OptionValues {
    pub fn of(rules: &Rules, compiled: &Compiled) -> OptionValues {
        let components = &compiled.program.components;
        let mut options: HashMap<_, Vec<_>> = HashMap::new();
        for (option, &value) in rules.options.iter().zip(&compiled.options) {
            let namesakes = options.entry(option.name.clone()).or_default();
            namesakes.push(OptionValue {
                file: option.site.span.file,
                words: components.name(option.default.ty.sort(), value),
            });
        }
        OptionValues(options)
    }

    /// The sentence of the declaration at `span`, filled in. Braces round anything but an option's
    /// name stay as they are.
    pub fn fill(&self, sentence: &str, span: Span, set: &RuleSet) -> String {
        let mut pieces = sentence.split('{');
        let mut filled = pieces.next().unwrap_or_default().to_string();
        for piece in pieces {
            if let Some((name, rest)) = piece.split_once('}')
                && let Some(option) = self.named(name, span, set)
            {
                filled += &option.words;
                filled += rest;
            } else {
                filled.push('{');
                filled += piece;
            }
        }
        filled
    }

    /// A user's option may share its name with a bundled one, so words mean the newest one that their
    /// own file is built on. A secret option fills only its own file.
    fn named(&self, name: &str, span: Span, set: &RuleSet) -> Option<&OptionValue> {
        let namesakes = self.0.get(name)?.iter();
        let known = namesakes.filter(|it| it.file == span.file || !set.is_secret(it.file));
        let known = Vec::from_iter(known);
        if let [only] = known[..] {
            return Some(only);
        }
        let foundations = set.foundations(set.worded_at(span).file);
        let is_built_on = |option: &&OptionValue| foundations.contains(&option.file);
        known.into_iter().max_by_key(is_built_on)
    }
}

/// Each single name that stands in braces in a sentence.
pub fn names_in_braces(sentence: &str) -> impl Iterator<Item = &str> {
    let is_name = |text: &&str| {
        text.starts_with(char::is_alphabetic)
            && text.chars().all(|it| it.is_alphanumeric() || it == '_')
    };
    let insides = sentence.split('{').skip(1);
    let insides = insides.filter_map(|rest| Some(rest.split_once('}')?.0));
    insides.filter(is_name)
}

/// Fills in the sentences of the rules, the actions and the options, before anything has read them.
pub fn fill_in_sentences(
    values: &OptionValues,
    set: &RuleSet,
    rules: &mut Rules,
    compiled: &mut Compiled,
) {
    let fill = |sentence: &mut String, span| *sentence = values.fill(sentence, span, set);
    for rule in &mut rules.components.rules {
        fill(&mut rule.sentence, rule.span);
    }
    for procedure in &mut rules.procedures {
        fill(&mut procedure.sentence, procedure.site.span);
    }
    for option in &mut rules.options {
        fill(&mut option.sentence, option.site.span);
    }

    match Arc::get_mut(&mut compiled.program) {
        Some(program) => program.components.rules.clone_from(&rules.components.rules),
        None => debug_assert!(false, "a new program is not yet shared"),
    }
}
