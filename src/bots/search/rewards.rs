//! Finishes a playout, and gives each seat a reward from 0 for a loss to 1 for a win.
//!
//! Where the rules give a `standing`, a playout stops as it leaves the tree, and is judged by that.
//! Otherwise it is played at random to the end of the round.

use crate::bots::evaluation::standing;
use crate::bots::savepoint::Savepoint;
use crate::game::Driver;
use crate::model::{Bits, Seat, Type, Word, limits};
use crate::types::Lifetime;
use crate::vm::{FaultKind, MoveTag, Rng, RunResult, Status};

/// A reward for each seat, by its index.
pub type SeatRewards = [f32; limits::SEATS];
/// How far each seat is ahead of the others on average, by the rules' `standing`.
type SeatLeads = [f32; limits::SEATS];

/// The rewards of a playout that does nobody any good.
pub const NO_REWARDS: SeatRewards = [0.0; limits::SEATS];
/// The reward that is halfway between a loss and a win.
pub const NEUTRAL_REWARD: f32 = 0.5;
const REWARD_SHARED_BY_ALL: f32 = 0.75;
/// The most that a standing adds to or takes from a reward, so that none is as good as a win.
const LARGEST_STANDING_REWARD: f32 = 0.4;
/// A gain of this many typical changes earns half of the most that a standing can.
const HALF_REWARD_GAIN: f32 = 1.5;
/// In typical changes.
const DISLIKE_OF_DRAWS: f32 = 0.5;

/// Random play is cut off after this many moves, since it might never end the round.
const LONGEST_PLAYOUT: usize = 400;
/// How many changes of standing are enough for their median to be typical.
const CHANGES_SAMPLED: usize = 9;

/// Scores the playouts of one search.
pub struct PlayoutScorer {
    /// The round in which the search started. Later rounds are not searched.
    round: Word,
    /// The scale is absent if the rules give no useful advice.
    scale: Option<StandingScale>,
    plays_for_match: bool,
}

/// Turns standings into rewards.
struct StandingScale {
    /// Rewards measure the gain on these leads, so that they tell moves apart however far ahead
    /// anyone is.
    starting_leads: SeatLeads,
    /// The size of a change that matters, since rules give standings in any unit.
    typical_change: f32,
}

impl PlayoutScorer {
    /// A scorer for playouts from the driver's position. It leaves the driver somewhere else.
    pub fn new(driver: &mut Driver, rng: &mut Rng) -> RunResult<PlayoutScorer> {
        let round = driver.round();
        let scale = StandingScale::learn(driver, rng)?;
        let plays_for_match = scale.is_some() && is_played_for_match(driver);
        Ok(PlayoutScorer {
            round,
            scale,
            plays_for_match,
        })
    }

    /// Whether playouts are judged by standings, and not played to the end.
    pub fn uses_standings(&self) -> bool {
        self.scale.is_some()
    }

    pub fn plays_for_match(&self) -> bool {
        self.plays_for_match
    }

    /// Who has won the round that is being searched, once it is over.
    pub fn victors(&self, driver: &Driver) -> Option<Bits> {
        driver.victors(self.round)
    }

    /// Whether the round that is being searched is over.
    pub fn has_round_ended(&self, driver: &Driver) -> bool {
        driver.victors(self.round).is_some()
    }

    /// Finishes a playout that has left the tree, adds its moves to `tags`, and gives its rewards.
    pub fn finish_playout(
        &self,
        driver: &mut Driver,
        tags: &mut Vec<MoveTag>,
        rng: &mut Rng,
    ) -> RunResult<SeatRewards> {
        if !self.has_round_ended(driver) {
            if self.uses_standings() {
                // Picking a move lets the rules deal with a player who has none.
                driver.engine.pick(rng)?;
            } else {
                driver.engine.play_out_tagging(rng, LONGEST_PLAYOUT, tags)?;
            }
        }

        let mut victors = driver.victors(self.round);
        if self.plays_for_match {
            let is_over = driver.engine.status() == Status::Over;
            victors = is_over.then(|| driver.seats_in(driver.build.rules.core.winners));
        }
        let Some(victors) = victors else {
            return self.rewards_in_mid_round(driver);
        };
        Ok(self.rewards_of(driver, &victors))
    }

    /// A win that all share is a draw, where players can be ahead of each other. Elsewhere they may
    /// be playing together, and it is better than one.
    pub fn rewards_of(&self, driver: &Driver, victors: &Bits) -> SeatRewards {
        let seat_count = driver.components().players.len();
        let is_shared_by_all = seat_count > 1 && victors.count() as usize == seat_count;
        let mut rewards = NO_REWARDS;
        for seat in driver.components().seats() {
            if victors.is_empty() || is_shared_by_all && self.uses_standings() {
                rewards[seat.index()] = self.reward_for_lead(driver, seat, self.lead_of_draw());
            } else if is_shared_by_all {
                rewards[seat.index()] = REWARD_SHARED_BY_ALL;
            } else if victors.contains(seat.word()) {
                rewards[seat.index()] = 1.0;
            }
        }
        rewards
    }

    /// A draw is as good as being a little behind, so that a bot which is level plays on.
    fn lead_of_draw(&self) -> f32 {
        let scale = self.scale.as_ref();
        scale.map_or(0.0, |scale| -DISLIKE_OF_DRAWS * scale.typical_change)
    }

    fn rewards_in_mid_round(&self, driver: &mut Driver) -> RunResult<SeatRewards> {
        let playing = driver.seats_in(driver.build.rules.core.playing);
        let leads = if self.uses_standings() {
            measure_leads(driver)?
        } else {
            SeatLeads::default()
        };

        let mut rewards = NO_REWARDS;
        for seat in driver.components().seats() {
            if playing.contains(seat.word()) {
                rewards[seat.index()] = self.reward_for_lead(driver, seat, leads[seat.index()]);
            }
        }
        Ok(rewards)
    }

    /// The reward of a seat that has neither won nor lost. With no advice, it is an even share.
    fn reward_for_lead(&self, driver: &Driver, seat: Seat, lead: f32) -> f32 {
        let Some(scale) = &self.scale else {
            let sharers = driver.components().players.len().max(2);
            return 1.0 / sharers as f32;
        };
        let gain = (lead - scale.starting_leads[seat.index()]) / scale.typical_change;
        NEUTRAL_REWARD + LARGEST_STANDING_REWARD * gain / (HALF_REWARD_GAIN + gain.abs())
    }
}

impl StandingScale {
    /// Learns the scale from a little random play. Advice that never changes is no advice.
    fn learn(driver: &mut Driver, rng: &mut Rng) -> RunResult<Option<StandingScale>> {
        if driver.compiled.host.standing.is_none() {
            return Ok(None);
        }
        let start = Savepoint::of(&driver.engine);
        let round = driver.round();
        let seat_count = driver.components().players.len();
        let starting_leads = measure_leads(driver)?;

        let mut changes = Vec::new();
        let mut previous_leads = starting_leads;
        for _ in 0..LONGEST_PLAYOUT {
            let played = driver.engine.play_out(rng, 1);
            if played.is_err() || driver.victors(round).is_some() {
                start.restore(&mut driver.engine);
                previous_leads = starting_leads;
                continue;
            }
            let leads = match measure_leads(driver) {
                Ok(leads) => leads,
                // It is the imagined moves that have filled the heap, so the rules are not to
                // blame.
                Err(fault) if matches!(fault.kind, FaultKind::ListsTooLong) => break,
                Err(fault) => return Err(fault),
            };
            let change = largest_change(&previous_leads[..seat_count], &leads[..seat_count]);
            if change > 0.0 {
                changes.push(change);
            }
            if changes.len() == CHANGES_SAMPLED {
                break;
            }
            previous_leads = leads;
        }

        changes.sort_by(f32::total_cmp);
        let median = changes.get(changes.len() / 2);
        Ok(median.map(|&typical_change| StandingScale {
            starting_leads,
            typical_change,
        }))
    }
}

/// Whether the rules' `standing` counts something that a player keeps from round to round, such as
/// chips. It then matters what a round costs, and not who wins it.
pub fn is_played_for_match(driver: &Driver) -> bool {
    let rules = &driver.build.rules;
    let uses = rules.uses([&rules.defs[rules.core.standing.index()].body], &[]);
    rules.store_ids().any(|id| {
        let store = &rules.stores[id.index()];
        store.lasts == Lifetime::Match
            && store.ty == Type::NUMBER
            && !store.keys.is_empty()
            && uses.reads(id)
    })
}

fn largest_change(before: &[f32], after: &[f32]) -> f32 {
    let pairs = before.iter().zip(after);
    let changes = pairs.map(|(before, after)| (after - before).abs());
    changes.fold(0.0, f32::max)
}

fn measure_leads(driver: &mut Driver) -> RunResult<SeatLeads> {
    let mut standings = [0.0; limits::SEATS];
    for seat in driver.components().seats() {
        standings[seat.index()] = standing(driver, seat)? as f32;
    }
    let total: f32 = standings.iter().sum();
    let rivals = driver.components().players.len().max(2) - 1;
    Ok(standings.map(|own| own - (total - own) / rivals as f32))
}
