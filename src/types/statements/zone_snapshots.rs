//! `let old = some_zone` keeps what the zone holds now, however the zone was arrived at.
//!
//! In `let old = card.zone; remove card; announce "{count(old)}"`, the count is of the cards that
//! were there at the `let`. A second `let` takes a snapshot of them, and `count` reads that.

use crate::model::Type;
use crate::types::checker::Checker;
use crate::types::expressions::element_sort;
use crate::types::tree::visit_terms_mut;
use crate::types::{Builtin, LocalId, Step, StepKind, Term, TermKind, all_steps};

impl Checker<'_> {
    /// Has the rest of a block read what a zone held at the `let` that is `steps[index]`. A name
    /// that is also used as a place, as in `put(card, pile)`, goes on meaning the zone itself.
    pub fn snapshot_zone(&mut self, steps: &mut Vec<Step>, index: usize) {
        let site = steps[index].site;
        let StepKind::Let(zone, Term { ty, .. }) = steps[index].kind else {
            debug_assert!(false, "a snapshot is taken only at a `let`");
            return;
        };
        let rest = index + 1;
        if is_used_as_place(&steps[rest..], zone) {
            return;
        }

        // A zone can be read as a set or as a list. Each way that is used gets its own snapshot.
        let sort = element_sort(ty);
        let readings = [
            (Builtin::Contents, Type::Set(sort)),
            (Builtin::Stacked, Type::List(sort)),
        ];
        for (reading, snapshot_type) in readings {
            let snapshot = self.new_local(Some(snapshot_type));
            let is_read = redirect_readings(&mut steps[rest..], zone, reading, snapshot);
            if is_read {
                let contents = Term::builtin(reading, [Term::local(zone, ty)], snapshot_type);
                let kind = StepKind::Let(snapshot, contents);
                steps.insert(rest, Step { site, kind });
            }
        }
    }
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
