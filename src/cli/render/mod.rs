//! Makes text, JSON and pages of the library's results. Nothing here reads or writes anything.

mod catalogue;
mod columns;
mod difference;
mod histogram;
mod page;
mod playtest;
mod transcript_changes;

pub use catalogue::{catalogue_text, house_rules_text, with_catalogue_hint};
pub use difference::comparison_text;
pub use page::{is_playtest_page, playtest_page};
pub use playtest::playtest_text;
pub use transcript_changes::transcript_changes;
