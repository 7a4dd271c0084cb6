//! Whole matches of Bartok, with rules added between the deals.

use houserules::{Game, Setup, View, Zone};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::binary::{Desk, files_under, project, snapshot};

/// A card if there is one to play, so that deals are short.
fn eager(game: &Game, pick: usize) -> String {
    let moves = game.moves();
    let plays: Vec<_> = moves
        .iter()
        .filter(|chosen| chosen.starts_with("play"))
        .collect();
    plays
        .get(pick % (plays.len() + 1) % plays.len().max(1))
        .copied()
        .unwrap_or(&moves[pick % moves.len()])
        .clone()
}

#[test]
fn a_whole_match() {
    let mut rules = [
        vec![r#"rule kind_kings "A king makes the next player draw." { after play if card is K { pick_up(next_player) } }"#],
        vec![
            r#"rule greedy "I win." { after play { me.score += 1 } }"#,
            r#"rule echo "Again." { after draw { draw } }"#,
            "jack-skps",
            "jack-skips",
        ],
        vec!["repeal kind_kings", ":save half.ron"],
        vec![r#"replace rule jack_skips "A jack skips two." { after play if card is J { skip; skip next(next_player) } }"#],
        vec!["use bartok/house/eights-wild"],
    ]
    .into_iter();
    let (mut game, mut lines) = (
        Setup::new("bartok").players(3).seed(4).start().unwrap(),
        Vec::new(),
    );
    while !game.is_over() {
        if game.moves().is_empty() {
            let typed = rules.next().unwrap();
            game.play(typed.iter().rfind(|line| !line.starts_with(':')).unwrap())
                .unwrap();
            lines.extend(typed.into_iter().map(String::from));
            continue;
        }
        let (seat, mut line) = (game.turn().unwrap().to_string(), eager(&game, 0));
        game.play(&line).unwrap();
        if game
            .view(None)
            .unwrap()
            .asides
            .contains(&format!("{seat}: say Bartok"))
        {
            game.play(&format!("{seat}: say Bartok")).unwrap();
            line += "; say Bartok";
        }
        lines.push(line);
    }
    lines.extend([":rules".into(), ":export ours.rules".into()]);

    let (desk, half) = (
        Desk::new(),
        lines
            .iter()
            .position(|line| line.starts_with(":save"))
            .unwrap()
            + 1,
    );
    let mut answers = desk
        .run(
            &["play", "bartok", "--json", "--players", "3", "--seed", "4"],
            lines[..half].join("\n"),
        )
        .json_lines();
    answers.extend(
        desk.run(
            &["play", "--load", "half.ron", "--json"],
            lines[half..].join("\n"),
        )
        .json_lines()
        .into_iter()
        .skip(1),
    );
    let mut told = Vec::new();
    for answer in &answers {
        let events = answer["events"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|event| event.as_str());
        told.extend(
            events
                .filter(|event| !event.contains(" from "))
                .map(String::from),
        );
        told.extend(
            answer["error"]
                .as_str()
                .map(|error| format!("REFUSED {error}")),
        );
        told.extend(
            answer["output"]
                .as_str()
                .and_then(|output| output.rsplit("\n\n").next())
                .map(String::from),
        );
    }
    let last = answers.last().unwrap();
    assert_eq!(
        (&last["over"], &last["round"], &last["winners"]),
        (&true.into(), &6.into(), &game.winners().into())
    );
    snapshot(
        "bartok",
        "match",
        &format!(
            "{}\nscore: {}\n\n==== ours.rules\n{}",
            told.join("\n"),
            last["score"],
            desk.read("ours.rules")
        ),
    );
    assert!(
        desk.run(&["rules", "ours.rules"], "")
            .text
            .contains("A jack skips two.")
    );
    assert_eq!(
        desk.run(&["check", "bartok", "--with", "ours.rules"], "")
            .status,
        0
    );
}

#[test]
fn a_repealed_rule_can_be_added_again() {
    let mut game = Setup::new("bartok").with("jack-skips").start().unwrap();
    assert!(game.declare("use jack-skips").is_err());
    game.declare("repeal jack_skips").unwrap();
    game.declare("use jack-skips").unwrap();
    game.declare("rule after_it \"It is there.\" { needs jack_skips }")
        .unwrap();
}

pub fn house_rules() -> Vec<String> {
    files_under(&project("rules/bartok/house"))
        .iter()
        .map(|file| file.file_stem().unwrap().to_str().unwrap().into())
        .collect()
}

fn cards(view: &View) -> Vec<String> {
    let seen = |zone: &Zone| {
        if let Zone::Seen(cards) = zone {
            cards.clone()
        } else {
            Vec::new()
        }
    };
    let mut cards: Vec<_> = view.zones.values().flat_map(seen).collect();
    cards.sort();
    cards
}

/// Every variable but those that last the match, or follow from a smaller hand.
fn pending(view: &View) -> serde_json::Map<String, serde_json::Value> {
    let mut variables = serde_json::to_value(view).unwrap()["variables"]
        .as_object()
        .unwrap()
        .clone();
    variables.retain(|name, _| !name.ends_with("score") && name != "dealer");
    variables
}

proptest! {
    #![proptest_config(Config { cases: 16, max_shrink_iters: 0, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn house_rules_combine(rules in prop::sample::subsequence(house_rules(), 1..=10).prop_shuffle(), players in 3..=8usize, seed: u64, picks in prop::collection::vec(any::<usize>(), 300)) {
        let needed = rules.iter().any(|rule| rule == "king-returns-the-debt").then_some("twos-stack");
        let setup = Setup::new("bartok").players(players).seed(seed).set("deals", "3").set("referee", if seed % 4 == 0 { "yes" } else { "no" });
        let mut game = rules.iter().map(String::as_str).chain(needed).fold(setup, Setup::with).start().unwrap();
        let first = game.view(None).unwrap();
        for pick in picks {
            if game.is_over() {
                break;
            }
            let view = (pick % 8 == 0).then(|| game.view(None).unwrap());
            if game.moves().is_empty() {
                game.play(&format!("rule filler_{pick} \"Nothing.\"")).unwrap();
                prop_assert_eq!(pending(&game.view(None).unwrap()), pending(&first));
            } else if let Some(view) = view.filter(|view| !view.asides.is_empty()) {
                prop_assert_eq!(cards(&view), cards(&first));
                let said = view.asides.iter().find(|aside| aside.contains(": say "));
                game.play(said.unwrap_or(&view.asides[pick / 8 % view.asides.len()])).unwrap();
            } else {
                game.play(&eager(&game, pick)).unwrap();
            }
        }
        prop_assert_eq!(cards(&game.view(None).unwrap()), cards(&first));
    }
}
