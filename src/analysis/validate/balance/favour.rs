//! Finds added rules that favour one place at the table, or go against it.
//!
//! Places are counted from whoever starts a round: the opener has place 0, and the next seat 1.

use super::shares::{CarefulRounds, MatchStage, SURE_ERRORS, Share};
use crate::analysis::validate::Case;
use crate::analysis::validate::plan::Conduct;
use crate::analysis::validate::round::SampledRound;
use crate::analysis::validate::sample::{LONG_ROUND, Sample};
use crate::analysis::validate::tables::TableSize;
use crate::model::{Problem, Word, counted};

/// How far a place's share of the wins must have moved.
#[derive(Clone, Copy)]
struct FavourThreshold {
    factor: f64,
    standard_errors: f64,
}

/// A change that is worth more games.
const SUSPECT: FavourThreshold = FavourThreshold {
    factor: 1.1,
    standard_errors: 1.4,
};
/// A change that is worth a warning.
const NOTICEABLE: FavourThreshold = FavourThreshold {
    factor: 1.2,
    standard_errors: SURE_ERRORS,
};
/// A change that needs no more games.
const GLARING: FavourThreshold = FavourThreshold {
    factor: 1.7,
    standard_errors: SURE_ERRORS,
};
/// A change that is worth a warning at a size of table that nobody has asked about. At a large
/// table, whatever shortens the round doubles the small share of whoever starts.
const GROSS: FavourThreshold = FavourThreshold {
    factor: 2.5,
    standard_errors: SURE_ERRORS,
};

/// Whatever makes play easier helps whoever starts, so their factor is this many times greater.
const HEAD_START: f64 = 1.2;
/// A share that is already large cannot grow by a large factor, so a rise of this much will do.
const LARGE_GAIN: f64 = 0.2;
/// A place that only catches up with the rest is not favoured. Its share must pass the fair one by
/// the threshold's margin, divided by this.
const FAIR_MARGIN_DIVISOR: f64 = 3.0;
/// After the first round, a place may have earned this much more than its fair share.
const EARNED_EXCESS: f64 = 0.17;
/// Any gain is paid for by the other places, so a loss must reach this power of the factor.
const LOSS_POWER: i32 = 4;

/// At most so many more batches of games are played to settle a suspicion.
const MOST_BATCHES: usize = 6;
/// A variable that holds the same place in so many deals is unlikely to do so by chance.
const DEALS_TO_NAME_A_PLACE: usize = 20;

/// A place whose share of the wins has moved.
struct ShareShift {
    place: usize,
    is_gain: bool,
    /// The difference between the two rates, which is never negative.
    size: f64,
}

impl Case<'_> {
    /// A warning if some place wins much more or less often than in the baseline.
    pub(super) fn check_favour(
        &self,
        sample: &mut Sample,
        baseline: &mut Sample,
    ) -> Option<Problem> {
        for _ in 0..MOST_BATCHES {
            if self.size == TableSize::Other || !needs_more_games(sample, baseline) {
                break;
            }
            rayon::join(|| sample.play_carefully(), || baseline.play_carefully());
        }

        let before = CarefulRounds::first(baseline);
        // What a winner has earned is no favour, unless it settles the next round too.
        let mut thresholds = vec![
            (MatchStage::FirstRound, NOTICEABLE),
            (MatchStage::LaterRounds, GLARING),
        ];
        if self.size == TableSize::Other {
            thresholds = vec![(MatchStage::FirstRound, GROSS)];
        }
        for (stage, threshold) in thresholds {
            let now = CarefulRounds::with(sample, stage, Conduct::Plain);
            let Some(place) = most_affected_place(now, before, threshold) else {
                continue;
            };
            let excess = now.wins_at(place).rate() - 1.0 / sample.seat_count() as f64;
            let is_earned =
                stage == MatchStage::LaterRounds && (0.0..EARNED_EXCESS).contains(&excess);
            if !is_earned {
                return Some(self.favour_problem(now, before, place));
            }
        }
        None
    }

    fn favour_problem(&self, now: CarefulRounds, before: CarefulRounds, place: usize) -> Problem {
        let seats = now.sample.seat_count();
        let wins_now = now.wins_at(place);
        let wins_before = before.wins_at(place);
        let is_gain = wins_now.rate() > wins_before.rate();
        let fair_share = Share {
            hits: 1.0,
            rounds: seats,
        };

        let opening = now.stage.opening_words();
        let verb = if is_gain { "favours" } else { "goes against" };
        let who = self.describe_place(now.sample, place);
        let finding = format!(
            "{opening}play {verb} {who}, who won {wins_now} of careful play, against {} before and \
             a fair share of {}",
            wins_before.percent(),
            fair_share.percent()
        );

        let holds = |sample: &Sample| {
            most_affected_place(now.in_sample(sample), before, SUSPECT) == Some(place)
        };
        let problem = self.attribute(now, &finding, &holds).warning();
        let is_typical = |round: &SampledRound| {
            let has_won = round.win_share_at(place, seats) > 0.0;
            round.is_won() && has_won == is_gain
        };
        let example = self.example_game(now, &is_typical, LONG_ROUND);
        let hint =
            "if that is not meant, make the difference smaller, or let everyone have it in turn";
        problem.hint(hint).with_replay(example)
    }

    /// What the rules call the player at a place: the name of a variable that holds them at each
    /// deal, such as "the dealer", or their seat if it is always the same one.
    pub(super) fn describe_place(&self, sample: &Sample, place: usize) -> String {
        let seat_names = self.game.seats();
        let mut driver = sample.driver.another();
        let mut variables = sample.role_sources.player_variables.clone();
        let mut seats_seen = Vec::new();

        let rounds = CarefulRounds::first(sample).iter();
        for round in rounds.take(DEALS_TO_NAME_A_PLACE) {
            if round.opener.is_none() {
                continue;
            }
            let seat = round.seat_at(place, seat_names.len());
            seats_seen.push(seat);
            let is_dealt = driver.restart(round.plan.seed).is_ok();
            debug_assert!(is_dealt, "the sample has played this deal");
            variables.retain(|&id| is_dealt && driver.word(id) == seat as Word);
        }
        seats_seen.dedup();

        if let Some(id) = variables.first() {
            let name = &self.game.build().rules.stores[id.index()].name;
            format!("the {}", name.replace('_', " "))
        } else if let [only] = seats_seen[..] {
            seat_names[only].into()
        } else if place == 0 {
            "the player who starts".into()
        } else {
            let distance = counted(place, "seat");
            format!("the player {distance} after the one who starts")
        }
    }
}

/// Whether first rounds hint at a favour, but do not yet make it plain.
fn needs_more_games(sample: &Sample, baseline: &Sample) -> bool {
    let now = CarefulRounds::first(sample);
    let before = CarefulRounds::first(baseline);
    most_affected_place(now, before, SUSPECT).is_some()
        && most_affected_place(now, before, GLARING).is_none()
}

/// Of the places that pass a threshold, the one that has gained most, or else lost most.
fn most_affected_place(
    now: CarefulRounds,
    before: CarefulRounds,
    threshold: FavourThreshold,
) -> Option<usize> {
    let places = 0..now.sample.seat_count();
    let shifts = places.filter_map(|place| shift_at(place, now, before, threshold));
    let greatest = shifts.max_by(|a, b| a.is_gain.cmp(&b.is_gain).then(a.size.total_cmp(&b.size)));
    greatest.map(|shift| shift.place)
}

/// How a place's share of the wins has moved, if that passes the threshold.
fn shift_at(
    place: usize,
    now: CarefulRounds,
    before: CarefulRounds,
    threshold: FavourThreshold,
) -> Option<ShareShift> {
    let wins_now = now.wins_at(place);
    let wins_before = before.wins_at(place);
    if !wins_now.differs_from(wins_before, threshold.standard_errors) {
        return None;
    }

    let mut factor = threshold.factor;
    if place == 0 {
        factor *= HEAD_START;
    }
    let new_rate = wins_now.rate();
    let old_rate = wins_before.rate();
    let fair_rate = 1.0 / now.sample.seat_count() as f64;

    let well_above_old = (old_rate * factor).min(old_rate + LARGE_GAIN);
    let above_fair = fair_rate * (FAIR_MARGIN_DIVISOR - 1.0 + factor) / FAIR_MARGIN_DIVISOR;
    let is_gain = new_rate > well_above_old.max(above_fair);
    let is_loss = new_rate * factor.powi(LOSS_POWER) < old_rate.min(fair_rate);
    if !is_gain && !is_loss {
        return None;
    }
    Some(ShareShift {
        place,
        is_gain,
        size: (new_rate - old_rate).abs(),
    })
}
