//! The instruction set. `to` is written, and every other register is read.
//!
//! `interpreter/handlers.rs` names the function that runs each instruction.

use super::operands::Field;
use super::{
    DirtyFlags, Label, Operand, PackedFields, Routine, SetAddress, TableIndex, WordAddress,
};

/// Declares `Op`, with the methods that go through the fields of any instruction.
macro_rules! instructions {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $ty:ty),* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[repr(u8)]
        pub enum Op {
            $($(#[$doc])* $name { $($field: $ty),* },)*
        }

        impl Op {
            pub fn name(self) -> &'static str {
                match self {
                    $(Op::$name { .. } => stringify!($name),)*
                }
            }

            pub fn operands(self) -> Vec<Operand> {
                match self {
                    $(Op::$name { $($field),* } => [$($field.operand()),*].to_vec(),)*
                }
            }

            pub fn packed(self) -> PackedFields {
                match self {
                    $(Op::$name { $($field),* } => PackedFields::of(&[$($field.operand()),*]),)*
                }
            }

            /// The place to which the instruction may jump.
            #[inline]
            pub fn label_mut(&mut self) -> Option<&mut Label> {
                match self {
                    $(Op::$name { $($field),* } => None$(.or($field.label_mut()))*,)*
                }
            }
        }
    };
}

instructions! {
    /// Copies a word.
    Copy { to: WordAddress, from: WordAddress }
    /// Makes two copies in a row, as the end of a turn does.
    CopyTwo { to: WordAddress, from: WordAddress, next_to: WordAddress, next_from: WordAddress }
    /// Adds, and faults on overflow.
    Add { to: WordAddress, a: WordAddress, b: WordAddress }
    /// Subtracts, and faults on overflow.
    Subtract { to: WordAddress, a: WordAddress, b: WordAddress }
    /// Multiplies, and faults on overflow.
    Multiply { to: WordAddress, a: WordAddress, b: WordAddress }
    /// Divides, rounding down.
    Divide { to: WordAddress, a: WordAddress, b: WordAddress }
    /// Gives what `Divide` leaves over.
    Remainder { to: WordAddress, a: WordAddress, b: WordAddress }
    /// Works out the index for two keys, of which the second has `size` values.
    Pair { to: WordAddress, a: WordAddress, b: WordAddress, size: WordAddress }
    /// Reads an array of words. The slot before the array answers for an absent index.
    Load { to: WordAddress, array: WordAddress, index: WordAddress }
    /// Writes an array of words, unless the index is absent. A change marks `flags` dirty.
    Store { array: WordAddress, index: WordAddress, from: WordAddress, flags: DirtyFlags }

    /// Adds to an entry of an array, as `Load`, `Add` and `Store` would.
    AddToEntry { array: WordAddress, index: WordAddress, amount: WordAddress, flags: DirtyFlags }

    /// Copies a set.
    CopySet { to: SetAddress, from: SetAddress }
    /// Reads an array of sets.
    LoadSet { to: SetAddress, array: SetAddress, index: WordAddress }
    /// Reads an array of sets, and keeps what is also in `mask`.
    LoadMasked { to: SetAddress, array: SetAddress, index: WordAddress, mask: SetAddress }
    /// Keeps what is in `set` and not in an array's entry.
    SubtractEntry { to: SetAddress, array: SetAddress, index: WordAddress, set: SetAddress }
    /// Writes an array of sets, unless the index is absent. A change marks `flags` dirty.
    StoreSet { array: SetAddress, index: WordAddress, from: SetAddress, flags: DirtyFlags }
    /// Keeps what is in either set.
    Union { to: SetAddress, a: SetAddress, b: SetAddress }
    /// Keeps what is in both sets.
    Intersection { to: SetAddress, a: SetAddress, b: SetAddress }
    /// Keeps what is in `a` and not in `b`.
    Difference { to: SetAddress, a: SetAddress, b: SetAddress }
    /// Copies a set with one more member.
    Insert { to: SetAddress, set: SetAddress, member: WordAddress }
    /// Copies a set without one member.
    Remove { to: SetAddress, set: SetAddress, member: WordAddress }
    /// Makes the set of the values from one to another.
    Range { to: SetAddress, first: WordAddress, last: WordAddress }
    /// Counts the members.
    Count { to: WordAddress, set: SetAddress }
    /// Finds the lowest member.
    First { to: WordAddress, set: SetAddress }
    /// Finds the member that is some steps round a set from a value.
    Next { to: WordAddress, from: WordAddress, set: SetAddress, steps: WordAddress }
    /// Keeps the members of `among` whose entry is from `least` to `most`. The entry of the member
    /// `m` is at `start + m * stride`.
    Having { to: SetAddress, array: WordAddress, start: WordAddress, stride: TableIndex, among: SetAddress, least: WordAddress, most: WordAddress }
    /// Joins an array's sets, over a set of indices.
    Gather { to: SetAddress, array: SetAddress, indices: SetAddress }

    /// Goes on elsewhere.
    Jump { label: Label }
    /// Jumps if two words are equal.
    IfEqual { a: WordAddress, b: WordAddress, label: Label }
    /// Jumps if two words differ.
    IfUnequal { a: WordAddress, b: WordAddress, label: Label }
    /// Jumps if `a < b`.
    IfLess { a: WordAddress, b: WordAddress, label: Label }
    /// Jumps if `a >= b`.
    IfNotLess { a: WordAddress, b: WordAddress, label: Label }
    /// Jumps if an array's entry is `value`.
    IfEntryIs { array: WordAddress, index: WordAddress, value: WordAddress, label: Label }
    /// Jumps if an array's entry is not `value`.
    IfEntryIsNot { array: WordAddress, index: WordAddress, value: WordAddress, label: Label }
    /// Jumps if the set has the member.
    IfContains { set: SetAddress, member: WordAddress, label: Label }
    /// Jumps if the set lacks the member.
    IfLacks { set: SetAddress, member: WordAddress, label: Label }
    /// Jumps if two sets share a member.
    IfOverlap { a: SetAddress, b: SetAddress, label: Label }
    /// Jumps if two sets share no member.
    IfDisjoint { a: SetAddress, b: SetAddress, label: Label }
    /// Jumps if every member of `a` is in `b`.
    IfSubset { a: SetAddress, b: SetAddress, label: Label }
    /// Jumps if some member of `a` is not in `b`.
    IfNotSubset { a: SetAddress, b: SetAddress, label: Label }
    /// Jumps if an array's set has the member.
    IfEntryContains { array: SetAddress, index: WordAddress, member: WordAddress, label: Label }
    /// Jumps if an array's set lacks the member.
    IfEntryLacks { array: SetAddress, index: WordAddress, member: WordAddress, label: Label }
    /// Jumps if an array's set has no member.
    IfEntryEmpty { array: SetAddress, index: WordAddress, label: Label }
    /// Jumps if `RunEnds` would find nothing. `cleared` holds, for each seat, the last set for which it
    /// did, so that only what has been added to that need be looked at.
    IfNoRun { cells: SetAddress, cleared: SetAddress, pattern: TableIndex, seat: WordAddress, length: TableIndex, label: Label }
    /// Jumps if the set has exactly one member.
    IfOne { set: SetAddress, label: Label }
    /// Jumps if the set has no member, or several.
    IfNotOne { set: SetAddress, label: Label }
    /// Jumps by one of the `count` cases that follow, or by the one after them for any other value.
    Switch { value: WordAddress, count: TableIndex }
    /// Says where the `Switch` before it goes for one value.
    Case { label: Label }
    /// Starts a loop with the set's lowest member, or jumps past the loop if there is none.
    ForFirst { to: WordAddress, rest: SetAddress, set: SetAddress, label: Label }
    /// Takes the lowest member out of `rest` and jumps back, unless there is none.
    ForNext { to: WordAddress, rest: SetAddress, label: Label }
    /// Takes `to` out of `rest`, and jumps back with the next member round, unless there is none.
    ForNextCyclic { to: WordAddress, rest: SetAddress, label: Label }
    /// Adds one to a counter and jumps back, unless it has reached `last`.
    ForNextNumber { counter: WordAddress, last: WordAddress, label: Label }
    /// Unless no steps are `left`, takes one off them, moves `to` one place round a set, and jumps back.
    ForNextRound { to: WordAddress, set: SetAddress, left: WordAddress, label: Label }
    /// Jumps back, unless the move has run out of instructions.
    Loop { label: Label }
    /// Jumps past a test whose flag is clean. Otherwise it cleans the flag, and the test is made.
    IfClean { label: Label, flag: DirtyFlags }
    /// Marks some flags dirty, so that their tests are made again.
    MarkDirty { flags: DirtyFlags }
    /// Calls a function.
    Call { label: Label }
    /// Goes back to the caller, or to the host.
    Return {}
    /// Puts a word in the result register, and goes back to the caller or the host.
    ReturnWord { from: WordAddress }
    /// Saves the registers of a function that may already be running.
    Spill { frame: TableIndex }
    /// Brings back the registers that the latest `Spill` saved.
    Unspill {}
    /// Stops whatever is running, and ends the round.
    Halt {}
    /// Waits for a player to pick from a set or list.
    Ask { to: WordAddress, question: TableIndex }
    /// Adds a note to the trace, to tell the host what is happening.
    Note { note: WordAddress }
    /// Runs one of the rarer operations. The first register takes its result.
    Routine { routine: Routine, registers: [u16; 5] }

    /// Finds the cells of `mask` that a pattern reaches from a cell, as a seat faces.
    Reach { to: SetAddress, from: WordAddress, pattern: TableIndex, seat: WordAddress, mask: SetAddress }
    /// Finds the cells of `mask` that a pattern reaches from any of a set, as a seat faces.
    ReachAll { to: SetAddress, from: SetAddress, pattern: TableIndex, seat: WordAddress, mask: SetAddress }
    /// Adds to a set all of `within` that a pattern of single leaps leads to, however many it takes.
    Flood { to: SetAddress, from: SetAddress, pattern: TableIndex, seat: WordAddress, within: SetAddress }
    /// Finds the last cell of each run of so many of `cells`, along any leap of a pattern.
    RunEnds { to: SetAddress, cells: SetAddress, pattern: TableIndex, seat: WordAddress, length: TableIndex }
    /// Does what `ReachAll` does with no mask, for a pattern whose slides go round an edge or a bend.
    Walk { to: SetAddress, from: SetAddress, pattern: TableIndex, seat: WordAddress }
    /// Moves a whole set by one leap, and keeps what lands in `mask`.
    Shift {
        to: SetAddress, from: SetAddress, shift: TableIndex, seat: WordAddress, mask: SetAddress
    }
    /// Moves a whole set by any leap of a pattern onto `over`, and by the same again onto `mask`.
    Hop { to: SetAddress, from: SetAddress, pattern: TableIndex, seat: WordAddress, over: SetAddress, mask: SetAddress }
    /// Finds those of the cells `among` whose piece attacks `cell` by a fixed pattern.
    Attackers { to: SetAddress, cell: WordAddress, among: SetAddress }
    /// Finds those of `among` that might attack `cell`, whether or not by a fixed pattern.
    Suspects { to: SetAddress, cell: WordAddress, among: SetAddress }
    /// Finds those of `among` that would attack a piece of `guarded`, were the piece on `from`
    /// to take the place of whatever is on `onto`.
    AttackersAfter { to: SetAddress, from: WordAddress, onto: WordAddress, guarded: SetAddress, among: SetAddress }
    /// Finds the cells that hold all that stands between `cell` and one of its attackers `among`. If
    /// nothing does, it gives every cell.
    Pinned { to: SetAddress, cell: WordAddress, among: SetAddress }
    /// Counts a King's steps from one cell to another.
    Distance { to: WordAddress, a: WordAddress, b: WordAddress }
    /// Finds the cells of a numbered column or row, as a seat sees it.
    Line { to: SetAddress, number: WordAddress, axis: WordAddress, seat: WordAddress }
    /// Finds the number of a cell's column or row, as a seat sees it.
    LineOf { to: WordAddress, cell: WordAddress, axis: WordAddress, seat: WordAddress }
    /// Finds the cells that are reached on a flat board, in directions that are not known until play.
    Slide { to: SetAddress, from: SetAddress, directions: SetAddress, range: WordAddress, seat: WordAddress }
    /// Finds the cells between two that are in line.
    Between { to: SetAddress, a: WordAddress, b: WordAddress }
    /// Finds the cells between one and each of `ends`, where all that is between them is in `through`.
    Flanked { to: SetAddress, from: WordAddress, ends: SetAddress, through: SetAddress }
    /// Finds the cells from which `Flanked` would find any, on a board with no gaps.
    Flanking { to: SetAddress, ends: SetAddress, through: SetAddress }
    /// Finds the pieces that stand on a set of cells.
    PiecesOn { to: SetAddress, cells: SetAddress }
    /// Finds the cell of the first piece on the cells of both sets, all of which are occupied.
    FirstOn { to: WordAddress, cells: SetAddress, among: SetAddress }
    /// Finds those of `cells` on which one of `pieces` stands.
    CellsOf { to: SetAddress, pieces: SetAddress, cells: SetAddress }
    /// Makes a piece of a kind and an owner, which is not yet anywhere.
    Make { to: WordAddress, kind: WordAddress, owner: WordAddress }
    /// Puts a piece on an empty cell.
    PutOnCell { piece: WordAddress, cell: WordAddress }
    /// Makes a piece, and puts it on an empty cell.
    MakeOnCell { kind: WordAddress, owner: WordAddress, cell: WordAddress }
    /// Takes the pieces on some cells out of play.
    ClearCells { cells: SetAddress }
    /// Gives the pieces on some cells to one owner.
    ClaimCells { cells: SetAddress, owner: WordAddress }
    /// Puts a card on top of a zone.
    PutCard { card: WordAddress, zone: WordAddress }
    /// Puts each of a set of cards on top of a zone.
    PutCards { cards: SetAddress, zone: WordAddress }
    /// Puts a piece on top of a zone.
    PutPiece { piece: WordAddress, zone: WordAddress }

    /// Offers a move for each member of a set that is also in `mask`.
    Offer { offer: TableIndex, first: WordAddress, second: WordAddress, set: SetAddress, mask: SetAddress }
    /// Gives the next `Offer` the arguments that stand in the argument registers.
    OfferMore {}
    /// Offers one leap from each of a set of cells, where it lands in `mask`.
    OfferShift {
        offer: TableIndex, from: SetAddress, shift: TableIndex, seat: WordAddress, mask: SetAddress
    }
    /// Offers a move from each cell in both `from` and `among`, by a pattern, to each in `mask`.
    OfferReach {
        offer: TableIndex, from: SetAddress, among: SetAddress, pattern: TableIndex,
        seat: WordAddress, mask: SetAddress
    }

    /// Saves the state. If the round ends before `EndLookahead`, play resumes at the label.
    BeginLookahead { label: Label }
    /// Brings back the state that the latest `BeginLookahead` saved.
    EndLookahead {}
    /// Until the next `EndTry`, a fault undoes any lookahead, and play resumes at the label.
    Try { label: Label }
    /// Ends the latest `Try`, which has met no fault.
    EndTry {}
    /// Starts a trial move, by noting how long the undo log is.
    BeginTrial { to: WordAddress }
    /// Puts a piece on an empty cell, until the trial move is undone.
    TrialPut { piece: WordAddress, cell: WordAddress }
    /// Takes a piece off the board, until the trial move is undone.
    TrialRemove { piece: WordAddress }
    /// Takes the pieces off some cells, until the trial move is undone.
    TrialClear { cells: SetAddress }
    /// Makes a piece, until the trial move is undone.
    TrialMake { to: WordAddress, kind: WordAddress, owner: WordAddress }
    /// Undoes every trial step since the `BeginTrial` that wrote `since`.
    UndoTrial { since: WordAddress }

    /// Starts the hash that the next `RecordPosition` remembers from the bits of a set, and not 0.
    BeginHash { bits: SetAddress }
    /// Adds a word to the hash that the next `RecordPosition` remembers.
    HashWord { word: WordAddress }
    /// Adds a set to the hash that the next `RecordPosition` remembers.
    HashSet { set: SetAddress }
    /// Remembers the position, and counts how often it has stood.
    RecordPosition { to: WordAddress, salt: WordAddress, turn: WordAddress }
    /// Counts how often the position would have stood, and does not remember it.
    PeekAtPosition { to: WordAddress, salt: WordAddress, turn: WordAddress }
}
