//! `houserules playtest --replay`.

use std::slice;

use houserules::analysis::PlaytestGame;
use houserules::words::{Detail, Plain, picture};
use houserules::{Cancel, Game, LogMark, Viewer};

use super::{JsonWithWarnings, with_command};
use crate::cli::arguments::{Chosen, PlaytestArguments};
use crate::cli::output::{Done, say, say_json};

pub fn show_game(arguments: &PlaytestArguments, chosen: &Chosen, game: &Game, number: u64) -> Done {
    let played = arguments
        .playtest()
        .replay(game, number, &Cancel::default());
    let PlaytestGame {
        mut game,
        mut replay,
        ..
    } = played.map_err(|error| with_command(error, slice::from_ref(chosen)))?;
    let command = chosen.command_for(&replay);
    if arguments.json {
        replay.command = Some(command);
        return say_json(&JsonWithWarnings {
            result: replay,
            warnings: &arguments.warnings(),
        });
    }

    let narrator = game.narrator();
    let mut lines = Vec::new();
    for entry in game.log_since(LogMark::default(), Viewer::All) {
        lines.extend(narrator.transcript(&entry, Detail::Table));
    }
    let story = lines.join("\n");

    let view = game.seat_view(Viewer::All)?;
    let position = picture(&view, &narrator, &Plain);
    let result = match &view.winners {
        Some(winners) => narrator.result(winners),
        None => "The game is unfinished.".into(),
    };
    say(&format!(
        "{story}\n\n{position}\n{result}\n\nTo open it in the REPL: {command}"
    ))
}
