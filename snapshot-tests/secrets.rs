//! Two games that differ only in others' secrets look the same to a seat, until a secret shows in
//! play.

use houserules::{Game, Setup};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, TestCaseResult};
use serde_json::Value;

use crate::binary::TestDir;
use crate::library::seeded_config;

/// All the ways in which golden can ask.
const PRYING: [&str; 12] = [
    ":log",
    ":trace",
    ":moves",
    ":hint",
    ":why shadow: h1h5",
    ":why c: retire",
    ":eval shadow.held",
    ":eval top(deck)",
    ":eval h1.piece.reach",
    ":eval h1.piece is royal",
    ":eval c can act",
    "temple: a7d4",
];

/// A deal, and the answers that settle it.
#[derive(Clone, Debug)]
struct Deal {
    stack: Vec<&'static str>,
    answers: Vec<&'static str>,
}

impl Deal {
    fn start(&self, name: &str) -> Game {
        let setup = Setup::new(name).stack(&self.stack.join(" "));
        let mut game = setup.start().unwrap();
        game.play(&self.answers.join(";")).unwrap();
        game
    }

    /// All that golden is told through this deal, a script, and then every prying question.
    fn answers_to_golden(&self, name: &str, script: &[String]) -> Vec<Value> {
        let mut lines = self.answers.clone();
        lines.extend(script.iter().map(String::as_str));
        lines.extend(PRYING);

        let stack = self.stack.join(" ");
        let command = format!("play {name} --json --as golden --seed 1 --stack \"{stack}\"");
        TestDir::new()
            .run_line(&command, lines.join("\n"))
            .json_lines()
    }
}

/// What the table sees of a game, leaving out the cards.
fn in_plain_sight(game: &mut Game) -> impl PartialEq + use<> {
    let mut view = game.view(Some("golden")).unwrap();
    view.zones
        .retain(|name, _| name.ends_with("taken") || name.ends_with("hand"));
    (view.board, view.zones, view.turn, view.over)
}

/// A move that is legal in both games, and is not one of those to avoid.
fn shared_move(first: &mut Game, second: &Game, pick: usize, avoided: &[&str]) -> Option<String> {
    let open_in_second = second.moves();
    let mut open = first.moves();
    open.retain(|chosen| open_in_second.contains(chosen) && !avoided.contains(&chosen.as_str()));
    if open.is_empty() {
        return None;
    }

    // Captures are where secrets come closest to showing.
    let board = first.view(None).unwrap().board;
    let is_capture = |chosen: &&String| chosen.get(2..).is_some_and(|to| board.contains_key(to));
    let capture = open.iter().filter(is_capture).nth(pick % 8);
    let any_move = &open[pick % open.len()];
    Some(capture.unwrap_or(any_move).clone())
}

/// Plays moves that are legal in both games for as long as both look alike, and gives those moves
/// with a prying question now and then.
fn shared_script(name: &str, deals: &[Deal; 2], picks: &[usize], avoided: &[&str]) -> Vec<String> {
    let mut first = deals[0].start(name);
    let mut second = deals[1].start(name);
    let mut script = Vec::new();
    for (made, &pick) in picks.iter().enumerate() {
        let Some(chosen) = shared_move(&mut first, &second, pick, avoided) else {
            break;
        };
        first.play(&chosen).unwrap();
        second.play(&chosen).unwrap();
        if first.is_over() || in_plain_sight(&mut first) != in_plain_sight(&mut second) {
            break;
        }
        script.push(chosen);
        if made.is_multiple_of(10) {
            script.push(PRYING[pick % PRYING.len()].into());
        }
    }
    script
}

/// Plays the same moves after both deals, and compares all that golden is told.
fn compare_deals(
    name: &str,
    deals: &[Deal; 2],
    picks: &[usize],
    avoided: &[&str],
) -> TestCaseResult {
    let script = shared_script(name, deals, picks, avoided);
    let first = deals[0].answers_to_golden(name, &script);
    let second = deals[1].answers_to_golden(name, &script);
    for (first, second) in first.iter().zip(&second) {
        prop_assert_eq!(first, second);
    }
    Ok(())
}

/// golden keeps the 10, shadow keeps any card, c has a Major, and temple is a common target.
fn objective_deal() -> impl Strategy<Value = Deal> {
    let secret = || select(vec!["1", "4", "5", "9", "Knight", "Queen", "King"]);
    let cards = (secret(), secret(), secret(), select(vec!["7", "10"]));
    cards.prop_map(|(shadow, c, temple, spare)| Deal {
        stack: vec!["10", shadow, "Major", "6", spare, c, "2", "3"],
        answers: vec![c, temple],
    })
}

/// golden is dealt the King, and each other seat any card.
fn president_deal() -> impl Strategy<Value = Deal> {
    let secret = || select(vec!["1", "2", "3", "4", "Page", "Knight", "Queen", "King"]);
    (secret(), secret(), secret()).prop_map(|(shadow, c, temple)| Deal {
        stack: vec!["King", shadow, c, temple],
        answers: Vec::new(),
    })
}

fn picks() -> impl Strategy<Value = Vec<usize>> {
    vec(any::<usize>(), 60)
}

proptest! {
    #![proptest_config(Config { max_shrink_iters: 20, ..seeded_config(12) })]

    #[test]
    fn objectives(deals in [objective_deal(), objective_deal()], picks in picks()) {
        compare_deals("bastardo/objective", &deals, &picks, &[])?;
    }

    #[test]
    fn presidents(deals in [president_deal(), president_deal()], picks in picks()) {
        compare_deals("bastardo/president", &deals, &picks, &[])?;
    }

    /// Nobody answers `yes`, so that every seat keeps up its bluff.
    #[test]
    fn hidden_losses(deals in [president_deal(), president_deal()], picks in picks()) {
        compare_deals("bastardo/president-bluff", &deals, &picks, &["yes"])?;
    }
}
