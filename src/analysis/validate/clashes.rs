//! Reports added rules that undo each other, such as two that both set `direction` on one move.

use std::mem;

use super::Case;
use super::incident::{Clash, Incident, Sighting};
use super::monitor::is_in_added_rule;
use super::sample::Sample;
use crate::analysis::replays::replayed;
use crate::game::{Error, Record, spell};
use crate::model::{Problem, Site};
use crate::types::{Def, StoreId, TermKind};

/// Each clash needs a game to be shortened, so only so many pairs of rules are reported from play.
const MOST_PAIRS: usize = 8;

impl Case<'_> {
    /// Gives the clashes that reading shows, and one from play for each pair of rules. It takes all
    /// the sightings that are left in the sample.
    pub(super) fn check_clashes(&self, sample: &mut Sample) -> Result<Vec<Problem>, Error> {
        let defs = self.game.build().rules.defs.iter();
        let mut problems: Vec<_> = defs
            .filter_map(|def| self.double_replacement(def))
            .collect();

        let mut reported_pairs = Vec::new();
        for (incident, sighting) in mem::take(&mut sample.sightings) {
            let Incident::Clash(clash) = incident else {
                continue;
            };
            let [one, other] = clash.sites();
            if !self.is_either_judged(one, other) {
                continue;
            }
            let pair = [one.rule.min(other.rule), one.rule.max(other.rule)];
            if reported_pairs.contains(&pair) || reported_pairs.len() >= MOST_PAIRS {
                continue;
            }
            reported_pairs.push(pair);
            problems.push(self.sighted_clash(sample, clash, sighting)?);
        }
        Ok(problems)
    }

    fn sighted_clash(
        &self,
        sample: &mut Sample,
        clash: Clash,
        sighting: Sighting,
    ) -> Result<Problem, Error> {
        let record = sample.shortest_game(Incident::Clash(clash), sighting.record);
        Error::unless_cancelled(self.cancel)?;
        let how_often = sample.how_often(sighting.games);
        let problem = match clash {
            Clash::Overwritten {
                earlier,
                later,
                store,
            } => self.overwriting(earlier, later, store, &how_often),
            Clash::Overruled { older, newer } => self.overruling(older, newer, &how_often),
            Clash::Contradicted { waiver, ban } => {
                let example = self.spell_disputed_move(sample, &record)?;
                self.contradiction(waiver, ban, &example, &how_often)
            }
        };
        Ok(problem.warning().with_replay(self.replay(&record)))
    }

    fn overwriting(&self, earlier: Site, later: Site, store: StoreId, how_often: &str) -> Problem {
        let variable = &self.game.build().rules.stores[store.index()].name;
        let loser = self.mention(earlier);
        let how = format!("it sets `{variable}` just after {loser} has changed it ({how_often})");
        let hint = format!(
            "if that is meant, there is nothing to do; if not, keep the two apart with an `if`, \
             or `repeal {}`",
            self.rule_name(earlier)
        );
        self.clash_problem(earlier, later, &how).hint(hint)
    }

    fn overruling(&self, older: Site, newer: Site, how_often: &str) -> Problem {
        let loser = self.mention(older);
        let how = format!("where it applies, {loser} does not run at all ({how_often})");
        self.clash_problem(older, newer, &how)
            .hint("call `previous` in the newer rule to let the older one run too")
    }

    fn contradiction(&self, waiver: Site, ban: Site, example: &str, how_often: &str) -> Problem {
        let allower = self.mention(waiver);
        let forbidder = self.mention(ban);
        let message = format!(
            "{allower} allows what {forbidder} forbids, such as {example} below, and the ban wins \
             ({how_often})"
        );
        let hint = format!(
            "to allow it, add `waive {} if ...` with the same condition; to forbid it, narrow the \
             `waive` in {allower} with `and not ...`",
            self.rule_name(ban)
        );

        let mut problem = Problem::new(message)
            .also(ban.span, "this forbids it")
            .also(waiver.span, "this allows it");
        // The newer rule is the one at fault, and so comes first.
        if waiver.rule > ban.rule {
            problem.marks.reverse();
        }
        problem.hint(hint)
    }

    /// The move that a contradiction is about, as it is written at the end of `record`.
    fn spell_disputed_move(&self, sample: &Sample, record: &Record) -> Result<String, Error> {
        let game = replayed(self.game, record)?.game;
        let disputed = sample.monitor.disputed_move;
        debug_assert!(disputed.is_some(), "a contradiction is noted with its move");
        match disputed {
            Some(chosen) => Ok(format!("`{}`", spell(&game.driver, &chosen))),
            None => Ok("a move".into()),
        }
    }

    /// A warning if `def` replaces what another added rule has replaced, and leaves nothing of it.
    fn double_replacement(&self, def: &Def) -> Option<Problem> {
        if !self.is_judged(def.site) || def.site.rule.is_none() {
            return None;
        }
        let (older_id, guard) = def.replaces.as_ref()?;
        let older = self.game.build().rules.def(*older_id);
        let is_rival = older.replaces.is_some()
            && older.site.rule != def.site.rule
            && is_in_added_rule(self.game.driver.components(), older.site);
        // A replacement with a guard leaves the older one in force wherever the guard fails.
        if !is_rival || guard.is_some() {
            return None;
        }

        let terms = def.body.all();
        let uses_previous = terms
            .iter()
            .any(|term| matches!(*term.kind, TermKind::Call(id, _) if id == *older_id));
        if uses_previous {
            return None;
        }

        let how = format!("both replace `{}`", def.name);
        let problem = self.clash_problem(older.site, def.site, &how);
        let hint = "use `previous` to build on the older one, or repeal it";
        Some(problem.hint(hint).warning())
    }

    /// Says that the line `winner` undoes the line `loser`, and `how`.
    fn clash_problem(&self, loser: Site, winner: Site, how: &str) -> Problem {
        let loser_name = self.mention(loser);
        let winner_name = self.mention(winner);
        let subject = if winner.rule > loser.rule {
            format!("the newer, {winner_name},")
        } else {
            winner_name.clone()
        };
        let message =
            format!("{loser_name} and {winner_name} clash, and {subject} has the last word: {how}");
        Problem::at(winner.span, message).also(loser.span, "this is overruled")
    }
}
