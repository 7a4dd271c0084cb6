//! Which game to play, and how it starts.

use std::sync::Arc;

use super::Recipe;
use crate::game::{Error, Game};
use crate::link::{Files, NoFiles};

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
        Recipe::new(self, Arc::new(files)).start()
    }

    /// The name that was given to [`Setup::new`].
    pub fn game_name(&self) -> &str {
        &self.game
    }

    /// The options that were given to [`Setup::set`], each with its value.
    pub fn options(&self) -> &[(String, String)] {
        &self.options
    }

    /// The names that were given to [`Setup::with`], oldest first.
    pub fn added_files(&self) -> &[String] {
        &self.with
    }
}
