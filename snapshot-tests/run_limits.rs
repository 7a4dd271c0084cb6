//! What is said when play passes a limit: "never ends" of a cycle, and otherwise only the limit.
#![cfg(unix)]

use crate::binary::RunOutput;
use crate::limits::{assert_refused, run_rules};

/// Plays the move `go` in a game with a variable `n` and these declarations.
fn go(declarations: &str) -> RunOutput {
    let rules = format!("players 2\nvar n = 0\n{declarations}\n");
    run_rules(&rules, "play big.rules --humans all", "go\n")
}

#[track_caller]
fn assert_only_a_limit(output: &RunOutput, limit: &str) {
    assert_refused(output, limit);
    let text = output.unwrapped_text();
    assert!(
        !text.contains("never ends") && !text.contains("for ever"),
        "{output}"
    );
}

#[test]
fn a_cycle_never_ends() {
    for declarations in [
        "action go { while n >= 0 { n = (n + 1) % 1000 } }",
        "action go { while n >= 0 { n = (n + 1) % 3; repeat 500 { n = n % 5 } } }",
        "to spin { n = 1 - n; spin }\naction go { spin }",
        "def f(k: number): number = f((k + 1) % 10) + 1\naction go { n = f(n) }",
    ] {
        assert_refused(&go(declarations), "play never ends");
    }
}

#[test]
fn a_long_run_is_not_a_cycle() {
    let instructions = "limit of 10 million instructions";
    for declarations in [
        "action go { while n < 2000000000 { n += 1 } }",
        // Only a register differs from one pass to the next.
        "action go { repeat 2000000000 { n = 1 - n } }",
        // Only the generator does.
        "action go { while n >= 0 { n = random(0..1) } }",
        // Only a caller's register does, and that has been spilled.
        "to spin(k: number) { n = 0; if k > 0 { spin(k - 1); spin(k - 1) } }\naction go { spin(60) }",
    ] {
        assert_only_a_limit(&go(declarations), instructions);
    }

    let counting = "def f(k: number): number = if k > 9999 { 0 } else { f(k + 1) + 1 }
action go { n = f(n) }";
    assert_only_a_limit(&go(counting), "limit of 4096 calls");
}

#[test]
fn a_recursion_follows_a_group_over_a_whole_board() {
    let rows = "SSSSSSSSSSSSSSSSSSS\n".repeat(19);
    let rules = format!(
        "\
use std/board
players 1
board {{\n{rows}}}
piece Stone \"S\"
var group: set of cell
to visit(cell) {{
  group += cell
  for near in step(orthogonal, from: cell) {{ if near not in group {{ visit near }} }}
}}
action go {{ visit a1 }}
test \"all of it\" {{
  go
  expect count(group) == 361
}}
"
    );
    run_rules(&rules, "test big.rules", "").assert_status(0);
}

#[test]
fn calls_that_keep_too_much() {
    let lets: String = (0..12_000)
        .map(|i| format!("let a{i} = n + {i}\n"))
        .collect();
    let uses: String = (0..12_000).map(|i| format!("n = a{i}\n")).collect();
    let dive = format!("to dive {{\nif n < 0 {{\n{lets}{uses}}}\nn += 1\ndive\n}}");
    assert_only_a_limit(
        &go(&format!("{dive}\naction go {{ dive }}")),
        "limit of 128 MiB",
    );
}

#[test]
fn questions_that_wait() {
    let rules = "\
players 2
var n = 0
action go {}
aside ask { n = me chooses from [1, 2] }
";
    let output = run_rules(rules, "play big.rules --humans all", &"ask\n".repeat(65));
    assert_only_a_limit(&output, "limit of 64 questions");
}

#[test]
fn a_cycle_of_stuck_turns_is_a_dead_end() {
    for stuck in ["", "end_turn", "n = (n + 1) % 5000"] {
        let rules = format!(
            "players 2\nvar n = 0\naction go {{}}
rule none_left \"None.\" {{ forbid go\nafter stuck {{ {stuck} }} }}\n"
        );
        let end = run_rules(&rules, "play big.rules --json", "").first_json();
        assert_eq!(end["winners"], serde_json::json!([]), "{stuck}: {end}");
        assert_eq!(end["ok"], true, "{stuck}: {end}");
    }
}
