//! Alpha-beta search, for two who play in the open under rules that give a standing.
//!
//! This file goes deeper and deeper from the root. `lines` searches to a depth, `quiescence` plays
//! on from there until the position is calm, and `judging` scores it. `ordering` guesses which moves
//! are best, and `transpositions` remembers positions.

mod judging;
mod lines;
mod ordering;
mod quiescence;
mod transpositions;

use crate::bots::Inquiry;
use crate::bots::effort::SearchLimits;
use crate::bots::evaluation::list_candidates;
use crate::bots::fingerprints::MoveFingerprint;
use crate::bots::savepoint::Savepoint;
use crate::game::Driver;
use crate::model::{Seat, Word};
use crate::vm::{ChanceUsed, Fault, Layout, Move, Rng};
use judging::{Score, WIN, is_decisive};
use ordering::{MoveOrderer, RatedMove};
use transpositions::TranspositionTable;

/// No line is followed for more decisions than this.
const LONGEST_LINE: usize = 64;
/// What the host does for each position, and for each move that it lists, in instructions.
const WORK_PER_POSITION: u64 = 60;
const WORK_PER_MOVE_LISTED: u64 = 5;

/// Why a line was given up.
enum Interruption {
    /// The budget is spent, or the decision is no longer wanted.
    Spent,
    /// It has come to a roll or a shuffle, and so the game is not one for this search.
    Luck,
    Fault,
}

impl From<Box<Fault>> for Interruption {
    fn from(_: Box<Fault>) -> Interruption {
        Interruption::Fault
    }
}

type Searched<T = Score> = Result<T, Interruption>;

/// What is asked of a position. Its score need be exact only between `alpha` and `beta`.
#[derive(Clone, Copy)]
struct Horizon {
    /// Whom the scores are for.
    seat: Seat,
    alpha: Score,
    beta: Score,
    /// How many more decisions to look at in full. Below zero, it counts those of quiescence.
    depth: i32,
    /// How many have been made since the root.
    ply: usize,
}

/// Room for what one position of the line needs, kept so that the search need not allocate.
#[derive(Default)]
struct PlyRoom {
    position: Savepoint,
    moves: Vec<Move>,
    rated: Vec<RatedMove>,
}

struct AlphaBeta<'s> {
    driver: &'s mut Driver,
    round: Word,
    luck_at_root: ChanceUsed,
    pieces_at_root: u32,
    table: TranspositionTable,
    orderer: MoveOrderer,
    spare_rooms: Vec<PlyRoom>,
    /// The ply of the last position that was reached by passing the turn.
    passed_to: Option<usize>,
    limits: SearchLimits,
    inquiry: Inquiry<'s>,
    executed_before: u64,
    positions: u64,
    moves_listed: u64,
}

/// The decider's moves, best first, unless luck turns out to have a say. The driver is left anywhere.
pub(super) fn rank_moves(
    driver: &mut Driver,
    inquiry: Inquiry,
    rng: &mut Rng,
) -> Option<Vec<MoveFingerprint>> {
    let mut moves = Vec::new();
    list_candidates(driver, &mut moves).ok()?;
    rng.shuffle(&mut moves);
    let root = Savepoint::of(&driver.engine);

    let mut search = AlphaBeta::new(driver, inquiry);
    let most_positions = search.limits.positions;
    for depth in 1..LONGEST_LINE as i32 {
        // Every move gets one look, however many there are.
        search.limits.positions = if depth == 1 { u64::MAX } else { most_positions };
        match search.bring_best_forward(&mut moves, &root, inquiry.seat, depth) {
            Ok(score) if is_decisive(score) && WIN - score.abs() <= depth => break,
            Ok(_) => {}
            Err(Interruption::Luck) => return None,
            Err(Interruption::Spent | Interruption::Fault) => break,
        }
    }

    root.restore(&mut driver.engine);
    let fingerprint = |chosen| inquiry.fingerprinter.of_move(driver, chosen);
    Some(moves.iter().map(fingerprint).collect())
}

impl<'s> AlphaBeta<'s> {
    fn new(driver: &'s mut Driver, inquiry: Inquiry<'s>) -> AlphaBeta<'s> {
        let limits = inquiry.effort.search_limits(true);
        let most_positions = limits.positions.min(limits.work / WORK_PER_POSITION);
        AlphaBeta {
            round: driver.round(),
            luck_at_root: driver.engine.chance_used(),
            pieces_at_root: driver.engine.count_in(Layout::OCCUPIED),
            table: TranspositionTable::new(driver, most_positions),
            orderer: MoveOrderer::new(driver),
            spare_rooms: Vec::new(),
            passed_to: None,
            limits,
            inquiry,
            executed_before: driver.engine.executed(),
            positions: 0,
            moves_listed: 0,
            driver,
        }
    }

    /// Searches each move to a depth, and puts it first as soon as it proves the best so far. So
    /// even a search that is cut short has been of use.
    fn bring_best_forward(
        &mut self,
        moves: &mut [Move],
        root: &Savepoint,
        seat: Seat,
        depth: i32,
    ) -> Searched {
        let mut horizon = Horizon {
            seat,
            alpha: -WIN,
            beta: WIN,
            depth,
            ply: 0,
        };
        for index in 0..moves.len() {
            let is_first = horizon.alpha == -WIN;
            let score = self.score_of_move(&moves[index], root, horizon, is_first, 0)?;
            if let Some(score) = score
                && score > horizon.alpha
            {
                horizon.alpha = score;
                moves[..=index].rotate_right(1);
            }
        }
        Ok(horizon.alpha)
    }

    /// Counts a position against the budget.
    fn spend(&mut self) -> Searched<()> {
        self.positions += 1;
        let host_work =
            WORK_PER_POSITION * self.positions + WORK_PER_MOVE_LISTED * self.moves_listed;
        let work = self.driver.engine.executed() - self.executed_before + host_work;
        if self.positions > self.limits.positions
            || work > self.limits.work
            || (self.inquiry.is_stopped)()
        {
            return Err(Interruption::Spent);
        }
        Ok(())
    }
}

impl Horizon {
    /// The same question, of the position after one more decision.
    fn next(self, reduction: i32) -> Horizon {
        Horizon {
            depth: self.depth - 1 - reduction,
            ply: self.ply + 1,
            ..self
        }
    }

    /// The question only of whether the score is above `alpha`.
    fn narrowed(self) -> Horizon {
        Horizon {
            beta: self.alpha + 1,
            ..self
        }
    }

    fn is_narrow(self) -> bool {
        self.beta == self.alpha + 1
    }

    fn for_rival(self) -> Horizon {
        Horizon {
            seat: rival_of(self.seat),
            alpha: -self.beta,
            beta: -self.alpha,
            ..self
        }
    }
}

fn rival_of(seat: Seat) -> Seat {
    Seat::new(1 - seat.index())
}
