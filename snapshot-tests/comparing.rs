//! Playtests of several sets of rules, in several parts, and as a spreadsheet.

use serde_json::Value;

use crate::binary::{TestDir, run_line, snapshot};

/// White is given the game after so many turns, so the right figures are known.
const CLOCK: &str = r#"
game "Clock"
use pirates
option turns = 4
var played = 0
replace def traits(player) = ["{player}"]
rule time_up "White wins after {turns} turns." {
  after end_turn { played += 1 }
  when played >= turns { win white }
}
"#;

fn difference<'j>(comparison: &'j Value, index: usize, name: &str) -> &'j Value {
    let differences = comparison["comparisons"][index]["differences"].as_array();
    let mut differences = differences.unwrap().iter();
    differences.find(|it| it["name"] == name).unwrap()
}

#[test]
fn comparisons() {
    let lines = [
        "playtest pirates pirates/boys-on-the-side --games 200 --bots random",
        "playtest bartok --set deals=1 --sweep players=3..5 --games 100 --bots greedy --quick",
        "playtest bartok --set deals=1 --games 200 --bots greedy --quick --rank moo two-draws-two",
        "playtest bartok --sweep deal=1,2",
        "playtest bartok --sweep deals=1..100",
        "playtest bartok --sweep deals=1,2 --set deals=3",
        "playtest pirates chess --replay 1",
    ];
    let reports = lines.map(|line| format!("$ houserules {line}\n{}\n", run_line(line)));
    snapshot("commands", "comparisons", &reports.join("\n"));
}

#[test]
fn a_sweep_plays_what_each_value_would_alone() {
    let dir = TestDir::with_file("clock.rules", CLOCK);
    let flags = "--games 30 --bots random --json --seed 5";
    let line = format!("playtest pirates clock.rules --sweep turns=2,4 {flags}");
    let sweep = dir.run_line(&line, "").first_json();
    let labels = sweep["reports"].as_array().unwrap().iter();
    let labels = Vec::from_iter(labels.map(|report| &report["setup"]["label"]));
    assert_eq!(
        labels,
        ["pirates", "clock.rules turns=2", "clock.rules turns=4"]
    );

    let line = format!("playtest clock.rules --set turns=2 {flags}");
    let mut alone = dir.run_line(&line, "").first_json();
    assert_eq!(alone["setup"]["options"]["turns"], "2");
    alone["setup"]["label"] = "clock.rules turns=2".into();
    assert_eq!(sweep["reports"][1], alone);

    let length = difference(&sweep, 0, "moves a game");
    assert_eq!(length["value"], 2.0);
    assert_eq!(length["clear"], true);
    assert_eq!(sweep["ranking"][0]["label"], "clock.rules turns=2");
    assert_eq!(sweep["ranking"][0]["uneven"], true);
    assert_eq!(sweep["ranking"][2]["fairness_rank"], 1);
}

#[test]
fn rules_that_play_alike_differ_by_nothing() {
    let line =
        "playtest bastardo/objective bastardo/objective --games 40 --bots greedy --quick --json";
    let comparison = run_line(line).first_json();
    for change in comparison["comparisons"][0]["differences"]
        .as_array()
        .unwrap()
    {
        assert_eq!(change["difference"], 0.0, "{change}");
        assert_eq!(change["clear"], false, "{change}");
        assert!(change["low"].as_f64() < Some(0.0), "{change}");
    }
}

/// The variant gives crosses the drawn games, so the true difference is the share of those.
#[test]
fn intervals_hold_the_true_difference_about_as_often_as_they_say() {
    let rules = "\
game \"No Draws\"
use classics/tic-tac-toe
replace rule full_board \"Crosses win a full board.\" { after stuck { win crosses } }
";
    let drawn_at_random = 8.0 / 63.0;
    let dir = TestDir::with_file("mine.rules", rules);
    let mut held = 0;
    for seed in 1..=40 {
        let line = format!(
            "playtest classics/tic-tac-toe mine.rules --games 200 --bots random --quick --json --seed {seed}"
        );
        let comparison = dir.run_line(&line, "").first_json();
        let change = difference(&comparison, 0, "crosses");
        let [low, high] = ["low", "high"].map(|end| change[end].as_f64().unwrap());
        assert!(
            high - low < 0.13,
            "the same seeds should narrow it: {change}"
        );
        held += usize::from((low..=high).contains(&drawn_at_random));
    }
    assert!(held >= 35, "{held}");
}

#[test]
fn a_game_can_be_more_than_twice_as_long() {
    let dir = TestDir::with_file("clock.rules", CLOCK);
    let line = "playtest clock.rules --sweep turns=1,2,3 --games 30 --bots random --quick --json";
    let sweep = dir.run_line(line, "");
    sweep.assert_contains("longer with turns=3 (by 200%) and turns=2 (by 100%)");
}

/// Random bots seldom pick the one winning cell, and greedy ones always do.
#[test]
fn a_difference_that_only_the_second_opinion_finds_is_told() {
    let rules = r#"
game "Needle"
use classics/hex
option lucky = no
rule needle "The first move ends it." {
  after place { if lucky and cell == a1 { win me } else { win nobody } }
}
"#;
    let dir = TestDir::with_file("needle.rules", rules);
    let line = "playtest needle.rules --sweep lucky=no,yes --games 60 --bots random --json";
    let sweep = dir.run_line(line, "");
    sweep.assert_contains("With greedy bots, fewer games are drawn: 0% against 100%");
    assert_eq!(difference(&sweep.first_json(), 0, "drawn")["clear"], false);
}

#[test]
fn two_sizes_of_table_are_compared_for_fairness() {
    let rules = "game \"Rush\"\nplayers 2 to 4\naction grab \"Grab.\" { win me }\n";
    let dir = TestDir::with_file("rush.rules", rules);
    let line = "playtest rush.rules --sweep players=2,4 --games 30 --bots random --quick --json";
    let sweep = dir.run_line(line, "");
    sweep.assert_contains("players=4 (100.0 points, by seat)");
}

#[test]
fn bots_of_two_kinds_are_compared_as_each_report_counts_them() {
    let line =
        "playtest pirates pirates/boys-on-the-side --games 40 --bots greedy,random --rotate --json";
    let comparison = run_line(line).first_json();
    for (index, side) in ["base", "value"].into_iter().enumerate() {
        let bots = comparison["reports"][index]["bots"].as_array().unwrap();
        assert_eq!(bots.len(), 2);
        for bot in bots {
            let change = difference(&comparison, 0, bot["name"].as_str().unwrap());
            assert_eq!(change[side], bot["wins"]["rate"]);
        }
    }
}

#[test]
fn a_house_rule_that_no_game_met_is_named() {
    let flags = "--set deals=1 --games 20 --bots greedy --quick --json";
    for sets in ["bartok --with jump-in", "--rank jump-in jack-skips"] {
        let comparison = run_line(&format!("playtest bartok {sets} {flags}")).first_json();
        let summary = comparison["summary"].to_string();
        assert!(summary.contains("never met 1 rule: jump_in."), "{summary}");
    }
}

fn write_parts(dir: &TestDir, command: &str, count: usize) {
    for index in 0..count {
        let part = dir.run_line(&format!("{command} --shard {index}/{count} --json"), "");
        part.assert_status(0);
        dir.write(&format!("{index}.json"), &part.text);
    }
}

#[test]
fn parts_merge_into_the_very_report_of_one_run() {
    let commands = [
        "playtest bastardo/objective --games 23 --seed 4 --bots greedy",
        "playtest clock.rules --sweep turns=30,60 --games 11 --moves b2b3",
        "playtest bartok --with moo --set deals=2 --games 2 --bots greedy,random --rotate --level 1",
    ];
    for command in commands {
        let dir = TestDir::with_file("clock.rules", CLOCK);
        write_parts(&dir, command, 3);
        let whole_json = dir.run_line(&format!("{command} --json --html whole.html"), "");
        let whole_text = dir.run_line(command, "");

        // The machine that joins the parts has no rule file.
        dir.write("clock.rules", "");
        let merge = "playtest --merge 2.json 0.json 1.json";
        let json = dir.run_line(&format!("{merge} --json --html merged.html"), "");
        assert_eq!(json.text, whole_json.text);
        assert_eq!(dir.read("merged.html"), dir.read("whole.html"));
        assert!(whole_text.text.contains(&dir.run_line(merge, "").text));
    }
}

#[test]
fn parts_that_do_not_belong_together_are_refused() {
    let dir = TestDir::with_file("clock.rules", CLOCK);
    let command = "playtest clock.rules --games 8 --bots random";
    write_parts(&dir, command, 4);
    let other = |name: &str, line: &str| {
        dir.write(name, &dir.run_line(&format!("{line} --json"), "").text);
    };
    other("seed.json", &format!("{command} --shard 1/4 --seed 1"));
    other(
        "option.json",
        &format!("{command} --shard 1/4 --set turns=5"),
    );
    other("quick.json", &format!("{command} --shard 1/4 --quick"));
    other("fifths.json", &format!("{command} --shard 1/5"));
    other(
        "longer.json",
        "playtest clock.rules --games 9 --bots random --shard 1/4",
    );
    other("whole.json", command);
    dir.write("clock.rules", CLOCK.replace(">= turns", "> turns"));
    other("edited.json", &format!("{command} --shard 1/4"));

    let part = dir.read("1.json");
    dir.write("copy.json", &part);
    dir.write(
        "stopped.json",
        part.replacen("\"seeds\":2", "\"seeds\":1", 1),
    );
    dir.write("cut.json", &part[..200]);
    dir.write("empty.json", "");

    let mut errors = Vec::new();
    let others = "seed option quick fifths longer edited whole stopped cut empty";
    let mut lists = Vec::from_iter(others.split(' ').map(|it| format!("0.json {it}.json")));
    lists.push("0.json 1.json 3.json".into());
    lists.push("1.json copy.json 3.json".into());
    for list in lists {
        let output = dir.run_line(&format!("playtest --merge {list}"), "");
        output.assert_status(1);
        errors.push(output.text);
    }
    for slip in ["0.json 1.json", "clock.rules --json out.json"] {
        let output = dir.run_line(&format!("playtest {slip}"), "");
        output.assert_status(1);
        errors.push(output.text);
    }
    for flags in [
        "--shard 4/4 --json",
        "--shard 1 --json",
        "--shard 0/2",
        "--merge",
    ] {
        let output = dir.run_line(&format!("{command} {flags}"), "");
        output.assert_status(2);
    }
    snapshot("commands", "merging", &errors.join("\n"));
}

#[test]
fn the_csv_has_a_row_for_each_game_in_order() {
    let dir = TestDir::new();
    let command = "playtest pirates --games 60 --bots random --json --csv";
    let report = dir.run_line(&format!("{command} a.csv --jobs 3"), "");
    dir.run_line(&format!("{command} b.csv --jobs 1"), "");
    let csv = dir.read("a.csv");
    assert_eq!(csv, dir.read("b.csv"));

    let rows = Vec::from_iter(csv.lines().skip(1));
    assert_eq!(rows.len(), 60);
    let white_wins = rows.iter().filter(|row| row.contains(",won,white,"));
    assert_eq!(
        report.first_json()["seats"][0]["wins"]["count"],
        white_wins.count()
    );

    dir.run_line(&format!("{command} a.csv"), "")
        .assert_status(0);
    dir.write("notes.csv", "mine");
    let refused = dir.run_line(&format!("{command} notes.csv"), "");
    refused.assert_status(1);
    assert_eq!(dir.read("notes.csv"), "mine");
}

#[test]
fn no_text_in_the_csv_is_a_formula() {
    let rules = r#"
game "Sly"
use pirates
replace def traits(player) = ["@SUM(A1)", " +1"]
rule sly "=HYPERLINK(\"x\", 1);-2+3" { after move { win me } }
"#;
    let dir = TestDir::with_file("=sly.rules", rules);
    let line = "playtest =sly.rules --games 1 --bots random --csv out.csv";
    dir.run_line(line, "").assert_status(0);
    let csv = dir.read("out.csv");
    assert_eq!(
        csv.lines().nth(1).unwrap(),
        "'=sly.rules,0,0,won,white,1,1,sly,\"'=HYPERLINK(\"\"x\"\", 1);'-2+3\",\
         random,1,' +1 | @SUM(A1),random,0,' +1 | @SUM(A1)"
    );
}
