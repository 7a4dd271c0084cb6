//! Loads the web table with many games at once: `cargo bench --bench table`.
//!
//! `cargo bench --bench table -- judged` runs only the rows whose names have that word.
//!
//! Half of the tables play Objective BASTARDO, and half Bartok. Each has four sockets, and makes a
//! random move at a fixed rate. A move's time runs from when it was due, so that a slow answer
//! cannot put the next one off, until the last of the four updates has been read. The players share
//! the machine with the server. Memory is the server's peak, and is known only on Linux.

#[path = "table/players.rs"]
mod players;
#[path = "table/server.rs"]
mod server;

use std::sync::Barrier;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{env, thread};

use players::Players;
use server::Server;

const RUN_TIME: Duration = Duration::from_secs(60);

/// The forms that open the tables, in turn.
const GAMES: [&str; 2] = ["game=bastardo/objective", "game=bartok&set.deals=1"];

/// The validator finds fault with this only after it has played many games, so it can be sent again
/// and again.
const JUDGED_RULE: &str =
    "rule upwards \"Only upwards.\" { forbid play if card.rank <= top_card.rank }";

struct Row {
    name: &'static str,
    tables: usize,
    /// The time from one move of a table to its next.
    interval: Duration,
    trouble: Trouble,
}

#[derive(Clone, Copy, PartialEq)]
enum Trouble {
    None,
    /// Another table's rule is being judged all the time.
    Judging,
    /// Every table has been loaded from the database.
    Restart,
}

const ROWS: [Row; 6] = [
    Row {
        name: "200 tables",
        tables: 200,
        interval: Duration::from_secs(1),
        trouble: Trouble::None,
    },
    Row {
        name: "200, while a rule is judged",
        tables: 200,
        interval: Duration::from_secs(1),
        trouble: Trouble::Judging,
    },
    Row {
        name: "200, after a restart",
        tables: 200,
        interval: Duration::from_secs(1),
        trouble: Trouble::Restart,
    },
    Row {
        name: "200, four moves a second",
        tables: 200,
        interval: Duration::from_millis(250),
        trouble: Trouble::None,
    },
    Row {
        name: "2,000 tables",
        tables: 2000,
        interval: Duration::from_secs(1),
        trouble: Trouble::None,
    },
    Row {
        name: "2,000, a move in four seconds",
        tables: 2000,
        interval: Duration::from_secs(4),
        trouble: Trouble::None,
    },
];

fn main() {
    raise_file_limit();
    let wanted: Vec<String> = env::args()
        .skip(1)
        .filter(|word| !word.starts_with("--"))
        .collect();
    println!("| Load | Moves | Median, in ms | 99th percentile | Worst | MB |");
    println!("|---|---|---|---|---|---|");
    for row in ROWS {
        if wanted.iter().all(|word| row.name.contains(word)) {
            run(&row);
        }
    }
}

fn run(row: &Row) {
    let mut server = Server::start();
    let tables: Vec<_> = (0..row.tables)
        .map(|index| server.open_table(GAMES[index % 2]))
        .collect();
    if row.trouble == Trouble::Restart {
        server.restart();
    }

    let seated = Barrier::new(row.tables);
    let is_done = AtomicBool::new(false);
    let mut times = Vec::new();
    thread::scope(|scope| {
        if row.trouble == Trouble::Judging {
            scope.spawn(|| {
                while !is_done.load(Ordering::Relaxed) {
                    server.have_refused(JUDGED_RULE);
                }
            });
        }
        let mut threads = Vec::new();
        for (index, seats) in tables.iter().enumerate() {
            // They come one by one, since a flood of connections would overflow the system's queue.
            let mut players = Players::seat(seats, index as u64);
            let seated = &seated;
            threads.push(scope.spawn(move || {
                seated.wait();
                play(&mut players, row, index)
            }));
        }
        for thread in threads {
            times.extend(thread.join().expect("a table should play to the end"));
        }
        is_done.store(true, Ordering::Relaxed);
    });

    times.sort();
    let milliseconds = |share: f64| {
        let index = ((times.len() - 1) as f64 * share).round() as usize;
        format!("{:.1}", times[index].as_secs_f64() * 1000.0)
    };
    let memory = server
        .peak_megabytes()
        .map_or("?".into(), |size| size.to_string());
    let [median, slow, worst] = [0.5, 0.99, 1.0].map(milliseconds);
    println!(
        "| {} | {} | {median} | {slow} | {worst} | {memory} |",
        row.name,
        times.len()
    );
}

/// The tables' moves are spread evenly over each interval.
fn play(players: &mut Players, row: &Row, index: usize) -> Vec<Duration> {
    let start = Instant::now() + Duration::from_secs(2);
    let mut due = start + row.interval * index as u32 / row.tables as u32;
    let mut times = Vec::new();
    while due < start + RUN_TIME {
        thread::sleep(due.saturating_duration_since(Instant::now()));
        players.make_a_move();
        times.push(due.elapsed());
        players.start_again_if_over();
        due += row.interval;
    }
    times
}

fn raise_file_limit() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, getrlimit, setrlimit};
        let mut limit = getrlimit(Resource::Nofile);
        limit.current = limit.maximum;
        setrlimit(Resource::Nofile, limit).expect("the soft limit can be raised to the hard one");
    }
}
