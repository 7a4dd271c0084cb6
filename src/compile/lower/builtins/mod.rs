//! Lowers the engine's own functions.
//!
//! To lower a new builtin, give it an arm in `Lowerer::builtin`. If it is one node or one routine
//! with the same arguments, `as_node` or `as_routine` is all that the arm needs. Otherwise, add a
//! method to `BuiltinCall` that names the arguments and makes the nodes. `or_else`, in `scalars`,
//! is a short one to copy.
//!
//! Each argument must run once, because it may roll a die or ask a question. Use `let_in` for one
//! that is needed twice.

mod collections;
mod game;
mod scalars;

use std::array;

use super::functions::FunctionKey;
use super::{Env, Lowerer};
use crate::compile::ir::{Node, NodeKind, load, set, truth};
use crate::compile::optimise::Builder;
use crate::model::{Axis, Sort, Type};
use crate::types::{Builtin, Term, TermKind};
use crate::vm::{BoundsKind, Equivalence, Routine};

/// One call of a builtin, whose arguments have not been lowered yet.
struct BuiltinCall<'c, 'a> {
    lowerer: &'c mut Lowerer<'a>,
    terms: &'c [Term],
    result_type: Type,
    env: &'c Env,
}

impl Lowerer<'_> {
    /// The node for a call of a builtin, whose result has the type `ty`.
    pub fn builtin(&mut self, builtin: Builtin, terms: &[Term], ty: Type, env: &Env) -> Node {
        match self.guarded_builtin(builtin, terms, ty, env) {
            Some(guarded) => guarded,
            None => self.unguarded_builtin(builtin, terms, ty, env),
        }
    }

    /// The node for a call of a builtin, with no regard to what is hidden on the board.
    pub fn unguarded_builtin(
        &mut self,
        builtin: Builtin,
        terms: &[Term],
        ty: Type,
        env: &Env,
    ) -> Node {
        let slots = &self.plan.slots;
        let mut call = BuiltinCall {
            lowerer: self,
            terms,
            result_type: ty,
            env,
        };
        match builtin {
            // Numbers, truths and comparisons.
            Builtin::Add => call.as_node(NodeKind::Add),
            Builtin::Subtract => call.as_node(NodeKind::Subtract),
            Builtin::Multiply => call.as_routine(Routine::Multiply),
            Builtin::Divide => call.as_routine(Routine::Divide),
            Builtin::Remainder => call.as_routine(Routine::Remainder),
            Builtin::Less if matches!(terms[0].ty, Type::List(_)) => {
                call.as_routine(Routine::ListLess)
            }
            Builtin::Less => call.as_node(NodeKind::Less),
            Builtin::Equal => call.equal(),
            Builtin::SameName => call.have_same_name(),
            Builtin::Not => call.not(),
            Builtin::And => call.and(),
            Builtin::Or => call.or(),
            Builtin::OrElse => call.or_else(),
            Builtin::Position => call.position(),

            // Sets, and what works on both sets and lists.
            Builtin::Singleton => call.as_node(NodeKind::Singleton),
            Builtin::Copies => call.copies(),
            Builtin::Union => call.as_node(NodeKind::Union),
            Builtin::Intersection => call.as_node(NodeKind::Intersection),
            Builtin::Difference => call.as_node(NodeKind::Difference),
            Builtin::Has => call.as_node(NodeKind::Contains),
            Builtin::Next => call.as_node(NodeKind::Next),
            Builtin::Any => call.any(),
            Builtin::Count => call.count(),
            Builtin::Range => call.range(),
            Builtin::Random => call.random(),
            Builtin::Spread => call.spread(),

            // Lists and texts.
            Builtin::Append => call.as_routine(Routine::Append),
            Builtin::Join => call.as_routine(Routine::Join),
            Builtin::NextInList => call.as_routine(Routine::NextInList),
            Builtin::Without if ty.sort() == Sort::Text => call.without(Equivalence::Sound),
            Builtin::Without => call.without(Equivalence::Identity),
            Builtin::WithoutNamed => call.without(Equivalence::CardName),
            Builtin::Nth => call.nth(),
            Builtin::Sorted => call.sorted(),
            Builtin::Reversed => call.as_routine(Routine::Reversed),
            Builtin::Contains => call.contains_text(),
            Builtin::NumbersIn => call.as_routine(Routine::NumbersIn),
            Builtin::LettersIn => call.as_routine(Routine::LettersIn),

            // Choices.
            Builtin::Some => {
                let options = Term::new(TermKind::Builtin(builtin, terms.into()), ty);
                self.bounds(&options, BoundsKind::Several, env)
            }
            Builtin::Jointly => self.joint_question(&terms[0], env),

            // Zones, which may be secret.
            Builtin::Contents => call.zone_entry(slots.contents),
            Builtin::Top => call.zone_entry(slots.top),
            Builtin::Stacked => call.stacked(),
            Builtin::ZoneOf => call.zone_of(),

            // Pieces.
            Builtin::Occupant => call.as_node(NodeKind::Load(slots.occupant)),
            Builtin::CellOf => call.as_node(NodeKind::Load(slots.place_of())),
            Builtin::KindOf => call.piece_entry(slots.kind_of),
            Builtin::OwnerOf => call.piece_entry(slots.owner_of),
            Builtin::CellsHeld => call.as_node(NodeKind::Load(slots.owner_cells)),
            Builtin::PiecesHeld => call.pieces_held(),
            Builtin::Pieces => call.pieces(),
            Builtin::Pile => call.as_routine(Routine::Pile),
            Builtin::Empty => load(slots.empty),
            Builtin::Occupied => load(slots.occupied),
            Builtin::StartCells => call.start_cells(),

            // Geometry and movement.
            Builtin::Slide => call.slide(),
            Builtin::Ride => call.ride(),
            Builtin::Column => call.along_axis(Routine::Line, Axis::Columns),
            Builtin::Row => call.along_axis(Routine::Line, Axis::Rows),
            Builtin::ColumnOf => call.along_axis(Routine::LineOf, Axis::Columns),
            Builtin::RowOf => call.along_axis(Routine::LineOf, Axis::Rows),
            Builtin::Distance => call.as_routine(Routine::Distance),
            Builtin::Between => call.as_routine(Routine::Between),
            Builtin::ThroughSides => set(self.plan.components.board.tiling.side_directions()),
            Builtin::FromMySide => call.counterpart(),
            Builtin::Path => call.as_routine(Routine::Path),
            Builtin::PlaceOn => call.as_routine(Routine::PlaceInList),
            Builtin::Laid => call.as_routine(Routine::Laid),
            Builtin::HasPiles => truth(self.plan.components.board.has_piles),
            Builtin::HasJoinedEdges => truth(self.plan.components.board.wrapping.is_some()),
            Builtin::Moves => call.as_function(FunctionKey::Moves),
            Builtin::OwnMoves => call.as_function(FunctionKey::OwnMoves),
            Builtin::Attacks => call.as_function(FunctionKey::Attacks),
            Builtin::Attackers => call.attackers(),
            Builtin::UsualMoves => call.usual_moves(),

            // The match and its rules.
            Builtin::OnTurnOf => self.on_turn_of(&terms[0], &terms[1], env),
            Builtin::Over => call.is_over(),
            Builtin::PositionGiven => truth(self.plan.is_position_given),
            Builtin::Asking => call.as_routine(Routine::Asking),
            Builtin::AddedRules => call.rules_where(|rule| rule.added && !rule.stands_in),
            Builtin::BareRules => call.rules_where(|rule| rule.bare),
        }
    }
}

/// What every lowering is made from.
impl<'a> BuiltinCall<'_, 'a> {
    fn builder(&self) -> &Builder<'a> {
        &self.lowerer.builder
    }

    /// Lowers one argument.
    fn argument(&mut self, index: usize) -> Node {
        self.lowerer.term(&self.terms[index], self.env)
    }

    /// Lowers all the arguments, in order.
    fn arguments<const N: usize>(&mut self) -> [Node; N] {
        debug_assert_eq!(self.terms.len(), N, "a builtin takes all of its arguments");
        array::from_fn(|index| self.argument(index))
    }

    /// The type of the first argument, which picks the meaning of a builtin that has several.
    fn first_type(&self) -> Type {
        self.terms[0].ty
    }

    /// One node, whose children are the arguments.
    fn as_node(&mut self, kind: NodeKind) -> Node {
        let children = self.lowerer.terms(self.terms, self.env);
        self.builder().make(kind, children)
    }

    /// One of the machine's routines, given the arguments as they are.
    fn as_routine(&mut self, routine: Routine) -> Node {
        self.as_node(NodeKind::Routine(routine))
    }

    /// One of the program's functions, given the arguments as they are.
    fn as_function(&mut self, key: FunctionKey) -> Node {
        let arguments = self.lowerer.terms(self.terms, self.env);
        self.lowerer.call(key, arguments)
    }
}
