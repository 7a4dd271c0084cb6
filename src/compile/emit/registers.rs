//! Allocates registers and constants, and remembers which values are already in a register.
//!
//! Registers grow up from the end of the state, and are freed when their scope ends. Constants grow
//! down from the far end of each bank.
//!
//! A slot of the set bank keeps one width for good, since its words beyond that must stay zero. So
//! a freed register is given out again only for a set of the same width.

use std::slice;

use rustc_hash::FxHashMap;

use super::widths::WidthBounds;
use crate::compile::ir::{Node, StateParts, Var, empty_set};
use crate::compile::lower::{FunctionId, Lowerer};
use crate::model::{Bits, Sort, Type, Word};
use crate::vm::{BANK, Bank, Extent, SetAddress, SetWidths, Width, WordAddress};

/// The register that a statement is emitted into. A statement has no value, so never writes it.
pub const NO_REGISTER: u16 = 0;

/// The most values that are remembered at once, since every node that is emitted searches them.
const MOST_KNOWN_VALUES: usize = 256;

/// Whether functions use the same registers as each other.
#[derive(Clone, Copy, PartialEq)]
pub enum RegisterSharing {
    /// Each function has its own, which makes a call quick.
    Separate,
    /// All start from the first, which leaves room for any number of functions.
    Shared,
}

/// What is in each bank beyond the state.
pub struct Registers<'l, 'a> {
    /// The first register after the state and the host's registers.
    first: Extent,
    pub sharing: RegisterSharing,
    /// The end of the word registers of the function that is being emitted.
    frame_words_end: usize,
    in_use: RegistersInUse,
    /// The set registers of the function that is being emitted, by `Width::rank`.
    set_registers: [Vec<u16>; Width::COUNT],
    width_bounds: WidthBounds<'l, 'a>,
    pub set_widths: SetWidths,
    set_result: SetAddress,
    /// The end of the registers that have ever been allocated.
    pub end: Extent,
    /// The lowest address that a constant or a reserved value has.
    reserved_start: Extent,
    pub word_constants: Vec<(WordAddress, Word)>,
    pub set_constants: Vec<(SetAddress, Bits)>,
    /// The address of each run of constants.
    constant_addresses: FxHashMap<Vec<Node>, u16>,
    /// The register of each variable that is in scope, by its id.
    bindings: FxHashMap<u32, u16>,
    /// The values that have been computed on every path to this point. A forgotten one leaves a
    /// hole, so that a scope can be left by truncating.
    known_values: Vec<Option<KnownValue>>,
    /// Whether common subexpressions are computed only once.
    reuses_values: bool,
}

/// Which of a function's registers are taken. They are freed in the opposite order.
#[derive(Clone, Copy)]
struct RegistersInUse {
    /// The first word register that is free.
    next_word: usize,
    /// How many set registers of each width are taken.
    sets: [usize; Width::COUNT],
}

impl RegistersInUse {
    fn none_from(next_word: usize) -> RegistersInUse {
        RegistersInUse {
            next_word,
            sets: [0; Width::COUNT],
        }
    }

    fn total(&self) -> usize {
        self.next_word + self.sets.iter().sum::<usize>()
    }
}

/// A node whose value is in a register.
struct KnownValue {
    /// The node's hash, kept here so that a search need not follow a pointer for each entry.
    hash: u64,
    node: Node,
    register: u16,
}

/// What to go back to at the end of code that may not run, such as a branch or a loop's body.
pub struct RegisterScope {
    in_use: RegistersInUse,
    known_count: usize,
}

/// What a variable stood for before it was bound again. Inlining can nest a binding in its copy.
pub struct ShadowedBinding {
    var: Var,
    register: Option<u16>,
}

impl<'l, 'a> Registers<'l, 'a> {
    /// Starts with nothing allocated beyond the state and the host's registers.
    pub fn new(lowerer: &'l Lowerer<'a>, sharing: RegisterSharing) -> Registers<'l, 'a> {
        let first = lowerer.plan.layout.registers_end;
        Registers {
            first,
            sharing,
            frame_words_end: first.words,
            in_use: RegistersInUse::none_from(first.words),
            set_registers: Default::default(),
            width_bounds: WidthBounds::new(lowerer),
            set_widths: lowerer.plan.state_widths(),
            set_result: lowerer.plan.layout.set_result,
            end: first,
            reserved_start: Extent {
                words: BANK,
                sets: BANK,
            },
            word_constants: Vec::new(),
            set_constants: Vec::new(),
            constant_addresses: FxHashMap::default(),
            bindings: FxHashMap::default(),
            known_values: Vec::new(),
            reuses_values: lowerer.builder.optimised,
        }
    }

    /// Makes the register in which functions give a set wide enough for each of these.
    pub fn fit_set_result(&mut self, functions: &[FunctionId]) {
        let mut width = Width::One;
        for &function in functions {
            width = width.max(self.width_bounds.of_set_result(function));
        }
        self.set_widths.insert(self.set_result, width);
    }

    /// Starts a function, and gives the first of its registers.
    pub fn open_frame(&mut self) -> Extent {
        let start = match self.sharing {
            RegisterSharing::Separate => {
                self.set_registers = Default::default();
                self.end
            }
            RegisterSharing::Shared => self.first,
        };
        self.known_values.clear();
        self.in_use = RegistersInUse::none_from(start.words);
        self.frame_words_end = start.words;
        start
    }

    /// The end of the registers of the function that has just been emitted.
    pub fn frame_end(&self) -> Extent {
        Extent {
            words: self.frame_words_end,
            sets: self.end.sets,
        }
    }

    /// A register for a node's value, until the scope ends.
    pub fn allocate_for(&mut self, node: &Node) -> u16 {
        match node.bank {
            Bank::Word => self.allocate_word().0,
            Bank::Set => {
                let width = self.width_bounds.of_node(node);
                self.allocate_set(width)
            }
            Bank::Nothing => NO_REGISTER,
        }
    }

    /// A register for a value of a type, until the scope ends.
    pub fn allocate_for_type(&mut self, ty: Type) -> u16 {
        if ty.is_set() {
            self.allocate_set(self.width_bounds.of_sort(ty.sort()))
        } else {
            self.allocate_word().0
        }
    }

    /// A register for a word of the emitter's own, such as a loop's counter, until the scope ends.
    pub fn allocate_word(&mut self) -> WordAddress {
        let register = self.in_use.next_word;
        self.in_use.next_word += 1;
        self.frame_words_end = self.frame_words_end.max(self.in_use.next_word);
        self.end.words = self.end.words.max(self.in_use.next_word);
        WordAddress(register as u16)
    }

    /// A place for a node's value that nothing else in the program will use.
    pub fn reserve_for(&mut self, node: &Node) -> u16 {
        self.reserve(slice::from_ref(node))
    }

    /// Places for so many sets of cells, which nothing else in the program will use. They start
    /// empty. Gives the first.
    pub fn reserve_for_cells(&mut self, count: usize) -> SetAddress {
        let first = SetAddress(self.reserve(&vec![empty_set(); count]));
        let width = self.width_bounds.of_sort(Sort::Cell);
        for index in 0..count as Word {
            self.set_widths.insert(first.at(index), width);
        }
        first
    }

    /// The address of a constant.
    pub fn intern_constant(&mut self, value: &Node) -> u16 {
        self.intern_constants(slice::from_ref(value))
    }

    /// The address of a constant table's entry 0. The first of `values` is for an absent index, and
    /// stands before that.
    pub fn intern_table(&mut self, values: &[Node]) -> u16 {
        self.intern_constants(values).wrapping_add(1)
    }

    fn intern_constants(&mut self, values: &[Node]) -> u16 {
        if let Some(&address) = self.constant_addresses.get(values) {
            return address;
        }
        let first = self.reserve(values);
        for (address, value) in (first..=u16::MAX).zip(values) {
            if let Some(word) = value.word() {
                self.word_constants.push((WordAddress(address), word));
            } else if let Some(set) = value.set() {
                self.set_constants.push((SetAddress(address), set));
            }
        }
        self.constant_addresses.insert(values.to_vec(), first);
        first
    }

    fn allocate_set(&mut self, width: Width) -> u16 {
        let registers = &mut self.set_registers[width.rank()];
        let taken = self.in_use.sets[width.rank()];
        if taken == registers.len() {
            let address = self.end.sets as u16;
            self.end.sets += 1;
            self.set_widths.insert(SetAddress(address), width);
            registers.push(address);
        }
        self.in_use.sets[width.rank()] += 1;
        registers[taken]
    }

    /// Takes a run of slots from the far end of a bank, and gives the first. An instruction may
    /// read any slot of a table, so they all have one width.
    fn reserve(&mut self, values: &[Node]) -> u16 {
        let start = &mut self.reserved_start;
        if values[0].bank != Bank::Set {
            start.words = start.words.saturating_sub(values.len());
            return start.words as u16;
        }
        start.sets = start.sets.saturating_sub(values.len());
        let first = start.sets as u16;
        let width = self.width_bounds.of_widest(values);
        for address in (first..=u16::MAX).take(values.len()) {
            self.set_widths.insert(SetAddress(address), width);
        }
        first
    }

    /// Whether the registers have run into the constants, so that some addresses are wrong.
    pub fn has_overflowed(&self) -> bool {
        self.end.words > self.reserved_start.words || self.end.sets > self.reserved_start.sets
    }

    /// Whether an address may be written before the value for it is complete. The state and the
    /// host's registers may not, since computing the value may read them.
    pub fn is_temporary(&self, bank: Bank, address: u16) -> bool {
        let first = match bank {
            Bank::Set => self.first.sets,
            Bank::Word | Bank::Nothing => self.first.words,
        };
        usize::from(address) >= first
    }

    /// Makes a variable stand for a register, until `unbind` is given the result.
    pub fn bind(&mut self, var: Var, register: u16) -> ShadowedBinding {
        self.forget_values(|node| node.mentions(var));
        ShadowedBinding {
            var,
            register: self.bindings.insert(var.id, register),
        }
    }

    /// Ends a binding, and brings back the one that it hid.
    pub fn unbind(&mut self, shadowed: ShadowedBinding) {
        let var = shadowed.var;
        self.forget_values(|node| node.mentions(var));
        match shadowed.register {
            Some(register) => self.bindings.insert(var.id, register),
            None => self.bindings.remove(&var.id),
        };
    }

    /// The register of a variable, if it is bound.
    pub fn register_of(&self, var: Var) -> Option<u16> {
        self.bindings.get(&var.id).copied()
    }

    /// The register that holds a node's value, if that has been computed and is still good.
    pub fn register_holding(&self, node: &Node) -> Option<u16> {
        let mut known_values = self.known_values.iter().flatten();
        let known = known_values.find(|known| known.hash == node.hash && known.node == *node)?;
        Some(known.register)
    }

    /// Notes that a register holds a node's value, so that an equal node can reuse it.
    pub fn remember_value(&mut self, node: &Node, register: u16) {
        let has_room = self.known_values.len() < MOST_KNOWN_VALUES;
        if self.reuses_values && !node.effects.has_side_effects && has_room {
            self.known_values.push(Some(KnownValue {
                hash: node.hash,
                node: node.clone(),
                register,
            }));
        }
    }

    /// Forgets the values that read any of some parts of the state, because those are written.
    pub fn invalidate(&mut self, written: StateParts) {
        if written != 0 {
            self.forget_values(|node| node.effects.reads & written != 0);
        }
    }

    pub fn forget_all_values(&mut self) {
        self.forget_values(|_| true);
    }

    fn forget_values(&mut self, is_stale: impl Fn(&Node) -> bool) {
        for entry in &mut self.known_values {
            if entry.as_ref().is_some_and(|known| is_stale(&known.node)) {
                *entry = None;
            }
        }
    }

    /// Starts code whose registers and values are of no use afterwards, since it may not have run.
    pub fn enter_scope(&self) -> RegisterScope {
        RegisterScope {
            in_use: self.in_use,
            known_count: self.known_values.len(),
        }
    }

    /// Frees the registers, and forgets the values, that have been added since a scope was entered.
    pub fn leave_scope(&mut self, scope: &RegisterScope) {
        self.in_use = scope.in_use;
        self.known_values.truncate(scope.known_count);
    }

    /// How many registers leaving a scope would free.
    pub fn allocated_in(&self, scope: &RegisterScope) -> usize {
        self.in_use.total() - scope.in_use.total()
    }
}
