//! A program with its memory: the machine as the rest of the crate sees it.

use std::mem;
use std::sync::Arc;

use super::bounded_moves::BoundedMove;
use super::bytecode::{Label, Phase, Program, SetAddress, WordAddress};
use super::fault::RunResult;
use super::interpreter::Code;
use super::memory::{Chance, ChanceState, Flow, Heap, History, Memory, SavedSlots, SlotTables};
use super::stuck::StuckStreak;
use super::trace::TraceItem;
use crate::model::{Bits, Word, limits};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Moving,
    /// A question is waiting for its answer.
    Asking,
    /// A round has ended, and the game is waiting for a new rule.
    Amending,
    Over,
}

/// A copy of everything that a move can change. The default is only room for [`Engine::save`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    pub(super) slots: SavedSlots,
    pub(super) chance: ChanceState,
    flow: Flow,
}

/// What carries over to another program, besides the values of the state.
#[derive(Clone)]
pub struct Carryover {
    chance: ChanceState,
    history: History,
}

/// A program with all the tables that running it takes. Every engine of the program shares them.
#[derive(Clone)]
pub struct Executable {
    code: Arc<Code>,
    slot_tables: SlotTables,
}

impl Executable {
    pub fn new(program: Arc<Program>) -> Executable {
        Executable {
            slot_tables: SlotTables::new(&program),
            code: Arc::new(Code::new(program)),
        }
    }
}

pub struct Engine {
    pub(super) code: Arc<Code>,
    /// The code's program, which every move reads, and here finds with one load fewer.
    pub(super) program: Arc<Program>,
    pub(super) memory: Memory,
    pub(super) stuck_streak: StuckStreak,
    /// The moves that the latest listing found to be given by their bounds.
    pub(super) bounded_moves: Vec<BoundedMove>,
    pub(super) uneven_draws: u64,
    /// How many ways to fill a bounded argument in it has ever tried.
    pub(super) picks_tried: u64,
}

/// A copy is made between runs, so it needs only the state and what lives beside it.
impl Clone for Engine {
    fn clone(&self) -> Engine {
        let mut copy = Engine::new(&Executable {
            code: self.code.clone(),
            slot_tables: self.memory.slot_tables(),
        });
        let mut state = State::default();
        self.save(&mut state);
        copy.restore(&state);
        copy.memory.heap.clone_from(&self.memory.heap);
        copy.memory.history.clone_from(&self.memory.history);
        copy
    }
}

impl Engine {
    pub fn new(executable: &Executable) -> Engine {
        let code = executable.code.clone();
        Engine {
            memory: Memory::new(&code.program, executable.slot_tables.clone()),
            program: code.program.clone(),
            code,
            stuck_streak: StuckStreak::default(),
            bounded_moves: Vec::new(),
            uneven_draws: 0,
            picks_tried: 0,
        }
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// Forgets the match, ready for a new one. The heap is left as it is.
    pub fn clear(&mut self, seed: u64) {
        self.memory.reset_match_slots();
        self.memory.abandon_runs();
        self.memory.trace.clear();
        self.memory.chance.state = ChanceState::new(seed);
    }

    /// Runs an entry point. After a fault, restore or clear the state, or else [`Self::unwind`].
    pub fn enter(&mut self, entry: Label, arguments: &[Word]) -> RunResult {
        self.memory.fuel = limits::INSTRUCTIONS;
        if !arguments.is_empty() {
            self.memory.arguments()[..arguments.len()].copy_from_slice(arguments);
        }
        self.run(entry)
    }

    /// Runs an entry point on top of any runs that are waiting, with the fuel that is left.
    #[inline(always)]
    pub(super) fn run(&mut self, entry: Label) -> RunResult {
        let call_floor = self.memory.flow.calls.len();
        self.code.run(&mut self.memory, entry, call_floor)
    }

    /// Leaves a run that has met a fault, and that changed nothing except while looking ahead.
    pub fn unwind(&mut self) {
        self.memory.leave_run();
    }

    #[inline(always)]
    pub fn status(&self) -> Status {
        let phase = self.word(self.memory.layout.phase);
        if !self.memory.flow.waiting.is_empty() {
            Status::Asking
        } else if phase == Phase::Playing as Word {
            Status::Moving
        } else if phase == Phase::Amending as Word {
            Status::Amending
        } else {
            Status::Over
        }
    }

    /// How far play has come, whether or not a question is waiting.
    pub fn phase(&self) -> Phase {
        match self.word(self.memory.layout.phase) {
            phase if phase == Phase::Playing as Word => Phase::Playing,
            phase if phase == Phase::Amending as Word => Phase::Amending,
            _ => Phase::Over,
        }
    }

    /// How many instructions it has ever run.
    pub fn executed(&self) -> u64 {
        self.memory.executed
    }

    /// Copies the state, reusing the room that `state` has.
    pub fn save(&self, state: &mut State) {
        self.memory.save_slots(&mut state.slots);
        state.flow.clone_from(&self.memory.flow);
        state.chance.clone_from(&self.memory.chance.state);
    }

    /// Goes back to a state that this program saved, or another that lays the state out alike.
    pub fn restore(&mut self, state: &State) {
        self.memory.abandon_runs();
        self.memory.restore_slots(&state.slots);
        if !state.flow.waiting.is_empty() {
            self.memory.flow.clone_from(&state.flow);
        }
        self.memory.chance.state.clone_from(&state.chance);
        self.memory.position_hash = 0;
        self.memory.trace.clear();
    }

    #[inline(always)]
    pub fn word(&self, address: WordAddress) -> Word {
        self.memory.words[address]
    }

    pub fn set(&self, address: SetAddress) -> Bits {
        self.memory.sets.read_whole(address)
    }

    /// Says who `me` is for the runs that follow.
    #[inline(always)]
    pub fn set_me(&mut self, player: Word) {
        self.memory.words[self.memory.layout.me] = player;
        self.memory.mark_all_dirty();
    }

    pub fn write_word(&mut self, address: WordAddress, word: Word) {
        self.memory.words[address] = word;
        self.memory.mark_all_dirty();
    }

    pub fn write_set(&mut self, address: SetAddress, set: Bits) {
        self.memory.sets.write_whole(address, &set);
        self.memory.mark_all_dirty();
    }

    pub fn heap(&self) -> &Heap {
        &self.memory.heap
    }

    pub fn heap_mut(&mut self) -> &mut Heap {
        &mut self.memory.heap
    }

    /// Exchanges what lives beside the state with another engine, however much that is.
    pub fn swap_heap_and_history(&mut self, other: &mut Engine) {
        mem::swap(&mut self.memory.heap, &mut other.memory.heap);
        mem::swap(&mut self.memory.history, &mut other.memory.history);
    }

    /// From now on, keeps the state from just before each round is set up.
    pub fn keep_states_before_rounds(&mut self) {
        self.memory.keeps_before_round = true;
    }

    /// The state just before the latest round was set up, if one has been since the last call.
    /// It has the new round's number already.
    pub fn take_state_before_round(&mut self) -> Option<State> {
        let (slots, chance) = self.memory.before_round.take()?;
        Some(State {
            slots,
            chance,
            flow: Flow::default(),
        })
    }

    /// What the program has told its host, and the host has not yet taken.
    pub fn trace(&mut self) -> &mut Vec<TraceItem> {
        &mut self.memory.trace
    }

    pub fn chance(&mut self) -> &mut Chance {
        &mut self.memory.chance
    }

    pub fn has_used_chance(&self) -> bool {
        let state = &self.memory.chance.state;
        state.rolls > 0 || state.shuffles > 0
    }

    pub fn carryover(&self) -> Carryover {
        Carryover {
            chance: self.memory.chance.state.clone(),
            history: self.memory.history.clone(),
        }
    }

    pub fn inherit(&mut self, carryover: Carryover) {
        self.memory.chance.state = carryover.chance;
        self.memory.history = carryover.history;
    }
}
