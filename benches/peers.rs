//! Runs houserules and each peer in turn on one thread, and prints the ratios: `cargo bench`.
//!
//! `cargo bench -- chess` runs only the rows whose names have that word. `PYTHON` names the Python that has OpenSpiel.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use cozy_chess::{Board, GameStatus};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

const OURS: &str = env!("CARGO_BIN_EXE_houserules");
const ROUNDS: usize = 15;
/// Many short pairs cancel the machine's drift better than a few long ones.
const LEAST_FOR_A_ROW: Duration = Duration::from_secs(20);
const PERFT_5: f64 = 4_865_609.0;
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

/// A rate, or how to get what is missing.
type Rate = Result<f64, String>;
type Row<'a> = (&'a str, &'a str, &'a dyn Fn() -> Rate, &'a dyn Fn() -> Rate);

fn output(command: &mut Command, input: &str) -> Option<String> {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    child.stdin.take()?.write_all(input.as_bytes()).ok()?;
    let output = child
        .wait_with_output()
        .ok()
        .filter(|output| output.status.success())?;
    String::from_utf8(output.stdout).ok()
}

fn ours(arguments: &str) -> Rate {
    let text = output(
        Command::new(OURS)
            .args(["bench", "--json"])
            .args(arguments.split(' ')),
        "",
    )
    .ok_or("the game does not load")?;
    let figures: serde_json::Value =
        serde_json::from_str(&text).map_err(|error| error.to_string())?;
    Ok(figures["moves"].as_f64().unwrap_or(0.0) / figures["seconds"].as_f64().unwrap_or(1.0))
}

/// Whole runs, so that starting up counts on both sides.
fn perft(command: &mut Command, input: &str) -> Option<f64> {
    let clock = Instant::now();
    output(command, input)?
        .contains("4865609")
        .then(|| PERFT_5 / clock.elapsed().as_secs_f64())
}

/// Each move is drawn from the full list. It plays on where ours stops for repetition or dead material.
fn cozy_chess() -> Rate {
    let (mut dice, mut moves, mut made, clock) =
        (Pcg32::new(1, 1), Vec::new(), 0u64, Instant::now());
    for _ in 0..5000 {
        let mut board = Board::default();
        while board.halfmove_clock() < 100 {
            moves.clear();
            board.generate_moves(|of_a_piece| {
                moves.extend(of_a_piece);
                false
            });
            let Some(&chosen) =
                moves.get(((u64::from(dice.next_u32()) * moves.len() as u64) >> 32) as usize)
            else {
                break;
            };
            board.play_unchecked(chosen);
            made += 1;
        }
        assert_ne!(board.status(), GameStatus::Ongoing);
    }
    Ok(made as f64 / clock.elapsed().as_secs_f64())
}

fn open_spiel(game: &str) -> Rate {
    let python = std::env::var("PYTHON").unwrap_or("python3".into());
    let text = output(
        Command::new(python).args(["-", game]),
        include_str!("open_spiel.py"),
    );
    text.and_then(|text| text.trim().parse().ok())
        .ok_or("`pip install open_spiel`, and set PYTHON if it is not python3's".into())
}

fn fairy_stockfish() -> Rate {
    let mut places = ["fairy-stockfish", "/usr/games/fairy-stockfish"].into_iter();
    let text = places.find_map(|program| {
        // It sets up its tables and its hash first, which is no part of counting.
        let run = |input| {
            Some(Instant::now())
                .zip(output(&mut Command::new(program), input))
                .map(|(clock, text)| (clock.elapsed(), text))
        };
        run("position startpos\ngo perft 1\nquit\n")
            .zip(run("position startpos\ngo perft 5\nquit\n"))
    });
    let rate = text
        .filter(|(_, (_, text))| text.contains("4865609"))
        .map(|((idle, _), (whole, _))| PERFT_5 / whole.saturating_sub(idle).as_secs_f64());
    rate.ok_or("`apt install fairy-stockfish`".into())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn compare(&(name, peer, one, other): &Row) -> Result<String, String> {
    let clock = Instant::now();
    let rounds = (0..).take_while(|&round| round < ROUNDS || clock.elapsed() < LEAST_FOR_A_ROW);
    let pairs = rounds
        .map(|_| Ok((one()?, other()?)))
        .collect::<Result<Vec<_>, String>>()?;
    let [ours, theirs, ratio] = [
        |&(a, _): &(f64, f64)| a / 1e6,
        |&(_, b): &(f64, f64)| b / 1e6,
        |&(a, b): &(f64, f64)| a / b,
    ]
    .map(|part| median(pairs.iter().map(part).collect()));
    Ok(format!(
        "| {name} | {ours:.2} | {peer} | {theirs:.2} | {ratio:.2} |"
    ))
}

/// Pirates under that many more rules, and chessmen on the widest board.
fn grown_games(folder: &std::path::Path) -> std::io::Result<Vec<String>> {
    let rule = |n: usize| {
        format!(
            "rule extra_{n} \"Count.\" {{\n  var seen = 0\n  after move if to in row({}) {{ seen += 1 }}\n}}\n",
            n % 7 + 1
        )
    };
    let wide = format!(
        "{}{}\n{}\n",
        format!("{}\n", ". ".repeat(32)).repeat(14),
        "P ".repeat(32),
        "R N B Q K B N R ".repeat(4)
    );
    let texts = [
        (
            "ten-times-the-rules",
            format!("use pirates\n{}", String::from_iter((0..72).map(rule))),
        ),
        (
            "512-cells",
            format!(
                "use pirates\nreplace board {{\n{}}}\n",
                wide.replace('Q', "M")
            ),
        ),
    ];
    let write = |(name, text): (&str, String)| {
        let path = folder.join(name).with_extension("rules");
        std::fs::write(&path, text).map(|()| path.display().to_string())
    };
    texts.into_iter().map(write).collect()
}

/// In milliseconds: a whole run that starts the program, loads the game and shows its first position.
fn loading(game: &str) -> f64 {
    let clock = Instant::now();
    output(Command::new(OURS).args(["play", game, "--json"]), "");
    1000.0 * clock.elapsed().as_secs_f64()
}

fn main() -> std::io::Result<()> {
    let wanted = std::env::args()
        .skip(1)
        .find(|word| !word.starts_with('-'))
        .unwrap_or_default()
        .to_lowercase();
    let is_wanted = |name: &str| name.to_lowercase().contains(&wanted);
    let (classic, bartok) = (
        || ours("bastardo --games 2000"),
        || ours("bartok --set deals=1 --games 5000"),
    );
    let ten_rules = format!(
        "bartok --set deals=1 --games 2000 --with {}",
        TEN_HOUSE_RULES.join(" --with ")
    );
    let our_perft = || {
        perft(Command::new(OURS).args(["perft", "chess", "5"]), "")
            .ok_or("the count is wrong".to_string())
    };
    let rows: [Row; 8] = [
        (
            "Chess",
            "cozy-chess",
            &|| ours("chess --games 2000"),
            &cozy_chess,
        ),
        (
            "Classic BASTARDO",
            "cozy-chess, at chess",
            &classic,
            &cozy_chess,
        ),
        (
            "Breakthrough",
            "OpenSpiel",
            &|| ours("classics/breakthrough --games 50000"),
            &|| open_spiel("breakthrough"),
        ),
        (
            "Connect Four",
            "OpenSpiel",
            &|| ours("classics/connect-four --games 100000"),
            &|| open_spiel("connect_four"),
        ),
        (
            "One deal of Bartok",
            "OpenSpiel's crazy_eights",
            &bartok,
            &|| open_spiel("crazy_eights"),
        ),
        (
            "Chess perft 5",
            "Fairy-Stockfish",
            &our_perft,
            &fairy_stockfish,
        ),
        (
            "Objective BASTARDO",
            "classic BASTARDO",
            &|| ours("bastardo/objective --games 1500"),
            &classic,
        ),
        (
            "Bartok, ten house rules",
            "plain Bartok",
            &|| ours(&ten_rules),
            &bartok,
        ),
    ];
    println!("| Millions a second | Ours | Against | Theirs | Ratio |\n|---|---|---|---|---|");
    for row in rows.iter().filter(|(name, ..)| is_wanted(name)) {
        println!(
            "{}",
            compare(row).unwrap_or_else(|remedy| format!("{} is skipped: {remedy}", row.0))
        );
    }
    if is_wanted("loading and growth") {
        let (folder, listed) = (
            tempfile::tempdir()?,
            output(Command::new(OURS).arg("games"), "").unwrap_or_default(),
        );
        let bundled = listed
            .lines()
            .filter_map(|line| line.split(' ').next())
            .filter(|name| !name.contains("/house/"));
        let games = Vec::from_iter(bundled.map(String::from).chain(grown_games(folder.path())?));
        let once = |game: &String| {
            (
                loading(game),
                ours(&format!("{game} --games 300")).unwrap_or(0.0) / 1e6,
            )
        };
        // Each round goes through them all, so that a slow spell of the machine falls on all alike.
        let rounds = Vec::from_iter((0..ROUNDS).map(|_| Vec::from_iter(games.iter().map(once))));
        println!(
            "\n| Game | Loading in ms: least | median | Millions of moves a second |\n|---|---|---|---|"
        );
        for (at, game) in games.iter().enumerate() {
            let (times, rates): (Vec<_>, Vec<_>) = rounds.iter().map(|round| round[at]).unzip();
            let name = game
                .trim_start_matches(&*folder.path().to_string_lossy())
                .trim_start_matches('/');
            let least = times.iter().copied().fold(f64::MAX, f64::min);
            println!(
                "| {name} | {least:.0} | {:.0} | {:.2} |",
                median(times),
                median(rates)
            );
        }
    }
    Ok(())
}
