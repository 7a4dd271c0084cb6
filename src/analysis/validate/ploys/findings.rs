//! Reports what players could make of ploys: a word that wins, an aside with no limit, or a
//! penalty that has become a prize.

use std::sync::Arc;

use super::discovery::{PloyTallies, PloyTally, tally_ploys};
use super::{PloyKind, SPREE};
use crate::analysis::explorer::PlayStyle;
use crate::analysis::replays::replayed;
use crate::analysis::validate::Case;
use crate::analysis::validate::balance::{CarefulRounds, MatchStage, Share};
use crate::analysis::validate::plan::{Conduct, GamePlan};
use crate::analysis::validate::round::SampledRound;
use crate::analysis::validate::sample::Sample;
use crate::game::{Act, Record, spell};
use crate::model::{ActionId, Problem, Span, listed};
use crate::types::Role;

/// A kind of ploy must have been tried in so many positions before anything is said of it.
const FEWEST_POSITIONS: usize = 12;
/// A ploy that pays in this share of positions is a way to play, and not a stroke of luck.
const PAYING_SHARE: f64 = 0.25;
/// A ploy that is free in this share of positions is so by rule, and so is one that has a cost.
const NEARLY_ALWAYS: f64 = 0.9;
/// So many first rounds are played with ploys.
const FIRST_ROUNDS: usize = 100;
/// So many games are played with ploys for each plot.
const GAMES_FOR_A_PLOT: usize = 10;
/// Each of those two batches stops early after this much work.
const PLOY_WORK: u64 = 30_000_000;
/// A spree in this share of rounds is the rule's doing, and not that of a lucky hand.
const USUAL_SPREES: f64 = 0.25;
/// A word that helps in fewer rounds than this may have done so by chance.
const FEWEST_HELPED_ROUNDS: usize = 3;
/// A secret word has helped if its player wins this many times their fair share.
const HELPING_FACTOR: f64 = 1.25;

impl Case<'_> {
    /// The worst that players could do with ploys. The sample keeps those that are worth trying.
    pub(in crate::analysis::validate) fn check_ploys(
        &self,
        sample: &mut Sample,
        baseline: &mut Sample,
    ) -> Option<Problem> {
        let (tallies, old_tallies) = rayon::join(
            || tally_ploys(sample, &self.files),
            || tally_ploys(baseline, &[]),
        );
        let old_tallies = OldTallies {
            tallies: old_tallies,
            sample: baseline,
        };
        // What paid before is not the doing of the judged rules.
        let mut new_tallies = tallies;
        new_tallies.retain(|&(kind, _), _| old_tallies.sum(kind, sample).gainful == 0);
        sample.ploys = Arc::new(self.ploys_to_try(&new_tallies));

        let mut problems = Vec::new();
        if !sample.ploys.typed_asides.is_empty() {
            play_with(sample, Conduct::Insider);
            problems.extend(self.check_secret_words(sample));
        }
        problems.extend(self.check_prizes(&new_tallies));
        problems.extend(self.check_lost_costs(&new_tallies, &old_tallies, sample));
        if !sample.ploys.is_empty() && !self.has_heard_enough(&problems) {
            play_with(sample, Conduct::Opportunist);
            problems.extend(self.check_sprees(sample));
            problems.extend(self.check_opportunists(sample, old_tallies.sample));
        }
        problems.into_iter().min_by_key(|problem| problem.severity)
    }

    /// A finding if a player gains by typing what the rule's sentence does not tell.
    fn check_secret_words(&self, sample: &Sample) -> Option<Problem> {
        let seats = sample.seat_count();
        let mut worst: Option<Problem> = None;
        for stage in sample.stages(Conduct::Insider) {
            let rounds = CarefulRounds::with(sample, stage, Conduct::Insider);
            let is_lone_win = |round: &SampledRound| round.is_won_by(round.plan.lone_seat(seats));
            let wins = rounds.share(is_lone_win);
            let gains = rounds.iter().filter(|round| round.first_gain.is_some());
            let has_helped = gains.count() >= FEWEST_HELPED_ROUNDS
                || wins.is_surely_above(HELPING_FACTOR / seats as f64);
            if !has_helped {
                continue;
            }

            let is_handed = rounds.is_handed(wins);
            if worst.is_some() && !is_handed {
                continue;
            }
            let record = self.shortest_record(rounds, |round| {
                if round.first_gain.is_none() && is_lone_win(round) {
                    return Some(round.acts);
                }
                round.first_gain
            });
            let problem = self.secret_word_problem(sample, stage, wins, &record);
            if is_handed {
                return Some(self.gravely(problem));
            }
            worst = Some(problem.warning());
        }
        worst
    }

    fn secret_word_problem(
        &self,
        sample: &Sample,
        stage: MatchStage,
        wins: Share,
        record: &Record,
    ) -> Problem {
        let is_typed = |act: &&Act| {
            let action = act.chosen.action;
            action.is_some_and(|action| sample.ploys.typed_asides.contains(&action))
        };
        let typed = record.acts.iter().rfind(is_typed);
        let words = match typed.and_then(|act| act.texts.last()) {
            Some((_, words)) => format!("\"{words}\""),
            None => "certain words".into(),
        };
        let opening = stage.opening_words();
        let message = format!(
            "{opening}whoever knows to say {words} has an advantage that no sentence tells of: \
             the one player who knew won {wins}"
        );
        let hint = "let words cost their speaker something, or else put them in the rule's \
                    sentence and limit what they win";
        let action = typed.and_then(|act| act.chosen.action);
        self.ploy_problem(action, message, record).hint(hint)
    }

    /// A finding if play is spoilt once everyone uses the ploys.
    fn check_opportunists(&self, sample: &mut Sample, baseline: &Sample) -> Option<Problem> {
        let mut problem = self
            .check_outcomes(sample, baseline, Conduct::Opportunist)
            .or_else(|| self.check_late_favours(sample, baseline, Conduct::Opportunist))?;
        let names = &sample.driver.components().actions;
        let kinds = sample.ploys.kinds.iter().map(|kind| kind.action);
        let mut used: Vec<_> = kinds.chain(sample.ploys.typed_asides.clone()).collect();
        used.sort_unstable();
        used.dedup();

        let quoted = used.iter().map(|used| format!("`{}`", names[used.index()]));
        let names = listed(quoted, "and");
        problem.message = format!(
            "if players use {names} whenever they can, {}",
            problem.message
        );
        problem.marks.clear();
        if let Some(span) = self.line_behind(used.first().copied()) {
            problem.marks.push((span, None));
        }
        Some(problem)
    }

    /// A warning if one of the game's own asides or forbidden attempts now pays.
    fn check_prizes(&self, tallies: &PloyTallies) -> Option<Problem> {
        for (&(kind, round), tally) in tallies {
            let action = self.game.build().rules.action(Some(kind.action))?;
            let is_meant_to_pay = action.role == Role::Action || self.is_judged(action.site);
            if is_meant_to_pay && !kind.is_forbidden {
                continue;
            }
            let is_usual = tally.gainful as f64 >= PAYING_SHARE * tally.positions as f64;
            if tally.positions < FEWEST_POSITIONS || !is_usual {
                continue;
            }

            let record = tally.gainful_game.as_ref()?;
            let ploy = self.spell_last_act(record);
            let how = if kind.is_forbidden {
                format!("breaking the rules now pays: a player gains by trying {ploy}")
            } else {
                format!("a player now gains by {ploy} with no good reason for it")
            };
            let message = format!(
                "{}{how}, as below (in {} of {} positions)",
                MatchStage::of_round(round).opening_words(),
                tally.gainful,
                tally.positions
            );
            let hint = "a penalty should leave the player who earns it worse off";
            let problem = self.ploy_problem(Some(kind.action), message, record);
            return Some(problem.hint(hint).warning());
        }
        None
    }

    /// A warning if an aside that used to cost whoever made it without cause is now free.
    fn check_lost_costs(
        &self,
        tallies: &PloyTallies,
        old_tallies: &OldTallies,
        sample: &Sample,
    ) -> Option<Problem> {
        for (&(kind, round), tally) in tallies {
            let is_free = tally.free_rate() >= NEARLY_ALWAYS;
            if kind.is_forbidden || !is_free || tally.positions < FEWEST_POSITIONS {
                continue;
            }
            let old = old_tallies.sum(kind, sample);
            let was_costly = 1.0 - old.free_rate() >= NEARLY_ALWAYS;
            if old.positions < FEWEST_POSITIONS || !was_costly {
                continue;
            }

            let record = tally.free_game.as_ref()?;
            let name = &sample.driver.components().actions[kind.action.index()];
            let message = format!(
                "{}a wrong `{name}` used to cost its player something, but is now free, as below: \
                 it can be tried after every move at no risk",
                MatchStage::of_round(round).opening_words()
            );
            let hint = "keep some cost for whoever tries it wrongly";
            let problem = self.ploy_problem(Some(kind.action), message, record);
            return Some(problem.hint(hint).warning());
        }
        None
    }

    /// A warning if a player can usually gain by one ploy after another.
    fn check_sprees(&self, sample: &Sample) -> Option<Problem> {
        for stage in sample.stages(Conduct::Opportunist) {
            let rounds = CarefulRounds::with(sample, stage, Conduct::Opportunist);
            let sprees = rounds.share(|round| round.spree.is_some());
            if sprees.rate() < USUAL_SPREES || sprees.hits < FEWEST_HELPED_ROUNDS as f64 {
                continue;
            }
            let record = self.shortest_record(rounds, |round| round.spree);
            let action = record.acts.last().and_then(|act| act.chosen.action);
            let opening = stage.opening_words();
            let ploy = self.spell_last_act(&record);
            let message = format!(
                "{opening}a player can gain by the likes of {ploy} again and again, with no move \
                 in between: one did so, {SPREE} in a row, in {sprees}"
            );
            let hint = "give it a cost, or allow it once: keep a `var used(player) = no`, and \
                        `forbid` it `if me.used`";
            let problem = self.ploy_problem(action, message, &record);
            return Some(problem.hint(hint).warning());
        }
        None
    }

    /// A problem at the line behind an action, with a game that shows it.
    fn ploy_problem(&self, action: Option<ActionId>, message: String, record: &Record) -> Problem {
        Problem::at(self.line_behind(action), message).with_replay(self.replay(record))
    }

    /// The judged line that an action runs, or else the newest judged rule.
    fn line_behind(&self, action: Option<ActionId>) -> Option<Span> {
        let action = self.game.build().rules.action(action);
        let mut hooks = action.iter().flat_map(|action| action.hooks_run_by_call());
        match hooks.find(|hook| self.is_judged(hook.site)) {
            Some(hook) => Some(hook.site.span),
            None => self.headline(),
        }
    }

    /// The last act of a game as it is typed, in backquotes.
    fn spell_last_act(&self, record: &Record) -> String {
        let mut before = record.clone();
        if let Some(last) = before.acts.pop()
            && let Ok(mut replayed) = replayed(self.game, &before)
        {
            let driver = &mut replayed.game.driver;
            let chosen = last.heard_by(&mut driver.engine, &[]);
            return format!("`{}`", spell(driver, &chosen));
        }
        "its last act".into()
    }
}

/// The tallies of the game without the judged rules.
struct OldTallies<'s> {
    tallies: PloyTallies,
    sample: &'s Sample,
}

impl OldTallies<'_> {
    /// The counts for a kind of ploy of `sample`, over all rounds. Actions are matched by name,
    /// since a repeal renumbers them.
    fn sum(&self, kind: PloyKind, sample: &Sample) -> PloyTally {
        let name = &sample.driver.components().actions[kind.action.index()];
        let old_names = &self.sample.driver.components().actions;
        let mut sum = PloyTally::default();
        for (&(old_kind, _), tally) in &self.tallies {
            if old_kind.is_forbidden == kind.is_forbidden
                && old_names[old_kind.action.index()] == *name
            {
                sum.positions += tally.positions;
                sum.gainful += tally.gainful;
                sum.free += tally.free;
            }
        }
        sum
    }
}

/// Plays careful first rounds under some conduct, and then late ones.
fn play_with(sample: &mut Sample, conduct: Conduct) {
    let first_round = GamePlan {
        conduct,
        ..GamePlan::new(PlayStyle::Careful, 1)
    };
    sample.play_batch(FIRST_ROUNDS, PLOY_WORK, |_, _| first_round);

    let late_games = GAMES_FOR_A_PLOT * sample.plots.len();
    sample.play_batch(late_games, PLOY_WORK, |sample, step| {
        sample.tour_plan(step, PlayStyle::Careful, conduct)
    });
}
