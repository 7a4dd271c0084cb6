//! The stacks of a run: calls, spilled slots, lookaheads and `Try`s, and how each is unwound.

use super::ranges::{Packed, SlotRanges};
use super::{ANY_WIDTH, Memory};
use crate::model::{Bits, Word};
use crate::vm::bytecode::{Frame, Label, Program, TableIndex, WordAddress};

/// Slots whose values have been saved on the spill stack.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spilled {
    /// The registers of a function that is called again while it runs.
    Frame(TableIndex),
    /// Every register, while a question waits.
    Registers,
    /// The state, during a lookahead.
    State { piece_blocks: usize },
}

/// The slots that each spill of registers covers.
pub struct RegisterRanges {
    frames: Vec<SlotRanges>,
    all: SlotRanges,
}

impl RegisterRanges {
    pub fn new(program: &Program) -> RegisterRanges {
        let all = Frame {
            start: program.layout.state_end,
            end: program.layout.registers_end,
        };
        let ranges = |&frame: &Frame| SlotRanges::of_frame(program, frame);
        RegisterRanges {
            frames: program.frames.iter().map(ranges).collect(),
            all: ranges(&all),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Choices {
    Set(Bits),
    List(Word),
    Bounds(Word),
}

/// What one player is asked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Query {
    pub player: Word,
    pub prompt: Word,
    pub choices: Choices,
    pub advice: Option<Word>,
    /// Its place among the queries of a joint question.
    pub place: usize,
}

/// A run that has stopped to ask a question.
#[derive(Clone, Debug, PartialEq)]
pub struct WaitingRun {
    pub question: TableIndex,
    /// The query that the next answer is for.
    pub query: Query,
    /// Every query of a joint question, with its answer once it has one.
    pub joint: Vec<(Query, Option<Word>)>,
    pub answer_to: WordAddress,
    pub resume: Label,
    /// How many calls belong to earlier runs.
    pub call_floor: usize,
    pub me: Word,
    /// How many spills there were, that of its own registers included.
    pub spills: usize,
}

/// All that suspended runs need besides the state.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Flow {
    /// Where each call returns to.
    pub calls: Vec<Label>,
    pub waiting: Vec<WaitingRun>,
    pub spills: Vec<Spilled>,
    spilled_values: Packed,
}

impl Flow {
    /// The size of all the values that have been spilled.
    pub fn spilled_bytes(&self) -> usize {
        self.spilled_values.bytes()
    }
}

/// How deep each stack is at some point, so that a run can be unwound to there.
#[derive(Clone, Copy)]
pub struct StackDepths {
    pub calls: usize,
    spills: usize,
    lookaheads: usize,
    undo_log: usize,
}

impl StackDepths {
    /// Whether no stack is shallower than it is in `other`.
    pub fn is_at_least(self, other: StackDepths) -> bool {
        self.calls >= other.calls
            && self.spills >= other.spills
            && self.lookaheads >= other.lookaheads
            && self.undo_log >= other.undo_log
    }
}

/// A lookahead that is under way.
#[derive(Clone, Copy)]
pub struct OpenLookahead {
    /// Where to go on if the round ends during the lookahead.
    resume: Label,
    depths: StackDepths,
    /// The flags that were clean before it.
    clean_flags: u64,
}

/// A `Try` that is under way.
#[derive(Clone, Copy)]
pub struct OpenTry {
    /// Where to go on after a fault.
    resume: Label,
    depths: StackDepths,
}

impl Memory {
    #[inline(always)]
    pub fn depths(&self) -> StackDepths {
        StackDepths {
            calls: self.flow.calls.len(),
            spills: self.flow.spills.len(),
            lookaheads: self.lookaheads.len(),
            undo_log: self.undo_log.len(),
        }
    }

    /// Leaves a function, and gives the place to return to. An entry point has none.
    #[inline(always)]
    pub fn pop_call(&mut self) -> Option<Label> {
        if self.flow.calls.len() > self.call_floor {
            self.flow.calls.pop()
        } else {
            None
        }
    }

    #[inline(never)]
    pub fn spill(&mut self, spilled: Spilled) {
        let ranges = match spilled {
            Spilled::Frame(frame) => &self.register_ranges.frames[frame.index()],
            Spilled::Registers => &self.register_ranges.all,
            Spilled::State { piece_blocks } => self.copy_plans.state(piece_blocks),
        };
        ranges.push(&self.words, &self.sets, &mut self.flow.spilled_values);
        self.flow.spills.push(spilled);
    }

    /// Brings back whatever was spilled last.
    pub fn unspill(&mut self) {
        let Some(spilled) = self.flow.spills.pop() else {
            debug_assert!(false, "every unspill follows a spill");
            return;
        };
        let ranges = match spilled {
            Spilled::Frame(frame) => &self.register_ranges.frames[frame.index()],
            Spilled::Registers => &self.register_ranges.all,
            Spilled::State { piece_blocks } => {
                self.prepare_to_restore(piece_blocks);
                self.copy_plans.state(piece_blocks)
            }
        };
        ranges.pop(
            &mut self.words,
            &mut self.sets,
            &mut self.flow.spilled_values,
        );
    }

    pub fn begin_lookahead(&mut self, resume: Label) {
        self.spill(Spilled::State {
            piece_blocks: self.piece_blocks,
        });
        self.lookaheads.push(OpenLookahead {
            resume,
            depths: self.depths(),
            clean_flags: self.clean_flags,
        });
    }

    pub fn end_lookahead(&mut self) {
        let lookahead = self.lookaheads.pop();
        debug_assert!(lookahead.is_some(), "a lookahead ends only once");
        self.clean_flags = lookahead.map_or(0, |lookahead| lookahead.clean_flags);
        self.unspill();
    }

    pub fn is_looking_ahead(&self) -> bool {
        !self.lookaheads.is_empty()
    }

    /// Leaves the move of the innermost lookahead, and gives the place at which that goes on.
    pub fn leave_lookahead_move(&mut self) -> Option<Label> {
        let lookahead = *self.lookaheads.last()?;
        self.unwind_calls_and_spills(lookahead.depths);
        Some(lookahead.resume)
    }

    #[inline(never)]
    pub fn begin_try(&mut self, resume: Label) {
        self.tries.push(OpenTry {
            resume,
            depths: self.depths(),
        });
    }

    #[inline(always)]
    pub fn end_try(&mut self) {
        self.tries.pop();
    }

    /// Goes back to the latest `Try`, if there is one, and gives the place at which to resume.
    pub fn catch(&mut self) -> Option<Label> {
        let latest = self.tries.pop()?;
        self.unwind_to(latest.depths);
        Some(latest.resume)
    }

    /// Goes back to before the run that has just met a fault.
    pub fn leave_run(&mut self) {
        // The spills up to the last waiting question's own belong to earlier runs.
        let spills = self.flow.waiting.last().map_or(0, |waiting| waiting.spills);
        self.unwind_to(StackDepths {
            calls: self.call_floor,
            spills,
            lookaheads: 0,
            undo_log: 0,
        });
        self.tries.clear();
    }

    fn unwind_to(&mut self, depths: StackDepths) {
        // Trial steps within a lookahead need no undoing, since the whole state comes back.
        if let Some(outermost) = self.lookaheads.get(depths.lookaheads) {
            self.undo_log.truncate(outermost.depths.undo_log);
        }
        self.lookaheads.truncate(depths.lookaheads);
        self.unwind_calls_and_spills(depths);
        self.undo_trial::<ANY_WIDTH>(depths.undo_log);
        self.mark_all_dirty();
        self.position_hash = 0;
    }

    fn unwind_calls_and_spills(&mut self, depths: StackDepths) {
        self.flow.calls.truncate(depths.calls);
        while self.flow.spills.len() > depths.spills {
            self.unspill();
        }
    }

    /// Forgets every run that is under way or waiting.
    pub fn abandon_runs(&mut self) {
        self.flow.calls.clear();
        self.flow.waiting.clear();
        self.flow.spills.clear();
        self.flow.spilled_values.clear();
        self.lookaheads.clear();
        self.tries.clear();
        self.undo_log.clear();
        self.mark_all_dirty();
    }
}
