//! What the rules say, as each viewer knows them.

use std::collections::HashMap;

use houserules::view::Rulebook;
use houserules::{Error, Table, Viewer};

use crate::scene::RulesOutline;

/// Unless the game has secret rules, all viewers share the watcher's.
pub struct KnownRules {
    /// What everyone knows.
    pub outline: RulesOutline,
    own_outlines: HashMap<Viewer, RulesOutline>,
    /// Their diagrams take compiling, so each is made when it is first wanted.
    rulebooks: HashMap<Viewer, Rulebook>,
}

impl KnownRules {
    pub fn of(table: &Table) -> Result<KnownRules, Error> {
        let outline_for = |viewer| table.known_game(viewer).map(|game| RulesOutline::of(&game));
        let mut own_outlines = HashMap::new();
        if table.game().has_secret_rules() {
            for viewer in table.seats().map(|(seat, _)| Viewer::Seat(seat)) {
                own_outlines.insert(viewer, outline_for(viewer)?);
            }
        }
        Ok(KnownRules {
            outline: outline_for(Viewer::Watcher)?,
            own_outlines,
            rulebooks: HashMap::new(),
        })
    }

    pub fn outline_for(&self, viewer: Viewer) -> &RulesOutline {
        self.own_outlines.get(&viewer).unwrap_or(&self.outline)
    }

    /// Takes a viewer's rulebook out, until it is put back.
    pub fn take_rulebook(&mut self, table: &Table, viewer: Viewer) -> Result<Rulebook, Error> {
        match self.rulebooks.remove(&self.reader(viewer)) {
            Some(rulebook) => Ok(rulebook),
            None => table.known_game(viewer)?.full_rulebook(),
        }
    }

    pub fn put_rulebook_back(&mut self, viewer: Viewer, rulebook: Rulebook) {
        self.rulebooks.insert(self.reader(viewer), rulebook);
    }

    fn reader(&self, viewer: Viewer) -> Viewer {
        if self.own_outlines.contains_key(&viewer) {
            viewer
        } else {
            Viewer::Watcher
        }
    }
}
