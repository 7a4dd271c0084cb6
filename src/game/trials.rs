//! The same table under other rules, or dealt again.

use super::{Build, Error, Game, Setup};
use crate::link::{Addition, RuleSet};

impl Game {
    /// A match from its usual start, with just these on top of the game.
    pub(crate) fn under(&self, additions: &[Addition]) -> Result<Game, Error> {
        let setup = Setup {
            stack: None,
            fen: None,
            ..self.setup.clone()
        };
        let mut shelf = self.shelf.clone();
        let is_the_same = setup == self.setup && additions == self.build.set.laid;
        let build = match is_the_same {
            true => self.build.clone(),
            false => Build::checked(
                Build::laid(&setup.game, additions, &mut shelf, &*self.files)?,
                &setup,
                &[],
            )?,
        };
        Game::begin(setup, shelf, self.files.clone(), build)
    }

    /// A new match at this table, under its rules and these declarations.
    pub(crate) fn trial(&self, text: &str) -> Result<Game, Error> {
        self.under(&[&self.build.set.laid[..], &[Addition::Typed(text.into())]].concat())
    }

    /// A file that only adds rules to a game is judged as a house rule for that game.
    pub(crate) fn into_house_rule(self) -> Result<Game, Error> {
        let Some(parent) = self.build.set.parent().filter(|_| self.inputs.is_empty()) else {
            return Ok(self);
        };
        let with = [self.setup.game.clone()]
            .into_iter()
            .chain(self.setup.with.clone())
            .collect();
        Setup {
            game: parent.into(),
            with,
            ..self.setup.clone()
        }
        .start_from(self.shelf.clone(), self.files.clone())
    }

    pub(crate) fn is_bundled(&self) -> bool {
        self.build.set.file.is_some_and(|file| {
            self.shelf
                .is_bundled(&self.build.set.sources.get(file).name)
        })
    }

    /// This game with another seed; or as it stands, if it has begun.
    pub(crate) fn dealt(&self, seed: u64) -> Result<Game, Error> {
        match self.record.has_begun() {
            true => self.rewound(self.inputs.len()),
            false => Game::begin(
                self.setup.clone().seed(seed),
                self.shelf.clone(),
                self.files.clone(),
                self.build.clone(),
            ),
        }
    }

    /// The same, under rules that no files give.
    pub(crate) fn dealt_under(&self, set: RuleSet, seed: u64) -> Result<Game, Error> {
        let setup = self.setup.clone().seed(seed);
        let build = Build::checked(set, &setup, &[])?;
        let mut game = Game::begin(setup, self.shelf.clone(), self.files.clone(), build)?;
        game.replay(&Vec::from_iter(
            self.inputs
                .iter()
                .filter(|input| input.declaration().is_none())
                .cloned(),
        ))?;
        Ok(game)
    }
}
