//! The type checker, which resolves the names of a rule set and gives every value a type.
//!
//! Its stages, in order:
//!
//! 1. `declare/` gives every declaration its name, applies `replace`, and lays out the board.
//! 2. `definitions/` checks each declaration, and calls on `expressions/` and `statements/` for the
//!    code in it.
//! 3. `whole_game/` does what needs all the definitions at once, and assembles the typed rules.
//!
//! `misreadings/` warns along the way of text that seems to mean something else. `checker/` holds
//! the state that the stages share, and `tree/` defines the typed rules. `index/` says what each
//! name means, for editors.

mod checker;
mod declare;
mod definitions;
mod expressions;
mod index;
mod misreadings;
mod statements;
mod tree;
mod whole_game;

use std::collections::HashMap;

use crate::link::RuleSet;
use crate::model::{Problem, Span, Type};
use crate::syntax::{Expression, Statement};
use checker::Checker;
pub use index::{
    CURSOR_WORD, Definition, DefinitionKind, DefinitionParameter, HookUse, NameIndex, index_names,
};
pub use tree::{
    ActionGroup, ActionGroupId, Ban, Builtin, CheckedProbe, Core, Def, DefId, ExpectedPart, Fold,
    Fragment, GameOption, GroupParameter, Hidden, Hook, Iteration, Lifetime, LocalId, Movement,
    NotationPart, OptionId, OwnLayer, Pack, Parameter, ParameterSource, Primitive, Procedure,
    ProcedureId, RecordDef, Region, Role, Rules, SharedHook, SharedInstead, Show, SpellHook, Step,
    StepKind, Store, StoreId, Target, Term, TermKind, TermSearch, Uses, Verb, When, all_steps,
    is_only_warnings, passes_on,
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

/// What each expression was taken to be, by its place in the text.
#[derive(Default)]
pub struct Meanings {
    pub terms: HashMap<Span, Term>,
    /// The type that an expression was needed as, where that is not its own.
    pub conversions: HashMap<Span, Type>,
}

/// Checks a rule set for that many seats, or else for the game's usual number. Adds the errors and
/// warnings to `problems`, and gives the rules only if there is no error.
pub fn check(
    set: &RuleSet,
    seats: Option<usize>,
    probes: &[Probe],
    problems: &mut Vec<Problem>,
) -> Option<Rules> {
    let mut checker = Checker::new(set);
    let rules = run_stages(&mut checker, seats, probes);

    let mut found = checker.problems;
    found.sort_by_key(|problem| problem.marks.first().map(|&(span, _)| span));
    found.dedup();
    problems.append(&mut found);
    rules
}

/// The errors and warnings in a rule set's code, unless a mistake in what it declares keeps that
/// code from being looked at. Those mistakes are then the error.
pub fn proofread(set: &RuleSet, seats: Option<usize>) -> Result<Vec<Problem>, Vec<Problem>> {
    let mut checker = Checker::new(set);
    checker.declare_all(seats);
    if checker.has_failed() {
        return Err(checker.problems);
    }
    checker.check_definitions(&[]);
    checker.check_whole_game();
    Ok(checker.problems)
}

/// Gives the rules, if they have no error, with the meaning of every expression in them.
pub fn explain(set: &RuleSet, seats: Option<usize>) -> Option<(Rules, Meanings)> {
    let mut checker = Checker::new(set);
    checker.meanings = Some(Meanings::default());
    let rules = run_stages(&mut checker, seats, &[])?;
    let meanings = checker.meanings?;
    Some((rules, meanings))
}

fn run_stages(checker: &mut Checker, seats: Option<usize>, probes: &[Probe]) -> Option<Rules> {
    checker.declare_all(seats);
    if checker.has_failed() {
        return None;
    }
    checker.check_definitions(probes);
    checker.check_whole_game()
}
