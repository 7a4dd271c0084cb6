//! The core form: a small tree language with no names, types or hooks left in it.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use smallvec::SmallVec;

use super::functions::FunctionId;
use crate::model::*;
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
    pub const OF_ANY_DEF: Behaviour =
        Behaviour { reads: ALL, writes: 0, imagines: 0, acts: false, may_fault: true, halts: false, costly: true };
    pub const OF_ANY_PROCEDURE: Behaviour = Behaviour { writes: ALL, acts: true, halts: true, ..Behaviour::OF_ANY_DEF };

    fn and(self, other: Behaviour) -> Behaviour {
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

    /// Whether it may be run early, late, twice or not at all.
    pub fn is_harmless(self) -> bool {
        !self.acts && !self.may_fault
    }
}

#[derive(Debug)]
pub struct Parcel {
    pub form: Form,
    pub parts: Vec<Node>,
    pub bank: Bank,
    pub does: Behaviour,
    /// The ids of its free variables, in order.
    pub free: SmallVec<[u32; 4]>,
    pub size: usize,
    pub depth: usize,
    pub hash: u64,
}

#[derive(Clone, Debug)]
pub struct Node(Rc<Parcel>);

impl std::ops::Deref for Node {
    type Target = Parcel;

    fn deref(&self) -> &Parcel {
        &self.0
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Node) -> bool {
        self.is(other) || self.0.hash == other.0.hash && self.form == other.form && self.parts == other.parts
    }
}

impl Eq for Node {}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl Form {
    pub fn binder(&self) -> Option<Var> {
        match self {
            Form::Let(var) | Form::Fold(_, var) | Form::For(var) => Some(*var),
            _ => None,
        }
    }

    fn bank(&self, parts: &[Node]) -> Bank {
        use Form::*;
        match self {
            Var(var) => Bank::of(var.ty),
            Load(slot) => slot.bank,
            Table(values) => values[0].bank,
            Call(_, bank, ..) => *bank,
            Do(routine) => Bank::lettered(routine.signature().as_bytes()[0]),
            If | Let(_) | Imagine { .. } | At(_) | Once | Sequence | Fold(crate::types::Fold::Union, _) => {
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
            Set(_) | Union | Meet | Minus | Single | StartingWith | Reach(_) | Shift(_) | Attackers | PiecesOn | CellsOf
            | Gather(_) => Bank::Set,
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
        use Routine::*;
        let reads = |reads| Behaviour { reads, ..Behaviour::default() };
        let writes = |writes| Behaviour { writes, acts: true, ..Behaviour::default() };
        match self {
            Form::Load(slot) | Form::Gather(slot) => reads(slot.parts),
            Form::Reach(pattern) if pattern.iter().all(|&(_, range)| range == 1) => reads(0),
            Form::Reach(_) | Form::Attackers | Form::PiecesOn | Form::CellsOf | Form::Do(Slide | Ride) => reads(BOARD),
            Form::Do(Stacked | NthInZone) => reads(ZONES),
            Form::Do(Asking) => reads(FLOW),
            Form::Do(Divide | Remainder) => Behaviour { may_fault: parts[1].word().is_none_or(|by| by == 0), ..reads(0) },
            Form::Fold(..) | Form::Numbers => Behaviour { costly: true, ..reads(0) },
            Form::Call(_, _, behaviour, _) => Behaviour { costly: true, ..*behaviour },
            Form::Store(slot) => writes(slot.parts),
            Form::PutCard | Form::Do(Shuffle | RemoveCard) => writes(ZONES),
            Form::PutOnCell | Form::PutPiece | Form::Do(RemovePiece) => writes(BOARD | ZONES),
            Form::SupposePut | Form::SupposeGone => writes(BOARD),
            Form::Halt => Behaviour { halts: true, ..writes(0) },
            Form::Do(SetKind | SupposeKind | SetOwner | Make) => writes(BOARD | IDENTITY),
            Form::Ask { .. } | Form::Do(Reset) => writes(ALL),
            Form::While
            | Form::Mix
            | Form::Wake(_)
            | Form::Note
            | Form::Do(Roll | MarkWord | MarkSet | Peek)
            | Form::Offer { .. }
            | Form::OfferShift(..) => writes(0),
            Form::Record | Form::OfferReach(..) => Behaviour { reads: BOARD | ZONES, ..writes(0) },
            _ => reads(0),
        }
    }
}

impl Node {
    /// Builds a node as it stands. [`super::builder::Builder::make`] simplifies first.
    pub fn new(form: Form, parts: Vec<Node>) -> Node {
        let mut does = parts.iter().fold(form.behaviour(&parts), |all, part| all.and(part.does));
        if let Form::Imagine { .. } = form {
            does = Behaviour {
                writes: 0,
                imagines: does.imagines | does.writes | FLOW,
                acts: parts[1].does.acts,
                halts: false,
                costly: true,
                ..does
            };
        }
        let mut free = SmallVec::<[u32; 4]>::new();
        for (at, part) in parts.iter().enumerate() {
            let bound = form.binder().filter(|_| at > 0).map(|var| var.id);
            for &id in part.free.iter().filter(|&&id| Some(id) != bound) {
                if let Err(place) = free.binary_search(&id) {
                    free.insert(place, id);
                }
            }
        }
        if let Form::Var(var) = form {
            free.push(var.id);
        }
        let mut hasher = rustc_hash::FxHasher::default();
        (&form, &parts).hash(&mut hasher);
        Node(Rc::new(Parcel {
            bank: form.bank(&parts),
            size: parts.iter().fold(1, |size, part| part.size.saturating_add(size)),
            depth: parts.iter().map(|part| part.depth + 1).max().unwrap_or(0),
            hash: hasher.finish(),
            does,
            free,
            form,
            parts,
        }))
    }

    pub fn word(&self) -> Option<Word> {
        match self.form {
            Form::Word(word) => Some(word),
            _ => None,
        }
    }

    pub fn set(&self) -> Option<Bits> {
        match &self.form {
            Form::Set(set) => Some(**set),
            _ => None,
        }
    }

    pub fn is_constant(&self) -> bool {
        matches!(self.form, Form::Word(_) | Form::Set(_))
    }

    pub fn is_plain(&self) -> bool {
        self.is_constant() || matches!(self.form, Form::Var(_))
    }

    /// Whether it is the very same node, and not only an equal one.
    pub fn is(&self, other: &Node) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    pub fn is_vacant(&self) -> bool {
        matches!(&self.form, Form::Set(set) if set.vacant())
    }

    pub fn is_full(&self) -> bool {
        matches!(&self.form, Form::Set(set) if **set == FULL)
    }

    pub fn imagines(&self) -> bool {
        matches!(self.form, Form::Imagine { .. })
    }

    pub fn is_nothing(&self) -> bool {
        self.form == Form::Sequence && self.parts.is_empty()
    }

    pub fn mentions(&self, var: Var) -> bool {
        self.free.contains(&var.id)
    }

    /// The index, if this reads that array.
    pub fn index_into(&self, slot: Slot) -> Option<&Node> {
        self.parts.first().filter(|_| self.form == Form::Load(slot))
    }

    pub fn visit(&self, see: &mut impl FnMut(&Node)) {
        self.visit_where(|_| true, see);
    }

    /// Leaves out each part that does nothing of interest.
    pub fn visit_where(&self, is_of_interest: fn(&Behaviour) -> bool, see: &mut impl FnMut(&Node)) {
        if is_of_interest(&self.does) {
            see(self);
            self.parts.iter().for_each(|part| part.visit_where(is_of_interest, see));
        }
    }
}

/// Every possible member. It only ever serves as a mask.
const FULL: Bits = [u64::MAX; limits::MEMBERS / 64];

pub fn word(word: Word) -> Node {
    Node::new(Form::Word(word), Vec::new())
}

pub fn truth(holds: bool) -> Node {
    word(holds.into())
}

pub fn set(members: Bits) -> Node {
    Node::new(Form::Set(Box::new(members)), Vec::new())
}

pub fn vacant() -> Node {
    set(Bits::EMPTY)
}

pub fn full() -> Node {
    set(FULL)
}

pub fn nothing() -> Node {
    Node::new(Form::Sequence, Vec::new())
}

pub fn var(var: Var) -> Node {
    Node::new(Form::Var(var), Vec::new())
}

pub fn load(slot: Slot) -> Node {
    Node::new(Form::Load(slot), Vec::new())
}

/// No, 0, none or empty.
pub fn blank(ty: Type) -> Node {
    match ty {
        Type::Set(_) => vacant(),
        Type::One(sort) if sort.can_be_absent() => word(NONE),
        _ => word(0),
    }
}
