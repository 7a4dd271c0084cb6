//! Recognises the two ways in which cells are found to be joined: in a flood, and in a straight
//! run. Each is one instruction, however the rules have spelt it out.

use super::branches::Branch;
use super::{Emitter, intern};
use crate::compile::ir::{Node, NodeKind, Var, full_set};
use crate::compile::optimise::Builder;
use crate::model::Offset;
use crate::vm::{Op, Pattern, SetAddress, TableIndex};

/// A shorter run is found as quickly by one shift.
const SHORTEST_RUN: u16 = 3;
/// The machine keeps a pattern as shifts only if it has few leaps. A grid has this many directions.
const MOST_RUN_LEAPS: usize = 8;

/// The last cells of the runs of `length` of some cells, along any of some leaps.
pub struct Runs<'n> {
    cells: &'n Node,
    seat: &'n Node,
    leaps: Vec<Offset>,
    length: u16,
}

impl<'n> Runs<'n> {
    fn pattern(&self) -> Pattern {
        self.leaps.iter().map(|&leap| (leap, 1)).collect()
    }

    /// The runs of either, if they differ only in their leaps.
    fn or(mut self, other: Runs<'n>) -> Option<Runs<'n>> {
        let is_alike =
            self.cells == other.cells && self.seat == other.seat && self.length == other.length;
        self.leaps.extend(other.leaps);
        (is_alike && self.leaps.len() <= MOST_RUN_LEAPS).then_some(self)
    }
}

/// One pass of a flood: the cells of `within` that single leaps lead to from the frontier.
pub struct FloodPass<'n> {
    pattern: &'n Pattern,
    seat: &'n Node,
    within: Node,
}

impl Emitter<'_, '_> {
    /// Recognises `cells & step(d, cells & step(d, cells))`, and a union of such sets.
    pub fn as_runs<'n>(&self, node: &'n Node) -> Option<Runs<'n>> {
        match (&node.kind, &node.children[..]) {
            (NodeKind::Union, [a, b]) => self.as_runs(a)?.or(self.as_runs(b)?),
            _ => self.as_run(node).filter(|run| run.length >= SHORTEST_RUN),
        }
    }

    fn as_run<'n>(&self, node: &'n Node) -> Option<Runs<'n>> {
        let (NodeKind::Intersection, [left, right]) = (&node.kind, &node.children[..]) else {
            return None;
        };
        for (stepped, cells) in [(left, right), (right, left)] {
            let Some(leap) = self.single_leap(stepped) else {
                continue;
            };
            let [shorter, seat] = &stepped.children[..] else {
                continue;
            };
            let mut length = 2;
            if shorter != cells {
                let run = self.as_run(shorter)?;
                if run.cells != cells || run.seat != seat || run.leaps != [leap] {
                    return None;
                }
                length = run.length + 1;
            }
            let leaps = vec![leap];
            return Some(Runs {
                cells,
                seat,
                leaps,
                length,
            });
        }
        None
    }

    /// Recognises `any(runs) or any(other runs)`.
    pub fn as_any_runs<'n>(&self, condition: &'n Node) -> Option<Runs<'n>> {
        match (&condition.kind, &condition.children[..]) {
            (NodeKind::Any, [ends]) if ends.effects.is_pure() => self.as_runs(ends),
            (NodeKind::If, [first, then, second]) if then.is_true() => {
                self.as_any_runs(first)?.or(self.as_any_runs(second)?)
            }
            _ => None,
        }
    }

    pub fn fuse_runs(&mut self, runs: &Runs, to: SetAddress) -> Op {
        Op::RunEnds {
            to,
            cells: self.emit_set(runs.cells),
            pattern: intern(&mut self.program.patterns, runs.pattern()),
            seat: self.emit_word(runs.seat),
            length: TableIndex(runs.length),
        }
    }

    /// Branches on whether there is any of some runs.
    pub fn emit_branch_on_runs(&mut self, runs: &Runs, branch: Branch) {
        let none = if branch.jumps_if {
            self.new_label()
        } else {
            branch.label
        };
        // Leaps lead another way for another seat, so what one has cleared is no use to the next.
        // The slot before the seats' is for nobody.
        let seat_count = self.program.components.players.len();
        let cleared = self.registers.reserve_for_cells(1 + seat_count).at(1);
        let op = Op::IfNoRun {
            cells: self.emit_set(runs.cells),
            cleared,
            pattern: intern(&mut self.program.patterns, runs.pattern()),
            seat: self.emit_word(runs.seat),
            length: TableIndex(runs.length),
            label: none,
        };
        self.push(op);
        if branch.jumps_if {
            self.push(Op::Jump {
                label: branch.label,
            });
            self.place_label(none);
        }
    }

    pub fn fuse_flood(&mut self, start: &Node, pass: &FloodPass, to: SetAddress) -> Op {
        Op::Flood {
            to,
            from: self.emit_set(start),
            pattern: intern(&mut self.program.patterns, pass.pattern.clone()),
            seat: self.emit_word(pass.seat),
            within: self.emit_set(&pass.within),
        }
    }
}

/// Recognises the step of a `Spread` that is `step(directions, frontier) & within`.
pub fn as_flood_pass<'n>(
    builder: &Builder,
    frontier: Var,
    more: &'n Node,
) -> Option<FloodPass<'n>> {
    // These are worked out even if there is nowhere to start from.
    let is_fixed = |node: &Node| {
        !node.mentions(frontier) && node.effects.is_pure() && !node.effects.has_lookahead()
    };
    match (&more.kind, &more.children[..]) {
        (NodeKind::Reach(pattern), [from, seat]) if from.is_var(frontier) && is_fixed(seat) => {
            let are_single_leaps = pattern.iter().all(|&(_, range)| range == 1);
            let within = full_set();
            are_single_leaps.then_some(FloodPass {
                pattern,
                seat,
                within,
            })
        }
        (NodeKind::Intersection, [found, mask] | [mask, found]) if is_fixed(mask) => {
            let mut pass = as_flood_pass(builder, frontier, found)?;
            pass.within = builder.intersection(&pass.within, mask);
            Some(pass)
        }
        (NodeKind::Difference, [found, mask]) if is_fixed(mask) => {
            let mut pass = as_flood_pass(builder, frontier, found)?;
            pass.within = builder.difference(&pass.within, mask);
            Some(pass)
        }
        _ => None,
    }
}
