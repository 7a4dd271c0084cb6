//! Plays a bare driver's record again as a game, and as lines that a person could type.

use super::trials::{dealt, is_set_up};
use crate::game::{Act, Deed, Error, Game, Record, spell};
use crate::model::{Replay, ReplayStart};

/// A record that has been played as a game, as far as it goes.
pub struct Replayed {
    pub game: Game,
    /// The lines that lead there from the game that the record goes on from.
    pub lines: Vec<String>,
}

/// Plays the record of a driver that started from `start`.
pub fn replayed(start: &Game, record: &Record) -> Result<Replayed, Error> {
    let mut game = dealt(start, record.seed)?;
    let mut lines = Vec::new();
    for act in &record.acts[start.driver.record.acts.len()..] {
        let mut open = game.open_asides(act.seat);
        open.extend(&game.legal);
        let act = Act {
            chosen: act.heard_by(&mut game.driver.engine, &open),
            ..act.clone()
        };

        let line = line_for(&game, &act);
        match game.perform(act) {
            Ok(true) => lines.push(line),
            Ok(false) => {}
            Err(_) => {
                // The line that meets a fault is the one that shows it.
                lines.push(line);
                break;
            }
        }
    }
    Ok(Replayed { game, lines })
}

/// What it takes to play a record again. A game that fails as it is dealt has no moves.
pub fn replay_of(start: &Game, record: &Record) -> Replay {
    let lines = replayed(start, record).map(|replayed| replayed.lines);
    let setup = &start.build().recipe.setup;
    // A game is also judged without its additions, which its setup then still names.
    let added_files = setup.with.iter().take(start.build().set.laid.len());
    Replay {
        seed: record.seed,
        moves: lines.unwrap_or_default(),
        test: None,
        start: ReplayStart {
            game: setup.game.clone(),
            added_files: added_files.cloned().collect(),
            options: setup.options.clone(),
            players: setup.players,
            is_from_given_position: is_set_up(start),
        },
        command: None,
    }
}

/// Plays one line of a replay. It starts the next round without compiling a rule that does nothing.
pub fn follow(game: &mut Game, line: &str) -> Result<(), Error> {
    if line != idle_rule(game) {
        return game.play(line);
    }
    if game.wants_rule() {
        game.declare("")?;
    }
    Ok(())
}

/// What a person would type to make an act.
pub fn line_for(game: &Game, act: &Act) -> String {
    if act.deed == Deed::NextRound {
        return idle_rule(game);
    }
    let text = spell(&game.driver, &act.chosen);
    let is_on_turn = game.decider() == Some(act.seat) && !act.is_aside(&game.build().rules);
    if act.deed == Deed::Legal && is_on_turn {
        return text;
    }
    format!("{}: {text}", game.driver.components().seat_name(act.seat))
}

/// What a person can type to go on to the next round under the same rules.
fn idle_rule(game: &Game) -> String {
    let round = game.driver.round();
    format!("rule no_change_{round} \"Nothing changes.\"")
}
