//! Finds what decides whether a statement does anything, so that a dirty flag can skip it.
//!
//! In `if count(pile) > 5 { .. }`, that is `pile`. The statement is rewritten to mark its own flag
//! dirty whenever it does something, so the flag stays clean only after a run that did nothing.

use crate::compile::ir::{ARGUMENTS, BOARD, FLOW, Node, NodeKind, Slot};
use crate::compile::lower::Lowerer;
use crate::compile::optimise::Builder;
use crate::compile::plan::Plan;
use crate::vm::{Bank, DirtyFlags};

/// The size of the smallest test that is worth skipping, if it has no loop and no way out early.
const SMALLEST_SLOW_TEST: usize = 8;

/// A statement that need not run while its flag is clean.
pub struct SkippableStatement {
    /// The statement, rewritten to mark its flag dirty whenever it does something.
    pub statement: Node,
    pub flag: DirtyFlags,
    /// The slots that decide whether the statement does anything.
    pub dependencies: Vec<Slot>,
}

/// Whether a test takes long enough that checking a flag first saves time.
pub fn is_slow(test: &Node) -> bool {
    test.effects.is_costly || test.size >= SMALLEST_SLOW_TEST && test.kind != NodeKind::If
}

/// Rewrites a statement to use `flag`, unless it cannot be skipped or skipping would save little.
pub fn make_skippable(
    lowerer: &Lowerer,
    statement: &Node,
    flag: DirtyFlags,
) -> Option<SkippableStatement> {
    let mut finder = DependencyFinder {
        plan: lowerer.plan,
        builder: &lowerer.builder,
        flag,
        dependencies: Vec::new(),
        saves_work: false,
    };
    let statement = finder.instrument(statement)?;
    if !finder.saves_work {
        return None;
    }
    Some(SkippableStatement {
        statement,
        flag,
        dependencies: finder.dependencies,
    })
}

/// What has been found in a statement so far.
struct DependencyFinder<'a> {
    plan: &'a Plan,
    builder: &'a Builder<'a>,
    flag: DirtyFlags,
    dependencies: Vec<Slot>,
    /// Whether skipping the statement would skip a loop or a slow test.
    saves_work: bool,
}

impl DependencyFinder<'_> {
    /// The statement, marking the flag dirty whenever it does something. If it must be taken always
    /// to do something, this gives `None`, and what was found in it is dropped.
    fn instrument(&mut self, statement: &Node) -> Option<Node> {
        let dependency_count = self.dependencies.len();
        let saved_work = self.saves_work;
        let Some(children) = self.instrument_children(statement) else {
            self.dependencies.truncate(dependency_count);
            self.saves_work = saved_work;
            return None;
        };
        Some(Node::new(statement.kind.clone(), children))
    }

    fn instrument_children(&mut self, statement: &Node) -> Option<Vec<Node>> {
        match (&statement.kind, &statement.children[..]) {
            (NodeKind::Sequence | NodeKind::At(_), steps) => {
                let mut instrumented = Vec::new();
                for step in steps {
                    instrumented.push(self.instrument(step)?);
                }
                Some(instrumented)
            }
            (NodeKind::Let(_), [value, body]) => self.instrument_binding(value, body),
            (NodeKind::For(_), [source, body]) => {
                self.saves_work = true;
                self.instrument_binding(source, body)
            }
            (NodeKind::If, [condition, then, otherwise]) => {
                self.instrument_if(condition, then, otherwise)
            }
            _ => None,
        }
    }

    /// The new children of a `Let` or a `For`.
    fn instrument_binding(&mut self, value: &Node, body: &Node) -> Option<Vec<Node>> {
        // Where a loop starts makes no difference to whether it does anything.
        if value.kind == NodeKind::StartingWith && !value.effects.has_side_effects {
            self.depend_on(&value.children[0])?;
        } else {
            self.depend_on(value)?;
        }
        let body = self.instrument(body)?;
        Some(vec![value.clone(), body])
    }

    /// The new children of an `If`, of which at least one arm must be able to do nothing.
    fn instrument_if(
        &mut self,
        condition: &Node,
        then: &Node,
        otherwise: &Node,
    ) -> Option<Vec<Node>> {
        self.saves_work |= is_slow(condition);
        self.depend_on(condition)?;

        let new_then = self.instrument(then);
        let new_otherwise = self.instrument(otherwise);
        if new_then.is_none() && new_otherwise.is_none() {
            return None;
        }
        let new_then = new_then.unwrap_or_else(|| self.marking_dirty(then));
        let new_otherwise = new_otherwise.unwrap_or_else(|| self.marking_dirty(otherwise));
        Some(vec![condition.clone(), new_then, new_otherwise])
    }

    /// A statement that marks the flag dirty, and then runs `arm`.
    fn marking_dirty(&self, arm: &Node) -> Node {
        let mark = Node::new(NodeKind::MarkDirty(self.flag), Vec::new());
        self.builder.sequence([mark, arm.clone()])
    }

    /// Adds all that a value reads to the dependencies. This gives `None` if some of that cannot be
    /// tracked, or changes with every move.
    fn depend_on(&mut self, value: &Node) -> Option<()> {
        if !value.effects.is_pure() || value.effects.reads & (FLOW | ARGUMENTS) != 0 {
            return None;
        }
        match (&value.kind, &value.children[..]) {
            (NodeKind::Any | NodeKind::Count, [cells]) if self.is_material(cells) => {
                self.depend_on_material(cells)
            }
            (NodeKind::Load(slot) | NodeKind::Gather(slot), indices) => {
                if self.is_changed_by_every_move(*slot) {
                    return None;
                }
                self.dependencies.push(*slot);
                self.depend_on_all(indices)
            }
            (NodeKind::Call { .. } | NodeKind::Lookahead { .. }, _) => None,
            (kind, children) if kind.own_effects(children).reads == 0 => {
                self.depend_on_all(children)
            }
            _ => None,
        }
    }

    fn depend_on_all(&mut self, values: &[Node]) -> Option<()> {
        for value in values {
            self.depend_on(value)?;
        }
        Some(())
    }

    fn is_changed_by_every_move(&self, slot: Slot) -> bool {
        let is_turn = slot.bank == Bank::Word && slot.address == self.plan.layout.turn.0;
        is_turn || slot == self.plan.slots.me || slot.parts == BOARD
    }

    /// Whether the number of some cells depends only on which pieces are on the board, and not on
    /// where they stand.
    fn is_material(&self, cells: &Node) -> bool {
        let slots = &self.plan.slots;
        match &cells.kind {
            NodeKind::Load(slot) | NodeKind::Gather(slot) => {
                [slots.kind_cells, slots.owner_cells, slots.occupied].contains(slot)
            }
            NodeKind::Union | NodeKind::Intersection | NodeKind::Difference => {
                cells.children.iter().all(|child| self.is_material(child))
            }
            _ => false,
        }
    }

    /// Adds the dependencies of a count of cells for which `is_material` holds. Among dependencies,
    /// `occupied` stands for which pieces are on the board.
    fn depend_on_material(&mut self, cells: &Node) -> Option<()> {
        self.dependencies.push(self.plan.slots.occupied);
        if matches!(cells.kind, NodeKind::Load(_) | NodeKind::Gather(_)) {
            return self.depend_on_all(&cells.children);
        }
        for child in &cells.children {
            self.depend_on_material(child)?;
        }
        Some(())
    }
}
