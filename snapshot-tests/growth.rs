//! Rules with very many of one thing compile to code in proportion, which does the right thing.
#![cfg(unix)]

#[path = "../benches/growth/games.rs"]
mod games;

use serde_json::Value;

use crate::limits::{assert_refused, run_rules};
use games::{Generator, lines};

/// Four times the rules may have this many times the code, which allows for n log n.
const MOST_GROWTH: usize = 6;

/// Inlining has a fixed budget, which a small game leaves unspent. This allows for the code from it.
const INLINED_LINES: usize = 100_000;

/// The answer of `play --json` to the last of some moves.
fn after_moves(rules: &str, moves: &str) -> Value {
    let output = run_rules(rules, "play big.rules --json", moves);
    output.assert_status(0);
    let answer = output.json_lines().pop().unwrap();
    assert_eq!(answer["ok"], true, "{answer}");
    answer
}

/// Runs a game's tests, and then counts its moves with the program that only makes moves.
fn assert_tests_pass(rules: &str, first_moves: usize) {
    run_rules(rules, "test big.rules", "").assert_status(0);
    let count = run_rules(rules, "perft big.rules 1", "");
    assert_eq!(count.text, format!("{first_moves}\n"));
}

#[test]
fn code_grows_in_step_with_the_rules() {
    let cases: [(&str, usize, Generator); 25] = [
        ("doubling lets", 100, games::doubling_lets),
        ("doubling sets", 100, games::doubling_sets),
        ("doubling lists", 100, games::doubling_lists),
        ("lasting lets", 200, games::lasting_lets),
        ("statements", 200, games::statements),
        ("long list", 200, games::long_list),
        ("def versions", 500, games::def_versions),
        ("doubling defs", 500, games::doubling_defs),
        ("procedure chain", 200, games::procedure_chain),
        ("action versions", 200, games::action_versions),
        ("bans", 200, games::bans),
        ("waivers", 200, games::waivers),
        ("insteads", 200, games::insteads),
        ("insteads passing on", 200, games::insteads_passing_on),
        ("whens", 200, games::whens),
        ("shows", 200, games::shows),
        ("own variables", 200, games::own_variables),
        ("afters on act", 200, games::afters_on_act),
        ("bans on act", 200, games::bans_on_act),
        ("waivers on act", 150, games::waivers_on_act),
        ("insteads on act", 200, games::insteads_on_act),
        ("nested cans", 7, games::nested_cans),
        ("bans that ask", 200, games::bans_that_ask),
        ("foreseen turns", 200, games::foreseen_turns),
        ("changes", 200, games::changes),
    ];
    for (name, n, generate) in cases {
        let listed_lines = |size| {
            let listing = run_rules(&generate(size), "bytecode big.rules", "");
            assert_eq!(listing.status, 0, "{name}: {listing}");
            listing.text.lines().count()
        };
        let small = listed_lines(n);
        let large = listed_lines(4 * n);
        assert!(
            large <= MOST_GROWTH * small + INLINED_LINES,
            "{name}: {small}, then {large}"
        );
    }
}

#[test]
fn a_chain_of_lets() {
    let doubled = (0..400).fold(1, |value, _| value * 2 % 1001);
    let answer = after_moves(&games::doubling_lets(400), "go\n");
    assert_eq!(answer["variables"]["x"], doubled);

    let total = (0..1000).fold(2, |total, index| (total + 1 + index) % 7);
    let answer = after_moves(&games::lasting_lets(1000), "go\n");
    assert_eq!(answer["variables"]["x"], total);
}

/// So many functions with parameters do not have room for registers of their own.
#[test]
fn as_many_versions_as_a_def_may_have() {
    let answer = after_moves(&games::def_versions(8191), "go\n");
    assert_eq!(answer["variables"]["y"], (1 + 2) + (1 + 8191));
    let output = run_rules(&games::def_versions(8192), "perft big.rules 1", "");
    assert_refused(&output, "limit of 8192 versions");
}

#[test]
fn hooks_are_not_calls_within_each_other() {
    let answer = after_moves(&games::insteads(5000), "go\n");
    assert_eq!(answer["variables"]["x"], 2);
    let answer = after_moves(&games::insteads_passing_on(5000), "go\n");
    assert_eq!(answer["variables"]["y"], 4 + 5000);

    let hooks = lines(280, |_| {
        "instead of dive if passes >= 0 { passes += 1; previous }".into()
    });
    let rules = format!(
        "\
players 2
var passes = 0
to dive(depth: number) {{ if depth > 1 {{ dive(depth - 1) }} }}
action go {{ dive(300) }}
rule many \"Many.\" {{\n{hooks}}}
"
    );
    assert_eq!(
        after_moves(&rules, "go\n")["variables"]["passes"],
        280 * 300
    );
}

#[test]
fn a_loop_over_a_long_list() {
    let answer = after_moves(&games::long_list(20_000), "go\n");
    assert_eq!(answer["variables"]["y"], 20_000 * 20_001 / 2);
}

#[test]
fn turns_that_the_rules_play_by_themselves() {
    let answer = after_moves(&games::stuck_turns(1500), "");
    assert_eq!(answer["winners"][0], "p1");

    let output = run_rules(&games::stuck_turns(2_000_000_000), "play big.rules", "");
    assert_refused(&output, "limit of 100000 turns");
    assert_refused(&output, "in the rule `alone`");
    assert!(!output.text.contains("never ends"), "{output}");
}

/// With this many of both, the actions share their hooks. Each has hooks of its own in between.
#[test]
fn shared_hooks_keep_their_order() {
    let actions = lines(40, |i| format!("action a{i}(k in 1..2) {{ log += 1000 }}"));
    let rules = lines(40, |i| {
        format!(
            "\
rule r{i} \"Rule {i}.\" {{
  after act if {i} % 13 == 0 {{ log += {i} * k }}
  after a{i} {{ log += 2000 }}
  instead of act if {i} % 17 == 0 and this_action != a5 {{ log += 100 + {i}; previous }}
  instead of a{i} if k == 2 {{ log += 3000 }}
  forbid act if this_action == a{i} and k == 2 and {i} >= 30
}}"
        )
    });
    let game = format!(
        "\
players 2
var log: list of number
{actions}{rules}
rule lax \"Lax.\" {{
  waive r35 for a35
  waive r36 if k == 2
  waive r37 if this_action == a1
}}
rule asks \"Asks.\" {{ forbid a0 if not (me can a31 where k == 2) and k == 2 }}
test \"own and shared\" {{
  a20 1
  expect log == [134, 117, 100, 1000, 0, 13, 2000, 26, 39]
}}
test \"an action's own instead\" {{
  a20 2
  expect log == [134, 3000]
}}
test \"this_action\" {{
  a5 1
  expect log == [1000, 0, 2000, 13, 26, 39]
}}
test \"bans\" {{
  refuse a31 2 by r31
  refuse a0 2 by asks
  refuse a37 2 by r37
  a35 2; a36 2
}}
"
    );
    assert_tests_pass(&game, 80 - 8 - 1);
}

#[test]
fn a_shared_hook_cannot_roll_behind_a_lookahead() {
    let more = "rule dice \"Dice.\" { after act { y = random(1..6) } }
rule wary \"Wary.\" { forbid a7 if afterwards(y == 6) }
";
    let output = run_rules(&(games::afters_on_act(30) + more), "perft big.rules 1", "");
    assert_refused(&output, "a `a7` cannot lead to a question or to chance");
}

#[test]
fn nested_cans_see_the_outer_parameters() {
    let chain = "me can high where (".repeat(12) + "big == small + 7" + &")".repeat(12);
    let rules = format!(
        "\
players 2
action low(small in 1..3) {{}}
action high(big in 9..10) {{}}
def reaches(n: number) = me can low where (small == n and {chain})
test \"nested\" {{
  expect reaches(2) and reaches(3) and not reaches(1)
}}
"
    );
    assert_tests_pass(&rules, 5);
}

#[test]
fn copies_for_each_action_have_a_limit() {
    let actions = lines(1500, |i| format!("action a{i} {{}}"));
    let hooks = lines(1500, |i| format!("after act if x == {i} {{ x = 0 }}"));
    let rules = format!("players 2\nvar x = 0\n{actions}rule r \"R.\" {{\n{hooks}}}\n");
    assert_refused(
        &run_rules(&rules, "perft big.rules 1", ""),
        "limit of 2097152 parts",
    );
}

/// Each pick that may be absent doubles the code for the condition of a `can`.
#[test]
fn compiled_code_has_a_limit() {
    let picks: Vec<_> = (0..8)
        .map(|i| format!("p{i} in players if x > {i}"))
        .collect();
    let entries = lines(20_000, |i| format!("x + {i},"));
    let rules = format!(
        "\
players 2
var x = 0
action go({}) {{ x += 1 }}
rule r \"R.\" {{ when me can go where x in [{entries}0] {{ win me }} }}
",
        picks.join(", ")
    );
    assert_refused(
        &run_rules(&rules, "perft big.rules 1", ""),
        "limit of 8388608 operations",
    );
}
