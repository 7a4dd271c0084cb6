//! The forms of the core language, and what each gives, reads and writes.

use std::rc::Rc;

use super::magnitude::may_overflow;
use super::node::Node;
use crate::compile::lower::FunctionId;
use crate::model::{ActionId, Bits, Offset, Site, Type, Word};
use crate::types::Fold;
use crate::vm::{DirtyFlags, Pattern, Routine};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bank {
    Word,
    Set,
    /// A statement.
    Nothing,
}

impl Bank {
    pub fn of(ty: Type) -> Bank {
        if ty.is_set() { Bank::Set } else { Bank::Word }
    }

    pub fn lettered(letter: u8) -> Bank {
        match letter {
            b'w' => Bank::Word,
            b's' => Bank::Set,
            _ => Bank::Nothing,
        }
    }
}

/// Parts of the state, a bit each. Variables share bits, which only makes the optimiser more careful.
pub type StateParts = u64;
pub const BOARD: StateParts = 1;
/// What kind each piece is, and whose.
pub const IDENTITY: StateParts = 2;
pub const ZONES: StateParts = 4;
pub const FLOW: StateParts = 8;
pub const ARGUMENTS: StateParts = 16;
const ALL: StateParts = !ARGUMENTS;

/// A word or set of the state, or the start of an array of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub address: u16,
    pub bank: Bank,
    pub parts: StateParts,
}

/// A value bound once. Its type tells what values it can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Var {
    pub id: u32,
    pub ty: Type,
}

/// What is offered: moves of an action, which may still have to pass its check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Offered {
    pub action: ActionId,
    pub is_checked: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum NodeKind {
    Word(Word),
    Set(Box<Bits>),
    Var(Var),
    /// With or without an index.
    Load(Slot),
    /// Constants by index, the first for an absent one.
    Table(Rc<[Node]>),
    Add,
    Subtract,
    Less,
    /// Of words. It knows how many values they can have, or 0.
    Equal(usize),
    If,
    /// The value, then the body.
    Let(Var),
    Union,
    Intersection,
    Difference,
    Singleton,
    /// The set, then the member.
    Contains,
    Any,
    Count,
    First,
    Next,
    /// A list of the numbers from one to another.
    Numbers,
    /// A set and the member to go round it from. Only ever the source of a loop.
    StartingWith,
    /// The source, the guard, then the value.
    Fold(Fold, Var),
    /// From cells, in a seat's view.
    Reach(Rc<Pattern>),
    Shift(Offset),
    Attackers,
    PiecesOn,
    CellsOf,
    Gather(Slot),
    Routine(Routine),
    /// The move, then the value to take from where it leads.
    Lookahead {
        /// Whether the move only supposes.
        is_trial: bool,
    },
    /// A value, then what stands in for it if working it out is a fault.
    Catch,
    /// With whether it is sure to end the round.
    Call(FunctionId, Bank, Effects, bool),
    At(Site),
    /// A value in a check that is the same for every move on offer, and is worked out only for the first.
    Once,
    /// The player, the prompt, then the options.
    Ask {
        ty: Type,
        secret: bool,
    },

    /// Statements in order. It has the value of the last.
    Sequence,
    /// With or without an index, then the value.
    Store(Slot),
    For(Var),
    While,
    PutOnCell,
    PutCard,
    PutPiece,
    TrialPut,
    TrialRemove,
    /// The first argument, then the set.
    Offer {
        of: Offered,
        slot: usize,
        more: bool,
    },
    /// The cells that the leap leads to, then the seat.
    OfferShift(Offered, Offset),
    /// The cells to start from, the seat, then where to end.
    OfferReach(Offered, Rc<Pattern>),
    MarkDirty(DirtyFlags),
    Note,
    Hash,
    RecordPosition,
    Halt,
}

/// What running a node does, besides giving its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Effects {
    pub reads: StateParts,
    pub writes: StateParts,
    /// What it writes only while imagining a move.
    pub lookahead_writes: StateParts,
    /// Whether it matters that it runs, and how often.
    pub has_side_effects: bool,
    pub may_fault: bool,
    /// Whether it may end the round.
    pub may_halt: bool,
    /// Whether it loops or calls.
    pub costly: bool,
}

impl Effects {
    pub const OF_ANY_DEF: Effects = Effects {
        reads: ALL,
        writes: 0,
        lookahead_writes: 0,
        has_side_effects: false,
        may_fault: true,
        may_halt: false,
        costly: true,
    };
    pub const OF_ANY_PROCEDURE: Effects = Effects {
        writes: ALL,
        has_side_effects: true,
        may_halt: true,
        ..Effects::OF_ANY_DEF
    };

    pub fn and(self, other: Effects) -> Effects {
        Effects {
            reads: self.reads | other.reads,
            writes: self.writes | other.writes,
            lookahead_writes: self.lookahead_writes | other.lookahead_writes,
            has_side_effects: self.has_side_effects | other.has_side_effects,
            may_fault: self.may_fault | other.may_fault,
            may_halt: self.may_halt | other.may_halt,
            costly: self.costly | other.costly,
        }
    }

    /// Whether running it can be a fault. An imagined move can put a piece on a cell that is taken.
    pub fn is_risky(self) -> bool {
        self.may_fault || self.lookahead_writes != 0
    }

    /// Whether it may be run early, late, twice or not at all.
    pub fn is_pure(self) -> bool {
        !self.has_side_effects && !self.may_fault
    }
}

impl NodeKind {
    pub fn binder(&self) -> Option<Var> {
        match self {
            NodeKind::Let(var) | NodeKind::Fold(_, var) | NodeKind::For(var) => Some(*var),
            _ => None,
        }
    }

    pub fn bank(&self, parts: &[Node]) -> Bank {
        use NodeKind::{
            Add, Any, Ask, At, Attackers, Call, Catch, CellsOf, Contains, Count, Difference, Equal,
            First, Fold, For, Gather, Halt, Hash, If, Intersection, Less, Let, Load, Lookahead,
            MarkDirty, Next, Note, Numbers, Offer, OfferReach, OfferShift, Once, PiecesOn, PutCard,
            PutOnCell, PutPiece, Reach, RecordPosition, Routine, Sequence, Set, Shift, Singleton,
            StartingWith, Store, Subtract, Table, TrialPut, TrialRemove, Union, Var, While, Word,
        };
        match self {
            Var(var) => Bank::of(var.ty),
            Load(slot) => slot.bank,
            Table(values) => values[0].bank,
            Call(_, bank, ..) => *bank,
            Routine(routine) => Bank::lettered(routine.signature().as_bytes()[0]),
            If
            | Let(_)
            | Lookahead { .. }
            | Catch
            | At(_)
            | Once
            | Sequence
            | Fold(crate::types::Fold::Union, _) => {
                parts.last().map_or(Bank::Nothing, |last| last.bank)
            }
            Word(_)
            | Add
            | Subtract
            | Less
            | Equal(_)
            | Contains
            | Any
            | Count
            | First
            | Next
            | Numbers
            | Fold(..)
            | Ask { .. }
            | RecordPosition => Bank::Word,
            Set(_) | Union | Intersection | Difference | Singleton | StartingWith | Reach(_)
            | Shift(_) | Attackers | PiecesOn | CellsOf | Gather(_) => Bank::Set,
            Store(_)
            | For(_)
            | While
            | PutOnCell
            | PutCard
            | PutPiece
            | TrialPut
            | TrialRemove
            | Offer { .. }
            | OfferShift(..)
            | OfferReach(..)
            | MarkDirty(_)
            | Note
            | Hash
            | Halt => Bank::Nothing,
        }
    }

    /// What it does itself, apart from its parts.
    pub fn own_effects(&self, parts: &[Node]) -> Effects {
        use Routine::{
            Asking, Distinct, DistinctPieces, Divide, Make, Multiply, NthInZone, Remainder,
            RemoveCard, RemovePiece, Reset, Ride, Roll, SetKind, SetOwner, Shuffle, Slide, Stacked,
            TraceSecretRead, TraceSet, TraceWord, TrialSetKind,
        };
        let reads = |reads| Effects {
            reads,
            ..Effects::default()
        };
        let writes = |writes| Effects {
            writes,
            has_side_effects: true,
            ..Effects::default()
        };
        match self {
            NodeKind::Load(slot) | NodeKind::Gather(slot) => reads(slot.parts),
            NodeKind::Reach(pattern) if pattern.iter().all(|&(_, range)| range == 1) => reads(0),
            NodeKind::Reach(_)
            | NodeKind::Attackers
            | NodeKind::PiecesOn
            | NodeKind::CellsOf
            | NodeKind::Routine(Slide | Ride) => reads(BOARD),
            NodeKind::Routine(Stacked | NthInZone) => reads(ZONES),
            NodeKind::Routine(Distinct | DistinctPieces) => reads(BOARD | IDENTITY),
            NodeKind::Routine(Asking) => reads(FLOW),
            NodeKind::Routine(Divide) => Effects {
                may_fault: matches!(parts[1].word(), None | Some(0 | -1)),
                ..reads(0)
            },
            NodeKind::Routine(Remainder) => Effects {
                may_fault: matches!(parts[1].word(), None | Some(0)),
                ..reads(0)
            },
            NodeKind::Add | NodeKind::Subtract | NodeKind::Routine(Multiply) => Effects {
                may_fault: may_overflow(self, parts),
                ..reads(0)
            },
            NodeKind::Fold(Fold::Sum, _) => Effects {
                may_fault: may_overflow(self, parts),
                costly: true,
                ..reads(0)
            },
            NodeKind::Fold(..) | NodeKind::Numbers | NodeKind::Catch => Effects {
                costly: true,
                ..reads(0)
            },
            NodeKind::Call(_, _, behaviour, _) => Effects {
                costly: true,
                ..*behaviour
            },
            NodeKind::Store(slot) => writes(slot.parts),
            NodeKind::PutCard | NodeKind::Routine(Shuffle | RemoveCard) => writes(ZONES),
            NodeKind::PutOnCell | NodeKind::PutPiece | NodeKind::Routine(RemovePiece) => {
                writes(BOARD | ZONES)
            }
            NodeKind::TrialPut | NodeKind::TrialRemove => writes(BOARD),
            NodeKind::Halt => Effects {
                may_halt: true,
                ..writes(0)
            },
            NodeKind::Routine(SetKind | TrialSetKind | SetOwner | Make) => writes(BOARD | IDENTITY),
            NodeKind::Ask { .. } | NodeKind::Routine(Reset) => writes(ALL),
            NodeKind::While
            | NodeKind::Hash
            | NodeKind::MarkDirty(_)
            | NodeKind::Note
            | NodeKind::Routine(Roll | TraceWord | TraceSet | TraceSecretRead)
            | NodeKind::Offer { .. }
            | NodeKind::OfferShift(..) => writes(0),
            NodeKind::RecordPosition => Effects {
                reads: BOARD | ZONES | FLOW,
                ..writes(FLOW)
            },
            NodeKind::OfferReach(..) => Effects {
                reads: BOARD | ZONES,
                ..writes(0)
            },
            _ => reads(0),
        }
    }
}
