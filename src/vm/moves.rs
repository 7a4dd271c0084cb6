//! Finding the legal moves, and playing them.
//!
//! The program offers candidates as sets. A candidate is legal unless its action's check refuses it.

use super::bounded_moves::Listing;
use super::bytecode::{Label, MoveArguments, OfferSite};
use super::engine::{Engine, Status};
use super::fault::{Fault, FaultKind, RunResult};
use super::memory::{ANY_WIDTH, CandidateMove, Offer};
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

/// A move whose arguments stand in the argument registers, which saves a playout copying them.
#[derive(Clone, Copy)]
pub(super) struct LoadedMove {
    pub action: Option<ActionId>,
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
        self.memory.offers.clear();
        self.bounded_moves.clear();
        self.memory.mark_dirty(self.program.reading_offers);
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
        self.play_loaded(LoadedMove {
            action: chosen.action,
        })
    }

    #[inline(always)]
    pub(super) fn offer_candidates(&mut self) -> RunResult {
        self.memory.fuel = limits::INSTRUCTIONS;
        self.memory.offers.clear();
        self.memory.mark_dirty(self.program.reading_offers);
        self.run(self.program.entries.offer)
    }

    /// Puts a candidate's arguments in their registers, and gives the site that offered it.
    #[inline(always)]
    pub(super) fn load_candidate(&mut self, candidate: CandidateMove) -> OfferSite {
        let offer = self.memory.offers.all()[candidate.offer];
        let site = &self.program.offers[offer.site.index()];

        let mut first = offer.first;
        if let Some(shift) = site.shift
            && let Some(shift) = self.code.geometry.shift(shift, offer.first)
        {
            first = candidate.member - shift.distance;
        }
        if site.more {
            *self.memory.arguments() = self.memory.offers.further_arguments(candidate.offer);
        } else {
            *self.memory.arguments() = NO_ARGUMENTS;
        }
        let arguments = self.memory.arguments();
        arguments[0] = first;
        arguments[1] = offer.second;
        // An action with nothing to pick offers one member, for a slot past the last.
        if let Some(argument) = arguments.get_mut(site.slot) {
            *argument = candidate.member;
        }
        *site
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
    fn needs_check(&self, site: &OfferSite, first: Word) -> bool {
        let is_pinned = |pinned| self.memory.sets.contains::<ANY_WIDTH>(pinned, first);
        site.is_checked && site.pinned.is_none_or(is_pinned)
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
        if !site.is_checked {
            return Ok(true);
        }
        let Some(check) = self.program.actions[site.action.index()].check else {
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
            for member in self.memory.offers.all()[offer].members() {
                let site = self.load_candidate(CandidateMove { offer, member });
                let chosen = Move {
                    action: Some(site.action),
                    arguments: *self.memory.arguments(),
                };
                if self.program.actions[site.action.index()].bounded.is_some() {
                    self.list_within(chosen, self.tests_of(site, listing), moves, listing)?;
                } else if !self.needs_check(&site, chosen.arguments[0]) || self.is_legal(site)? {
                    moves.push(chosen);
                }
            }
        }
        Ok(())
    }

    fn count_legal(&mut self) -> RunResult<usize> {
        self.find_pins()?;
        let mut count = 0;
        for offer in 0..self.memory.offers.all().len() {
            let candidates = self.memory.offers.all()[offer];
            if !self.any_needs_check(&candidates) {
                count += candidates.len();
                continue;
            }
            for member in candidates.members() {
                let site = self.load_candidate(CandidateMove { offer, member });
                let first = self.memory.arguments()[0];
                count += usize::from(!self.needs_check(&site, first) || self.is_legal(site)?);
            }
        }
        Ok(count)
    }

    #[inline(always)]
    pub(super) fn play_loaded(&mut self, loaded: LoadedMove) -> RunResult {
        self.memory.fuel = limits::INSTRUCTIONS;
        match loaded.action {
            Some(action) => self.run(self.program.actions[action.index()].play),
            None => self.answer(),
        }
    }
}
