//! Offers the moves of an action that has a bounded pick.
//!
//! The other picks are gone through as usual, and each move is offered with the bounds in place of
//! the bounded argument. The machine fills that in, so the tests on it make up the check.

use super::ActionOffers;
use super::offering::Offering;
use crate::compile::ir::nothing;

use crate::compile::lower::Lowerer;
use crate::compile::lower::conditions::Conditions;
use crate::compile::lower::legality::Pick;
use crate::model::{ActionId, Sort, Type};
use crate::types::ProcedureId;

impl Lowerer<'_> {
    pub(super) fn offer_by_bounds(
        &mut self,
        id: ProcedureId,
        action: ActionId,
        picks: Vec<Pick>,
        mut conditions: Conditions,
        bounded: usize,
    ) -> ActionOffers {
        let check = conditions
            .take_those_on(picks[bounded].name)
            .all(&self.builder);
        let mut offered = picks.clone();
        offered[bounded] = Pick {
            name: self.builder.fresh(Type::NUMBER),
            range: self.list(&[picks[bounded].range.clone()]),
            range_type: Type::List(Sort::Number),
            ..picks[bounded].clone()
        };
        let tests = self.place_conditions(conditions, &mut offered);
        for pick in offered.iter_mut().filter(|pick| !pick.is_bounded) {
            pick.range = self.distinct(&pick.range, pick.range_type);
        }

        let test = self.builder.all(&tests.per_move);
        let mut offering = Offering::tested_when_offered(&self.builder, action, offered, test);
        offering.check = check.clone();
        let code = self
            .builder
            .when(&self.builder.all(&tests.up_front), &offering.by_pick());
        ActionOffers {
            code: self.located(self.rules.procedures[id.index()].site, &code),
            check: self.bind_picks_to_host_arguments(&picks, &check),
            pins: nothing(),
        }
    }
}
