//! Draws a random move, checks it and plays it, over and over, with no return to the host.
//!
//! Only the candidate that is drawn is checked. Drawing again after a refusal keeps every legal
//! move equally likely.
//!
//! Each function here has the form of a handler. It starts an entry point, and leaves in
//! `Playout::then` the function that is to run when that entry point returns.

use super::dispatch::{Code, Handler, Instruction, Pause};
use super::evasions::{FoundAttack, keep_only_evasions};
use crate::model::limits;
use crate::vm::bytecode::{Label, OfferSite};
use crate::vm::memory::{CandidateMove, FEW, Memory};
use crate::vm::{Move, MoveTag};
use std::hint::select_unpredictable;

/// After this many misses, the candidates are counted after all.
const MOST_THROWS: u32 = 4;

/// A random playout that is under way.
#[derive(Default)]
pub struct Playout {
    dice: QuickDice,
    /// How many more moves may be played.
    pub moves_left: usize,
    /// Whether it stopped because the player on turn has no move.
    pub is_stuck: bool,
    /// What to run when the running entry point returns. Outside a playout, there is nothing.
    pub then: Option<Handler>,
    /// The moves so far, if they are wanted.
    pub tags: Option<Vec<MoveTag>>,
    /// Why the candidate that is being checked would fail, if it does so for an attack.
    pub(super) found_attack: Option<FoundAttack>,
    forecast: Forecast,
    /// How many candidates there were when they were last counted.
    last_count: u32,
    throws_left: u32,
    candidates_left: u32,
    drawn: CandidateMove,
}

/// What the next candidates are likely to be like, going by the last. Counting them is most of what
/// a draw costs, and either of the others can spare it.
#[derive(Clone, Copy, Default)]
enum Forecast {
    #[default]
    Unknown,
    /// The sets are so full that a blind throw is likely to hit.
    Crowded,
    /// There are few, and just as many as last time.
    Steady,
}

impl Playout {
    /// Starts a playout whose draws depend on no earlier one.
    pub fn begin(&mut self, seed: u64, most_moves: usize) {
        self.dice = QuickDice(seed);
        self.moves_left = most_moves;
        self.is_stuck = false;
        self.forecast = Forecast::Unknown;
        self.last_count = 0;
    }
}

/// Wang Yi's generator, which takes a fifth of the work of the game's own.
#[derive(Default)]
struct QuickDice(u64);

impl QuickDice {
    /// A number below `sides`. No number is likelier than another by as much as one part in 2^32.
    #[inline(always)]
    fn roll(&mut self, sides: u32) -> u32 {
        self.0 = self.0.wrapping_add(0x2d35_8dcc_aa6c_78a5);
        let product = u128::from(self.0) * u128::from(self.0 ^ 0x8bb8_4b93_962e_acc9);
        let random = product as u64 ^ (product >> 64) as u64;
        ((u128::from(random) * u128::from(sides)) >> 64) as u32
    }
}

/// Gets ready to run the entry point that offers moves, and gives it.
#[inline(always)]
pub fn begin_move(memory: &mut Memory, code: &Code) -> Label {
    memory.begin_offers(&code.program);
    memory.playout.then = Some(after_offers);
    let turn = memory.words[memory.layout.turn];
    let entries = &code.program.entries;
    *entries
        .offer_for
        .get(turn as usize)
        .unwrap_or(&entries.offer)
}

fn after_offers(memory: &mut Memory, code: &Code, window: &[Instruction]) -> Pause {
    match memory.playout.forecast {
        Forecast::Unknown => count(memory, code, window),
        Forecast::Crowded => {
            memory.playout.throws_left = MOST_THROWS;
            throw(memory, code, window)
        }
        Forecast::Steady => draw_as_before(memory, code, window),
    }
}

/// Draws with no wait for the count, which need only be confirmed.
#[inline(never)]
fn draw_as_before(memory: &mut Memory, code: &Code, window: &[Instruction]) -> Pause {
    let Memory {
        playout, offers, ..
    } = memory;
    let earlier = playout.dice.roll(playout.last_count);
    let Some(candidate) = offers.find_among_few(earlier, playout.last_count) else {
        return count(memory, code, window);
    };
    // A refusal starts the draw afresh.
    playout.throws_left = 0;
    try_candidate(memory, code, window, candidate, after_checking_throw)
}

/// Picks blindly among all that the offered sets could hold, until it hits a candidate.
#[inline(never)]
fn throw(memory: &mut Memory, code: &Code, window: &[Instruction]) -> Pause {
    let Memory {
        playout, offers, ..
    } = memory;
    while playout.throws_left > 0 {
        playout.throws_left -= 1;
        // A miss is hard to predict, so two dice are thrown at once, and the first hit counts.
        let first = playout.dice.roll(offers.places());
        let second = playout.dice.roll(offers.places());
        let place = select_unpredictable(offers.is_filled(first), first, second);
        if let Some(candidate) = offers.at_place(place) {
            return try_candidate(memory, code, window, candidate, after_checking_throw);
        }
    }
    count(memory, code, window)
}

#[inline(never)]
fn count(memory: &mut Memory, code: &Code, window: &[Instruction]) -> Pause {
    let Memory {
        playout, offers, ..
    } = memory;
    let candidates = offers.count();
    let is_steady = (candidates == playout.last_count)
        & (offers.all().len() == 1)
        & (candidates as usize <= FEW);
    let if_sparse = select_unpredictable(is_steady, Forecast::Steady, Forecast::Unknown);
    playout.forecast = select_unpredictable(
        2 * candidates > offers.places(),
        Forecast::Crowded,
        if_sparse,
    );
    playout.last_count = candidates;
    draw(memory, code, window, candidates)
}

#[inline(always)]
fn draw(memory: &mut Memory, code: &Code, window: &[Instruction], candidates: u32) -> Pause {
    if candidates == 0 {
        memory.playout.is_stuck = true;
        return Pause::Finished(window.len());
    }
    memory.playout.candidates_left = candidates;
    let candidate = memory.offers.find(memory.playout.dice.roll(candidates));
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
    memory.playout.found_attack = None;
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
    let mut candidates = memory.playout.candidates_left - 1;
    if drawn_site(memory, code).pinned.is_some()
        && let Some(attack) = memory.playout.found_attack
    {
        keep_only_evasions(memory, code, attack);
        candidates = memory.offers.count();
    }
    draw(memory, code, window, candidates)
}

#[inline(always)]
fn drawn_site<'c>(memory: &Memory, code: &'c Code) -> &'c OfferSite {
    let offer = &memory.offers.all()[memory.playout.drawn.offer];
    &code.program.offers[offer.site.index()]
}

#[inline(always)]
fn play(memory: &mut Memory, code: &Code, window: &[Instruction], site: &OfferSite) -> Pause {
    memory.playout.moves_left -= 1;
    memory.playout.then = Some(after_playing);
    memory.fuel = limits::INSTRUCTIONS;
    if memory.playout.tags.is_some() {
        return tag_and_play(memory, code, window, site);
    }
    code.jump(memory, site.play, window.len())
}

#[inline(never)]
fn tag_and_play(
    memory: &mut Memory,
    code: &Code,
    window: &[Instruction],
    site: &OfferSite,
) -> Pause {
    let chosen = Move {
        action: Some(site.action),
        arguments: *memory.arguments(),
    };
    let tag = MoveTag::of(memory.words[memory.layout.turn], &chosen);
    if let Some(tags) = &mut memory.playout.tags {
        tags.push(tag);
    }
    code.jump(memory, site.play, window.len())
}

fn after_playing(memory: &mut Memory, code: &Code, window: &[Instruction]) -> Pause {
    if memory.playout.moves_left == 0 {
        return Pause::Finished(window.len());
    }
    let offer = begin_move(memory, code);
    code.jump(memory, offer, window.len())
}
