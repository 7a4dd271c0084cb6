//! Lets games that are loaded one by one share their compiled rules.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use super::{Build, Recipe};
use crate::game::Error;

/// The compiled rules of the games that were loaded with it, for as long as any game has them.
///
/// A game that finds its rules here also looks for later files where the first such game does.
#[derive(Default)]
pub struct RulesCache(Mutex<Vec<Weak<Build>>>);

impl RulesCache {
    /// The build of a recipe that a save holds, which `build` makes if there is none.
    pub(crate) fn get_or_build(
        &self,
        recipe: Recipe,
        build: impl FnOnce(Recipe) -> Result<Arc<Build>, Error>,
    ) -> Result<Arc<Build>, Error> {
        let known: Vec<Arc<Build>> = self.builds().iter().filter_map(Weak::upgrade).collect();
        if let Some(same) = known
            .into_iter()
            .find(|it| has_same_rules(&it.recipe, &recipe))
        {
            return Ok(same);
        }
        let built = build(recipe)?;
        let mut builds = self.builds();
        builds.retain(|build| build.strong_count() > 0);
        builds.push(Arc::downgrade(&built));
        Ok(built)
    }

    fn builds(&self) -> MutexGuard<'_, Vec<Weak<Build>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for RulesCache {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("RulesCache").finish_non_exhaustive()
    }
}

/// It compares all that a save puts into a recipe, but for the seed, which is the match's own.
fn has_same_rules(first: &Recipe, second: &Recipe) -> bool {
    first.setup.clone().seed(0) == second.setup.clone().seed(0)
        && first.piece_needs == second.piece_needs
        && first.additions == second.additions
        && first.shelf == second.shelf
}
