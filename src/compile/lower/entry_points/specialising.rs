//! Makes copies of the code that offers, checks and plays moves, for the commonest cases.
//!
//! In a seat's copy, `turn` and `me` are constants. So are that seat's pieces' directions, its
//! zones, its enemies and the player after it, none of which then has to be looked up.
//!
//! Another copy is for when the sets that the rules keep asking about are empty. In chess, those
//! hold the rights to castle and to take en passant, and most of a game is played without them.

use std::collections::BTreeMap;

use super::{EntryPoint, LoweredEntry};
use crate::compile::Purpose;
use crate::compile::ir::{Node, NodeKind, Slot, load, word};
use crate::compile::lower::Lowerer;
use crate::compile::optimise::KnownValues;
use crate::model::Word;
use crate::types::Role;
use std::cmp::Reverse;

/// With more seats, the processor guesses wrongly which copy is next, and that costs more than the
/// copies save.
const MOST_SEATS: usize = 2;
/// The most nodes that are copied. Making the copies must not hold up a game's loading.
const MOST_SPECIALISED_NODES: usize = 20_000;
/// A set that is asked about less often than this is not what the code is built round.
const FEWEST_TESTS_OF_A_SET: usize = 3;
/// The more sets must be empty at once, the less often they all are.
const MOST_EMPTY_SETS: usize = 2;
/// A copy that saves less than this does not pay for asking whether it applies.
const FEWEST_NODES_SAVED: usize = 50;

impl Lowerer<'_> {
    /// Specialises the entry points that every move runs, in a program that is to play many games.
    pub(super) fn specialise_moves(&mut self, entries: &mut [LoweredEntry]) {
        if !self.builder.optimised || self.mode.purpose > Purpose::Searching {
            return;
        }
        let mut entries: Vec<_> = entries
            .iter_mut()
            .filter(|it| self.is_for_every_move(it.entry))
            .collect();
        let bodies: Vec<Node> = entries.iter().map(|it| it.body.clone()).collect();
        let size = bodies
            .iter()
            .fold(0, |size, body| body.size.saturating_add(size));
        if size > MOST_SPECIALISED_NODES {
            return;
        }

        let is_usual = self.are_tested_sets_empty(&bodies);
        for entry in &mut entries {
            entry.body = self.for_each_seat(&entry.body, &is_usual);
        }
    }

    /// Whether an entry point runs only for the player on turn, who is then `me`.
    fn is_for_every_move(&self, entry: EntryPoint) -> bool {
        match entry {
            EntryPoint::Offer | EntryPoint::FindPins => true,
            EntryPoint::Check(action) | EntryPoint::Play(action) => {
                let procedure = self.rules.actions[action.index()];
                self.rules.procedures[procedure.index()].role == Role::Action
            }
            _ => false,
        }
    }

    /// The condition that the variables which some code most often tests for members have none.
    fn are_tested_sets_empty(&self, bodies: &[Node]) -> Node {
        let mut tests = BTreeMap::<u16, (usize, Slot)>::new();
        for body in bodies {
            body.visit(&mut |node| {
                if node.kind == NodeKind::Any
                    && let Some(slot) = variable_behind(&node.children[0])
                {
                    tests.entry(slot.address).or_insert((0, slot)).0 += 1;
                }
            });
        }

        let mut tested: Vec<_> = tests
            .into_values()
            .filter(|&(count, _)| count >= FEWEST_TESTS_OF_A_SET)
            .collect();
        tested.sort_by_key(|&(count, _)| Reverse(count));
        let builder = &self.builder;
        let sets = tested.iter().take(MOST_EMPTY_SETS);
        let are_empty: Vec<_> = sets
            .map(|&(_, slot)| builder.not(&builder.any(&load(slot))))
            .collect();
        builder.all(&are_empty)
    }

    /// Builds `if turn == 0 { the first seat's code } else { the second's }`.
    fn for_each_seat(&mut self, code: &Node, is_usual: &Node) -> Node {
        let seat_count = self.plan.components.players.len();
        if seat_count > MOST_SEATS {
            return self.with_usual_case(code, is_usual, KnownValues::default());
        }
        let turn = self.read(self.rules.core.turn, &[]);
        let me = load(self.plan.slots.me);

        let mut later_seats = None;
        for seat in (0..seat_count as Word).rev() {
            let mut known = KnownValues::default();
            known.add(turn.clone(), word(seat));
            known.add(me.clone(), word(seat));
            let own = self.with_usual_case(code, is_usual, known);

            let is_on_turn = self.builder.equal(&turn, &word(seat));
            later_seats = Some(match later_seats {
                Some(later) => self.builder.if_else(&is_on_turn, &own, &later),
                None => own,
            });
        }
        later_seats.unwrap_or_else(|| code.clone())
    }

    /// The code under what is known, with a copy for the usual case if that is much shorter.
    fn with_usual_case(&self, code: &Node, is_usual: &Node, mut known: KnownValues) -> Node {
        let builder = &self.builder;
        let mut usually_known = builder.known_if(is_usual, true, &known);
        let general = builder.propagate(code, &mut known);
        if is_usual.is_constant() {
            return general;
        }
        let usual = builder.propagate(code, &mut usually_known);
        if usual.size + FEWEST_NODES_SAVED > general.size {
            return general;
        }
        builder.if_else(is_usual, &usual, &general)
    }
}

/// A variable that a set lies within.
fn variable_behind(set: &Node) -> Option<Slot> {
    match (&set.kind, &set.children[..]) {
        (&NodeKind::Load(slot), []) if slot.is_variable() => Some(slot),
        (NodeKind::Intersection, parts) => parts.iter().find_map(variable_behind),
        _ => None,
    }
}
