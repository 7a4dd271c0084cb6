//! Moves as people write them.

mod closeness;
mod reading;
mod spelling;

pub use reading::{Reading, read_answer, readings};
pub use spelling::{pattern, spell, spell_all, spell_value, written_as};
