//! `houserules diff`.

use crate::binary::{RunOutput, TestDir, read_project_file, snapshot};
use crate::redaction::without_sample_sizes;

fn write_variants_of_pirates(dir: &TestDir) {
    let pirates = read_project_file("rules/pirates/pirates.rules");

    let edited = pirates
        .replace("slide(around, 3)", "slide(around, 2)")
        .replace("quiet_turns >= 100", "quiet_turns >= 90");
    dir.write("edited.rules", edited);

    let rooks = pirates.replace("piece.kind = Cannon", "piece.kind = Rook");
    dir.write("rooks.rules", rooks);

    let reworded = pirates.replace(
        "goes slide(around, 3)",
        "goes slide(orthogonal, 3) + slide(diagonal, 3)",
    );
    dir.write("reworded.rules", reworded);

    let polite = "\
use pirates
rule polite \"Say sorry.\" { after capture { announce \"Sorry.\" } }
";
    dir.write("polite.rules", polite);
}

/// Each command that a report gives as a way to see a difference must succeed.
fn replay_differences(dir: &TestDir, report: &RunOutput) {
    for line in report.text.lines() {
        if let Some(command) = line.strip_prefix("  ")
            && command.starts_with("houserules")
        {
            assert_eq!(dir.run_printed(command, "").status, 0, "{command}");
        }
    }
}

#[test]
fn differences() {
    let dir = TestDir::new();
    write_variants_of_pirates(&dir);
    let lines = [
        "diff pirates edited.rules",
        "diff pirates rooks.rules",
        "diff pirates pirates/boys-on-the-side",
        "diff bartok --with jack-skips",
        "diff bartok --with warthog",
        "diff pirates polite.rules --games 40",
        "diff pirates reworded.rules --games 40",
        "diff pirates rooks.rules --json",
    ];

    let mut reports = Vec::new();
    for line in lines {
        let output = dir.run_line(line, "");
        replay_differences(&dir, &output);
        reports.push(format!("$ houserules {line}\n{output}\n"));
    }
    let redacted = without_sample_sizes(&reports.join("\n"));
    snapshot("commands", "diff", &redacted);
}

#[test]
fn a_rule_may_share_its_name_with_a_declaration() {
    let game = "use std/chessmen\nplayers white, black flipped\n";
    let dir = TestDir::new();
    dir.write("a.rules", format!("{game}board {{\n..\n..\nK.\n}}\n"));
    dir.write(
        "b.rules",
        format!("{game}rule board \"Mind the board.\"\nboard {{\n..\n..\n.K\n}}\n"),
    );

    let output = dir.run_line("diff a.rules b.rules", "");
    output.assert_status(1);
    output.assert_contains("A: board (a.rules:3)");
}

/// Uniformly random play meets none of these edits.
#[test]
fn a_difference_that_needs_a_repetition_a_stall_or_a_tests_position_is_found() {
    let edits = [
        ("bastardo/classic", "in_danger}) >= 3", "in_danger}) >= 4"),
        (
            "bastardo/classic",
            "50 * count(playing)",
            "51 * count(playing)",
        ),
        ("chess/chess", ">= 100 and turn can act", ">= 100"),
    ];
    for (game, old, new) in edits {
        let text = read_project_file(&format!("rules/{game}.rules"));

        assert!(text.contains(old), "{old}");
        let dir = TestDir::with_file("old.rules", &text);
        dir.write("new.rules", text.replace(old, new));
        for part in ["variants.rules", "castling.rules", "fen.rules"] {
            dir.write(part, read_project_file(&format!("rules/chess/{part}")));
        }

        let output = dir.run_line("diff old.rules new.rules", "");
        assert_eq!(output.status, 1, "{new}: {output}");
        replay_differences(&dir, &output);
    }
}

#[test]
fn a_game_with_long_choices_does_not_differ_from_itself() {
    let output = TestDir::new().run_line("diff cards/hearts cards/hearts --games 10", "");
    output.assert_status(0);
}

#[test]
fn a_secret_that_is_given_away_is_a_difference() {
    let game = r#"use classics/tic-tac-toe
var luck(player) = 7 seen by player
action wait(length in 1..2) seen by me {}
rule dark "The centre is dark." {
  hide b2
  hide the owner of pieces - me.pieces
  after mark { announce("Psst.", to: me) }
}
"#;
    let leaks = [
        (" seen by player", "", "luck"),
        (" seen by me", "", "the move from noughts"),
        ("hide b2", "", "b2"),
        ("hide the owner of pieces - me.pieces", "", "all but"),
        ("to: me", "to: players", "Psst."),
    ];
    for (old, new, named) in leaks {
        let dir = TestDir::with_file("old.rules", game);
        dir.write("new.rules", game.replace(old, new));
        let output = dir.run_line("diff old.rules new.rules --games 20", "");
        output.assert_status(1);
        output.assert_contains("it hides");
        output.assert_contains(named);
    }
}
