//! `houserules playtest`.

use std::path::Path;

use houserules::analysis::{Playtest, PlaytestGame, PlaytestReport};
use houserules::words::{Detail, Plain, picture, printable};
use houserules::{Cancel, Error, Game, LogMark, Viewer};

use serde::Serialize;

use crate::cli::arguments::PlaytestArguments;
use crate::cli::output::{Done, Failure, page_width, progress_bar, say, say_json, warn};
use crate::cli::render::{is_playtest_page, playtest_page, playtest_text};
use crate::cli::{disk, interrupt};

const PROGRESS_LEGEND: &str =
    "{human_pos}/{human_len} games, {eta} left. Ctrl-C reports those so far.";

/// A script that tries several bots with one `--level` may read both streams as one, so with
/// `--json` the warnings are a field.
#[derive(Serialize)]
struct JsonWithWarnings<T> {
    #[serde(flatten)]
    result: T,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

pub fn playtest(arguments: &PlaytestArguments) -> Done {
    let mut game = arguments.game.start()?;
    arguments.bots.check_count(&game)?;
    if !arguments.json {
        for warning in arguments.warnings() {
            warn(&warning);
        }
    }
    if let Some(number) = arguments.replay {
        return show_game(arguments, &game, number);
    }

    // It is better to hear of a bad path now than after the last game.
    if let Some(path) = &arguments.html {
        check_page_path(path, arguments.force)?;
    }
    let report = run_with_progress(arguments, &game)?;

    let again = arguments.command();
    let mut text = playtest_text(&report, page_width());
    text += &format!("\nTo see game N: {again} --replay N\n");
    let mut written = Ok(());
    if let Some(path) = &arguments.html {
        written = write_page(path, &report, &mut game, arguments);
        if written.is_ok() {
            text += &format!("Wrote {}.\n", path.display());
        }
    }

    // The figures are given even if the page could not be written.
    let said = if arguments.json {
        say_with_warnings(&report, arguments)
    } else {
        say(&printable(&text))
    };
    written?;
    said
}

fn say_with_warnings(result: impl Serialize, arguments: &PlaytestArguments) -> Done {
    let warnings = arguments.warnings();
    say_json(&JsonWithWarnings { result, warnings })
}

fn check_page_path(path: &Path, is_forced: bool) -> Result<(), Error> {
    let may_go = is_forced || is_playtest_page(&disk::opening_of(path));
    if let Err(error) = disk::spare(path, may_go) {
        return Err(error.with_hint("choose another name, or add --force to write over it"));
    }
    disk::check_writable(path)
}

fn playtest_for(arguments: &PlaytestArguments) -> Playtest {
    let mut playtest = Playtest::new(arguments.games())
        .bots(&arguments.bots.kinds())
        .rotate(arguments.rotate);
    if let Some(playouts) = arguments.bots.playouts() {
        playtest = playtest.playouts(playouts);
    }
    if let Some(jobs) = arguments.jobs {
        playtest = playtest.threads(jobs.into());
    }
    playtest
}

fn run_with_progress(
    arguments: &PlaytestArguments,
    game: &Game,
) -> Result<PlaytestReport, Failure> {
    let cancel = interrupt::as_cancel()?;
    let bar = progress_bar(arguments.games(), PROGRESS_LEGEND)?;
    let report = playtest_for(arguments).run(game, &cancel, || bar.inc(1));
    bar.finish_and_clear();
    report.map_err(|error| with_command(error, arguments))
}

/// Gives a fault the command that shows the game in which it was met.
fn with_command(error: Error, arguments: &PlaytestArguments) -> Failure {
    Failure::Game(error.with_command(|replay| arguments.game.command_for(replay)))
}

fn write_page(
    path: &Path,
    report: &PlaytestReport,
    game: &mut Game,
    arguments: &PlaytestArguments,
) -> Result<(), Error> {
    if report.games == 0 {
        let path = path.display();
        return Err(Error::of_input(format!(
            "no game had ended, so {path} was not written"
        )));
    }
    // Something else may have been put there while the games were played.
    check_page_path(path, arguments.force)?;

    // A fault in what the rules `show` costs the page its map of the board, but not its figures.
    let board = game.seat_view(Viewer::All).map(|view| view.board).ok();
    disk::write(
        path,
        &playtest_page(report, board.as_ref(), &arguments.command()),
    )
}

fn show_game(arguments: &PlaytestArguments, game: &Game, number: u64) -> Done {
    let played = playtest_for(arguments).replay(game, number, &Cancel::default());
    let PlaytestGame {
        mut game,
        mut replay,
        ..
    } = played.map_err(|error| with_command(error, arguments))?;
    let command = arguments.game.command_for(&replay);
    if arguments.json {
        replay.command = Some(command);
        return say_with_warnings(&replay, arguments);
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
