//! Chooses a few short games that between them kill every mutant that any does.
//!
//! This is the usual greedy answer to weighted set cover: take the game that kills most for its
//! length, and go on with the mutants that are left.

use std::collections::BTreeMap;

use crate::analysis::mutation::{Edit, Kill, References};

/// A test costs its reader as much as so many moves, before it has any.
const COST_OF_A_TEST: usize = 16;
/// A line that sets a position up costs as much as so many moves.
const COST_OF_A_SETTING: usize = 2;
/// Each test takes a compilation, and they should all run in about a second.
const MOST_TESTS: usize = 80;

/// The first acts of one of the reference games, and the edits that it is relied on to notice.
pub struct ChosenGame {
    pub start: usize,
    pub game: usize,
    pub acts: usize,
    /// The indices of the edits. The one that takes longest to show comes first.
    pub edits: Vec<usize>,
}

/// `kills` has an entry for each edit.
pub fn select(
    references: &References,
    edits: &[Edit],
    kills: &[Option<Vec<Kill>>],
) -> Vec<ChosenGame> {
    // For each start and game, the acts that it takes to kill each edit, the fewest first.
    let mut by_game: BTreeMap<(usize, usize), Vec<(usize, usize)>> = BTreeMap::new();
    for (edit, found) in kills.iter().enumerate() {
        for kill in found.iter().flatten() {
            by_game
                .entry((kill.start, kill.game))
                .or_default()
                .push((kill.acts, edit));
        }
    }
    for killed in by_game.values_mut() {
        // Of the edits that show at one moment, the last names the test.
        killed.sort_by_key(|&(acts, edit)| (acts, edits[edit].point));
    }

    let mut chosen = Vec::new();
    while chosen.len() < MOST_TESTS
        && let Some(best) = best_game(references, &by_game)
    {
        for killed in by_game.values_mut() {
            killed.retain(|(_, edit)| !best.edits.contains(edit));
        }
        add_or_extend(&mut chosen, best);
    }
    // Even rules that no edit changes have a start to pin.
    if chosen.is_empty() && !references.starts[0].games.is_empty() {
        chosen.push(ChosenGame {
            start: 0,
            game: 0,
            acts: 0,
            edits: Vec::new(),
        });
    }
    chosen
}

fn best_game(
    references: &References,
    by_game: &BTreeMap<(usize, usize), Vec<(usize, usize)>>,
) -> Option<ChosenGame> {
    let mut best = None;
    let mut best_worth = 0.0;
    for (&(start, game), killed) in by_game {
        let settings = references.starts[start]
            .test
            .as_ref()
            .map_or(0, |test| test.opening.len());
        for (index, &(acts, _)) in killed.iter().enumerate() {
            let cost = COST_OF_A_TEST + COST_OF_A_SETTING * settings + acts;
            let worth = (index + 1) as f64 / cost as f64;
            if worth > best_worth {
                best_worth = worth;
                best = Some((start, game, acts, &killed[..=index]));
            }
        }
    }
    let (start, game, acts, killed) = best?;
    let edits = killed.iter().rev().map(|&(_, edit)| edit).collect();
    Some(ChosenGame {
        start,
        game,
        acts,
        edits,
    })
}

/// A game that has been chosen before is made longer, so that no test starts as another does.
fn add_or_extend(chosen: &mut Vec<ChosenGame>, mut new: ChosenGame) {
    let is_same = |known: &ChosenGame| known.start == new.start && known.game == new.game;
    if let Some(index) = chosen.iter().position(is_same) {
        new.edits.extend(chosen.remove(index).edits);
    }
    chosen.push(new);
}
