//! Finds rules that never apply, and pieces that never move.
//!
//! The compiler knows of some conditions that cannot hold. For the rest, games are played until
//! each has held or a budget is spent. The counts then say how sure it is that those left never do.

mod elsewhere;
mod guided;
mod immobile;
mod long_odds;
mod wording;

use std::collections::{BTreeMap, HashSet};

use super::Case;
use super::incident::{Clash, Incident};
use super::monitor::ConditionCounts;
use super::sample::Sample;
use super::tables::OtherTable;
use crate::analysis::conditions::{ConditionKind, RuleCondition, rule_conditions};
use crate::analysis::explorer::PlayStyle;
use crate::analysis::test_blocks::reached_by_tests;
use crate::compile::Note;
use crate::model::{KindId, Problem, RuleId, Site, Type, counted, limits};
use crate::types::{Builtin, Term, TermKind, TermSearch};
use elsewhere::retain_dead_at;
use long_odds::long_odds_lines;

/// The search for what has not come up ends once the sample has cost this much work in all.
const MOST_WORK: u64 = 150_000_000;
/// The work of plain careful play after each pass through the styles. Most real play is like that,
/// and it is quick.
const CAREFUL_WORK_IN_A_PASS: u64 = MOST_WORK / 20;
/// A part of a condition that has failed this often, each time that all the parts before it held,
/// is not just unlucky.
const ENOUGH_CHANCES: u64 = 2000;
/// A ban that has held this often, each time for a move that was forbidden anyway, is not just
/// unlucky.
const ENOUGH_MOOT_TIMES: u64 = 100;

/// What is known of a condition that has not held, from the weakest evidence to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Deadness {
    /// Nothing has set the condition off, so it has never been tested.
    Untested,
    /// The condition has had too few chances to be called dead.
    Rare,
    /// The condition has had many chances.
    Never,
    /// The compiler has shown that the condition cannot hold.
    Impossible,
}

/// A condition that has not held, and how sure it is that it never does.
#[derive(Clone, Copy)]
struct DeadCondition {
    condition: RuleCondition,
    deadness: Deadness,
}

/// The dead conditions that share one finding. Findings come in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum DeadGroup {
    Rule(RuleId),
    /// The lines of movement of one kind of piece that stand outside any rule.
    Movement(Option<KindId>),
    /// Any other line outside a rule stands alone.
    Line(Site),
}

impl DeadGroup {
    fn of(condition: &RuleCondition) -> DeadGroup {
        if let Some(rule) = condition.site.rule {
            return DeadGroup::Rule(rule);
        }
        match condition.kind {
            ConditionKind::Movement(kind) => DeadGroup::Movement(kind),
            _ => DeadGroup::Line(condition.site),
        }
    }
}

/// What play has shown, once the search is over.
struct ReachEvidence {
    counts: ConditionCounts,
    /// The conditions that have held, in any file.
    live: Vec<RuleCondition>,
    /// The conditions that have not held, but ask for something that a sample would hardly meet.
    long_odds: HashSet<Site>,
    /// How much was played, as in "1,500 games (60,000 moves)".
    played: String,
}

impl Case<'_> {
    /// Plays on until everything judged has come up, and gives a finding for whatever does not.
    pub(super) fn check_reach(
        &self,
        sample: &mut Sample,
        tables: &mut [OtherTable],
    ) -> Vec<Problem> {
        let conditions = rule_conditions(&self.game.build().rules);
        let (optional, plain) = self.optional_and_plain(&conditions);
        let (mut impossible, possible) = impossible_and_possible(plain, sample);
        let mut unreached = self.conditions_to_seek(possible, &impossible, sample);
        retain_dead_at(tables, &mut unreached, false);
        if !self.is_screening {
            self.explore_edges(&unreached, sample);
            retain_unreached(&mut unreached, sample);
            self.seek(&mut unreached, sample);
            self.retain_unreached_from_tests(&mut unreached, sample.series);
        }

        let optional = self.dead_under_any_option(optional, sample);
        let (optional_impossible, mut optional_unreached) =
            impossible_and_possible(optional, sample);
        retain_dead_at(tables, &mut optional_unreached, false);
        unreached.extend(optional_unreached);
        impossible.extend(optional_impossible);
        retain_dead_at(tables, &mut impossible, true);

        // A piece that never moves gets one finding, and its lines of movement need no other.
        let immobile = self.immobile_kinds(sample);
        let needs_a_finding = |condition: &RuleCondition| match condition.kind {
            ConditionKind::Movement(Some(kind)) => !immobile.contains(&kind),
            _ => true,
        };
        unreached.retain(needs_a_finding);
        impossible.retain(needs_a_finding);

        let evidence = ReachEvidence::new(sample, conditions, &unreached);
        let mut problems = Vec::new();
        for group in group_dead_conditions(&unreached, &impossible, &evidence).into_values() {
            problems.push(self.dead_rule_problem(group, &evidence));
        }
        for kind in immobile {
            problems.push(self.immobile_problem(kind, &evidence.played));
        }
        problems
    }

    /// Whether `check_reach` would need no more play.
    pub(super) fn has_all_come_up(&self, sample: &Sample) -> bool {
        let conditions = rule_conditions(&self.game.build().rules);
        let (_, plain) = self.optional_and_plain(&conditions);
        let (impossible, possible) = impossible_and_possible(plain, sample);
        let unreached = self.conditions_to_seek(possible, &impossible, sample);
        unreached.is_empty() && self.immobile_kinds(sample).is_empty()
    }

    /// The conditions of the judged files that bots could be expected to meet: first those that
    /// depend on how the game is set up, and then the others.
    fn optional_and_plain(
        &self,
        conditions: &[RuleCondition],
    ) -> (Vec<RuleCondition>, Vec<RuleCondition>) {
        let optional = self.optional_lines();
        let mut judged = conditions.to_vec();
        judged.retain(|condition| self.is_judged(condition.site) && !condition.hears_typing);
        judged
            .into_iter()
            .partition(|condition| optional.contains(&condition.site))
    }

    /// Those of some conditions that no value of their options brings to life, and no test.
    fn dead_under_any_option(
        &self,
        mut conditions: Vec<RuleCondition>,
        sample: &Sample,
    ) -> Vec<RuleCondition> {
        self.retain_dead_under_any_option(&mut conditions, sample);
        self.retain_untested(&mut conditions, false);
        conditions
    }

    /// The judged lines that depend on an option, a variant or a given position, and so may apply
    /// at another table.
    pub(super) fn optional_lines(&self) -> HashSet<Site> {
        let rules = &self.game.build().rules;
        let search = TermSearch::new(rules, depends_on_setup);
        let mut optional = HashSet::new();
        for line in rules.fragments() {
            if !self.is_judged(line.site) {
                continue;
            }
            if line.terms.iter().any(|term| search.is_found_from(term)) {
                optional.insert(line.site);
            }
        }
        optional
    }

    /// Narrows some conditions down to those that more play has to look for.
    fn conditions_to_seek(
        &self,
        mut conditions: Vec<RuleCondition>,
        impossible: &[RuleCondition],
        sample: &Sample,
    ) -> Vec<RuleCondition> {
        conditions.retain(|condition| condition.kind.is_noted());
        // What stands within something impossible needs no word of its own.
        conditions.retain(|condition| {
            !impossible
                .iter()
                .any(|outer| condition.within == Some(outer.site))
        });
        // What a newer hook keeps from running is reported as a clash.
        conditions.retain(|condition| !is_overruled(sample, condition.site));
        retain_unreached(&mut conditions, sample);
        self.retain_untested(&mut conditions, self.settled_additions.is_some());
        conditions
    }

    /// Drops the conditions that have held in a test of the judged files.
    fn retain_untested(&self, conditions: &mut Vec<RuleCondition>, only_at_this_table: bool) {
        if conditions.is_empty() {
            return;
        }
        let tested = reached_by_tests(self.game, &self.files, only_at_this_table, self.cancel);
        let sources = &self.game.build().set.sources;
        conditions.retain(|condition| !tested.contains(&sources.place(condition.site.span)));
    }

    /// Plays until each condition has held and each piece could move, or the budget is spent.
    fn seek(&self, unreached: &mut Vec<RuleCondition>, sample: &mut Sample) {
        while sample.has_budget(MOST_WORK) {
            if unreached.is_empty() && self.immobile_kinds(sample).is_empty() {
                return;
            }
            sample.explore();
            let work_limit = sample.work() + CAREFUL_WORK_IN_A_PASS;
            while sample.has_budget(work_limit) {
                sample.play_game(PlayStyle::Careful, 1);
            }
            retain_unreached(unreached, sample);
        }
    }
}

impl ReachEvidence {
    fn new(
        sample: &Sample,
        mut conditions: Vec<RuleCondition>,
        unreached: &[RuleCondition],
    ) -> ReachEvidence {
        let unreached: Vec<_> = unreached.iter().map(|condition| condition.site).collect();
        let counts = sample.condition_counts();
        conditions.retain(|condition| counts.has_held(condition.site));
        let games = counted(sample.games as usize, "game");
        let moves = counted(sample.moves as usize, "move");
        ReachEvidence {
            counts,
            live: conditions,
            long_odds: long_odds_lines(&sample.driver.build.rules, &unreached),
            played: format!("{games} ({moves})"),
        }
    }

    /// The conditions that have held in one rule, or for `None` outside any rule.
    fn live_in(&self, rule: Option<RuleId>) -> impl Iterator<Item = &RuleCondition> {
        self.live
            .iter()
            .filter(move |condition| condition.site.rule == rule)
    }

    fn deadness(&self, site: Site) -> Deadness {
        let deadness = deadness_in(&self.counts, site);
        if self.long_odds.contains(&site) {
            return deadness.min(Deadness::Rare);
        }
        deadness
    }

    /// Whether a ban or a waiver has often applied, each time to a move that it made no difference
    /// to.
    fn is_pointless(&self, site: Site) -> bool {
        let times_needless = self.counts.times_noted(Note::Needless(site));
        self.counts.times_moot(site).max(times_needless) >= ENOUGH_MOOT_TIMES
    }
}

/// A condition is judged by how often the furthest part that it reached had the chance to hold.
fn deadness_in(counts: &ConditionCounts, site: Site) -> Deadness {
    // A moot ban has got further than any of its parts.
    let times_moot = counts.times_moot(site);
    if times_moot >= ENOUGH_MOOT_TIMES {
        return Deadness::Never;
    }
    if times_moot > 0 {
        return Deadness::Rare;
    }

    for part in (0..limits::NESTING).rev() {
        match counts.times_failed(site, part) {
            0 => {}
            ENOUGH_CHANCES.. => return Deadness::Never,
            _ => return Deadness::Rare,
        }
    }
    Deadness::Untested
}

/// The conditions that the compiler has shown cannot hold, and then the others.
fn impossible_and_possible(
    conditions: Vec<RuleCondition>,
    sample: &Sample,
) -> (Vec<RuleCondition>, Vec<RuleCondition>) {
    let impossible = &sample.driver.compiled.impossible;
    conditions
        .into_iter()
        .partition(|condition| impossible.contains(&condition.site))
}

/// Gathers the dead conditions that are worth reporting into one group for each finding.
fn group_dead_conditions(
    unreached: &[RuleCondition],
    impossible: &[RuleCondition],
    evidence: &ReachEvidence,
) -> BTreeMap<DeadGroup, Vec<DeadCondition>> {
    let mut groups: BTreeMap<DeadGroup, Vec<DeadCondition>> = BTreeMap::new();
    let mut add = |condition: RuleCondition, deadness| {
        let group = groups.entry(DeadGroup::of(&condition)).or_default();
        group.push(DeadCondition {
            condition,
            deadness,
        });
    };

    for &condition in unreached {
        // In a rule that does other things, a ban that is never needed is only caution.
        let is_moot_ban = evidence.counts.times_moot(condition.site) > 0;
        if is_moot_ban && evidence.live_in(condition.site.rule).next().is_some() {
            continue;
        }
        // If a statement was never reached, the fault lies with what stands round it.
        let deadness = evidence.deadness(condition.site);
        if deadness == Deadness::Untested && condition.within.is_some() {
            continue;
        }
        add(condition, deadness);
    }
    for &condition in impossible {
        add(condition, Deadness::Impossible);
    }
    groups
}

/// Drops the conditions that have held in the sample.
fn retain_unreached(conditions: &mut Vec<RuleCondition>, sample: &Sample) {
    let counts = sample.condition_counts();
    conditions.retain(|condition| match condition.kind {
        ConditionKind::Action(action) => !sample.monitor.legal_actions.contains(&action),
        _ => !counts.has_held(condition.site),
    });
}

/// Whether a newer `instead` has been seen to keep a hook from running.
fn is_overruled(sample: &Sample, hook: Site) -> bool {
    sample.sightings.keys().any(|incident| match incident {
        Incident::Clash(Clash::Overruled { older, .. }) => *older == hook,
        _ => false,
    })
}

/// Whether a term reads how the game was set up. An option that names a player does not count.
fn depends_on_setup(term: &Term) -> bool {
    let reads_setup = matches!(
        *term.kind,
        TermKind::Option(_) | TermKind::Changed(_) | TermKind::Builtin(Builtin::PositionGiven, _)
    );
    reads_setup && term.ty != Type::PLAYER
}
