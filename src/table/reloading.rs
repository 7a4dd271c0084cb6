//! Reading the rule files again, and taking that back.

use super::access::not_allowed;
use super::{Occupant, Table};
use crate::bots::Strategy;
use crate::game::{self, Error, Game, Viewer};

/// Each keeps a whole game, so no more than this many can be taken back.
const MOST_KEPT_RELOADS: usize = 16;

/// What came of reading the rule files again.
#[derive(Debug)]
#[non_exhaustive]
pub struct Reloaded {
    /// How many inputs the game had.
    pub inputs: usize,
    /// How many of them could be played again.
    pub replayed: usize,
    /// Why the next could not be, if the viewer may know.
    pub obstacle: Option<Error>,
}

/// How a table stood before a reload.
pub struct BeforeReload {
    game: Game,
    occupants: Vec<Occupant>,
    /// How many inputs the reload left.
    replayed: usize,
    /// Whether the game went otherwise under the new rules.
    has_changed_course: bool,
}

impl Table {
    /// Reads the rule files again, and plays the game again under them as far as it is still legal.
    ///
    /// If the last reload dropped moves, and nobody has moved since, it tries those again too.
    pub fn reload(&mut self, by: Viewer) -> Result<Reloaded, Error> {
        let viewer = self.check_workshop(by, "reload the rules")?;
        let cut_short = self
            .fresh_reload()
            .filter(|last| last.replayed < last.game.input_count());
        let whole = cut_short.map_or(&self.game, |last| &last.game);
        let (again, mut obstacle) = game::reloaded(whole)?;
        // Why another seat's move is no longer legal is that seat's business.
        if self.hides_from(viewer) {
            obstacle = None;
        }
        let reloaded = Reloaded {
            inputs: whole.input_count(),
            replayed: again.input_count(),
            obstacle,
        };
        let before = BeforeReload {
            game: whole.clone(),
            occupants: self.occupants.clone(),
            replayed: again.input_count(),
            has_changed_course: !again.holds_all_of(whole),
        };

        if cut_short.is_some() {
            self.reloads.pop();
        }
        if self.reloads.len() == MOST_KEPT_RELOADS {
            self.reloads.remove(0);
        }
        self.reloads.push(before);
        self.occupants.resize(again.seats().len(), self.newcomer());
        self.game = again;
        self.start_over();
        Ok(reloaded)
    }

    /// Goes back to the game and the rules as they were before the last reload. It is refused while
    /// a move that a person has made since then stands.
    pub fn undo_reload(&mut self, by: Viewer) -> Result<(), Error> {
        self.check_workshop(by, "undo")?;
        if !self.reloads.is_empty() && self.fresh_reload().is_none() {
            return Err(not_allowed("moves have been made since the reload"));
        }
        let Some(before) = self.reloads.pop() else {
            return Err(not_allowed("there is no reload to take back"));
        };
        self.game = before.game;
        self.occupants = before.occupants;
        self.start_over();
        Ok(())
    }

    /// Whether a reload is the last thing that a person has done, and has dropped moves or changed
    /// what came of them.
    pub fn has_reload_changed_game(&self) -> bool {
        self.fresh_reload()
            .is_some_and(|last| last.has_changed_course)
    }

    /// The last reload, if no person has moved since.
    fn fresh_reload(&self) -> Option<&BeforeReload> {
        let last = self.reloads.last()?;
        let last_input = self.last_input_of_people().unwrap_or(0);
        (last_input <= last.replayed || self.people().is_empty()).then_some(last)
    }

    /// Who takes a seat that the files have gained. People who had them all still do.
    fn newcomer(&self) -> Occupant {
        match self.occupants.iter().rev().find_map(Occupant::strategy) {
            Some(bot) => Occupant::bot(bot),
            None if self.occupants.len() > 1 => Occupant::person(),
            None => Occupant::bot(Strategy::default()),
        }
    }
}
