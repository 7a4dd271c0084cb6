//! Shares as percentages.

/// A share below this would be rounded to "0.0%", as if the thing had never happened.
const TINY_SHARE: f64 = 0.0005;
/// A share below this is rounded to less than 10%, and so has room for a decimal place.
const SMALL_SHARE: f64 = 0.0995;
/// A share above this needs a decimal place, or it would be rounded to "100%".
const LARGE_SHARE: f64 = 0.995;
/// The most that is shown for something that did not always happen.
const NEARLY_ALL_PERCENT: f64 = 99.9;

/// A share from 0 to 1, as "7.5%" or "62%". Only none is shown as "0%", and only all as "100%".
pub fn percent(share: f64) -> String {
    if share > 0.0 && share < TINY_SHARE {
        return "<0.1%".into();
    }
    let most = if share < 1.0 {
        NEARLY_ALL_PERCENT
    } else {
        100.0
    };
    let percentage = (100.0 * share).min(most);

    let is_small = share > 0.0 && share < SMALL_SHARE;
    let is_large = share > LARGE_SHARE && share < 1.0;
    if is_small || is_large {
        format!("{percentage:.1}%")
    } else {
        format!("{percentage:.0}%")
    }
}
