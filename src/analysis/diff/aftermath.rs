//! Plays written moves under one rule set, and keeps all that people could see of where they led.

use crate::analysis::replays::follow;
use crate::game::{Detail, EntryKind, Error, Game, LogEntry, LogMark, View, Viewer, Zone};

/// Where some moves have led.
#[derive(Default)]
pub struct Aftermath {
    /// The game after the moves, unless it could not start.
    pub game: Option<Game>,
    /// The whole position, unless the game could not start or the rules fault in showing it.
    pub view: Option<View>,
    /// Why the last move that was tried was refused, if it was.
    pub refusal: Option<RefusedMove>,
    /// The account of the last thing that happened.
    pub story: Vec<String>,
    /// What is hidden from whom, as in `p2.hand from p1`.
    pub secrets: Vec<String>,
}

/// A move that was refused. A game that cannot start counts as refusing its first move.
pub struct RefusedMove {
    index: usize,
    pub reason: String,
}

impl Aftermath {
    /// Plays the moves on a game that has just been dealt, or has failed to be.
    pub fn of(dealt: Result<Game, Error>, moves: &[String]) -> Aftermath {
        let mut game = match dealt {
            Ok(game) => game,
            Err(error) => return Aftermath::of_failed_start(&error),
        };
        let refusal = follow_moves(&mut game, moves);
        let entry = last_entry(&game, Viewer::All);
        let story = story_of(&game, entry.as_ref());
        let view = game.view(None).ok();
        let secrets = match &view {
            Some(whole) => secrets_of(&mut game, whole, &story),
            None => Vec::new(),
        };
        Aftermath {
            game: Some(game),
            view,
            refusal,
            story,
            secrets,
        }
    }

    fn of_failed_start(error: &Error) -> Aftermath {
        let refusal = RefusedMove {
            index: 0,
            reason: error.to_string(),
        };
        Aftermath {
            refusal: Some(refusal),
            ..Aftermath::default()
        }
    }

    /// Whether the same moves have led to the same place. Any two games that fail are alike.
    pub fn is_like(&self, other: &Aftermath) -> bool {
        let (Some(view), Some(other_view)) = (&self.view, &other.view) else {
            return self.view.is_none() && other.view.is_none();
        };
        with_shared_variables(view, other_view) == with_shared_variables(other_view, view)
            && self.refused_index() == other.refused_index()
            && self.story == other.story
            && self.secrets == other.secrets
    }

    fn refused_index(&self) -> Option<usize> {
        self.refusal.as_ref().map(|refusal| refusal.index)
    }
}

/// A rule's own variables come and go with it, so those that only one view has are left out.
fn with_shared_variables(view: &View, other: &View) -> View {
    let mut view = view.clone();
    view.variables
        .retain(|name, _| other.variables.contains_key(name));
    view
}

/// Plays moves until one is refused, and gives the refusal of the last that was tried. An attempt
/// that the rules punish is a part of the game, so play goes on after it.
fn follow_moves(game: &mut Game, moves: &[String]) -> Option<RefusedMove> {
    let mut refusal = None;
    for (index, line) in moves.iter().enumerate() {
        let Err(error) = follow(game, line) else {
            refusal = None;
            continue;
        };
        refusal = Some(RefusedMove {
            index,
            reason: error.to_string(),
        });
        if !error.was_punished() {
            break;
        }
    }
    refusal
}

fn secrets_of(game: &mut Game, whole: &View, story: &[String]) -> Vec<String> {
    let mut secrets = Vec::new();
    for seat in game.driver.components().seats() {
        // If the rules fault in showing a seat its view, nothing is known to be hidden from it.
        let Ok(view) = game.seat_view(Viewer::Seat(seat)) else {
            continue;
        };
        let mut hidden = hidden_in(&View::from(&view), whole);
        let entry = last_entry(game, Viewer::Seat(seat));
        let heard = story_of(game, entry.as_ref());
        if entry.is_some_and(|it| matches!(it.kind, EntryKind::UnheardMove(_))) {
            hidden.push("the move".into());
        }
        let unheard = story.iter().filter(|line| !heard.contains(line));
        hidden.extend(unheard.map(|line| format!("\"{}\"", line.trim())));

        let seat_name = game.driver.components().seat_name(seat);
        secrets.extend(hidden.iter().map(|it| format!("{it} from {seat_name}")));
    }
    secrets
}

/// The zones, cells and variables that one view lacks, of those in the whole.
fn hidden_in(view: &View, whole: &View) -> Vec<String> {
    let mut hidden = view.fog.clone();
    for (name, zone) in &view.zones {
        if matches!(zone, Zone::Hidden(_)) {
            hidden.push(name.clone());
        }
    }
    for (cell, piece) in &whole.board {
        match view.board.get(cell) {
            Some(seen) if seen == piece => {}
            Some(seen) => hidden.push(format!("all but \"{seen}\" on {cell}")),
            None if view.fog.contains(cell) => {}
            None => hidden.push(format!("the piece on {cell}")),
        }
    }
    for name in whole.variables.keys() {
        if !view.variables.contains_key(name) {
            hidden.push(name.clone());
        }
    }
    hidden
}

fn last_entry(game: &Game, viewer: Viewer) -> Option<LogEntry> {
    game.log_since(LogMark(game.input_count()), viewer).pop()
}

fn story_of(game: &Game, entry: Option<&LogEntry>) -> Vec<String> {
    match entry {
        Some(entry) => game.narrator().account(entry, Detail::Table),
        None => Vec::new(),
    }
}
