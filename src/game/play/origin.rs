//! Moments in a match from which a driver can start again, with the heap and the history that it
//! has. Unlike a carried position, one costs the same however long the match has been.

use crate::compile::Compiled;
use crate::model::Word;
use crate::vm::{Engine, RunResult, State};

pub enum ReplayOrigin {
    /// The set-up of the match with this seed.
    SetUp(u64),
    /// A state in which no question waits.
    Position {
        state: Box<State>,
        /// Whether the state is from just before a round was set up, which is then done.
        starts_round: bool,
        /// Zones whose cards are first shuffled together, and dealt back.
        mixed_zones: Vec<Word>,
    },
}

impl ReplayOrigin {
    pub(super) fn enter(&self, engine: &mut Engine, compiled: &Compiled) -> RunResult {
        let program = &compiled.program;
        match self {
            ReplayOrigin::SetUp(seed) => {
                engine.clear(*seed);
                engine.enter(program.entries.start, &[])
            }
            ReplayOrigin::Position {
                state,
                starts_round,
                mixed_zones,
            } => {
                engine.restore(state);
                // Guesses number the rolls, and how many there have been may be a secret.
                engine.chance().state.rolls = 0;
                if !mixed_zones.is_empty() {
                    mix_zones(engine, mixed_zones);
                }
                if !starts_round {
                    return Ok(());
                }
                // The entry point counts the round again.
                let round = program.layout.round;
                engine.write_word(round, engine.word(round) - 1);
                engine.enter(program.entries.next_round, &[])
            }
        }
    }

    /// Whether entering it starts with a shuffle that the rules do not make.
    pub fn mixes_zones(&self) -> bool {
        matches!(self, ReplayOrigin::Position { mixed_zones, .. } if !mixed_zones.is_empty())
    }
}

/// Shuffles the cards of some zones together, and gives each as many as it had.
fn mix_zones(engine: &mut Engine, zones: &[Word]) {
    let mut cards = Vec::new();
    let mut counts = Vec::new();
    for &zone in zones {
        let held = engine.stacked(zone);
        counts.push(held.len());
        cards.extend(held);
        engine.restack(zone, &[]);
    }
    engine.chance().shuffle(&mut cards);
    for (&zone, count) in zones.iter().zip(counts) {
        let dealt = cards.split_off(cards.len() - count);
        engine.restack(zone, &dealt);
    }
}
