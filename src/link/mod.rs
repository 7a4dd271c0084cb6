//! Links many rule files into one rule set, by `use`, `needs`, `replace` and `repeal`.
//!
//! `shelf` finds files, and `loader` follows their `use` lines to put them in order of age. `merge`
//! then decides which rules are in force, and `flatten` lists their members for the type checker.

mod bundled;
mod catalogue;
mod flatten;
mod loader;
mod merge;
mod origin;
mod placement;
mod rewording;
mod rule_set;
mod secret_additions;
mod shelf;

pub use bundled::{bundled_names, bundled_text, house_rules, short_name, std_file_defining};
pub use catalogue::{CatalogueEntry, catalogue};
pub use origin::Origin;
pub use rule_set::{Addition, Member, Repealed, Reworded, RuleSet, RulebookNote, Scope};
pub use secret_additions::Readers;
pub use shelf::{Files, NoFiles, RuleFile, Shelf};

/// Links a game with what is laid on top of it. Whatever goes wrong is in the set's `problems`.
pub fn link(game: &str, additions: &[Addition], shelf: &mut Shelf, files: &dyn Files) -> RuleSet {
    let mut set = RuleSet {
        laid: additions.into(),
        ..RuleSet::default()
    };
    let parsed_files = loader::load(game, additions, shelf, files, &mut set);
    // With a file or a declaration missing, merging would only report echoes of that.
    if set.problems.is_empty() {
        let in_force = merge::merge(parsed_files, &mut set);
        flatten::flatten(in_force, &mut set);
    }
    set
}

/// Links a game as far as it can be, for an editor to read names from while it is half typed. If any
/// file cannot be read whole, the set has only those problems.
pub fn link_what_there_is(game: &str, shelf: &mut Shelf, files: &dyn Files) -> RuleSet {
    let mut set = RuleSet::default();
    let parsed_files = loader::load(game, &[], shelf, files, &mut set);
    let reading_problems = set.problems.len();
    let in_force = merge::merge(parsed_files, &mut set);
    flatten::flatten(in_force, &mut set);
    if reading_problems > 0 {
        set.problems.truncate(reading_problems);
    }
    set
}
