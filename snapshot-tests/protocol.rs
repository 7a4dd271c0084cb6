//! `play --json`.

use serde_json::{Value, json};

use crate::binary::{TestDir, project, snapshot};

/// The arguments that start Bartok with a known deal.
const DEAL: &str = "bartok --seed 1 --set dealer=p4 --stack \"Qd 2c 3c 4c 7h 5c 6c 7c 10c 8c 9c \
    Jc 2d 3d 4d 5d 6d 7d 8d 9d Qc\"";

/// The answers of a run that must succeed: one at the start, and one for each line of the input.
fn play(arguments: &str, input: &str) -> Vec<Value> {
    let output = TestDir::new().run_line(&format!("play --json {arguments}"), input);
    output.assert_status(0);
    output.json_lines()
}

#[test]
fn a_line_for_each_line() {
    let command = format!("play --json --as p1 {DEAL}");
    let output = TestDir::new().run_line(&command, "play 7h\nplay Qd\n\nplay Ks\n");
    snapshot("protocol", "bartok-as-p1", &output.to_string());
}

#[test]
fn a_refusal_names_its_rule_and_changes_nothing() {
    let answers = play(
        "chess --moves \"e2e4; d7d5; f1b5\"",
        "a7a6\nwhite: a2a3\nnonsense\nc7c6\n",
    );
    let oks: Value = answers.iter().map(|answer| answer["ok"].clone()).collect();
    assert_eq!(oks, json!([true, false, false, false, true]));
    let rules: Value = answers
        .iter()
        .map(|answer| answer["rule"].clone())
        .collect();
    assert_eq!(rules, json!([null, "check", "turn_order", null, null]));

    for refusal in &answers[1..4] {
        assert_eq!(refusal["board"], answers[0]["board"]);
        assert!(refusal["error"].is_string());
    }
}

/// The first spelling must be accepted, and every spelling must get the same answer as it.
fn assert_same_move(arguments: &str, spellings: &[&str]) {
    let answer_to = |typed: &str| play(arguments, typed).pop().unwrap();
    let expected = answer_to(spellings[0]);
    assert_eq!(expected["ok"], true);
    for typed in spellings {
        assert_eq!(answer_to(typed), expected, "{typed}");
    }
}

#[test]
fn moves_as_people_type_them() {
    assert_same_move(
        "bastardo",
        &[
            "a2c3",
            "a2-c3",
            "a2 c3",
            "a2xc3",
            "A2C3",
            "\u{feff} a2c3\t\r\n",
            "golden: a2c3",
            "Golden:a2 - c3;",
        ],
    );
    assert_same_move(
        "chess --fen \"8/4P3/8/8/8/8/k7/7K w - - 0 1\"",
        &["e7e8q", "e7e8=Q", "E7-E8 Q"],
    );
    assert_same_move(
        DEAL,
        &[
            "play Qd",
            "Qd",
            "QD",
            "Q♦",
            "PLAY q♦\u{fe0f}",
            "p1: play Qd",
        ],
    );
    assert_same_move(DEAL, &["play 10c", "Tc", "10♣"]);
    assert_same_move("bastardo", &["offer_draw", "offer draw", "Offer-Draw"]);
}

#[test]
fn a_seat_is_not_told_what_another_holds() {
    // p2 holds 3d and 2c, but not Kd. An illegal play is shown to the table, unless that rule is
    // gone.
    let arguments = format!("{DEAL} --as p1 --moves \"repeal illegal_plays\"");
    let input = "Qd\nplay Kd\nplay 2c\n:eval p2.hand\n:eval 3d in p2.hand\n:why play \
        3d\n:moves\n:trace\n:log\n";
    let answers = play(&arguments, input);
    assert_eq!(answers[2], answers[3]);
    assert_eq!(answers[4]["output"], "5 cards, unseen");
    for answer in &answers[5..8] {
        assert_eq!(answer["ok"], false);
    }
    for answer in &answers {
        assert!(!answer.to_string().contains("3d"));
        assert!(answer["zones"]["stock"].is_number());
    }
}

#[test]
fn an_error_at_run_time_leaves_the_game_as_it_was() {
    let rule = "rule echo \"Every move is made again.\" { after move if to == c3 { while yes { \
        quiet_turns = 0 } } }";
    let answers = play("pirates", &format!("{rule}\nc2c3\nd2d3\n"));
    let before = &answers[1];
    let failed = &answers[2];
    let error = failed["error"].as_str().unwrap();
    assert!(error.contains("in the rule `echo`"), "{failed}");
    assert_eq!(failed["board"], before["board"]);
    assert_eq!(failed["moves"], before["moves"]);
    assert_eq!(answers[3]["turn"], "black");
}

#[test]
fn a_card_is_listed_if_any_copy_of_it_is_legal() {
    let game = project("snapshot-tests/language/copies.rules");
    let arguments = ["play", game.to_str().unwrap(), "--json"];
    let output = TestDir::new().run(&arguments, "play one; play one\n");
    let answers = output.json_lines();
    assert_eq!(answers[0]["moves"], json!(["play one", "play two"]));
    assert_eq!(answers[1]["moves"], json!(["play two"]));
}

#[test]
fn a_typed_rule_cannot_change_the_seats() {
    let input = "replace players 2\nreplace players 6\n";
    let output = TestDir::new().run_line("play bartok --json --as p4", input);
    let answers = output.json_lines();
    assert_eq!(answers.len(), 3);
    for answer in &answers[1..] {
        assert_eq!(answer["ok"], false);
        assert_eq!(answer["zones"]["p1.hand"], 5);
    }
}
