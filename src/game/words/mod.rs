//! Puts the typed values into words and pictures.
//!
//! Nothing here can see the game. It is given only what was made for one viewer, so it cannot say
//! more than that viewer may know. A test holds it to that.

mod account;
mod board;
mod groups;
mod narrator;
mod picture;
mod refusals;
mod rulebook;
mod story;

pub use account::Detail;
pub use board::board_picture;
pub use narrator::Narrator;
pub use picture::{Palette, Plain, Square, own_picture, picture};
pub use rulebook::{beside_diagram, heading};
pub use story::{Storyteller, capitalised, spaced, third_person, with_stop};
