//! Notes: what a program tells its host as it runs.
//!
//! The code for a note adds its values to the trace one by one, and then the note's number. Each
//! program has only the notes that its purpose needs, so one that only plays moves has none.

mod hidden;
mod secrets;

use super::Lowerer;
use super::branches::Measure;
use crate::compile::Purpose;
use crate::compile::ir::{Node, NodeKind, nothing, word};
use crate::model::{EnumId, Site, Span, Type, Word};
use crate::types::{Hidden, StoreId};
use crate::vm::{Bank, Routine};

/// Something that a program tells its host. In the trace, a note comes after its values, which are
/// listed here in order. An audience is the set of seats that may see what happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Note {
    /// The hook, `when`, `show` or rule's action at this site has started, or has taken over again
    /// after `previous`. It has no values.
    Enter(Site),
    /// The code that was last entered has finished, or has passed on to `previous`. It has no
    /// values.
    Leave,
    /// A piece is about to be put somewhere or removed. Values: the piece, its kind, its owner, the
    /// cell and the zone that it leaves, the cell and the zone that it goes to, and the audience.
    PieceMoved,
    /// A card is about to be put in a zone or removed. Values: the card, the zone that it leaves,
    /// the zone that it goes to, and the audience.
    CardMoved,
    /// A piece is about to change its kind or its owner. Values: the piece, its cell, its old kind,
    /// its old owner, its new kind, its new owner, and the audience.
    PieceChanged,
    /// A card's face of this enumeration has been set. Values: the card, its new face, and the
    /// audience.
    FaceChanged(EnumId),
    /// A zone has been shuffled. Value: the zone.
    Shuffled,
    /// This variable is about to change. Values: each of its keys, the new value, the old value,
    /// and the audience.
    Stored(StoreId),
    /// An `announce` has run. Values: the text, and the audience.
    Announced,
    /// The `narrate` at this site has run. Values: the text, and the audience.
    Narrated(Site),
    /// Everyone has answered a joint question that is not secret, with words of this type. Values:
    /// the list of the queries, and the list of the answers.
    AnswersShown(Type),
    /// The `warn` at this site has run. Value: the text.
    Warned(Site),
    /// A round has started. Value: its number.
    RoundStarted,
    /// The round has been won or drawn. Value: the set of winners.
    Won,
    /// Nobody could move, and no rule said what happens. It has no values.
    DeadEnd,
    /// The round is over, and `end_round` is about to run. It has no values.
    RoundEnded,

    /// The condition at this site has held. It has no values.
    Passed(Site),
    /// The covered condition at this site has failed, at the conjunct with this index. It has no
    /// values.
    Missed(Site, usize),
    /// The simple condition that is written here has been worked out. Values: whether it held, and
    /// what the measure says.
    Branch(Span, Measure),
    /// A watched part of a condition has been worked out. It has no values.
    PartAsked {
        site: Site,
        part: usize,
        has_held: bool,
    },
    /// The covered waiver at this site has applied to a move that its ban allows anyway. It has no
    /// values.
    Needless(Site),
    /// The statement or hook at this site would have run, were it not left out. It has no values.
    LeftOut(Site),
    /// Two texts are about to be compared. Values: both of them.
    Compared,
    /// The covered `announce` or `narrate` at this site has run, in a coverage program. Values: the
    /// text, and the audience.
    Told(Site),
    /// A statement is about to change a variable, in a coverage program that covers some files.
    /// Values: each of the variable's keys.
    Wrote {
        site: Site,
        store: StoreId,
        /// Whether the new value takes no account of the old one.
        blind: bool,
    },
    /// The `instead` hook at `newer` has kept the hook at `older` from running, though that one
    /// applied. It has no values.
    Overruled { older: Site, newer: Site },
    /// A seat's `traits` have been worked out as the round ends. Values: the seat, and the list of
    /// its traits.
    Traits,

    /// The move being explained has an argument, at this index, that cannot be picked. It has no
    /// values.
    OutOfRange(usize),
    /// The ban at this site forbids the move being explained, or the action at this site is
    /// suspended. It has no values.
    Banned(Site),

    /// The audience of this secret store has been worked out, as the host asked. Values: each of
    /// the store's keys, and the audience.
    Audience(StoreId),
    /// What is hidden from `me` has been worked out, as the host asked. Value: the set.
    Hidden(Hidden),
    /// Who hears a move has been worked out, as the host asked. Value: the set.
    Hearers,
    /// The next ban is about to be asked, in a game that has `hide`. It has no values.
    NextBan,
    /// A `show` has worked out the set or list that it goes through. It has no values.
    LinesListed,
    /// A `show` has worked out one line. Values: the text, which is absent if its condition failed,
    /// and what it is a mark on.
    Shown,
    /// A probe has worked out a value that the host asked for. Value: that value.
    Value,
}

impl Note {
    /// The first purpose that needs the note.
    fn first_purpose(self) -> Purpose {
        match self {
            Note::Audience(_)
            | Note::Hidden(_)
            | Note::Hearers
            | Note::OutOfRange(_)
            | Note::Banned(_) => Purpose::Searching,
            Note::Enter(_)
            | Note::Leave
            | Note::Warned(_)
            | Note::RoundStarted
            | Note::Won
            | Note::DeadEnd
            | Note::RoundEnded
            | Note::Passed(_)
            | Note::Missed(..)
            | Note::Branch(..)
            | Note::PartAsked { .. }
            | Note::Needless(_)
            | Note::LeftOut(_)
            | Note::Compared
            | Note::Told(_)
            | Note::Wrote { .. }
            | Note::Overruled { .. }
            | Note::Traits
            | Note::Value => Purpose::Coverage,
            Note::PieceMoved
            | Note::CardMoved
            | Note::PieceChanged
            | Note::FaceChanged(_)
            | Note::Shuffled
            | Note::Stored(_)
            | Note::Announced
            | Note::AnswersShown(_)
            | Note::Narrated(_)
            | Note::LinesListed
            | Note::NextBan
            | Note::Shown => Purpose::Tracing,
        }
    }
}

impl Lowerer<'_> {
    /// The code that makes a note with its values, if the program's purpose needs it.
    pub fn note(&mut self, note: Note, values: &[&Node]) -> Node {
        if self.mode.purpose < note.first_purpose() {
            return nothing();
        }
        let number = word(self.intern_note(note) as Word);

        let mut steps = Vec::new();
        for &value in values {
            let trace = if value.bank == Bank::Set {
                Routine::TraceSet
            } else {
                Routine::TraceWord
            };
            steps.push(self.builder.routine(trace, [value]));
        }
        steps.push(self.builder.op(NodeKind::Note, [&number]));
        self.builder.sequence(steps)
    }

    /// A note's index in the program's list of notes, to which it is added if it is new.
    fn intern_note(&mut self, note: Note) -> usize {
        if let Some(&index) = self.note_ids.get(&note) {
            return index;
        }
        let index = self.notes.len();
        self.notes.push(note);
        self.note_ids.insert(note, index);
        index
    }

    /// Puts a body between the notes that credit what it does to the rule at `site`.
    pub fn credited(&mut self, site: Site, body: Node) -> Node {
        let enter = self.note(Note::Enter(site), &[]);
        let leave = self.note(Note::Leave, &[]);
        self.builder.sequence([enter, body, leave])
    }
}
