//! Plays the games of a playtest, and counts what happens in each. A game depends only on the
//! playtest's seed and its own number, and not on the thread that plays it.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;

use super::plan::{Seating, SeriesAim};
use super::tally::{GameCounts, RoundResult};
use crate::analysis::explorer::game_seed;
use crate::bots::{BotKind, IsStopped, Mind};
use crate::compile::{Note, Purpose};
use crate::game::{Act, Deed, Driver, Error, Game, Record};
use crate::model::{Components, RuleId, Seat, Site, Type, Word, limits};
use crate::vm::{Heap, Program, Rng, RunResult, Status, TraceItem};

/// Only so many games are surveyed, because it is slow to look at every move that might be tried.
const SURVEYED_GAMES: u64 = 500;
/// Only so many of a player's traits are read, since the rules can make a list of any length.
const MOST_TRAITS_OF_A_PLAYER: usize = 64;
/// A match is given up after so many rounds, since it may have no end.
const MOST_ROUNDS: usize = 1000;
/// What a bot's own code spends on each move that is made or imagined, in the machine's instructions.
const HOST_WORK: u64 = 300;

/// All that one thread needs to play games under one set of rules, one after another.
pub struct PlaytestWorker {
    /// The playtest's seed, from which that of each game follows.
    series: u64,
    /// It has a coverage program, whose notes say which rules apply.
    driver: Driver,
    /// The driver's program. Threads that each counted a reference to it at every move would wait
    /// for each other, so one is held here.
    program: Arc<Program>,
    mind: Mind,
    /// Whether it surveys the first games of the series that it is playing.
    surveys: bool,
    /// The work after which it stops, as if it had been cancelled.
    work_limit: Option<u64>,
    /// What the bots' own code has spent, beside the instructions that their machines count.
    host_work: u64,
    /// What has happened so far in the game that is being played.
    counts: GameCounts,
    /// The seat that made the first move of the current round, once one has.
    opener: Option<Seat>,
    /// The hooks that are running, outermost first.
    running_hooks: Vec<Site>,
    /// The rules that the latest act has set off.
    applied_rules: Vec<RuleId>,
}

impl PlaytestWorker {
    /// A worker whose games start from where `game` stands.
    pub fn new(game: &Game) -> Result<PlaytestWorker, Error> {
        let driver = game.driver_for(Purpose::Coverage)?;
        let mind = Mind::new(game.build(), game.driver.record.carried.is_some())?;
        Ok(PlaytestWorker::of(game.seed(), driver, mind))
    }

    /// A worker for another thread, which shares the compiled programs.
    pub fn another(&self) -> PlaytestWorker {
        PlaytestWorker::of(self.series, self.driver.another(), self.mind.another())
    }

    fn of(series: u64, driver: Driver, mind: Mind) -> PlaytestWorker {
        PlaytestWorker {
            series,
            program: driver.compiled.program.clone(),
            driver,
            mind,
            surveys: false,
            work_limit: None,
            host_work: 0,
            counts: GameCounts::default(),
            opener: None,
            running_hooks: Vec::new(),
            applied_rules: Vec::new(),
        }
    }

    /// Makes it stop after so much work. It plays the games of seed 0, so that the playtest's own
    /// seed has no say in which bots are chosen.
    pub fn for_pilot(mut self, work_limit: u64) -> PlaytestWorker {
        self.series = 0;
        self.work_limit = Some(work_limit);
        self
    }

    /// Says which series the next games are in. Only the main one is surveyed.
    pub fn survey_in(&mut self, aim: SeriesAim) {
        self.surveys = aim == SeriesAim::Main;
    }

    /// All that it has ever spent, in the machine's instructions.
    pub fn work(&self) -> u64 {
        self.driver.engine.executed() + self.mind.executed() + self.host_work
    }

    /// What happened in the latest game.
    pub fn counts(&self) -> &GameCounts {
        &self.counts
    }

    /// The record of the latest game, up to any fault that it met.
    pub fn record(&self) -> &Record {
        &self.driver.record
    }

    /// Plays one game, and says whether it got to the end before it was stopped.
    pub fn play(
        &mut self,
        seating: &Seating,
        number: u64,
        is_stopped: IsStopped,
    ) -> RunResult<bool> {
        let seed = game_seed(self.series, number);
        self.start_game(seating, number, seed)?;
        let playouts = seating.lineup.playouts;

        let mut rng = Rng::for_bots(seed);
        let mut progress = RoundProgress {
            round: self.driver.round(),
            decisions: 0,
            asides_in_a_row: 0,
        };
        let mut has_taken_back = false;
        let uneven_before = self.driver.engine.uneven_draws();
        loop {
            self.hear_notes();
            let act = self.next_act(&mut progress, playouts, &mut rng, is_stopped)?;
            if is_stopped() || self.work_limit.is_some_and(|limit| self.work() > limit) {
                return Ok(false);
            }
            let Some(act) = act else {
                break;
            };
            if let Some(action) = self.driver.build.rules.action(act.chosen.action)
                && let Some(rule) = action.site.rule
            {
                self.applied_rules.push(rule);
            }
            self.driver.perform(act)?;

            // Most games never take a move back, and so are spared the checkpoints.
            let newest = self.driver.record.acts.last();
            has_taken_back |= newest.is_some_and(|act| act.taken_back_by.is_some());
            if has_taken_back {
                self.driver.checkpoint_now_and_then();
            }
        }

        if self.driver.engine.status() == Status::Over {
            let winners = self.driver.seats_in(self.driver.build.rules.core.winners);
            self.counts.winners = Some(winners.resized());
        }
        self.counts.is_uneven = self.driver.engine.uneven_draws() > uneven_before;
        Ok(true)
    }

    fn start_game(&mut self, seating: &Seating, number: u64, seed: u64) -> RunResult {
        let components = self.driver.components();
        let bots = seating.bots(components.players.len(), number);
        self.counts = GameCounts::new(components, bots);
        self.counts.is_surveyed = self.surveys && number < SURVEYED_GAMES;
        self.opener = None;
        self.applied_rules.clear();
        self.running_hooks.clear();
        self.mind.forget_game();
        self.driver.restart(seed)
    }

    /// An advised aside, or else a bot's decision. There is none once the game is over or given up.
    fn next_act(
        &mut self,
        progress: &mut RoundProgress,
        playouts: u32,
        rng: &mut Rng,
        is_stopped: IsStopped,
    ) -> RunResult<Option<Act>> {
        if self.driver.round() != progress.round {
            progress.round = self.driver.round();
            progress.decisions = 0;
        }
        let Some(seat) = self.driver.decider() else {
            return Ok(None);
        };
        if progress.decisions >= limits::BOT_MOVES || self.counts.rounds.len() >= MOST_ROUNDS {
            return Ok(None);
        }

        if progress.asides_in_a_row < limits::ASIDES_IN_A_ROW
            && let Some(aside) = self.driver.advised()?
        {
            progress.asides_in_a_row += 1;
            return Ok(Some(aside));
        }
        progress.asides_in_a_row = 0;

        let bot = self.counts.bots[seat.index()];
        let moves_tried = if bot == BotKind::Search { playouts } else { 1 };
        self.host_work += HOST_WORK * u64::from(moves_tried);
        let Some(act) = self
            .mind
            .decide(bot, playouts, &mut self.driver, rng, is_stopped)?
        else {
            return Ok(None);
        };
        progress.decisions += 1;
        if act.deed == Deed::Legal {
            self.count_move(&act)?;
        }
        Ok(Some(act))
    }

    /// Counts a move that is about to be made.
    fn count_move(&mut self, act: &Act) -> RunResult {
        self.counts.moves += 1;
        if self.driver.engine.status() == Status::Moving {
            self.opener.get_or_insert(act.seat);
        }

        let arguments = self.driver.types_of(&act.chosen).zip(act.chosen.arguments);
        let last_cell = arguments.filter(|&(ty, _)| ty == Type::CELL).last();
        // A cell that the move leaves out is `NONE`, which has no count.
        if let Some((_, cell)) = last_cell
            && let Some(arrivals) = self.counts.arrivals.get_mut(cell as usize)
        {
            *arrivals += 1;
        }

        if self.counts.is_surveyed {
            let heap_size = self.driver.engine.heap().size();
            self.survey(act.seat)?;
            self.driver.engine.heap_mut().truncate(heap_size);
        }
        Ok(())
    }

    /// Counts a seat's choices, and the rules that have taken some away or added some.
    fn survey(&mut self, seat: Seat) -> RunResult {
        let choices = self.driver.engine.count_moves()?;
        self.counts.choices.push(choices as u64);

        if self.driver.engine.status() == Status::Moving {
            for rule in self.shaping_rules(seat)? {
                self.counts.shaped[rule.index()] += 1;
            }
        }
        Ok(())
    }

    /// The rules that forbid one of a seat's moves, allow one, or give a piece somewhere to go.
    fn shaping_rules(&mut self, seat: Seat) -> RunResult<Vec<RuleId>> {
        let mut rules = Vec::new();
        let mut hear = |note| {
            if let Note::Passed(site) = note
                && let Some(rule) = site.rule
            {
                rules.push(rule);
            }
        };

        let driver = &mut self.driver;
        let survey = driver.compiled.host.survey;
        driver.as_seat(seat, |engine| engine.enter(survey, &[]))?;
        driver.hear(|note, _, _| hear(note));

        for attempt in driver.offered(seat, driver.compiled.host.attempts)? {
            let act = driver.act(seat, Deed::Legal, attempt);
            if !act.is_aside(&driver.build.rules) {
                driver.judge(seat, &attempt, &mut hear)?;
            }
        }

        rules.sort_unstable();
        rules.dedup();
        Ok(rules)
    }

    /// Counts what the latest act set off.
    fn hear_notes(&mut self) {
        let mut result = RoundResult::default();
        self.driver.hear(|note, values, heap| match note {
            Note::Enter(site) => self.running_hooks.push(site),
            Note::Leave => {
                self.running_hooks.pop();
            }
            Note::Passed(site) => {
                if let Some(rule) = site.rule {
                    self.applied_rules.push(rule);
                }
            }
            Note::Won => {
                result = RoundResult {
                    rule: self.running_hooks.iter().rev().find_map(|hook| hook.rule),
                    opener: None,
                    victors: values[0].set().resized(),
                    traits: BTreeMap::new(),
                };
            }
            Note::Traits => add_traits(&mut result, values, heap, &self.program.components),
            Note::RoundEnded => {
                self.running_hooks.clear();
                result.opener = self.opener.take();
                self.counts.rounds.push(mem::take(&mut result));
            }
            _ => {}
        });

        // A rule counts once for an act, however many of its hooks ran.
        self.applied_rules.sort_unstable();
        self.applied_rules.dedup();
        for rule in self.applied_rules.drain(..) {
            self.counts.fired[rule.index()] += 1;
        }
    }
}

/// How far the current round has gone, so that one with no end can be given up.
struct RoundProgress {
    round: Word,
    decisions: usize,
    asides_in_a_row: usize,
}

/// Adds the traits of one player, from the values of a `Note::Traits`.
fn add_traits(
    result: &mut RoundResult,
    values: &[TraceItem],
    heap: &Heap,
    components: &Components,
) {
    let seat = values[0].word();
    let texts = heap.items(values[1].word());
    for text in texts.into_iter().take(MOST_TRAITS_OF_A_PLAYER) {
        let name = heap.show(components, Type::TEXT, text);
        let holders = result.traits.entry(name).or_default();
        *holders = holders.with(seat);
    }
}
