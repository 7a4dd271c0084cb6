//! Tests that determinisations agree with what a seat has observed, and vary in all else, and
//! that a bot's choice reaches the game.

use std::collections::HashSet;

use super::determinisation::Determiniser;
use super::fingerprints::Fingerprinter;
use super::whereabouts::Whereabouts;
use super::{Bot, BotKind, Effort, Inquiry, Strategy};
use crate::compile::Purpose;
use crate::game::{Driver, Game, Setup, Zone};
use crate::link::{Files, RuleFile};
use crate::model::{Sort, Word};
use crate::vm::{Rng, WordAddress};

/// A deck for Bartok. Each group of four deals one card to each seat, and the 9♥ starts the pile.
const DEAL: &str = "7h 2c 3c 4c  Ks 5c 6c 8c  Qs 9c Tc Jc  Js Qc Kc Ac  Ts 2d 3d 4d  9h";

fn usual_effort() -> Effort {
    Effort {
        playouts: Strategy::default().playouts,
    }
}

/// Infers `count` determinisations for a seat, and gives each on a driver of its own.
pub fn determinisations_of(game: &Game, seat: &str, count: usize) -> Vec<Driver> {
    let found = determinisations_up_to(game, seat, count);
    assert_eq!(found.len(), count);
    found
}

/// Infers at least one determinisation, with the budget for `count`.
fn determinisations_up_to(game: &Game, seat: &str, count: usize) -> Vec<Driver> {
    let mut rng = Rng::for_bots(1);
    let mut determiniser = infer(game, seat, count, &mut rng);
    let mut copies = Vec::new();
    for index in 0..determiniser.count() {
        let entered = determiniser.enter(index, &mut rng).unwrap();
        let mut copy = entered.another();
        copy.engine.restore(&entered.state());
        copies.push(copy);
    }
    copies
}

fn infer(game: &Game, seat: &str, count: usize, rng: &mut Rng) -> Determiniser {
    let driver = game.driver_for(Purpose::Searching).unwrap();
    let tracer = game.driver_for(Purpose::Tracing).unwrap();
    let fingerprinter = Fingerprinter::new(driver.components());
    let mut determiniser = Determiniser::new(driver, tracer);

    let inquiry = Inquiry {
        seat: game.seat(seat).unwrap(),
        effort: usual_effort(),
        fingerprinter: &fingerprinter,
        is_stopped: &|| false,
    };
    determiniser
        .prepare(&game.driver.record, inquiry, count, rng)
        .unwrap();
    assert!(
        determiniser.has_inferred(),
        "{}, seed {}, after {} inputs",
        game.build().recipe.setup.game,
        game.seed(),
        game.input_count()
    );
    determiniser
}

/// The names of the cards in a zone, top first.
pub fn cards_in(driver: &Driver, zone_name: &str) -> Vec<String> {
    let components = driver.components();
    let mut zones = components.zones.iter();
    let zone = zones.position(|zone| zone.name == zone_name).unwrap();
    let cards = driver.engine.stacked(zone as Word).into_iter();
    cards
        .map(|card| components.name(Sort::Card, card))
        .collect()
}

/// A game after some random moves. A higher seed plays more of them.
fn random_game(setup: &Setup, seed: u64) -> Game {
    let mut game = setup.clone().seed(seed).start().unwrap();
    let mut rng = Rng::for_bots(seed);
    for _ in 0..40 + 30 * seed {
        let moves = game.moves();
        let Some(chosen) = rng.pick(&moves) else {
            break;
        };
        game.play(chosen).unwrap();
    }
    game
}

/// Checks that inference succeeds for the first seat, and gives the zones that the seat sees.
fn assert_inference_matches_view(game: &mut Game) {
    let seat = game.seats()[0].to_string();
    let zones = game.view(Some(&seat)).unwrap().zones;
    // A weak bot gives up on the hardest of these.
    let count = usual_effort().determinisations();
    let determinisation = &determinisations_up_to(game, &seat, count)[0];
    if game.is_over() {
        return;
    }

    for (name, zone) in &zones {
        // Only cards are compared. What is taken is pieces, and so is a hand outside Bartok.
        if name.ends_with("taken") {
            continue;
        }
        match zone {
            Zone::Hidden(count) => {
                assert_eq!(cards_in(determinisation, name).len(), *count, "{name}");
            }
            Zone::Seen(cards)
                if !name.ends_with(".hand") || game.build().recipe.setup.game == "bartok" =>
            {
                let top_first = cards_in(determinisation, name);
                assert!(top_first.iter().rev().eq(cards), "{name}");
            }
            Zone::Seen(_) => {}
        }
    }
}

#[test]
fn random_games_can_be_inferred() {
    let setups = [
        Setup::new("bartok")
            .with("two-decks")
            .with("seven-swaps")
            .with("four-shows-your-hand")
            .with("six-skips-by-die")
            .with("eights-wild"),
        Setup::new("bartok")
            .with("ten-passes-hands")
            .with("draw-until-it-fits"),
        Setup::new("bastardo/objective"),
        Setup::new("bastardo/president-bluff"),
    ];
    for setup in &setups {
        for seed in 0..3 {
            assert_inference_matches_view(&mut random_game(setup, seed));
        }
    }
}

#[test]
fn unseen_cards_vary_and_seen_ones_stay() {
    let setup = Setup::new("bartok").with("seven-swaps");
    let mut game = setup.set("dealer", "p4").stack(DEAL).start().unwrap();
    game.play("7h; p2").unwrap();

    let given_to_p2 = HashSet::from(["Ks", "Qs", "Js", "10s"].map(String::from));
    let mut hands_of_p3 = HashSet::new();
    for determinisation in determinisations_of(&game, "p1", 12) {
        let hand_of_p2: HashSet<_> = cards_in(&determinisation, "p2.hand").into_iter().collect();
        assert_eq!(hand_of_p2, given_to_p2);
        hands_of_p3.insert(cards_in(&determinisation, "p3.hand"));
    }
    assert_eq!(hands_of_p3.len(), 12);
}

#[test]
fn a_forced_draw_tells_what_a_hand_lacks() {
    let setup = Setup::new("bartok").set("dealer", "p4").stack(DEAL);
    let mut game = setup.start().unwrap();
    game.declare("rule must_play \"Play if you can.\" { forbid draw if me can play }")
        .unwrap();
    game.play("7h; draw").unwrap();

    for determinisation in determinisations_of(&game, "p1", 6) {
        let hand = cards_in(&determinisation, "p2.hand");
        let before_the_draw = &hand[1..];
        let could_play = before_the_draw.iter().any(|card| card.contains(['7', 'h']));
        assert!(!could_play, "{hand:?}");
    }
}

#[test]
fn mixed_deals_differ_and_keep_what_a_hand_lacks() {
    let rule = "rule sitting \"Sit out if you cannot play.\" {
      action sit_out {}
      forbid sit_out if me can play
    }";
    let setup = Setup::new("bartok").set("dealer", "p4").stack(DEAL);
    let mut game = setup.start().unwrap();
    game.declare(rule).unwrap();
    game.play("7h; sit_out").unwrap();

    let mut rng = Rng::for_bots(1);
    let mut determiniser = infer(&game, "p1", 12, &mut rng);
    let whereabouts = Whereabouts::survey(&mut determiniser, &mut rng).unwrap();
    let mut hands = HashSet::new();
    for _ in 0..20 {
        whereabouts
            .enter_mixed(&mut determiniser, 0, &mut rng)
            .unwrap();
        let hand = cards_in(&determiniser.driver, "p2.hand");
        assert!(
            !hand.iter().any(|card| card.contains(['7', 'h'])),
            "{hand:?}"
        );
        hands.insert(hand);
    }
    assert_eq!(hands.len(), 20);
}

#[test]
fn secret_variables_follow_from_the_cards() {
    let game = Setup::new("bastardo/president").seed(3).start().unwrap();
    let mut stores = game.build().rules.stores.iter();
    let store = stores.position(|store| store.name == "president").unwrap();

    let mut cards_and_presidents = HashSet::new();
    for determinisation in determinisations_of(&game, "golden", 24) {
        let presidents = WordAddress(determinisation.compiled.arrays[store].address);
        let president = determinisation.engine.word(presidents.at(1));
        let card = cards_in(&determinisation, "shadow.held");
        cards_and_presidents.insert((card, president));
    }

    let cards: HashSet<_> = cards_and_presidents.iter().map(|(card, _)| card).collect();
    assert!(cards_and_presidents.len() > 3);
    assert_eq!(cards.len(), cards_and_presidents.len());
}

/// A game whose two moves have second arguments that read alike, but are built differently.
struct AlikeTextsGame;

impl Files for AlikeTextsGame {
    fn find(&self, name: &str, _: Option<&str>) -> Result<Option<RuleFile>, String> {
        const RULES: &str = r#"
game "Texts"
players a, b
action pickit(first in ["p", "q"], second in [if first == "p" { "x{1}" } else { "{"x"}1" }]) {
  if first == "q" { win(me) } else { win(me.next) }
}
"#;
        if name != "texts" {
            return Ok(None);
        }
        Ok(Some(RuleFile::new("texts.rules", RULES)))
    }
}

#[test]
fn a_bot_tells_apart_moves_whose_texts_read_alike() {
    let mut game = Setup::new("texts").start_with(AlikeTextsGame).unwrap();
    let mut bot = Bot::new(Strategy::new(BotKind::Greedy));
    let choice = bot.choose(&mut game).unwrap().unwrap();
    game.choose(&choice).unwrap();
    assert_eq!(game.winners(), ["a"]);
}
