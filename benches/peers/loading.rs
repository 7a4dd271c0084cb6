//! The table of how long each game takes to load, and how fast it then plays.

use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{fs, io};

use crate::programs::{OURS, ours, run};
use crate::{MILLION, ROUNDS, median};

/// Pirates under ten times as many rules.
fn pirates_with_more_rules() -> String {
    let mut text = String::from("use pirates\n");
    for n in 0..72 {
        text += &format!(
            "\
rule extra_{n} \"Count.\" {{
  var seen = 0
  after move if to in row({}) {{ seen += 1 }}
}}
",
            n % 7 + 1
        );
    }
    text
}

/// Pirates on the largest board, of 32 cells by 16.
fn pirates_on_the_largest_board() -> String {
    let empty_rows = format!("{}\n", ". ".repeat(32)).repeat(14);
    let pawns = "P ".repeat(32);
    let back_row = "R N B M K B N R ".repeat(4);
    format!("use pirates\nreplace board {{\n{empty_rows}{pawns}\n{back_row}\n}}\n")
}

/// A row of the table of loading times, with its measurements so far.
struct LoadingRow {
    name: String,
    /// The name or the path by which the program finds the game.
    game: String,
    milliseconds: Vec<f64>,
    rates: Vec<f64>,
}

impl LoadingRow {
    fn new(name: &str, game: &str) -> LoadingRow {
        LoadingRow {
            name: name.into(),
            game: game.into(),
            milliseconds: Vec::new(),
            rates: Vec::new(),
        }
    }

    /// Times a whole run that starts the program, loads the game and shows its first position.
    /// Then measures the rate of random play.
    fn measure(&mut self) {
        let clock = Instant::now();
        run(Command::new(OURS).args(["play", &self.game, "--json"]), "");
        self.milliseconds
            .push(1000.0 * clock.elapsed().as_secs_f64());

        // A game that cannot be played keeps its row, with a rate of zero.
        let rates = ours(&format!("{} --games 300", self.game));
        self.rates.push(rates.map_or(0.0, |rates| rates.moves));
    }

    fn print(self) {
        let least = self.milliseconds.iter().copied().fold(f64::MAX, f64::min);
        let typical = median(self.milliseconds);
        let rate = median(self.rates) / MILLION;
        println!("| {} | {least:.0} | {typical:.0} | {rate:.2} |", self.name);
    }
}

/// A row for each bundled game, and for two larger games that are written into `folder`.
fn loading_rows(folder: &Path) -> io::Result<Vec<LoadingRow>> {
    let Some(listed) = run(Command::new(OURS).arg("games"), "") else {
        return Err(io::Error::other("`houserules games` failed"));
    };
    let mut rows = Vec::new();
    for name in listed.lines().filter_map(|line| line.split(' ').next()) {
        if !name.contains("/house/") {
            rows.push(LoadingRow::new(name, name));
        }
    }

    let grown_games = [
        ("ten-times-the-rules.rules", pirates_with_more_rules()),
        ("512-cells.rules", pirates_on_the_largest_board()),
    ];
    for (name, text) in grown_games {
        let path = folder.join(name);
        fs::write(&path, text)?;
        rows.push(LoadingRow::new(name, &path.to_string_lossy()));
    }
    Ok(rows)
}

pub fn print_loading_table() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let mut rows = loading_rows(folder.path())?;
    // Each round goes through every game, so that a slow spell of the machine falls on all alike.
    for _ in 0..ROUNDS {
        for row in &mut rows {
            row.measure();
        }
    }

    println!("\n| Game | Loading in ms: least | median | Millions of moves a second |");
    println!("|---|---|---|---|");
    for row in rows {
        row.print();
    }
    Ok(())
}
