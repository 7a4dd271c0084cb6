//! What the greedy and the searching bot both need in order to judge the position after a move.

use crate::game::Driver;
use crate::model::{Seat, Word};
use crate::vm::{Move, Rng, RunResult};

/// The rules' `standing` for a seat. Where the rules give no such advice, every seat stands at 0.
pub fn standing(driver: &mut Driver, seat: Seat) -> RunResult<Word> {
    let Some(entry) = driver.compiled.host.standing else {
        return Ok(0);
    };
    driver.as_seat(seat, |engine| engine.enter(entry, &[seat.word()]))?;
    Ok(driver.engine.word(driver.compiled.program.layout.result))
}

/// Whether a seat has been put out of the round.
pub fn is_out(driver: &Driver, seat: Seat) -> bool {
    let playing = driver.seats_in(driver.build.rules.core.playing);
    !playing.contains(seat.word())
}

/// Makes a move, and lets the rules deal with a next player who has none, which may end the round.
pub fn play_and_settle(driver: &mut Driver, chosen: &Move, rng: &mut Rng) -> RunResult {
    driver.engine.play(chosen)?;
    // The engine finds that a player is stuck only when it is asked for a move.
    driver.engine.pick(rng)?;
    Ok(())
}
