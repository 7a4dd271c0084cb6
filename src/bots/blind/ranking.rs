//! Puts the moves of some guessed positions in order.

use std::collections::BTreeMap;

use super::guesser::Guess;
use super::renumber_pieces;
use crate::bots::determinisation::Determiniser;
use crate::bots::fingerprints::MoveFingerprint;
use crate::bots::{BotKind, Greedy, Inquiry, search};
use crate::game::{Act, Deed};
use crate::model::{NONE, Word};
use crate::vm::{Rng, RunResult};

/// Each move that some guess has, best first, with the true numbers of its pieces.
pub fn rank_guessed(
    determiniser: &mut Determiniser,
    guesses: Vec<Guess>,
    kind: BotKind,
    inquiry: Inquiry,
    rng: &mut Rng,
) -> Vec<Act> {
    let driver = &mut determiniser.driver;
    let mut tries = BTreeMap::new();
    let mut states = Vec::new();
    let mut advised = None;
    for guess in guesses {
        driver.engine.restore(&guess.state);
        // A fault may be the guess's own doing, and so may having no move.
        let mut moves = inquiry
            .fingerprinter
            .legal_moves(driver)
            .unwrap_or_default();
        if moves.is_empty() || driver.decider() != Some(inquiry.seat) {
            continue;
        }
        if let Some(answer) = driver.advised_answer() {
            moves.push(inquiry.fingerprinter.fingerprinted(driver, answer));
            advised = advised.or(moves.last().map(|it| it.fingerprint));
        }
        let true_number = |piece: Word| {
            guess
                .true_numbers
                .get(piece as usize)
                .copied()
                .filter(|&it| it != NONE)
        };
        for legal in moves {
            let act = driver.act(inquiry.seat, Deed::Legal, legal.chosen);
            if let Some(act) = renumber_pieces(driver, &act, true_number) {
                tries.entry(legal.fingerprint).or_insert(act);
            }
        }
        states.push(guess.state);
    }
    determiniser.take_guesses(inquiry.seat, states);

    let mut best: Vec<MoveFingerprint> = advised.into_iter().collect();
    if best.is_empty() && tries.len() > 1 {
        best = preferred(determiniser, kind, inquiry, rng).unwrap_or_default();
    }
    let mut ranked: Vec<Act> = best.iter().filter_map(|it| tries.remove(it)).collect();
    let mut others: Vec<Act> = tries.into_values().collect();
    rng.shuffle(&mut others);
    ranked.extend(others);
    ranked
}

fn preferred(
    determiniser: &mut Determiniser,
    kind: BotKind,
    inquiry: Inquiry,
    rng: &mut Rng,
) -> RunResult<Vec<MoveFingerprint>> {
    match kind {
        BotKind::Random => Ok(Vec::new()),
        BotKind::Greedy => {
            let driver = determiniser.enter(0, rng)?;
            let chosen = Greedy::default().choose(driver, rng)?;
            Ok(Vec::from_iter(
                chosen.map(|it| inquiry.fingerprinter.of_move(driver, &it)),
            ))
        }
        BotKind::Search => search::rank_moves(determiniser, inquiry, rng),
    }
}
