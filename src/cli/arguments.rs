//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};

use super::disk::Disk;
use crate::bots::{Kind, LEVELS, Lineup};
use crate::game::{Error, Game, Setup};
use crate::link::Files;
use crate::model::{Problem, Replay, counted};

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
    /// Start a variant, with one rule and one test
    New {
        /// The file to write
        file: PathBuf,
        /// The game to start from
        #[arg(long, value_name = "GAME")]
        from: String,
    },
    /// Judge a game, and each rule added to it
    Check(Check),
    /// Let bots play many games, and report on balance
    Playtest(PlaytestArguments),
    /// Find a short game on which two rule sets part ways
    Diff(Diff),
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
pub struct Check {
    #[command(flatten)]
    pub game: Chosen,
    /// Fail on warnings too
    #[arg(long)]
    pub strict: bool,
    /// Check again whenever one of its files changes
    #[arg(long)]
    pub watch: bool,
    /// Write the findings as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct PlaytestArguments {
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u64).range(1..))]
    pub games: u64,
    /// How many games to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// Move the bots one seat along with each game
    #[arg(long)]
    pub rotate: bool,
    /// Also write the report as a page, with charts
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Write the figures as JSON
    #[arg(long)]
    pub json: bool,
    /// Show the game with this number, counted from 0, and no report
    #[arg(long, value_name = "N", conflicts_with = "html")]
    pub replay: Option<u64>,
    #[command(flatten)]
    pub bots: Bots,
    #[command(flatten)]
    pub game: Chosen,
}

#[derive(Args, Default)]
pub struct Bots {
    /// The bots, in seat order; the last takes the seats that are left [default: search, but greedy in a playtest]
    #[arg(long, value_name = "KIND,...", value_delimiter = ',', ignore_case = true)]
    bots: Vec<Kind>,
    /// How hard `search` thinks, from 1 to 5 [default: 4, but 3 in a playtest]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=LEVELS.len() as i64))]
    level: Option<u8>,
    /// The same, as a number of playouts for each move
    #[arg(long, value_name = "N", conflicts_with = "level", value_parser = value_parser!(u32).range(1..=10_000_000))]
    playouts: Option<u32>,
}

impl ValueEnum for Kind {
    fn value_variants<'a>() -> &'a [Kind] {
        &Kind::ALL
    }

    fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
        Some(self.name().into())
    }
}

impl Bots {
    /// `kind` and `level` are for when the user has given none.
    pub fn lineup(&self, game: &Game, kind: Kind, level: u8) -> Result<Lineup, Error> {
        if self.bots.len() > game.seats().len() {
            let problem = Problem::new(format!(
                "there are {} for {}",
                counted(self.bots.len(), "bot"),
                counted(game.seats().len(), "seat")
            ));
            return Err(problem.hint("give one for each seat at most").into());
        }
        let kinds = if self.bots.is_empty() { vec![kind] } else { self.bots.clone() };
        Ok(Lineup { kinds, playouts: self.playouts.unwrap_or(LEVELS[usize::from(self.level.unwrap_or(level)) - 1]) })
    }
}

impl PlaytestArguments {
    /// The command that plays the same games.
    pub fn command(&self) -> String {
        let Bots { bots, level, playouts } = &self.bots;
        let bots = Some(Vec::from_iter(bots.iter().map(|kind| kind.name())).join(",")).filter(|kinds| !kinds.is_empty());
        let more = flags([
            ("--bots", bots),
            ("--level", level.map(|it| it.to_string())),
            ("--playouts", playouts.map(|it| it.to_string())),
        ]);
        format!(
            "houserules playtest {}{}{more}{}",
            quoted(&self.game.game),
            self.game.start.flags(),
            if self.rotate { " --rotate" } else { "" }
        )
    }
}

pub fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into()
}

fn flags<'f>(flags: impl IntoIterator<Item = (&'f str, Option<String>)>) -> String {
    flags.into_iter().filter_map(|(flag, value)| Some(format!(" {flag} {}", quoted(&value?)))).collect()
}

#[derive(Args)]
pub struct Diff {
    /// The rules as they were: a file, or the name of a bundled game
    a: String,
    /// The rules as they are now. Without it, A is compared with itself under the --with rules
    #[arg(required_unless_present = "with")]
    b: Option<String>,
    /// How many games to try [default: a few seconds' worth]
    #[arg(long, value_name = "N")]
    pub games: Option<u64>,
    /// Write the answer as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    start: Start,
}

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
    #[arg(skip)]
    is_unwatched: bool,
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
    pub bots: Bots,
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
        self.game_with(name, seed, Disk)
    }

    fn game_with(&self, name: &str, seed: u64, files: impl Files + 'static) -> Result<Game, Error> {
        let mut setup = Setup {
            with: self.with.clone(),
            players: self.players,
            stack: self.stack.clone(),
            fen: self.fen.clone(),
            ..Setup::new(name)
        };
        setup.staging.is_unwatched = self.is_unwatched;
        let setup = self.set.iter().fold(setup.seed(self.seed.unwrap_or(seed)), |setup, (name, value)| setup.set(name, value));
        self.played(setup.start_with(files)?)
    }

    /// As it would be typed.
    fn flags(&self) -> String {
        let with = self.with.iter().map(|rule| ("--with", Some(rule.clone())));
        flags(with.chain(self.set.iter().map(|(name, value)| ("--set", Some(format!("{name}={value}"))))).chain([
            ("--players", self.players.map(|count| count.to_string())),
            ("--stack", self.stack.clone()),
            ("--fen", self.fen.clone()),
            ("--seed", self.seed.map(|seed| seed.to_string())),
            ("--moves", self.moves.clone()),
        ]))
    }

    pub fn played(&self, mut game: Game) -> Result<Game, Error> {
        game.play_all(self.moves.as_deref().unwrap_or_default()).map_err(|error| error.within("in --moves"))?;
        Ok(game)
    }
}

impl Chosen {
    pub fn start(&self) -> Result<Game, Error> {
        self.start_with(Disk)
    }

    /// For counting and timing. Only typed moves need more.
    pub fn start_unwatched(&self) -> Result<Game, Error> {
        Start { is_unwatched: self.start.moves.is_none(), ..self.start.clone() }.game(&self.game, 0)
    }

    pub fn start_with(&self, files: impl Files + 'static) -> Result<Game, Error> {
        self.start.game_with(&self.game, 0, files)
    }

    pub fn label(&self) -> String {
        self.start.with.iter().fold(self.game.clone(), |label, rule| format!("{label} with {rule}"))
    }

    /// The command that opens the REPL at the end of a game of these rules.
    pub fn command_for(&self, game: &Game, replay: &Replay) -> String {
        let as_set_up = |value: &Option<String>| value.clone().filter(|_| replay.is_as_set_up);
        let moves = Vec::from_iter(as_set_up(&self.start.moves).into_iter().chain(replay.moves.clone())).join("; ");
        let start = Start {
            with: game.setup.with.iter().take(replay.additions).cloned().collect(),
            seed: Some(replay.seed),
            stack: as_set_up(&self.start.stack),
            fen: as_set_up(&self.start.fen),
            moves: Some(moves).filter(|moves| !moves.is_empty()),
            ..self.start.clone()
        };
        format!("houserules play {} --open --humans all{}", quoted(&game.setup.game), start.flags())
    }
}

impl Diff {
    /// The options hold for both, but for `--with` where both sides would then be the same.
    pub fn sides(&self) -> [Chosen; 2] {
        let b = self.b.clone().unwrap_or(self.a.clone());
        let with = if b == self.a { Vec::new() } else { self.start.with.clone() };
        [
            Chosen { game: self.a.clone(), start: Start { with, ..self.start.clone() } },
            Chosen { game: b, start: self.start.clone() },
        ]
    }
}
