//! Finds kinds of piece that have movement, have stood on the board, and never had a legal move.

use crate::analysis::validate::Case;
use crate::analysis::validate::sample::Sample;
use crate::model::{KindId, Problem, Site};

/// Rules that are very slow leave a sample of fewer moves, which is too small to judge a piece by.
const FEWEST_MOVES: u64 = 2000;

impl Case<'_> {
    /// The kinds that have not been seen to have a move, in the order of their declarations.
    pub(super) fn immobile_kinds(&self, sample: &Sample) -> Vec<KindId> {
        let can_move = &sample.monitor.can_move;
        // Where nothing has been seen to move, the game's moves may not start with a piece's cell.
        let can_any_move = can_move.values().any(|&can_move| can_move);
        if !can_any_move || sample.moves < FEWEST_MOVES {
            return Vec::new();
        }

        let mut kinds = Vec::new();
        for (&kind, &can_move) in can_move {
            let has_movement = self.movement_lines(kind).next().is_some();
            if has_movement && !can_move {
                kinds.push(kind);
            }
        }
        kinds.sort_unstable();
        kinds
    }

    /// The warning for an immobile kind. `played` says how large the sample was.
    pub(super) fn immobile_problem(&self, kind: KindId, played: &str) -> Problem {
        let judged_line = self.movement_lines(kind).find(|&site| self.is_judged(site));
        let span = match judged_line {
            Some(site) => Some(site.span),
            None => self.headline(),
        };
        let name = &self.game.driver.components().kinds[kind.index()].name;
        let message = format!("the {name} can never move: it had no legal move in {played}");
        let hint = "its movement may lead off the board, or a rule may forbid it: try the move \
                    that you expect, and see why it is refused";
        Problem::at(span, message).hint(hint).warning()
    }

    fn movement_lines(&self, kind: KindId) -> impl Iterator<Item = Site> {
        let movements = self.game.build().rules.movements.iter();
        movements
            .filter(move |movement| movement.kind == Some(kind))
            .map(|movement| movement.site)
    }
}
