//! A playout draws its moves without listing them, so it is checked against the list.

use std::collections::BTreeSet;

use super::readings::{describe_state, list_moves};
use crate::game::Driver;
use crate::vm::{MoveTag, Rng, RunResult};

/// Enough moves for a draw to go by what the last ones were like.
const MOVES_IN_A_PLAYOUT: usize = 6;
/// With more moves than this, it would take long to draw them all.
const MOST_MOVES_DRAWN: usize = 12;
/// With this many draws for each legal move, the chance of missing one is under 1 in 10^9.
const DRAWS_FOR_EACH_MOVE: usize = 25;

/// Checks that a playout can make each legal move, and no other.
pub fn compare_draws(driver: &mut Driver, rng: &mut Rng) {
    let legal = list_moves(driver).unwrap();
    if legal.len() > MOST_MOVES_DRAWN {
        return;
    }
    let turn = driver.engine.word(driver.engine.program().layout.turn);
    let start = driver.state();

    let mut tags = Vec::new();
    for _ in 0..legal.len() * DRAWS_FOR_EACH_MOVE {
        // A move is tagged before it is made, so even one that meets a fault is counted.
        let _ = driver.engine.play_out_tagging(rng, 1, &mut tags);
        driver.engine.restore(&start);
    }

    // Answers, and moves that are offered by their bounds, have no tags.
    if !tags.is_empty() {
        let drawn: BTreeSet<_> = tags.into_iter().map(MoveTag::index).collect();
        let listed = legal.iter().map(|it| MoveTag::of(turn, it).index());
        assert_eq!(drawn, listed.collect(), "drawn and listed");
    }
}

/// Checks that a playout's moves are legal, and end where they would if they were made one by one.
/// A fault, or a move with no tag, leaves nothing to compare.
pub fn compare_playout(driver: &mut Driver, rng: &mut Rng) {
    let start = driver.state();
    if let Ok(Some((tags, played_out))) = play_out(driver, rng) {
        driver.engine.restore(&start);
        if let Ok(Some(replayed)) = replay(driver, &tags) {
            assert_eq!(played_out, replayed, "played out and replayed");
        }
    }
    driver.engine.restore(&start);
}

/// Gives the tags of a playout's moves, if all have one, and the state that it ends in.
fn play_out(driver: &mut Driver, rng: &mut Rng) -> RunResult<Option<(Vec<MoveTag>, Vec<String>)>> {
    let mut tags = Vec::new();
    let engine = &mut driver.engine;
    let played = engine.play_out_tagging(rng, MOVES_IN_A_PLAYOUT, &mut tags)?;
    let state = settled_state(driver)?;
    Ok((played == tags.len()).then_some((tags, state)))
}

/// Makes the listed move with each tag, and gives the state. There is none if two share a tag.
fn replay(driver: &mut Driver, tags: &[MoveTag]) -> RunResult<Option<Vec<String>>> {
    for &tag in tags {
        let mut moves = list_moves(driver)?;
        let turn = driver.engine.word(driver.engine.program().layout.turn);
        moves.retain(|listed| MoveTag::of(turn, listed) == tag);
        match moves[..] {
            [] => panic!("a playout made a move that is not listed"),
            [only] => driver.engine.play(&only)?,
            _ => return Ok(None),
        }
    }
    settled_state(driver).map(Some)
}

/// The state once the rules have dealt with any player who is stuck.
fn settled_state(driver: &mut Driver) -> RunResult<Vec<String>> {
    list_moves(driver)?;
    Ok(describe_state(&driver.engine, &driver.compiled.arrays))
}
