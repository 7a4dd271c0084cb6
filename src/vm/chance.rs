//! The one source of chance. A seed must give the same game in every release, so nothing here may change.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

#[derive(Clone, Debug, PartialEq)]
pub struct Dice(Pcg32);

impl Dice {
    pub fn for_game(seed: u64) -> Dice {
        Dice(Pcg32::new(seed, 1))
    }

    pub fn for_bots(seed: u64) -> Dice {
        Dice(Pcg32::new(seed ^ 0x9e37_79b9_7f4a_7c15, 2))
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

    /// Fisher and Yates.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.roll(last as u32 + 1) as usize);
        }
    }
}
