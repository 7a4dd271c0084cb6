//! Loading rules: from a setup and its files to compiled programs.
//!
//! A [`Recipe`] says what to load, and makes a [`Build`], which every match of those rules shares.

mod build;
mod cache;
mod changes;
mod facts;
mod faults;
mod names;
mod position;
mod recipe;
mod sentences;
mod setup;

pub use build::Build;
pub use cache::RulesCache;
pub use changes::{allow_one_rule, changed_rules};
pub use names::{Names, ValueName};
pub use recipe::{Recipe, on_deep_stack};
pub use sentences::names_in_braces;
pub use setup::Setup;
