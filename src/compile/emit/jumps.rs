//! Turns labels into positions, threads jumps through other jumps, and removes the instructions
//! that turn out to do nothing.

use super::Emitter;
use super::dirty_flags::EMPTY_MARK;
use crate::vm::{Label, Op, WordAddress};

/// What a conditional jump tests, and for which outcome it jumps.
#[derive(Clone, Copy)]
struct JumpTest {
    /// The jump that is taken if the test holds, without a label, so that like tests are equal.
    test: Op,
    jumps_if: bool,
}

impl Emitter<'_, '_> {
    /// Makes every label in the code a position, and then shortens the code.
    pub fn resolve_labels(&mut self) {
        let code = &mut self.program.code;
        for label in code.iter_mut().filter_map(Op::label_mut) {
            label.0 = self.label_positions[label.0 as usize];
        }
        let is_removable = simplify_jumps(code, self.program.layout.result);
        self.remove_instructions(&is_removable);
    }

    /// Makes one instruction of each two copies in a row, where nothing jumps to the second.
    pub fn pair_copies(&mut self) {
        let code = &mut self.program.code;
        let mut is_target = vec![false; code.len() + 1];
        for label in code.iter_mut().filter_map(Op::label_mut) {
            is_target[label.index()] = true;
        }

        for start in self.cases.starts.values() {
            is_target[self.label_positions[start.index()] as usize] = true;
        }

        let mut is_removable = vec![false; code.len()];
        for second in 1..code.len() {
            if let [
                Op::Copy { to, from },
                Op::Copy {
                    to: next_to,
                    from: next_from,
                },
            ] = code[second - 1..=second]
                && !is_target[second]
                && !is_removable[second - 1]
            {
                code[second - 1] = Op::CopyTwo {
                    to,
                    from,
                    next_to,
                    next_from,
                };
                is_removable[second] = true;
            }
        }
        self.remove_instructions(&is_removable);
    }

    /// Removes instructions. A label on one of them moves to the next that is kept.
    fn remove_instructions(&mut self, is_removable: &[bool]) {
        let code = &mut self.program.code;
        let sites = &mut self.program.sites;
        let mut new_positions = Vec::with_capacity(code.len() + 1);
        let mut kept = 0;
        for (position, &is_removed) in is_removable.iter().enumerate() {
            new_positions.push(kept as u32);
            if !is_removed {
                code[kept] = code[position];
                sites[kept] = sites[position];
                kept += 1;
            }
        }
        new_positions.push(kept as u32);
        code.truncate(kept);
        sites.truncate(kept);

        for label in code.iter_mut().filter_map(Op::label_mut) {
            label.0 = new_positions[label.0 as usize];
        }
        for position in &mut self.label_positions {
            *position = new_positions[*position as usize];
        }
    }
}

/// Shortens the paths through the code, and says of each instruction whether it now does nothing.
fn simplify_jumps(code: &mut [Op], result: WordAddress) -> Vec<bool> {
    let mut is_removable = vec![false; code.len()];
    let mut next_kept = code.len();
    // Going backwards, each jump's target has been followed to its end already.
    for position in (0..code.len()).rev() {
        thread_jump(code, position);
        match code[position] {
            EMPTY_MARK => is_removable[position] = true,
            Op::Jump { label } => {
                let target = label.0 as usize;
                if target == final_target(code, next_kept, None) {
                    is_removable[position] = true;
                } else if let Op::Return {} | Op::ReturnWord { .. } = code[target] {
                    code[position] = code[target];
                }
            }
            Op::Copy { to, from } if to == result => {
                if let Some(Op::Return {}) = code.get(next_kept) {
                    code[position] = Op::ReturnWord { from };
                }
            }
            _ => {}
        }
        if !is_removable[position] {
            next_kept = position;
        }
    }
    is_removable
}

/// If the instruction at `position` jumps forwards, points it at where it would end up.
fn thread_jump(code: &mut [Op], position: usize) {
    let mut op = code[position];
    let taken = jump_test(op);
    if let Some(label) = op.label_mut()
        && label.0 as usize > position
    {
        label.0 = final_target(code, label.0 as usize, taken) as u32;
        code[position] = op;
    }
}

/// Where control goes from `position` before anything is done, if it came by the jump `taken`. Only
/// forward jumps are followed, so that this ends.
fn final_target(code: &[Op], mut position: usize, taken: Option<JumpTest>) -> usize {
    while let Some(next) = certain_successor(code, position, taken)
        && next > position
    {
        position = next;
    }
    position
}

/// The position that follows an instruction, if that is certain and the instruction has no effect.
fn certain_successor(code: &[Op], position: usize, taken: Option<JumpTest>) -> Option<usize> {
    let mut op = *code.get(position)?;
    if let Op::Jump { label } = op {
        return Some(label.0 as usize);
    }
    if op == EMPTY_MARK {
        return Some(position + 1);
    }

    // A test that has just been made has the same outcome again.
    let earlier = taken?;
    let repeated = jump_test(op)?;
    if repeated.test != earlier.test {
        return None;
    }
    if repeated.jumps_if != earlier.jumps_if {
        return Some(position + 1);
    }
    op.label_mut().map(|label| label.0 as usize)
}

/// The test of a conditional jump, for the kinds of jump that are often repeated.
fn jump_test(op: Op) -> Option<JumpTest> {
    let label = Label(0);
    let test = match op {
        Op::IfEqual { a, b, .. } | Op::IfUnequal { a, b, .. } => Op::IfEqual { a, b, label },
        Op::IfOverlap { a, b, .. } | Op::IfDisjoint { a, b, .. } => Op::IfOverlap { a, b, label },
        Op::IfContains { set, member, .. } | Op::IfLacks { set, member, .. } => {
            Op::IfContains { set, member, label }
        }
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
        } => Op::IfEntryIs {
            array,
            index,
            value,
            label,
        },
        _ => return None,
    };
    let jumps_if = matches!(
        op,
        Op::IfEqual { .. } | Op::IfOverlap { .. } | Op::IfContains { .. } | Op::IfEntryIs { .. }
    );
    Some(JumpTest { test, jumps_if })
}
