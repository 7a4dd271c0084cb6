//! What each instruction does.

use super::dispatch::{Handler, Interruption, Pause, Step, handlers};
use super::history::mix;
use super::machine::Loaded;
use super::memory::{Imagining, Memory, Waiting};
use super::{Extent, FaultKind, Frame, Label, Op};
use crate::model::{BitSet, NONE, Word, limits};

#[inline(always)]
fn is_full<T>(stack: &Vec<T>) -> bool {
    stack.len() == stack.capacity()
}

handlers! { |memory, loaded|
    Copy { to, from } => word!(to) = word!(from),
    Add { to, a, b } => word!(to) = attempt!(word!(a).checked_add(word!(b)).ok_or(FaultKind::Overflow)),
    Subtract { to, a, b } => word!(to) = attempt!(word!(a).checked_sub(word!(b)).ok_or(FaultKind::Overflow)),
    Multiply { to, a, b } => word!(to) = attempt!(word!(a).checked_mul(word!(b)).ok_or(FaultKind::Overflow)),
    Pair { to, a, b, size } => word!(to) = if word!(a).min(word!(b)) == NONE { NONE } else { word!(a) * word!(size) + word!(b) },
    Load { to, array, index } => word!(to) = word!(array.at(word!(index))),
    Store { array, index, from, wakes } => if word!(index) != NONE && word!(array.at(word!(index))) != word!(from) {
        let place = array.at(word!(index));
        word!(place) = word!(from);
        memory.idle &= !wakes.0
    },

    CopySet { to, from } => set!(to) = set!(from),
    LoadSet { to, array, index } => set!(to) = set!(array.at(word!(index))),
    SubtractEntry { to, array, index, set } => set!(to) = set!(set).difference(set!(array.at(word!(index)))),
    LoadMasked { to, array, index, mask } => set!(to) = set!(array.at(word!(index))).intersection(set!(mask)),
    StoreSet { array, index, from, wakes } => if word!(index) != NONE && set!(array.at(word!(index))) != set!(from) {
        set!(array.at(word!(index))) = set!(from);
        memory.idle &= !wakes.0
    },
    Union { to, a, b } => set!(to) = set!(a).union(set!(b)),
    Intersection { to, a, b } => set!(to) = set!(a).intersection(set!(b)),
    Difference { to, a, b } => set!(to) = set!(a).difference(set!(b)),
    Insert { to, set, member } => {
        if N > 1 && word!(member) >= 64 {
            apart!()
        }
        set!(to) = set!(set).with(word!(member))
    },
    Remove { to, set, member } => {
        if N > 1 && word!(member) >= 64 {
            apart!()
        }
        set!(to) = set!(set).without(word!(member))
    },
    Count { to, set } => word!(to) = set!(set).count() as Word,
    First { to, set } => word!(to) = set!(set).lowest(),
    Next { to, from, set, steps } => match word!(steps) {
        1 => word!(to) = set!(set).following(word!(from)),
        steps => {
            apart!();
            word!(to) = set!(set).round_from(word!(from), steps)
        }
    },

    Jump { label } => go!(label),
    IfEqual { a, b, label } => go_if!(word!(a) == word!(b), label),
    IfUnequal { a, b, label } => go_if!(word!(a) != word!(b), label),
    IfLess { a, b, label } => go_if!(word!(a) < word!(b), label),
    IfNotLess { a, b, label } => go_if!(word!(a) >= word!(b), label),
    IfEntryIs { array, index, value, label } => go_if!(word!(array.at(word!(index))) == word!(value), label),
    IfEntryIsNot { array, index, value, label } => go_if!(word!(array.at(word!(index))) != word!(value), label),
    IfContains { set, member, label } => go_if!(set!(set).contains(word!(member)), label),
    IfLacks { set, member, label } => go_if!(!set!(set).contains(word!(member)), label),
    IfOverlap { a, b, label } => go_if!(!set!(a).intersection(set!(b)).vacant(), label),
    IfDisjoint { a, b, label } => go_if!(set!(a).intersection(set!(b)).vacant(), label),
    IfSubset { a, b, label } => go_if!(set!(a).difference(set!(b)).vacant(), label),
    IfNotSubset { a, b, label } => go_if!(!set!(a).difference(set!(b)).vacant(), label),
    IfEntryContains { array, index, member, label } => go_if!(set!(array.at(word!(index))).contains(word!(member)), label),
    IfEntryEmpty { array, index, label } => go_if!(set!(array.at(word!(index))).vacant(), label),
    IfEntryLacks { array, index, member, label } => go_if!(!set!(array.at(word!(index))).contains(word!(member)), label),
    IfOne { set, label } => go_if!(set!(set).is_single(), label),
    IfNotOne { set, label } => go_if!(!set!(set).is_single(), label),
    Switch { value, count } => {
        if let Op::Case { label } = loaded.steps[(here!().0 + 1 + (word!(value) as u32).min(count.0.into())) as usize].op {
            go!(label)
        }
    },
    Case { label } => go!(label),
    ForFirst { to, rest, set, label } => {
        if set!(set)[0] == 0 {
            go_if!(set!(set).vacant(), label);
            apart!()
        }
        (word!(to), set!(rest)) = (set!(set).lowest(), set!(set).but_lowest())
    },
    ForNext { to, rest, label } => if set!(rest)[0] != 0 || !set!(rest).vacant() {
        if set!(rest)[0] == 0 {
            apart!()
        }
        (word!(to), set!(rest)) = (set!(rest).lowest(), set!(rest).but_lowest());
        go_back!(label)
    },
    ForNextCyclic { to, rest, label } => {
        set!(rest) = set!(rest).without(word!(to));
        if !set!(rest).vacant() {
            word!(to) = set!(rest).following(word!(to));
            go_back!(label)
        }
    },
    Loop { label } => go_back!(label),
    IfClean { label, watch } => {
        go_if!(memory.idle & watch.0 != 0, label);
        memory.idle |= watch.0
    },
    MarkDirty { wakes } => memory.idle &= !wakes.0,
    Call { label } => {
        if memory.fuel < 0 || memory.flow.calls.len() - memory.floor >= limits::CALL_DEPTH {
            fail!(if memory.fuel < 0 { FaultKind::Endless } else { FaultKind::TooDeep })
        }
        if is_full(&memory.flow.calls) {
            apart!()
        }
        memory.flow.calls.push(Label(here!().0 + 1));
        go!(label)
    },
    Return {} => match memory.caller() {
        Some(caller) => go!(caller),
        None => finish!(),
    },
    ReturnWord { from } => {
        word!(memory.layout.result) = word!(from);
        match memory.caller() {
            Some(caller) => go!(caller),
            None => finish!(),
        }
    },

    Reach { to, from, pattern, seat } => if let Some(reach) = loaded.tables.reach(pattern, word!(seat)) {
        set!(to) = BitSet::from_words(&reach.from(word!(from), cells!(memory.layout.occupied)))
    },
    ReachAll { to, from, pattern, seat } => if let Some(reach) = loaded.tables.reach(pattern, word!(seat)) {
        set!(to) = BitSet::from_words(&reach.of_all(cells!(from), cells!(memory.layout.occupied)))
    },
    Shift { to, from, shift, seat, mask } => if let Some(shift) = loaded.tables.shift(shift, word!(seat)) {
        set!(to) = BitSet::from_words(&shift.of(cells!(from)).intersection(cells!(mask)))
    },
    Shifts { to, from, shift, seat, mask, times } => if let Some(shift) = loaded.tables.shift(shift, word!(seat)) {
        let once = |cells| shift.of(cells).intersection(cells!(mask));
        let twice = once(once(cells!(from)));
        set!(to) = BitSet::from_words(&if times.0 == 2 { twice } else { once(twice) })
    },
    Attackers { to, cell, among } => {
        let mut found = loaded.tables.suspects(memory, word!(cell)).intersection(cells!(among));
        for from in found.members() {
            if !loaded.tables.attacks(memory, from, word!(cell)) {
                found = found.without(from)
            }
        }
        set!(to) = BitSet::from_words(&found)
    },
    Distance { to, a, b } => word!(to) = loaded.tables.distance(word!(a), word!(b)),
    Between { to, a, b } => set!(to) = BitSet::from_words(&loaded.tables.between(word!(a), word!(b)).unwrap_or([0; B])),
    PiecesOn { to, cells } => set!(to) = BitSet::of(cells!(cells).members().map(|cell| word!(memory.layout.occupant.at(cell)))),
    FirstOn { to, cells, among } => {
        let cells = cells!(cells).intersection(cells!(among));
        word!(to) = match cells.but_lowest().vacant() {
            true => cells.lowest(),
            false => cells.members().min_by_key(|&cell| word!(memory.layout.occupant.at(cell))).unwrap_or(NONE),
        }
    },
    CellsOf { to, pieces, cells } => {
        let holding = |cell| if set!(pieces).contains(word!(memory.layout.occupant.at(cell))) { cell } else { NONE };
        set!(to) = BitSet::from_words(&<[u64; B]>::of(cells!(cells).members().map(holding)))
    },
    Gather { to, array, indices } => set!(to) = set!(indices).members().fold([0; N], |all, at| all.union(set!(array.at(at)))),
    Make { to, kind, owner } => {
        if !memory.has_fresh_piece(&loaded.program) {
            apart!()
        }
        word!(to) = attempt!(memory.make(&loaded.program, word!(kind), word!(owner)))
    },
    PutOnCell { piece, cell } => match (word!(piece), memory.cell_of(word!(piece)), word!(cell)) {
        (piece, from @ 0.., to) if cells!(memory.layout.empty).contains(to) => memory.move_piece::<B>(piece, from, to),
        (piece @ 0.., _, to) if memory.is_nowhere(piece) && cells!(memory.layout.empty).contains(to) => {
            memory.stand_really::<B>(piece, to, true)
        }
        (piece, _, to) => {
            apart!();
            attempt!(memory.put_on_cell(piece, to))
        }
    },
    PutCard { card, zone } => memory.put_card(word!(card), word!(zone)),
    PutCards { cards, zone } => memory.put_cards(set!(cards), word!(zone)),
    PutPiece { piece, zone } => memory.put_piece(word!(piece), word!(zone)),

    Offer { offer, first, set, mask } => {
        if !memory.offers.has_room() {
            apart!();
            memory.offers.make_room()
        }
        memory.offers.add(offer, word!(first), set!(set).intersection(set!(mask)))
    },
    OfferMore {} => memory.offers.describe(&memory.words[usize::from(memory.layout.arguments.0)..]),
    OfferShift { offer, from, shift, seat, mask } => if let Some(shift) = loaded.tables.shift(shift, word!(seat)) {
        if !memory.offers.has_room() {
            apart!();
            memory.offers.make_room()
        }
        memory.offers.add(offer, word!(seat), shift.of(cells!(from)).intersection(cells!(mask)))
    },
    OfferReach { offer, from, among, pattern, seat, mask } => {
        let from = cells!(from).intersection(cells!(among));
        if !from.vacant() && let Some(reach) = loaded.tables.reach(pattern, word!(seat)) {
            apart!();
            if !memory.offers.has_room() {
                memory.offers.make_room()
            }
            let (occupied, mask) = (cells!(memory.layout.occupied), cells!(mask));
            for cell in from.members() {
                memory.offers.add(offer, cell, reach.from(cell, occupied).intersection(mask));
            }
        }
    },

    BeginLookahead { label } => {
        memory.keep(Extent::default(), memory.layout.state_end);
        let (calls, kept) = (memory.flow.calls.len(), memory.flow.kept.len());
        memory.imagining.push(Imagining { resume: label, calls, kept, supposed: memory.supposed.len(), idle: memory.idle });
        memory.fuel -= (memory.layout.state_end.words / 32) as i64
    },
    EndLookahead {} => {
        memory.idle = memory.imagining.pop().map_or(0, |imagining| imagining.idle);
        memory.unkeep()
    },
    Try { label } => memory.begin_try(label),
    EndTry {} => _ = memory.catchers.pop(),
    BeginTrial { to } => word!(to) = memory.supposed.len() as Word,
    TrialPut { piece, cell } => {
        let (piece, from, to) = (word!(piece), memory.cell_of(word!(piece)), word!(cell));
        if from == NONE || !cells!(memory.layout.empty).contains(to) || is_full(&memory.supposed) {
            apart!()
        }
        if !APART || attempt!(memory.is_move(piece, to)) {
            memory.supposed.push([piece, from, NONE]);
            memory.pretend::<B>(piece, from, to)
        }
    },
    TrialRemove { piece } => if let (piece, from @ 0..) = (word!(piece), memory.cell_of(word!(piece))) {
        memory.supposed.push([piece, from, NONE]);
        memory.pretend::<B>(piece, from, NONE)
    },
    UndoTrial { since } => if let Some(&[piece, cell, kind]) = memory.supposed.get(word!(since) as usize) {
        let now = memory.cell_of(piece);
        if memory.supposed.len() == word!(since) as usize + 1 && kind == NONE && cell != NONE && now != NONE {
            memory.supposed.pop();
            memory.pretend::<B>(piece, now, cell)
        } else {
            apart!();
            memory.retract::<B>(word!(since) as usize)
        }
    },
    HashWord { word } => memory.mixed = mix(memory.mixed.rotate_left(1), word!(word) as u64),
    HashSet { set } => {
        // A set counts the same at every width, since a rule that is added in play can widen them.
        let (set, mixed) = (set!(set), memory.mixed.rotate_left(1));
        let words = (1..).zip(&set[1..]).filter(|&(_, &word)| word != 0);
        memory.mixed = words.fold(mix(mixed, set[0]), |hash, (at, &word)| mix(hash.wrapping_add(at), word))
    },
    RecordPosition { to, salt, turn } => {
        let length = word!(memory.layout.remembered);
        if !memory.history.is_ready(length as usize) {
            apart!();
            memory.history.make_ready(length as usize)
        }
        let round = word!(memory.layout.round) as u64;
        let named = mix(std::mem::take(&mut memory.mixed), round << 40 ^ (word!(salt) as u64) << 8 ^ word!(turn) as u64);
        word!(to) = memory.history.record(named.wrapping_add(set!(memory.layout.hash)[0]));
        word!(memory.layout.remembered) = length.wrapping_add(1)
    },
    Halt {} => match memory.unwind() {
        Some(resume) => go!(resume),
        None => {
            (memory.floor, memory.fuel) = (0, memory.fuel - 100);
            if memory.fuel < 0 { fail!(FaultKind::Endless) } else { go!(loaded.program.entries.end_round) }
        }
    },
    Ask { to, question } => {
        if memory.flow.waiting.len() >= limits::CALL_DEPTH {
            fail!(FaultKind::TooDeep)
        }
        // An aside may run before the answer comes, and would reuse the registers.
        memory.keep(memory.layout.state_end, memory.layout.registers_end);
        let (floor, me) = (memory.floor, word!(memory.layout.me));
        memory.flow.waiting.push(Waiting { asked_at: here!(), question, answer_to: to, floor, me, kept: memory.flow.kept.len() });
        finish!()
    },
    Spill { frame } => {
        let Frame { start, end } = loaded.program.frames[usize::from(frame.0)];
        memory.keep(start, end)
    },
    Unspill {} => memory.unkeep(),
    Note { note } => memory.note(word!(note)),
    Routine { routine, registers } => attempt!(memory.routine(&loaded.program, &loaded.fresh, routine, registers)),
}
