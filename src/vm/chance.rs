//! The one source of chance. A seed must give the same game in every release, so nothing here may change.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng as _;

use super::history::mix;
use crate::model::Word;

#[derive(Clone, Debug, PartialEq)]
pub struct Rng(Pcg32);

impl Rng {
    pub fn for_game(seed: u64) -> Rng {
        Rng(Pcg32::new(seed, 1))
    }

    pub fn for_bots(seed: u64) -> Rng {
        Rng(Pcg32::new(seed ^ 0x9e37_79b9_7f4a_7c15, 2))
    }

    /// A number below `sides`, without bias (Lemire's method).
    #[inline(always)]
    pub fn roll(&mut self, sides: u32) -> u32 {
        loop {
            let scaled = u64::from(self.0.next_u32()) * u64::from(sides);
            if scaled as u32 >= sides || scaled as u32 >= sides.wrapping_neg() % sides {
                return (scaled >> 32) as u32;
            }
        }
    }

    pub fn pick<'i, T>(&mut self, items: &'i [T]) -> Option<&'i T> {
        items.get(self.roll(items.len().max(1) as u32) as usize)
    }

    pub fn one_in(&mut self, times: u32) -> bool {
        self.roll(times) == 0
    }

    pub fn seed(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Fisher and Yates.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.roll(last as u32 + 1) as usize);
        }
    }
}

/// The dice of a game, and how often they have been used.
#[derive(Clone, Debug, PartialEq)]
pub struct ChanceState {
    pub rng: Rng,
    pub rolls: u32,
    pub shuffles: u32,
}

impl ChanceState {
    pub fn new(rng: Rng) -> ChanceState {
        ChanceState {
            rng,
            rolls: 0,
            shuffles: 0,
        }
    }
}

pub struct Chance {
    pub luck: ChanceState,
    /// What stands in for the dice, while a bot imagines how the game so far could have come about.
    pub guess: Option<Guess>,
    /// Under a guess, the number of each shuffle and what it shuffled.
    pub shuffled: Vec<(u32, Vec<Word>)>,
}

impl Default for Chance {
    fn default() -> Chance {
        Chance {
            luck: ChanceState::new(Rng::for_game(0)),
            guess: None,
            shuffled: Vec::new(),
        }
    }
}

impl Chance {
    pub(super) fn roll(&mut self, sides: u32) -> u32 {
        self.luck.rolls = self.luck.rolls.wrapping_add(1);
        match &self.guess {
            Some(guess) => {
                (guess.key(ChanceEvent::Roll(self.luck.rolls)) % u64::from(sides)) as u32
            }
            None => self.luck.rng.roll(sides),
        }
    }

    pub(super) fn shuffle(&mut self, items: &mut [Word]) {
        self.luck.shuffles = self.luck.shuffles.wrapping_add(1);
        match &self.guess {
            Some(guess) => {
                items.sort_by_cached_key(|&item| {
                    guess.key(ChanceEvent::Place(self.luck.shuffles, item))
                });
                self.shuffled.push((self.luck.shuffles, items.into()));
            }
            None => self.luck.rng.shuffle(items),
        }
    }
}

/// One thing that chance or a secret decides. Rolls, shuffles and answers are counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChanceEvent {
    Roll(u32),
    /// Where a shuffle puts one thing: the lowest key is on top.
    Place(u32, Word),
    Answer(u32),
}

/// A key for every lot. Changing one leaves all the others as they were.
#[derive(Clone, Debug)]
pub struct Guess {
    seed: u64,
    changed: std::collections::BTreeMap<ChanceEvent, u64>,
}

impl Guess {
    pub fn new(seed: u64) -> Guess {
        Guess {
            seed,
            changed: Default::default(),
        }
    }

    pub fn key(&self, lot: ChanceEvent) -> u64 {
        let (kind, count, item) = match lot {
            ChanceEvent::Roll(count) => (0, count, 0),
            ChanceEvent::Place(count, item) => (1, count, item),
            ChanceEvent::Answer(count) => (2, count, 0),
        };
        let number = u64::from(count) << 32 | (item as u64) << 2 | kind;
        self.changed
            .get(&lot)
            .copied()
            .unwrap_or_else(|| mix(mix(self.seed, number), 0))
    }

    pub fn change(&mut self, lot: ChanceEvent, key: u64) {
        self.changed.insert(lot, key);
    }
}
