//! The rarer operations, kept out of the interpreter's loop.

use super::memory::{Fresh, Memory};
use super::{Equivalence, FaultKind, Heap, Program, Routine, SetAddress, TraceItem, WordAddress};
use crate::model::{
    BitSet, Bits, Board, Cell, Components, NONE, Offset, Type, Word, is_heard, loosely,
};

/// What a routine gives.
pub enum RoutineValue<S> {
    Word(Word),
    Set(S),
    Nothing,
}

impl<const N: usize> Memory<N> {
    #[inline(never)]
    pub fn routine(
        &mut self,
        program: &Program,
        fresh: &Fresh<N>,
        routine: Routine,
        [to, registers @ ..]: [u16; 5],
    ) -> Result<(), FaultKind> {
        let words = registers.map(|at| self.words[WordAddress(at)]);
        let sets = [registers[0], registers[1]].map(|at| self.sets[SetAddress(at)]);
        let outcome = match routine.pure(
            &program.components,
            words,
            sets,
            self.sets[self.layout.occupied],
        ) {
            Some(outcome) => {
                if matches!(
                    routine,
                    Routine::Slide
                        | Routine::Ride
                        | Routine::Line
                        | Routine::Range
                        | Routine::Rectangle
                ) {
                    self.fuel -= i64::from(
                        N as u32 * 8
                            + if routine == Routine::Line {
                                0
                            } else {
                                sets[0].count()
                            },
                    );
                }
                outcome?
            }
            None => self.stateful(program, fresh, routine, words, sets[0])?,
        };
        match outcome {
            RoutineValue::Word(word) => self.words[WordAddress(to)] = word,
            RoutineValue::Set(set) => self.sets[SetAddress(to)] = set,
            RoutineValue::Nothing => {}
        }
        Ok(())
    }

    fn stateful(
        &mut self,
        program: &Program,
        fresh: &Fresh<N>,
        routine: Routine,
        [a, b, c, _]: [Word; 4],
        set: [u64; N],
    ) -> Result<RoutineValue<[u64; N]>, FaultKind> {
        let (layout, heap) = (&program.layout, &self.heap);
        let mut text = |text| {
            let words = heap.show(&program.components, Type::TEXT, text);
            self.fuel -= words.len() as i64;
            words
        };
        let word = match routine {
            Routine::SameText => {
                (a == b || a != NONE && b != NONE && loosely(&text(a)) == loosely(&text(b))).into()
            }
            Routine::SameTexts => {
                let [a, b] = [a, b].map(|list| heap.items(list));
                (a.len() == b.len()
                    && a.into_iter()
                        .zip(b)
                        .all(|(a, b)| loosely(&text(a)) == loosely(&text(b))))
                .into()
            }
            Routine::Contains => (a != NONE && b != NONE && text(a).contains(&text(b))).into(),
            Routine::NumbersIn => {
                let words = text(a);
                let numbers = words
                    .split(|c: char| !c.is_ascii_digit())
                    .filter_map(|digits| digits.parse().ok());
                self.heap.extend(Heap::EMPTY_LIST, numbers)?
            }
            Routine::LettersIn => {
                let words = if a == NONE { String::new() } else { text(a) };
                let letters = words.chars().filter(|&letter| is_heard(letter));
                let letters =
                    Vec::from_iter(letters.map(|letter| self.heap.typed_text(&letter.to_string())));
                self.heap.extend(Heap::EMPTY_LIST, letters)?
            }
            Routine::Without => {
                self.without(&program.components, a, b, Equivalence::from_word(c))?
            }
            Routine::Distinct => {
                self.distinct(&program.components, a, Equivalence::from_word(b))?
            }
            Routine::DistinctPieces => {
                return Ok(RoutineValue::Set(
                    self.distinct_pieces(&program.components, set),
                ));
            }
            Routine::NextInList => self.next_in_list(a, b, c),
            Routine::Append => self.heap.append(a, b)?,
            Routine::Join => {
                self.fuel -= i64::from(self.heap.length(b)) * 4;
                self.heap.extend(a, self.heap.items(b))?
            }
            Routine::Length => self.heap.length(a),
            Routine::Nth => {
                let from_end = if b < 0 {
                    -(b + 1)
                } else {
                    self.heap.length(a) - b
                };
                let from_end = usize::try_from(from_end).unwrap_or(usize::MAX);
                self.fuel -= from_end.min(self.heap.length(a) as usize) as i64 / 4;
                self.heap.backwards(a).nth(from_end).unwrap_or(c)
            }
            Routine::Stacked => {
                let items: Vec<_> = self.stacked(program, a).collect();
                self.fuel -= items.len() as i64;
                self.heap.extend(Heap::EMPTY_LIST, items)?
            }
            Routine::NthInZone => {
                let held = self.sets[layout.contents.at(a)].count() as Word;
                self.fuel -= i64::from(held / 4);
                usize::try_from(if b < 0 { held + b } else { b - 1 })
                    .ok()
                    .and_then(|above| self.stacked(program, a).nth(above))
                    .unwrap_or(NONE)
            }
            Routine::Asking => (!self.flow.waiting.is_empty()).into(),
            Routine::Roll if a <= 0 => 0,
            Routine::Roll => self.chance.roll(a as u32) as Word,
            effect => {
                match effect {
                    Routine::Shuffle => self.shuffle(program, a)?,
                    Routine::RemovePiece => self.lift_piece(a),
                    Routine::RemoveCard => drop(self.unstack(layout.card_stacks, a)),
                    Routine::SetKind => self.change(a, layout.kind_of, layout.kind_pieces, b),
                    Routine::SetOwner => self.change(a, layout.owner_of, layout.owner_pieces, b),
                    Routine::TrialSetKind => self.suppose_kind(a, b),
                    Routine::Reset => self.reset(program, fresh)?,
                    Routine::TraceSecretRead => self.marks.push(TraceItem::SecretRead),
                    _ if !self.imagining.is_empty() => {}
                    Routine::TraceWord => self.marks.push(TraceItem::Word(a)),
                    _ => self
                        .marks
                        .push(TraceItem::Set(Box::new(BitSet::from_words(&set)))),
                }
                return Ok(RoutineValue::Nothing);
            }
        };
        Ok(RoutineValue::Word(word))
    }
}

impl Routine {
    /// What a routine gives, if that follows from its arguments and the occupied cells alone.
    /// The compiler folds constants with this too.
    #[inline(always)]
    pub fn pure<S: BitSet>(
        self,
        components: &Components,
        [a, b, c, d]: [Word; 4],
        sets: [S; 2],
        occupied: S,
    ) -> Option<Result<RoutineValue<S>, FaultKind>> {
        let board = &components.board;
        let cells =
            |cells: &mut dyn Iterator<Item = Cell>| RoutineValue::Set(S::of(cells.map(Cell::word)));
        let walk = |leaps: Vec<Offset>, range: Word| {
            let rays = sets[0]
                .members()
                .filter_map(Cell::from_word)
                .flat_map(|from| leaps.iter().map(move |&leap| board.ray(from, leap)));
            let open = |ray| {
                let mut blocked = false;
                Iterator::take_while(ray, move |cell: &Cell| {
                    !std::mem::replace(&mut blocked, occupied.contains(cell.word()))
                })
            };
            cells(&mut rays.flat_map(|ray| open(ray).take(range.max(0) as usize)))
        };
        let line = |cell: Cell, axis: Word, seat: Word| {
            let Offset(column, row) = board.position_seen(cell, components.orientation(seat));
            1 + if axis == 0 { column } else { row }
        };
        Some(Ok(match (self, Cell::from_word(a), Cell::from_word(b)) {
            (Routine::Divide | Routine::Remainder, ..) if b == 0 => {
                return Some(Err(FaultKind::DivisionByZero));
            }
            (Routine::Multiply, ..) => {
                return Some(
                    a.checked_mul(b)
                        .map(RoutineValue::Word)
                        .ok_or(FaultKind::Overflow),
                );
            }
            (Routine::Divide, ..) => {
                return Some(
                    Word::try_from(floor(a, b))
                        .map(RoutineValue::Word)
                        .map_err(|_| FaultKind::Overflow),
                );
            }
            (Routine::Remainder, ..) => {
                RoutineValue::Word((i64::from(a) - floor(a, b) * i64::from(b)) as Word)
            }
            (Routine::Rectangle, Some(from), Some(to)) => cells(&mut board.rectangle(from, to)),
            (Routine::Pair, ..) => RoutineValue::Word(if a == NONE || b == NONE {
                NONE
            } else {
                a * c + b
            }),
            (Routine::Range, ..) => RoutineValue::Set(S::of((a..=b).filter(|_| a != NONE))),
            (Routine::Member, ..) => RoutineValue::Word(sets[0].nth(b as u32)),
            (Routine::Slide, ..) => {
                let directions = Offset::compass(Bits::of(sets[1].members()));
                walk(
                    directions
                        .into_iter()
                        .map(|leap| components.orientation(d).apply(leap))
                        .collect(),
                    c,
                )
            }
            (Routine::Ride, ..) => walk(Offset::leaps(b, c), d),
            (Routine::Line, ..) => {
                let length = if (b == 0) != components.orientation(c).is_sideways() {
                    board.width
                } else {
                    board.height
                };
                let wanted = if a < 0 { length + 1 + a } else { a };
                cells(&mut board.cells().filter(|&cell| line(cell, b, c) == wanted))
            }
            (Routine::LineOf, cell, _) => {
                RoutineValue::Word(cell.map_or(0, |cell| line(cell, b, c)))
            }
            (Routine::Distance, Some(from), Some(to)) => {
                RoutineValue::Word(board.distance(from, to))
            }
            (Routine::Distance, ..) => RoutineValue::Word(Board::FAR),
            (Routine::Between, Some(from), Some(to)) => cells(&mut board.between(from, to)),
            (Routine::Between | Routine::Rectangle, ..) => RoutineValue::Set(S::EMPTY),
            _ => return None,
        }))
    }
}

fn floor(a: Word, b: Word) -> i64 {
    (i64::from(a) * i64::from(b.signum())).div_euclid(i64::from(b).abs())
}
