//! Links each offer to the code that checks and plays its moves.
//!
//! That code may have a copy for each of several cases, and starts by finding out which applies.
//! An offer that was made in one of those cases knows already, and skips that.

use std::collections::HashMap;

use super::Emitter;
use crate::compile::ir::{MoveCase, Node, Offered};
use crate::compile::lower::FunctionId;
use crate::model::Seat;
use crate::vm::{Label, OfferSite, TableIndex};

/// Where each function's copies start, and the case in which each offer is made.
#[derive(Default)]
pub struct CaseTable {
    pub starts: HashMap<(FunctionId, MoveCase), Label>,
    /// For each of the program's offer sites.
    pub of_offers: Vec<MoveCase>,
}

impl CaseTable {
    /// Where an entry point's code starts on a seat's turn, if it has a copy for that.
    pub fn start_for_seat(&self, seat: Seat, entry: FunctionId) -> Option<Label> {
        let case = MoveCase {
            seat: Some(seat),
            ..MoveCase::default()
        };
        self.starts.get(&(entry, case)).copied()
    }
    /// Where an entry point's code starts for the moves of an offer, if it has a copy for them.
    pub fn start_for(&self, offer: usize, entry: FunctionId) -> Option<Label> {
        let mut cases = self.of_offers[offer].and_wider().into_iter();
        cases.find_map(|case| self.starts.get(&(entry, case)).copied())
    }
}

impl Emitter<'_, '_> {
    pub fn emit_in_cases(&mut self, cases: &[MoveCase], code: &Node) {
        // What has been worked out on the way here is not there for those who skip the way.
        self.registers.forget_all_values();
        let start = self.new_label();
        self.place_label(start);
        for &case in cases {
            self.cases.starts.insert((self.function, case), start);
        }

        let outer = self.case;
        self.case = cases[0];
        self.emit_statement_in_scope(code);
        self.case = outer;
    }

    /// The index of an offer site, for an offer in the code that is being emitted.
    pub fn add_offer_site(&mut self, offered: Offered, site: OfferSite) -> TableIndex {
        let index = self.program.offers.len();
        let case = MoveCase {
            kind: offered.kind,
            ..self.case
        };
        let is_as_last =
            self.program.offers.last() == Some(&site) && self.cases.of_offers.last() == Some(&case);
        if is_as_last {
            return TableIndex((index - 1) as u16);
        }
        self.program.offers.push(site);
        self.cases.of_offers.push(case);
        TableIndex(index as u16)
    }
}
