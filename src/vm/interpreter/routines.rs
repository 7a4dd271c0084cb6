//! Runs routines: the rarer operations, which have no handler of their own.

use super::dispatch::Cpu;
use super::foldable::{RoutineValue, SetInputs};
use super::lists::Equivalence;
use crate::model::Word;
use crate::vm::Layout;
use crate::vm::bytecode::{Bank, Program, Routine, SetAddress, WordAddress};
use crate::vm::fault::FaultKind;
use crate::vm::memory::{ListEntries, Memory};
use crate::vm::trace::TraceItem;

/// A routine that builds a set takes about as long as this many instructions for each of its words.
const FUEL_FOR_A_SET_WORD: i64 = 8;

impl<const W: usize> Cpu<'_, W> {
    #[inline(always)]
    pub fn routine(&mut self, routine: Routine, registers: [u16; 5]) -> Result<(), FaultKind> {
        // Five registers would be passed on the stack, and the handler could not end with a jump.
        let [to, arguments @ ..] = registers;
        self.memory
            .run_routine(&self.code.program, routine, to, arguments)
    }
}

impl Memory {
    #[inline(never)]
    fn run_routine(
        &mut self,
        program: &Program,
        routine: Routine,
        to: u16,
        arguments: [u16; 4],
    ) -> Result<(), FaultKind> {
        match self.routine_value(program, routine, arguments)? {
            RoutineValue::Word(word) => self.words[WordAddress(to)] = word,
            RoutineValue::Set(set) => self.sets.write_whole(SetAddress(to), &set),
            RoutineValue::Nothing => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn routine_value(
        &mut self,
        program: &Program,
        routine: Routine,
        arguments: [u16; 4],
    ) -> Result<RoutineValue, FaultKind> {
        let components = &program.components;
        // Reading an argument from the wrong bank does no harm, and its value is not used.
        let word = |index: usize| self.words[WordAddress(arguments[index])];
        let words = [word(0), word(1), word(2), word(3)];
        let [a, b, c, _] = words;
        let first_set = SetAddress(arguments[0]);
        let value = match routine {
            // `Routine::evaluate` works these out, for the optimiser too.
            Routine::Multiply
            | Routine::Divide
            | Routine::Remainder
            | Routine::Pair
            | Routine::Range
            | Routine::Member
            | Routine::Rectangle
            | Routine::Slide
            | Routine::Ride
            | Routine::Line
            | Routine::LineOf
            | Routine::Distance
            | Routine::Between
            | Routine::Laid
            | Routine::Counterpart => self.foldable_value(program, routine, arguments, words)?,

            Routine::Path => RoutineValue::Word(self.path(&components.board, a)?),
            Routine::PlaceInList => RoutineValue::Word(self.place_in_list(a, b)),
            Routine::Pile => RoutineValue::Word(self.pile_as_list(a)?),

            Routine::Append => RoutineValue::Word(self.heap.append(a, b)?),
            Routine::Join => RoutineValue::Word(self.join(a, b)?),
            Routine::Length => RoutineValue::Word(self.heap.length(a)),
            Routine::Without => {
                RoutineValue::Word(self.without(components, a, b, Equivalence::from_word(c))?)
            }
            Routine::Distinct => {
                RoutineValue::Word(self.distinct(components, a, Equivalence::from_word(b))?)
            }
            Routine::DistinctPieces => {
                RoutineValue::Set(self.distinct_pieces(components, self.sets.read_whole(first_set)))
            }
            Routine::NextInList => RoutineValue::Word(self.next_in_list(a, b, c)),
            Routine::Nth => RoutineValue::Word(self.nth(a, b).unwrap_or(c)),
            Routine::Stacked => RoutineValue::Word(self.zone_as_list(program, a)?),
            Routine::NthInZone => RoutineValue::Word(self.nth_in_zone(program, a, b)),
            Routine::Sorted => RoutineValue::Word(self.sorted(a, b, c != 0)?),
            Routine::Reversed => RoutineValue::Word(self.reversed(a)?),
            Routine::ListLess => RoutineValue::Word(self.is_list_less(a, b).into()),

            Routine::CountWithin => RoutineValue::Word(self.bounds(components, a)?.count() as Word),
            Routine::NthWithin => {
                let picked = self.bounds(components, a)?.nth(b as u32 - 1);
                RoutineValue::Word(self.word_for(picked)?)
            }
            Routine::NthSetWithin => RoutineValue::Set(self.nth_set_within(components, a, b)?),
            Routine::IsWithin => {
                RoutineValue::Word((self.fit(components, a, b)? == Some(b)).into())
            }

            Routine::SameText => RoutineValue::Word(self.is_same_text(components, a, b).into()),
            Routine::SameTexts => RoutineValue::Word(self.are_same_texts(components, a, b).into()),
            Routine::Contains => RoutineValue::Word(self.text_contains(components, a, b).into()),
            Routine::NumbersIn => RoutineValue::Word(self.numbers_in(components, a)?),
            Routine::LettersIn => RoutineValue::Word(self.letters_in(components, a)?),

            Routine::Asking => RoutineValue::Word((!self.flow.waiting.is_empty()).into()),
            Routine::Roll => RoutineValue::Word(self.roll(a)),
            Routine::Make => RoutineValue::Word(self.make_piece(program, a, b)?),
            Routine::Shuffle => {
                self.shuffle(program, a)?;
                RoutineValue::Nothing
            }
            Routine::PutOnPile => {
                self.put_on_cell(a, b)?;
                RoutineValue::Nothing
            }
            Routine::RemovePiece => {
                self.lift_piece(a);
                RoutineValue::Nothing
            }
            Routine::RemoveCard => {
                self.remove_card(a);
                RoutineValue::Nothing
            }
            Routine::SetKind => {
                self.set_kind(a, b);
                RoutineValue::Nothing
            }
            Routine::SetOwner => {
                self.set_owner(components, a, b);
                RoutineValue::Nothing
            }
            Routine::TrialSetKind => {
                self.trial_set_kind(a, b);
                RoutineValue::Nothing
            }
            Routine::Reset => {
                self.reset_round(program)?;
                RoutineValue::Nothing
            }

            Routine::HashText => {
                let hash = self.heap.hash_of_text(components, a);
                self.add_to_position_hash(hash);
                RoutineValue::Nothing
            }
            Routine::HashList => {
                let hash = self.heap.hash_of_list(components, a, ListEntries::Words);
                self.add_to_position_hash(hash);
                RoutineValue::Nothing
            }
            Routine::HashTexts => {
                let hash = self.heap.hash_of_list(components, a, ListEntries::Texts);
                self.add_to_position_hash(hash);
                RoutineValue::Nothing
            }

            Routine::TraceWord => {
                self.tell_host(TraceItem::Word(a));
                RoutineValue::Nothing
            }
            Routine::TraceSet => {
                self.tell_host(TraceItem::Set(Box::new(self.sets.read_whole(first_set))));
                RoutineValue::Nothing
            }
            Routine::TraceSecretRead => {
                // A secret that is read in a lookahead is given away as much as any other.
                self.trace.push(TraceItem::SecretRead);
                RoutineValue::Nothing
            }
        };
        Ok(value)
    }

    fn foldable_value(
        &mut self,
        program: &Program,
        routine: Routine,
        arguments: [u16; 4],
        words: [Word; 4],
    ) -> Result<RoutineValue, FaultKind> {
        // Sets are slow to fetch at their full width, and most routines take none.
        let takes_sets = routine.parameters().contains(&Bank::Set);
        let sets = if takes_sets {
            &SetInputs {
                arguments: [
                    self.sets.read_whole(SetAddress(arguments[0])),
                    self.sets.read_whole(SetAddress(arguments[1])),
                ],
                occupied: self.sets.read_whole(Layout::OCCUPIED),
            }
        } else {
            &SetInputs::NONE
        };
        if routine.result() == Bank::Set {
            self.fuel -= FUEL_FOR_A_SET_WORD * self.sets.plane_count() as i64;
            self.fuel -= i64::from(sets.arguments[0].count());
        }
        match routine.evaluate(&program.components, words, sets)? {
            Some(value) => Ok(value),
            None => unreachable!("`Routine::evaluate` has an arm for every foldable routine"),
        }
    }

    /// A die with no sides gives 0, and uses no chance.
    fn roll(&mut self, sides: Word) -> Word {
        if sides <= 0 {
            return 0;
        }
        self.chance.roll(sides as u32) as Word
    }
}
