//! Saving a table with its occupants, whole or in parts.

use std::sync::Arc;

use super::{Access, Occupant, Table};
use crate::game::{self, Error, Game, RulesCache, SaveChanges, SaveMark, SavedTable};
use crate::link::{Files, NoFiles};

impl Table {
    /// The game as [`Game::save`] writes it, with who plays each seat. It holds every secret.
    pub fn save(&self) -> Result<String, Error> {
        game::save(&self.game, self.saved_seating())
    }

    /// The table that [`Table::save`] wrote. A save that does not say who plays is seated as by
    /// [`Table::for_one`].
    ///
    /// A table that was [`Access::Seated`] still is, and any other has the default access. None is
    /// face up, and no rule is held.
    pub fn load(saved: &str) -> Result<Table, Error> {
        Table::load_with(saved, NoFiles)
    }

    /// Loads a table as [`Table::load`] does, with somewhere to look for rule files that are added
    /// later.
    pub fn load_with(text: &str, files: impl Files + 'static) -> Result<Table, Error> {
        let (game, saved) = game::load(text, Arc::new(files))?;
        Table::seated_as_saved(game, saved)
    }

    /// Saves the table in numbered parts, and gives only those that have changed since a mark. The
    /// mark is moved up, so a caller who fails to store them must start from a new one.
    ///
    /// It costs as much as the position and the new moves, however long the game has been.
    pub fn save_changes(&self, mark: &mut SaveMark) -> Result<SaveChanges, Error> {
        game::save_changes(&self.game, self.saved_seating(), mark)
    }

    /// Loads a table as [`Table::load_with`] does, from the parts that [`Table::save_changes`] has
    /// given, in the order of their numbers. The mark is for saving it again. It compiles nothing
    /// if the cache has its rules.
    pub fn load_parts(
        parts: &[String],
        files: impl Files + 'static,
        cache: &RulesCache,
    ) -> Result<(Table, SaveMark), Error> {
        let (game, saved) = game::load_parts(parts, Arc::new(files), cache)?;
        let mark = SaveMark::of(&game, parts.len());
        Ok((Table::seated_as_saved(game, saved)?, mark))
    }

    fn saved_seating(&self) -> SavedTable {
        SavedTable {
            seats: self.occupants.iter().map(Occupant::saved).collect(),
            is_seated: self.access() == Access::Seated,
        }
    }

    fn seated_as_saved(game: Game, saved: SavedTable) -> Result<Table, Error> {
        if saved.seats.is_empty() {
            return Ok(Table::for_one(game));
        }
        let occupants: Result<Vec<_>, _> =
            saved.seats.into_iter().map(Occupant::from_saved).collect();
        let table = occupants.and_then(|occupants| Table::new(game, occupants));
        let mut table = table.map_err(game::damaged)?;
        if saved.is_seated {
            table.set_access(Access::Seated);
        }
        Ok(table)
    }
}
