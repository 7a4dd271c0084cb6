//! The pages. They are made from views and plain values, and maud escapes every text in them.
//!
//! | Files | For |
//! |---|---|
//! | `gallery`, `setup`, `hosting` | The host |
//! | `invitation` | A guest |
//! | `table`, `plates`, `prompt`, `new_rule`, `tools`, `story` | The regions of a table |
//! | `rulebook`, `replies` | What is shown over it |

mod frame;
mod gallery;
mod hosting;
mod invitation;
mod new_rule;
mod offers;
mod plates;
mod prompt;
mod qr;
pub mod replies;
mod rulebook;
mod setup;
mod story;
mod table;
mod tableau;
mod tools;

pub use frame::denial_page;
pub use gallery::{GalleryPage, TABLES_LISTED, gallery_page, game_tile};
pub use hosting::{hosting_page, seat_list};
pub use invitation::invitation_page;
pub use qr::qr_text;
pub use rulebook::{CATALOGUE, rulebook_sheet};
pub use setup::{SetupPage, setup_page};
pub use story::{headlines, remark, story, talk, whole_story};
pub use table::{Region, table_page};
pub use tableau::{Alert, Lobby, Presence, Proposed, Request, Review, RuleDesk, Stage, Tableau};
