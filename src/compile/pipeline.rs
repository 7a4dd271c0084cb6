//! Runs the compiler's stages in order, and gathers what they make into a `Compiled`.

use std::sync::{Arc, OnceLock};

use super::emit::{CaseTable, emit_program};
use super::ir::Slot;
use super::lower::{EntryPoint, Env, FunctionId, Lowerer};
use super::plan::Plan;
use super::{Compiled, HostEntries, Mode, Purpose, Settings};
use crate::model::{Problem, Seat, limits};
use crate::types::{Hidden, Role, Rules};
use crate::vm::{Label, Program, SetAddress, WordAddress};
use std::collections::{HashMap, HashSet};

/// How often the guess at which variables are written may be corrected before it is given up. Each
/// correction lowers the whole game again.
const MOST_CORRECTIONS: usize = 4;

/// Compiles the rules for one mode.
///
/// A variable that nothing writes is a constant, and folding it away may remove the only writes to
/// others. So lowering starts from a guess at what is written, and is repeated until the code bears
/// the guess out.
pub fn compile(rules: &Rules, settings: &Settings, mode: &Mode) -> Result<Compiled, Problem> {
    let plan = Plan::new(rules, settings)?;
    let mut guess = guess_written_slots(rules, &plan, mode);
    let mut corrections = 0;
    loop {
        let mut lowerer = Lowerer::new(rules, &plan, mode.clone(), guess.clone());
        let roots = lowerer.lower_entry_points(settings);
        if lowerer.is_too_large() {
            return Err(Problem::new(format!(
                "this game is too large: its compiled rules are over the limit of {} operations",
                limits::OPERATIONS
            )));
        }
        let Some(guessed) = &mut guess else {
            return assemble(lowerer, &roots);
        };
        let written = lowerer.written_arrays(&roots);
        if written.is_subset(guessed) {
            return assemble(lowerer, &roots);
        }

        if corrections < MOST_CORRECTIONS {
            guessed.extend(written);
            corrections += 1;
        } else {
            guess = None;
        }
    }
}

/// The variables that are likely to be written, or `None` if the mode must assume that all are.
fn guess_written_slots(rules: &Rules, plan: &Plan, mode: &Mode) -> Option<HashSet<Slot>> {
    if mode.unoptimised || mode.carried || mode.purpose == Purpose::Tracing {
        return None;
    }
    let has_asides = mode.purpose > Purpose::Moves;
    let changed = rules.likely_changed(has_asides).into_iter();
    let by_engine = [rules.core.winners, rules.core.round];
    let stores = changed.chain(by_engine).chain(rules.unknown_rules);
    Some(stores.map(|id| plan.arrays[id.index()].slot()).collect())
}

/// Emits the lowered functions, and adds what the host needs to know of them.
fn assemble(lowerer: Lowerer, roots: &[(EntryPoint, FunctionId)]) -> Result<Compiled, Problem> {
    let rules = lowerer.rules;
    let plan = lowerer.plan;
    let entries: Vec<_> = roots.iter().map(|&(_, function)| function).collect();
    let emitted = emit_program(&lowerer, &entries)?;

    let mut program = emitted.program;
    let is_for_bots = lowerer.mode.purpose == Purpose::Searching;
    program.draws_from_list = is_for_bots && rules.hides(Hidden::Rules);
    program.layout.is_unhashed = lowerer.mode.purpose == Purpose::Moves && rules.repeats.is_empty();
    let mut host = HostEntries::default();
    let action_count = program.components.actions.len();
    program.actions = vec![Default::default(); action_count];
    for (code, id) in program.actions.iter_mut().zip(&rules.actions) {
        let action = &rules.procedures[id.index()];
        code.bounded = action.bounded_argument();
        program.has_bounded_moves |= code.bounded.is_some() && action.role == Role::Action;
    }
    host.explain = vec![Label::default(); action_count];
    for ((entry_point, _), label) in roots.iter().zip(emitted.entry_labels) {
        record_entry_point(&mut program, &mut host, entry_point, label);
    }

    link_offers(&mut program, roots, &emitted.cases);

    let movements = rules.movements.iter();
    let movement_kinds = movements
        .map(|line| lowerer.kinds_of_movement(line))
        .collect();
    let impossible = lowerer
        .impossible
        .into_iter()
        .filter(|&(_, is_impossible)| is_impossible)
        .map(|(site, _)| site)
        .collect();
    Ok(Compiled {
        program: Arc::new(program),
        executable: OnceLock::new(),
        notes: lowerer.notes,
        arrays: plan.arrays.clone(),
        when_arrays: (plan.first_when..).take(plan.whens.len()).collect(),
        options: plan.options.clone(),
        first_zones: plan.first_zones.clone(),
        watcher: WordAddress(plan.watcher.address),
        veil: plan
            .veil
            .iter()
            .map(|slot| SetAddress(slot.address))
            .collect(),
        functions: emitted.functions,
        host,
        movement_kinds,
        impossible,
        is_impartial: is_impartial(rules, plan),
    })
}

/// Tells each seat where its moves are offered, and each offer site where they are checked and played.
fn link_offers(program: &mut Program, roots: &[(EntryPoint, FunctionId)], cases: &CaseTable) {
    let functions: HashMap<EntryPoint, FunctionId> = roots.iter().copied().collect();
    for (index, entry) in program.entries.offer_for.iter_mut().enumerate() {
        let offer = functions.get(&EntryPoint::Offer);
        let start = offer.and_then(|&offer| cases.start_for_seat(Seat::new(index), offer));
        *entry = start.unwrap_or(program.entries.offer);
    }
    for (index, site) in program.offers.iter_mut().enumerate() {
        let start = |entry| cases.start_for(index, *functions.get(&entry)?);
        let code = program.actions[site.action.index()];
        site.check = site
            .check
            .and(start(EntryPoint::Check(site.action)).or(code.check));
        site.play = start(EntryPoint::Play(site.action)).unwrap_or(code.play);
    }
}

/// Puts an entry point's label where the machine or the host will look for it.
fn record_entry_point(
    program: &mut Program,
    host: &mut HostEntries,
    entry_point: &EntryPoint,
    label: Label,
) {
    match entry_point {
        EntryPoint::Start => program.entries.start = label,
        EntryPoint::NextRound => program.entries.next_round = label,
        EntryPoint::EndRound => program.entries.end_round = label,
        EntryPoint::Offer => program.entries.offer = label,
        EntryPoint::FindPins => program.entries.find_pins = Some(label),
        EntryPoint::Stuck => program.entries.stuck = label,
        EntryPoint::DeadEnd => program.entries.dead_end = label,
        EntryPoint::Check(action) => program.actions[action.index()].check = Some(label),
        EntryPoint::Play(action) => program.actions[action.index()].play = label,
        EntryPoint::Advice(action) => program.actions[action.index()].advice = Some(label),
        EntryPoint::Bounds(action) => {
            host.bounds.insert(*action, label);
        }
        EntryPoint::Hidden => host.hidden = Some(label),
        EntryPoint::Hearers(action) => {
            host.hearers.insert(*action, label);
        }
        EntryPoint::Objections(action) => {
            host.objections.insert(*action, label);
        }
        EntryPoint::Explain(action) => host.explain[action.index()] = label,
        EntryPoint::Refused => host.refused = label,
        EntryPoint::Asides => host.asides = Some(label),
        EntryPoint::Advised => host.advised = Some(label),
        EntryPoint::Standing => host.standing = Some(label),
        EntryPoint::Attempts => host.attempts = Some(label),
        EntryPoint::Survey => host.survey = label,
        EntryPoint::Sight => host.sight = label,
        EntryPoint::Show => host.shows.push(label),
        EntryPoint::Region => host.regions.push(label),
        EntryPoint::Spell => host.spellings.push(label),
        EntryPoint::PiecesInvolved(action) => {
            host.pieces_involved.insert(*action, label);
        }
        EntryPoint::Record(def) => {
            host.record_defs.insert(*def, label);
        }
        EntryPoint::Inspect => host.inspect = Some(label),
        EntryPoint::Initialise(store) => {
            host.initialise.insert(*store, label);
        }
        EntryPoint::CountPosition => host.count_position = Some(label),
        EntryPoint::Probe => host.probes.push(label),
    }
}

/// Whether added rules must treat all seats alike. They must unless `impartial` is a constant no.
fn is_impartial(rules: &Rules, plan: &Plan) -> bool {
    let mut lowerer = Lowerer::unoptimised(rules, plan);
    lowerer.suspends = false;
    let env = Env::outside(&lowerer);
    let impartial = lowerer.call_def(rules.core.impartial, Vec::new(), &env);
    impartial.word() != Some(0)
}
