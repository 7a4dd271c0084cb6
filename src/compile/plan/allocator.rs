//! Gives addresses to the arrays of the state, one after another in each bank.

use super::StateArray;
use crate::compile::ir::{ARGUMENTS, Slot, StateParts};
use crate::link::Origin;
use crate::model::{Components, Sort, Type};
use crate::types::{Lifetime, Rules, Store};
use crate::vm::{Bank, Extent};

/// The lowest bit of `StateParts` that is left for variables, above those of the engine's parts.
pub const FIRST_VARIABLE_PART: StateParts = ARGUMENTS << 1;
/// How many bits of `StateParts` the variables share.
const VARIABLE_PARTS: u32 = StateParts::BITS - FIRST_VARIABLE_PART.trailing_zeros();

/// The arrays that have been placed so far.
pub struct StateAllocator<'a> {
    pub components: &'a Components,
    /// An array for each of the rules' stores, in order, and then the engine's.
    pub arrays: Vec<StateArray>,
    /// The first free address in each bank.
    pub next: Extent,
    /// Whether the arrays now being placed last the match, and not only a round.
    pub lasts_match: bool,
    variable_count: u32,
}

impl<'a> StateAllocator<'a> {
    /// Starts with a blank array for each store. A zone's stays blank.
    pub fn new(rules: &Rules, components: &'a Components) -> StateAllocator<'a> {
        let blank = StateArray {
            name: String::new(),
            short_name: String::new(),
            keys: Vec::new(),
            ty: Type::NUMBER,
            address: 0,
            is_packed: false,
            lasts_match: false,
            parts: 0,
        };
        StateAllocator {
            components,
            arrays: vec![blank; rules.stores.len()],
            next: Extent::default(),
            lasts_match: false,
            variable_count: 0,
        }
    }

    /// Places an array of the engine's that belongs to a fixed part of the state, such as `BOARD`.
    pub fn add_to_part(&mut self, name: &str, keys: &[Sort], ty: Type, part: StateParts) -> Slot {
        let array = self.place(format!("({name})"), name, keys, ty, part);
        let slot = array.slot();
        self.arrays.push(array);
        slot
    }

    /// Places an array of the engine's whose reads and writes are tracked as a variable's are.
    pub fn add_variable(&mut self, name: &str, keys: &[Sort], ty: Type) -> Slot {
        let part = self.next_variable_part();
        self.add_to_part(name, keys, ty, part)
    }

    /// Places those of the rules' variables that last as long as `lasts_match` says.
    pub fn add_stores(&mut self, rules: &Rules) {
        for (index, store) in rules.stores.iter().enumerate() {
            let is_zone = store.holds.is_some();
            let lasts_match = store.lasts == Lifetime::Match;
            if is_zone || lasts_match != self.lasts_match {
                continue;
            }
            let name = qualified_name(store, self.components);
            let keys: Vec<_> = store.keys.iter().map(|&(_, sort)| sort).collect();
            let part = self.next_variable_part();
            self.arrays[index] = self.place(name, &store.name, &keys, store.ty, part);
        }
    }

    fn next_variable_part(&mut self) -> StateParts {
        self.variable_count += 1;
        FIRST_VARIABLE_PART << (self.variable_count % VARIABLE_PARTS)
    }

    fn place(
        &mut self,
        name: String,
        short_name: &str,
        keys: &[Sort],
        ty: Type,
        parts: StateParts,
    ) -> StateArray {
        let mut array = StateArray {
            name,
            short_name: short_name.into(),
            keys: keys.into(),
            ty,
            address: 0,
            is_packed: ty == Type::TRUTH && keys.len() == 1,
            lasts_match: self.lasts_match,
            parts,
        };
        let next = if array.slot().bank == Bank::Set {
            &mut self.next.sets
        } else {
            &mut self.next.words
        };

        if array.is_packed || keys.is_empty() {
            array.address = *next as u16;
            *next += 1;
        } else {
            // The slot before an array holds what an absent index reads.
            array.address = (*next + 1) as u16;
            *next += 1 + array.length(self.components);
        }
        array
    }
}

/// A name that no other variable has. A user's variable may share its own name with one of std's,
/// or with a later one of a bundled game's.
fn qualified_name(store: &Store, components: &Components) -> String {
    let origin = if store.is_core {
        "core"
    } else if store.origin == Origin::User {
        ""
    } else {
        "bundled"
    };
    let rule = match store.site.rule {
        Some(rule) => components.rules[rule.index()].name.as_str(),
        None => "",
    };
    format!("{origin}/{rule}/{}", store.name)
}
