//! A save in numbered parts, so that keeping a game after each move costs only that move.
//!
//! | Part | Holds |
//! |---|---|
//! | 0 | The head: a whole save but for its log and its files |
//! | 1 | The files |
//! | 2 and on | A step of the log each |

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::format_2::{LoneStep, SavedGame, SavedTable};
use super::{FORMAT, SaveHeader, cannot_save, damaged, not_a_save, parse, ron_options, too_new};
use crate::game::{Error, Game, LogStep, RulesCache};
use crate::link::{Files, Shelf};

const HEAD: usize = 0;
const FILES: usize = 1;
const FIRST_STEP: usize = 2;

/// What has been saved of a game. The default is nothing.
#[derive(Clone, Default)]
pub struct SaveMark {
    shelf: Option<Arc<Shelf>>,
    steps: Vec<Arc<LogStep>>,
}

/// What must be written to bring a save in parts up to date.
#[derive(Debug)]
#[non_exhaustive]
pub struct SaveChanges {
    /// How many parts there now are. Any with a higher number are to be dropped.
    pub count: usize,
    /// The parts that are new or have changed, each with its number, counted from 0.
    pub parts: Vec<(usize, String)>,
}

impl SaveMark {
    /// The mark of a game that has just been loaded from so many parts. If loading has had to take
    /// an unfinished move back, the log is no longer the one that was saved.
    pub(crate) fn of(game: &Game, part_count: usize) -> SaveMark {
        if FIRST_STEP + game.log.len() != part_count {
            return SaveMark::default();
        }
        SaveMark {
            shelf: Some(game.build().recipe.shelf.clone()),
            steps: game.log.steps().to_vec(),
        }
    }

    /// A step is never changed, so a log that still has one of them has all that led to it.
    fn shared_steps(&self, steps: &[Arc<LogStep>]) -> usize {
        let mut pairs = self.steps.iter().zip(steps);
        let last_shared = pairs.rposition(|(saved, step)| Arc::ptr_eq(saved, step));
        last_shared.map_or(0, |index| index + 1)
    }
}

/// It shows nothing of the game, which may be secret.
impl fmt::Debug for SaveMark {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("SaveMark").finish_non_exhaustive()
    }
}

/// The parts that have changed since a mark, which is then moved up.
pub fn save_changes(
    game: &Game,
    table: SavedTable,
    mark: &mut SaveMark,
) -> Result<SaveChanges, Error> {
    let mut parts = vec![(HEAD, written(&SavedGame::head(game, table)?)?)];

    let shelf = &game.build().recipe.shelf;
    let is_same_shelf = |saved: &Arc<Shelf>| Arc::ptr_eq(saved, shelf);
    if !mark.shelf.as_ref().is_some_and(is_same_shelf) {
        parts.push((FILES, written(shelf)?));
    }

    let steps = game.log.steps();
    let shared = mark.shared_steps(steps);
    for (index, step) in steps.iter().enumerate().skip(shared) {
        parts.push((FIRST_STEP + index, written(&LoneStep::new(step))?));
    }

    mark.shelf = Some(shelf.clone());
    mark.steps.truncate(shared);
    mark.steps.extend_from_slice(&steps[shared..]);
    Ok(SaveChanges {
        count: FIRST_STEP + steps.len(),
        parts,
    })
}

/// The game that some parts make up, in the order of their numbers.
pub fn load_parts(
    parts: &[String],
    files: Arc<dyn Files>,
    cache: &RulesCache,
) -> Result<(Game, SavedTable), Error> {
    let [head, shelf, steps @ ..] = parts else {
        return Err(not_a_save("parts of it are missing"));
    };
    let format = parse::<SaveHeader>(head)?.format;
    if format > FORMAT {
        return Err(too_new(format));
    }

    let mut saved: SavedGame = parse(head)?;
    saved.files = parse(shelf)?;
    for step in steps {
        saved.push(parse(step)?);
    }
    saved.open(files, cache).map_err(damaged)
}

fn written(part: &impl Serialize) -> Result<String, Error> {
    ron_options().to_string(part).map_err(cannot_save)
}
