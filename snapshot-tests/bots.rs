//! How the bots play.

use std::collections::HashSet;

use crate::binary::{TestDir, run_line};

/// The move that `:hint` suggests, in a game that is started with these arguments.
fn hint(dir: &TestDir, arguments: &str) -> String {
    let output = dir.run_line(&format!("play --json {arguments}"), ":hint\n");
    let answers = output.json_lines();
    if let Some(text) = answers[1]["output"].as_str()
        && let Some((_, chosen)) = text.split_once(": ")
    {
        return chosen.into();
    }
    panic!("{output}")
}

/// The games that the search bot and its opponent won in a playtest.
struct Wins {
    search: u64,
    other: u64,
}

fn count_wins(arguments: &str) -> Wins {
    let report = run_line(&format!("playtest --json --rotate {arguments}")).first_json();
    let wins_of = |index: usize| report["bots"][index]["wins"]["count"].as_u64().unwrap();
    Wins {
        search: wins_of(1),
        other: wins_of(0),
    }
}

#[test]
fn search_beats_the_others() {
    let wins = count_wins("pirates --bots search,random --games 8 --level 2");
    assert_eq!(wins.search, 8);
    assert_eq!(wins.other, 0);

    let wins = count_wins("pirates --bots search,greedy --games 6");
    assert_eq!(wins.search, 6);
    assert_eq!(wins.other, 0);

    let wins = count_wins("bastardo --bots search,random --games 4 --level 2");
    assert_eq!(wins.search, 4);

    let wins = count_wins("classics/connect-four --bots search,greedy --games 4 --level 2");
    assert_eq!(wins.search, 4);
    assert_eq!(wins.other, 0);

    let wins = count_wins("classics/tic-tac-toe --bots search,greedy --games 30");
    assert_eq!(wins.other, 0);
}

#[test]
fn it_plays_a_short_game_perfectly() {
    let output = run_line("playtest classics/tic-tac-toe --json --bots search --games 150");
    assert_eq!(output.first_json()["draws"]["count"], 150);
}

#[test]
fn it_takes_a_win_in_one_at_any_level() {
    let dir = TestDir::new();
    let chess = "chess --moves \"f2f3; e7e5; g2g4\" --playouts 1";
    assert_eq!(hint(&dir, chess), "d8h4");
    let connect_four = "classics/connect-four --moves \"a1; b1; a2; b2; a3; b3\" --playouts 1";
    assert_eq!(hint(&dir, connect_four), "a4");
}

#[test]
fn it_saves_its_king_from_whoever_attacks_it() {
    // Each Rook is one move from golden's King, whose Knight could take a piece instead.
    for owner in ["shadow", "c", "temple"] {
        let set_up = format!(
            "remove(pieces - King); make(Rook, {owner}, a5); make(Knight, golden, f4); \
                make(Amazon, c, g6)"
        );
        let rules = format!(
            "\
use bastardo
rule cornered \"An ending.\" {{ after start_round {{ {set_up} }} }}
"
        );
        let dir = TestDir::with_file("cornered.rules", rules);
        for playouts in [1, 500] {
            let arguments = format!("cornered.rules --playouts {playouts} --seed 1");
            assert_eq!(hint(&dir, &arguments), "a1b2", "{owner}, {playouts}");
        }
    }
}

/// The two stacks differ only in what the seat to move cannot see, so its hint must not differ.
fn assert_same_hints(game: &str, moves: &str, stacks: [&str; 2]) {
    let dir = TestDir::new();
    let mut seen = HashSet::new();
    for seed in 1..=4 {
        let hint_with = |stack: &str| {
            let options = format!("--stack \"{stack}\" --moves \"{moves}\" --seed {seed}");
            hint(&dir, &format!("{game} {options} --level 1"))
        };
        let first = hint_with(stacks[0]);
        let second = hint_with(stacks[1]);
        assert_eq!(first, second, "{game}, seed {seed}");
        seen.insert(first);
    }
    assert!(
        seen.len() > 1,
        "{game} always gets {seen:?}, which shows nothing"
    );
}

#[test]
fn games_that_look_the_same_get_the_same_move() {
    assert_same_hints(
        "bartok --with eights-wild --with two-draws-two --set dealer=p4",
        "9c; draw; draw; draw",
        [
            "9c 2c 3c 4c 9h 5c 6c 7c 9s Tc Jc Qc 2h Kc Ac 2d Kd 3d 4d 5d 9d",
            "9c Ah Kh Qh 9h Jh Th 8h 9s 7h 6h 5h 2h 4h 3h As Kd Ks Qs Js 9d",
        ],
    );
    assert_same_hints(
        "bastardo/president",
        "pass; f2f3; f7f6; c7c6",
        ["King Queen Page Knight", "King 1 2 King"],
    );
    assert_same_hints(
        "bastardo/objective",
        "pass; f2f3; f7f6; c7c6",
        ["5 1 10 4", "5 King Queen Knight"],
    );
}

#[test]
fn it_cannot_see_a_roll_that_a_question_holds() {
    let rules = "\
game \"Guess\"
players 2
action guess \"Guess the die.\" {
  let die = random(1..6)
  let said = me chooses from 1..6
  win if said == die { me } else { others(me) }
}
";
    let dir = TestDir::with_file("guess.rules", rules);
    for bots in ["search", "greedy"] {
        let command = format!("playtest guess.rules --json --games 120 --bots {bots} --level 1");
        let report = dir.run_line(&command, "").first_json();
        let seats = &report["seats"];
        let wins = seats[0]["wins"]["count"].as_u64().unwrap();
        // A blind guess wins about 20 of the 120 games.
        assert!((8..35).contains(&wins), "{bots}: {seats}");
    }
}
