//! Branches, loops and bindings.

use super::Emitter;
use super::shortcuts::{cases, gathered_from, zone_for_all};
use crate::compile::ir::{Bank, Node, NodeKind, Slot, Var, truth, var, word};
use crate::compile::optimise::neutral;
use crate::model::Type;
use crate::types::Fold;
use crate::vm::{DirtyFlags, Label, Op, Routine, SetAddress, WordAddress};

impl Emitter<'_, '_> {
    /// What is worked out inside may not have been, afterwards.
    pub fn sometimes(&mut self, work: impl FnOnce(&mut Self)) {
        let scope = self.registers.scope();
        work(self);
        self.registers.leave(&scope);
    }

    fn named(&mut self, name: Var, register: u16, work: impl FnOnce(&mut Self)) {
        let outer = self.registers.bind(name, register);
        work(self);
        self.registers.bind(name, outer);
    }

    /// Runs all but the last part of a form that gives its last part's value, then `last` on that part.
    fn through(&mut self, node: &Node, last: impl FnOnce(&mut Self, &Node)) -> bool {
        match (&node.kind, &node.children[..]) {
            (NodeKind::At(site), [inner]) => {
                let outer = self.site;
                self.site = Some(self.program.origins.len());
                self.program.origins.push((*site, outer));
                last(self, inner);
                self.site = outer;
            }
            (NodeKind::Let(name), [value, body]) => {
                let register =
                    self.lasting(value, body.effects.writes | body.effects.lookahead_writes);
                self.named(*name, register, |it| last(it, body));
            }
            (NodeKind::Sequence, [steps @ .., value]) => {
                let scope = self.registers.scope();
                for step in steps {
                    let unused = self.registers.fresh(step.bank);
                    self.into(step, unused);
                    if self.registers.used_in(&scope) > 100 {
                        self.registers.leave(&scope);
                    }
                }
                last(self, value);
            }
            _ => return false,
        }
        true
    }

    /// Emits a form that is more than one instruction, and says whether it was one.
    pub fn control(&mut self, node: &Node, to: u16) -> bool {
        match (&node.kind, &node.children[..]) {
            (NodeKind::Sequence, []) => {}
            (NodeKind::For(member), [cards, put])
                if let Some(zone) = zone_for_all(*member, cards, put) =>
            {
                let [cards, zone] = [cards, zone].map(|part| self.value(part));
                self.push(Op::PutCards {
                    cards: SetAddress(cards),
                    zone: WordAddress(zone),
                });
            }
            (NodeKind::For(_) | NodeKind::If, _) if self.unless_idle(node) => {}
            (&NodeKind::Store(slot), [value]) => self.assign(value, slot, slot.address),
            (&NodeKind::Store(slot), [index, value]) if let Some(index @ 0..) = index.word() => {
                self.assign(value, slot, slot.address + index as u16)
            }
            (NodeKind::If, _) if let Some(cases) = cases(node) => {
                self.switch(cases, |it, arm| it.into(arm, to))
            }
            (NodeKind::Union | NodeKind::Difference, _) => return self.seldom(node, to),
            (NodeKind::If, [condition, then, otherwise]) => {
                self.either(condition, then, otherwise, to)
            }
            (
                NodeKind::Less
                | NodeKind::Equal(_)
                | NodeKind::Contains
                | NodeKind::Any
                | NodeKind::Fold(Fold::Any, _),
                _,
            ) => self.either(node, &truth(true), &truth(false), to),
            (NodeKind::While, [condition, body]) => {
                let (top, end) = (self.label(), self.label());
                self.registers.changed(node.effects.writes);
                self.place(top);
                self.sometimes(|it| {
                    it.jump(condition, false, end);
                    it.statement(body);
                });
                self.push(Op::Loop { label: top });
                self.place(end);
            }
            (NodeKind::For(member), [source, body]) => match gathered_from(source) {
                Some(zone) => {
                    let end = self.label();
                    self.jump(&Node::new(NodeKind::Any, vec![zone.clone()]), false, end);
                    self.sometimes(|it| it.each(*member, source, node, |it| it.statement(body)));
                    self.place(end);
                }
                None => self.each(*member, source, node, |it| it.statement(body)),
            },
            (NodeKind::Fold(fold, member), [source, guard, value]) => {
                self.fold(*fold, *member, [source, guard, value], node, to)
            }
            (NodeKind::Numbers, _) => {
                let number = self.lowerer.builder.fresh(Type::NUMBER);
                self.fold(
                    Fold::Gather,
                    number,
                    [node, &truth(true), &var(number)],
                    node,
                    to,
                );
            }
            (NodeKind::Lookahead { is_trial: true }, [steps, value]) => {
                let result = if self.is_private(node.bank, to) {
                    to
                } else {
                    self.registers.fresh(node.bank)
                };
                let since = self.suppose(node, steps);
                self.sometimes(|it| it.into(value, result));
                self.push(Op::UndoTrial { since });
                self.copy(node.bank, to, result);
            }
            (NodeKind::Lookahead { .. }, [steps, value]) => {
                let (resume, result) = (self.label(), self.registers.fresh(node.bank));
                self.push(Op::BeginLookahead { label: resume });
                self.sometimes(|it| it.statement(steps));
                self.place(resume);
                self.registers.changed(node.effects.lookahead_writes);
                self.sometimes(|it| it.into(value, result));
                self.push(Op::EndLookahead {});
                self.copy(node.bank, to, result);
            }
            (NodeKind::Catch, [value, otherwise]) => self.catch(value, otherwise, to),
            (NodeKind::Once, [value]) => self.once(value, to),
            (NodeKind::Call(id, ..), _) => self.call(*id, node, to),
            _ => return self.through(node, |it, last| it.into(last, to)),
        }
        true
    }

    fn statement(&mut self, node: &Node) {
        debug_assert_eq!(
            node.bank,
            Bank::Nothing,
            "a statement has nowhere to put a value"
        );
        self.into(node, 0);
    }

    fn catch(&mut self, value: &Node, otherwise: &Node, to: u16) {
        let caught = self.label();
        let end = self.label();
        let result = self.registers.fresh(value.bank);
        self.push(Op::Try { label: caught });
        self.sometimes(|it| it.into(value, result));
        self.push(Op::EndTry {});
        self.push(Op::Jump { label: end });
        self.place(caught);
        self.sometimes(|it| it.into(otherwise, result));
        self.place(end);
        self.copy(value.bank, to, result);
    }

    /// Gives the register that says how much to retract.
    fn suppose(&mut self, whole: &Node, steps: &Node) -> WordAddress {
        let since = WordAddress(self.registers.fresh(Bank::Word));
        self.push(Op::BeginTrial { to: since });
        self.sometimes(|it| it.statement(steps));
        self.registers.changed(whole.effects.lookahead_writes);
        since
    }

    fn assign(&mut self, value: &Node, slot: Slot, place: u16) {
        // A question's answer must not be written where an aside could see it coming.
        if value.effects.has_side_effects && value.kind != NodeKind::RecordPosition {
            let from = self.value(value);
            self.copy(value.bank, place, from);
        } else {
            self.into(value, place);
        }
        self.will_wake(slot);
        self.push(Op::MarkDirty {
            wakes: DirtyFlags(0),
        });
    }

    fn either(&mut self, condition: &Node, then: &Node, otherwise: &Node, to: u16) {
        debug_assert_eq!(
            then.bank, otherwise.bank,
            "both arms of a choice go to one place"
        );
        let (holds, then, otherwise) = if then.is_nothing() {
            (false, otherwise, then)
        } else {
            (true, then, otherwise)
        };
        let (skip, end) = (self.label(), self.label());
        self.jump(condition, !holds, skip);
        self.sometimes(|it| it.into(then, to));
        self.push(Op::Jump { label: end });
        self.place(skip);
        self.sometimes(|it| it.into(otherwise, to));
        self.place(end);
    }

    /// Jumps if the condition is `holds`, and else goes on.
    pub fn jump(&mut self, condition: &Node, holds: bool, label: Label) {
        let known = self.standing(condition).is_some();
        let op = match (&condition.kind, &condition.children[..]) {
            (NodeKind::Word(value), _) if (*value != 0) == holds => Op::Jump { label },
            (NodeKind::Word(_), _) => return,
            (NodeKind::If, _) if !known && let Some(cases) = cases(condition) => {
                return self.switch(cases, |it, arm| it.jump(arm, holds, label));
            }
            (NodeKind::If, [test, then, otherwise]) if !known => {
                return self.jump_by_cases(test, then, otherwise, holds, label);
            }
            (NodeKind::Fold(Fold::Any, member), [source, guard, value]) if !known => {
                let (found, test) = (
                    if holds { label } else { self.label() },
                    self.lowerer.builder.and(guard, value),
                );
                self.each(*member, source, condition, |it| it.jump(&test, true, found));
                if !holds {
                    self.push(Op::Jump { label });
                    self.place(found);
                }
                return;
            }
            (NodeKind::Lookahead { is_trial: true }, [steps, value]) if !known => {
                let (since, taken, end) =
                    (self.suppose(condition, steps), self.label(), self.label());
                self.sometimes(|it| it.jump(value, holds, taken));
                self.push(Op::UndoTrial { since });
                self.push(Op::Jump { label: end });
                self.place(taken);
                self.push(Op::UndoTrial { since });
                self.push(Op::Jump { label });
                return self.place(end);
            }
            (NodeKind::Equal(_), [count, one])
                if !known && count.kind == NodeKind::Count && one.word() == Some(1) =>
            {
                let set = SetAddress(self.value(&count.children[0]));
                if holds {
                    Op::IfOne { set, label }
                } else {
                    Op::IfNotOne { set, label }
                }
            }
            (NodeKind::Contains, [read, member])
                if !known
                    && !member.effects.has_side_effects
                    && let Some((array, index)) = self.unread_entry(read) =>
            {
                let (array, index, member) = (
                    SetAddress(array),
                    WordAddress(self.value(index)),
                    WordAddress(self.value(member)),
                );
                if holds {
                    Op::IfEntryContains {
                        array,
                        index,
                        member,
                        label,
                    }
                } else {
                    Op::IfEntryLacks {
                        array,
                        index,
                        member,
                        label,
                    }
                }
            }
            (NodeKind::Any, [rest])
                if !known
                    && rest.kind == NodeKind::Difference
                    && rest.children[1].kind != NodeKind::Singleton
                    && self.standing(rest).is_none() =>
            {
                let registers = self.operands(&rest.children);
                let (a, b) = (SetAddress(registers[0]), SetAddress(registers[1]));
                if holds {
                    Op::IfNotSubset { a, b, label }
                } else {
                    Op::IfSubset { a, b, label }
                }
            }
            (NodeKind::Equal(_), [read, value])
                if !known
                    && !value.effects.has_side_effects
                    && let Some((array, index)) = self.unread_entry(read) =>
            {
                let (array, index, value) = (
                    WordAddress(array),
                    WordAddress(self.value(index)),
                    WordAddress(self.value(value)),
                );
                if holds {
                    Op::IfEntryIs {
                        array,
                        index,
                        value,
                        label,
                    }
                } else {
                    Op::IfEntryIsNot {
                        array,
                        index,
                        value,
                        label,
                    }
                }
            }
            (NodeKind::Equal(_) | NodeKind::Less | NodeKind::Contains, parts) if !known => {
                let registers = self.operands(parts);
                let (a, b, set) = (
                    WordAddress(registers[0]),
                    WordAddress(registers[1]),
                    SetAddress(registers[0]),
                );
                match (&condition.kind, holds) {
                    (NodeKind::Less, true) => Op::IfLess { a, b, label },
                    (NodeKind::Less, false) => Op::IfNotLess { a, b, label },
                    (NodeKind::Contains, true) => Op::IfContains {
                        set,
                        member: b,
                        label,
                    },
                    (NodeKind::Contains, false) => Op::IfLacks {
                        set,
                        member: b,
                        label,
                    },
                    (_, true) => Op::IfEqual { a, b, label },
                    (_, false) => Op::IfUnequal { a, b, label },
                }
            }
            (NodeKind::Any, [read])
                if !known
                    && !holds
                    && let Some((array, index)) = self.unread_entry(read) =>
            {
                Op::IfEntryEmpty {
                    array: SetAddress(array),
                    index: WordAddress(self.value(index)),
                    label,
                }
            }
            (NodeKind::Any, [members]) if !known => {
                let (a, b) = self.halves(members);
                if holds {
                    Op::IfOverlap { a, b, label }
                } else {
                    Op::IfDisjoint { a, b, label }
                }
            }
            _ if !known && self.through(condition, |it, last| it.jump(last, holds, label)) => {
                return;
            }
            _ => {
                let (a, b) = (
                    WordAddress(self.value(condition)),
                    WordAddress(self.value(&truth(false))),
                );
                if holds {
                    Op::IfUnequal { a, b, label }
                } else {
                    Op::IfEqual { a, b, label }
                }
            }
        };
        self.push(op);
    }

    fn jump_by_cases(
        &mut self,
        test: &Node,
        then: &Node,
        otherwise: &Node,
        holds: bool,
        label: Label,
    ) {
        let end = self.label();
        let decided = |arm: &Node| {
            arm.word()
                .map(|value| if (value != 0) == holds { label } else { end })
        };
        match (decided(then), decided(otherwise)) {
            (Some(target), _) => {
                self.jump(test, true, target);
                self.sometimes(|it| it.jump(otherwise, holds, label));
            }
            (_, Some(target)) => {
                self.jump(test, false, target);
                self.sometimes(|it| it.jump(then, holds, label));
            }
            _ => {
                let skip = self.label();
                self.jump(test, false, skip);
                self.sometimes(|it| it.jump(then, holds, label));
                self.push(Op::Jump { label: end });
                self.place(skip);
                self.sometimes(|it| it.jump(otherwise, holds, label));
            }
        }
        self.place(end);
    }

    /// Runs `body` for each member of the source, which is worked out once. `whole` is the loop's node.
    fn each(&mut self, name: Var, source: &Node, whole: &Node, body: impl FnOnce(&mut Self)) {
        let (top, end) = (self.label(), self.label());
        let parts = if matches!(source.kind, NodeKind::Numbers | NodeKind::StartingWith) {
            &source.children[..]
        } else {
            std::slice::from_ref(source)
        };
        let given: Vec<_> = parts
            .iter()
            .map(|part| {
                self.lasting(
                    part,
                    if part.bank == Bank::Set {
                        0
                    } else {
                        whole.effects.writes
                    },
                )
            })
            .collect();
        let [one, zero] = [1, 0].map(|number| WordAddress(self.value(&word(number))));
        self.registers.changed(whole.effects.writes);
        self.sometimes(|it| {
            let member = WordAddress(it.registers.fresh(Bank::Word));
            let round = |it: &mut Self| it.named(name, member.0, |it| it.sometimes(body));
            match (&source.kind, source.bank) {
                (NodeKind::StartingWith, _) => {
                    let (rest, first, taken) = (
                        SetAddress(it.copied(Bank::Set, given[0])),
                        WordAddress(given[1]),
                        it.label(),
                    );
                    it.copy(Bank::Word, member.0, first.0);
                    it.push(Op::IfContains {
                        set: rest,
                        member,
                        label: taken,
                    });
                    it.push(Op::Next {
                        to: member,
                        from: member,
                        set: rest,
                        steps: one,
                    });
                    it.push(Op::IfLacks {
                        set: rest,
                        member,
                        label: end,
                    });
                    it.place(taken);
                    it.hoist(whole);
                    it.place(top);
                    round(it);
                    it.push(Op::ForNextCyclic {
                        to: member,
                        rest,
                        label: top,
                    });
                }
                (_, Bank::Set) => {
                    let rest = SetAddress(it.registers.fresh(Bank::Set));
                    it.push(Op::ForFirst {
                        to: member,
                        rest,
                        set: SetAddress(given[0]),
                        label: end,
                    });
                    it.hoist(whole);
                    it.place(top);
                    round(it);
                    it.push(Op::ForNext {
                        to: member,
                        rest,
                        label: top,
                    });
                }
                (form, _) => {
                    let is_list = *form != NodeKind::Numbers;
                    let (place, last) = if is_list {
                        (it.copied(Bank::Word, one.0), it.registers.fresh(Bank::Word))
                    } else {
                        (member.0, given[1])
                    };
                    match is_list {
                        true => it.push(Op::Routine {
                            routine: Routine::Length,
                            registers: [last, given[0], 0, 0, 0],
                        }),
                        false => it.copy(Bank::Word, place, given[0]),
                    }
                    let (place, last) = (WordAddress(place), WordAddress(last));
                    it.push(Op::IfLess {
                        a: last,
                        b: place,
                        label: end,
                    });
                    it.place(top);
                    if is_list {
                        it.push(Op::Routine {
                            routine: Routine::Nth,
                            registers: [member.0, given[0], place.0, zero.0, 0],
                        });
                    }
                    round(it);
                    it.push(Op::IfEqual {
                        a: last,
                        b: place,
                        label: end,
                    });
                    it.push(Op::Add {
                        to: place,
                        a: place,
                        b: one,
                    });
                    it.push(Op::Loop { label: top });
                }
            }
        });
        self.place(end);
    }

    fn fold(
        &mut self,
        fold: Fold,
        member: Var,
        [source, guard, value]: [&Node; 3],
        whole: &Node,
        to: u16,
    ) {
        let [start, one, zero] =
            [neutral(fold), word(1), word(0)].map(|constant| self.value(&constant));
        let (total, done) = (
            if self.is_private(whole.bank, to) {
                to
            } else {
                self.registers.fresh(whole.bank)
            },
            self.label(),
        );
        self.copy(whole.bank, total, start);
        let seen = matches!(fold, Fold::Max | Fold::Min).then(|| self.copied(Bank::Word, zero));
        self.each(member, source, whole, |it| {
            let next = it.label();
            it.jump(guard, false, next);
            let is_one = fold == Fold::Union && value.kind == NodeKind::Singleton;
            let part = it.value(if is_one { &value.children[0] } else { value });
            let (sum, word, union) = (WordAddress(total), WordAddress(part), SetAddress(total));
            match fold {
                Fold::Union if is_one => it.push(Op::Insert {
                    to: union,
                    set: union,
                    member: word,
                }),
                Fold::Union => it.push(Op::Union {
                    to: union,
                    a: union,
                    b: SetAddress(part),
                }),
                Fold::Sum => it.push(Op::Add {
                    to: sum,
                    a: sum,
                    b: word,
                }),
                Fold::Gather => it.push(Op::Routine {
                    routine: Routine::Append,
                    registers: [total, total, part, 0, 0],
                }),
                Fold::First | Fold::Any => {
                    it.copy(Bank::Word, total, part);
                    it.push(Op::Jump { label: done });
                }
                Fold::Max | Fold::Min => {
                    let (better, seen) = (it.label(), seen.unwrap_or(zero));
                    let (a, b) = if fold == Fold::Max {
                        (sum, word)
                    } else {
                        (word, sum)
                    };
                    it.push(Op::IfEqual {
                        a: WordAddress(seen),
                        b: WordAddress(zero),
                        label: better,
                    });
                    it.push(Op::IfNotLess { a, b, label: next });
                    it.place(better);
                    it.copy(Bank::Word, total, part);
                    it.copy(Bank::Word, seen, one);
                }
            }
            it.place(next);
        });
        self.place(done);
        self.copy(whole.bank, to, total);
    }
}
