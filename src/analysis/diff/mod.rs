//! Finds a short game on which two rule sets part ways.
//!
//! `lockstep` plays the same acts under both until they differ. The game that shows it is then
//! shortened, `contrast` puts the difference into words, and `blame` finds the declarations that
//! cause it. Wherever two things are kept in an array, side 0 is the first rule set.

mod aftermath;
mod blame;
mod contrast;
mod lockstep;

use serde::Serialize;

use super::explorer::{Explorer, PlayStyle, adapt_act, game_seed, shortened};
use crate::analysis::replays::replay_of;
use crate::game::{Driver, Error, Game, Record};
use crate::model::{Cancel, Replay};
pub use blame::Culprit;
pub use contrast::Aspect;
use lockstep::{Divergence, DivergenceDepth, Lockstep};

/// A few seconds' work. It is counted in instructions, so that the same seed gives the same answer.
const SEARCH_BUDGET: u64 = 250_000_000;
/// Once play is known to differ, the search goes on only this much longer, for a shorter game.
const SHORTER_GAME_BUDGET: u64 = SEARCH_BUDGET / 10;
/// A game is cut off before it has this many acts, so that an endless one leaves time for others.
const LONGEST_GAME: usize = 1500;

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
    let mut search = DivergenceSearch {
        lockstep: Lockstep::new(games, cancel)?,
        series_seed: games[0].seed(),
        games_played: 0,
        best: None,
    };
    search.run(most_games, cancel)?;

    let mut comparison = Comparison {
        games: search.games_played,
        moves: search.lockstep.acts_played(),
        difference: None,
    };
    if let Some(divergence) = search.best {
        let record = shorten(
            divergence,
            &mut search.lockstep,
            first.seats().len(),
            cancel,
        );
        comparison.difference = Some(explain(games, &record, cancel)?);
    }
    Error::unless_cancelled(cancel)?;
    Ok(comparison)
}

/// Whether play goes alike under two games' rules, in that many games, whatever is said in it.
pub fn plays_alike(
    first: &Game,
    second: &Game,
    games: u64,
    cancel: &Cancel,
) -> Result<bool, Error> {
    let mut lockstep = Lockstep::new(&[first.clone(), second.clone()], cancel)?;
    for (seed, style) in (0..games).zip(PlayStyle::ALL.into_iter().cycle()) {
        Error::unless_cancelled(cancel)?;
        let mut explorer = Explorer::new(style, seed);
        let mut next_act = |driver: &mut Driver| {
            if driver.record.acts.len() >= LONGEST_GAME {
                return Ok(None);
            }
            explorer.next(driver)
        };
        if lockstep
            .play(seed, DivergenceDepth::Play, &mut next_act)
            .is_some()
        {
            return Ok(false);
        }
        if lockstep.work() > SHORTER_GAME_BUDGET {
            break;
        }
    }
    Ok(true)
}

/// Plays games in every style, in search of the deepest divergence and then of the earliest.
struct DivergenceSearch {
    lockstep: Lockstep,
    /// The seed from which each game's own is made.
    series_seed: u64,
    games_played: u64,
    best: Option<Divergence>,
}

impl DivergenceSearch {
    fn run(&mut self, most_games: Option<u64>, cancel: &Cancel) -> Result<(), Error> {
        let game_limit = most_games.unwrap_or(u64::MAX);
        let mut work_limit = match most_games {
            Some(_) => u64::MAX,
            None => SEARCH_BUDGET,
        };

        while self.games_played < game_limit && self.lockstep.work() < work_limit {
            Error::unless_cancelled(cancel)?;
            let Some(divergence) = self.play_next_game() else {
                continue;
            };
            let is_in_play = divergence.depth == DivergenceDepth::Play;
            let length = divergence.record.acts.len();
            self.best = Some(divergence);

            if is_in_play {
                let is_shortest_possible = length <= self.lockstep.opening_length() + 1;
                if is_shortest_possible {
                    break;
                }
                work_limit = work_limit.min(self.lockstep.work() + SHORTER_GAME_BUDGET);
            }
        }
        Ok(())
    }

    /// Plays one more game, and looks only for what would improve on the best divergence so far.
    fn play_next_game(&mut self) -> Option<Divergence> {
        let seed = game_seed(self.series_seed, self.games_played);
        let style = PlayStyle::ALL[self.games_played as usize % PlayStyle::ALL.len()];
        self.games_played += 1;

        let least_depth = match self.best {
            Some(_) => DivergenceDepth::Play,
            None => DivergenceDepth::Words,
        };
        let length_to_beat = match &self.best {
            Some(best) if best.depth == DivergenceDepth::Play => best.record.acts.len(),
            _ => LONGEST_GAME,
        };

        let mut explorer = Explorer::new(style, seed);
        let mut next_act = |driver: &mut Driver| {
            if driver.record.acts.len() + 1 >= length_to_beat {
                return Ok(None);
            }
            explorer.next(driver)
        };
        self.lockstep.play(seed, least_depth, &mut next_act)
    }
}

/// Drops acts from a game for as long as it still diverges at least as deeply.
fn shorten(
    divergence: Divergence,
    lockstep: &mut Lockstep,
    seat_count: usize,
    cancel: &Cancel,
) -> Record {
    let Divergence { depth, record } = divergence;
    let opening_length = lockstep.opening_length();
    shortened(record, opening_length, seat_count, cancel, |candidate| {
        replay_to_divergence(lockstep, candidate, depth)
    })
}

/// Plays a record's acts for as long as they can be made. If the sides diverge at least that
/// deeply, gives the game up to there.
fn replay_to_divergence(
    lockstep: &mut Lockstep,
    record: &Record,
    least_depth: DivergenceDepth,
) -> Option<Record> {
    let mut acts = record.acts[lockstep.opening_length()..].iter();
    let mut next_act = |driver: &mut Driver| match acts.next() {
        Some(act) => adapt_act(driver, act),
        None => Ok(None),
    };
    let divergence = lockstep.play(record.seed, least_depth, &mut next_act)?;
    Some(divergence.record)
}

/// Says how the rule sets differ at the end of a game, and why.
fn explain(games: &[Game; 2], record: &Record, cancel: &Cancel) -> Result<Difference, Error> {
    Error::unless_cancelled(cancel)?;
    let replay = replay_of(&games[0], record);
    let contrast = contrast::contrast(games, &replay);
    let rules = blame::blame(games, &replay, cancel)?;
    Ok(Difference {
        aspect: contrast.aspect,
        replay,
        contrasts: contrast.statements,
        rules,
    })
}
