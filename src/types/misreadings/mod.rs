//! Text that has a meaning, but almost surely not the one intended.
//!
//! Each of these is a warning and not an error, so that the file still loads.
//!
//! | File | Finds |
//! |---|---|
//! | `idle` | A statement or a rule that does nothing, and an aside that is made and not asked for |
//! | `plurals` | `card is kings`, which is the king of spades |
//! | `both` | `card is K and card is Q`, which no card is |
//! | `loops` | `for player in players { draw }`, in which only `me` draws |
//! | `tops` | `card` and `top_card` after a play, which are one card |

mod both;
mod idle;
mod loops;
mod plurals;
mod tops;

pub use plurals::WrittenCard;
