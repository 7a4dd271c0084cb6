//! Matching a call's arguments to parameters, and checking them.
//!
//! In `slide(forward, from: e4)`, the first argument goes to `directions` by its place and the
//! second to `from` by its label. `up_to` is left to its default.

use crate::model::{Problem, counted};
use crate::syntax::{Argument, Expression, Name};
use crate::types::checker::{Checked, Checker, PendingParameter};
use crate::types::{ParameterSource, Term};

/// The argument, if any, that a call of `name` gives for each parameter. Arguments are matched by
/// label, or else in order.
pub fn match_arguments<'e>(
    name: &Name,
    parameters: &[PendingParameter],
    arguments: &'e [Argument],
) -> Checked<Vec<Option<&'e Expression>>> {
    let mut given = vec![None; parameters.len()];
    for argument in arguments {
        let free_index = (0..parameters.len())
            .find(|&index| given[index].is_none() && can_fill(argument, &parameters[index]));
        let Some(index) = free_index else {
            return Err(surplus_argument(name, parameters, argument).into());
        };
        given[index] = Some(&argument.value);
    }

    for (parameter, argument) in parameters.iter().zip(&given) {
        let is_required = matches!(parameter.source, ParameterSource::ByCaller(None));
        if is_required && argument.is_none() {
            return Err(missing_argument(name, parameters, parameter).into());
        }
    }
    Ok(given)
}

/// An argument with a label can fill only the parameter of that name.
fn can_fill(argument: &Argument, parameter: &PendingParameter) -> bool {
    let label = argument.label.as_ref();
    label.is_none_or(|label| label.text == parameter.name)
}

impl Checker<'_> {
    /// A term for each parameter: the argument that is `given` for it, or else its default.
    pub fn check_arguments(
        &mut self,
        name: &Name,
        parameters: &[PendingParameter],
        given: &[Option<&Expression>],
    ) -> Checked<Vec<Term>> {
        let mut terms = Vec::new();
        for (parameter, argument) in parameters.iter().zip(given) {
            if let Some(argument) = argument {
                terms.push(self.check_argument(parameter, argument)?);
            } else if let Some(default) = self.default_argument(name, parameter)? {
                terms.push(default);
            } else {
                return Err(missing_argument(name, parameters, parameter).into());
            }
        }
        Ok(terms)
    }

    /// A parameter whose type is not known yet takes that of its first argument.
    fn check_argument(
        &mut self,
        parameter: &PendingParameter,
        argument: &Expression,
    ) -> Checked<Term> {
        if let Some(ty) = self.local_types[parameter.local.index()] {
            return self.check(argument, ty);
        }
        let term = self.infer(argument, None)?;
        self.local_types[parameter.local.index()] = Some(term.ty);
        self.newly_typed.push(parameter.local);
        Ok(term)
    }

    /// What stands in for an argument that a call of `name` leaves out, if it may be left out.
    fn default_argument(
        &mut self,
        name: &Name,
        parameter: &PendingParameter,
    ) -> Checked<Option<Term>> {
        match &parameter.source {
            ParameterSource::ByCaller(Some(default)) => {
                let call = self.build_def_call(*default, Vec::new(), name.span)?;
                Ok(Some(call))
            }
            ParameterSource::Derived(default) => Ok(Some(default.clone())),
            ParameterSource::Namesake => {
                let Some(local) = self.local_named(&parameter.name) else {
                    return Ok(None);
                };
                let namesake = self.local_term(local)?;
                let ty = self.local_types[parameter.local.index()].unwrap_or(namesake.ty);
                Ok(Some(self.convert(namesake, ty, name.span)?))
            }
            // What a player picks only sometimes can be absent.
            ParameterSource::Picked { guard: Some(_), .. } => {
                let ty = self.local_types[parameter.local.index()];
                Ok(ty.map(Term::blank))
            }
            ParameterSource::ByCaller(None)
            | ParameterSource::Picked { guard: None, .. }
            | ParameterSource::Typed => Ok(None),
        }
    }
}

fn surplus_argument(name: &Name, parameters: &[PendingParameter], argument: &Argument) -> Problem {
    let problem = if let Some(label) = &argument.label {
        let message = format!("`{}` has no further parameter `{}`", name.text, label.text);
        Problem::at(label.span, message)
    } else {
        let arguments = counted(parameters.len(), "argument");
        let message = format!("`{}` takes {arguments}", name.text);
        Problem::at(argument.value.span, message)
    };
    problem.hint(usage_hint(name, parameters))
}

fn missing_argument(
    name: &Name,
    parameters: &[PendingParameter],
    missing: &PendingParameter,
) -> Problem {
    let message = format!("`{}` needs its `{}`", name.text, missing.name);
    Problem::at(name.span, message).hint(usage_hint(name, parameters))
}

fn usage_hint(name: &Name, parameters: &[PendingParameter]) -> String {
    let names: Vec<&str> = parameters
        .iter()
        .map(|parameter| parameter.name.as_str())
        .collect();
    format!("write `{}({})`", name.text, names.join(", "))
}
