//! Carries out each command but `play`. Those that only print something are in this file.

mod bench;
mod check;
mod completions;
mod diff;
mod fix;
mod fmt;
mod mutants;
mod named_files;
mod new;
mod pin;
mod playtest;
mod review;
mod rules;
#[cfg(feature = "web")]
mod serve;
mod snapshots;
mod test;

use houserules::{Cancel, analysis};

use super::arguments::Chosen;
use super::output::{Done, no_effect, say, say_fitted};
use super::render::catalogue_text;
pub use bench::bench;
pub use check::check;
pub use completions::completions;
pub use diff::diff;
pub use fmt::fmt;
pub use new::new;
pub use pin::pin;
pub use playtest::playtest;
pub use rules::rules;
#[cfg(feature = "web")]
pub use serve::serve;
pub use test::test;

pub fn games() -> Done {
    say_fitted(&catalogue_text())
}

pub fn bytecode(chosen: &Chosen, is_plain: bool) -> Done {
    let list = if is_plain {
        analysis::unoptimised_bytecode
    } else {
        analysis::bytecode
    };
    say(&chosen.described("bytecode", list)?)
}

pub fn perft(chosen: &Chosen, depth: usize, divide: bool) -> Done {
    let game = chosen.start()?;
    if depth == 0 {
        if divide {
            no_effect("--divide", "at depth 0 there is no first move");
        }
        return say("1");
    }

    let mut counts = analysis::perft(&game, depth, &Cancel::default())?;
    if divide {
        counts.sort_by_cached_key(|count| (count.first_move.clone(), count.sequences));
        for count in &counts {
            say(&format!("{}: {}", count.first_move, count.sequences))?;
        }
    }
    let total: u64 = counts.iter().map(|count| count.sequences).sum();
    say(&total.to_string())
}
