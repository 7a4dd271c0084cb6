//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use super::disk::Disk;
use crate::game::{Error, Game, Setup};

/// Write, play and test board and card games in a small rule language.
#[derive(Parser)]
#[command(name = "houserules", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// List the bundled games and house rules
    Games,
    /// Play a game
    Play(Play),
    /// Compile a game, and try it out
    Check {
        #[command(flatten)]
        game: Chosen,
        /// Fail on warnings too
        #[arg(long)]
        strict: bool,
        /// Write the findings as JSON
        #[arg(long)]
        json: bool,
    },
    /// Run the `test` blocks of rule files
    Test(Test),
    /// Print a game's rulebook
    Rules {
        #[command(flatten)]
        game: Chosen,
    },
    /// Count the sequences of whole turns
    Perft {
        #[command(flatten)]
        game: Chosen,
        /// How many turns to look ahead
        depth: usize,
        /// Split the count by first move
        #[arg(long)]
        divide: bool,
    },
    /// Time uniformly random games on one thread
    Bench {
        #[command(flatten)]
        game: Chosen,
        /// How many games to play
        #[arg(long, value_name = "N", default_value_t = 1000)]
        games: u64,
        /// Write the figures as JSON
        #[arg(long)]
        json: bool,
    },
    /// Print the compiled program beside its source lines
    Bytecode {
        #[command(flatten)]
        game: Chosen,
        /// Switch the optimiser off
        #[arg(long)]
        plain: bool,
    },
}

#[derive(Args)]
pub struct Chosen {
    /// A rule file, or the name of a bundled game
    game: String,
    #[command(flatten)]
    start: Start,
}

#[derive(Args, Default)]
#[command(next_help_heading = "How the game starts")]
pub struct Start {
    /// Add a rule file on top; later is newer
    #[arg(long, value_name = "RULE")]
    with: Vec<String>,
    /// Set an option that the rules declare
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,
    /// The number of players, where the game allows a range
    #[arg(long, value_name = "N")]
    players: Option<usize>,
    /// The same seed and moves give the same game
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The top of the deck after its first shuffle, as in "Qd 7h"
    #[arg(long, value_name = "CARDS")]
    stack: Option<String>,
    /// Start a board game for two from this position
    #[arg(long)]
    fen: Option<String>,
    /// Play these first, as in "e2e4; e7e5"
    #[arg(long)]
    pub moves: Option<String>,
}

#[derive(Args)]
pub struct Play {
    /// A rule file, or the name of a bundled game
    #[arg(required_unless_present = "load")]
    pub game: Option<String>,
    /// Go on with a saved game
    #[arg(long, value_name = "FILE", conflicts_with_all = ["game", "with", "set", "players", "seed", "stack", "fen"])]
    pub load: Option<PathBuf>,
    /// The seats that people play: names, `all` or `none` [default: the first]
    #[arg(long, value_name = "SEATS")]
    pub humans: Option<String>,
    /// Play with everything face up
    #[arg(long)]
    pub open: bool,
    /// Play every seat from standard input, and answer each line with one of JSON
    #[arg(long)]
    pub json: bool,
    /// With --json, show only what this seat may know
    #[arg(long = "as", value_name = "SEAT", requires = "json", conflicts_with = "open")]
    pub seat: Option<String>,
    #[command(flatten)]
    pub start: Start,
}

#[derive(Args)]
pub struct Test {
    /// Rule files, folders of them, or bundled names [default: this folder]
    pub paths: Vec<String>,
    /// Compare the transcripts with those in this folder
    #[arg(long, value_name = "DIR")]
    pub snapshots: Option<PathBuf>,
    /// Write the transcripts instead
    #[arg(long, requires = "snapshots")]
    pub accept: bool,
    /// Write the results as JSON
    #[arg(long)]
    pub json: bool,
}

fn setting(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE, as in first=black")?;
    Ok((name.into(), value.into()))
}

impl Start {
    /// `seed` is for when the user has given none.
    pub fn game(&self, name: &str, seed: u64) -> Result<Game, Error> {
        let setup = Setup {
            with: self.with.clone(),
            players: self.players,
            stack: self.stack.clone(),
            fen: self.fen.clone(),
            ..Setup::new(name)
        };
        let setup = self.set.iter().fold(setup.seed(self.seed.unwrap_or(seed)), |setup, (name, value)| setup.set(name, value));
        self.played(setup.start_with(Disk)?)
    }

    pub fn played(&self, mut game: Game) -> Result<Game, Error> {
        game.play_all(self.moves.as_deref().unwrap_or_default()).map_err(|error| error.within("in --moves"))?;
        Ok(game)
    }
}

impl Chosen {
    pub fn start(&self) -> Result<Game, Error> {
        self.start.game(&self.game, 0)
    }
}
