//! Rates with their confidence intervals, and distributions of whole numbers.

use std::cmp::Ordering;

use serde::Serialize;

use super::tally::FactCount;

/// 95% of a normal distribution lies within so many standard deviations of its mean.
pub const Z_95: f64 = 1.96;

/// The chance of a false finding that a 95% interval leaves.
const FALSE_ALARMS: f64 = 0.05;

/// So few tries prove nothing, whatever an approximate interval says.
pub const FEWEST_TRIES: u64 = 10;

/// How many standard errors from nothing a figure must be, if it is one of `tests` that are looked
/// at. Among fifteen cards, chance alone would put one outside its 95% interval about every other
/// time, so this is Bonferroni's correction. The quantile is by Abramowitz and Stegun, 26.2.22.
pub fn z_among(tests: usize) -> f64 {
    let tail = FALSE_ALARMS / 2.0 / tests.max(1) as f64;
    let t = (-2.0 * tail.ln()).sqrt();
    t - (2.30753 + 0.27061 * t) / (1.0 + 0.99229 * t + 0.04481 * t * t)
}

/// Widens `z` as Student's distribution does, for an error that is estimated from so many values.
pub fn widened(z: f64, values: u64) -> f64 {
    let freedom = values.saturating_sub(1).max(1) as f64;
    let student = z + (z.powi(3) + z) / (4.0 * freedom) + z.powi(5) / (8.0 * freedom * freedom);
    student * (1.0 + 1.0 / freedom).sqrt()
}

/// So many out of so many, with Wilson's 95% interval.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Rate {
    /// How many times the thing happened.
    pub count: u64,
    /// How many times it could have happened.
    pub of: u64,
    /// The share of the times that it happened, from 0 to 1.
    pub rate: f64,
    /// The least that the true share is likely to be.
    pub low: f64,
    /// The most that the true share is likely to be.
    pub high: f64,
    /// The number of the first game in which the thing happened.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<u64>,
}

impl Rate {
    /// `count` successes in `of` trials. No trials at all give a rate of 0.
    pub(super) fn new(count: u64, of: u64) -> Rate {
        Rate::within(Z_95, count, of)
    }

    /// Whether the true share is clearly above or below `share`, by `z` standard errors.
    pub(super) fn side_of(self, share: f64, z: f64) -> Ordering {
        let Rate { low, high, .. } = Rate::within(z, self.count, self.of);
        if self.of < FEWEST_TRIES {
            Ordering::Equal
        } else if low > share {
            Ordering::Greater
        } else if high < share {
            Ordering::Less
        } else {
            Ordering::Equal
        }
    }

    /// The square of its standard error, as its interval has it.
    pub(super) fn variance(self) -> f64 {
        ((self.high - self.low) / (2.0 * Z_95)).powi(2)
    }

    fn within(z: f64, count: u64, of: u64) -> Rate {
        let trials = of.max(1) as f64;
        let rate = count as f64 / trials;

        let z_squared = z * z;
        let centre = rate + z_squared / (2.0 * trials);
        let variance = rate * (1.0 - rate) / trials + z_squared / (4.0 * trials * trials);
        let margin = z * variance.sqrt();
        let scale = 1.0 + z_squared / trials;
        let low = ((centre - margin) / scale).clamp(0.0, 1.0);
        let high = ((centre + margin) / scale).clamp(0.0, 1.0);

        Rate {
            count,
            of,
            rate,
            // Rounding could leave a rate of 0 or 1 just outside its own interval.
            low: low.min(rate),
            high: high.max(rate),
            example: None,
        }
    }
}

/// The distribution of a number, such as the length of a game.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Distribution {
    /// The average value.
    pub mean: f64,
    /// The smallest value.
    pub least: u64,
    /// The value that half of the others do not exceed.
    pub median: u64,
    /// The largest value.
    pub most: u64,
    /// The numbers of games that had the least and the most.
    pub examples: [u64; 2],
    /// Each value in rising order, with how often it came up.
    pub counts: Vec<(u64, u64)>,
}

impl Distribution {
    /// Takes each value that came up, in rising order, with how often it did.
    pub(super) fn new(values: &[(u64, FactCount)]) -> Distribution {
        let Some(&(least, of_least)) = values.first() else {
            return Distribution::default();
        };
        let (most, of_most) = values[values.len() - 1];

        let counts: Vec<_> = values
            .iter()
            .map(|&(value, known)| (value, known.count))
            .collect();
        let total: u64 = counts.iter().map(|(_, count)| count).sum();
        let sum: u64 = counts.iter().map(|(value, count)| value * count).sum();

        let mut median = least;
        let mut so_far = 0;
        for &(value, count) in &counts {
            median = value;
            so_far += count;
            if 2 * so_far >= total {
                break;
            }
        }

        Distribution {
            mean: sum as f64 / total as f64,
            least,
            median,
            most,
            examples: [of_least.first_game, of_most.first_game],
            counts,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{widened, z_among};

    #[test]
    fn quantiles_agree_with_the_tables() {
        assert!((z_among(1) - 1.960).abs() < 0.005);
        assert!((z_among(10) - 2.807).abs() < 0.005);
        assert!(widened(1.96, 10) > 2.262);
        assert!(widened(1.96, 1000) < 1.97);
    }
}
