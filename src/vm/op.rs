//! The instruction set. `to` is written, and every other register is read.

/// A register, variable or constant that holds a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct WordAddress(pub u16);

/// A register, variable or constant that holds a set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SetAddress(pub u16);

/// A place in the code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

/// An entry in one of the program's tables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TableIndex(pub u16);

/// Tests that are skipped while they are idle, a bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DirtyFlags(pub u64);

pub enum Operand<'a> {
    Word(WordAddress),
    Set(SetAddress),
    Label(&'a mut Label),
    Entry(TableIndex),
    DirtyFlags(DirtyFlags),
    Routine(Routine),
    /// Registers whose bank depends on the routine.
    Untyped(&'a [u16]),
}

trait AsOperand {
    fn operand(&mut self) -> Operand<'_>;
}

macro_rules! operands {
    ($($ty:ty => |$it:ident| $operand:expr),* $(,)?) => {$(
        impl AsOperand for $ty {
            fn operand(&mut self) -> Operand<'_> {
                let $it = self;
                $operand
            }
        }
    )*};
}

operands! {
    WordAddress => |it| Operand::Word(*it),
    SetAddress => |it| Operand::Set(*it),
    Label => |it| Operand::Label(it),
    TableIndex => |it| Operand::Entry(*it),
    DirtyFlags => |it| Operand::DirtyFlags(*it),
    Routine => |it| Operand::Routine(*it),
    [u16; 5] => |it| Operand::Untyped(it),
}

macro_rules! instructions {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $ty:ty),* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[repr(u8)]
        pub enum Op {
            $($(#[$doc])* $name { $($field: $ty),* },)*
        }

        impl Op {
            pub fn parts(&mut self) -> (&'static str, Vec<Operand<'_>>) {
                match self {
                    $(Op::$name { $($field),* } => (stringify!($name), vec![$($field.operand()),*]),)*
                }
            }

            pub fn label(&mut self) -> Option<&mut Label> {
                match self {
                    $(Op::$name { $($field),* } => {
                        $(if let Operand::Label(label) = $field.operand() {
                            return Some(label);
                        })*
                        None
                    })*
                }
            }
        }
    };
}

instructions! {
    /// Copies a word.
    Copy { to: WordAddress, from: WordAddress }
    /// Adds, and faults on overflow.
    Add { to: WordAddress, a: WordAddress, b: WordAddress }
    /// Subtracts, and faults on overflow.
    Subtract { to: WordAddress, a: WordAddress, b: WordAddress }
    /// Multiplies, and faults on overflow.
    Multiply { to: WordAddress, a: WordAddress, b: WordAddress }
    /// The index for two keys, of which the second has `size` values.
    Pair { to: WordAddress, a: WordAddress, b: WordAddress, size: WordAddress }
    /// Reads an array. The slot before it answers for an absent index.
    Load { to: WordAddress, array: WordAddress, index: WordAddress }
    /// Writes an array, unless the index is absent. A change wakes some tests.
    Store { array: WordAddress, index: WordAddress, from: WordAddress, wakes: DirtyFlags }

    /// Copies a set.
    CopySet { to: SetAddress, from: SetAddress }
    /// Reads an array of sets.
    LoadSet { to: SetAddress, array: SetAddress, index: WordAddress }
    /// Reads an array of sets, and keeps what is also in `mask`.
    LoadMasked { to: SetAddress, array: SetAddress, index: WordAddress, mask: SetAddress }
    /// What a set has and an array's set has not.
    SubtractEntry { to: SetAddress, array: SetAddress, index: WordAddress, set: SetAddress }
    /// As `Store`, for an array of sets.
    StoreSet { array: SetAddress, index: WordAddress, from: SetAddress, wakes: DirtyFlags }
    /// What is in either.
    Union { to: SetAddress, a: SetAddress, b: SetAddress }
    /// What is in both.
    Intersection { to: SetAddress, a: SetAddress, b: SetAddress }
    /// What is in the first only.
    Difference { to: SetAddress, a: SetAddress, b: SetAddress }
    /// Adds a member.
    Insert { to: SetAddress, set: SetAddress, member: WordAddress }
    /// Takes a member out.
    Remove { to: SetAddress, set: SetAddress, member: WordAddress }
    /// The number of members.
    Count { to: WordAddress, set: SetAddress }
    /// The lowest member.
    First { to: WordAddress, set: SetAddress }
    /// The member some steps round from another.
    Next { to: WordAddress, from: WordAddress, set: SetAddress, steps: WordAddress }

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
    /// Jumps if the set has exactly one member.
    IfOne { set: SetAddress, label: Label }
    /// Jumps if the set has none, or several.
    IfNotOne { set: SetAddress, label: Label }
    /// Jumps by one of the `count` cases that follow, or by the one after them for any other value.
    Switch { value: WordAddress, count: TableIndex }
    /// Where a `Switch` goes.
    Case { label: Label }
    /// Starts a loop with the set's lowest member, or jumps past it if there is none.
    ForFirst { to: WordAddress, rest: SetAddress, set: SetAddress, label: Label }
    /// Jumps back with the next member, if there is one.
    ForNext { to: WordAddress, rest: SetAddress, label: Label }
    /// The same, with the next member round from the last.
    ForNextCyclic { to: WordAddress, rest: SetAddress, label: Label }
    /// Jumps back, unless the move has run out of instructions.
    Loop { label: Label }
    /// Jumps past a test that has not been woken since it last found nothing to do. Otherwise it now counts as idle.
    IfClean { label: Label, watch: DirtyFlags }
    /// Has tests made again.
    MarkDirty { wakes: DirtyFlags }
    /// Calls a function.
    Call { label: Label }
    /// Goes back to the caller, or to the host.
    Return {}
    /// The same, with a word for its result.
    ReturnWord { from: WordAddress }

    /// The cells that a pattern reaches from a cell, in a seat's view.
    Reach { to: SetAddress, from: WordAddress, pattern: TableIndex, seat: WordAddress }
    /// The cells that a pattern reaches from any of a set.
    ReachAll { to: SetAddress, from: SetAddress, pattern: TableIndex, seat: WordAddress }
    /// Moves a whole set by one leap, and keeps what lands in `mask`.
    Shift { to: SetAddress, from: SetAddress, shift: TableIndex, seat: WordAddress, mask: SetAddress }
    /// The same, two or three times over.
    Shifts { to: SetAddress, from: SetAddress, shift: TableIndex, seat: WordAddress, mask: SetAddress, times: TableIndex }
    /// Those of the cells `among` whose piece attacks `cell` by a fixed pattern.
    Attackers { to: SetAddress, cell: WordAddress, among: SetAddress }
    /// King's steps from one cell to another.
    Distance { to: WordAddress, a: WordAddress, b: WordAddress }
    /// The cells between two that are in line.
    Between { to: SetAddress, a: WordAddress, b: WordAddress }
    /// The pieces that stand on a set of cells.
    PiecesOn { to: SetAddress, cells: SetAddress }
    /// The cell of the first piece on any cell that is in both sets. All of those are occupied.
    FirstOn { to: WordAddress, cells: SetAddress, among: SetAddress }
    /// Those of `cells` on which one of `pieces` stands.
    CellsOf { to: SetAddress, pieces: SetAddress, cells: SetAddress }
    /// The union of an array's sets, over a set of indices.
    Gather { to: SetAddress, array: SetAddress, indices: SetAddress }
    /// A piece of that kind and owner, not yet anywhere.
    Make { to: WordAddress, kind: WordAddress, owner: WordAddress }
    /// Puts a piece on an empty cell.
    PutOnCell { piece: WordAddress, cell: WordAddress }
    /// Puts a card on top of a zone.
    PutCard { card: WordAddress, zone: WordAddress }
    /// Puts each of a set of cards on top of a zone.
    PutCards { cards: SetAddress, zone: WordAddress }
    /// Puts a piece on top of a zone.
    PutPiece { piece: WordAddress, zone: WordAddress }

    /// Offers a move for each member of a set that is also in `mask`.
    Offer { offer: TableIndex, first: WordAddress, set: SetAddress, mask: SetAddress }
    /// Gives the next `Offer` the arguments that stand in the argument registers.
    OfferMore {}
    /// Offers one leap from each of a set of cells, where it lands in `mask`.
    OfferShift { offer: TableIndex, from: SetAddress, shift: TableIndex, seat: WordAddress, mask: SetAddress }
    /// Offers a move from each cell in both `from` and `among` to each that a pattern reaches in `mask`.
    OfferReach { offer: TableIndex, from: SetAddress, among: SetAddress, pattern: TableIndex, seat: WordAddress, mask: SetAddress }

    /// Saves the state. If the round then ends, play resumes at the label.
    BeginLookahead { label: Label }
    /// Brings back the state that `Imagine` saved.
    EndLookahead {}
    /// Until the next `EndTry`, a fault undoes whatever is being imagined, and play resumes at the label.
Try { label: Label }
/// Ends the latest `Try`, which has met no fault.
EndTry {}
/// Notes how much has been supposed so far.
    BeginTrial { to: WordAddress }
    /// Puts a piece on an empty cell, for the time being.
    TrialPut { piece: WordAddress, cell: WordAddress }
    /// Takes a piece off the board, for the time being.
    TrialRemove { piece: WordAddress }
    /// Takes back all that has been supposed since.
    UndoTrial { since: WordAddress }
    /// Adds a word to what the next `Record` remembers.
    HashWord { word: WordAddress }
    /// Adds a set to what the next `Record` remembers.
    HashSet { set: SetAddress }
    /// Remembers the position, and counts how often it has stood.
    RecordPosition { to: WordAddress, salt: WordAddress, turn: WordAddress }
    /// Stops whatever is running, and ends the round.
    Halt {}
    /// Waits for a player to pick from a set or list.
    Ask { to: WordAddress, question: TableIndex }
    /// Puts aside the registers of a function that may already be running.
    Spill { frame: TableIndex }
    /// Brings back what `Keep` put aside.
    Unspill {}
    /// Tells the host what is happening.
    Note { note: WordAddress }
    /// Runs one of the rarer operations. The first register takes its result.
    Routine { routine: Routine, registers: [u16; 5] }
}

macro_rules! routines {
    ($($(#[$doc:meta])* $name:ident $signature:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Routine {
            $($(#[$doc])* $name,)*
        }

        impl Routine {
            /// The bank of the result, then of each argument: `w` for a word, `s` for a set, `-` for none.
            pub fn signature(self) -> &'static str {
                match self {
                    $(Routine::$name => $signature,)*
                }
            }
        }
    };
}

// The compiler folds these alike, but gives `Multiply`, `Pair`, `Distance`, `Between` and `Make` instructions of their own.
routines! {
    Multiply "www"
    /// Rounds down.
    Divide "www"
    Remainder "www"
    /// The index for two keys, of which the second has that many values.
    Pair "wwww"
    /// The members from one to another.
    Range "sww"
    /// The cells from one corner to the other.
    Rectangle "sww"
    Append "www"
    Join "www"
    Length "ww"
    /// A list, less one entry for each of a second list, by a `Equivalence`.
    Without "wwww"
    /// A list with only the first of the entries that have a `Equivalence`.
    Distinct "www"
    /// A set of pieces with only the first of those that are named alike.
    DistinctPieces "ss"
    /// From a value, round a list, by some steps.
    NextInList "wwww"
    /// Counts from 1, or back from -1. The last argument answers for a place past the end.
    Nth "wwww"
    /// A zone's cards or pieces as a list, top first.
    Stacked "ww"
    /// Counts from 1 at the top, or back from -1 at the bottom.
    NthInZone "www"
    /// Whether two texts sound the same.
    SameText "www"
    /// The same, of two lists of texts.
    SameTexts "www"
    Contains "www"
    NumbersIn "ww"
    /// A text's characters as a list of texts, without those that comparing texts passes over.
    LettersIn "ww"
    /// From cells, in directions, up to a distance, in a seat's view.
    Slide "sssww"
    /// From cells, by a leap's two lengths, up to a number of leaps.
    Ride "sswww"
    /// The cells of a numbered column (0) or row (1), in a seat's view.
    Line "swww"
    /// The number of a cell's column (0) or row (1), in a seat's view.
    LineOf "wwww"
    Distance "www"
    Between "sww"
    /// Whether a question is waiting for its answer.
    Asking "w"
    /// A number from 0 up to, but not including, the argument.
    Roll "ww"
    /// The member with that many smaller ones.
    Member "wsw"
    Shuffle "-w"
    RemovePiece "-w"
    RemoveCard "-w"
    SetKind "-ww"
    SetOwner "-ww"
    /// Changes a piece's kind, for the time being.
    TrialSetKind "-ww"
    /// A piece of that kind and owner, not yet anywhere.
    Make "www"
    /// Puts everything that lasts a round back as it started.
    Reset "-"
    /// Tells the host a value, for the next note.
    TraceWord "-w"
    TraceSet "-s"
    /// Tells the host that a secret was read.
    TraceSecretRead "-"
}
