//! Each limit, at its edge and far past it. The caps on memory and processor time are there to stop a runaway.
#![cfg(unix)]

use crate::binary::{Desk, Outcome};

const MIB: usize = 1 << 20;

fn capped(desk: &Desk, arguments: &str, input: &str) -> Outcome {
    desk.shell(
        &format!("ulimit -v 4194304; ulimit -t 120; exec \"$0\" {arguments}"),
        input,
    )
}

fn assert_refused(outcome: &Outcome, limit: &str) {
    assert!(
        outcome.status == 1 && outcome.text.replace("\n  │ ", " ").contains(limit),
        "{limit}: {outcome}"
    );
}

/// `rules` makes a game of a given size, of which two moves are played.
fn try_sizes(limit: &str, most: usize, far: usize, rules: impl Fn(&Desk, usize) -> String) {
    let outcome = |size| {
        let desk = Desk::new();
        capped(
            desk.write("big.rules", rules(&desk, size)),
            "perft big.rules 2",
            "",
        )
    };
    let within = outcome(most);
    assert_eq!(within.status, 0, "{limit}: {within}");
    [most + 1, far]
        .into_iter()
        .for_each(|size| assert_refused(&outcome(size), limit));
}

fn pirates(condition: &str, more: &str) -> String {
    format!("use pirates\n{more}\nrule odd \"Odd.\" {{ forbid move if {condition} }}\n")
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

#[test]
fn a_file_and_a_line() {
    try_sizes("limit of 1 MiB", MIB, 64 * MIB, |_, size| {
        format!("use pirates\n{}", "// a remark\n".repeat(size / 12))[..size].into()
    });
    try_sizes("limit of 10000 characters", 10_000, 400_000, |_, size| {
        format!("use pirates\n//{}\n", "é".repeat(size - 2))
    });
    let line = |size: usize| format!("c2c3;{};c6c5\n", " ".repeat(size - 10));
    assert_eq!(
        capped(&Desk::new(), "play pirates --humans all", &line(10_000)).status,
        0
    );
    assert_refused(
        &capped(&Desk::new(), "play pirates --humans all", &line(50 * MIB)),
        "limit of 10000 characters",
    );
}

#[test]
fn files_in_one_game() {
    // std/core is one of them.
    try_sizes("limit of 256 files", 256, 3000, |desk, size| {
        (2..size).for_each(|number| {
            _ = desk.write(
                &format!("f{number}.rules"),
                if number > 2 {
                    format!("use f{}", number - 1)
                } else {
                    String::new()
                },
            )
        });
        format!("use f{}\nplayers 2\naction wait {{}}\n", size - 1)
    });
}

#[test]
fn nesting() {
    let limit = "deeper than the limit of 64";
    try_sizes(limit, 64, 4000, |_, size| {
        pirates(
            "x == 2",
            &format!("def x = {}1{}", "(".repeat(size), ")".repeat(size)),
        )
    });
    try_sizes(limit, 64, 2000, |_, size| {
        pirates(
            "x == 2",
            &format!("def x = quiet_turns{}", " + 1".repeat(size)),
        )
    });
    try_sizes(limit, 64, 2000, |_, size| {
        pirates("x", &format!("def x = {}no", "not ".repeat(size)))
    });
    try_sizes(limit, 64, 40_000, |_, size| {
        pirates(
            "no",
            &format!(
                "action wait {{\n{}{}",
                "if quiet_turns > 0 {\n".repeat(size - 1),
                "}\n".repeat(size)
            ),
        )
    });
}

#[test]
fn calls_within_each_other() {
    try_sizes("limit of 64 definitions", 64, 20_000, |_, size| {
        let deep = |next: usize| format!("{}a{next}{}", "(".repeat(30), " + 1)".repeat(30));
        let value = |next| {
            if next == size {
                "quiet_turns".into()
            } else if size < 100 {
                deep(next)
            } else {
                format!("a{next}")
            }
        };
        pirates(
            "a0 == 2",
            &lines(size, |number| {
                format!("def a{number} = {}", value(number + 1))
            }),
        )
    });
    // A call that is compiled away does not count, so this edge is not sharp.
    let diving = |depth: usize| {
        let rules = format!(
            "players 2\nvar n = 0\nto dive {{\n n += 1\n if n < {depth} {{ dive }}\n n -= 1\n}}\naction go {{ dive }}\n"
        );
        capped(
            Desk::new().write("big.rules", rules),
            "play big.rules --humans all",
            "go\n",
        )
    };
    assert_eq!(diving(63).status, 0);
    [70, 1_000_000]
        .into_iter()
        .for_each(|depth| assert_refused(&diving(depth), "limit of 64 calls"));
}

#[test]
fn seats_cells_pieces_and_cards() {
    try_sizes("limit of 16 seats", 16, 2_000_000_000, |_, size| {
        format!("players {size}\naction wait {{}}\n")
    });
    try_sizes("limit of 512 cells", 512, 400_000, |_, size| {
        let rows = lines(size.div_ceil(32), |row| {
            String::from_iter(
                (0..32).map(|column| if row * 32 + column < size { '.' } else { '-' }),
            )
        });
        format!("players 2\nboard {{\n{rows}}}\naction point(cell) {{}}\n")
    });
    try_sizes("the limit is 1024", 1024, 2_000_000_000, |_, size| {
        format!(
            "players 2\npiece Stone \"S\"\nzone pile of piece\naction add {{ repeat {size} {{ make(Stone, me, pile) }} }}\n"
        )
    });
    try_sizes("limit of 1024 cards", 1024, 2_000_000_000, |_, size| {
        format!(
            "players 2\nenum face {{ one }}\ncards pack = {size} of one\nzone deck of card = cards\naction mix {{ shuffle deck }}\n"
        )
    });
}

#[test]
fn cells_far_up_a_board_of_gaps() {
    let board = format!("..R\n...\n{}", "---\n".repeat(330));
    let rules = format!("use std/chessmen\nplayers white, black\nboard {{\nr--\n{board}}}\n");
    assert_eq!(
        capped(
            Desk::new().write("big.rules", rules),
            "perft big.rules 1",
            ""
        )
        .text,
        "3\n"
    );
}

#[test]
fn long_texts_and_many_versions() {
    let desk = Desk::new();
    desk.write(
        "big.rules",
        "players 2\nvar t = \"x\"\naction add { repeat 400 { t += \"y\" } }\naction double { repeat 100 { t += t } }\n",
    );
    let answers = capped(&desk, "play big.rules --json", "add\ndouble\n").json_lines();
    assert_eq!(
        answers[1]["variables"]["t"],
        format!("x{}", "y".repeat(400))
    );
    assert!(
        answers[2]["variables"]["t"]
            .as_str()
            .unwrap()
            .ends_with('…')
    );
    desk.write(
        "big.rules",
        pirates(
            "d < 0",
            &format!(
                "def d = quiet_turns\n{}",
                "replace def d = previous + 1\n".repeat(30_000)
            ),
        ),
    );
    assert_refused(
        &capped(&desk, "perft big.rules 1", ""),
        "limit of 8192 versions",
    );
}

#[test]
fn instructions() {
    let (desk, limit) = (Desk::new(), "limit of 10 million instructions");
    let spinning = |times: usize| {
        format!(
            "players 2\nvar n = 0\naction go {{}}\nrule spin \"Spin.\" {{ after go {{ repeat {times} {{ n = 1 - n }} }} }}\n"
        )
    };
    assert_eq!(
        capped(
            desk.write("big.rules", spinning(2_000_000)),
            "perft big.rules 2",
            ""
        )
        .status,
        0
    );
    let outcome = capped(
        desk.write("big.rules", spinning(2_000_000_000)),
        "perft big.rules 2",
        "",
    );
    [limit, "in the rule `spin`"]
        .into_iter()
        .for_each(|words| assert_refused(&outcome, words));

    let picking = |picks: &str| {
        format!(
            "players 2\nboard {{\n{}}}\naction go({picks}) {{}}\n",
            lines(16, |_| ".".repeat(32))
        )
    };
    assert_eq!(
        capped(
            desk.write("big.rules", picking("a in cells, b in cells")),
            "perft big.rules 1",
            ""
        )
        .text,
        "262144\n"
    );
    for picks in ["a in cells, b in cells, c in cells", "a in 1..2000000000"] {
        assert_refused(
            &capped(
                desk.write("big.rules", picking(picks)),
                "play big.rules",
                "",
            ),
            limit,
        );
    }
}

#[test]
fn moves_by_bots_alone() {
    let played = |length: usize| {
        let rules = format!(
            "players 2\nvar n = 0\naction go {{ n += 1 }}\nrule last \"Last.\" {{ when n == {length} {{ win me }} }}\n"
        );
        capped(
            Desk::new().write("long.rules", rules),
            "playtest long.rules --games 2 --json",
            "",
        )
        .json_lines()
        .remove(0)
    };
    assert_eq!(
        [10_000, 10_001, 2_000_000_000].map(|length| played(length)["unfinished"]["count"].clone()),
        [0, 2, 2]
    );
}

#[test]
fn a_saved_game() {
    let (desk, remarks) = (Desk::new(), "// a remark\n".repeat(MIB / 13));
    let saved = |files: usize| {
        (0..files).for_each(|number| _ = desk.write(&format!("f{number}.rules"), &remarks));
        desk.write(
            "big.rules",
            format!(
                "use pirates\n{}",
                lines(files, |number| format!("use f{number}"))
            ),
        );
        capped(
            &desk,
            "play big.rules --humans all",
            "c2c3\n:save big.ron\n",
        )
    };
    assert_eq!(saved(17).status, 0);
    assert_refused(&saved(18), "limit of 16 MiB");
    assert!(desk.read("big.ron").len() > 15 * MIB);
    assert_eq!(
        capped(&desk, "play --load big.ron --humans all", "c6c5\n").status,
        0
    );
    assert_refused(
        &capped(&desk, "play --load /dev/zero", ""),
        "limit of 16 MiB",
    );
}

/// Each of these once took time that grew as the square of the file.
#[test]
fn large_files_load() {
    let versions = lines(8000, |number| {
        format!("replace def x = {number} if quiet_turns == {number}")
    });
    let actions = lines(8000, |number| format!("action a{number} {{}}"));
    for rules in [
        pirates("no", &format!("def x = 0\n{versions}")),
        format!("players 2\n{actions}"),
    ] {
        let outcome = capped(
            Desk::new().write("big.rules", rules),
            "play big.rules --json",
            "",
        );
        assert_eq!(outcome.json_lines()[0]["ok"], true);
    }
}
