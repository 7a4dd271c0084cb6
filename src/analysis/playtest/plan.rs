//! Which games a playtest plays: its main series, and the shorter ones that test what that finds.
//!
//! A plan follows from the rules and from what was asked for, and never from the clock, so every
//! machine makes the same one.

use serde::{Deserialize, Serialize};

use super::pilot::{MAIN_WORK, work_per_game};
use super::{Playtest, USUAL_LEVEL};
use crate::bots::{BotKind, LEVELS, Lineup};
use crate::game::{Error, Game};
use crate::model::{Cancel, listed};

/// The default bots are chosen for a playtest of this size, whatever its own, so that a game keeps
/// its number when more are played.
const USUAL_GAMES: u64 = 1000;

/// A second kind of bot plays one in so many of the seeds.
const SECOND_OPINION_SHARE: u64 = 2;
/// Each test of skill has one game for so many of the main series.
const SKILL_SHARE: u64 = 10;
/// More games than this would tell little more, and would slow a long run of quick bots.
const MOST_SIDE_GAMES: u64 = 2000;
/// A side series may cost one part in so many of what the default bots may.
const SIDE_WORK_SHARE: u64 = 4;

/// Greedy bots so often mislead that the lowest level may cost so many times the budget.
const FIRST_LEVEL_ALLOWANCE: u64 = 2;

/// How a level costs more than the one below, at the least. If the one below leaves no room for
/// that, the level is not tried.
const LEAST_STEP_IN_COST: u64 = 3;

/// Who sits where.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Seating {
    pub lineup: Lineup,
    /// Whether the bots move one seat along with each game.
    pub rotate: bool,
}

impl Seating {
    /// Bots of one kind in every seat.
    fn all(kind: BotKind, playouts: u32) -> Seating {
        let kinds = vec![kind];
        Seating {
            lineup: Lineup { kinds, playouts },
            rotate: false,
        }
    }

    /// One searching bot, which moves along, among weaker ones.
    fn search_among(weaker: BotKind, playouts: u32) -> Seating {
        let kinds = vec![BotKind::Search, weaker];
        Seating {
            lineup: Lineup { kinds, playouts },
            rotate: true,
        }
    }

    /// The kind of bot in each seat, for the game with that number.
    pub fn bots(&self, seats: usize, number: u64) -> Vec<BotKind> {
        let mut bots = Vec::from_iter((0..seats).map(|seat| self.lineup.kind_at(seat)));
        if self.rotate {
            bots.rotate_right((number % seats as u64) as usize);
        }
        bots
    }

    /// The kind of bot in every seat, unless they differ.
    pub fn only_kind(&self) -> Option<BotKind> {
        let first = self.lineup.kind_at(0);
        let are_alike = self.lineup.kinds.iter().all(|&kind| kind == first);
        are_alike.then_some(first)
    }

    /// As in "search and random".
    pub fn kinds_in_words(&self) -> String {
        listed(self.lineup.kinds.iter().map(|kind| kind.name()), "and")
    }

    /// The playouts for each move, if a searching bot plays.
    pub fn playouts(&self) -> Option<u32> {
        let has_search = self.lineup.kinds.contains(&BotKind::Search);
        has_search.then_some(self.lineup.playouts)
    }
}

/// What a series is played for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum SeriesAim {
    /// It gives the report's figures.
    Main,
    /// Another kind of bot plays the same seeds.
    SecondOpinion,
    /// A stronger bot plays against weaker ones.
    Skill,
}

/// Some games between the same bots, numbered from 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Series {
    pub aim: SeriesAim,
    pub seating: Seating,
    pub games: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub main: Series,
    /// None is longer than the main series. One that would be too slow has no games.
    pub sides: Vec<Series>,
}

impl Plan {
    pub fn new(playtest: &Playtest, games: &[&Game], cancel: &Cancel) -> Result<Plan, Error> {
        let mut plan = Plan {
            main: Series {
                aim: SeriesAim::Main,
                seating: main_seating(playtest, games, cancel)?,
                games: playtest.games,
            },
            sides: Vec::new(),
        };
        // Bots of several kinds are a match between them, and no study of the game.
        if !playtest.is_quick
            && let Some(kind) = plan.main.seating.only_kind()
        {
            plan.add_sides(kind, games, cancel)?;
        }
        Ok(plan)
    }

    /// Every series, the main one first.
    pub fn series(&self) -> impl Iterator<Item = &Series> {
        [&self.main].into_iter().chain(&self.sides)
    }

    fn add_sides(&mut self, kind: BotKind, games: &[&Game], cancel: &Cancel) -> Result<(), Error> {
        let playouts = self.main.seating.playouts().unwrap_or(LEVELS[0]);
        let other_kind = match kind {
            BotKind::Greedy => BotKind::Search,
            BotKind::Random | BotKind::Search => BotKind::Greedy,
        };
        let mut second = Series {
            aim: SeriesAim::SecondOpinion,
            seating: Seating::all(other_kind, playouts),
            games: self.share_of_games(SECOND_OPINION_SHARE),
        };
        self.cut_to_budget(&mut second, games, cancel)?;
        self.sides.push(second);

        if games.iter().any(|game| game.seats().len() < 2) {
            return Ok(());
        }
        for weaker in [BotKind::Random, BotKind::Greedy] {
            let mut skill = Series {
                aim: SeriesAim::Skill,
                seating: Seating::search_among(weaker, playouts),
                games: self.share_of_games(SKILL_SHARE),
            };
            // Beside a series in which every seat searches, this one is cheap.
            if kind != BotKind::Search {
                self.cut_to_budget(&mut skill, games, cancel)?;
            }
            self.sides.push(skill);
        }
        Ok(())
    }

    fn share_of_games(&self, share: u64) -> u64 {
        self.main.games.div_ceil(share).min(MOST_SIDE_GAMES)
    }

    /// Shortens a series whose bots are slow, or play on without end.
    fn cut_to_budget(
        &self,
        series: &mut Series,
        games: &[&Game],
        cancel: &Cancel,
    ) -> Result<(), Error> {
        let mut budget = MAIN_WORK / SIDE_WORK_SHARE;
        if self.main.seating.playouts().is_some() {
            budget *= (self.main.games / USUAL_GAMES).clamp(1, SIDE_WORK_SHARE);
        }
        series.games = match work_per_game(games, &series.seating, series.games, cancel)? {
            Some(work) => series.games.min(budget / work),
            None => 0,
        };
        Ok(())
    }
}

/// The bots that were asked for, or else the default ones.
pub fn main_seating(
    playtest: &Playtest,
    games: &[&Game],
    cancel: &Cancel,
) -> Result<Seating, Error> {
    if playtest.has_default_bots() {
        return strongest_in_budget(games, cancel);
    }
    let mut kinds = playtest.kinds.clone();
    if kinds.is_empty() {
        kinds.push(BotKind::Search);
    }
    let playouts = playtest.playouts.unwrap_or(LEVELS[USUAL_LEVEL - 1]);
    Ok(Seating {
        lineup: Lineup { kinds, playouts },
        rotate: playtest.rotate,
    })
}

fn strongest_in_budget(games: &[&Game], cancel: &Cancel) -> Result<Seating, Error> {
    let budget = MAIN_WORK / USUAL_GAMES;
    let mut strongest = Seating::all(BotKind::Greedy, LEVELS[0]);
    for &playouts in &LEVELS[..USUAL_LEVEL] {
        let seating = Seating::all(BotKind::Search, playouts);
        let work = work_per_game(games, &seating, USUAL_GAMES, cancel)?.unwrap_or(u64::MAX);
        let allowance = if playouts == LEVELS[0] {
            FIRST_LEVEL_ALLOWANCE
        } else {
            1
        };
        if work > allowance * budget {
            break;
        }
        strongest = seating;
        if work * LEAST_STEP_IN_COST > budget {
            break;
        }
    }
    Ok(strongest)
}
