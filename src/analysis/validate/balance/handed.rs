//! Finds rounds that are all but handed to one role, or that everybody wins.

use super::shares::{CarefulRounds, FEWEST_ROUNDS_OF_A_STAGE, MatchStage, Share};
use crate::analysis::validate::Case;
use crate::analysis::validate::plan::Conduct;
use crate::analysis::validate::roles::TableRole;
use crate::analysis::validate::round::SampledRound;
use crate::analysis::validate::sample::{LONG_ROUND, Sample};
use crate::model::{Bits, Problem};

/// A round is handed to a player once the rest together win less than this part of their due.
const RIVALS_PART: f64 = 1.0 / 3.0;
/// A head start that a long lead has earned may be large, so there the rest must win still less.
const RIVALS_PART_WHEN_BEHIND: f64 = 0.1;
/// It must be sure that the rest win less than this many times that part.
const SURE_MARGIN: f64 = 2.0;
/// One late round favours a role if the rest surely win less than this part of their due.
const RIVALS_PART_IF_FAVOURED: f64 = 0.8;
/// Where wins are shared, a role must also be among the winners this many times as often as the
/// average of the other players.
const SHARED_WINS_FACTOR: f64 = 2.0;
/// A role that won nearly as often without the judged rules owes nothing to them.
const LEAST_RISE: f64 = 0.2;
/// A win that everybody shares may be a rare treat, but not this share of all wins.
const USUALLY_SHARED: f64 = 0.5;

/// A stage that looks favoured gets more games in batches of so many.
const CONFIRMING_GAMES: usize = 40;
/// It gets at most so many batches, which is enough to be sure of a round that is handed over.
const CONFIRMING_BATCHES: usize = 4;
/// Those games stop early after this much work, for all the stages together.
const CONFIRMING_WORK: u64 = 80_000_000;

/// The role that has won most often in some rounds.
struct BestRole {
    role: TableRole,
    wins: Share,
}

impl CarefulRounds<'_> {
    /// Whether a player who has won this share of these rounds is all but handed them.
    pub fn is_handed(self, wins: Share) -> bool {
        let part = self.rivals_part();
        wins.rate() > self.rate_leaving(part)
            && wins.is_surely_above(self.rate_leaving(SURE_MARGIN * part))
    }

    fn rivals_part(self) -> f64 {
        match self.stage {
            MatchStage::Ahead { .. } => RIVALS_PART_WHEN_BEHIND,
            _ => RIVALS_PART,
        }
    }

    /// The rate of wins that leaves the other players this part of their fair share.
    pub fn rate_leaving(self, part: f64) -> f64 {
        let rivals_share = 1.0 - 1.0 / self.sample.seat_count() as f64;
        1.0 - part * rivals_share
    }

    /// Of roles that have won equally often, the one that is easiest to name is taken.
    fn best_role(self) -> Option<BestRole> {
        let seats = self.sample.seat_count();
        let won_rounds: Vec<_> = self.iter().filter(|round| round.is_won()).collect();
        let mut best: Option<BestRole> = None;
        let mut roles = self.sample.role_sources.roles(seats);
        if matches!(self.stage, MatchStage::Ahead { .. }) {
            roles.sort_by_key(|&role| role != TableRole::Leader);
        }
        for role in roles {
            let mut wins = Share::default();
            let mut rivals_wins = 0.0;
            for round in &won_rounds {
                let Some(seat) = role.holder(round, seats) else {
                    continue;
                };
                let victors = round.victors.unwrap_or(Bits::EMPTY);
                wins.add(f64::from(round.is_won_by(seat)));
                rivals_wins += f64::from(victors.without(seat.word()).count());
            }

            let stands_out = wins.hits * (seats - 1) as f64 > SHARED_WINS_FACTOR * rivals_wins;
            // A role that few rounds have may win them all by luck, so it is the count that
            // decides.
            let excess = |wins: Share| wins.hits - self.rate_leaving(1.0) * wins.rounds as f64;
            if stands_out
                && best
                    .as_ref()
                    .is_none_or(|best| excess(wins) > excess(best.wins))
            {
                best = Some(BestRole { role, wins });
            }
        }
        best
    }

    fn best_rate(self) -> f64 {
        self.best_role().map_or(0.0, |best| best.wins.rate())
    }

    fn looks_favoured(self) -> bool {
        self.best_rate() > self.rate_leaving(self.suspicious_part())
    }

    fn suspicious_part(self) -> f64 {
        match self.stage {
            MatchStage::Ahead { .. } => SURE_MARGIN * RIVALS_PART_WHEN_BEHIND,
            _ => RIVALS_PART_IF_FAVOURED,
        }
    }

    /// The share of the won rounds that every seat won.
    fn won_by_all(self) -> Share {
        let seats = self.sample.seat_count();
        let mut share = Share::default();
        for round in self.iter().filter(|round| round.is_won()) {
            share.add(f64::from(is_won_by_all(round, seats)));
        }
        share
    }
}

impl Sample {
    /// Plays more games of the late stages in which some role looks favoured, the likeliest first,
    /// until one of them is surely handed to it.
    pub fn confirm_favours(&mut self, conduct: Conduct) {
        let mut stages = self.stages(conduct);
        stages.retain(|stage| !MatchStage::BROAD.contains(stage));
        let rate = |stage| CarefulRounds::with(self, stage, conduct).best_rate();
        stages.sort_by(|&a, &b| rate(b).total_cmp(&rate(a)));

        let work_limit = self.work() + CONFIRMING_WORK;
        for stage in stages {
            for _ in 0..CONFIRMING_BATCHES {
                let rounds = CarefulRounds::with(self, stage, conduct);
                if rounds
                    .best_role()
                    .is_some_and(|best| rounds.is_handed(best.wins))
                {
                    return;
                }
                if !rounds.looks_favoured() {
                    break;
                }
                // The plans that have led to the stage will again, each as often as it has.
                let plans: Vec<_> = rounds.iter().map(SampledRound::plan_up_to_here).collect();
                let work_left = work_limit.saturating_sub(self.work());
                self.play_batch(CONFIRMING_GAMES, work_left, |_, step| {
                    plans[step % plans.len()]
                });
            }
        }
    }
}

impl Case<'_> {
    /// An error if some role nearly always wins.
    pub(super) fn check_handed(
        &self,
        now: CarefulRounds,
        before: CarefulRounds,
    ) -> Option<Problem> {
        let best = now.best_role()?;
        if !now.is_handed(best.wins) {
            return None;
        }
        let problem = self.role_problem(now, before, &best, "the round is all but handed to")?;
        let hint = "a rule must leave everyone a chance: let it apply to all players alike, or \
                    make it a small help";
        Some(self.gravely(problem.hint(hint)))
    }

    /// A warning if one late round favours some role, though the scores are about level.
    pub(super) fn check_late_favour(
        &self,
        now: CarefulRounds,
        before: CarefulRounds,
    ) -> Option<Problem> {
        let is_late = matches!(now.stage, MatchStage::Level(_));
        // Plain play has a finer test of its own for the broad stages.
        let is_with_ploys = now.stage == MatchStage::FirstRound && now.conduct != Conduct::Plain;
        if !is_late && !is_with_ploys {
            return None;
        }
        let best = now.best_role()?;
        if !best
            .wins
            .is_surely_above(now.rate_leaving(RIVALS_PART_IF_FAVOURED))
        {
            return None;
        }
        let problem = self.role_problem(now, before, &best, "play favours")?;
        let hint = "if that is not meant, make the difference smaller";
        Some(problem.hint(hint).warning())
    }

    /// Says how much a role has won, unless some role won nearly as much before.
    fn role_problem(
        &self,
        now: CarefulRounds,
        before: CarefulRounds,
        best: &BestRole,
        verdict: &str,
    ) -> Option<Problem> {
        let is_as_high = |rounds: CarefulRounds| {
            let wins = rounds.best_role().map(|old| old.wins).unwrap_or_default();
            wins.rounds >= FEWEST_ROUNDS_OF_A_STAGE
                && rounds.looks_favoured()
                && wins.rate() + LEAST_RISE > best.wins.rate()
        };
        if is_as_high(before) || is_as_high(now.in_sample(before.sample)) {
            return None;
        }

        let opening = now.stage.opening_words();
        let who = self.describe_role(now.sample, best.role);
        let finding = format!(
            "{opening}{verdict} {who}, who won {} of careful play",
            best.wins
        );
        let holds = |sample: &Sample| is_as_high(now.in_sample(sample));
        let problem = self.attribute(now, &finding, &holds);

        let seats = now.sample.seat_count();
        let is_typical = |round: &SampledRound| {
            let holder = best.role.holder(round, seats);
            holder.is_some_and(|seat| round.is_won_by(seat))
        };
        Some(problem.with_replay(self.example_game(now, &is_typical, LONG_ROUND)))
    }

    /// An error if a round that anybody wins is usually won by everybody.
    pub(super) fn check_won_by_all(
        &self,
        now: CarefulRounds,
        before: CarefulRounds,
    ) -> Option<Problem> {
        let seats = now.sample.seat_count();
        let holds = |sample: &Sample| now.in_sample(sample).won_by_all().rate() >= USUALLY_SHARED;
        let shared = now.won_by_all();
        if seats < 2 || !shared.is_surely_above(USUALLY_SHARED) || holds(before.sample) {
            return None;
        }

        let opening = now.stage.opening_words();
        let finding = format!(
            "{opening}everybody wins together, so that nobody can catch up (in {shared} that were \
             won)"
        );
        let is_shared = |round: &SampledRound| is_won_by_all(round, seats);
        let example = self.example_game(now, &is_shared, LONG_ROUND);
        let problem = self.attribute(now, &finding, &holds).with_replay(example);
        Some(self.gravely(problem.hint("let somebody lose, or share a win only now and then")))
    }

    /// What a finding calls whoever has a role.
    pub(in crate::analysis::validate) fn describe_role(
        &self,
        sample: &Sample,
        role: TableRole,
    ) -> String {
        match role {
            TableRole::Variable(index) => {
                let id = sample.role_sources.player_variables[index];
                let name = &self.game.build().rules.stores[id.index()].name;
                format!("the {}", name.replace('_', " "))
            }
            TableRole::LastWinner => "the winner of the round before".into(),
            TableRole::Leader => "the leader".into(),
            TableRole::Place(place) => self.describe_place(sample, place),
        }
    }
}

fn is_won_by_all(round: &SampledRound, seats: usize) -> bool {
    round
        .victors
        .is_some_and(|victors| victors.count() as usize == seats)
}
