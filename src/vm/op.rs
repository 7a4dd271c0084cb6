//! The instruction set. `to` is written, and every other register is read.

/// A register, variable or constant that holds a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct WordAt(pub u16);

/// A register, variable or constant that holds a set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SetAt(pub u16);

/// A place in the code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

/// An entry in one of the program's tables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Entry(pub u16);

/// Tests that are skipped while they are idle, a bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Watches(pub u64);

pub enum Operand<'a> {
    Word(WordAt),
    Set(SetAt),
    Label(&'a mut Label),
    Entry(Entry),
    Watches(Watches),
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
    WordAt => |it| Operand::Word(*it),
    SetAt => |it| Operand::Set(*it),
    Label => |it| Operand::Label(it),
    Entry => |it| Operand::Entry(*it),
    Watches => |it| Operand::Watches(*it),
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
    Copy { to: WordAt, from: WordAt }
    /// Adds, and faults on overflow.
    Add { to: WordAt, a: WordAt, b: WordAt }
    /// Subtracts, and faults on overflow.
    Subtract { to: WordAt, a: WordAt, b: WordAt }
    /// Multiplies, and faults on overflow.
    Multiply { to: WordAt, a: WordAt, b: WordAt }
    /// The index for two keys, of which the second has `size` values.
    Pair { to: WordAt, a: WordAt, b: WordAt, size: WordAt }
    /// Reads an array. The slot before it answers for an absent index.
    Load { to: WordAt, array: WordAt, index: WordAt }
    /// Writes an array, unless the index is absent. A change wakes some tests.
    Store { array: WordAt, index: WordAt, from: WordAt, wakes: Watches }

    /// Copies a set.
    CopySet { to: SetAt, from: SetAt }
    /// Reads an array of sets.
    LoadSet { to: SetAt, array: SetAt, index: WordAt }
    /// Reads an array of sets, and keeps what is also in `mask`.
    LoadMeet { to: SetAt, array: SetAt, index: WordAt, mask: SetAt }
    /// What a set has and an array's set has not.
    MinusEntry { to: SetAt, array: SetAt, index: WordAt, set: SetAt }
    /// As `Store`, for an array of sets.
    StoreSet { array: SetAt, index: WordAt, from: SetAt, wakes: Watches }
    /// What is in either.
    Union { to: SetAt, a: SetAt, b: SetAt }
    /// What is in both.
    Meet { to: SetAt, a: SetAt, b: SetAt }
    /// What is in the first only.
    Minus { to: SetAt, a: SetAt, b: SetAt }
    /// Adds a member.
    With { to: SetAt, set: SetAt, member: WordAt }
    /// Takes a member out.
    Without { to: SetAt, set: SetAt, member: WordAt }
    /// The number of members.
    Count { to: WordAt, set: SetAt }
    /// The lowest member.
    First { to: WordAt, set: SetAt }
    /// The member some steps round from another.
    Next { to: WordAt, from: WordAt, set: SetAt, steps: WordAt }

    /// Goes on elsewhere.
    Jump { label: Label }
    /// Jumps if two words are equal.
    IfEqual { a: WordAt, b: WordAt, label: Label }
    /// Jumps if two words differ.
    IfUnequal { a: WordAt, b: WordAt, label: Label }
    /// Jumps if `a < b`.
    IfLess { a: WordAt, b: WordAt, label: Label }
    /// Jumps if `a >= b`.
    IfNotLess { a: WordAt, b: WordAt, label: Label }
    /// Jumps if an array's entry is `value`.
    IfEntryIs { array: WordAt, index: WordAt, value: WordAt, label: Label }
    /// Jumps if an array's entry is not `value`.
    IfEntryIsNot { array: WordAt, index: WordAt, value: WordAt, label: Label }
    /// Jumps if the set has the member.
    IfHas { set: SetAt, member: WordAt, label: Label }
    /// Jumps if the set lacks the member.
    IfLacks { set: SetAt, member: WordAt, label: Label }
    /// Jumps if two sets share a member.
    IfMeet { a: SetAt, b: SetAt, label: Label }
    /// Jumps if two sets share no member.
    IfApart { a: SetAt, b: SetAt, label: Label }
    /// Jumps if every member of `a` is in `b`.
    IfWithin { a: SetAt, b: SetAt, label: Label }
    /// Jumps if some member of `a` is not in `b`.
    IfBeyond { a: SetAt, b: SetAt, label: Label }
    /// Jumps if an array's set has the member.
    IfEntryHas { array: SetAt, index: WordAt, member: WordAt, label: Label }
    /// Jumps if an array's set lacks the member.
    IfEntryLacks { array: SetAt, index: WordAt, member: WordAt, label: Label }
    /// Jumps if an array's set has no member.
    IfEntryVacant { array: SetAt, index: WordAt, label: Label }
    /// Jumps if the set has exactly one member.
    IfOne { set: SetAt, label: Label }
    /// Jumps if the set has none, or several.
    IfNotOne { set: SetAt, label: Label }
    /// Jumps by one of the `count` cases that follow, or by the one after them for any other value.
    Switch { value: WordAt, count: Entry }
    /// Where a `Switch` goes.
    Case { label: Label }
    /// Starts a loop with the set's lowest member, or jumps past it if there is none.
    Begin { to: WordAt, rest: SetAt, set: SetAt, label: Label }
    /// Jumps back with the next member, if there is one.
    Again { to: WordAt, rest: SetAt, label: Label }
    /// The same, with the next member round from the last.
    AgainRound { to: WordAt, rest: SetAt, label: Label }
    /// Jumps back, unless the move has run out of instructions.
    Loop { label: Label }
    /// Jumps past a test that has not been woken since it last found nothing to do. Otherwise it now counts as idle.
    IfIdle { label: Label, watch: Watches }
    /// Has tests made again.
    Wake { wakes: Watches }
    /// Calls a function.
    Call { label: Label }
    /// Goes back to the caller, or to the host.
    Return {}
    /// The same, with a word for its result.
    ReturnWord { from: WordAt }

    /// The cells that a pattern reaches from a cell, in a seat's view.
    Reach { to: SetAt, from: WordAt, pattern: Entry, seat: WordAt }
    /// The cells that a pattern reaches from any of a set.
    ReachAll { to: SetAt, from: SetAt, pattern: Entry, seat: WordAt }
    /// Moves a whole set by one leap, and keeps what lands in `mask`.
    Shift { to: SetAt, from: SetAt, shift: Entry, seat: WordAt, mask: SetAt }
    /// The same, two or three times over.
    Shifts { to: SetAt, from: SetAt, shift: Entry, seat: WordAt, mask: SetAt, times: Entry }
    /// Those of the cells `among` whose piece attacks `cell` by a fixed pattern.
    Attackers { to: SetAt, cell: WordAt, among: SetAt }
    /// King's steps from one cell to another.
    Distance { to: WordAt, a: WordAt, b: WordAt }
    /// The cells between two that are in line.
    Between { to: SetAt, a: WordAt, b: WordAt }
    /// The pieces that stand on a set of cells.
    PiecesOn { to: SetAt, cells: SetAt }
    /// The cell of the first piece on any cell that is in both sets. All of those are occupied.
    FirstOn { to: WordAt, cells: SetAt, among: SetAt }
    /// Those of `cells` on which one of `pieces` stands.
    CellsOf { to: SetAt, pieces: SetAt, cells: SetAt }
    /// The union of an array's sets, over a set of indices.
    Gather { to: SetAt, array: SetAt, indices: SetAt }
    /// A piece of that kind and owner, not yet anywhere.
    Make { to: WordAt, kind: WordAt, owner: WordAt }
    /// Puts a piece on an empty cell.
    PutOnCell { piece: WordAt, cell: WordAt }
    /// Puts a card on top of a zone.
    PutCard { card: WordAt, zone: WordAt }
    /// Puts each of a set of cards on top of a zone.
    PutCards { cards: SetAt, zone: WordAt }
    /// Puts a piece on top of a zone.
    PutPiece { piece: WordAt, zone: WordAt }

    /// Offers a move for each member of a set that is also in `mask`.
    Offer { offer: Entry, first: WordAt, set: SetAt, mask: SetAt }
    /// Gives the next `Offer` the arguments that stand in the argument registers.
    OfferMore {}
    /// Offers one leap from each of a set of cells, where it lands in `mask`.
    OfferShift { offer: Entry, from: SetAt, shift: Entry, seat: WordAt, mask: SetAt }
    /// Offers a move from each cell in both `from` and `among` to each that a pattern reaches in `mask`.
    OfferReach { offer: Entry, from: SetAt, among: SetAt, pattern: Entry, seat: WordAt, mask: SetAt }

    /// Saves the state. If the round then ends, play resumes at the label.
    Imagine { label: Label }
    /// Brings back the state that `Imagine` saved.
    Recall {}
    /// Until the next `EndTry`, a fault undoes whatever is being imagined, and play resumes at the label.
Try { label: Label }
/// Ends the latest `Try`, which has met no fault.
EndTry {}
/// Notes how much has been supposed so far.
    Suppose { to: WordAt }
    /// Puts a piece on an empty cell, for the time being.
    SupposePut { piece: WordAt, cell: WordAt }
    /// Takes a piece off the board, for the time being.
    SupposeGone { piece: WordAt }
    /// Takes back all that has been supposed since.
    Retract { since: WordAt }
    /// Adds a word to what the next `Record` remembers.
    MixWord { word: WordAt }
    /// Adds a set to what the next `Record` remembers.
    Mix { set: SetAt }
    /// Remembers the position, and counts how often it has stood.
    Record { to: WordAt, salt: WordAt, turn: WordAt }
    /// Stops whatever is running, and ends the round.
    Halt {}
    /// Waits for a player to pick from a set or list.
    Ask { to: WordAt, question: Entry }
    /// Puts aside the registers of a function that may already be running.
    Keep { frame: Entry }
    /// Brings back what `Keep` put aside.
    Unkeep {}
    /// Tells the host what is happening.
    Note { note: WordAt }
    /// Runs one of the rarer operations. The first register takes its result.
    Do { routine: Routine, registers: [u16; 5] }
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
    /// A list, less one entry for each of a second list, by a `Likeness`.
    Without "wwww"
    /// A list with only the first of the entries that have a `Likeness`.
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
    SupposeKind "-ww"
    /// A piece of that kind and owner, not yet anywhere.
    Make "www"
    /// Puts everything that lasts a round back as it started.
    Reset "-"
    /// Tells the host a value, for the next note.
    MarkWord "-w"
    MarkSet "-s"
    /// Tells the host that a secret was read.
    Peek "-"
}
