//! Each limit, at its edge and far past it.
#![cfg(unix)]

use crate::binary::{RunOutput, TestDir};

const MIB: usize = 1 << 20;

/// Runs the binary under caps on memory and processor time, which are there to stop a runaway.
fn run_capped(dir: &TestDir, arguments: &str, input: &str) -> RunOutput {
    let script = format!("ulimit -v 4194304; ulimit -t 120; exec \"$0\" {arguments}");
    dir.shell(&script, input)
}

/// Runs the binary under the caps, in a new folder where `big.rules` holds these rules.
pub fn run_rules(rules: &str, arguments: &str, input: &str) -> RunOutput {
    run_capped(&TestDir::with_file("big.rules", rules), arguments, input)
}

#[track_caller]
pub fn assert_refused(output: &RunOutput, limit: &str) {
    assert_eq!(output.status, 1, "{limit}: {output}");
    assert!(output.unwrapped_text().contains(limit), "{limit}: {output}");
}

/// Plays two moves of a game of the largest size allowed, and expects larger games to be refused.
///
/// `make_rules` gives the main file of a game of some size, and may write others to the folder.
fn try_sizes(
    limit: &str,
    largest: usize,
    far_past: usize,
    make_rules: impl Fn(&TestDir, usize) -> String,
) {
    let run_size = |size| {
        let dir = TestDir::new();
        dir.write("big.rules", make_rules(&dir, size));
        run_capped(&dir, "perft big.rules 2", "")
    };
    let within = run_size(largest);
    assert_eq!(within.status, 0, "{limit}: {within}");
    assert_refused(&run_size(largest + 1), limit);
    assert_refused(&run_size(far_past), limit);
}

/// Pirates with more declarations, and a ban on moving under a condition.
fn pirates_with_ban(condition: &str, more: &str) -> String {
    format!(
        "\
use pirates
{more}
rule odd \"Odd.\" {{ forbid move if {condition} }}
"
    )
}

/// That many lines, each made from its index.
fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

#[test]
fn a_file_and_a_line() {
    try_sizes("limit of 1 MiB", MIB, 64 * MIB, |_, size| {
        let remark = "// a remark\n";
        let mut rules = format!("use pirates\n{}", remark.repeat(size / remark.len()));
        rules.truncate(size);
        rules
    });
    try_sizes("limit of 10000 characters", 10_000, 400_000, |_, size| {
        format!("use pirates\n//{}\n", "é".repeat(size - 2))
    });

    let type_line = |size: usize| {
        let line = format!("c2c3;{};c6c5\n", " ".repeat(size - 10));
        run_capped(&TestDir::new(), "play pirates --humans all", &line)
    };
    type_line(10_000).assert_status(0);
    assert_refused(&type_line(50 * MIB), "limit of 10000 characters");
}

#[test]
fn files_in_one_game() {
    // The main file and std/core are two of the files, and the rest use each other in a chain.
    try_sizes("limit of 256 files", 256, 3000, |dir, size| {
        dir.write("f2.rules", "");
        for number in 3..size {
            dir.write(&format!("f{number}.rules"), format!("use f{}", number - 1));
        }
        format!("use f{}\nplayers 2\naction wait {{}}\n", size - 1)
    });
}

#[test]
fn nesting() {
    let limit = "deeper than the limit of 64";
    try_sizes(limit, 64, 4000, |_, size| {
        let brackets = format!("def x = {}1{}", "(".repeat(size), ")".repeat(size));
        pirates_with_ban("x == 2", &brackets)
    });
    try_sizes(limit, 64, 2000, |_, size| {
        let sum = format!("def x = quiet_turns{}", " + 1".repeat(size));
        pirates_with_ban("x == 2", &sum)
    });
    try_sizes(limit, 64, 2000, |_, size| {
        let negations = format!("def x = {}no", "not ".repeat(size));
        pirates_with_ban("x", &negations)
    });
    try_sizes(limit, 64, 40_000, |_, size| {
        let openings = "if quiet_turns > 0 {\n".repeat(size - 1);
        let closings = "}\n".repeat(size);
        pirates_with_ban("no", &format!("action wait {{\n{openings}{closings}"))
    });
}

/// One definition in a chain of `length`, each of which uses the next.
fn chained_definition(index: usize, length: usize) -> String {
    let next = index + 1;
    let value = if next == length {
        "quiet_turns".into()
    } else if length < 100 {
        // Near the limit, each definition is deeply nested as well.
        format!("{}a{next}{}", "(".repeat(30), " + 1)".repeat(30))
    } else {
        format!("a{next}")
    };
    format!("def a{index} = {value}")
}

#[test]
fn calls_within_each_other() {
    try_sizes("limit of 64 definitions", 64, 20_000, |_, size| {
        let definitions = lines(size, |index| chained_definition(index, size));
        pirates_with_ban("a0 == 2", &definitions)
    });

    // A call that is compiled away does not count, so this edge is not sharp.
    dive(4000).assert_status(0);
    assert_refused(&dive(4200), "limit of 4096 calls");
    assert_refused(&dive(1_000_000), "limit of 4096 calls");
}

/// Plays a move whose procedure calls itself to that depth.
fn dive(depth: usize) -> RunOutput {
    let rules = format!(
        "\
players 2
var n = 0
to dive {{
 n += 1
 if n < {depth} {{ dive }}
 n -= 1
}}
action go {{ dive }}
"
    );
    run_rules(&rules, "play big.rules --humans all", "go\n")
}

/// The rows of a board that has that many cells, with gaps to fill its last row.
fn board_rows(cells: usize) -> String {
    const WIDTH: usize = 32;
    lines(cells.div_ceil(WIDTH), |row| {
        let in_row = WIDTH.min(cells - row * WIDTH);
        ".".repeat(in_row) + &"-".repeat(WIDTH - in_row)
    })
}

#[test]
fn seats_cells_pieces_and_cards() {
    try_sizes("limit of 16 seats", 16, 2_000_000_000, |_, size| {
        format!("players {size}\naction wait {{}}\n")
    });
    try_sizes("limit of 512 cells", 512, 400_000, |_, size| {
        let rows = board_rows(size);
        format!("players 2\nboard {{\n{rows}}}\naction point(cell) {{}}\n")
    });
    try_sizes("the limit is 1024", 1024, 2_000_000_000, |_, size| {
        format!(
            "\
players 2
piece Stone \"S\"
zone pile of piece
action add {{ repeat {size} {{ make(Stone, me, pile) }} }}
"
        )
    });
    try_sizes("limit of 1024 cards", 1024, 2_000_000_000, |_, size| {
        format!(
            "\
players 2
enum face {{ one }}
cards pack = {size} of one
zone deck of card = cards
action mix {{ shuffle deck }}
"
        )
    });
}

#[test]
fn cells_far_up_a_board_of_gaps() {
    let board = format!("..R\n...\n{}", "---\n".repeat(330));
    let rules = format!("use std/chessmen\nplayers white, black\nboard {{\nr--\n{board}}}\n");
    assert_eq!(run_rules(&rules, "perft big.rules 1", "").text, "3\n");
}

#[test]
fn long_texts_and_many_versions() {
    let rules = "\
players 2
var t = \"x\"
action add { repeat 400 { t += \"y\" } }
action double { repeat 100 { t += t } }
";
    let answers = run_rules(rules, "play big.rules --json", "add\ndouble\n").json_lines();
    let added = answers[1]["variables"]["t"].as_str().unwrap();
    assert_eq!(added, format!("x{}", "y".repeat(400)));
    let doubled = answers[2]["variables"]["t"].as_str().unwrap();
    assert!(doubled.ends_with('…'));

    let versions = "replace def d = previous + 1\n".repeat(30_000);
    let rules = pirates_with_ban("d < 0", &format!("def d = quiet_turns\n{versions}"));
    let output = run_rules(&rules, "perft big.rules 1", "");
    assert_refused(&output, "limit of 8192 versions");
}

/// A game in which each move is followed by a loop that runs that many times.
fn spinning_game(times: usize) -> String {
    format!(
        "\
players 2
var n = 0
action go {{}}
rule spin \"Spin.\" {{ after go {{ repeat {times} {{ n = 1 - n }} }} }}
"
    )
}

/// A game on the largest board, whose one action has these parameters.
fn picking_game(picks: &str) -> String {
    let rows = board_rows(512);
    format!("players 2\nboard {{\n{rows}}}\naction go({picks}) {{}}\n")
}

#[test]
fn instructions() {
    let limit = "limit of 10 million instructions";
    run_rules(&spinning_game(2_000_000), "perft big.rules 2", "").assert_status(0);
    let output = run_rules(&spinning_game(2_000_000_000), "perft big.rules 2", "");
    assert_refused(&output, limit);
    assert_refused(&output, "in the rule `spin`");

    let pairs = picking_game("a in cells, b in cells");
    assert_eq!(run_rules(&pairs, "perft big.rules 1", "").text, "262144\n");
    for picks in [
        "a in cells, b in cells, c in cells",
        "a in 1..2000000000, b in 1..a",
    ] {
        let output = run_rules(&picking_game(picks), "play big.rules", "");
        assert_refused(&output, limit);
    }
}

/// How many of two games a playtest leaves unfinished, if each takes that many moves.
fn count_unfinished(length: usize) -> u64 {
    let rules = format!(
        "\
players 2
var n = 0
action go {{ n += 1 }}
rule last \"Last.\" {{ when n == {length} {{ win me }} }}
"
    );
    let dir = TestDir::with_file("long.rules", rules);
    let report = run_capped(
        &dir,
        "playtest long.rules --games 2 --bots greedy --quick --json",
        "",
    )
    .first_json();
    report["unfinished"]["count"].as_u64().unwrap()
}

#[test]
fn moves_by_bots_alone() {
    assert_eq!(count_unfinished(10_000), 0);
    assert_eq!(count_unfinished(10_001), 2);
    assert_eq!(count_unfinished(2_000_000_000), 2);
}

/// Saves a game in which that many announcements have been made, each of nearly 10,000 characters.
fn save_with_announcements(dir: &TestDir, count: usize) -> RunOutput {
    let speech = "la".repeat(4950);
    let sing = format!("action sing {{ repeat {count} {{ announce(\"{speech}\", to: p2) }} }}");
    dir.write("big.rules", format!("players 2\n{sing}"));
    let command = "play big.rules --json --as p1";
    dir.run_line(command, "sing\n:save big.ron\n")
}

#[test]
fn a_saved_game() {
    let dir = TestDir::new();
    assert_eq!(
        save_with_announcements(&dir, 2000).json_lines()[2]["ok"],
        true
    );
    save_with_announcements(&dir, 14_000).assert_contains("limit of 128 MiB");
    assert!((17 * MIB..32 * MIB).contains(&dir.read("big.ron").len()));

    run_capped(&dir, "play --load big.ron --json --as p1", "").assert_status(0);
    let endless = run_capped(&dir, "play --load /dev/zero", "");
    assert_refused(&endless, "limit of 128 MiB");
}

/// The time that these take to load must not grow as the square of the file.
#[test]
fn large_files_load() {
    let versions = lines(8000, |number| {
        format!("replace def x = {number} if quiet_turns == {number}")
    });
    let many_versions = pirates_with_ban("no", &format!("def x = 0\n{versions}"));
    let actions = lines(8000, |number| format!("action a{number} {{}}"));
    let many_actions = format!("players 2\n{actions}");
    for rules in [many_versions, many_actions] {
        let output = run_rules(&rules, "play big.rules --json", "");
        assert_eq!(output.first_json()["ok"], true);
    }
}
