//! `player can action where condition`.
//!
//! The condition is checked and compiled once for each action, or more. So that a `can` within it
//! does not multiply that again at every level, it becomes a def.

use std::collections::HashMap;
use std::mem;

use crate::model::{Problem, Site, Span, Type};
use crate::syntax::{Expression, Name};
use crate::types::checker::{Checked, Checker, Context, Within, names_in_expression};
use crate::types::{DefId, Parameter, ParameterSource, Term, TermKind};

/// The `can`s that stand within others.
#[derive(Default)]
pub struct NestedCans {
    /// Whether the code in hand stands in the condition of a `can`.
    is_within_can: bool,
    /// The def for the `can` whose action is named at a span, by the locals that it mentions.
    defs: HashMap<(Span, Vec<CapturedLocal>), DefId>,
}

/// All that a condition can tell about a local, apart from its value.
#[derive(Clone, PartialEq, Eq, Hash)]
struct CapturedLocal {
    name: String,
    ty: Type,
    holds_named_cards: bool,
}

impl Checker<'_> {
    /// Checks `player can action where condition`.
    pub fn can(
        &mut self,
        player: &Expression,
        action: &Name,
        condition: &Option<Expression>,
    ) -> Checked<Term> {
        let player = self.check(player, Type::PLAYER)?;
        match condition {
            Some(nested) if self.nested_cans.is_within_can => {
                self.can_as_call(player, action, nested)
            }
            _ => self.can_in_place(player, action, condition.as_ref()),
        }
    }

    /// For `act`, the condition is checked once for each action, since each has its own parameters.
    fn can_in_place(
        &mut self,
        player: Term,
        action: &Name,
        condition: Option<&Expression>,
    ) -> Checked<Term> {
        let mut asked = Vec::new();
        for (index, id) in self.actions_named(action)?.into_iter().enumerate() {
            let parameters = self.procedure_parameters(id)?;
            let takes_any_text = parameters
                .iter()
                .any(|parameter| matches!(parameter.source, ParameterSource::Typed));
            if takes_any_text {
                let message = format!("there is no end to the ways to `{}`", action.text);
                return Err(Problem::at(action.span, message).into());
            }

            let condition = self.check_copy(index, action.span, |checker| {
                let check = |checker: &mut Self| checker.condition_of_can(condition);
                checker.nested_within(Within::Ban(id), &parameters, check)
            })?;
            asked.push((id, condition));
        }
        Ok(Term::new(TermKind::Can(player, asked), Type::TRUTH))
    }

    fn condition_of_can(&mut self, condition: Option<&Expression>) -> Checked<Option<Term>> {
        let Some(condition) = condition else {
            return Ok(None);
        };
        let was_within_can = mem::replace(&mut self.nested_cans.is_within_can, true);
        let checked = self.check(condition, Type::TRUTH);
        self.nested_cans.is_within_can = was_within_can;
        checked.map(Some)
    }

    /// Calls a def that is given the player, and each local that the condition mentions.
    fn can_as_call(
        &mut self,
        player: Term,
        action: &Name,
        condition: &Expression,
    ) -> Checked<Term> {
        let mut arguments = vec![player];
        let mut captured = Vec::new();
        for name in names_in_expression(condition) {
            let Some(local) = self.local_named(name) else {
                continue;
            };
            let argument = self.local_term(local)?;
            captured.push(CapturedLocal {
                name: name.into(),
                ty: argument.ty,
                holds_named_cards: self.named_cards.contains(&local),
            });
            arguments.push(argument);
        }

        let key = (action.span, captured);
        let def = match self.nested_cans.defs.get(&key) {
            Some(&known) => known,
            None => {
                let frame = Context::new(self.frame.scope, Within::Value);
                self.in_frame(frame, |checker| {
                    checker.def_of_can(action, condition, &key.1)
                })?
            }
        };
        self.nested_cans.defs.insert(key, def);
        Ok(Term::new(TermKind::Call(def, arguments), Type::TRUTH))
    }

    fn def_of_can(
        &mut self,
        action: &Name,
        condition: &Expression,
        captured: &[CapturedLocal],
    ) -> Checked<DefId> {
        // A def that belongs to no rule works for its caller's.
        let site = Site {
            span: action.span,
            rule: None,
        };
        let parameter = |name: &str, local, ty| Parameter {
            name: name.into(),
            local,
            ty,
            source: ParameterSource::ByCaller(None),
            site,
        };

        let player = self.new_local(Some(Type::PLAYER));
        let mut parameters = vec![parameter("player", player, Type::PLAYER)];
        for outer in captured {
            let local = self.bind(&outer.name, Some(outer.ty));
            if outer.holds_named_cards {
                self.named_cards.insert(local);
            }
            parameters.push(parameter(&outer.name, local, outer.ty));
        }

        let player = Term::local(player, Type::PLAYER);
        let body = self.can_in_place(player, action, Some(condition))?;
        Ok(self.add_synthetic_def("can", parameters, body, site))
    }
}
