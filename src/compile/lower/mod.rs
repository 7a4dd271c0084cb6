//! Terms to the core form.

mod builtins;
mod conditions;
mod copies;
mod coverage;
mod entry_points;
mod functions;
mod future_turn;
mod legality;
mod movement;
mod notes;
mod offers;
mod paths;
mod procedures;
mod repetition;
mod steps;
mod stores;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::Mode;
use super::ir::{Node, NodeKind, Slot, Var, default_value, load, nothing, set, truth, var, word};
use super::optimise::Builder;
use super::plan::Plan;
use crate::model::{KindId, NONE, RuleId, Site, Sort, Type, Word};
use crate::types::{DefId, Fold, Iteration, LocalId, Rules, StoreId, Term, TermKind};
use crate::vm::{Heap, Pattern, Routine};
pub use entry_points::EntryPoint;
use entry_points::Timing;
pub use functions::FunctionId;
use functions::{Function, FunctionKey};
pub use notes::Note;

pub struct Lowerer<'a> {
    pub builder: Builder<'a>,
    pub rules: &'a Rules,
    pub plan: &'a Plan,
    pub mode: Mode,
    /// The variables known to be written. With none, all are.
    pub written: Option<HashSet<Slot>>,
    pub constant_starts: HashMap<StoreId, Option<Node>>,
    pub functions: Vec<Function>,
    pub function_ids: HashMap<FunctionKey, FunctionId>,
    pub waiting: Vec<(FunctionKey, FunctionId)>,
    pub nesting: usize,
    /// Whether a rule can be suspended when this code runs.
    pub suspends: bool,
    pub timing: Timing,
    pub notes: Vec<Note>,
    pub note_ids: HashMap<Note, usize>,
    /// The kinds that attack by a fixed pattern.
    pub attacks: Vec<(KindId, Rc<Pattern>)>,
    /// What reading a FEN does once the round is set up.
    pub from_fen: Node,
    /// For each gauged site, whether it can have no effect.
    pub impossible: HashMap<Site, bool>,
}

pub struct Binding {
    local: LocalId,
    value: Node,
    outer: Option<Rc<Binding>>,
}

/// What the names in a term stand for.
#[derive(Clone)]
pub struct Env {
    pub locals: Option<Rc<Binding>>,
    pub me: Node,
    pub here: Node,
    pub rule: Node,
    /// The rule whose ban is being worked out, which `can` leaves out.
    pub asker: Node,
    /// Who would make the move that `can` asks about, where that is not `me`.
    pub mover: Option<Node>,
    /// What `previous` calls in a procedure, and the hook that it steps out of meanwhile.
    pub previous: Option<(FunctionKey, Site)>,
}

impl Env {
    /// What a def takes from its caller besides its arguments.
    pub const CONTEXT: [Type; 4] = [
        Type::PLAYER,
        Type::CELL,
        Type::One(Sort::Rule),
        Type::One(Sort::Rule),
    ];

    pub fn outside(lowerer: &Lowerer) -> Env {
        Env {
            locals: None,
            me: load(lowerer.plan.slots.me),
            here: word(NONE),
            rule: word(NONE),
            asker: word(NONE),
            mover: None,
            previous: None,
        }
    }

    pub fn with(&self, local: LocalId, value: &Node) -> Env {
        Env {
            locals: Some(Rc::new(Binding {
                local,
                value: value.clone(),
                outer: self.locals.clone(),
            })),
            ..self.clone()
        }
    }

    pub fn with_all<'n>(
        &self,
        locals: impl IntoIterator<Item = LocalId>,
        values: impl IntoIterator<Item = &'n Node>,
    ) -> Env {
        locals
            .into_iter()
            .zip(values)
            .fold(self.clone(), |env, (local, value)| env.with(local, value))
    }

    pub fn as_seat(&self, me: &Node) -> Env {
        Env {
            me: me.clone(),
            ..self.clone()
        }
    }

    pub fn in_rule(&self, rule: Option<RuleId>) -> Env {
        Env {
            rule: rule.map_or(self.rule.clone(), |rule| word(rule.word())),
            ..self.clone()
        }
    }

    pub fn get(&self, local: LocalId) -> Option<&Node> {
        let mut bindings =
            std::iter::successors(self.locals.as_deref(), |binding| binding.outer.as_deref());
        bindings
            .find(|binding| binding.local == local)
            .map(|binding| &binding.value)
    }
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
            waiting: Vec::new(),
            nesting: 0,
            suspends: rules.set_sorts.contains(&Sort::Rule),
            timing: Timing::default(),
            notes: Vec::new(),
            note_ids: HashMap::new(),
            attacks: Vec::new(),
            from_fen: nothing(),
            impossible: HashMap::new(),
        }
    }

    /// One that only folds constants, for answers that must not depend on the optimiser.
    pub fn unoptimised(rules: &'a Rules, plan: &'a Plan) -> Lowerer<'a> {
        Lowerer::new(
            rules,
            plan,
            Mode {
                unoptimised: true,
                ..Mode::default()
            },
            None,
        )
    }

    /// Works a value out once, for `body` to use as often as it likes.
    pub fn pinned(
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

    /// The same for several terms, in order.
    pub fn pinned_terms(
        &mut self,
        terms: &[Term],
        env: &Env,
        body: impl FnOnce(&mut Self, &[Node]) -> Node,
    ) -> Node {
        let values = self.terms(terms, env);
        let names: Vec<_> = terms
            .iter()
            .map(|term| self.builder.fresh(term.ty))
            .collect();
        let stand_ins: Vec<_> = names
            .iter()
            .zip(&values)
            .map(|(&name, value)| {
                if value.is_atom() {
                    value.clone()
                } else {
                    var(name)
                }
            })
            .collect();
        let body = body(self, &stand_ins);
        names
            .iter()
            .zip(&values)
            .rev()
            .fold(body, |body, (&name, value)| {
                self.builder.op(NodeKind::Let(name), [value, &body])
            })
    }

    pub fn terms(&mut self, terms: &[Term], env: &Env) -> Vec<Node> {
        terms.iter().map(|term| self.term(term, env)).collect()
    }

    pub fn condition(&mut self, guard: &Option<Term>, env: &Env) -> Node {
        guard
            .as_ref()
            .map_or(truth(true), |guard| self.term(guard, env))
    }

    pub fn located(&self, site: Site, node: &Node) -> Node {
        self.builder.op(NodeKind::At(site), [node])
    }

    pub fn term(&mut self, term: &Term, env: &Env) -> Node {
        match &*term.kind {
            TermKind::Word(value) => word(*value),
            TermKind::Blank => default_value(term.ty),
            TermKind::Every => self.builder.every(term.ty.sort()),
            TermKind::Card(faces) => word(
                self.plan
                    .components
                    .cards
                    .iter()
                    .position(|card| card.faces == *faces)
                    .map_or(NONE, |card| card as Word),
            ),
            // Before they are settled, they stand for something that is not a constant.
            TermKind::Pack(pack) => self
                .plan
                .packs
                .get(*pack)
                .map_or(load(self.plan.slots.empty), |&cards| set(cards)),
            TermKind::Option(id) => self
                .plan
                .options
                .get(id.index())
                .map_or(load(self.plan.slots.phase), |&value| word(value)),
            TermKind::Local(local) => env
                .get(*local)
                .cloned()
                .unwrap_or_else(|| default_value(term.ty)),
            TermKind::Me => env.me.clone(),
            TermKind::Here => env.here.clone(),
            TermKind::ThisRule => env.rule.clone(),
            TermKind::Store(id, keys) => {
                self.pinned_terms(keys, env, |it, keys| it.read_guarded(*id, keys))
            }
            TermKind::Face(id, card) => {
                let card = self.term(card, env);
                self.face(*id, &card)
            }
            TermKind::Call(id, arguments) => {
                let arguments = self.terms(arguments, env);
                self.call_def(*id, arguments, env)
            }
            TermKind::Builtin(builtin, arguments) => {
                self.builtin(*builtin, arguments, term.ty, env)
            }
            TermKind::If(condition, then, otherwise) => {
                let condition = self.term(condition, env);
                if let Some(holds) = condition.word() {
                    return self.term(if holds == 0 { otherwise } else { then }, env);
                }
                let [then, otherwise] = [then, otherwise].map(|part| self.term(part, env));
                self.builder.if_else(&condition, &then, &otherwise)
            }
            TermKind::Let(local, value, body) => {
                let node = self.term(value, env);
                self.pinned(&node, value.ty, |it, value| {
                    it.term(body, &env.with(*local, value))
                })
            }
            TermKind::Fold {
                fold,
                each,
                guard,
                value,
            } => {
                let (member, source, inner) = self.each(each, env);
                let (guard, result) = (self.condition(guard, &inner), self.term(value, &inner));
                if *fold == Fold::First && default_value(term.ty) != word(NONE) {
                    let all = self
                        .builder
                        .fold_of(Fold::Gather, member, &source, &guard, &result);
                    return self
                        .builder
                        .routine(Routine::Nth, [&all, &word(1), &word(0)]);
                }
                self.builder
                    .fold_of(*fold, member, &source, &guard, &result)
            }
            TermKind::Text(template, holes) if holes.is_empty() => {
                word(Heap::plain_text(*template))
            }
            TermKind::Text(template, holes) => {
                let values = [vec![word(template.word())], self.terms(holes, env)].concat();
                self.list(&values)
            }
            TermKind::Choose {
                player,
                secretly,
                prompt,
                options,
            } => {
                let [player, prompt, offered] =
                    [player, prompt, options].map(|part| self.term(part, env));
                let offered = self.distinct(&offered, options.ty);
                self.ask(&player, &prompt, &offered, options.ty, *secretly)
            }
            TermKind::Can(player, actions) => {
                let player = self.term(player, env);
                self.pinned(&player, Type::PLAYER, |it, player| {
                    it.can(player, actions, env)
                })
            }
            TermKind::Afterwards(action, value) => self.afterwards(*action, value, env),
            TermKind::Changed(id) => truth(self.rules.changed[*id]),
            TermKind::Repeats(id) => load(self.plan.repeats[*id].0),
            TermKind::SeenFrom(player, value) => {
                let player = self.term(player, env);
                self.pinned(&player, Type::PLAYER, |it, player| {
                    it.term(value, &env.as_seat(player))
                })
            }
        }
    }

    pub fn list(&self, values: &[Node]) -> Node {
        let append =
            |list: Node, value: &Node| self.builder.routine(Routine::Append, [&list, value]);
        let chunks: Vec<_> = values
            .chunks(16)
            .map(|chunk| chunk.iter().fold(word(Heap::EMPTY_LIST), append))
            .collect();
        self.builder
            .join(&chunks, word(Heap::EMPTY_LIST), |b, front, back| {
                b.routine(Routine::Join, [front, back])
            })
    }

    /// A loop's variable and source, and the names inside it.
    pub fn each(&mut self, each: &Iteration, env: &Env) -> (Var, Node, Env) {
        let mut source = self.term(&each.source, env);
        if let Some(first) = &each.first {
            source = Node::new(NodeKind::StartingWith, vec![source, self.term(first, env)]);
        } else if self.mode.renumbered && each.source.ty == Type::PLAYERS {
            source = Node::new(NodeKind::StartingWith, vec![source, word(1)]);
        }
        let member = self.builder.fresh(Type::One(each.source.ty.sort()));
        (member, source, env.with(each.local, &var(member)))
    }

    /// Nobody is asked when there is nobody, or nothing to pick.
    fn ask(&self, player: &Node, prompt: &Node, options: &Node, ty: Type, secret: bool) -> Node {
        let b = &self.builder;
        b.let_in(player, Type::PLAYER, |player| {
            b.let_in(options, ty, |options| {
                let some = if ty.is_set() {
                    b.any(options)
                } else {
                    b.not(&b.equal(options, &word(Heap::EMPTY_LIST)))
                };
                let asked = b.op(NodeKind::Ask { ty, secret }, [player, prompt, options]);
                b.if_else(
                    &b.and(&b.not(&b.is_none(player)), &some),
                    &asked,
                    &default_value(Type::One(ty.sort())),
                )
            })
        })
    }

    pub fn call_def(&mut self, id: DefId, arguments: Vec<Node>, env: &Env) -> Node {
        let context = [&env.me, &env.here, &env.rule, &env.asker].map(Node::clone);
        self.call(
            FunctionKey::Def(id),
            arguments.into_iter().chain(context).collect(),
        )
    }

    pub fn def_body(&mut self, id: DefId, given: &[Node]) -> Node {
        let def = &self.rules.defs[id.index()];
        let (arguments, context) = given.split_at(def.parameters.len());
        let [me, here, rule, asker] = [0, 1, 2, 3].map(|at| context[at].clone());
        let caller = Env {
            me,
            here,
            rule,
            asker,
            ..Env::outside(self)
        };
        let env = caller
            .in_rule(def.site.rule)
            .with_all(def.parameters.iter().map(|it| it.local), arguments);
        let applies = def.replaces.as_ref().map_or(truth(true), |(_, guard)| {
            self.applies(def.site, guard, &env)
        });
        // What can never be reached is not lowered, so that it cannot make its callers look recursive.
        let mut body = if applies.word() == Some(0) {
            default_value(def.body.ty)
        } else {
            self.term(&def.body, &env)
        };
        if let Some((older, _)) = &def.replaces
            && (applies.word() != Some(1) || self.is_gauged(def.site))
        {
            let older = self.call_def(*older, arguments.to_vec(), &caller);
            if self.is_gauged(def.site) {
                let differs = self
                    .builder
                    .not(&self.builder.alike(&body, &older, def.body.ty));
                self.judge_possible(def.site, &self.builder.and(&applies, &differs));
            }
            body = self.builder.if_else(&applies, &body, &older);
        }
        let table = given
            .iter()
            .filter(|_| body.size > 4)
            .find_map(|parameter| match parameter.kind {
                NodeKind::Var(name) => Some(
                    self.builder
                        .table(self.builder.tabulate(&body, name)?, parameter),
                ),
                _ => None,
            });
        table.unwrap_or_else(|| self.located(def.site, &body))
    }

    /// Whether a part of a rule is not suspended.
    pub fn in_force(&mut self, site: Site) -> Node {
        match site.rule {
            Some(rule) if self.suspends && self.rules.can_suspend(site) => {
                let suspended = self.read(self.rules.core.suspended, &[]);
                self.builder
                    .not(&self.builder.contains(&suspended, &word(rule.word())))
            }
            _ => truth(true),
        }
    }

    /// Whether a part of a rule is not suspended, and its guard holds.
    pub fn applies(&mut self, site: Site, guard: &Option<Term>, env: &Env) -> Node {
        let holds = self.condition(guard, env);
        let in_force = self.in_force(site);
        self.builder.and(&in_force, &holds)
    }
}
