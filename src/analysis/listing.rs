//! The compiled program, beside its source lines.

use std::collections::HashMap;

use crate::compile::{Compiled, Mode};
use crate::game::{Error, Game};
use crate::model::{BitSet, Bits, Sort, Word, limits};
use crate::vm::{Op, Operand, SetAddress, WordAddress};

pub fn listing(game: &Game, plain: bool) -> Result<String, Error> {
    let compiled = game.build.program(&Mode {
        unoptimised: plain,
        ..Mode::default()
    })?;
    let (program, sources) = (&compiled.program, &game.build.set.sources);
    let names = Names::new(&compiled);
    let starts: HashMap<_, _> = compiled
        .functions
        .iter()
        .map(|(label, name)| (label.0 as usize, name))
        .collect();
    let (mut text, mut last_place) = (String::new(), None);
    for (at, op) in program.code.iter().enumerate() {
        let site = program.sites_of(at).next();
        if let Some(name) = starts.get(&at) {
            text += &format!("{}{name}:\n", if at == 0 { "" } else { "\n" });
            last_place = None;
        }
        let place = site.map(|site| sources.place(site.span));
        if place != last_place {
            let source =
                site.map(|site| sources.text(site.span).lines().next().unwrap_or_default());
            text += &place
                .as_ref()
                .zip(source)
                .map_or("  // (the course of play)\n".into(), |(place, source)| {
                    format!("  // {place}: {source}\n")
                });
            last_place = place;
        }
        text += format!("  {at:4}  {}", names.instruction(*op)).trim_end();
        text.push('\n');
    }
    Ok(text)
}

struct Names<'c> {
    compiled: &'c Compiled,
    words: HashMap<u16, String>,
    sets: HashMap<u16, String>,
}

impl Names<'_> {
    fn new(compiled: &Compiled) -> Names<'_> {
        let program = &compiled.program;
        let layout = &program.layout;
        let is_constant = |at: u16, end: usize| usize::from(at) >= end;
        let set = |members: &Bits| match members.count() as usize {
            limits::MEMBERS => "{all}".into(),
            0..=4 => format!(
                "{{{}}}",
                Vec::from_iter(members.members().map(|member| member.to_string())).join(", ")
            ),
            count => format!("{{{count} members}}"),
        };
        let words = program
            .words
            .iter()
            .filter(|(at, _)| is_constant(at.0, layout.registers_end.words));
        let sets = program
            .sets
            .iter()
            .filter(|(at, _)| is_constant(at.0, layout.registers_end.sets));
        let mut names = Names {
            compiled,
            words: words.map(|(at, word)| (at.0, word.to_string())).collect(),
            sets: sets.map(|(at, members)| (at.0, set(members))).collect(),
        };
        for array in compiled
            .arrays
            .iter()
            .filter(|array| !array.name.is_empty())
        {
            let name = array
                .name
                .rsplit('/')
                .next()
                .unwrap_or_default()
                .trim_matches(['(', ')'])
                .replace(' ', "_");
            let bank = if array.packed || array.ty.is_set() {
                &mut names.sets
            } else {
                &mut names.words
            };
            match array.keys[..] {
                [key] if !array.packed => bank.extend(
                    (array.address..)
                        .zip(0..array.length(&program.components) as Word)
                        .map(|(at, index)| {
                            (
                                at,
                                format!(
                                    "{name}[{}]",
                                    if key == Sort::Piece {
                                        index.to_string()
                                    } else {
                                        program.components.name(key, index)
                                    }
                                ),
                            )
                        }),
                ),
                _ => drop(bank.insert(array.address, name)),
            }
        }
        names.words.extend(
            (0..limits::ACTION_PARAMETERS as u16)
                .map(|at| (layout.arguments.0 + at, format!("argument{}", at + 1))),
        );
        names.words.insert(layout.result.0, "result".into());
        names.sets.insert(layout.set_result.0, "result".into());
        names
    }

    fn word(&self, at: WordAddress) -> String {
        let first = self.compiled.program.layout.result.0;
        self.words
            .get(&at.0)
            .cloned()
            .unwrap_or_else(|| format!("w{}", at.0.wrapping_sub(first)))
    }

    fn set(&self, at: SetAddress) -> String {
        let first = self.compiled.program.layout.set_result.0;
        self.sets
            .get(&at.0)
            .cloned()
            .unwrap_or_else(|| format!("s{}", at.0.wrapping_sub(first)))
    }

    fn instruction(&self, mut op: Op) -> String {
        let array = match op {
            Op::Load { .. }
            | Op::LoadSet { .. }
            | Op::LoadMasked { .. }
            | Op::SubtractEntry { .. }
            | Op::Gather { .. } => Some(1),
            Op::Store { .. }
            | Op::StoreSet { .. }
            | Op::IfEntryIs { .. }
            | Op::IfEntryIsNot { .. }
            | Op::IfEntryEmpty { .. }
            | Op::IfEntryContains { .. }
            | Op::IfEntryLacks { .. } => Some(0),
            _ => None,
        };
        let (name, operands) = op.parts();
        let (mut name, mut shown, mut signature) = (name.to_string(), Vec::new(), "");
        for operand in operands {
            match operand {
                Operand::Word(at) => shown.push(self.word(at)),
                Operand::Set(at) => shown.push(self.set(at)),
                Operand::Label(label) => shown.push(format!("-> {}", label.0)),
                Operand::Entry(entry) => shown.push(format!("#{}", entry.0)),
                Operand::DirtyFlags(watches) => {
                    shown.extend([watches.0].members().map(|watch| format!("test {watch}")))
                }
                Operand::Routine(routine) => {
                    (name, signature) = (format!("{routine:?}"), routine.signature())
                }
                Operand::Untyped(registers) => {
                    shown.extend(signature.chars().zip(registers).filter_map(|(bank, &at)| {
                        match bank {
                            'w' => Some(self.word(WordAddress(at))),
                            's' => Some(self.set(SetAddress(at))),
                            _ => None,
                        }
                    }))
                }
            }
        }
        // An array's address is that of its first entry.
        if let Some(array) = array.and_then(|at| shown.get_mut(at)) {
            *array = if array.starts_with(char::is_alphabetic) {
                array.split('[').next().unwrap_or_default().into()
            } else {
                "table".into()
            };
        }
        format!("{name:<12} {}", shown.join(", "))
    }
}
