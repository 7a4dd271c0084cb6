//! The instruction for each form that runs straight through.

use super::{Emitter, entry};
use crate::compile::ir::{Bank, Form, Node, Offered, Parts, full, load, vacant};
use crate::vm::{Entry, OfferSite, Op, QuestionSite, Routine, SetAt, Watches, WordAt};

/// The leap by which a node moves a whole set.
fn single_leap(node: &Node) -> Option<crate::model::Offset> {
    match &node.form {
        Form::Shift(leap) => Some(*leap),
        Form::Reach(pattern)
            if let [(leap, 1)] = pattern[..]
                && node.parts[0].form != Form::Single =>
        {
            Some(leap)
        }
        _ => None,
    }
}

impl Emitter<'_, '_> {
    /// Where a value already stands.
    pub fn standing(&mut self, node: &Node) -> Option<u16> {
        match (&node.form, &node.parts[..]) {
            (Form::Word(_) | Form::Set(_), _) => {
                Some(self.registers.constants(std::slice::from_ref(node)))
            }
            (Form::Var(name), _) => Some(self.registers.of(*name)),
            (Form::Load(slot), []) => Some(slot.at),
            (Form::Load(slot), [index]) if let Some(index) = index.word() => {
                Some(slot.at.wrapping_add(index as u16))
            }
            _ if node.does.acts => None,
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
    pub fn lasting(&mut self, node: &Node, writes: Parts) -> u16 {
        let register = self.value(node);
        let is_state =
            matches!(node.form, Form::Load(_)) && node.parts.iter().all(Node::is_constant);
        if is_state && node.does.reads & writes != 0 {
            self.copied(node.bank, register)
        } else {
            register
        }
    }

    pub fn operands(&mut self, parts: &[Node]) -> Vec<u16> {
        let later = |at: usize| {
            parts[at + 1..]
                .iter()
                .fold(0, |writes, part| writes | part.does.writes)
        };
        parts
            .iter()
            .enumerate()
            .map(|(at, part)| self.lasting(part, later(at)))
            .collect()
    }

    /// The array and the index of an entry that has not been read yet.
    pub fn unread_entry<'n>(&mut self, node: &'n Node) -> Option<(u16, &'n Node)> {
        match (&node.form, &node.parts[..]) {
            _ if node.does.acts || self.standing(node).is_some() => None,
            (Form::Load(slot), [index]) => Some((slot.at, index)),
            (Form::Table(values), [index]) => {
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
        self.registers.changed(node.does.writes);
    }

    /// The shift and the mask, if the node is one that has not been worked out yet.
    pub fn masked_leap<'n>(&mut self, node: &'n Node) -> Option<(&'n Node, &'n Node)> {
        match (&node.form, &node.parts[..]) {
            _ if self.standing(node).is_some() => None,
            (Form::Meet, [shifted, mask] | [mask, shifted])
                if single_leap(shifted).is_some() && self.standing(shifted).is_none() =>
            {
                Some((shifted, mask))
            }
            _ => None,
        }
    }

    /// Two sets whose meet is the node.
    pub fn halves(&mut self, node: &Node) -> (SetAt, SetAt) {
        let is_meet = node.form == Form::Meet
            && self.standing(node).is_none()
            && self.masked_leap(node).is_none();
        let registers = self.operands(if is_meet {
            &node.parts
        } else {
            std::slice::from_ref(node)
        });
        (SetAt(registers[0]), SetAt(registers[registers.len() - 1]))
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
        Some(match (&node.form, &node.parts[..]) {
            (&Form::Offer { of, slot, more }, [first, members]) => {
                let (first, (set, mask)) = (WordAt(self.value(first)), self.halves(members));
                more.then(|| self.push(Op::OfferMore {}));
                Op::Offer {
                    offer: site(self, of, slot, more, None),
                    first,
                    set,
                    mask,
                }
            }
            (&Form::OfferShift(of, leap), [cells, view]) => {
                let (shift, seat) = (
                    entry(&mut self.program.shifts, leap),
                    WordAt(self.value(view)),
                );
                let offer = site(self, of, 1, false, Some(shift));
                match self
                    .masked_leap(cells)
                    .filter(|(it, _)| single_leap(it) == Some(leap) && it.parts[1] == *view)
                {
                    Some((shifted, mask)) => {
                        let [from, mask] =
                            [&shifted.parts[0], mask].map(|part| SetAt(self.value(part)));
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
            (Form::OfferReach(of, pattern), [cells, seat, mask]) => {
                let ((from, among), seat, mask) = (
                    self.halves(cells),
                    WordAt(self.value(seat)),
                    SetAt(self.value(mask)),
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
        let (slots, to, is_single) = (self.lowerer.plan.slots, SetAt(to), |part: &Node| {
            part.form == Form::Single
        });
        Some(match (&node.form, &node.parts[..]) {
            _ if node.does.acts => return None,
            (Form::Union, [rest, one] | [one, rest]) if is_single(one) => Op::With {
                to,
                set: SetAt(self.value(rest)),
                member: WordAt(self.value(&one.parts[0])),
            },
            (Form::Minus, [rest, one]) if is_single(one) => Op::Without {
                to,
                set: SetAt(self.value(rest)),
                member: WordAt(self.value(&one.parts[0])),
            },
            _ if let Some((shifted, mask)) = self.masked_leap(node)
                && let Some(leap) = single_leap(shifted) =>
            {
                let (mut from, mut times) = (&shifted.parts[0], 1);
                while times < 3
                    && let Some((earlier, _)) = self.masked_leap(from).filter(|&(it, by)| {
                        it.form == shifted.form && it.parts[1] == shifted.parts[1] && by == mask
                    })
                {
                    (from, times) = (&earlier.parts[0], times + 1);
                }
                let [from, seat, mask] =
                    [from, &shifted.parts[1], mask].map(|part| self.value(part));
                let (from, shift, seat, mask) = (
                    SetAt(from),
                    entry(&mut self.program.shifts, leap),
                    WordAt(seat),
                    SetAt(mask),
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
                        times: Entry(times),
                    },
                }
            }
            (Form::Meet, [read, mask] | [mask, read])
                if matches!(read.form, Form::Table(_))
                    && let Some((array, index)) = self.unread_entry(read) =>
            {
                Op::LoadMeet {
                    to,
                    array: SetAt(array),
                    index: WordAt(self.value(index)),
                    mask: SetAt(self.value(mask)),
                }
            }
            (Form::Minus, [set, read]) if let Some((array, index)) = self.unread_entry(read) => {
                Op::MinusEntry {
                    to,
                    array: SetAt(array),
                    index: WordAt(self.value(index)),
                    set: SetAt(self.value(set)),
                }
            }
            (Form::Load(slot), [piece])
                if *slot == slots.cell_of
                    && let (Form::First, [pieces]) = (&piece.form, &piece.parts[..])
                    && let (Form::PiecesOn, [cells]) = (&pieces.form, &pieces.parts[..])
                    && self.lowerer.b.is_within(cells, &load(slots.occupied)) =>
            {
                let (cells, among) = self.halves(cells);
                Op::FirstOn {
                    to: WordAt(to.0),
                    cells,
                    among,
                }
            }
            (Form::Reach(pattern), [from, seat]) if is_single(from) => {
                let pattern = entry(&mut self.program.patterns, pattern.to_vec());
                Op::Reach {
                    to,
                    from: WordAt(self.value(&from.parts[0])),
                    pattern,
                    seat: WordAt(self.value(seat)),
                }
            }
            _ => return None,
        })
    }

    fn plain(&mut self, node: &Node, to: u16) -> Op {
        let registers = self.operands(&node.parts);
        let (w, s) = (
            |at: usize| WordAt(registers[at]),
            |at: usize| SetAt(registers[at]),
        );
        let (to_word, to_set) = (WordAt(to), SetAt(to));
        let read = |array: u16| match node.bank {
            Bank::Set => Op::LoadSet {
                to: to_set,
                array: SetAt(array),
                index: w(0),
            },
            _ => Op::Load {
                to: to_word,
                array: WordAt(array),
                index: w(0),
            },
        };
        let program = &mut self.program;
        match &node.form {
            Form::Load(slot) => read(slot.at),
            Form::Table(values) => read(self.registers.constants(values).wrapping_add(1)),
            &Form::Store(slot) => {
                self.will_wake(slot);
                match slot.bank {
                    Bank::Set => Op::StoreSet {
                        array: SetAt(slot.at),
                        index: w(0),
                        from: s(1),
                        wakes: Watches(0),
                    },
                    _ => Op::Store {
                        array: WordAt(slot.at),
                        index: w(0),
                        from: w(1),
                        wakes: Watches(0),
                    },
                }
            }
            Form::Add => Op::Add {
                to: to_word,
                a: w(0),
                b: w(1),
            },
            Form::Subtract => Op::Subtract {
                to: to_word,
                a: w(0),
                b: w(1),
            },
            Form::Union => Op::Union {
                to: to_set,
                a: s(0),
                b: s(1),
            },
            Form::Meet => Op::Meet {
                to: to_set,
                a: s(0),
                b: s(1),
            },
            Form::Minus => Op::Minus {
                to: to_set,
                a: s(0),
                b: s(1),
            },
            Form::Single => Op::With {
                to: to_set,
                set: SetAt(self.value(&vacant())),
                member: w(0),
            },
            Form::Count => Op::Count {
                to: to_word,
                set: s(0),
            },
            Form::First => Op::First {
                to: to_word,
                set: s(0),
            },
            Form::Next => Op::Next {
                to: to_word,
                from: w(0),
                set: s(1),
                steps: w(2),
            },
            Form::Reach(_) | Form::Shift(_) if let Some(leap) = single_leap(node) => Op::Shift {
                to: to_set,
                from: s(0),
                shift: entry(&mut program.shifts, leap),
                seat: w(1),
                mask: SetAt(self.value(&full())),
            },
            Form::Reach(pattern) => Op::ReachAll {
                to: to_set,
                from: s(0),
                pattern: entry(&mut program.patterns, pattern.to_vec()),
                seat: w(1),
            },
            Form::Attackers => Op::Attackers {
                to: to_set,
                cell: w(0),
                among: s(1),
            },
            Form::PiecesOn => Op::PiecesOn {
                to: to_set,
                cells: s(0),
            },
            Form::CellsOf => Op::CellsOf {
                to: to_set,
                pieces: s(0),
                cells: s(1),
            },
            Form::Gather(slot) => Op::Gather {
                to: to_set,
                array: SetAt(slot.at),
                indices: s(0),
            },
            Form::Do(Routine::Multiply) => Op::Multiply {
                to: to_word,
                a: w(0),
                b: w(1),
            },
            Form::Do(Routine::Pair) => Op::Pair {
                to: to_word,
                a: w(0),
                b: w(1),
                size: w(2),
            },
            Form::Do(Routine::Distance) => Op::Distance {
                to: to_word,
                a: w(0),
                b: w(1),
            },
            Form::Do(Routine::Between) => Op::Between {
                to: to_set,
                a: w(0),
                b: w(1),
            },
            Form::Do(Routine::Make) => Op::Make {
                to: to_word,
                kind: w(0),
                owner: w(1),
            },
            Form::SupposePut => Op::SupposePut {
                piece: w(0),
                cell: w(1),
            },
            Form::SupposeGone => Op::SupposeGone { piece: w(0) },
            Form::Do(routine) => Op::Do {
                routine: *routine,
                registers: std::array::from_fn(|at| {
                    at.checked_sub(1)
                        .map_or(to, |at| registers.get(at).copied().unwrap_or(0))
                }),
            },
            Form::PutOnCell => Op::PutOnCell {
                piece: w(0),
                cell: w(1),
            },
            Form::PutCard => Op::PutCard {
                card: w(0),
                zone: w(1),
            },
            Form::PutPiece => Op::PutPiece {
                piece: w(0),
                zone: w(1),
            },
            &Form::Wake(wakes) => Op::Wake { wakes },
            Form::Note => Op::Note { note: w(0) },
            Form::Mix if node.parts[0].bank == Bank::Set => Op::Mix { set: s(0) },
            Form::Mix => Op::MixWord { word: w(0) },
            Form::Record => Op::Record {
                to: to_word,
                salt: w(0),
                turn: w(1),
            },
            &Form::Ask { ty, secret } => {
                // The question is read from the registers that are put aside.
                let [player, prompt, options] =
                    [0, 1, 2].map(|at| self.copied(node.parts[at].bank, registers[at]));
                self.program.questions.push(QuestionSite {
                    player: WordAt(player),
                    prompt: WordAt(prompt),
                    options,
                    ty,
                    secret,
                });
                Op::Ask {
                    to: to_word,
                    question: Entry(self.program.questions.len() as u16 - 1),
                }
            }
            _ => Op::Halt {},
        }
    }
}
