//! Plays Pirates under a rule from this program, and saves and loads it half way: `cargo run --example embedding`.

use houserules::{Error, Game, Setup};

fn main() -> Result<(), Error> {
    let mut game = Setup::new("pirates").set("first", "black").start()?;
    game.declare("rule shy \"A PirateKing never takes.\" { forbid move if piece is PirateKing and victim != none }")?;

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

#[test]
fn it_runs() -> Result<(), Error> {
    main()
}
