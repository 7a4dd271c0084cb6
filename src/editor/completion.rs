//! Says what could be typed at a place.
//!
//! After a word such as `repeal` or `use`, that word says enough. Anywhere else the line is finished
//! off, so that the index of names can say what its code sees there.

use std::collections::HashSet;
use std::ops::Range;

use super::comments::{builtin_rows, opening_comment};
use super::typing::{Typing, is_in_name};
use super::{Analysis, NameKind};
use crate::link::{bundled_names, bundled_text, short_name};
use crate::syntax::{DECLARATION_WORDS, DeclarationKind};
use crate::types::{Definition, DefinitionKind, NameIndex};

const STATEMENT_WORDS: [&str; 6] = ["if", "else", "for", "let", "while", "repeat"];
const VALUE_WORDS: [&str; 2] = ["not", "if"];
/// What can follow a value.
const OPERATOR_WORDS: [&str; 10] = [
    "and", "or", "is", "in", "not", "if", "for", "can", "chooses", "agrees",
];
const TEST_WORDS: [&str; 10] = [
    "expect", "refuse", "given", "start", "set", "players", "seed", "stack", "fen", "with",
];
const MOVEMENT_WORDS: [&str; 3] = ["goes", "moves", "takes"];
/// The declarations that cannot stand inside a rule, and then those that can stand only there.
const TOP_LEVEL_WORDS: [&str; 8] = [
    "game", "note", "use", "part", "repeal", "reword", "rule", "test",
];
const HOOK_WORDS: [&str; 6] = ["forbid", "waive", "instead", "after", "when", "spell"];

const ACTIONS: &[DefinitionKind] = &[DefinitionKind::Action, DefinitionKind::Aside];
const PROCEDURES: &[DefinitionKind] = &[
    DefinitionKind::Action,
    DefinitionKind::Aside,
    DefinitionKind::Procedure,
];

/// What could be typed at a place.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Completions {
    /// The word that has been typed so far, which each of them replaces.
    pub range: Range<usize>,
    /// The likeliest come first.
    pub items: Vec<Completion>,
    /// If the place is for the name of a file, the folders typed so far, such as `../ours/`. Only the
    /// bundled files are among the items.
    pub folder: Option<String>,
}

/// One word that could be typed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Completion {
    /// The word.
    pub text: String,
    /// What it stands for.
    pub kind: NameKind,
    /// How it is declared.
    pub detail: String,
    /// What is said of it, in Markdown.
    pub documentation: String,
}

impl Completion {
    fn keyword(word: &str) -> Completion {
        Completion {
            text: word.into(),
            kind: NameKind::Keyword,
            detail: String::new(),
            documentation: String::new(),
        }
    }
}

/// What the words before the cursor call for.
enum Wanted {
    Files,
    Names(&'static [DefinitionKind]),
    /// The same, or else `act`.
    HookTargets(&'static [DefinitionKind]),
    Keywords(&'static [&'static str]),
    /// A new name, or words in quotes.
    Nothing,
}

impl Analysis {
    /// What could be typed at an offset.
    pub fn completions(&self, offset: usize) -> Completions {
        let typing = Typing::at(self.text(), offset);
        let mut completions = Completions {
            range: typing.word.clone(),
            ..Completions::default()
        };
        let Some(open) = typing.openings(typing.line_start()) else {
            return completions;
        };
        let is_in_text = open.last().is_some_and(|last| last.bracket == '"');

        completions.items = match wanted_after(typing.before()) {
            Some(Wanted::Files) => return file_completions(&typing),
            _ if is_in_text || ends_with_number_and_dot(typing.before()) => Vec::new(),
            Some(Wanted::Nothing) => Vec::new(),
            Some(Wanted::Keywords(words)) => keywords(words),
            Some(Wanted::Names(kinds)) => self.names_of(kinds),
            Some(Wanted::HookTargets(kinds)) => {
                let mut targets = [self.names_of(kinds), keywords(&["act"])].concat();
                targets.sort_by_key(|target| target.kind != NameKind::Action);
                targets
            }
            None => self.code_completions(&typing),
        };
        let mut seen = HashSet::new();
        completions
            .items
            .retain(|item| seen.insert(item.text.clone()));
        completions
    }

    fn names_of(&self, kinds: &[DefinitionKind]) -> Vec<Completion> {
        let index = self.index();
        let definitions = index.definitions.iter().rev();
        let wanted = definitions.filter(|definition| kinds.contains(&definition.kind));
        let mut items: Vec<Completion> = wanted
            .map(|definition| self.completion(index, definition))
            .collect();
        // The rule that is being repealed has left the game already.
        if kinds == [DefinitionKind::Rule] {
            for repealed in &self.set.repealed {
                items.push(Completion {
                    kind: NameKind::Rule,
                    ..Completion::keyword(&repealed.rule)
                });
            }
        }
        items
    }

    fn completion(&self, index: &NameIndex, definition: &Definition) -> Completion {
        let mut completion = Completion {
            text: definition.name.clone(),
            kind: NameKind::of(definition.kind),
            detail: self.heading(index, definition),
            documentation: self.words_about(definition),
        };
        if matches!(
            definition.kind,
            DefinitionKind::Builtin | DefinitionKind::Primitive
        ) && let Some(row) = builtin_rows(&definition.name).into_iter().next()
        {
            completion.detail = row.signature.into();
            completion.documentation = row.description;
        }
        completion
    }

    fn code_completions(&self, typing: &Typing) -> Vec<Completion> {
        let Some(finished) = self.with_cursor(typing) else {
            return self.line_openers(typing);
        };
        let index = finished.index();
        let Some(cursor) = &index.cursor else {
            return Vec::new();
        };
        let candidates = cursor.candidates.iter().map(|&id| index.get(id));
        let mut items: Vec<Completion> = candidates
            .map(|it| finished.completion(index, it))
            .collect();
        if cursor.starts_statement {
            items.extend(keywords(&STATEMENT_WORDS));
        } else if !cursor.follows_dot {
            items.extend(keywords(&VALUE_WORDS));
            let components = self.build().map(|build| build.components());
            let boards = components.filter(|it| it.board.square_count() > 0);
            for (direction, _) in boards.iter().flat_map(|it| it.board.tiling.compass()) {
                items.push(Completion {
                    kind: NameKind::Constant,
                    detail: "direction".into(),
                    ..Completion::keyword(direction)
                });
            }
        }
        let likeliest = likeliest_kinds(typing.before(), cursor.starts_statement);
        items.sort_by_key(|item| (!likeliest.contains(&item.kind), item.text != "me"));
        items
    }

    /// The keywords for a place at which no name can stand.
    fn line_openers(&self, typing: &Typing) -> Vec<Completion> {
        let before = typing.before().trim_end();
        if !before.is_empty() && !before.ends_with(['{', ';']) {
            let mut groups = vec![&OPERATOR_WORDS[..], &["if"]];
            if before.trim_start().starts_with(char::is_uppercase) {
                groups.push(&MOVEMENT_WORDS);
            }
            let mut fitting = groups
                .iter()
                .filter(|words| self.can_go_on_with(typing, words[0]));
            return fitting.next().map_or(Vec::new(), |words| keywords(words));
        }
        let all_but = |unfit: &[&str]| {
            let words = DECLARATION_WORDS
                .iter()
                .filter(|word| !unfit.contains(word));
            words
                .map(|word| Completion::keyword(word))
                .collect::<Vec<_>>()
        };
        match self.body_around(typing) {
            Some(DeclarationKind::Test(_)) => {
                [keywords(&TEST_WORDS), self.names_of(ACTIONS)].concat()
            }
            Some(DeclarationKind::Piece(_)) => keywords(&MOVEMENT_WORDS),
            Some(DeclarationKind::Rule(_)) => [
                all_but(&TOP_LEVEL_WORDS),
                self.names_of(&[DefinitionKind::Kind]),
            ]
            .concat(),
            Some(_) => Vec::new(),
            None => all_but(&HOOK_WORDS),
        }
    }
}

fn keywords(words: &[&str]) -> Vec<Completion> {
    words.iter().map(|word| Completion::keyword(word)).collect()
}

/// The first dot of a range such as `1..6` is no member's.
fn ends_with_number_and_dot(before: &str) -> bool {
    let word = before
        .strip_suffix('.')
        .and_then(|rest| rest.rsplit(|it| !is_in_name(it)).next());
    word.is_some_and(|word| word.parse::<u32>().is_ok())
}

/// The kinds of name that are likeliest at a place, and so come first.
fn likeliest_kinds(before: &str, starts_statement: bool) -> &'static [NameKind] {
    let words: Vec<&str> = before.split_whitespace().collect();
    match words[..] {
        _ if starts_statement => &[NameKind::Procedure],
        [.., "is"] | [.., "is", "not"] => &[NameKind::Piece, NameKind::EnumValue],
        _ => &[NameKind::Local],
    }
}

/// `before` is the line as far as the word that is being typed.
fn wanted_after(before: &str) -> Option<Wanted> {
    let clause = before.rsplit(['{', ';']).next().unwrap_or(before);
    let mut words: Vec<&str> = clause.split_whitespace().collect();
    if words.first() == Some(&"fixed") {
        words.remove(0);
    }
    // Only names and commas lie between the keywords and the cursor.
    let is_list = |names: &[&str]| names.iter().all(|name| name.ends_with(','));
    let is_spaced = clause.ends_with(char::is_whitespace);
    let wanted = match words[..] {
        ["use" | "with"] | ["part", "of"] if is_spaced => Wanted::Files,
        ["use" | "with", _] | ["part", "of", _] if !is_spaced => Wanted::Files,
        ["repeal" | "replace", "rule"] | ["waive" | "reword"] | ["refuse", .., "by"] => {
            Wanted::Names(&[DefinitionKind::Rule])
        }
        ["repeal" | "needs", ref names @ ..] if is_list(names) => {
            Wanted::Names(&[DefinitionKind::Rule])
        }
        ["after", ref names @ ..] | ["instead", "of", ref names @ ..] if is_list(names) => {
            Wanted::HookTargets(PROCEDURES)
        }
        ["forbid" | "advise" | "spell", ref names @ ..] | ["waive", _, "for", ref names @ ..]
            if is_list(names) =>
        {
            Wanted::HookTargets(ACTIONS)
        }
        [.., "can"] => Wanted::HookTargets(ACTIONS),
        ["extend"] => Wanted::Names(&[
            DefinitionKind::Action,
            DefinitionKind::Aside,
            DefinitionKind::Enumeration,
        ]),
        ["set"] => Wanted::Names(&[DefinitionKind::Option]),
        ["start"] => Wanted::Names(&[DefinitionKind::Player]),
        ["instead" | "part"] => Wanted::Keywords(&["of"]),
        [.., "lasts"] => Wanted::Keywords(&["turn", "round", "match"]),
        ["replace"] => Wanted::Keywords(&[
            "rule", "def", "to", "action", "aside", "piece", "var", "zone", "option", "cards",
            "region", "board", "players",
        ]),
        ["replace", keyword] => Wanted::Names(replaceable_by(keyword)?),
        [
            "rule" | "def" | "to" | "action" | "aside" | "piece" | "var" | "zone" | "option"
            | "enum" | "region" | "let",
        ]
        | [.., "for"]
            if is_spaced =>
        {
            Wanted::Nothing
        }
        _ if wants_type(&words, clause) => {
            Wanted::Names(&[DefinitionKind::Type, DefinitionKind::Enumeration])
        }
        _ => return None,
    };
    Some(wanted)
}

fn replaceable_by(keyword: &str) -> Option<&'static [DefinitionKind]> {
    Some(match keyword {
        "def" | "region" => &[DefinitionKind::Def],
        "to" => &[DefinitionKind::Procedure],
        "action" => &[DefinitionKind::Action],
        "aside" => &[DefinitionKind::Aside],
        "piece" => &[DefinitionKind::Kind],
        "var" => &[DefinitionKind::Variable],
        "zone" => &[DefinitionKind::Zone],
        "option" => &[DefinitionKind::Option],
        "cards" => &[DefinitionKind::Pack],
        _ => return None,
    })
}

/// A colon is followed by a type in the head of a declaration, and by a value in a call.
fn wants_type(words: &[&str], clause: &str) -> bool {
    let declares = [
        "def", "to", "action", "aside", "var", "zone", "option", "let", "replace", "extend",
    ];
    let is_head =
        words.first().is_some_and(|first| declares.contains(first)) && !clause.contains(" = ");
    is_head && (clause.trim_end().ends_with(':') || words.last() == Some(&"of"))
}

/// The whole path that has been typed is replaced, since a bundled name may start otherwise.
fn file_completions(typing: &Typing) -> Completions {
    let before = typing.before();
    let is_in_path =
        |character: char| is_in_name(character) || matches!(character, '/' | '.' | '-' | '~');
    let typed = &before[before.trim_end_matches(is_in_path).len()..];
    let folder = &typed[..typed.rfind('/').map_or(0, |slash| slash + 1)];

    let mut items = Vec::new();
    for name in bundled_names() {
        let documentation = opening_comment(&bundled_text(name).unwrap_or_default());
        let shortest = match name.split_once('/') {
            Some((game, file)) if file == game || file == "classic" => game,
            _ => name,
        };
        let item = Completion {
            kind: NameKind::File,
            documentation,
            ..Completion::keyword(shortest)
        };
        if before.trim_start().starts_with("with") && name.contains("/house/") {
            items.push(Completion {
                text: short_name(name).into(),
                ..item.clone()
            });
        }
        items.push(item);
    }
    items.sort_by_key(|item| item.text.matches('/').count());
    Completions {
        range: typing.word.start - typed.len()..typing.word.end,
        items,
        folder: Some(folder.into()),
    }
}
