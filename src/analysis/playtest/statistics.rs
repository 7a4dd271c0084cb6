//! Rates with their confidence intervals, and distributions of whole numbers.

use serde::Serialize;

use super::tally::FactCount;

/// 95% of a normal distribution lies within so many standard deviations of its mean.
const Z_95: f64 = 1.96;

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
        let trials = of.max(1) as f64;
        let rate = count as f64 / trials;

        let z_squared = Z_95 * Z_95;
        let centre = rate + z_squared / (2.0 * trials);
        let variance = rate * (1.0 - rate) / trials + z_squared / (4.0 * trials * trials);
        let margin = Z_95 * variance.sqrt();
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
