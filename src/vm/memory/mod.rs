//! All that changes while a program runs: the two banks, and the stacks and stores beside them.

mod banks;
mod cells;
mod chance;
mod copying;
mod heap;
mod history;
mod keys;
mod offers;
mod pieces;
mod piles;
mod ranges;
mod snapshot;
mod stacks;
mod trial;
mod wording;
mod zones;

use std::sync::Arc;

use super::bytecode::{DirtyFlags, Label, Layout, MoveArguments, OfferSite, Program, Width};
use super::interpreter::{Code, Interruption, Playout};
use super::trace::TraceItem;
use crate::model::{NONE, Word, limits};
use banks::{SetBank, WordBank};
pub use chance::{Chance, ChanceEvent, ChanceState, ChanceUsed, Guess, Rng};
use copying::CopyPlans;
pub use copying::SavedSlots;
pub use heap::{Heap, HeapSize, ListEntries};
pub use history::{History, hashed, mix, mix_next};
use offers::Offers;
pub use offers::{CandidateMove, FEW, Offer};
pub use snapshot::RunSnapshot;
pub use stacks::{Choices, Flow, Query, Spilled, StackDepths, WaitingRun};
use stacks::{OpenLookahead, OpenTry, RegisterRanges};
pub use trial::Undo;

/// The width to give a method that changes single members, where speed does not matter. It
/// touches only the word that has the member, so it needs no more planes than the game has.
pub const ANY_WIDTH: usize = Width::Sixteen.words();

pub struct Memory {
    pub words: WordBank,
    pub sets: SetBank,
    pub layout: Layout,
    /// How many blocks of pieces are in use. The entries of later pieces are as they started.
    piece_blocks: usize,
    copy_plans: CopyPlans,
    register_ranges: Arc<RegisterRanges>,

    pub flow: Flow,
    /// How many of the calls belong to earlier runs, which are waiting for answers.
    pub call_floor: usize,
    lookaheads: Vec<OpenLookahead>,
    tries: Vec<OpenTry>,
    /// How to take back each step of the trial moves that are under way, oldest first.
    pub undo_log: Vec<Undo>,
    /// Why the handlers last returned before the run was finished.
    pub interruption: Interruption,
    /// The instructions that are left for this move. A slow operation takes more than one.
    pub fuel: i64,
    /// The instructions that have ever been run.
    pub executed: u64,

    /// A bit for each test that found nothing to do, and whose inputs have not changed since.
    pub clean_flags: u64,
    reading_placement: DirtyFlags,

    pub offers: Offers,
    pub playout: Playout,
    pub chance: Chance,
    pub heap: Heap,
    pub history: History,
    /// What `HashWord` and `HashSet` have gathered for the next `RecordPosition`.
    pub position_hash: u64,
    pub trace: Vec<TraceItem>,
    /// Whether the host wants `before_round`.
    pub keeps_before_round: bool,
    /// The state just before the latest round was set up, until the host takes it.
    pub before_round: Option<(SavedSlots, ChanceState)>,
    /// Room for shuffling, kept so that a shuffle allocates nothing.
    shuffle_buffer: Vec<Word>,
}

/// Which slots each kind of copy covers. It depends only on the program.
#[derive(Clone)]
pub struct SlotTables {
    copy_plans: CopyPlans,
    register_ranges: Arc<RegisterRanges>,
}

impl SlotTables {
    pub fn new(program: &Program) -> SlotTables {
        let mut tables = SlotTables {
            copy_plans: CopyPlans::default(),
            register_ranges: Arc::new(RegisterRanges::new(program)),
        };
        // The plans hold the values that slots start with, so they are read from a fresh memory.
        let fresh = Memory::new(program, tables.clone());
        tables.copy_plans = CopyPlans::new(program, &fresh);
        tables
    }
}

impl Memory {
    /// Memory as it stands before a match, with the starting pieces in their places.
    pub fn new(program: &Program, tables: SlotTables) -> Memory {
        let mut memory = Memory {
            words: WordBank::new(),
            sets: SetBank::new(program.widest),
            layout: program.layout,
            piece_blocks: 1,
            copy_plans: tables.copy_plans,
            register_ranges: tables.register_ranges,
            flow: Flow::default(),
            call_floor: 0,
            lookaheads: Vec::new(),
            tries: Vec::new(),
            undo_log: Vec::new(),
            interruption: Interruption::ResumeAt(Label(0)),
            fuel: 0,
            executed: 0,
            clean_flags: 0,
            reading_placement: program.reading_placement,
            offers: Offers::default(),
            playout: Playout::default(),
            chance: Chance::default(),
            heap: Heap::default(),
            history: History::default(),
            position_hash: 0,
            trace: Vec::new(),
            keeps_before_round: false,
            before_round: None,
            shuffle_buffer: Vec::new(),
        };
        for &(address, word) in &program.words {
            memory.words[address] = word;
        }
        for (address, set) in &program.sets {
            memory.sets.write_whole(*address, set);
        }
        let placed = memory.place_starting_pieces(program);
        debug_assert!(placed.is_ok(), "each starting piece has room and a place");
        memory
    }

    pub fn slot_tables(&self) -> SlotTables {
        SlotTables {
            copy_plans: self.copy_plans.clone(),
            register_ranges: self.register_ranges.clone(),
        }
    }

    /// The registers in which the host passes arguments to an entry point.
    #[inline(always)]
    pub fn arguments(&mut self) -> &mut MoveArguments {
        arguments_in(&mut self.words, &self.layout)
    }

    /// Gets ready for an entry point to offer moves.
    #[inline(always)]
    pub fn begin_offers(&mut self, program: &Program) {
        self.fuel = limits::INSTRUCTIONS;
        self.offers.clear();
        self.mark_dirty(program.reading_offers);
    }

    /// Puts a candidate's arguments in their registers, and gives the site that offered it.
    #[inline(always)]
    pub fn load_candidate<'c>(
        &mut self,
        code: &'c Code,
        candidate: CandidateMove,
    ) -> &'c OfferSite {
        let offer = &self.offers.all()[candidate.offer];
        let site = &code.program.offers[offer.site.index()];
        let second = offer.second;
        let mut first = offer.first;
        if let Some(shift) = site.shift
            && let Some(shift) = code.geometry.shift(shift, offer.first)
        {
            first = candidate.member - shift.distance;
        }

        let mut further = &[NONE; limits::ACTION_PARAMETERS];
        if site.more {
            further = self.offers.further_arguments(candidate.offer);
        }
        let arguments = arguments_in(&mut self.words, &self.layout);
        *arguments = *further;
        arguments[0] = first;
        arguments[1] = second;
        // An action with nothing to pick offers one member, for a slot past the last.
        if let Some(argument) = arguments.get_mut(site.slot) {
            *argument = candidate.member;
        }
        site
    }

    /// Gives the next offer the arguments that stand in the argument registers.
    #[inline(never)]
    pub fn describe_next_offer(&mut self) {
        let arguments = *self.arguments();
        self.offers.describe_next(arguments);
    }

    #[inline(always)]
    pub fn mark_dirty(&mut self, flags: DirtyFlags) {
        self.clean_flags &= !flags.0;
    }

    #[inline(always)]
    pub fn mark_all_dirty(&mut self) {
        self.clean_flags = 0;
    }

    /// A zone has changed, or which pieces are on the board.
    #[inline(always)]
    fn placement_changed(&mut self) {
        self.mark_dirty(self.reading_placement);
    }

    /// Mixes a value into the position's hash. The rotation makes the order of the values count.
    #[inline(always)]
    pub fn add_to_position_hash(&mut self, value: u64) {
        self.position_hash = mix_next(self.position_hash, value);
    }

    /// Tells the host something, unless it happens only in a lookahead.
    pub fn tell_host(&mut self, item: TraceItem) {
        if !self.is_looking_ahead() {
            self.trace.push(item);
        }
    }

    /// A handler that built the item on its own stack could not end with a jump.
    #[inline(never)]
    pub fn trace_note(&mut self, note: Word) {
        self.tell_host(TraceItem::Note(note));
    }
}

#[inline(always)]
fn arguments_in<'w>(words: &'w mut WordBank, layout: &Layout) -> &'w mut MoveArguments {
    match words.0[layout.arguments.index()..].first_chunk_mut() {
        Some(arguments) => arguments,
        None => unreachable!("the state leaves a quarter of the bank free"),
    }
}
