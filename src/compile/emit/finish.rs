//! Completes a program once all of its functions are emitted, and checks that it fits the machine.

use std::mem;

use super::Emitter;
use super::starting_state::write_starting_state;
use crate::model::{Problem, limits};
use crate::vm::{BANK, Program};

impl Emitter<'_, '_> {
    /// Fills in all that was not known while the functions were being emitted.
    pub fn finish(&mut self) -> Result<(), Problem> {
        self.check_well_formed()?;
        self.check_size()?;
        self.resolve_argument_copies();
        self.resolve_dirty_flags();
        self.resolve_labels();
        self.pair_copies();
        for (kind, pattern) in &self.lowerer.attacks {
            self.program.attacks.push((*kind, pattern.to_vec()));
        }
        for (kind, pattern) in self.lowerer.loose_attacks.iter().flatten() {
            self.program.loose_attacks.push((*kind, pattern.to_vec()));
        }
        self.check_movement_tables()?;

        let lowerer = self.lowerer;
        let program = &mut self.program;
        program.layout.registers_end = self.registers.end;
        program.words = mem::take(&mut self.registers.word_constants);
        program.sets = mem::take(&mut self.registers.set_constants);
        program.set_widths = mem::take(&mut self.registers.set_widths);
        program.lasting_zones = lowerer.plan.lasting_zones(lowerer.rules);
        write_starting_state(program, lowerer);
        Ok(())
    }

    /// Refuses a program with a node that could not be emitted, since it would play wrongly.
    fn check_well_formed(&self) -> Result<(), Problem> {
        debug_assert_eq!(
            self.malformed_node, None,
            "every variable is bound, and every node has an instruction"
        );
        let Some(kind) = &self.malformed_node else {
            return Ok(());
        };
        let message = format!("the compiler could not emit code for `{kind:?}`");
        Err(Problem::new(message).hint("this is a bug in houserules, and not in the rules"))
    }

    fn check_size(&self) -> Result<(), Problem> {
        let program = &self.program;
        let table_lengths = [
            program.patterns.len(),
            program.shifts.len(),
            program.offers.len(),
            program.questions.len(),
            program.frames.len(),
        ];
        if self.registers.has_overflowed() || table_lengths.iter().any(|&length| length >= BANK) {
            return Err(Problem::new(format!(
                "this game is too large: it is over the limit of {BANK} variables, constants and \
                 tables"
            )));
        }
        Ok(())
    }

    fn check_movement_tables(&self) -> Result<(), Problem> {
        let bytes = movement_table_words(&self.program) * size_of::<u64>();
        if bytes > limits::MOVEMENT_BYTES {
            return Err(Problem::new(format!(
                "this game is too large: it is over the limit of {} MiB of tables for movement",
                limits::MOVEMENT_BYTES >> 20
            )));
        }
        Ok(())
    }
}

/// Roughly how many machine words the tables for a program's patterns will take.
fn movement_table_words(program: &Program) -> usize {
    let attack_patterns = program
        .attacks
        .iter()
        .chain(&program.loose_attacks)
        .map(|(_, pattern)| pattern);
    let patterns = program.patterns.iter().chain(attack_patterns);
    // A pattern is allowed a set for each of its leaps, and two for the pattern as a whole.
    let sets_per_cell: usize = patterns.map(|pattern| 2 + pattern.len()).sum();
    let board = &program.components.board;
    // A ray that winds is kept as a list, which may have every cell.
    let words_per_set = if board.is_flat() {
        program.board_width().words()
    } else {
        board.square_count().div_ceil(2)
    };
    sets_per_cell * board.square_count() * words_per_set
}
