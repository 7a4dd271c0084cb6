//! The options of `play`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::{Bots, Start, path_parser};

/// A saved game has started already.
pub const START_OF_GAME: [&str; 7] = ["game", "with", "set", "players", "seed", "stack", "fen"];

const SLOWEST_PACE: Duration = Duration::from_secs(60);

#[derive(Args)]
pub struct Play {
    /// A rule file, or the name of a bundled game
    #[arg(required_unless_present_any = ["load", "resume"])]
    pub game: Option<String>,
    /// Go on with a saved game
    #[arg(long, value_name = "FILE", value_parser = path_parser())]
    #[arg(conflicts_with_all = START_OF_GAME)]
    pub load: Option<PathBuf>,
    /// Go on with the last game that was played at a terminal
    #[arg(long, conflicts_with = "load", conflicts_with_all = START_OF_GAME)]
    pub resume: bool,
    /// Start from the position that a test sets up: "TITLE", or "FILE: TITLE"
    #[arg(long, value_name = "TEST", conflicts_with_all = ["load", "resume", "stack", "fen"])]
    pub from_test: Option<String>,
    /// Play with everything face up
    #[arg(long)]
    pub open: bool,
    /// How long a bot waits, in a game where people can break in [default: 0.6]
    #[arg(long, value_name = "SECONDS", value_parser = parse_pace)]
    pub pace: Option<Duration>,
    /// Answer each line with one of JSON. Every seat is yours, unless you ask for bots
    #[arg(long)]
    pub json: bool,
    /// With --json, show only what this seat may know
    #[arg(
        long = "as",
        value_name = "SEAT",
        requires = "json",
        conflicts_with = "open"
    )]
    pub seat: Option<String>,
    #[command(flatten)]
    pub players: Players,
    #[command(flatten)]
    pub start: Start,
}

/// Who plays.
#[derive(Args)]
#[group(skip)]
pub struct Players {
    /// The seats that people play: their names, `all` or `none` [default: the first]
    #[arg(long, value_name = "SEATS")]
    pub humans: Option<String>,
    /// What the people are called, in seat order. Without --humans, each takes a seat
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    pub names: Vec<String>,
    #[command(flatten)]
    pub bots: Bots,
}

pub fn parse_pace(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok();
    let pace = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let most = SLOWEST_PACE.as_secs();
    let pace = pace.filter(|pace| *pace <= SLOWEST_PACE);
    pace.ok_or_else(|| format!("write a number from 0 to {most}, as in 1.5"))
}
