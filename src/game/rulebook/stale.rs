//! Finds the inherited sentences and notes that speak of something which a variant has changed.

use super::chapters::chapters_of_rules;
use super::users::{Used, Users};
use super::values::{Dropped, Literal, is_only_previous, literals_of, mentions};
use crate::game::Build;
use crate::game::data::ChapterKind;
use crate::game::words::spaced;
use crate::link::{Member, Reworded};
use crate::model::{FileId, RuleId, Span};
use crate::syntax::{Declaration, DeclarationKind};
use crate::types::{Def, passes_on};

/// What more rules than this use is a word that they share, such as `enemies`, and stays true.
const MOST_DESCRIBERS: usize = 3;

/// A shorter word is too likely to turn up by chance.
const SHORTEST_TELLING_WORD: usize = 5;

/// A word by which a note is known can be shorter, since the note must give a dropped value too.
const SHORTEST_SUBJECT: usize = 4;

/// What has a sentence, with its name.
#[derive(Clone, Copy)]
pub enum Speaker<'b> {
    Rule(&'b str),
    Def(&'b str),
    Note,
}

/// A sentence that may no longer be true.
pub struct StaleSentence<'b> {
    pub speaker: Speaker<'b>,
    pub sentence: String,
    /// Where the speaker is declared.
    pub span: Span,
    /// The name of what has been replaced or repealed.
    pub changed: &'b str,
    /// Where that is done.
    pub change: Span,
}

/// A sentence or a note, which a newer file may leave behind.
#[derive(Clone, Copy)]
struct Passage<'b> {
    speaker: Speaker<'b>,
    text: &'b str,
    span: Span,
}

/// The sentences that the changes in some files bear on, and that those files have not reworded.
pub fn stale_sentences<'b>(build: &'b Build, files: &[FileId]) -> Vec<StaleSentence<'b>> {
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
                    speaker: passage.speaker,
                    sentence: build.filled_in(passage.text, passage.span),
                    span: passage.span,
                    changed,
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
    let rewordings = rewordings_of(build, passage.span);
    let mut writers = rewordings.map(|it| it.by.file).chain([passage.span.file]);
    writers.all(|writer| set.layer_of(writer) < set.layer_of(file))
}

fn rewordings_of(build: &Build, span: Span) -> impl Iterator<Item = &Reworded> {
    let all = build.set.reworded.iter();
    all.filter(move |it| it.target.contains(span))
}

fn passage_of_def(declaration: &Declaration) -> Option<Passage<'_>> {
    match &declaration.kind {
        DeclarationKind::Def(def) if !def.sentence.is_empty() => Some(Passage {
            speaker: Speaker::Def(&def.name.text),
            text: &def.sentence,
            span: declaration.span,
        }),
        _ => None,
    }
}

fn rule_passages(build: &Build) -> impl Iterator<Item = Passage<'_>> {
    (0..build.set.rules.len()).map(|index| passage_of(build, RuleId::new(index)))
}

fn passage_of(build: &Build, rule: RuleId) -> Passage<'_> {
    let rule = &build.set.rules[rule.index()];
    Passage {
        speaker: Speaker::Rule(&rule.name),
        text: &rule.sentence,
        span: rule.span,
    }
}

fn notes(build: &Build) -> impl Iterator<Item = Passage<'_>> {
    build.set.notes.iter().map(|note| Passage {
        speaker: Speaker::Note,
        text: &note.text,
        span: note.span,
    })
}

/// A replacement that has words of its own has said what it changes, and one that gives only a new
/// value has little to say. Those leave behind only a sentence that gives a number or a name which
/// they have done away with.
fn passages_changed<'b>(
    build: &'b Build,
    users: &Users<'b>,
    member: &'b Member,
) -> Vec<Passage<'b>> {
    if is_no_part_of_play(build, users, member) {
        return Vec::new();
    }
    let new = &member.declaration;
    let overridden = users.versions_overridden(member);
    let older = older_declarations(build, users, new, &overridden);
    let dropped = Dropped::new(new, &older);

    let is_only_a_value = matches!(
        new.kind,
        DeclarationKind::Option(_) | DeclarationKind::Var(_) | DeclarationKind::Zone(..)
    );
    let is_explained = member.scope.rule.is_some()
        || new.kind.sentence().is_some_and(|it| !it.is_empty())
        || is_only_a_value
        || only_adds(build, users, member);
    if !is_explained && let Some(passage) = older.iter().find_map(|it| passage_of_def(it)) {
        return vec![passage];
    }

    let rules = users.rules_describing(member);
    let is_given_by_rules = overridden.iter().any(|def| def.site.rule.is_some());
    let is_shared_word = rules.len() > MOST_DESCRIBERS && !is_given_by_rules;
    let mut passages = likeliest(build, &rules, &dropped);
    if is_explained || is_shared_word {
        passages.retain(|passage| dropped.has_any_in(passage.text));
    }

    let subjects = subjects_of(new);
    for note in notes(build).filter(|note| dropped.has_any_in(note.text)) {
        if subjects.iter().any(|it| mentions(note.text, it)) {
            passages.push(note);
        }
    }
    passages
}

/// The sentences that describe a change. A rule that gave what has been dropped is likelier to than
/// one that only uses it, even if it has since been reworded.
fn likeliest<'b>(build: &'b Build, users: &[RuleId], dropped: &Dropped) -> Vec<Passage<'b>> {
    let has_ever = |passage: &Passage, test: &dyn Fn(&str) -> bool| {
        let mut earlier = rewordings_of(build, passage.span);
        test(passage.text) || earlier.any(|rewording| test(&rewording.before))
    };
    let nearest = Vec::from_iter(users.iter().map(|&rule| passage_of(build, rule)));

    let mut giving = nearest.clone();
    giving.retain(|passage| has_ever(passage, &|text| dropped.has_any_in(text)));
    if giving.is_empty() {
        giving.extend(rule_passages(build));
        giving.retain(|passage| has_ever(passage, &|text| dropped.are_all_in(text)));
    }
    if giving.is_empty() { nearest } else { giving }
}

/// Whether a replacement is just `previous`, or is a procedure that still does all that it did.
fn only_adds(build: &Build, users: &Users, member: &Member) -> bool {
    let Some(Used::Procedure(id)) = users.subject(member) else {
        return is_only_previous(&member.declaration);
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
    new: &Declaration,
    overridden: &[&Def],
) -> Vec<&'b Declaration> {
    if !overridden.is_empty() {
        let declared = overridden.iter().filter_map(|it| users.declaration_of(it));
        return declared.collect();
    }
    let all = build.set.members.iter().map(|member| &member.declaration);
    let name_of = |declaration: &Declaration| Some(declaration.kind.name()?.text.clone());
    let older = all.take_while(|it| it.span != new.span);
    let namesakes = older.filter(|it| name_of(it) == name_of(new));
    namesakes.last().into_iter().collect()
}

/// The words by which a note might speak of a declaration: those of its name, and its kinds.
fn subjects_of(declaration: &Declaration) -> Vec<&str> {
    let name = declaration.kind.name().map_or("", |name| &name.text);
    let mut words = Vec::from_iter(name.split('_'));
    for literal in literals_of(declaration) {
        if let Literal::Words(kind) = literal {
            words.push(kind);
        }
    }
    words.retain(|word| word.chars().count() >= SHORTEST_SUBJECT);
    words
}

/// The passages that use the name of a rule as words, as in "en passant".
fn passages_naming<'b>(build: &'b Build, rule: &str) -> Vec<Passage<'b>> {
    let words = spaced(rule);
    if words.chars().count() < SHORTEST_TELLING_WORD {
        return Vec::new();
    }
    let all = rule_passages(build).chain(notes(build));
    all.filter(|it| mentions(it.text, &words)).collect()
}
