//! What becomes of the position when the rules change in play.

use std::collections::HashSet;
use std::sync::Arc;

use super::Driver;
use crate::game::save::{Restorer, Snapshot};
use crate::game::{Build, Error};
use crate::model::{Bits, Components, Span, Word};
use crate::types::{Lifetime, StoreId};
use crate::vm::{RunResult, Status};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handover {
    /// What is newly declared takes its starting value, and what is no longer declared leaves the
    /// table.
    Afresh,
    /// Whatever keeps its name keeps its value, and nothing moves. A save of format 1 was played
    /// so.
    ByName,
}

/// Whether the pieces and cards of one game mean the same in the other.
pub fn is_same_table(old: &Components, new: &Components) -> bool {
    let old_cards = old.cards.iter().map(|card| &card.name);
    let new_cards = new.cards.iter().map(|card| &card.name);
    old.players == new.players
        && old.board == new.board
        && old.piece_room <= new.piece_room
        && old_cards.eq(new_cards)
}

/// A driver of the new rules, standing at a position of the old.
pub fn hand_over(
    position: &Snapshot,
    seed: u64,
    old: &Build,
    new: &Arc<Build>,
    handover: Handover,
) -> Result<Driver, Error> {
    let mut heir = Heir {
        old,
        new,
        driver: Driver::tracing(new.clone()),
        seed,
    };
    let handed_over = match handover {
        Handover::Afresh => heir.take_afresh(position),
        Handover::ByName => heir.take_by_name(position),
    };
    handed_over.map_err(|fault| new.fault(&fault))?;
    Ok(heir.driver)
}

/// The driver that takes a position over.
struct Heir<'b> {
    old: &'b Build,
    new: &'b Build,
    driver: Driver,
    seed: u64,
}

impl Heir<'_> {
    fn take_afresh(&mut self, position: &Snapshot) -> RunResult {
        let new_stores = self.new_stores();
        let renewed_rules = self.renewed_rules();

        // A new declaration remembers nothing, though it may have an old name.
        let mut left_behind: HashSet<usize> = new_stores.iter().map(|id| id.index()).collect();
        let whens = self.new.rules.whens.iter();
        for (when, &array) in whens.zip(&self.new.compiled.when_arrays) {
            if when
                .site
                .rule
                .is_some_and(|rule| renewed_rules.contains(rule.word()))
            {
                left_behind.insert(array);
            }
        }
        let position = position.without_kinds_missing_from(self.new);
        self.carry(&position, &left_behind)?;

        let engine = &mut self.driver.engine;
        let suspended = self.new.compiled.set_of(self.new.rules.core.suspended);
        engine.write_set(suspended, engine.set(suspended).difference(renewed_rules));
        self.start_new_stores(&new_stores)
    }

    fn start_new_stores(&mut self, new_stores: &HashSet<StoreId>) -> RunResult {
        let engine = &mut self.driver.engine;
        let host = &self.new.compiled.host;
        let is_between_rounds = engine.status() == Status::Amending;
        for id in self.new.rules.start_order.all() {
            // The next round starts whatever does not last the match.
            let lasts_match = self.new.rules.stores[id.index()].lasts == Lifetime::Match;
            let is_due = new_stores.contains(&id) && (lasts_match || !is_between_rounds);
            if is_due && let Some(&entry) = host.initialise.get(&id) {
                engine.enter(entry, &[])?;
            }
        }
        if !is_between_rounds && let Some(entry) = host.count_position {
            engine.enter(entry, &[])?;
        }
        Ok(())
    }

    /// Every variable takes its starting value, and those that were there already then take their
    /// old one.
    fn take_by_name(&mut self, position: &Snapshot) -> RunResult {
        self.carry(position, &HashSet::new())?;
        for (id, &entry) in &self.new.compiled.host.initialise {
            if self.new.rules.stores[id.index()].holds.is_none() {
                self.driver.engine.enter(entry, &[])?;
            }
        }
        let is_whole = is_same_table(self.old.components(), self.new.components());
        let mut restorer = Restorer::new(position, &mut self.driver);
        restorer.restore_course(self.seed);
        restorer.restore_variables(|_, array| is_whole || array.lasts_match);
        Ok(())
    }

    /// Restores what the new rules have a name for, but for some of their arrays. With other cards
    /// or another board, which can only be between rounds, that is just what lasts the match.
    fn carry(&mut self, position: &Snapshot, left_behind: &HashSet<usize>) -> RunResult {
        let is_whole = is_same_table(self.old.components(), self.new.components());
        let mut restorer = Restorer::new(position, &mut self.driver);
        restorer.restore_course(self.seed);
        if is_whole {
            restorer.restore_table()?;
        } else {
            restorer.refill_lasting_zones();
        }
        restorer.restore_variables(|index, array| {
            (is_whole || array.lasts_match) && !left_behind.contains(&index)
        });
        Ok(())
    }

    /// The variables that have a new declaration, and the zones that have a new name. A zone that
    /// is declared again keeps what it holds, which would otherwise be lost to the game.
    fn new_stores(&self) -> HashSet<StoreId> {
        let mut places = HashSet::new();
        let mut zones = HashSet::new();
        for store in &self.old.rules.stores {
            places.insert(place(self.old, store.site.span));
            zones.insert((&store.name, store.holds));
        }

        let mut new_stores = HashSet::new();
        for id in self.new.rules.store_ids() {
            let store = &self.new.rules.stores[id.index()];
            let is_known = match store.holds {
                Some(_) => zones.contains(&(&store.name, store.holds)),
                None => places.contains(&place(self.new, store.site.span)),
            };
            if !is_known {
                new_stores.insert(id);
            }
        }
        new_stores
    }

    /// The rules that have a new declaration, though they may have an old name.
    fn renewed_rules(&self) -> Bits {
        let old_rules = self.old.set.rules.iter();
        let places: HashSet<_> = old_rules.map(|rule| place(self.old, rule.span)).collect();
        let mut renewed: Vec<Word> = Vec::new();
        for (id, rule) in (0..).zip(&self.new.set.rules) {
            if !places.contains(&place(self.new, rule.span)) {
                renewed.push(id);
            }
        }
        Bits::of(renewed)
    }
}

/// A place that is the same in every build that has the file.
fn place(build: &Build, span: Span) -> (&str, u32) {
    (&build.set.sources.get(span.file).name, span.start)
}
