//! Finds rounds that can hardly be won, that drag on, that are over at once, or that are not seen
//! to end.

use super::shares::{CarefulRounds, MatchStage, SURE_ERRORS, Share};
use crate::analysis::explorer::PlayStyle;
use crate::analysis::validate::Case;
use crate::analysis::validate::plan::Conduct;
use crate::analysis::validate::round::SampledRound;
use crate::analysis::validate::sample::{LONG_ROUND, Sample, longest_round};
use crate::analysis::validate::tables::TableSize;
use crate::model::{Problem, counted, grouped, limits};

/// Rounds can hardly be won once wins are this many times rarer than they were.
const HARDLY_WON_FACTOR: f64 = 4.0;
/// A match has many narrow stages, so a few rounds of one of them may well all go unwon by luck.
const FEWEST_LATE_ROUNDS: usize = 10;

/// This share of unfinished rounds, or a rise of as much, is enough for players to notice.
const UNFINISHED_SHARE: f64 = 0.1;
/// Fewer unfinished rounds than this may be bad luck, however small the sample is.
const FEWEST_DRAGGING_ROUNDS: f64 = 3.0;
/// Play drags once the median round is more than this many times as long as it was.
const DRAGGING_FACTOR: usize = 6;
/// Rules that each add a little soon add up, so a bot's may not make the median longer than this.
const LONGEST_ROUND_FOR_BOTS: usize = 80;
/// A median of fewer rounds than this means little.
const FEWEST_ROUNDS_FOR_MEDIAN: usize = 10;
/// Shorter rounds are taken to have had this many moves, since a few times as many is no burden.
const SHORT_ROUND: usize = 10;

/// A round is hardly played once its median is under so many moves for each player.
const BRIEF_LAPS: usize = 2;
/// It must also be this many times shorter than it was.
const BREVITY_FACTOR: usize = 5;

/// So many random rounds are enough to tell whether a game ends when careful players cannot end it.
const RANDOM_ROUNDS: usize = 40;
/// The most work that is spent on those random rounds, each of which may be very long.
const RANDOM_WORK: u64 = 60_000_000;
/// A single unfinished random round may be bad luck.
const FEWEST_ENDLESS_ROUNDS: f64 = 2.0;

/// So many acts of an overlong round are shown, which is enough to see the added rule at work.
const DRAGGING_ACTS_SHOWN: usize = 40;
/// So many acts of a game with no ending are shown, which is enough to see how play goes.
const ENDLESS_ACTS_SHOWN: usize = 20;

impl Case<'_> {
    /// An error if added rules have made wins far rarer.
    pub(super) fn check_hardly_won(
        &self,
        now: CarefulRounds,
        before: CarefulRounds,
    ) -> Option<Problem> {
        if !is_hardly_won(now, before) || is_hardly_won(now.in_sample(before.sample), before) {
            return None;
        }
        let opening = now.stage.opening_words();
        let won_now = now.share(SampledRound::is_won);
        let won_before = before.share(SampledRound::is_won).percent();
        let other_rounds = WinlessRounds::describe(now);
        let finding = format!(
            "{opening}a round can hardly be won any more: careful players won {won_now}, against \
             {won_before} before; {}",
            other_rounds.evidence
        );

        let holds = |sample: &Sample| is_hardly_won(now.in_sample(sample), before);
        let problem = self.attribute(now, &finding, &holds);
        let example = self.example_game(now, &|round| !round.is_won(), other_rounds.acts_shown);
        let problem = problem.hint(other_rounds.hint).with_replay(example);
        // Players can do without a ploy that spoils every round, and without a size of table.
        if now.conduct != Conduct::Plain || self.size == TableSize::Other {
            return Some(problem.warning());
        }
        Some(problem)
    }

    /// A warning if added rules have made rounds far longer.
    pub(super) fn check_dragging(
        &self,
        now: CarefulRounds,
        before: CarefulRounds,
    ) -> Option<Problem> {
        let longest_for_bots = usual_length(now, before).max(LONGEST_ROUND_FOR_BOTS);
        let is_too_long_for_bots = self.is_screening && now.median_length() > longest_for_bots;
        let drags = is_too_long_for_bots || is_dragging(now, before);
        // Rounds with ploys are given up too soon to tell.
        if now.conduct != Conduct::Plain || !drags {
            return None;
        }
        // A large table makes many a sound rule slow, and nobody has asked about one.
        if self.size == TableSize::Other || is_dragging(now.in_sample(before.sample), before) {
            return None;
        }
        let opening = now.stage.opening_words();
        let unfinished = now.share(SampledRound::is_unfinished);
        let median_now = counted(now.median_length(), "move");
        let median_before = usual_length(now, before);
        let mut finding = format!(
            "{opening}play drags on: the median round of careful play had {median_now}, against \
             {median_before} before"
        );
        if unfinished.hits > 0.0 {
            let limit = grouped(LONG_ROUND as u64);
            finding += &format!(", and {unfinished} were unfinished after {limit}");
        }

        let holds = |sample: &Sample| is_dragging(now.in_sample(sample), before);
        let problem = self.attribute(now, &finding, &holds).warning();
        let is_overlong = |round: &SampledRound| {
            round.length > DRAGGING_FACTOR * median_before || round.is_unfinished()
        };
        let example = self.example_game(now, &is_overlong, DRAGGING_ACTS_SHOWN);
        let hint = "make a win easier to reach, or add an ending";
        Some(problem.hint(hint).with_replay(example))
    }

    /// A warning if added rules have made rounds so short that they are hardly played.
    pub(super) fn check_brevity(
        &self,
        now: CarefulRounds,
        before: CarefulRounds,
    ) -> Option<Problem> {
        let holds = |sample: &Sample| is_brief(now.in_sample(sample), before);
        if !is_brief(now, before) || holds(before.sample) {
            return None;
        }
        let opening = now.stage.opening_words();
        let median_now = now.median_length();
        let finding = format!(
            "{opening}a round is over almost at once: in careful play the median was {}, against \
             {} before",
            counted(median_now, "move"),
            before.median_length()
        );
        let is_typical = |round: &SampledRound| round.length == median_now;
        let example = self.example_game(now, &is_typical, LONG_ROUND);
        let problem = self.attribute(now, &finding, &holds).warning();
        let hint = "make a win take longer, so that it is not left to luck";
        Some(problem.hint(hint).with_replay(example))
    }

    /// For a game on its own, finds rounds that go on for ever however they are played. That is an
    /// error if no round at all has ended, and otherwise a warning.
    pub(super) fn check_rounds_end(&self, sample: &mut Sample) -> Option<Problem> {
        let careful = unfinished_share(sample, PlayStyle::Careful);
        if careful.rate() < UNFINISHED_SHARE {
            return None;
        }

        // Careful players may only be going round in circles, which random ones would break out of.
        let work_limit = sample.work() + RANDOM_WORK;
        let mut random = unfinished_share(sample, PlayStyle::Random);
        while random.rounds < RANDOM_ROUNDS && sample.has_budget(work_limit) {
            sample.play_game(PlayStyle::Random, 1);
            random = unfinished_share(sample, PlayStyle::Random);
        }
        if random.hits < FEWEST_ENDLESS_ROUNDS || random.rate() < UNFINISHED_SHARE {
            return None;
        }

        let random_limit = grouped(limits::BOT_MOVES as u64);
        let careful_limit = grouped(LONG_ROUND as u64);
        let evidence = format!(
            "{random} of random play were unfinished after {random_limit} moves, and {careful} of \
             careful play after {careful_limit}"
        );
        let problem = if sample.has_finished_round() {
            let message = format!("play does not always end: {evidence}");
            Problem::at(self.headline(), message).warning()
        } else {
            Problem::at(
                self.headline(),
                format!("no round came to an end: {evidence}"),
            )
        };

        let rounds = CarefulRounds::first(sample);
        let example = self.example_game(rounds, &SampledRound::is_unfinished, ENDLESS_ACTS_SHOWN);
        let hint = "add an ending, such as `when repeats >= 3 { win nobody }`";
        Some(problem.hint(hint).with_replay(example))
    }
}

/// What to say of the rounds that nobody won, by whether most were unfinished or drawn.
struct WinlessRounds {
    evidence: String,
    hint: &'static str,
    /// How many acts of such a round the example needs.
    acts_shown: usize,
}

impl WinlessRounds {
    fn describe(rounds: CarefulRounds) -> WinlessRounds {
        let unfinished = rounds.share(SampledRound::is_unfinished);
        let drawn = rounds.share(SampledRound::is_drawn);
        if drawn.hits > unfinished.hits {
            return WinlessRounds {
                evidence: format!("{} ended with no winner", drawn.percent()),
                hint: "see how the game below ends, and make that rarer",
                acts_shown: LONG_ROUND,
            };
        }

        let share = unfinished.percent();
        let limit = grouped(rounds.iter().next().map_or(LONG_ROUND, longest_round) as u64);
        WinlessRounds {
            evidence: format!("in {share}, play was unfinished after {limit} moves"),
            hint: "play reaches a state that it cannot leave: add a way out, or make the rule \
                   apply less often",
            acts_shown: DRAGGING_ACTS_SHOWN,
        }
    }
}

fn is_hardly_won(now: CarefulRounds, before: CarefulRounds) -> bool {
    let won_now = now.share(SampledRound::is_won);
    let won_before = before.share(SampledRound::is_won);
    let has_enough = won_now.rounds >= FEWEST_LATE_ROUNDS || MatchStage::BROAD.contains(&now.stage);
    has_enough
        && won_now.rate() < won_before.rate() / HARDLY_WON_FACTOR
        && won_now.differs_from(won_before, SURE_ERRORS)
}

fn is_dragging(now: CarefulRounds, before: CarefulRounds) -> bool {
    let unfinished_now = now.share(SampledRound::is_unfinished);
    let unfinished_before = before.share(SampledRound::is_unfinished);
    let ends_less_often = unfinished_now.hits >= FEWEST_DRAGGING_ROUNDS
        && unfinished_now.rate() >= unfinished_before.rate() + UNFINISHED_SHARE
        && unfinished_now.differs_from(unfinished_before, SURE_ERRORS);
    if ends_less_often {
        return true;
    }

    unfinished_now.rounds >= FEWEST_ROUNDS_FOR_MEDIAN
        && now.median_length() > DRAGGING_FACTOR * usual_length(now, before).max(SHORT_ROUND)
}

/// How long such a round was before. An older rule may have made the first round a short one.
fn usual_length(now: CarefulRounds, before: CarefulRounds) -> usize {
    let at_that_stage = now.in_sample(before.sample).median_length();
    at_that_stage.max(before.median_length())
}

fn is_brief(now: CarefulRounds, before: CarefulRounds) -> bool {
    // A leader who is far ahead may have earned a quick win.
    if matches!(now.stage, MatchStage::Ahead { .. }) {
        return false;
    }
    let median = now.median_length();
    now.iter().count() >= FEWEST_ROUNDS_FOR_MEDIAN
        && median < BRIEF_LAPS * now.sample.seat_count()
        && median * BREVITY_FACTOR < before.median_length()
}

/// The share of the rounds in one style, at any stage, that were given up.
fn unfinished_share(sample: &Sample, style: PlayStyle) -> Share {
    let mut share = Share::default();
    for round in &sample.rounds {
        if round.plan.style == style && round.plan.plot.is_none() {
            share.add(f64::from(round.is_unfinished()));
        }
    }
    share
}
