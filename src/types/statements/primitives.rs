//! The things that the engine itself can do: `put`, `remove`, `make`, `shuffle`, `announce` and
//! `warn`.
//!
//! A primitive moves one thing at a time, so `put(me.hand, stock)` becomes a loop.

use crate::model::{Item, NOBODY, Problem, Site, Sort, Span, Type};
use crate::syntax::{Argument, Expression, ExpressionKind, Name};
use crate::types::checker::{Checked, Checker};
use crate::types::expressions::{element_sort, take_one_of_each, wrong_argument_count};
use crate::types::{Primitive, Step, StepKind, Term, TermKind};

/// A cell or a zone that something is put or made in.
struct CheckedPlace {
    term: Term,
    /// What can go there.
    holds: Item,
}

impl Checker<'_> {
    /// Checks a call of a primitive. Arguments go by their order, whatever labels they have.
    pub fn primitive_call(
        &mut self,
        primitive: Primitive,
        name: &Name,
        arguments: &[Argument],
        site: Site,
    ) -> Checked<Vec<StepKind>> {
        let values: Vec<&Expression> = arguments.iter().map(|argument| &argument.value).collect();
        match (primitive, &values[..]) {
            (Primitive::Put, [things, place]) => self.put_statement(things, place, site),
            (Primitive::Remove, [things]) => {
                let things = self.things_to_move(things, None)?;
                Ok(self.move_one_by_one(Primitive::Remove, things, None, site))
            }
            (Primitive::Make, [kind, owner, place]) => {
                self.make_statement(kind, owner, place, site)
            }
            (Primitive::Shuffle, [zone]) => self.shuffle_statement(name.span, zone),
            (Primitive::Announce | Primitive::Narrate, [text]) => {
                self.telling(primitive, text, Term::every(Sort::Player))
            }
            (Primitive::Announce | Primitive::Narrate, [text, audience]) => {
                let audience = self.check(audience, Type::PLAYERS)?;
                self.telling(primitive, text, audience)
            }
            (Primitive::Warn, [text]) => {
                let text = self.check(text, Type::TEXT)?;
                Ok(vec![StepKind::Effect(Primitive::Warn, vec![text])])
            }
            _ => Err(wrong_argument_count(name, values.len(), usage_of(primitive)).into()),
        }
    }

    fn put_statement(
        &mut self,
        things: &Expression,
        place: &Expression,
        site: Site,
    ) -> Checked<Vec<StepKind>> {
        let place = self.cell_or_zone(place)?;
        let has_room_for_one = place.term.ty == Type::CELL && !self.components.board.has_piles;
        let things = if has_room_for_one {
            self.check(things, Type::PIECE)?
        } else {
            self.things_to_move(things, Some(place.holds))?
        };
        Ok(self.move_one_by_one(Primitive::Put, things, Some(place.term), site))
    }

    /// Given several cells, it makes a piece on each.
    fn make_statement(
        &mut self,
        kind: &Expression,
        owner: &Expression,
        place: &Expression,
        site: Site,
    ) -> Checked<Vec<StepKind>> {
        self.makes_pieces = true;
        self.call_graph.note_piece_maker(self.frame.within);

        let mut places = self.infer(place, Some(Type::CELL))?;
        let are_several = matches!(places.ty, Type::Set(Sort::Cell) | Type::List(Sort::Cell));
        if !are_several {
            let destination = self.as_place(places, place.span)?;
            if destination.holds != Item::Piece {
                let message = "this zone holds cards, and only pieces can be made";
                return Err(Problem::at(place.span, message).into());
            }
            places = destination.term;
        }
        let mut kind_term = self.check(kind, Type::One(Sort::Kind))?;
        let mut owner_term = self.new_owner(owner)?;
        self.warn_if_none(&kind_term, kind.span, "the kind", "name a kind of piece");
        if !self.is_neutral_kind(&kind_term) {
            self.warn_if_no_owner(&owner_term, owner.span);
        }
        if !are_several {
            let arguments = vec![kind_term, owner_term, places];
            return Ok(vec![StepKind::Effect(Primitive::Make, arguments)]);
        }

        let mut steps = Vec::new();
        self.hoist_into_let(&mut kind_term, &mut steps);
        self.hoist_into_let(&mut owner_term, &mut steps);
        let each = self.loop_over(places);
        let kind = StepKind::Effect(Primitive::Make, vec![kind_term, owner_term, each.member()]);
        steps.push(StepKind::For(each, vec![Step { site, kind }]));
        Ok(steps)
    }

    fn is_neutral_kind(&self, kind: &Term) -> bool {
        let TermKind::Word(kind) = *kind.kind else {
            return false;
        };
        let kinds = &self.components.kinds;
        kinds.get(kind as usize).is_some_and(|kind| kind.is_neutral)
    }

    /// Checks the owner that a piece is given, which may be `nobody`.
    pub(super) fn new_owner(&mut self, owner: &Expression) -> Checked<Term> {
        let term = self.infer(owner, Some(Type::PLAYER))?;
        let is_named_nobody =
            matches!(&*owner.kind, ExpressionKind::Name(name) if name == "nobody");
        if is_named_nobody && term.ty == Type::PLAYERS {
            self.components.has_neutral_pieces = true;
            return Ok(Term::word(NOBODY, Sort::Player));
        }
        self.convert(term, Type::PLAYER, owner.span)
    }

    /// Checks `shuffle zone`, whose first word is written at `span`.
    fn shuffle_statement(&mut self, span: Span, zone: &Expression) -> Checked<Vec<StepKind>> {
        self.note_unforeseeable(span, "shuffle")?;
        let term = self.infer(zone, None)?;
        if !matches!(term.ty, Type::One(Sort::Zone(_))) {
            // A zone of pieces would do too, but the error names the usual case.
            let wanted = Type::One(Sort::Zone(Item::Card));
            return Err(self.mismatch(term.ty, wanted, zone.span).into());
        }
        Ok(vec![StepKind::Effect(Primitive::Shuffle, vec![term])])
    }

    fn telling(
        &mut self,
        primitive: Primitive,
        text: &Expression,
        audience: Term,
    ) -> Checked<Vec<StepKind>> {
        let text = self.check(text, Type::TEXT)?;
        let arguments = vec![text, audience];
        Ok(vec![StepKind::Effect(primitive, arguments)])
    }

    fn cell_or_zone(&mut self, expression: &Expression) -> Checked<CheckedPlace> {
        let term = self.infer(expression, Some(Type::CELL))?;
        self.as_place(term, expression.span)
    }

    fn as_place(&mut self, term: Term, span: Span) -> Checked<CheckedPlace> {
        let hint = "name a cell or a zone; `remove` takes a thing out of play";
        self.warn_if_none(&term, span, "the place", hint);

        let holds = match term.ty {
            Type::CELL => Item::Piece,
            Type::One(Sort::Zone(item)) => item,
            other => {
                let how_to_get_a_cell = self.mismatch(other, Type::CELL, span).hint;
                let problem = self.wrong_type(other, "a cell or a zone", span);
                return Err(problem.maybe_hint(how_to_get_a_cell).into());
            }
        };
        Ok(CheckedPlace { term, holds })
    }

    /// Checks a piece or a card, or several. `wanted` says which they must be, if that matters.
    fn things_to_move(&mut self, expression: &Expression, wanted: Option<Item>) -> Checked<Term> {
        let guide = wanted.map(|item| Type::One(item.sort()));
        let mut things = self.infer(expression, guide)?;
        take_one_of_each(&mut things);

        let found = element_sort(things.ty).item();
        let is_suitable = found.is_some() && (wanted.is_none() || wanted == found);
        if !is_suitable {
            // Where either would do, the error names a piece.
            let needed = guide.unwrap_or(Type::PIECE);
            return Err(self.mismatch(things.ty, needed, expression.span).into());
        }

        if matches!(things.ty, Type::One(Sort::Zone(_))) {
            return self.as_collection(things, expression.span);
        }
        Ok(things)
    }

    /// The steps that put or remove each of `things`. Only `put` has a place.
    fn move_one_by_one(
        &mut self,
        primitive: Primitive,
        things: Term,
        place: Option<Term>,
        site: Site,
    ) -> Vec<StepKind> {
        if matches!(things.ty, Type::One(_)) {
            let mut arguments = vec![things];
            if let Some(place) = place {
                arguments.push(place);
            }
            return vec![StepKind::Effect(primitive, arguments)];
        }

        let each = self.loop_over(things);
        let mut steps = Vec::new();
        let mut arguments = vec![each.member()];
        if let Some(mut place) = place {
            // The place is worked out once, before anything has moved.
            self.hoist_into_let(&mut place, &mut steps);
            arguments.push(place);
        }
        let kind = StepKind::Effect(primitive, arguments);
        steps.push(StepKind::For(each, vec![Step { site, kind }]));
        steps
    }
}

/// How a primitive is written, for a hint.
fn usage_of(primitive: Primitive) -> &'static str {
    match primitive {
        Primitive::Put => "`put(thing, place)`",
        Primitive::Remove => "`remove(thing)`",
        Primitive::Make => "`make(kind, owner, place)`",
        Primitive::Shuffle => "`shuffle(zone)`",
        Primitive::Announce => "`announce(text)` or `announce(text, to: players)`",
        Primitive::Narrate => "`narrate(text)` or `narrate(text, to: players)`",
        Primitive::Warn => "`warn(text)`",
    }
}
