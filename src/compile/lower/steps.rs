//! Steps to the core form.

use super::{Env, Lowerer};
use crate::compile::ir::{Bank, Node, NodeKind, nothing, truth, var, word};
use crate::compile::{Note, Purpose};
use crate::model::{NONE, Site, Sort, Type};
use crate::types::{Primitive, Step, StepKind, Target, Term};
use crate::vm::Routine;

impl Lowerer<'_> {
    pub fn steps(&mut self, steps: &[Step], env: &Env) -> Node {
        // Each `let` opens a stretch that runs to the end of the block.
        let mut env = env.clone();
        let mut stretches = Vec::new();
        let mut done = Vec::new();
        for Step { site, kind: does } in steps {
            if let StepKind::Let(local, term) = does {
                let (name, value) = (self.builder.fresh(term.ty), self.term(term, &env));
                let value = self.located(*site, &value);
                let is_plain = value.is_constant() || matches!(value.kind, NodeKind::Var(_));
                env = env.with(*local, &if is_plain { value.clone() } else { var(name) });
                stretches.extend((!is_plain).then(|| (std::mem::take(&mut done), name, value)));
            } else {
                let step = self.step(*site, does, &env);
                done.push(self.located(*site, &step));
            }
        }
        stretches.into_iter().rev().fold(
            self.builder.sequence(done),
            |rest, (mut before, name, value)| {
                // What does not use the name stands outside it, which keeps long blocks shallow.
                let mut inside = if rest.kind == NodeKind::Sequence {
                    rest.children.clone()
                } else {
                    vec![rest]
                };
                let outside = inside.split_off(
                    inside
                        .iter()
                        .rposition(|step| step.mentions(name))
                        .map_or(0, |last| last + 1),
                );
                before.push(self.builder.op(
                    NodeKind::Let(name),
                    [&value, &self.builder.sequence(inside)],
                ));
                self.builder.sequence(before.into_iter().chain(outside))
            },
        )
    }

    fn step(&mut self, site: Site, does: &StepKind, env: &Env) -> Node {
        match does {
            StepKind::Let(..) => nothing(),
            StepKind::If(condition, then, otherwise) => {
                let holds = self.term(condition, env);
                let holds = if self.is_gauged(site) {
                    self.gated(site, holds)
                } else {
                    holds
                };
                let parts = [holds, self.steps(then, env), self.steps(otherwise, env)];
                self.builder.make(NodeKind::If, parts.into())
            }
            StepKind::For(each, body) => {
                let (member, source, inner) = self.each(each, env);
                let has_guard = body.first().is_some_and(|step| step.site == site);
                let body = self.steps(body, &inner);
                if self.is_gauged(site) && !has_guard {
                    let is_set = source.bank == Bank::Set && source.kind != NodeKind::StartingWith;
                    self.judge_possible(
                        site,
                        &if is_set {
                            self.builder.any(&source)
                        } else {
                            truth(true)
                        },
                    );
                }
                self.builder.op(NodeKind::For(member), [&source, &body])
            }
            StepKind::While(condition, body) => {
                let parts = [self.term(condition, env), self.steps(body, env)];
                self.builder.make(NodeKind::While, parts.into())
            }
            StepKind::Set(target, value) => self.assign(site, target, value, env),
            StepKind::Call(id, arguments) => {
                let arguments = self.terms(arguments, env);
                self.call_procedure(*id, arguments)
            }
            StepKind::Previous(arguments) => self.previous(arguments, env),
            StepKind::Effect(effect, terms) => self.pinned_terms(terms, env, |it, values| {
                it.effect(site, *effect, terms, values)
            }),
        }
    }

    fn assign(&mut self, site: Site, target: &Target, value: &Term, env: &Env) -> Node {
        let slots = self.plan.slots;
        let mut new = self.term(value, env);
        if self.timing.whens_look_back
            && matches!(target, Target::Var(id, _) if *id == self.rules.core.turn)
        {
            new = self.counted_from_turn(&new);
        }
        match target {
            Target::Var(id, keys) => {
                let keys = self.terms(keys, env);
                self.write_noted(site, *id, &keys, &new)
            }
            Target::Face(id, card) => self.pinned(&new, value.ty, |it, new| {
                let card = it.term(card, env);
                let audience = it.zone_audience(&it.builder.load_at(slots.card_zone, &card));
                let note = it.note(Note::FaceChanged(*id), &[&card, new, &audience]);
                it.builder.sequence([
                    it.builder
                        .op(NodeKind::Store(it.plan.faces[id.index()]), [&card, new]),
                    note,
                ])
            }),
            Target::Kind(piece) | Target::Owner(piece) => self.pinned(&new, value.ty, |it, new| {
                let piece = it.term(piece, env);
                let [cell, kind, owner] = [slots.cell_of, slots.kind_of, slots.owner_of]
                    .map(|array| it.builder.load_at(array, &piece));
                let (routine, after) = match target {
                    Target::Kind(_) => (Routine::SetKind, [new, &owner]),
                    _ => (Routine::SetOwner, [&kind, new]),
                };
                let audience = it.piece_audience(&piece);
                let note = it.note(
                    Note::PieceChanged,
                    &[&cell, &kind, &owner, after[0], after[1], &audience],
                );
                it.builder
                    .sequence([note, it.builder.routine(routine, [&piece, new])])
            }),
        }
    }

    /// `turn = next_player` passes the turn on from whoever has it, even in a `when`.
    fn counted_from_turn(&mut self, new_turn: &Node) -> Node {
        let id = self.rules.core.just_moved;
        let just_moved = self.read(id, &[]);
        self.pinned(&just_moved, Type::PLAYER, |it, just_moved| {
            let forget = it.write(id, &[], &word(NONE));
            let recall = it.write(id, &[], just_moved);
            let value = it.builder.let_in(new_turn, Type::PLAYER, |new_turn| {
                it.builder.sequence([recall, new_turn.clone()])
            });
            it.builder.sequence([forget, value])
        })
    }

    fn piece_audience(&mut self, piece: &Node) -> Node {
        let slots = self.plan.slots;
        let in_zone = self.zone_audience(&self.builder.load_at(slots.piece_zone, piece));
        self.builder.if_else(
            &self
                .builder
                .is_none(&self.builder.load_at(slots.cell_of, piece)),
            &in_zone,
            &self.builder.every(Sort::Player),
        )
    }

    fn effect(&mut self, site: Site, effect: Primitive, terms: &[Term], values: &[Node]) -> Node {
        let place = terms.last().map(|term| term.ty).zip(values.last());
        match effect {
            Primitive::Put => self.put(terms[0].ty, &values[0], place),
            Primitive::Remove => self.put(terms[0].ty, &values[0], None),
            Primitive::Make => {
                let piece = self
                    .builder
                    .routine(Routine::Make, [&values[0], &values[1]]);
                self.pinned(&piece, Type::PIECE, |it, piece| {
                    let mut steps = vec![it.put(Type::PIECE, piece, place)];
                    let rules = it.rules;
                    steps.extend(
                        rules
                            .start_order
                            .all()
                            .into_iter()
                            .map(|id| it.restart(id, Some(piece))),
                    );
                    it.builder.sequence(steps)
                })
            }
            Primitive::Shuffle => {
                let note = self.note(Note::Shuffled, &[&values[0]]);
                self.builder
                    .sequence([self.builder.routine(Routine::Shuffle, [&values[0]]), note])
            }
            Primitive::Announce => self.note(Note::Announced, &[&values[0], &values[1]]),
            Primitive::Warn if self.mode.warns => self.note(Note::Warned(site), &[&values[0]]),
            Primitive::Warn => nothing(),
        }
    }

    /// With no place, the thing leaves the game.
    fn put(&mut self, ty: Type, thing: &Node, place: Option<(Type, &Node)>) -> Node {
        let (slots, none) = (self.plan.slots, word(NONE));
        let (cell, zone) = match place {
            Some((Type::CELL, cell)) => (cell, &none),
            Some((_, zone)) => (&none, zone),
            None => (&none, &none),
        };
        let done = match (ty, place) {
            (Type::PIECE, Some((Type::CELL, _))) => {
                self.builder.op(NodeKind::PutOnCell, [thing, cell])
            }
            (Type::PIECE, Some(_)) => self.builder.op(NodeKind::PutPiece, [thing, zone]),
            (Type::PIECE, None) => self.builder.routine(Routine::RemovePiece, [thing]),
            (_, Some(_)) => self.builder.op(NodeKind::PutCard, [thing, zone]),
            (_, None) => self.builder.routine(Routine::RemoveCard, [thing]),
        };
        if self.mode.purpose < Purpose::Tracing {
            return done;
        }
        let arriving = self.zone_audience(zone);
        let note = if ty == Type::PIECE {
            let [kind, owner, from_cell, from_zone] = [
                slots.kind_of,
                slots.owner_of,
                slots.cell_of,
                slots.piece_zone,
            ]
            .map(|array| self.builder.load_at(array, thing));
            let leaving = self.piece_audience(thing);
            let audience = self.builder.if_else(
                &self.builder.is_none(cell),
                &self.builder.union(&leaving, &arriving),
                &self.builder.every(Sort::Player),
            );
            self.note(
                Note::PieceMoved,
                &[&kind, &owner, &from_cell, &from_zone, cell, zone, &audience],
            )
        } else {
            let from = self.builder.load_at(slots.card_zone, thing);
            let leaving = self.zone_audience(&from);
            self.note(
                Note::CardMoved,
                &[thing, &from, zone, &self.builder.union(&leaving, &arriving)],
            )
        };
        let absent = self.builder.or(
            &self.builder.is_none(thing),
            &place.map_or(truth(false), |(_, place)| self.builder.is_none(place)),
        );
        self.builder.when(
            &self.builder.not(&absent),
            &self.builder.sequence([note, done]),
        )
    }
}
