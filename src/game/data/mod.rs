//! The typed values that a front end is given, which are public as `houserules::view`.
//!
//! The values that are in the log are saved as they stand here, so the names of their fields and
//! variants are part of the format of saves.

mod board_view;
mod bounds;
mod events;
mod phrase;
mod refusal;
mod rulebook;
mod rules_view;
mod seat_view;
mod values;

pub use board_view::{BoardView, CellMark, CellView, Point, RegionView};
pub use bounds::{BoundedChoice, PickBounds, Pickable};
pub use events::{Cause, CauseOrigin, Change, EntryKind, Event, EventKind, LogEntry, Thing};
pub use phrase::{Phrase, PhrasePart};
pub use refusal::{Legality, MovementLine, Refusal, Suggestion};
pub use rulebook::{Chapter, ChapterKind, PieceEntry, Rulebook, RulebookEntry, StartPicture};
pub use rules_view::{
    ActionView, CounterView, DiagramCell, KindView, MovementDiagram, OptionView, ReadingBack,
    RuleView,
};
pub use seat_view::{
    CardFace, CardView, Decision, DecisionKind, Evaluation, Notice, OpenChoices, SeatState,
    SeatView, VariableView, ZoneContents, ZoneView,
};
pub use values::{
    Choice, ChoiceArgument, Location, PieceId, PieceView, Value, VariableName, Viewer,
};
