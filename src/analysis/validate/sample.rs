//! Plays the games that a judgement rests on, and keeps their rounds and incidents.
//!
//! Every budget is an amount of work, which is counted in instructions, so that the same seed gives
//! the same findings on any machine.

use std::collections::BTreeMap;
use std::mem;

use super::incident::{Incident, Sighting};
use super::monitor::PlayMonitor;
use super::round::SampledRound;
use crate::analysis::explorer::{Explorer, PlayStyle, game_seed};
use crate::game::{Act, Deed, Driver};
use crate::model::{Cancel, Seat, Word, counted, grouped, limits};
use crate::vm::{Fault, Rng, RunResult, Status};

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
const MOST_ROUNDS: Word = 8;

/// A round is given up after so many moves. Random play is slower to end, and has the bots' limit.
pub const LONG_ROUND: usize = 1000;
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
    /// The part of the work that the driver does not count.
    host_work: u64,
    /// Whether positions are surveyed as games are played.
    is_surveying: bool,
}

/// How far the round that is being played has gone.
struct RoundInPlay {
    round: SampledRound,
    /// Whether the round has ended, and is among those of the sample.
    is_kept: bool,
    last_mover: Option<Seat>,
    /// How many moves in a row the last mover has made, not counting their first.
    extra_moves: usize,
}

impl Sample {
    /// A sample with no games yet. The driver must have a coverage program.
    pub fn new(driver: Driver, series: u64, cancel: Cancel) -> Sample {
        Sample {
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
    pub fn play_every_style(&mut self) {
        self.play_carefully();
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
        for style in PlayStyle::ALL {
            let work_limit = self.work() + EXPLORING_WORK / PlayStyle::ALL.len() as u64;
            while self.has_budget(work_limit) {
                self.play_game(style, MOST_ROUNDS);
            }
        }
        self.is_surveying = false;
    }

    /// Plays the next game of the series, for at most so many rounds.
    pub fn play_game(&mut self, style: PlayStyle, rounds: Word) {
        let seed = game_seed(self.series, self.games);
        self.games += 1;
        // The deal costs as much as an act, so that even a game with no acts uses up a budget.
        self.charge_for_act();

        let mut seen = Vec::new();
        if let Err(fault) = self.play_rounds(style, seed, rounds, &mut seen) {
            self.collect_incidents(&mut seen);
            self.add_sighting(Incident::Fault, Some(fault));
        }
    }

    /// `seen` gathers the incidents of this game, each of which counts once.
    fn play_rounds(
        &mut self,
        style: PlayStyle,
        seed: u64,
        rounds: Word,
        seen: &mut Vec<Incident>,
    ) -> RunResult {
        self.driver.restart(seed)?;
        let mut explorer = Explorer::new(style, seed);
        let mut survey_rng = Rng::for_bots(!seed);
        let work_limit = self.work() + MOST_WORK_IN_A_GAME;
        let first_round = self.driver.round();
        let mut current = RoundInPlay::new(style, seed, first_round, first_round);

        loop {
            self.examine_position(&mut survey_rng)?;
            if current.extra_moves == LONG_TURN {
                self.monitor.incidents.push(Incident::EndlessTurn);
            }
            self.collect_incidents(seen);

            if self.keep_if_over(&mut current) {
                let rounds_played = current.round.number - first_round + 1;
                if current.round.is_unfinished() || rounds_played >= rounds {
                    return Ok(());
                }
            }
            if self.driver.round() != current.round.number {
                current = RoundInPlay::new(style, seed, self.driver.round(), first_round);
                continue;
            }

            let Some(act) = explorer.next(&mut self.driver)? else {
                return Ok(());
            };
            if !self.has_budget(work_limit) {
                return Ok(());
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
        if round.victors.is_none() && round.length < longest_round(round.style) {
            return false;
        }
        self.rounds.push(*round);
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

impl RoundInPlay {
    fn new(style: PlayStyle, seed: u64, number: Word, first_round: Word) -> RoundInPlay {
        let round = SampledRound {
            style,
            seed,
            number,
            is_first: number == first_round,
            opener: None,
            is_contested: false,
            length: 0,
            victors: None,
        };
        RoundInPlay {
            round,
            is_kept: false,
            last_mover: None,
            extra_moves: 0,
        }
    }

    /// Counts a move or an answer that `mover` is about to make.
    fn count_move(&mut self, mover: Seat, driver: &Driver) {
        let round = &mut self.round;
        round.length += 1;
        if round.opener.is_none() && driver.engine.status() == Status::Moving {
            round.opener = Some(mover);
        }
        if round.opener.is_some_and(|opener| opener != mover) {
            round.is_contested = true;
        }

        // In a game for one, the turn has nobody to pass to.
        let has_opponent = driver.components().players.len() > 1;
        if has_opponent && self.last_mover == Some(mover) {
            self.extra_moves += 1;
        } else {
            self.extra_moves = 0;
        }
        self.last_mover = Some(mover);
    }
}

/// After how many moves a round in that style is given up.
fn longest_round(style: PlayStyle) -> usize {
    if style == PlayStyle::Random {
        limits::BOT_MOVES
    } else {
        LONG_ROUND
    }
}
