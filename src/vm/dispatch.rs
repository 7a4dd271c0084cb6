//! Runs bytecode as threaded code: each instruction's function ends by calling the next one's.
//!
//! An optimised build makes those calls jumps, which is quicker than one loop round a `match`. Rust does not promise that,
//! so each function is given only a window onto the code, one shorter than the last. When it runs out, all return to `run`,
//! which opens another. The window's length also counts the instructions.

use std::ops::Range;

use super::interpreter::handler;
use super::machine::Loaded;
use super::memory::Memory;
use super::{Fault, FaultKind, Label, Op, RunResult};

/// How deep the calls can go if they stay calls.
const WINDOW: usize = if cfg!(debug_assertions) { 64 } else { 512 };

pub type Handler<const N: usize, const B: usize> =
    fn(&mut Memory<N>, &Loaded<N, B>, &[Step<N, B>]) -> Pause;

/// An instruction, ready to run.
pub struct Step<const N: usize, const B: usize> {
    pub run: Handler<N, B>,
    pub op: Op,
}

pub fn thread<const N: usize, const B: usize>(code: &[Op]) -> Vec<Step<N, B>> {
    code.iter()
        .copied()
        .chain([Op::Return {}; WINDOW])
        .map(|op| Step {
            run: handler(&op),
            op,
        })
        .collect()
}

/// The functions have returned, with so much of the window left.
pub enum Pause {
    Finished(usize),
    /// See [`Memory::interrupted`].
    Interrupted(usize),
}

pub enum Interruption {
    ResumeAt(Label),
    /// With the instructions to blame.
    FaultKind(FaultKind, Range<u32>),
}

impl<const N: usize, const B: usize> Loaded<N, B> {
    #[inline(always)]
    pub fn jump(&self, memory: &mut Memory<N>, to: Label, window: usize) -> Pause {
        let window = &self.steps[to.0 as usize..to.0 as usize + window];
        (window[0].run)(memory, self, window)
    }

    /// Where a window starts.
    #[inline(always)]
    pub fn place(&self, window: &[Step<N, B>]) -> Label {
        Label(
            ((window.as_ptr().addr() - self.steps.as_ptr().addr()) / size_of::<Step<N, B>>())
                as u32,
        )
    }

    /// Runs until the entry point returns or a question is asked. `floor` is the number of calls that belong to earlier runs.
    #[inline(always)]
    pub fn run(&self, memory: &mut Memory<N>, mut from: Label, floor: usize) -> RunResult {
        memory.floor = floor;
        loop {
            let pause @ (Pause::Finished(left) | Pause::Interrupted(left)) =
                self.jump(memory, from, WINDOW);
            memory.fuel -= (WINDOW - left) as i64;
            memory.executed += (WINDOW - left) as u64;
            match pause {
                Pause::Finished(_) => return Ok(()),
                Pause::Interrupted(_) => from = self.resume(memory)?,
            }
        }
    }

    #[cold]
    fn resume(&self, memory: &mut Memory<N>) -> RunResult<Label> {
        if let Interruption::FaultKind(trouble, _) = memory.interrupted
            && trouble.can_be_caught()
            && let Some(label) = memory.catch()
        {
            return Ok(label);
        }
        match &memory.interrupted {
            Interruption::ResumeAt(label) => Ok(*label),
            Interruption::FaultKind(trouble, at) => {
                let callers = memory.flow.calls.iter().rev().map(|label| label.0 - 1);
                let sites = at
                    .clone()
                    .rev()
                    .chain(callers)
                    .flat_map(|at| self.program.sites_of(at as usize))
                    .collect();
                Err(Box::new(Fault {
                    kind: *trouble,
                    sites,
                }))
            }
        }
    }
}

/// Makes a function of each arm, and `handler`, which finds an instruction's.
///
/// An arm goes on to the next instruction, unless it uses `go!`, `go_back!`, `fail!` or `finish!`. `apart!` starts the arm again
/// in a second function, where it does nothing: what follows it then costs the first no saved registers.
macro_rules! handlers {
    (|$memory:ident, $loaded:ident| $($name:ident { $($field:ident),* } => $body:expr,)*) => {
        pub fn handler<const N: usize, const B: usize>(op: &Op) -> Handler<N, B> {
            match op {
                $(Op::$name { .. } => $name::<N, B, false>,)*
            }
        }
        $(
            #[inline(never)]
            #[allow(non_snake_case, unused_macros, unused_variables, unreachable_code, reason = "every arm is given the same")]
            fn $name<const N: usize, const B: usize, const APART: bool>(
                $memory: &mut Memory<N>,
                $loaded: &Loaded<N, B>,
                window: &[Step<N, B>],
            ) -> Pause {
                macro_rules! here { () => { $loaded.place(window) }; }
                macro_rules! interrupt {
                    ($why:expr, $left:expr) => {{
                        std::hint::cold_path();
                        $memory.interrupted = $why;
                        return Pause::Interrupted($left.len());
                    }};
                }
                let &[Step { op: Op::$name { $($field),* }, .. }, _, ..] = window else {
                    interrupt!(Interruption::ResumeAt(here!()), window)
                };
                let rest = &window[1..];
                macro_rules! word { ($at:expr) => { $memory.words[$at] }; }
                macro_rules! set { ($at:expr) => { $memory.sets[$at] }; }
                macro_rules! cells { ($at:expr) => { <[u64; B]>::from_words(&set!($at)) }; }
                macro_rules! apart { () => { if !APART { return $name::<N, B, true>($memory, $loaded, window) } }; }
                macro_rules! go { ($label:expr) => { return $loaded.jump($memory, $label, rest.len()) }; }
                macro_rules! go_if { ($condition:expr, $label:expr) => { if $condition { go!($label) } }; }
                macro_rules! go_back {
                    ($label:expr) => { if $memory.fuel < 0 { fail!(FaultKind::Endless, $label) } else { go!($label) } };
                }
                macro_rules! finish { () => { return Pause::Finished(rest.len()) }; }
                macro_rules! fail {
                    ($trouble:expr) => { fail!($trouble, here!()) };
                    ($trouble:expr, $from:expr) => { interrupt!(Interruption::FaultKind($trouble, $from.0..here!().0 + 1), rest) };
                }
                macro_rules! attempt {
                    ($result:expr) => { match $result { Ok(value) => value, Err(trouble) => fail!(trouble) } };
                }
                $body;
                (rest[0].run)($memory, $loaded, rest)
            }
        )*
    };
}
pub(super) use handlers;
