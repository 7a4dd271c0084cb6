//! Games that nobody wrote, in which every way of finding out what the rules say must give the same
//! answer.
//!
//! `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make a longer run, or another.

use std::sync::Arc;

use proptest::prelude::{ProptestConfig, prop_assume, proptest};
use proptest::test_runner::{RngSeed, TestCaseResult};

use super::grammar;
use super::playthrough::Playthrough;
use crate::game::{Recipe, Setup};
use crate::link::{Files, RuleFile};
use crate::model::FileId;
use crate::syntax::formatted;
use crate::vm::Rng;

/// The most random steps that are taken in one game, which keeps the test short.
const STEPS: usize = 30;

/// Enough games for the rarest phrases to be written, and few enough to check in seconds.
const GAMES_CHECKED: u64 = 300;

/// Errors that come of how phrases meet, which the grammar cannot see.
const UNAVOIDABLE_ERRORS: [&str; 2] = [
    "cannot lead to a question or to chance",
    "there is already a parameter `becomes_to`",
];

/// The text of the one rule file there is, which is called `generated`.
pub struct GeneratedFile(pub String);

impl Files for GeneratedFile {
    fn find(&self, name: &str, _: Option<&str>) -> Result<Option<RuleFile>, String> {
        if name == "generated" {
            Ok(Some(RuleFile::new("generated.rules", &self.0)))
        } else {
            Ok(None)
        }
    }
}

fn some_games() -> Vec<String> {
    let mut texts = Vec::new();
    for seed in 0..GAMES_CHECKED {
        for category in ["game", "variant"] {
            texts.push(grammar::generate(category, &mut Rng::for_bots(seed)));
        }
    }
    texts
}

/// `play_through` skips a game that does not start, so it would never try a misspelt phrase.
#[test]
fn the_phrases_of_the_grammar_are_well_written() {
    let setup = Setup::new("generated");
    for text in some_games() {
        let file = GeneratedFile(text);
        let Err(error) = Recipe::new(setup.clone(), Arc::new(file)).build() else {
            continue;
        };
        for problem in error.problems() {
            let is_unavoidable = UNAVOIDABLE_ERRORS
                .iter()
                .any(|words| problem.message.contains(words));
            assert!(is_unavoidable, "{}", error.with_place());
        }
    }
}

/// The formatter itself refuses to give a text that is parsed otherwise.
#[test]
fn every_game_can_be_laid_out_and_then_stays_as_it_is() {
    let file = FileId::new(0);
    for text in some_games() {
        let once = formatted(file, &text).expect(&text);
        assert_eq!(formatted(file, &once).expect(&once), once);
    }
}

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 40,
        max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Plays a random game of a category. A failure prints the game and the lines that were played,
/// which `houserules play --seed 0` plays again.
fn play_through(category: &str, seed: u64) -> TestCaseResult {
    let mut rng = Rng::for_bots(seed);
    let text = grammar::generate(category, &mut rng);
    println!("// ---- {seed}\n{text}");

    let started = Setup::new("generated")
        .seed(0)
        .start_with(GeneratedFile(text));
    if let Err(error) = &started {
        println!("// {}", error.with_place());
    }
    // The grammar knows types and scopes, but not what would meet a fault in the deal, or an
    // `afterwards` that leads to chance.
    prop_assume!(started.is_ok());

    let mut playthrough = Playthrough::new(started?, rng);
    for _ in 0..STEPS {
        if playthrough.is_over() {
            break;
        }
        playthrough.step();
    }
    playthrough.save_and_load();
    Ok(())
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn every_path_agrees_in_a_game_of_many_rules(seed: u64) {
        play_through("game", seed)?;
    }

    #[test]
    fn every_path_agrees_in_a_variant(seed: u64) {
        play_through("variant", seed)?;
    }
}
