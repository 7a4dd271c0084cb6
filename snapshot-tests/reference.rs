//! Agreement with move counts and whole games from other implementations.

use serde_json::Value;

use crate::binary::{Desk, project, run};

/// Counts above this are left to `cargo test --release -- --ignored`.
const QUICK: u64 = 300_000;

fn check_perft(wanted: impl Fn(u64) -> bool) {
    let table = std::fs::read_to_string(project("snapshot-tests/data/perft.tsv")).unwrap();
    for row in table.lines().skip(1) {
        let [game, fen, counts, _] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("a row has four columns: {row}")
        };
        for (count, depth) in counts
            .split(' ')
            .zip(1..)
            .filter(|(count, _)| wanted(count.parse().unwrap()))
        {
            let depth = depth.to_string();
            let position = if fen.is_empty() {
                vec![]
            } else {
                vec!["--fen", fen]
            };
            assert_eq!(
                run(&[&["perft", game, &depth], &position[..]].concat())
                    .text
                    .trim(),
                count,
                "{game} {fen} at depth {depth}"
            );
        }
    }
}

#[test]
fn perft() {
    check_perft(|count| count <= QUICK);
}

#[test]
#[ignore = "takes minutes without --release"]
fn deep_perft() {
    check_perft(|count| count > QUICK);
}

fn strings(list: &Value) -> Vec<&str> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item.as_str().unwrap())
        .collect()
}

fn check_games(name: &str) {
    let (games, desk) = (
        std::fs::read_to_string(project(&format!("snapshot-tests/data/{name}.jsonl"))).unwrap(),
        Desk::new(),
    );
    for (line, number) in games.lines().zip(1..) {
        let game: Value = serde_json::from_str(line).unwrap();
        let moves = strings(&game["moves"]);
        let states = desk
            .run(
                &[&["play", "--json"], &strings(&game["args"])[..]].concat(),
                moves.join("\n"),
            )
            .json_lines();
        assert_eq!(states.len(), moves.len() + 1);
        for (at, chosen) in moves.iter().enumerate() {
            let (open, place) = (
                strings(&states[at]["moves"]),
                format!("{name} game {number}, move {} ({chosen})", at + 1),
            );
            assert!(
                open.contains(chosen) && game["choices"][at] == open.len(),
                "{place}: wanted {} of {open:?}",
                game["choices"][at]
            );
            assert_eq!(states[at + 1]["ok"], true, "{place}");
        }
        let (last, place) = (&states[moves.len()], format!("{name} game {number}"));
        assert_eq!(
            (&last["over"], &last["winners"], &last["board"]),
            (&true.into(), &game["winners"], &game["board"]),
            "{place}"
        );
        for (zone, size) in game["sizes"].as_object().unwrap() {
            assert_eq!(
                *size,
                last["zones"][zone].as_array().unwrap().len(),
                "{place}: {zone}"
            );
        }
    }
}

#[test]
fn classic_games() {
    check_games("classic");
}

#[test]
fn pirates_games() {
    check_games("pirates");
}

#[test]
fn objective_games() {
    check_games("objective");
}

#[test]
fn objective_rare_games() {
    check_games("objective-rare");
}

#[test]
fn president_games() {
    check_games("president");
}

#[test]
fn dynamic_games() {
    check_games("dynamic");
}

#[test]
fn halloween_games() {
    check_games("halloween");
}

#[test]
fn bartok_games() {
    check_games("bartok");
}
