//! Spares a playout from refusing, one by one, the moves that leave a King under attack.
//!
//! A move that can fail only if it is pinned has been refused. If the King was attacked before that
//! move, then any other such move must take the attacker or block its way.

use super::dispatch::Code;
use crate::model::{Bits, Word};
use crate::vm::bytecode::{TableIndex, Width};
use crate::vm::memory::Memory;

/// The argument of a move of a piece that says where it goes.
const DESTINATION: usize = 1;

/// The cells of a piece that a check has found to attack another, and of that other.
#[derive(Clone, Copy)]
pub struct FoundAttack {
    pub attacker: Word,
    pub target: Word,
}

/// Takes out the candidates that do nothing about an attack, if it stands before any move is made.
#[inline(never)]
pub fn keep_only_evasions(memory: &mut Memory, code: &Code, attack: FoundAttack) {
    let ways = match code.program.board_width() {
        Width::One => ways_of::<1>(attack, memory, code),
        Width::Two => ways_of::<2>(attack, memory, code),
        Width::Four => ways_of::<4>(attack, memory, code),
        Width::Eight | Width::Sixteen => ways_of::<8>(attack, memory, code),
    };
    if ways.is_empty() {
        return;
    }

    let must_evade = |site: TableIndex| {
        let site = &code.program.offers[site.index()];
        site.pinned.is_some() && site.slot == DESTINATION
    };
    // Some rules let a player take their own King.
    memory.offers.narrow(&ways.with(attack.target), must_evade);
}

#[inline(always)]
fn ways_of<const B: usize>(attack: FoundAttack, memory: &Memory, code: &Code) -> Bits {
    let FoundAttack { attacker, target } = attack;
    let ways = code.geometry.ways_of_attack::<B>(memory, attacker, target);
    ways.resized()
}
