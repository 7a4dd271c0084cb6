//! The instruction for each form that runs straight through.

use super::super::node::*;
use super::{Emitter, entry};
use crate::vm::*;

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
            (Form::Word(_) | Form::Set(_), _) => Some(self.registers.constants(std::slice::from_ref(node))),
            (Form::Var(name), _) => Some(self.registers.of(*name)),
            (Form::Load(slot), []) => Some(slot.at),
            (Form::Load(slot), [index]) if let Some(index) = index.word() => Some(slot.at.wrapping_add(index as u16)),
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
        let is_state = matches!(node.form, Form::Load(_)) && node.parts.iter().all(Node::is_constant);
        if is_state && node.does.reads & writes != 0 { self.copied(node.bank, register) } else { register }
    }

    pub fn operands(&mut self, parts: &[Node]) -> Vec<u16> {
        let later = |at: usize| parts[at + 1..].iter().fold(0, |writes, part| writes | part.does.writes);
        parts.iter().enumerate().map(|(at, part)| self.lasting(part, later(at))).collect()
    }

    /// The array and the index of an entry that has not been read yet.
    pub fn unread_entry<'n>(&mut self, node: &'n Node) -> Option<(u16, &'n Node)> {
        match (&node.form, &node.parts[..]) {
            _ if node.does.acts || self.standing(node).is_some() => None,
            (Form::Load(slot), [index]) => Some((slot.at, index)),
            (Form::Table(values), [index]) => Some((self.registers.constants(values).wrapping_add(1), index)),
            _ => None,
        }
    }

    /// Works a node out into `to`, which is written last. A statement ignores it.
    pub fn into(&mut self, node: &Node, to: u16) {
        if let Some(from) = self.standing(node) {
            return self.copy(node.bank, to, from);
        }
        if !self.control(node, to) {
            let op = self.fused(node, to).unwrap_or_else(|| self.plain(node, to));
            self.push(op);
        }
        self.registers.changed(node.does.writes);
    }

    /// One instruction that does the work of two forms.
    fn fused(&mut self, node: &Node, to: u16) -> Option<Op> {
        let (to, is_single) = (SetAt(to), |part: &Node| part.form == Form::Single);
        Some(match (&node.form, &node.parts[..]) {
            _ if node.does.acts => return None,
            (Form::Union, [rest, one] | [one, rest]) if is_single(one) => {
                Op::With { to, set: SetAt(self.value(rest)), member: WordAt(self.value(&one.parts[0])) }
            }
            (Form::Minus, [rest, one]) if is_single(one) => {
                Op::Without { to, set: SetAt(self.value(rest)), member: WordAt(self.value(&one.parts[0])) }
            }
            (Form::Meet, [shifted, mask] | [mask, shifted])
                if let Some(leap) = single_leap(shifted)
                    && self.standing(shifted).is_none() =>
            {
                let [from, seat, mask] = [&shifted.parts[0], &shifted.parts[1], mask].map(|part| self.value(part));
                Op::Shift {
                    to,
                    from: SetAt(from),
                    shift: entry(&mut self.program.shifts, leap),
                    seat: WordAt(seat),
                    mask: SetAt(mask),
                }
            }
            (Form::Meet, [read, mask] | [mask, read])
                if matches!(read.form, Form::Table(_))
                    && let Some((array, index)) = self.unread_entry(read) =>
            {
                Op::LoadMeet { to, array: SetAt(array), index: WordAt(self.value(index)), mask: SetAt(self.value(mask)) }
            }
            (Form::Reach(pattern), [from, seat]) if is_single(from) => {
                let pattern = entry(&mut self.program.patterns, pattern.to_vec());
                Op::Reach { to, from: WordAt(self.value(&from.parts[0])), pattern, seat: WordAt(self.value(seat)) }
            }
            _ => return None,
        })
    }

    fn plain(&mut self, node: &Node, to: u16) -> Op {
        let registers = self.operands(&node.parts);
        let (w, s) = (|at: usize| WordAt(registers[at]), |at: usize| SetAt(registers[at]));
        let (to_word, to_set) = (WordAt(to), SetAt(to));
        let read = |array: u16| match node.bank {
            Bank::Set => Op::LoadSet { to: to_set, array: SetAt(array), index: w(0) },
            _ => Op::Load { to: to_word, array: WordAt(array), index: w(0) },
        };
        let program = &mut self.program;
        let mut moving = |action| entry(&mut program.offers, OfferSite { action, slot: 1, more: false });
        match &node.form {
            Form::Load(slot) => read(slot.at),
            Form::Table(values) => read(self.registers.constants(values).wrapping_add(1)),
            Form::Store(slot) if slot.bank == Bank::Set => Op::StoreSet { array: SetAt(slot.at), index: w(0), from: s(1) },
            Form::Store(slot) => Op::Store { array: WordAt(slot.at), index: w(0), from: w(1) },
            Form::Add => Op::Add { to: to_word, a: w(0), b: w(1) },
            Form::Subtract => Op::Subtract { to: to_word, a: w(0), b: w(1) },
            Form::Union => Op::Union { to: to_set, a: s(0), b: s(1) },
            Form::Meet => Op::Meet { to: to_set, a: s(0), b: s(1) },
            Form::Minus => Op::Minus { to: to_set, a: s(0), b: s(1) },
            Form::Single => Op::With { to: to_set, set: SetAt(self.value(&vacant())), member: w(0) },
            Form::Count => Op::Count { to: to_word, set: s(0) },
            Form::First => Op::First { to: to_word, set: s(0) },
            Form::Next => Op::Next { to: to_word, from: w(0), set: s(1), steps: w(2) },
            Form::Reach(_) | Form::Shift(_) if let Some(leap) = single_leap(node) => Op::Shift {
                to: to_set,
                from: s(0),
                shift: entry(&mut program.shifts, leap),
                seat: w(1),
                mask: SetAt(self.value(&full())),
            },
            Form::Reach(pattern) => {
                Op::ReachAll { to: to_set, from: s(0), pattern: entry(&mut program.patterns, pattern.to_vec()), seat: w(1) }
            }
            Form::Attackers => Op::Attackers { to: to_set, cell: w(0), among: s(1) },
            Form::PiecesOn => Op::PiecesOn { to: to_set, cells: s(0) },
            Form::CellsOf => Op::CellsOf { to: to_set, pieces: s(0), cells: s(1) },
            Form::Gather(slot) => Op::Gather { to: to_set, array: SetAt(slot.at), indices: s(0) },
            Form::Do(Routine::Multiply) => Op::Multiply { to: to_word, a: w(0), b: w(1) },
            Form::Do(Routine::Pair) => Op::Pair { to: to_word, a: w(0), b: w(1), size: w(2) },
            Form::Do(Routine::Distance) => Op::Distance { to: to_word, a: w(0), b: w(1) },
            Form::Do(Routine::Make) => Op::Make { to: to_word, kind: w(0), owner: w(1) },
            Form::SupposePut => Op::SupposePut { piece: w(0), cell: w(1) },
            Form::SupposeGone => Op::SupposeGone { piece: w(0) },
            Form::Do(routine) => Op::Do {
                routine: *routine,
                registers: std::array::from_fn(|at| at.checked_sub(1).map_or(to, |at| registers.get(at).copied().unwrap_or(0))),
            },
            Form::PutOnCell => Op::PutOnCell { piece: w(0), cell: w(1) },
            Form::PutCard => Op::PutCard { card: w(0), zone: w(1) },
            Form::PutPiece => Op::PutPiece { piece: w(0), zone: w(1) },
            &Form::Offer { action, slot, more } => {
                Op::Offer { offer: entry(&mut program.offers, OfferSite { action, slot, more }), first: w(0), set: s(1) }
            }
            Form::OfferShift(action, leap) => {
                Op::OfferShift { offer: moving(*action), set: s(0), shift: entry(&mut program.shifts, *leap), seat: w(1) }
            }
            Form::OfferReach(action, pattern) => Op::OfferReach {
                offer: moving(*action),
                from: s(0),
                pattern: entry(&mut program.patterns, pattern.to_vec()),
                seat: w(1),
                mask: s(2),
            },
            Form::Note => Op::Note { note: w(0) },
            Form::Mix => Op::Mix { set: s(0) },
            Form::Record => Op::Record { to: to_word, salt: w(0), turn: w(1) },
            &Form::Ask { ty, secret } => {
                // The question is read from the registers that are put aside.
                let [player, prompt, options] = [0, 1, 2].map(|at| self.copied(node.parts[at].bank, registers[at]));
                self.program.questions.push(QuestionSite { player: WordAt(player), prompt: WordAt(prompt), options, ty, secret });
                Op::Ask { to: to_word, question: Entry(self.program.questions.len() as u16 - 1) }
            }
            _ => Op::Halt {},
        }
    }
}
