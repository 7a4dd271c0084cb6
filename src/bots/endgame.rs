//! Perfect play, where two players with no secrets and no luck to come are near enough to the end.

use super::names::Names;
use crate::game::Runner;
use crate::model::{BitSet, Seat, Word};
use crate::vm::Move;

const LONGEST_LINE: usize = 12;
const POSITIONS_PER_PLAYOUT: u32 = 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Lost,
    Drawn,
    Won,
}

struct Solver<'r> {
    runner: &'r mut Runner,
    seat: Seat,
    round: Word,
    positions_left: u32,
}

/// The first of those moves that does as well as any, if that can be worked out.
pub fn best_move(
    runner: &mut Runner,
    names: &Names,
    seat: Seat,
    ranked: &[u64],
    playouts: u32,
) -> Option<u64> {
    let mut legal = Vec::new();
    runner
        .engine
        .moves(&mut legal)
        .ok()
        .filter(|()| runner.components().players.len() == 2)?;
    let mut legal = Vec::from_iter(
        legal
            .into_iter()
            .map(|chosen| (names.of(runner, &chosen), chosen)),
    );
    legal.sort_by_key(|(name, _)| {
        ranked
            .iter()
            .position(|known| known == name)
            .unwrap_or(usize::MAX)
    });
    let (round, positions_left) = (
        runner.round(),
        playouts.saturating_mul(POSITIONS_PER_PLAYOUT),
    );
    let (mut solver, mut best) = (
        Solver {
            runner,
            seat,
            round,
            positions_left,
        },
        None,
    );
    for (name, chosen) in legal {
        let least = best.map_or(Outcome::Lost, |(outcome, _)| outcome);
        if least == Outcome::Won {
            break;
        }
        let outcome = solver.after(&chosen, least, Outcome::Won, 1)?;
        best = best.filter(|_| outcome <= least).or(Some((outcome, name)));
    }
    best.map(|(_, name)| name)
}

impl Solver<'_> {
    /// Alpha-beta. It gives up altogether at luck, a fault, or a line that is too long.
    fn after(
        &mut self,
        chosen: &Move,
        mut least: Outcome,
        mut most: Outcome,
        length: usize,
    ) -> Option<Outcome> {
        self.positions_left = self
            .positions_left
            .checked_sub(1)
            .filter(|_| length <= LONGEST_LINE)?;
        let (before, luck, mut replies) = (
            self.runner.state(),
            self.runner.engine.chance().luck.clone(),
            Vec::new(),
        );
        self.runner
            .engine
            .play(chosen)
            .and_then(|()| self.runner.engine.moves(&mut replies))
            .ok()?;
        let is_ours = self.runner.decider() == Some(self.seat);
        let outcome = match self.runner.victors(self.round) {
            _ if self.runner.engine.chance().luck != luck => return None,
            Some(victors) if victors.count() != 1 => Outcome::Drawn,
            Some(victors) if victors.contains(self.seat.word()) => Outcome::Won,
            Some(_) => Outcome::Lost,
            None => {
                for reply in &replies {
                    match self.after(reply, least, most, length + 1)? {
                        outcome if is_ours => least = least.max(outcome),
                        outcome => most = most.min(outcome),
                    }
                    if least >= most {
                        break;
                    }
                }
                if is_ours { least } else { most }
            }
        };
        self.runner.engine.restore(&before);
        Some(outcome)
    }
}
