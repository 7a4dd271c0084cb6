//! Emits the loops that give a value: sums, unions, lists, extremes and searches.

use super::Emitter;
use super::branches::Branch;
use super::instructions::routine_op;
use crate::compile::ir::{Node, NodeKind, Var, truth, var};
use crate::compile::optimise::neutral;
use crate::model::Type;
use crate::types::Fold;
use crate::vm::{Label, Op, Routine, SetAddress, WordAddress};

/// How a fold adds each value to its total.
#[derive(Clone, Copy)]
enum FoldStep {
    Union,
    Add,
    Append,
    /// The first value is the result, so the loop is left for `done`.
    Stop {
        done: Label,
    },
    /// The greatest or the least value is kept. `seen` is 0 until there has been a value.
    KeepExtreme {
        is_max: bool,
        seen: WordAddress,
    },
}

impl Emitter<'_, '_> {
    /// Emits a loop that combines `value` for each member of `source` that passes `guard`.
    pub fn emit_fold(
        &mut self,
        whole: &Node,
        fold: Fold,
        member: Var,
        [source, guard, value]: [&Node; 3],
        to: u16,
    ) {
        let start = self.emit_value(&neutral(fold));
        let one = self.word_constant(1);
        let zero = self.word_constant(0);
        let total = self.working_register(whole, to);
        self.emit_copy(whole.bank, total, start);

        let done = self.new_label();
        let step = match fold {
            Fold::Union => FoldStep::Union,
            Fold::Sum => FoldStep::Add,
            Fold::Gather => FoldStep::Append,
            Fold::First | Fold::Any => FoldStep::Stop { done },
            Fold::Max | Fold::Min => {
                let seen = self.registers.allocate_word();
                self.emit_word_copy(seen, zero);
                let is_max = fold == Fold::Max;
                FoldStep::KeepExtreme { is_max, seen }
            }
        };

        let open_loop = self.begin_loop(whole, member, source);
        let next = self.new_label();
        self.emit_branch(guard, Branch::if_false(next));
        self.emit_fold_step(step, total, value, next);
        if let FoldStep::KeepExtreme { seen, .. } = step {
            self.emit_word_copy(seen, one);
        }
        self.place_label(next);
        self.end_loop(open_loop);

        self.place_label(done);
        self.emit_copy(whole.bank, to, total);
    }

    /// Adds one value to the total, or jumps to `next` if the value makes no difference.
    fn emit_fold_step(&mut self, step: FoldStep, total: u16, value: &Node, next: Label) {
        match step {
            FoldStep::Union => self.emit_union_into(SetAddress(total), value),
            FoldStep::Add => {
                let to = WordAddress(total);
                let b = self.emit_word(value);
                self.push(Op::Add { to, a: to, b });
            }
            FoldStep::Append => {
                let item = self.emit_value(value);
                self.push(routine_op(Routine::Append, total, &[total, item]));
            }
            FoldStep::Stop { done } => {
                let found = self.emit_word(value);
                self.emit_word_copy(WordAddress(total), found);
                self.push(Op::Jump { label: done });
            }
            FoldStep::KeepExtreme { is_max, seen } => {
                let best = WordAddress(total);
                let candidate = self.emit_word(value);
                if is_max {
                    self.emit_skip_unless_less(seen, best, candidate, next);
                } else {
                    self.emit_skip_unless_less(seen, candidate, best, next);
                }
                self.emit_word_copy(best, candidate);
            }
        }
    }

    fn emit_union_into(&mut self, to: SetAddress, members: &Node) {
        if members.kind == NodeKind::Singleton {
            let set = to;
            let member = self.emit_word(&members.children[0]);
            self.push(Op::Insert { to, set, member });
        } else {
            let b = self.emit_set(members);
            self.push(Op::Union { to, a: to, b });
        }
    }

    /// Jumps to `next` unless `a < b`, or no value has been seen yet.
    fn emit_skip_unless_less(
        &mut self,
        seen: WordAddress,
        a: WordAddress,
        b: WordAddress,
        next: Label,
    ) {
        let keep = self.new_label();
        let zero = self.word_constant(0);
        self.push(Op::IfEqual {
            a: seen,
            b: zero,
            label: keep,
        });
        self.push(Op::IfNotLess { a, b, label: next });
        self.place_label(keep);
    }

    /// Emits a loop that adds `more` to a set, for the members that were found last, until it finds
    /// nothing new.
    pub fn emit_spread(&mut self, whole: &Node, name: Var, [start, more]: [&Node; 2], to: u16) {
        let start = self.emit_value(start);
        let total = SetAddress(self.emit_fresh_copy(whole, start));
        let frontier = SetAddress(self.emit_fresh_copy(whole, start));
        let top = self.new_label();
        let end = self.new_label();

        self.registers.invalidate(whole.effects.writes);
        let loop_scope = self.registers.enter_scope();
        self.push(Op::IfDisjoint {
            a: frontier,
            b: frontier,
            label: end,
        });
        self.emit_loop_invariants(whole);

        self.place_label(top);
        let shadowed = self.registers.bind(name, frontier.0);
        let body_scope = self.registers.enter_scope();
        let found = self.emit_set(more);
        self.push(Op::Difference {
            to: frontier,
            a: found,
            b: total,
        });
        self.registers.leave_scope(&body_scope);
        self.registers.unbind(shadowed);

        self.push(Op::IfDisjoint {
            a: frontier,
            b: frontier,
            label: end,
        });
        self.push(Op::Union {
            to: total,
            a: total,
            b: frontier,
        });
        self.push(Op::Loop { label: top });
        self.registers.leave_scope(&loop_scope);
        self.place_label(end);
        self.emit_copy(whole.bank, to, total.0);
    }

    /// Emits a range of numbers that is needed as a list, and not only to be looped over.
    pub fn emit_number_list(&mut self, range: &Node, to: u16) {
        let number = self.lowerer.builder.fresh(Type::NUMBER);
        let children = [range, &truth(true), &var(number)];
        self.emit_fold(range, Fold::Gather, number, children, to);
    }

    /// Branches on whether any member of `source` passes both `guard` and `value`.
    pub fn emit_branch_on_search(
        &mut self,
        whole: &Node,
        member: Var,
        [source, guard, value]: [&Node; 3],
        branch: Branch,
    ) {
        let label = branch.label;
        let found = if branch.jumps_if {
            label
        } else {
            self.new_label()
        };
        let passes = self.lowerer.builder.and(guard, value);

        let open_loop = self.begin_loop(whole, member, source);
        self.emit_branch(&passes, Branch::if_true(found));
        self.end_loop(open_loop);

        if !branch.jumps_if {
            self.push(Op::Jump { label });
            self.place_label(found);
        }
    }
}
