//! A small rule language for board and card games.
//!
//! ```
//! let mut game = houserules::Setup::new("chess").start()?;
//! game.play("f2f3; e7e5; g2g4")?;
//! assert!(game.moves().contains(&"d8h4".into()));
//!
//! game.play("d8h4")?;
//! assert_eq!(game.winners(), ["black"]);
//! # Ok::<(), houserules::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Load rules and play a match | [`Setup`], [`Game`], and [`Files`] for rules of your own |
//! | Draw it, and tell what has happened | The typed values of [`view`], and the prose and text pictures of [`words`] |
//! | Seat people and bots, who must not see or do everything | [`Table`] |
//! | Have one move chosen | [`Bot`] |
//! | Validate, compare, playtest or test rules | [`analysis`], and [`Cancel`] to stop it |
//! | Say what went wrong | [`Error`], with its [`ErrorKind`] and [`Diagnostic`]s |
//! | List the games that come with the library | [`bundled`] |
//!
//! | Feature | Adds |
//! |---|---|
//! | `report` | `Error::report`, which draws an error with its lines of source |
//! | `cli` | `report`, and the command-line program |
//! | `lsp`, a default | `cli`, and its `lsp` command |
//! | `web`, a default | `cli`, and its `serve` command |
//!
//! With `default-features = false`, the library needs no terminal crate. Nor does it need a C
//! compiler, for as long as your `Cargo.lock` holds `pest` at 2.9.2.

#![warn(missing_docs, unnameable_types)]

pub mod analysis;
mod bots;
mod compile;
#[doc(hidden)]
pub mod editor;
mod game;
mod link;
mod model;
mod phrases;
mod syntax;
mod table;
mod types;
mod vm;

pub use bots::{Bot, BotKind, Strategy};
pub use game::{
    Diagnostic, Error, ErrorKind, Game, LogMark, Question, RulesCache, SaveChanges, SaveMark,
    Setup, SourcePlace, View, Viewer, Zone,
};
pub use link::{Files, RuleFile};
pub use model::{Cancel, Replay, ReplayStart, Seat, Severity};
pub use phrases::{BuilderBlank, RuleBuilder};
pub use table::{
    Access, Care, Claim, FinishedJob, Job, JobOutcome, NextStep, Occupant, OfferedRule, Reloaded,
    RuleVote, Table,
};

/// Runs the examples of the library's page in the manual.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;

/// The typed values that a front end is given: a position, moves, events and refusals.
///
/// Each is made for one [`Viewer`], and holds nothing that the viewer may not know. Seats are ids.
/// Cells, zones, cards, kinds and rules go by their names, which still mean the same after the
/// rules have changed.
pub mod view {
    pub use crate::game::data::{
        ActionView, BoardView, BoundedChoice, CardFace, CardView, Cause, CauseOrigin, CellMark,
        CellView, Change, Chapter, ChapterKind, Choice, ChoiceArgument, CounterView, Decision,
        DecisionKind, DiagramCell, EntryKind, Evaluation, Event, EventKind, KindView, Legality,
        Location, LogEntry, MovementDiagram, MovementLine, Notice, OpenChoices, OptionView, Phrase,
        PhrasePart, PickBounds, Pickable, PieceEntry, PieceId, PieceView, Point, ReadingBack,
        Refusal, RegionView, RuleView, Rulebook, RulebookEntry, SeatState, SeatView, StartPicture,
        Suggestion, Thing, Value, VariableName, VariableView, ZoneContents, ZoneView,
    };
    pub use crate::model::{
        BoardLook, KindLook, NumberLook, PICTURES, RegionLook, Tiling, Wraps, ZoneLook,
    };
}

/// Prose and text pictures, made from the values of [`view`] and from nothing else.
pub mod words {
    pub use crate::game::words::{
        Detail, Narrator, Palette, Plain, Square, Storyteller, capitalised, heading, own_picture,
        picture, spaced,
    };
    pub use crate::model::{
        counted, counted_among, did_you_mean, grouped, listed, percent, printable, wrapped,
    };
}

/// The limits that a front end must know, in order to stop reading in time.
pub mod limits {
    pub use crate::model::limits::{
        BOT_MOVES, FILE_BYTES, LINE_CHARACTERS, NAME_CHARACTERS, SAVE_BYTES,
    };
}

/// The rule files that come with the library.
pub mod bundled {
    pub use crate::link::{CatalogueEntry, catalogue, house_rules, short_name};
}
