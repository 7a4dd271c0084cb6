//! Turns a fault that the machine has met into an error for the rules' author.

use crate::game::{Build, Error, ErrorKind};
use crate::model::{Problem, RuleId, Site, Sort, limits, listed};
use crate::vm::{Fault, FaultKind};

impl Build {
    /// An error at run time, with the rule and the line that it comes from.
    pub fn fault(&self, fault: &Fault) -> Error {
        let components = &self.compiled.program.components;
        let (mut rules, running): (Vec<_>, _) =
            (Vec::new(), fault.sites.iter().filter_map(|site| site.rule));
        // What only led to a circle of calls is not part of it.
        let recurs = |&rule: &RuleId| {
            fault.kind != FaultKind::TooDeep
                || running.clone().filter(|&other| other == rule).count() > 4
        };
        let is_circle = running.clone().any(|rule| recurs(&rule));
        for rule in running.clone().filter(|rule| recurs(rule) || !is_circle) {
            rules.extend((!rules.contains(&rule)).then_some(rule));
        }
        rules.truncate(if fault.is_loop() { 8 } else { 1 });
        let names = listed(
            rules
                .iter()
                .map(|rule| format!("`{}`", components.rules[rule.index()].name)),
            "and",
        );
        let (what, hint) = match fault.kind {
            FaultKind::Endless => (
                format!(
                    "play never ends: it passed the limit of {} million instructions",
                    limits::INSTRUCTIONS / 1_000_000
                ),
                "a loop, or the turn, goes round for ever: add a condition that ends it",
            ),
            FaultKind::TooDeep => (
                format!(
                    "play never ends: it passed the limit of {} calls within each other",
                    limits::CALL_DEPTH
                ),
                "something sets itself off: add an `if` that stops it",
            ),
            FaultKind::TooManyMoves => (
                format!(
                    "there are too many moves to list within the limit of {} million instructions",
                    limits::INSTRUCTIONS / 1_000_000
                ),
                "pick fewer things in one action, and ask for the rest with `chooses`",
            ),
            FaultKind::Overflow => (
                format!("a number passed the limit of {}", i32::MAX),
                "keep it smaller, with `min` or `%`",
            ),
            FaultKind::DivisionByZero => {
                ("a number was divided by zero".into(), "test for zero first")
            }
            FaultKind::CellTaken(cell) => (
                format!(
                    "a piece was put on {}, which is not empty",
                    components.name(Sort::Cell, cell)
                ),
                "take or remove the piece there first",
            ),
            FaultKind::NoRoom => (
                format!(
                    "there is no room for another piece: the limit is {}",
                    components.piece_room
                ),
                "`remove` the pieces that are out of play",
            ),
            FaultKind::ListsTooLong => (
                format!(
                    "lists and texts passed the limit of {} entries",
                    limits::LIST_ENTRIES
                ),
                "keep only what is still needed",
            ),
            FaultKind::NotInDeck(card) => (
                format!(
                    "{} is stacked, but is not in the deck that is shuffled",
                    components.name(Sort::Card, card)
                ),
                "leave it out of the stack",
            ),
        };
        let message = match rules.len() {
            0 => what,
            1 => format!("in the rule {names}, {what}"),
            _ => format!("in the rules {names}, {what}"),
        };
        // The author's own line says more than one of std's.
        let is_std = |site: &&Site| {
            self.set
                .sources
                .get(site.span.file)
                .name
                .starts_with("std/")
        };
        let site = fault
            .sites
            .iter()
            .find(|site| !is_std(site))
            .or(fault.sites.first());
        let problem = Problem::at(site.map(|site| site.span), message).hint(hint);
        self.error(problem).of_kind(ErrorKind::Fault)
    }
}
