//! The games that the host can open a table for.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use houserules::{Error, Game, Setup};
use maud::Markup;

use super::named_files::NamedFiles;
use super::pages::{CATALOGUE, game_tile};

/// How many compiled games are kept, so that tables with the same rules share them.
const KEPT_GAMES: usize = 8;

pub struct Games {
    files: NamedFiles,
    /// The rule file that the command line has named, if it has named one.
    own: Option<String>,
    /// The latest first. Each has the seed 0, and nobody plays it.
    compiled: Mutex<VecDeque<Game>>,
    bundled_tiles: OnceLock<Vec<(String, Markup)>>,
}

impl Games {
    pub fn new(files: NamedFiles, own: Option<String>) -> Games {
        Games {
            files,
            own,
            compiled: Mutex::default(),
            bundled_tiles: OnceLock::new(),
        }
    }

    /// Each game's name with its tile, the author's own first. The first call compiles them all.
    pub fn tiles(&self) -> Vec<(String, Markup)> {
        let bundled = self.bundled_tiles.get_or_init(|| {
            let mut entries = Vec::from_iter(CATALOGUE.iter().filter(|it| !it.is_house_rule));
            entries.sort_by_key(|entry| place_in_gallery(entry.name));
            // Variants that differ only late in a game get different pictures by their seeds.
            let started = |name: &str| tile(name, Setup::new(name).seed(name.len() as u64).start());
            entries
                .iter()
                .filter_map(|entry| started(entry.name))
                .collect()
        });
        let own = self.own.as_deref();
        let own = own.and_then(|name| tile(name, self.unplayed(Setup::new(name))));
        own.into_iter().chain(bundled.iter().cloned()).collect()
    }

    /// A game that nobody plays. `Game::restarted` makes one to play, and compiles nothing.
    pub fn unplayed(&self, setup: Setup) -> Result<Game, Error> {
        if let Some(known) = self.compiled().iter().find(|known| known.setup() == setup) {
            return Ok(known.clone());
        }
        let game = setup.start_with(self.files.clone())?;
        let mut compiled = self.compiled();
        compiled.push_front(game.clone());
        compiled.truncate(KEPT_GAMES);
        Ok(game)
    }

    /// Drops what was compiled from files that have since changed.
    pub fn forget(&self) {
        self.compiled().clear();
    }

    fn compiled(&self) -> MutexGuard<'_, VecDeque<Game>> {
        self.compiled.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn tile(name: &str, game: Result<Game, Error>) -> Option<(String, Markup)> {
    Some((name.into(), game_tile(&mut game.ok()?).ok()?))
}

/// Each folder's main game comes before any variant. Then come the folders that have no main game,
/// and last the variants, which mostly look like their main games.
fn place_in_gallery(name: &str) -> u8 {
    let is_main = |name: &str| {
        let (folder, file) = name.split_once('/').unwrap_or_default();
        file == folder || file == "classic"
    };
    let folder = name.split('/').next();
    let mut names = CATALOGUE.iter().map(|entry| entry.name);
    if is_main(name) {
        0
    } else if !names.any(|other| other.split('/').next() == folder && is_main(other)) {
        1
    } else {
        2
    }
}
