//! The foldable routines: those whose result follows from their arguments and the occupied
//! cells alone.
//!
//! The optimiser folds constants with these too, so that it cannot disagree with the machine.

use super::words::pair_index;
use crate::model::{Axis, Bits, Board, Cell, Components, NONE, Offset, Word};
use crate::vm::bytecode::Routine;
use crate::vm::fault::FaultKind;

/// What a routine gives.
pub enum RoutineValue {
    Word(Word),
    Set(Bits),
    Nothing,
}

/// The sets that a foldable routine can read.
pub struct SetInputs {
    /// The first two arguments, where those are sets.
    pub arguments: [Bits; 2],
    pub occupied: Bits,
}

impl SetInputs {
    pub const NONE: SetInputs = SetInputs {
        arguments: [Bits::EMPTY; 2],
        occupied: Bits::EMPTY,
    };
}

impl Routine {
    /// What a foldable routine gives. For any other routine there is nothing.
    ///
    /// `words` has each argument that is a word in its own place.
    pub fn evaluate(
        self,
        components: &Components,
        words: [Word; 4],
        sets: &SetInputs,
    ) -> Result<Option<RoutineValue>, FaultKind> {
        let board = &components.board;
        let [a, b, c, d] = words;
        let value = match self {
            Routine::Multiply => RoutineValue::Word(a.checked_mul(b).ok_or(FaultKind::Overflow)?),
            Routine::Divide => RoutineValue::Word(divide(a, b)?),
            Routine::Remainder => RoutineValue::Word(remainder(a, b)?),
            Routine::Pair => RoutineValue::Word(pair_index(a, b, c)),
            Routine::Range => RoutineValue::Set(Bits::range(a, b)),
            Routine::Member => RoutineValue::Word(sets.arguments[0].nth(b as u32)),
            Routine::Rectangle => RoutineValue::Set(rectangle(board, a, b)),
            Routine::Slide => RoutineValue::Set(slide(components, sets, c, d)),
            Routine::Ride => RoutineValue::Set(walk(board, sets, &board.tiling.leaps(b, c), d)),
            Routine::Line => {
                RoutineValue::Set(board.line(Axis::from_word(b), a, components.orientation(c)))
            }
            Routine::LineOf => {
                RoutineValue::Word(board.line_of(Axis::from_word(b), a, components.orientation(c)))
            }
            Routine::Distance => RoutineValue::Word(distance(board, a, b)),
            Routine::Between => RoutineValue::Set(between(board, a, b)),
            Routine::Counterpart => RoutineValue::Word(counterpart(components, a, b)),
            Routine::Laid => RoutineValue::Set(laid(board, sets.arguments[0], b, c)),
            // These need the heap, the state or chance.
            Routine::Path
            | Routine::PlaceInList
            | Routine::Pile
            | Routine::PutOnPile
            | Routine::Append
            | Routine::Join
            | Routine::Length
            | Routine::Without
            | Routine::Distinct
            | Routine::DistinctPieces
            | Routine::NextInList
            | Routine::Nth
            | Routine::Stacked
            | Routine::NthInZone
            | Routine::Sorted
            | Routine::Reversed
            | Routine::ListLess
            | Routine::CountWithin
            | Routine::NthWithin
            | Routine::NthSetWithin
            | Routine::IsWithin
            | Routine::SameText
            | Routine::SameTexts
            | Routine::Contains
            | Routine::NumbersIn
            | Routine::LettersIn
            | Routine::Asking
            | Routine::Roll
            | Routine::Shuffle
            | Routine::RemovePiece
            | Routine::RemoveCard
            | Routine::SetKind
            | Routine::SetOwner
            | Routine::TrialSetKind
            | Routine::Make
            | Routine::Reset
            | Routine::HashText
            | Routine::HashList
            | Routine::HashTexts
            | Routine::TraceWord
            | Routine::TraceSet
            | Routine::TraceSecretRead => return Ok(None),
        };
        Ok(Some(value))
    }
}

/// The quotient, rounded down. It is wide because the lowest word over -1 is not a word.
#[inline]
fn floor_quotient(dividend: Word, divisor: Word) -> Result<i64, FaultKind> {
    if divisor == 0 {
        return Err(FaultKind::DivisionByZero);
    }
    // Euclidean division rounds down only if the divisor is positive.
    let dividend = i64::from(dividend) * i64::from(divisor.signum());
    Ok(dividend.div_euclid(i64::from(divisor).abs()))
}

#[inline]
pub(super) fn divide(dividend: Word, divisor: Word) -> Result<Word, FaultKind> {
    let quotient = floor_quotient(dividend, divisor)?;
    Word::try_from(quotient).map_err(|_| FaultKind::Overflow)
}

#[inline]
pub(super) fn remainder(dividend: Word, divisor: Word) -> Result<Word, FaultKind> {
    let quotient = floor_quotient(dividend, divisor)?;
    Ok((i64::from(dividend) - quotient * i64::from(divisor)) as Word)
}

/// Two cells, unless either is absent.
fn both_cells(a: Word, b: Word) -> Option<(Cell, Cell)> {
    Some((Cell::from_word(a)?, Cell::from_word(b)?))
}

fn rectangle(board: &Board, a: Word, b: Word) -> Bits {
    match both_cells(a, b) {
        Some((from, to)) => board.rectangle(from, to),
        None => Bits::EMPTY,
    }
}

fn between(board: &Board, a: Word, b: Word) -> Bits {
    match both_cells(a, b) {
        Some((from, to)) => Bits::of(board.between(from, to).into_iter().map(Cell::word)),
        None => Bits::EMPTY,
    }
}

fn distance(board: &Board, a: Word, b: Word) -> Word {
    match both_cells(a, b) {
        Some((from, to)) => board.distance(from, to),
        None => Board::FAR,
    }
}

fn counterpart(components: &Components, cell: Word, seat: Word) -> Word {
    let orientation = components.orientation(seat);
    let cell = Cell::from_word(cell);
    let found = cell.and_then(|cell| components.board.counterpart(cell, orientation));
    found.map_or(NONE, Cell::word)
}

fn laid(board: &Board, shape: Bits, first: Word, pose: Word) -> Bits {
    let covered = Cell::from_word(first).and_then(|first| board.laid(shape, first, pose));
    covered.unwrap_or(Bits::EMPTY)
}

fn slide(components: &Components, sets: &SetInputs, range: Word, seat: Word) -> Bits {
    let tiling = components.board.tiling;
    let mut leaps = tiling.steps(sets.arguments[1]);
    for leap in &mut leaps {
        *leap = tiling.turn(*leap, components.orientation(seat));
    }
    walk(&components.board, sets, &leaps, range)
}

/// The cells that repeating a leap reaches from the first set, up to and including an occupied one.
fn walk(board: &Board, sets: &SetInputs, leaps: &[Offset], range: Word) -> Bits {
    let mut reached = Bits::EMPTY;
    for from in sets.arguments[0].members().filter_map(Cell::from_word) {
        for &leap in leaps {
            board.for_each_ray(from, leap, |ray| {
                for cell in ray.take(range.max(0) as usize) {
                    reached.insert(cell.word());
                    if sets.occupied.contains(cell.word()) {
                        break;
                    }
                }
            });
        }
    }
    reached
}
