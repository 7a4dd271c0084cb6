//! Tells the conditions that wait for a freak of chance, such as four aces dealt to one hand.
//!
//! No sample is large enough to meet those, so that one has not held says nothing against it.

use std::collections::HashSet;

use crate::model::{Site, Sort, Type};
use crate::types::{Builtin, Fold, Rules, Term, TermKind, all_steps};

/// Those of the wanted lines that ask for several particular cards to come together.
pub fn long_odds_lines(rules: &Rules, wanted: &[Site]) -> HashSet<Site> {
    let mut at_the_deal = HashSet::new();
    for hook in rules.procedures[rules.core.start_round.index()].hooks_run_by_call() {
        at_the_deal.insert(hook.site);
        at_the_deal.extend(all_steps(&hook.body).iter().map(|step| step.site));
    }

    let mut lines = HashSet::new();
    for line in rules.fragments() {
        if !wanted.contains(&line.site) {
            continue;
        }
        let outermost = line.terms.iter();
        let terms: Vec<&Term> = outermost.flat_map(|term| rules.all_used_by(term)).collect();
        let reads_hidden_zone = terms.iter().any(|term| match *term.kind {
            TermKind::Store(id, _) => {
                let store = &rules.stores[id.index()];
                store.holds.is_some() && store.seen_by.is_some()
            }
            _ => false,
        });
        let tells_cards_apart = terms
            .iter()
            .any(|term| matches!(*term.kind, TermKind::Face(..) | TermKind::Card(_)));
        // In play, hands grow until nearly any few cards meet. As they are dealt, they do not.
        let is_dealt = reads_hidden_zone && at_the_deal.contains(&line.site);
        if tells_cards_apart && (is_dealt || terms.into_iter().any(is_about_many_at_once)) {
            lines.insert(line.site);
        }
    }
    lines
}

/// Whether a term is an `all` or a `sum`, or says exactly which cards a set has.
fn is_about_many_at_once(term: &Term) -> bool {
    match &*term.kind {
        TermKind::Builtin(Builtin::Equal, sides) => sides[0].ty == Type::Set(Sort::Card),
        TermKind::Builtin(Builtin::Not, inner) => is_loop(&inner[0], Fold::Any),
        _ => is_loop(term, Fold::Sum) && term.all().into_iter().any(is_place_in_order),
    }
}

fn is_loop(term: &Term, wanted: Fold) -> bool {
    match &*term.kind {
        TermKind::Fold { fold, each, .. } => *fold == wanted && !each.is_written_out(),
        _ => false,
    }
}

/// Whether a term is the `number` of something, which a `sum` adds up and a `count` does not.
fn is_place_in_order(term: &Term) -> bool {
    term.is_builtin(Builtin::Position)
}
