//! Emits `while`, and loops over a set, a list or a range of numbers.
//!
//! A loop over members is emitted in three steps: `begin_loop`, then its body, then `end_loop`.
//! Throughout, `whole` is the loop's own node, whose effects say what an iteration may change.

use std::slice;

use super::Emitter;
use super::branches::Branch;
use super::hoisting::is_invariant;
use super::instructions::routine_op;
use super::nodes::Destination;
use super::registers::{RegisterScope, ShadowedBinding};
use crate::compile::ir::{Node, NodeKind, Var, var, word};
use crate::model::{NONE, Type};
use crate::types::Fold;
use crate::vm::{Bank, Label, Op, Routine, SetAddress, WordAddress};

/// A loop whose body is being emitted.
pub struct OpenLoop {
    head: LoopHead,
    advance: LoopAdvance,
    shadowed: ShadowedBinding,
    loop_scope: RegisterScope,
    body_scope: RegisterScope,
}

/// The addresses and labels that a loop over any source has.
#[derive(Clone, Copy)]
struct LoopHead {
    /// The register of the loop's variable.
    member: WordAddress,
    one: WordAddress,
    zero: WordAddress,
    /// Where each iteration starts.
    top: Label,
    /// The first instruction after the loop.
    end: Label,
}

/// How a loop gets from one member to the next.
enum LoopAdvance {
    /// The loop takes the lowest member of what is left of a set.
    Lowest { rest: SetAddress },
    /// The loop takes the next member round from the last, of what is left of a set.
    Cyclic { rest: SetAddress },
    /// The loop adds one to a counter until that reaches `last`.
    Count {
        counter: WordAddress,
        last: WordAddress,
    },
}

impl Emitter<'_, '_> {
    /// Emits a loop that tests its condition before each iteration.
    pub fn emit_while(&mut self, whole: &Node, condition: &Node, body: &Node) {
        let top = self.new_label();
        let end = self.new_label();
        self.registers.invalidate(whole.effects.writes);
        self.place_label(top);

        let scope = self.registers.enter_scope();
        self.emit_branch(condition, Branch::if_false(end));
        self.emit_statement(body);
        self.registers.leave_scope(&scope);

        self.push(Op::Loop { label: top });
        self.place_label(end);
    }

    /// Emits a `For` node, in the cheapest way that suits it.
    pub fn emit_for(&mut self, whole: &Node, member: Var, source: &Node, body: &Node) {
        if let Some(statement) = self.as_skippable(whole) {
            self.emit_skippable(whole, statement);
        } else if let Some(next) = self.step_of_walk(whole, member) {
            self.emit_walk_round(whole, &next);
        } else if let Some(stored) = stored_set_behind(source) {
            let end = self.new_label();
            let has_members = Node::new(NodeKind::Any, vec![stored.clone()]);
            self.emit_branch(&has_members, Branch::if_false(end));

            let scope = self.registers.enter_scope();
            self.emit_loop(whole, member, source, body);
            self.registers.leave_scope(&scope);
            self.place_label(end);
        } else {
            self.emit_loop(whole, member, source, body);
        }
    }

    /// The node `next(from, set, n)`, if that is all that a loop `for n in 1..count` uses `n` for.
    fn step_of_walk(&self, whole: &Node, number: Var) -> Option<Node> {
        let [source, body] = &whole.children[..] else {
            return None;
        };
        let is_from_one = source.kind == NodeKind::Numbers && source.children[0].word() == Some(1);
        if !self.lowerer.builder.optimised || !is_from_one {
            return None;
        }
        let next = first_user(body, number)?;
        let (NodeKind::Next, [from, set, steps]) = (&next.kind, &next.children[..]) else {
            return None;
        };
        let is_fixed = |node| is_fixed_during(node, whole);
        let without = self
            .lowerer
            .builder
            .replace(body, &[(next.clone(), word(NONE))]);
        let is_only_use = steps.is_var(number) && !without.mentions(number);
        (is_only_use && is_fixed(from) && is_fixed(set)).then(|| next.clone())
    }

    /// Emits such a loop so that each pass takes one step on from the last.
    fn emit_walk_round(&mut self, whole: &Node, next: &Node) {
        let builder = &self.lowerer.builder;
        let place = builder.fresh(Type::NUMBER);
        let body = builder.replace(&whole.children[1], &[(next.clone(), var(place))]);

        let count = &whole.children[0].children[1];
        let left = self.emit_value(count);
        let left = WordAddress(self.emit_fresh_copy(count, left));
        let from = self.emit_value(&next.children[0]);
        let to = WordAddress(self.emit_fresh_copy(next, from));
        let set = self.emit_set(&next.children[1]);

        let top = self.new_label();
        let step = self.new_label();
        self.registers.invalidate(whole.effects.writes);
        self.push(Op::Jump { label: step });
        self.place_label(top);
        let shadowed = self.registers.bind(place, to.0);
        self.emit_statement_in_scope(&body);
        self.registers.unbind(shadowed);
        self.place_label(step);
        self.push(Op::ForNextRound {
            to,
            set,
            left,
            label: top,
        });
        if is_fixed_during(count, whole) {
            self.remember_landing(next, count, to);
        }
    }

    /// Lets the code after a walk of `count` steps use its last place, which is at `to`, in place of
    /// working that out again.
    fn remember_landing(&mut self, next: &Node, count: &Node, to: WordAddress) {
        let builder = &self.lowerer.builder;
        let landing = builder.op(
            NodeKind::Next,
            [&next.children[0], &next.children[1], count],
        );
        let has_walked = builder.op(NodeKind::Less, [&word(0), count]);

        let known = self.new_label();
        self.emit_branch(&has_walked, Branch::if_true(known));
        self.emit_in_scope(&landing, Destination::Register(to.0));
        self.place_label(known);
        self.registers.remember_value(&landing, to.0);
    }

    fn emit_loop(&mut self, whole: &Node, member: Var, source: &Node, body: &Node) {
        let open_loop = self.begin_loop(whole, member, source);
        self.emit_statement(body);
        self.end_loop(open_loop);
    }

    /// Emits all that comes before a loop's body, and binds `member`. The source is computed once.
    pub fn begin_loop(&mut self, whole: &Node, member: Var, source: &Node) -> OpenLoop {
        let inputs = self.emit_loop_inputs(whole, source);
        let one = self.word_constant(1);
        let zero = self.word_constant(0);
        // An iteration may follow one that has changed what a known value was computed from.
        self.registers.invalidate(whole.effects.writes);

        let loop_scope = self.registers.enter_scope();
        let head = LoopHead {
            member: self.registers.allocate_word(),
            one,
            zero,
            top: self.new_label(),
            end: self.new_label(),
        };
        let advance = match source.kind {
            NodeKind::StartingWith => self.begin_cyclic_loop(whole, source, &inputs, head),
            NodeKind::Numbers => self.begin_number_loop(&inputs, head),
            _ if source.bank == Bank::Set => self.begin_set_loop(whole, source, inputs[0], head),
            _ => self.begin_list_loop(inputs[0], head),
        };

        OpenLoop {
            head,
            advance,
            shadowed: self.registers.bind(member, head.member.0),
            loop_scope,
            body_scope: self.registers.enter_scope(),
        }
    }

    /// Emits all that comes after a loop's body.
    pub fn end_loop(&mut self, open_loop: OpenLoop) {
        self.registers.leave_scope(&open_loop.body_scope);
        self.registers.unbind(open_loop.shadowed);

        let head = open_loop.head;
        let to = head.member;
        let label = head.top;
        match open_loop.advance {
            LoopAdvance::Lowest { rest } => self.push(Op::ForNext { to, rest, label }),
            LoopAdvance::Cyclic { rest } => self.push(Op::ForNextCyclic { to, rest, label }),
            LoopAdvance::Count { counter, last } => self.push(Op::ForNextNumber {
                counter,
                last,
                label,
            }),
        }
        self.registers.leave_scope(&open_loop.loop_scope);
        self.place_label(head.end);
    }

    /// Emits what a loop runs over: two bounds, or a set and its first member, or a set or a list.
    fn emit_loop_inputs(&mut self, whole: &Node, source: &Node) -> Vec<u16> {
        let inputs = match source.kind {
            NodeKind::Numbers | NodeKind::StartingWith => &source.children[..],
            _ => slice::from_ref(source),
        };
        let mut addresses = Vec::new();
        for input in inputs {
            if input.bank == Bank::Set {
                // The loop works on a copy of a set, so the body is free to change the original.
                addresses.push(self.emit_value(input));
            } else {
                addresses.push(self.emit_stable_value(input, whole.effects.writes));
            }
        }
        addresses
    }

    fn begin_set_loop(
        &mut self,
        whole: &Node,
        source: &Node,
        set: u16,
        head: LoopHead,
    ) -> LoopAdvance {
        let rest = SetAddress(self.registers.allocate_for(source));
        self.push(Op::ForFirst {
            to: head.member,
            rest,
            set: SetAddress(set),
            label: head.end,
        });
        self.emit_loop_invariants(whole);
        self.place_label(head.top);
        LoopAdvance::Lowest { rest }
    }

    /// Starts from a given member, or from the next one round if the set lacks it.
    fn begin_cyclic_loop(
        &mut self,
        whole: &Node,
        source: &Node,
        inputs: &[u16],
        head: LoopHead,
    ) -> LoopAdvance {
        let member = head.member;
        let rest = SetAddress(self.emit_fresh_copy(source, inputs[0]));
        self.emit_word_copy(member, WordAddress(inputs[1]));

        let found = self.new_label();
        self.push(Op::IfContains {
            set: rest,
            member,
            label: found,
        });
        self.push(Op::Next {
            to: member,
            from: member,
            set: rest,
            steps: head.one,
        });
        self.push(Op::IfLacks {
            set: rest,
            member,
            label: head.end,
        });
        self.place_label(found);

        self.emit_loop_invariants(whole);
        self.place_label(head.top);
        LoopAdvance::Cyclic { rest }
    }

    /// Counts from one bound to the other in the member's own register.
    fn begin_number_loop(&mut self, bounds: &[u16], head: LoopHead) -> LoopAdvance {
        self.emit_word_copy(head.member, WordAddress(bounds[0]));
        self.begin_counting(head.member, WordAddress(bounds[1]), head)
    }

    /// Counts from 1 to a list's length, and reads the list at the start of each iteration.
    fn begin_list_loop(&mut self, list: u16, head: LoopHead) -> LoopAdvance {
        let counter = self.registers.allocate_word();
        self.emit_word_copy(counter, head.one);
        let length = self.registers.allocate_word();
        self.push(routine_op(Routine::Length, length.0, &[list]));

        let advance = self.begin_counting(counter, length, head);
        let arguments = [list, counter.0, head.zero.0];
        self.push(routine_op(Routine::Nth, head.member.0, &arguments));
        advance
    }

    fn begin_counting(
        &mut self,
        counter: WordAddress,
        last: WordAddress,
        head: LoopHead,
    ) -> LoopAdvance {
        self.push(Op::IfLess {
            a: last,
            b: counter,
            label: head.end,
        });
        self.place_label(head.top);
        LoopAdvance::Count { counter, last }
    }
}

/// The stored set from whose members `source` is gathered. While the stored set is empty, so is
/// `source`, and one test can skip both the gathering and the loop.
fn stored_set_behind(source: &Node) -> Option<&Node> {
    let (NodeKind::Fold(Fold::Union, _), [set, ..]) = (&source.kind, &source.children[..]) else {
        return None;
    };
    let is_stored_set = matches!(set.kind, NodeKind::Load(_)) && set.bank == Bank::Set;
    if !is_stored_set || set.effects.has_side_effects {
        return None;
    }
    Some(set)
}

/// Whether a node has one value all through a loop, even inside the loop's lookaheads.
fn is_fixed_during(node: &Node, whole: &Node) -> bool {
    is_invariant(node, whole) && node.effects.reads & whole.effects.lookahead_writes == 0
}

/// The first node in a tree that has a variable as one of its own children.
fn first_user(node: &Node, name: Var) -> Option<&Node> {
    let child = node.children.iter().find(|child| child.mentions(name))?;
    if child.is_var(name) {
        Some(node)
    } else {
        first_user(child, name)
    }
}
