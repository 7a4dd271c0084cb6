//! The public API, and the properties that hold for every game.

use houserules::{Files, Game, RuleFile, Setup, Zone};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

pub struct OneFile(pub String);

impl Files for OneFile {
    fn find(&self, name: &str, _: Option<&str>) -> Result<Option<RuleFile>, String> {
        Ok((name == "mine").then(|| RuleFile::new("mine.rules", &self.0)))
    }
}

#[test]
fn rules_can_come_from_anywhere() {
    let mut game = Setup::new("mine")
        .start_with(OneFile(
            "use pirates\nrule still \"No Pawn moves.\" { forbid move if piece is Pawn }".into(),
        ))
        .unwrap();
    assert_eq!(game.play("c2c3").unwrap_err().rule(), Some("still"));
    assert_eq!(game.moves().len(), 4);
}

/// A seed must give the same game in every release.
#[test]
fn the_shuffle_is_pinned() {
    let view = Setup::new("bartok")
        .seed(2026)
        .set("dealer", "p4")
        .start()
        .unwrap()
        .view(Some("p1"))
        .unwrap();
    assert_eq!(
        view.zones["p1.hand"],
        Zone::Seen(["Qd", "Ad", "7d", "9s", "Kc"].map(String::from).into())
    );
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

pub fn played(game: &str, seed: u64, picks: &[usize]) -> Game {
    let mut game = Setup::new(game).seed(seed).start().unwrap();
    for pick in picks {
        let view = game.view(None).unwrap();
        // Mostly moves, so that the game gets somewhere.
        let open = if pick % 16 == 0 && !view.asides.is_empty() {
            view.asides
        } else {
            view.moves
        };
        let open = if open.is_empty() && !view.over {
            vec![format!("rule filler_{} \"Nothing.\"", view.round)]
        } else {
            open
        };
        if let Some(chosen) = open.get(pick / 16 % open.len().max(1)) {
            game.play(chosen).unwrap();
        }
    }
    game
}

pub fn any_game() -> impl Strategy<Value = &'static str> {
    prop::sample::select(vec![
        "bastardo",
        "pirates",
        "chess",
        "bartok",
        "bastardo/objective",
        "bastardo/president-bluff",
    ])
}

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_save_loads_to_the_same_game(name in any_game(), seed: u64, picks in prop::collection::vec(any::<usize>(), 0..80)) {
        let mut game = played(name, seed, &picks);
        let mut loaded = Game::load(&game.save().unwrap()).unwrap();
        prop_assert_eq!(loaded.view(None).unwrap(), game.view(None).unwrap());
        prop_assert_eq!(loaded.save().unwrap(), game.save().unwrap());
    }

    #[test]
    fn undo_restores(name in any_game(), seed: u64, picks in prop::collection::vec(any::<usize>(), 0..40)) {
        let mut game = played(name, seed, &picks);
        let before = game.view(None).unwrap();
        prop_assume!(!before.moves.is_empty());
        game.play(&before.moves[0]).unwrap();
        prop_assert!(game.undo().unwrap());
        prop_assert_eq!(game.view(None).unwrap(), before);
    }

    #[test]
    fn a_rule_added_in_play_keeps_the_state(name in any_game(), seed: u64, picks in prop::collection::vec(any::<usize>(), 1..60)) {
        let mut game = played(name, seed, &picks);
        let before = game.view(None).unwrap();
        prop_assume!(before.question.is_none());
        game.declare("rule idle \"Nothing changes.\" { enum mood { calm }\n def mood_of(player) = calm }").unwrap();
        prop_assert_eq!(game.view(None).unwrap(), before);
    }
}
