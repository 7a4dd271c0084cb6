//! Runs houserules and each peer in turn on one thread, and prints the ratios.
//!
//! `cargo bench --bench peers -- chess` runs only the rows with that word. `PYTHON` names the
//! Python that has OpenSpiel.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use serde_json::Value;

const OURS: &str = env!("CARGO_BIN_EXE_houserules");
/// The fewest measurements of which a median is taken.
const ROUNDS: usize = 15;
/// A row is measured for at least this long. Many short pairs cancel the machine's drift better
/// than a few long ones.
const MIN_TIME_FOR_A_ROW: Duration = Duration::from_secs(20);
/// The number of ways to play the first five moves of chess.
const PERFT_5: u32 = 4_865_609;
const MILLION: f64 = 1e6;
const TEN_HOUSE_RULES: [&str; 10] = [
    "queen-reverses",
    "jack-skips",
    "two-draws-two",
    "eights-wild",
    "red-queens-are-fives",
    "ace-goes-again",
    "the-hat",
    "third-of-a-suit",
    "no-picture-finish",
    "name-spades",
];

/// Moves a second, or how to get what is missing.
type Rate = Result<f64, String>;

/// A row of the table of ratios.
struct Comparison<'a> {
    name: &'a str,
    peer: &'a str,
    measure_ours: &'a dyn Fn() -> Rate,
    measure_peer: &'a dyn Fn() -> Rate,
}

/// What a command prints, if it can be run and succeeds.
fn run(command: &mut Command, input: &str) -> Option<String> {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    child.stdin.take()?.write_all(input.as_bytes()).ok()?;
    let output = child.wait_with_output().ok()?;
    if !output.status.success() {
        return None;
    }
    String::from_utf8(output.stdout).ok()
}

/// A whole run of a command, from starting it to its exit.
struct TimedRun {
    text: String,
    elapsed: Duration,
}

impl TimedRun {
    fn measure(command: &mut Command, input: &str) -> Option<TimedRun> {
        let clock = Instant::now();
        let text = run(command, input)?;
        Some(TimedRun {
            text,
            elapsed: clock.elapsed(),
        })
    }

    /// The rate of a run of perft 5, leaving out `start_up`. A wrong count has no rate.
    fn perft_rate(&self, start_up: Duration) -> Option<f64> {
        if !self.text.contains(&PERFT_5.to_string()) {
            return None;
        }
        let counting = self.elapsed.saturating_sub(start_up);
        Some(f64::from(PERFT_5) / counting.as_secs_f64())
    }
}

/// The rate of random play that `houserules bench` reports.
fn ours(arguments: &str) -> Rate {
    let mut command = Command::new(OURS);
    command.args(["bench", "--json"]).args(arguments.split(' '));
    let text = run(&mut command, "").ok_or("the game does not load")?;

    let figures: Value = serde_json::from_str(&text).map_err(|error| error.to_string())?;
    let moves = figures["moves"].as_f64().ok_or("`bench` gave no moves")?;
    let seconds = figures["seconds"].as_f64().ok_or("`bench` gave no time")?;
    Ok(moves / seconds)
}

/// Times a whole run, so that our starting up counts.
fn our_perft() -> Rate {
    let mut command = Command::new(OURS);
    command.args(["perft", "chess", "5"]);
    let timed = TimedRun::measure(&mut command, "");
    let rate = timed.and_then(|timed| timed.perft_rate(Duration::ZERO));
    rate.ok_or("the count is wrong".into())
}

/// The program times itself, so building and starting it do not count.
fn cozy_chess() -> Rate {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/cozy-chess"));
    command.args(["run", "--release", "--locked", "--example", "random_play"]);
    command.args(["--target-dir", env!("CARGO_TARGET_TMPDIR")]);
    let text = run(&mut command, "");
    let rate = text.and_then(|text| text.trim().parse().ok());
    rate.ok_or("run `cargo build --examples` in benches/cozy-chess, to see why".into())
}

fn open_spiel(game: &str) -> Rate {
    let python = env::var("PYTHON").unwrap_or("python3".into());
    let mut command = Command::new(python);
    command.args(["-", game]);
    let text = run(&mut command, include_str!("open_spiel.py"));
    let rate = text.and_then(|text| text.trim().parse().ok());
    rate.ok_or("`pip install open_spiel`, and set PYTHON if it is not python3's".into())
}

fn fairy_stockfish() -> Rate {
    let remedy = "`apt install fairy-stockfish`";
    for program in ["fairy-stockfish", "/usr/games/fairy-stockfish"] {
        let time = |input| TimedRun::measure(&mut Command::new(program), input);
        // It sets up its tables and its hash first, which is no part of counting.
        let Some(start_up) = time("position startpos\ngo perft 1\nquit\n") else {
            continue;
        };
        let Some(whole) = time("position startpos\ngo perft 5\nquit\n") else {
            continue;
        };
        return whole.perft_rate(start_up.elapsed).ok_or(remedy.into());
    }
    Err(remedy.into())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

impl Comparison<'_> {
    /// Measures the two sides by turns, and gives the row, or how to get what is missing.
    fn measure(&self) -> Result<String, String> {
        let mut our_rates = Vec::new();
        let mut peer_rates = Vec::new();
        let mut ratios = Vec::new();
        let clock = Instant::now();
        while ratios.len() < ROUNDS || clock.elapsed() < MIN_TIME_FOR_A_ROW {
            let our_rate = (self.measure_ours)()?;
            let peer_rate = (self.measure_peer)()?;
            our_rates.push(our_rate);
            peer_rates.push(peer_rate);
            ratios.push(our_rate / peer_rate);
        }

        let Comparison { name, peer, .. } = self;
        let ours = median(our_rates) / MILLION;
        let theirs = median(peer_rates) / MILLION;
        let ratio = median(ratios);
        Ok(format!(
            "| {name} | {ours:.2} | {peer} | {theirs:.2} | {ratio:.2} |"
        ))
    }
}

fn classic_bastardo() -> Rate {
    ours("bastardo --games 2000")
}

fn plain_bartok() -> Rate {
    ours("bartok --set deals=1 --games 5000")
}

fn bartok_with_ten_rules() -> Rate {
    let rules = TEN_HOUSE_RULES.join(" --with ");
    ours(&format!("bartok --set deals=1 --games 2000 --with {rules}"))
}

const COMPARISONS: [Comparison; 8] = [
    Comparison {
        name: "Chess",
        peer: "cozy-chess",
        measure_ours: &|| ours("chess --games 2000"),
        measure_peer: &cozy_chess,
    },
    Comparison {
        name: "Classic BASTARDO",
        peer: "cozy-chess, at chess",
        measure_ours: &classic_bastardo,
        measure_peer: &cozy_chess,
    },
    Comparison {
        name: "Breakthrough",
        peer: "OpenSpiel",
        measure_ours: &|| ours("classics/breakthrough --games 50000"),
        measure_peer: &|| open_spiel("breakthrough"),
    },
    Comparison {
        name: "Connect Four",
        peer: "OpenSpiel",
        measure_ours: &|| ours("classics/connect-four --games 100000"),
        measure_peer: &|| open_spiel("connect_four"),
    },
    Comparison {
        name: "One deal of Bartok",
        peer: "OpenSpiel's crazy_eights",
        measure_ours: &plain_bartok,
        measure_peer: &|| open_spiel("crazy_eights"),
    },
    Comparison {
        name: "Chess perft 5",
        peer: "Fairy-Stockfish",
        measure_ours: &our_perft,
        measure_peer: &fairy_stockfish,
    },
    Comparison {
        name: "Objective BASTARDO",
        peer: "classic BASTARDO",
        measure_ours: &|| ours("bastardo/objective --games 1500"),
        measure_peer: &classic_bastardo,
    },
    Comparison {
        name: "Bartok, ten house rules",
        peer: "plain Bartok",
        measure_ours: &bartok_with_ten_rules,
        measure_peer: &plain_bartok,
    },
];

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
        let rate = ours(&format!("{} --games 300", self.game)).unwrap_or(0.0);
        self.rates.push(rate);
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

fn print_loading_table() -> io::Result<()> {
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

fn main() -> io::Result<()> {
    // Every name contains the empty filter, so with no word given every row is run.
    let filter = env::args().skip(1).find(|word| !word.starts_with('-'));
    let filter = filter.unwrap_or_default().to_lowercase();
    let is_wanted = |name: &str| name.to_lowercase().contains(&filter);

    println!("| Millions a second | Ours | Against | Theirs | Ratio |");
    println!("|---|---|---|---|---|");
    for comparison in COMPARISONS {
        if !is_wanted(comparison.name) {
            continue;
        }
        match comparison.measure() {
            Ok(row) => println!("{row}"),
            Err(remedy) => println!("{} is skipped: {remedy}", comparison.name),
        }
    }

    if is_wanted("loading and growth") {
        print_loading_table()?;
    }
    Ok(())
}
