//! Each def, procedure and ban is lowered once, then copied to where it is used if it is small.

use std::collections::HashSet;

use super::entry_points::EntryPoint;
use super::{Env, Lowerer};
use crate::compile::Purpose;
use crate::compile::ir::{Bank, Effects, Node, NodeKind, Slot, Var, default_value, var};
use crate::compile::optimise::always_halts;
use crate::model::{Type, ids};
use crate::types::{DefId, ProcedureId, StoreId};

ids!(FunctionId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FunctionKey {
    Def(DefId),
    /// A procedure with all of its hooks, given what a caller supplies.
    Procedure(ProcedureId),
    /// A procedure under that many of its `instead` hooks, given every parameter.
    Hooked(ProcedureId, usize),
    /// A body that a newer one has replaced, given every parameter.
    OldBody(ProcedureId, usize),
    /// Whether one ban forbids a move.
    Ban(ProcedureId, usize),
    Moves,
    OwnMoves,
    Attacks,
    Attackers,
    Audience(StoreId),
    ZoneAudience,
    BeginRound,
    Judge,
    OpenTurn,
}

pub struct Function {
    pub name: String,
    pub parameters: Vec<Var>,
    pub bank: Bank,
    /// None while it waits to be lowered.
    pub body: Option<Node>,
}

/// Functions lowered within each other beyond this depth wait their turn instead.
const MOST_NESTED: usize = 24;
const MOST_UNWOUND: usize = 12;

impl Lowerer<'_> {
    fn declare(&mut self, key: FunctionKey) -> Function {
        let rules = self.rules;
        let given = |id: ProcedureId| rules.procedures[id.index()].picked().map(|it| it.ty);
        let named = |id: ProcedureId| &rules.procedures[id.index()].name;
        let (name, types, bank): (String, Vec<Type>, Bank) = match key {
            FunctionKey::Def(id) => {
                let def = &rules.defs[id.index()];
                (
                    def.name.clone(),
                    def.parameters
                        .iter()
                        .map(|it| it.ty)
                        .chain(Env::CONTEXT)
                        .collect(),
                    Bank::of(def.body.ty),
                )
            }
            FunctionKey::Procedure(id) => (named(id).clone(), given(id).collect(), Bank::Nothing),
            FunctionKey::Hooked(id, _) | FunctionKey::OldBody(id, _) => (
                named(id).clone(),
                rules.procedures[id.index()]
                    .parameters
                    .iter()
                    .map(|it| it.ty)
                    .collect(),
                Bank::Nothing,
            ),
            FunctionKey::Ban(id, _) => (
                format!("a ban on {}", named(id)),
                given(id).chain([Type::PLAYER]).collect(),
                Bank::Word,
            ),
            FunctionKey::Moves => ("moves".into(), vec![Type::PIECE], Bank::Set),
            FunctionKey::OwnMoves => ("own moves".into(), vec![Type::PIECE], Bank::Set),
            FunctionKey::Attacks => ("attacks".into(), vec![Type::PIECE], Bank::Set),
            FunctionKey::Attackers => {
                ("attackers".into(), vec![Type::CELL, Type::CELLS], Bank::Set)
            }
            FunctionKey::Audience(id) => {
                let store = &rules.stores[id.index()];
                (
                    format!("who sees {}", store.name),
                    store
                        .keys
                        .iter()
                        .map(|&(_, sort)| Type::One(sort))
                        .collect(),
                    Bank::Set,
                )
            }
            FunctionKey::ZoneAudience => ("who sees a zone".into(), vec![Type::NUMBER], Bank::Set),
            FunctionKey::BeginRound => ("begin a round".into(), Vec::new(), Bank::Nothing),
            FunctionKey::Judge => ("look at each `when`".into(), Vec::new(), Bank::Nothing),
            FunctionKey::OpenTurn => ("open a turn".into(), Vec::new(), Bank::Nothing),
        };
        Function {
            name,
            parameters: types.into_iter().map(|ty| self.builder.fresh(ty)).collect(),
            bank,
            body: None,
        }
    }

    fn define(&mut self, key: FunctionKey, id: FunctionId) {
        self.nesting += 1;
        let given: Vec<_> = self.functions[id.index()]
            .parameters
            .iter()
            .copied()
            .map(var)
            .collect();
        let body = match key {
            FunctionKey::Def(def) => self.def_body(def, &given),
            FunctionKey::Procedure(procedure) => self.procedure_body(procedure, &given),
            FunctionKey::Hooked(procedure, insteads) => self.hooked(procedure, insteads, &given),
            FunctionKey::OldBody(procedure, version) => self.old_body(procedure, version, &given),
            FunctionKey::Ban(procedure, ban) => self.ban_body(procedure, ban, &given),
            FunctionKey::Moves | FunctionKey::OwnMoves | FunctionKey::Attacks => {
                self.movement_body(key, &given[0])
            }
            FunctionKey::Attackers => self.attackers_body(&given[0], &given[1]),
            FunctionKey::Audience(store) => self.audience_body(store, &given),
            FunctionKey::ZoneAudience => self.zone_audience_body(&given[0]),
            FunctionKey::BeginRound => self.begin_round(),
            FunctionKey::Judge => self.judge(),
            FunctionKey::OpenTurn => self.open_turn(),
        };
        self.functions[id.index()].body = Some(body);
        self.nesting -= 1;
    }

    pub fn define_waiting(&mut self) {
        while let Some((key, id)) = self.waiting.pop() {
            self.define(key, id);
        }
    }

    pub fn function(&mut self, key: FunctionKey) -> FunctionId {
        self.function_ids.get(&key).copied().unwrap_or_else(|| {
            let (id, function) = (FunctionId::new(self.functions.len()), self.declare(key));
            self.functions.push(function);
            self.function_ids.insert(key, id);
            if self.nesting < MOST_NESTED {
                self.define(key, id);
            } else {
                self.waiting.push((key, id));
            }
            id
        })
    }

    pub fn call(&mut self, key: FunctionKey, arguments: Vec<Node>) -> Node {
        let id = self.function(key);
        let call = self.apply(id, arguments);
        // Only a call of something that is still being lowered is taken to read everything.
        let recurs = self.builder.optimised
            && call.bank != Bank::Nothing
            && call.effects.reads == Effects::OF_ANY_DEF.reads;
        recurs
            .then(|| self.unwound(&call, MOST_UNWOUND))
            .flatten()
            .unwrap_or(call)
    }

    /// A definition that calls itself, written out to its end, where a constant number says how far that is.
    fn unwound(&self, node: &Node, depth: usize) -> Option<Node> {
        if node.effects.reads != Effects::OF_ANY_DEF.reads {
            return Some(node.clone());
        }
        let parts = node
            .children
            .iter()
            .map(|part| self.unwound(part, depth))
            .collect::<Option<Vec<_>>>()?;
        let NodeKind::Call(id, ..) = node.kind else {
            return Some(self.builder.make(node.kind.clone(), parts));
        };
        let function = &self.functions[id.index()];
        let is_counted = function
            .parameters
            .iter()
            .zip(&parts)
            .any(|(name, value)| name.ty == Type::NUMBER && value.is_constant());
        let inlined = (is_counted && function.body.is_some())
            .then(|| self.apply(id, parts))
            .filter(|inlined| inlined != node)?;
        self.unwound(&inlined, depth.checked_sub(1)?)
    }

    fn apply(&self, id: FunctionId, arguments: Vec<Node>) -> Node {
        let Function {
            parameters,
            bank,
            body,
            ..
        } = &self.functions[id.index()];
        let ends_round = body.as_ref().is_some_and(always_halts);
        let largest = match bank {
            // What ends the round is run too seldom to be worth a copy.
            _ if ends_round => 30,
            // People notice loading, and not a call.
            Bank::Nothing if self.mode.purpose == Purpose::Tracing => 150,
            Bank::Nothing => 800,
            // The optimiser must see through values.
            _ => 4000,
        };
        match body {
            Some(body)
                if body.size < 8
                    || body.size < largest
                        && body.depth < 100
                        && self.builder.afford(body.size) =>
            {
                self.builder.bind(parameters, &arguments, body)
            }
            Some(body) => {
                let passed = |(&name, value): (&Var, Node)| {
                    if body.mentions(name) || !value.effects.is_pure() {
                        value
                    } else {
                        default_value(name.ty)
                    }
                };
                Node::new(
                    NodeKind::Call(id, *bank, body.effects, ends_round),
                    parameters.iter().zip(arguments).map(passed).collect(),
                )
            }
            None if *bank == Bank::Nothing => Node::new(
                NodeKind::Call(id, *bank, Effects::OF_ANY_PROCEDURE, false),
                arguments,
            ),
            None => Node::new(
                NodeKind::Call(id, *bank, Effects::OF_ANY_DEF, false),
                arguments,
            ),
        }
    }

    pub fn entry_point(&mut self, name: impl Into<String>, body: Node) -> FunctionId {
        self.functions.push(Function {
            name: name.into(),
            parameters: Vec::new(),
            bank: Bank::Nothing,
            body: Some(body),
        });
        FunctionId::new(self.functions.len() - 1)
    }

    /// The functions that some of `roots` can reach, those first, and what each of them calls.
    pub fn reachable(&self, roots: &[FunctionId]) -> Vec<(FunctionId, Vec<FunctionId>)> {
        let mut seen: HashSet<_> = roots.iter().copied().collect();
        let mut found: Vec<_> = roots.iter().map(|&root| (root, Vec::new())).collect();
        let mut at = 0;
        while at < found.len() {
            let mut callees = Vec::new();
            if let Some(body) = &self.functions[found[at].0.index()].body {
                body.visit_where(|does| does.costly, &mut |node| {
                    callees.extend(if let NodeKind::Call(callee, ..) = node.kind {
                        Some(callee)
                    } else {
                        None
                    })
                });
            }
            found.extend(
                callees
                    .iter()
                    .filter(|&&callee| seen.insert(callee))
                    .map(|&callee| (callee, Vec::new())),
            );
            found[at].1 = callees;
            at += 1;
        }
        found
    }

    /// Of the variables and faces that would otherwise be constants, those that the code writes.
    pub fn written_arrays(&self, roots: &[(EntryPoint, FunctionId)]) -> HashSet<Slot> {
        let mut written = HashSet::new();
        for (function, _) in self.reachable(&Vec::from_iter(roots.iter().map(|&(_, id)| id))) {
            if let Some(body) = &self.functions[function.index()].body {
                body.visit_where(
                    |does| does.writes | does.lookahead_writes != 0,
                    &mut |node| {
                        written.extend(if let NodeKind::Store(slot) = node.kind {
                            Some(slot)
                        } else {
                            None
                        })
                    },
                );
            }
        }
        let starts = self
            .constant_starts
            .iter()
            .filter(|(_, start)| start.is_some())
            .map(|(id, _)| self.plan.arrays[id.index()].slot());
        starts
            .chain(self.plan.faces.iter().copied())
            .filter(|slot| written.contains(slot))
            .collect()
    }
}
