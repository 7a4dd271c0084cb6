//! `let old = some_zone` keeps what the zone holds now, however the zone was arrived at.
//!
//! In `let old = card.zone; remove card; announce "{count(old)}"`, the count is of the cards that
//! were there at the `let`. A second `let` takes a snapshot of them, and `count` reads that.

use std::collections::HashMap;
use std::slice;

use crate::model::Type;
use crate::types::checker::Checker;
use crate::types::expressions::element_sort;
use crate::types::tree::visit_terms_mut;
use crate::types::{Builtin, LocalId, Step, StepKind, Term, TermKind, all_steps};

impl Checker<'_> {
    /// Adds the snapshots to a block, for the `let`s of zones that stand at `zone_lets`, in order.
    pub fn snapshot_zones(&mut self, mut steps: Vec<Step>, zone_lets: &[usize]) -> Vec<Step> {
        if zone_lets.is_empty() {
            return steps;
        }
        let last_uses = last_uses(&steps);
        let mut snapshots = HashMap::new();
        for &index in zone_lets {
            snapshots.insert(index, self.snapshot_zone(&mut steps, index, &last_uses));
        }

        let mut with_snapshots = Vec::new();
        for (index, step) in steps.into_iter().enumerate() {
            with_snapshots.push(step);
            with_snapshots.extend(snapshots.remove(&index).unwrap_or_default());
        }
        with_snapshots
    }

    /// Has the rest of a block read what a zone held at the `let` that is `steps[index]`, and gives
    /// the steps that must follow that `let`. A name that is also used as a place, as in
    /// `put(card, pile)`, goes on meaning the zone itself.
    fn snapshot_zone(
        &mut self,
        steps: &mut [Step],
        index: usize,
        last_uses: &HashMap<LocalId, usize>,
    ) -> Vec<Step> {
        let mut snapshots = Vec::new();
        let site = steps[index].site;
        let StepKind::Let(zone, Term { ty, .. }) = steps[index].kind else {
            debug_assert!(false, "a snapshot is taken only at a `let`");
            return snapshots;
        };
        let last_use = last_uses.get(&zone).copied().unwrap_or(index);
        let scope = &mut steps[index + 1..last_use + 1];
        if is_used_as_place(scope, zone) {
            return snapshots;
        }

        // A zone can be read as a set or as a list. Each way that is used gets its own snapshot.
        let sort = element_sort(ty);
        let readings = [
            (Builtin::Contents, Type::Set(sort)),
            (Builtin::Stacked, Type::List(sort)),
        ];
        for (reading, snapshot_type) in readings {
            let snapshot = self.new_local(Some(snapshot_type));
            let is_read = redirect_readings(scope, zone, reading, snapshot);
            if is_read {
                let contents = Term::builtin(reading, [Term::local(zone, ty)], snapshot_type);
                let kind = StepKind::Let(snapshot, contents);
                snapshots.insert(0, Step { site, kind });
            }
        }
        snapshots
    }
}

/// The index of the last step of a block that reads each local.
fn last_uses(steps: &[Step]) -> HashMap<LocalId, usize> {
    let mut last_uses = HashMap::new();
    for (index, step) in steps.iter().enumerate() {
        let terms = all_steps(slice::from_ref(step))
            .into_iter()
            .flat_map(Step::terms);
        for term in terms.flat_map(Term::all) {
            if let TermKind::Local(local) = *term.kind {
                last_uses.insert(local, index);
            }
        }
    }
    last_uses
}

/// Whether some steps use the local `zone` for anything but reading what it holds.
fn is_used_as_place(steps: &[Step], zone: LocalId) -> bool {
    let mut terms = all_steps(steps).into_iter().flat_map(Step::terms);
    terms.any(|term| needs_zone_itself(term, zone))
}

fn needs_zone_itself(term: &Term, zone: LocalId) -> bool {
    if is_local(term, zone) {
        return true;
    }
    if reading_of(term, zone).is_some() {
        return false;
    }
    let mut children = term.children().into_iter();
    children.any(|child| needs_zone_itself(child, zone))
}

/// Has each term that reads `zone` in one way read the local `snapshot` instead, and says whether
/// there was any.
fn redirect_readings(
    steps: &mut [Step],
    zone: LocalId,
    reading: Builtin,
    snapshot: LocalId,
) -> bool {
    let mut is_read = false;
    visit_terms_mut(steps, &mut |term| {
        if reading_of(term, zone) == Some(reading) {
            *term.kind_mut() = TermKind::Local(snapshot);
            is_read = true;
        }
    });
    is_read
}

/// The builtin by which a term reads what `zone` holds, if that is what the term does.
fn reading_of(term: &Term, zone: LocalId) -> Option<Builtin> {
    let TermKind::Builtin(builtin, arguments) = &*term.kind else {
        return None;
    };
    let reads_a_zone = matches!(builtin, Builtin::Contents | Builtin::Stacked);
    if reads_a_zone && is_local(&arguments[0], zone) {
        Some(*builtin)
    } else {
        None
    }
}

fn is_local(term: &Term, local: LocalId) -> bool {
    matches!(*term.kind, TermKind::Local(other) if other == local)
}
