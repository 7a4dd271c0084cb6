//! Tries each mutant on the reference games.
//!
//! A test's position is compiled into its program, so trying a mutant from one costs a compilation.
//! The positions are therefore first carried by name into the mutant's usual program, which shows
//! cheaply which of them are worth that.

use std::cmp::Reverse;

use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};

use super::{Edit, Playback, References};
use crate::game::{Error, ErrorKind, Game};
use crate::model::{Cancel, Span};

/// A mutant is tried on no more games once so many have killed it.
const ENOUGH_KILLS: usize = 12;
/// The most work that one mutant is given at one start, in instructions.
const MOST_WORK_OF_A_MUTANT: u64 = 12_000_000;
/// Where there are many mutants they share this much, which takes some seconds if none is killed.
const WORK_OF_ALL_MUTANTS: u64 = 3_000_000_000;
/// A mutant that no game kills within so many acts is tried from the positions of tests too.
const SHORT_GAME: usize = 16;
/// It is compiled for so many that seem to kill it.
const PROMISING_TESTS: usize = 2;
/// Carrying a position over shows nothing of how a game is set up. So it is also compiled for the
/// likeliest tests, in about this many bytes of rules for all the mutants.
const BYTES_FOR_LIKELY_TESTS: usize = 30_000_000;

/// Where a mutant has gone otherwise than the real rules.
#[derive(Clone, Copy, Debug)]
pub struct Kill {
    pub start: usize,
    pub game: usize,
    pub acts: usize,
}

/// What each mutant may cost.
struct KillingBudget {
    work: u64,
    likely_tests: usize,
}

impl References {
    /// Some of the games that kill each edit. An edit that does not compile has `None`.
    pub fn kills(
        &self,
        edits: &[Edit],
        cancel: &Cancel,
        progress: &(dyn Fn() + Sync),
    ) -> Result<Vec<Option<Vec<Kill>>>, Error> {
        let sources = &self.starts[0].game.build().set.sources;
        let bytes: usize = sources
            .files()
            .map(|file| sources.get(file).text.len())
            .sum();
        let budget = KillingBudget {
            work: (WORK_OF_ALL_MUTANTS / edits.len().max(1) as u64).min(MOST_WORK_OF_A_MUTANT),
            likely_tests: (BYTES_FOR_LIKELY_TESTS / (bytes * edits.len()).max(1)).max(1),
        };
        let kills_of = |edit| {
            progress();
            if cancel.is_cancelled() {
                None
            } else {
                self.kills_of(edit, &budget)
            }
        };
        let kills = edits.par_iter().map(kills_of).collect();
        Error::unless_cancelled(cancel)?;
        Ok(kills)
    }

    fn kills_of(&self, edit: &Edit, budget: &KillingBudget) -> Option<Vec<Kill>> {
        let mutant = match self.mutant(edit, 0) {
            Ok(mutant) => mutant,
            Err(error) if error.kind() == ErrorKind::Rules => return None,
            Err(_) => return Some(self.killed_at_once(0)),
        };
        let mut kills = self.kills_from(0, &mutant, budget.work);
        let is_hard = |kills: &[Kill]| kills.iter().all(|kill| kill.acts > SHORT_GAME);
        if !is_hard(&kills) {
            return Some(kills);
        }

        let likeliest = self.likeliest_tests(edit);
        let mut tests = self.promising_tests(&mutant, &likeliest, budget.work);
        for &start in likeliest.iter().take(budget.likely_tests) {
            if !tests.contains(&start) {
                tests.push(start);
            }
        }
        for start in tests {
            if !is_hard(&kills) {
                break;
            }
            kills.extend(match self.mutant(edit, start) {
                Ok(mutant) => self.kills_from(start, &mutant, budget.work),
                Err(_) => self.killed_at_once(start),
            });
        }
        Some(kills)
    }

    /// A mutant that cannot even be set up is killed by any game from there.
    fn killed_at_once(&self, start: usize) -> Vec<Kill> {
        let first_game = self.starts[start].games.first();
        Vec::from_iter(first_game.map(|_| Kill {
            start,
            game: 0,
            acts: 0,
        }))
    }

    fn kills_from(&self, start: usize, mutant: &Game, work: u64) -> Vec<Kill> {
        let real = &self.starts[start];
        let mut kills = Vec::new();
        // The compiler has folded the edit away, or has found it to mean the same.
        if mutant
            .driver
            .compiled
            .is_same_code(&real.game.driver.compiled)
        {
            return kills;
        }
        let mut playback = Playback::new(mutant.driver.clone());
        for (game, reference) in real.games.iter().enumerate() {
            if kills.len() >= ENOUGH_KILLS || playback.work() > work {
                break;
            }
            if let Some(acts) = playback.parting_from(reference, &real.game.driver) {
                kills.push(Kill { start, game, acts });
            }
        }
        kills
    }

    /// The first few of some starts from which a mutant seems to be killed. They share some work.
    fn promising_tests(&self, mutant: &Game, starts: &[usize], work: u64) -> Vec<usize> {
        if mutant
            .driver
            .compiled
            .is_same_code(&self.starts[0].game.driver.compiled)
        {
            return Vec::new();
        }
        let share = work / starts.len().max(1) as u64;
        let seems_to_kill = |&start: &usize| {
            let real = &self.starts[start];
            real.can_be_carried && real.has_parting_under(mutant, share)
        };
        starts
            .iter()
            .copied()
            .filter(seems_to_kill)
            .take(PROMISING_TESTS)
            .collect()
    }

    /// The starts of tests, with those first that have most to do with an edit.
    fn likeliest_tests(&self, edit: &Edit) -> Vec<usize> {
        let relevance = |&index: &usize| {
            let start = &self.starts[index];
            let reached_in = |part: Span| {
                start
                    .reaches
                    .iter()
                    .filter(|&&span| part.contains(span))
                    .count()
            };
            let is_in_same_file = start
                .test
                .as_ref()
                .is_some_and(|test| test.file == edit.span.file);
            Reverse((
                reached_in(edit.subject),
                reached_in(edit.owner.whole),
                is_in_same_file,
            ))
        };
        let mut indices: Vec<usize> = (1..self.starts.len()).collect();
        indices.sort_by_cached_key(relevance);
        indices
    }
}
