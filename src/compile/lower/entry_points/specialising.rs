//! Makes copies of the code that offers, checks and plays moves, for the commonest cases.
//!
//! In a seat's copy, `turn` and `me` are constants. So are that seat's pieces' directions, its
//! zones, its enemies and the player after it, none of which then has to be looked up.
//!
//! Another copy is for when the sets that the rules keep asking about are empty. In chess, those
//! hold the rights to castle and to take en passant, and most of a game is played without them.
//! That copy has one in turn for each kind of piece that the rules treat in a way of its own.

use std::collections::BTreeMap;

use super::outlining::Outlined;
use super::{EntryPoint, LoweredEntry};
use crate::compile::Purpose;
use crate::compile::ir::{MoveCase, Node, NodeKind, Slot, load, set, word};
use crate::compile::lower::Lowerer;
use crate::compile::optimise::KnownValues;
use crate::model::{Bits, KindId, Seat, Type};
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

/// With more kinds than this, a copy for each would take too long to make.
const MOST_KINDS: usize = 8;

/// An entry point's code, and what its copies go by.
struct MoveCode<'c> {
    body: &'c Node,
    is_usual: &'c Node,
    /// The kind of the piece on the first argument, if that is a cell.
    moved_kind: Option<Node>,
}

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
        let mut outlined = Outlined::default();
        let bodies: Vec<Node> = entries
            .iter()
            .map(|it| self.with_searches_outlined(&it.body, &mut outlined))
            .collect();
        let size = bodies
            .iter()
            .fold(0, |size, body| body.size.saturating_add(size));
        if size > MOST_SPECIALISED_NODES {
            return;
        }

        let is_usual = self.are_tested_sets_empty(&bodies);
        for (entry, body) in entries.iter_mut().zip(&bodies) {
            let code = MoveCode {
                body,
                is_usual: &is_usual,
                moved_kind: self.moved_kind(entry.entry),
            };
            entry.body = self.for_each_seat(&code);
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

    fn moved_kind(&self, entry: EntryPoint) -> Option<Node> {
        let (EntryPoint::Check(action) | EntryPoint::Play(action)) = entry else {
            return None;
        };
        let procedure = &self.rules.procedures[self.rules.actions[action.index()].index()];
        let starts_on_a_cell = procedure.picked().next()?.ty == Type::CELL;
        let slots = self.plan.slots;
        let piece = self.builder.load_at(slots.occupant, &self.host_argument(0));
        let kinds = self.plan.components.kinds.len();
        (starts_on_a_cell && (2..=MOST_KINDS).contains(&kinds))
            .then(|| self.builder.load_at(slots.kind_of, &piece))
    }

    /// Builds `if turn == 0 { the first seat's code } else { the second's }`.
    fn for_each_seat(&mut self, code: &MoveCode) -> Node {
        let seat_count = self.plan.components.players.len();
        if seat_count > MOST_SEATS {
            return self.with_usual_case(code, MoveCase::default(), &KnownValues::default());
        }
        let turn = self.read(self.rules.core.turn, &[]);
        let me = load(self.plan.slots.me);

        let mut later_seats = None;
        for seat in (0..seat_count).rev().map(Seat::new) {
            let mut known = KnownValues::default();
            known.add(turn.clone(), word(seat.word()));
            known.add(me.clone(), word(seat.word()));
            let case = MoveCase {
                seat: Some(seat),
                ..MoveCase::default()
            };
            let own = in_cases(&[case], self.with_usual_case(code, case, &known));

            let is_on_turn = self.builder.equal(&turn, &word(seat.word()));
            later_seats = Some(match later_seats {
                Some(later) => self.builder.if_else(&is_on_turn, &own, &later),
                None => own,
            });
        }
        later_seats.unwrap_or_else(|| code.body.clone())
    }

    /// The code under what is known, with a copy for the usual case if that is much shorter.
    fn with_usual_case(&self, code: &MoveCode, case: MoveCase, known: &KnownValues) -> Node {
        let builder = &self.builder;
        let general = builder.propagate(code.body, &mut known.clone());
        if code.is_usual.is_constant() {
            return self.with_kinds(code, general, case, known);
        }
        let usually_known = builder.known_if(code.is_usual, true, known);
        let usual = builder.propagate(&general, &mut usually_known.clone());
        if usual.size + FEWEST_NODES_SAVED > general.size {
            return general;
        }

        let [usual_case, other_case] = [true, false].map(|is_usual| MoveCase {
            is_usual: Some(is_usual),
            ..case
        });
        let usual = self.with_kinds(code, usual, usual_case, &usually_known);
        builder.if_else(
            code.is_usual,
            &in_cases(&[usual_case], usual),
            &in_cases(&[other_case], general),
        )
    }

    /// Some code, with a copy for each group of kinds that it treats alike, if it tells any apart.
    fn with_kinds(
        &self,
        code: &MoveCode,
        general: Node,
        case: MoveCase,
        known: &KnownValues,
    ) -> Node {
        let builder = &self.builder;
        let Some(moved_kind) = &code.moved_kind else {
            return general;
        };
        let mut copies: Vec<(Node, Vec<MoveCase>)> = Vec::new();
        for kind in (0..builder.components.kinds.len()).map(KindId::new) {
            let mut known = known.clone();
            known.add(moved_kind.clone(), word(kind.word()));
            let copy = builder.propagate(&general, &mut known);
            let case = MoveCase {
                kind: Some(kind),
                ..case
            };
            match copies.iter_mut().find(|(other, _)| *other == copy) {
                Some((_, cases)) => cases.push(case),
                None => copies.push((copy, vec![case])),
            }
        }
        if copies.len() == 1 {
            return general;
        }

        let mut choice = general;
        for (copy, cases) in copies {
            let kinds = Bits::of(cases.iter().filter_map(|case| case.kind).map(KindId::word));
            choice = builder.if_else(
                &builder.contains(&set(kinds), moved_kind),
                &in_cases(&cases, copy),
                &choice,
            );
        }
        choice
    }
}

fn in_cases(cases: &[MoveCase], code: Node) -> Node {
    Node::new(NodeKind::InCases(cases.into()), vec![code])
}

/// A variable that a set lies within.
fn variable_behind(set: &Node) -> Option<Slot> {
    match (&set.kind, &set.children[..]) {
        (&NodeKind::Load(slot), []) if slot.is_variable() => Some(slot),
        (NodeKind::Intersection, parts) => parts.iter().find_map(variable_behind),
        _ => None,
    }
}
