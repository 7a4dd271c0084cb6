//! The disassembler: lists the compiled program, beside its source lines.
//!
//! An operand is shown as the name of a variable, the value of a constant, or a register such as
//! `w3` for a word and `s1` for a set.

use std::collections::HashMap;

use crate::compile::{Compiled, Mode, StateArray};
use crate::game::{Error, Game};
use crate::model::{BitSet, Bits, Components, Site, Sort, Sources, Word, limits};
use crate::vm::{Bank, Op, Operand, SetAddress, WordAddress};

/// A constant set with more members than this is shown by its size, to keep the line short.
const MOST_MEMBERS_SHOWN: usize = 4;
/// What stands for an array that is one of the program's constant tables, and so has no name.
const CONSTANT_TABLE: &str = "table";

/// Lists the compiled program that plays a game's moves, beside its source lines. The listing is
/// for people to read, and may change with any release.
pub fn bytecode(game: &Game) -> Result<String, Error> {
    listing(game, false)
}

/// Lists a game's program as [`bytecode`] does, but compiled with the optimiser switched off.
pub fn unoptimised_bytecode(game: &Game) -> Result<String, Error> {
    listing(game, true)
}

fn listing(game: &Game, unoptimised: bool) -> Result<String, Error> {
    let compiled = game.build().program(&Mode {
        unoptimised,
        ..Mode::default()
    })?;
    let sources = &game.build().set.sources;
    let slot_names = SlotNames::new(&compiled);
    let function_starts: HashMap<_, _> = compiled
        .functions
        .iter()
        .map(|(label, name)| (label.0 as usize, name))
        .collect();

    let mut text = String::new();
    let mut previous_place = None;
    for (index, &op) in compiled.program.code.iter().enumerate() {
        if let Some(name) = function_starts.get(&index) {
            if index > 0 {
                text.push('\n');
            }
            text += &format!("{name}:\n");
            previous_place = None;
        }

        let site = compiled.program.sites_of(index).next();
        let place = site.map(|site| sources.place(site.span));
        if place != previous_place {
            text += &format!("  // {}\n", describe_site(site, sources));
            previous_place = place;
        }

        let line = format!("  {index:4}  {}", slot_names.show_instruction(op));
        text += line.trim_end();
        text.push('\n');
    }
    Ok(text)
}

/// Where some instructions come from, with the first line of that source.
fn describe_site(site: Option<Site>, sources: &Sources) -> String {
    let Some(site) = site else {
        return "(the course of play)".into();
    };
    let source = sources.text(site.span);
    let first_line = source.lines().next().unwrap_or(source);
    format!("{}: {first_line}", sources.place(site.span))
}

/// An instruction, taken apart for listing.
struct DecodedOp {
    mnemonic: String,
    operands: Vec<DecodedOperand>,
}

enum DecodedOperand {
    Word(WordAddress),
    Set(SetAddress),
    /// An operand that is not an address, as it is shown.
    Immediate(String),
}

/// Takes an instruction apart.
fn decode(op: Op) -> DecodedOp {
    let mut mnemonic = op.name().to_string();
    let mut operands = Vec::new();
    let mut banks = Vec::new();
    for operand in op.operands() {
        match operand {
            Operand::Word(address) => operands.push(DecodedOperand::Word(address)),
            Operand::Set(address) => operands.push(DecodedOperand::Set(address)),
            Operand::Label(label) => {
                operands.push(DecodedOperand::Immediate(format!("-> {}", label.0)));
            }
            Operand::Index(index) => {
                operands.push(DecodedOperand::Immediate(format!("#{}", index.0)));
            }
            Operand::DirtyFlags(flags) => {
                for flag in BitSet([flags.0]).members() {
                    operands.push(DecodedOperand::Immediate(format!("test {flag}")));
                }
            }
            // A call is listed under its routine, which gives the banks of the registers after it.
            Operand::Routine(routine) => {
                mnemonic = format!("{routine:?}");
                banks.push(routine.result());
                banks.extend(routine.parameters());
            }
            Operand::Registers(registers) => {
                for (bank, address) in banks.iter().zip(registers) {
                    match bank {
                        Bank::Word => operands.push(DecodedOperand::Word(WordAddress(address))),
                        Bank::Set => operands.push(DecodedOperand::Set(SetAddress(address))),
                        Bank::Nothing => {}
                    }
                }
            }
        }
    }
    DecodedOp { mnemonic, operands }
}

/// The index of the operand that is a whole array, if an instruction has one.
fn array_operand(op: Op) -> Option<usize> {
    match op {
        Op::Load { .. }
        | Op::LoadSet { .. }
        | Op::LoadMasked { .. }
        | Op::SubtractEntry { .. }
        | Op::Having { .. }
        | Op::Gather { .. } => Some(1),
        Op::Store { .. }
        | Op::StoreSet { .. }
        | Op::AddToEntry { .. }
        | Op::IfEntryIs { .. }
        | Op::IfEntryIsNot { .. }
        | Op::IfEntryEmpty { .. }
        | Op::IfEntryContains { .. }
        | Op::IfEntryLacks { .. } => Some(0),
        _ => None,
    }
}

/// What a slot holds, or any other operand is, in the listing's words.
#[derive(Clone)]
enum SlotName {
    /// A constant or an immediate operand, as it is shown.
    Value(String),
    /// A variable or a register. An array that is not named entry by entry is one too.
    Variable(String),
    /// One entry of an array, shown as in `score[white]`.
    Entry { array: String, key: String },
}

impl SlotName {
    fn show(self) -> String {
        match self {
            SlotName::Value(shown) | SlotName::Variable(shown) => shown,
            SlotName::Entry { array, key } => format!("{array}[{key}]"),
        }
    }

    /// Shows the array that starts at this slot. An array's address is that of its first entry.
    fn show_as_array(self) -> String {
        match self {
            SlotName::Variable(name) | SlotName::Entry { array: name, .. }
                if name.starts_with(char::is_alphabetic) =>
            {
                name
            }
            _ => CONSTANT_TABLE.into(),
        }
    }
}

/// The names of the slots in one of the machine's two banks.
struct BankNames {
    names: HashMap<u16, SlotName>,
    /// A slot with no name is shown as this letter, and its distance from the result's slot.
    register_prefix: char,
    result_address: u16,
}

impl BankNames {
    fn new(register_prefix: char, result_address: u16) -> BankNames {
        BankNames {
            names: HashMap::new(),
            register_prefix,
            result_address,
        }
    }

    fn name_of(&self, address: u16) -> SlotName {
        if let Some(name) = self.names.get(&address) {
            return name.clone();
        }
        let number = address.wrapping_sub(self.result_address);
        SlotName::Variable(format!("{}{number}", self.register_prefix))
    }

    /// An array with one key has a name for each entry. Any other is named at its first slot only.
    fn name_array(&mut self, array: &StateArray, components: &Components) {
        // An operand is one word, and the engine's own arrays have names such as `zone of card`.
        let name = array.short_name.replace(' ', "_");
        let key_sort = match array.keys[..] {
            [sort] if !array.is_packed => sort,
            _ => {
                self.names.insert(array.address, SlotName::Variable(name));
                return;
            }
        };
        for index in 0..array.length(components) as u16 {
            let key = match key_sort {
                Sort::Piece => index.to_string(),
                _ => components.name(key_sort, Word::from(index)),
            };
            let entry = SlotName::Entry {
                array: name.clone(),
                key,
            };
            self.names.insert(array.address + index, entry);
        }
    }
}

/// The names of the slots of one program.
struct SlotNames {
    words: BankNames,
    sets: BankNames,
}

impl SlotNames {
    fn new(compiled: &Compiled) -> SlotNames {
        let program = &compiled.program;
        let layout = &program.layout;
        let mut words = BankNames::new('w', layout.result.0);
        let mut sets = BankNames::new('s', layout.set_result.0);

        // The constants come after the registers.
        for (address, word) in &program.words {
            if usize::from(address.0) >= layout.registers_end.words {
                let value = SlotName::Value(word.to_string());
                words.names.insert(address.0, value);
            }
        }
        for (address, members) in &program.sets {
            if usize::from(address.0) >= layout.registers_end.sets {
                let value = SlotName::Value(show_set(members));
                sets.names.insert(address.0, value);
            }
        }

        for array in &compiled.arrays {
            // A zone's array has no name, and no slots.
            if array.name.is_empty() {
                continue;
            }
            if array.is_packed || array.ty.is_set() {
                sets.name_array(array, &program.components);
            } else {
                words.name_array(array, &program.components);
            }
        }

        for index in 0..limits::ACTION_PARAMETERS as u16 {
            let name = SlotName::Variable(format!("argument{}", index + 1));
            words.names.insert(layout.arguments.0 + index, name);
        }
        let result = SlotName::Variable("result".into());
        words.names.insert(layout.result.0, result.clone());
        sets.names.insert(layout.set_result.0, result);
        SlotNames { words, sets }
    }

    fn show_instruction(&self, op: Op) -> String {
        let DecodedOp { mnemonic, operands } = decode(op);
        let mut shown = Vec::new();
        for (index, operand) in operands.into_iter().enumerate() {
            let name = match operand {
                DecodedOperand::Word(address) => self.words.name_of(address.0),
                DecodedOperand::Set(address) => self.sets.name_of(address.0),
                DecodedOperand::Immediate(text) => SlotName::Value(text),
            };
            if array_operand(op) == Some(index) {
                shown.push(name.show_as_array());
            } else {
                shown.push(name.show());
            }
        }
        format!("{mnemonic:<12} {}", shown.join(", "))
    }
}

fn show_set(members: &Bits) -> String {
    let count = members.count() as usize;
    if count == limits::MEMBERS {
        return "{all}".into();
    }
    if count > MOST_MEMBERS_SHOWN {
        return format!("{{{count} members}}");
    }
    let numbers: Vec<String> = members.members().map(|member| member.to_string()).collect();
    format!("{{{}}}", numbers.join(", "))
}
