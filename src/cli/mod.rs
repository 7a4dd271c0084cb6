//! The commands and the REPL. Nothing else touches files, the terminal or the clock.

mod arguments;
mod checking;
mod differing;
mod disk;
mod histogram;
mod interrupt;
mod output;
mod page;
mod playtesting;
mod repl;
mod reports;
mod shells;
mod starting;
mod testing;
mod watching;

use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use arguments::{Arguments, Command};
use output::{Done, Failure};

/// Runs the `houserules` command.
pub fn main() -> ExitCode {
    let done = match Arguments::try_parse() {
        Ok(arguments) => run(arguments.command),
        Err(mistake) if mistake.use_stderr() => {
            write!(
                std::io::stderr(),
                "{}",
                crate::model::printable(&mistake.to_string())
            )
            .ok();
            return ExitCode::from(2);
        }
        Err(help) => help.print().map_err(Failure::from),
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading has seen enough.
        Err(Failure::Output(error)) if error.kind() == std::io::ErrorKind::BrokenPipe => {
            ExitCode::SUCCESS
        }
        Err(failure) => {
            match failure {
                Failure::Game(error) => output::complain(&error),
                Failure::Output(error) => output::complain(
                    &crate::model::Problem::new(format!("cannot go on: {error}")).into(),
                ),
                Failure::Reported => {}
            }
            ExitCode::FAILURE
        }
    }
}

fn run(command: Option<Command>) -> Done {
    match command {
        None if std::io::stdin().is_terminal() => repl::lobby(),
        None => Arguments::command()
            .error(
                clap::error::ErrorKind::MissingSubcommand,
                "name a command, such as `houserules play bastardo`",
            )
            .exit(),
        Some(Command::Games) => output::say_fitted(&reports::games()),
        Some(Command::Play(play)) if play.json => repl::play_json(&play),
        Some(Command::Play(play)) => repl::play(&play),
        Some(Command::New { file, from }) => reports::new(&file, &from),
        Some(Command::Check(check)) => checking::check(&check),
        Some(Command::Playtest(playtest)) => playtesting::playtest(&playtest),
        Some(Command::Diff(diff)) => differing::diff(&diff),
        Some(Command::Test(test)) => testing::test(&test),
        Some(Command::Rules { game }) => {
            output::say_fitted(&game.start()?.rulebook(output::page_width())?)
        }
        Some(Command::Perft {
            game,
            depth,
            divide,
        }) => reports::perft(&game, depth.into(), divide),
        Some(Command::Bench { game, games, json }) => reports::bench(&game, games, json),
        Some(Command::Bytecode { game, plain }) => {
            output::say(&crate::analysis::listing(&game.start()?, plain)?)
        }
        Some(Command::Completions { shell }) => output::say(&shells::completions(shell)),
    }
}
