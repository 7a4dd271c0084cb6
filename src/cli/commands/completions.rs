//! `houserules completions`.

use clap::builder::PossibleValuesParser;
use clap::{Arg, CommandFactory, ValueHint};
use clap_complete::Shell;
use houserules::bundled::{catalogue, short_name};

use crate::cli::arguments::Arguments;
use crate::cli::output::{Done, say};

/// The bundled names that an argument can be completed with.
#[derive(Default)]
struct CompletionNames {
    games: Vec<&'static str>,
    /// What can be added to a game: any file by its full name, or a house rule by its short one.
    additions: Vec<&'static str>,
}

pub fn completions(shell: Shell) -> Done {
    let names = bundled_names();
    let teach = |argument| with_completions(argument, shell, &names);
    let mut command = Arguments::command().mut_subcommands(|command| command.mut_args(teach));

    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "houserules", &mut script);
    let mut script = String::from_utf8_lossy(&script).into_owned();
    if shell == Shell::Bash {
        // Our function takes the place of the generated one, and calls it.
        script = script.replacen("_houserules()", "_houserules_words()", 1);
        script += include_str!("completions.bash");
    }
    say(&script)
}

fn bundled_names() -> CompletionNames {
    let mut names = CompletionNames::default();
    let mut short_names = Vec::new();
    for entry in catalogue() {
        names.additions.push(entry.name);
        if entry.is_house_rule {
            short_names.push(short_name(entry.name));
        } else {
            names.games.push(entry.name);
        }
    }
    names.additions.append(&mut short_names);
    names
}

/// The real parser is never told the bundled names, because it must take any path too.
fn with_completions(argument: Arg, shell: Shell, names: &CompletionNames) -> Arg {
    let offered = match argument.get_id().as_str() {
        "game" | "a" | "b" | "from" => &names.games,
        "with" => &names.additions,
        "paths" => return argument.value_hint(ValueHint::AnyPath),
        _ => return argument,
    };
    // Where names are listed, zsh and fish offer no files.
    if shell == Shell::Bash {
        argument.value_parser(PossibleValuesParser::new(offered))
    } else {
        argument.value_hint(ValueHint::AnyPath)
    }
}
