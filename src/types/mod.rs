//! Names and types: a rule set to typed rules.

mod checker;
mod declare;
mod definitions;
mod expressions;
mod statements;
mod tree;
mod whole_game;

use std::collections::HashMap;

use crate::link::RuleSet;
use crate::model::{Problem, Span, Type};
use crate::syntax::{Expression, Statement};
use checker::Checker;
pub use tree::{
    Ban, Builtin, CheckedProbe, Core, Def, DefId, Fold, Fragment, GameOption, Hook, Iteration,
    Lifetime, LocalId, Movement, NotationPart, OptionId, Pack, Parameter, ParameterSource,
    Primitive, Procedure, ProcedureId, Role, Rules, Show, Step, StepKind, Store, StoreId, Target,
    Term, TermKind, Uses, Verb, When, all_steps, only_warn, passes_on,
};

/// Code from a test or the prompt, compiled along with the game.
#[derive(Clone, Debug)]
pub enum Probe {
    Value(Expression),
    /// A value in the engine's own words, whatever names the game has.
    Builtin(Expression),
    Condition(Expression),
    Statement(Statement),
}

/// Adds its errors and warnings to `problems`, and gives the rules only if there is no error.
pub fn check(
    set: &RuleSet,
    seats: Option<usize>,
    probes: &[Probe],
    problems: &mut Vec<Problem>,
) -> Option<Rules> {
    run(&mut Checker::new(set), seats, probes, problems)
}

/// What each expression was taken to be, by its place in the text.
#[derive(Default)]
pub struct Meanings {
    pub terms: HashMap<Span, Term>,
    /// The type that it was needed as, where that is not its own.
    pub conversions: HashMap<Span, Type>,
}

/// The rules, if they have no error, with the meaning of every expression in them.
pub fn explain(set: &RuleSet, seats: Option<usize>) -> Option<(Rules, Meanings)> {
    let mut checker = Checker::new(set);
    checker.meanings = Some(Meanings::default());
    run(&mut checker, seats, &[], &mut Vec::new()).zip(checker.meanings)
}

fn run(
    checker: &mut Checker,
    seats: Option<usize>,
    probes: &[Probe],
    problems: &mut Vec<Problem>,
) -> Option<Rules> {
    checker.declare_all(seats);
    if !checker.has_failed() {
        checker.check_definitions();
        checker.check_procedures(probes);
        checker.keep_fallbacks();
        checker.check_reach();
        checker.warn_of_emptied_rules();
    }
    let rules = checker.finish();
    checker
        .problems
        .sort_by_key(|problem| problem.marks.first().map(|&(span, _)| span));
    checker.problems.dedup();
    problems.append(&mut checker.problems);
    rules
}
