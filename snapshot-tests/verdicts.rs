//! What the validator says. Each folder of verdicts/ holds house rules that have one fault, worded in different ways.
//!
//! A file may start with `// with: RULES` for the rules in force before it, or `// players: N`.

use serde_json::Value;

use crate::binary::{Desk, files_under, project, run, snapshot};
use crate::redaction::without_sample_sizes;

fn judge(folder: &str, status: i32, words: &str) {
    let (desk, root, mut told) = (
        Desk::new(),
        project("snapshot-tests/verdicts"),
        String::new(),
    );
    let name = |file: &std::path::Path| {
        file.strip_prefix(&root)
            .unwrap()
            .to_str()
            .unwrap()
            .replace('\\', "/")
    };
    files_under(&root)
        .iter()
        .for_each(|file| _ = desk.write(&name(file), std::fs::read(file).unwrap()));
    for file in files_under(&root.join(folder))
        .iter()
        .map(|file| name(file))
    {
        let (text, mut arguments) = (desk.read(&file), vec!["check", "bartok"]);
        let setting = |word: &str| {
            text.lines()
                .find_map(|line| line.strip_prefix(word))
                .unwrap_or_default()
                .split_whitespace()
        };
        arguments.extend(
            setting("// with:")
                .chain([file.as_str()])
                .flat_map(|rule| ["--with", rule]),
        );
        arguments.extend(setting("// players:").flat_map(|count| ["--players", count]));
        let outcome = desk.run(&arguments, "");
        assert!(
            outcome.status == status && outcome.text.replace("\n  │ ", " ").contains(words),
            "{file}: {outcome}"
        );
        // Only a game that ends in a fault may fail to replay.
        for command in outcome
            .text
            .lines()
            .filter_map(|line| line.strip_prefix("  see it: "))
        {
            let replayed = desk.run_printed(command, "");
            assert_eq!(
                replayed.status,
                i32::from(outcome.text.contains("passed the limit")),
                "{command}: {replayed}"
            );
            assert_eq!(
                replayed.text.contains("There is no legal move"),
                folder == "stuck",
                "{command}: {replayed}"
            );
        }
        told += &format!("==== {}\n{text}\n{outcome}\n\n", arguments.join(" "));
    }
    snapshot("verdicts", folder, &without_sample_sizes(&told));
}

macro_rules! verdicts {
    ($($folder:ident: $status:literal $words:literal,)*) => {$(
        #[test]
        fn $folder() {
            judge(&stringify!($folder).replace('_', "-"), $status, $words);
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
    needs: 1 "which is not in force",
    never_applies: 0 "never applies",
    clash: 0 "has the last word",
    allows_and_forbids: 0 "forbids, such as",
    wins_at_once: 1 "always wins at once",
    favours: 0 "play favours the",
    five_players: 0 "never applies at a table of 3",
    accepted: 0 "no errors or warnings",
}

/// A line for each shipped house rule, on top of what it needs.
fn shipped(seed: u64) -> String {
    let verdict = |file: &std::path::PathBuf| {
        let (rule, seed) = (
            file.file_stem().unwrap().to_str().unwrap(),
            seed.to_string(),
        );
        let needs = [
            ("king-returns-the-debt", "twos-stack"),
            ("jump-in", "two-decks"),
        ]
        .into_iter()
        .filter(|&(needy, _)| needy == rule);
        let with = needs
            .map(|(_, needed)| needed)
            .chain([rule])
            .flat_map(|rule| ["--with", rule]);
        let report = run(&Vec::from_iter(
            ["check", "bartok", "--json", "--seed", &seed]
                .into_iter()
                .chain(with),
        ))
        .json_lines()
        .remove(0);
        assert_eq!(report["ok"], true, "{rule}: {report}");
        let messages = Vec::from_iter(
            report["diagnostics"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| it["message"].as_str().unwrap()),
        );
        format!(
            "{rule}: {}\n",
            if messages.is_empty() {
                "nothing to say".into()
            } else {
                messages.join("; ")
            }
        )
    };
    files_under(&project("rules/bartok/house"))
        .iter()
        .map(verdict)
        .collect()
}

#[test]
fn shipped_house_rules() {
    snapshot("verdicts", "shipped", &shipped(0));
}

#[test]
#[ignore = "it takes minutes"]
fn no_false_alarms_with_other_seeds() {
    for seed in 1..=5 {
        assert_eq!(
            Vec::from_iter(
                shipped(seed)
                    .lines()
                    .filter(|line| !line.ends_with("nothing to say"))
            ),
            [""; 0],
            "seed {seed}"
        );
    }
}

#[test]
fn bundled_games_pass_strictly() {
    let listed = run(&["games"]).text;
    for game in listed
        .lines()
        .filter_map(|line| line.split(' ').next())
        .filter(|name| !name.contains("/house/"))
    {
        let outcome = run(&["check", game, "--strict"]);
        assert_eq!(outcome.status, 0, "{game}: {outcome}");
    }
}

#[test]
fn editors_are_told_where() {
    let desk = Desk::new();
    desk.write(
        "mine.rules",
        "use bartok\n\nrule pet \"p2 is spared.\" {\n  instead of penalise if player == p2 {}\n}\n",
    );
    let report = desk
        .run(&["check", "mine.rules", "--json"], "")
        .json_lines()
        .remove(0);
    let found = ["file", "line", "column", "severity", "message"]
        .map(|field| report["diagnostics"][0][field].clone());
    let wanted: [Value; 5] = [
        "mine.rules".into(),
        4.into(),
        3.into(),
        "error".into(),
        "`pet` is not impartial: it singles out p2".into(),
    ];
    assert_eq!((found, &report["ok"]), (wanted, &false.into()));
}

#[test]
fn only_a_game_that_asks_for_it_needs_impartial_rules() {
    let desk = Desk::new();
    desk.write(
        "odds.rules",
        "rule odds \"White's Rook cannot take.\" { forbid move if me == white and piece is Rook and victim != none }",
    );
    desk.write(
        "fair.rules",
        "game \"Fair Pirates\"\nuse pirates\nreplace def impartial = yes\n",
    );
    assert_eq!(
        ["pirates", "fair.rules"].map(|game| desk
            .run(&["check", game, "--with", "odds.rules"], "")
            .status),
        [0, 1]
    );
}

#[test]
fn the_winners_prompt() {
    let script = "2c; draw; draw; 3c; draw; draw; 4c; draw; draw; 5c; draw; draw; 6c\n\
        rule pet \"p1 is spared.\" { instead of penalise if player == p1 {} }\n\
        repeal going_out\n\
        colour-sets-direction\n\
        accept\n";
    let stack = "2c Ks Kh 3c Qs Qh 4c Js Jh 5c Ts Th 6c 9s 9h 7c";
    let arguments = [
        "play",
        "bartok",
        "--with",
        "queen-reverses",
        "--json",
        "--players",
        "3",
        "--set",
        "dealer=p3",
        "--seed",
        "1",
        "--stack",
        stack,
    ];
    let answers = Desk::new().run(&arguments, script).json_lines();
    let verdict = |answer: &Value| {
        (
            answer["ok"].as_bool().unwrap(),
            answer["diagnostics"][0]["severity"]
                .as_str()
                .map(String::from),
            answer["round"].as_i64().unwrap(),
        )
    };
    let refused = |severity: &str| (false, Some(severity.into()), 1);
    assert_eq!(
        Vec::from_iter(answers[2..].iter().map(verdict)),
        [
            refused("error"),
            refused("error"),
            refused("warning"),
            (true, None, 2)
        ]
    );
    snapshot(
        "verdicts",
        "prompt",
        &without_sample_sizes(
            &Vec::from_iter(answers.iter().filter_map(|answer| answer["error"].as_str()))
                .join("\n\n"),
        ),
    );
}
