//! `play --json`.

use serde_json::{Value, json};

use crate::binary::{Desk, snapshot, words};

const DEAL: &str = "bartok --seed 1 --set dealer=p4 --stack \"Qd 2c 3c 4c 7h 5c 6c 7c 10c 8c 9c Jc 2d 3d 4d 5d 6d 7d 8d 9d Qc\"";

fn play(arguments: &str, input: &str) -> Vec<Value> {
    let outcome = Desk::new().run(&words(&format!("play --json {arguments}")), input);
    assert_eq!(outcome.status, 0, "{outcome}");
    outcome.json_lines()
}

#[test]
fn a_line_for_each_line() {
    let outcome = Desk::new().run(
        &words(&format!("play --json --as p1 {DEAL}")),
        "play 7h\nplay Qd\n\nplay Ks\n",
    );
    snapshot("protocol", "bartok-as-p1", &outcome.to_string());
}

#[test]
fn a_refusal_names_its_rule_and_changes_nothing() {
    let states = play(
        "chess --moves \"e2e4; d7d5; f1b5\"",
        "a7a6\nwhite: a2a3\nnonsense\nc7c6\n",
    );
    assert_eq!(
        Vec::from_iter(states.iter().map(|state| (&state["ok"], &state["rule"]))),
        [
            (&json!(true), &Value::Null),
            (&json!(false), &json!("check")),
            (&json!(false), &json!("turn_order")),
            (&json!(false), &Value::Null),
            (&json!(true), &Value::Null),
        ]
    );
    assert!(
        states[1..4]
            .iter()
            .all(|state| state["board"] == states[0]["board"] && state["error"].is_string())
    );
}

#[test]
fn moves_as_people_type_them() {
    let same = |arguments: &str, spellings: &[&str]| {
        let after = |typed: &&str| play(arguments, typed).pop().unwrap();
        assert_eq!(after(&spellings[0])["ok"], true);
        spellings
            .iter()
            .for_each(|typed| assert_eq!(after(typed), after(&spellings[0]), "{typed}"));
    };
    same(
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
    same(
        "chess --fen \"8/4P3/8/8/8/8/k7/7K w - - 0 1\"",
        &["e7e8q", "e7e8=Q", "E7-E8 Q"],
    );
    same(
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
    same(DEAL, &["play 10c", "Tc", "10♣"]);
    same("bastardo", &["offer_draw", "offer draw", "Offer-Draw"]);
}

#[test]
fn a_seat_is_not_told_what_another_holds() {
    // p2 holds 3d and 2c, but not Kd. An illegal play is shown to the table, unless that rule is gone.
    let states = play(
        &format!("{DEAL} --as p1 --moves \"repeal illegal_plays\""),
        "Qd\nplay Kd\nplay 2c\n:eval p2.hand\n:eval 3d in p2.hand\n:why play 3d\n:moves\n:trace\n:log\n",
    );
    assert_eq!(states[2], states[3]);
    assert_eq!(states[4]["output"], "5 cards, unseen");
    assert!(states[5..8].iter().all(|state| state["ok"] == false));
    assert!(
        states
            .iter()
            .all(|state| !state.to_string().contains("3d") && state["zones"]["stock"].is_number())
    );
}

#[test]
fn an_error_at_run_time_leaves_the_game_as_it_was() {
    let rule = "rule echo \"Every move is made again.\" { after move if to == c3 { while yes { quiet_turns = 0 } } }";
    let states = play("pirates", &format!("{rule}\nc2c3\nd2d3\n"));
    assert!(
        states[2]["error"]
            .as_str()
            .unwrap()
            .contains("in the rule `echo`"),
        "{}",
        states[2]
    );
    assert_eq!(
        (&states[2]["board"], &states[2]["moves"]),
        (&states[1]["board"], &states[1]["moves"])
    );
    assert_eq!(states[3]["turn"], "black");
}

#[test]
fn a_card_is_listed_if_any_copy_of_it_is_legal() {
    let game = crate::binary::project("snapshot-tests/language/copies.rules");
    let answers = Desk::new()
        .run(
            &["play", game.to_str().unwrap(), "--json"],
            "play one; play one\n",
        )
        .json_lines();
    assert_eq!(
        answers[0]["moves"],
        serde_json::json!(["play one", "play two"])
    );
    assert_eq!(answers[1]["moves"], serde_json::json!(["play two"]));
}

#[test]
fn a_typed_rule_cannot_change_the_seats() {
    let answers = Desk::new()
        .run(
            &["play", "bartok", "--json", "--as", "p4"],
            "replace players 2\nreplace players 6\n",
        )
        .json_lines();
    assert!(
        answers[1..]
            .iter()
            .all(|answer| answer["ok"] == false && answer["zones"]["p1.hand"] == 5)
    );
    assert_eq!(answers.len(), 3);
}
