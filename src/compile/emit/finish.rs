//! Turns labels into places, drops idle jumps, and writes the starting state.

use super::Emitter;
use crate::compile::ir::{IDENTITY, Node, default_value, empty_set};
use crate::model::{BitSet, EnumId, Problem, Sort};
use crate::types::StoreId;
use crate::vm::{BANK, Op, Program, SetAddress, WordAddress};

/// Each pattern is a table for every cell.
const MOST_TABLE_WORDS: usize = 1 << 24;

impl Emitter<'_, '_> {
    pub fn finish(&mut self) -> Result<(), Problem> {
        for &(at, parameter) in &self.passes {
            match &mut self.program.code[at] {
                Op::Copy { to, .. } => to.0 = self.parameters[&parameter],
                Op::CopySet { to, .. } => to.0 = self.parameters[&parameter],
                _ => {}
            }
        }
        self.resolve_wakers();
        self.resolve_labels();
        self.program.attacks = self
            .lowerer
            .attacks
            .iter()
            .map(|(kind, pattern)| (*kind, pattern.to_vec()))
            .collect();
        let (highest, lowest) = (self.registers.highest, self.registers.lowest);
        let Program {
            patterns,
            attacks,
            shifts,
            offers,
            questions,
            frames,
            components,
            members,
            ..
        } = &self.program;
        let rays: usize = patterns
            .iter()
            .chain(attacks.iter().map(|(_, pattern)| pattern))
            .map(|pattern| 2 + pattern.len())
            .sum();
        let entries = [
            patterns.len(),
            shifts.len(),
            offers.len(),
            questions.len(),
            frames.len(),
        ];
        let tables = rays * components.board.squares() * members.div_ceil(64);
        if highest.words > lowest.words
            || highest.sets > lowest.sets
            || entries.iter().any(|&count| count >= BANK)
            || tables > MOST_TABLE_WORDS
        {
            return Err(Problem::new(format!(
                "this game is too large: it is over the limit of {BANK} variables, constants and tables"
            )));
        }
        self.program.layout.registers_end = highest;
        self.program.words = std::mem::take(&mut self.registers.words);
        self.program.sets = std::mem::take(&mut self.registers.sets);
        self.write_fresh_state();
        Ok(())
    }

    fn write_fresh_state(&mut self) {
        let (lowerer, program) = (self.lowerer, &mut self.program);
        let (plan, components) = (lowerer.plan, &lowerer.plan.components);
        let mut write = |at: u16, value: &Node| {
            program.words.extend(
                value
                    .word()
                    .filter(|&word| word != 0)
                    .map(|word| (WordAddress(at), word)),
            );
            program.sets.extend(
                value
                    .set()
                    .filter(|set| !set.vacant())
                    .map(|set| (SetAddress(at), set)),
            );
        };
        for (id, array) in plan
            .arrays
            .iter()
            .enumerate()
            .filter(|(_, array)| !array.name.is_empty())
        {
            let absent = default_value(array.ty);
            let start = lowerer
                .constant_starts
                .get(&StoreId::new(id))
                .cloned()
                .flatten()
                .unwrap_or(absent.clone());
            match array.keys[..] {
                [] => write(array.address, &start),
                [key] if array.packed => write(
                    array.address,
                    &if start == absent {
                        empty_set()
                    } else {
                        lowerer.builder.every(key)
                    },
                ),
                _ => {
                    write(array.address - 1, &absent);
                    (array.address..)
                        .take(array.length(components))
                        .for_each(|at| write(at, &start));
                }
            }
        }
        write(plan.slots.empty.address, &lowerer.builder.every(Sort::Cell));
        for (id, slot) in plan
            .faces
            .iter()
            .enumerate()
            .filter(|(_, slot)| slot.parts != IDENTITY)
        {
            program.words.extend(
                (slot.address..)
                    .map(WordAddress)
                    .zip(lowerer.printed_faces(EnumId::new(id))),
            );
        }
        program.lasting_zones = plan.lasting_zones(lowerer.rules);
    }
}
