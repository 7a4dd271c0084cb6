//! The rare cases of frequent instructions, for which a handler gives `Next::SlowPath`.

use super::dispatch::{Code, Cpu, Instruction, Next, Pause};
use crate::vm::bytecode::{Op, WordAddress};
use crate::vm::fault::FaultKind;
use crate::vm::memory::Memory;

/// Runs the first instruction of a window, or makes room for it and tries it again.
#[inline(never)]
pub fn slow_path<const W: usize>(
    memory: &mut Memory,
    code: &Code,
    window: &[Instruction],
) -> Pause {
    let handler = window[0].handler;
    let op = code.op_of(window);
    let mut cpu = Cpu::<W> {
        memory,
        code,
        window,
    };
    let next = match op {
        Op::Offer { .. } | Op::OfferShift { .. } | Op::OfferReach { .. } => {
            memory.offers.grow();
            return handler(memory, code, window);
        }
        Op::Call { label } => cpu.checked_call(label),
        Op::TrialRemove { .. } => {
            memory.undo_log.reserve(1);
            return handler(memory, code, window);
        }
        Op::TrialPut { piece, cell } => {
            Next::from(cpu.memory.trial_put(cpu.word(piece), cpu.word(cell)))
        }
        Op::TrialMake { to, kind, owner } => {
            let made = cpu
                .memory
                .trial_make(&code.program, cpu.word(kind), cpu.word(owner));
            Next::from(made.map(|piece| cpu.write_word(to, piece)))
        }
        Op::PutOnCell { piece, cell } => {
            Next::from(cpu.memory.put_on_cell(cpu.word(piece), cpu.word(cell)))
        }
        Op::Make { to, kind, owner } => Next::from(cpu.make_any(to, kind, owner)),
        Op::MakeOnCell { kind, owner, cell } => Next::from(cpu.make_any_on_cell(kind, owner, cell)),
        Op::ClaimCells { cells, owner } => {
            for cell in cpu.set(cells).members() {
                let piece = cpu.memory.occupant(cell);
                cpu.memory
                    .set_owner(&code.program.components, piece, cpu.word(owner));
            }
            Next::Step
        }
        Op::Next {
            to,
            from,
            set,
            steps,
        } => {
            let members = cpu.set(set);
            cpu.write_word(to, members.step_cyclic(cpu.word(from), cpu.word(steps)));
            Next::Step
        }
        Op::IfNoRun {
            cells,
            cleared,
            pattern,
            seat,
            length,
            label,
        } => {
            let seat = cpu.word(seat);
            let reach = code.geometry.reach(pattern, seat);
            let cleared = cleared.at(seat);
            let has_run =
                reach.is_some_and(|reach| cpu.search_for_run(cells, cleared, reach, length));
            Next::jump_if(!has_run, label)
        }
        Op::RecordPosition { to, salt, turn } => {
            let length = cpu.word(cpu.memory.layout.history_length);
            cpu.memory.history.truncate(length as usize);
            cpu.add_to_history(to, salt, turn);
            Next::Step
        }
        _ => unreachable!("no other instruction has a slow path"),
    };
    code.go::<W>(next, memory, window)
}

impl<const W: usize> Cpu<'_, W> {
    fn make_any(
        &mut self,
        to: WordAddress,
        kind: WordAddress,
        owner: WordAddress,
    ) -> Result<(), FaultKind> {
        let program = &self.code.program;
        let piece = self
            .memory
            .make_piece(program, self.word(kind), self.word(owner))?;
        self.write_word(to, piece);
        Ok(())
    }

    fn make_any_on_cell(
        &mut self,
        kind: WordAddress,
        owner: WordAddress,
        cell: WordAddress,
    ) -> Result<(), FaultKind> {
        let program = &self.code.program;
        let piece = self
            .memory
            .make_piece(program, self.word(kind), self.word(owner))?;
        self.memory.put_on_cell(piece, self.word(cell))
    }
}
