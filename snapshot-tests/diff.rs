//! `houserules diff`.

use crate::binary::{Desk, project, snapshot, words};
use crate::redaction::without_sample_sizes;

#[test]
fn differences() {
    let (desk, pirates) = (
        Desk::new(),
        std::fs::read_to_string(project("rules/pirates/pirates.rules")).unwrap(),
    );
    let edited = pirates
        .replace("slide(around, 3)", "slide(around, 2)")
        .replace("quiet_turns >= 100", "quiet_turns >= 90");
    desk.write("edited.rules", edited)
        .write(
            "rooks.rules",
            pirates.replace("piece.kind = Cannon", "piece.kind = Rook"),
        )
        .write(
            "reworded.rules",
            pirates.replace(
                "goes slide(around, 3)",
                "goes slide(orthogonal, 3) + slide(diagonal, 3)",
            ),
        )
        .write(
            "polite.rules",
            "use pirates\nrule polite \"Say sorry.\" { after capture { announce \"Sorry.\" } }\n",
        );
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
    let told = lines.map(|line| {
        let outcome = desk.run(&words(line), "");
        for command in outcome
            .text
            .lines()
            .filter_map(|line| line.strip_prefix("  "))
            .filter(|line| line.starts_with("houserules"))
        {
            assert_eq!(desk.run_printed(command, "").status, 0, "{command}");
        }
        format!("$ houserules {line}\n{outcome}\n")
    });
    snapshot("commands", "diff", &without_sample_sizes(&told.join("\n")));
}

#[test]
fn a_rule_may_share_its_name_with_a_declaration() {
    let (desk, game) = (
        Desk::new(),
        "use std/chessmen\nplayers white, black flipped\n",
    );
    desk.write("a.rules", format!("{game}board {{\n..\n..\nK.\n}}\n"));
    desk.write(
        "b.rules",
        format!("{game}rule board \"Mind the board.\"\nboard {{\n..\n..\n.K\n}}\n"),
    );
    let outcome = desk.run(&words("diff a.rules b.rules"), "");
    assert!(
        outcome.status == 1 && outcome.text.contains("A: board (a.rules:3)"),
        "{outcome}"
    );
}
