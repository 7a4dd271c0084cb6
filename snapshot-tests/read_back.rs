//! What a rule is said to do, from its code and from sampled play.

use houserules::analysis::read_back;
use houserules::{Cancel, Setup};

const SENTENCE: &str = "Something quite different.";

fn reading(setup: Setup, body: &str) -> String {
    let mut game = setup.start().unwrap();
    game.declare(&format!("rule it \"{SENTENCE}\" {body}"))
        .unwrap();
    read_back(&game, &Cancel::default()).unwrap().remove(0).text
}

#[test]
fn each_kind_of_rule_is_read_from_its_code() {
    let cases = [
        (
            "{ after play if card is K♠ { skip } }",
            "plays K♠ only, about once in 2 rounds.|loses a turn.",
        ),
        (
            "{ after play { if card is pictures { reverse } } }",
            "acts when a player plays any J, Q or K,",
        ),
        (
            "{ after play if card is red { play_again } }",
            "plays any ♦ or ♥,|'s turn again.",
        ),
        (
            "{ after play if card is not 2 { skip(previous_player) } }",
            "any card but 2,|.skips` is 1.",
        ),
        (
            "{ after play if card is 5 and previous_card is red { skip } }",
            "sometimes acts when a player plays any 5,",
        ),
        (
            "{ after draw { must_say(everyone_else, \"Moo\") } }",
            "a player draws,|must then say \"Moo\".",
        ),
        (
            "{ when count(me.hand) == 3 { must_say(me, \"Three\") } }",
            "about 11 times a round",
        ),
        (
            "{ after play if card is 10 { pick_up(next_player); skip(me) } }",
            "picks up|.skips` is 1.",
        ),
        (
            "{ after start_round { pick_up(dealer) } }",
            "as a round starts, about once a round.|picks up",
        ),
        (
            "{ after penalise { pick_up(player) } }",
            "only after somebody's mistake.",
        ),
        (
            "{ forbid play if card is A and count(me.hand) == 1 }",
            "sometimes forbids a player to play any A,|may not then play A",
        ),
        (
            "{ waive matching if card is 8 }",
            "can let a player play any 8|may then play 8",
        ),
        (
            "{ replace def hand_size(player) = 7 }",
            "the hand size. For p1 it is 7, and not 5.",
        ),
        (
            "{ after play if count(me.hand) > 60 { skip } }",
            "Nothing set it off in 200 sampled rounds.",
        ),
        ("", "unenforced"),
    ];
    for (body, parts) in cases {
        let reading = reading(Setup::new("bartok"), body);
        assert!(
            parts.split('|').all(|part| reading.contains(part)),
            "{body}: {reading}"
        );
        assert!(!reading.contains(SENTENCE), "{body}: {reading}");
    }
}

#[test]
fn a_board_game_names_the_kinds_of_piece() {
    let body = "{ after move if piece is Knight { announce \"Neigh.\" } }";
    let reading = reading(Setup::new("bastardo"), body);
    assert!(
        reading.starts_with("It acts when a player moves a Knight, about"),
        "{reading}"
    );
    assert!(reading.ends_with("Neigh."), "{reading}");
}

#[test]
fn a_reading_tells_nothing_of_the_seed() {
    let body = "{ after play if card is 7 { pick_up(next_player) } }";
    let stacked = Setup::new("bartok").seed(99).stack("7h 7d");
    assert_eq!(reading(Setup::new("bartok"), body), reading(stacked, body));
}

#[test]
fn an_example_leaves_out_what_another_rule_has_done() {
    let mut game = Setup::new("bartok").start().unwrap();
    game.declare("rule a \"A.\" { after play if card is K { reverse } }")
        .unwrap();
    game.declare("rule b \"B.\" { after play if card is K { skip } }")
        .unwrap();
    let readings = read_back(&game, &Cancel::default()).unwrap();
    assert!(readings[0].text.contains("reversed"), "{readings:?}");
    assert!(!readings[0].text.contains("loses a turn"), "{readings:?}");
}
