//! Lowers terms, the expressions of the typed rules.

use super::{Env, Lowerer};
use crate::compile::ir::{Node, NodeKind, Var, default_value, load, set, truth, var, word};
use crate::model::{EnumId, NONE, Sort, TemplateId, Type, Word, limits};
use crate::types::{Fold, Iteration, LocalId, OptionId, Term, TermKind};
use crate::vm::{Heap, Routine};

/// A list is made by appending this many values at a time, and joining the pieces in a balanced
/// tree, so that a long list stays shallow.
const LIST_CHUNK: usize = 16;

/// The `for x in source` of a loop, a fold, a `when` or a `show`, once it is lowered.
pub struct LoweredIteration {
    /// The variable that holds each member in turn.
    pub member: Var,
    pub source: Node,
    /// The environment inside the loop, in which the loop's local stands for `member`.
    pub env: Env,
}

impl Lowerer<'_> {
    /// The node that gives a term's value.
    pub fn term(&mut self, term: &Term, env: &Env) -> Node {
        if self.is_too_large() {
            return default_value(term.ty);
        }
        let node = match self.branch_at(term) {
            Some(span) => self.noted_branch(span, term, env),
            None => self.term_by_kind(term, env),
        };
        // A tree that uses one node many times is quick to make, however long it would take to
        // walk.
        if node.size > limits::OPERATIONS {
            self.count_operations(&node);
            return default_value(term.ty);
        }
        node
    }

    pub(super) fn term_by_kind(&mut self, term: &Term, env: &Env) -> Node {
        match &*term.kind {
            TermKind::Word(value) => word(*value),
            TermKind::Blank => default_value(term.ty),
            TermKind::Every if term.ty.sort() == Sort::Rule => {
                self.without_unknown_rules(self.builder.every(Sort::Rule))
            }
            TermKind::Every => self.builder.every(term.ty.sort()),
            TermKind::Card(faces) => self.card_term(faces),
            TermKind::Pack(pack) => self.pack_term(*pack),
            TermKind::Option(id) => self.option_term(*id),
            TermKind::Changed(id) => truth(self.rules.changed[*id]),
            TermKind::Text(template, holes) => self.text_term(*template, holes, env),

            TermKind::Local(local) => local_term(*local, term.ty, env),
            TermKind::Me => env.me.clone(),
            TermKind::Here => env.here.clone(),
            TermKind::ThisRule => env.rule.clone(),

            TermKind::Store(id, keys) => {
                self.let_terms_in(keys, env, |lowerer, keys| lowerer.read_guarded(*id, keys))
            }
            TermKind::Face(id, card) => {
                let card = self.term(card, env);
                self.face(*id, &card)
            }
            TermKind::Repeats(id) => {
                let (count, _salt) = self.plan.repeats[*id];
                self.guarded_if_board_is_hidden(load(count))
            }

            TermKind::Call(id, arguments) => {
                let arguments = self.terms(arguments, env);
                self.call_def(*id, arguments, env)
            }
            TermKind::Builtin(builtin, arguments) => {
                self.builtin(*builtin, arguments, term.ty, env)
            }

            TermKind::If(condition, then, otherwise) => {
                self.if_term(condition, then, otherwise, env)
            }
            TermKind::Let(local, value, body) => {
                let node = self.term(value, env);
                self.let_in(&node, value.ty, |lowerer, value| {
                    lowerer.term(body, &env.with(*local, value))
                })
            }
            TermKind::Fold {
                fold,
                each,
                guard,
                value,
            } => self.fold_term(*fold, each, guard, value, term.ty, env),
            TermKind::SeenFrom(player, value) => {
                let player = self.term(player, env);
                self.let_in(&player, Type::PLAYER, |lowerer, player| {
                    lowerer.term(value, &env.as_seat(player))
                })
            }

            TermKind::Choose { .. } => self.question(term, env),
            TermKind::Can(player, actions) => {
                let player = self.term(player, env);
                self.let_in(&player, Type::PLAYER, |lowerer, player| {
                    lowerer.can(player, actions, env)
                })
            }
            TermKind::Afterwards(action, value) => self.afterwards(*action, value, env),
        }
    }

    /// Lowers several terms, in order.
    pub fn terms(&mut self, terms: &[Term], env: &Env) -> Vec<Node> {
        let mut nodes = Vec::with_capacity(terms.len());
        for term in terms {
            nodes.push(self.term(term, env));
        }
        nodes
    }

    /// Whether a guard holds. A guard that was left out always does.
    pub fn condition(&mut self, guard: &Option<Term>, env: &Env) -> Node {
        match guard {
            Some(guard) => self.term(guard, env),
            None => truth(true),
        }
    }

    /// Lowers the source of a loop, and gives the loop a fresh variable.
    pub fn iteration(&mut self, each: &Iteration, env: &Env) -> LoweredIteration {
        let mut source = self.term(&each.source, env);
        if let Some(first) = &each.first {
            let first = self.term(first, env);
            source = Node::new(NodeKind::StartingWith, vec![source, first]);
        } else if self.mode.renumbered && each.source.ty == Type::PLAYERS {
            let second_seat = word(1);
            source = Node::new(NodeKind::StartingWith, vec![source, second_seat]);
        }

        let member = self.builder.fresh(Type::One(each.source.ty.sort()));
        let env = env.with(each.local, &var(member));
        LoweredIteration {
            member,
            source,
            env,
        }
    }

    /// The list of some values.
    pub fn list(&self, values: &[Node]) -> Node {
        let empty = word(Heap::EMPTY_LIST);
        let mut chunks = Vec::new();
        for chunk in values.chunks(LIST_CHUNK) {
            chunks.push(self.builder.append_all(&empty, chunk));
        }
        self.builder.join(&chunks, empty, |builder, front, back| {
            builder.routine(Routine::Join, [front, back])
        })
    }

    /// The first card with these faces, which is absent if the game has no such card.
    fn card_term(&self, faces: &[(EnumId, Word)]) -> Node {
        let cards = &self.plan.components.cards;
        match cards.iter().position(|card| card.faces == faces) {
            Some(card) => word(card as Word),
            None => word(NONE),
        }
    }

    /// The cards of a pack. While the plan is being made, a pack that is not settled yet stands
    /// for a set that is not a constant, so that the plan refuses whatever depends on it.
    fn pack_term(&self, pack: usize) -> Node {
        match self.plan.packs.get(pack) {
            Some(&cards) => set(cards),
            None => load(self.plan.slots.empty),
        }
    }

    /// The value of an option. While the plan is being made, an option that is not settled yet
    /// stands for a word that is not a constant, so that the plan refuses whatever depends on it.
    fn option_term(&self, id: OptionId) -> Node {
        match self.plan.options.get(id.index()) {
            Some(&value) => word(value),
            None => load(self.plan.slots.phase),
        }
    }

    /// A text with holes is a list: its template, then the value for each hole.
    fn text_term(&mut self, template: TemplateId, holes: &[Term], env: &Env) -> Node {
        if holes.is_empty() {
            return word(Heap::plain_text(template));
        }
        let mut values = vec![word(template.word())];
        values.extend(self.terms(holes, env));
        self.list(&values)
    }

    fn if_term(&mut self, condition: &Term, then: &Term, otherwise: &Term, env: &Env) -> Node {
        let condition = self.term(condition, env);
        // An arm that can never be reached is not lowered, so it cannot make a def look recursive.
        if let Some(holds) = condition.word() {
            let taken = if holds == 0 { otherwise } else { then };
            return self.term(taken, env);
        }

        let then = self.term(then, env);
        let otherwise = self.term(otherwise, env);
        self.builder.if_else(&condition, &then, &otherwise)
    }

    fn fold_term(
        &mut self,
        fold: Fold,
        each: &Iteration,
        guard: &Option<Term>,
        value: &Term,
        result_type: Type,
        env: &Env,
    ) -> Node {
        let LoweredIteration {
            member,
            source,
            env,
        } = self.iteration(each, env);
        let guard = self.condition(guard, &env);
        let value = self.term(value, &env);

        // `Fold::First` gives none if it finds nothing, where a number or a truth must be 0.
        let builder = &self.builder;
        if fold == Fold::First && default_value(result_type).word() != Some(NONE) {
            let all = builder.fold_of(Fold::Gather, member, &source, &guard, &value);
            return builder.routine(Routine::Nth, [&all, &word(1), &word(0)]);
        }
        builder.fold_of(fold, member, &source, &guard, &value)
    }
}

/// The value of a local.
///
/// No rules can leave a local unbound: the checker lets a term use only the parameters, keys, loop
/// variables and `let`s that are in scope, and whoever lowers the term must bind each of those. If
/// the compiler fails to, a release build goes on with a blank sooner than stop a game.
fn local_term(local: LocalId, ty: Type, env: &Env) -> Node {
    let Some(value) = env.get(local) else {
        debug_assert!(false, "{local:?} is in scope, so it should have been bound");
        return default_value(ty);
    };
    value
}
