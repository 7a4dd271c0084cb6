//! Hashes what a position looks like, so that games under two rule sets can be compared.
//!
//! The hashes follow from names alone. A white King on e1 hashes alike under both rule sets, even
//! if they number their kinds, cells and seats differently.

use std::mem;

use rustc_hash::FxHashMap;

use crate::compile::Note;
use crate::game::{Driver, Viewer};
use crate::model::{Bits, Components, Item, NONE, Seat, Sort, Type, Word};
use crate::types::NotationPart;
use crate::vm::{Layout, Move, RunResult, Status, TraceItem, hashed, mix};

/// The hash of a value that is absent, and so has no name.
const NAMELESS: u64 = 0;
// Each kind of thing starts its hash from a tag of its own, so that kinds are not confused.
const MOVE_TAG: u64 = 1;
const MEMBER_TAG: u64 = 2;
const PIECE_TAG: u64 = 3;

/// Hashes of all that decides a game. Two positions play alike only if these are equal.
#[derive(Clone, Debug, PartialEq)]
pub struct PlayHashes {
    /// The pieces on the board, and what each zone holds.
    position: u64,
    decider: u64,
    moves: u64,
    asides: u64,
    pub aside_count: usize,
    /// The round, and who has won.
    result: u64,
}

impl PlayHashes {
    /// One hash of all but the asides.
    pub fn without_asides(&self) -> u64 {
        [self.decider, self.moves, self.result]
            .into_iter()
            .fold(self.position, mix)
    }
}

/// Hashes the positions of one rule set.
#[derive(Default)]
pub struct PositionHasher {
    /// For each sort that has been met, the hash of the name of each of its values.
    name_hashes: FxHashMap<Sort, Vec<u64>>,
    /// The legal moves when `play` was last called.
    pub legal: Vec<Move>,
}

impl PositionHasher {
    /// Hashes all that decides the game in the driver's position.
    pub fn hash_play(&mut self, driver: &mut Driver) -> RunResult<PlayHashes> {
        let mut legal = mem::take(&mut self.legal);
        driver.engine.moves(&mut legal)?;
        let moves = self.hash_moves(driver, &legal);
        self.legal = legal;

        let board = self.hash_board(driver);
        let zones = self.hash_zones(driver);
        let (asides, aside_count) = self.hash_asides(driver)?;
        let decider = driver.decider().map_or(NONE, Seat::word);
        Ok(PlayHashes {
            position: board.wrapping_add(zones),
            decider: self.hash_value(driver, Sort::Player, decider),
            moves,
            asides,
            aside_count,
            result: self.hash_result(driver),
        })
    }

    /// Hashes what the last act announced, what is shown and to whom, and the values of some
    /// variables. `variables` holds indices of the program's arrays.
    pub fn hash_words(&mut self, driver: &mut Driver, variables: &[usize]) -> RunResult<u64> {
        let texts = hash_texts(driver);
        let audiences = self.hash_audiences(driver, variables)?;
        let mut hash = mix(texts.wrapping_add(audiences), self.hash_veils(driver));

        for &variable in variables {
            let array = &driver.compiled.arrays[variable];
            let sort = array.ty.sort();
            for index in 0..array.length(driver.components()) as Word {
                let value = match array.read(&driver.engine, index) {
                    TraceItem::Set(members) => self.hash_set(driver, sort, *members),
                    single => self.hash_value(driver, sort, single.word()),
                };
                hash = mix(hash, value);
            }
        }
        Ok(hash)
    }

    /// Hashes a move or an answer. Moves that are written alike have the same hash.
    pub fn hash_move(&mut self, driver: &Driver, chosen: &Move) -> u64 {
        let Some(action) = driver.build.rules.action(chosen.action) else {
            return self.hash_answer(driver, chosen.arguments[0]);
        };

        let mut hash = MOVE_TAG;
        for part in &action.notation {
            match part {
                NotationPart::Words(words) => hash = mix(hash, hashed(words)),
                &NotationPart::Value { parameter, .. } => {
                    let ty = action.parameters[parameter].argument_type();
                    let value = chosen.arguments[action.argument_index(parameter)];
                    let is_left_out = value == NONE && ty.sort().can_be_absent();
                    if !is_left_out {
                        hash = mix(hash, self.hash_argument(driver, ty, value));
                    }
                }
            }
        }
        hash
    }

    fn hash_argument(&mut self, driver: &Driver, ty: Type, value: Word) -> u64 {
        let Type::List(sort) = ty else {
            return self.hash_value(driver, ty.sort(), value);
        };
        let things = driver.engine.heap().items(value).into_iter();
        things.fold(0, |hash, thing| {
            mix(hash, self.hash_value(driver, sort, thing))
        })
    }

    fn hash_answer(&mut self, driver: &Driver, option: Word) -> u64 {
        let question = driver.engine.question();
        debug_assert!(question.is_some(), "an answer needs a waiting question");
        match question {
            Some(question) => self.hash_argument(driver, question.form.answer, option),
            None => NAMELESS,
        }
    }

    /// Neither the order of the moves counts, nor how many of them are written alike.
    fn hash_moves(&mut self, driver: &Driver, moves: &[Move]) -> u64 {
        let mut hashes = Vec::with_capacity(moves.len());
        for chosen in moves {
            hashes.push(self.hash_move(driver, chosen));
        }
        hashes.sort_unstable();
        hashes.dedup();
        hashes.into_iter().fold(0, mix)
    }

    /// The hash of every seat's asides, and how many they are.
    fn hash_asides(&mut self, driver: &mut Driver) -> RunResult<(u64, usize)> {
        let mut hash = 0;
        let mut count = 0;
        for seat in driver.components().seats() {
            let asides = driver.offered(seat, driver.compiled.host.asides)?;
            hash = mix(hash, self.hash_moves(driver, &asides));
            count += asides.len();
        }
        Ok((hash, count))
    }

    /// The hash is a sum, so that the order of the cells does not count.
    fn hash_board(&mut self, driver: &Driver) -> u64 {
        let layout = &driver.compiled.program.layout;
        let mut sum = 0u64;
        for cell in driver.engine.set(Layout::OCCUPIED).members() {
            let mut hash = mix(PIECE_TAG, self.hash_value(driver, Sort::Cell, cell));
            for piece in driver.engine.downwards(cell) {
                let kind = driver.engine.word(layout.kind_of.at(piece));
                let owner = driver.engine.word(layout.owner_of.at(piece));
                hash = mix(hash, self.hash_value(driver, Sort::Kind, kind));
                hash = mix(hash, self.hash_value(driver, Sort::Player, owner));
            }
            sum = sum.wrapping_add(hash);
        }
        sum
    }

    /// An empty zone adds nothing, so it does not matter if only one rule set has that zone.
    fn hash_zones(&mut self, driver: &Driver) -> u64 {
        let layout = &driver.compiled.program.layout;
        let mut sum = 0u64;
        for (zone, info) in (0..).zip(&driver.components().zones) {
            let members = driver.engine.set(layout.contents.at(zone));
            let contents = self.hash_set(driver, info.holds.sort(), members);
            // Multiplying by an odd number loses none of the bits of the contents.
            let factor = self.hash_value(driver, Sort::Zone(info.holds), zone) | 1;
            sum = sum.wrapping_add(contents.wrapping_mul(factor));
        }
        sum
    }

    fn hash_result(&mut self, driver: &Driver) -> u64 {
        let status = driver.engine.status();
        let winners = if status == Status::Over {
            driver.seats_in(driver.build.rules.core.winners)
        } else {
            driver.engine.set(driver.compiled.program.layout.victors)
        };
        let is_between_rounds = status == Status::Amending;
        let stage = mix(driver.round() as u64, u64::from(is_between_rounds));
        mix(stage, self.hash_set(driver, Sort::Player, winners))
    }

    /// Hashes who sees each zone, and each of some variables, that is hidden from anyone.
    fn hash_audiences(&mut self, driver: &mut Driver, variables: &[usize]) -> RunResult<u64> {
        let everyone = driver.components().every(Sort::Player).resized();
        let mut sum = 0u64;
        for secret in driver.sight()?.0 {
            let hidden = if secret.audience == everyone {
                continue;
            } else if secret.is_zone {
                self.hash_value(driver, Sort::Zone(Item::Card), secret.place)
            } else if let Some(index) = variables.iter().position(|&it| it == secret.store.index())
            {
                mix(index as u64, secret.place as u64)
            } else {
                continue;
            };
            sum = sum.wrapping_add(mix(hidden, secret.audience.0[0]));
        }
        Ok(sum)
    }

    /// Hashes what `hide` keeps from each seat on the board.
    fn hash_veils(&mut self, driver: &mut Driver) -> u64 {
        let mut hash = 0;
        if driver.compiled.host.hidden.is_none() {
            return hash;
        }
        for seat in driver.components().seats() {
            let veil = driver.veil(Viewer::Seat(seat));
            let parts = [veil.fog, veil.pieces, veil.kinds, veil.owners];
            if parts == [Bits::EMPTY; 4] {
                continue;
            }
            hash = mix(hash, self.hash_value(driver, Sort::Player, seat.word()));
            hash = mix(hash, self.hash_set(driver, Sort::Cell, veil.fog));
            for pieces in [veil.pieces, veil.kinds, veil.owners] {
                hash = mix(hash, self.hash_set(driver, Sort::Piece, pieces));
            }
        }
        hash
    }

    /// The hash is a sum, so that the order of the members does not count.
    fn hash_set(&mut self, driver: &Driver, sort: Sort, members: Bits) -> u64 {
        let mut sum = 0u64;
        for member in members.members() {
            let hash = mix(MEMBER_TAG, self.hash_value(driver, sort, member));
            sum = sum.wrapping_add(hash);
        }
        sum
    }

    fn hash_value(&mut self, driver: &Driver, sort: Sort, value: Word) -> u64 {
        if sort == Sort::Number {
            return value as u64;
        }
        if value == NONE {
            return NAMELESS;
        }
        let components = driver.components();
        match sort {
            Sort::Text => hashed(&driver.engine.heap().show(components, Type::TEXT, value)),
            Sort::Piece => self.hash_piece(driver, value),
            _ => self.hash_name(components, sort, value),
        }
    }

    /// A piece has no name, so it is known by its cell, or by its kind if it is off the board.
    fn hash_piece(&mut self, driver: &Driver, piece: Word) -> u64 {
        let piece = driver.engine.piece(piece);
        if piece.cell == NONE {
            return self.hash_value(driver, Sort::Kind, piece.kind);
        }
        let cell = self.hash_value(driver, Sort::Cell, piece.cell);
        cell.wrapping_add(piece.level as u64)
    }

    /// A value that is not among those of its sort has no name, just as an absent one has none.
    fn hash_name(&mut self, components: &Components, sort: Sort, value: Word) -> u64 {
        let hashes = self.name_hashes.entry(sort).or_insert_with(|| {
            let values = 0..components.size(sort) as Word;
            let names = values.map(|value| components.name(sort, value));
            names.map(|name| hashed(&name)).collect()
        });
        hashes.get(value as usize).copied().unwrap_or(NAMELESS)
    }
}

/// Takes the driver's trace, and hashes what it announced along with every line that is now shown.
fn hash_texts(driver: &mut Driver) -> u64 {
    let compiled = driver.compiled.clone();
    let components = &compiled.program.components;
    for seat in components.seats() {
        for &show in &compiled.host.shows {
            let shown = driver.as_seat(seat, |engine| engine.enter(show, &[NONE]));
            // A line that cannot be shown is one that is missing.
            if shown.is_err() {
                driver.engine.unwind();
            }
        }
    }

    let mut sum = 0u64;
    driver.hear(|note, values, heap| {
        if matches!(note, Note::Announced | Note::Shown)
            && let Some(&TraceItem::Word(text @ 0..)) = values.first()
        {
            let hash = hashed(&heap.show(components, Type::TEXT, text));
            let cell_or_audience = match (note, values.get(1)) {
                (Note::Shown, cell) => cell.map_or(NONE, TraceItem::word) as u64,
                (_, seats) => seats.map_or(0, |seats| seats.set().0[0]),
            };
            sum = sum.wrapping_add(mix(hash, cell_or_audience));
        }
    });
    sum
}
