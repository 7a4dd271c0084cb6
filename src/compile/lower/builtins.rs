//! The engine's own functions, in the core form.

use super::functions::FunctionKey;
use super::{Env, Lowerer};
use crate::compile::ir::{Node, NodeKind, default_value, empty_set, load, set, truth, word};
use crate::model::{BitSet, Bits, Item, NONE, Place, RuleInfo, Sort, Type, Word};
use crate::types::{Builtin, Term, TermKind};
use crate::vm::{Equivalence, Heap, Phase, Routine};

impl Lowerer<'_> {
    pub fn builtin(&mut self, builtin: Builtin, terms: &[Term], ty: Type, env: &Env) -> Node {
        let slots = self.plan.slots;
        let given = terms.first().map_or(ty, |term| term.ty);
        let values = match (builtin, terms.first().map(|term| &*term.kind)) {
            // How much a zone holds is no secret.
            (Builtin::Count | Builtin::Any, Some(TermKind::Builtin(Builtin::Contents, zone))) => {
                let zone = self.term(&zone[0], env);
                vec![self.builder.load_at(slots.contents, &zone)]
            }
            (Builtin::Nth, Some(TermKind::Builtin(Builtin::Stacked, zone))) => {
                let (zone, place) = (self.term(&zone[0], env), self.term(&terms[1], env));
                return self.guarded_zone(
                    &zone,
                    ty.sort().item().unwrap_or(Item::Card),
                    |it, zone| it.builder.routine(Routine::NthInZone, [zone, &place]),
                );
            }
            (Builtin::OnTurnOf, _) => return self.on_turn_of(&terms[0], &terms[1], env),
            // What can never be reached is not lowered, so that it cannot make its neighbours look recursive.
            (Builtin::And | Builtin::Or, _) => {
                let first = self.term(&terms[0], env);
                if first.word() == Some((builtin == Builtin::Or).into()) {
                    return first;
                }
                vec![first, self.term(&terms[1], env)]
            }
            _ => self.terms(terms, env),
        };
        let item = match given.sort() {
            Sort::Piece | Sort::Zone(Item::Piece) => Item::Piece,
            _ => Item::Card,
        };
        match builtin {
            Builtin::Contents => self.guarded_zone(&values[0], item, |it, zone| {
                it.builder.load_at(slots.contents, zone)
            }),
            Builtin::Top => self.guarded_zone(&values[0], item, |it, zone| {
                it.builder.load_at(slots.top, zone)
            }),
            Builtin::Stacked => self.guarded_zone(&values[0], item, |it, zone| {
                it.builder.routine(Routine::Stacked, [zone])
            }),
            Builtin::ZoneOf => {
                let zone = self.builder.load_at(
                    if item == Item::Piece {
                        slots.piece_zone
                    } else {
                        slots.card_zone
                    },
                    &values[0],
                );
                self.guarded_zone(&zone, item, |_, zone| zone.clone())
            }
            Builtin::KindOf => self.guarded_piece(&values[0], slots.kind_of),
            Builtin::OwnerOf => self.guarded_piece(&values[0], slots.owner_of),
            Builtin::Moves => self.call(FunctionKey::Moves, values),
            Builtin::OwnMoves => self.call(FunctionKey::OwnMoves, values),
            Builtin::Attacks => self.call(FunctionKey::Attacks, values),
            Builtin::Attackers => {
                let cells = self.attackers(&values[0]);
                self.builder.pieces_on(&cells)
            }
            _ => self.plain_builtin(builtin, values, given, ty, &env.me),
        }
    }

    /// `given` is the type of the first argument.
    fn plain_builtin(
        &self,
        builtin: Builtin,
        values: Vec<Node>,
        given: Type,
        ty: Type,
        me: &Node,
    ) -> Node {
        let (b, slots, components) = (&self.builder, self.plan.slots, &self.plan.components);
        let at = |place: usize| &values[place];
        let op = |form| b.make(form, values.clone());
        let routine = |routine| op(NodeKind::Routine(routine));
        let rules = |wanted: fn(&RuleInfo) -> bool| {
            set(Bits::of(
                (0..)
                    .zip(&components.rules)
                    .filter(|(_, rule)| wanted(rule))
                    .map(|(id, _)| id),
            ))
        };
        let without = |likeness: Equivalence| {
            b.routine(Routine::Without, [at(0), at(1), &word(likeness.word())])
        };
        let line = |routine, axis| b.routine(routine, [at(0), &word(axis), me]);
        match builtin {
            Builtin::Add => op(NodeKind::Add),
            Builtin::Subtract => op(NodeKind::Subtract),
            Builtin::Multiply => routine(Routine::Multiply),
            Builtin::Divide => routine(Routine::Divide),
            Builtin::Remainder => routine(Routine::Remainder),
            Builtin::Less => op(NodeKind::Less),
            Builtin::Equal if given.is_set() => b.let_in(at(0), given, |x| {
                b.let_in(at(1), given, |y| b.alike(x, y, given))
            }),
            Builtin::Equal if given == Type::List(Sort::Text) => routine(Routine::SameTexts),
            Builtin::Equal if given == Type::TEXT && !values.contains(&word(NONE)) => {
                routine(Routine::SameText)
            }
            Builtin::Equal => op(NodeKind::Equal(if matches!(given, Type::One(_)) {
                components.size(given.sort())
            } else {
                0
            })),
            Builtin::Twins => {
                let [x, y] = [0, 1].map(|place| {
                    b.table(
                        [NONE]
                            .into_iter()
                            .chain(components.first_copies())
                            .map(word),
                        at(place),
                    )
                });
                b.equal(&x, &y)
            }
            Builtin::Not => b.not(at(0)),
            Builtin::And => b.and(at(0), at(1)),
            Builtin::Or => b.or(at(0), at(1)),
            Builtin::OrElse => b.let_in(at(0), given, |first| {
                b.if_else(&b.is_none(first), at(1), first)
            }),

            Builtin::Single => op(NodeKind::Singleton),
            Builtin::Copies => self.copies(at(0)),
            Builtin::Union => op(NodeKind::Union),
            Builtin::Meet => op(NodeKind::Intersection),
            Builtin::Minus => op(NodeKind::Difference),
            Builtin::Has => op(NodeKind::Contains),
            Builtin::Any if given.is_set() => op(NodeKind::Any),
            Builtin::Any => b.not(&b.equal(at(0), &word(Heap::EMPTY_LIST))),
            Builtin::Count if given.is_set() => op(NodeKind::Count),
            Builtin::Count => routine(Routine::Length),
            Builtin::Next => op(NodeKind::Next),
            Builtin::NextInList => routine(Routine::NextInList),
            Builtin::Range if ty == Type::CELLS => routine(Routine::Rectangle),
            Builtin::Range if ty.is_set() => routine(Routine::Range),
            Builtin::Range => op(NodeKind::Numbers),
            Builtin::Position => b.op(NodeKind::Add, [at(0), &word(1)]),
            Builtin::Random => self.random(at(0), given),

            Builtin::Append => routine(Routine::Append),
            Builtin::Join => routine(Routine::Join),
            Builtin::Without if ty.sort() == Sort::Text => without(Equivalence::Sound),
            Builtin::Without => without(Equivalence::Identity),
            Builtin::WithoutNamed => without(Equivalence::CardName),
            Builtin::Nth => b.routine(Routine::Nth, [at(0), at(1), &default_value(ty)]),
            Builtin::Contains => routine(Routine::Contains),
            Builtin::NumbersIn => routine(Routine::NumbersIn),
            Builtin::LettersIn => routine(Routine::LettersIn),

            Builtin::Occupant => b.load_at(slots.occupant, at(0)),
            Builtin::CellOf => b.load_at(slots.cell_of, at(0)),

            Builtin::CellsHeld => b.load_at(slots.owner_cells, at(0)),
            Builtin::PiecesHeld => b.pieces_on(&b.load_at(slots.owner_cells, at(0))),
            Builtin::Pieces => b.pieces_on(&load(slots.occupied)),
            Builtin::Empty => load(slots.empty),
            Builtin::Occupied => load(slots.occupied),
            Builtin::Slide => b.routine(Routine::Slide, [at(2), at(0), at(1), me]),
            Builtin::Ride => b.routine(Routine::Ride, [at(3), at(0), at(1), at(2)]),
            Builtin::Column => line(Routine::Line, 0),
            Builtin::Row => line(Routine::Line, 1),
            Builtin::ColumnOf => line(Routine::LineOf, 0),
            Builtin::RowOf => line(Routine::LineOf, 1),
            Builtin::Distance => routine(Routine::Distance),
            Builtin::Between => routine(Routine::Between),

            Builtin::Over => b.equal(&load(slots.phase), &word(Phase::Over as Word)),
            Builtin::StartCells => self.start_cells(at(0), at(1)),
            Builtin::PositionGiven => truth(self.plan.is_position_given),
            Builtin::Asking => routine(Routine::Asking),
            Builtin::AddedRules => rules(|rule| rule.added && !rule.stands_in),
            Builtin::BareRules => rules(|rule| rule.bare),
            Builtin::Contents
            | Builtin::Top
            | Builtin::Stacked
            | Builtin::ZoneOf
            | Builtin::KindOf
            | Builtin::OwnerOf
            | Builtin::Moves
            | Builtin::OwnMoves
            | Builtin::OnTurnOf
            | Builtin::Attacks
            | Builtin::Attackers => default_value(ty),
        }
    }

    /// Where the board draws a player's pieces of a kind, whatever position the game starts from.
    fn start_cells(&self, kind: &Node, player: &Node) -> Node {
        let components = &self.rules.components;
        let seats = components.players.len();
        let mut cells = vec![Bits::EMPTY; components.kinds.len() * seats];
        for placement in &components.placements {
            if let Place::Cell(cell) = placement.place {
                let drawn = &mut cells[placement.kind.index() * seats + placement.owner.index()];
                *drawn = drawn.with(cell.word());
            }
        }
        let index = self
            .builder
            .routine(Routine::Pair, [kind, player, &word(seats as Word)]);
        self.builder.table(
            [empty_set()].into_iter().chain(cells.into_iter().map(set)),
            &index,
        )
    }

    fn random(&self, options: &Node, ty: Type) -> Node {
        let b = &self.builder;
        let roll = |sides: Node| b.routine(Routine::Roll, [&sides]);
        let add = |x: &Node, y: &Node| b.op(NodeKind::Add, [x, y]);
        if let (NodeKind::Numbers, [low, high]) = (&options.kind, &options.children[..]) {
            return b.let_in(low, Type::NUMBER, |low| {
                add(
                    low,
                    &roll(add(&b.op(NodeKind::Subtract, [high, low]), &word(1))),
                )
            });
        }
        b.let_in(options, ty, |options| match ty {
            Type::Set(_) => b.routine(
                Routine::Member,
                [options, &roll(b.op(NodeKind::Count, [options]))],
            ),
            _ => b.routine(
                Routine::Nth,
                [
                    options,
                    &add(&roll(b.routine(Routine::Length, [options])), &word(1)),
                    &default_value(Type::One(ty.sort())),
                ],
            ),
        })
    }
}
