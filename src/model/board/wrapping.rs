//! Edges that are joined, as those of a cylinder or a torus are.

use super::Offset;

/// A board's joined edges. Every row of its drawing is as long as the others.
#[derive(Clone, Debug, PartialEq)]
pub struct Wrapping {
    /// How far to the right the board repeats, if its left and right edges are joined.
    across: Option<i32>,
    /// The leap after which the board repeats, if its near and far edges are joined.
    forward: Option<Offset>,
    /// The `x` at which each row starts, from the nearest row.
    row_starts: Vec<i32>,
    /// The `y` of the nearest row.
    first_row: i32,
}

/// Which of a board's edges are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wraps {
    /// Whether the left edge is joined to the right.
    pub sideways: bool,
    /// Whether the far edge is joined to the near one.
    pub forward: bool,
}

/// On a leaning board, the nearest copy of a cell can be this many boards away.
const FURTHEST_COPY: i32 = 2;

impl Wrapping {
    /// `starts` has the first position of each row from the nearest, and a row spans `row_width`.
    pub fn new(wraps: Wraps, starts: &[Offset], row_width: i32) -> Wrapping {
        let row_starts: Vec<i32> = starts.iter().map(|start| start.0).collect();

        // The row beyond the last goes on as the rows before it do: leaning, or to and fro.
        let next_start = match row_starts[..] {
            [.., earlier, before_last, last] => last + before_last - earlier,
            [first, ..] => first,
            [] => 0,
        };
        let first_start = starts.first().copied().unwrap_or_default();
        let period = Offset(next_start - first_start.0, starts.len() as i32);
        Wrapping {
            across: wraps.sideways.then_some(row_width),
            forward: wraps.forward.then_some(period),
            row_starts,
            first_row: first_start.1,
        }
    }

    pub fn wraps(&self) -> Wraps {
        Wraps {
            sideways: self.across.is_some(),
            forward: self.forward.is_some(),
        }
    }

    /// The position on the drawing that any position stands for.
    pub fn wrapped(&self, mut position: Offset) -> Offset {
        if let Some(period) = self.forward {
            let laps = (position.1 - self.first_row).div_euclid(period.1);
            position = position.minus(period.times(laps));
        }
        let row = (position.1 - self.first_row) as usize;
        if let Some(width) = self.across
            && let Some(&start) = self.row_starts.get(row)
        {
            position.0 = start + (position.0 - start).rem_euclid(width);
        }
        position
    }

    /// The leaps that lead from any cell round the board and back to it, and the leap of no length.
    pub fn laps(&self) -> impl Iterator<Item = Offset> {
        let across = Offset(self.across.unwrap_or(0), 0);
        let forward = self.forward.unwrap_or_default();
        let counts = || -FURTHEST_COPY..=FURTHEST_COPY;
        counts().flat_map(move |rights| {
            counts().map(move |forwards| across.times(rights).plus(forward.times(forwards)))
        })
    }
}
