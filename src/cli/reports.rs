//! The commands that answer a question and stop.

use std::path::Path;
use std::time::Instant;

use serde_json::json;

use super::disk;
use super::output::{Done, say};
use super::starting::{Chosen, Start, quoted};
use crate::analysis::{self, Bench, BenchTotals};
use crate::game::Error;
use crate::link::short_name;
use crate::model::{Problem, counted, limits, printable};

pub fn games() -> String {
    let catalogue = crate::link::catalogue();
    let width = catalogue
        .iter()
        .map(|(name, _)| name.len())
        .max()
        .unwrap_or(0);
    catalogue
        .iter()
        .map(|(name, words)| format!("{name:width$}  {words}\n"))
        .collect()
}

/// By their short names.
pub fn house_rules() -> String {
    let names = crate::link::house_rules();
    let rules = crate::link::catalogue()
        .into_iter()
        .filter(|(name, _)| names.contains(name));
    rules
        .map(|(name, words)| format!("{:22}  {words}\n", short_name(name)))
        .collect()
}

pub fn new(file: &Path, from: &str) -> Done {
    let file = &if file.extension().is_some() {
        file.into()
    } else {
        file.with_extension("rules")
    };
    if file.exists() {
        return Err(Error::from(
            Problem::new(format!("{} is there already", file.display()))
                .hint("choose another name"),
        )
        .into());
    }
    let mut game = Start::default().game(from, 0)?;
    let name = file
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .replace(['-', '_'], " ")
        .replace(['"', '“', '”', '{', '}', '\\'], "");
    let title = String::from_iter(
        name.chars()
            .take(1)
            .flat_map(char::to_uppercase)
            .chain(name.chars().skip(1)),
    );
    let text = analysis::starter(
        &mut game,
        &printable(&title),
        &disk::name_for_use(from, file),
    )?;
    disk::write(file, &text)?;
    let file = quoted(&file.to_string_lossy());
    say(&printable(&format!(
        "Wrote {file}. Edit it, and then:
  houserules check {file}
  houserules test {file}
  houserules play {file}"
    )))
}

pub fn perft(chosen: &Chosen, depth: usize, divide: bool) -> Done {
    let game = chosen.start()?;
    if depth == 0 {
        return say("1");
    }
    let mut counts = analysis::perft(&game, depth)?;
    counts.sort();
    if divide {
        counts
            .iter()
            .try_for_each(|(first, count)| say(&format!("{first}: {count}")))?;
    }
    say(&counts
        .iter()
        .map(|(_, count)| count)
        .sum::<u64>()
        .to_string())
}

pub fn bench(chosen: &Chosen, games: u64, as_json: bool) -> Done {
    let mut bench = Bench::new(&chosen.start()?)?;
    let clock = Instant::now();
    let tally = bench.play(games)?;
    let seconds = clock.elapsed().as_secs_f64();
    let per_move = tally.instructions as f64 / tally.moves.max(1) as f64;
    if as_json {
        let BenchTotals {
            moves, unfinished, ..
        } = tally;
        let figures = json!({ "games": games, "moves": moves, "seconds": seconds, "unfinished": unfinished, "instructions_per_move": per_move });
        return say(&figures.to_string());
    }
    let rate = tally.moves as f64 / seconds.max(1e-9) / 1e6;
    say(&format!(
        "{}, {} in {seconds:.3} s: {rate:.2} million moves a second",
        counted(games as usize, "game"),
        counted(tally.moves as usize, "move")
    ))?;
    if tally.unfinished > 0 {
        say(&format!(
            "{} unfinished after {} moves in one round",
            tally.unfinished,
            limits::BOT_MOVES
        ))?;
    }
    say(&format!("{per_move:.1} instructions a move"))
}
