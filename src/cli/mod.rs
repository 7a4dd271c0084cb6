//! The commands and the REPL. Nothing else touches files, the terminal or the clock.
//!
//! | Folder | Job |
//! |---|---|
//! | `arguments` | Reads the command line, and writes one that starts the same game |
//! | `commands` | Carries out each command but `play` |
//! | `repl` | Plays, with a person or with a program |
//! | `render` | Makes text, JSON and pages of the library's results |
//!
//! The files beside this one reach the outside world for all of those.

mod arguments;
mod commands;
pub mod disk;
mod interrupt;
mod output;
mod render;
mod repl;
mod watching;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use houserules::Error;
use houserules::words::printable;

use arguments::{Arguments, Command};
use output::{Done, Failure, complain};

/// The exit status for a wrong command line.
const USAGE_STATUS: u8 = 2;

/// Runs the `houserules` command.
pub fn main() -> ExitCode {
    let done = match Arguments::try_parse() {
        Ok(arguments) => run(arguments.command),
        Err(mistake) if mistake.use_stderr() => {
            // With standard error gone, there is nobody left to tell.
            write!(io::stderr(), "{}", printable(&mistake.to_string())).ok();
            return ExitCode::from(USAGE_STATUS);
        }
        Err(help) => help.print().map_err(Failure::from),
    };

    let Err(failure) = done else {
        return ExitCode::SUCCESS;
    };
    // Whoever was reading has seen enough.
    if failure.is_closed_pipe() {
        return ExitCode::SUCCESS;
    }
    match failure {
        Failure::Game(error) => complain(&error),
        Failure::Output(error) => complain(&Error::of_input(format!("cannot go on: {error}"))),
        Failure::Reported => {}
    }
    ExitCode::FAILURE
}

fn run(command: Option<Command>) -> Done {
    let Some(command) = command else {
        return ask_for_a_game();
    };
    match command {
        Command::Games => commands::games(),
        Command::Play(play) if play.json => repl::play_json(&play),
        Command::Play(play) => repl::play(&play),
        #[cfg(feature = "web")]
        Command::Serve(serve) => commands::serve(&serve),
        Command::New { file, from } => commands::new(&file, &from),
        Command::Check(check) => commands::check(&check),
        Command::Playtest(playtest) => commands::playtest(&playtest),
        Command::Diff(diff) => commands::diff(&diff),
        Command::Test(test) => commands::test(&test),
        Command::Pin(pin) => commands::pin(&pin),
        Command::Fmt(format) => commands::fmt(&format),
        #[cfg(feature = "lsp")]
        Command::Lsp { .. } => Ok(crate::lsp::serve()?),
        Command::Rules(rules) => commands::rules(&rules),
        Command::Perft {
            game,
            depth,
            divide,
        } => commands::perft(&game, depth.into(), divide),
        Command::Bench { game, games, json } => commands::bench(&game, games, json),
        Command::Bytecode { game, plain } => commands::bytecode(&game, plain),
        Command::Completions { shell } => commands::completions(shell),
    }
}

/// With no command, a person is asked what to play. A script has made a mistake.
fn ask_for_a_game() -> Done {
    if io::stdin().is_terminal() {
        return repl::lobby();
    }
    let kind = clap::error::ErrorKind::MissingSubcommand;
    let message = "name a command, such as `houserules play bastardo`";
    Arguments::command().error(kind, message).exit()
}
