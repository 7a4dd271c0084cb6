//! The searching bot, which picks its search by what is known of the game.
//!
//! Where two play in the open and the rules give a standing, it is `alpha_beta`. Where cards are
//! hidden and points are kept over a match, it is `trials`. Anywhere else it is `tree`: information
//! set Monte Carlo tree search. `tactics` overrules these where it is sure.

mod alpha_beta;
mod rewards;
mod tactics;
mod tree;
mod trials;

use super::Inquiry;
use super::determinisation::Determiniser;
use super::fingerprints::MoveFingerprint;
use super::savepoint::Savepoint;
use crate::vm::{Program, QuestionOptions, Rng, RunResult};
use rewards::{PlayoutScorer, is_played_for_match};
use tree::SearchTree;

/// The playouts in one determinisation before the next is entered, which may replay the game.
const PLAYOUTS_PER_BATCH: u64 = 16;

/// The moves of the seat, best first. A move may be listed twice, or not at all.
pub(super) fn rank_moves(
    determiniser: &mut Determiniser,
    inquiry: Inquiry,
    rng: &mut Rng,
) -> RunResult<Vec<MoveFingerprint>> {
    // The tactics know only of winning and losing the round.
    if is_played_for_match(&determiniser.driver) {
        return search(determiniser, inquiry, rng);
    }
    if let Some(winning) = tactics::winning_move(determiniser, inquiry, rng)? {
        return Ok(vec![winning]);
    }

    let mut ranked = search(determiniser, inquiry, rng)?;
    if let Some(safe) = tactics::first_safe_move(determiniser, inquiry, &ranked, rng)? {
        ranked.insert(0, safe);
    }
    Ok(ranked)
}

fn search(
    determiniser: &mut Determiniser,
    inquiry: Inquiry,
    rng: &mut Rng,
) -> RunResult<Vec<MoveFingerprint>> {
    let scorer = PlayoutScorer::new(determiniser.enter(0, rng)?, rng)?;
    let is_open = determiniser.has_perfect_information()
        && lists_every_move(&determiniser.driver.compiled.program)
        && !scorer.plays_for_match();

    let is_duel = determiniser.driver.components().players.len() == 2;
    if is_open && is_duel && scorer.uses_standings() && !inquiry.effort.is_beginner() {
        let driver = determiniser.enter(0, rng)?;
        if let Some(ranked) = alpha_beta::rank_moves(driver, inquiry, rng) {
            return Ok(ranked);
        }
    }
    if scorer.plays_for_match()
        && determiniser.driver.build.has_secrets()
        && !inquiry.effort.is_beginner()
        && let Some(ranked) = trials::rank_moves(determiniser, inquiry, rng)?
    {
        return Ok(ranked);
    }
    let tree = SearchTree::new(inquiry.fingerprinter, scorer, is_open);
    grow(tree, determiniser, inquiry, rng)
}

/// Whether every choice is made in full view of all its options, and not from a sample of them.
fn lists_every_move(program: &Program) -> bool {
    let mut forms = program.questions.iter().map(|question| question.form);
    !program.has_bounded_moves
        && forms.all(|form| !form.is_joint && form.options != QuestionOptions::Bounds)
}

/// Makes the playouts, in each determinisation by turns, and ranks the moves by them.
fn grow(
    mut tree: SearchTree,
    determiniser: &mut Determiniser,
    inquiry: Inquiry,
    rng: &mut Rng,
) -> RunResult<Vec<MoveFingerprint>> {
    let executed_before = determiniser.driver.engine.executed();
    let mut root = Savepoint::default();
    for playout in 0.. {
        if u64::is_multiple_of(playout, PLAYOUTS_PER_BATCH) {
            let batch = (playout / PLAYOUTS_PER_BATCH) as usize;
            let driver = determiniser.enter(batch % determiniser.count(), rng)?;
            root.save(&driver.engine);
        } else {
            root.restore(&mut determiniser.driver.engine);
        }
        determiniser.reshuffle(rng)?;
        tree.run_playout(&mut determiniser.driver, rng);

        let limits = inquiry.effort.search_limits(tree.has_met_no_luck());
        let work = determiniser.driver.engine.executed() - executed_before + tree.host_work();
        let is_spent = playout + 1 >= limits.playouts || work > limits.work;
        if is_spent || tree.is_solved() || (inquiry.is_stopped)() {
            break;
        }
    }
    Ok(tree.ranked_moves(rng))
}
