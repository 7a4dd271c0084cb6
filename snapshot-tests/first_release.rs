//! The public API of the first release, used as its clients did. Nothing here may be changed to
//! suit the library: see docs/compatibility.md.

use std::collections::BTreeMap;
use std::fmt::Debug;

use houserules::{Error, Files, Game, Question, RuleFile, Setup, View, Zone};
use serde::Serialize;

/// The first release's example.
#[test]
fn the_example_runs() -> Result<(), Error> {
    let mut game = Setup::new("pirates").set("first", "black").start()?;
    game.declare(
        "rule shy \"A PirateKing never takes.\" \
         { forbid move if piece is PirateKing and victim != none }",
    )?;

    if let Err(refusal) = game.play("c6c4") {
        print!("{}", refusal.report());
    }
    game.play("c6c5; c2c3")?;

    let mut game = Game::load(&game.save()?)?;
    while let (Some(seat), Some(chosen)) = (game.turn(), game.moves().last()) {
        println!("{seat}: {chosen}");
        game.play(chosen)?;
    }
    let view = game.view(None)?;
    println!(
        "winners: {:?}, with {} pieces left",
        view.winners,
        view.board.len()
    );
    assert!(view.over);
    Ok(())
}

struct OneFile(String);

impl Files for OneFile {
    fn find(&self, name: &str, _: Option<&str>) -> Result<Option<RuleFile>, String> {
        Ok((name == "mine").then(|| RuleFile::new("mine.rules", &self.0)))
    }
}

#[test]
fn a_loaded_game_can_use_files_and_undo() -> Result<(), Error> {
    let saved: String = Setup::new("pirates").start()?.save()?;
    let file = OneFile("rule still \"No Pawn moves.\" { forbid move if piece is Pawn }".into());
    let mut game = Game::load_with(&saved, file)?;
    game.declare("use mine")?;

    let refusal: Error = game.play("c2c3").unwrap_err();
    assert_eq!(refusal.rule(), Some("still"));
    assert!(!refusal.was_punished());
    assert!(refusal.report().contains(&refusal.to_string()));

    assert!(game.undo()?);
    game.play("c2c3")
}

#[test]
fn a_setup_takes_every_option() -> Result<(), Error> {
    let setup = Setup::new("bartok").with("jack-skips").players(3).seed(1);
    let mut game = setup.set("dealer", "p3").stack("Qd 7h").start()?;
    let seats: Vec<&str> = game.seats();
    assert_eq!(seats, ["p1", "p2", "p3"]);
    assert!(!game.wants_rule());
    let zones = game.view(Some("p1"))?.zones;
    assert!(matches!(&zones["p1.hand"], Zone::Seen(cards) if cards.contains(&"Qd".into())));
    assert_eq!(zones["p2.hand"], Zone::Hidden(5));

    let setup = Setup::new("chess").fen("k7/8/1K6/8/8/8/8/7R w - - 0 1");
    let mut game = setup.start_with(OneFile(String::new()))?;
    game.play("h1h8")?;
    assert!(game.is_over());
    assert_eq!(game.winners(), ["white"]);
    Ok(())
}

#[test]
fn the_fields_keep_their_types() -> Result<(), Error> {
    let view: View = Setup::new("bastardo/objective").start()?.view(None)?;
    let _: Option<String> = view.turn;
    let _: [Vec<String>; 4] = [view.moves, view.winners, view.asides, view.notices];
    let _: bool = view.over;
    let _: BTreeMap<String, String> = view.board;
    let _: BTreeMap<String, Zone> = view.zones;
    let _: i32 = view.round;
    let _: BTreeMap<String, i32> = view.score;
    if let Some(Question {
        seat, text, secret, ..
    }) = view.question
    {
        let _: (String, String, bool) = (seat, text, secret);
    }

    let RuleFile { path, text, .. } = RuleFile::new("mine.rules", String::new());
    let _: [String; 2] = [path, text];
    Ok(())
}

#[test]
fn the_types_keep_their_traits() {
    fn is_value<T: Clone + Debug + PartialEq + Send + Sync>() {}
    fn is_serialisable<T: Serialize>() {}
    fn is_error<T: std::error::Error + Send + Sync + 'static>() {}
    fn is_send<T: Send>() {}

    is_value::<(Setup, View, Zone, Question)>();
    is_serialisable::<(View, Zone, Question)>();
    is_error::<Error>();
    is_send::<Game>();
}
