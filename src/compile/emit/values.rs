//! The instruction for each form that runs straight through.

use super::{Emitter, entry};
use crate::compile::ir::{Bank, Node, NodeKind, Offered, StateParts, empty_set, full_set, load};
use crate::vm::{
    DirtyFlags, OfferSite, Op, QuestionSite, Routine, SetAddress, TableIndex, WordAddress,
};

/// The leap by which a node moves a whole set.
fn single_leap(node: &Node) -> Option<crate::model::Offset> {
    match &node.kind {
        NodeKind::Shift(leap) => Some(*leap),
        NodeKind::Reach(pattern)
            if let [(leap, 1)] = pattern[..]
                && node.children[0].kind != NodeKind::Singleton =>
        {
            Some(leap)
        }
        _ => None,
    }
}

impl Emitter<'_, '_> {
    /// Where a value already stands.
    pub fn standing(&mut self, node: &Node) -> Option<u16> {
        match (&node.kind, &node.children[..]) {
            (NodeKind::Word(_) | NodeKind::Set(_), _) => {
                Some(self.registers.constants(std::slice::from_ref(node)))
            }
            (NodeKind::Var(name), _) => Some(self.registers.of(*name)),
            (NodeKind::Load(slot), []) => Some(slot.address),
            (NodeKind::Load(slot), [index]) if let Some(index) = index.word() => {
                Some(slot.address.wrapping_add(index as u16))
            }
            _ if node.effects.has_side_effects => None,
            _ => self.registers.holding(node),
        }
    }

    pub fn value(&mut self, node: &Node) -> u16 {
        self.standing(node).unwrap_or_else(|| {
            let register = self.registers.fresh(node.bank);
            self.into(node, register);
            self.registers.learn(node, register);
            register
        })
    }

    /// A register that keeps the value even if `writes` happen.
    pub fn lasting(&mut self, node: &Node, writes: StateParts) -> u16 {
        let register = self.value(node);
        let is_state =
            matches!(node.kind, NodeKind::Load(_)) && node.children.iter().all(Node::is_constant);
        if is_state && node.effects.reads & writes != 0 {
            self.copied(node.bank, register)
        } else {
            register
        }
    }

    pub fn operands(&mut self, parts: &[Node]) -> Vec<u16> {
        let later = |at: usize| {
            parts[at + 1..]
                .iter()
                .fold(0, |writes, part| writes | part.effects.writes)
        };
        parts
            .iter()
            .enumerate()
            .map(|(at, part)| self.lasting(part, later(at)))
            .collect()
    }

    /// The array and the index of an entry that has not been read yet.
    pub fn unread_entry<'n>(&mut self, node: &'n Node) -> Option<(u16, &'n Node)> {
        match (&node.kind, &node.children[..]) {
            _ if node.effects.has_side_effects || self.standing(node).is_some() => None,
            (NodeKind::Load(slot), [index]) => Some((slot.address, index)),
            (NodeKind::Table(values), [index]) => {
                Some((self.registers.constants(values).wrapping_add(1), index))
            }
            _ => None,
        }
    }

    /// Works a node out into `to`, which is written last. A statement ignores it.
    pub fn into(&mut self, node: &Node, to: u16) {
        if let Some(from) = self.standing(node) {
            return self.copy(node.bank, to, from);
        }
        if !self.control(node, to) {
            let op = self
                .offer(node)
                .or_else(|| self.fused(node, to))
                .unwrap_or_else(|| self.plain(node, to));
            self.push(op);
        }
        self.registers.changed(node.effects.writes);
    }

    /// The shift and the mask, if the node is one that has not been worked out yet.
    pub fn masked_leap<'n>(&mut self, node: &'n Node) -> Option<(&'n Node, &'n Node)> {
        match (&node.kind, &node.children[..]) {
            _ if self.standing(node).is_some() => None,
            (NodeKind::Intersection, [shifted, mask] | [mask, shifted])
                if single_leap(shifted).is_some() && self.standing(shifted).is_none() =>
            {
                Some((shifted, mask))
            }
            _ => None,
        }
    }

    /// Two sets whose meet is the node.
    pub fn halves(&mut self, node: &Node) -> (SetAddress, SetAddress) {
        let is_meet = node.kind == NodeKind::Intersection
            && self.standing(node).is_none()
            && self.masked_leap(node).is_none();
        let registers = self.operands(if is_meet {
            &node.children
        } else {
            std::slice::from_ref(node)
        });
        (
            SetAddress(registers[0]),
            SetAddress(registers[registers.len() - 1]),
        )
    }

    fn offer(&mut self, node: &Node) -> Option<Op> {
        let site = |it: &mut Self, Offered { action, is_checked }, slot, more, shift| {
            entry(
                &mut it.program.offers,
                OfferSite {
                    action,
                    slot,
                    more,
                    shift,
                    is_checked,
                },
            )
        };
        Some(match (&node.kind, &node.children[..]) {
            (&NodeKind::Offer { of, slot, more }, [first, members]) => {
                let (first, (set, mask)) = (WordAddress(self.value(first)), self.halves(members));
                more.then(|| self.push(Op::OfferMore {}));
                Op::Offer {
                    offer: site(self, of, slot, more, None),
                    first,
                    set,
                    mask,
                }
            }
            (&NodeKind::OfferShift(of, leap), [cells, view]) => {
                let (shift, seat) = (
                    entry(&mut self.program.shifts, leap),
                    WordAddress(self.value(view)),
                );
                let offer = site(self, of, 1, false, Some(shift));
                match self
                    .masked_leap(cells)
                    .filter(|(it, _)| single_leap(it) == Some(leap) && it.children[1] == *view)
                {
                    Some((shifted, mask)) => {
                        let [from, mask] =
                            [&shifted.children[0], mask].map(|part| SetAddress(self.value(part)));
                        Op::OfferShift {
                            offer,
                            from,
                            shift,
                            seat,
                            mask,
                        }
                    }
                    None => {
                        let (set, mask) = self.halves(cells);
                        Op::Offer {
                            offer,
                            first: seat,
                            set,
                            mask,
                        }
                    }
                }
            }
            (NodeKind::OfferReach(of, pattern), [cells, seat, mask]) => {
                let ((from, among), seat, mask) = (
                    self.halves(cells),
                    WordAddress(self.value(seat)),
                    SetAddress(self.value(mask)),
                );
                let pattern = entry(&mut self.program.patterns, pattern.to_vec());
                Op::OfferReach {
                    offer: site(self, *of, 1, false, None),
                    from,
                    among,
                    pattern,
                    seat,
                    mask,
                }
            }
            _ => return None,
        })
    }

    /// One instruction that does the work of two forms.
    fn fused(&mut self, node: &Node, to: u16) -> Option<Op> {
        let (slots, to, is_single) = (self.lowerer.plan.slots, SetAddress(to), |part: &Node| {
            part.kind == NodeKind::Singleton
        });
        Some(match (&node.kind, &node.children[..]) {
            _ if node.effects.has_side_effects => return None,
            (NodeKind::Union, [rest, one] | [one, rest]) if is_single(one) => Op::Insert {
                to,
                set: SetAddress(self.value(rest)),
                member: WordAddress(self.value(&one.children[0])),
            },
            (NodeKind::Difference, [rest, one]) if is_single(one) => Op::Remove {
                to,
                set: SetAddress(self.value(rest)),
                member: WordAddress(self.value(&one.children[0])),
            },
            _ if let Some((shifted, mask)) = self.masked_leap(node)
                && let Some(leap) = single_leap(shifted) =>
            {
                let (mut from, mut times) = (&shifted.children[0], 1);
                while times < 3
                    && let Some((earlier, _)) = self.masked_leap(from).filter(|&(it, by)| {
                        it.kind == shifted.kind
                            && it.children[1] == shifted.children[1]
                            && by == mask
                    })
                {
                    (from, times) = (&earlier.children[0], times + 1);
                }
                let [from, seat, mask] =
                    [from, &shifted.children[1], mask].map(|part| self.value(part));
                let (from, shift, seat, mask) = (
                    SetAddress(from),
                    entry(&mut self.program.shifts, leap),
                    WordAddress(seat),
                    SetAddress(mask),
                );
                match times {
                    1 => Op::Shift {
                        to,
                        from,
                        shift,
                        seat,
                        mask,
                    },
                    _ => Op::Shifts {
                        to,
                        from,
                        shift,
                        seat,
                        mask,
                        times: TableIndex(times),
                    },
                }
            }
            (NodeKind::Intersection, [read, mask] | [mask, read])
                if matches!(read.kind, NodeKind::Table(_))
                    && let Some((array, index)) = self.unread_entry(read) =>
            {
                Op::LoadMasked {
                    to,
                    array: SetAddress(array),
                    index: WordAddress(self.value(index)),
                    mask: SetAddress(self.value(mask)),
                }
            }
            (NodeKind::Difference, [set, read])
                if let Some((array, index)) = self.unread_entry(read) =>
            {
                Op::SubtractEntry {
                    to,
                    array: SetAddress(array),
                    index: WordAddress(self.value(index)),
                    set: SetAddress(self.value(set)),
                }
            }
            (NodeKind::Load(slot), [piece])
                if *slot == slots.cell_of
                    && let (NodeKind::First, [pieces]) = (&piece.kind, &piece.children[..])
                    && let (NodeKind::PiecesOn, [cells]) = (&pieces.kind, &pieces.children[..])
                    && self.lowerer.builder.is_subset(cells, &load(slots.occupied)) =>
            {
                let (cells, among) = self.halves(cells);
                Op::FirstOn {
                    to: WordAddress(to.0),
                    cells,
                    among,
                }
            }
            (NodeKind::Reach(pattern), [from, seat]) if is_single(from) => {
                let pattern = entry(&mut self.program.patterns, pattern.to_vec());
                Op::Reach {
                    to,
                    from: WordAddress(self.value(&from.children[0])),
                    pattern,
                    seat: WordAddress(self.value(seat)),
                }
            }
            _ => return None,
        })
    }

    fn plain(&mut self, node: &Node, to: u16) -> Op {
        let registers = self.operands(&node.children);
        let (w, s) = (
            |at: usize| WordAddress(registers[at]),
            |at: usize| SetAddress(registers[at]),
        );
        let (to_word, to_set) = (WordAddress(to), SetAddress(to));
        let read = |array: u16| match node.bank {
            Bank::Set => Op::LoadSet {
                to: to_set,
                array: SetAddress(array),
                index: w(0),
            },
            _ => Op::Load {
                to: to_word,
                array: WordAddress(array),
                index: w(0),
            },
        };
        let program = &mut self.program;
        match &node.kind {
            NodeKind::Load(slot) => read(slot.address),
            NodeKind::Table(values) => read(self.registers.constants(values).wrapping_add(1)),
            &NodeKind::Store(slot) => {
                self.will_wake(slot);
                match slot.bank {
                    Bank::Set => Op::StoreSet {
                        array: SetAddress(slot.address),
                        index: w(0),
                        from: s(1),
                        wakes: DirtyFlags(0),
                    },
                    _ => Op::Store {
                        array: WordAddress(slot.address),
                        index: w(0),
                        from: w(1),
                        wakes: DirtyFlags(0),
                    },
                }
            }
            NodeKind::Add => Op::Add {
                to: to_word,
                a: w(0),
                b: w(1),
            },
            NodeKind::Subtract => Op::Subtract {
                to: to_word,
                a: w(0),
                b: w(1),
            },
            NodeKind::Union => Op::Union {
                to: to_set,
                a: s(0),
                b: s(1),
            },
            NodeKind::Intersection => Op::Intersection {
                to: to_set,
                a: s(0),
                b: s(1),
            },
            NodeKind::Difference => Op::Difference {
                to: to_set,
                a: s(0),
                b: s(1),
            },
            NodeKind::Singleton => Op::Insert {
                to: to_set,
                set: SetAddress(self.value(&empty_set())),
                member: w(0),
            },
            NodeKind::Count => Op::Count {
                to: to_word,
                set: s(0),
            },
            NodeKind::First => Op::First {
                to: to_word,
                set: s(0),
            },
            NodeKind::Next => Op::Next {
                to: to_word,
                from: w(0),
                set: s(1),
                steps: w(2),
            },
            NodeKind::Reach(_) | NodeKind::Shift(_) if let Some(leap) = single_leap(node) => {
                Op::Shift {
                    to: to_set,
                    from: s(0),
                    shift: entry(&mut program.shifts, leap),
                    seat: w(1),
                    mask: SetAddress(self.value(&full_set())),
                }
            }
            NodeKind::Reach(pattern) => Op::ReachAll {
                to: to_set,
                from: s(0),
                pattern: entry(&mut program.patterns, pattern.to_vec()),
                seat: w(1),
            },
            NodeKind::Attackers => Op::Attackers {
                to: to_set,
                cell: w(0),
                among: s(1),
            },
            NodeKind::PiecesOn => Op::PiecesOn {
                to: to_set,
                cells: s(0),
            },
            NodeKind::CellsOf => Op::CellsOf {
                to: to_set,
                pieces: s(0),
                cells: s(1),
            },
            NodeKind::Gather(slot) => Op::Gather {
                to: to_set,
                array: SetAddress(slot.address),
                indices: s(0),
            },
            NodeKind::Routine(Routine::Multiply) => Op::Multiply {
                to: to_word,
                a: w(0),
                b: w(1),
            },
            NodeKind::Routine(Routine::Pair) => Op::Pair {
                to: to_word,
                a: w(0),
                b: w(1),
                size: w(2),
            },
            NodeKind::Routine(Routine::Distance) => Op::Distance {
                to: to_word,
                a: w(0),
                b: w(1),
            },
            NodeKind::Routine(Routine::Between) => Op::Between {
                to: to_set,
                a: w(0),
                b: w(1),
            },
            NodeKind::Routine(Routine::Make) => Op::Make {
                to: to_word,
                kind: w(0),
                owner: w(1),
            },
            NodeKind::TrialPut => Op::TrialPut {
                piece: w(0),
                cell: w(1),
            },
            NodeKind::TrialRemove => Op::TrialRemove { piece: w(0) },
            NodeKind::Routine(routine) => Op::Routine {
                routine: *routine,
                registers: std::array::from_fn(|at| {
                    at.checked_sub(1)
                        .map_or(to, |at| registers.get(at).copied().unwrap_or(0))
                }),
            },
            NodeKind::PutOnCell => Op::PutOnCell {
                piece: w(0),
                cell: w(1),
            },
            NodeKind::PutCard => Op::PutCard {
                card: w(0),
                zone: w(1),
            },
            NodeKind::PutPiece => Op::PutPiece {
                piece: w(0),
                zone: w(1),
            },
            &NodeKind::MarkDirty(wakes) => Op::MarkDirty { wakes },
            NodeKind::Note => Op::Note { note: w(0) },
            NodeKind::Hash if node.children[0].bank == Bank::Set => Op::HashSet { set: s(0) },
            NodeKind::Hash => Op::HashWord { word: w(0) },
            NodeKind::RecordPosition => Op::RecordPosition {
                to: to_word,
                salt: w(0),
                turn: w(1),
            },
            &NodeKind::Ask { ty, secret } => {
                // The question is read from the registers that are put aside.
                let [player, prompt, options] =
                    [0, 1, 2].map(|at| self.copied(node.children[at].bank, registers[at]));
                self.program.questions.push(QuestionSite {
                    player: WordAddress(player),
                    prompt: WordAddress(prompt),
                    options,
                    ty,
                    secret,
                });
                Op::Ask {
                    to: to_word,
                    question: TableIndex(self.program.questions.len() as u16 - 1),
                }
            }
            _ => Op::Halt {},
        }
    }
}
