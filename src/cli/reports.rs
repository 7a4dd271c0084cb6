//! The commands that answer a question and stop.

use std::time::Instant;

use serde_json::{Value, json};

use super::arguments::Chosen;
use super::output::{Done, Failure, complain, say};
use crate::analysis::{self, Bench, Tally};
use crate::game::Error;
use crate::link::short_name;
use crate::model::{counted, limits, printable};

pub fn games() -> String {
    let catalogue = analysis::catalogue();
    let width = catalogue.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    catalogue.iter().map(|(name, words)| format!("{name:width$}  {words}\n")).collect()
}

/// By their short names.
pub fn house_rules() -> String {
    let names = crate::link::house_rules();
    let rules = analysis::catalogue().into_iter().filter(|(name, _)| names.contains(name));
    rules.map(|(name, words)| format!("{:22}  {words}\n", short_name(name))).collect()
}

pub fn findings(error: &Error) -> Vec<Value> {
    let finding = |(problem, place): (&crate::model::Problem, Option<(&str, usize, usize)>)| {
        json!({
            "severity": if problem.is_error() { "error" } else { "warning" },
            "message": problem.message,
            "hint": problem.hint,
            "file": place.map(|place| place.0),
            "line": place.map(|place| place.1),
            "column": place.map(|place| place.2),
        })
    };
    error.problems().map(finding).collect()
}

pub fn check(chosen: &Chosen, strict: bool, as_json: bool) -> Done {
    let checked = chosen.start().and_then(|game| analysis::try_out(&game).map(|()| game));
    let (verdict, problems) = match checked {
        Ok(game) => {
            let warnings = &game.build.warnings;
            let verdict =
                format!("{}: no errors in {}.", printable(game.title()), counted(game.components().rules.len(), "rule"));
            (
                (warnings.is_empty() || !strict).then_some(verdict),
                (!warnings.is_empty()).then(|| Error::new(warnings.clone(), &game.build.set.sources)),
            )
        }
        Err(error) => (None, Some(error)),
    };
    if as_json {
        say(&json!({ "ok": verdict.is_some(), "diagnostics": problems.as_ref().map_or(Vec::new(), findings) }).to_string())?;
    } else {
        problems.iter().for_each(complain);
        verdict.iter().try_for_each(|verdict| say(verdict))?;
    }
    verdict.map(drop).ok_or(Failure::Reported)
}

pub fn perft(chosen: &Chosen, depth: usize, divide: bool) -> Done {
    let game = chosen.start()?;
    if depth == 0 {
        return say("1");
    }
    let mut counts = analysis::perft(&game, depth)?;
    counts.sort();
    if divide {
        counts.iter().try_for_each(|(first, count)| say(&format!("{first}: {count}")))?;
    }
    say(&counts.iter().map(|(_, count)| count).sum::<u64>().to_string())
}

pub fn bench(chosen: &Chosen, games: u64, as_json: bool) -> Done {
    let mut bench = Bench::new(&chosen.start()?)?;
    let clock = Instant::now();
    let tally = bench.play(games)?;
    let seconds = clock.elapsed().as_secs_f64();
    let per_move = tally.instructions as f64 / tally.moves.max(1) as f64;
    if as_json {
        let Tally { moves, unfinished, .. } = tally;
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
        say(&format!("{} unfinished after {} moves in one round", tally.unfinished, limits::BOT_MOVES))?;
    }
    say(&format!("{per_move:.1} instructions a move"))
}
