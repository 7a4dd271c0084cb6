//! The loop that runs bytecode.

use super::fault::Run;
use super::history::mix;
use super::machine::Loaded;
use super::memory::{Imagining, Memory, Waiting};
use super::*;
use crate::model::*;

impl<const N: usize> Memory<N> {
    /// Runs until the entry point returns or a question is asked. `floor` is the number of calls that belong to earlier runs.
    pub fn run(&mut self, loaded: &Loaded<N>, from: Label, mut floor: usize) -> Run {
        let (program, tables) = (&*loaded.program, &loaded.tables);
        let code = &program.code[..];
        let mut next = from.0 as usize;
        let mut steps: i64 = 0;

        macro_rules! word {
            ($at:expr) => {
                self.words[$at]
            };
        }
        macro_rules! set {
            ($at:expr) => {
                self.sets[$at]
            };
        }
        macro_rules! jump_if {
            ($condition:expr, $label:expr) => {
                if $condition {
                    next = $label.0 as usize;
                }
            };
        }
        macro_rules! attempt {
            ($result:expr) => {
                match $result {
                    Ok(value) => value,
                    Err(trouble) => return Err(self.fault(program, trouble, next - 1..next, steps)),
                }
            };
        }
        macro_rules! go_back {
            ($label:expr) => {{
                let start = $label.0 as usize;
                if steps > self.fuel {
                    return Err(self.fault(program, Trouble::Endless, start..next, steps));
                }
                next = start;
            }};
        }

        loop {
            let op = &code[next];
            next += 1;
            steps += 1;
            match *op {
                Op::Copy { to, from } => word!(to) = word!(from),
                Op::Add { to, a, b } => word!(to) = attempt!(word!(a).checked_add(word!(b)).ok_or(Trouble::Overflow)),
                Op::Subtract { to, a, b } => word!(to) = attempt!(word!(a).checked_sub(word!(b)).ok_or(Trouble::Overflow)),
                Op::Multiply { to, a, b } => word!(to) = attempt!(word!(a).checked_mul(word!(b)).ok_or(Trouble::Overflow)),
                Op::Pair { to, a, b, size } => {
                    word!(to) = if word!(a) == NONE || word!(b) == NONE { NONE } else { word!(a) * word!(size) + word!(b) }
                }
                Op::Load { to, array, index } => word!(to) = word!(array.at(word!(index))),
                Op::Store { array, index, from } => {
                    let index = word!(index);
                    if index != NONE {
                        word!(array.at(index)) = word!(from);
                    }
                }

                Op::CopySet { to, from } => set!(to) = set!(from),
                Op::LoadSet { to, array, index } => set!(to) = set!(array.at(word!(index))),
                Op::LoadMeet { to, array, index, mask } => set!(to) = set!(array.at(word!(index))).meet(set!(mask)),
                Op::StoreSet { array, index, from } => {
                    let index = word!(index);
                    if index != NONE {
                        set!(array.at(index)) = set!(from);
                    }
                }
                Op::Union { to, a, b } => set!(to) = set!(a).union(set!(b)),
                Op::Meet { to, a, b } => set!(to) = set!(a).meet(set!(b)),
                Op::Minus { to, a, b } => set!(to) = set!(a).minus(set!(b)),
                Op::With { to, set, member } => set!(to) = set!(set).with(word!(member)),
                Op::Without { to, set, member } => set!(to) = set!(set).without(word!(member)),
                Op::Count { to, set } => word!(to) = set!(set).count() as Word,
                Op::First { to, set } => word!(to) = set!(set).lowest(),
                Op::Next { to, from, set, steps } => word!(to) = set!(set).round_from(word!(from), word!(steps)),

                Op::Jump { label } | Op::Case { label } => next = label.0 as usize,
                Op::IfEqual { a, b, label } => jump_if!(word!(a) == word!(b), label),
                Op::IfUnequal { a, b, label } => jump_if!(word!(a) != word!(b), label),
                Op::IfLess { a, b, label } => jump_if!(word!(a) < word!(b), label),
                Op::IfNotLess { a, b, label } => jump_if!(word!(a) >= word!(b), label),
                Op::IfEntryIs { array, index, value, label } => jump_if!(word!(array.at(word!(index))) == word!(value), label),
                Op::IfEntryIsNot { array, index, value, label } => jump_if!(word!(array.at(word!(index))) != word!(value), label),
                Op::IfHas { set, member, label } => jump_if!(set!(set).has(word!(member)), label),
                Op::IfLacks { set, member, label } => jump_if!(!set!(set).has(word!(member)), label),
                Op::IfMeet { a, b, label } => jump_if!(!set!(a).meet(set!(b)).vacant(), label),
                Op::IfApart { a, b, label } => jump_if!(set!(a).meet(set!(b)).vacant(), label),
                Op::IfWithin { a, b, label } => jump_if!(set!(a).minus(set!(b)).vacant(), label),
                Op::IfBeyond { a, b, label } => jump_if!(!set!(a).minus(set!(b)).vacant(), label),
                Op::IfEntryHas { array, index, member, label } => {
                    jump_if!(set!(array.at(word!(index))).has(word!(member)), label)
                }
                Op::IfEntryLacks { array, index, member, label } => {
                    jump_if!(!set!(array.at(word!(index))).has(word!(member)), label)
                }
                Op::IfOne { set, label } => jump_if!(set!(set).is_single(), label),
                Op::IfNotOne { set, label } => jump_if!(!set!(set).is_single(), label),
                Op::Switch { value, count } => {
                    if let Op::Case { label } = code[next + (word!(value) as u32).min(count.0.into()) as usize] {
                        next = label.0 as usize;
                    }
                }
                Op::Begin { to, rest, set, label } => {
                    let mut members = set!(set);
                    match members.pop() {
                        Some(member) => (word!(to), set!(rest)) = (member, members),
                        None => next = label.0 as usize,
                    }
                }
                Op::Again { to, rest, label } => {
                    if let Some(member) = set!(rest).pop() {
                        word!(to) = member;
                        go_back!(label);
                    }
                }
                Op::AgainRound { to, rest, label } => {
                    set!(rest) = set!(rest).without(word!(to));
                    if !set!(rest).vacant() {
                        word!(to) = set!(rest).round_from(word!(to), 1);
                        go_back!(label);
                    }
                }
                Op::Loop { label } => go_back!(label),
                Op::Call { label } => {
                    if steps > self.fuel || self.flow.calls.len() - floor >= limits::CALL_DEPTH {
                        attempt!(Err(if steps > self.fuel { Trouble::Endless } else { Trouble::TooDeep }));
                    }
                    self.flow.calls.push(Label(next as u32));
                    next = label.0 as usize;
                }
                Op::Return {} => match self.flow.calls.len() > floor {
                    true => next = self.flow.calls.pop().unwrap_or_default().0 as usize,
                    false => break,
                },

                Op::Reach { to, from, pattern, seat } => {
                    set!(to) = tables.reach(pattern, word!(seat)).from(word!(from), set!(self.layout.occupied));
                }
                Op::ReachAll { to, from, pattern, seat } => {
                    set!(to) = tables.reach(pattern, word!(seat)).of_all(set!(from), set!(self.layout.occupied))
                }
                Op::Shift { to, from, shift, seat, mask } => {
                    set!(to) = tables.shift(shift, word!(seat)).of(set!(from)).meet(set!(mask))
                }
                Op::Distance { to, a, b } => word!(to) = tables.distance(word!(a), word!(b)),
                Op::Attackers { to, cell, among } => set!(to) = self.attackers(loaded, word!(cell), set!(among)),
                Op::PiecesOn { to, cells } => {
                    set!(to) = BitSet::of(set!(cells).members().map(|cell| word!(self.layout.occupant.at(cell))))
                }
                Op::CellsOf { to, pieces, cells } => {
                    let pieces = set!(pieces);
                    let holding = |cell| if pieces.has(word!(self.layout.occupant.at(cell))) { cell } else { NONE };
                    set!(to) = BitSet::of(set!(cells).members().map(holding));
                }
                Op::Gather { to, array, indices } => {
                    set!(to) = set!(indices).members().fold([0; N], |all, index| all.union(set!(array.at(index))))
                }
                Op::Make { to, kind, owner } => word!(to) = attempt!(self.make(program, word!(kind), word!(owner))),
                Op::PutOnCell { piece, cell } => attempt!(self.put_on_cell(word!(piece), word!(cell))),
                Op::PutCard { card, zone } => self.put_card(word!(card), word!(zone)),
                Op::PutPiece { piece, zone } => self.put_piece(word!(piece), word!(zone)),

                Op::Offer { offer, first, set } => {
                    if program.offers[usize::from(offer.0)].more {
                        self.offers.describe(&self.words.0[usize::from(self.layout.arguments.0)..]);
                    }
                    self.offers.add(offer, word!(first), set!(set), false);
                }
                Op::OfferShift { offer, set, shift, seat } => {
                    self.offers.add(offer, tables.shift(shift, word!(seat)).by, set!(set), true)
                }
                Op::OfferReach { offer, from, pattern, seat, mask } => {
                    let (reach, occupied, mask) = (tables.reach(pattern, word!(seat)), set!(self.layout.occupied), set!(mask));
                    for cell in set!(from).members() {
                        self.offers.add(offer, cell, reach.from(cell, occupied).meet(mask), false);
                    }
                }

                Op::Imagine { label } => {
                    self.keep(Extent::default(), self.layout.state_end);
                    self.imagining.push(Imagining { resume: label, calls: self.flow.calls.len(), kept: self.flow.kept.len() });
                    self.fuel -= (self.layout.state_end.words / 32) as i64;
                }
                Op::Recall {} => {
                    self.imagining.pop();
                    self.unkeep();
                }
                Op::Suppose { to } => word!(to) = self.supposed.len() as Word,
                Op::SupposePut { piece, cell } => attempt!(self.suppose_put(word!(piece), word!(cell))),
                Op::SupposeGone { piece } => self.suppose_gone(word!(piece)),
                Op::Retract { since } => self.retract(word!(since) as usize),
                Op::Mix { set } => {
                    self.mixed = set!(set).into_iter().enumerate().fold(mix(self.mixed, 1), |hash, (at, word)| match (at, word) {
                        (1.., 0) => hash,
                        _ => mix(hash.wrapping_add(at as u64), word),
                    })
                }
                Op::Record { to, salt, turn } => {
                    let named = mix(std::mem::take(&mut self.mixed), (word!(salt) as u64) << 8 ^ word!(turn) as u64);
                    let length = word!(self.layout.remembered);
                    word!(to) = self.history.record(length as usize, named.wrapping_add(set!(self.layout.hash)[0]));
                    word!(self.layout.remembered) = length.wrapping_add(1);
                }
                Op::Halt {} => {
                    let resume = self.halt();
                    if resume.is_none() {
                        floor = 0;
                        self.fuel -= 100;
                        attempt!(if steps > self.fuel { Err(Trouble::Endless) } else { Ok(()) });
                    }
                    next = resume.unwrap_or(program.entries.end_round).0 as usize;
                }
                Op::Ask { to, question } => {
                    attempt!(if self.flow.waiting.len() < limits::CALL_DEPTH { Ok(()) } else { Err(Trouble::TooDeep) });
                    // An aside may run before the answer comes, and would reuse the registers.
                    self.keep(self.layout.state_end, self.layout.registers_end);
                    let (asked_at, me) = (Label(next as u32 - 1), word!(self.layout.me));
                    self.flow.waiting.push(Waiting { asked_at, question, answer_to: to, floor, me });
                    break;
                }
                Op::Keep { frame } => {
                    let Frame { start, end } = program.frames[usize::from(frame.0)];
                    self.keep(start, end);
                }
                Op::Unkeep {} => self.unkeep(),
                Op::Note { note } if self.imagining.is_empty() => self.marks.push(Mark::Note(word!(note))),
                Op::Note { .. } => {}
                Op::Do { routine, registers } => attempt!(self.routine(loaded, routine, registers)),
            }
        }
        self.fuel -= steps;
        self.executed += steps as u64;
        Ok(())
    }

    #[inline(always)]
    fn attackers(&self, loaded: &Loaded<N>, cell: Word, among: [u64; N]) -> [u64; N] {
        let Layout { kind_cells, owner_cells, occupied, .. } = self.layout;
        let mut found = [0; N];
        for &attack in &loaded.tables.attacks {
            let suspects = self.sets[kind_cells.at(attack.kind.word())].meet(among);
            let suspects = attack.seat.map_or(suspects, |seat| suspects.meet(self.sets[owner_cells.at(seat.word())]));
            let reach = loaded.tables.reach_back(attack);
            if !reach.at_most(cell).meet(suspects).vacant() {
                found = found.union(reach.from(cell, self.sets[occupied]).meet(suspects));
            }
        }
        found
    }

    /// Unwinds to the end of the move being imagined, if there is one, and else all the way.
    fn halt(&mut self) -> Option<Label> {
        let Some(&Imagining { resume, calls, kept }) = self.imagining.last() else {
            self.abandon();
            return None;
        };
        self.flow.calls.truncate(calls);
        while self.flow.kept.len() > kept {
            self.unkeep();
        }
        Some(resume)
    }

    #[cold]
    fn fault(&mut self, program: &Program, trouble: Trouble, at: std::ops::Range<usize>, steps: i64) -> Box<Fault> {
        self.executed += steps as u64;
        let callers = self.flow.calls.iter().rev().map(|label| label.0 as usize - 1);
        let sites = at.rev().chain(callers).flat_map(|at| program.sites_of(at)).collect();
        Box::new(Fault { trouble, sites })
    }
}
