//! The limit on code that is written once, but stands for a copy for each action or ban.
//!
//! Such code grows as the product of two things in the rules, so a small file could otherwise ask
//! for all of memory.

use super::{Checked, Checker, Fail};
use crate::model::{Problem, Span, limits};

/// A part that is checked again is compiled again too, and so counts as this many that are shared.
const COST_OF_A_CHECKED_PART: usize = 4;

/// How much code has been checked, and how much of that was copies.
#[derive(Default)]
pub struct CopiedCode {
    /// The statements and expressions that have been checked, whether or not they were copies.
    pub checked: usize,
    copies: usize,
    /// The code whose copy passed the limit.
    over_limit_at: Option<Span>,
}

impl CopiedCode {
    pub fn is_over_limit(&self) -> bool {
        self.over_limit_at.is_some()
    }

    /// Counts copies of the code at `span`. A failure is reported once everything has been checked.
    pub fn add(&mut self, copies: usize, span: Span) -> Checked<()> {
        self.copies = self.copies.saturating_add(copies);
        if self.copies <= limits::COPIED_CODE {
            return Ok(());
        }
        self.over_limit_at.get_or_insert(span);
        Err(Fail::Echo)
    }
}

impl Checker<'_> {
    /// Checks the code at `span` for the target with that index. All but the first make a copy.
    pub fn check_copy<T>(
        &mut self,
        index: usize,
        span: Span,
        check: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        if index == 0 {
            return check(self);
        }
        self.copied.add(COST_OF_A_CHECKED_PART, span)?;
        let checked_before = self.copied.checked;
        let result = check(self);
        let parts = self.copied.checked - checked_before;
        self.copied.add(COST_OF_A_CHECKED_PART * parts, span)?;
        result
    }

    pub fn report_too_much_copied(&mut self) {
        let Some(span) = self.copied.over_limit_at else {
            return;
        };
        let message = format!(
            "this is copied for each action or ban, and the copies are over the limit of {} parts",
            limits::COPIED_CODE
        );
        let hint =
            "name only the actions that it is for, or make several actions one with a parameter";
        self.problems.push(Problem::at(span, message).hint(hint));
    }
}
