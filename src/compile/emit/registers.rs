//! Hands out registers and constants, and remembers which values are already in one.

use rustc_hash::FxHashMap;

use crate::compile::ir::{Bank, Node, StateParts, Var};
use crate::model::{Bits, Word};
use crate::vm::{BANK, Extent, SetAddress, WordAddress};

pub struct Registers {
    next: Extent,
    pub highest: Extent,
    /// Constants are given out from the far end, down to here.
    pub lowest: Extent,
    pub words: Vec<(WordAddress, Word)>,
    pub sets: Vec<(SetAddress, Bits)>,
    constants: FxHashMap<Vec<Node>, u16>,
    vars: FxHashMap<u32, u16>,
    /// Values that have been worked out on every way to this point, each after its hash. A forgotten one leaves a hole.
    known: Vec<Option<(u64, Node, u16)>>,
    reuses: bool,
}

/// What to go back to at the end of a branch or loop.
pub struct Scope {
    next: Extent,
    known: usize,
}

impl Registers {
    pub fn new(start: Extent, reuses: bool) -> Registers {
        Registers {
            next: start,
            highest: start,
            lowest: Extent {
                words: BANK,
                sets: BANK,
            },
            words: Vec::new(),
            sets: Vec::new(),
            constants: FxHashMap::default(),
            vars: FxHashMap::default(),
            known: Vec::new(),
            reuses,
        }
    }

    /// Each function has registers of its own.
    pub fn open_frame(&mut self) -> Extent {
        self.known.clear();
        self.next = self.highest;
        self.next
    }

    pub fn fresh(&mut self, bank: Bank) -> u16 {
        let (next, highest) = match bank {
            Bank::Word => (&mut self.next.words, &mut self.highest.words),
            Bank::Set => (&mut self.next.sets, &mut self.highest.sets),
            Bank::Nothing => return 0,
        };
        *next += 1;
        *highest = (*highest).max(*next);
        (*next - 1) as u16
    }

    /// The first of some places that nothing else will use.
    pub fn apart(&mut self, bank: Bank, count: usize) -> u16 {
        let lowest = if bank == Bank::Set {
            &mut self.lowest.sets
        } else {
            &mut self.lowest.words
        };
        *lowest = lowest.saturating_sub(count);
        *lowest as u16
    }

    /// Where the first of some constants stands.
    pub fn constants(&mut self, values: &[Node]) -> u16 {
        if let Some(&at) = self.constants.get(values) {
            return at;
        }
        let first = self.apart(values[0].bank, values.len());
        for (at, value) in (first..=u16::MAX).zip(values) {
            self.words
                .extend(value.word().map(|word| (WordAddress(at), word)));
            self.sets
                .extend(value.set().map(|set| (SetAddress(at), set)));
        }
        self.constants.insert(values.to_vec(), first);
        first
    }

    /// Gives the register that the name had before, to be put back with `bind`.
    pub fn bind(&mut self, name: Var, register: u16) -> u16 {
        self.forget(|node| node.mentions(name));
        self.vars.insert(name.id, register).unwrap_or(0)
    }

    pub fn of(&self, name: Var) -> u16 {
        self.vars.get(&name.id).copied().unwrap_or(0)
    }

    pub fn holding(&self, node: &Node) -> Option<u16> {
        self.known
            .iter()
            .flatten()
            .find(|(hash, known, _)| *hash == node.hash && known == node)
            .map(|&(.., register)| register)
    }

    pub fn learn(&mut self, node: &Node, register: u16) {
        if self.reuses && !node.effects.has_side_effects && self.known.len() < 256 {
            self.known.push(Some((node.hash, node.clone(), register)));
        }
    }

    fn forget(&mut self, stale: impl Fn(&Node) -> bool) {
        self.known
            .iter_mut()
            .for_each(|known| drop(known.take_if(|(_, node, _)| stale(node))));
    }

    pub fn changed(&mut self, parts: StateParts) {
        if parts != 0 {
            self.forget(|node| node.effects.reads & parts != 0);
        }
    }

    pub fn scope(&self) -> Scope {
        Scope {
            next: self.next,
            known: self.known.len(),
        }
    }

    pub fn leave(&mut self, scope: &Scope) {
        self.next = scope.next;
        self.known.truncate(scope.known);
    }

    /// How many have been given out since.
    pub fn used_in(&self, scope: &Scope) -> usize {
        self.next.words + self.next.sets - scope.next.words - scope.next.sets
    }
}
