//! The library's face: loading a game, its moves, its views and its saves.

mod account;
mod amend;
mod build;
mod carry;
mod diagrams;
mod driver;
mod error;
mod evaluate;
mod events;
mod handover;
mod notation;
mod notices;
mod picture;
mod play;
mod position;
mod record;
mod refusal;
mod retelling;
mod rulebook;
mod rules;
mod save;
mod script;
mod setup;
mod sight;
mod trials;
mod view;

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::link::{Files, Shelf};
use crate::model::{Components, Problem, Seat, Site, did_you_mean, listed};
use crate::vm::{Engine, Move, State, Status};
pub(crate) use account::Detail;
pub(crate) use amend::not_added_yet;
pub(crate) use build::Build;
pub(crate) use driver::Driver;
pub use error::Error;
pub(crate) use events::Entry;
pub(crate) use play::{Voice, check_lengths};
pub(crate) use record::{Act, Deed, Record};
pub(crate) use save::not_a_save;
pub use setup::Setup;
pub(crate) use sight::Sight;
pub use view::{Question, View, Zone};

/// Whose eyes something is seen through. With none, everything shows.
pub(crate) type Viewer = Option<Seat>;

/// Something that was done to a game. With the setup, these are all that it takes to play it again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Input {
    /// A seat's name, and its move, answer or aside.
    Move(String, String),
    /// The same, where so many earlier moves of the list are written alike.
    Alike(String, String, usize),
    /// As `Alike`, for a move that was legal when it was made, and so stands though it is not on
    /// the list now.
    Trusted(String, String, usize),
    /// A seat's name, and an attempt that was refused and punished.
    Attempt(String, String),
    Declare(String),
    /// Declarations after which every value that keeps its name stays as it was, and which may be
    /// several rules.
    Overlay(String),
}

impl Input {
    pub fn declaration(&self) -> Option<&str> {
        match self {
            Input::Declare(text) | Input::Overlay(text) => Some(text),
            Input::Move(..) | Input::Alike(..) | Input::Trusted(..) | Input::Attempt(..) => None,
        }
    }
}

/// A match in progress. [`Setup::start`] begins one.
pub struct Game {
    pub(crate) setup: Setup,
    pub(crate) shelf: Shelf,
    pub(crate) files: Arc<dyn Files>,
    pub(crate) build: Build,
    pub(crate) engine: Engine,
    pub(crate) legal: Vec<Move>,
    pub(crate) inputs: Vec<Input>,
    /// The set-up, then an entry for each input.
    pub(crate) log: Vec<Entry>,
    pub(crate) record: Record,
    /// The conditions that have held.
    pub(crate) reached: HashSet<Site>,
    /// The state before each of the latest moves, and the number of acts that led to it, for
    /// `take_back`.
    earlier: VecDeque<(State, usize)>,
    /// For each question that is waiting, the hooks that were running when it was asked.
    askers: Vec<events::Causes>,
}

impl std::fmt::Debug for Game {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("Game")
            .field("setup", &self.setup)
            .field("inputs", &self.inputs)
            .finish_non_exhaustive()
    }
}

impl Game {
    pub(crate) fn begin(
        setup: Setup,
        shelf: Shelf,
        files: Arc<dyn Files>,
        build: Build,
    ) -> Result<Game, Error> {
        let mut game = Game::unstarted(setup, shelf, files, build);
        game.engine.clear(game.setup.seed);
        let entry = game.attempt(|engine| engine.enter(engine.program().entries.start, &[]))?;
        game.log.push(entry);
        Ok(game)
    }

    fn unstarted(setup: Setup, shelf: Shelf, files: Arc<dyn Files>, build: Build) -> Game {
        let engine = build.compiled.new_engine();
        Game {
            record: Record {
                seed: setup.seed,
                ..Record::default()
            },
            reached: HashSet::new(),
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

    /// What the rules have to say against the position that the game started from.
    pub(crate) fn warnings(&self) -> Vec<Problem> {
        let Some(start) = self.log.first() else {
            return Vec::new();
        };
        start
            .warnings
            .iter()
            .map(|(_, text)| Problem::new(text).warning())
            .collect()
    }

    /// The names of the seats, in order.
    pub fn seats(&self) -> Vec<&str> {
        self.components()
            .players
            .iter()
            .map(|player| player.name.as_str())
            .collect()
    }

    pub(crate) fn seat_named(&self, name: &str) -> Result<Seat, Error> {
        let seat = self
            .components()
            .value_named(crate::model::Sort::Player, name)
            .and_then(Seat::from_word);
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
        decider(&self.engine, &self.build.compiled, &self.build.rules)
    }

    /// Whether the seat on turn must add a rule before the next round. There are then no moves: see
    /// [`Game::declare`].
    pub fn wants_rule(&self) -> bool {
        self.engine.status() == Status::Amending
    }

    fn core_word(&self, store: crate::types::StoreId) -> crate::model::Word {
        self.engine.word(self.build.compiled.word_of(store))
    }

    /// The seat that must decide now, unless the match is over.
    pub fn turn(&self) -> Option<&str> {
        self.decider().map(|seat| self.components().seat_name(seat))
    }

    /// The moves or answers that the seat on turn may choose, each once. The asides are in
    /// [`View::asides`].
    pub fn moves(&self) -> Vec<String> {
        self.spell_all(&self.legal)
    }

    /// Whether the whole match is over.
    pub fn is_over(&self) -> bool {
        self.engine.status() == Status::Over
    }

    /// The winners of the match, in seat order. A draw has none.
    pub fn winners(&self) -> Vec<&str> {
        let winners = self
            .engine
            .set(self.build.compiled.set_of(self.build.rules.core.winners));
        let seats = self
            .components()
            .seats()
            .filter(|seat| self.is_over() && winners.contains(seat.word()));
        seats
            .map(|seat| self.components().seat_name(seat))
            .collect()
    }

    pub(crate) fn has_secrets(&self) -> bool {
        self.build.has_secrets()
    }

    /// Once the match is over, everything is shown.
    pub(crate) fn eyes(&self, viewer: Viewer) -> Viewer {
        viewer.filter(|_| !self.is_over())
    }
}

fn decider(
    engine: &Engine,
    compiled: &crate::compile::Compiled,
    rules: &crate::types::Rules,
) -> Option<Seat> {
    Seat::from_word(match engine.status() {
        Status::Moving => engine.word(compiled.word_of(rules.core.turn)),
        Status::Asking => engine.question()?.player,
        Status::Amending => engine.word(compiled.word_of(rules.core.amender)),
        Status::Over => return None,
    })
}
