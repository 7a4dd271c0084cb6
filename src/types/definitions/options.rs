//! Options, which are set before play: `option deals = 6 from 1..99`.

use crate::link::Member;
use crate::model::{Problem, Sort, Type};
use crate::syntax::OptionDecl;
use crate::types::checker::{Checked, Checker, Context, Draft, Within};
use crate::types::{GameOption, OptionId};

impl Checker<'_> {
    /// Checks every option that has not been needed yet.
    pub(super) fn check_options(&mut self) {
        for id in (0..self.options.len()).map(OptionId::new) {
            let checked = self.option_type(id);
            self.report(checked);
        }
    }

    /// The type of an option, which is checked when it is first asked for.
    pub fn option_type(&mut self, id: OptionId) -> Checked<Type> {
        let Draft { syntax, member, .. } = self.options[id.index()];
        let option = self.check_on_demand(
            &syntax.name,
            Context::new(member.scope, Within::Value),
            |checker| &mut checker.options[id.index()].checked,
            |checker| checker.check_option(syntax, member),
        )?;
        Ok(option.default.ty)
    }

    fn check_option(&mut self, syntax: &OptionDecl, member: &Member) -> Checked<GameOption> {
        let default =
            self.check_starting_value(&syntax.name, &syntax.annotation, &syntax.default)?;
        let sort = default.ty.sort();
        let allowed = match &syntax.allowed {
            Some(allowed) => Some(self.collection(allowed, Some(Type::several(sort)))?),
            None => None,
        };

        let allows_other_sort = allowed.as_ref().is_some_and(|term| term.ty.sort() != sort);
        if !can_be_option(default.ty) || allows_other_sort {
            let message =
                "an option is one number, truth, player, cell, kind or value of an enumeration";
            let problem = Problem::at(syntax.name.span, message)
                .hint("write it as in `option deals = 6 from 1..99`");
            return Err(problem.into());
        }
        Ok(GameOption {
            name: syntax.name.text.clone(),
            sentence: syntax.sentence.clone(),
            site: self.site(member.declaration.span),
            default,
            allowed,
        })
    }
}

fn can_be_option(ty: Type) -> bool {
    let Type::One(sort) = ty else {
        return false;
    };
    !matches!(sort, Sort::Piece | Sort::Card | Sort::Zone(_) | Sort::Text)
}
