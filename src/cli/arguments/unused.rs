//! Warns of the options about a game's start that do nothing.

use houserules::{Error, Game};

use super::{Chosen, Start};
use crate::cli::disk::Disk;
use crate::cli::output::no_effect;

/// Rulebooks that are only compared can have any width.
const COMPARED_WIDTH: usize = 100;

impl Start {
    /// Warns of each option that does nothing in any of the games that it has started.
    pub fn warn_of_unused(&self, games: &[&Game]) {
        self.warn_of_overruled_settings();
        if self.stack.is_some() && !games.iter().any(|game| game.can_shuffle()) {
            no_effect("--stack", "the rules never shuffle");
        }
        for (index, rule) in self.with.iter().enumerate() {
            if games.iter().all(|game| self.is_same_without(index, game)) {
                no_effect(
                    &format!("--with {rule}"),
                    "the game has those rules already",
                );
            }
        }
    }

    fn warn_of_overruled_settings(&self) {
        for (index, (name, value)) in self.set.iter().enumerate() {
            let mut later = self.set[index + 1..].iter();
            let last = later.rfind(|(other, _)| other.trim().eq_ignore_ascii_case(name.trim()));
            if let Some((last_name, last_value)) = last {
                let why = format!("--set {last_name}={last_value} comes later");
                no_effect(&format!("--set {name}={value}"), &why);
            }
        }
    }

    /// Whether a game would have the same rules without the `--with` at that index.
    fn is_same_without(&self, index: usize, game: &Game) -> bool {
        if !game.is_added_again(index) {
            return false;
        }
        let mut fewer = self.clone();
        fewer.with.remove(index);
        let Ok(other) = fewer.game_unwarned(game.setup().game_name(), game.seed(), Disk) else {
            return false;
        };
        other.rulebook(COMPARED_WIDTH).ok() == game.rulebook(COMPARED_WIDTH).ok()
    }
}

impl Chosen {
    /// The text that `describe` makes of the game's rules. Few options about the position change
    /// such a text, so each is left out in turn, and gets a warning if the text stays the same.
    pub fn described(
        &self,
        subject: &str,
        describe: impl Fn(&Game) -> Result<String, Error>,
    ) -> Result<String, Error> {
        let game = self.start()?;
        let text = describe(&game)?;
        for (flag, fewer) in self.without_each_position_option(&game) {
            let other = fewer.game_unwarned(&self.game, 0, Disk);
            let other_text = other.and_then(|other| describe(&other));
            if other_text.is_ok_and(|other_text| other_text == text) {
                no_effect(flag, &format!("the {subject} is the same without it"));
            }
        }
        Ok(text)
    }

    /// Each such flag that the user has given, with the options that are left without it.
    fn without_each_position_option(&self, game: &Game) -> Vec<(&'static str, Start)> {
        let start = &self.start;
        let mut trials = Vec::new();
        let mut try_without = |flag, leave_out: fn(&mut Start)| {
            let mut fewer = start.clone();
            leave_out(&mut fewer);
            trials.push((flag, fewer));
        };
        if start.seed.is_some() {
            try_without("--seed", |fewer| fewer.seed = None);
        }
        // A stack that is never shuffled has had its warning.
        if start.stack.is_some() && game.can_shuffle() {
            try_without("--stack", |fewer| fewer.stack = None);
        }
        if start.fen.is_some() {
            try_without("--fen", |fewer| fewer.fen = None);
        }
        if start.moves.is_some() {
            try_without("--moves", |fewer| fewer.moves = None);
        }
        trials
    }
}
