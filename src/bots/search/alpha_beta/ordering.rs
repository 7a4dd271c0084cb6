//! Guesses which moves are best, since the search is quickest when those come first.

use super::judging::{STANDING_UNIT, Score};
use super::{Horizon, LONGEST_LINE, PlyRoom};
use crate::bots::evaluation::standing;
use crate::bots::savepoint::Savepoint;
use crate::game::Driver;
use crate::model::{ActionId, NONE, Seat, Sort, Type, Word};
use crate::vm::{Move, MoveTag, OfferSite, PieceState};

/// The ratings of moves, from the most promising. A quiet move's is its history, which is less.
const EARLIER_BEST: i32 = 1 << 30;
const CAPTURE: i32 = 1 << 28;
const KILLER: i32 = 1 << 20;
const LARGEST_HISTORY: i32 = 1 << 14;
/// No piece counts for more than this, so that ratings cannot overflow.
const LARGEST_WORTH: i64 = 1 << 22;

#[derive(Clone, Copy)]
pub struct RatedMove {
    /// Its place in the list of moves.
    pub index: usize,
    /// It is 0 if the move takes nothing.
    pub victim_worth: Score,
    tag: MoveTag,
    rating: i32,
}

impl RatedMove {
    pub fn is_quiet(self) -> bool {
        self.rating < KILLER
    }
}

pub struct MoveOrderer {
    /// For each action, which of its arguments are cells.
    cell_arguments: Vec<Vec<usize>>,
    worths: Vec<Score>,
    /// For each ply, the last two quiet moves that refuted the move before.
    killers: [[Option<MoveTag>; 2]; LONGEST_LINE],
    /// For each tag, how often such a move has been a refutation, less how often it has failed to.
    history: Vec<i32>,
}

impl MoveOrderer {
    pub fn new(driver: &mut Driver) -> MoveOrderer {
        let mut cell_arguments = Vec::new();
        for action in (0..driver.compiled.program.actions.len()).map(ActionId::new) {
            let any_move = Move {
                action: Some(action),
                ..Move::answer(NONE)
            };
            let types = driver.types_of(&any_move).enumerate();
            let cells = types.filter(|&(_, ty)| ty == Type::CELL);
            cell_arguments.push(cells.map(|(index, _)| index).collect());
        }
        let kinds = 0..driver.components().size(Sort::Kind) as Word;
        MoveOrderer {
            cell_arguments,
            worths: kinds
                .map(|kind| worth_of(driver, kind).unwrap_or(STANDING_UNIT))
                .collect(),
            killers: [[None; 2]; LONGEST_LINE],
            history: vec![0; MoveTag::COUNT],
        }
    }

    /// Whether the moves that a site offers differ in a cell.
    pub fn picks_cell(&self, site: &OfferSite) -> bool {
        self.cell_arguments[site.action.index()].contains(&site.slot)
    }

    pub fn rate(
        &self,
        driver: &Driver,
        horizon: Horizon,
        earlier_best: Option<usize>,
        room: &mut PlyRoom,
    ) {
        room.rated.clear();
        for (index, chosen) in room.moves.iter().enumerate() {
            let tag = MoveTag::of(horizon.seat.word(), chosen);
            let (victim_worth, attacker_worth) = self.stakes(driver, horizon.seat, chosen);
            let rating = if earlier_best == Some(index) {
                EARLIER_BEST
            } else if victim_worth > 0 {
                CAPTURE + 16 * victim_worth - attacker_worth
            } else if self.killers[horizon.ply].contains(&Some(tag)) {
                KILLER
            } else {
                self.history[tag.index()]
            };
            room.rated.push(RatedMove {
                index,
                victim_worth,
                tag,
                rating,
            });
        }
    }

    /// The worth of the rival's piece on a cell that a move names, and of the mover's own.
    fn stakes(&self, driver: &Driver, mover: Seat, chosen: &Move) -> (Score, Score) {
        let mut victim = 0;
        let mut attacker = 0;
        let Some(action) = chosen.action else {
            return (victim, attacker);
        };
        for &argument in &self.cell_arguments[action.index()] {
            let occupant = driver.engine.occupant(chosen.arguments[argument]);
            if occupant == NONE {
                continue;
            }
            let PieceState { kind, owner, .. } = driver.engine.piece(occupant);
            let worth = self.worths.get(kind as usize).copied().unwrap_or(0);
            if owner == mover.word() {
                attacker = worth;
            } else {
                victim = worth;
            }
        }
        (victim, attacker)
    }

    /// Learns that the last of some moves was too good for the rival to allow, and the others not.
    pub fn note_refutation(&mut self, horizon: Horizon, tried: &[RatedMove]) {
        let Some((refutation, failures)) = tried.split_last() else {
            return;
        };
        if refutation.victim_worth > 0 {
            return;
        }
        let killers = &mut self.killers[horizon.ply];
        if killers[0] != Some(refutation.tag) {
            *killers = [Some(refutation.tag), killers[0]];
        }

        let change = (16 * horizon.depth * horizon.depth).min(LARGEST_HISTORY / 8);
        self.add_to_history(refutation.tag, change);
        for failure in failures.iter().filter(|it| it.victim_worth <= 0) {
            self.add_to_history(failure.tag, -change);
        }
    }

    /// What is known already fades a little, and so the history stays within its bounds.
    fn add_to_history(&mut self, tag: MoveTag, change: i32) {
        let history = &mut self.history[tag.index()];
        *history += change - *history * change.abs() / LARGEST_HISTORY;
    }
}

impl PlyRoom {
    /// Puts the most promising of the moves from some place on in that place, and gives it. Most
    /// positions are settled by their first few moves, so sorting them all would be a waste.
    pub(super) fn bring_forward(&mut self, place: usize) -> RatedMove {
        let mut best = place;
        for index in place + 1..self.rated.len() {
            if self.rated[index].rating > self.rated[best].rating {
                best = index;
            }
        }
        self.rated.swap(place, best);
        self.rated[place]
    }
}

/// What a piece of some kind adds to its owner's standing, found by trying one on the board.
fn worth_of(driver: &mut Driver, kind: Word) -> Option<Score> {
    let is_in_play = |&piece: &Word| {
        let state = driver.engine.piece(piece);
        state.cell != NONE && state.owner < 2
    };
    let piece = (0..driver.engine.pieces_made()).find(is_in_play)?;
    let state = driver.engine.piece(piece);
    let owner = Seat::from_word(state.owner)?;

    let position = Savepoint::of(&driver.engine);
    let mut standing_with = |state: PieceState| {
        let placed = driver.engine.rearrange(piece, state);
        let standing = placed.and_then(|()| standing(driver, owner));
        position.restore(&mut driver.engine);
        standing.ok().map(i64::from)
    };
    let with = standing_with(PieceState { kind, ..state })?;
    let without = standing_with(PieceState {
        cell: NONE,
        ..state
    })?;
    let worth = (with - without) * i64::from(STANDING_UNIT);
    Some(worth.clamp(-LARGEST_WORTH, LARGEST_WORTH) as Score)
}
