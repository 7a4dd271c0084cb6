//! Playing a match: making acts, judging typed moves, changing the rules, and going back.

mod amend;
mod blind;
mod bounded;
mod chains;
mod driver;
mod evaluate;
mod handover;
mod interpreting;
mod lines;
mod moves;
mod movetext;
mod origin;
mod past;
mod pgn_reader;
mod pgn_writer;
mod picking;
mod promotions;
mod queries;
mod record;
mod referee;
mod refusing;
mod reload;
mod renumbering;
mod short_moves;
mod sight;
mod spelt_moves;
mod tries;
mod veil;

pub use amend::{Amendment, keep_rule_changes};
pub use driver::Driver;
pub use evaluate::{evaluate, run_probe};
pub use handover::{Handover, hand_over};
pub use lines::{
    check_lengths, declaration_in, is_declaration, lists, play_line, play_open_line, play_script,
};
pub use moves::list_moves;
pub use origin::ReplayOrigin;
pub use past::{Past, recall, resume, rewind};
pub use pgn_reader::PgnReader;
pub use pgn_writer::write_pgn;
pub use queries::Noted;
pub use record::{Act, Deed, Record};
pub use referee::{Referee, Ruling, Verdict, Voice};
pub use reload::{reloaded, replay_as_written};
pub use renumbering::PieceNumbers;
pub use sight::{Secret, Sight};
pub use veil::{Hearing, Veil, Veils, blank};
