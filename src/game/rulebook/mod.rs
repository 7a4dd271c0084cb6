//! The rules in force, for people to read. Where rules are secret, it is asked of the game as a
//! viewer knows it.
//!
//! | File | Job |
//! |---|---|
//! | `book` | Gathers the chapters |
//! | `chapters` | Says which chapter a rule belongs in, from what its code does |
//! | `diagrams`, `movement` | Picture how a piece moves, and put it into words |
//! | `dormant` | Finds the rules of std that a game never sets off |
//! | `users` | Finds the rules whose sentences speak for a def |
//! | `stale`, `values` | Find the sentences that a variant has left behind |
//! | `changes` | Keeps only what differs from the parent game |

mod book;
mod changes;
mod chapters;
mod diagrams;
mod dormant;
mod movement;
mod stale;
mod users;
mod values;

use std::collections::HashMap;

use super::data::Rulebook;
use super::log::RuleChange;
use super::{Error, EventKind, Game, RuleView};
use crate::model::RuleId;
pub use diagrams::piece_entry;
pub use stale::{Speaker, StaleSentence, stale_sentences};

impl Game {
    /// The rulebook, in a reader's order. For its diagrams, it compiles the rules again.
    pub fn full_rulebook(&self) -> Result<Rulebook, Error> {
        book::rulebook(self)
    }

    /// Only what differs from the game that this one is a variant of. A game that is no variant is
    /// compared with itself, without its house rules and with no option set.
    pub fn rulebook_of_changes(&self) -> Result<Rulebook, Error> {
        changes::changes(self)
    }

    /// The rules in force, oldest first.
    pub fn rules(&self) -> Vec<RuleView> {
        let changes = changes_by_rule(self);
        let mut views = Vec::new();
        for (index, rule) in self.driver.components().rules.iter().enumerate() {
            if !self.tells_of(RuleId::new(index)) {
                continue;
            }
            let change = changes.get(rule.name.as_str());
            let mut readings = change.iter().flat_map(|change| &change.readings);
            let reading = readings.find(|reading| reading.rule == rule.name);
            let mut code = None;
            if rule.added {
                code = Some(self.build().set.sources.text(rule.whole).into());
            }
            views.push(RuleView {
                name: rule.name.clone(),
                sentence: rule.sentence.clone(),
                is_added: rule.added,
                round: change.map(|change| change.round),
                author: change.and_then(|change| change.author),
                code,
                reading: reading.map(|reading| reading.text.clone()),
            });
        }
        views
    }

    /// Whether a rule is in force, and is not kept from whoever is being told.
    fn tells_of(&self, id: RuleId) -> bool {
        let rule = &self.driver.components().rules[id.index()];
        !self.veil.rules.contains(id.word()) && rule.repealed_by.is_empty()
    }
}

/// For each rule that was added in play, the change that last brought it.
fn changes_by_rule(game: &Game) -> HashMap<&str, &RuleChange> {
    let mut changes = HashMap::new();
    for step in game.log.steps() {
        let Some(change) = step.input.rule_change() else {
            continue;
        };
        for event in &step.events {
            if let EventKind::RuleAdded { name, .. } = &event.kind {
                changes.insert(name.as_str(), change);
            }
        }
        // A match that has been started again has no events of the one before.
        for reading in &change.readings {
            changes.insert(&reading.rule, change);
        }
    }
    changes
}
