//! Tells a run that never ends from one that is only too long.
//!
//! Once a run has passed a limit, it goes on a little further, one instruction at a time. It never
//! ends if it comes to the same place again with the same state and registers, and has not
//! meanwhile gone back to anything that was on its stacks. The place to compare with moves on after
//! ever longer stretches, as in Brent's algorithm.

use super::dispatch::Code;
use crate::vm::bytecode::{Label, Op};
use crate::vm::fault::FaultKind;
use crate::vm::memory::{Memory, RunSnapshot, StackDepths};

/// The work that the search may do, in instructions. It is small beside the limit on one move.
const SEARCH_FUEL: i64 = 1_000_000;

/// How many instructions are run before the landmark first moves on. Most cycles are shorter.
const FIRST_STRETCH: usize = 1024;

/// Copying or comparing this many bytes takes about as long as running one instruction by itself.
const BYTES_FOR_ONE_FUEL: usize = 256;

/// With this many spilled bytes counted as one instruction, the search takes at most 32 MB.
const SPILLED_BYTES_FOR_ONE_FUEL: usize = 32;

/// A point of the run, which the search hopes to come to again.
struct RunLandmark {
    place: Label,
    depths: StackDepths,
    snapshot: RunSnapshot,
}

impl RunLandmark {
    fn new(memory: &mut Memory, place: Label) -> RunLandmark {
        let snapshot = memory.snapshot();
        memory.fuel -= (snapshot.bytes() / BYTES_FOR_ONE_FUEL) as i64;
        RunLandmark {
            place,
            depths: memory.depths(),
            snapshot,
        }
    }

    fn is_reached(&self, memory: &mut Memory, place: Label) -> bool {
        if place != self.place {
            return false;
        }
        memory.fuel -= (self.snapshot.bytes() / BYTES_FOR_ONE_FUEL) as i64;
        memory.is_as_in(&self.snapshot)
    }
}

impl Code {
    /// What to call a fault that has stopped a run at `place`. If that is a limit on the length of
    /// the run, and the run is found to be a cycle, the fault is that it never ends.
    pub(super) fn diagnose(&self, memory: &mut Memory, kind: FaultKind, place: Label) -> FaultKind {
        let endless = match kind {
            FaultKind::TooManyInstructions => FaultKind::EndlessLoop,
            FaultKind::TooDeep => FaultKind::EndlessCalls,
            _ => return kind,
        };

        memory.playout.then = None;
        let trace_length = memory.trace.len();
        let fuel = memory.fuel;
        memory.fuel = SEARCH_FUEL;
        let cycle = self.find_cycle(memory, place);
        memory.fuel = fuel;
        memory.trace.truncate(trace_length);
        if cycle == Some(endless) {
            endless
        } else {
            kind
        }
    }

    fn find_cycle(&self, memory: &mut Memory, mut place: Label) -> Option<FaultKind> {
        let mut landmark = RunLandmark::new(memory, place);
        let mut stretch = FIRST_STRETCH;
        let mut steps = 0;
        while memory.fuel > 0 {
            place = self.step_past_limits(memory, place)?;
            memory.fuel -= 1;
            steps += 1;

            let depths = memory.depths();
            if !depths.is_at_least(landmark.depths) {
                landmark = RunLandmark::new(memory, place);
            } else if landmark.is_reached(memory, place) {
                if depths.calls > landmark.depths.calls {
                    return Some(FaultKind::EndlessCalls);
                }
                return Some(FaultKind::EndlessLoop);
            } else if steps >= stretch {
                landmark = RunLandmark::new(memory, place);
                stretch *= 2;
                steps = 0;
            }
        }
        None
    }

    /// Runs one instruction, and lets a call go deeper than it otherwise could.
    fn step_past_limits(&self, memory: &mut Memory, place: Label) -> Option<Label> {
        if let Op::Call { label } = self.program.code[place.index()] {
            memory.flow.calls.push(place.next());
            return Some(label);
        }
        let spilled = memory.flow.spilled_bytes();
        let next = self.step(memory, place);
        // Paying for what is spilled bounds the memory that the search takes.
        let newly_spilled = memory.flow.spilled_bytes().saturating_sub(spilled);
        memory.fuel -= (newly_spilled / SPILLED_BYTES_FOR_ONE_FUEL) as i64;
        next
    }
}
