//! A test that seldom finds anything to do is skipped until something that it looks at has changed.

use super::Emitter;
use crate::compile::ir::{ARGUMENTS, BOARD, Bank, FLOW, IDENTITY, Node, NodeKind, Slot, ZONES};
use crate::compile::optimise::Builder;
use crate::compile::plan::Plan;
use crate::vm::{DirtyFlags, Op};

/// The size of the smallest test that is worth skipping, if it has no loop and no way out early.
const SMALLEST: usize = 8;

fn is_slow(test: &Node) -> bool {
    test.effects.costly || test.size >= SMALLEST && test.kind != NodeKind::If
}

struct Watcher<'a> {
    plan: &'a Plan,
    b: &'a Builder<'a>,
    bit: DirtyFlags,
    slots: Vec<Slot>,
    /// Whether there is enough work to be saved.
    saves: bool,
}

impl Watcher<'_> {
    /// The same statement, waking its watch whenever it does something. There is none if it always does.
    fn telling(&mut self, step: &Node) -> Option<Node> {
        let (slots, saves) = (self.slots.len(), self.saves);
        let told = self.look_into(step);
        if told.is_none() {
            self.slots.truncate(slots);
            self.saves = saves;
        }
        told
    }

    fn look_into(&mut self, step: &Node) -> Option<Node> {
        let parts = match (&step.kind, &step.children[..]) {
            (NodeKind::Sequence | NodeKind::At(_), steps) => steps
                .iter()
                .map(|step| self.telling(step))
                .collect::<Option<_>>()?,
            (NodeKind::For(_) | NodeKind::Let(_), [value, body]) => {
                self.saves |= matches!(step.kind, NodeKind::For(_));
                // Where a loop starts makes no difference to whether it does anything.
                self.reads(
                    if value.kind == NodeKind::StartingWith && !value.effects.has_side_effects {
                        &value.children[0]
                    } else {
                        value
                    },
                )?;
                vec![value.clone(), self.telling(body)?]
            }
            (NodeKind::If, [condition, then, otherwise]) => {
                self.saves |= is_slow(condition);
                self.reads(condition)?;
                let arms = [then, otherwise].map(|arm| (self.telling(arm), arm));
                arms.iter().any(|(told, _)| told.is_some()).then_some(())?;
                let busy = |arm: &Node| {
                    self.b.sequence([
                        Node::new(NodeKind::MarkDirty(self.bit), Vec::new()),
                        arm.clone(),
                    ])
                };
                [condition.clone()]
                    .into_iter()
                    .chain(arms.map(|(told, arm)| told.unwrap_or_else(|| busy(arm))))
                    .collect()
            }
            _ => return None,
        };
        Some(Node::new(step.kind.clone(), parts))
    }

    /// Watches all that a value depends on, unless some of that changes with every move.
    fn reads(&mut self, value: &Node) -> Option<()> {
        match (&value.kind, &value.children[..]) {
            _ if !value.effects.is_pure() || value.effects.reads & (FLOW | ARGUMENTS) != 0 => None,
            (NodeKind::Any | NodeKind::Count, [cells]) if self.is_material(cells) => {
                self.material(cells)
            }
            (NodeKind::Load(slot) | NodeKind::Gather(slot), index) => {
                let is_turn = *slot == self.plan.slots.me
                    || (slot.bank, slot.address) == (Bank::Word, self.plan.layout.turn.0);
                self.slots.push(*slot);
                index
                    .iter()
                    .try_for_each(|index| self.reads(index))
                    .filter(|()| !is_turn && slot.parts != BOARD)
            }
            (NodeKind::Call(..) | NodeKind::Lookahead { .. }, _) => None,
            (form, parts) if form.own_effects(parts).reads == 0 => {
                parts.iter().try_for_each(|part| self.reads(part))
            }
            _ => None,
        }
    }

    /// Whether the number of some cells depends only on which pieces are on the board, and not on where.
    fn is_material(&self, cells: &Node) -> bool {
        let slots = &self.plan.slots;
        match &cells.kind {
            NodeKind::Load(slot) | NodeKind::Gather(slot) => {
                [slots.kind_cells, slots.owner_cells, slots.occupied].contains(slot)
            }
            NodeKind::Union | NodeKind::Intersection | NodeKind::Difference => {
                cells.children.iter().all(|part| self.is_material(part))
            }
            _ => false,
        }
    }

    fn material(&mut self, cells: &Node) -> Option<()> {
        self.slots.push(self.plan.slots.occupied);
        let is_read = matches!(cells.kind, NodeKind::Load(_) | NodeKind::Gather(_));
        cells.children.iter().try_for_each(|part| {
            if is_read {
                self.reads(part)
            } else {
                self.material(part)
            }
        })
    }
}

impl Emitter<'_, '_> {
    fn next_watch(&self) -> Option<DirtyFlags> {
        1u64.checked_shl(self.watched.len() as u32).map(DirtyFlags)
    }

    /// Keeps a value until moves are next offered.
    pub fn once(&mut self, value: &Node, to: u16) {
        let Some(watch) = self.next_watch() else {
            return self.into(value, to);
        };
        let (kept, end) = (self.registers.apart(value.bank, 1), self.label());
        self.watched.push(Vec::new());
        self.program.reading_offers.0 |= watch.0;
        self.push(Op::IfClean { label: end, watch });
        self.sometimes(|it| {
            let from = it.value(value);
            it.copy(value.bank, kept, from);
        });
        self.place(end);
        self.copy(value.bank, to, kept);
    }

    /// Emits a statement so that it is skipped while it is idle, and says whether it was one that can be.
    pub fn unless_idle(&mut self, step: &Node) -> bool {
        let (plan, b) = (self.lowerer.plan, &self.lowerer.builder);
        let is_worth_it = matches!(step.kind, NodeKind::For(_))
            || step.bank == Bank::Nothing && is_slow(&step.children[0]);
        let may = b.optimised && is_worth_it && step.free_vars.is_empty() && !self.is_watching;
        // A hook is copied into every action, and what one copy has found holds for all.
        let shared = self.watches.get(step).copied();
        let Some(bit) = shared.or_else(|| self.next_watch()).filter(|_| may) else {
            return false;
        };
        let mut watcher = Watcher {
            plan,
            b,
            bit,
            slots: Vec::new(),
            saves: false,
        };
        let Some(told) = watcher.telling(step).filter(|_| watcher.saves) else {
            return false;
        };
        let end = self.label();
        if shared.is_none() {
            self.watches.insert(step.clone(), bit);
            self.watched.push(watcher.slots);
        }
        self.push(Op::IfClean {
            label: end,
            watch: bit,
        });
        self.is_watching = true;
        self.sometimes(|it| it.into(&told, 0));
        self.is_watching = false;
        self.place(end);
        true
    }

    /// The next instruction is to wake whatever watches a slot, which is not known yet.
    pub fn will_wake(&mut self, slot: Slot) {
        self.wakers.push((self.program.code.len(), slot));
    }

    pub fn resolve_wakers(&mut self) {
        let watching = |is_watched: &dyn Fn(&Slot) -> bool| {
            DirtyFlags(self.watched.iter().rev().fold(0, |bits, slots| {
                bits << 1 | u64::from(slots.iter().any(is_watched))
            }))
        };
        self.program.reading_placement =
            watching(&|slot| slot.parts & (BOARD | IDENTITY | ZONES) != 0);
        for &(at, slot) in &self.wakers {
            if let Op::Store { wakes, .. } | Op::StoreSet { wakes, .. } | Op::MarkDirty { wakes } =
                &mut self.program.code[at]
            {
                *wakes = watching(&|watched| *watched == slot);
            }
        }
    }
}
