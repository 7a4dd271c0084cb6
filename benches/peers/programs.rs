//! Runs houserules or a peer once, and gives its rates.

use std::env;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

pub const OURS: &str = env!("CARGO_BIN_EXE_houserules");
const BENCHES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches");
/// The number of ways to play the first five moves of chess.
const PERFT_5: u32 = 4_865_609;

/// How much is done in a second. For perft, a game is a whole count and a move is a leaf.
#[derive(Clone, Copy)]
pub struct Rates {
    pub games: f64,
    pub moves: f64,
}

impl Rates {
    /// The two numbers that a peer prints.
    fn parse(text: &str) -> Option<Rates> {
        let (games, moves) = text.trim().split_once(' ')?;
        Some(Rates {
            games: games.parse().ok()?,
            moves: moves.parse().ok()?,
        })
    }
}

/// The rates, or how to get what is missing.
pub type Measured = Result<Rates, String>;

/// What a command prints, if it can be run and succeeds.
pub fn run(command: &mut Command, input: &str) -> Option<String> {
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

/// What a command prints, and the time from its start to its exit.
fn timed(command: &mut Command, input: &str) -> Option<(String, Duration)> {
    let clock = Instant::now();
    let text = run(command, input)?;
    Some((text, clock.elapsed()))
}

/// Times perft 5, less perft 1, which is all starting up. A wrong count has no rate.
fn perft_rates(run_to_depth: impl Fn(&str) -> Option<(String, Duration)>) -> Option<Rates> {
    let (_, start_up) = run_to_depth("1")?;
    let (text, whole) = run_to_depth("5")?;
    if !text.contains(&PERFT_5.to_string()) {
        return None;
    }
    let seconds = whole.saturating_sub(start_up).as_secs_f64();
    Some(Rates {
        games: 1.0 / seconds,
        moves: f64::from(PERFT_5) / seconds,
    })
}

/// The rates of random play that `houserules bench` reports.
pub fn ours(arguments: &str) -> Measured {
    let mut command = Command::new(OURS);
    command.args(["bench", "--json"]).args(arguments.split(' '));
    let text = run(&mut command, "").ok_or("the game does not load")?;

    let figures: Value = serde_json::from_str(&text).map_err(|error| error.to_string())?;
    let figure = |name: &str| {
        figures[name]
            .as_f64()
            .ok_or(format!("`bench` gave no {name}"))
    };
    let seconds = figure("seconds")?;
    Ok(Rates {
        games: figure("games")? / seconds,
        moves: figure("moves")? / seconds,
    })
}

pub fn our_perft() -> Measured {
    let rates = perft_rates(|depth| timed(Command::new(OURS).args(["perft", "chess", depth]), ""));
    rates.ok_or("the count is wrong".into())
}

/// The processors that a peer is built for.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    /// Any of this kind, as ours is.
    Portable,
    /// Only this one, with every instruction that it has.
    Native,
}

/// The program times itself, so building and starting it do not count.
pub fn cozy_chess(job: &str, target: Target) -> Measured {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(Path::new(BENCHES).join("cozy-chess"));
    command.args(["run", "--release", "--locked", "--example", "peer"]);

    let mut folder = "portable";
    if target == Target::Native {
        folder = "native";
        command.env("RUSTFLAGS", "-C target-cpu=native");
        if cfg!(target_arch = "x86_64") {
            command.args(["--features", "pext"]);
        }
    }
    command.arg("--target-dir");
    command.arg(Path::new(env!("CARGO_TARGET_TMPDIR")).join(folder));

    let rates = run(command.arg(job), "").and_then(|text| Rates::parse(&text));
    rates.ok_or("run `cargo build --examples` in benches/cozy-chess, to see why".into())
}

pub fn open_spiel(game: &str) -> Measured {
    let mut command = Command::new(env::var("PYTHON").unwrap_or("python3".into()));
    command.arg(Path::new(BENCHES).join("open-spiel/rollouts.py"));
    let rates = run(command.arg(game), "").and_then(|text| Rates::parse(&text));
    rates.ok_or("`pip install open_spiel`, and set PYTHON if it is not python3's".into())
}
