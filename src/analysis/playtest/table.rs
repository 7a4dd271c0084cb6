//! One game of a playtest. It depends on the seed and its number alone.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Playtest;
use super::tally::{Ending, Outcome};
use crate::analysis::explorer::game_seed;
use crate::bots::Mind;
use crate::compile::Note;
use crate::game::{Act, Deed, Record, Runner};
use crate::model::{BitSet, RuleId, Seat, Site, Type, limits};
use crate::vm::{Program, Rng, RunResult, Status};

/// In the games numbered below this, every move that might be tried is looked at, which is slow.
pub const SURVEYED_GAMES: u64 = 500;
const MOST_TRAITS: usize = 64;
const MOST_ROUNDS: u64 = 1000;

pub struct Table<'p> {
    playtest: &'p Playtest,
    series: u64,
    runner: Runner,
    /// Held here because threads that each counted a reference at every move would wait for each other.
    program: Arc<Program>,
    mind: Mind,
    outcome: Outcome,
    /// The whole game, where that is wanted. The runner's own record starts again with each round.
    whole: Option<Vec<Act>>,
    running: Vec<Site>,
    /// The rules that have applied in this step.
    applied: Vec<RuleId>,
}

impl<'p> Table<'p> {
    pub fn new(playtest: &'p Playtest, series: u64, runner: Runner, mind: Mind) -> Table<'p> {
        Table {
            playtest,
            series,
            program: runner.compiled.program.clone(),
            runner,
            mind,
            outcome: Outcome::default(),
            whole: None,
            running: Vec::new(),
            applied: Vec::new(),
        }
    }

    pub fn recorded(&mut self, number: u64) -> (RunResult, Record) {
        let seed = game_seed(self.series, number);
        let start = self
            .runner
            .restart(seed)
            .map(|()| self.runner.record.clone())
            .unwrap_or(Record {
                seed,
                ..Record::default()
            });
        self.whole = Some(start.acts.clone());
        (
            self.play(number, &|| false).map(drop),
            Record {
                acts: self.whole.take().unwrap_or_default(),
                ..start
            },
        )
    }

    /// There is no outcome if it was stopped.
    pub fn play(
        &mut self,
        number: u64,
        is_stopped: &dyn Fn() -> bool,
    ) -> RunResult<Option<&Outcome>> {
        let (seed, seats) = (
            game_seed(self.series, number),
            self.runner.components().players.len(),
        );
        let shift = if self.playtest.rotate {
            seats - number as usize % seats
        } else {
            0
        };
        let bots = (0..seats)
            .map(|seat| self.playtest.lineup.at((seat + shift) % seats))
            .collect();
        self.outcome
            .start(self.runner.components(), bots, number < SURVEYED_GAMES);
        self.running.clear();
        self.runner.restart(seed)?;
        let (mut rng, mut round, mut length, mut asides) =
            (Rng::for_bots(seed), self.runner.round(), 0, 0);
        loop {
            self.listen();
            if is_stopped() {
                return Ok(None);
            }
            length = if self.runner.round() == std::mem::replace(&mut round, self.runner.round()) {
                length
            } else {
                0
            };
            let Some(seat) = self.runner.decider().filter(|_| {
                length < limits::BOT_MOVES && (self.outcome.rounds.len() as u64) < MOST_ROUNDS
            }) else {
                break;
            };
            let advised = if asides < limits::ASIDES_IN_A_ROW {
                self.runner.advised()?
            } else {
                None
            };
            asides = if advised.is_some() { asides + 1 } else { 0 };
            let act = match advised {
                Some(aside) => aside,
                None => {
                    let act = self.mind.decide(
                        self.outcome.bots[seat.index()],
                        self.playtest.lineup.playouts,
                        &mut self.runner,
                        &mut rng,
                    )?;
                    let Some(act) = act else { break };
                    length += 1;
                    self.count(&act)?;
                    act
                }
            };
            self.applied.extend(
                self.runner
                    .build
                    .rules
                    .action(act.chosen.action)
                    .and_then(|action| action.site.rule),
            );
            self.whole
                .iter_mut()
                .for_each(|whole| whole.push(act.clone()));
            self.runner.perform(act)?;
        }
        let is_over = self.runner.engine.status() == Status::Over;
        self.outcome.winners =
            is_over.then(|| [self.runner.seats_in(self.runner.build.rules.core.winners)[0]]);
        Ok(Some(&self.outcome))
    }

    fn count(&mut self, act: &Act) -> RunResult {
        if act.deed == Deed::NextRound {
            self.runner.start_afresh();
            return Ok(());
        }
        self.outcome.moves += 1;
        let cells = self
            .runner
            .types_of(&act.chosen)
            .zip(act.chosen.arguments)
            .filter(|&(ty, _)| ty == Type::CELL);
        if let Some(arrivals) = cells
            .last()
            .and_then(|(_, cell)| self.outcome.arrivals.get_mut(cell as usize))
        {
            *arrivals += 1;
        }
        if self.outcome.is_surveyed {
            self.survey(act.seat)
        } else {
            Ok(())
        }
    }

    /// Counts the choices, and the rules that have taken some away or added some.
    fn survey(&mut self, seat: Seat) -> RunResult {
        self.outcome
            .choices
            .push(self.runner.engine.count_moves()? as u64);
        let (compiled, mut shaping) = (self.runner.compiled.clone(), Vec::new());
        if self.runner.engine.status() == Status::Moving {
            let mut hear = |note| {
                shaping.extend(if let Note::Passed(site) = note {
                    site.rule
                } else {
                    None
                })
            };
            self.runner
                .as_seat(seat, |engine| engine.enter(compiled.host.survey, &[]))?;
            self.runner.hear(|note, _, _| hear(note));
            for attempt in self.runner.offered(seat, compiled.host.attempts)? {
                if !self
                    .runner
                    .act(seat, Deed::Legal, attempt)
                    .is_aside(&self.runner.build.rules)
                {
                    self.runner.judge(seat, &attempt, &mut hear)?;
                }
            }
        }
        shaping.sort_unstable();
        shaping.dedup();
        shaping
            .into_iter()
            .for_each(|rule| self.outcome.shaped[rule.index()] += 1);
        Ok(())
    }

    /// A rule counts once for each act that sets it off.
    fn listen(&mut self) {
        let Table {
            runner,
            program,
            outcome,
            running,
            applied,
            ..
        } = self;
        let mut ending = Ending::default();
        runner.hear(|note, values, heap| match note {
            Note::Enter(site) => running.push(site),
            Note::Leave => drop(running.pop()),
            Note::Passed(site) => applied.extend(site.rule),
            Note::Won => {
                let victors = [values[0].set()[0]];
                ending = Ending {
                    rule: running.iter().rev().find_map(|site| site.rule),
                    victors,
                    traits: BTreeMap::new(),
                };
            }
            Note::Traits => {
                for text in heap.items(values[1].word()).into_iter().take(MOST_TRAITS) {
                    let holders = ending
                        .traits
                        .entry(heap.show(&program.components, Type::TEXT, text))
                        .or_default();
                    *holders = holders.with(values[0].word());
                }
            }
            Note::RoundEnded => {
                running.clear();
                outcome.rounds.push(std::mem::take(&mut ending));
            }
            _ => {}
        });
        applied.sort_unstable();
        applied.dedup();
        applied
            .drain(..)
            .for_each(|rule| outcome.fired[rule.index()] += 1);
    }
}
