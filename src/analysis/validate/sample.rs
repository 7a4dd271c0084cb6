//! The games that a judgement rests on. Every budget is in instructions, so that the same seed gives the same findings.

use std::collections::BTreeMap;

use super::watcher::{Seen, Watcher};
use crate::analysis::explorer::{Explorer, Style, fitted, game_seed, shortened};
use crate::game::{Act, Deed, Record, Runner};
use crate::model::{Bits, Seat, Word, counted, grouped, limits};
use crate::vm::{Fault, Rng, RunResult, Status};

const CAREFUL_GAMES: u64 = 700;
const CAREFUL_WORK: u64 = 15_000_000;
const EXPLORING_WORK: u64 = 10_000_000;
const SHORTENING_WORK: u64 = 5_000_000;
/// Where a round is given up, but for random play, which has the bots' usual limit.
pub const LONG_ROUND: usize = 1000;
pub const LONG_TURN: usize = 500;
const MOST_ROUNDS: Word = 8;
/// What the host does for each act, in instructions.
const WORK_OF_AN_ACT: u64 = 100;

#[derive(Clone, Copy)]
pub struct Round {
    pub style: Style,
    pub seed: u64,
    pub number: Word,
    pub is_first: bool,
    /// Who made its first move.
    pub opener: Option<Seat>,
    /// Whether anyone else made one.
    pub is_contested: bool,
    pub length: usize,
    /// With none, it was given up.
    pub victors: Option<Bits>,
}

pub struct Sighting {
    /// The shortest game that shows it.
    pub record: Record,
    pub games: u64,
    pub fault: Option<Box<Fault>>,
}

pub struct Sample {
    pub runner: Runner,
    pub watcher: Watcher,
    pub series: u64,
    pub games: u64,
    pub moves: u64,
    pub rounds: Vec<Round>,
    pub sightings: BTreeMap<Seen, Sighting>,
    acts: u64,
    surveys: bool,
}

impl Sample {
    pub fn new(runner: Runner, series: u64) -> Sample {
        let (watcher, rounds, sightings) = Default::default();
        Sample {
            runner,
            watcher,
            series,
            games: 0,
            moves: 0,
            rounds,
            sightings,
            acts: 0,
            surveys: false,
        }
    }

    pub fn work(&self) -> u64 {
        self.runner.engine.executed() + self.acts * WORK_OF_AN_ACT
    }

    /// The rounds from which balance is judged.
    pub fn carefully(mut self) -> Sample {
        self.play_carefully();
        self
    }

    pub fn play_carefully(&mut self) {
        let (games, work) = (self.games + CAREFUL_GAMES, self.work() + CAREFUL_WORK);
        while self.games < games && self.work() < work {
            self.play(
                Style::Careful,
                if self.games.is_multiple_of(16) {
                    MOST_ROUNDS
                } else {
                    1
                },
            );
        }
    }

    pub fn explored(mut self) -> Sample {
        self.explore();
        // A slow game has had few endings so far, and random play with no surveys is the quickest way to more.
        let enough = self.work() + 4 * CAREFUL_WORK;
        while self.games < CAREFUL_GAMES / 2
            && self.work() < enough
            && self.rounds.iter().any(|round| round.victors.is_some())
        {
            self.play(Style::Random, 1);
        }
        self
    }

    /// Whole matches, with as much work for each style.
    pub fn explore(&mut self) {
        self.surveys = true;
        for style in Style::ALL {
            let enough = self.work() + EXPLORING_WORK / Style::ALL.len() as u64;
            while self.work() < enough {
                self.play(style, MOST_ROUNDS);
            }
        }
        self.surveys = false;
    }

    pub fn play(&mut self, style: Style, rounds: Word) {
        let (seed, mut seen) = (game_seed(self.series, self.games), Vec::new());
        self.games += 1;
        self.acts += 1;
        if let Err(fault) = self.play_rounds(seed, Explorer::new(style, seed), rounds, &mut seen) {
            self.watcher.seen.push(Seen::Fault);
            self.keep_sightings(&mut seen, Some(fault));
        }
    }

    fn play_rounds(
        &mut self,
        seed: u64,
        mut explorer: Explorer,
        rounds: Word,
        seen: &mut Vec<Seen>,
    ) -> RunResult {
        self.runner.restart(seed)?;
        let (style, first, seats) = (
            explorer.style,
            self.runner.round(),
            self.runner.components().players.len(),
        );
        let longest = if style == Style::Random {
            limits::BOT_MOVES
        } else {
            LONG_ROUND
        };
        let (mut round, mut opener, mut length, mut streak) = (first, None, 0, (None, 0));
        let mut rng = Rng::for_bots(!seed);
        let (enough, mut is_contested) = (self.work() + 4 * CAREFUL_WORK, false);
        loop {
            self.watcher.listen(&mut self.runner);
            self.runner.inspect()?;
            // Surveys are slow.
            if let Some(decider) = self
                .runner
                .decider()
                .filter(|_| self.surveys && rng.one_in(2))
            {
                let anyone = Seat::new(rng.roll(seats as u32) as usize);
                self.watcher.survey(
                    &mut self.runner,
                    if rng.one_in(2) { decider } else { anyone },
                )?;
            }
            self.watcher
                .seen
                .extend((streak.1 == LONG_TURN).then_some(Seen::EndlessTurn));
            self.keep_sightings(seen, None);
            let victors = self.runner.victors(round).filter(|_| length != usize::MAX);
            if victors.is_some() || length == longest {
                self.rounds.push(Round {
                    style,
                    seed,
                    number: round,
                    is_first: round == first,
                    opener,
                    is_contested,
                    length,
                    victors,
                });
                if victors.is_none() || round - first + 1 >= rounds {
                    return Ok(());
                }
                // Until the next round starts, there is none to end.
                length = usize::MAX;
            }
            if self.runner.round() != round {
                (round, opener, length, streak, is_contested) =
                    (self.runner.round(), None, 0, (None, 0), false);
                continue;
            }
            let Some(act) = explorer
                .next(&mut self.runner)?
                .filter(|_| self.work() < enough)
            else {
                return Ok(());
            };
            if act.deed == Deed::Legal && !act.is_aside(&self.runner.build.rules) {
                opener =
                    opener.or((self.runner.engine.status() == Status::Moving).then_some(act.seat));
                streak = (
                    Some(act.seat),
                    if streak.0 == Some(act.seat) && seats > 1 {
                        streak.1 + 1
                    } else {
                        0
                    },
                );
                is_contested |= opener.is_some_and(|opener| opener != act.seat);
                length += 1;
                self.moves += 1;
            }
            self.acts += 1;
            self.runner.perform(act)?;
        }
    }

    /// Each counts once in a game, and `seen` are those that have.
    fn keep_sightings(&mut self, seen: &mut Vec<Seen>, mut fault: Option<Box<Fault>>) {
        for new in std::mem::take(&mut self.watcher.seen) {
            if seen.contains(&new) {
                continue;
            }
            seen.push(new);
            let (record, fault) = (
                self.runner.record.clone(),
                fault.take_if(|_| new == Seen::Fault),
            );
            let games = self.sightings.get(&new).map_or(0, |known| known.games) + 1;
            let shorter = self
                .sightings
                .remove(&new)
                .filter(|known| known.record.acts.len() <= record.acts.len());
            self.sightings.insert(
                new,
                Sighting {
                    games,
                    ..shorter.unwrap_or(Sighting {
                        record,
                        games,
                        fault,
                    })
                },
            );
        }
    }

    /// As short a game as can be found that shows the same thing. The runner is left at its end.
    pub fn shortest(&mut self, seen: Seen, mut record: Record) -> Record {
        let (opened, seats) = (self.runner.opened(), self.runner.components().players.len());
        let enough = self.work() + SHORTENING_WORK;
        for number in 0.. {
            if record.acts.len() <= opened + seats || self.work() > enough {
                break;
            }
            let (seed, longest) = (game_seed(self.series, number), record.acts.len() - 1);
            let mut explorer =
                Explorer::new([Style::Careful, Style::Rowdy][number as usize % 2], seed);
            if self.shows(seen, seed, |runner| {
                if runner.record.acts.len() < longest {
                    explorer.next(runner)
                } else {
                    Ok(None)
                }
            }) {
                record = self.runner.record.clone();
            }
        }
        let record = shortened(record, opened, seats, |record| {
            self.shown_by(record, seen)
                .then(|| self.runner.record.clone())
        });
        self.shown_by(&record, seen);
        self.watcher.seen.clear();
        record
    }

    fn shown_by(&mut self, record: &Record, wanted: Seen) -> bool {
        let mut acts = record.acts[self.runner.opened()..].iter();
        self.shows(wanted, record.seed, |runner| {
            acts.next().map_or(Ok(None), |act| fitted(runner, act))
        })
    }

    /// Plays until that is seen, or there is no next act.
    fn shows(
        &mut self,
        wanted: Seen,
        seed: u64,
        mut next: impl FnMut(&mut Runner) -> RunResult<Option<Act>>,
    ) -> bool {
        let mut play = || {
            self.runner.restart(seed)?;
            loop {
                self.acts += 1;
                self.watcher.seen.clear();
                self.watcher.listen(&mut self.runner);
                self.runner.inspect()?;
                for seat in self
                    .runner
                    .components()
                    .seats()
                    .filter(|_| matches!(wanted, Seen::Contradicted { .. }))
                {
                    if !self.watcher.seen.contains(&wanted) {
                        self.watcher.survey(&mut self.runner, seat)?;
                    }
                }
                if self.watcher.seen.contains(&wanted) {
                    return Ok(true);
                }
                let Some(act) = next(&mut self.runner)? else {
                    return Ok(false);
                };
                self.runner.perform(act)?;
            }
        };
        let played: RunResult<bool> = play();
        played.unwrap_or(wanted == Seen::Fault)
    }

    /// "in 12 of 1,500 games".
    pub fn how_often(&self, games: u64) -> String {
        format!(
            "in {} of {}",
            grouped(games),
            counted(self.games as usize, "game")
        )
    }
}
