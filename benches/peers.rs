//! Runs houserules and each peer in turn on one thread, and prints the ratios.
//!
//! `cargo bench --bench peers -- chess` runs only the rows with that word. `PYTHON` names the
//! Python that has OpenSpiel.

#[path = "peers/loading.rs"]
mod loading;
#[path = "peers/programs.rs"]
mod programs;
#[path = "peers/rows.rs"]
mod rows;

use std::time::{Duration, Instant};
use std::{env, io};

use loading::print_loading_table;
use programs::Rates;
use rows::{COMPARISONS, Comparison};

/// The fewest measurements of which a median is taken.
const ROUNDS: usize = 15;
/// A row is measured for at least this long. Many short pairs cancel the machine's drift better
/// than a few long ones.
const MIN_TIME_FOR_A_ROW: Duration = Duration::from_secs(20);
const MILLION: f64 = 1e6;

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Measures the two sides by turns, and gives the row, or how to get what is missing.
fn measure(comparison: &Comparison) -> Result<String, String> {
    let mut pairs = Vec::new();
    let clock = Instant::now();
    while pairs.len() < ROUNDS || clock.elapsed() < MIN_TIME_FOR_A_ROW {
        pairs.push(((comparison.measure_ours)()?, (comparison.measure_peer)()?));
    }

    let typical = |figure: fn(&(Rates, Rates)) -> f64| median(pairs.iter().map(figure).collect());
    let our_moves = typical(|(ours, _)| ours.moves) / MILLION;
    let their_moves = typical(|(_, theirs)| theirs.moves) / MILLION;
    let in_moves = typical(|(ours, theirs)| ours.moves / theirs.moves);
    let in_games = typical(|(ours, theirs)| ours.games / theirs.games);
    let Comparison { name, peer, .. } = comparison;
    Ok(format!(
        "| {name} | {peer} | {our_moves:.2} | {their_moves:.2} | {in_moves:.2} | {in_games:.2} |"
    ))
}

fn main() -> io::Result<()> {
    // Every name contains the empty filter, so with no word given every row is run.
    let filter = env::args().skip(1).find(|word| !word.starts_with('-'));
    let filter = filter.unwrap_or_default().to_lowercase();
    let is_wanted = |name: &str| name.to_lowercase().contains(&filter);

    println!(
        "| Game | Against | Ours, millions of moves a second | Theirs | Ratio in moves | In games |"
    );
    println!("|---|---|---|---|---|---|");
    for comparison in COMPARISONS {
        if !is_wanted(comparison.name) {
            continue;
        }
        match measure(comparison) {
            Ok(row) => println!("{row}"),
            Err(remedy) => println!("{} is skipped: {remedy}", comparison.name),
        }
    }

    if is_wanted("loading and growth") {
        print_loading_table()?;
    }
    Ok(())
}
