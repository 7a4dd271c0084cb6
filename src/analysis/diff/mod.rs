//! Finds a short game on which two rule sets part ways.

mod blame;
mod contrast;

use serde::Serialize;

use super::appearance::Onlooker;
use super::explorer::{Explorer, Style, fitted, game_seed, shortened};
use crate::compile::{Array, Mode, Purpose};
use crate::game::{Act, Deed, Error, Game, Record, Runner};
use crate::model::{Replay, Sort, Type};
use crate::vm::RunResult;
pub use blame::Culprit;
pub use contrast::Aspect;

/// In instructions, so that the same seed gives the same answer.
const WORK: u64 = 250_000_000;
const WORK_OF_AN_ACT: u64 = 700;
const LONGEST_GAME: usize = 1500;

#[derive(Serialize)]
pub struct Comparison {
    /// How much was tried.
    pub games: u64,
    pub moves: u64,
    pub difference: Option<Difference>,
}

#[derive(Serialize)]
pub struct Difference {
    pub aspect: Aspect,
    pub replay: Replay,
    /// What is so on each side, in words.
    pub contrasts: Vec<[String; 2]>,
    pub rules: Vec<Culprit>,
}

/// How two games have come to differ.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Depth {
    /// Only in what is said, shown or remembered.
    Words,
    Play,
}

struct Pair {
    runners: [Runner; 2],
    onlookers: [Onlooker; 2],
    /// The variables that both have.
    variables: [Vec<usize>; 2],
    acts: u64,
}

/// With no number of games, it tries for a few seconds.
pub fn diff(games: &[Game; 2], most_games: Option<u64>) -> Result<Comparison, Error> {
    let runner = |game: &Game| {
        game.runner(Mode {
            attempts: true,
            ..Purpose::Tracing.into()
        })
    };
    let runners = [runner(&games[0])?, runner(&games[1])?];
    let mut pair = Pair {
        variables: shared_variables(&runners),
        runners,
        onlookers: Default::default(),
        acts: 0,
    };
    let (mut found, mut tried, mut enough) = (
        None::<(Depth, Record)>,
        0,
        most_games.map_or(WORK, |_| u64::MAX),
    );
    while most_games.is_none_or(|most| tried < most) && pair.work() < enough {
        let (seed, style) = (
            game_seed(games[0].setup.seed, tried),
            Style::ALL[tried as usize % Style::ALL.len()],
        );
        tried += 1;
        let mut explorer = Explorer::new(style, seed);
        let known = found
            .as_ref()
            .map(|(depth, record)| (*depth, record.acts.len()));
        let longest = known
            .filter(|&(depth, _)| depth == Depth::Play)
            .map_or(LONGEST_GAME, |(_, length)| length);
        let new = pair.part(seed, known.is_none(), |runner| {
            if runner.record.acts.len() + 1 < longest {
                explorer.next(runner)
            } else {
                Ok(None)
            }
        });
        let Some((depth, record)) = new else { continue };
        if depth == Depth::Play {
            // A little longer, for a shorter game.
            enough = enough.min(
                pair.work()
                    + if record.acts.len() <= pair.runners[0].opened() + 1 {
                        0
                    } else {
                        WORK / 10
                    },
            );
        }
        found = Some((depth, record));
    }
    let moves = pair.acts;
    let difference = found.map(|(depth, record)| {
        let (opened, seats) = (pair.runners[0].opened(), games[0].seats().len());
        let record = shortened(record, opened, seats, |record| {
            let mut acts = record.acts[opened..].iter();
            let next =
                |runner: &mut Runner| acts.next().map_or(Ok(None), |act| fitted(runner, act));
            pair.part(record.seed, depth == Depth::Words, next)
                .filter(|(new, _)| *new >= depth)
                .map(|(_, record)| record)
        });
        let replay = games[0].replay_of(&record);
        let (aspect, contrasts) = contrast::contrast(games, &replay);
        Difference {
            aspect,
            contrasts,
            rules: blame::blame(games, &replay),
            replay,
        }
    });
    Ok(Comparison {
        games: tried,
        moves,
        difference,
    })
}

fn shared_variables(runners: &[Runner; 2]) -> [Vec<usize>; 2] {
    let shapes = runners.each_ref().map(|runner| {
        let components = runner.components();
        let shape = |(array, store): (&Array, &crate::types::Store)| {
            let is_plain =
                !store.core && store.holds.is_none() && !matches!(array.ty, Type::List(_));
            (is_plain && array.keys.iter().all(|&key| key == Sort::Player)).then(|| {
                (
                    array.name.clone(),
                    array.length(components),
                    components.type_name(array.ty),
                )
            })
        };
        Vec::from_iter(
            runner
                .compiled
                .arrays
                .iter()
                .zip(&runner.build.rules.stores)
                .map(shape),
        )
    });
    let twin = |(at, shape): (usize, &Option<_>)| {
        Some((
            at,
            shapes[1]
                .iter()
                .position(|other| shape.is_some() && other == shape)?,
        ))
    };
    <(Vec<_>, Vec<_>)>::from_iter(shapes[0].iter().enumerate().filter_map(twin)).into()
}

impl Pair {
    fn work(&self) -> u64 {
        self.runners
            .iter()
            .map(|runner| runner.engine.executed())
            .sum::<u64>()
            + self.acts * WORK_OF_AN_ACT
    }

    /// Plays one game on both, and gives it up to where they differ most deeply.
    fn part(
        &mut self,
        seed: u64,
        heeds_words: bool,
        mut next: impl FnMut(&mut Runner) -> RunResult<Option<Act>>,
    ) -> Option<(Depth, Record)> {
        let mut in_words = None;
        let mut failed = self
            .runners
            .each_mut()
            .map(|runner| runner.restart(seed).is_err());
        loop {
            self.acts += 1;
            let listens = heeds_words && in_words.is_none();
            let looks = [0, 1].map(|side| self.look(side, listens).ok().filter(|_| !failed[side]));
            match &looks {
                [None, None] => return in_words,
                [Some((one, said)), Some((other, also_said))] if one == other => {
                    in_words = in_words.or_else(|| {
                        (said != also_said).then(|| (Depth::Words, self.runners[0].record.clone()))
                    });
                }
                _ => return Some((Depth::Play, self.runners[0].record.clone())),
            }
            let Ok(Some(act)) = next(&mut self.runners[0]) else {
                return in_words;
            };
            let twin = self.twin_of(&act).ok().flatten();
            // What is forbidden here and out of range there is not legal in either.
            if twin.is_none() && act.deed != Deed::Legal {
                continue;
            }
            failed[0] = self.runners[0].perform(act).is_err();
            let Some(twin) = twin else {
                return Some((Depth::Play, self.runners[0].record.clone()));
            };
            failed[1] = self.runners[1].perform(twin).is_err();
        }
    }

    fn look(&mut self, side: usize, listens: bool) -> RunResult<(super::appearance::Play, u64)> {
        let (runner, onlooker) = (&mut self.runners[side], &mut self.onlookers[side]);
        let words = if listens {
            onlooker.words(runner, &self.variables[side])?
        } else {
            0
        };
        let play = onlooker.play(runner);
        runner.engine.trace().clear();
        Ok((play?, words))
    }

    /// The same act under the second rules, if it is just as legal there.
    fn twin_of(&mut self, act: &Act) -> RunResult<Option<Act>> {
        let ([one, other], [first, second]) = (&mut self.runners, &mut self.onlookers);
        if act.deed == Deed::NextRound {
            return Ok(Some(act.clone()));
        }
        let spelling = first.spelling(one, &act.chosen);
        let is_plain = act.deed == Deed::Legal
            && one.decider() == Some(act.seat)
            && !act.is_aside(&one.build.rules);
        let open = if is_plain {
            second.legal.clone()
        } else {
            other.offered(act.seat, other.compiled.host.attempts)?
        };
        let Some(chosen) = open
            .into_iter()
            .find(|chosen| second.spelling(other, chosen) == spelling)
        else {
            return Ok(None);
        };
        let deed = if is_plain {
            Some(Deed::Legal)
        } else {
            other.judge(act.seat, &chosen, drop)?
        };
        Ok(deed
            .filter(|&deed| deed == Deed::Legal || act.deed != Deed::Legal)
            .map(|deed| other.act(act.seat, deed, chosen)))
    }
}
