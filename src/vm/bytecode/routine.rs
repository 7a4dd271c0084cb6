//! The rarer operations, which share the one instruction `Op::Routine`.
//!
//! A new builtin function is usually a routine: docs/architecture.md has the steps.

use super::Bank;

/// Declares `Routine`, with the bank of each one's arguments and result.
macro_rules! routines {
    ($($(#[$doc:meta])* $name:ident($($parameter:ident),*) -> $result:ident;)*) => {
        /// An operation with at most four arguments, of which only the first two may be sets.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Routine {
            $($(#[$doc])* $name,)*
        }

        impl Routine {
            pub const ALL: &[Routine] = &[$(Routine::$name),*];

            pub fn parameters(self) -> &'static [Bank] {
                match self {
                    $(Routine::$name => &[$(Bank::$parameter),*],)*
                }
            }

            pub fn result(self) -> Bank {
                match self {
                    $(Routine::$name => Bank::$result,)*
                }
            }
        }
    };
}

// The frequent ones, such as `Multiply` and `Between`, are routines to the optimiser, which folds
// them like any other. `select_routine_op` then gives each an instruction of its own.
routines! {
    /// Multiplies, and faults on overflow.
    Multiply(Word, Word) -> Word;
    /// Divides, rounding down.
    Divide(Word, Word) -> Word;
    /// What `Divide` leaves over, which has the sign of the divisor.
    Remainder(Word, Word) -> Word;
    /// The index into an array for two keys, given how many values the second key has.
    Pair(Word, Word, Word) -> Word;
    /// The values from one to another, both included.
    Range(Word, Word) -> Set;
    /// The member of a set that has so many smaller ones.
    Member(Set, Word) -> Word;

    /// The cells from one corner to the other.
    Rectangle(Word, Word) -> Set;
    /// The cells reached from some cells, in some directions, up to a distance, as a seat faces.
    Slide(Set, Set, Word, Word) -> Set;
    /// The cells reached from some cells, by a leap's two lengths, up to a number of leaps.
    Ride(Set, Word, Word, Word) -> Set;
    /// The cells of a numbered line, given its axis (0 for a column, 1 for a row) and a seat.
    Line(Word, Word, Word) -> Set;
    /// The number of a cell's line, given its axis (0 for a column, 1 for a row) and a seat.
    LineOf(Word, Word, Word) -> Word;
    /// The steps from one cell to another.
    Distance(Word, Word) -> Word;
    /// The cells between two that are in line.
    Between(Word, Word) -> Set;
    /// The cell that is to a seat what another is to someone at the bottom of the drawing.
    Counterpart(Word, Word) -> Word;
    /// The cells that a shape covers from a cell, in a pose.
    Laid(Set, Word, Word) -> Set;
    /// The list of the cells from each cell of a list to the next.
    Path(Word) -> Word;
    /// The place in a list at which a value first stands, counted from 1, or else 0.
    PlaceInList(Word, Word) -> Word;
    /// The pieces on a cell as a list, from the bottom.
    Pile(Word) -> Word;
    /// Puts a piece on top of whatever a cell holds.
    PutOnPile(Word, Word) -> Nothing;

    /// A list with one more entry at its end.
    Append(Word, Word) -> Word;
    /// One list followed by another.
    Join(Word, Word) -> Word;
    /// The number of entries in a list.
    Length(Word) -> Word;
    /// A list, less one entry for each of a second list, under an `Equivalence`.
    Without(Word, Word, Word) -> Word;
    /// A list with only the first of the entries that are alike under an `Equivalence`.
    Distinct(Word, Word) -> Word;
    /// A set of pieces with only the first of those that are named alike.
    DistinctPieces(Set) -> Set;
    /// The entry reached from a value, round a list, by some steps.
    NextInList(Word, Word, Word) -> Word;
    /// A list's entry, counted from 1 or back from -1. The last argument answers past the end.
    Nth(Word, Word, Word) -> Word;
    /// A zone's cards or pieces as a list, top first.
    Stacked(Word) -> Word;
    /// A zone's card or piece, counted from 1 at the top, or back from -1 at the bottom.
    NthInZone(Word, Word) -> Word;
    /// A list in the order of a list of keys, given whether each key is itself a list.
    Sorted(Word, Word, Word) -> Word;
    /// A list from its end to its start.
    Reversed(Word) -> Word;
    /// Whether one list comes before another, going by the first entries that differ.
    ListLess(Word, Word) -> Word;

    /// How many ways there are to choose within some bounds, or the highest number if that is less.
    CountWithin(Word) -> Word;
    /// The way to choose within some bounds that has a number, counted from 1.
    NthWithin(Word, Word) -> Word;
    /// The way to choose several things that has a number, as a set.
    NthSetWithin(Word, Word) -> Set;
    /// Whether a value is within some bounds, just as it stands.
    IsWithin(Word, Word) -> Word;

    /// Whether two texts sound the same.
    SameText(Word, Word) -> Word;
    /// Whether two lists of texts sound the same, entry by entry.
    SameTexts(Word, Word) -> Word;
    /// Whether the first text has the second within it.
    Contains(Word, Word) -> Word;
    /// The list of the numbers that are written in a text.
    NumbersIn(Word) -> Word;
    /// A text's characters as a list of texts, without those that comparing texts passes over.
    LettersIn(Word) -> Word;

    /// Whether a question is waiting for its answer.
    Asking() -> Word;
    /// A random number from 0 up to, but not including, the argument.
    Roll(Word) -> Word;
    /// Shuffles a zone.
    Shuffle(Word) -> Nothing;
    /// Takes a piece off its cell or out of its zone.
    RemovePiece(Word) -> Nothing;
    /// Takes a card out of its zone.
    RemoveCard(Word) -> Nothing;
    /// Changes a piece's kind.
    SetKind(Word, Word) -> Nothing;
    /// Changes a piece's owner.
    SetOwner(Word, Word) -> Nothing;
    /// Changes a piece's kind, until the trial move is undone.
    TrialSetKind(Word, Word) -> Nothing;
    /// A new piece of a kind and an owner, not yet anywhere.
    Make(Word, Word) -> Word;
    /// Puts everything that lasts a round back as it started.
    Reset() -> Nothing;

    /// Mixes how a text is spelled into what the next `RecordPosition` remembers.
    HashText(Word) -> Nothing;
    /// Mixes a list's entries into what the next `RecordPosition` remembers.
    HashList(Word) -> Nothing;
    /// Mixes how each text of a list is spelled into what the next `RecordPosition` remembers.
    HashTexts(Word) -> Nothing;

    /// Adds a word to the trace, for the next note.
    TraceWord(Word) -> Nothing;
    /// Adds a set to the trace, for the next note.
    TraceSet(Set) -> Nothing;
    /// Tells the host that a secret was read.
    TraceSecretRead() -> Nothing;
}
