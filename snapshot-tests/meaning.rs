//! Rules mean what they say, in combinations that no bundled game has.

use houserules::{Game, Setup, Zone};
use serde_json::{Value, json};

use crate::binary::{Desk, files_under, project};
use crate::library::OneFile;

fn start(text: &str) -> Game {
    Setup::new("mine")
        .seed(0)
        .start_with(OneFile(text.into()))
        .unwrap()
}

fn variable(game: &mut Game, name: &str) -> Value {
    serde_json::to_value(game.view(None).unwrap()).unwrap()["variables"][name].take()
}

fn answers(text: &str, flags: &[&str], input: &str) -> Vec<Value> {
    Desk::new()
        .write("mine.rules", text)
        .run(&[&["play", "mine.rules", "--json"], flags].concat(), input)
        .json_lines()
}

/// Each file of meaning/ holds games with their tests, which start with `// case: NAME`.
#[test]
fn cases() {
    for file in files_under(&project("snapshot-tests/meaning")) {
        for case in std::fs::read_to_string(&file)
            .unwrap()
            .split("// case: ")
            .skip(1)
        {
            let (name, source) = case.split_once('\n').unwrap();
            let outcome = Desk::new()
                .write("mine.rules", source)
                .run(&["test", "mine.rules"], "");
            assert_eq!(outcome.status, 0, "{name}: {outcome}");
        }
    }
}

#[test]
fn a_listed_move_is_a_move_whatever_it_looks_like() {
    let mut game = start(
        "players 2\nenum tool { axe }\naction wield(tool) written \"use {tool}\" {}\naction sing(words in [\"a; b\", \"p2: c\"]) {}",
    );
    for chosen in game.moves() {
        game.play(&chosen).unwrap();
    }
    assert_eq!(game.turn(), Some("p2"));
}

#[test]
fn equal_options_are_one_move() {
    let text = "players 2\nvar dice = [3, 3, 5]\naction spend(pips in dice) { dice -= pips }";
    assert_eq!(start(text).moves(), ["spend 3", "spend 5"]);
    assert!(
        Desk::new()
            .write("mine.rules", text)
            .run(&["perft", "mine.rules", "2"], "")
            .text
            .ends_with("3\n")
    );
}

#[test]
fn a_fault_is_met_even_where_its_value_is_not_needed() {
    let too_large = [
        "0 * (2147483647 + zero + 1)",
        "0 * (2147483647 + 1)",
        "0 * sum(2000000000 + zero for player in players)",
    ];
    for needless in [
        "0 * (1 / zero)",
        "if 1 / zero == 1 { 2 } else { 2 }",
        "count([1 / zero])",
    ]
    .into_iter()
    .chain(too_large)
    {
        let mut game = start(&format!(
            "players 2\nvar zero = 0\nvar n = 0\naction go {{ n = {needless} }}\naction wait {{}}"
        ));
        assert!(
            game.play("go")
                .unwrap_err()
                .report()
                .contains("mine.rules:4"),
            "{needless}"
        );
        game.play("wait").unwrap();
    }
}

#[test]
fn a_value_that_is_worked_out_only_for_its_fault_changes_nothing() {
    let desk = Desk::new();
    let count = |raised: &str| {
        let text = format!(
            "use chess\nvar stake(player) = 1\nrule raise \"A check raises your stake, which wins.\" {{\n\
            after act if next_player is in_check {{ me.stake = {raised} }}\nwhen me.stake == 2 {{ win me }} }}"
        );
        desk.write("mine.rules", &text)
            .run(
                &[
                    "perft",
                    "mine.rules",
                    "4",
                    "--fen",
                    "4k3/8/8/8/8/8/8/R3K3 w - - 0 1",
                ],
                "",
            )
            .text
    };
    assert_eq!(count("2 * me.stake"), "6519\n");
    assert_eq!(count("2"), "6519\n");
}

#[test]
fn a_ban_is_named_where_it_guards_a_range_from_a_fault() {
    let text = "players 2\nvar n = 0\naction take(x in 1..4 / n) {}\naction wait { n = 1 }\n\
        rule none_left \"None.\" { forbid take if n == 0 }";
    assert_eq!(
        answers(text, &[], "take 1\n").pop().unwrap()["rule"],
        "none_left"
    );
}

#[test]
fn a_replaced_rule_starts_afresh() {
    let mut game = start(
        "players 2\nvar n = 0\naction add { n += 1 }\nrule goal \"Two.\" { var target = 2; when n >= target { win me } }",
    );
    game.play("add").unwrap();
    game.declare("replace rule goal \"Three.\" { var target = 3; when n >= target { win me } }")
        .unwrap();
    game.play("add").unwrap();
    assert!(!game.is_over());
    game.play("add").unwrap();
    assert!(game.is_over());
}

#[test]
fn a_repealed_kind_leaves_the_board() {
    let mut game = start(
        "use chess\nrule wall \"A wall.\" { piece Wall \"W\"; after start_round { make(Wall, black, e3) } }",
    );
    game.declare("repeal wall").unwrap();
    game.play("e2e4").unwrap();
}

const TROPHIES: &str = "use std/cards\nplayers 2\nzone stock of card = cards\nzone kept of card lasts match\n\
    action keep { put(top(stock), kept); win me }\nreplace to end_round { amend me }\nreplace def match_over = round == 3";

#[test]
fn a_lasting_zone_outlives_a_new_pack() {
    let mut game = start(TROPHIES);
    game.play("keep").unwrap();
    let kept = game.view(None).unwrap().zones["kept"].clone();
    game.declare("replace def decks = 2").unwrap();
    let zones = game.view(None).unwrap().zones;
    assert_eq!(zones["kept"], kept);
    assert!(matches!(&zones["stock"], Zone::Seen(cards) if cards.len() == 103));
}

#[test]
fn a_zone_added_in_play_has_what_it_starts_with() {
    let mut game = start(TROPHIES);
    game.declare("zone aside of card = {Qs}").unwrap();
    assert_eq!(
        game.view(None).unwrap().zones["aside"],
        Zone::Seen(vec!["Qs".into()])
    );
}

#[test]
fn one_win_buys_one_rule() {
    let mut game = start(TROPHIES);
    game.play("keep").unwrap();
    assert!(game.play("rule a \"A.\"; rule b \"B.\"").is_err());
    assert!(game.wants_rule());
    game.play("rule a \"A.\"").unwrap();
    assert!(!game.wants_rule());
}

#[test]
fn each_reader_has_their_own_lines() {
    let mut game = start(
        "use std/cards\nplayers 2\nzone hand(player) of card seen by player\nvar dice = [6, 6]\naction wait {}\n\
        rule deal \"Deal.\" { after start_round { put({2c, 7d}, p2.hand) }\n\
        show \"{card}\" for card in p2.hand\nshow \"{die}\" for die in dice\nshow \"I am {me}.\" }",
    );
    assert_eq!(
        game.view(Some("p1")).unwrap().notices,
        ["6", "6", "I am p1."]
    );
    assert_eq!(
        game.view(Some("p2")).unwrap().notices,
        ["2c", "7d", "6", "6", "I am p2."]
    );
}

#[test]
fn a_fault_in_a_show_is_told_in_its_place() {
    let mut game = start(
        "players 2\nvar n = 1\naction less { n -= 1 }\nrule share \"Shares.\" { show \"{6 / n}\" }",
    );
    game.play("less").unwrap();
    assert!(game.view(Some("p1")).unwrap().notices[0].contains("cannot be shown"));
    game.play("less").unwrap();
    assert_eq!(game.view(Some("p1")).unwrap().notices, ["-6"]);
}

#[test]
fn a_fault_in_standing_fails_check_and_ends_no_game() {
    let desk = Desk::new();
    desk.write(
        "mine.rules",
        "players 2\nvar n = 3\naction less { n -= 1 }\naction more { n -= 2 }\nreplace def standing(player) = 6 / n\n\
        rule end \"End.\" { when n < -3 { win me } }",
    );
    let checked = desk.run(&["check", "mine.rules"], "");
    assert!(
        checked.status == 1 && checked.text.contains("mine.rules:5"),
        "{checked}"
    );
    let played = desk.run(
        &["play", "mine.rules", "--humans", "none", "--seed", "1"],
        "",
    );
    assert!(played.text.contains("The game is over"), "{played}");
}

#[test]
fn a_hidden_piece_is_not_named() {
    let text = "use std/chessmen\nplayers 2\nboard { . . . }\nzone tent(player) of piece seen by player\nvar lives(piece) = 2\n\
        var latest: piece?\naction hire { make(me secretly chooses from {Rook, Queen}, me, me.tent) }";
    let told = answers(
        text,
        &["--as", "p2"],
        "hire\np1: Queen\n:eval every(piece).kind\n:eval top(p1.tent)\n:log\n",
    );
    assert_eq!(told[2]["zones"]["p1.tent"], 1);
    assert!(!json!(told).to_string().contains("Queen"), "{told:?}");
}

#[test]
fn secret_answers_are_not_counted() {
    let text = "players 2\naction guess { while (me secretly chooses from [1, 2]) == 1 {} }";
    let log = |input: &str| answers(text, &["--as", "p2"], input).pop().unwrap()["output"].take();
    assert_eq!(log("guess; 2\n:log\n"), log("guess; 1; 1; 2\n:log\n"));
}

#[test]
fn eval_counts_repeats() {
    assert_eq!(
        answers("use chess", &[], "g1f3; g8f6; f3g1; f6g8\n:eval repeats\n")[2]["output"],
        "2"
    );
}

#[test]
fn a_playtest_takes_back_what_is_advised() {
    let desk = Desk::new();
    desk.write(
        "mine.rules",
        "players 2\nvar n = 0\naction slip { n = 9 }\naction step { n += 1 }\naside oops { take_back }\n\
        rule end \"End.\" { advise oops if n == 9\nwhen n == 10 { win p2 }\nwhen n == 3 { win p1 } }",
    );
    let report = desk.run(
        &[
            "playtest",
            "mine.rules",
            "--games",
            "20",
            "--bots",
            "random",
            "--json",
        ],
        "",
    );
    let report: Value = serde_json::from_str(&report.text).unwrap();
    assert_eq!(report["seats"][0]["wins"]["count"], 20, "{report}");
}

#[test]
fn a_users_name_outranks_one_that_a_later_release_adds() {
    let mut game = start(
        "use chess\nvar pawns = 0\ndef changed = pawns > 0\nto warn { pawns += 1 }\nrule tally \"Tally.\" { after move { warn } }",
    );
    game.play("e2e4; a7a6; e4e5; d7d5; e5d6").unwrap();
    assert_eq!(variable(&mut game, "pawns"), 5);
}

#[test]
fn a_fen_that_contradicts_itself_names_the_field() {
    let cases = [
        ("4k3/8/8/8/8/8/8/4K2R w Kq - 0 1", "castling field"),
        ("4k3/8/8/8/8/8/8/4K2R w - e6 0 1", "en passant field"),
        ("4k3/8/8/8/8/8/8/4K2R w - - x 1", "halfmove clock"),
        ("4k3/8/8/8/8/8/8/4R1K1 w - - 0 1", "side to move"),
        ("4k2k/8/8/8/8/8/8/4K2R b - - 0 1", "placement"),
    ];
    for (fen, field) in cases {
        let outcome = Desk::new().run(&["play", "chess", "--humans", "all", "--fen", fen], "");
        assert!(
            outcome.status == 0 && outcome.text.contains(field),
            "{fen}: {outcome}"
        );
    }
}

#[test]
fn taking_back_the_end_of_a_round_keeps_its_repeats() {
    let mut game = start(
        "players 2\naction wait {}\naction quit { win me }\naside oops { take_back }\nreplace def match_over = round == 2\n\
        var n = 0\nrule turning \"Turning.\" { after wait { n = (n + 1) % 4 }\nshow \"{repeats}\" }",
    );
    game.play("wait; wait; wait; wait; quit").unwrap();
    assert_eq!(game.view(Some("p1")).unwrap().notices, ["1"]);
    game.play("oops; wait").unwrap();
    assert_eq!(game.view(Some("p1")).unwrap().notices, ["2"]);
}
