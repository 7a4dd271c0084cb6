//! Plays the games that a judgement rests on, and keeps their rounds and incidents.
//!
//! Every budget is an amount of work, which is counted in instructions, so that the same seed gives
//! the same findings on any machine.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;

use super::incident::{Incident, Sighting};
use super::monitor::{ConditionCounts, PlayMonitor};
use super::plan::{Conduct, Director, GamePlan, Plot};
use super::ploys::Ploys;
use super::roles::RoleSources;
use super::round::SampledRound;
use super::round_in_play::RoundInPlay;
use crate::analysis::explorer::{PlayStyle, game_seed};
use crate::game::{Act, Deed, Driver, Record};
use crate::model::{Bits, Cancel, Seat, Word, counted, grouped, limits};
use crate::vm::{Fault, Rng, RunResult};

/// One batch of careful play has so many games, which is enough to show a large change in a rate.
const CAREFUL_GAMES: u64 = 700;
/// A batch of careful play stops early after this much work, so that slow rules get fewer games.
const CAREFUL_WORK: u64 = 15_000_000;
/// One careful game in so many is a whole match. The rest stop after the round that matters most.
const MATCH_INTERVAL: u64 = 16;
/// The work of one pass through all the styles, which is shared equally between them.
const EXPLORING_WORK: u64 = 10_000_000;
/// With fewer games than this, some of the ways to end a round have probably not come up.
const FEWEST_GAMES: u64 = CAREFUL_GAMES / 2;
/// The most work that is spent to bring a slow game up to `FEWEST_GAMES`.
const TOP_UP_WORK: u64 = 4 * CAREFUL_WORK;
/// A single game is dropped after this much work, since budgets are checked only between games.
const MOST_WORK_IN_A_GAME: u64 = 4 * CAREFUL_WORK;
/// A match is left after so many rounds, since it may have no end.
pub const MOST_ROUNDS: Word = 8;

/// A round is given up after so many moves. Random play is slower to end, and has the bots' limit.
pub const LONG_ROUND: usize = 1000;
/// A round with ploys is given up sooner, since each of its moves costs dozens of trials.
pub const LONG_ROUND_WITH_PLOYS: usize = 300;
/// A turn that has gone on for so many moves is taken to be endless.
pub const LONG_TURN: usize = 500;

/// What the host does for each act, as a number of instructions.
const WORK_OF_AN_ACT: u64 = 100;
/// What the host does to start a game, for the searches that do not count their acts. It also
/// makes their budgets run out if the games themselves run no instructions.
pub const WORK_OF_A_DEAL: u64 = 1000;

/// The games that have been played under one set of rules.
pub struct Sample {
    pub driver: Driver,
    pub monitor: PlayMonitor,
    /// The seed from which that of each game follows.
    pub series: u64,
    pub games: u64,
    pub moves: u64,
    /// The rounds that ended, or were given up as too long.
    pub rounds: Vec<SampledRound>,
    /// The incidents that no check has taken yet.
    pub sightings: BTreeMap<Incident, Sighting>,
    /// Once this is set, every budget counts as spent.
    pub cancel: Cancel,
    /// Whether only a quick verdict is wanted. Slow rules then get no extra games, and those that
    /// show incidents are not shortened.
    pub is_screening: bool,
    pub role_sources: RoleSources,
    /// The plots that lead to late rounds. There are none if one round is like another.
    pub plots: Vec<Plot>,
    /// The ploys that games are played with, if their plans say so.
    pub ploys: Arc<Ploys>,
    /// The part of the work that the driver does not count.
    host_work: u64,
    /// Whether positions are surveyed as games are played.
    is_surveying: bool,
}

/// A position of a sampled game, just after the deal or an act.
pub struct Moment<'m> {
    /// It must be left in the position that it is in.
    pub driver: &'m mut Driver,
    /// It has just heard the latest act.
    pub monitor: &'m PlayMonitor,
    /// The round that the act was made in, whose victors are known if the act has ended it.
    pub round: &'m SampledRound,
}

/// Is shown each moment of a game.
pub type Watcher<'w> = dyn FnMut(&mut Moment) -> RunResult + 'w;

impl Sample {
    /// A sample with no games yet. The driver must have a coverage program.
    pub fn new(driver: Driver, series: u64, cancel: Cancel) -> Sample {
        Sample {
            role_sources: RoleSources::of(&driver.build.rules),
            plots: Vec::new(),
            ploys: Arc::default(),
            driver,
            monitor: PlayMonitor::default(),
            series,
            games: 0,
            moves: 0,
            rounds: Vec::new(),
            sightings: BTreeMap::new(),
            cancel,
            is_screening: false,
            host_work: 0,
            is_surveying: false,
        }
    }

    /// All the work that has been done so far.
    pub fn work(&self) -> u64 {
        self.driver.engine.executed() + self.host_work
    }

    /// Whether there may be more play before the work done so far reaches a limit.
    pub fn has_budget(&self, work_limit: u64) -> bool {
        self.work() < work_limit && !self.cancel.is_cancelled()
    }

    /// Counts the host's work for one act.
    pub fn charge_for_act(&mut self) {
        self.host_work += WORK_OF_AN_ACT;
    }

    pub fn seat_count(&self) -> usize {
        self.driver.components().players.len()
    }

    /// How often each condition has held and failed so far.
    pub fn condition_counts(&self) -> ConditionCounts {
        self.monitor.condition_counts(&self.driver)
    }

    /// Whether any round has ended, with a win or a draw.
    pub fn has_finished_round(&self) -> bool {
        self.rounds.iter().any(|round| !round.is_unfinished())
    }

    /// A count of games, worded as "in 12 of 1,500 games".
    pub fn how_often(&self, games: u64) -> String {
        let total = counted(self.games as usize, "game");
        format!("in {} of {total}", grouped(games))
    }

    /// Plays the games that every judgement starts from.
    pub fn play_every_style(&mut self, has_late_rounds: bool) {
        self.play_carefully();
        if has_late_rounds {
            self.prepare_plots();
            self.play_late_rounds();
        }
        self.explore();
        if self.is_screening {
            return;
        }

        // A slow game has had few endings so far, and random play with no surveys is the quickest
        // way to more.
        let work_limit = self.work() + TOP_UP_WORK;
        while self.games < FEWEST_GAMES && self.has_budget(work_limit) && self.has_finished_round()
        {
            self.play_game(PlayStyle::Random, 1);
        }
    }

    /// Plays a batch of the careful games from which balance is judged.
    pub fn play_carefully(&mut self) {
        let game_limit = self.games + CAREFUL_GAMES;
        let work_limit = self.work() + CAREFUL_WORK;
        while self.games < game_limit && self.has_budget(work_limit) {
            let is_match = self.games.is_multiple_of(MATCH_INTERVAL);
            let rounds = if is_match { MOST_ROUNDS } else { 1 };
            self.play_game(PlayStyle::Careful, rounds);
        }
    }

    /// Plays whole matches with surveys, and spends as much work on each style.
    pub fn explore(&mut self) {
        self.is_surveying = true;
        for style in PlayStyle::USUAL {
            let work_limit = self.work() + EXPLORING_WORK / PlayStyle::USUAL.len() as u64;
            while self.has_budget(work_limit) {
                self.play_game(style, MOST_ROUNDS);
            }
        }
        if !self.plots.is_empty() {
            self.explore_late_rounds();
        }
        self.is_surveying = false;
    }

    fn explore_late_rounds(&mut self) {
        let work_limit = self.work() + EXPLORING_WORK / 2;
        while self.has_budget(work_limit) {
            // The count of games carries the tour on from where the last pass left it.
            self.play_plan(self.varied_plan(self.games as usize));
        }
    }

    /// Plays so many games, or as many as some work allows. `plan_of` is given the number of each.
    pub fn play_batch(
        &mut self,
        games: usize,
        work: u64,
        plan_of: impl Fn(&Sample, usize) -> GamePlan,
    ) {
        let work_limit = self.work() + work;
        for step in 0..games {
            if !self.has_budget(work_limit) {
                return;
            }
            self.play_watched(plan_of(self, step), work_limit, &mut |_| Ok(()));
        }
    }

    /// Plays the next game of the series, for at most so many rounds.
    pub fn play_game(&mut self, style: PlayStyle, rounds: Word) {
        self.play_plan(GamePlan::new(style, rounds));
    }

    /// Plays the next game of the series, whose seed takes the place of the plan's.
    pub fn play_plan(&mut self, plan: GamePlan) {
        let work_limit = self.work() + MOST_WORK_IN_A_GAME;
        self.play_watched(plan, work_limit, &mut |_| Ok(()));
    }

    /// Plays the next game of the series in front of a watcher, until the work reaches a limit.
    pub fn play_watched(&mut self, mut plan: GamePlan, work_limit: u64, watch: &mut Watcher) {
        plan.seed = game_seed(self.series, self.games);
        self.games += 1;
        // The deal costs as much as an act, so that even a game with no acts uses up a budget.
        self.charge_for_act();

        let mut seen = Vec::new();
        if let Err(fault) = self.play_rounds(plan, work_limit, watch, &mut seen) {
            self.collect_incidents(&mut seen);
            self.add_sighting(Incident::Fault, Some(fault));
        }
    }

    /// Plays a game that was found elsewhere, for what applies and what goes wrong in it. Its rounds
    /// are not kept.
    pub fn play_record(&mut self, record: &Record) {
        let was_surveying = mem::replace(&mut self.is_surveying, true);
        let mut seen = Vec::new();
        let outcome = self.follow(record, &mut seen);
        self.is_surveying = was_surveying;
        self.games += 1;
        self.collect_incidents(&mut seen);
        if let Err(fault) = outcome {
            self.add_sighting(Incident::Fault, Some(fault));
        }
    }

    fn follow(&mut self, record: &Record, seen: &mut Vec<Incident>) -> RunResult {
        let mut survey_rng = Rng::for_bots(!record.seed);
        self.driver.restart(record.seed)?;
        for act in record.acts.iter().skip(self.driver.opened()) {
            self.examine_position(&mut survey_rng)?;
            self.collect_incidents(seen);
            self.moves += 1;
            self.charge_for_act();
            self.driver.repeat(act)?;
        }
        self.examine_position(&mut survey_rng)?;
        // A ban that has just been met shows only in a list of the moves, or in an attempt.
        self.driver.engine.moves(&mut Vec::new())?;
        let Some(decider) = self.driver.decider() else {
            return Ok(());
        };
        self.driver
            .with_scratch_heap(|driver| self.monitor.survey(driver, decider))
    }

    /// `seen` gathers the incidents of this game, each of which counts once.
    fn play_rounds(
        &mut self,
        plan: GamePlan,
        work_limit: u64,
        watch: &mut Watcher,
        seen: &mut Vec<Incident>,
    ) -> RunResult {
        let mut director = Director::start(plan, &self.ploys, &mut self.driver)?;
        let mut survey_rng = Rng::for_bots(!plan.seed);
        let first_round = self.driver.round();
        let mut current = RoundInPlay::new(plan, &self.driver, first_round, Bits::EMPTY);

        loop {
            // A round that has been kept gives way before the act that starts the next is heard.
            if current.is_kept && self.driver.round() != current.round.number {
                current = current.next(&self.driver, first_round);
            }
            self.examine_position(&mut survey_rng)?;
            if current.extra_moves == LONG_TURN {
                self.monitor.incidents.push(Incident::EndlessTurn);
            }
            self.collect_incidents(seen);

            current.note_opening(&self.driver, &self.role_sources);
            let is_over = self.keep_if_over(&mut current);
            watch(&mut Moment {
                driver: &mut self.driver,
                monitor: &self.monitor,
                round: &current.round,
            })?;

            let rounds_played = current.round.number - first_round + 1;
            if is_over && (current.round.is_unfinished() || rounds_played >= plan.rounds) {
                return Ok(());
            }
            if self.driver.round() != current.round.number {
                continue;
            }

            let Some(act) = director.next(&mut self.driver)? else {
                return Ok(());
            };
            if !self.has_budget(work_limit) {
                return Ok(());
            }
            if let Some(gain) = director.ploy_player.latest_gain.take() {
                current.note_gain(gain);
            }
            self.perform(act, &mut current)?;
        }
    }

    /// Hears what the latest act set off, and perhaps surveys the position that it led to.
    fn examine_position(&mut self, rng: &mut Rng) -> RunResult {
        self.monitor.hear_act(&mut self.driver);
        self.driver.with_scratch_heap(Driver::inspect)?;

        if !self.is_surveying {
            return Ok(());
        }
        let Some(decider) = self.driver.decider() else {
            return Ok(());
        };
        // Surveys are slow, so half of the positions go without.
        if !rng.one_in(2) {
            return Ok(());
        }
        let anyone = Seat::new(rng.roll(self.seat_count() as u32) as usize);
        let seat = if rng.one_in(2) { decider } else { anyone };
        let survey = |driver: &mut Driver| self.monitor.survey(driver, seat);
        self.driver.with_scratch_heap(survey)
    }

    /// Keeps the round in the sample if it has just ended or grown too long, and says if so.
    fn keep_if_over(&mut self, current: &mut RoundInPlay) -> bool {
        if current.is_kept {
            return false;
        }
        let round = &mut current.round;
        round.victors = self.driver.victors(round.number);
        if round.victors.is_none() && round.length < longest_round(round) {
            return false;
        }
        round.acts = self.driver.record.acts.len();
        self.rounds.push(*round);
        let victors = round.victors.unwrap_or(Bits::EMPTY);
        current.closing_roles = self.role_sources.holders(&self.driver, victors);
        current.is_kept = true;
        true
    }

    fn perform(&mut self, act: Act, current: &mut RoundInPlay) -> RunResult {
        if act.deed == Deed::Legal && !act.is_aside(&self.driver.build.rules) {
            current.count_move(act.seat, &self.driver);
            self.moves += 1;
        }
        self.charge_for_act();
        self.driver.perform(act)
    }

    /// Takes the monitor's incidents, and counts those that this game has not `seen` before.
    fn collect_incidents(&mut self, seen: &mut Vec<Incident>) {
        for incident in mem::take(&mut self.monitor.incidents) {
            if !seen.contains(&incident) {
                seen.push(incident);
                self.add_sighting(incident, None);
            }
        }
    }

    /// Counts an incident that the game so far shows, and keeps that game if it is the shortest.
    fn add_sighting(&mut self, incident: Incident, fault: Option<Box<Fault>>) {
        let record = &self.driver.record;
        let Some(known) = self.sightings.get_mut(&incident) else {
            let sighting = Sighting {
                record: record.clone(),
                games: 1,
                fault,
            };
            self.sightings.insert(incident, sighting);
            return;
        };
        known.games += 1;
        if record.acts.len() < known.record.acts.len() {
            known.record = record.clone();
            known.fault = fault;
        }
    }
}

/// After how many moves a round is given up.
pub fn longest_round(round: &SampledRound) -> usize {
    if matches!(round.plan.conduct, Conduct::Opportunist | Conduct::Insider) && !round.is_thrown {
        LONG_ROUND_WITH_PLOYS
    } else if round.plan.style == PlayStyle::Random && !round.is_thrown {
        limits::BOT_MOVES
    } else {
        LONG_ROUND
    }
}
