//! The forms of the core language, and what each gives, reads and writes.

use std::rc::Rc;

use super::magnitude::may_overflow;
use super::node::Node;
use crate::compile::lower::FunctionId;
use crate::model::{ActionId, Bits, Offset, Site, Type, Word};
use crate::types::Fold;
use crate::vm::{Pattern, Routine, Watches};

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
pub type Parts = u64;
pub const BOARD: Parts = 1;
/// What kind each piece is, and whose.
pub const IDENTITY: Parts = 2;
pub const ZONES: Parts = 4;
pub const FLOW: Parts = 8;
pub const ARGUMENTS: Parts = 16;
const ALL: Parts = !ARGUMENTS;

/// A word or set of the state, or the start of an array of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub at: u16,
    pub bank: Bank,
    pub parts: Parts,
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
pub enum Form {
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
    Meet,
    Minus,
    Single,
    /// The set, then the member.
    Has,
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
    Do(Routine),
    /// The move, then the value to take from where it leads.
    Imagine {
        /// Whether the move only supposes.
        lightly: bool,
    },
    /// A value, then what stands in for it if working it out is a fault.
    Catch,
    /// With whether it is sure to end the round.
    Call(FunctionId, Bank, Behaviour, bool),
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
    SupposePut,
    SupposeGone,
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
    Wake(Watches),
    Note,
    Mix,
    Record,
    Halt,
}

/// What running a node does, besides giving its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Behaviour {
    pub reads: Parts,
    pub writes: Parts,
    /// What it writes only while imagining a move.
    pub imagines: Parts,
    /// Whether it matters that it runs, and how often.
    pub acts: bool,
    pub may_fault: bool,
    /// Whether it may end the round.
    pub halts: bool,
    /// Whether it loops or calls.
    pub costly: bool,
}

impl Behaviour {
    pub const OF_ANY_DEF: Behaviour = Behaviour {
        reads: ALL,
        writes: 0,
        imagines: 0,
        acts: false,
        may_fault: true,
        halts: false,
        costly: true,
    };
    pub const OF_ANY_PROCEDURE: Behaviour = Behaviour {
        writes: ALL,
        acts: true,
        halts: true,
        ..Behaviour::OF_ANY_DEF
    };

    pub fn and(self, other: Behaviour) -> Behaviour {
        Behaviour {
            reads: self.reads | other.reads,
            writes: self.writes | other.writes,
            imagines: self.imagines | other.imagines,
            acts: self.acts | other.acts,
            may_fault: self.may_fault | other.may_fault,
            halts: self.halts | other.halts,
            costly: self.costly | other.costly,
        }
    }

    /// Whether running it can be a fault. An imagined move can put a piece on a cell that is taken.
    pub fn is_risky(self) -> bool {
        self.may_fault || self.imagines != 0
    }

    /// Whether it may be run early, late, twice or not at all.
    pub fn is_harmless(self) -> bool {
        !self.acts && !self.may_fault
    }
}

impl Form {
    pub fn binder(&self) -> Option<Var> {
        match self {
            Form::Let(var) | Form::Fold(_, var) | Form::For(var) => Some(*var),
            _ => None,
        }
    }

    pub fn bank(&self, parts: &[Node]) -> Bank {
        use Form::{
            Add, Any, Ask, At, Attackers, Call, Catch, CellsOf, Count, Do, Equal, First, Fold, For,
            Gather, Halt, Has, If, Imagine, Less, Let, Load, Meet, Minus, Mix, Next, Note, Numbers,
            Offer, OfferReach, OfferShift, Once, PiecesOn, PutCard, PutOnCell, PutPiece, Reach,
            Record, Sequence, Set, Shift, Single, StartingWith, Store, Subtract, SupposeGone,
            SupposePut, Table, Union, Var, Wake, While, Word,
        };
        match self {
            Var(var) => Bank::of(var.ty),
            Load(slot) => slot.bank,
            Table(values) => values[0].bank,
            Call(_, bank, ..) => *bank,
            Do(routine) => Bank::lettered(routine.signature().as_bytes()[0]),
            If
            | Let(_)
            | Imagine { .. }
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
            | Has
            | Any
            | Count
            | First
            | Next
            | Numbers
            | Fold(..)
            | Ask { .. }
            | Record => Bank::Word,
            Set(_) | Union | Meet | Minus | Single | StartingWith | Reach(_) | Shift(_)
            | Attackers | PiecesOn | CellsOf | Gather(_) => Bank::Set,
            Store(_)
            | For(_)
            | While
            | PutOnCell
            | PutCard
            | PutPiece
            | SupposePut
            | SupposeGone
            | Offer { .. }
            | OfferShift(..)
            | OfferReach(..)
            | Wake(_)
            | Note
            | Mix
            | Halt => Bank::Nothing,
        }
    }

    /// What it does itself, apart from its parts.
    pub fn behaviour(&self, parts: &[Node]) -> Behaviour {
        use Routine::{
            Asking, Distinct, DistinctPieces, Divide, Make, MarkSet, MarkWord, Multiply, NthInZone,
            Peek, Remainder, RemoveCard, RemovePiece, Reset, Ride, Roll, SetKind, SetOwner,
            Shuffle, Slide, Stacked, SupposeKind,
        };
        let reads = |reads| Behaviour {
            reads,
            ..Behaviour::default()
        };
        let writes = |writes| Behaviour {
            writes,
            acts: true,
            ..Behaviour::default()
        };
        match self {
            Form::Load(slot) | Form::Gather(slot) => reads(slot.parts),
            Form::Reach(pattern) if pattern.iter().all(|&(_, range)| range == 1) => reads(0),
            Form::Reach(_)
            | Form::Attackers
            | Form::PiecesOn
            | Form::CellsOf
            | Form::Do(Slide | Ride) => reads(BOARD),
            Form::Do(Stacked | NthInZone) => reads(ZONES),
            Form::Do(Distinct | DistinctPieces) => reads(BOARD | IDENTITY),
            Form::Do(Asking) => reads(FLOW),
            Form::Do(Divide) => Behaviour {
                may_fault: matches!(parts[1].word(), None | Some(0 | -1)),
                ..reads(0)
            },
            Form::Do(Remainder) => Behaviour {
                may_fault: matches!(parts[1].word(), None | Some(0)),
                ..reads(0)
            },
            Form::Add | Form::Subtract | Form::Do(Multiply) => Behaviour {
                may_fault: may_overflow(self, parts),
                ..reads(0)
            },
            Form::Fold(Fold::Sum, _) => Behaviour {
                may_fault: may_overflow(self, parts),
                costly: true,
                ..reads(0)
            },
            Form::Fold(..) | Form::Numbers | Form::Catch => Behaviour {
                costly: true,
                ..reads(0)
            },
            Form::Call(_, _, behaviour, _) => Behaviour {
                costly: true,
                ..*behaviour
            },
            Form::Store(slot) => writes(slot.parts),
            Form::PutCard | Form::Do(Shuffle | RemoveCard) => writes(ZONES),
            Form::PutOnCell | Form::PutPiece | Form::Do(RemovePiece) => writes(BOARD | ZONES),
            Form::SupposePut | Form::SupposeGone => writes(BOARD),
            Form::Halt => Behaviour {
                halts: true,
                ..writes(0)
            },
            Form::Do(SetKind | SupposeKind | SetOwner | Make) => writes(BOARD | IDENTITY),
            Form::Ask { .. } | Form::Do(Reset) => writes(ALL),
            Form::While
            | Form::Mix
            | Form::Wake(_)
            | Form::Note
            | Form::Do(Roll | MarkWord | MarkSet | Peek)
            | Form::Offer { .. }
            | Form::OfferShift(..) => writes(0),
            Form::Record => Behaviour {
                reads: BOARD | ZONES | FLOW,
                ..writes(FLOW)
            },
            Form::OfferReach(..) => Behaviour {
                reads: BOARD | ZONES,
                ..writes(0)
            },
            _ => reads(0),
        }
    }
}
