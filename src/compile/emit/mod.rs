//! The core form to bytecode.

mod control;
mod dirty_flags;
mod finish;
mod jumps;
mod registers;
mod shortcuts;
mod values;

use std::collections::{HashMap, HashSet};

use super::ir::{Bank, Node, Slot, Var};
use super::lower::{FunctionId, Lowerer};
use crate::model::Problem;
use crate::vm::{DirtyFlags, Frame, Label, Op, Program, SetAddress, TableIndex, WordAddress};
use registers::Registers;

struct Emitter<'l, 'a> {
    lowerer: &'l Lowerer<'a>,
    program: Program,
    registers: Registers,
    site: Option<usize>,
    /// Where each label stands. Until the end, instructions hold indices into this.
    labels: Vec<u32>,
    starts: HashMap<FunctionId, Label>,
    /// The functions that can be called while they are running, each with its frame.
    reentrant: HashMap<FunctionId, TableIndex>,
    /// Copies into a parameter whose register is not known yet.
    passes: Vec<(usize, Var)>,
    parameters: HashMap<Var, u16>,
    /// For each test that is skipped while it is idle, what it depends on.
    watched: Vec<Vec<Slot>>,
    /// The watch that the copies of a test share.
    watches: HashMap<Node, DirtyFlags>,
    /// The instructions that follow a change to a slot.
    wakers: Vec<(usize, Slot)>,
    /// Whether this is inside a test that may be skipped.
    is_watching: bool,
}

type Emitted = (Program, Vec<Label>, Vec<(Label, String)>);

/// The program, where each of `entries` starts, and the name of each function.
pub fn emit(lowerer: &Lowerer, entries: &[FunctionId]) -> Result<Emitted, Problem> {
    let plan = lowerer.plan;
    let functions = lowerer.reachable(entries);
    let program = Program {
        components: plan.components.clone(),
        layout: plan.layout,
        members: plan.members,
        starts: plan.starts.clone(),
        stack: plan.stack.clone(),
        ..Program::default()
    };
    let mut emitter = Emitter {
        lowerer,
        program,
        registers: Registers::new(plan.layout.registers_end, lowerer.builder.optimised),
        site: None,
        labels: Vec::new(),
        starts: HashMap::new(),
        reentrant: in_cycles(&functions)
            .into_iter()
            .zip(0..)
            .map(|(id, frame)| (id, TableIndex(frame)))
            .collect(),
        passes: Vec::new(),
        parameters: HashMap::new(),
        watched: Vec::new(),
        watches: HashMap::new(),
        wakers: Vec::new(),
        is_watching: false,
    };
    emitter.program.frames = vec![Frame::default(); emitter.reentrant.len()];
    for &(id, _) in &functions {
        let start = emitter.label();
        emitter.starts.insert(id, start);
    }
    for &(id, _) in &functions {
        emitter.function(id);
    }
    emitter.finish()?;
    let start = |id: &FunctionId| Label(emitter.labels[emitter.starts[id].0 as usize]);
    let names = functions
        .iter()
        .map(|(id, _)| (start(id), lowerer.functions[id.index()].name.clone()))
        .collect();
    let entries = entries.iter().map(start).collect();
    Ok((emitter.program, entries, names))
}

/// The functions that a cycle of calls leads to: what is left when those that nothing calls are taken away.
fn in_cycles(functions: &[(FunctionId, Vec<FunctionId>)]) -> Vec<FunctionId> {
    let callees: HashMap<_, _> = functions
        .iter()
        .map(|(id, callees)| (*id, callees))
        .collect();
    let mut callers = HashMap::<FunctionId, usize>::new();
    functions
        .iter()
        .flat_map(|(_, callees)| callees)
        .for_each(|&callee| *callers.entry(callee).or_default() += 1);
    let mut free: Vec<_> = functions
        .iter()
        .map(|&(id, _)| id)
        .filter(|id| !callers.contains_key(id))
        .collect();
    let mut gone = HashSet::new();
    while let Some(id) = free.pop() {
        gone.insert(id);
        for callee in callees[&id] {
            let left = callers
                .entry(*callee)
                .and_modify(|left| *left -= 1)
                .or_default();
            free.extend((*left == 0).then_some(*callee));
        }
    }
    functions
        .iter()
        .map(|&(id, _)| id)
        .filter(|id| !gone.contains(id))
        .collect()
}

impl Emitter<'_, '_> {
    fn push(&mut self, op: Op) {
        self.program.code.push(op);
        self.program.sites.push(self.site);
    }

    fn label(&mut self) -> Label {
        self.labels.push(0);
        Label(self.labels.len() as u32 - 1)
    }

    fn place(&mut self, label: Label) {
        self.labels[label.0 as usize] = self.program.code.len() as u32;
    }

    fn function(&mut self, id: FunctionId) {
        let function = &self.lowerer.functions[id.index()];
        let start = self.registers.open_frame();
        self.place(self.starts[&id]);
        for &parameter in &function.parameters {
            let register = self.registers.fresh(Bank::of(parameter.ty));
            self.registers.bind(parameter, register);
            self.parameters.insert(parameter, register);
        }
        if let Some(body) = &function.body {
            self.into(body, self.result(function.bank));
        }
        self.push(Op::Return {});
        if let Some(frame) = self.reentrant.get(&id) {
            self.program.frames[usize::from(frame.0)] = Frame {
                start,
                end: self.registers.highest,
            };
        }
    }

    fn result(&self, bank: Bank) -> u16 {
        if bank == Bank::Set {
            self.program.layout.set_result.0
        } else {
            self.program.layout.result.0
        }
    }

    fn copy(&mut self, bank: Bank, to: u16, from: u16) {
        match bank {
            _ if to == from => {}
            Bank::Word => self.push(Op::Copy {
                to: WordAddress(to),
                from: WordAddress(from),
            }),
            Bank::Set => self.push(Op::CopySet {
                to: SetAddress(to),
                from: SetAddress(from),
            }),
            Bank::Nothing => {}
        }
    }

    /// A copy in a register of its own.
    fn copied(&mut self, bank: Bank, from: u16) -> u16 {
        let to = self.registers.fresh(bank);
        self.copy(bank, to, from);
        to
    }

    fn call(&mut self, id: FunctionId, node: &Node, to: u16) {
        let function = &self.lowerer.functions[id.index()];
        // The optimiser keeps some small functions whole, only so as to see what they are.
        if let Some(body) = function
            .body
            .as_ref()
            .filter(|body| body.size < 60 && node.bank != Bank::Nothing)
            && !self.reentrant.contains_key(&id)
        {
            return self.into(
                &self
                    .lowerer
                    .builder
                    .bind(&function.parameters, &node.children, body),
                to,
            );
        }
        let mut arguments = self.operands(&node.children);
        let used: Vec<_> = function
            .parameters
            .iter()
            .map(|&it| function.body.as_ref().is_some_and(|body| body.mentions(it)))
            .collect();
        let frame = self.reentrant.get(&id).copied();
        if let Some(frame) = frame {
            // The arguments may stand in the very registers that they are about to fill.
            for (at, part) in node.children.iter().enumerate().filter(|&(at, _)| used[at]) {
                arguments[at] = self.copied(part.bank, arguments[at]);
            }
            self.push(Op::Spill { frame });
        }
        for (at, &parameter) in function
            .parameters
            .iter()
            .enumerate()
            .filter(|&(at, _)| used[at])
        {
            self.passes.push((self.program.code.len(), parameter));
            self.copy(
                Bank::of(parameter.ty),
                arguments[at].wrapping_add(1),
                arguments[at],
            );
        }
        self.push(Op::Call {
            label: self.starts[&id],
        });
        if frame.is_some() {
            self.push(Op::Unspill {});
        }
        self.copy(node.bank, to, self.result(node.bank));
    }
}

/// The place of a value in a table, which gains it if need be.
fn entry<T: PartialEq>(table: &mut Vec<T>, value: T) -> TableIndex {
    // Only the latest are searched, so that the time stays in step with the input.
    let at = (0..table.len())
        .rev()
        .take(256)
        .find(|&at| table[at] == value)
        .unwrap_or_else(|| {
            table.push(value);
            table.len() - 1
        });
    TableIndex(at as u16)
}
