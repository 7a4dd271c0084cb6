//! Changing the rules in the middle of a match.

use std::collections::HashSet;

use super::carry::{carry, same_table};
use super::handover::{Handover, hand_over, hand_over_by_name};
use super::record::Carried;
use super::{Act, Build, Entry, Error, Game, Input, Setup};
use crate::link::{Member, RuleSet, Shelf};
use crate::model::{Problem, RuleInfo, clean, limits};
use crate::syntax::{DeclarationKind, Role};
use crate::vm::Status;

impl Game {
    /// Adds declarations to the rules, as the newest. They hold from now on, or from the next round
    /// if one was asked for.
    ///
    /// An empty text starts that round with no new rule. After an error, nothing has changed.
    pub fn declare(&mut self, text: &str) -> Result<(), Error> {
        self.change_rules(text, Handover::Afresh)
    }

    pub(super) fn change_rules(&mut self, text: &str, handover: Handover) -> Result<(), Error> {
        let status = self.engine.status();
        let has_begun = self
            .inputs
            .iter()
            .any(|input| input.declaration().is_none());
        if has_begun && status == Status::Asking {
            return Err(
                Problem::new("the rules cannot change in the middle of a move")
                    .hint("answer the question first")
                    .into(),
            );
        }
        let (setup, shelf, build) = self.built_with(text)?;
        if !build
            .compiled
            .program
            .components
            .players
            .iter()
            .map(|player| player.name.as_str())
            .eq(self.seats())
        {
            return Err(
                Problem::new("the seats cannot change once the game is open")
                    .hint("use `--players`, or put this in a file")
                    .into(),
            );
        }
        let author = self.decider().filter(|_| status == Status::Amending);
        let mut entry = Entry {
            by: author.map(|seat| (seat, "adds a rule".into())),
            ..Entry::default()
        };
        let (gone, come) = changes(&self.build.set, &build.set);
        if build.set.addition_texts == self.build.set.addition_texts && !text.is_empty() {
            return Err(Problem::new("that changes nothing in the rules")
                .hint("`:rules` lists those in force")
                .into());
        }
        if status == Status::Amending && handover == Handover::Afresh {
            allow_one_rule(&self.build.set, &build.set)?;
        }
        gone.iter()
            .for_each(|rule| entry.tell(&format!("The rule {} is repealed.", rule.name)));
        come.iter()
            .for_each(|rule| entry.tell(&format!("New rule {}: {}", rule.name, rule.sentence)));
        if gone.is_empty() && come.is_empty() && !text.is_empty() {
            entry.tell("The rules are changed.");
        }
        let when = match author {
            Some(seat) => format!(
                "by {}, after round {}",
                self.components().seat_name(seat),
                self.round()
            ),
            None => format!("in round {}", self.round()),
        };
        entry.added = come
            .iter()
            .map(|rule| (rule.name.clone(), when.clone()))
            .collect();
        let mut changed = match has_begun || status == Status::Amending {
            true => self.carried(build, handover)?,
            false => Game::begin(self.setup.clone(), shelf.clone(), self.files.clone(), build)?,
        };
        entry
            .events
            .extend(changed.log.drain(..).flat_map(|start| start.events));
        (changed.shelf, changed.inputs, changed.log) = (
            shelf,
            std::mem::take(&mut self.inputs),
            std::mem::take(&mut self.log),
        );
        changed.setup = setup;
        changed.inputs.push(match handover {
            Handover::Afresh => Input::Declare(clean(text)),
            Handover::ByName => Input::Overlay(clean(text)),
        });
        changed.log.push(entry);
        *self = changed;
        Ok(())
    }

    /// The warnings that reading some declarations would give, if they were added now.
    pub(crate) fn doubts_about(&self, text: &str) -> Result<Option<Error>, Error> {
        let (.., build) = self.built_with(text)?;
        let known_files = self.build.set.sources.files().count();
        let is_new = |problem: &Problem| {
            problem
                .marks
                .first()
                .is_some_and(|(span, _)| span.file.index() >= known_files)
        };
        let mut warnings = Vec::from_iter(build.warnings.into_iter().filter(is_new));
        if warnings.is_empty() {
            return Ok(None);
        }
        warnings.push(not_added_yet());
        Ok(Some(Error::new(warnings, &build.set.sources)))
    }

    /// Refuses what the player who is asked for a rule could not add, before any time is spent on
    /// judging it.
    pub(crate) fn admit(&self, text: &str) -> Result<(), Error> {
        let set = Build::link(
            &self.setup,
            &self.typed_and(text),
            &mut self.shelf.clone(),
            &*self.files,
        )?;
        allow_one_rule(&self.build.set, &set)
    }

    /// The declarations that have been typed, and one more.
    fn typed_and<'t>(&'t self, text: &'t str) -> Vec<&'t str> {
        self.inputs
            .iter()
            .filter_map(Input::declaration)
            .chain([text])
            .collect()
    }

    fn built_with(&self, text: &str) -> Result<(Setup, Shelf, Build), Error> {
        if text.len() > limits::FILE_BYTES {
            return Err(Problem::new(format!(
                "this is over the limit of {} MiB for a rule file",
                limits::FILE_BYTES >> 20
            ))
            .into());
        }
        let (mut setup, mut shelf) = (self.setup.clone(), self.shelf.clone());
        setup.staging.piece_room = self.components().piece_room;
        let set = Build::link(&setup, &self.typed_and(text), &mut shelf, &*self.files)?;
        let build = Build::checked(set, &setup, &self.build.probes)?;
        Ok((setup, shelf, build))
    }

    /// The rules that have been added, as a file that lays them on `game`.
    pub(crate) fn house_rules_file(&self, game: &str) -> String {
        let used = format!("use {game}");
        [&used]
            .into_iter()
            .chain(&self.build.set.addition_texts)
            .map(|text| format!("{text}\n"))
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// This game's state under other rules, with no past.
    pub(super) fn twin(&self, build: Build) -> Game {
        let mut twin = Game::unstarted(
            self.setup.clone(),
            Shelf::default(),
            self.files.clone(),
            build,
        );
        carry(
            &self.engine,
            &self.build.compiled,
            &mut twin.engine,
            &twin.build.compiled,
            &HashSet::new(),
        );
        twin
    }

    fn carried(&self, build: Build, handover: Handover) -> Result<Game, Error> {
        let (old, new) = (self.components(), &build.compiled.program.components);
        let between_rounds = self.engine.status() == Status::Amending;
        if old.players != new.players || !between_rounds && !same_table(old, new) {
            return Err(Problem::new(
                "the players, the board and the cards cannot change once play has begun",
            )
            .hint("start a new game, and type this first")
            .into());
        }
        let mut game = Game::unstarted(
            self.setup.clone(),
            Shelf::default(),
            self.files.clone(),
            build.clone(),
        );
        let compiled = &build.compiled;
        let handed_over = match handover {
            Handover::Afresh => hand_over(&self.engine, &self.build, &mut game.engine, &build),
            Handover::ByName => {
                hand_over_by_name(&self.engine, &self.build, &mut game.engine, &build)
            }
        };
        handed_over.map_err(|fault| build.fault(&fault))?;
        game.engine.trace().clear();
        game.record.carried = Some(Carried::of(&game.engine));
        game.record.acts.extend(
            self.decider()
                .filter(|_| between_rounds)
                .map(Act::next_round),
        );
        let entry = game.attempt(|engine| {
            if between_rounds {
                engine.enter(compiled.program.entries.next_round, &[])
            } else {
                Ok(())
            }
        })?;
        game.log.push(entry);
        Ok(game)
    }
}

/// The rules that go, and those that come.
fn changes<'s>(old: &'s RuleSet, new: &'s RuleSet) -> (Vec<&'s RuleInfo>, Vec<&'s RuleInfo>) {
    let identity =
        |set: &RuleSet, rule: &RuleInfo| (rule.name.clone(), set.sources.place(rule.span));
    let gone = old
        .rules
        .iter()
        .filter(|rule| new.rules.iter().all(|other| other.name != rule.name));
    let come = new.rules.iter().filter(|rule| {
        old.rules
            .iter()
            .all(|other| identity(old, other) != identity(new, rule))
    });
    (gone.collect(), come.collect())
}

/// A player who is asked for a rule adds one. Outside any rule, each replacement and each new
/// action counts as a rule too.
fn allow_one_rule(old: &RuleSet, new: &RuleSet) -> Result<(), Error> {
    let is_loose = |member: &&Member| {
        let is_new = member.scope.file.index() >= old.sources.files().count();
        let is_action = matches!(&member.declaration.kind, DeclarationKind::Procedure(procedure) if procedure.role != Role::Procedure);
        is_new
            && !member.scope.std
            && member.scope.rule.is_none()
            && (member.declaration.replaces || is_action)
    };
    let (_, come) = changes(old, new);
    let mut rules = Vec::from_iter(
        come.iter()
            .map(|rule| rule.span)
            .filter(|span| !new.is_std(span.file)),
    );
    rules.extend(
        new.members
            .iter()
            .filter(is_loose)
            .map(|member| member.declaration.span),
    );
    rules.sort_unstable();
    let [first, second, ..] = rules[..] else {
        return Ok(());
    };
    let problem = Problem::at(
        second,
        format!(
            "only one rule can be added now, and these are {}",
            rules.len()
        ),
    )
    .also(first, "the first one")
    .hint("keep one, and save the others for another win");
    Err(Error::new(vec![problem], &new.sources))
}

/// Follows the warnings about a typed rule.
pub(crate) fn not_added_yet() -> Problem {
    Problem::new("the rule is not added yet")
        .hint("type `accept` to add it as it is, or type it again, mended")
        .note()
}
