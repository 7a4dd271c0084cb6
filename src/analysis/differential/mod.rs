//! Programs for every purpose, optimised or not, must play the same games.

mod generated;
mod grammar;

use crate::compile::{Mode, Purpose};
use crate::game::{Game, Setup};
use crate::link::{Files, RuleFile};
use crate::vm::{Engine, Move, Rng, Status};

const LANGUAGE_TESTS: include_dir::Dir =
    include_dir::include_dir!("$CARGO_MANIFEST_DIR/snapshot-tests/language");

struct LanguageTests;

impl Files for LanguageTests {
    fn find(&self, name: &str, _: Option<&str>) -> Result<Option<RuleFile>, String> {
        Ok(LANGUAGE_TESTS
            .get_file(name)
            .and_then(|file| file.contents_utf8())
            .map(|text| RuleFile {
                path: name.into(),
                text: text.into(),
            }))
    }
}

fn sorted_moves(engine: &mut Engine) -> Vec<Move> {
    let mut moves = Vec::new();
    engine.moves(&mut moves).unwrap();
    moves.sort_unstable();
    moves
}

fn modes(game: &Game) -> [Mode; 5] {
    let every_file = Mode {
        covered_files: game.build.set.sources.files().collect(),
        ..Purpose::Coverage.into()
    };
    [
        Mode::default(),
        Purpose::Searching.into(),
        every_file,
        Purpose::Tracing.into(),
        Mode {
            unoptimised: true,
            ..Mode::default()
        },
    ]
}

fn compare(game: &Game, games: u64) {
    let mut programs = modes(game).map(|mode| game.runner(mode).unwrap().engine);
    for seed in 0..games {
        let mut rng = Rng::for_bots(seed);
        for engine in &mut programs {
            engine.clear(seed);
            engine.enter(engine.program().entries.start, &[]).unwrap();
        }
        for made in 0..150 {
            let seen = |engine: &mut Engine| {
                let moves = sorted_moves(engine);
                let (layout, components) = (engine.program().layout, &engine.program().components);
                let board = Vec::from_iter(components.board.cells().map(|cell| {
                    engine.word(
                        layout
                            .kind_of
                            .at(engine.word(layout.occupant.at(cell.word()))),
                    )
                }));
                let zones = Vec::from_iter(
                    (0..components.zones.len()).map(|zone| engine.stacked(zone as i32)),
                );
                (
                    moves,
                    engine.status(),
                    engine.word(layout.turn),
                    board,
                    zones,
                )
            };
            let all: Vec<_> = programs.iter_mut().map(seen).collect();
            assert!(
                all.iter().all(|other| *other == all[0]),
                "{}, seed {seed}, after {made} moves: {all:?}",
                game.setup.game
            );
            let (moves, status, ..) = &all[0];
            if matches!(status, Status::Over | Status::Amending) {
                break;
            }
            let chosen = moves[rng.roll(moves.len() as u32) as usize];
            programs
                .iter_mut()
                .for_each(|engine| engine.play(&chosen).unwrap());
        }
    }
}

#[test]
fn bundled_games() {
    for (name, _) in crate::link::catalogue() {
        match name.contains("/house/") {
            true => compare(
                &Setup::new("bartok")
                    .with("twos-stack")
                    .with(name)
                    .start()
                    .unwrap(),
                1,
            ),
            false => compare(&Setup::new(name).start().unwrap(), 3),
        }
    }
}

#[test]
fn language_tests() {
    for file in LANGUAGE_TESTS.files() {
        compare(
            &Setup::new(file.path().to_str().unwrap())
                .start_with(LanguageTests)
                .unwrap(),
            10,
        );
    }
}

/// Each first move of a position in which most candidates are refused is drawn about as often.
#[test]
fn random_play_is_uniform() {
    const DRAWS: usize = 12_000;
    let game = Setup::new("chess")
        .fen("4k3/8/8/8/1b6/8/PP3PPP/RN1QKB1R w KQ - 0 1")
        .start()
        .unwrap();
    let (mut runner, mut rng) = (game.runner(Purpose::Moves).unwrap(), Rng::for_bots(1));
    let (mut start, mut counts) = (
        Default::default(),
        std::collections::HashMap::<_, usize>::new(),
    );
    runner.engine.save(&mut start);
    for _ in 0..DRAWS {
        runner.engine.restore(&start);
        runner.engine.play_out(&mut rng, 1).unwrap();
        *counts
            .entry(runner.engine.set(runner.compiled.program.layout.hash))
            .or_default() += 1;
    }
    let expected = DRAWS / game.legal.len();
    assert_eq!(counts.len(), game.legal.len());
    assert!(
        counts
            .values()
            .all(|count| count.abs_diff(expected) < expected / 10),
        "{:?}",
        counts.values()
    );
}
