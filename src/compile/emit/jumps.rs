//! Turns labels into places, and cuts short the ways between them.

use super::Emitter;
use crate::vm::{DirtyFlags, Label, Op};

const NO_WAKING: Op = Op::MarkDirty {
    wakes: DirtyFlags(0),
};

/// Of a jump that depends on a test and does nothing else: the test, in one spelling, and whether it jumps when that holds.
fn test_of(op: Op) -> Option<(Op, bool)> {
    let label = Label(0);
    Some(match op {
        Op::IfEqual { a, b, .. } | Op::IfUnequal { a, b, .. } => (
            Op::IfEqual { a, b, label },
            matches!(op, Op::IfEqual { .. }),
        ),
        Op::IfOverlap { a, b, .. } | Op::IfDisjoint { a, b, .. } => (
            Op::IfOverlap { a, b, label },
            matches!(op, Op::IfOverlap { .. }),
        ),
        Op::IfContains { set, member, .. } | Op::IfLacks { set, member, .. } => (
            Op::IfContains { set, member, label },
            matches!(op, Op::IfContains { .. }),
        ),
        Op::IfEntryIs {
            array,
            index,
            value,
            ..
        }
        | Op::IfEntryIsNot {
            array,
            index,
            value,
            ..
        } => (
            Op::IfEntryIs {
                array,
                index,
                value,
                label,
            },
            matches!(op, Op::IfEntryIs { .. }),
        ),
        _ => return None,
    })
}

impl Emitter<'_, '_> {
    pub fn resolve_labels(&mut self) {
        let (code, labels) = (&mut self.program.code, &mut self.labels);
        code.iter_mut()
            .filter_map(Op::label)
            .for_each(|label| label.0 = labels[label.0 as usize]);
        // Backwards, so that each jump's target has been followed to its end already.
        let (mut idle, mut next_kept) = (vec![false; code.len()], code.len());
        for at in (0..code.len()).rev() {
            let mut op = code[at];
            if let Some(label) = op.label().filter(|label| label.0 as usize > at) {
                label.0 = landing(code, test_of(code[at]), label.0 as usize) as u32;
            }
            code[at] = op;
            idle[at] = op == NO_WAKING;
            if let Op::Jump { label } = op {
                idle[at] = label.0 as usize == landing(code, None, next_kept);
                if !idle[at]
                    && matches!(
                        code[label.0 as usize],
                        Op::Return {} | Op::ReturnWord { .. }
                    )
                {
                    code[at] = code[label.0 as usize];
                }
            }
            if let (Op::Copy { to, from }, Some(Op::Return {})) = (op, code.get(next_kept))
                && to == self.program.layout.result
            {
                code[at] = Op::ReturnWord { from };
            }
            next_kept = if idle[at] { next_kept } else { at };
        }
        let mut kept_before = vec![0];
        kept_before.extend(idle.iter().scan(0, |kept, &idle| {
            *kept += u32::from(!idle);
            Some(*kept)
        }));
        let places = code
            .iter_mut()
            .filter_map(Op::label)
            .map(|label| &mut label.0)
            .chain(labels);
        places.for_each(|place| *place = kept_before[*place as usize]);
        let (mut ops, mut sites) = (idle.iter(), idle.iter());
        code.retain(|_| ops.next() == Some(&false));
        self.program.sites.retain(|_| sites.next() == Some(&false));
    }
}

/// Where a jump to `at` ends up, given the test that has just been made and its outcome.
fn landing(code: &[Op], known: Option<(Op, bool)>, mut at: usize) -> usize {
    while let Some(mut op) = code.get(at).copied() {
        let jumps = match (op, test_of(op).zip(known)) {
            (Op::Jump { .. }, _) => true,
            (NO_WAKING, _) => false,
            (_, Some(((test, jumps_if), (made, held)))) if test == made => jumps_if == held,
            _ => break,
        };
        match op
            .label()
            .filter(|_| jumps)
            .map_or(at + 1, |label| label.0 as usize)
        {
            later if later > at => at = later,
            _ => break,
        }
    }
    at
}
