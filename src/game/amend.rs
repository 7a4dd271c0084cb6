//! Changing the rules in the middle of a match.

use super::carry::{carry, same_table};
use super::record::Carried;
use super::{Act, Build, Entry, Error, Game, Input, Setup};
use crate::link::{RuleSet, Shelf};
use crate::model::*;
use crate::vm::Status;

impl Game {
    /// Adds declarations to the rules, as the newest. They hold from now on, or from the next round if one was asked for.
    ///
    /// An empty text starts that round with no new rule. After an error, nothing has changed.
    pub fn declare(&mut self, text: &str) -> Result<(), Error> {
        let status = self.engine.status();
        let has_begun = self.inputs.iter().any(|input| !matches!(input, Input::Declare(_)));
        if has_begun && status == Status::Asking {
            return Err(Problem::new("the rules cannot change in the middle of a move").hint("answer the question first").into());
        }
        let (setup, shelf, build) = self.built_with(text)?;
        if !build.compiled.program.components.players.iter().map(|player| player.name.as_str()).eq(self.seats()) {
            return Err(Problem::new("the seats cannot change once the game is open")
                .hint("use `--players`, or put this in a file")
                .into());
        }
        let author = self.decider().filter(|_| status == Status::Amending);
        let mut entry = Entry { by: author.map(|seat| (seat, "adds a rule".into())), ..Entry::default() };
        let (gone, come) = changes(&self.build.set, &build.set);
        if build.set.additions == self.build.set.additions && !text.is_empty() {
            return Err(Problem::new("that changes nothing in the rules").hint("`:rules` lists those in force").into());
        }
        gone.iter().for_each(|rule| entry.tell(&format!("The rule {} is repealed.", rule.name)));
        come.iter().for_each(|rule| entry.tell(&format!("New rule {}: {}", rule.name, rule.sentence)));
        if gone.is_empty() && come.is_empty() && !text.is_empty() {
            entry.tell("The rules are changed.");
        }
        let when = match author {
            Some(seat) => format!("by {}, after round {}", self.components().seat_name(seat), self.round()),
            None => format!("in round {}", self.round()),
        };
        entry.added = come.iter().map(|rule| (rule.name.clone(), when.clone())).collect();
        let mut changed = match has_begun || status == Status::Amending {
            true => self.carried(build)?,
            false => Game::begin(self.setup.clone(), shelf.clone(), self.files.clone(), build)?,
        };
        entry.events.extend(changed.log.drain(..).flat_map(|start| start.events));
        (changed.shelf, changed.inputs, changed.log) = (shelf, std::mem::take(&mut self.inputs), std::mem::take(&mut self.log));
        changed.setup = setup;
        changed.inputs.push(Input::Declare(clean(text)));
        changed.log.push(entry);
        *self = changed;
        Ok(())
    }

    fn built_with(&self, text: &str) -> Result<(Setup, Shelf, Build), Error> {
        if text.len() > limits::FILE_BYTES {
            return Err(
                Problem::new(format!("this is over the limit of {} MiB for a rule file", limits::FILE_BYTES >> 20)).into()
            );
        }
        let earlier =
            self.inputs.iter().filter_map(|input| if let Input::Declare(text) = input { Some(text.as_str()) } else { None });
        let (mut setup, mut shelf) = (self.setup.clone(), self.shelf.clone());
        setup.staging.piece_room = self.components().piece_room;
        let set = Build::link(&setup, &earlier.chain([text]).collect::<Vec<_>>(), &mut shelf, &*self.files)?;
        let build = Build::checked(set, &setup, &self.build.probes)?;
        Ok((setup, shelf, build))
    }

    /// The rules that have been added, as a file that lays them on `game`.
    pub(crate) fn house_rules_file(&self, game: &str) -> String {
        let used = format!("use {game}");
        [&used].into_iter().chain(&self.build.set.additions).map(|text| format!("{text}\n")).collect::<Vec<_>>().join("\n")
    }

    /// This game's state under other rules, with no past.
    pub(super) fn twin(&self, build: Build) -> Game {
        let mut twin = Game::unstarted(self.setup.clone(), Shelf::default(), self.files.clone(), build);
        carry(&*self.engine, &self.build.compiled, &mut *twin.engine, &twin.build.compiled);
        twin
    }

    fn carried(&self, build: Build) -> Result<Game, Error> {
        let (old, new) = (self.components(), &build.compiled.program.components);
        let between_rounds = self.engine.status() == Status::Amending;
        if old.players != new.players || !between_rounds && !same_table(old, new) {
            return Err(Problem::new("the players, the board and the cards cannot change once play has begun")
                .hint("start a new game, and type this first")
                .into());
        }
        let (mut game, compiled) = (self.twin(build.clone()), &build.compiled);
        // New variables take their starting values. Those that were there already are then carried again.
        game.engine.enter(compiled.host.initialise, &[]).map_err(|fault| build.fault(&fault))?;
        carry(&*self.engine, &self.build.compiled, &mut *game.engine, compiled);
        game.engine.marks().clear();
        game.record.carried = Some(Carried::of(&*game.engine));
        game.record.acts.extend(self.decider().filter(|_| between_rounds).map(Act::next_round));
        let entry =
            game.attempt(|engine| if between_rounds { engine.enter(compiled.program.entries.next_round, &[]) } else { Ok(()) })?;
        game.log.push(entry);
        Ok(game)
    }
}

/// The rules that go, and those that come.
fn changes<'s>(old: &'s RuleSet, new: &'s RuleSet) -> (Vec<&'s Rule>, Vec<&'s Rule>) {
    let identity = |set: &RuleSet, rule: &Rule| (rule.name.clone(), set.sources.place(rule.span));
    let gone = old.rules.iter().filter(|rule| new.rules.iter().all(|other| other.name != rule.name));
    let come = new.rules.iter().filter(|rule| old.rules.iter().all(|other| identity(old, other) != identity(new, rule)));
    (gone.collect(), come.collect())
}
