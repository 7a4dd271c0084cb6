//! The commands that answer and stop.

use crate::binary::{Desk, project, run, snapshot, words};

fn shown(lines: &[&str]) -> String {
    lines
        .iter()
        .map(|line| format!("$ houserules {line}\n{}\n\n", run(&words(line))))
        .collect()
}

#[test]
fn games() {
    snapshot("commands", "games", &shown(&["games"]));
}

#[test]
fn rulebooks() {
    for game in [
        "bastardo",
        "bastardo/objective",
        "pirates",
        "chess",
        "bartok",
    ] {
        snapshot(
            "commands",
            &format!("rules-{}", game.replace('/', "-")),
            &run(&["rules", game]).text,
        );
    }
}

/// A variant can drop any one rule of a bundled game.
#[test]
fn any_rule_can_be_repealed() {
    for game in ["chess", "bastardo", "pirates"] {
        let book = run(&["rules", game]).text;
        let lines = book.split("Rules, oldest first\n").nth(1).unwrap().lines();
        for rule in lines
            .filter(|line| !line.starts_with("   "))
            .filter_map(|line| line.split_whitespace().next())
        {
            let outcome = Desk::new()
                .write("less.rules", format!("use {game}\nrepeal {rule}"))
                .run(&["perft", "less.rules", "1"], "");
            assert_eq!(outcome.status, 0, "{game} without {rule}: {outcome}");
        }
    }
}

#[test]
fn perft() {
    let lines = [
        "perft pirates 2 --divide",
        "perft chess 0",
        "perft chess 2 --moves \"f2f3; e7e5; g2g4; d8h4\"",
        "perft bastardo 2 --moves \"shadow: resign\"",
    ];
    snapshot("commands", "perft", &shown(&lines));
}

#[test]
fn mistaken_arguments() {
    let lines = [
        "play chss",
        "play missing.rules",
        "play --load missing.ron",
        "check chess --with nowhere",
        "check bartok --players 9",
        "check pirates --set frist=black",
        "check pirates --set first=green",
        "check bartok --stack \"Qd Zz\"",
        "check bartok --stack \"Qd Qd\"",
        "check chess --fen \"8/8/8 w\"",
        "check chess --fen \"9/8/8/8/8/8/8/8 w\"",
        "check bastardo --fen \"8/8/8/8/8/8/8/8 w\"",
        "check chess --moves \"e2e4; e2e4\"",
        "play chess --humans green",
    ];
    snapshot("commands", "mistakes", &shown(&lines));
    assert_eq!(
        [
            run(&["perft", "chess"]).status,
            run(&["frobnicate"]).status,
            run(&[]).status
        ],
        [2; 3]
    );
}

/// A slowdown shows here, with no clock.
#[test]
fn instructions_a_move() {
    const GAMES: [&str; 9] = [
        "bastardo",
        "bastardo/objective",
        "pirates",
        "chess",
        "bartok",
        "chess/xiangqi",
        "chess/antichess",
        "classics/breakthrough",
        "classics/connect-four",
    ];
    let line = |game| {
        let figures = &run(&["bench", game, "--games", "50", "--json"]).json_lines()[0];
        assert!(figures["games"] == 50 && figures["seconds"].is_f64());
        format!(
            "{game}: {} moves, {:.0} instructions each\n",
            figures["moves"],
            figures["instructions_per_move"].as_f64().unwrap()
        )
    };
    snapshot("commands", "instructions", &GAMES.map(line).concat());
}

#[test]
fn made_pieces_can_outnumber_the_cells() {
    let heap = "players 2\nboard { . . }\npiece Stone \"S\"\nzone pile of piece\naction add { make(Stone, me, pile) }\n\
                rule stop \"Stop.\" { when count(pile) == 100 { win me } }";
    assert_eq!(
        Desk::new()
            .write("heap.rules", heap)
            .run(&["perft", "heap.rules", "100"], "")
            .text,
        "1\n"
    );
}

#[test]
fn variants_combine_or_show_their_conflict() {
    let lines = [
        "perft chess/atomic 3 --with chess/three-check",
        "perft chess/three-check 3 --with chess/atomic",
        "perft chess/crazyhouse 2 --with chess/king-of-the-hill --with chess/capablanca",
        "check chess/horde --with chess/racing-kings",
        "check chess/antichess --with chess/atomic",
    ];
    snapshot("commands", "combinations", &shown(&lines));
}

#[test]
fn bytecode() {
    let desk = Desk::new();
    let race = "use std/chessmen\nplayers white, black flipped\nboard {\n . . .\n . . .\n . . .\n P P P\n}\n\
                rule home \"Reach the far rank to win.\" {\n  after move if to in far_rank { win me }\n}\n";
    snapshot(
        "commands",
        "bytecode-race",
        &desk
            .write("race.rules", race)
            .run(&["bytecode", "race.rules"], "")
            .text,
    );
    let bartok = run(&["bytecode", "bartok"]).text;
    snapshot(
        "commands",
        "bytecode-bartok-offers",
        bartok.split("\n\n").next().unwrap(),
    );
}

#[test]
fn editing_a_copy_changes_the_game() {
    let (desk, original) = (
        Desk::new(),
        std::fs::read_to_string(project("rules/pirates/pirates.rules")).unwrap(),
    );
    let count = |text: &str| {
        desk.write("pirates.rules", text)
            .run(&["perft", "pirates.rules", "1"], "")
            .text
    };
    assert_eq!(count(&original), "9\n");
    assert_eq!(
        count(&original.replace("goes leap(2, 2) ", "goes step(right)")),
        "8\n"
    );
}

#[test]
fn failing_tests_say_why() {
    let desk = Desk::new();
    let tests = "use pirates\ntest \"wrong\" {\n  c2c3\n  expect turn == white\n}\ntest \"illegal\" {\n  c2c5\n}\n\
                 test \"allowed\" {\n  refuse c2c3\n}\ntest \"mistyped\" {\n  refuse c2z9\n}\ntest \"right\" {\n  expect turn == white\n}\n";
    snapshot(
        "commands",
        "failing-tests",
        &desk
            .write("mine.rules", tests)
            .run(&["test"], "")
            .to_string(),
    );
}

#[test]
fn transcripts_are_compared_with_their_snapshots() {
    let desk = Desk::new();
    let test = |chosen| {
        desk.write(
            "mine.rules",
            format!("use pirates\ntest \"one move\" {{\n  {chosen}\n}}\n"),
        );
        desk.run(&["test", "mine.rules", "--snapshots", "kept"], "")
    };
    assert_eq!(test("c2c3").status, 1);
    assert_eq!(
        desk.run(
            &["test", "mine.rules", "--snapshots", "kept", "--accept"],
            ""
        )
        .status,
        0
    );
    assert_eq!(test("c2c3").status, 0);
    assert!(test("d2d3").text.contains("+   white: d2d3"));
}
