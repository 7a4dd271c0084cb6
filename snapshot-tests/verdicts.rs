//! What the validator says. Each folder of verdicts/ holds house rules that have one fault, worded
//! in different ways.
//!
//! A file may start with `// with: RULES` for the rules in force before it, or `// players: N`.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::binary::{RunOutput, TestDir, file_stem, files_under, project, run, snapshot};
use crate::redaction::without_sample_sizes;

/// A file's path from `root`, written alike on every system.
fn relative_name(root: &Path, file: &Path) -> String {
    let relative = file.strip_prefix(root).unwrap();
    relative.to_str().unwrap().replace('\\', "/")
}

/// The words of the first line that starts with `prefix`, if there is such a line.
fn setting<'a>(text: &'a str, prefix: &str) -> Vec<&'a str> {
    match text.lines().find_map(|line| line.strip_prefix(prefix)) {
        Some(values) => values.split_whitespace().collect(),
        None => Vec::new(),
    }
}

/// The arguments that check a file of house rules, under the settings in its text.
fn check_arguments<'a>(name: &'a str, text: &'a str) -> Vec<&'a str> {
    let mut arguments = vec!["check", "bartok"];
    for rule in setting(text, "// with:") {
        arguments.extend(["--with", rule]);
    }
    arguments.extend(["--with", name]);
    for count in setting(text, "// players:") {
        arguments.extend(["--players", count]);
    }
    arguments
}

/// Runs each command that a report gives as a way to see a finding.
fn replay_findings(dir: &TestDir, folder: &str, report: &RunOutput) {
    // Only a game that ends in a fault may fail to replay.
    let ends_in_fault = report.text.contains("passed the limit");
    for line in report.text.lines() {
        let Some(command) = line.strip_prefix("  see it: ") else {
            continue;
        };
        let replayed = dir.run_printed(command, "");
        let is_stuck = replayed.text.contains("There is no legal move");
        assert_eq!(
            replayed.status,
            i32::from(ends_in_fault),
            "{command}: {replayed}"
        );
        assert_eq!(is_stuck, folder == "stuck", "{command}: {replayed}");
    }
}

/// Checks each file of a folder, which must give that exit status and a report with that verdict.
fn check_folder(folder: &str, status: i32, verdict: &str) {
    let dir = TestDir::new();
    let root = project("snapshot-tests/verdicts");
    for file in files_under(&root) {
        dir.write(&relative_name(&root, &file), fs::read(&file).unwrap());
    }

    let mut transcript = String::new();
    for file in files_under(&root.join(folder)) {
        let name = relative_name(&root, &file);
        let text = dir.read(&name);
        let arguments = check_arguments(&name, &text);
        let output = dir.run(&arguments, "");
        assert_eq!(output.status, status, "{name}: {output}");
        assert!(
            output.unwrapped_text().contains(verdict),
            "{name}: {output}"
        );
        replay_findings(&dir, folder, &output);
        transcript += &format!("==== {}\n{text}\n{output}\n\n", arguments.join(" "));
    }
    snapshot("verdicts", folder, &without_sample_sizes(&transcript));
}

/// Makes a test for each `folder: status "verdict",`.
macro_rules! verdicts {
    ($($folder:ident: $status:literal $verdict:literal,)*) => {$(
        #[test]
        fn $folder() {
            check_folder(&stringify!($folder).replace('_', "-"), $status, $verdict);
        }
    )*};
}

verdicts! {
    not_impartial: 1 "is not impartial",
    fixed: 1 "is fixed",
    hardly_won: 1 "can hardly be won",
    drags: 0 "play drags on",
    stuck: 1 "play gets stuck",
    never_ends: 1 "play never ends",
    long_turn: 1 "the turn does not pass",
    past_a_limit: 1 "play passed the limit",
    needs: 1 "which is not in force",
    never_applies: 0 "never applies",
    clash: 0 "has the last word",
    allows_and_forbids: 0 "forbids, such as",
    wins_at_once: 1 "always wins at once",
    handed: 1 "is all but handed to",
    won_by_all: 1 "everybody wins together",
    secret_words: 1 "whoever knows to say",
    silences: 1 "silences the rules",
    silences_some: 0 "silences the rules",
    too_slow: 1 "too slow to be judged",
    ploys: 0 "no errors, 1 warning",
    out_player_wins: 0 "just been put out",
    brief: 0 "over almost at once",
    unplayable: 0 "can never be played",
    sees_more: 0 "gets to see hidden things",
    named_aloud: 0 "hears which card is chosen",
    changes_nothing: 0 "changes nothing",
    always_true: 0 "always true where it stands",
    fair: 0 "no errors or warnings",
    favours: 0 "play favours the",
    five_players: 0 "never applies at a table of 3",
    accepted: 0 "no errors or warnings",
}

/// A line for each shipped house rule, on top of what it needs.
fn shipped_verdicts(seed: u64) -> String {
    let mut lines = String::new();
    for file in files_under(&project("rules/bartok/house")) {
        let rule = file_stem(&file);
        lines += &format!("{rule}: {}\n", shipped_verdict(rule, seed));
    }
    lines
}

fn shipped_verdict(rule: &str, seed: u64) -> String {
    let seed = seed.to_string();
    let mut arguments = vec!["check", "bartok", "--json", "--seed", &seed];
    match rule {
        "king-returns-the-debt" => arguments.extend(["--with", "twos-stack"]),
        "jump-in" => arguments.extend(["--with", "two-decks"]),
        _ => {}
    }
    arguments.extend(["--with", rule]);

    let report = run(&arguments).first_json();
    assert_eq!(report["ok"], true, "{rule}: {report}");
    let diagnostics = report["diagnostics"].as_array().unwrap();
    if diagnostics.is_empty() {
        return "nothing to say".into();
    }
    let messages: Vec<&str> = diagnostics
        .iter()
        .map(|diagnostic| diagnostic["message"].as_str().unwrap())
        .collect();
    messages.join("; ")
}

#[test]
fn shipped_house_rules() {
    snapshot("verdicts", "shipped", &shipped_verdicts(0));
}

#[test]
#[ignore = "it takes minutes"]
fn no_false_alarms_with_other_seeds() {
    for seed in 1..=5 {
        let verdicts = shipped_verdicts(seed);
        let alarms: Vec<&str> = verdicts
            .lines()
            .filter(|line| !line.ends_with("nothing to say"))
            .collect();
        assert!(alarms.is_empty(), "seed {seed}: {alarms:?}");
    }
}

#[test]
fn bundled_games_pass_strictly() {
    for line in run(&["games"]).text.lines() {
        let game = line.split(' ').next().unwrap();
        if game.contains("/house/") {
            continue;
        }
        let output = run(&["check", game, "--strict"]);
        assert_eq!(output.status, 0, "{game}: {output}");
    }
}

#[test]
fn editors_are_told_where() {
    let rules = "\
use bartok

rule pet \"p2 is spared.\" {
  instead of penalise if player == p2 {}
}
";
    let dir = TestDir::with_file("mine.rules", rules);
    let report = dir.run_line("check mine.rules --json", "").first_json();
    assert_eq!(report["ok"], false);

    let diagnostic = &report["diagnostics"][0];
    assert_eq!(diagnostic["file"], "mine.rules");
    assert_eq!(diagnostic["line"], 4);
    assert_eq!(diagnostic["column"], 3);
    assert_eq!(diagnostic["severity"], "error");
    assert_eq!(
        diagnostic["message"],
        "`pet` is not impartial: it singles out p2"
    );
}

#[test]
fn only_a_game_that_asks_for_it_needs_impartial_rules() {
    let odds = "rule odds \"White's Rook cannot take.\" { forbid move if me == white and piece \
        is Rook and victim != none }";
    let fair = "game \"Fair Pirates\"\nuse pirates\nreplace def impartial = yes\n";
    let dir = TestDir::new();
    dir.write("odds.rules", odds);
    dir.write("fair.rules", fair);
    dir.run_line("check pirates --with odds.rules", "")
        .assert_status(0);
    dir.run_line("check fair.rules --with odds.rules", "")
        .assert_status(1);
}

#[test]
fn a_seat_that_cannot_win() {
    let rules = "\
game \"Crossing\"
use std/chessmen
players white, black flipped
board {
  . . .
  . . .
  . . .
  . . .
  . . .
  K K K
}
rule across \"The far rank wins.\" { after move if row(to) == 6 and to in a6..c6 { win me } }
rule blocked \"Having no move is a draw.\" { after stuck { win nobody } }
";
    let output = TestDir::with_file("mine.rules", rules).run_line("check mine.rules", "");
    assert!(output.text.contains("black can never win"), "{output}");
}

/// Plays a first deal at a table of three, types some lines, and gives the answer to each of those.
fn answers_to_the_winner(options: &str, lines: &str) -> Vec<Value> {
    let deal = "2c; draw; draw; 3c; draw; draw; 4c; draw; draw; 5c; draw; draw; 6c";
    let stack = "2c Ks Kh 3c Qs Qh 4c Js Jh 5c Ts Th 6c 9s 9h 7c";
    let command = format!(
        "play bartok {options} --json --players 3 --set dealer=p3 --seed 1 --stack \"{stack}\""
    );
    let script = format!("{deal}\n{lines}");
    let mut answers = TestDir::new().run_line(&command, &script).json_lines();
    answers.split_off(2)
}

#[test]
fn neither_a_misreading_nor_a_handed_deal_can_be_accepted() {
    let rules = [
        "rule idle \"Twos.\" { after play if card is 2 { pick_up(next_player, 0) } }",
        "rule truism \"Odd.\" { after play if card is not 7 or card is not 8 { reverse } }",
        "rule mine \"Mine.\" { forbid play if count(me.hand) == 1 and me != dealer }",
    ];
    for rule in rules {
        let answers = answers_to_the_winner("", &format!("{rule}\naccept\n"));
        assert_eq!(answers.len(), 2, "{rule}: {answers:?}");
        for answer in answers {
            assert_eq!(answer["ok"], false, "{rule}: {answer}");
            assert_eq!(answer["round"], 1, "{rule}: {answer}");
        }
    }
}

#[test]
fn a_typed_rule_is_judged_only_for_its_own_table() {
    let rule =
        "rule stride \"Five seats on.\" { replace def next_player = next(turn, playing, 5) }\n";
    let answers = answers_to_the_winner("", rule);
    assert_eq!(answers[0]["round"], 2, "{answers:?}");
}

#[test]
fn the_winners_prompt() {
    let script = "\
rule pet \"p1 is spared.\" { instead of penalise if player == p1 {} }
repeal going_out
colour-sets-direction
accept
";
    let answers = answers_to_the_winner("--with queen-reverses", script);

    let [partial, repeal, clash, accepted] = &answers[..] else {
        panic!("there should be four answers: {answers:?}");
    };
    assert_refused_in_first_round(partial, "error");
    assert_refused_in_first_round(repeal, "error");
    assert_refused_in_first_round(clash, "warning");
    assert_eq!(accepted["ok"], true);
    assert_eq!(accepted["diagnostics"][0]["severity"].as_str(), None);
    assert_eq!(accepted["round"], 2);

    let errors: Vec<&str> = answers
        .iter()
        .filter_map(|answer| answer["error"].as_str())
        .collect();
    snapshot(
        "verdicts",
        "prompt",
        &without_sample_sizes(&errors.join("\n\n")),
    );
}

#[track_caller]
fn assert_refused_in_first_round(answer: &Value, severity: &str) {
    assert_eq!(answer["ok"], false);
    assert_eq!(answer["diagnostics"][0]["severity"], severity);
    assert_eq!(answer["round"], 1);
}
