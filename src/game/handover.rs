//! What becomes of the state when the rules change in play.

use std::collections::HashSet;

use super::Build;
use super::carry::{Carrier, carry, same_table};
use crate::model::{BitSet, Components, Item, NONE, Site, Sort, Word};
use crate::types::{Lifetime, Store, StoreId};
use crate::vm::{Engine, RunResult, State, Status};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handover {
    /// What is newly declared takes its starting value, and what is no longer declared leaves the
    /// table.
    Afresh,
    /// Whatever keeps its name keeps its value, and nothing moves.
    ByName,
}

pub fn hand_over(from: &Engine, old: &Build, to: &mut Engine, new: &Build) -> RunResult {
    let cleared = without_lost_kinds(from, old, &new.compiled.program.components);
    let from = cleared.as_ref().unwrap_or(from);
    let fresh = new_stores(old, new);
    let renewed = renewed_rules(old, new);
    let mut left_behind = HashSet::from_iter(fresh.iter().map(|id| id.index()));
    let memories = new.rules.whens.iter().zip(&new.compiled.when_arrays);
    left_behind.extend(
        memories
            .filter(|(when, _)| {
                when.site
                    .rule
                    .is_some_and(|rule| renewed.contains(&rule.word()))
            })
            .map(|(_, &at)| at),
    );
    carry(from, &old.compiled, to, &new.compiled, &left_behind);

    let suspended = new.compiled.set_of(new.rules.core.suspended);
    to.write_set(suspended, to.set(suspended).difference(BitSet::of(renewed)));
    if !same_table(
        &old.compiled.program.components,
        &new.compiled.program.components,
    ) {
        refill_lasting_zones(from, old, to, new);
    }
    // The next round starts whatever does not last the match.
    let is_between_rounds = from.status() == Status::Amending;
    for id in new.rules.start_order.all() {
        let is_due = !is_between_rounds || new.rules.stores[id.index()].lasts == Lifetime::Match;
        if let Some(&entry) = new.compiled.host.initialise.get(&id)
            && fresh.contains(&id)
            && is_due
        {
            to.enter(entry, &[])?;
        }
    }
    match new.compiled.host.count_position {
        Some(entry) if !is_between_rounds => to.enter(entry, &[]),
        _ => Ok(()),
    }
}

/// Every variable takes its starting value, and those that were there already then take their old
/// one.
pub fn hand_over_by_name(from: &Engine, old: &Build, to: &mut Engine, new: &Build) -> RunResult {
    carry(from, &old.compiled, to, &new.compiled, &HashSet::new());
    for (id, &entry) in &new.compiled.host.initialise {
        if new.rules.stores[id.index()].holds.is_none() {
            to.enter(entry, &[])?;
        }
    }
    carry(from, &old.compiled, to, &new.compiled, &HashSet::new());
    Ok(())
}

/// A place that is the same in every build that has the file.
fn place(build: &Build, site: Site) -> (&str, u32) {
    (&build.set.sources.get(site.span.file).name, site.span.start)
}

/// The variables that have a new declaration, and the zones that have a new name. A zone that is
/// declared again keeps what it holds, which would otherwise be lost to the game.
fn new_stores(old: &Build, new: &Build) -> HashSet<StoreId> {
    let places: HashSet<_> = old
        .rules
        .stores
        .iter()
        .map(|store| place(old, store.site))
        .collect();
    let zones: HashSet<_> = old
        .rules
        .stores
        .iter()
        .filter_map(|store| Some((&store.name, store.holds?)))
        .collect();
    let is_new = |store: &Store| match store.holds {
        Some(item) => !zones.contains(&(&store.name, item)),
        None => !places.contains(&place(new, store.site)),
    };
    new.rules
        .store_ids()
        .filter(|id| is_new(&new.rules.stores[id.index()]))
        .collect()
}

/// The rules that have a new declaration, though they may have an old name.
fn renewed_rules(old: &Build, new: &Build) -> HashSet<Word> {
    let places: HashSet<_> = old
        .set
        .rules
        .iter()
        .map(|rule| {
            place(
                old,
                Site {
                    span: rule.span,
                    rule: None,
                },
            )
        })
        .collect();
    let rules = new.set.rules.iter().zip(0..);
    rules
        .filter(|(rule, _)| {
            !places.contains(&place(
                new,
                Site {
                    span: rule.span,
                    rule: None,
                },
            ))
        })
        .map(|(_, id)| id)
        .collect()
}

/// A copy of the game without the pieces whose kind is no longer declared, if there are any.
fn without_lost_kinds(from: &Engine, old: &Build, new: &Components) -> Option<Engine> {
    let program = &old.compiled.program;
    let kinds = program.components.kinds.iter().zip(0..);
    let lost = kinds.filter(|(kind, _)| new.kinds.iter().all(|other| other.name != kind.name));
    let pieces = Vec::from_iter(
        lost.flat_map(|(_, kind)| from.set(program.layout.kind_pieces.at(kind)).members()),
    );
    if pieces.is_empty() {
        return None;
    }
    let mut state = State::default();
    from.save(&mut state);
    let mut copy = old.compiled.new_engine();
    copy.restore(&state);
    copy.heap_mut().clone_from(from.heap());
    copy.inherit(from.carryover());
    pieces
        .into_iter()
        .for_each(|piece| copy.remove_piece(piece));
    Some(copy)
}

/// With other cards or another board, a zone that lasts the match is given things of the same
/// names.
fn refill_lasting_zones(from: &Engine, old: &Build, to: &mut Engine, new: &Build) {
    let layout = &old.compiled.program.layout;
    let components = &new.compiled.program.components;
    let mut carrier = Carrier::new(from, &old.compiled, &new.compiled);
    let mut placed = HashSet::new();
    for &zone in &old.compiled.program.lasting_zones {
        let holds = old.compiled.program.components.zones[zone as usize].holds;
        let new_zone = carrier.one(Sort::Zone(holds), Sort::Zone(holds), zone);
        if components
            .zones
            .get(new_zone as usize)
            .is_none_or(|zone| zone.holds != holds)
        {
            continue;
        }
        let mut things = Vec::new();
        for thing in from.stacked(zone) {
            things.extend(match holds {
                Item::Card => free_copy(
                    components,
                    carrier.one(Sort::Card, Sort::Card, thing),
                    &mut placed,
                ),
                Item::Piece => {
                    let kind =
                        carrier.one(Sort::Kind, Sort::Kind, from.word(layout.kind_of.at(thing)));
                    to.make_piece(kind, from.word(layout.owner_of.at(thing)))
                }
            });
        }
        to.restack(new_zone, &things);
    }
}

/// That card, or else a copy of it that has no place yet.
fn free_copy(components: &Components, card: Word, placed: &mut HashSet<Word>) -> Option<Word> {
    if card == NONE {
        return None;
    }
    let name = &components.cards[card as usize].name;
    let copies = (0..)
        .zip(&components.cards)
        .filter(|(_, other)| other.name == *name)
        .map(|(copy, _)| copy);
    [card]
        .into_iter()
        .chain(copies)
        .find(|&copy| placed.insert(copy))
}
