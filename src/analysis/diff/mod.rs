//! Finds a short game on which two rule sets part ways.
//!
//! `search` has each side explored, and `lockstep` plays those games under both until they differ.
//! The game that shows it is then shortened, `contrast` puts the difference into words, and `blame`
//! finds the declarations that cause it. Wherever two things are kept in an array, side 0 is the
//! first rule set.

mod aftermath;
mod blame;
mod contrast;
mod lockstep;
mod search;

use serde::Serialize;

use super::explorer::{LONGEST_GAME, PlayStyle, StyledPlayer};
use crate::analysis::replays::replay_of;
use crate::game::{Driver, Error, Game};
use crate::model::{Cancel, Replay};
pub use blame::Culprit;
pub use contrast::Aspect;
use lockstep::{DivergenceDepth, Lockstep};
use search::{Parting, search};

/// The work after which two games are taken to play alike, for a caller that cannot wait.
const LIKENESS_BUDGET: u64 = 25_000_000;

/// What came of comparing two rule sets.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// How many games were tried.
    pub games: u64,
    /// How many moves those games had in all.
    pub moves: u64,
    /// The deepest difference that was found. None is no proof that the rules are the same.
    pub difference: Option<Difference>,
}

/// One way in which two rule sets differ.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// In what respect they differ.
    pub aspect: Aspect,
    /// A short game that ends at the difference. Its moves can be played under either rule set.
    pub replay: Replay,
    /// Pairs of statements: what is so under the first rules, and what is so under the second.
    pub contrasts: Vec<[String; 2]>,
    /// The rules and declarations that make the difference.
    pub rules: Vec<Culprit>,
}

/// Looks for a short game on which the rules of two games part ways, and says which are to blame.
///
/// It plays the same moves under both, from the first game's seed, in up to `most_games` games.
/// With no number, it does a few seconds' work. The same arguments give the same answer.
pub fn diff(
    first: &Game,
    second: &Game,
    most_games: Option<u64>,
    cancel: &Cancel,
) -> Result<Comparison, Error> {
    Error::unless_cancelled(cancel)?;
    let games = &[first.clone(), second.clone()];
    let outcome = search(games, most_games, cancel)?;
    let mut difference = None;
    if let Some(parting) = outcome.parting {
        difference = Some(explain(&parting, cancel)?);
    }
    Error::unless_cancelled(cancel)?;
    Ok(Comparison {
        games: outcome.games,
        moves: outcome.moves,
        difference,
    })
}

/// Whether play goes alike under two games' rules, in that many games, whatever is said in it.
pub fn plays_alike(
    first: &Game,
    second: &Game,
    games: u64,
    cancel: &Cancel,
) -> Result<bool, Error> {
    let mut lockstep = Lockstep::new(&[first.clone(), second.clone()], cancel)?;
    for (seed, style) in (0..games).zip(PlayStyle::USUAL.into_iter().cycle()) {
        Error::unless_cancelled(cancel)?;
        let mut player = StyledPlayer::new(style, seed);
        let mut next_act = |driver: &mut Driver| {
            if driver.record.acts.len() >= LONGEST_GAME {
                return Ok(None);
            }
            player.next(driver)
        };
        if lockstep
            .play(seed, DivergenceDepth::Play, &mut next_act)
            .is_some()
        {
            return Ok(false);
        }
        if lockstep.work() > LIKENESS_BUDGET {
            break;
        }
    }
    Ok(true)
}

/// Says how the rule sets differ at the end of a game, and why.
fn explain(parting: &Parting, cancel: &Cancel) -> Result<Difference, Error> {
    Error::unless_cancelled(cancel)?;
    let games = &parting.games;
    let mut replay = replay_of(&games[parting.leader], &parting.record);
    if let Some(test) = &parting.test {
        replay.test = Some(test.name.clone());
        replay.start.is_from_given_position = false;
    }
    let contrast = contrast::contrast(games, &replay);
    let rules = blame::blame(games, &replay, parting.test.as_ref(), cancel)?;
    Ok(Difference {
        aspect: contrast.aspect,
        replay,
        contrasts: contrast.statements,
        rules,
    })
}
