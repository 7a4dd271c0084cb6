//! Random play makes every legal move as often as any other, however it comes to draw them.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use super::generated::GeneratedFile;
use crate::compile::Purpose;
use crate::game::{Driver, Game, Setup};
use crate::model::Bits;
use crate::vm::{Layout, Move, Rng};

/// How often each outcome is expected. A tenth of that is over three standard deviations.
const DRAWS_OF_EACH: usize = 1500;

/// Plays so many moves again and again, and checks that they end in each of some ways about as often.
fn assert_uniform<T: Eq + Hash>(
    game: &Game,
    moves: usize,
    ways: usize,
    outcome: impl Fn(&Driver) -> T,
) {
    let mut driver = game.driver_for(Purpose::Moves).unwrap();
    let mut rng = Rng::for_bots(1);
    let start = driver.state();

    let mut counts: HashMap<T, usize> = HashMap::new();
    for _ in 0..ways * DRAWS_OF_EACH {
        driver.engine.restore(&start);
        assert_eq!(driver.engine.play_out(&mut rng, moves).unwrap(), moves);
        *counts.entry(outcome(&driver)).or_default() += 1;
    }

    assert_eq!(counts.len(), ways);
    let is_near = |count: &usize| count.abs_diff(DRAWS_OF_EACH) < DRAWS_OF_EACH / 10;
    assert!(counts.values().all(is_near), "{:?}", counts.values());
}

/// A game of picking a cell from those of each turn. Only a check can tell that a1 is forbidden.
fn assert_last_pick_is_uniform(cells: &str, ways: usize) {
    let row = ". . . . . . . . . .\n";
    let rules = format!(
        "game \"Picks\"\nplayers 2\nboard {{\n{}}}\nvar picked: cell?\nvar turns = 0
        action pick(cell in {cells}) {{
          picked = cell
          turns += 1
        }}
        rule ban \"Not a1.\" {{ forbid pick if afterwards(picked == a1 and turns > 0) }}",
        row.repeat(10)
    );
    let game = Setup::new("generated")
        .seed(0)
        .start_with(GeneratedFile(rules))
        .unwrap();
    let rules = &game.build().rules;
    let picked = rules
        .store_ids()
        .find(|id| rules.stores[id.index()].name == "picked")
        .unwrap();
    assert_uniform(&game, 4, ways, |driver| driver.word(picked));
}

#[test]
fn moves_out_of_check_are_drawn_evenly() {
    let fen = "4k3/8/8/8/1b6/8/PP3PPP/RN1QKB1R w KQ - 0 1";
    let game = Setup::new("chess").fen(fen).start().unwrap();
    assert_uniform(&game, 1, game.legal.len(), |driver| {
        driver.engine.set(Layout::HASH)
    });
}

/// The placements that follow from the legal moves.
fn placements_after(driver: &mut Driver, moves: &[Move]) -> HashSet<Bits> {
    let start = driver.state();
    let mut placements = HashSet::new();
    for chosen in moves {
        driver.engine.play(chosen).unwrap();
        placements.insert(driver.engine.set(Layout::HASH));
        driver.engine.restore(&start);
    }
    placements
}

#[test]
fn every_way_out_of_check_is_drawn() {
    const FEW_MOVES: usize = 6;
    const DRAWS: usize = 150;
    let variants = [
        "berolina",
        "capablanca",
        "crazyhouse",
        "cylinder",
        "four-player",
        "glinski",
        "minishogi",
    ];
    for variant in variants {
        let game = Setup::new(&format!("chess/{variant}"))
            .seed(0)
            .start()
            .unwrap();
        let mut driver = game.driver_for(Purpose::Searching).unwrap();
        let mut rng = Rng::for_bots(1);
        let opening = driver.state();
        let mut moves = Vec::new();
        let mut positions = 0;
        while positions < 100 {
            driver.engine.moves(&mut moves).unwrap();
            if (1..=FEW_MOVES).contains(&moves.len()) {
                let here = driver.state();
                let mut drawn = HashSet::new();
                for _ in 0..DRAWS {
                    driver.engine.play_out(&mut rng, 1).unwrap();
                    drawn.insert(driver.engine.set(Layout::HASH));
                    driver.engine.restore(&here);
                }
                assert_eq!(drawn, placements_after(&mut driver, &moves), "{variant}");
                positions += 1;
            }
            match rng.pick(&moves) {
                Some(chosen) => driver.engine.play(chosen).unwrap(),
                None => driver.engine.restore(&opening),
            }
        }
    }
}

#[test]
fn a_steady_few_are_drawn_evenly() {
    assert_last_pick_is_uniform("a1..g1", 6);
}

#[test]
fn a_few_that_change_in_number_are_drawn_evenly() {
    assert_last_pick_is_uniform("(if turns < 3 { a1..d1 } else { a1..f1 })", 5);
    assert_last_pick_is_uniform("(if turns < 3 { a1..g1 } else { a1..d1 })", 3);
}

#[test]
fn a_crowd_is_drawn_evenly() {
    assert_last_pick_is_uniform("a1..j8", 79);
}

#[test]
fn a_crowd_that_thins_out_is_drawn_evenly() {
    assert_last_pick_is_uniform("(if turns < 3 { a1..j8 } else { {a1, b1, c9, j10} })", 3);
}
