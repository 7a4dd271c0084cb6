//! Two games that differ only in others' secrets look the same to a seat, until a secret shows in play.

use houserules::{Game, Setup};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::binary::Desk;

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

/// What the table sees of a game, leaving out the cards.
fn in_plain_sight(game: &mut Game) -> impl PartialEq + use<> {
    let mut view = game.view(Some("golden")).unwrap();
    view.zones
        .retain(|name, _| name.ends_with("taken") || name.ends_with("hand"));
    (view.board, view.zones, view.turn, view.over)
}

/// Plays moves that are legal in both games for as long as both look alike, then compares all that golden is told.
fn look_alike(
    name: &str,
    deals: [Deal; 2],
    picks: &[usize],
    bluffs: bool,
) -> Result<(), TestCaseError> {
    let mut games = deals.clone().map(|deal| {
        let mut game = Setup::new(name)
            .stack(&deal.stack.join(" "))
            .start()
            .unwrap();
        game.play(&deal.answers.join(";")).unwrap();
        game
    });
    let mut shared = Vec::new();
    for (pick, made) in picks.iter().zip(0..) {
        let [mut open, other] = [0, 1].map(|at| games[at].moves());
        open.retain(|chosen| other.contains(chosen) && !(bluffs && chosen == "yes"));
        // Captures are where secrets come closest to showing.
        let board = games[0].view(None).unwrap().board;
        let takes: Vec<_> = open
            .iter()
            .filter(|chosen| chosen.get(2..).is_some_and(|to| board.contains_key(to)))
            .collect();
        let Some(chosen) = takes
            .get(pick % 8)
            .copied()
            .or(open.get(pick % open.len().max(1)))
        else {
            break;
        };
        games.iter_mut().for_each(|game| game.play(chosen).unwrap());
        if games[0].is_over() || in_plain_sight(&mut games[0]) != in_plain_sight(&mut games[1]) {
            break;
        }
        shared.push(chosen.clone());
        shared.extend((made % 10 == 0).then(|| PRYING[pick % PRYING.len()].into()));
    }
    let [first, second] = deals.map(|deal| {
        let lines: Vec<_> = deal
            .answers
            .iter()
            .copied()
            .chain(shared.iter().map(String::as_str))
            .chain(PRYING)
            .collect();
        Desk::new()
            .run(
                &[
                    "play",
                    name,
                    "--json",
                    "--as",
                    "golden",
                    "--seed",
                    "1",
                    "--stack",
                    &deal.stack.join(" "),
                ],
                lines.join("\n"),
            )
            .json_lines()
    });
    for (first, second) in first.iter().zip(&second) {
        prop_assert_eq!(first, second);
    }
    Ok(())
}

/// golden keeps the 10, shadow keeps any card, c has a Major, and temple is a common target.
fn objective_deal() -> impl Strategy<Value = Deal> {
    let secret = || select(vec!["1", "4", "5", "9", "Knight", "Queen", "King"]);
    (secret(), secret(), secret(), select(vec!["7", "10"])).prop_map(
        |(shadow, c, temple, spare)| Deal {
            stack: vec!["10", shadow, "Major", "6", spare, c, "2", "3"],
            answers: vec![c, temple],
        },
    )
}

fn president_deal() -> impl Strategy<Value = Deal> {
    let secret = || select(vec!["1", "2", "3", "4", "Page", "Knight", "Queen", "King"]);
    (secret(), secret(), secret()).prop_map(|(shadow, c, temple)| Deal {
        stack: vec!["King", shadow, c, temple],
        answers: Vec::new(),
    })
}

fn picks() -> impl Strategy<Value = Vec<usize>> {
    prop::collection::vec(any::<usize>(), 60)
}

proptest! {
    #![proptest_config(Config { cases: 12, max_shrink_iters: 20, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn objectives(deals in [objective_deal(), objective_deal()], picks in picks()) {
        look_alike("bastardo/objective", deals, &picks, false)?;
    }

    #[test]
    fn presidents(deals in [president_deal(), president_deal()], picks in picks()) {
        look_alike("bastardo/president", deals, &picks, false)?;
    }

    #[test]
    fn hidden_losses(deals in [president_deal(), president_deal()], picks in picks()) {
        look_alike("bastardo/president-bluff", deals, &picks, true)?;
    }
}
