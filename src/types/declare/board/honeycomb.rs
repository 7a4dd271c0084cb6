//! A drawing of hexagons, in which each row is set off by half a cell from the next.
//!
//! What most of the drawing does is taken to be meant, so that an error points at the odd one out.

use std::collections::HashMap;

use super::span_of_row;
use crate::model::{Offset, Problem, counted};
use crate::syntax::DrawnSymbol;
use crate::types::checker::Checked;

/// How far apart the positions of two cells are that follow one another in a row of the drawing.
pub const SPACING: i32 = 2;

const STAGGER_HINT: &str = "on a hex board, each cell stands halfway between two of the next row";

/// The position of the first square of each row, from the top. There must be a row.
pub fn row_starts(rows: &[Vec<DrawnSymbol>]) -> Checked<Vec<Offset>> {
    refuse_uneven_tabs(rows)?;
    let pitch = common_pitch(rows)?;
    let half = pitch / 2;

    // A row's phase is where its cells would stand, if it were not set off from the top row.
    let phase = |index: usize| (rows[index][0].indent + index as i32 % 2 * half) % pitch;
    if let Some(index) = odd_one_out(rows.len(), phase) {
        let message = "this row is not set off by half a cell from its neighbours";
        return Err(Problem::at(span_of_row(&rows[index]), message)
            .hint(STAGGER_HINT)
            .into());
    }
    refuse_ragged_outline(rows)?;

    let bottom_indent = rows[rows.len() - 1][0].indent;
    let mut starts = Vec::new();
    for (row, y) in rows.iter().zip((0..rows.len() as i32).rev()) {
        starts.push(Offset((row[0].indent - bottom_indent) / half, y));
    }
    Ok(starts)
}

/// A tab may have any width, so tabs can only indent every row alike.
fn refuse_uneven_tabs(rows: &[Vec<DrawnSymbol>]) -> Checked<()> {
    let symbols: Vec<&DrawnSymbol> = rows.iter().flatten().collect();
    let Some(index) = odd_one_out(symbols.len(), |index| symbols[index].tabs) else {
        return Ok(());
    };
    let message = "tabs leave it unclear where this hexagon stands";
    let problem = Problem::at(symbols[index].span, message);
    Err(problem.hint("line the rows up with spaces").into())
}

/// How many characters apart the cells of a row stand, which must be even and always the same.
fn common_pitch(rows: &[Vec<DrawnSymbol>]) -> Checked<i32> {
    let pairs: Vec<&[DrawnSymbol]> = rows.iter().flat_map(|row| row.windows(2)).collect();
    let pitch_of = |index: usize| pairs[index][1].indent - pairs[index][0].indent;
    let Some(first_pair) = pairs.first() else {
        let stagger = match rows {
            [first, second, ..] => (first[0].indent - second[0].indent).abs(),
            _ => 1,
        };
        return Ok(2 * stagger.max(1));
    };

    if let Some(index) = odd_one_out(pairs.len(), pitch_of) {
        let message = "these two cells are not spaced as the others are";
        let hint = "keep the same spaces between all the cells of a row, and mark a gap with `-`";
        let problem = Problem::at(span_of_row(pairs[index]), message);
        return Err(problem.hint(hint).into());
    }
    if pitch_of(0) % 2 != 0 {
        let message = "no cell can stand halfway between these two";
        let hint = "put one space, or three, between the cells of a row";
        let problem = Problem::at(span_of_row(first_pair), message);
        return Err(problem.hint(hint).into());
    }
    Ok(pitch_of(0))
}

/// Fails unless the rows are all as long as each other, or all have the same middle. Any other
/// outline is more likely to have lost a cell than to be meant.
fn refuse_ragged_outline(rows: &[Vec<DrawnSymbol>]) -> Checked<()> {
    let length = |index: usize| rows[index].len() as i32;
    let middle = |index: usize| rows[index][0].indent + rows[index][rows[index].len() - 1].indent;
    let (usual_length, as_long) = commonest(rows.len(), length);
    let (_, centred) = commonest(rows.len(), middle);

    let (culprit, message) = if as_long > centred {
        let index = odd_one_out(rows.len(), length);
        let found = counted(index.map_or(0, |index| rows[index].len()), "cell");
        let message = format!("this row has {found}, but most have {usual_length}");
        (index, message)
    } else {
        let message = "this row is off centre: it has a cell too few or too many at one end";
        (odd_one_out(rows.len(), middle), message.into())
    };
    let Some(index) = culprit else {
        return Ok(());
    };
    let hint = "give all the rows one length, or one middle; `-` fills a row out without a cell";
    let problem = Problem::at(span_of_row(&rows[index]), message);
    Err(problem.hint(hint).into())
}

/// The first of some things whose value is not the commonest.
fn odd_one_out(count: usize, value_of: impl Fn(usize) -> i32) -> Option<usize> {
    let (usual, _) = commonest(count, &value_of);
    (0..count).find(|&index| value_of(index) != usual)
}

/// The value that most of some things have, and how many have it. Of several, it is the earliest.
fn commonest(count: usize, value_of: impl Fn(usize) -> i32) -> (i32, usize) {
    let mut tallies: HashMap<i32, usize> = HashMap::new();
    for index in 0..count {
        *tallies.entry(value_of(index)).or_default() += 1;
    }
    let from_last = (0..count).rev().map(value_of);
    let tallied = from_last.map(|value| (value, tallies[&value]));
    tallied.max_by_key(|&(_, tally)| tally).unwrap_or_default()
}
