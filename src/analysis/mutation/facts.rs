//! What a test can say of a position, to tell it from another.
//!
//! A test speaks only of what players see. It names no def and no inner variable, so it outlives
//! any change that leaves the game as it was.

use std::collections::{BTreeMap, BTreeSet};

use super::visible_numbers;
use crate::game::{Driver, list_moves, spell_all};
use crate::model::{Item, Sort, Word};
use crate::vm::{RunResult, Status};

/// More moves than this are counted, and not listed, wherever their number tells enough.
const MOST_LISTED_MOVES: usize = 8;
/// More cards than this are not listed as all that a zone holds.
const MOST_LISTED_CARDS: usize = 6;

/// One thing that a test can require.
#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    /// A condition, for `expect`.
    Holds(String),
    MoveCount(usize),
    /// All the legal moves.
    MoveList(Vec<String>),
    /// A move or an aside, for `refuse`.
    Refused(String),
}

impl Fact {
    /// The step of a test that requires it.
    pub fn step(&self) -> String {
        match self {
            Fact::Holds(text) => format!("expect {text}"),
            Fact::MoveCount(1) => "expect 1 move".into(),
            Fact::MoveCount(count) => format!("expect {count} moves"),
            Fact::MoveList(moves) => format!("expect moves: {}", moves.join("; ")),
            Fact::Refused(text) => format!("refuse {text}"),
        }
    }
}

/// A position, by the names that a test would use.
pub struct NamedPosition {
    /// The winners, once the match is over.
    winners: Option<Vec<String>>,
    round: Word,
    turn: String,
    decider: Option<String>,
    moves: Vec<String>,
    /// Whether `moves` is only a sample of a long choice.
    is_sampled: bool,
    asides: BTreeSet<String>,
    /// The kind and the owner of each piece on each cell, from the top down.
    cells: BTreeMap<String, Vec<(String, String)>>,
    zones: BTreeMap<String, NamedZone>,
    numbers: BTreeMap<String, Word>,
}

#[derive(PartialEq)]
struct NamedZone {
    holds: Item,
    /// The names of the cards, or the kinds of the pieces, in order of those names.
    things: Vec<String>,
}

impl NamedPosition {
    pub fn of(driver: &mut Driver) -> RunResult<NamedPosition> {
        let legal = list_moves(driver)?;
        let is_sampled = driver.engine.has_listed_a_sample();
        let mut asides = BTreeSet::new();
        for seat in driver.components().seats() {
            let open = driver.offered(seat, driver.compiled.host.asides)?;
            let name = driver.components().seat_name(seat);
            asides.extend(
                spell_all(driver, &open)
                    .iter()
                    .map(|aside| format!("{name}: {aside}")),
            );
        }

        let components = driver.components();
        let core = &driver.build.rules.core;
        let seat_name = |seat| components.name(Sort::Player, seat);
        let mut winners = None;
        if driver.engine.status() == Status::Over {
            winners = Some(
                driver
                    .seats_in(core.winners)
                    .members()
                    .map(seat_name)
                    .collect(),
            );
        }
        Ok(NamedPosition {
            winners,
            round: driver.round(),
            turn: seat_name(driver.word(core.turn)),
            decider: driver
                .decider()
                .map(|seat| components.seat_name(seat).into()),
            moves: spell_all(driver, &legal),
            is_sampled,
            asides,
            cells: named_cells(driver),
            zones: named_zones(driver),
            numbers: named_numbers(driver),
        })
    }

    /// What is so here and not in another position, with the weightiest first.
    pub fn facts_against(&self, other: &NamedPosition) -> Vec<Fact> {
        let mut conditions = Vec::new();
        if self.winners != other.winners {
            conditions.push(self.result());
        }
        if self.round != other.round {
            conditions.push(format!("round == {}", self.round));
        }
        conditions.extend(self.changes_from(other));
        if self.turn != other.turn && self.winners.is_none() {
            conditions.push(format!("turn == {}", self.turn));
        }

        let mut facts: Vec<Fact> = conditions.into_iter().map(Fact::Holds).collect();
        facts.extend(self.moves_against(other));
        facts.extend(
            other
                .asides
                .difference(&self.asides)
                .cloned()
                .map(Fact::Refused),
        );
        facts
    }

    /// What tells these moves from another position's, with the briefest first.
    fn moves_against(&self, other: &NamedPosition) -> Vec<Fact> {
        let mut facts = Vec::new();
        if self.moves.len() != other.moves.len() {
            facts.extend(self.moves_in_brief());
        }
        if let Some(extra) = other.moves.iter().find(|it| !self.moves.contains(it)) {
            facts.push(Fact::Refused(extra.clone()));
            if !self.is_sampled {
                facts.push(self.moves_in_full());
            }
        }
        if self.decider != other.decider
            && let (Some(seat), Some(first)) = (&other.decider, other.moves.first())
        {
            facts.push(Fact::Refused(format!("{seat}: {first}")));
        }
        facts
    }

    /// The conditions that say what the cells, the numbers and the zones hold, wherever that is not
    /// as in another position.
    pub fn changes_from(&self, other: &NamedPosition) -> Vec<String> {
        let mut conditions = Vec::new();
        for (cell, pile) in &self.cells {
            if let Some(other_pile) = other.cells.get(cell) {
                conditions.extend(cell_against(cell, pile, other_pile));
            }
        }
        // What has arrived says more than what has left.
        conditions.sort_by_key(|condition| condition.ends_with("empty"));
        for (name, value) in &self.numbers {
            if other.numbers.get(name) != Some(value) {
                conditions.push(format!("{name} == {value}"));
            }
        }
        for (name, zone) in &self.zones {
            if let Some(other_zone) = other.zones.get(name) {
                conditions.extend(zone_against(name, zone, other_zone));
            }
        }
        conditions
    }

    /// What any test ends with: the result, or else whose turn it is and what they may do.
    pub fn summary(&self) -> Vec<Fact> {
        if self.winners.is_some() {
            return vec![Fact::Holds(self.result())];
        }
        let mut facts = vec![Fact::Holds(format!("turn == {}", self.turn))];
        facts.extend(self.moves_in_brief());
        facts
    }

    fn result(&self) -> String {
        match self.winners.as_deref() {
            None => "not over".into(),
            Some([]) => "over and winners == nobody".into(),
            Some([winner]) => format!("over and winners == {winner}"),
            Some(winners) => format!("over and winners == {{{}}}", winners.join(", ")),
        }
    }

    fn moves_in_brief(&self) -> Option<Fact> {
        match self.moves.len() {
            _ if self.is_sampled => None,
            0 if self.winners.is_some() => None,
            1..=MOST_LISTED_MOVES => Some(self.moves_in_full()),
            count => Some(Fact::MoveCount(count)),
        }
    }

    fn moves_in_full(&self) -> Fact {
        Fact::MoveList(self.moves.clone())
    }
}

fn cell_against(
    cell: &str,
    pile: &[(String, String)],
    other: &[(String, String)],
) -> Option<String> {
    let Some((kind, owner)) = pile.first() else {
        return other.first().map(|_| format!("{cell} is empty"));
    };
    match other.first() {
        Some((other_kind, other_owner)) if kind == other_kind => {
            if owner != other_owner {
                Some(format!("{cell}.piece.owner == {owner}"))
            } else if pile.len() != other.len() {
                Some(format!("count({cell}.pile) == {}", pile.len()))
            } else {
                None
            }
        }
        _ => Some(format!("{cell}.piece is {kind}")),
    }
}

fn zone_against(name: &str, zone: &NamedZone, other: &NamedZone) -> Option<String> {
    if zone == other {
        return None;
    }
    if zone.things.is_empty() {
        return Some(format!("{name} is empty"));
    }
    let has_copies = zone.things.windows(2).any(|pair| pair[0] == pair[1]);
    if zone.holds == Item::Card && zone.things.len() <= MOST_LISTED_CARDS && !has_copies {
        return Some(format!("{name} == {{{}}}", zone.things.join(", ")));
    }
    if zone.things.len() != other.things.len() {
        return Some(format!("count({name}) == {}", zone.things.len()));
    }
    let thing = zone
        .things
        .iter()
        .find(|thing| !other.things.contains(thing))?;
    Some(format!("{thing} in {name}"))
}

fn named_cells(driver: &Driver) -> BTreeMap<String, Vec<(String, String)>> {
    let components = driver.components();
    let mut cells = BTreeMap::new();
    for cell in components.board.cells() {
        let mut pile = Vec::new();
        for piece in driver.engine.downwards(cell.word()) {
            let piece = driver.engine.piece(piece);
            pile.push((
                components.name(Sort::Kind, piece.kind),
                components.name(Sort::Player, piece.owner),
            ));
        }
        cells.insert(components.board.name(cell), pile);
    }
    cells
}

fn named_zones(driver: &Driver) -> BTreeMap<String, NamedZone> {
    let components = driver.components();
    let mut zones = BTreeMap::new();
    for (index, zone) in (0..).zip(&components.zones) {
        let name_of = |thing| match zone.holds {
            Item::Card => components.name(Sort::Card, thing),
            Item::Piece => components.name(Sort::Kind, driver.engine.piece(thing).kind),
        };
        let mut things: Vec<String> = driver
            .engine
            .stacked(index)
            .into_iter()
            .map(name_of)
            .collect();
        things.sort();
        zones.insert(
            zone.name.clone(),
            NamedZone {
                holds: zone.holds,
                things,
            },
        );
    }
    zones
}

fn named_numbers(driver: &Driver) -> BTreeMap<String, Word> {
    let components = driver.components();
    let mut numbers = BTreeMap::new();
    for store in visible_numbers(driver) {
        let name = &driver.build.rules.stores[store.index()].name;
        let array = &driver.compiled.arrays[store.index()];
        for index in 0..array.length(components) {
            let keys = array.keys.iter().zip(array.keys_at(components, index));
            let keys: Vec<String> = keys
                .map(|(&sort, key)| components.name(sort, key))
                .collect();
            let written = match &keys[..] {
                [] => name.clone(),
                [key] => format!("{key}.{name}"),
                _ => format!("{name}({})", keys.join(", ")),
            };
            numbers.insert(written, array.read(&driver.engine, index as Word).word());
        }
    }
    numbers
}
