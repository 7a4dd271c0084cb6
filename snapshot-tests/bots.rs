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
fn assert_same_hints(dir: &TestDir, game: &str, moves: &str, stacks: [&str; 2]) {
    let mut seen = HashSet::new();
    // Level 1 infers nothing, and only a high level can afford trials.
    for (seed, level) in [(1, 1), (2, 1), (3, 1), (4, 1), (1, 2), (2, 2), (3, 4)] {
        let hint_with = |stack: &str| {
            let options = format!("--stack \"{stack}\" --moves \"{moves}\" --seed {seed}");
            hint(dir, &format!("{game} {options} --level {level}"))
        };
        let first = hint_with(stacks[0]);
        let second = hint_with(stacks[1]);
        assert_eq!(first, second, "{game}, seed {seed}, level {level}");
        if level == 1 {
            seen.insert(first);
        }
    }
    assert!(
        seen.len() > 1,
        "{game} always gets {seen:?} at level 1, which shows nothing"
    );
}

#[test]
fn games_that_look_the_same_get_the_same_move() {
    let dir = TestDir::new();
    assert_same_hints(
        &dir,
        "bartok --with eights-wild --with two-draws-two --set dealer=p4",
        "9c; draw; draw; draw",
        [
            "9c 2c 3c 4c 9h 5c 6c 7c 9s Tc Jc Qc 2h Kc Ac 2d Kd 3d 4d 5d 9d",
            "9c Ah Kh Qh 9h Jh Th 8h 9s 7h 6h 5h 2h 4h 3h As Kd Ks Qs Js 9d",
        ],
    );
    assert_same_hints(
        &dir,
        "bastardo/president",
        "pass; f2f3; f7f6; c7c6",
        ["King Queen Page Knight", "King 1 2 King"],
    );
    assert_same_hints(
        &dir,
        "bastardo/objective",
        "pass; f2f3; f7f6; c7c6",
        ["5 1 10 4", "5 King Queen Knight"],
    );
}

#[test]
fn a_lead_in_hearts_does_not_depend_on_the_other_hands() {
    let rules = "game \"Free Lead\"\nuse cards/hearts\nrepeal passing\nrepeal opening\n";
    let mut deck = Vec::new();
    for suit in "cdhs".chars() {
        deck.extend("23456789TJQKA".chars().map(|rank| format!("{rank}{suit}")));
    }
    let mut others_exchanged = deck.clone();
    for one_each in others_exchanged.chunks_mut(4) {
        one_each[1..].rotate_left(1);
    }
    assert_same_hints(
        &TestDir::with_file("lead.rules", rules),
        "lead.rules",
        "",
        [&deck.join(" "), &others_exchanged.join(" ")],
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

#[test]
fn it_finds_a_mate_in_three() {
    let fen = "r5rk/5p1p/5R2/4B3/8/8/7P/7K w - - 0 1";
    assert_eq!(
        hint(&TestDir::new(), &format!("chess --fen \"{fen}\"")),
        "f6a6"
    );
}

#[test]
fn it_sees_an_exchange_through_to_its_end() {
    // The Rook is worth more than the Knight, but is guarded.
    let fen = "kb6/pp6/8/1p5n/r7/8/PP6/1K1Q4 w - - 0 1";
    for seed in 0..4 {
        let arguments = format!("chess --fen \"{fen}\" --playouts 41 --seed {seed}");
        assert_eq!(hint(&TestDir::new(), &arguments), "d1h5");
    }
}

#[test]
fn it_proves_a_win_where_the_rules_give_no_standing() {
    let rules = r#"
game "Nim"
players a, b
var heap = 14
action take_away(count in 1..3) {
  heap -= count
  if heap <= 0 { win me }
}
"#;
    let dir = TestDir::with_file("nim.rules", rules);
    for seed in 0..4 {
        assert_eq!(
            hint(&dir, &format!("nim.rules --seed {seed}")),
            "take_away 2"
        );
    }
}

#[test]
fn it_does_not_count_on_a_lucky_roll() {
    let rules = r#"
game "Gamble"
players a, b
var score(player) = 0
var turns = 0
action save { me.score += 2 }
action gamble { me.score += if random(1..6) == 6 { 3 } else { -3 } }
rule ending "The higher score after twelve turns wins." {
  after act { turns += 1 }
  when turns == 12 { win {player for player in players if player.score == max(players, by: score).score} }
}
replace def standing(player) = player.score
"#;
    let dir = TestDir::with_file("gamble.rules", rules);
    for seed in 0..20 {
        assert_eq!(
            hint(&dir, &format!("gamble.rules --level 3 --seed {seed}")),
            "save"
        );
    }
}

#[test]
fn a_piece_with_no_stated_worth_has_one_from_its_movement() {
    let rules = r#"
game "Fairies"
use std/moving
players white, black flipped
board {
  f . . . . . .
  . . . . . . .
  . . . . . . .
  . . . . . . .
  . . . . . . .
  . . f . g . .
  . . . H . . .
}
piece Hunter "H" { goes step(around) }
piece Ferz "F" { goes step(diagonal) }
piece Giant "G" { goes slide(around) + leap(2, 1) }
"#;
    let dir = TestDir::with_file("fairies.rules", rules);
    for seed in 0..4 {
        let arguments =
            format!("play fairies.rules --json --humans black --bots greedy --seed {seed}");
        assert_eq!(
            dir.run_line(&arguments, "").first_json()["board"]["e2"],
            "white Hunter"
        );
    }
}

#[test]
fn bots_pursue_their_own_cards() {
    let heedless = "use bastardo/objective\nreplace def headway(player, face) = 0\n";
    let dir = TestDir::with_file("heedless.rules", heedless);
    let wins_with_the_4 = |game: &str| {
        let report = dir
            .run_line(
                &format!("playtest {game} --json --games 300 --bots greedy --quick"),
                "",
            )
            .first_json();
        let mut traits = report["traits"].as_array().unwrap().iter();
        let card = traits.find(|card| card["name"] == "the 4").unwrap();
        card["wins"]["rate"].as_f64().unwrap()
    };
    assert!(wins_with_the_4("bastardo/objective") > wins_with_the_4("heedless.rules") + 0.15);
}

#[test]
fn it_plays_on_rather_than_share_a_win_with_everyone() {
    for seed in 0..3 {
        let arguments = format!("bastardo --moves \"pass; pass; pass\" --level 3 --seed {seed}");
        assert_ne!(hint(&TestDir::new(), &arguments), "pass");
    }
}
