//! Finds how many moves each kind of piece usually has, by trying it on boards that are made up.

use std::rc::Rc;

use crate::compile::ir::{Node, word};
use crate::compile::lower::Lowerer;
use crate::compile::lower::functions::FunctionKey;
use crate::compile::optimise::{Evaluated, Evaluator, MadeUpBoard};
use crate::model::{Bits, Word};
use crate::vm::mix;

/// On how many boards a kind is tried. The piece visits the cells evenly.
const BOARDS: usize = 64;
/// How many nodes may be evaluated for one kind, and for all.
const MOST_STEPS_FOR_A_KIND: usize = 60_000;
const MOST_STEPS: usize = 600_000;

impl Lowerer<'_> {
    /// The count for each kind. It is 0 for one whose movement cannot be worked out before play.
    pub fn usual_moves(&mut self) -> Rc<[Word]> {
        if let Some(known) = &self.usual_moves {
            return known.clone();
        }

        // Every program must have the same counts, and a line of movement may ask for them itself.
        let kinds = &self.plan.components.kinds;
        let mut trial = Lowerer::unoptimised(self.rules, self.plan);
        trial.suspends = false;
        trial.usual_moves = Some(vec![0; kinds.len()].into());
        let piece = word(MadeUpBoard::PIECE);
        let moves = trial.call(FunctionKey::Moves, vec![piece.clone()]);
        let attacks = trial.call(FunctionKey::Attacks, vec![piece]);
        trial.define_waiting();

        let boards = made_up_boards(self.plan.components.board.cells);
        let steps = MOST_STEPS_FOR_A_KIND.min(MOST_STEPS / kinds.len().max(1));
        let count_for = |kind: Word| {
            let mut evaluator = Evaluator::new(&trial.builder, &trial.functions, steps);
            mean_moves(&mut evaluator, kind, &boards, [&moves, &attacks])
        };
        let counts: Rc<[Word]> = (0..kinds.len() as Word).map(count_for).collect();
        self.usual_moves = Some(counts.clone());
        counts
    }
}

/// The mean over as many boards as the evaluator has time for. A kind that ever moves has at least 1.
fn mean_moves(
    evaluator: &mut Evaluator,
    kind: Word,
    boards: &[MadeUpBoard],
    [moves, attacks]: [&Node; 2],
) -> Word {
    let mut total = 0;
    let mut tried = 0;
    for &board in boards {
        evaluator.board = Some(MadeUpBoard { kind, ..board });
        let Ok(Evaluated::Set(moves)) = evaluator.value(moves) else {
            continue;
        };
        let Ok(Evaluated::Set(attacks)) = evaluator.value(attacks) else {
            continue;
        };
        let reach = moves
            .difference(board.occupied())
            .union(attacks.intersection(board.enemies));
        total += reach.count() as Word;
        tried += 1;
    }
    if total == 0 {
        return 0;
    }
    ((total + tried / 2) / tried).max(1)
}

/// Boards on which one cell in eight has a friend of the piece, and one in eight an enemy.
fn made_up_boards(cells: Bits) -> Vec<MadeUpBoard> {
    let scattered = |seed: usize| {
        let mut scattered = cells;
        for (index, word) in scattered.0.iter_mut().enumerate() {
            *word &= mix(mix(seed as u64, 0), index as u64);
        }
        scattered
    };

    let mut boards = Vec::new();
    for number in 0..BOARDS {
        // An odd stride goes through every place, and so a trial that is cut short is still spread out.
        let place = number * 27 % BOARDS;
        let cell = cells.nth((place * cells.count() as usize / BOARDS) as u32);
        let others = scattered(3 * number)
            .intersection(scattered(3 * number + 1))
            .without(cell);
        let enemies = others.intersection(scattered(3 * number + 2));
        boards.push(MadeUpBoard {
            kind: 0,
            cell,
            friends: others.difference(enemies).with(cell),
            enemies,
        });
    }
    boards
}
