//! Saved games. Those in saves/ were written by a release, and must never be changed or taken out.

use houserules::Game;
use serde_json::Value;

use crate::bartok::house_rules;
use crate::binary::{Desk, files_under, project, snapshot};

/// Beside each save is what `play --json` showed of it, and then after the first of its moves.
#[test]
fn every_released_save_opens_whole_and_plays_on() {
    let saves = Vec::from_iter(
        files_under(&project("snapshot-tests/saves"))
            .into_iter()
            .filter(|file| file.extension().unwrap() == "ron"),
    );
    assert!(saves.len() >= 5);
    for save in saves {
        let kept = std::fs::read_to_string(save.with_extension("jsonl")).unwrap();
        let kept = Vec::from_iter(
            kept.lines()
                .map(|line| serde_json::from_str::<Value>(line).unwrap()),
        );
        let arguments = ["play", "--load", save.to_str().unwrap()];
        let now = Desk::new()
            .run(
                &[&arguments[..], &["--json"]].concat(),
                kept[0]["moves"][0].as_str().unwrap(),
            )
            .json_lines();
        for (kept, now) in kept.iter().zip([&now[0], &now[1]]) {
            for field in [
                "ok",
                "turn",
                "over",
                "winners",
                "board",
                "zones",
                "variables",
                "round",
                "score",
            ] {
                assert_eq!(now[field], kept[field], "{}: {field}", save.display());
            }
            let moves = |view: &Value| {
                std::collections::BTreeSet::from_iter(
                    view["moves"]
                        .as_array()
                        .unwrap()
                        .iter()
                        .map(Value::to_string),
                )
            };
            assert_eq!(moves(now), moves(kept), "{}", save.display());
        }
        let ending = Desk::new().run(
            &[&arguments[..], &["--humans", "none", "--bots", "greedy"]].concat(),
            "",
        );
        assert!(
            ending.status == 0 && ending.text.contains("The game is over"),
            "{}: {ending}",
            save.display()
        );
    }
}

/// The limit on a file's size makes the write fail, or with the signal left alone, kills the program in the middle of it.
#[test]
#[cfg(unix)]
fn a_failed_or_interrupted_write_leaves_the_old_save_whole() {
    let desk = Desk::new();
    desk.run(
        &["play", "pirates", "--humans", "all"],
        "c2c3\n:save kept.ron\n",
    );
    let (kept, again) = (
        desk.read("kept.ron"),
        "ulimit -c 0; ulimit -f 2; exec \"$0\" play --load kept.ron --humans all",
    );
    let failed = desk.shell(&format!("trap '' XFSZ; {again}"), "c6c5\n:save kept.ron\n");
    assert!(
        failed.status == 1 && failed.text.contains("cannot write kept.ron"),
        "{failed}"
    );
    assert_eq!(files_under(desk.path()).len(), 1);
    assert_eq!(desk.shell(again, "c6c5\n:save kept.ron\n").status, -1);
    assert_eq!(desk.read("kept.ron"), kept);
}

#[test]
#[cfg(unix)]
fn a_save_keeps_its_link_and_its_permissions() {
    let script = "echo > real.ron; chmod 600 real.ron; ln -s real.ron link.ron; \"$0\" play pirates; ls -l real.ron link.ron";
    let desk = Desk::new();
    let outcome = desk.shell(script, ":save link.ron\n");
    assert!(
        outcome.text.contains("link.ron -> real.ron") && outcome.text.contains("-rw-------"),
        "{outcome}"
    );
    assert!(desk.read("real.ron").contains("format: 2"));
}

#[test]
fn nothing_is_written_over_an_authors_rules() {
    let desk = Desk::new();
    desk.write("mine.rules", "use pirates\n")
        .write("bare", "use pirates\n");
    let outcomes = [
        desk.run(&["play", "./bare"], ":save bare"),
        desk.run(&["play", "pirates"], ":save kept.ron\n:test kept.ron"),
        desk.run(&["play", "pirates"], ":export kept.ron"),
        desk.run(&["play", "mine.rules"], ":save mine.rules"),
        desk.run(&["play", "mine.rules"], ":export mine.rules"),
        desk.run(&["playtest", "mine.rules", "--html", "mine.rules"], ""),
    ];
    assert!(
        outcomes
            .iter()
            .all(|outcome| outcome.status == 1 && outcome.text.contains("would be lost"))
    );
    assert_eq!(desk.read("mine.rules"), "use pirates\n");
    assert_eq!(
        desk.run(
            &["play", "bartok"],
            "use jack-skips\n:export ours.rules\nuse moo\n:export ours.rules\n"
        )
        .status,
        0
    );
    assert!(desk.read("ours.rules").contains("moo"));
}

#[test]
fn moves_that_are_hard_to_read_back_load_as_they_were_made() {
    let desk = Desk::new();
    desk.write(
        "odd.rules",
        "players 2\nvar n = 0\nrule last \"Last.\" { when n > 2000 { win me } }\n\
        action a(x in 1..3) written \"{x}\" { n += x }\naction b(x in 1..3) written \"{x}\" { n += 10 * x }\n\
        action c(x in 4..5, y in 1..2) written \"{x}{y}\" { n += 20 * x + y }\n",
    );
    let played = desk.run(
        &[
            "play",
            "odd.rules",
            "--humans",
            "none",
            "--bots",
            "random",
            "--seed",
            "1",
        ],
        ":save odd.ron\n:eval n\n",
    );
    let loaded = desk.run(&["play", "--load", "odd.ron"], ":eval n\n");
    assert!(
        desk.read("odd.ron").contains("Alike(") && loaded.status == 0,
        "{loaded}"
    );
    assert_eq!(loaded.text.lines().last(), played.text.lines().last());
}

#[test]
fn reloading_keeps_the_game_if_an_added_file_has_gone() {
    let desk = Desk::new();
    desk.write("m.rules", "rule quiet \"Hush.\"").run(
        &["play", "pirates", "--humans", "all"],
        "use m\nc2c3\n:save kept.ron\n",
    );
    std::fs::remove_file(desk.path().join("m.rules")).unwrap();
    let answer = desk
        .run(&["play", "--load", "kept.ron", "--json"], ":reload\n")
        .json_lines()
        .remove(1);
    assert_eq!(
        (&answer["ok"], &answer["board"]["c3"]),
        (&false.into(), &"white Pawn".into())
    );
}

#[test]
fn a_save_outlives_its_rule_file_until_it_is_reloaded() {
    let desk = Desk::new();
    desk.write(
        "mine.rules",
        "use pirates\nrule far \"Pawns go far.\" { Pawn moves slide(forward) }\n",
    );
    assert_eq!(
        desk.run(
            &["play", "mine.rules", "--humans", "all"],
            "c2c3; f6f5; b2b4\n:save kept.ron\n"
        )
        .status,
        0
    );
    desk.write("mine.rules", "use pirates\n");
    let outcome = desk.run(
        &["play", "--load", "kept.ron", "--humans", "all"],
        ":reload\n",
    );
    snapshot("scripts", "save-and-reload", &outcome.to_string());
}

#[test]
fn a_damaged_or_newer_save_says_so() {
    let desk = Desk::new();
    desk.run(
        &["play", "pirates", "--humans", "all"],
        "c2c3\n:save kept.ron\n",
    );
    let kept = desk.read("kept.ron");
    let cases = [
        (kept[..kept.len() / 2].to_string(), "damaged"),
        (
            kept.replace("format: 2", "format: 99, extra: 3"),
            "format 99",
        ),
        (kept.replace("format: 2", "format: 0"), "damaged"),
        (kept.replace("piece Maiden", "pie e Maiden"), "damaged"),
        (
            kept.replace("to win(winners: set of player)", "to win"),
            "damaged",
        ),
        (
            kept.replace("var amender: player?", "var amender = 9")
                .replace("amender = player", ""),
            "damaged",
        ),
        (String::new(), "not a saved game"),
        (
            format!("(format: 1, extra: {})", "[".repeat(100_000)),
            "damaged",
        ),
        (kept.replacen("c2c3", "c2c5", 1), "cannot go to c5"),
    ];
    for (text, told) in cases {
        let outcome = desk
            .write("bad.ron", text)
            .run(&["play", "--load", "bad.ron"], "");
        assert!(
            outcome.status == 1 && outcome.text.contains(told),
            "{outcome}"
        );
    }
}

fn released(name: &str) -> Game {
    Game::load(&std::fs::read_to_string(project("snapshot-tests/saves").join(name)).unwrap())
        .unwrap()
}

#[test]
fn a_migrated_game_can_be_saved_again_and_undone_to_its_start() {
    for name in [
        "format-1/corrected-play.ron",
        "format-1/corrected-values.ron",
    ] {
        let mut game = released(name);
        let mut again = Game::load(&game.save().unwrap()).unwrap();
        assert_eq!(again.view(None).unwrap(), game.view(None).unwrap());
        while again.undo().unwrap() {}
        assert_eq!(again.turn(), Some("p1"));
    }
}

#[test]
fn a_migrated_match_takes_each_of_todays_house_rules() {
    let mut game = released("format-1/bartok.ron");
    game.play(&game.moves()[0]).unwrap();
    let saved = game.save().unwrap();
    for rule in house_rules() {
        let Err(error) = Game::load(&saved).unwrap().declare(&format!("use {rule}")) else {
            continue;
        };
        let reasons = [
            "changes nothing",
            "needs the rule",
            "the cards cannot change",
        ];
        assert!(
            reasons.iter().any(|reason| error.report().contains(reason)),
            "{rule}: {}",
            error.report()
        );
    }
}
