//! Keeps track of the rules that tests have made act, so that the others can be listed.

use std::collections::{BTreeMap, HashSet};

use crate::analysis::conditions::{ConditionKind, rule_conditions};
use crate::game::Game;

/// What some tests have reached.
///
/// Each test has a game of its own, which numbers its files in its own way. So places are kept as
/// `file:line`, which is the same in every game that has the file.
#[derive(Default)]
pub struct Coverage {
    /// The rules of the tested files that can be seen to act.
    rules: BTreeMap<RuleLocation, TestedRule>,
    reached: HashSet<String>,
}

/// Identifies a rule in any game. Rules sort by their file, and then by their order within it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RuleLocation {
    file: String,
    start: u32,
    end: u32,
}

/// A rule that tests could make act.
struct TestedRule {
    name: String,
    /// Where the rule is declared.
    place: String,
    /// The rule has acted if any of these places has been reached.
    acting_places: Vec<String>,
}

/// A rule that no test has made act.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnreachedRule {
    /// The rule's name.
    pub name: String,
    /// Where the rule is declared, as `file:line`.
    pub place: String,
}

impl Coverage {
    pub fn unreached(&self) -> Vec<UnreachedRule> {
        let mut unreached = Vec::new();
        for rule in self.rules.values() {
            if !self.has_acted(rule) {
                unreached.push(UnreachedRule {
                    name: rule.name.clone(),
                    place: rule.place.clone(),
                });
            }
        }
        unreached
    }

    fn has_acted(&self, rule: &TestedRule) -> bool {
        let mut places = rule.acting_places.iter();
        places.any(|place| self.reached.contains(place))
    }

    /// Every place that has been reached.
    pub(super) fn into_reached(self) -> HashSet<String> {
        self.reached
    }

    /// Takes note of the rules in a game's own file, and of the places at which they act.
    pub(super) fn declare_rules(&mut self, game: &Game) {
        let set = &game.build().set;
        for condition in rule_conditions(&game.build().rules) {
            let site = condition.site;
            let is_in_tested_file = Some(site.span.file) == set.file;
            // A condition within a hook can hold only if the hook's own has.
            let is_outermost = condition.within.is_none();
            if !is_in_tested_file || !is_outermost || !condition.kind.is_noted() {
                continue;
            }
            let Some(rule) = site.rule else {
                continue;
            };

            let rule = &game.driver.components().rules[rule.index()];
            let location = RuleLocation {
                file: set.sources.get(rule.span.file).name.clone(),
                start: rule.span.start,
                end: rule.span.end,
            };
            let tested = self.rules.entry(location).or_insert_with(|| TestedRule {
                name: rule.name.clone(),
                place: set.sources.place(rule.span),
                acting_places: Vec::new(),
            });
            tested.acting_places.push(set.sources.place(site.span));
        }
    }

    /// Adds the conditions that have held in a game, and the actions that have been played.
    pub(super) fn record_game(&mut self, game: &Game) {
        let sources = &game.build().set.sources;
        for site in &game.reached {
            self.reached.insert(sources.place(site.span));
        }

        let acts = &game.driver.record.acts;
        for condition in rule_conditions(&game.build().rules) {
            if let ConditionKind::Action(action) = condition.kind
                && acts.iter().any(|act| act.chosen.action == Some(action))
            {
                self.reached.insert(sources.place(condition.site.span));
            }
        }
        self.declare_rules(game);
    }
}
