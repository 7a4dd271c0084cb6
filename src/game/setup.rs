//! Which game to play, and how it starts.

use std::sync::Arc;

use super::{Build, Error, Game};
use crate::link::{Files, NoFiles, Shelf};

/// Which game to play, and how it starts. Each method is like the command-line option of the same
/// name.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Setup {
    pub(crate) game: String,
    pub(crate) with: Vec<String>,
    pub(crate) options: Vec<(String, String)>,
    pub(crate) players: Option<usize>,
    pub(crate) seed: u64,
    pub(crate) stack: Option<String>,
    pub(crate) fen: Option<String>,
    pub(crate) staging: Staging,
}

/// What the engine adds to a setup for its own purposes. It is not saved.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Staging {
    /// The path of a test's file, from which `with` is looked up.
    pub from: Option<String>,
    /// Lines such as `white Ka1 Pb2`.
    pub armies: Vec<String>,
    /// Whether the gaps in the board are filled in.
    pub open_board: bool,
    /// Room for the pieces that were made under earlier rules.
    pub piece_room: usize,
    /// Whether every condition of the rules is noted when it holds.
    pub covered: bool,
    /// Whether it will only be counted or timed, so that it need not be able to tell or explain.
    pub is_unwatched: bool,
}

impl Setup {
    /// `game` is the name of a bundled game, such as `chess`, or a name that your [`Files`] finds.
    pub fn new(game: &str) -> Setup {
        Setup {
            game: game.into(),
            with: Vec::new(),
            options: Vec::new(),
            players: None,
            seed: 0,
            stack: None,
            fen: None,
            staging: Staging::default(),
        }
    }

    /// Adds a rule file on top. Later is newer.
    pub fn with(mut self, rule: &str) -> Setup {
        self.with.push(rule.into());
        self
    }

    /// Sets an option that the rules declare.
    pub fn set(mut self, option: &str, value: &str) -> Setup {
        self.options
            .push((option.trim().into(), value.trim().into()));
        self
    }

    /// The number of players, where the game allows a range.
    pub fn players(mut self, count: usize) -> Setup {
        self.players = Some(count);
        self
    }

    /// The same seed and moves always give the same game. It is 0 unless set.
    pub fn seed(mut self, seed: u64) -> Setup {
        self.seed = seed;
        self
    }

    /// Cards, separated by spaces, that are the top of the deck after its first shuffle.
    pub fn stack(mut self, cards: &str) -> Setup {
        self.stack = Some(cards.into());
        self
    }

    /// The position that a board game for two starts from.
    pub fn fen(mut self, fen: &str) -> Setup {
        self.fen = Some(fen.into());
        self
    }

    /// Starts a game made of bundled files.
    pub fn start(self) -> Result<Game, Error> {
        self.start_with(NoFiles)
    }

    /// Starts a game, looking in `files` before the bundled ones.
    pub fn start_with(self, files: impl Files + 'static) -> Result<Game, Error> {
        self.start_from(Shelf::default(), Arc::new(files))
    }

    pub(crate) fn start_from(self, mut shelf: Shelf, files: Arc<dyn Files>) -> Result<Game, Error> {
        let build = Build::checked(Build::link(&self, &[], &mut shelf, &*files)?, &self, &[])?;
        Game::begin(self, shelf, files, build)
    }
}
