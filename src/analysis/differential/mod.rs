//! Differential tests: programs for every purpose, optimised or not, must play the same games.
//!
//! This file plays the bundled games and the language tests. `generated` plays random games.

mod draws;
mod generated;
mod grammar;
mod playouts;
mod playthrough;
mod readings;
mod widths;

use include_dir::{Dir, include_dir};

use crate::compile::{Mode, Purpose};
use crate::game::{Act, Deed, Driver, Game, Setup};
use crate::link::{Files, RuleFile, catalogue};
use crate::model::Word;
use crate::vm::{PieceState, Rng, Status};
use readings::list_moves;

/// Random play may go on for very long, so each game is cut short after this many moves.
const MAX_MOVES: usize = 150;

const LANGUAGE_TESTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/snapshot-tests/language");

struct LanguageTests;

impl Files for LanguageTests {
    fn find(&self, name: &str, _: Option<&str>) -> Result<Option<RuleFile>, String> {
        let Some(file) = LANGUAGE_TESTS.get_file(name) else {
            return Ok(None);
        };
        Ok(Some(RuleFile {
            path: name.into(),
            text: file.contents_utf8().unwrap().into(),
        }))
    }
}

/// What every program of a game must agree on after each move.
#[derive(Debug, PartialEq)]
struct ComparedPosition {
    /// The legal moves, sorted, as any machine can repeat them.
    moves: Vec<Act>,
    status: Status,
    turn: Word,
    /// The pieces on each cell.
    board: Vec<PieceState>,
    zones: Vec<Vec<Word>>,
}

impl ComparedPosition {
    fn read(driver: &mut Driver) -> ComparedPosition {
        let mut moves = Vec::new();
        for chosen in list_moves(driver).unwrap() {
            let mut act = driver.act(driver.decider().unwrap(), Deed::Legal, chosen);
            // Each machine numbers its lists and texts in its own way.
            let places = act
                .texts
                .iter()
                .map(|it| it.0)
                .chain(act.several.iter().map(|it| it.0));
            for place in places {
                act.chosen.arguments[place] = 0;
            }
            moves.push(act);
        }
        moves.sort_by_key(|act| (act.chosen, act.several.clone(), act.texts.clone()));

        let engine = &driver.engine;

        let layout = engine.program().layout;
        let components = &engine.program().components;
        let mut board = Vec::new();
        for cell in components.board.cells() {
            board.extend(
                engine
                    .downwards(cell.word())
                    .map(|piece| engine.piece(piece)),
            );
        }
        let zones = (0..components.zones.len())
            .map(|zone| engine.stacked(zone as Word))
            .collect();

        ComparedPosition {
            moves,
            status: engine.status(),
            turn: engine.word(layout.turn),
            board,
            zones,
        }
    }
}

/// The ways of compiling a game that are compared with each other.
fn compared_modes(game: &Game) -> [Mode; 6] {
    let explored = Mode {
        notes_branches: true,
        ..Purpose::Coverage.into()
    };
    let full_coverage = Mode {
        covered_files: game.build().set.sources.files().collect(),
        ..Purpose::Coverage.into()
    };
    let unoptimised = Mode {
        unoptimised: true,
        ..Mode::default()
    };
    [
        Mode::default(),
        Purpose::Searching.into(),
        full_coverage,
        explored,
        Purpose::Tracing.into(),
        unoptimised,
    ]
}

/// Plays that many random games, each on every program at once.
fn compare_programs(game: &Game, games: u64) {
    let mut drivers = compared_modes(game).map(|mode| game.driver_for(mode).unwrap());
    for seed in 0..games {
        compare_one_game(&game.build().recipe.setup.game, &mut drivers, seed);
    }
}

fn compare_one_game(name: &str, drivers: &mut [Driver], seed: u64) {
    let mut rng = Rng::for_bots(seed);
    for Driver { engine, .. } in drivers.iter_mut() {
        engine.clear(seed);
        engine.heap_mut().clear();
        engine.enter(engine.program().entries.start, &[]).unwrap();
    }

    for made in 0..MAX_MOVES {
        let positions: Vec<_> = drivers.iter_mut().map(ComparedPosition::read).collect();
        let first = &positions[0];
        assert!(
            positions.iter().all(|other| other == first),
            "{name}, seed {seed}, after {made} moves: {positions:?}"
        );
        if matches!(first.status, Status::Over | Status::Amending) {
            break;
        }

        let index = rng.roll(first.moves.len() as u32) as usize;
        for driver in drivers.iter_mut() {
            let act = driver.translated(&first.moves[index]).unwrap();
            driver.engine.play(&act.chosen).unwrap();
        }
    }
}

#[test]
fn bundled_games() {
    for entry in catalogue() {
        let name = entry.name;
        if entry.is_house_rule {
            let setup = Setup::new("bartok").with("twos-stack").with(name);
            compare_programs(&setup.start().unwrap(), 1);
        } else {
            compare_programs(&Setup::new(name).start().unwrap(), 3);
        }
    }
}

#[test]
fn language_tests() {
    for file in LANGUAGE_TESTS.files() {
        let name = file.path().to_str().unwrap();
        let game = Setup::new(name).start_with(LanguageTests).unwrap();
        compare_programs(&game, 10);
    }
}
