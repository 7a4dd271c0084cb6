//! Movement worked out in advance, for every cell and every seat's view. A set of cells is `B` words wide here.

use std::collections::HashMap;
use std::sync::Arc;

use super::memory::Memory;
use super::{Op, Pattern, Program, SetAddress, TableIndex};
use crate::model::{BitSet, Board, Cell, Components, NONE, Offset, Orientation, Word};

/// With more leaps than this, shifting a whole set is no quicker than visiting its members.
const MOST_SHIFTS: usize = 8;

/// How many kinds are looked at in one go.
const GROUP: usize = 8;

/// A table with an entry for each cell, after one for an absent cell.
fn by_cell<T>(board: &Board, entry: impl FnMut(Option<Cell>) -> T) -> Arc<[T]> {
    (NONE..board.squares() as Word)
        .map(Cell::from_word)
        .map(entry)
        .collect()
}

#[inline(always)]
fn row(cell: Word) -> usize {
    (cell + 1) as u32 as usize
}

/// Two rising rays and two falling ones, so that a Rook's or a Bishop's need no loop.
type Bundle<const B: usize> = [[u64; B]; 4];

/// One pattern in one view.
#[derive(Clone)]
pub struct Reach<const B: usize> {
    leaps: Arc<[[u64; B]]>,
    rays: Vec<Arc<[Bundle<B>]>>,
    /// The same, if it is a few single leaps.
    shifts: Vec<Shift<B>>,
}

impl<const B: usize> Reach<B> {
    fn new(board: &Board, lines: &Pattern) -> Reach<B> {
        let is_rising = |&(Offset(x, y), _): &(Offset, Word)| y > 0 || y == 0 && x > 0;
        let (single, rays): (Pattern, Pattern) = lines.iter().partition(|&&(_, range)| range == 1);
        let is_few = rays.is_empty() && single.len() <= MOST_SHIFTS;
        let (rising, falling): (Pattern, Pattern) = rays.into_iter().partition(is_rising);
        let ray = |from: Option<Cell>, line: Option<&(Offset, Word)>| match from.zip(line) {
            Some((from, &(leap, range))) => BitSet::of(
                board
                    .ray(from, leap)
                    .take(range.max(0) as usize)
                    .map(Cell::word),
            ),
            None => [0; B],
        };
        let bundle = |at: usize| {
            let lines = [
                rising.get(at),
                rising.get(at + 1),
                falling.get(at),
                falling.get(at + 1),
            ];
            by_cell(board, |from| lines.map(|line| ray(from, line)))
        };
        Reach {
            leaps: by_cell(board, |from| {
                single
                    .iter()
                    .fold([0; B], |all, line| all.union(ray(from, Some(line))))
            }),
            rays: (0..rising.len().max(falling.len()))
                .step_by(2)
                .map(bundle)
                .collect(),
            shifts: single
                .iter()
                .filter(|_| is_few)
                .map(|&(leap, _)| Shift::new(board, leap))
                .collect(),
        }
    }

    #[inline(always)]
    pub fn from(&self, cell: Word, occupied: [u64; B]) -> [u64; B] {
        let mut all = self.leaps.get(row(cell)).copied().unwrap_or([0; B]);
        for bundle in &self.rays {
            if let Some([a, b, c, d]) = bundle.get(row(cell)) {
                all = all
                    .union(a.up_to(occupied))
                    .union(b.up_to(occupied))
                    .union(c.down_to(occupied))
                    .union(d.down_to(occupied));
            }
        }
        all
    }

    #[inline(always)]
    pub fn of_all(&self, cells: [u64; B], occupied: [u64; B]) -> [u64; B] {
        match self.shifts.is_empty() {
            true => cells
                .members()
                .fold([0; B], |all, cell| all.union(self.from(cell, occupied))),
            false => self
                .shifts
                .iter()
                .fold([0; B], |all, shift| all.union(shift.of(cells))),
        }
    }
}

/// A leap of a whole set.
#[derive(Clone, Copy)]
pub struct Shift<const B: usize> {
    /// The cells from which it lands on the board.
    from: [u64; B],
    pub by: Word,
}

impl<const B: usize> Shift<B> {
    fn new(board: &Board, leap: Offset) -> Shift<B> {
        Shift {
            from: BitSet::of(
                board
                    .cells()
                    .filter(|&cell| board.ray(cell, leap).next().is_some())
                    .map(Cell::word),
            ),
            by: leap.1 * board.width + leap.0,
        }
    }

    #[inline(always)]
    pub fn of(&self, cells: [u64; B]) -> [u64; B] {
        match B {
            // Nothing that is left can go round the end.
            1 => [(cells[0] & self.from[0]).rotate_left(self.by as u32); B],
            _ => cells.intersection(self.from).shifted(self.by),
        }
    }
}

fn lines_from<const B: usize>(board: &Board, cell: Cell) -> [[u64; B]; 9] {
    let Offset(x, y) = board.position(cell);
    std::array::from_fn(|way| {
        let (right, up) = (way as i32 % 3 - 1, way as i32 / 3 - 1);
        let steps = (1..board.width.max(board.height)).filter(|_| (right, up) != (0, 0));
        BitSet::of(
            steps
                .filter_map(|n| board.cell(Offset(x + n * right, y + n * up)))
                .map(Cell::word),
        )
    })
}

/// One way in which a kind attacks, from the attacked cell back to the attacker.
struct Attack<const B: usize> {
    /// Where the cells are kept of the seat that attacks so. For every seat, that is all that are occupied.
    owner: SetAddress,
    back: Reach<B>,
}

pub struct Tables<const B: usize> {
    /// For each pattern or shift, then each view: nobody's first.
    reaches: Vec<Reach<B>>,
    shifts: Vec<Shift<B>>,
    views: usize,
    /// For each kind.
    attacks: Vec<Vec<Attack<B>>>,
    /// For each group of kinds, then each cell: where each kind could attack that cell from on an empty board.
    exposed: Vec<Arc<[[[u64; B]; GROUP]]>>,
    positions: Vec<Offset>,
    /// For each cell, all that lie in each of the nine ways from it, across any gaps. It is empty unless `Between` needs it.
    lines: Vec<[[u64; B]; 9]>,
}

impl<const B: usize> Tables<B> {
    pub fn new(program: &Program) -> Tables<B> {
        let (Components { board, players, .. }, layout) = (&program.components, &program.layout);
        let views: Vec<_> = (NONE..players.len() as Word)
            .map(|seat| program.components.orientation(seat))
            .collect();
        let in_each_view = |pattern: &Pattern| {
            let turned = |view: &Orientation| {
                Pattern::from_iter(
                    pattern
                        .iter()
                        .map(|&(leap, range)| (view.apply(leap), range)),
                )
            };
            let mut seen = Vec::from_iter(views.iter().map(turned));
            seen.iter_mut().for_each(|lines| lines.sort_unstable());
            seen
        };
        let mut known = HashMap::new();
        let mut reach = |lines: Pattern| {
            known
                .entry(lines)
                .or_insert_with_key(|lines| Reach::new(board, lines))
                .clone()
        };
        let kinds = program
            .attacks
            .iter()
            .map(|(kind, _)| kind.index() + 1)
            .max()
            .unwrap_or(0);
        let mut attacks = Vec::from_iter((0..kinds).map(|_| Vec::new()));
        for (kind, pattern) in &program.attacks {
            let seen = in_each_view(pattern);
            let owners = match seen.iter().all(|lines| *lines == seen[0]) {
                true => vec![(layout.occupied, &seen[0])],
                false => (0..)
                    .map(|seat| layout.owner_cells.at(seat))
                    .zip(&seen[1..])
                    .collect(),
            };
            attacks[kind.index()].extend(owners.into_iter().map(|(owner, lines)| Attack {
                owner,
                back: reach(lines.clone()),
            }));
        }
        let exposed = attacks.chunks(GROUP).map(|group: &[Vec<Attack<B>>]| {
            by_cell(board, |cell| {
                let open = |way: &Attack<B>| way.back.from(cell.map_or(NONE, Cell::word), [0; B]);
                std::array::from_fn(|kind| {
                    group
                        .get(kind)
                        .into_iter()
                        .flatten()
                        .map(open)
                        .fold([0; B], BitSet::union)
                })
            })
        });
        let shifts = program.shifts.iter().flat_map(|&leap| {
            views
                .iter()
                .map(move |view| Shift::new(board, view.apply(leap)))
        });
        let needs_lines = program
            .code
            .iter()
            .any(|op| matches!(op, Op::Between { .. }));
        Tables {
            reaches: program
                .patterns
                .iter()
                .flat_map(in_each_view)
                .map(reach)
                .collect(),
            shifts: shifts.collect(),
            views: views.len(),
            exposed: exposed.collect(),
            attacks,
            lines: (0..board.squares())
                .map(Cell::new)
                .filter(|_| needs_lines)
                .map(|cell| lines_from(board, cell))
                .collect(),
            positions: (0..board.squares())
                .map(|cell| board.position(Cell::new(cell)))
                .collect(),
        }
    }

    /// The pieces that would attack a cell, if nothing stood in the way and whoever's they were.
    #[inline(always)]
    pub fn suspects<const N: usize>(&self, memory: &Memory<N>, cell: Word) -> [u64; B] {
        let (mut all, groups) = (
            [0; B],
            memory.sets[usize::from(memory.layout.kind_cells.0)..]
                .as_chunks::<GROUP>()
                .0,
        );
        for (exposed, standing) in self.exposed.iter().zip(groups) {
            if let Some(exposed) = exposed.get(row(cell)) {
                all = (0..GROUP).fold(all, |all, kind| {
                    all.union(exposed[kind].intersection(BitSet::from_words(&standing[kind])))
                });
            }
        }
        all
    }

    #[inline(always)]
    pub fn attacks<const N: usize>(
        &self,
        Memory {
            words,
            sets,
            layout,
            ..
        }: &Memory<N>,
        from: Word,
        cell: Word,
    ) -> bool {
        let kind = words[layout.kind_of.at(words[layout.occupant.at(from)])];
        for way in self
            .attacks
            .get(kind as usize)
            .map_or(&[][..], Vec::as_slice)
        {
            if sets[way.owner].contains(from)
                && way
                    .back
                    .from(cell, BitSet::from_words(&sets[layout.occupied]))
                    .contains(from)
            {
                return true;
            }
        }
        false
    }

    #[inline(always)]
    pub fn reach(&self, pattern: TableIndex, seat: Word) -> Option<&Reach<B>> {
        self.reaches
            .get(usize::from(pattern.0) * self.views + row(seat))
    }

    #[inline(always)]
    pub fn shift(&self, shift: TableIndex, seat: Word) -> Option<&Shift<B>> {
        self.shifts
            .get(usize::from(shift.0) * self.views + row(seat))
    }

    #[inline(always)]
    pub fn between(&self, a: Word, b: Word) -> Option<[u64; B]> {
        let (from, to) = (
            self.positions.get(a as usize)?,
            self.positions.get(b as usize)?,
        );
        let way = (4 + (to.0 - from.0).signum() + 3 * (to.1 - from.1).signum()) as usize;
        Some(self.lines.get(a as usize)?[way].intersection(self.lines.get(b as usize)?[8 - way]))
    }

    #[inline(always)]
    pub fn distance(&self, a: Word, b: Word) -> Word {
        let both = self
            .positions
            .get(a as usize)
            .zip(self.positions.get(b as usize));
        both.map_or(Board::FAR, |(a, b)| {
            (a.0 - b.0).abs().max((a.1 - b.1).abs())
        })
    }
}
