//! Judges a rule from this program, and lets a bot play Pirates under it.
//!
//! Run it with `cargo run --example embedding`.

use houserules::analysis::validate;
use houserules::{Bot, BotKind, Cancel, Error, Game, Setup, Severity, Strategy, Viewer};

const SHY_KING: &str = "rule shy \"A PirateKing never takes.\" \
    { forbid move if piece is PirateKing and victim != none }";

fn main() -> Result<(), Error> {
    let mut game = Setup::new("pirates").set("first", "black").start()?;
    game.declare(SHY_KING)?;

    // The validator plays many games, to see whether the new rule breaks anything.
    let validation = validate(&game, &Cancel::default())?;
    for finding in validation.findings() {
        println!("{:?}: {}", finding.severity, finding.message);
    }
    assert_eq!(validation.count(Severity::Error), 0);

    // An illegal move is refused, with an error that says why.
    if let Err(refusal) = game.play("c6c4") {
        println!("{refusal}");
    }
    game.play("c6c5; c2c3")?;

    // A save holds the rules as well as the moves.
    let mut game = Game::load(&game.save()?)?;

    let mut bot = Bot::new(Strategy::new(BotKind::Greedy));
    while let Some(choice) = bot.choose(&mut game)? {
        println!("{}", choice.text);
        game.choose(&choice)?;
    }

    // A view has all that it takes to draw the game.
    let view = game.seat_view(Viewer::All)?;
    for cell in &view.board.cells {
        for piece in &cell.pieces {
            println!("a {} is left on {}", piece.kind, cell.name);
        }
    }
    println!("winners: {:?}", game.winners());
    assert!(game.is_over());
    Ok(())
}

#[test]
fn it_runs() -> Result<(), Error> {
    main()
}
