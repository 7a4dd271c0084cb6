//! Typed rules to the core form, optimised as it is built, and then to bytecode.

mod constants;
mod emit;
mod ir;
mod lower;
mod optimise;
mod plan;

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use crate::model::{BitSet, Bits, FileId, KindId, Placement, Problem, Seat, Site, Word};
use crate::types::{Movement, Rules, StoreId};
use crate::vm::{Label, Program, SetAddress, WordAddress};
pub use constants::Constants;
pub use lower::Note;
use lower::{EntryPoint, FunctionId, Lowerer};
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

/// What a program is for. Each can play as the earlier ones can, more slowly.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Purpose {
    /// Moves and nothing else.
    #[default]
    Moves,
    /// Also asides, advice for bots, and who sees what.
    Searching,
    /// Also notes of which rules apply.
    Coverage,
    /// Notes of all that happens, in place of those that only counting needs.
    Tracing,
}

#[derive(Clone, Debug, Default)]
pub struct Mode {
    pub purpose: Purpose,
    /// Whether the optimiser is switched off.
    pub unoptimised: bool,
    /// Whether it will be given a state that another program has made, so that nothing can be assumed of a variable.
    pub carried: bool,
    /// Whether the seats are gone through from the second, and not the first. Impartial rules play the same either way.
    pub renumbered: bool,
    /// Whether it can list the moves that are not legal, too.
    pub attempts: bool,
    /// Whether it runs the hooks that only `warn`.
    pub warns: bool,
    /// The files whose every condition is watched closely.
    pub covered_files: Vec<FileId>,
}

impl From<Purpose> for Mode {
    fn from(purpose: Purpose) -> Mode {
        Mode {
            purpose,
            attempts: purpose == Purpose::Coverage,
            warns: purpose == Purpose::Tracing,
            ..Mode::default()
        }
    }
}

pub struct Compiled {
    pub program: Arc<Program>,
    pub purpose: Purpose,
    pub notes: Vec<Note>,
    /// All of the state, by name. The first are the rules' own variables and zones, in order.
    pub arrays: Vec<Array>,
    /// For each `when`, the place among `arrays` of what it remembers.
    pub when_arrays: Vec<usize>,
    pub options: Vec<Word>,
    /// For each store that is a zone, its first zone.
    pub first_zones: Vec<Word>,
    /// The seat that an expression is being worked out for, which may not read others' secrets.
    pub watcher: WordAddress,
    /// Where each function starts, and its name.
    pub functions: Vec<(Label, String)>,
    pub host: HostEntries,
    /// For each line of movement, the kinds that it is for. With none, it is for every kind.
    movement_kinds: Vec<Option<Bits>>,
    /// Of the gauged conditions and replacements, those that can have no effect.
    pub impossible: HashSet<Site>,
    /// Whether the rules say that added ones must treat all seats alike.
    pub impartial: bool,
}

impl Compiled {
    /// The lines that say how a kind moves.
    pub fn movements_of<'r>(
        &self,
        rules: &'r Rules,
        kind: KindId,
    ) -> impl Iterator<Item = &'r Movement> {
        let is_for_it =
            move |kinds: &Option<Bits>| kinds.is_none_or(|kinds| kinds.contains(kind.word()));
        let lines = rules.movements.iter().zip(&self.movement_kinds);
        lines
            .filter(move |(movement, kinds)| !movement.is_fallback && is_for_it(kinds))
            .map(|(movement, _)| movement)
    }

    /// Where a variable with no keys stands, if it holds a word.
    pub fn word_of(&self, store: StoreId) -> WordAddress {
        WordAddress(self.arrays[store.index()].address)
    }

    /// The same, if it holds a set.
    pub fn set_of(&self, store: StoreId) -> SetAddress {
        SetAddress(self.arrays[store.index()].address)
    }
}

/// What a program offers besides play, as far as its purpose goes.
#[derive(Debug, Default)]
pub struct HostEntries {
    pub refused: Label,
    pub asides: Option<Label>,
    pub advised: Option<Label>,
    /// Gives a seat's `standing`, unless that is the same for all.
    pub standing: Option<Label>,
    /// Offers every move and aside whose arguments are in range, legal or not.
    pub attempts: Option<Label>,
    pub survey: Label,
    pub sight: Label,
    /// For each `show`, its lines.
    pub shows: Vec<Label>,
    /// Meets any fault in what is shown to `me`, in their standing, or in who sees what.
    pub inspect: Option<Label>,
    /// Gives a store its starting value, for each that does not start as a constant.
    pub initialise: BTreeMap<StoreId, Label>,
    /// Counts the position for each `repeats` that has not counted any.
    pub count_position: Option<Label>,
    /// For each action, why a move is or is not legal.
    pub explain: Vec<Label>,
    pub probes: Vec<Label>,
}

pub fn compile(rules: &Rules, settings: &Settings, mode: &Mode) -> Result<Compiled, Problem> {
    let plan = Plan::new(rules, settings)?;
    // A variable that nothing writes is a constant. That is assumed where it is likely, until the code shows otherwise.
    let mut written =
        (!mode.unoptimised && !mode.carried && mode.purpose < Purpose::Tracing).then(|| {
            let changed = rules
                .likely_changed(mode.purpose > Purpose::Moves)
                .into_iter()
                .chain([rules.core.winners, rules.core.round]);
            HashSet::from_iter(changed.map(|id| plan.arrays[id.index()].slot()))
        });
    for pass in 0.. {
        let mut lowerer = Lowerer::new(rules, &plan, mode.clone(), written.clone());
        let roots = lowerer.roots(settings);
        let found = if written.is_some() {
            lowerer.written_arrays(&roots)
        } else {
            HashSet::new()
        };
        match &mut written {
            Some(written) if !found.is_subset(written) && pass < 4 => written.extend(found),
            Some(known) if !found.is_subset(known) => written = None,
            _ => return assemble(lowerer, roots),
        }
    }
    unreachable!("with nothing assumed, a pass is final")
}

fn assemble(lowerer: Lowerer, roots: Vec<(EntryPoint, FunctionId)>) -> Result<Compiled, Problem> {
    let plan = lowerer.plan;
    let entries: Vec<_> = roots.iter().map(|&(_, function)| function).collect();
    let (mut program, labels, functions) = emit::emit(&lowerer, &entries)?;
    let mut host = HostEntries::default();
    program.actions = vec![Default::default(); program.components.actions.len()];
    host.explain = vec![Label::default(); program.actions.len()];
    for ((root, _), label) in roots.into_iter().zip(labels) {
        match root {
            EntryPoint::Start => program.entries.start = label,
            EntryPoint::NextRound => program.entries.next_round = label,
            EntryPoint::EndRound => program.entries.end_round = label,
            EntryPoint::Offer => program.entries.offer = label,
            EntryPoint::Stuck => program.entries.stuck = label,
            EntryPoint::DeadEnd => program.entries.dead_end = label,
            EntryPoint::Check(action) => program.actions[action.index()].check = Some(label),
            EntryPoint::Play(action) => program.actions[action.index()].play = label,
            EntryPoint::Explain(action) => host.explain[action.index()] = label,
            EntryPoint::Refused => host.refused = label,
            EntryPoint::Asides => host.asides = Some(label),
            EntryPoint::Advised => host.advised = Some(label),
            EntryPoint::Standing => host.standing = Some(label),
            EntryPoint::Attempts => host.attempts = Some(label),
            EntryPoint::Survey => host.survey = label,
            EntryPoint::Sight => host.sight = label,
            EntryPoint::Show => host.shows.push(label),
            EntryPoint::Inspect => host.inspect = Some(label),
            EntryPoint::Initialise(store) => _ = host.initialise.insert(store, label),
            EntryPoint::CountPosition => host.count_position = Some(label),
            EntryPoint::Probe => host.probes.push(label),
        }
    }
    let mut plain = Lowerer::unoptimised(lowerer.rules, plan);
    plain.suspends = false;
    Ok(Compiled {
        movement_kinds: lowerer
            .rules
            .movements
            .iter()
            .map(|movement| lowerer.kinds_of(movement))
            .collect(),
        impartial: plain
            .call_def(
                lowerer.rules.core.impartial,
                Vec::new(),
                &lower::Env::outside(&plain),
            )
            .word()
            != Some(0),
        impossible: lowerer
            .impossible
            .into_iter()
            .filter(|&(_, never)| never)
            .map(|(site, _)| site)
            .collect(),
        program: Arc::new(program),
        purpose: lowerer.mode.purpose,
        notes: lowerer.notes,
        arrays: plan.arrays.clone(),
        when_arrays: (plan.first_when..).take(plan.whens.len()).collect(),
        options: plan.options.clone(),
        first_zones: plan.first_zones.clone(),
        watcher: WordAddress(plan.watcher.address),
        functions,
        host,
    })
}
