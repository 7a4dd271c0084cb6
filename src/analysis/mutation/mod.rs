//! Mutation: small edits to rules, by which to judge tests and to write them.
//!
//! A *mutant* is a game with one such edit (`edits`, of the code that is `in_play`). A game or a
//! test *kills* it if it goes otherwise there than under the real rules. `references` holds the
//! explorer's games for mutants to be tried on, `killing` tries them, and `survivors` lists those
//! that no test kills. `facts` says how a test could tell a mutant's position from the real one.

mod contest;
mod edits;
mod expression_edits;
mod facts;
mod in_play;
mod killing;
mod playback;
mod references;
mod survivors;

use std::sync::Arc;

use crate::game::{Build, Recipe};
use crate::link::RuleSet;
use crate::model::FileId;
pub use contest::Contest;
use edits::edits_of;
pub use edits::{Edit, EditPoint};
pub use facts::{Fact, NamedPosition};
pub use in_play::CodeInPlay;
pub use killing::Kill;
pub use playback::{Playback, ReferenceGame, visible_numbers};
pub use references::References;
pub use survivors::{MutantSearch, MutationReport, Survivor};

/// Every edit to some files of a game, in order.
pub fn edits_to(build: &Build, files: &[FileId]) -> Vec<Edit> {
    let code = CodeInPlay::of(&build.rules);
    let edits = files.iter().flat_map(|&file| edits_of(build, &code, file));
    edits.collect()
}

impl Edit {
    /// A recipe in which the edit has been made, unless it has not read that file. `set` is what
    /// the edit was made for.
    pub fn applied_to(&self, recipe: &Recipe, set: &RuleSet) -> Option<Recipe> {
        let mut recipe = recipe.clone();
        let shelf = Arc::make_mut(&mut recipe.shelf);
        let mut files = shelf.files_mut().iter_mut();
        let file = files.find(|file| set.is_read_from(self.span.file, file))?;
        file.text
            .replace_range(self.span.range(), &self.replacement);
        Some(recipe)
    }
}
