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

#![warn(missing_docs)]

mod analysis;
mod bots;
mod cli;
mod compile;
mod game;
mod link;
mod model;
mod syntax;
mod types;
mod vm;

#[doc(hidden)]
pub use cli::main as run_command_line;
pub use game::{Error, Game, Question, Setup, View, Zone};
pub use link::{Files, RuleFile};
