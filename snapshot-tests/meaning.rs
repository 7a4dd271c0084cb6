//! Rules mean what they say, in combinations that no bundled game has.

use houserules::{Game, Setup, Zone};
use serde_json::{Value, json};

use crate::binary::{RunOutput, TestDir, files_under, project, read_cases};
use crate::library::InMemoryFile;

fn start(rules: &str) -> Game {
    let file = InMemoryFile(rules.into());
    Setup::new("mine").seed(0).start_with(file).unwrap()
}

fn variable(game: &mut Game, name: &str) -> Value {
    let view = serde_json::to_value(game.view(None).unwrap()).unwrap();
    view["variables"][name].clone()
}

/// The lines that the rules' `show` clauses give a seat.
fn notices(game: &mut Game, seat: &str) -> Vec<String> {
    game.view(Some(seat)).unwrap().notices
}

/// Runs a command line in a new folder, where `mine.rules` holds these rules.
fn run_rules(rules: &str, line: &str, input: &str) -> RunOutput {
    TestDir::with_file("mine.rules", rules).run_line(line, input)
}

/// The answers that `play --json` gives to the input: one at the start, and one for each line.
fn play_json(rules: &str, flags: &str, input: &str) -> Vec<Value> {
    run_rules(rules, &format!("play mine.rules --json {flags}"), input).json_lines()
}

/// Each file of meaning/ holds games with their tests, which start with `// case: NAME`.
#[test]
fn cases() {
    for file in files_under(&project("snapshot-tests/meaning")) {
        for case in read_cases(&file) {
            let output = run_rules(&case.source, "test mine.rules", "");
            assert_eq!(output.status, 0, "{}: {output}", case.name);
        }
    }
}

#[test]
fn a_listed_move_is_a_move_whatever_it_looks_like() {
    let rules = "\
players 2
enum tool { axe }
action wield(tool) written \"use {tool}\" {}
action sing(words in [\"a; b\", \"p2: c\"]) {}";
    let mut game = start(rules);
    for chosen in game.moves() {
        game.play(&chosen).unwrap();
    }
    assert_eq!(game.turn(), Some("p2"));
}

#[test]
fn a_costly_condition_holds_for_every_card_of_a_large_deck() {
    let rules = r#"
game "Gifts"
players a, b, c
enum pip { one "1", two "2", six "6" }
cards pack = 50 of every(pip)
zone hand(player) of card
zone deck of card = pack
var debts = [1, 2]
rule dealing "The first player has a six." {
  after start_round { put(first(deck & six), a.hand) }
}
action give(card in me.hand, to in others(me) if card in b.hand or any(n > 1 for n in debts)) {
  put(card, to.hand)
  debts += 1
}
"#;
    assert_eq!(start(rules).moves(), ["give 6 b", "give 6 c"]);
    let counted = run_rules(rules, "perft mine.rules 1", "");
    assert!(counted.text.ends_with("2\n"), "{counted}");
}

#[test]
fn a_line_is_seen_by_players_who_face_different_ways() {
    let rules = r#"
use std/lines
players white, black flipped
board {
  . . . . . S
  . . . . S .
  . . . S . .
  . . S . . .
  . S . . . .
  S . . . . .
}
piece Stone "S" neutral
var sightings = 0
action look { if has_line(occupied, 6) { sightings += 1 } }
"#;
    let mut game = start(rules);
    game.play("look; look; look").unwrap();
    assert_eq!(variable(&mut game, "sightings"), json!(3));
}

#[test]
fn a_walk_lands_where_next_says_however_long_it_is() {
    let rules = "\
players 2
enum pit { first, second, third, fourth }
var seeds(pit) = 0
var route = every(pit)
var landing: pit?
action sow(steps in [-1, 0, 1, 6]) {
  for n in 1..steps { next(second, route, n).seeds += 1 }
  landing = next(second, route, steps)
}";
    for (steps, pit) in [(-1, "first"), (0, "second"), (1, "third"), (6, "fourth")] {
        let mut game = start(rules);
        game.play(&format!("sow {steps}")).unwrap();
        assert_eq!(variable(&mut game, "landing"), json!(pit), "{steps}");
    }
}

#[test]
fn equal_options_are_one_move() {
    let rules = "\
players 2
var dice = [3, 3, 5]
action spend(pips in dice) { dice -= pips }";
    assert_eq!(start(rules).moves(), ["spend 3", "spend 5"]);
    let counted = run_rules(rules, "perft mine.rules 2", "");
    assert!(counted.text.ends_with("3\n"));
}

#[test]
fn a_fault_is_met_even_where_its_value_is_not_needed() {
    let expressions = [
        "0 * (1 / zero)",
        "if 1 / zero == 1 { 2 } else { 2 }",
        "count([1 / zero])",
        "0 * (2147483647 + zero + 1)",
        "0 * (2147483647 + 1)",
        "0 * sum(2000000000 + zero for player in players)",
    ];
    for needless in expressions {
        let rules = format!(
            "\
players 2
var zero = 0
var n = 0
action go {{ n = {needless} }}
action wait {{}}"
        );
        let mut game = start(&rules);
        let fault = game.play("go").unwrap_err();
        assert!(fault.report().contains("mine.rules:4"), "{needless}");
        game.play("wait").unwrap();
    }
}

#[test]
fn a_value_that_is_worked_out_only_for_its_fault_changes_nothing() {
    let command = "perft mine.rules 4 --fen \"4k3/8/8/8/8/8/8/R3K3 w - - 0 1\"";
    for raised in ["2 * me.stake", "2"] {
        let rules = format!(
            "\
use chess
var stake(player) = 1
rule raise \"A check raises your stake, which wins.\" {{
after act if next_player is in_check {{ me.stake = {raised} }}
when me.stake == 2 {{ win me }} }}"
        );
        assert_eq!(run_rules(&rules, command, "").text, "6519\n", "{raised}");
    }
}

#[test]
fn a_ban_is_named_where_it_guards_a_range_from_a_fault() {
    let rules = "\
players 2
var n = 0
action take(x in 1..4 / n) {}
action wait { n = 1 }
rule none_left \"None.\" { forbid take if n == 0 }";
    let refusal = play_json(rules, "", "take 1\n").pop().unwrap();
    assert_eq!(refusal["rule"], "none_left");
}

fn assert_check_never_divides_by_zero(rules: &str) {
    let checked = run_rules(rules, "check mine.rules", "");
    assert!(checked.text.contains("sampled games"), "{rules}\n{checked}");
    assert!(!checked.text.contains("divided"), "{rules}\n{checked}");
}

#[test]
fn any_ban_on_earlier_parameters_guards_a_range_from_a_fault() {
    let bans = [
        "n == 0",
        "12 / one == 12 + n",
        "n == 0 and has_line(empty, 3)",
        "n == 0 and ways / one > 0",
    ];
    for ban in bans {
        let rules = format!(
            "\
use std/lines
players 2
board {{
  . . .
}}
var n = 0
var one = 1
action share(ways in 1..2, each in 1..4 / n, is_big = each > 2) {{ if is_big {{ win me }} }}
action wait {{ n = if me can share {{ 2 }} else {{ 1 }}; one = 1 }}
rule none_left \"None.\" {{ forbid share if {ban} }}"
        );
        let mut game = start(&rules);
        assert_eq!(game.moves(), ["wait"], "{ban}");
        game.play("wait").unwrap();
        assert_eq!(variable(&mut game, "n"), json!(1), "{ban}");
        assert_check_never_divides_by_zero(&rules);
    }
}

#[test]
fn check_meets_no_fault_that_play_is_kept_from() {
    let kept_by_a_hook = "\
players 2
action share(ways in 0..3) {}
rule large \"Large shares win.\" { after share if 12 / ways > 6 { win me } }
rule no_ways \"No ways, no shares.\" { instead of share if ways == 0 {} }";
    let kept_by_a_ban = "\
use std/moving
players white, black flipped
board {
  . . .
  . . .
  M . .
}
var n = 0
piece Man \"M\" { moves step(around) if 2 / n == 2 }
action wake { n = 1 }
rule asleep \"Nothing moves at first.\" { forbid move if n == 0 }";
    assert_check_never_divides_by_zero(kept_by_a_hook);
    assert_check_never_divides_by_zero(kept_by_a_ban);
}

#[test]
fn a_replaced_rule_starts_afresh() {
    let rules = "\
players 2
var n = 0
action add { n += 1 }
rule goal \"Two.\" { var target = 2; when n >= target { win me } }";
    let mut game = start(rules);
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
    let rules = "\
use chess
rule wall \"A wall.\" { piece Wall \"W\"; after start_round { make(Wall, black, e3) } }";
    let mut game = start(rules);
    game.declare("repeal wall").unwrap();
    game.play("e2e4").unwrap();
}

/// A game of several rounds, in each of which the winner keeps a card and adds a rule.
const TROPHIES: &str = "\
use std/cards
players 2
zone stock of card = cards
zone kept of card lasts match
action keep { put(top(stock), kept); win me }
replace to end_round { amend me }
replace def match_over = round == 3";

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
    let rules = "\
use std/cards
players 2
zone hand(player) of card seen by player
var dice = [6, 6]
action wait {}
rule deal \"Deal.\" { after start_round { put({2c, 7d}, p2.hand) }
show \"{card}\" for card in p2.hand
show \"{die}\" for die in dice
show \"I am {me}.\" }";
    let mut game = start(rules);
    assert_eq!(notices(&mut game, "p1"), ["6", "6", "I am p1."]);
    assert_eq!(notices(&mut game, "p2"), ["2c", "7d", "6", "6", "I am p2."]);
}

#[test]
fn a_fault_in_a_show_is_told_in_its_place() {
    let rules = "\
players 2
var n = 1
action less { n -= 1 }
rule share \"Shares.\" { show \"{6 / n}\" }";
    let mut game = start(rules);
    game.play("less").unwrap();
    assert!(notices(&mut game, "p1")[0].contains("cannot be shown"));
    game.play("less").unwrap();
    assert_eq!(notices(&mut game, "p1"), ["-6"]);
}

#[test]
fn a_fault_in_standing_fails_check_and_ends_no_game() {
    let rules = "\
players 2
var n = 3
action less { n -= 1 }
action more { n -= 2 }
replace def standing(player) = 6 / n
rule end \"End.\" { when n < -3 { win me } }";
    let checked = run_rules(rules, "check mine.rules", "");
    checked.assert_status(1);
    checked.assert_contains("mine.rules:5");

    let played = run_rules(rules, "play mine.rules --humans none --seed 1", "");
    played.assert_contains("The game is over");
}

#[test]
fn a_hidden_piece_is_not_named() {
    let rules = "\
use std/chessmen
players 2
board { . . . }
zone tent(player) of piece seen by player
var lives(piece) = 2
var latest: piece?
action hire { make(me secretly chooses from {Rook, Queen}, me, me.tent) }";
    let input = "hire\np1: Queen\n:eval every(piece).kind\n:eval top(p1.tent)\n:log\n";
    let answers = play_json(rules, "--as p2", input);
    assert_eq!(answers[2]["zones"]["p1.tent"], 1);
    assert!(!json!(answers).to_string().contains("Queen"), "{answers:?}");
}

#[test]
fn secret_answers_are_not_counted() {
    let rules = "\
players 2
action guess { while (me secretly chooses from [1, 2]) == 1 {} }";
    let log_after = |input: &str| {
        let last = play_json(rules, "--as p2", input).pop().unwrap();
        last["output"].clone()
    };
    assert_eq!(
        log_after("guess; 2\n:log\n"),
        log_after("guess; 1; 1; 2\n:log\n")
    );
}

#[test]
fn eval_counts_repeats() {
    let answers = play_json("use chess", "", "g1f3; g8f6; f3g1; f6g8\n:eval repeats\n");
    assert_eq!(answers[2]["output"], "2");
}

#[test]
fn a_playtest_takes_back_what_is_advised() {
    let rules = "\
players 2
var n = 0
action slip { n = 9 }
action step { n += 1 }
aside oops { take_back }
rule end \"End.\" { advise oops if n == 9
when n == 10 { win p2 }
when n == 3 { win p1 } }";
    let command = "playtest mine.rules --games 20 --bots random --json";
    let output = run_rules(rules, command, "");
    let report: Value = serde_json::from_str(&output.text).unwrap();
    assert_eq!(report["seats"][0]["wins"]["count"], 20, "{report}");
}

#[test]
fn a_users_name_outranks_one_that_a_later_release_adds() {
    let rules = "\
use chess
var pawns = 0
def changed = pawns > 0
to warn { pawns += 1 }
rule tally \"Tally.\" { after move { warn } }";
    let mut game = start(rules);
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
        let output = TestDir::new().run(&["play", "chess", "--humans", "all", "--fen", fen], "");
        assert_eq!(output.status, 0, "{fen}: {output}");
        assert!(output.text.contains(field), "{fen}: {output}");
    }
}

#[test]
fn taking_back_the_end_of_a_round_keeps_its_repeats() {
    let rules = "\
players 2
action wait {}
action quit { win me }
aside oops { take_back }
replace def match_over = round == 2
var n = 0
rule turning \"Turning.\" { after wait { n = (n + 1) % 4 }
show \"{repeats}\" }";
    let mut game = start(rules);
    game.play("wait; wait; wait; wait; quit").unwrap();
    assert_eq!(notices(&mut game, "p1"), ["1"]);
    game.play("oops; wait").unwrap();
    assert_eq!(notices(&mut game, "p1"), ["2"]);
}

/// A rule that is typed in carries the state to another heap, where every list and text has
/// another word.
#[test]
fn repeats_knows_lists_and_texts_after_a_typed_rule() {
    let rules = "\
players 2
var side = 0
var dice = [1, 2]
var call = \"side {side}\"
var calls = [\"a\", \"b\"]
var junk = [0]
action flip {
  junk += 7
  side = 1 - side
  dice = [dice[2], dice[1]]
  call = \"side {side}\"
  calls = [calls[2], calls[1]]
}
action other { call = \"other\" }
rule count \"Count.\" { show \"{repeats(dice, call, calls)}\" }
";
    let input =
        "flip\nflip\nrule extra \"Extra.\" { var more = [9, 8] }\nflip\nflip\nother\nother\n";
    let answers = play_json(rules, "", input);
    let counts: Vec<_> = answers.iter().map(|answer| &answer["notices"][0]).collect();
    assert_eq!(counts, ["1", "1", "2", "2", "2", "3", "1", "1"]);
}
