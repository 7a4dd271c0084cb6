//! Turns the IR into bytecode, in one walk over each function's tree.
//!
//! A node is emitted in one of three ways:
//!
//! - `emit_into` puts its value in a given register (`nodes.rs`).
//! - `emit_value` finds it a register, or reuses one that already holds it (`values.rs`).
//! - `emit_branch` jumps on a condition without keeping its value (`branches.rs`).
//!
//! `finish.rs` then fills in what was not known during the walk, such as where each label is.

mod branches;
mod calls;
mod cases;
mod comparisons;
mod connections;
mod dependencies;
mod dirty_flags;
mod finish;
mod folds;
mod fusion;
mod hoisting;
mod hops;
mod instructions;
mod jumps;
mod lookahead;
mod loops;
mod nodes;
mod offers;
mod registers;
mod starting_state;
mod statements;
mod switches;
mod values;
mod widths;

use std::collections::HashMap;

use super::ir::{MoveCase, NodeKind, Var};
use super::lower::{FunctionId, Lowerer, ReachableFunction};
use crate::model::{ActionId, Problem};
use crate::vm::{Label, Op, Program, SetAddress, TableIndex};
use calls::ArgumentCopy;
pub use cases::CaseTable;
use dirty_flags::DirtyFlagTable;
use registers::{RegisterSharing, Registers};

/// How many of a table's latest entries are searched for an equal one. Searching them all would
/// take time that grows with the square of the input.
const MOST_ENTRIES_SEARCHED: usize = 256;

/// A finished program, and where its functions are.
pub struct EmittedProgram {
    pub program: Program,
    /// Where each of the entry points that were asked for starts.
    pub entry_labels: Vec<Label>,
    /// Where each function starts, and its name.
    pub functions: Vec<(Label, String)>,
    pub cases: CaseTable,
}

/// A program that is being emitted.
struct Emitter<'l, 'a> {
    lowerer: &'l Lowerer<'a>,
    program: Program,
    registers: Registers<'l, 'a>,
    /// The index in `program.origins` of the source text that is being emitted.
    origin: Option<usize>,
    /// Each label's position in the code. Until the end, instructions hold indices into this.
    label_positions: Vec<u32>,
    function_labels: HashMap<FunctionId, Label>,
    /// The functions whose registers may be in use when they are called, each with the frame to
    /// spill.
    spilled_frames: HashMap<FunctionId, TableIndex>,
    parameter_registers: HashMap<Var, u16>,
    argument_copies: Vec<ArgumentCopy>,
    dirty_flags: DirtyFlagTable,
    cases: CaseTable,
    /// The function that is being emitted, and the case of it.
    function: FunctionId,
    case: MoveCase,
    pinned_cells: HashMap<ActionId, SetAddress>,
    /// A node for which no code could be emitted, which is a bug in an earlier stage.
    malformed_node: Option<NodeKind>,
}

/// Emits `entries` and every function that they can reach.
pub fn emit_program(lowerer: &Lowerer, entries: &[FunctionId]) -> Result<EmittedProgram, Problem> {
    let call_graph = lowerer.reachable(entries);
    let mut emitter = emit_functions(lowerer, &call_graph, RegisterSharing::Separate);
    if emitter.registers.has_overflowed() {
        emitter = emit_functions(lowerer, &call_graph, RegisterSharing::Shared);
    }
    emitter.finish()?;

    let entry_labels = entries.iter().map(|&id| emitter.start_of(id)).collect();
    let mut functions = Vec::new();
    for function in &call_graph {
        let name = lowerer.functions[function.id.index()].name.clone();
        functions.push((emitter.start_of(function.id), name));
    }
    for start in emitter.cases.starts.values_mut() {
        *start = Label(emitter.label_positions[start.index()]);
    }
    Ok(EmittedProgram {
        program: emitter.program,
        entry_labels,
        functions,
        cases: emitter.cases,
    })
}

/// Emits each function, and stops early if the registers run out.
fn emit_functions<'l, 'a>(
    lowerer: &'l Lowerer<'a>,
    call_graph: &[ReachableFunction],
    sharing: RegisterSharing,
) -> Emitter<'l, 'a> {
    let mut emitter = Emitter::new(lowerer, sharing);
    emitter.declare_functions(call_graph);
    for function in call_graph {
        emitter.emit_function(function.id);
        if emitter.registers.has_overflowed() {
            break;
        }
    }
    emitter
}

impl<'l, 'a> Emitter<'l, 'a> {
    fn new(lowerer: &'l Lowerer<'a>, sharing: RegisterSharing) -> Emitter<'l, 'a> {
        let plan = lowerer.plan;
        let program = Program {
            components: plan.components.clone(),
            layout: plan.layout,
            widest: plan.widest,
            starting_pieces: plan.starting_pieces.clone(),
            stack: plan.stack.clone(),
            most_layers: lowerer.rules.most_layers(),
            ..Program::default()
        };
        Emitter {
            lowerer,
            program,
            registers: Registers::new(lowerer, sharing),
            origin: None,
            label_positions: Vec::new(),
            function_labels: HashMap::new(),
            spilled_frames: HashMap::new(),
            parameter_registers: HashMap::new(),
            argument_copies: Vec::new(),
            dirty_flags: DirtyFlagTable::default(),
            pinned_cells: HashMap::new(),
            cases: CaseTable::default(),
            function: FunctionId::new(0),
            case: MoveCase::default(),
            malformed_node: None,
        }
    }

    fn push(&mut self, op: Op) {
        self.program.code.push(op);
        self.program.sites.push(self.origin);
    }

    /// The position that the next instruction will have.
    fn next_position(&self) -> usize {
        self.program.code.len()
    }

    /// A label that can be jumped to at once, and must be placed before the end.
    fn new_label(&mut self) -> Label {
        let index = self.label_positions.len();
        self.label_positions.push(0);
        Label(index as u32)
    }

    /// Makes a label stand for the next instruction.
    fn place_label(&mut self, label: Label) {
        self.label_positions[label.0 as usize] = self.next_position() as u32;
    }

    /// Where a function starts in the finished code.
    fn start_of(&self, function: FunctionId) -> Label {
        let label = self.function_labels[&function];
        Label(self.label_positions[label.0 as usize])
    }
}

/// The index of a value in one of the program's tables, which gains the value if need be.
fn intern<T: PartialEq>(table: &mut Vec<T>, value: T) -> TableIndex {
    let mut latest = (0..table.len()).rev().take(MOST_ENTRIES_SEARCHED);
    if let Some(index) = latest.find(|&index| table[index] == value) {
        return TableIndex(index as u16);
    }
    let index = table.len();
    table.push(value);
    TableIndex(index as u16)
}
