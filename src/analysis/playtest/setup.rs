//! What a playtest was played with, so that its figures can be told from another's.

use std::collections::BTreeMap;
use std::hash::Hasher;

use fnv::FnvHasher;
use serde::Serialize;

use super::results::Entrant;
use crate::game::Game;

/// The rules and options that were played.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PlayedSetup {
    /// What reports call these rules.
    pub label: String,
    /// The name that the game was loaded by.
    pub game: String,
    /// The names of the files that were laid on it, oldest first.
    pub with: Vec<String>,
    /// The value of every option, whether or not it was set.
    pub options: BTreeMap<String, String>,
    /// The number of players.
    pub players: usize,
    /// The cards that were stacked, if any were.
    pub stack: Option<String>,
    /// The position that was given, if one was.
    pub fen: Option<String>,
    /// The names of the rules in force, oldest first.
    pub rules: Vec<String>,
    /// Changes with the text of any rule file, any option, and the starting position. It does not
    /// depend on where the files are, or on how their lines end.
    pub fingerprint: String,
}

impl PlayedSetup {
    pub(super) fn of(entrant: &Entrant) -> PlayedSetup {
        let game = &entrant.game;
        let setup = game.setup();
        let options = game.options().into_iter();
        PlayedSetup {
            label: entrant.label.clone(),
            game: setup.game,
            with: setup.with,
            options: options.map(|option| (option.name, option.value)).collect(),
            players: game.seats().len(),
            stack: setup.stack,
            fen: setup.fen,
            rules: game.rules().into_iter().map(|rule| rule.name).collect(),
            fingerprint: entrant.fingerprint.clone(),
        }
    }
}

pub fn fingerprint(game: &Game) -> String {
    let mut hasher = FnvHasher::default();
    let mut add = |text: &str| {
        hasher.write(text.as_bytes());
        hasher.write_u8(0);
    };

    let sources = &game.build().set.sources;
    for file in sources.files() {
        add(sources.get(file).clean_text());
    }
    for option in game.options() {
        add(&option.value);
    }
    for seat in game.seats() {
        add(seat);
    }

    let setup = game.setup();
    add(&setup.stack.unwrap_or_default());
    add(&setup.fen.unwrap_or_default());
    for act in &game.driver.record.acts {
        add(&format!("{:?} {:?} {:?}", act.seat, act.chosen, act.texts));
    }
    format!("{:016x}", hasher.finish())
}
