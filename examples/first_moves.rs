//! Plays the first legal move until the game is over: `cargo run --example first_moves`.

fn main() -> Result<(), houserules::Error> {
    let mut game = houserules::Setup::new("pirates").set("first", "black").start()?;
    while let (Some(seat), Some(chosen)) = (game.turn(), game.moves().first()) {
        println!("{seat}: {chosen}");
        game.play(chosen)?;
    }
    println!("winners: {:?}", game.winners());
    Ok(())
}
