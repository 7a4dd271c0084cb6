//! Shapes of several cells, which are moved, turned and turned over as a whole.

use super::{Board, Offset, Orientation};
use crate::model::{Bits, Cell, Word};

impl Board {
    /// The cells that a shape covers in a pose, when the leftmost of its lowest cells is `first`.
    ///
    /// There are none if it leaves the board, or if an earlier pose has the same outline, so each
    /// way to lay a shape has just one cell and one pose.
    pub fn laid(&self, shape: Bits, first: Cell, pose: Word) -> Option<Bits> {
        let outline = self.outline(shape, pose)?;
        if (1..pose).any(|earlier| self.outline(shape, earlier).as_ref() == Some(&outline)) {
            return None;
        }

        let start = self.position(first);
        let mut covered = Bits::EMPTY;
        for leap in outline {
            let cell = self.cell(self.beyond(start, leap))?;
            // Round a joined edge, a long shape can meet itself.
            if covered.contains(cell.word()) {
                return None;
            }
            covered.insert(cell.word());
        }
        Some(covered)
    }

    /// The leaps from a shape's first cell to each of its cells, once it is in a pose.
    fn outline(&self, shape: Bits, pose: Word) -> Option<Vec<Offset>> {
        let orientation = self.pose(pose)?;
        let mut positions = Vec::new();
        for cell in shape.members().filter_map(Cell::from_word) {
            positions.push(self.tiling.turn(self.position(cell), orientation));
        }
        positions.sort_by_key(|&Offset(x, y)| (y, x));
        let first = *positions.first()?;
        Some(positions.iter().map(|at| at.minus(first)).collect())
    }

    /// Poses count from 1: each turn clockwise, and then each turn of the mirror image.
    fn pose(&self, number: Word) -> Option<Orientation> {
        let sides = self.tiling.side_count();
        (1..=2 * sides).contains(&number).then(|| Orientation {
            degrees: (number - 1) % sides * self.tiling.side_angle(),
            is_mirrored: number > sides,
        })
    }
}
