//! The options that say which game is meant and how it starts: from words to a game, and back.

use clap::Args;

use super::disk::Disk;
use crate::game::{Error, Game, Setup};
use crate::link::Files;
use crate::model::Replay;

#[derive(Args)]
pub struct Chosen {
    /// A rule file, or the name of a bundled game
    game: String,
    #[command(flatten)]
    start: Start,
}

#[derive(Args, Clone, Default)]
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

fn setting(text: &str) -> Result<(String, String), String> {
    let (name, value) = text
        .split_once('=')
        .ok_or("write it as NAME=VALUE, as in first=black")?;
    Ok((name.into(), value.into()))
}

impl Start {
    /// `seed` is for when the user has given none.
    pub fn game(&self, name: &str, seed: u64) -> Result<Game, Error> {
        self.game_with(name, seed, Disk)
    }

    fn game_with(&self, name: &str, seed: u64, files: impl Files + 'static) -> Result<Game, Error> {
        let setup = Setup {
            with: self.with.clone(),
            players: self.players,
            stack: self.stack.clone(),
            fen: self.fen.clone(),
            ..Setup::new(name)
        };
        let setup = self.set.iter().fold(
            setup.seed(self.seed.unwrap_or(seed)),
            |setup, (name, value)| setup.set(name, value),
        );
        self.played(setup.start_with(files)?)
    }

    /// The options hold for both games, but for `--with` where the two would then be the same.
    pub fn sides(&self, a: &str, b: &str) -> [Chosen; 2] {
        let with = if a == b {
            Vec::new()
        } else {
            self.with.clone()
        };
        [
            Chosen {
                game: a.into(),
                start: Start {
                    with,
                    ..self.clone()
                },
            },
            Chosen {
                game: b.into(),
                start: self.clone(),
            },
        ]
    }

    fn flags(&self) -> String {
        let with = self.with.iter().map(|rule| ("--with", Some(rule.clone())));
        flags(
            with.chain(
                self.set
                    .iter()
                    .map(|(name, value)| ("--set", Some(format!("{name}={value}")))),
            )
            .chain([
                ("--players", self.players.map(|count| count.to_string())),
                ("--stack", self.stack.clone()),
                ("--fen", self.fen.clone()),
                ("--seed", self.seed.map(|seed| seed.to_string())),
                ("--moves", self.moves.clone()),
            ]),
        )
    }

    pub fn played(&self, mut game: Game) -> Result<Game, Error> {
        game.play_script(self.moves.as_deref().unwrap_or_default())
            .map_err(|error| error.within("in --moves"))?;
        Ok(game)
    }
}

impl Chosen {
    pub fn start(&self) -> Result<Game, Error> {
        self.start_with(Disk)
    }

    pub fn start_with(&self, files: impl Files + 'static) -> Result<Game, Error> {
        self.start.game_with(&self.game, 0, files)
    }

    /// As it would be typed.
    pub fn words(&self) -> String {
        format!("{}{}", quoted(&self.game), self.start.flags())
    }

    pub fn label(&self) -> String {
        self.start
            .with
            .iter()
            .fold(self.game.clone(), |label, rule| {
                format!("{label} with {rule}")
            })
    }

    /// The command that opens the REPL at the end of a game of these rules.
    pub fn command_for(&self, game: &Game, replay: &Replay) -> String {
        let as_set_up = |value: &Option<String>| value.clone().filter(|_| replay.is_as_set_up);
        let moves = Vec::from_iter(
            as_set_up(&self.start.moves)
                .into_iter()
                .chain(replay.moves.clone()),
        )
        .join("; ");
        let start = Start {
            with: game
                .setup()
                .with
                .iter()
                .take(replay.additions)
                .cloned()
                .collect(),
            seed: Some(replay.seed),
            stack: as_set_up(&self.start.stack),
            fen: as_set_up(&self.start.fen),
            moves: Some(moves).filter(|moves| !moves.is_empty()),
            ..self.start.clone()
        };
        format!(
            "houserules play {} --open --humans all{}",
            quoted(&game.build().recipe.setup.game),
            start.flags()
        )
    }
}

pub fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into()
}

pub fn flags<'f>(flags: impl IntoIterator<Item = (&'f str, Option<String>)>) -> String {
    flags
        .into_iter()
        .filter_map(|(flag, value)| Some(format!(" {flag} {}", quoted(&value?))))
        .collect()
}
