//! Where a name is declared, and where it is used.

use std::ops::Range;

use super::analysis::deeply;
use super::typing::Typing;
use super::{Analysis, FilePlace};
use crate::model::{FileId, Span};
use crate::syntax::{self, DeclarationKind};
use crate::types::{Definition, DefinitionKind};

/// Something that a name stands for, as it can be known in any game that has it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Referent {
    /// Its name.
    pub name: String,
    /// The use of the name that it was found by.
    pub range: Range<usize>,
    /// Its name in its first declaration. The engine's own names have none.
    pub declaration: Option<FilePlace>,
    /// Whether only its own declaration can name it, as with a `let`.
    pub is_private: bool,
    kind: DefinitionKind,
}

/// One use or declaration of a name.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reference {
    /// Where the name stands.
    pub place: FilePlace,
    /// Whether it is declared or replaced there.
    pub is_declaration: bool,
    /// What must follow another name there, to say the type that this one implies.
    pub implied_type: Option<String>,
}

impl Analysis {
    /// The name that an offset is in or just after, with what it means.
    pub(super) fn mention_at(&self, offset: usize) -> Option<(Span, &Definition)> {
        let index = self.index();
        let mut mentions = index.mentions.iter();
        match mentions.find(|(span, _)| touches(*span, offset)) {
            Some(&(span, id)) => Some((span, index.get(id))),
            None if self.is_linked() => None,
            None => self.namesake_of_word_at(offset),
        }
    }

    /// A declaration that does not parse has no mentions, so its words are looked up as they stand.
    fn namesake_of_word_at(&self, offset: usize) -> Option<(Span, &Definition)> {
        let typing = Typing::at(self.text(), offset);
        let open = typing.openings(typing.line_start())?;
        if open.last().is_some_and(|last| last.bracket == '"') {
            return None;
        }
        let word = &self.text()[typing.word.clone()];
        let mut definitions = self.index().definitions.iter();
        let found = definitions.find(|it| it.name == word && it.kind != DefinitionKind::Local)?;
        Some((
            Span::new(self.file, typing.word.start, typing.word.end),
            found,
        ))
    }

    /// The file that a `use` or a `part of` names at an offset, with the place of that name.
    pub(super) fn use_at(&self, offset: usize) -> Option<(Span, FileId)> {
        self.declarations()
            .iter()
            .find_map(|declaration| match &declaration.kind {
                DeclarationKind::Use(name) | DeclarationKind::PartOf(name)
                    if touches(name.span, offset) =>
                {
                    Some((name.span, self.file_named(&name.text)?))
                }
                _ => None,
            })
    }

    /// Where the name at an offset is declared: first the version in force, and then each older one.
    pub fn definitions(&self, offset: usize) -> Vec<FilePlace> {
        if let Some((_, file)) = self.use_at(offset) {
            return vec![self.place(Span::new(file, 0, 0))];
        }
        let Some((span, definition)) = self.mention_at(offset) else {
            let repealed = self.repealed_rule_at(offset);
            return Vec::from_iter(repealed.and_then(|rule| rule.declaration));
        };
        let mut places = definition.places.clone();
        if definition.kind == DefinitionKind::Rule {
            places = self.rules_named(&definition.name);
        }
        // From a replacement, the way leads to what it replaces.
        if places.len() > 1 {
            places.retain(|&place| place != span);
        }
        places
            .into_iter()
            .rev()
            .map(|place| self.place(place))
            .collect()
    }

    /// A rule that has been repealed is no longer among the game's names.
    pub(super) fn repealed_rule_at(&self, offset: usize) -> Option<Referent> {
        let mut repeals = self.set.repealed.iter();
        let repealed = repeals
            .find(|repealed| repealed.span.file == self.file && touches(repealed.span, offset))?;
        let first = *self.rules_named(&repealed.rule).first()?;
        Some(Referent {
            name: repealed.rule.clone(),
            range: repealed.span.range(),
            declaration: Some(self.place(first)),
            is_private: false,
            kind: DefinitionKind::Rule,
        })
    }

    /// Every declaration of a rule of that name, in force or not, the oldest first.
    fn rules_named(&self, name: &str) -> Vec<Span> {
        let places = self.places_of_rule(name).into_iter();
        places
            .filter(|&(is_declaration, _)| is_declaration)
            .map(|(_, span)| span)
            .collect()
    }

    /// Each place in this file that names the same thing as the name at an offset.
    pub fn namesakes(&self, offset: usize) -> Vec<Range<usize>> {
        let mentions = &self.index().mentions;
        let meant = mentions
            .iter()
            .find(|(span, _)| touches(*span, offset))
            .map(|&(_, id)| id);
        let same = mentions.iter().filter(|&&(_, id)| Some(id) == meant);
        let mut ranges: Vec<Range<usize>> = same.map(|(span, _)| span.range()).collect();
        ranges.dedup();
        ranges
    }

    /// What the name at an offset stands for.
    pub fn referent(&self, offset: usize) -> Option<Referent> {
        let Some((span, definition)) = self.mention_at(offset) else {
            return self.repealed_rule_at(offset);
        };
        let mut first = definition.places.first().copied();
        if definition.kind == DefinitionKind::Rule {
            first = self.rules_named(&definition.name).first().copied();
        }
        let index = self.index();
        let mut parameters = index.definitions.iter().flat_map(|owner| &owner.parameters);
        let is_parameter =
            parameters.any(|parameter| index.get(parameter.id).places == definition.places);
        Some(Referent {
            name: definition.name.clone(),
            range: span.range(),
            declaration: first.map(|place| self.place(place)),
            is_private: definition.kind == DefinitionKind::Local
                && (!is_parameter || first.is_none()),
            kind: definition.kind,
        })
    }

    /// Every place in this game's files that names something.
    pub fn references(&self, referent: &Referent) -> Vec<Reference> {
        if referent.kind == DefinitionKind::Rule && !self.has_rule(referent) {
            return Vec::new();
        }
        let sources = &self.set.sources;
        let mut files: Vec<FileId> = sources.files().collect();
        files.retain(|&file| sources.get(file).clean_text().contains(&referent.name));
        let index = self.index_of(&files);

        let mut references = Vec::new();
        for &(span, id) in &index.mentions {
            let definition = index.get(id);
            if !self.is_referent(definition, referent) {
                continue;
            }
            let is_declaration = definition.places.contains(&span);
            let mut implied_type = None;
            if is_declaration && definition.is_typed_by_name {
                implied_type.clone_from(&definition.type_name);
            }
            references.push(Reference {
                place: self.place(span),
                is_declaration,
                implied_type,
            });
        }
        if referent.kind == DefinitionKind::Rule {
            for (is_declaration, span) in self.places_of_rule(&referent.name) {
                references.push(Reference {
                    place: self.place(span),
                    is_declaration,
                    implied_type: None,
                });
            }
        }
        references
    }

    fn is_referent(&self, definition: &Definition, referent: &Referent) -> bool {
        if definition.name != referent.name || definition.kind != referent.kind {
            return false;
        }
        let first = definition.places.first().map(|&place| self.place(place));
        referent.kind == DefinitionKind::Rule || first == referent.declaration
    }

    fn has_rule(&self, rule: &Referent) -> bool {
        let first = self
            .rules_named(&rule.name)
            .first()
            .map(|&place| self.place(place));
        first == rule.declaration
    }

    /// Where the top of any file names a rule, each with whether it is declared there. A declaration
    /// that replaces another comes after one that does not.
    fn places_of_rule(&self, name: &str) -> Vec<(bool, Span)> {
        let mut found = Vec::new();
        for file in self.set.sources.files() {
            let source = self.set.sources.get(file);
            if !source.clean_text().contains(name) {
                continue;
            }
            for declaration in
                deeply(|| syntax::parse(file, &source.text, &mut Vec::new())).unwrap_or_default()
            {
                match &declaration.kind {
                    DeclarationKind::Rule(rule) if rule.name.text == name => {
                        found.push((declaration.replaces, true, rule.name.span));
                    }
                    DeclarationKind::Repeal(rules) => {
                        let named = rules.iter().filter(|rule| rule.text == name);
                        found.extend(named.map(|rule| (true, false, rule.span)));
                    }
                    DeclarationKind::Reword(rewording) => {
                        let named = rewording.name.iter().filter(|rule| rule.text == name);
                        found.extend(named.map(|rule| (true, false, rule.span)));
                    }
                    _ => {}
                }
            }
        }
        found.sort_by_key(|&(is_later, ..)| is_later);
        found
            .into_iter()
            .map(|(_, is_declaration, span)| (is_declaration, span))
            .collect()
    }

    /// Whether another version of this game has no error, and plays just as this one does.
    pub fn plays_as(&self, other: &Analysis) -> bool {
        match (&self.checked().game, &other.checked().game) {
            _ if other.has_error() => false,
            (Some(own), Some(other)) => own.driver.compiled.is_same_code(&other.driver.compiled),
            (own, other) => own.is_none() && other.is_none(),
        }
    }
}

fn touches(span: Span, offset: usize) -> bool {
    (span.start as usize..=span.end as usize).contains(&offset)
}
