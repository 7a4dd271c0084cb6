//! New numbers for the pieces, which follow only from where they are.
//!
//! A set of pieces is in the order of their numbers, so the machine's own would tell which piece is
//! which after a hidden shuffle.

use super::Driver;
use crate::game::Build;
use crate::game::log::PieceIds;
use crate::model::{NONE, Sort, Word};

/// The new number of each piece, by its old one. The default changes none.
#[derive(Default)]
pub struct PieceNumbers(Vec<Word>);

impl PieceNumbers {
    /// Numbers the pieces cell by cell, and then zone by zone. Those out of play come last.
    pub fn by_place(driver: &Driver) -> PieceNumbers {
        let mut in_order = driver.pieces_by_place(|_| true);
        in_order.extend(0..driver.engine.pieces_made());

        let mut numbers = vec![NONE; driver.engine.pieces_made() as usize];
        let mut next = 0;
        for piece in in_order {
            if numbers[piece as usize] == NONE {
                numbers[piece as usize] = next;
                next += 1;
            }
        }
        PieceNumbers(numbers)
    }

    /// What a value becomes. Only pieces change, and the zones that belong to them.
    pub fn value(&self, build: &Build, sort: Sort, value: Word) -> Word {
        match sort {
            Sort::Piece => self.piece(value),
            Sort::Zone(_) if value != NONE => {
                let id = build.store_of_zone(value);
                let first = build.compiled.first_zones[id.index()];
                match build.rules.stores[id.index()].keys[..] {
                    [(_, Sort::Piece)] => first + self.piece(value - first),
                    _ => value,
                }
            }
            _ => value,
        }
    }

    /// Puts a list that has an entry for each piece in the new order.
    pub fn reorder<T>(&self, entries: Vec<T>) -> Vec<T> {
        let mut numbered: Vec<_> = (0..).zip(entries).collect();
        numbered.sort_by_key(|&(piece, _)| self.piece(piece));
        numbered.into_iter().map(|(_, entry)| entry).collect()
    }

    /// The same ids, for the pieces under their new numbers.
    pub fn ids(&self, driver: &Driver, ids: &PieceIds) -> PieceIds {
        let pieces = 0..driver.engine.pieces_made();
        let old = pieces.map(|piece| ids.get(piece)).collect();
        PieceIds::new(self.reorder(old), ids.next())
    }

    fn piece(&self, piece: Word) -> Word {
        self.0.get(piece as usize).copied().unwrap_or(piece)
    }
}
