//! Finds a way to win that takes no play at all, and a seat that has no way to win.

use super::shares::{CarefulRounds, MatchStage, Share};
use crate::analysis::conditions::rule_conditions;
use crate::analysis::explorer::PlayStyle;
use crate::analysis::validate::Case;
use crate::analysis::validate::plan::{Conduct, GamePlan, Plot, PlotShape};
use crate::analysis::validate::round::SampledRound;
use crate::analysis::validate::sample::{LONG_ROUND, Sample};
use crate::model::{ActionId, Problem, Seat, Span, counted};
use crate::types::Role;

/// Each action that takes no choice costs a batch of games, so only the oldest so many are tried.
const MOST_IDLE_ACTIONS: usize = 3;
/// So many games show whether a player wins most of them.
const IDLING_GAMES: usize = 50;
/// After so many games with no win at all, the rest are not played.
const HOPELESS_GAMES: usize = 8;
/// The games of one action stop early after this much work.
const IDLING_WORK: u64 = 5_000_000;
/// Idling pays if the other players surely win less than this part of their due.
const RIVALS_PART: f64 = 0.75;

/// A seat that has won none of so many won rounds is not just unlucky.
const FEWEST_WON_ROUNDS: usize = 100;
/// The work that is spent on letting such a seat win.
const THROWING_WORK: u64 = 30_000_000;

impl Case<'_> {
    /// A warning if a player who only ever takes one action, with nothing to choose, mostly wins.
    pub(super) fn check_idlers(
        &self,
        sample: &mut Sample,
        baseline: &mut Sample,
    ) -> Option<Problem> {
        for (action, name) in idle_actions(sample).into_iter().take(MOST_IDLE_ACTIONS) {
            let Some(wins) = idlers_wins(sample, action) else {
                continue;
            };
            let mut old_actions = idle_actions(baseline).into_iter();
            if let Some((old_action, _)) = old_actions.find(|(_, old_name)| *old_name == name)
                && idlers_wins(baseline, old_action).is_some()
            {
                continue;
            }

            let seats = sample.seat_count();
            let rounds =
                CarefulRounds::with(sample, MatchStage::FirstRound, Conduct::Idler(action));
            let is_won = |round: &SampledRound| round.is_won_by(round.plan.lone_seat(seats));
            let example = self.example_game(rounds, &is_won, LONG_ROUND);
            let message = format!(
                "a player who does nothing but `{name}` mostly wins: one did in {wins} against \
                 careful players"
            );
            let problem = Problem::at(self.headline(), message).with_replay(example);
            return Some(
                problem
                    .hint("make that way to win longer, or take it out")
                    .warning(),
            );
        }
        None
    }

    /// For a game on its own, a warning if one seat never wins, even when the others let it.
    pub(super) fn check_every_seat_wins(&self, sample: &mut Sample) -> Option<Problem> {
        let won_rounds = sample.rounds.iter().filter(|round| round.is_won()).count();
        if won_rounds < FEWEST_WON_ROUNDS {
            return None;
        }
        let plot = Plot {
            thrown_rounds: 1,
            shape: PlotShape::Runaway,
        };
        let plan = GamePlan {
            plot: Some(plot),
            ..GamePlan::new(PlayStyle::Careful, 1)
        };
        let work_limit = sample.work() + THROWING_WORK;
        while winless_seat(sample).is_some() && sample.has_budget(work_limit) {
            sample.play_watched(plan, work_limit, &mut |_| Ok(()));
        }

        let seat = winless_seat(sample)?;
        let name = sample.driver.components().seat_name(seat);
        let rounds = counted(sample.rounds.len(), "round");
        let message = format!(
            "{name} can never win: {name} won none of {rounds}, even when the others tried to lose"
        );
        let hint = "see whether each way to win is written for every seat: a cell such as `a6` is \
                    the same for all, while `row(6)` is as `me` sees it";
        let example = self.example_game(
            CarefulRounds::first(sample),
            &SampledRound::is_won,
            LONG_ROUND,
        );
        let problem = Problem::at(self.headline_of_endings(), message).hint(hint);
        Some(problem.warning().with_replay(example))
    }

    /// The first judged line that ends a round, or else the newest judged rule.
    fn headline_of_endings(&self) -> Option<Span> {
        let conditions = rule_conditions(&self.game.build().rules);
        let mut endings = conditions.iter().filter(|condition| condition.ends_round);
        match endings.find(|ending| self.is_judged(ending.site)) {
            Some(ending) => Some(ending.site.span),
            None => self.headline(),
        }
    }
}

/// The actions that have been legal and leave nothing to choose, with their names.
fn idle_actions(sample: &Sample) -> Vec<(ActionId, String)> {
    let mut actions = Vec::new();
    for procedure in sample.driver.build.actions() {
        if let Some(action) = procedure.action
            && procedure.role == Role::Action
            && procedure.picked().next().is_none()
            && sample.monitor.legal_actions.contains(&action)
        {
            actions.push((action, procedure.name.clone()));
        }
    }
    actions
}

/// How often a player wins who takes an action whenever they can, if that is most of the time.
fn idlers_wins(sample: &mut Sample, action: ActionId) -> Option<Share> {
    let seats = sample.seat_count();
    let conduct = Conduct::Idler(action);
    let work_limit = sample.work() + IDLING_WORK;
    let mut wins = Share::default();
    for game in 0..IDLING_GAMES {
        let is_hopeless = game >= HOPELESS_GAMES && wins.hits == 0.0;
        if is_hopeless || !sample.has_budget(work_limit) {
            break;
        }
        let plan = GamePlan {
            conduct,
            ..GamePlan::new(PlayStyle::Careful, 1)
        };
        sample.play_watched(plan, work_limit, &mut |_| Ok(()));
        let rounds = CarefulRounds::with(sample, MatchStage::FirstRound, conduct);
        wins = rounds.share(|round| round.is_won_alone_by(round.plan.lone_seat(seats)));
    }

    let bound = CarefulRounds::first(sample).rate_leaving(RIVALS_PART);
    if !wins.is_surely_above(bound) {
        return None;
    }
    Some(wins)
}

fn winless_seat(sample: &Sample) -> Option<Seat> {
    let mut seats = sample.driver.components().seats();
    seats.find(|&seat| !sample.rounds.iter().any(|round| round.is_won_by(seat)))
}
