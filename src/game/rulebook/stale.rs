//! Finds the inherited sentences and notes that speak of something which a variant has changed.

use std::collections::BTreeSet;

use super::chapters::chapters_of_rules;
use super::users::{Used, Users};
use crate::game::Build;
use crate::game::data::ChapterKind;
use crate::game::words::spaced;
use crate::link::Member;
use crate::model::{FileId, RuleId, Span, number_word};
use crate::syntax::{Declaration, DeclarationKind, Expression};
use crate::types::passes_on;

/// What more rules than this use is a word that they share, such as `enemies`, and stays true.
const MOST_DESCRIBERS: usize = 3;

/// A shorter word is too likely to turn up by chance.
const SHORTEST_TELLING_WORD: usize = 5;

/// A sentence that may no longer be true.
pub struct StaleSentence {
    /// The rule that has it. A note has none.
    pub rule: Option<String>,
    pub sentence: String,
    /// Where that rule or note is declared.
    pub span: Span,
    /// The name of what has been replaced or repealed.
    pub changed: String,
    /// Where that is done.
    pub change: Span,
}

/// A rule's sentence or a note, which a newer file may leave behind.
#[derive(Clone, Copy)]
struct Passage<'b> {
    rule: Option<&'b str>,
    text: &'b str,
    span: Span,
}

/// The sentences that the changes in some files bear on, and that those files have not reworded.
pub fn stale_sentences(build: &Build, files: &[FileId]) -> Vec<StaleSentence> {
    let set = &build.set;
    // The files of the oldest game have inherited nothing.
    let mut files = files.to_vec();
    files.retain(|&file| set.layer_of(file) > 0);
    if files.is_empty() {
        return Vec::new();
    }
    let users = Users::new(build);
    let mut changes = Vec::new();
    for member in &set.members {
        if member.declaration.replaces
            && files.contains(&member.scope.file)
            && let Some(name) = member.declaration.kind.name()
        {
            let passages = passages_changed(build, &users, member);
            changes.push((name.text.as_str(), member.declaration.span, passages));
        }
    }
    for repealed in &set.repealed {
        let is_gone = set.rules.iter().all(|rule| rule.name != repealed.rule);
        if is_gone && files.contains(&repealed.span.file) {
            let passages = passages_naming(build, &repealed.rule);
            changes.push((&repealed.rule, repealed.span, passages));
        }
    }

    // The rules that the notes have are about writing games down, and not about playing them.
    let chapters = chapters_of_rules(build, &users).into_iter().zip(&set.rules);
    let of_records = chapters.filter(|&(chapter, _)| chapter == ChapterKind::Notes);
    let of_records = Vec::from_iter(of_records.map(|(_, rule)| rule.span));

    let mut stale: Vec<StaleSentence> = Vec::new();
    for (changed, change, mut passages) in changes {
        passages.retain(|passage| !of_records.contains(&passage.span));
        for passage in passages {
            let is_known = stale.iter().any(|known| known.span == passage.span);
            if !is_known && is_left_behind(build, passage, change.file) {
                stale.push(StaleSentence {
                    rule: passage.rule.map(String::from),
                    sentence: build.filled_in(passage.text, passage.span),
                    span: passage.span,
                    changed: changed.into(),
                    change,
                });
            }
        }
    }
    stale
}

/// Whether a passage was last written without knowledge of some file.
fn is_left_behind(build: &Build, passage: Passage, file: FileId) -> bool {
    let set = &build.set;
    let rewordings = set.reworded.iter();
    let own = rewordings.filter(|it| it.target.contains(passage.span));
    let mut writers = own.map(|it| it.by.file).chain([passage.span.file]);
    writers.all(|writer| set.layer_of(writer) < set.layer_of(file))
}

fn passage_of(build: &Build, rule: RuleId) -> Passage<'_> {
    let rule = &build.set.rules[rule.index()];
    Passage {
        rule: Some(&rule.name),
        text: &rule.sentence,
        span: rule.span,
    }
}

fn notes(build: &Build) -> impl Iterator<Item = Passage<'_>> {
    build.set.notes.iter().map(|note| Passage {
        rule: None,
        text: &note.text,
        span: note.span,
    })
}

/// A replacement that has words of its own has said what it changes, and one that gives only a new
/// value has little to say. Those leave behind only a sentence that gives a number or a name which
/// they have done away with.
fn passages_changed<'b>(build: &'b Build, users: &Users<'b>, member: &Member) -> Vec<Passage<'b>> {
    if is_no_part_of_play(build, users, member) {
        return Vec::new();
    }
    let kind = &member.declaration.kind;
    let rules = users.rules_describing(member);
    let is_explained = member.scope.rule.is_some()
        || kind.sentence().is_some_and(|it| !it.is_empty())
        || matches!(
            kind,
            DeclarationKind::Option(_) | DeclarationKind::Var(_) | DeclarationKind::Zone(..)
        )
        || only_adds(build, users, member);
    let is_given_by_rules = {
        let mut older = users.versions_overridden(member).into_iter();
        older.any(|def| def.site.rule.is_some())
    };
    let is_shared_word = rules.len() > MOST_DESCRIBERS && !is_given_by_rules;

    let older = older_declarations(build, users, member);
    let dropped = dropped_values(build, &member.declaration, &older);
    let gives_dropped = |passage: &Passage| dropped.iter().any(|it| mentions(passage.text, it));
    let mut passages = Vec::from_iter(rules.iter().map(|&rule| passage_of(build, rule)));
    if is_explained || is_shared_word {
        passages.retain(gives_dropped);
    }

    let subjects = subjects_of(build, &member.declaration);
    for note in notes(build).filter(gives_dropped) {
        if subjects.iter().any(|it| mentions(note.text, it)) {
            passages.push(note);
        }
    }
    passages
}

/// Whether a replacement is just `previous`, or is a procedure that still does all that it did.
fn only_adds(build: &Build, users: &Users, member: &Member) -> bool {
    let Some(Used::Procedure(id)) = users.subject(member) else {
        return code_of(build, &member.declaration) == "previous";
    };
    let mut bodies = build.rules.procedures[id.index()].bodies.iter();
    bodies.any(|it| it.site.span == member.declaration.span && passes_on(&it.body))
}

/// Advice, traits and the defs for writing records are described by no sentence.
fn is_no_part_of_play(build: &Build, users: &Users, member: &Member) -> bool {
    let rules = &build.rules;
    let records = rules.record_defs.iter().map(|&(_, id)| id);
    let mut defs = records.chain([rules.core.standing, rules.core.traits]);
    let subject = users.subject(member);
    defs.any(|id| subject == Some(users.def(id)))
        || subject == Some(Used::Procedure(rules.core.read_fen))
}

/// The declarations that a replacement takes the place of, in whole or in part.
fn older_declarations<'b>(
    build: &'b Build,
    users: &Users<'b>,
    new: &Member,
) -> Vec<&'b Declaration> {
    let versions = users.versions_overridden(new);
    if !versions.is_empty() {
        let declared = versions
            .into_iter()
            .filter_map(|it| users.declaration_of(it));
        return declared.collect();
    }
    let all = build.set.members.iter().map(|member| &member.declaration);
    let name_of = |declaration: &Declaration| Some(declaration.kind.name()?.text.clone());
    let older = all.take_while(|it| it.span != new.declaration.span);
    let namesakes = older.filter(|it| name_of(it) == name_of(&new.declaration));
    namesakes.last().into_iter().collect()
}

/// The expressions that say what a declaration stands for.
fn values_of(declaration: &Declaration) -> Vec<&Expression> {
    match &declaration.kind {
        DeclarationKind::Def(def) => vec![&def.body],
        DeclarationKind::Option(option) => option.default.iter().collect(),
        DeclarationKind::Var(store) | DeclarationKind::Zone(_, store) => {
            store.start.iter().collect()
        }
        DeclarationKind::Cards { copies, faces, .. } => faces.iter().chain([copies]).collect(),
        _ => Vec::new(),
    }
}

fn code_of(build: &Build, declaration: &Declaration) -> String {
    let values = values_of(declaration).into_iter();
    let texts = values.map(|value| build.set.sources.text(value.span));
    Vec::from_iter(texts).join(" ")
}

fn words_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|it: char| !it.is_alphanumeric() && it != '_');
    words.filter(|word| !word.is_empty())
}

/// Whether a word of code is one that a sentence would use too: a number, or a kind or a face.
fn is_value(word: &str) -> bool {
    word.starts_with(|first: char| first.is_uppercase() || first.is_ascii_digit())
}

/// The numbers and names that the older declarations had, and the new one has not.
fn dropped_values(build: &Build, new: &Declaration, older: &[&Declaration]) -> BTreeSet<String> {
    let new_code = code_of(build, new);
    let mut dropped = BTreeSet::new();
    if words_in(&new_code).any(|word| word == "previous") {
        let subtracted = new_code.split('-').skip(1);
        let words = subtracted.filter_map(|rest| words_in(rest).next());
        dropped.extend(words.map(String::from));
    } else {
        for declaration in older {
            let old_code = code_of(build, declaration);
            let gone = words_in(&old_code).filter(|&old| words_in(&new_code).all(|it| it != old));
            dropped.extend(gone.map(String::from));
        }
    }
    // "One" is in too many sentences that give no number.
    dropped.retain(|word| is_value(word) && word != "1");
    let numbers = dropped.iter().filter_map(|word| word.parse().ok());
    let spelt = Vec::from_iter(numbers.filter_map(number_word).map(String::from));
    dropped.extend(spelt);
    dropped
}

/// The words by which a note might speak of a declaration: those of its name, and its kinds.
fn subjects_of(build: &Build, declaration: &Declaration) -> Vec<String> {
    let name = declaration.kind.name().map_or("", |name| &name.text);
    let code = code_of(build, declaration);
    let kinds = words_in(&code).filter(|word| word.starts_with(char::is_uppercase));
    let words = name.split('_').chain(kinds);
    let telling = words.filter(|word| word.chars().count() >= SHORTEST_TELLING_WORD - 1);
    telling.map(String::from).collect()
}

/// The passages that use the name of a rule as words, as in "en passant".
fn passages_naming<'b>(build: &'b Build, rule: &str) -> Vec<Passage<'b>> {
    let words = spaced(rule);
    if words.chars().count() < SHORTEST_TELLING_WORD {
        return Vec::new();
    }
    let rules = (0..build.set.rules.len()).map(|index| passage_of(build, RuleId::new(index)));
    let all = rules.chain(notes(build));
    all.filter(|it| mentions(it.text, &words)).collect()
}

/// Whether a text has some words, in any letter case, and in the singular or the plural.
pub fn mentions(text: &str, words: &str) -> bool {
    let singulars = |text: &str| {
        let lower = text.to_lowercase();
        let words = words_in(&lower).map(|word| word.trim_end_matches('s'));
        format!(" {} ", Vec::from_iter(words).join(" "))
    };
    singulars(text).contains(&singulars(words))
}
