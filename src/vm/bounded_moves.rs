//! Lists and draws the moves that are offered by their bounds.
//!
//! Such a move is offered once, with its bounds in place of one argument. The ways to fill that in
//! are tried against the action's check here, as far as they are needed.

use super::bounds::{Bounds, Picked, take_branch};
use super::bytecode::{Label, OfferSite};
use super::engine::Engine;
use super::fault::{Fault, FaultKind, RunResult};
use super::memory::{CandidateMove, Rng};
use super::moves::Move;
use crate::model::{Word, limits};

/// The first release listed every amount, so programs may count on any list that is of some use.
const MOST_AMOUNTS_LISTED: usize = 1000;

/// Nobody reads through more selections than this.
const MOST_SELECTIONS_LISTED: usize = 100;

/// A bot that weighed every amount would hardly get to its other moves.
const SAMPLED_AMOUNTS: usize = 8;

/// Selections have no order to go by, so a sample of them is larger than one of amounts.
const SAMPLED_SELECTIONS: usize = 24;

/// Where there are too many ways to try them all, this many more are drawn from among the rest.
const DRAWS_BEYOND_THOSE_TRIED: usize = 1000;

/// After this many refusals, or a quarter as many as there are ways, a random move is quicker to take
/// from the list of the legal ones.
const DRAWS_BEFORE_LISTING: usize = 32;

/// Making a pick takes about as long as so many instructions.
const WORK_OF_A_PICK: u64 = 200;

/// How much is listed of a choice that has bounds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Listing {
    /// All of it if that is short enough to read, and otherwise a sample.
    Usual,
    /// No more than a bot can weigh.
    Short,
    /// As much as `Short`, of those moves that the rules advise.
    Advised,
    /// All that is found among the ways that are tried.
    Found,
    /// All of it. It is a fault if that is too much.
    Whole,
}

impl Listing {
    fn longest(self, bounds: &Bounds) -> usize {
        match (self, bounds) {
            (Listing::Usual, Bounds::Amount { .. }) => MOST_AMOUNTS_LISTED,
            (Listing::Usual, _) => MOST_SELECTIONS_LISTED,
            (Listing::Short | Listing::Advised, _) => sample_size(bounds),
            (Listing::Found | Listing::Whole, _) => limits::LISTED_MOVES,
        }
    }
}

/// A move that is open, but for one argument that is yet to be picked within its bounds.
#[derive(Clone, Debug)]
pub struct BoundedMove {
    pub chosen: Move,
    /// The index of that argument.
    pub slot: usize,
    pub bounds: Bounds,
    /// Whether the list of moves has every legal way to pick it.
    pub is_listed: bool,
}

/// The entry points that must each say yes to a move: its check, and its advice.
type MoveTests = [Option<Label>; 2];

/// An offered move, with its share of all the candidates.
struct WeightedCandidate {
    chosen: Move,
    tests: MoveTests,
    bounds: Option<Bounds>,
    ways: f64,
}

impl Engine {
    /// The moves with bounds that the latest listing found to be open.
    pub fn bounded_moves(&self) -> &[BoundedMove] {
        &self.bounded_moves
    }

    /// Whether the latest listing has only some of the legal moves.
    pub fn has_listed_a_sample(&self) -> bool {
        self.bounded_moves.iter().any(|it| !it.is_listed)
    }

    /// How many random moves it has ever taken from only some of the legal ones, since those were
    /// too rare to draw and too many to try.
    pub fn uneven_draws(&self) -> u64 {
        self.uneven_draws
    }

    /// Its instructions so far, and what its picks have taken, for a budget that follows the time.
    pub fn work(&self) -> u64 {
        self.executed() + self.picks_tried * WORK_OF_A_PICK
    }

    /// The index of the argument that a move has bounds for, if its action has one.
    fn bounded_slot(&self, chosen: &Move) -> Option<usize> {
        match chosen.action {
            Some(action) => self.program.actions[action.index()].bounded,
            None => Some(0),
        }
    }

    pub(super) fn tests_of(&self, site: OfferSite, listing: Listing) -> MoveTests {
        let code = self.program.actions[site.action.index()];

        let advice = if listing == Listing::Advised {
            code.advice
        } else {
            None
        };
        [site.check, advice]
    }

    /// Adds the moves that an offer with bounds stands for.
    #[inline(never)]
    pub(super) fn list_within(
        &mut self,
        chosen: Move,
        tests: MoveTests,
        moves: &mut Vec<Move>,
        listing: Listing,
    ) -> RunResult {
        let slot = self.bounded_slot(&chosen).unwrap_or(0);
        let bounds = self.bounds(chosen.arguments[slot])?;
        if listing == Listing::Whole && bounds.count() > limits::LISTED_MOVES as f64 {
            return Err(Fault::without_site(FaultKind::TooManyMoves));
        }
        let (found, is_all) = self.find_within(chosen, tests, &bounds, listing)?;
        if found.is_empty() && is_all {
            return Ok(());
        }
        for picked in found {
            moves.push(self.filled_in(chosen, picked)?);
        }
        self.bounded_moves.push(BoundedMove {
            chosen,
            slot,
            is_listed: is_all && !matches!(bounds, Bounds::Words),
            bounds,
        });
        Ok(())
    }

    /// The legal ways to list, and whether those are all. The same bounds always give the same.
    fn find_within(
        &mut self,
        chosen: Move,
        tests: MoveTests,
        bounds: &Bounds,
        listing: Listing,
    ) -> RunResult<(Vec<Picked>, bool)> {
        let longest = listing.longest(bounds);
        let count = bounds.count();
        // If half of a sample is legal, the whole list would surely be too long.
        let is_untested = tests == [None; 2];
        if count > (4 * longest) as f64 || is_untested && count > longest as f64 {
            let legal = self.passing(chosen, tests, sample_of(bounds))?;
            if 2 * legal.len() >= sample_size(bounds) {
                return Ok((legal, false));
            }
        }

        let tried = match listing {
            Listing::Whole => count as u32,
            _ => limits::PICKS_TRIED.min(count as u32),
        };
        let mut found = self.passing(chosen, tests, (0..tried).map(|index| bounds.nth(index)))?;
        let is_all = f64::from(tried) == count;
        if !is_all {
            let mut rng = Rng::for_bots(0);
            let drawn = (0..DRAWS_BEYOND_THOSE_TRIED).map(|_| bounds.draw(&mut rng));
            for picked in self.passing(chosen, tests, sample_of(bounds).into_iter().chain(drawn))? {
                if !found.contains(&picked) {
                    found.push(picked);
                }
            }
        }
        if found.len() <= longest {
            return Ok((found, is_all));
        }
        let places = sampled_places(found.len() as u32, bounds);
        Ok((
            places.map(|place| found[place as usize].clone()).collect(),
            false,
        ))
    }

    fn passing(
        &mut self,
        chosen: Move,
        tests: MoveTests,
        ways: impl IntoIterator<Item = Picked>,
    ) -> RunResult<Vec<Picked>> {
        let mut passing = Vec::new();
        for picked in ways {
            self.picks_tried += 1;
            // Most are refused, and their lists would fill the heap.
            let heap_size = self.heap().size();
            let filled = self.filled_in(chosen, picked.clone())?;
            if self.passes(&filled, tests)? {
                passing.push(picked);
            }
            self.heap_mut().truncate(heap_size);
        }
        Ok(passing)
    }

    fn passes(&mut self, chosen: &Move, tests: MoveTests) -> RunResult<bool> {
        for test in tests.into_iter().flatten() {
            *self.memory.arguments() = chosen.arguments;
            self.run(test)?;
            if self.word(self.memory.layout.result) == 0 {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn filled_in(&mut self, mut chosen: Move, picked: Picked) -> RunResult<Move> {
        let value: Word = self.memory.word_for(picked).map_err(Fault::without_site)?;
        chosen.arguments[self.bounded_slot(&chosen).unwrap_or(0)] = value;
        Ok(chosen)
    }

    /// A player is stuck only if every move has been tried.
    pub(super) fn check_all_were_tried(&self) -> RunResult {
        if self.bounded_moves.is_empty() {
            return Ok(());
        }
        Err(Fault::without_site(FaultKind::TooManyToTry))
    }

    /// One of the legal moves on offer. Drawing again after a refusal keeps each as likely as
    /// another, and so does taking one from the list of them all.
    pub(super) fn draw_among_bounded(&mut self, rng: &mut Rng) -> RunResult<Option<Move>> {
        let mut candidates = self.weighted_candidates()?;
        let is_too_many = |it: &WeightedCandidate| it.ways > f64::from(limits::PICKS_TRIED);
        let all_ways: f64 = candidates.iter().map(|it| it.ways).sum();
        let mut draws = DRAWS_BEFORE_LISTING.min(1 + all_ways as usize / 4);
        if candidates.iter().any(is_too_many) {
            draws += limits::PICKS_TRIED as usize;
        }
        for _ in 0..draws {
            let weights = candidates.iter().map(|it| it.ways).enumerate();
            let mut decide = |ways, ways_left| rng.fraction() * ways_left < ways;
            let Some(index) = take_branch(weights, &mut decide) else {
                return Ok(None);
            };
            if let Some(chosen) = self.try_drawn(&mut candidates[index], rng)? {
                return Ok(Some(chosen));
            }
        }

        let mut moves = Vec::new();
        self.bounded_moves.clear();
        self.offer_candidates()?;
        self.list_legal(&mut moves, Listing::Found)?;
        if moves.is_empty() {
            self.check_all_were_tried()?;
        }
        self.uneven_draws += u64::from(self.has_listed_a_sample());
        Ok(rng.pick(&moves).copied())
    }

    fn try_drawn(
        &mut self,
        candidate: &mut WeightedCandidate,
        rng: &mut Rng,
    ) -> RunResult<Option<Move>> {
        let Some(bounds) = &candidate.bounds else {
            candidate.ways = 0.0;
            let is_legal = self.passes(&candidate.chosen, candidate.tests)?;
            return Ok(is_legal.then_some(candidate.chosen));
        };
        match self
            .passing(candidate.chosen, candidate.tests, [bounds.draw(rng)])?
            .pop()
        {
            Some(picked) => self.filled_in(candidate.chosen, picked).map(Some),
            None => Ok(None),
        }
    }

    fn weighted_candidates(&mut self) -> RunResult<Vec<WeightedCandidate>> {
        let mut candidates = Vec::new();
        for offer in 0..self.memory.offers.all().len() {
            for member in self.memory.offers.all()[offer].members() {
                let site = *self
                    .memory
                    .load_candidate(&self.code, CandidateMove { offer, member });
                let chosen = Move {
                    action: Some(site.action),
                    arguments: *self.memory.arguments(),
                };
                let bounds = match self.bounded_slot(&chosen) {
                    Some(slot) => Some(self.bounds(chosen.arguments[slot])?),
                    None => None,
                };
                candidates.push(WeightedCandidate {
                    chosen,
                    tests: self.tests_of(site, Listing::Usual),
                    ways: bounds.as_ref().map_or(1.0, Bounds::count),
                    bounds,
                });
            }
        }
        Ok(candidates)
    }
}

fn sample_size(bounds: &Bounds) -> usize {
    match bounds {
        Bounds::Amount { .. } => SAMPLED_AMOUNTS,
        Bounds::Several(_) | Bounds::Words => SAMPLED_SELECTIONS,
    }
}

fn sample_of(bounds: &Bounds) -> Vec<Picked> {
    if let Bounds::Amount { .. } = bounds {
        let places = sampled_places(bounds.count() as u32, bounds);
        return places.map(|place| bounds.nth(place)).collect();
    }
    let mut rng = Rng::for_bots(0);
    let mut sample = vec![bounds.nth(0)];
    for _ in 1..SAMPLED_SELECTIONS {
        let picked = bounds.draw(&mut rng);
        if !sample.contains(&picked) {
            sample.push(picked);
        }
    }
    sample
}

/// Some places among so many, in order, with the first and the last. Those of amounts lie closer
/// together at the start, where a little more makes more of a difference.
fn sampled_places(count: u32, bounds: &Bounds) -> impl Iterator<Item = u32> + use<> {
    let last = u64::from(count - 1);
    let steps = sample_size(bounds) as u64 - 1;
    let power = if let Bounds::Amount { .. } = bounds {
        3
    } else {
        1
    };
    let mut places = Vec::new();
    for step in 0..=steps {
        let place = last * step.pow(power) / steps.pow(power);
        places.push(place.max(step).min(last) as u32);
    }
    places.dedup();
    places.into_iter()
}
