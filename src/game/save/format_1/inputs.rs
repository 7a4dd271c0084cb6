//! Plays the inputs of format 1, which are moves as they were written.

use serde::Deserialize;

use crate::game::notation::{spell_value, written_as};
use crate::game::play::{Amendment, Handover, Referee, Verdict, Voice};
use crate::game::{Error, Game};
use crate::model::Word;
use crate::vm::Move;

#[derive(Clone, Deserialize)]
pub enum OldInput {
    /// A seat's name, and its move, answer or aside.
    Move(String, String),
    /// A seat's name, its move, and how many earlier moves of the list are written alike.
    Alike(String, String, usize),
    /// A seat's name, and an attempt that was refused and punished.
    Attempt(String, String),
    Declare(String),
}

pub fn play_inputs(game: &mut Game, inputs: &[OldInput]) -> Result<(), Error> {
    for (number, input) in (1..).zip(inputs) {
        let Err(error) = play_input(game, input) else {
            continue;
        };
        let what = match input {
            OldInput::Move(seat, text)
            | OldInput::Alike(seat, text, _)
            | OldInput::Attempt(seat, text) => format!("{seat}'s {text}"),
            OldInput::Declare(_) => "a typed rule".into(),
        };
        return Err(error.within(&format!("at step {number}, {what}")));
    }
    Ok(())
}

fn play_input(game: &mut Game, input: &OldInput) -> Result<(), Error> {
    match input {
        OldInput::Move(seat, text) => make_on_trust(game, seat, text, 0),
        OldInput::Alike(seat, text, alike) => make_on_trust(game, seat, text, *alike),
        OldInput::Attempt(seat, text) => {
            Referee::new(game, Voice::default()).repeat_attempt(&format!("{seat}: {text}"))
        }
        OldInput::Declare(text) => Amendment::new(game, text, Handover::ByName)?.apply(game),
    }
}

/// Makes a move whatever the bans say of it.
fn make_on_trust(game: &mut Game, seat: &str, text: &str, alike: usize) -> Result<(), Error> {
    let mut referee = Referee::new(game, Voice::default());
    let ruling = referee.judge(&format!("{seat}: {text}"))?;
    let (Verdict::Legal(first) | Verdict::Banned(first, _)) = ruling.verdict else {
        return Err(referee.refusal_error(&ruling));
    };
    if alike == 0 {
        return game.make(ruling.seat, first);
    }

    let listed = written_as(&game.driver, &game.legal, text).nth(alike);
    let Some(chosen) = listed.or_else(|| lookalike(game, first, alike)) else {
        let message = "there are not so many moves that are written alike";
        return Err(Error::of_input(message));
    };
    game.make(ruling.seat, chosen)
}

/// The same move with a later piece or card of the same name, from the same zone.
fn lookalike(game: &Game, mut chosen: Move, later: usize) -> Option<Move> {
    let driver = &game.driver;
    let mut types = driver.types_of(&chosen).enumerate();
    let (index, item) = types.find_map(|(index, ty)| Some((index, ty.sort().item()?)))?;
    drop(types);

    let look = |thing: Word| {
        let name = spell_value(driver, item.sort(), thing);
        (name, driver.zone_of(item, thing))
    };
    let first = look(chosen.arguments[index]);
    let things = driver.components().every(item.sort()).members();
    chosen.arguments[index] = things.filter(|&thing| look(thing) == first).nth(later)?;
    Some(chosen)
}
