//! The options of `serve`.

use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgGroup, Args};

use super::play::{START_OF_GAME, parse_pace};
use super::{Players, Start, path_parser};
use crate::web::PublicUrl;

/// The options that are about the table which is opened at once.
const OF_A_TABLE: [&str; 14] = [
    "open", "pace", "humans", "names", "bots", "level", "playouts", "with", "set", "players",
    "seed", "stack", "fen", "moves",
];

#[derive(Args)]
#[command(group = ArgGroup::new("table").args(["game", "load", "resume"]))]
#[command(group = ArgGroup::new("of_a_table").args(OF_A_TABLE).multiple(true).requires("table"))]
pub struct Serve {
    /// A rule file, or the name of a bundled game, to open a table for at once
    pub game: Option<String>,
    /// The port to listen on; 0 picks one
    #[arg(long, value_name = "N", default_value_t = 4747)]
    pub port: u16,
    /// Let other devices on the local network in
    #[arg(long)]
    pub lan: bool,
    /// The public address, behind a reverse proxy
    #[arg(long, value_parser = PublicUrl::parse)]
    pub url: Option<PublicUrl>,
    /// Where tables are kept [default: in your data folder]
    #[arg(long, value_name = "DIR", value_parser = path_parser())]
    pub data: Option<PathBuf>,
    /// Print the links as one line of JSON
    #[arg(long)]
    pub json: bool,
    /// Open a table with a saved game
    #[arg(long, value_name = "FILE", value_parser = path_parser())]
    #[arg(conflicts_with_all = START_OF_GAME)]
    pub load: Option<PathBuf>,
    /// Open a table with the last game that was played at a terminal
    #[arg(long, conflicts_with_all = START_OF_GAME)]
    pub resume: bool,
    /// Play with everything face up
    #[arg(long)]
    pub open: bool,
    /// How long a bot waits before it acts [default: 0.8]
    #[arg(long, value_name = "SECONDS", value_parser = parse_pace)]
    pub pace: Option<Duration>,
    #[command(flatten)]
    pub players: Players,
    #[command(flatten)]
    pub start: Start,
}
