//! The core form: a small tree language with no names, types or hooks left in it.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use smallvec::SmallVec;

use super::kind::{Bank, Behaviour, FLOW, Form, Slot, Var};
use super::magnitude::magnitude;
use crate::model::{BitSet, Bits, NONE, Type, Word, limits};

#[derive(Debug)]
pub struct Parcel {
    pub form: Form,
    pub parts: Vec<Node>,
    pub bank: Bank,
    pub does: Behaviour,
    /// The ids of its free variables, in order.
    pub free: SmallVec<[u32; 4]>,
    /// How far from zero it can be, if it is a number.
    pub magnitude: u64,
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
        self.is(other)
            || self.0.hash == other.0.hash && self.form == other.form && self.parts == other.parts
    }
}

impl Eq for Node {}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl Node {
    /// Builds a node as it stands. `Builder::make` simplifies first.
    pub fn new(form: Form, parts: Vec<Node>) -> Node {
        let mut does = parts
            .iter()
            .fold(form.behaviour(&parts), |all, part| all.and(part.does));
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
        if form == Form::Catch {
            does.may_fault = parts[1].does.may_fault;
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
            magnitude: magnitude(&form, &parts),
            size: parts
                .iter()
                .fold(1, |size, part| part.size.saturating_add(size)),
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
            self.parts
                .iter()
                .for_each(|part| part.visit_where(is_of_interest, see));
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
