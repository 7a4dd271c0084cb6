//! What every stage shares: ids, sets, geometry, spans and limits.

mod bits;
mod board;
mod cancel;
mod cleaning;
mod components;
mod ids;
pub mod limits;
mod looks;
mod naming;
mod percent;
mod problem;
mod select;
mod sort;
mod source;
mod words;

pub use bits::{BitSet, Bits, SeatSet};
pub use board::{
    Address, Axis, Board, BoardFrame, CellNames, Offset, Orientation, Tiling, Wrapping, Wraps,
};
pub use cancel::Cancel;
pub use cleaning::{BYTE_ORDER_MARK, CleanText, clean, printable};
pub use components::{
    Card, Components, Enumeration, PieceKind, Place, Placement, Player, RuleInfo, SCORE, Spellings,
    Template, ZoneInfo,
};
pub(crate) use ids::ids;
pub use ids::{
    ActionId, Cell, EnumId, FileId, KindId, NOBODY, NONE, RuleId, Seat, TemplateId, Word,
};
pub use looks::{BoardLook, KindLook, NumberLook, PICTURES, RegionLook, ZoneLook};
pub use percent::percent;
pub(crate) use problem::Problem;
pub use problem::{Replay, ReplayStart, Severity};
pub use select::RunningCounts;
pub use sort::{Item, Sort, Type};
pub use source::{Site, Source, Sources, Span};
pub use words::{
    EMOJI_MARKS, counted, counted_among, did_you_mean, grouped, is_heard, is_slip_for, listed,
    loosely, meant_words, nearest_word, number_named, number_word, on_one_line, plural,
    single_spaced, tidy, with_article, wrapped,
};
