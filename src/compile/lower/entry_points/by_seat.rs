//! Gives each of two seats its own copy of the code that offers, checks and plays its moves.
//!
//! In a seat's copy, `turn` and `me` are constants. So are that seat's pieces' directions, its
//! zones, its enemies and the player after it, none of which then has to be looked up.

use super::{EntryPoint, LoweredEntry};
use crate::compile::Purpose;
use crate::compile::ir::{Node, load, word};
use crate::compile::lower::Lowerer;
use crate::compile::optimise::KnownValues;
use crate::model::Word;
use crate::types::Role;

/// With more seats, the processor guesses wrongly which copy is next, and that costs more than the
/// copies save.
const MOST_SEATS: usize = 2;
/// The most nodes that all the copies may have. Making them must not hold up a game's loading.
const MOST_NODES_FOR_SEATS: usize = 40_000;

impl Lowerer<'_> {
    /// Specialises the entry points that every move runs, in a program that is to play many games.
    pub(super) fn specialise_by_seat(&mut self, entries: &mut [LoweredEntry]) {
        if !self.builder.optimised
            || self.mode.purpose > Purpose::Searching
            || self.plan.components.players.len() > MOST_SEATS
        {
            return;
        }
        let mut entries: Vec<_> = entries
            .iter_mut()
            .filter(|it| self.is_for_every_move(it.entry))
            .collect();
        let size: usize = entries.iter().map(|it| it.body.size).sum();
        if size.saturating_mul(self.plan.components.players.len()) > MOST_NODES_FOR_SEATS {
            return;
        }
        for entry in &mut entries {
            entry.body = self.for_each_seat(&entry.body);
        }
    }

    /// Whether an entry point runs only for the player on turn, who is then `me`.
    fn is_for_every_move(&self, entry: EntryPoint) -> bool {
        match entry {
            EntryPoint::Offer => true,
            EntryPoint::Check(action) | EntryPoint::Play(action) => {
                let procedure = self.rules.actions[action.index()];
                self.rules.procedures[procedure.index()].role == Role::Action
            }
            _ => false,
        }
    }

    /// Builds `if turn == 0 { the first seat's code } else if turn == 1 { .. } else { the last's }`.
    fn for_each_seat(&mut self, code: &Node) -> Node {
        let turn = self.read(self.rules.core.turn, &[]);
        let me = load(self.plan.slots.me);
        let builder = &self.builder;

        let mut later_seats = None;
        for seat in (0..self.plan.components.players.len() as Word).rev() {
            let mut known = KnownValues::default();
            known.add(turn.clone(), word(seat));
            known.add(me.clone(), word(seat));
            let own = builder.propagate(code, &mut known);

            let is_on_turn = builder.equal(&turn, &word(seat));
            later_seats = Some(match later_seats {
                Some(later) => builder.if_else(&is_on_turn, &own, &later),
                None => own,
            });
        }
        later_seats.unwrap_or_else(|| code.clone())
    }
}
