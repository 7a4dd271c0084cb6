//! Going back, cloning, and taking a game up again from the position in its save.

use std::thread;

use houserules::words::Detail;
use houserules::{ErrorKind, Game, LogMark, Setup, Viewer};

use crate::views::start;

/// A count that anyone can wind back.
const COUNTING: &str = "\
players 2
var total = 0
action add(n in 1..3) { total += n }
aside regret { take_back }";

fn reopened(game: &Game) -> Game {
    Game::load(&game.save().unwrap()).unwrap()
}

fn total(game: &mut Game) -> i64 {
    let view = serde_json::to_value(game.view(None).unwrap()).unwrap();
    view["variables"]["total"].as_i64().unwrap()
}

#[test]
fn a_clone_plays_on_alone_on_another_thread() {
    let mut game = Setup::new("chess").start().unwrap();
    game.play("f2f3; e7e5; g2g4").unwrap();
    let mut clone = game.clone();
    let mated = thread::spawn(move || {
        clone.play("d8h4").unwrap();
        clone
    });
    game.undo().unwrap();
    assert_eq!(mated.join().unwrap().winners(), ["black"]);
    assert_eq!(game.turn(), Some("white"));
}

#[test]
fn every_move_of_a_long_game_can_be_taken_back_and_that_undone() {
    let mut game = start(COUNTING);
    for _ in 0..200 {
        game.play("add 1").unwrap();
    }
    let mut game = reopened(&game);
    for left in (0..200).rev() {
        game.play("regret").unwrap();
        assert_eq!(total(&mut game), left);
    }
    game.play("regret; add 3").unwrap();
    assert_eq!(total(&mut game), 3);

    let mut game = reopened(&game);
    game.undo().unwrap();
    for restored in 0..=200 {
        game.undo().unwrap();
        assert_eq!(total(&mut game), restored);
    }
}

#[test]
fn a_loaded_game_still_counts_its_repetitions() {
    let mut game = Setup::new("chess").start().unwrap();
    game.play("g1f3; g8f6; f3g1; f6g8; g1f3; g8f6; f3g1")
        .unwrap();
    let mut loaded = reopened(&game);
    loaded.play("f6g8").unwrap();
    assert!(loaded.is_over());
}

#[test]
fn a_save_opens_where_it_stood_though_its_moves_would_now_lead_elsewhere() {
    let mut game = start(COUNTING);
    game.play("add 2; add 3").unwrap();
    let saved = game.save().unwrap();
    let mut changed = Game::load(&saved.replace("total += n", "total += 10 * n")).unwrap();
    assert_eq!(total(&mut changed), 5);

    changed.play("add 1").unwrap();
    assert_eq!(total(&mut changed), 15);
    assert!(changed.undo().unwrap());
    assert_eq!(changed.undo().unwrap_err().kind(), ErrorKind::PastDiffers);
    assert_eq!(total(&mut changed), 5);
    let log = |game: &Game| game.log_since(LogMark::default(), Viewer::All);
    assert_eq!(log(&changed), log(&game));
}

/// Here the rules as they stood between the two changes would not compile.
#[test]
fn loading_and_undoing_a_move_need_only_the_newest_rules() {
    let mut game = start(COUNTING);
    game.play("add 1").unwrap();
    game.declare("def early = 1").unwrap();
    game.declare("def late = 2").unwrap();
    game.play("add 2; add 3").unwrap();

    let saved = game
        .save()
        .unwrap()
        .replace("def early = 1", "def early = late");
    let mut loaded = Game::load(&saved).unwrap();
    assert!(loaded.undo().unwrap() && loaded.undo().unwrap());
    assert_eq!(total(&mut loaded), 1);
    assert_eq!(loaded.undo().unwrap_err().kind(), ErrorKind::Rules);
}

#[test]
fn a_move_that_no_longer_asks_its_question_is_taken_back_aloud() {
    let mut game = start(
        "players 2\nvar total = 0\naction add { total += 1 }\n\
         action bid { total += 100; total += me chooses from 1..3 }",
    );
    game.play("add; bid").unwrap();
    assert_eq!(reopened(&game).moves(), ["1", "2", "3"]);

    let saved = game.save().unwrap().replace("me chooses from 1..3", "2");
    let mut loaded = Game::load(&saved).unwrap();
    assert_eq!((total(&mut loaded), loaded.turn()), (1, Some("p2")));
    let last = loaded
        .log_since(LogMark::default(), Viewer::All)
        .pop()
        .unwrap();
    let story = loaded.narrator().transcript(&last, Detail::Table);
    assert_eq!(story, ["p1: add", "  The last move is taken back."]);
}

#[test]
fn a_restarted_game_has_the_typed_rules_and_can_be_saved() {
    let mut game = Setup::new("bartok").start().unwrap();
    game.play("draw").unwrap();
    game.declare("rule idle \"Nobody draws.\" { forbid draw }")
        .unwrap();

    let mut fresh = Setup::new("bartok").seed(9).start().unwrap();
    let mut restarted = reopened(&game.restarted(9).unwrap());
    assert_eq!(
        restarted.view(None).unwrap().zones,
        fresh.view(None).unwrap().zones
    );
    assert!(!restarted.moves().contains(&"draw".into()));
    assert!(restarted.undo().unwrap());
    assert_eq!(restarted.view(None).unwrap(), fresh.view(None).unwrap());
}

#[test]
fn a_save_cannot_steer_the_terminal() {
    let mut game = start("players 2\naction greet { announce \"Hello.\" }");
    game.play("greet").unwrap();
    let saved = game.save().unwrap();
    let saved = saved.replacen("Words(\"Hello.\")", "Words(\"\\u{1b}[2J\")", 1);
    let loaded = Game::load(&saved).unwrap();
    let last = loaded
        .log_since(LogMark::default(), Viewer::All)
        .pop()
        .unwrap();
    let account = loaded.narrator().account(&last, Detail::Table);
    assert_eq!(account, ["\u{fffd}[2J"]);
}

#[test]
fn a_text_that_is_set_to_what_it_was_saved_as_has_not_changed() {
    let rules = r#"players 2
var motto = "onward"
var mottoes = ["onward"]
action vow { motto = "onward"; mottoes = ["onward"] }"#;
    let mut game = start(rules);
    let mut loaded = reopened(&game);
    game.play("vow").unwrap();
    loaded.play("vow").unwrap();
    let log = |game: &Game| game.log_since(LogMark::default(), Viewer::All);
    assert_eq!(log(&loaded), log(&game));
}

#[test]
fn a_semicolon_in_a_scripts_declaration_does_not_end_it() {
    let mut game = start(COUNTING);
    let script = "add 1; rule more \"One more; no less.\" { after add { total += 1; total += 0 } }; \
                  add 1\nrule none_of_three \"No three.\" { forbid add if n == 3 } // so; there\n\
                  add 2";
    game.play_script(script).unwrap();
    assert_eq!(total(&mut game), 6);
    assert_eq!(game.moves(), ["add 1", "add 2"]);
}

#[test]
fn a_position_that_is_taken_back_at_once_has_no_moves_to_fail() {
    let rules = "players 2
var total = 1
action clear { total = 0; take_back }
action share(n in 1..99) {}
rule fair \"Fair.\" { forbid share if n == 50 and n / total < 1 }";
    let mut game = start(rules);
    game.play("clear").unwrap();
    assert_eq!(total(&mut game), 1);
    assert_eq!(game.moves().len(), 100);
}
