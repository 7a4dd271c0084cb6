//! Where a new game's seed comes from.

use houserules::Error;

/// A seed that nobody can guess.
pub fn fresh_seed() -> Result<u64, Error> {
    let failure = |error| Error::of_input(format!("the system gave no random seed: {error}"));
    getrandom::u64().map_err(failure)
}
