//! Puts the values of options into sentences, so that "Take {pawns} Pawns." follows its option.

use std::sync::Arc;

use crate::compile::Compiled;
use crate::link::RuleSet;
use crate::model::{FileId, RuleId, Site};
use crate::types::Rules;

/// Each option's name, its place, and its value in words, oldest first.
pub struct OptionValues<'s> {
    set: &'s RuleSet,
    options: Vec<(String, Site, String)>,
}

impl<'s> OptionValues<'s> {
    pub fn of(set: &'s RuleSet, rules: &Rules, compiled: &Compiled) -> OptionValues<'s> {
        let components = &compiled.program.components;
        let mut options = Vec::new();
        for (option, &value) in rules.options.iter().zip(&compiled.options) {
            let words = components.name(option.default.ty.sort(), value);
            options.push((option.name.clone(), option.site, words));
        }
        OptionValues { set, options }
    }

    /// A sentence of some file and rule, filled in. Braces round anything else stay as they are.
    pub fn fill(&self, sentence: &str, file: FileId, rule: Option<RuleId>) -> String {
        let mut filled = sentence.to_string();
        for name in names_in_braces(sentence) {
            if let Some(value) = self.value_of(name, file, rule) {
                filled = filled.replace(&format!("{{{name}}}"), value);
            }
        }
        filled
    }

    /// A rule's own option comes first, and then the newest. A secret one fills only its own file.
    fn value_of(&self, name: &str, file: FileId, rule: Option<RuleId>) -> Option<&str> {
        let named = self.options.iter().filter(|(own, site, _)| {
            own == name && (site.span.file == file || !self.set.is_secret(site.span.file))
        });
        let (_, _, value) = named.max_by_key(|(_, site, _)| rule.is_some() && site.rule == rule)?;
        Some(value)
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
pub fn fill_in_sentences(set: &RuleSet, rules: &mut Rules, compiled: &mut Compiled) {
    let values = OptionValues::of(set, rules, compiled);
    for (index, rule) in rules.components.rules.iter_mut().enumerate() {
        rule.sentence = values.fill(&rule.sentence, rule.span.file, Some(RuleId::new(index)));
    }
    let fill = |sentence: &mut String, site: Site| {
        *sentence = values.fill(sentence, site.span.file, site.rule);
    };
    for procedure in &mut rules.procedures {
        fill(&mut procedure.sentence, procedure.site);
    }
    for option in &mut rules.options {
        fill(&mut option.sentence, option.site);
    }

    match Arc::get_mut(&mut compiled.program) {
        Some(program) => program.components.rules.clone_from(&rules.components.rules),
        None => debug_assert!(false, "a new program is not yet shared"),
    }
}
