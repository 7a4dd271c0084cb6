//! Follows `use`, and puts the files in order of age.

use std::collections::HashSet;

use super::{Addition, Files, RuleSet, Scope, Shelf};
use crate::model::{Problem, Source, Span, limits};
use crate::syntax::{self, Declaration, DeclarationKind};

pub struct ParsedFile {
    pub scope: Scope,
    pub declarations: Vec<Declaration>,
    /// Whether it was loaded before, and is named again to bring back its repealed rules.
    pub again: bool,
}

struct Loader<'a> {
    shelf: &'a mut Shelf,
    files: &'a dyn Files,
    set: &'a mut RuleSet,
    seen: HashSet<usize>,
    /// The files whose `use` lines are being followed.
    open: Vec<usize>,
    /// The game's own file, until its turn comes.
    parsed: Option<(usize, ParsedFile)>,
    adding: bool,
    loaded: Vec<ParsedFile>,
}

pub fn load(
    game: &str,
    additions: &[Addition],
    shelf: &mut Shelf,
    files: &dyn Files,
    set: &mut RuleSet,
) -> Vec<ParsedFile> {
    let mut loader = Loader {
        shelf,
        files,
        set,
        seen: HashSet::new(),
        open: Vec::new(),
        parsed: None,
        adding: false,
        loaded: Vec::new(),
    };
    match loader.shelf.core() {
        Ok(core) => loader.file(core, None),
        Err(problem) => loader.set.problems.push(problem),
    }
    loader.game(game);
    loader.adding = true;
    let mut typed = 0;
    for addition in additions {
        loader
            .set
            .first_files
            .push(loader.set.sources.files().count());
        match addition {
            Addition::File { name, from } => loader.named(name, from.as_deref(), None),
            Addition::Typed(text) => {
                typed += 1;
                let file =
                    loader.parse(Source::new(&format!("(typed {typed})"), text), false, false);
                loader.follow(file, None);
            }
        }
    }
    loader.loaded
}

impl Loader<'_> {
    /// A part of a game is played as the whole game, but keeps its own tests.
    fn game(&mut self, name: &str) {
        let index = match self.shelf.find(name, None, self.files) {
            Ok(index) => index,
            Err(problem) => return self.set.problems.push(problem),
        };
        let file = self.parse_shelved(index);
        self.set.file = Some(file.scope.file);
        let whole = file.declarations.iter().find_map(|it| {
            if let DeclarationKind::PartOf(whole) = &it.kind {
                Some(whole.clone())
            } else {
                None
            }
        });
        self.parsed = Some((index, file));
        if let Some(whole) = whole {
            self.named(
                &whole.text,
                Some(&self.shelf.get(index).path.clone()),
                Some(whole.span),
            );
        }
        self.file(index, None);
    }

    fn parse_shelved(&mut self, index: usize) -> ParsedFile {
        self.parsed
            .take_if(|(known, _)| *known == index)
            .map(|(_, file)| file)
            .unwrap_or_else(|| {
                let shelved = self.shelf.get(index);
                // A bundled file ends with its tests, which are half of the reading and matter only in the game's own file.
                let is_only_used = shelved.bundled && self.set.file.is_some();
                let is_bundled = shelved.bundled;
                let is_std = is_bundled && shelved.path.starts_with("std/");
                let file = self.parse(
                    Source::new(&shelved.path, &shelved.text),
                    is_std,
                    is_only_used,
                );
                if is_bundled {
                    self.set.bundled.insert(file.scope.file);
                }
                file
            })
    }

    fn named(&mut self, name: &str, from: Option<&str>, used_at: Option<Span>) {
        match self.shelf.find(name, from, self.files) {
            Ok(index) => {
                self.set
                    .uses
                    .extend(from.map(|from| (from.into(), self.shelf.get(index).path.clone())));
                self.file(index, used_at);
            }
            Err(problem) => self
                .set
                .problems
                .push(Problem::at(used_at, problem.message).maybe_hint(problem.hint)),
        }
    }

    fn file(&mut self, index: usize, used_at: Option<Span>) {
        if let Some(start) = self.open.iter().position(|&open| open == index) {
            let circle = self.open[start..].iter().chain([&index]);
            let circle: Vec<_> = circle
                .map(|&file| self.shelf.get(file).path.as_str())
                .collect();
            let problem = Problem::at(
                used_at,
                format!("these files use each other: {}", circle.join(" uses ")),
            );
            return self
                .set
                .problems
                .push(problem.hint("move what they share into a file of its own, and use that"));
        }
        if !self.seen.insert(index) {
            let path = &self.shelf.get(index).path;
            let added = self.loaded.iter().find(|file| {
                file.scope.added && self.set.sources.get(file.scope.file).name == *path
            });
            let again = added
                .filter(|_| self.open.is_empty())
                .map(|file| ParsedFile {
                    scope: file.scope,
                    declarations: file.declarations.clone(),
                    again: true,
                });
            return self.loaded.extend(again);
        }
        if self.seen.len() > limits::FILES {
            let problem = Problem::at(
                used_at,
                format!("this game is over the limit of {} files", limits::FILES),
            );
            return self
                .set
                .problems
                .extend((self.seen.len() == limits::FILES + 1).then_some(problem));
        }
        let (path, file) = (
            self.shelf.get(index).path.clone(),
            self.parse_shelved(index),
        );
        // A house rule names the game that it was written for, but goes on whatever is being played.
        let is_game = file
            .declarations
            .iter()
            .any(|it| matches!(it.kind, DeclarationKind::Players(_)) && !it.replaces);
        if !(self.adding && used_at.is_some() && is_game) {
            self.open.push(index);
            self.follow(file, Some(&path));
            self.open.pop();
        }
    }

    fn parse(&mut self, source: Source, std: bool, stops_at_tests: bool) -> ParsedFile {
        let file = self.set.sources.add(source);
        let text = &self.set.sources.get(file).text;
        let text = text
            .split_once("\ntest \"")
            .filter(|_| stops_at_tests)
            .map_or(text.as_str(), |(rules, _)| rules);
        ParsedFile {
            again: false,
            scope: Scope {
                file,
                rule: None,
                std,
                added: self.adding,
            },
            declarations: syntax::parse(file, text, &mut self.set.problems),
        }
    }

    fn follow(&mut self, file: ParsedFile, path: Option<&str>) {
        for declaration in &file.declarations {
            if let DeclarationKind::Use(name) = &declaration.kind {
                self.named(&name.text, path, Some(name.span));
            }
        }
        self.loaded.push(file);
    }
}
