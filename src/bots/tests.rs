//! The worlds that a bot imagines.

use std::collections::HashSet;

use super::*;
use crate::game::{Setup, Zone};
use crate::model::{Sort, Word};

/// Each world, as a game that can be looked at.
fn worlds_of(game: &Game, seat: &str, count: usize) -> Vec<Runner> {
    let (mut mind, mut rng) = (Mind::new(game).unwrap(), Rng::for_bots(1));
    mind.worlds
        .imagine(
            &game.record,
            game.seat_named(seat).unwrap(),
            &mind.names,
            count,
            &mut rng,
        )
        .unwrap();
    assert!(
        mind.worlds.are_fitted(),
        "{}, seed {}, after {} inputs",
        game.setup.game,
        game.setup.seed,
        game.inputs.len()
    );
    let copy = |which| {
        let world = mind.worlds.enter(which, &mut rng).unwrap();
        let mut copy = world.another();
        copy.engine.restore(&world.state());
        copy
    };
    (0..count).map(copy).collect()
}

fn held(world: &Runner, zone: &str) -> Vec<String> {
    let zone = world
        .components()
        .zones
        .iter()
        .position(|it| it.name == zone)
        .unwrap();
    world
        .engine
        .stacked(zone as Word)
        .into_iter()
        .map(|card| world.components().name(Sort::Card, card))
        .collect()
}

#[test]
fn random_games_can_be_fitted() {
    let tables = [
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
    for (setup, seed) in tables
        .iter()
        .flat_map(|setup| (0..3).map(move |seed| (setup, seed)))
    {
        let (mut game, mut rng) = (
            setup.clone().seed(seed).start().unwrap(),
            Rng::for_bots(seed),
        );
        for _ in 0..40 + 30 * seed {
            let Some(chosen) = rng.pick(&game.moves()).cloned() else {
                break;
            };
            game.play(&chosen).unwrap();
        }
        let seat = game.seats()[0].to_string();
        let (zones, worlds) = (
            game.view(Some(&seat)).unwrap().zones,
            worlds_of(&game, &seat, 1),
        );
        for (name, zone) in zones
            .iter()
            .filter(|(name, _)| !name.ends_with("taken") && !game.is_over())
        {
            match zone {
                Zone::Hidden(count) => assert_eq!(held(&worlds[0], name).len(), *count, "{name}"),
                Zone::Seen(cards) if !name.ends_with(".hand") || setup.game == "bartok" => {
                    assert!(held(&worlds[0], name).iter().rev().eq(cards), "{name}")
                }
                Zone::Seen(_) => {}
            }
        }
    }
}

const DEAL: &str = "7h 2c 3c 4c  Ks 5c 6c 8c  Qs 9c Tc Jc  Js Qc Kc Ac  Ts 2d 3d 4d  9h";

#[test]
fn unseen_cards_vary_and_seen_ones_stay() {
    let mut game = Setup::new("bartok")
        .with("seven-swaps")
        .set("dealer", "p4")
        .stack(DEAL)
        .start()
        .unwrap();
    game.play("7h; p2").unwrap();
    let worlds = worlds_of(&game, "p1", 12);
    assert!(
        worlds
            .iter()
            .all(|world| HashSet::from_iter(held(world, "p2.hand"))
                == HashSet::from(["Ks", "Qs", "Js", "10s"].map(String::from)))
    );
    assert_eq!(
        HashSet::<_>::from_iter(worlds.iter().map(|world| held(world, "p3.hand"))).len(),
        12
    );
}

#[test]
fn a_forced_draw_tells_what_a_hand_lacks() {
    let mut game = Setup::new("bartok")
        .set("dealer", "p4")
        .stack(DEAL)
        .start()
        .unwrap();
    game.declare("rule must_play \"Play if you can.\" { forbid draw if me can play }")
        .unwrap();
    game.play("7h; draw").unwrap();
    for world in worlds_of(&game, "p1", 6) {
        assert!(
            held(&world, "p2.hand")[1..]
                .iter()
                .all(|card| !card.contains(['7', 'h'])),
            "{:?}",
            held(&world, "p2.hand")
        );
    }
}

#[test]
fn secret_variables_follow_from_the_cards() {
    let game = Setup::new("bastardo/president").seed(3).start().unwrap();
    let id = game
        .build
        .rules
        .stores
        .iter()
        .position(|store| store.name == "president")
        .unwrap();
    let president = |world: &Runner| {
        world
            .engine
            .word(crate::vm::WordAddress(world.compiled.arrays[id].address).at(1))
    };
    let pairs = HashSet::<_>::from_iter(
        worlds_of(&game, "golden", 24)
            .iter()
            .map(|world| (held(world, "shadow.held"), president(world))),
    );
    assert!(pairs.len() > 3);
    assert_eq!(
        HashSet::<_>::from_iter(pairs.iter().map(|(card, _)| card)).len(),
        pairs.len()
    );
}
