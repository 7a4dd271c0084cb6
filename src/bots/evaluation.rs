//! What the greedy and the searching bot both need in order to judge the position after a move.

use crate::game::Driver;
use crate::model::{Seat, Word};
use crate::vm::{Listing, Move, Rng, RunResult, Status};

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

/// Lists the moves that a bot weighs: those that the rules advise if there are any, and else all,
/// with a sample of each long choice. Advice may read anything, so secrets must be hidden first.
pub fn list_candidates(driver: &mut Driver, moves: &mut Vec<Move>) -> RunResult {
    driver.engine.list(moves, Listing::Short)?;
    let program = &driver.compiled.program;
    let Some(seat) = driver.decider() else {
        return Ok(());
    };
    if driver.engine.status() != Status::Moving
        || program.actions.iter().all(|it| it.advice.is_none())
    {
        return Ok(());
    }

    driver.engine.set_me(seat.word());
    let mut open = moves.clone();
    if program.has_bounded_moves {
        open = driver
            .engine
            .offered(program.entries.offer, Listing::Advised)?;
    }
    let mut advised = Vec::new();
    for chosen in open {
        if driver.engine.is_advised(&chosen)? {
            advised.push(chosen);
        }
    }
    if !advised.is_empty() {
        *moves = advised;
    }
    Ok(())
}

/// Makes it a seat's turn with no regard to the rules, to see what that seat threatens.
pub fn give_turn_to(driver: &mut Driver, seat: Seat) {
    let layout = &driver.compiled.program.layout;
    driver.engine.write_word(layout.turn, seat.word());
    driver.engine.set_me(seat.word());
}
