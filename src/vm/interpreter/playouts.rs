//! Draws a random move, checks it and plays it, over and over, with no return to the host.
//!
//! Only the candidate that is drawn is checked. Drawing again after a refusal keeps every legal
//! move equally likely.
//!
//! Each function here has the form of a handler. It starts an entry point, and leaves in
//! `Playout::then` the function that is to run when that entry point returns.

use super::dispatch::{Code, Handler, Instruction, Pause};
use crate::model::{ActionId, Word, limits};
use crate::vm::bytecode::{Label, OfferSite, Phase};
use crate::vm::memory::{CandidateMove, Memory, Rng};

/// After this many misses, the candidates are counted after all.
const MOST_THROWS: u32 = 6;

/// A random playout that is under way.
pub struct Playout {
    pub rng: Rng,
    /// How many more moves are to be played. With none left, one is drawn and not played.
    pub moves_left: usize,
    /// The playout stops as soon as this round is over.
    pub round: Word,
    pub stop: PlayoutStop,
    /// What to run when the running entry point returns. Outside a playout, there is nothing.
    pub then: Option<Handler>,
    /// Whether the last sets to be counted were so full that a blind throw is likely to hit.
    pub is_crowded: bool,
    throws_left: u32,
    candidates_left: u32,
    drawn: CandidateMove,
}

/// Why a playout has gone back to the host.
#[derive(Clone, Copy)]
pub enum PlayoutStop {
    /// The last move has been played, or has asked a question, or has ended the round.
    Played,
    /// A legal move of this action stands in the argument registers.
    Drawn(ActionId),
    Stuck,
}

impl Default for Playout {
    fn default() -> Playout {
        Playout {
            rng: Rng::for_bots(0),
            moves_left: 0,
            round: 0,
            stop: PlayoutStop::Played,
            then: None,
            is_crowded: false,
            throws_left: 0,
            candidates_left: 0,
            drawn: CandidateMove {
                offer: 0,
                member: 0,
            },
        }
    }
}

/// Gets ready to run the entry point that offers moves, and gives it.
#[inline(always)]
pub fn begin_move(memory: &mut Memory, code: &Code) -> Label {
    memory.begin_offers(&code.program);
    memory.playout.then = Some(after_offers);
    code.program.entries.offer
}

fn after_offers(memory: &mut Memory, code: &Code, window: &[Instruction]) -> Pause {
    if memory.playout.is_crowded {
        memory.playout.throws_left = MOST_THROWS;
        return throw(memory, code, window);
    }
    count(memory, code, window)
}

/// Picks blindly among all that the offered sets could hold, until it hits a candidate.
#[inline(never)]
fn throw(memory: &mut Memory, code: &Code, window: &[Instruction]) -> Pause {
    let Memory {
        playout, offers, ..
    } = memory;
    while playout.throws_left > 0 {
        playout.throws_left -= 1;
        if let Some(candidate) = offers.at_place(playout.rng.roll(offers.places().max(1))) {
            return try_candidate(memory, code, window, candidate, after_checking_throw);
        }
    }
    count_after_all(memory, code, window)
}

#[inline(never)]
fn count_after_all(memory: &mut Memory, code: &Code, window: &[Instruction]) -> Pause {
    count(memory, code, window)
}

#[inline(always)]
fn count(memory: &mut Memory, code: &Code, window: &[Instruction]) -> Pause {
    let candidates = memory.offers.count();
    memory.playout.is_crowded = 2 * candidates > memory.offers.places();
    draw(memory, code, window, candidates)
}

#[inline(always)]
fn draw(memory: &mut Memory, code: &Code, window: &[Instruction], candidates: u32) -> Pause {
    if candidates == 0 {
        return stop(memory, window, PlayoutStop::Stuck);
    }
    memory.playout.candidates_left = candidates;
    let candidate = memory.offers.find(memory.playout.rng.roll(candidates));
    try_candidate(memory, code, window, candidate, after_checking_draw)
}

#[inline(always)]
fn try_candidate(
    memory: &mut Memory,
    code: &Code,
    window: &[Instruction],
    candidate: CandidateMove,
    after_check: Handler,
) -> Pause {
    let site = memory.load_candidate(code, candidate);
    let Some(check) = site.check else {
        return play(memory, code, window, site);
    };
    memory.playout.drawn = candidate;
    memory.playout.then = Some(after_check);
    code.jump(memory, check, window.len())
}

fn after_checking_throw(memory: &mut Memory, code: &Code, window: &[Instruction]) -> Pause {
    if memory.words[memory.layout.result] == 0 {
        return throw(memory, code, window);
    }
    let site = drawn_site(memory, code);
    play(memory, code, window, site)
}

fn after_checking_draw(memory: &mut Memory, code: &Code, window: &[Instruction]) -> Pause {
    if memory.words[memory.layout.result] == 0 {
        return draw_again(memory, code, window);
    }
    let site = drawn_site(memory, code);
    play(memory, code, window, site)
}

#[inline(never)]
fn draw_again(memory: &mut Memory, code: &Code, window: &[Instruction]) -> Pause {
    memory.offers.withdraw(memory.playout.drawn);
    draw(memory, code, window, memory.playout.candidates_left - 1)
}

#[inline(always)]
fn drawn_site<'c>(memory: &Memory, code: &'c Code) -> &'c OfferSite {
    let offer = &memory.offers.all()[memory.playout.drawn.offer];
    &code.program.offers[offer.site.index()]
}

#[inline(always)]
fn play(memory: &mut Memory, code: &Code, window: &[Instruction], site: &OfferSite) -> Pause {
    if memory.playout.moves_left == 0 {
        return stop(memory, window, PlayoutStop::Drawn(site.action));
    }
    memory.playout.moves_left -= 1;
    memory.playout.then = Some(after_playing);
    memory.fuel = limits::INSTRUCTIONS;
    code.jump(memory, site.play, window.len())
}

fn after_playing(memory: &mut Memory, code: &Code, window: &[Instruction]) -> Pause {
    let layout = &memory.layout;
    let is_playing = memory.words[layout.phase] == Phase::Playing as Word;
    let is_same_round = memory.words[layout.round] == memory.playout.round;
    if !is_playing || !is_same_round || memory.playout.moves_left == 0 {
        return stop(memory, window, PlayoutStop::Played);
    }
    let offer = begin_move(memory, code);
    code.jump(memory, offer, window.len())
}

#[inline(always)]
fn stop(memory: &mut Memory, window: &[Instruction], reason: PlayoutStop) -> Pause {
    memory.playout.stop = reason;
    Pause::Finished(window.len())
}
