//! Lowers the typed rules to IR.
//!
//! `terms` and `steps` lower values and statements, and `entry_points` puts the course of play
//! together from them. Every node is made by the builder, so it is optimised as it is lowered.

mod bounds;
mod branches;
mod builtins;
mod conditions;
mod copies;
mod coverage;
mod defs;
mod entry_points;
mod env;
mod experiments;
mod fixed_points;
mod functions;
mod future_turn;
mod inlining;
mod legality;
mod movement;
mod notes;
mod offers;
mod paths;
mod procedures;
mod questions;
mod reachability;
mod repetition;
mod shared_hooks;
mod steps;
mod stores;
mod terms;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::Mode;
use super::ir::{Node, NodeKind, Slot, nothing, truth, var, word};
use super::optimise::Builder;
use super::plan::Plan;
use crate::model::{KindId, Site, Sort, Type, Word, limits};
use crate::types::{Rules, StoreId, Term};
use crate::vm::Pattern;
pub use branches::Measure;
pub use entry_points::EntryPoint;
use entry_points::TurnTiming;
pub use env::Env;
use functions::FunctionKey;
pub use functions::{Function, FunctionId};
use future_turn::Foresight;
pub use notes::Note;
pub use reachability::ReachableFunction;

/// Lowers one program, and keeps the functions, notes and patterns that the program comes to need.
pub struct Lowerer<'a> {
    pub builder: Builder<'a>,
    pub rules: &'a Rules,
    pub plan: &'a Plan,
    pub mode: Mode,
    /// The variables that are taken to be written. `None` means that any of them may be.
    pub written: Option<HashSet<Slot>>,
    /// The starting value of each store that has been asked about, if that value is a constant.
    pub constant_starts: HashMap<StoreId, Option<Node>>,
    /// Every function so far, by `FunctionId`.
    pub functions: Vec<Function>,
    function_ids: HashMap<FunctionKey, FunctionId>,
    /// The functions that were first called too deep in others to be lowered there and then.
    waiting_functions: Vec<(FunctionKey, FunctionId)>,
    /// How many functions are being lowered within each other.
    function_nesting: usize,
    /// How many nodes the functions that have a body have in all.
    operations: usize,
    /// Whether a rule can be suspended when this code runs.
    pub suspends: bool,
    pub timing: TurnTiming,
    /// What runs between turns, once an `on_turn_of` has needed it.
    foresight: Option<Foresight<'a>>,
    pub notes: Vec<Note>,
    /// The index of each note in `notes`.
    pub note_ids: HashMap<Note, usize>,
    /// The kinds that attack by a fixed pattern, each with that pattern reversed.
    pub attacks: Vec<(KindId, Rc<Pattern>)>,
    /// The same for patterns that take in every other attack, if there are such patterns.
    pub loose_attacks: Option<Vec<(KindId, Rc<Pattern>)>>,
    /// How many moves each kind usually has, once that has been asked.
    usual_moves: Option<Rc<[Word]>>,
    /// What reading a FEN does once the round is set up.
    pub from_fen: Node,
    /// How many pairs of hooks have code to note that one overrules the other.
    overruling_pairs: usize,
    /// For each covered site, whether it can have no effect.
    pub impossible: HashMap<Site, bool>,
}

impl<'a> Lowerer<'a> {
    pub fn new(
        rules: &'a Rules,
        plan: &'a Plan,
        mode: Mode,
        written: Option<HashSet<Slot>>,
    ) -> Lowerer<'a> {
        Lowerer {
            builder: Builder::new(plan, !mode.unoptimised),
            rules,
            plan,
            mode,
            written,
            constant_starts: HashMap::new(),
            functions: Vec::new(),
            function_ids: HashMap::new(),
            waiting_functions: Vec::new(),
            function_nesting: 0,
            operations: 0,
            suspends: rules.set_sorts.contains(&Sort::Rule),
            timing: TurnTiming::default(),
            foresight: None,
            notes: Vec::new(),
            note_ids: HashMap::new(),
            attacks: Vec::new(),
            loose_attacks: None,
            usual_moves: None,
            from_fen: nothing(),
            overruling_pairs: 0,
            impossible: HashMap::new(),
        }
    }

    /// A lowerer that only folds constants, for answers that must not depend on the optimiser.
    pub fn unoptimised(rules: &'a Rules, plan: &'a Plan) -> Lowerer<'a> {
        let mode = Mode {
            unoptimised: true,
            ..Mode::default()
        };
        Lowerer::new(rules, plan, mode, None)
    }

    /// Whether the program has passed the limit on its size. From then on, the code that is lowered
    /// is only a stand-in, so that the game is refused quickly.
    pub fn is_too_large(&self) -> bool {
        self.operations > limits::OPERATIONS
    }

    /// Counts a finished piece of the program towards the limit on its size.
    fn count_operations(&mut self, code: &Node) {
        self.operations = self.operations.saturating_add(code.size);
    }

    /// Works a value out once, for `body` to use as often as it likes. Unlike `Builder::let_in`,
    /// this lets `body` lower more of the rules.
    pub fn let_in(
        &mut self,
        value: &Node,
        ty: Type,
        body: impl FnOnce(&mut Self, &Node) -> Node,
    ) -> Node {
        if value.is_atom() {
            return body(self, value);
        }
        let name = self.builder.fresh(ty);
        let body = body(self, &var(name));
        self.builder.op(NodeKind::Let(name), [value, &body])
    }

    /// Works several terms out once, in order, for `body` to use as often as it likes.
    pub fn let_terms_in(
        &mut self,
        terms: &[Term],
        env: &Env,
        body: impl FnOnce(&mut Self, &[Node]) -> Node,
    ) -> Node {
        let values = self.terms(terms, env);
        let mut names = Vec::with_capacity(terms.len());
        let mut stand_ins = Vec::with_capacity(terms.len());
        for (term, value) in terms.iter().zip(&values) {
            let name = self.builder.fresh(term.ty);
            names.push(name);
            if value.is_atom() {
                stand_ins.push(value.clone());
            } else {
                stand_ins.push(var(name));
            }
        }

        let mut body = body(self, &stand_ins);
        for (&name, value) in names.iter().zip(&values).rev() {
            body = self.builder.op(NodeKind::Let(name), [value, &body]);
        }
        body
    }

    /// Marks a node with the site in the rules that a fault in it is blamed on.
    pub fn located(&self, site: Site, node: &Node) -> Node {
        self.builder.op(NodeKind::At(site), [node])
    }

    /// Whether the rule that a site belongs to is not suspended.
    pub fn in_force(&mut self, site: Site) -> Node {
        match site.rule {
            Some(rule) if self.suspends && self.rules.can_suspend(site) => {
                let suspended = self.idle_rules();
                let is_suspended = self.builder.contains(&suspended, &word(rule.word()));
                self.builder.not(&is_suspended)
            }
            _ => truth(true),
        }
    }

    /// Whether the rule that a site belongs to is not suspended, and the site's guard holds.
    pub fn applies(&mut self, site: Site, guard: &Option<Term>, env: &Env) -> Node {
        let holds = self.condition(guard, env);
        let in_force = self.in_force(site);
        self.builder.and(&in_force, &holds)
    }
}
