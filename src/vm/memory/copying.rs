//! Saving the state and bringing it back, and putting it back as it was before the match.

use std::sync::Arc;

use super::Memory;
use super::ranges::{PIECE_BLOCK, Packed, SlotRanges};
use crate::model::Word;
use crate::vm::bytecode::{Extent, Program};

/// Some slots, with the values that they have before the match.
#[derive(Default)]
struct FreshSlots {
    ranges: SlotRanges,
    values: Packed,
}

/// What to copy while a certain number of blocks of pieces is in use.
#[derive(Default)]
struct CopyPlan {
    match_slots: FreshSlots,
    round_slots: FreshSlots,
}

#[derive(Clone, Default)]
pub struct CopyPlans {
    /// The first plan is for the fewest blocks, and each later one for a block more.
    plans: Arc<[CopyPlan]>,
    /// How many blocks the starting pieces take up.
    fewest_blocks: usize,
}

impl CopyPlans {
    /// Takes the values in `memory` as those before the match.
    pub fn new(program: &Program, memory: &Memory) -> CopyPlans {
        let fresh_slots = |end: Extent, blocks: usize| {
            let ranges = SlotRanges::of_state(program, end, blocks);
            let mut values = Packed::default();
            ranges.push(&memory.words, &memory.sets, &mut values);
            FreshSlots { ranges, values }
        };
        let fewest_blocks = memory.piece_blocks;
        let most_blocks = program.components.piece_room.div_ceil(PIECE_BLOCK);
        let mut plans = Vec::new();
        for blocks in fewest_blocks..=most_blocks.max(fewest_blocks) {
            plans.push(CopyPlan {
                match_slots: fresh_slots(program.layout.state_end, blocks),
                round_slots: fresh_slots(program.layout.round_end, blocks),
            });
        }
        CopyPlans {
            plans: plans.into(),
            fewest_blocks,
        }
    }

    #[inline(always)]
    fn plan(&self, blocks: usize) -> &CopyPlan {
        &self.plans[blocks - self.fewest_blocks]
    }

    /// The slots that hold the state, while so many blocks of pieces are in use.
    #[inline(always)]
    pub fn state(&self, blocks: usize) -> &SlotRanges {
        &self.plan(blocks).match_slots.ranges
    }
}

/// A copy of the slots that hold the state.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SavedSlots {
    piece_blocks: usize,
    values: Packed,
}

impl SavedSlots {
    pub fn bytes(&self) -> usize {
        self.values.bytes()
    }
}

impl Memory {
    /// Must come before a write to any of the engine's entries for a piece that is nowhere.
    #[inline(always)]
    pub fn use_piece(&mut self, piece: Word) {
        let blocks = piece as usize / PIECE_BLOCK + 1;
        self.piece_blocks = self.piece_blocks.max(blocks);
    }

    pub fn save_slots(&self, saved: &mut SavedSlots) {
        saved.piece_blocks = self.piece_blocks;
        saved.values.clear();
        let ranges = self.copy_plans.state(self.piece_blocks);
        ranges.push(&self.words, &self.sets, &mut saved.values);
    }

    #[cold]
    pub(super) fn keep_before_round(&mut self) {
        let mut slots = SavedSlots::default();
        self.save_slots(&mut slots);
        self.before_round = Some((slots, self.chance.state.clone()));
    }

    pub fn restore_slots(&mut self, saved: &SavedSlots) {
        self.prepare_to_restore(saved.piece_blocks);
        let ranges = self.copy_plans.state(saved.piece_blocks);
        ranges.fill(&mut self.words, &mut self.sets, &saved.values);
    }

    /// A saved state has nothing for the pieces that were first used after it, so those are wiped.
    #[inline(always)]
    pub(super) fn prepare_to_restore(&mut self, piece_blocks: usize) {
        if self.piece_blocks > piece_blocks {
            self.reset_match_slots();
        }
        self.piece_blocks = piece_blocks;
    }

    pub fn reset_match_slots(&mut self) {
        let fresh = &self.copy_plans.plan(self.piece_blocks).match_slots;
        fresh
            .ranges
            .fill(&mut self.words, &mut self.sets, &fresh.values);
        self.piece_blocks = self.copy_plans.fewest_blocks;
    }

    pub(super) fn reset_round_slots(&mut self) {
        let fresh = &self.copy_plans.plan(self.piece_blocks).round_slots;
        fresh
            .ranges
            .fill(&mut self.words, &mut self.sets, &fresh.values);
        self.piece_blocks = self.copy_plans.fewest_blocks;
    }
}
