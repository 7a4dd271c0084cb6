//! Runs of the program that have any number of one thing: moves, deals, tests or typed rules.

use crate::Input;
use crate::games::lines;

/// A run of some size.
pub type Session = fn(usize) -> Input;

/// Each of these is a row, with its name and its n.
pub const SESSIONS: [(&str, usize, Session); 20] = [
    ("moves", 2000, moves),
    ("moves: json", 2000, moves_in_json),
    ("moves: undo", 1000, moves_undone),
    ("moves: take back", 1000, moves_taken_back),
    ("moves: save and load", 2000, moves_saved_and_loaded),
    (
        "moves: undo after loading",
        1000,
        moves_undone_after_loading,
    ),
    ("moves: growing list", 1000, growing_list),
    ("moves: greedy", 900, greedy_moves),
    ("moves: search", 900, searched_moves),
    ("deals: search", 6, searched_deals),
    ("deals: greedy at Bartok", 3, deals_of_bartok),
    ("tests", 100, tests),
    ("steps of a test", 1000, steps_of_a_test),
    ("answers", 2000, answers),
    ("typed rules", 10, typed_rules),
    ("typed rules: undo", 10, undos_under_typed_rules),
    ("typed rules: load", 10, loads_under_typed_rules),
    ("lines of a piped rule", 2000, piped_rule),
    ("lines of a rule in --moves", 500, rule_in_moves),
    ("stuck turns", 5000, stuck_turns),
];

const WALK: &str = "\
players 2
option length = 1000000
var steps = 0
action left_foot { steps += 1 }
action right_foot { steps += 1 }
aside regret { take_back }
rule home \"Whoever gets home wins.\" { when steps == length { win me } }
";

const TRICKS: &str = "\
use std/cards
players 3
option deals = 1
zone stock of card = pack seen by nobody
zone hand(player) of card seen by player
zone pile of card
action play(card in me.hand) { put(card, pile) }
rule dealing \"Each player is dealt four cards, and whoever plays the last wins the deal.\" {
  after start_round {
    shuffle stock
    repeat 4 { for player in players { put(top(stock), player.hand) } }
  }
  when count(pile) == 12 { win me }
}
replace def match_over = round == deals
";

const SAVE: &str = ":save kept.ron\n";
const LOAD: &str = ":load kept.ron\n";

/// The arguments have spaces between them.
pub fn run(rules: &str, arguments: &str, typed: String) -> Input {
    Input {
        rules: rules.into(),
        arguments: arguments.split(' ').map(String::from).collect(),
        typed,
    }
}

fn walk(typed: String) -> Input {
    run(WALK, "play game.rules --humans all", typed)
}

fn steps(count: usize) -> String {
    "left_foot\n".repeat(count)
}

fn moves(count: usize) -> Input {
    walk(steps(count))
}

fn moves_in_json(count: usize) -> Input {
    run(WALK, "play game.rules --json", steps(count))
}

fn moves_undone(count: usize) -> Input {
    walk(steps(count) + &":undo\n".repeat(count))
}

fn moves_taken_back(count: usize) -> Input {
    walk(steps(count) + &"regret\n".repeat(count))
}

fn moves_saved_and_loaded(count: usize) -> Input {
    walk(steps(count) + SAVE + LOAD)
}

fn moves_undone_after_loading(count: usize) -> Input {
    walk(steps(count) + SAVE + LOAD + &":undo\n".repeat(count))
}

fn growing_list(count: usize) -> Input {
    let rules = format!(
        "{WALK}var trail = [0]\nreplace action left_foot {{ steps += 1; trail += steps }}\n"
    );
    let typed = steps(count) + ":log\n" + SAVE + LOAD;
    run(&rules, "play game.rules --humans all", typed)
}

fn greedy_moves(count: usize) -> Input {
    let arguments = format!("play game.rules --humans none --bots greedy --set length={count}");
    run(WALK, &arguments, String::new())
}

fn searched_moves(count: usize) -> Input {
    let arguments = format!("play game.rules --humans none --playouts 2 --set length={count}");
    run(WALK, &arguments, String::new())
}

fn searched_deals(count: usize) -> Input {
    let arguments = format!("play game.rules --humans none --level 1 --seed 1 --set deals={count}");
    run(TRICKS, &arguments, String::new())
}

/// The winner of each deal adds a rule, so the rules grow with the deals.
fn deals_of_bartok(count: usize) -> Input {
    let arguments = format!("play bartok --humans none --bots greedy --seed 1 --set deals={count}");
    run("", &arguments, String::new())
}

fn test_block(number: usize, step_count: usize) -> String {
    let steps = lines(step_count, |i| {
        format!("  left_foot\n  expect steps == {}", i + 1)
    });
    format!("test \"number {number}\" {{\n{steps}}}")
}

fn tests(count: usize) -> Input {
    let blocks = lines(count, |number| test_block(number, 10));
    run(
        &(WALK.to_owned() + &blocks),
        "test game.rules",
        String::new(),
    )
}

fn steps_of_a_test(count: usize) -> Input {
    let rules = WALK.to_owned() + &test_block(0, count);
    run(&rules, "test game.rules", String::new())
}

fn answers(count: usize) -> Input {
    let rules = format!("{WALK}action stride {{ steps = me chooses from 1..{count} }}\n");
    run(
        &rules,
        "play game.rules --humans all",
        "stride\n500\n".into(),
    )
}

/// Bartok, with that many rules typed and then something more.
fn under_typed_rules(count: usize, more: &str) -> Input {
    let rules = lines(count, |i| {
        let condition = format!("card is {} and count(me.hand) == {i}", i % 9 + 2);
        format!(
            "rule r{i} \"Rule {i}.\" {{ after play if {condition} {{ pick_up(next_player) }} }}"
        )
    });
    run("", "play bartok --humans all --open --seed 1", rules + more)
}

fn typed_rules(count: usize) -> Input {
    under_typed_rules(count, "")
}

fn undos_under_typed_rules(count: usize) -> Input {
    under_typed_rules(count, &"draw\n:undo\n".repeat(count))
}

fn loads_under_typed_rules(count: usize) -> Input {
    under_typed_rules(count, &(SAVE.to_owned() + &LOAD.repeat(5)))
}

fn long_rule(line_count: usize) -> String {
    let body = lines(line_count, |i| format!("steps += {}", i % 2));
    format!("rule long \"It is long.\" {{ after left_foot {{\n{body}}} }}\n")
}

fn piped_rule(line_count: usize) -> Input {
    walk(long_rule(line_count) + &steps(1))
}

fn rule_in_moves(line_count: usize) -> Input {
    let mut input = run(WALK, "play game.rules --json --moves", String::new());
    input.arguments.push(long_rule(line_count));
    input
}

fn stuck_turns(count: usize) -> Input {
    let rules = crate::games::stuck_turns(count);
    run(&rules, "play game.rules --json", String::new())
}
