//! `when`, which follows the state of the game and belongs to no procedure.

use crate::model::{Problem, Site, Type};
use crate::syntax::{Expression, ForClause, Statement};
use crate::types::When;
use crate::types::checker::{Checked, Checker, Within};

impl Checker<'_> {
    /// Checks a `when`, whose body runs as its condition comes to hold.
    pub(super) fn check_when(
        &mut self,
        site: Site,
        condition: &Expression,
        each: Option<&ForClause>,
        body: &[Statement],
    ) -> Checked<When> {
        let each = match each {
            Some(clause) => Some(self.for_clause(clause)?),
            None => None,
        };
        if let Some(each) = &each
            && !each.source.ty.is_set()
        {
            let element = self.components.type_name(Type::One(each.source.ty.sort()));
            let problem = Problem::at(site.span, format!("`when` cannot watch each {element}"))
                .hint("give it a set, such as `players`");
            return Err(problem.into());
        }

        let mut body_frame = self.frame.clone();
        body_frame.within = Within::Effects;
        let body = self.in_frame(body_frame, |checker| checker.block(body));
        let condition = self.check(condition, Type::TRUTH)?;
        Ok(When {
            site,
            condition,
            each,
            body,
        })
    }
}
