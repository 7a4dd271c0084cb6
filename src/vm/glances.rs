//! What a search can learn of a position for less than listing all its moves would cost.

use super::engine::Engine;
use super::fault::RunResult;
use super::memory::CandidateMove;
use super::moves::Move;
use super::{Layout, OfferSite, SetAddress, mix};
use crate::model::{BitSet, Cell, Word};

impl Engine {
    /// Offers the candidate moves of the player on turn, and gives the size of each set of them. A
    /// set is mostly the moves of one piece.
    pub fn offer_sizes(&mut self) -> RunResult<impl Iterator<Item = usize>> {
        self.offer_candidates()?;
        Ok(self.memory.offers.all().iter().map(|offer| offer.len()))
    }

    /// How many candidates were last offered, legal or not.
    pub fn candidate_count(&self) -> usize {
        self.memory
            .offers
            .all()
            .iter()
            .map(|offer| offer.len())
            .sum()
    }

    /// Lists those moves on offer that end on a piece of a seat's. It must follow `count_legal`.
    pub fn list_attacks_on(
        &mut self,
        seat: Word,
        picks_cell: impl Fn(&OfferSite) -> bool,
        moves: &mut Vec<Move>,
    ) -> RunResult {
        moves.clear();
        let targets = self.set(self.memory.layout.owner_cells.at(seat));
        for index in 0..self.memory.offers.all().len() {
            let offer = self.memory.offers.all()[index];
            let mut members = offer.members_among(&targets).peekable();
            if members.peek().is_none() || !picks_cell(&self.program.offers[offer.site.index()]) {
                continue;
            }
            for member in members {
                let candidate = CandidateMove {
                    offer: index,
                    member,
                };
                let site = *self.memory.load_candidate(&self.code, candidate);
                let chosen = self.loaded_move(&site);
                if !self.needs_check(&site, chosen.arguments[0]) || self.is_legal(site)? {
                    moves.push(chosen);
                }
            }
        }
        Ok(())
    }

    /// A hash of the kind, the owner and the place of every piece.
    pub fn placement_hash(&self) -> u64 {
        let BitSet([hash]) = self.memory.sets.read::<1>(Layout::HASH);
        hash
    }

    /// Folds a set of the state into a hash.
    pub fn mix_set(&self, hash: u64, address: SetAddress) -> u64 {
        self.words_of(address).fold(hash, mix)
    }

    pub fn count_in(&self, address: SetAddress) -> u32 {
        self.words_of(address).map(u64::count_ones).sum()
    }

    /// The cells on which a seat's pieces stand.
    pub fn cells_of(&self, seat: Word) -> impl Iterator<Item = Cell> {
        let words = self.words_of(self.memory.layout.owner_cells.at(seat));
        let members_of =
            |(base, word): (Word, u64)| BitSet([word]).members().map(move |bit| base + bit);
        (0..)
            .step_by(64)
            .zip(words)
            .flat_map(members_of)
            .filter_map(Cell::from_word)
    }

    /// A set of the state in just as many words as it needs, which is quicker than to read it whole.
    fn words_of(&self, address: SetAddress) -> impl Iterator<Item = u64> {
        let planes = 0..self.program.set_widths.of(address).words();
        planes.map(move |plane| self.memory.sets.plane(plane)[address.index()])
    }
}
