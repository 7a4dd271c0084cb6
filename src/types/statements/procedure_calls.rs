//! Statements that call something: a procedure, one of the engine's primitives, or `previous`.

use crate::model::{Problem, Site, Sort, Type};
use crate::syntax::{Argument, Name};
use crate::types::checker::{Checked, Checker, Class, PendingParameter, Within};
use crate::types::expressions::match_arguments;
use crate::types::whole_game::CallGraphNode;
use crate::types::{ParameterSource, Primitive, ProcedureId, Step, StepKind, Term};

impl Checker<'_> {
    /// Checks the statement `name(arguments)`.
    pub fn call_statement(
        &mut self,
        name: &Name,
        arguments: &[Argument],
        site: Site,
    ) -> Checked<Vec<StepKind>> {
        if name.text == "previous" {
            return Ok(vec![self.previous_procedure(name, arguments)?]);
        }

        let declared = self.lookup(name, |meaning| meaning.class() == Class::Procedure)?;
        if let Some(primitive) = Primitive::named(&name.text) {
            let engine_nearness = self.builtin_nearness(&name.text);
            let is_hidden = declared.is_some_and(|(nearness, _)| nearness <= engine_nearness);
            if !is_hidden {
                return self.primitive_call(primitive, name, arguments, site);
            }
        }
        if declared.is_some() {
            return self.procedure_call(name, arguments, site);
        }

        if self.callable(name, arguments.len())?.is_some() {
            let message = format!("`{}` is a value, and does nothing", name.text);
            let hint = "change a variable with `=`, or call a procedure";
            return Err(Problem::at(name.span, message).hint(hint).into());
        }
        let unknown = self.unknown_name(name, "procedure", |class| class == Class::Procedure);
        Err(unknown.into())
    }

    fn procedure_call(
        &mut self,
        name: &Name,
        arguments: &[Argument],
        site: Site,
    ) -> Checked<Vec<StepKind>> {
        let (id, symbol) = self.procedure_named(name)?;
        self.refuse_if_fixed(&symbol, name, "call")?;
        self.warn_if_aside_is_ordered(id, name, arguments);
        let caller = self.frame.within;
        self.call_graph
            .note_call(caller, CallGraphNode::Procedure(id), name.span);

        // A caller supplies only the parameters that do not follow from the others.
        let mut parameters = self.procedure_parameters(id)?;
        parameters.retain(|parameter| !follows_from_others(parameter));
        let given = match_arguments(name, &parameters, arguments)?;
        if let [Some(first), others @ ..] = &given[..]
            && self.local_types[parameters[0].local.index()] == Some(Type::PLAYER)
        {
            let players = self.infer(first, Some(Type::PLAYER))?;
            let mut arguments = self.check_arguments(name, &parameters[1..], others)?;
            if matches!(
                players.ty,
                Type::Set(Sort::Player) | Type::List(Sort::Player)
            ) {
                return Ok(self.call_for_each(id, players, arguments, site));
            }
            arguments.insert(0, self.convert(players, Type::PLAYER, first.span)?);
            return Ok(vec![StepKind::Call(id, arguments)]);
        }
        let arguments = self.check_arguments(name, &parameters, &given)?;
        Ok(vec![StepKind::Call(id, arguments)])
    }

    /// The steps that call a procedure for each of several players, as in `pick_up(everyone, 2)`.
    /// Every argument is worked out once, before the first call.
    fn call_for_each(
        &mut self,
        id: ProcedureId,
        mut players: Term,
        mut arguments: Vec<Term>,
        site: Site,
    ) -> Vec<StepKind> {
        let mut steps = Vec::new();
        self.hoist_into_let(&mut players, &mut steps);
        for argument in &mut arguments {
            self.hoist_into_let(argument, &mut steps);
        }
        let each = self.loop_over(players);
        arguments.insert(0, each.member());
        let kind = StepKind::Call(id, arguments);
        steps.push(StepKind::For(each, vec![Step { site, kind }]));
        steps
    }

    /// Checks the statement `previous(arguments)`. Arguments that are left out stay as they are.
    fn previous_procedure(&mut self, name: &Name, arguments: &[Argument]) -> Checked<StepKind> {
        // A hook that gives `previous` any argument is never shared.
        if matches!(self.frame.within, Within::SharedHook(_)) && self.frame.has_previous {
            return Ok(StepKind::Previous(Vec::new()));
        }
        let id = self.procedure_to_pass_on_to(name)?;
        let declared = self.procedure_parameters(id)?;

        // A parameter that follows from the others is meant to be given by its label, so such
        // parameters are matched last. `order` holds indices into `declared`.
        let mut order: Vec<usize> = (0..declared.len()).collect();
        order.sort_by_key(|&index| follows_from_others(&declared[index]));

        // Each parameter has its present value as a default, so that any can be left out.
        let mut parameters = Vec::new();
        for &index in &order {
            let mut parameter = declared[index].clone();
            parameter.source = ParameterSource::Derived(self.local_term(parameter.local)?);
            parameters.push(parameter);
        }
        let given = match_arguments(name, &parameters, arguments)?;
        let terms = self.check_arguments(name, &parameters, &given)?;

        let mut new_arguments = vec![None; declared.len()];
        for (position, term) in terms.into_iter().enumerate() {
            if given[position].is_some() {
                new_arguments[order[position]] = Some(term);
            }
        }
        Ok(StepKind::Previous(new_arguments))
    }

    /// The procedure that `previous` belongs to, if it stands where there is something older.
    fn procedure_to_pass_on_to(&self, previous: &Name) -> Checked<ProcedureId> {
        if let Within::Procedure(id) = self.frame.within
            && self.frame.has_previous
        {
            return Ok(id);
        }
        let message = "there is nothing here for `previous` to pass on to";
        let hint = "it belongs in an `instead of` hook, or in a procedure that replaces another";
        Err(Problem::at(previous.span, message).hint(hint).into())
    }
}

fn follows_from_others(parameter: &PendingParameter) -> bool {
    matches!(parameter.source, ParameterSource::Derived(_))
}
