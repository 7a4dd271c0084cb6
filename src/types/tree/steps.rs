//! Steps: statements, once they have been checked. One statement can become several steps.

use super::{Iteration, LocalId, ProcedureId, StoreId, Term, all_steps};
use crate::model::{EnumId, Site};

/// One thing that a procedure, a hook or a `when` does.
#[derive(Clone, Debug)]
pub struct Step {
    pub site: Site,
    pub kind: StepKind,
}

/// What a step does.
#[derive(Clone, Debug)]
pub enum StepKind {
    /// Gives a local its value, which it keeps to the end of the block.
    Let(LocalId, Term),
    /// Runs the first block if the condition holds, and otherwise the second.
    If(Term, Vec<Step>, Vec<Step>),
    /// Runs a block for each member of a set or a list. `repeat` becomes one of these too.
    For(Iteration, Vec<Step>),
    /// Runs a block for as long as the condition holds.
    While(Term, Vec<Step>),
    /// Gives the target a new value. `x += 1` has become `x = x + 1`.
    Set(Target, Term),
    /// Calls a procedure, with an argument for each parameter that is not derived.
    Call(ProcedureId, Vec<Term>),
    /// Passes on to the older `instead` or the older body. For each parameter of the procedure
    /// there is a new argument, or `None` if the call gives none. A shared hook has no list.
    Previous(Vec<Option<Term>>),
    /// Does one of the things that the engine itself can do, with those arguments.
    Effect(Primitive, Vec<Term>),
}

/// What an assignment changes.
#[derive(Clone, Debug)]
pub enum Target {
    /// A variable, with a value for each of its keys.
    Var(StoreId, Vec<Term>),
    /// The kind of a piece.
    Kind(Term),
    /// The owner of a piece.
    Owner(Term),
    /// The face of a card that comes from that enumeration, such as its rank.
    Face(EnumId, Term),
}

/// The things that the engine itself can do. Each comment starts with the arguments, in order.
#[derive(Clone, Copy, Debug)]
pub enum Primitive {
    /// `(thing, place)`: moves one piece or card to a cell, or to the top of a zone.
    Put,
    /// `(thing)`: takes one piece or card out of play.
    Remove,
    /// `(kind, owner, place)`: makes a piece on a cell or in a zone.
    Make,
    /// `(zone)`: puts what the zone holds in a random order.
    Shuffle,
    /// `(text, players)`: tells those players something.
    Announce,
    /// `(text, players)`: tells those players what the hook or the action does, in its own words.
    Narrate,
    /// `(text)`: tells the author that something is amiss, and changes nothing in the game.
    Warn,
}

/// Whether some steps do nothing but warn, so that play is the same without them.
pub fn is_only_warnings(steps: &[Step]) -> bool {
    let steps = all_steps(steps);
    steps.iter().any(|step| is_warning(step)) && steps.iter().all(|step| leaves_play_alone(step))
}

fn is_warning(step: &Step) -> bool {
    matches!(step.kind, StepKind::Effect(Primitive::Warn, _))
}

/// Whether a step makes no difference to play, apart from what the steps within it do.
fn leaves_play_alone(step: &Step) -> bool {
    let changes_nothing = matches!(
        step.kind,
        StepKind::Effect(Primitive::Warn, _)
            | StepKind::Let(..)
            | StepKind::If(..)
            | StepKind::For(..)
    );
    changes_nothing && !step.terms().into_iter().any(Term::is_unforeseeable)
}

/// Whether the body of a hook calls `previous`.
pub fn passes_on(steps: &[Step]) -> bool {
    all_steps(steps)
        .iter()
        .any(|step| matches!(step.kind, StepKind::Previous(_)))
}
