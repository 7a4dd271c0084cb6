//! Finds added rules that single out a seat, where the game says that none may.
//!
//! Naming or numbering a seat is found by reading. What depends only on the order of the seats,
//! such as the `first` of several, is found by playing beside a program that goes through them from
//! the second.

mod reading;
mod renumbering;

use super::Case;
use crate::compile::Purpose;
use crate::game::{Driver, Error, Game};
use crate::model::{Problem, RuleId, Site, Sort};
use crate::types::{Fragment, Lifetime, Primitive, StepKind, Term, TermKind, TermSearch};
use reading::{find_singling_out, goes_through_seats_in_order, is_fold_in_seat_order};
use renumbering::find_divergence;

/// The instructions for playing with renumbered seats, if a judged line goes through them in order.
const THOROUGH_WORK: u64 = 6_000_000;
/// If no judged line goes through the seats in order, a difference is unlikely, and less will do.
const QUICK_WORK: u64 = THOROUGH_WORK / 10;

impl Case<'_> {
    /// An error if the game must be impartial and the judged rules are not. `baseline` is the game
    /// without those rules.
    pub(super) fn check_partiality(
        &self,
        driver: &Driver,
        baseline: &Game,
    ) -> Result<Option<Problem>, Error> {
        if !self.game.build().compiled.is_impartial {
            return Ok(None);
        }
        let lines = self.deciding_lines();
        if let Some((site, how)) = find_singling_out(self.game, &lines) {
            return Ok(Some(self.partiality_problem(site, &how)));
        }

        if let Some(site) = self.variable_that_keeps_author() {
            let how = "this is worked out once, as the rule is added, and so singles out its \
                       author for good";
            return Ok(Some(self.partiality_problem(site, how)));
        }

        let folds = TermSearch::new(&self.game.build().rules, is_fold_in_seat_order);
        let suspects: Vec<_> = lines
            .iter()
            .filter(|line| goes_through_seats_in_order(&folds, line))
            .map(|line| line.site)
            .collect();
        self.check_seat_order(driver, baseline, &suspects)
    }

    /// A judged variable that keeps, for the rest of the match, who had just won or was to deal
    /// when its rule was added. A trial starts with the rule in force, so play would not show that.
    fn variable_that_keeps_author(&self) -> Option<Site> {
        let rules = &self.game.build().rules;
        let tells_author = |term: &Term| match *term.kind {
            TermKind::Store(id, _) => {
                let store = &rules.stores[id.index()];
                let is_about_players = store.ty.sort() == Sort::Player || !store.keys.is_empty();
                is_about_players && rules.assigned.contains(&id) && store.lasts == Lifetime::Match
                    || [rules.core.amender, rules.core.winners].contains(&id)
            }
            _ => false,
        };
        for id in rules.store_ids() {
            let store = &rules.stores[id.index()];
            let is_kept = store.lasts == Lifetime::Match && !rules.assigned.contains(&id);
            if is_kept
                && self.is_judged(store.site)
                && let Some(start) = &store.start
                && rules.all_used_by(start).into_iter().any(tells_author)
            {
                return Some(store.site);
            }
        }
        None
    }

    /// Plays with the seats renumbered. `suspects` are the lines that might make that matter.
    fn check_seat_order(
        &self,
        driver: &Driver,
        baseline: &Game,
        suspects: &[Site],
    ) -> Result<Option<Problem>, Error> {
        let series = self.game.seed();
        let work = if suspects.is_empty() {
            QUICK_WORK
        } else {
            THOROUGH_WORK
        };
        let found = find_divergence(self.game, driver.another(), series, work, self.cancel)?;
        let Some(divergence) = found else {
            return Ok(None);
        };

        // A game that tells its own seats apart cannot be tested like this.
        let baseline_driver = baseline.driver_for(Purpose::Coverage)?;
        if find_divergence(baseline, baseline_driver, series, work, self.cancel)?.is_some() {
            return Ok(None);
        }

        let Some(site) = self.likeliest_cause(suspects, &divergence.hooks) else {
            return Ok(None);
        };
        let seats = self.game.seats();
        let second_seat = seats[1 % seats.len()];
        let how = format!(
            "it depends on which seat comes first, and the game below goes differently if they are \
             counted from {second_seat}"
        );
        let problem = self.partiality_problem(site, &how);
        Ok(Some(problem.with_replay(self.replay(&divergence.record))))
    }

    /// The last suspect whose rule ran one of `hooks`, or else the last suspect, or else the newest
    /// rule that is judged.
    fn likeliest_cause(&self, suspects: &[Site], hooks: &[Site]) -> Option<Site> {
        let has_run = |suspect: &&Site| hooks.iter().any(|hook| hook.rule == suspect.rule);
        if let Some(&suspect) = suspects.iter().rfind(has_run).or(suspects.last()) {
            return Some(suspect);
        }

        let span = self.headline()?;
        let rules = &self.game.driver.components().rules;
        let index = rules.iter().position(|rule| rule.span == span);
        Some(Site {
            span,
            rule: index.map(RuleId::new),
        })
    }

    /// The judged lines that can change play. One that only announces or shows may name any seat.
    fn deciding_lines(&self) -> Vec<Fragment<'_>> {
        let rules = &self.game.build().rules;
        let only_tells = |line: &Fragment| {
            matches!(
                line.step,
                Some(StepKind::Effect(
                    Primitive::Announce | Primitive::Narrate,
                    _
                ))
            ) || rules.shows.iter().any(|show| show.site == line.site)
                || rules.spellings.iter().any(|hook| hook.site == line.site)
        };
        let mut lines = rules.fragments();
        lines.retain(|line| self.is_judged(line.site) && !only_tells(line));
        lines
    }

    fn partiality_problem(&self, site: Site, how: &str) -> Problem {
        let message = format!("{} is not impartial: {how}", self.mention(site));
        let hint = "pick a player by what they do or where they sit from someone, as in `me`, \
                    `next(me)` or `starting with me`";
        Problem::at(site.span, message).hint(hint)
    }
}
