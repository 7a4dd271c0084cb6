//! `houserules pin`, and `test` with `--mutants` and `--review`.

use crate::binary::{TestDir, snapshot};

const RACE: &str = r#"game "Race"
players 2

var total = 0
var passes = 0

action add(amount in 1..3) {
  total += amount
  passes = 0
}
action pass { passes += 1 }

rule no_thirteen "The total may not be thirteen." {
  forbid add if total + amount == 13
}
rule goal "Whoever reaches twenty wins." {
  after add if total >= 20 { win me }
}
rule stalling "Six passes in a row are a draw." {
  when passes >= 6 { win nobody }
}
rule ceiling "A hundred is a draw." {
  when total > 99 { win nobody }
}
"#;

#[test]
fn pinned_tests_pass_and_fail_at_each_boundary() {
    let dir = TestDir::with_file("race.rules", RACE);
    let output = dir.run_line("pin race.rules tests/pins", "");
    output.assert_status(1);

    dir.write("tests/README", "");
    let output = dir.run_line("pin race.rules tests/pins", "");
    output.assert_status(0);
    output.assert_contains("`when total > 99 { win nobody }` never applied");
    let written = dir.read("tests/pins.rules");
    snapshot("commands", "pin", &format!("{output}\n\n{written}"));
    dir.run_line("test tests", "").assert_status(0);
    dir.run_line("fmt --check tests", "").assert_status(0);

    let edits = [
        ("== 13", "== 14"),
        ("== 13", ">= 13"),
        (">= 20", "> 20"),
        (">= 20", ">= 19"),
        (">= 6", ">= 7"),
        (">= 6", ">= 5"),
        ("1..3", "1..4"),
        ("win me", "win others(me)"),
        ("  passes = 0\n}", "}"),
    ];
    for (old, new) in edits {
        dir.write("race.rules", RACE.replace(old, new));
        assert_eq!(dir.run_line("test tests", "").status, 1, "{new}");
    }
}

#[test]
fn a_game_with_chance_questions_and_added_rules_is_pinned() {
    let dir = TestDir::new();
    let line = "pin cards/goofspiel cards.rules --json";
    let report = dir.run_line(line, "").first_json();
    assert!(report["noticed"].as_u64() > Some(0), "{report}");
    dir.run_line("test cards.rules", "").assert_status(0);

    dir.write("race.rules", RACE);
    let rule = "rule lucky \"Seven may count twice.\" {\n  \
        after add if total == 7 and me agrees \"to throw\" { total += random(1..6) }\n}\n";
    dir.write("lucky.rules", rule);
    let line = "pin race.rules pins.rules --with lucky.rules --players 2";
    dir.run_line(line, "").assert_status(0);
    dir.run_line("test pins.rules", "").assert_status(0);
    dir.write("lucky.rules", rule.replace("== 7", "== 8"));
    dir.run_line("test pins.rules", "").assert_status(1);
}

#[test]
fn pin_writes_over_nothing_but_its_own_work() {
    let dir = TestDir::with_file("race.rules", RACE);
    dir.run_line("pin race.rules race.rules", "")
        .assert_status(1);
    assert_eq!(dir.read("race.rules"), RACE);

    dir.run_line("pin race.rules pins.rules", "")
        .assert_status(0);
    let first = dir.read("pins.rules");
    dir.run_line("pin race.rules pins.rules", "")
        .assert_status(0);
    assert_eq!(dir.read("pins.rules"), first);

    dir.write("other.rules", RACE);
    dir.run_line("pin other.rules pins.rules", "")
        .assert_status(1);
    assert_eq!(dir.read("pins.rules"), first);
}

#[test]
fn mutants_show_the_gaps_that_pinning_closes() {
    let test = "test \"twenty wins\" {\n  given total = 18\n  add 2\n  expect winners == {p1}\n}\n";
    let dir = TestDir::with_file("race.rules", format!("{RACE}\n{test}"));
    let output = dir.run_line("test --mutants", "");
    output.assert_status(1);
    snapshot("commands", "mutants", &output.to_string());
    assert_eq!(dir.read("race.rules"), format!("{RACE}\n{test}"));

    dir.run_line("pin race.rules pins.rules", "")
        .assert_status(0);
    dir.run_line("test --mutants", "").assert_status(0);

    // The tests of a file that is only used count as well.
    let pins = dir.read("pins.rules");
    let (_, tests) = pins.split_once("\n\n").unwrap();
    dir.write("race.rules", format!("{RACE}\n{tests}"));
    dir.write("variant.rules", "use race\n");
    let output = dir.run_line("test variant.rules --mutants", "");
    output.assert_status(0);
    output.assert_contains("The tests notice");
}

#[test]
fn mutants_stay_within_the_game_that_is_named() {
    let part = "part of race\ndef step_size = 1\n\ntest \"one\" {\n  expect step_size == 1\n}\n";
    let dir = TestDir::with_file("steps.rules", part);
    dir.write("race.rules", format!("{RACE}use steps\n"));
    let small = "use steps\nplayers 2\naction go { if step_size == 1 { win me } }\n";
    dir.write("small.rules", small);
    let output = dir.run_line("test small.rules --mutants", "");
    output.assert_contains("small.rules:3");
    assert!(!output.text.contains("race.rules"), "{output}");
}

#[test]
fn mutants_wait_for_the_tests_to_pass() {
    let test = "test \"wrong\" {\n  expect total == 1\n}\n";
    let dir = TestDir::with_file("race.rules", format!("{RACE}\n{test}"));
    let output = dir.run_line("test --mutants", "");
    output.assert_status(1);
    assert!(!output.text.contains("becomes"), "{output}");

    let output = dir.run_line("pin race.rules pins.rules", "");
    output.assert_contains("\"wrong\" fails");
}

#[test]
fn review_keeps_only_what_is_accepted() {
    let tests = "test \"one\" {\n  add 1\n}\n\ntest \"two\" {\n  add 2\n}\n";
    let rules = |word: &str| {
        let rule = format!("rule talk \"Talk.\" {{ after add {{ announce \"{word}\" }} }}");
        format!("{RACE}{rule}\n\n{tests}")
    };
    let dir = TestDir::with_file("race.rules", rules("Old."));
    let compare = || dir.run_line("test race.rules --snapshots shots", "");
    let review = |answers| dir.run_line("test race.rules --snapshots shots --review", answers);
    review("a\n").assert_status(0);
    compare().assert_status(0);

    dir.write("race.rules", rules("New."));
    review("").assert_status(1);
    let output = review("what\ny\nn\n");
    snapshot("commands", "review", &output.to_string());
    let output = compare();
    output.assert_status(1);
    assert_eq!(output.text.matches("Old.").count(), 1, "{output}");

    review("y\n").assert_status(0);
    compare().assert_status(0);
}

#[test]
fn a_test_can_count_or_list_the_legal_moves() {
    let run = |steps: &str| {
        let text = format!("{RACE}test \"moves\" {{\n  given total = 11\n  {steps}\n}}\n");
        TestDir::with_file("race.rules", text).run_line("test", "")
    };
    run("expect 3 moves").assert_status(0);
    run("expect moves: pass; add 3; add 1").assert_status(0);

    let wrong = [
        "expect 4 moves",
        "expect moves: pass; add 1",
        "expect moves: pass; add 1; add 2; add 3",
    ];
    let outputs = wrong.map(|steps| run(steps).to_string());
    snapshot("commands", "expect_moves", &outputs.join("\n\n"));
}

#[test]
fn a_sample_of_a_long_choice_is_never_counted() {
    let game = "players 2\naction bid(amount in 1..5000) { if amount > 9 { win me } }\n";
    let dir = TestDir::with_file("bids.rules", game);
    dir.run_line("pin bids.rules pins.rules", "")
        .assert_status(0);
    assert!(!dir.read("pins.rules").contains(" moves"));

    dir.write(
        "bids.rules",
        format!("{game}test \"eight\" {{\n  expect 8 moves\n}}\n"),
    );
    let output = dir.run_line("test bids.rules", "");
    output.assert_status(1);
    output.assert_contains("too many moves");
}

#[test]
fn a_given_that_ends_the_game_is_named() {
    let test = "test \"late\" {\n  given win nobody\n  given passes = 0\n  pass\n}\n";
    let dir = TestDir::with_file("race.rules", format!("{RACE}\n{test}"));
    dir.run_line("test", "")
        .assert_contains("a `given` has ended it");
}

#[test]
fn a_failed_expectation_shows_what_a_zone_holds() {
    let test = "test \"top\" {\n  given put(Qd, p1.hand)\n  expect p1.hand == {Qs}\n}\n";
    let dir = TestDir::with_file("hands.rules", format!("use bartok\n{test}"));
    let output = dir.run_line("test", "").text;
    let help = output.lines().find(|line| line.contains("`p1.hand` is"));
    assert!(help.is_some_and(|line| line.contains("Qd")), "{output}");
}
