//! Finds the ways to win that bots are not steered towards.
//!
//! A bot takes a win that it can see, and otherwise goes by the rules' `standing`. If that takes no
//! account of a way to win, the bots win so only by accident, and the figures understate it.

use std::collections::{BTreeSet, HashSet};

use serde::Serialize;

use crate::game::Build;
use crate::model::{RuleId, Site, Sort, Type};
use crate::types::{
    Builtin, Def, DefId, Role, Rules, Step, StepKind, StoreId, Term, TermKind, all_steps,
};

/// A way to win that the rules' advice leaves out.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct UnadvisedWin {
    /// The name of the rule by which a player wins.
    pub rule: String,
    /// That rule's sentence.
    pub sentence: String,
    /// What the win depends on and the advice does not look at, if one thing can be named.
    pub overlooked: Option<String>,
}

/// A hook of a rule's that gives someone the round.
struct WayToWin<'r> {
    site: Site,
    rule: RuleId,
    /// What decides whether it does.
    uses: Reading<'r>,
}

/// Every term that some code can come to work out. A version of a def that a newer one has wholly
/// replaced is left out.
struct Reading<'r> {
    terms: Vec<&'r Term>,
}

impl<'r> Reading<'r> {
    fn of(rules: &'r Rules, terms: Vec<&'r Term>) -> Reading<'r> {
        Reading::without(rules, terms, None)
    }

    fn without(rules: &'r Rules, mut pending: Vec<&'r Term>, def: Option<DefId>) -> Reading<'r> {
        let mut terms = Vec::new();
        let mut followed = HashSet::<DefId>::from_iter(def);
        while let Some(term) = pending.pop() {
            terms.push(term);
            pending.extend(term.children());
            let TermKind::Call(id, _) = *term.kind else {
                continue;
            };
            if !followed.insert(id) {
                continue;
            }
            for version in rules.versions(id) {
                pending.push(&version.body);
                match &version.replaces {
                    Some((_, Some(guard))) => pending.push(guard),
                    _ => break,
                }
            }
        }
        Reading { terms }
    }

    /// What one version of a def reads, without the older ones that it builds on.
    fn of_own_version(rules: &'r Rules, def: &'r Def) -> Reading<'r> {
        let older = def.replaces.as_ref().map(|&(older, _)| older);
        Reading::without(rules, vec![&def.body], older)
    }

    fn reads(&self, store: StoreId) -> bool {
        let mut terms = self.terms.iter();
        terms.any(|term| matches!(*term.kind, TermKind::Store(id, _) if id == store))
    }
}

pub fn unadvised_wins(build: &Build) -> Vec<UnadvisedWin> {
    let rules = &build.rules;
    let standing = Term::new(
        TermKind::Call(rules.core.standing, Vec::new()),
        Type::NUMBER,
    );
    let advice = Reading::of(rules, vec![&standing]);

    let mut unadvised: Vec<UnadvisedWin> = Vec::new();
    for way in ways_to_win(rules) {
        let rule = &build.components().rules[way.rule.index()];
        let is_listed = unadvised.iter().any(|known| known.rule == rule.name);
        let overlooked = overlooked(rules, &way, &advice);
        let has_no_advice = rules.def(rules.core.standing).replaces.is_none();
        let is_unadvised =
            has_no_advice || overlooked.is_some() || is_newer_than_advice(build, way.site, &advice);
        if is_unadvised && !is_listed {
            unadvised.push(UnadvisedWin {
                rule: rule.name.clone(),
                sentence: rule.sentence.clone(),
                overlooked,
            });
        }
    }
    unadvised
}

/// A player who is stuck has lost by the rules of movement, which no standing measures. So the hooks
/// on `stuck` are left out.
fn ways_to_win(rules: &Rules) -> Vec<WayToWin<'_>> {
    let mut ways = Vec::new();
    for (index, procedure) in rules.procedures.iter().enumerate() {
        if index == rules.core.stuck.index() || procedure.role == Role::Aside {
            continue;
        }
        for hook in procedure.hooks_run_by_call() {
            let guard = hook.guard.iter().collect();
            ways.extend(way_to_win(rules, hook.site, guard, &hook.body));
        }
    }
    for when in &rules.whens {
        ways.extend(way_to_win(rules, when.site, when.terms(), &when.body));
    }
    let winning_rules = Vec::from_iter(ways.iter().map(|way| way.rule));
    for rule in winning_rules {
        ways.extend(conditions_of(rules, rule));
    }
    ways.sort_by_key(|way| way.rule);
    ways
}

/// A rule that gives the win may ask a def whether a player has earned it, and each later version of
/// that def is then another way to win. So it is with a card's secret objective.
fn conditions_of(rules: &Rules, winning_rule: RuleId) -> Vec<WayToWin<'_>> {
    let mut asked = BTreeSet::new();
    for fragment in rules.fragments() {
        let is_a_test = matches!(fragment.step, None | Some(StepKind::If(..)));
        if fragment.site.rule != Some(winning_rule) || !is_a_test {
            continue;
        }
        for term in fragment.terms.into_iter().flat_map(Term::all) {
            if let TermKind::Call(id, _) = *term.kind
                && term.ty == Type::TRUTH
            {
                asked.insert(id);
            }
        }
    }

    let mut ways = Vec::new();
    for version in asked.into_iter().flat_map(|id| rules.versions(id)) {
        let mut parameters = version.parameters.iter();
        let is_about_a_player = parameters.any(|it| it.ty.sort() == Sort::Player);
        if version.replaces.is_some() && is_about_a_player {
            ways.push(WayToWin {
                site: version.site,
                rule: version.site.rule.unwrap_or(winning_rule),
                uses: Reading::of_own_version(rules, version),
            });
        }
    }
    ways
}

fn way_to_win<'r>(
    rules: &'r Rules,
    site: Site,
    mut terms: Vec<&'r Term>,
    body: &'r [Step],
) -> Option<WayToWin<'r>> {
    let steps = all_steps(body);
    if !steps.iter().any(|step| rules.gives_a_win(&step.kind)) {
        return None;
    }
    for step in steps {
        let decides = matches!(step.kind, StepKind::If(..) | StepKind::Let(..));
        if decides || rules.gives_a_win(&step.kind) {
            terms.extend(step.terms());
        }
    }
    Some(WayToWin {
        site,
        rule: site.rule?,
        uses: Reading::of(rules, terms),
    })
}

fn overlooked(rules: &Rules, way: &WayToWin, advice: &Reading) -> Option<String> {
    let mut counters = rules.store_ids().filter(|&id| is_counter(rules, id));
    if let Some(id) = counters.find(|&id| way.uses.reads(id) && !advice.reads(id)) {
        return Some(format!("`{}`", rules.stores[id.index()].name));
    }
    if looks_at_places(&way.uses) && !looks_at_places(advice) {
        return Some("where pieces stand".into());
    }
    None
}

/// Whether a variable is a number that each player has, such as the checks that they have given.
fn is_counter(rules: &Rules, id: StoreId) -> bool {
    let store = &rules.stores[id.index()];
    store.ty == Type::NUMBER && matches!(store.keys[..], [(_, Sort::Player)])
}

/// Whether some code tells one cell from another, and does more than count pieces.
fn looks_at_places(uses: &Reading) -> bool {
    let is_a_place = |term: &&Term| match &*term.kind {
        TermKind::Word(_) => term.ty == Type::CELL,
        TermKind::Builtin(builtin, _) => matches!(
            builtin,
            Builtin::Row
                | Builtin::Column
                | Builtin::RowOf
                | Builtin::ColumnOf
                | Builtin::Distance
                | Builtin::Slide
                | Builtin::Ride
                | Builtin::PlaceOn
                | Builtin::Attacks
                | Builtin::Attackers
        ),
        _ => false,
    };
    uses.terms.iter().any(is_a_place)
}

/// Whether a line was laid on another game, by a variant or a house rule that gives no advice.
fn is_newer_than_advice(build: &Build, site: Site, advice: &Reading) -> bool {
    let rules = &build.rules;
    let mut advisers = Vec::new();
    for term in &advice.terms {
        if let TermKind::Call(id, _) = *term.kind {
            advisers.push(rules.def(id).site.span.file);
        }
    }
    let set = &build.set;
    let layer = set.layer_of(site.span.file);
    layer > 0 && advisers.iter().all(|&file| set.layer_of(file) < layer)
}
