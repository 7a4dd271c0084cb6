//! Works out how wide a register must be for each set, so that a game pays only for the width of
//! the sets that each instruction really handles.
//!
//! The IR has no types, so a width is an upper bound that is found from the leaves up. A union is
//! as wide as its wider operand, an intersection as its narrower, and `{x}` wide enough for
//! whatever `x` can be. Where nothing is known, a set has the widest width of the game.

use rustc_hash::FxHashMap;

use crate::compile::ir::{Node, NodeKind, Slot};
use crate::compile::lower::{FunctionId, Lowerer};
use crate::compile::plan::Plan;
use crate::model::{Sort, Type, Word};
use crate::types::Fold;
use crate::vm::{Routine, Width};

pub struct WidthBounds<'l, 'a> {
    lowerer: &'l Lowerer<'a>,
    plan: &'a Plan,
    /// Whether every set has the widest width. An unoptimised program's do, so that the
    /// differential tests would show a bound that is too low.
    is_uniform: bool,
    slots: FxHashMap<Slot, Width>,
    known: FxHashMap<Node, Width>,
}

impl<'l, 'a> WidthBounds<'l, 'a> {
    pub fn new(lowerer: &'l Lowerer<'a>) -> WidthBounds<'l, 'a> {
        let plan = lowerer.plan;
        let is_uniform = plan.widest == Width::One || !lowerer.builder.optimised;
        let mut slots = FxHashMap::default();
        if !is_uniform {
            for array in &plan.arrays {
                slots.insert(array.slot(), plan.width_of_array(array));
            }
        }
        WidthBounds {
            lowerer,
            plan,
            is_uniform,
            slots,
            known: FxHashMap::default(),
        }
    }

    pub fn of_sort(&self, sort: Sort) -> Width {
        if self.is_uniform {
            return self.plan.widest;
        }
        self.plan.width_of_sort(sort)
    }

    /// The width of the set that a function gives. One that gives no set needs none.
    pub fn of_set_result(&self, function: FunctionId) -> Width {
        match self.lowerer.functions[function.index()].result {
            Some(Type::Set(sort)) => self.of_sort(sort),
            _ => Width::One,
        }
    }

    /// A width that fits every member of a set, or that would fit a word as a member.
    pub fn of_node(&mut self, node: &Node) -> Width {
        if self.is_uniform {
            return self.plan.widest;
        }
        if let Some(&width) = self.known.get(node) {
            return width;
        }
        let width = self.find(node).min(self.plan.widest);
        self.known.insert(node.clone(), width);
        width
    }

    pub fn of_widest(&mut self, nodes: &[Node]) -> Width {
        let mut widest = Width::One;
        for node in nodes {
            widest = widest.max(self.of_node(node));
        }
        widest
    }

    fn find(&mut self, node: &Node) -> Width {
        match (&node.kind, &node.children[..]) {
            (NodeKind::Word(word), _) => fitting_member(*word),
            (NodeKind::Set(set), _) => fitting_member(set.highest()),
            (NodeKind::Table(values), _) => self.of_widest(values),
            (NodeKind::Var(var) | NodeKind::Spread(var), _) => self.of_sort(var.ty.sort()),
            (NodeKind::Ask(form), _) => self.of_sort(form.answer.sort()),
            (NodeKind::Call { function, .. }, _) => {
                let result = self.lowerer.functions[function.index()].result;
                result.map_or(Width::One, |ty| self.of_sort(ty.sort()))
            }
            (NodeKind::Load(slot) | NodeKind::Gather(slot), _) => {
                // The host's registers belong to no array, and can hold a value of any sort.
                self.slots.get(slot).copied().unwrap_or(self.plan.widest)
            }

            (NodeKind::Union | NodeKind::Catch, both) => self.of_widest(both),
            (NodeKind::If, [_, arms @ ..]) => self.of_widest(arms),
            (NodeKind::Intersection, [a, b]) => self.of_node(a).min(self.of_node(b)),
            (NodeKind::Next, [from_and_set @ .., _steps]) => self.of_widest(from_and_set),
            (
                NodeKind::Difference
                | NodeKind::Singleton
                | NodeKind::First
                | NodeKind::Having { .. }
                | NodeKind::StartingWith
                | NodeKind::Routine(Routine::Member | Routine::DistinctPieces),
                [first, ..],
            ) => self.of_node(first),
            (
                NodeKind::Let(_)
                | NodeKind::At(_)
                | NodeKind::Once
                | NodeKind::Sequence
                | NodeKind::Lookahead { .. }
                | NodeKind::Fold(Fold::Union | Fold::First, _)
                | NodeKind::Routine(Routine::Range),
                [.., last],
            ) => self.of_node(last),

            (NodeKind::PiecesOn | NodeKind::TrialMake | NodeKind::Routine(Routine::Make), _) => {
                self.of_sort(Sort::Piece)
            }
            (kind, _) if gives_cells(kind) => self.of_sort(Sort::Cell),
            _ => self.plan.widest,
        }
    }
}

fn fitting_member(member: Word) -> Width {
    Width::fitting(member.max(0) as usize + 1)
}

fn gives_cells(kind: &NodeKind) -> bool {
    matches!(
        kind,
        NodeKind::Reach(_)
            | NodeKind::Shift(_)
            | NodeKind::Attackers
            | NodeKind::Pinned
            | NodeKind::Suspects
            | NodeKind::AttackersAfter
            | NodeKind::Flanked
            | NodeKind::Flanking
            | NodeKind::CellsOf
            | NodeKind::Routine(
                Routine::Rectangle
                    | Routine::Slide
                    | Routine::Ride
                    | Routine::Line
                    | Routine::Between
                    | Routine::Laid
            )
    )
}
