//! The commands that answer and stop.

use crate::binary::{TestDir, read_project_file, run, run_line, snapshot};

/// Each command line, followed by what it prints.
fn transcript(lines: &[&str]) -> String {
    let mut text = String::new();
    for line in lines {
        text += &format!("$ houserules {line}\n{}\n\n", run_line(line));
    }
    text
}

#[test]
fn games() {
    snapshot("commands", "games", &transcript(&["games"]));
}

/// A variant can drop any one rule of a bundled game.
#[test]
fn any_rule_can_be_repealed() {
    for game in ["chess", "bastardo", "pirates"] {
        let rules = houserules::Setup::new(game).start().unwrap().rules();
        for rule in rules.into_iter().map(|rule| rule.name) {
            let dir = TestDir::with_file("less.rules", format!("use {game}\nrepeal {rule}"));
            let output = dir.run_line("perft less.rules 1", "");
            assert_eq!(output.status, 0, "{game} without {rule}: {output}");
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
    snapshot("commands", "perft", &transcript(&lines));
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
    snapshot("commands", "mistakes", &transcript(&lines));

    run(&["perft", "chess"]).assert_status(2);
    run(&["frobnicate"]).assert_status(2);
    run(&[]).assert_status(2);
}

/// A slowdown shows here, with no clock.
#[test]
fn instructions_a_move() {
    let games = [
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
    let mut table = String::new();
    for game in games {
        let figures = run(&["bench", game, "--games", "50", "--json"]).first_json();
        assert_eq!(figures["games"], 50);
        assert!(figures["seconds"].is_f64());
        let moves = &figures["moves"];
        let instructions = figures["instructions_per_move"].as_f64().unwrap();
        table += &format!("{game}: {moves} moves, {instructions:.0} instructions each\n");
    }
    snapshot("commands", "instructions", &table);
}

#[test]
fn made_pieces_can_outnumber_the_cells() {
    let rules = "\
players 2
board { . . }
piece Stone \"S\"
zone pile of piece
action add { make(Stone, me, pile) }
rule stop \"Stop.\" { when count(pile) == 100 { win me } }";
    let dir = TestDir::with_file("heap.rules", rules);
    assert_eq!(dir.run_line("perft heap.rules 100", "").text, "1\n");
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
    snapshot("commands", "combinations", &transcript(&lines));
}

#[test]
fn bytecode() {
    let rules = "\
use std/chessmen
players white, black flipped
board {
 . . .
 . . .
 . . .
 P P P
}
rule home \"Reach the far rank to win.\" {
  after move if to in far_rank { win me }
}
";
    let dir = TestDir::with_file("race.rules", rules);
    let race = dir.run_line("bytecode race.rules", "").text;
    snapshot("commands", "bytecode-race", &race);

    let bartok = run_line("bytecode bartok").text;
    let first_routine = bartok.split("\n\n").next().unwrap();
    snapshot("commands", "bytecode-bartok-offers", first_routine);
}

#[test]
fn editing_a_copy_changes_the_game() {
    let original = read_project_file("rules/pirates/pirates.rules");
    let dir = TestDir::with_file("pirates.rules", &original);
    assert_eq!(dir.run_line("perft pirates.rules 1", "").text, "9\n");

    let edited = original.replace("goes leap(2, 2)", "goes step(right)");
    dir.write("pirates.rules", edited);
    assert_eq!(dir.run_line("perft pirates.rules 1", "").text, "8\n");
}

#[test]
fn a_failed_expectation_explains_the_part_that_failed() {
    let rules = "use pirates\ntest \"both\" {\n  expect round == 1 and turn == black\n}\n";
    let output = TestDir::with_file("mine.rules", rules).run(&["test"], "");
    assert!(output.text.contains("`turn` is white"), "{output}");
    assert!(output.text.contains("mine.rules:3:25"), "{output}");
}

#[test]
fn failing_tests_say_why() {
    let rules = "\
use pirates
test \"wrong\" {
  c2c3
  expect turn == white
}
test \"illegal\" {
  c2c5
}
test \"allowed\" {
  refuse c2c3
}
test \"mistyped\" {
  refuse c2z9
}
test \"right\" {
  expect turn == white
}
";
    let output = TestDir::with_file("mine.rules", rules).run(&["test"], "");
    snapshot("commands", "failing-tests", &output.to_string());
}

#[test]
fn transcripts_are_compared_with_their_snapshots() {
    let dir = TestDir::new();
    let test_move = |chosen: &str| {
        let rules = format!("use pirates\ntest \"one move\" {{\n  {chosen}\n}}\n");
        dir.write("mine.rules", rules);
        dir.run_line("test mine.rules --snapshots kept", "")
    };
    test_move("c2c3").assert_status(1);

    let accepted = dir.run_line("test mine.rules --snapshots kept --accept", "");
    accepted.assert_status(0);
    test_move("c2c3").assert_status(0);
    test_move("d2d3").assert_contains("+   white: d2d3");
}
