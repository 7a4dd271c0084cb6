//! The command line.

mod bots;
mod command_line;
mod play;
mod playtest;
mod rule_sets;
#[cfg(feature = "web")]
mod serve;
mod start;
mod unused;

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, value_parser};

use super::disk::with_home;
pub use bots::Bots;
use command_line::CommandLine;
pub use command_line::quoted;
pub use play::{Play, Players};
pub use playtest::PlaytestArguments;
#[cfg(feature = "web")]
pub use serve::Serve;
pub use start::{Chosen, Start};

fn path_parser() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().map(|path| with_home(&path))
}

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
    /// Play in browsers, with a link for each friend
    #[cfg(feature = "web")]
    Serve(Serve),
    /// Start a variant, with one rule and one test
    New {
        /// The file to write
        #[arg(value_parser = path_parser())]
        file: PathBuf,
        /// The game to start from
        #[arg(long, value_name = "GAME")]
        from: String,
    },
    /// Judge a game, and each rule added to it
    Check(Check),
    /// Let bots play many games, and report on balance or compare rules
    Playtest(PlaytestArguments),
    /// Find a short game on which two rule sets part ways
    Diff(Diff),
    /// Run the `test` blocks of rule files
    Test(Test),
    /// Write tests that pin what a game's rules mean
    Pin(Pin),
    /// Lay rule files out in the one style
    Fmt(Format),
    /// Be a language server for an editor, on standard input and output
    #[cfg(feature = "lsp")]
    Lsp {
        /// Some editors add this. It changes nothing
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a game's rulebook
    Rules(RulesArguments),
    /// Count the sequences of whole turns
    Perft {
        #[command(flatten)]
        game: Chosen,
        /// How many turns to look ahead
        #[arg(value_parser = value_parser!(u16).range(..=1000))]
        depth: u16,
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
    /// Print a script that teaches a shell to complete these commands
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub game: Chosen,
    /// Fail on warnings too
    #[arg(long)]
    pub strict: bool,
    /// First correct the named files, wherever a slip has one likely meaning
    #[arg(long)]
    pub fix: bool,
    /// Check again whenever one of its files changes
    #[arg(long)]
    pub watch: bool,
    /// Write the findings as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct RulesArguments {
    /// Give only what differs from the game that this is a variant of
    #[arg(long)]
    pub changes: bool,
    /// Print it as Markdown
    #[arg(long, conflicts_with = "html")]
    pub markdown: bool,
    /// Write it as a page, to send or to print
    #[arg(long, value_name = "FILE", value_parser = path_parser())]
    pub html: Option<PathBuf>,
    /// Let --html write over a file that is not an earlier rulebook
    #[arg(long, requires = "html")]
    pub force: bool,
    /// Give the names that code calls the rules by, and how each move is typed
    #[arg(long, conflicts_with_all = ["markdown", "html"])]
    pub names: bool,
    #[command(flatten)]
    pub game: Chosen,
}

#[derive(Args)]
pub struct Diff {
    /// The rules as they were: a file, or the name of a bundled game
    pub a: String,
    /// The rules as they are now. Without it, A is compared with itself under the --with rules
    #[arg(required_unless_present = "with")]
    pub b: Option<String>,
    /// How many games to try [default: a few seconds' worth]
    #[arg(long, value_name = "N")]
    pub games: Option<u64>,
    /// Write the answer as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub start: Start,
}

#[derive(Args)]
pub struct Test {
    /// Rule files, folders of them, or bundled names [default: this folder]
    pub paths: Vec<String>,
    /// Compare the transcripts with those in this folder
    #[arg(long, value_name = "DIR", value_parser = path_parser())]
    pub snapshots: Option<PathBuf>,
    /// Write the transcripts instead
    #[arg(long, requires = "snapshots")]
    pub accept: bool,
    /// Show each changed snapshot, and ask whether to accept it
    #[arg(long, requires = "snapshots", conflicts_with_all = ["accept", "json"])]
    pub review: bool,
    /// Make small edits to the rules, and list those that no test notices
    #[arg(long, conflicts_with_all = ["accept", "review"])]
    pub mutants: bool,
    /// Write the results as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Pin {
    #[command(flatten)]
    pub game: Chosen,
    /// The file to write
    #[arg(value_parser = path_parser())]
    pub file: PathBuf,
    /// Write the summary as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Format {
    /// Rule files, folders of them, or `-` for standard input [default: this folder]
    pub paths: Vec<String>,
    /// Change nothing, and fail if a file is not laid out
    #[arg(long)]
    pub check: bool,
}
