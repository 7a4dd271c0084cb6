//! Finding the legal moves, and playing them.
//!
//! The program offers candidates as sets. A candidate is legal unless its action's check refuses it.

use super::bounded_moves::Listing;
use super::bytecode::{Label, MoveArguments, OfferSite};
use super::engine::{Engine, Status};
use super::fault::{Fault, FaultKind, RunResult};
use super::memory::{ANY_WIDTH, CandidateMove, Offer};
use super::mix;
use crate::model::{ActionId, NONE, Word, limits};

const NO_ARGUMENTS: MoveArguments = [NONE; limits::ACTION_PARAMETERS];

/// An action with its arguments, or the answer to a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Move {
    /// An answer has no action.
    pub action: Option<ActionId>,
    pub arguments: MoveArguments,
}

impl Move {
    pub fn answer(option: Word) -> Move {
        let mut arguments = NO_ARGUMENTS;
        arguments[0] = option;
        Move {
            action: None,
            arguments,
        }
    }
}

/// A short hash of a move and its maker, by which a search keeps count of how such moves turn out
/// in any position. Moves that share one only blur each other's counts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MoveTag(u16);

impl MoveTag {
    /// How many tags there are.
    pub const COUNT: usize = 1 << 14;

    #[inline(always)]
    pub fn of(seat: Word, chosen: &Move) -> MoveTag {
        let [first, second, third, ..] = chosen.arguments;
        let action = chosen.action.map_or(NONE, ActionId::word);
        let pair = |low: Word, high: Word| u64::from(low as u32) | u64::from(high as u32) << 32;
        let hash = mix(
            mix(pair(seat << 16 ^ action, third), 0),
            pair(first, second),
        );
        MoveTag(hash as u16)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0) % MoveTag::COUNT
    }
}

impl Engine {
    /// Lists the legal moves, with only a sample of any choice that is too long. While there are
    /// none, it lets the rules deal with that first.
    pub fn moves(&mut self, moves: &mut Vec<Move>) -> RunResult {
        self.list(moves, Listing::Usual)
    }

    /// Lists the moves as [`Self::moves`] does, with more or less of each long choice.
    pub fn list(&mut self, moves: &mut Vec<Move>, listing: Listing) -> RunResult {
        moves.clear();
        self.bounded_moves.clear();
        let mut times_stuck = 0;
        while self.status() == Status::Moving {
            self.offer_candidates()?;
            self.list_legal(moves, listing)?;
            if !moves.is_empty() {
                return Ok(());
            }
            self.check_all_were_tried()?;
            times_stuck += 1;
            self.deal_with_stuck(times_stuck)?;
        }
        self.list_answers(moves, listing)
    }

    /// The legal moves among those that another entry point offers.
    pub fn offered(&mut self, entry: Label, listing: Listing) -> RunResult<Vec<Move>> {
        let mut moves = Vec::new();
        self.memory.begin_offers(&self.program);
        self.bounded_moves.clear();
        self.enter(entry, &[])?;
        self.list_legal(&mut moves, listing)?;
        Ok(moves)
    }

    /// Whether the rules advise a bot to make a move.
    pub fn is_advised(&mut self, chosen: &Move) -> RunResult<bool> {
        let code = chosen
            .action
            .map(|action| self.program.actions[action.index()]);
        let Some(advice) = code.and_then(|code| code.advice) else {
            return Ok(false);
        };
        self.enter(advice, &chosen.arguments)?;
        Ok(self.word(self.memory.layout.result) != 0)
    }

    /// Counts all the legal moves.
    pub fn count_moves(&mut self) -> RunResult<usize> {
        if self.status() == Status::Moving && !self.program.has_bounded_moves {
            self.offer_candidates()?;
            let count = self.count_legal()?;
            if count > 0 {
                return Ok(count);
            }
        }
        let mut moves = Vec::new();
        self.list(&mut moves, Listing::Whole)?;
        Ok(moves.len())
    }

    pub fn play(&mut self, chosen: &Move) -> RunResult {
        *self.memory.arguments() = chosen.arguments;
        self.memory.fuel = limits::INSTRUCTIONS;
        match chosen.action {
            Some(action) => self.run(self.program.actions[action.index()].play),
            None => self.answer(),
        }
    }

    #[inline(always)]
    pub(super) fn offer_candidates(&mut self) -> RunResult {
        self.memory.begin_offers(&self.program);
        self.run(self.program.entries.offer)
    }

    /// The move of a site whose arguments are in their registers.
    #[inline(always)]
    pub(super) fn loaded_move(&mut self, site: &OfferSite) -> Move {
        Move {
            action: Some(site.action),
            arguments: *self.memory.arguments(),
        }
    }

    /// Must come before `needs_check`, once moves have been offered.
    fn find_pins(&mut self) -> RunResult {
        match self.program.entries.find_pins {
            Some(entry) => self.run(entry),
            None => Ok(()),
        }
    }

    /// Whether the moves of a site that start with some argument may fail their check.
    #[inline(always)]
    pub(super) fn needs_check(&self, site: &OfferSite, first: Word) -> bool {
        let is_pinned = |pinned| self.memory.sets.contains::<ANY_WIDTH>(pinned, first);
        site.check.is_some() && site.pinned.is_none_or(is_pinned)
    }

    /// Whether any candidate of an offer may fail its check.
    #[inline(always)]
    fn any_needs_check(&self, offer: &Offer) -> bool {
        let site = &self.program.offers[offer.site.index()];
        match site.pinned {
            // Each move of a shift starts from a cell of its own.
            Some(pinned) if site.shift.is_some() => !self.memory.sets.is_empty(pinned),
            _ => self.needs_check(site, offer.first),
        }
    }

    /// Whether the candidate in the argument registers is legal.
    #[inline(always)]
    pub(super) fn is_legal(&mut self, site: OfferSite) -> RunResult<bool> {
        let Some(check) = site.check else {
            return Ok(true);
        };
        self.run(check)?;
        Ok(self.word(self.memory.layout.result) != 0)
    }

    pub(super) fn list_legal(&mut self, moves: &mut Vec<Move>, listing: Listing) -> RunResult {
        self.find_pins()?;
        for offer in 0..self.memory.offers.all().len() {
            if moves.len() > limits::LISTED_MOVES {
                return Err(Fault::without_site(FaultKind::TooManyMoves));
            }
            let candidates = self.memory.offers.all()[offer];
            let site = &self.program.offers[candidates.site.index()];
            let is_bounded = self.program.actions[site.action.index()].bounded.is_some();
            if !is_bounded && !site.more && !self.any_needs_check(&candidates) {
                self.list_unchecked(candidates, moves);
                continue;
            }

            for member in self.memory.offers.all()[offer].members() {
                let site = *self
                    .memory
                    .load_candidate(&self.code, CandidateMove { offer, member });
                let chosen = self.loaded_move(&site);
                if is_bounded {
                    self.list_within(chosen, self.tests_of(site, listing), moves, listing)?;
                } else if !self.needs_check(&site, chosen.arguments[0]) || self.is_legal(site)? {
                    moves.push(chosen);
                }
            }
        }
        Ok(())
    }

    /// Lists all the moves of an offer that has no further arguments. Each is finished where it
    /// lies, since reading a move back just after writing a part of it stalls the processor.
    #[inline(always)]
    fn list_unchecked(&self, offer: Offer, moves: &mut Vec<Move>) {
        let site = &self.program.offers[offer.site.index()];
        let shift = site
            .shift
            .and_then(|shift| self.code.geometry.shift(shift, offer.first));
        let blank = Move {
            action: Some(site.action),
            arguments: NO_ARGUMENTS,
        };
        let start = moves.len();
        moves.resize(start + offer.len(), blank);
        for (chosen, member) in moves[start..].iter_mut().zip(offer.members()) {
            chosen.arguments[0] = shift.map_or(offer.first, |shift| member - shift.distance);
            chosen.arguments[1] = offer.second;
            if let Some(argument) = chosen.arguments.get_mut(site.slot) {
                *argument = member;
            }
        }
    }

    /// Counts the legal moves among those on offer. None may be offered by its bounds.
    pub fn count_legal(&mut self) -> RunResult<usize> {
        self.find_pins()?;
        let mut count = 0;
        for offer in 0..self.memory.offers.all().len() {
            let candidates = self.memory.offers.all()[offer];
            if !self.any_needs_check(&candidates) {
                count += candidates.len();
                continue;
            }
            for member in candidates.members() {
                let site = *self
                    .memory
                    .load_candidate(&self.code, CandidateMove { offer, member });
                let first = self.memory.arguments()[0];
                count += usize::from(!self.needs_check(&site, first) || self.is_legal(site)?);
            }
        }
        Ok(count)
    }
}
