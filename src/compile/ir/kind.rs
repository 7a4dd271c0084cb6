//! The kinds of IR node, and the bank in which each gives its value.
//!
//! A new kind needs an arm in `NodeKind::bank`, one in `NodeKind::own_effects`, and code in `emit`.

use std::rc::Rc;

use super::effects::{ARGUMENTS, Effects, StateParts};
use super::node::Node;
use crate::compile::lower::FunctionId;
use crate::model::{ActionId, Bits, KindId, Offset, Seat, Site, Type, Word};
use crate::types::Fold;
use crate::vm::{Bank, DirtyFlags, Pattern, QuestionForm, Routine};

/// A word or set of the state, or the start of an array of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub address: u16,
    pub bank: Bank,
    /// The parts of the state that a read or a write of this slot touches.
    pub parts: StateParts,
}

/// A variable of the IR, which is bound once and never assigned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Var {
    pub id: u32,
    /// The type tells the optimiser which values the variable can have.
    pub ty: Type,
}

/// The action whose moves a node offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Offered {
    pub action: ActionId,
    /// Whether each move must still pass the action's check.
    pub is_checked: bool,
    /// Whether only the moves of pinned pieces, and those with further arguments, can fail it.
    pub fails_only_if_pinned: bool,
    /// The kind of the piece that each move starts from, if they share one.
    pub kind: Option<KindId>,
}

/// What a copy of the code for a move takes to be so.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MoveCase {
    /// Whose turn it is.
    pub seat: Option<Seat>,
    /// Whether the sets that the rules keep asking about are all empty.
    pub is_usual: Option<bool>,
    /// The kind of the piece on the first argument.
    pub kind: Option<KindId>,
}

impl MoveCase {
    /// This case, and then each that takes less to be so.
    pub fn and_wider(self) -> [MoveCase; 3] {
        let of_any_kind = MoveCase { kind: None, ..self };
        [
            self,
            of_any_kind,
            MoveCase {
                is_usual: None,
                ..of_any_kind
            },
        ]
    }
}

/// What a node does. The children are listed in order, in brackets.
///
/// A truth is the word 0 or 1. There is no kind for `not`, `and` or `or`: each is an `If`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum NodeKind {
    /// `[]` gives a constant word.
    Word(Word),
    /// `[]` gives a constant set.
    Set(Box<Bits>),
    /// `[]` gives the value of a variable that a `Let`, a loop or the function has bound.
    Var(Var),
    /// `[]` gives what the slot holds, and `[index]` gives an entry of the array that starts there.
    Load(Slot),
    /// `[index]` gives one of the constants. The first is for an absent index, and the next for 0.
    Table(Rc<[Node]>),
    /// `[a, b]` gives `a + b`, and faults on overflow.
    Add,
    /// `[a, b]` gives `a - b`, and faults on overflow.
    Subtract,
    /// `[a, b]` gives whether `a < b`.
    Less,
    /// `[a, b]` gives whether two words are equal. The field says how many values they can have,
    /// and is 0 where that is not known.
    Equal(usize),
    /// `[condition, then, otherwise]` runs one of the two arms, and gives its value.
    If,
    /// `[value, body]` gives the body, in which the variable stands for the value.
    Let(Var),
    /// `[a, b]` gives the members of either set.
    Union,
    /// `[a, b]` gives the members of both sets.
    Intersection,
    /// `[a, b]` gives the members of `a` that are not in `b`.
    Difference,
    /// `[member]` gives the set of that one member, or the empty set if the member is absent.
    Singleton,
    /// `[set, member]` gives whether the set has the member.
    Contains,
    /// `[set]` gives whether the set has any member.
    Any,
    /// `[set]` gives the number of members.
    Count,
    /// `[set]` gives the lowest member, which is absent if the set is empty.
    First,
    /// `[from, set, steps]` gives the member that many steps round the set from `from`.
    Next,
    /// `[low, high]` gives the list of the numbers from `low` to `high`, both included.
    Numbers,
    /// `[set, first]` gives the set's members in turn, going round from `first`. It is only ever
    /// the source of a loop.
    StartingWith,
    /// `[source, guard, value]` gives the fold of `value` over the members of a set or list that
    /// pass `guard`. The variable stands for the member in the last two children.
    Fold(Fold, Var),
    /// `[start, more]` gives `start` and all that `more` leads to from it. The variable stands for
    /// the members that were found last, and the loop ends when there are none.
    Spread(Var),
    /// `[cells, seat]` gives the cells that the pattern reaches from any of `cells`, in the seat's
    /// view. With an absent seat, the pattern is not turned.
    Reach(Rc<Pattern>),
    /// `[cells, seat]` gives the cells that lie one leap from `cells`, in the seat's view.
    Shift(Offset),
    /// `[cell, among]` gives the cells of `among` whose piece attacks `cell` by a fixed pattern.
    Attackers,
    /// `[cell, among]` gives some of `among`, with every one whose piece attacks `cell`.
    Suspects,
    /// `[from, to, guarded, among]` gives the cells of `among` whose piece would attack one that is
    /// now on `guarded`, were the piece on `from` to take the place of whatever is on `to`.
    AttackersAfter,
    /// `[cell, among]` gives the cells whose pieces alone keep one of `among` from attacking `cell`,
    /// and every cell if it is attacked already.
    Pinned,
    /// `[cell, ends, through]` gives the cells between `cell` and each of `ends`, where all that is
    /// between them is in `through`.
    Flanked,
    /// `[ends, through]` gives the cells for which `Flanked` gives any.
    Flanking,
    /// `[cells]` gives the pieces that stand on the cells.
    PiecesOn,
    /// `[pieces, among]` gives the cells of `among` on which one of the pieces stands.
    CellsOf,
    /// `[indices]` gives the union of the array's sets at a set of indices.
    Gather(Slot),
    /// `[among, start, least, most]` gives each member `m` of `among` for which the array's entry at
    /// `start + m * stride` is from `least` to `most`.
    Having { array: Slot, stride: u16 },
    /// `[arguments..]` runs one of the machine's routines, and gives its result if it has one.
    Routine(Routine),
    /// `[steps, value]` runs the steps, gives the value that they lead to, and undoes them.
    Lookahead {
        /// Whether the steps are a trial move, which is undone piece by piece. Otherwise the state
        /// is copied first.
        is_trial: bool,
    },
    /// `[value, otherwise]` gives the value, or `otherwise` if working the value out is a fault.
    Catch,
    /// `[arguments..]` calls a function, and gives its result if it has one.
    Call {
        function: FunctionId,
        result_bank: Bank,
        /// What the function's body may do.
        effects: Effects,
        /// Whether the function is sure to end the round.
        ends_round: bool,
    },
    /// `[inner]` gives its child, and says which site in the rules to blame for a fault in it.
    At(Site),
    /// `[code]` runs the whole of what is left of an entry point, as it is in some cases. The moves
    /// that are offered in a case go straight to that case's code for checking and playing them.
    InCases(Rc<[MoveCase]>),
    /// `[value]` gives a value in a check that is the same for every move on offer, and so is
    /// worked out only for the first.
    Once,
    /// `[player, prompt, options]` waits for the player to pick an option, and gives that option.
    /// A fourth child is the advice for a bot.
    Ask(QuestionForm),

    /// `[steps..]` runs each step in order, and gives the value of the last if it has one.
    Sequence,
    /// `[value]` writes the slot, and `[index, value]` an entry of the array that starts there.
    Store(Slot),
    /// `[source, body]` runs the body with the variable bound to each member of a set or list.
    For(Var),
    /// `[condition, body]` runs the body for as long as the condition holds.
    While,
    /// `[piece, cell]` puts a piece on an empty cell.
    PutOnCell,
    /// `[card, zone]` puts a card on top of a zone.
    PutCard,
    /// `[piece, zone]` puts a piece on top of a zone.
    PutPiece,
    /// `[piece, cell]` puts a piece on an empty cell, until the trial move is undone.
    TrialPut,
    /// `[kind, owner]` gives a new piece, which is unmade when the trial move is undone.
    TrialMake,
    /// `[piece]` takes a piece off the board, until the trial move is undone.
    TrialRemove,
    /// `[first_argument, second_argument, set]` offers a move for each member of the set.
    Offer {
        of: Offered,
        /// The argument that the set's members fill.
        slot: usize,
        /// Whether further arguments stand in the argument registers.
        more: bool,
    },
    /// `[targets, seat]` offers a move to each target from one leap back, in the seat's view.
    OfferShift(Offered, Offset),
    /// `[cells, seat, mask]` offers a move from each cell to each cell of `mask` that the pattern
    /// reaches, in the seat's view.
    OfferReach(Offered, Rc<Pattern>),
    /// `[cells]` says from which cells an action's moves must be checked, where their offers leave
    /// that open.
    NotePinned(ActionId),
    /// `[]` sets the dirty flags, so that their tests are made again.
    MarkDirty(DirtyFlags),
    /// `[index]` tells the host that one of the program's notes has happened.
    Note,
    /// `[]` starts what the next `RecordPosition` remembers, from the hash of some constants.
    BeginHash(u64),
    /// `[value]` mixes a word or a set into what the next `RecordPosition` remembers.
    Hash,
    /// `[salt, turn]` remembers the position, and gives the number of times that it has stood.
    RecordPosition,
    /// `[hashing, salt, turn]` runs steps that only hash values, and gives the number of times that
    /// the position would have stood.
    PeekAtPosition,
    /// `[]` stops whatever is running, and ends the round.
    Halt,
}

impl NodeKind {
    /// The variable that this kind binds, in every child but the first.
    pub fn binder(&self) -> Option<Var> {
        match self {
            NodeKind::Let(var)
            | NodeKind::Fold(_, var)
            | NodeKind::For(var)
            | NodeKind::Spread(var) => Some(*var),
            _ => None,
        }
    }

    /// The bank in which a node of this kind, with these children, gives its value.
    pub fn bank(&self, children: &[Node]) -> Bank {
        match self {
            NodeKind::Var(var) => Bank::of(var.ty),
            NodeKind::Load(slot) => slot.bank,
            NodeKind::Table(values) => values[0].bank,
            NodeKind::Call { result_bank, .. } => *result_bank,
            NodeKind::Routine(routine) => routine.result(),

            NodeKind::If
            | NodeKind::Let(_)
            | NodeKind::Lookahead { .. }
            | NodeKind::Catch
            | NodeKind::At(_)
            | NodeKind::Once
            | NodeKind::Sequence
            | NodeKind::Fold(Fold::Union, _) => match children.last() {
                Some(last) => last.bank,
                // The empty sequence is the statement that does nothing.
                None => Bank::Nothing,
            },

            NodeKind::Word(_)
            | NodeKind::Add
            | NodeKind::Subtract
            | NodeKind::Less
            | NodeKind::Equal(_)
            | NodeKind::Contains
            | NodeKind::Any
            | NodeKind::Count
            | NodeKind::First
            | NodeKind::Next
            | NodeKind::Numbers
            | NodeKind::Fold(
                Fold::Any | Fold::Sum | Fold::Max | Fold::Min | Fold::First | Fold::Gather,
                _,
            )
            | NodeKind::Ask(_)
            | NodeKind::TrialMake
            | NodeKind::PeekAtPosition
            | NodeKind::RecordPosition => Bank::Word,

            NodeKind::Set(_)
            | NodeKind::Union
            | NodeKind::Intersection
            | NodeKind::Difference
            | NodeKind::Singleton
            | NodeKind::StartingWith
            | NodeKind::Spread(_)
            | NodeKind::Reach(_)
            | NodeKind::Shift(_)
            | NodeKind::Flanked
            | NodeKind::Flanking
            | NodeKind::Attackers
            | NodeKind::Pinned
            | NodeKind::Suspects
            | NodeKind::AttackersAfter
            | NodeKind::PiecesOn
            | NodeKind::CellsOf
            | NodeKind::Having { .. }
            | NodeKind::Gather(_) => Bank::Set,

            NodeKind::InCases(_)
            | NodeKind::Store(_)
            | NodeKind::For(_)
            | NodeKind::While
            | NodeKind::PutOnCell
            | NodeKind::PutCard
            | NodeKind::PutPiece
            | NodeKind::TrialPut
            | NodeKind::TrialRemove
            | NodeKind::Offer { .. }
            | NodeKind::OfferShift(..)
            | NodeKind::OfferReach(..)
            | NodeKind::NotePinned(_)
            | NodeKind::MarkDirty(_)
            | NodeKind::Note
            | NodeKind::BeginHash(_)
            | NodeKind::Hash
            | NodeKind::Halt => Bank::Nothing,
        }
    }
}

impl Slot {
    /// Whether it is a variable, and not one of the arrays that say where things are.
    pub fn is_variable(self) -> bool {
        self.parts > ARGUMENTS
    }
}
