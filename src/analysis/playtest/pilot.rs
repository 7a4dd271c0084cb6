//! Plays a few games, to learn what a series would cost. Work is counted in the machine's
//! instructions, so the answer is the same on every machine.

use super::plan::Seating;
use super::worker::PlaytestWorker;
use crate::bots::LEVELS;
use crate::game::{Error, Game};
use crate::model::Cancel;

/// What the default bots may spend on 1,000 games. Two cores do so much in about a minute.
pub const MAIN_WORK: u64 = 60_000_000_000;

const INFERENCE_WEIGHT: u64 = 6;
const REDEALING_WEIGHT: u64 = 2;

const PILOT_GAMES: u64 = 12;
/// A pilot is given up after so much, which takes about a second.
const PILOT_WORK: u64 = MAIN_WORK / 80;

/// The mean work of a game, under whichever rules cost the most. There is none if not even one game
/// ends within the pilot's own budget. `wanted` is the length of the series.
pub fn work_per_game(
    games: &[&Game],
    seating: &Seating,
    wanted: u64,
    cancel: &Cancel,
) -> Result<Option<u64>, Error> {
    let mut most = 1;
    for game in games {
        let Some(work) = pilot(game, seating, wanted.min(PILOT_GAMES), cancel)? else {
            return Ok(None);
        };
        most = most.max(work);
    }
    Ok(Some(most))
}

fn pilot(
    game: &Game,
    seating: &Seating,
    count: u64,
    cancel: &Cancel,
) -> Result<Option<u64>, Error> {
    let weight = weight(game, seating);
    let mut worker = PlaytestWorker::new(game)?.for_pilot(PILOT_WORK / weight);
    let mut ended = 0;
    for number in 0..count {
        // A fault is for the playtest itself to report, if it meets one.
        let played = worker.play(seating, number, &|| cancel.is_cancelled());
        if played.is_ok_and(|has_ended| !has_ended) {
            break;
        }
        ended += 1;
    }
    Ok((weight * worker.work()).checked_div(ended))
}

/// How much more an instruction costs than in a game with no secrets, as measured on the bundled
/// games. The machine does not count what a bot's own code does between instructions.
fn weight(game: &Game, seating: &Seating) -> u64 {
    let infers = seating.playouts().is_some_and(|it| it > LEVELS[0]);
    if game.build().rules.is_veiled() || game.has_secrets() && infers {
        INFERENCE_WEIGHT
    } else if game.has_secrets() {
        REDEALING_WEIGHT
    } else {
        1
    }
}
