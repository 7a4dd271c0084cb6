//! The public API, and the properties that hold for every game.

use houserules::{Files, Game, RuleFile, Setup, Zone};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

/// The text of the one rule file there is, which is called `mine`.
pub struct InMemoryFile(pub String);

impl Files for InMemoryFile {
    fn find(&self, name: &str, _: Option<&str>) -> Result<Option<RuleFile>, String> {
        if name == "mine" {
            Ok(Some(RuleFile::new("mine.rules", &self.0)))
        } else {
            Ok(None)
        }
    }
}

#[test]
fn rules_can_come_from_anywhere() {
    let rules = "\
use pirates
rule still \"No Pawn moves.\" { forbid move if piece is Pawn }";
    let file = InMemoryFile(rules.into());
    let mut game = Setup::new("mine").start_with(file).unwrap();
    assert_eq!(game.play("c2c3").unwrap_err().rule(), Some("still"));
    assert_eq!(game.moves().len(), 4);
}

/// A seed must give the same game in every release.
#[test]
fn the_shuffle_is_pinned() {
    let setup = Setup::new("bartok").seed(2026).set("dealer", "p4");
    let view = setup.start().unwrap().view(Some("p1")).unwrap();
    let hand = ["Qd", "Ad", "7d", "9s", "Kc"].map(String::from);
    assert_eq!(view.zones["p1.hand"], Zone::Seen(hand.into()));
    assert_eq!(view.zones["p2.hand"], Zone::Hidden(5));
}

#[test]
fn a_game_saved_in_the_middle_of_the_deal_goes_on_alike() {
    let mut game = Setup::new("bastardo/objective")
        .stack("Major 3 8 10 1 4 5 King 2 Queen 1 Page 4")
        .start()
        .unwrap();
    for answer in [
        "King", "no", "no", "yes", "golden", "2", "Queen", "5", "a1b2", "pass",
    ] {
        let mut loaded = Game::load(&game.save().unwrap()).unwrap();
        assert_eq!(loaded.view(None).unwrap(), game.view(None).unwrap());
        game.play(answer).unwrap();
        loaded.play(answer).unwrap();
        assert_eq!(loaded.view(None).unwrap(), game.view(None).unwrap());
    }
}

/// A game in which a line has been played for each pick, for as long as there was one to play.
pub fn play_picks(name: &str, seed: u64, picks: &[usize]) -> Game {
    // One pick in this many is an aside. The rest are moves, so that the game gets somewhere.
    const ASIDE_ODDS: usize = 16;

    let mut game = Setup::new(name).seed(seed).start().unwrap();
    for pick in picks {
        let view = game.view(None).unwrap();
        let open = if pick.is_multiple_of(ASIDE_ODDS) && !view.asides.is_empty() {
            view.asides
        } else {
            view.moves
        };
        if !open.is_empty() {
            game.play(&open[pick / ASIDE_ODDS % open.len()]).unwrap();
        } else if !view.over {
            let rule = format!("rule filler_{} \"Nothing.\"", view.round);
            game.play(&rule).unwrap();
        }
    }
    game
}

/// The name of one of the main bundled games.
pub fn any_game() -> impl Strategy<Value = &'static str> {
    select(vec![
        "bastardo",
        "pirates",
        "chess",
        "bartok",
        "bastardo/objective",
        "bastardo/president-bluff",
    ])
}

/// Settings under which a property test tries the same cases on every run.
pub fn seeded_config(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(seeded_config(24))]

    #[test]
    fn a_save_loads_to_the_same_game(
        name in any_game(),
        seed: u64,
        picks in vec(any::<usize>(), 0..80)
    ) {
        let mut game = play_picks(name, seed, &picks);
        let mut loaded = Game::load(&game.save().unwrap()).unwrap();
        prop_assert_eq!(loaded.view(None).unwrap(), game.view(None).unwrap());
        prop_assert_eq!(loaded.save().unwrap(), game.save().unwrap());
    }

    #[test]
    fn undo_restores(
        name in any_game(),
        seed: u64,
        picks in vec(any::<usize>(), 0..40)
    ) {
        let mut game = play_picks(name, seed, &picks);
        let before = game.view(None).unwrap();
        prop_assume!(!before.moves.is_empty());
        game.play(&before.moves[0]).unwrap();
        prop_assert!(game.undo().unwrap());
        prop_assert_eq!(game.view(None).unwrap(), before);
    }

    #[test]
    fn a_rule_added_in_play_keeps_the_state(
        name in any_game(),
        seed: u64,
        picks in vec(any::<usize>(), 1..60)
    ) {
        let mut game = play_picks(name, seed, &picks);
        let before = game.view(None).unwrap();
        prop_assume!(before.question.is_none());
        let rule = "\
rule idle \"Nothing changes.\" { enum mood { calm }
 def mood_of(player) = calm }";
        game.declare(rule).unwrap();
        prop_assert_eq!(game.view(None).unwrap(), before);
    }
}
