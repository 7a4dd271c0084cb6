//! Typed rules to the core form, optimised as it is built, and then to bytecode.

mod algebra;
mod builder;
mod builtins;
mod driver;
mod emit;
mod folds;
mod functions;
mod legality;
mod lower;
mod movement;
mod node;
mod notes;
mod offers;
mod paths;
mod plan;
mod procedures;
mod setting;
mod sieve;
mod steps;
mod stores;

use std::collections::HashSet;
use std::sync::Arc;

use crate::model::{Placement, Problem, Seat, Word};
use crate::types::{Rules, StoreId};
use crate::vm::{Label, Program, SetAt, WordAt};
use driver::Root;
use lower::Lowerer;
pub use notes::Note;
pub use plan::Array;
use plan::Plan;

/// How a match starts, beyond what the rules say.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub options: Vec<(String, String)>,
    pub stack: Vec<String>,
    pub position: Option<Position>,
    /// Room for at least this many pieces.
    pub piece_room: usize,
}

/// A placement to start from, in place of the one drawn.
#[derive(Clone, Debug)]
pub struct Position {
    pub placements: Vec<Placement>,
    pub fen: Option<FenFields>,
}

#[derive(Clone, Debug)]
pub struct FenFields {
    pub turn: Seat,
    /// The fields after the side to move.
    pub fields: Vec<String>,
    /// The placements marked with `~`.
    pub marked: Vec<Word>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mode {
    /// Whether the program tells its host what happens, and can explain itself.
    pub traced: bool,
    pub optimised: bool,
}

pub struct Compiled {
    pub program: Arc<Program>,
    pub notes: Vec<Note>,
    /// All of the state, by name. The first are the rules' own variables and zones, in order.
    pub arrays: Vec<Array>,
    pub options: Vec<Word>,
    /// The seat that an expression is being worked out for, which may not read others' secrets.
    pub watcher: WordAt,
    /// Where each function starts, and its name.
    pub functions: Vec<(Label, String)>,
    pub host: HostEntries,
}

impl Compiled {
    /// Where a variable with no keys stands, if it holds a word.
    pub fn word_of(&self, store: StoreId) -> WordAt {
        WordAt(self.arrays[store.index()].at)
    }

    /// The same, if it holds a set.
    pub fn set_of(&self, store: StoreId) -> SetAt {
        SetAt(self.arrays[store.index()].at)
    }
}

/// What a traced program offers besides play.
#[derive(Debug, Default)]
pub struct HostEntries {
    pub refused: Label,
    pub asides: Label,
    pub advised: Label,
    pub view: Label,
    pub initialise: Label,
    /// For each action, why a move is or is not legal.
    pub explain: Vec<Label>,
    pub probes: Vec<Label>,
}

pub fn compile(rules: &Rules, settings: &Settings, mode: Mode) -> Result<Compiled, Problem> {
    let plan = Plan::new(rules, settings)?;
    // A variable that nothing writes is a constant. That is assumed of all, until the code shows otherwise.
    let mut written = (mode.optimised && !mode.traced).then(HashSet::new);
    for pass in 0.. {
        let mut lowerer = Lowerer::new(rules, &plan, mode, written.clone());
        let roots = lowerer.roots(settings);
        let found = lowerer.written_arrays(&roots);
        match &mut written {
            Some(written) if !found.is_subset(written) && pass < 4 => written.extend(found),
            Some(known) if !found.is_subset(known) => written = None,
            _ => return assemble(lowerer, roots),
        }
    }
    unreachable!("with nothing assumed, a pass is final")
}

fn assemble(lowerer: Lowerer, roots: Vec<(Root, functions::FunctionId)>) -> Result<Compiled, Problem> {
    let plan = lowerer.plan;
    let entries: Vec<_> = roots.iter().map(|&(_, function)| function).collect();
    let (mut program, labels, functions) = emit::emit(&lowerer, &entries)?;
    let mut host = HostEntries::default();
    program.actions = vec![Default::default(); program.components.actions.len()];
    host.explain = vec![Label::default(); program.actions.len()];
    for ((root, _), label) in roots.into_iter().zip(labels) {
        match root {
            Root::Start => program.entries.start = label,
            Root::NextRound => program.entries.next_round = label,
            Root::EndRound => program.entries.end_round = label,
            Root::Offer => program.entries.offer = label,
            Root::Stuck => program.entries.stuck = label,
            Root::DeadEnd => program.entries.dead_end = label,
            Root::Check(action) => program.actions[action.index()].check = Some(label),
            Root::Play(action) => program.actions[action.index()].play = label,
            Root::Explain(action) => host.explain[action.index()] = label,
            Root::Refused => host.refused = label,
            Root::Asides => host.asides = label,
            Root::Advised => host.advised = label,
            Root::View => host.view = label,
            Root::Initialise => host.initialise = label,
            Root::Probe => host.probes.push(label),
        }
    }
    Ok(Compiled {
        program: Arc::new(program),
        notes: lowerer.notes,
        arrays: plan.arrays.clone(),
        options: plan.options.clone(),
        watcher: WordAt(plan.watcher.at),
        functions,
        host,
    })
}
