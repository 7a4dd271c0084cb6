//! Lists the program's entry points: the places at which its host can start it running.
//!
//! Every program can start a match, offer moves and play them. Each further purpose adds entry
//! points of its own, such as the one that explains why a move is refused.

mod notation;
mod outlining;
mod play;
mod queries;
mod specialising;

use super::functions::FunctionId;
use super::offers::WantedMoves;
use super::{Env, Lowerer};
use crate::compile::ir::{Node, load};
use crate::compile::{Purpose, Settings};
use crate::model::ActionId;
use crate::types::{ProcedureId, RecordDef, Role, StoreId};
pub use play::TurnTiming;

/// What an entry point does when the host runs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EntryPoint {
    /// Starts the match and its first round.
    Start,
    NextRound,
    /// Finishes a round that has halted, and decides whether the match is over.
    EndRound,
    /// Offers the candidate moves of the player on turn.
    Offer,
    /// Notes which pieces are pinned, for the moves on offer.
    FindPins,
    /// Runs `stuck`, because the player on turn has no legal move.
    Stuck,
    /// Ends the round with no winner, because `stuck` changed nothing.
    DeadEnd,
    /// Tests a candidate move against the bans that offering it left unasked.
    Check(ActionId),
    /// Makes a move or an aside, and runs all that follows from it.
    Play(ActionId),
    /// Says whether the rules advise a bot to make a move.
    Advice(ActionId),
    /// Gives the bounds of a move's bounded argument.
    Bounds(ActionId),
    /// Notes why a move is or is not legal.
    Explain(ActionId),
    /// Runs `refused`, because somebody tried a forbidden move.
    Refused,
    /// Offers the legal asides of `me`.
    Asides,
    /// Offers the legal asides that the rules advise a bot to make.
    Advised,
    /// Gives a seat's `standing`.
    Standing,
    /// Offers every move and aside whose arguments are in range, legal or not.
    Attempts,
    /// Notes each line of movement that gives a piece of `me` somewhere to go.
    Survey,
    /// Notes who sees each secret.
    Sight,
    /// Notes all that `hide` keeps from `me`.
    Hidden,
    /// Notes who hears a move.
    Hearers(ActionId),
    /// Notes each ban that forbids a move, in range or not.
    Objections(ActionId),
    /// Notes the lines of one `show`.
    Show,
    /// Notes the cells of one `region`.
    Region,
    /// Notes the texts that one `spell` gives a move.
    Spell,
    /// Notes the pieces that follow from what a move picks, such as its victim.
    PiecesInvolved(ActionId),
    /// Notes the value of a def for writing positions and games.
    Record(RecordDef),
    /// Looks for faults in code that play does not run.
    Inspect,
    /// Gives a store its starting value.
    Initialise(StoreId),
    /// Counts the position for each `repeats` that has counted nothing yet.
    CountPosition,
    /// Runs some steps, or works out a value, for a test or the REPL.
    Probe,
}

/// An entry point with its code.
struct LoweredEntry {
    entry: EntryPoint,
    /// What a listing of the bytecode calls it.
    name: String,
    body: Node,
}

/// Entry points, in the order in which their code is laid out.
#[derive(Default)]
struct EntryList(Vec<LoweredEntry>);

impl EntryList {
    fn add(&mut self, entry: EntryPoint, name: &str, body: Node) {
        let name = name.to_string();
        self.0.push(LoweredEntry { entry, name, body });
    }
}

/// What the actions and asides contribute to the entry points.
#[derive(Default)]
struct LoweredActions {
    /// The entry points that each belong to one action or aside.
    entries: EntryList,
    move_offers: Vec<Node>,
    pins: Vec<Node>,
    aside_offers: Vec<Node>,
    advised_offers: Vec<Node>,
    attempt_offers: Vec<Node>,
}

impl Lowerer<'_> {
    /// Lowers every entry point that the program's purpose needs, and all that they call.
    pub fn lower_entry_points(&mut self, settings: &Settings) -> Vec<(EntryPoint, FunctionId)> {
        self.timing = TurnTiming::of(self.rules);
        if let Some(position) = &settings.position
            && let Some(fen) = &position.fen
        {
            self.from_fen = self.read_fen(fen);
        }

        let mut entries = self.lower_entries();
        self.specialise_moves(&mut entries.0);
        self.define_waiting();
        // `written_arrays` looks only at stores whose starts are cached, so every one must be.
        for id in self.rules.store_ids() {
            self.constant_start(id);
        }

        let mut roots = Vec::new();
        for LoweredEntry { entry, name, body } in entries.0 {
            roots.push((entry, self.entry_point(name, body)));
        }
        roots
    }

    fn lower_entries(&mut self) -> EntryList {
        let mut actions = LoweredActions::default();
        for (index, procedure) in self.rules.procedures.iter().enumerate() {
            if let Some(action) = procedure.action {
                self.add_action(ProcedureId::new(index), action, &mut actions);
            }
        }

        let mut entries = EntryList::default();
        let offer_moves = self.builder.sequence(actions.move_offers);
        entries.add(EntryPoint::Offer, "offer moves", offer_moves);
        let find_pins = self.builder.sequence(actions.pins);
        if !find_pins.is_nothing() {
            entries.add(EntryPoint::FindPins, "find the pinned pieces", find_pins);
        }
        entries.0.extend(actions.entries.0);
        self.add_round_entries(&mut entries);

        let purpose = self.mode.purpose;
        if purpose >= Purpose::Searching {
            self.add_searching_entries(actions.aside_offers, actions.advised_offers, &mut entries);
        }
        if purpose >= Purpose::Coverage {
            self.add_coverage_entries(&mut entries);
        }
        if self.offers_attempts() {
            let offer_attempts = self.builder.sequence(actions.attempt_offers);
            entries.add(EntryPoint::Attempts, "offer attempts", offer_attempts);
        }
        if purpose == Purpose::Tracing {
            self.add_tracing_entries(&mut entries);
            self.add_notation_entries(&mut entries);
        }
        entries
    }

    /// Where something is hidden, people are shown what they may try, and not what is legal.
    fn offers_attempts(&self) -> bool {
        self.mode.attempts || self.mode.purpose == Purpose::Tracing && !self.rules.hides.is_empty()
    }

    /// Adds all the code of one action or aside.
    fn add_action(&mut self, id: ProcedureId, action: ActionId, code: &mut LoweredActions) {
        let procedure = &self.rules.procedures[id.index()];
        if procedure.role == Role::Action {
            self.add_move(id, action, code);
        } else if self.mode.purpose >= Purpose::Searching {
            self.add_aside(id, action, code);
        }

        if self.mode.purpose >= Purpose::Searching {
            self.add_questions_about(id, action, &mut code.entries);
        }
        if self.offers_attempts() {
            let me = load(self.plan.slots.me);
            let attempts = self.offer(id, action, &me, WantedMoves::Attempts);
            code.attempt_offers.push(attempts.code);
        }
        // A bot that cannot see what forbids a move must be able to try it.
        let is_blind = self.mode.purpose == Purpose::Searching && self.rules.is_veiled();
        if self.mode.purpose >= Purpose::Coverage || is_blind {
            let name = format!("explain a {}", procedure.name);
            let explain = self.explain(id);
            code.entries
                .add(EntryPoint::Explain(action), &name, explain);
        }
    }

    /// Adds the entry points that tell the host about one move.
    fn add_questions_about(&mut self, id: ProcedureId, action: ActionId, entries: &mut EntryList) {
        let procedure = &self.rules.procedures[id.index()];
        let is_bounded = procedure.bounded_parameter().is_some();
        // Any other aside is advised as it is offered.
        if !procedure.advice.is_empty() && (procedure.role == Role::Action || is_bounded) {
            let me = load(self.plan.slots.me);
            let is_advised = self.is_move_advised(id, &self.host_move(procedure), &me);
            let name = format!("advise a {}", procedure.name);
            entries.add(
                EntryPoint::Advice(action),
                &name,
                self.give_to_host(&is_advised),
            );
        }
        if let Some(seen_by) = &procedure.seen_by {
            let name = format!("who hears a {}", procedure.name);
            entries.add(
                EntryPoint::Hearers(action),
                &name,
                self.note_hearers(procedure, seen_by),
            );
        }
        if self.mode.purpose == Purpose::Tracing && !self.rules.hides.is_empty() {
            let name = format!("the objections to a {}", procedure.name);
            entries.add(EntryPoint::Objections(action), &name, self.objections(id));
        }
        if is_bounded && let Some(bounds) = self.bounds_of_move(id) {
            let name = format!("the bounds of a {}", procedure.name);
            entries.add(
                EntryPoint::Bounds(action),
                &name,
                self.give_to_host(&bounds),
            );
        }
    }

    /// Adds the code that offers, checks and plays an action of the player on turn.
    fn add_move(&mut self, id: ProcedureId, action: ActionId, code: &mut LoweredActions) {
        let procedure = &self.rules.procedures[id.index()];
        let turn = self.read(self.rules.core.turn, &[]);
        let candidates = self.offer(id, action, &turn, WantedMoves::Candidates);
        code.move_offers.push(candidates.code);
        code.pins.push(candidates.pins);

        self.add_check(id, action, &candidates.check, &mut code.entries);

        let name = format!("play a {}", procedure.name);
        let play = self.play_move(id);
        code.entries.add(EntryPoint::Play(action), &name, play);
    }

    fn add_check(&self, id: ProcedureId, action: ActionId, check: &Node, entries: &mut EntryList) {
        if check.word() != Some(1) {
            let name = format!("check a {}", self.rules.procedures[id.index()].name);
            entries.add(EntryPoint::Check(action), &name, self.give_to_host(check));
        }
    }

    /// Adds the code that offers and plays an aside of `me`, who need not be on turn.
    fn add_aside(&mut self, id: ProcedureId, action: ActionId, code: &mut LoweredActions) {
        let procedure = &self.rules.procedures[id.index()];
        let me = load(self.plan.slots.me);
        let legal = self.offer(id, action, &me, WantedMoves::Legal);
        code.aside_offers.push(legal.code);
        self.add_check(id, action, &legal.check, &mut code.entries);

        if !procedure.advice.is_empty() {
            let advised = self.offer(id, action, &me, WantedMoves::Advised);
            code.advised_offers.push(advised.code);
        }

        let name = format!("play a {}", procedure.name);
        let play = self.run_between_moves(id);
        code.entries.add(EntryPoint::Play(action), &name, play);
    }

    /// Adds the entry points that start and end rounds, which every program has.
    fn add_round_entries(&mut self, entries: &mut EntryList) {
        let start = self.begin_match();
        entries.add(EntryPoint::Start, "start the match", start);

        let stuck = self.run_between_moves(self.rules.core.stuck);
        entries.add(EntryPoint::Stuck, "no move", stuck);

        let dead_end = self.nobody_wins();
        entries.add(EntryPoint::DeadEnd, "no move and no result", dead_end);

        let end_round = self.end_round();
        entries.add(EntryPoint::EndRound, "end the round", end_round);

        let next_round = self.next_round();
        entries.add(EntryPoint::NextRound, "start the next round", next_round);
    }

    fn add_searching_entries(
        &mut self,
        aside_offers: Vec<Node>,
        advised_offers: Vec<Node>,
        entries: &mut EntryList,
    ) {
        let core = self.rules.core;

        let refused = self.run_between_moves(core.refused);
        entries.add(EntryPoint::Refused, "a refused move", refused);

        if !aside_offers.is_empty() {
            let offers = self.builder.sequence(aside_offers);
            entries.add(EntryPoint::Asides, "offer asides", offers);
        }
        if !advised_offers.is_empty() {
            let offers = self.builder.sequence(advised_offers);
            entries.add(EntryPoint::Advised, "offer advised asides", offers);
        }

        let sight = self.note_audiences();
        entries.add(EntryPoint::Sight, "who sees what", sight);
        if !self.rules.hides.is_empty() {
            entries.add(EntryPoint::Hidden, "what is hidden", self.note_hidden());
        }

        // No bot thinks on the program that people wait for.
        if self.mode.purpose != Purpose::Tracing {
            self.add_standing(entries);
        }
    }

    fn add_standing(&mut self, entries: &mut EntryList) {
        let standing = self.call_def(
            self.rules.core.standing,
            self.host_arguments(1),
            &Env::outside(self),
        );
        // A standing that is the same for every seat tells a bot nothing.
        if !standing.is_constant() {
            let body = self.give_to_host(&standing);
            entries.add(EntryPoint::Standing, "a player's standing", body);
        }
    }

    fn add_coverage_entries(&mut self, entries: &mut EntryList) {
        let survey = self.survey_movement();
        entries.add(EntryPoint::Survey, "look at each line of movement", survey);

        // Only the validator inspects, and people wait for their own program.
        if self.mode.purpose == Purpose::Tracing {
            return;
        }
        let inspection = self.inspection();
        if !inspection.is_nothing() {
            let name = "look for faults that play does not meet";
            entries.add(EntryPoint::Inspect, name, inspection);
        }
    }

    fn add_tracing_entries(&mut self, entries: &mut EntryList) {
        let rules = self.rules;
        for show in &rules.shows {
            entries.add(EntryPoint::Show, "show", self.show(show));
        }
        for region in &rules.regions {
            entries.add(EntryPoint::Region, "region", self.region(region));
        }
        if !rules.repeats.is_empty() {
            let count = self.count_first_position();
            entries.add(EntryPoint::CountPosition, "count the position", count);
        }
        for id in rules.store_ids() {
            let start = self.initialise_store(id);
            if !start.is_nothing() {
                let name = format!("start {}", rules.stores[id.index()].name);
                entries.add(EntryPoint::Initialise(id), &name, start);
            }
        }
        for probe in &rules.probes {
            entries.add(EntryPoint::Probe, "probe", self.probe(probe));
        }
    }

    /// Leaves a value where the host reads an entry point's result.
    fn give_to_host(&self, value: &Node) -> Node {
        self.builder.store(self.plan.slots.result, value)
    }
}
