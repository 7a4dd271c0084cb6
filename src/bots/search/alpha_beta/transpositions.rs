//! Remembers what has been found of positions, since many orders of moves lead to the same one.

use super::Horizon;
use super::judging::{Score, is_decisive};
use crate::bots::fingerprints::Fingerprinter;
use crate::game::Driver;
use crate::model::{Sort, Type, Word};
use crate::vm::{SetAddress, Status, WordAddress, mix};

/// The largest table takes 24 MB.
const MOST_SLOTS: u64 = 1 << 20;
/// Most positions are at the ends of lines, and are not kept.
const POSITIONS_PER_SLOT: u64 = 8;

/// A hash of all that the rules can read of a position, but for its past.
#[derive(Clone, Copy, PartialEq)]
pub struct PositionKey(u64);

/// What a search to some depth has shown.
#[derive(Clone, Copy)]
pub struct Finding {
    /// The score of a win or a loss counts from this position, and not from the root.
    score: Score,
    depth: i8,
    is_lower_bound: bool,
    is_upper_bound: bool,
    /// Its place in the list of moves.
    pub best_move: u32,
}

impl Finding {
    pub fn new(asked: Horizon, score: Score, best_move: usize) -> Finding {
        Finding {
            score: nearer_by(score, asked.ply as Score),
            depth: asked.depth as i8,
            is_lower_bound: score > asked.alpha,
            is_upper_bound: score < asked.beta,
            best_move: best_move as u32,
        }
    }

    /// The score, if this is enough to answer a question. The best line is always searched again,
    /// since how often its positions have stood may have changed.
    pub fn settles(self, asked: Horizon) -> Option<Score> {
        let score = nearer_by(self.score, -(asked.ply as Score));
        let is_outside = self.is_lower_bound && score >= asked.beta
            || self.is_upper_bound && score <= asked.alpha;
        (is_outside && asked.is_narrow() && i32::from(self.depth) >= asked.depth).then_some(score)
    }
}

/// The score of the same end, when it is so many decisions nearer.
fn nearer_by(score: Score, decisions: Score) -> Score {
    if is_decisive(score) {
        score + score.signum() * decisions
    } else {
        score
    }
}

pub struct TranspositionTable {
    slots: Vec<Option<(PositionKey, Finding)>>,
    /// Where the variables are, and what the zones of cards hold.
    words: Vec<WordAddress>,
    sets: Vec<SetAddress>,
    /// The lists and texts, whose words say nothing of what they hold.
    heap_values: Vec<(WordAddress, Type)>,
}

impl TranspositionTable {
    pub fn new(driver: &Driver, most_positions: u64) -> TranspositionTable {
        let slot_count = (most_positions / POSITIONS_PER_SLOT)
            .min(MOST_SLOTS)
            .next_power_of_two();
        let mut table = TranspositionTable {
            slots: vec![None; slot_count as usize],
            words: Vec::new(),
            sets: Vec::new(),
            heap_values: Vec::new(),
        };

        let components = driver.components();
        for array in driver
            .compiled
            .arrays
            .iter()
            .filter(|array| array.is_variable())
        {
            let places = 0..array.length(components) as Word;
            let first_set = SetAddress(array.address);
            let first_word = WordAddress(array.address);
            match array.ty {
                _ if array.is_packed => table.sets.push(first_set),
                Type::Set(_) => table.sets.extend(places.map(|place| first_set.at(place))),
                Type::One(Sort::Text) | Type::List(_) => table
                    .heap_values
                    .extend(places.map(|place| (first_word.at(place), array.ty))),
                Type::One(_) => table.words.extend(places.map(|place| first_word.at(place))),
            }
        }
        if !components.cards.is_empty() {
            let layout = &driver.compiled.program.layout;
            for zone in 0..components.zones.len() as Word {
                table.sets.push(layout.contents.at(zone));
                table.words.push(layout.top.at(zone));
            }
        }
        table
    }

    /// A position has no key while a question waits, since the move that asked it is half made.
    pub fn key_of(&self, driver: &Driver, fingerprinter: &Fingerprinter) -> Option<PositionKey> {
        let engine = &driver.engine;
        if engine.status() != Status::Moving {
            return None;
        }
        let mut hash = engine.placement_hash();
        for &address in &self.words {
            hash = mix(hash, engine.word(address) as u64);
        }
        for &address in &self.sets {
            hash = engine.mix_set(hash, address);
        }
        for &(address, ty) in &self.heap_values {
            hash = mix(
                hash,
                fingerprinter.of_value(driver, ty, engine.word(address)),
            );
        }
        Some(PositionKey(hash))
    }

    pub fn find(&self, key: PositionKey) -> Option<Finding> {
        let (found, finding) = self.slots[self.slot_of(key)]?;
        (found == key).then_some(finding)
    }

    pub fn insert(&mut self, key: PositionKey, finding: Finding) {
        let slot = self.slot_of(key);
        self.slots[slot] = Some((key, finding));
    }

    fn slot_of(&self, key: PositionKey) -> usize {
        key.0 as usize & (self.slots.len() - 1)
    }
}
