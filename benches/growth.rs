//! Runs houserules on inputs of size n and 10n, and prints the ratios: `cargo bench --bench growth`.
//!
//! `cargo bench --bench growth -- lets` runs only the rows whose names have that word. A ratio well
//! over ten shows work that grows faster than the input. Peak memory is known only on Linux.

#[path = "growth/games.rs"]
mod games;
#[path = "growth/sessions.rs"]
mod sessions;

use std::fs::{self, File};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};
use std::{env, io, thread};

use games::Generator;
use sessions::{SESSIONS, run};
use tempfile::TempDir;

const OURS: &str = env!("CARGO_BIN_EXE_houserules");
/// The quickest of this many runs counts, since other work on the machine only ever adds time.
const RUNS: usize = 3;
/// A run is stopped after this long, so that one which explodes does not stop the table.
const LONGEST_RUN: Duration = Duration::from_secs(30);
/// How often a run is looked at. Its memory cannot be asked for once it has ended.
const POLLING_INTERVAL: Duration = Duration::from_millis(1);

/// The commands that between them compile a game for every purpose.
const COMMANDS: [(&str, &str); 4] = [
    ("perft", "perft game.rules 1"),
    ("play", "play game.rules --json"),
    ("bot", "play game.rules --humans none --playouts 2 --seed 1"),
    ("check", "check game.rules"),
];

/// Each of these is a row for each of the commands.
const GAMES: [(&str, usize, Generator); 25] = [
    ("doubling lets", 800, games::doubling_lets),
    ("doubling sets", 800, games::doubling_sets),
    ("doubling lists", 400, games::doubling_lists),
    ("lasting lets", 800, games::lasting_lets),
    ("statements", 2000, games::statements),
    ("long list", 2000, games::long_list),
    ("def versions", 819, games::def_versions),
    ("doubling defs", 300, games::doubling_defs),
    ("procedure chain", 800, games::procedure_chain),
    ("action versions", 100, games::action_versions),
    ("bans", 500, games::bans),
    ("waivers", 100, games::waivers),
    ("insteads", 500, games::insteads),
    ("insteads passing on", 500, games::insteads_passing_on),
    ("whens", 500, games::whens),
    ("shows", 500, games::shows),
    ("own variables", 500, games::own_variables),
    ("afters on act", 30, games::afters_on_act),
    ("bans on act", 30, games::bans_on_act),
    ("waivers on act", 30, games::waivers_on_act),
    ("insteads on act", 30, games::insteads_on_act),
    ("nested cans", 3, games::nested_cans),
    ("bans that ask", 100, games::bans_that_ask),
    ("foreseen turns", 100, games::foreseen_turns),
    ("changes", 500, games::changes),
];

/// One run of the binary, in a folder of its own.
struct Input {
    /// The text of `game.rules`.
    rules: String,
    arguments: Vec<String>,
    /// What is piped to it.
    typed: String,
}

/// A row of the table.
struct Case {
    name: String,
    n: usize,
    input_of_size: Box<dyn Fn(usize) -> Input>,
}

impl Case {
    fn new(name: &str, n: usize, input_of_size: impl Fn(usize) -> Input + 'static) -> Case {
        Case {
            name: name.into(),
            n,
            input_of_size: Box::new(input_of_size),
        }
    }
}

fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for (game, n, generate) in GAMES {
        for (command, arguments) in COMMANDS {
            cases.push(Case::new(&format!("{game}: {command}"), n, move |size| {
                run(&generate(size), arguments, String::new())
            }));
        }
    }
    for (name, n, session) in SESSIONS {
        cases.push(Case::new(name, n, session));
    }
    cases
}

struct Cost {
    seconds: f64,
    megabytes: Option<f64>,
}

/// The most memory that a running process has had.
fn peak_megabytes(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    let kilobytes: f64 = line.split_whitespace().next()?.parse().ok()?;
    Some(kilobytes / 1024.0)
}

fn run_once(input: &Input) -> io::Result<Cost> {
    let dir = TempDir::new()?;
    fs::write(dir.path().join("game.rules"), &input.rules)?;
    let typed = dir.path().join(".typed");
    let errors = dir.path().join(".errors");
    fs::write(&typed, &input.typed)?;

    let clock = Instant::now();
    let mut child = Command::new(OURS)
        .args(&input.arguments)
        .current_dir(dir.path())
        .stdin(File::open(&typed)?)
        .stdout(Stdio::null())
        .stderr(File::create(&errors)?)
        .spawn()?;
    let mut megabytes = None;
    while child.try_wait()?.is_none() {
        if clock.elapsed() > LONGEST_RUN {
            child.kill()?;
            child.wait()?;
            return Err(io::Error::other(format!("stopped after {LONGEST_RUN:?}")));
        }
        megabytes = peak_megabytes(child.id()).or(megabytes);
        thread::sleep(POLLING_INTERVAL);
    }
    let seconds = clock.elapsed().as_secs_f64();

    let status = child.wait()?;
    if !status.success() {
        let said = fs::read_to_string(&errors)?;
        let first_line = said.lines().next().unwrap_or_default();
        return Err(io::Error::other(format!("{status} {first_line}")));
    }
    Ok(Cost { seconds, megabytes })
}

fn least_cost(input: &Input) -> io::Result<Cost> {
    let mut least = run_once(input)?;
    for _ in 1..RUNS {
        let cost = run_once(input)?;
        if cost.seconds < least.seconds {
            least = cost;
        }
    }
    Ok(least)
}

/// The cells of a row after its name and its n.
fn measure(case: &Case) -> io::Result<String> {
    let small = least_cost(&(case.input_of_size)(case.n))?;
    let large = least_cost(&(case.input_of_size)(10 * case.n))?;
    let ratio = large.seconds / small.seconds;
    let time = format!("{:.3} | {:.3} | {ratio:.1}", small.seconds, large.seconds);
    let memory = match (small.megabytes, large.megabytes) {
        (Some(small), Some(large)) => format!("{small:.0} | {large:.0} | {:.1}", large / small),
        _ => "| |".into(),
    };
    Ok(format!("{time} | {memory}"))
}

fn main() -> ExitCode {
    // Cargo passes `--bench` as well as the user's words.
    let words: Vec<_> = env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    println!("| Input | n | Seconds at n | At 10n | Ratio | MB at n | At 10n | Ratio |");
    println!("|---|---|---|---|---|---|---|---|");
    let mut status = ExitCode::SUCCESS;
    for case in cases() {
        if !words.iter().all(|word| case.name.contains(word)) {
            continue;
        }
        match measure(&case) {
            Ok(cells) => println!("| {} | {} | {cells} |", case.name, case.n),
            Err(error) => {
                println!("| {} | {} | {error} |", case.name, case.n);
                status = ExitCode::FAILURE;
            }
        }
    }
    status
}
