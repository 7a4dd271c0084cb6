//! Makes text, JSON and pages of the library's results. Nothing here reads or writes anything.

mod catalogue;
mod columns;
mod difference;
mod game_rows;
mod playtest;
mod rule_sets;
mod transcript_changes;

pub use catalogue::{catalogue_text, house_rules_text, with_catalogue_hint};
pub use difference::comparison_text;
pub use game_rows::{GameRows, is_playtest_csv};
pub use playtest::playtest_text;
pub use rule_sets::rule_sets_text;
pub use transcript_changes::transcript_changes;
