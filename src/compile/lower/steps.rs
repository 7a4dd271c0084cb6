//! Steps to the core form.

use super::{Env, Lowerer};
use crate::compile::ir::{Bank, Form, Node, nothing, truth, var, word};
use crate::compile::{Note, Purpose};
use crate::model::{NONE, Site, Sort, Type};
use crate::types::{Does, Effect, Step, Target, Term};
use crate::vm::Routine;

impl Lowerer<'_> {
    pub fn steps(&mut self, steps: &[Step], env: &Env) -> Node {
        // Each `let` opens a stretch that runs to the end of the block.
        let mut env = env.clone();
        let mut stretches = Vec::new();
        let mut done = Vec::new();
        for Step { site, does } in steps {
            if let Does::Let(local, term) = does {
                let (name, value) = (self.b.fresh(term.ty), self.term(term, &env));
                let value = self.located(*site, &value);
                let is_plain = value.is_constant() || matches!(value.form, Form::Var(_));
                env = env.with(*local, &if is_plain { value.clone() } else { var(name) });
                stretches.extend((!is_plain).then(|| (std::mem::take(&mut done), name, value)));
            } else {
                let step = self.step(*site, does, &env);
                done.push(self.located(*site, &step));
            }
        }
        stretches.into_iter().rev().fold(
            self.b.sequence(done),
            |rest, (mut before, name, value)| {
                // What does not use the name stands outside it, which keeps long blocks shallow.
                let mut inside = if rest.form == Form::Sequence {
                    rest.parts.clone()
                } else {
                    vec![rest]
                };
                let outside = inside.split_off(
                    inside
                        .iter()
                        .rposition(|step| step.mentions(name))
                        .map_or(0, |last| last + 1),
                );
                before.push(
                    self.b
                        .op(Form::Let(name), [&value, &self.b.sequence(inside)]),
                );
                self.b.sequence(before.into_iter().chain(outside))
            },
        )
    }

    fn step(&mut self, site: Site, does: &Does, env: &Env) -> Node {
        match does {
            Does::Let(..) => nothing(),
            Does::If(condition, then, otherwise) => {
                let holds = self.term(condition, env);
                let holds = if self.is_gauged(site) {
                    self.gated(site, holds)
                } else {
                    holds
                };
                let parts = [holds, self.steps(then, env), self.steps(otherwise, env)];
                self.b.make(Form::If, parts.into())
            }
            Does::For(each, body) => {
                let (member, source, inner) = self.each(each, env);
                let has_guard = body.first().is_some_and(|step| step.site == site);
                let body = self.steps(body, &inner);
                if self.is_gauged(site) && !has_guard {
                    let is_set = source.bank == Bank::Set && source.form != Form::StartingWith;
                    self.judge_possible(
                        site,
                        &if is_set {
                            self.b.any(&source)
                        } else {
                            truth(true)
                        },
                    );
                }
                self.b.op(Form::For(member), [&source, &body])
            }
            Does::While(condition, body) => {
                let parts = [self.term(condition, env), self.steps(body, env)];
                self.b.make(Form::While, parts.into())
            }
            Does::Set(target, value) => self.assign(site, target, value, env),
            Does::Call(id, arguments) => {
                let arguments = self.terms(arguments, env);
                self.call_procedure(*id, arguments)
            }
            Does::Previous(arguments) => self.previous(arguments, env),
            Does::Effect(effect, terms) => self.pinned_terms(terms, env, |it, values| {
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
                let audience = it.zone_audience(&it.b.at(slots.card_zone, &card));
                let note = it.note(Note::FaceChanged(*id), &[&card, new, &audience]);
                it.b.sequence([
                    it.b.op(Form::Store(it.plan.faces[id.index()]), [&card, new]),
                    note,
                ])
            }),
            Target::Kind(piece) | Target::Owner(piece) => self.pinned(&new, value.ty, |it, new| {
                let piece = it.term(piece, env);
                let [cell, kind, owner] = [slots.cell_of, slots.kind_of, slots.owner_of]
                    .map(|array| it.b.at(array, &piece));
                let (routine, after) = match target {
                    Target::Kind(_) => (Routine::SetKind, [new, &owner]),
                    _ => (Routine::SetOwner, [&kind, new]),
                };
                let audience = it.piece_audience(&piece);
                let note = it.note(
                    Note::PieceChanged,
                    &[&cell, &kind, &owner, after[0], after[1], &audience],
                );
                it.b.sequence([note, it.b.routine(routine, [&piece, new])])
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
            let value = it.b.with(new_turn, Type::PLAYER, |new_turn| {
                it.b.sequence([recall, new_turn.clone()])
            });
            it.b.sequence([forget, value])
        })
    }

    fn piece_audience(&mut self, piece: &Node) -> Node {
        let slots = self.plan.slots;
        let in_zone = self.zone_audience(&self.b.at(slots.piece_zone, piece));
        self.b.choose(
            &self.b.is_none(&self.b.at(slots.cell_of, piece)),
            &in_zone,
            &self.b.every(Sort::Player),
        )
    }

    fn effect(&mut self, site: Site, effect: Effect, terms: &[Term], values: &[Node]) -> Node {
        let place = terms.last().map(|term| term.ty).zip(values.last());
        match effect {
            Effect::Put => self.put(terms[0].ty, &values[0], place),
            Effect::Remove => self.put(terms[0].ty, &values[0], None),
            Effect::Make => {
                let piece = self.b.routine(Routine::Make, [&values[0], &values[1]]);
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
                    it.b.sequence(steps)
                })
            }
            Effect::Shuffle => {
                let note = self.note(Note::Shuffled, &[&values[0]]);
                self.b
                    .sequence([self.b.routine(Routine::Shuffle, [&values[0]]), note])
            }
            Effect::Announce => self.note(Note::Announced, &[&values[0], &values[1]]),
            Effect::Warn if self.mode.warns => self.note(Note::Warned(site), &[&values[0]]),
            Effect::Warn => nothing(),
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
            (Type::PIECE, Some((Type::CELL, _))) => self.b.op(Form::PutOnCell, [thing, cell]),
            (Type::PIECE, Some(_)) => self.b.op(Form::PutPiece, [thing, zone]),
            (Type::PIECE, None) => self.b.routine(Routine::RemovePiece, [thing]),
            (_, Some(_)) => self.b.op(Form::PutCard, [thing, zone]),
            (_, None) => self.b.routine(Routine::RemoveCard, [thing]),
        };
        if self.mode.purpose < Purpose::Telling {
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
            .map(|array| self.b.at(array, thing));
            let leaving = self.piece_audience(thing);
            let audience = self.b.choose(
                &self.b.is_none(cell),
                &self.b.union(&leaving, &arriving),
                &self.b.every(Sort::Player),
            );
            self.note(
                Note::PieceMoved,
                &[&kind, &owner, &from_cell, &from_zone, cell, zone, &audience],
            )
        } else {
            let from = self.b.at(slots.card_zone, thing);
            let leaving = self.zone_audience(&from);
            self.note(
                Note::CardMoved,
                &[thing, &from, zone, &self.b.union(&leaving, &arriving)],
            )
        };
        let absent = self.b.or(
            &self.b.is_none(thing),
            &place.map_or(truth(false), |(_, place)| self.b.is_none(place)),
        );
        self.b
            .when(&self.b.not(&absent), &self.b.sequence([note, done]))
    }
}
