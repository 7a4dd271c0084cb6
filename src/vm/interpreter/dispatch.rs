//! Runs bytecode as threaded code: each instruction's handler ends by calling the next one's.
//!
//! An optimised build makes those calls jumps, which is quicker than one loop round a `match`. Rust
//! does not promise that, so each handler is given only a window onto the code, one shorter than
//! the last. When it runs out, all return to `run`, which opens another. The window's length also
//! counts the instructions.

use std::hint::{black_box, cold_path};
use std::ops::Range;
use std::sync::Arc;

use super::handlers::handler;
use super::slow_path::slow_path;
use crate::model::{BitSet, Word};
use crate::vm::bytecode::{Label, Op, PackedFields, Program, SetAddress, WordAddress};
use crate::vm::fault::{Fault, FaultKind, RunResult};
use crate::vm::geometry::Geometry;
use crate::vm::memory::Memory;

/// How deep the calls can go if they stay calls. A debug build's stack frames are large.
const WINDOW: usize = if cfg!(debug_assertions) { 64 } else { 512 };

/// Runs the first instruction of a window, and then whatever follows it.
pub type Handler = fn(&mut Memory, &Code, &[Instruction]) -> Pause;

/// An instruction, ready to run.
#[derive(Clone, Copy)]
pub struct Instruction {
    pub handler: Handler,
    pub fields: PackedFields,
}

/// Where to go after an instruction.
///
/// With a tag of its own, and not one packed into a field, it is optimised out of every handler.
#[repr(u32)]
pub enum Next {
    /// To the following instruction.
    Step,
    Jump(Label),
    /// To the top of a loop, unless the move has run out of instructions.
    JumpBack(Label),
    /// Out of the entry point: back to the host, or on with a playout.
    Leave,
    /// Back to the host.
    Finish,
    Fail(FaultKind),
    /// The instruction has done nothing, and [`slow_path`] is to run it. A handler that leaves its
    /// rare cases to that calls no function, and so has no registers to save.
    SlowPath,
}

impl Next {
    #[inline(always)]
    pub fn jump_if(condition: bool, label: Label) -> Next {
        if condition {
            Next::Jump(label)
        } else {
            Next::Step
        }
    }
}

impl From<()> for Next {
    #[inline(always)]
    fn from((): ()) -> Next {
        Next::Step
    }
}

impl From<Result<(), FaultKind>> for Next {
    #[inline(always)]
    fn from(result: Result<(), FaultKind>) -> Next {
        match result {
            Ok(()) => Next::Step,
            Err(kind) => Next::Fail(kind),
        }
    }
}

/// Why the handlers have returned, with how much of the window was left.
pub enum Pause {
    Finished(usize),
    /// The reason is in [`Memory::interruption`].
    Interrupted(usize),
}

pub enum Interruption {
    /// The window has run out.
    ResumeAt(Label),
    /// A fault, with the instructions to blame for it.
    Fault(FaultKind, Range<u32>),
}

/// What an instruction works on. It reads and writes sets that are `W` words wide.
pub struct Cpu<'a, const W: usize> {
    pub memory: &'a mut Memory,
    pub code: &'a Code,
    /// The running instruction is the first of these.
    pub window: &'a [Instruction],
}

impl<const W: usize> Cpu<'_, W> {
    #[inline(always)]
    pub fn word(&self, address: WordAddress) -> Word {
        self.memory.words[address]
    }

    #[inline(always)]
    pub fn write_word(&mut self, address: WordAddress, word: Word) {
        self.memory.words[address] = word;
    }

    #[inline(always)]
    pub fn set(&self, address: SetAddress) -> BitSet<W> {
        self.memory.sets.read(address)
    }

    #[inline(always)]
    pub fn write_set(&mut self, address: SetAddress, set: BitSet<W>) {
        self.memory.sets.write(address, set);
    }

    /// The place of the running instruction.
    #[inline(always)]
    pub fn here(&self) -> Label {
        self.code.start_of(self.window)
    }
}

/// A program that is ready to run. It never changes.
pub struct Code {
    pub program: Arc<Program>,
    pub geometry: Geometry,
    pub(super) instructions: Vec<Instruction>,
}

impl Code {
    pub fn new(program: Arc<Program>) -> Code {
        let ready = |op: Op| Instruction {
            handler: handler(op, &program),
            fields: op.packed(),
        };
        let mut instructions: Vec<_> = program.code.iter().copied().map(ready).collect();
        // The padding lets a whole window open at the last instruction.
        instructions.resize(program.code.len() + WINDOW, ready(Op::Return {}));
        Code {
            instructions,
            geometry: Geometry::new(&program),
            program,
        }
    }

    /// Runs until the entry point returns or a question is asked.
    ///
    /// `call_floor` is the number of calls that belong to earlier runs.
    #[inline(always)]
    pub fn run(&self, memory: &mut Memory, mut from: Label, call_floor: usize) -> RunResult {
        memory.call_floor = call_floor;
        loop {
            let pause = self.jump(memory, from, WINDOW);
            let (Pause::Finished(left) | Pause::Interrupted(left)) = pause;
            memory.fuel -= (WINDOW - left) as i64;
            memory.executed += (WINDOW - left) as u64;
            match pause {
                Pause::Finished(_) => return Ok(()),
                Pause::Interrupted(_) => from = self.resume(memory)?,
            }
        }
    }

    /// Where to go on after an interruption, unless that is a fault which nothing catches.
    #[cold]
    fn resume(&self, memory: &mut Memory) -> RunResult<Label> {
        let (kind, blamed) = match &memory.interruption {
            Interruption::ResumeAt(label) => return Ok(*label),
            Interruption::Fault(kind, blamed) => (*kind, blamed.clone()),
        };
        if kind.can_be_caught()
            && let Some(label) = memory.catch()
        {
            return Ok(label);
        }
        let mut sites = Vec::new();
        for instruction in blamed.clone().rev() {
            sites.extend(self.program.sites_of(instruction as usize));
        }
        for return_to in memory.flow.calls.iter().rev() {
            sites.extend(self.program.sites_of(return_to.index() - 1));
        }
        let kind = self.diagnose(memory, kind, Label(blamed.start));
        Err(Box::new(Fault { kind, sites }))
    }

    /// Runs one instruction, and gives the place of the next unless the run has stopped.
    pub(super) fn step(&self, memory: &mut Memory, at: Label) -> Option<Label> {
        // The last instruction of a window is never run.
        let pause = self.jump(memory, at, 2);
        match (pause, &memory.interruption) {
            (Pause::Interrupted(_), &Interruption::ResumeAt(next)) => Some(next),
            (Pause::Interrupted(_), Interruption::Fault(kind, _)) if kind.can_be_caught() => {
                memory.catch()
            }
            (Pause::Interrupted(_), Interruption::Fault(..)) | (Pause::Finished(_), _) => None,
        }
    }

    #[inline(always)]
    pub(super) fn jump(&self, memory: &mut Memory, to: Label, window_length: usize) -> Pause {
        let window = &self.instructions[to.index()..to.index() + window_length];
        (window[0].handler)(memory, self, window)
    }

    #[inline(always)]
    fn start_of(&self, window: &[Instruction]) -> Label {
        let bytes = window.as_ptr().addr() - self.instructions.as_ptr().addr();
        Label((bytes / size_of::<Instruction>()) as u32)
    }

    /// The first instruction of a window, as the compiler gave it.
    pub(super) fn op_of(&self, window: &[Instruction]) -> Op {
        self.program.code[self.start_of(window).index()]
    }

    /// Goes on from the first instruction of a window, which has at least one more.
    #[inline(always)]
    pub(super) fn go<const W: usize>(
        &self,
        next: Next,
        memory: &mut Memory,
        window: &[Instruction],
    ) -> Pause {
        let rest = &window[1..];
        match next {
            Next::Step => (rest[0].handler)(memory, self, rest),
            Next::Jump(label) => self.jump(memory, label, rest.len()),
            Next::JumpBack(top) => {
                if memory.fuel < 0 {
                    return self.fail(memory, FaultKind::TooManyInstructions, top, window);
                }
                self.jump(memory, top, rest.len())
            }
            Next::Leave => match memory.playout.then {
                Some(then) => then(memory, self, rest),
                None => Pause::Finished(rest.len()),
            },
            Next::Finish => Pause::Finished(rest.len()),
            Next::Fail(kind) => self.fail(memory, kind, self.start_of(window), window),
            Next::SlowPath => slow_path::<W>(memory, self, window),
        }
    }

    /// Stops at a fault, and blames the instructions from `first` to the running one.
    #[inline(always)]
    fn fail(
        &self,
        memory: &mut Memory,
        kind: FaultKind,
        first: Label,
        window: &[Instruction],
    ) -> Pause {
        cold_path();
        memory.interruption = Interruption::Fault(kind, first.0..self.start_of(window).next().0);
        Pause::Interrupted(window.len() - 1)
    }
}

/// Stops before the last instruction of a window. It takes a handler's arguments, so that a handler
/// can jump straight to it.
#[cold]
#[inline(never)]
pub fn window_ended(memory: &mut Memory, code: &Code, window: &[Instruction]) -> Pause {
    // Where this shares a codegen unit with the handlers, the optimiser would otherwise trim its
    // arguments and its result. No handler could then end with a jump.
    let (memory, code, window) = black_box((memory, code, window));
    memory.interruption = Interruption::ResumeAt(code.start_of(window));
    black_box(Pause::Interrupted(window.len()))
}
