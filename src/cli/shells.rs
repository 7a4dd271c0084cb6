//! `houserules completions`.

use clap::builder::PossibleValuesParser;
use clap::{Arg, CommandFactory};
use clap_complete::Shell;

use super::arguments::Arguments;
use crate::link::{catalogue, house_rules, short_name};

/// The bundled names are offered only here, for the parser must take any path too.
pub fn completions(shell: Shell) -> String {
    let (names, house) = (
        Vec::from_iter(catalogue().into_iter().map(|(name, _)| name)),
        house_rules(),
    );
    let games = Vec::from_iter(names.iter().copied().filter(|name| !house.contains(name)));
    let rules = Vec::from_iter(names.into_iter().chain(house.into_iter().map(short_name)));
    let knowing = |argument: Arg| match argument.get_id().as_str() {
        // Where names are listed, zsh and fish offer no files.
        "game" | "a" | "b" | "from" if shell == Shell::Bash => {
            argument.value_parser(PossibleValuesParser::new(&games))
        }
        "with" if shell == Shell::Bash => argument.value_parser(PossibleValuesParser::new(&rules)),
        "game" | "a" | "b" | "from" | "with" | "paths" => {
            argument.value_hint(clap::ValueHint::AnyPath)
        }
        _ => argument,
    };
    let (mut command, mut script) = (
        Arguments::command().mut_subcommands(|command| command.mut_args(knowing)),
        Vec::new(),
    );
    clap_complete::generate(shell, &mut command, "houserules", &mut script);
    String::from_utf8_lossy(&script).into()
}
