//! Finds out which ploys are worth trying.
//!
//! The judged rules' own asides are, and so are typed words if those rules listen to any. The rest
//! show only in play: every ploy is tried in some positions, to see which of them pay.

use std::collections::BTreeMap;

use super::trial::try_ploy;
use super::{PloyKind, Ploys, open_ploys};
use crate::analysis::explorer::PlayStyle;
use crate::analysis::validate::Case;
use crate::analysis::validate::plan::Conduct;
use crate::analysis::validate::sample::{Moment, Sample};
use crate::game::Record;
use crate::model::{FileId, Seat, Word};
use crate::types::{Procedure, Role};
use crate::vm::{Rng, RunResult, Status};

/// So many games are gone through for each kind of round.
const GAMES_FOR_A_PLAN: usize = 4;
/// The search stops early after this much work.
const DISCOVERY_WORK: u64 = 8_000_000;
/// In rounds that can be told apart, one position in so many is looked at, as there are far more.
const LATE_POSITION_ODDS: u32 = 10;

/// What came of one kind of ploy, in the rounds with one number.
#[derive(Default)]
pub struct PloyTally {
    /// In how many positions somebody could try it.
    pub positions: usize,
    /// In how many of those somebody would gain by it.
    pub gainful: usize,
    /// In how many of those it would cost somebody nothing.
    pub free: usize,
    /// The shortest game that ends with the ploy made at no cost.
    pub free_game: Option<Record>,
    /// The shortest game that ends with a gain by the ploy.
    pub gainful_game: Option<Record>,
}

impl PloyTally {
    /// The share of the positions in which the ploy would cost somebody nothing.
    pub fn free_rate(&self) -> f64 {
        self.free as f64 / self.positions.max(1) as f64
    }
}

/// The tally of each kind of ploy, and each number of a round.
pub type PloyTallies = BTreeMap<(PloyKind, Word), PloyTally>;

/// What any seat could have of one kind of ploy, in one position.
#[derive(Default)]
struct PositionOutcome {
    is_gainful: bool,
    is_free: bool,
}

impl Case<'_> {
    /// Whether the judged rules declare or hook an aside that takes typed words.
    pub(in crate::analysis::validate) fn listens_to_words(&self) -> bool {
        let mut actions = self.game.build().actions();
        actions.any(|action| action.takes_typed_words() && self.has_a_hand_in(action))
    }

    fn has_a_hand_in(&self, action: &Procedure) -> bool {
        action
            .hooks_run_by_call()
            .any(|hook| self.is_judged(hook.site))
    }

    /// The ploys that the judged rules make, and those that the tallies show to be of use.
    pub(super) fn ploys_to_try(&self, tallies: &PloyTallies) -> Ploys {
        let rules = &self.game.build().rules;
        let mut ploys = Ploys {
            judged_files: self.files.clone(),
            ..Ploys::default()
        };
        for procedure in self.game.build().actions() {
            let Some(action) = procedure.action else {
                continue;
            };
            let lifts_turn_order = procedure.bans.iter().any(|ban| {
                let mut waivers = ban.waivers.iter();
                ban.site.rule == rules.core.turn_order
                    && waivers.any(|&(site, _)| self.is_judged(site))
            });
            let is_judged_aside = procedure.role == Role::Aside && self.has_a_hand_in(procedure);
            if is_judged_aside && procedure.takes_typed_words() {
                ploys.typed_asides.push(action);
            } else if is_judged_aside || lifts_turn_order {
                ploys.kinds.push(PloyKind {
                    action,
                    is_forbidden: false,
                });
            }
        }

        for (&(kind, _), tally) in tallies {
            if tally.gainful > 0 && !ploys.kinds.contains(&kind) {
                ploys.kinds.push(kind);
            }
        }
        if !ploys.typed_asides.is_empty() {
            ploys.vocabulary = self.vocabulary();
        }
        ploys
    }
}

/// Tries every ploy of every seat, in positions from a tour of careful games.
pub fn tally_ploys(sample: &mut Sample, judged: &[FileId]) -> PloyTallies {
    let mut tallies = PloyTallies::new();
    let mut rng = Rng::for_bots(sample.series);
    let odds = if sample.plots.is_empty() {
        1
    } else {
        LATE_POSITION_ODDS
    };
    let work_limit = sample.work() + DISCOVERY_WORK;

    for step in 0..GAMES_FOR_A_PLAN * sample.tour_length() {
        if !sample.has_budget(work_limit) {
            break;
        }
        let plan = sample.tour_plan(step, PlayStyle::Careful, Conduct::Plain);
        sample.play_watched(plan, work_limit, &mut |moment| {
            if moment.round.is_thrown || !rng.one_in(odds) {
                return Ok(());
            }
            tally_position(moment, judged, &mut tallies, &mut rng)
        });
    }
    tallies
}

fn tally_position(
    moment: &mut Moment,
    judged: &[FileId],
    tallies: &mut PloyTallies,
    rng: &mut Rng,
) -> RunResult {
    let driver = &mut *moment.driver;
    // An aside that is advised is meant to pay, and careful players are about to make it.
    if driver.engine.status() != Status::Moving || driver.advised()?.is_some() {
        return Ok(());
    }

    let mut outcomes: BTreeMap<PloyKind, PositionOutcome> = BTreeMap::new();
    let seats: Vec<Seat> = driver.components().seats().collect();
    for seat in seats {
        let mut tried = Vec::new();
        for act in open_ploys(driver, seat, &|_| true, rng)? {
            let Some(kind) = PloyKind::of(&act) else {
                continue;
            };
            // One ploy of each kind will do, since the next position has another.
            if tried.contains(&kind) {
                continue;
            }
            tried.push(kind);

            let trial = try_ploy(driver, act, judged, rng);
            let is_free = trial.gain >= 0 && !trial.has_judged_write;
            let outcome = outcomes.entry(kind).or_default();
            outcome.is_gainful |= trial.gain > 0;
            outcome.is_free |= is_free;

            let tally = tallies.entry((kind, moment.round.number)).or_default();
            let mut games = Vec::new();
            if is_free {
                games.push(&mut tally.free_game);
            }
            if trial.gain > 0 {
                games.push(&mut tally.gainful_game);
            }
            for game in games {
                let acts = driver.record.acts.len() + 1;
                if game.as_ref().is_none_or(|known| acts < known.acts.len()) {
                    let longer = game.insert(driver.record.clone());
                    longer.acts.push(trial.act.clone());
                }
            }
        }
    }

    for (kind, outcome) in outcomes {
        let tally = tallies.entry((kind, moment.round.number)).or_default();
        tally.positions += 1;
        tally.gainful += usize::from(outcome.is_gainful);
        tally.free += usize::from(outcome.is_free);
    }
    Ok(())
}
