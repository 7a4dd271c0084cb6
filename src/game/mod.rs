//! The library's face: loading a game, its moves, its views and its saves.

mod account;
mod amend;
mod build;
mod carry;
mod diagrams;
mod error;
mod evaluate;
mod events;
mod notation;
mod picture;
mod play;
mod position;
mod refusal;
mod rulebook;
mod runner;
mod save;
mod setup;
mod view;

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::link::{Files, Shelf};
use crate::model::{Components, Problem, Seat, did_you_mean, listed};
use crate::vm::{self, Engine, Move, State, Status};
pub(crate) use account::Detail;
pub(crate) use build::Build;
pub use error::Error;
pub(crate) use events::Entry;
pub(crate) use play::Voice;
pub(crate) use runner::Runner;
pub use setup::Setup;
pub use view::{Question, View, Zone};

/// Whose eyes something is seen through. With none, everything shows.
pub(crate) type Viewer = Option<Seat>;

/// Something that was done to a game. With the setup, these are all that it takes to play it again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Input {
    /// A seat's name, and its move, answer or aside.
    Move(String, String),
    /// The same, for an attempt that was refused and punished.
    Attempt(String, String),
    Declare(String),
}

/// A match in progress. [`Setup::start`] begins one.
pub struct Game {
    pub(crate) setup: Setup,
    shelf: Shelf,
    files: Arc<dyn Files>,
    pub(crate) build: Build,
    pub(crate) engine: Box<dyn Engine>,
    pub(crate) legal: Vec<Move>,
    pub(crate) inputs: Vec<Input>,
    /// The set-up, then an entry for each input.
    pub(crate) log: Vec<Entry>,
    /// The state before each of the latest moves, for `take_back`.
    earlier: VecDeque<State>,
    /// For each question that is waiting, the hooks that were running when it was asked.
    askers: Vec<events::Causes>,
}

impl Game {
    pub(crate) fn begin(setup: Setup, shelf: Shelf, files: Arc<dyn Files>, build: Build) -> Result<Game, Error> {
        let mut game = Game::unstarted(setup, shelf, files, build);
        game.engine.clear(game.setup.seed);
        let entry = game.attempt(|engine| engine.enter(engine.program().entries.start, &[]))?;
        game.log.push(entry);
        Ok(game)
    }

    fn unstarted(setup: Setup, shelf: Shelf, files: Arc<dyn Files>, build: Build) -> Game {
        let engine = vm::engine(build.compiled.program.clone());
        Game {
            setup,
            shelf,
            files,
            build,
            engine,
            legal: Vec::new(),
            inputs: Vec::new(),
            log: Vec::new(),
            earlier: VecDeque::new(),
            askers: Vec::new(),
        }
    }

    pub(crate) fn components(&self) -> &Components {
        &self.build.compiled.program.components
    }

    pub(crate) fn round(&self) -> crate::model::Word {
        self.core_word(self.build.rules.core.round)
    }

    /// The names of the seats, in order.
    pub fn seats(&self) -> Vec<&str> {
        self.components().players.iter().map(|player| player.name.as_str()).collect()
    }

    pub(crate) fn seat_named(&self, name: &str) -> Result<Seat, Error> {
        let seat = self.components().named(crate::model::Sort::Player, name).and_then(Seat::from_word);
        seat.ok_or_else(|| {
            let problem = Problem::new(format!("there is no seat `{}`", name.trim()));
            problem
                .hint(format!("the seats are {}", listed(self.seats(), "and")))
                .maybe_hint(did_you_mean(name.trim(), self.seats()))
                .into()
        })
    }

    /// Whoever must decide now.
    pub(crate) fn decider(&self) -> Option<Seat> {
        Seat::from_word(match self.engine.status() {
            Status::Moving => self.core_word(self.build.rules.core.turn),
            Status::Asking => self.engine.question()?.player,
            Status::Amending => self.core_word(self.build.rules.core.amender),
            Status::Over => return None,
        })
    }

    fn core_word(&self, store: crate::types::StoreId) -> crate::model::Word {
        self.engine.word(self.build.compiled.word_of(store))
    }

    /// The seat that must decide now, unless the match is over.
    pub fn turn(&self) -> Option<&str> {
        self.decider().map(|seat| self.components().seat_name(seat))
    }

    /// All that the seat on turn may choose, each once.
    pub fn moves(&self) -> Vec<String> {
        self.spell_all(&self.legal)
    }

    /// Whether the whole match is over.
    pub fn is_over(&self) -> bool {
        self.engine.status() == Status::Over
    }

    /// The winners of the match, in seat order. A draw has none.
    pub fn winners(&self) -> Vec<&str> {
        use crate::model::BitSet;
        let winners = self.engine.set(self.build.compiled.set_of(self.build.rules.core.winners));
        let seats = self.components().seats().filter(|seat| self.is_over() && winners.has(seat.word()));
        seats.map(|seat| self.components().seat_name(seat)).collect()
    }

    /// Whether anything can be hidden from a seat.
    pub(crate) fn has_secrets(&self) -> bool {
        self.build.rules.stores.iter().any(|store| store.seen_by.is_some())
            || self.build.compiled.program.questions.iter().any(|question| question.secret)
    }

    /// Once the match is over, everything is shown.
    pub(crate) fn eyes(&self, viewer: Viewer) -> Viewer {
        viewer.filter(|_| !self.is_over())
    }
}
