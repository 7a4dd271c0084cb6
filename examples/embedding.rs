//! Plays Pirates under a rule from this program, and saves and loads it half way.
//!
//! Run it with `cargo run --example embedding`.

use houserules::{Error, Game, Setup};

const SHY_KING: &str = "rule shy \"A PirateKing never takes.\" \
    { forbid move if piece is PirateKing and victim != none }";

fn main() -> Result<(), Error> {
    let mut game = Setup::new("pirates").set("first", "black").start()?;
    game.declare(SHY_KING)?;

    // An illegal move is refused, with a report that says why.
    if let Err(refusal) = game.play("c6c4") {
        print!("{}", refusal.report());
    }
    game.play("c6c5; c2c3")?;

    let saved = game.save()?;
    let mut game = Game::load(&saved)?;

    // Each seat plays the last of its legal moves, until the game ends.
    while let Some(seat) = game.turn() {
        let Some(chosen) = game.moves().pop() else {
            break;
        };
        println!("{seat}: {chosen}");
        game.play(&chosen)?;
    }

    let view = game.view(None)?;
    let pieces = view.board.len();
    println!("winners: {:?}, with {pieces} pieces left", view.winners);
    assert!(view.over);
    Ok(())
}

#[test]
fn it_runs() -> Result<(), Error> {
    main()
}
