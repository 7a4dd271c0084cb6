//! Emits functions and calls.
//!
//! Each function has registers of its own, so a caller copies its arguments straight into them. If
//! the function may already be running, the caller first spills those registers. In a program with
//! too many functions for that, all share the same registers, and every call spills them.

use std::collections::{BTreeSet, HashMap};

use super::Emitter;
use super::registers::RegisterSharing;
use super::values::copy_op;
use crate::compile::ir::{Node, NodeKind, Var};
use crate::compile::lower::{FunctionId, ReachableFunction};
use crate::vm::{Bank, Frame, Op, TableIndex};

/// A function that gives a value is inlined if it has fewer nodes than this. The optimiser keeps
/// some such functions whole only so as to see what they are.
const INLINING_SIZE_LIMIT: usize = 60;

/// A copy into a parameter. The callee may be emitted later, so its target is filled in at the end.
pub struct ArgumentCopy {
    position: usize,
    parameter: Var,
    from: u16,
}

/// An argument that the callee reads.
struct PassedArgument<'n> {
    parameter: Var,
    value: &'n Node,
    address: u16,
}

impl Emitter<'_, '_> {
    /// Gives each function a label, and a frame if it needs one, so that any can be called.
    pub fn declare_functions(&mut self, call_graph: &[ReachableFunction]) {
        for function in call_graph {
            let label = self.new_label();
            self.function_labels.insert(function.id, label);
        }
        let functions: Vec<_> = call_graph.iter().map(|function| function.id).collect();
        self.registers.fit_set_result(&functions);
        let spilled_functions = match self.registers.sharing {
            RegisterSharing::Separate => reentrant_functions(call_graph),
            RegisterSharing::Shared => called_functions(call_graph),
        };
        for id in spilled_functions {
            let frame = TableIndex(self.program.frames.len() as u16);
            self.program.frames.push(Frame::default());
            self.spilled_frames.insert(id, frame);
        }
    }

    /// Emits a function that has been declared.
    pub fn emit_function(&mut self, id: FunctionId) {
        let function = &self.lowerer.functions[id.index()];
        let start = self.registers.open_frame();
        self.function = id;
        self.place_label(self.function_labels[&id]);
        for &parameter in &function.parameters {
            let register = self.registers.allocate_for_type(parameter.ty);
            self.registers.bind(parameter, register);
            self.parameter_registers.insert(parameter, register);
        }

        debug_assert!(function.body.is_some(), "every function has been lowered");
        if let Some(body) = &function.body {
            self.emit_into(body, self.result_register(function.result_bank()));
        }
        self.push(Op::Return {});

        if let Some(frame) = self.spilled_frames.get(&id) {
            let end = self.registers.frame_end();
            self.program.frames[usize::from(frame.0)] = Frame { start, end };
        }
    }

    /// Emits a call. The attackers of a cell are looked for only among the suspects, if any.
    pub fn emit_call(&mut self, call: &Node, id: FunctionId, to: u16) {
        let builder = &self.lowerer.builder;
        let has_suspects = builder.optimised && self.lowerer.loose_attacks.is_some();
        if !has_suspects
            || builder.attackers.get() != Some(id)
            || call.children.iter().any(|it| !it.effects.is_pure())
        {
            return self.emit_plain_call(call, id, to);
        }
        let cell = &call.children[0];
        let suspects = builder.op(NodeKind::Suspects, [cell, &call.children[1]]);
        let found = self.emit_set(&suspects);
        let end = self.new_label();
        let result = self.working_register(call, to);
        self.emit_copy(Bank::Set, result, found.0);
        self.push(Op::IfDisjoint {
            a: found,
            b: found,
            label: end,
        });

        let scope = self.registers.enter_scope();
        let narrowed = Node::new(call.kind.clone(), vec![cell.clone(), suspects]);
        self.emit_plain_call(&narrowed, id, result);
        self.registers.leave_scope(&scope);
        self.place_label(end);
        self.emit_copy(Bank::Set, to, result);
    }

    /// Emits a call, or the callee's body in its place.
    fn emit_plain_call(&mut self, call: &Node, id: FunctionId, to: u16) {
        let function = &self.lowerer.functions[id.index()];
        let frame = self.spilled_frames.get(&id).copied();
        if let Some(body) = &function.body
            && body.size < INLINING_SIZE_LIMIT
            && call.bank != Bank::Nothing
            && frame.is_none()
            && self.lowerer.builder.afford(body.size)
        {
            let builder = &self.lowerer.builder;
            let inlined = builder.bind(&function.parameters, &call.children, body);
            self.emit_into(&inlined, to);
            return;
        }

        let mut arguments = self.emit_arguments(call, id);
        if let Some(frame) = frame {
            // The arguments may stand in the very registers that they are about to fill. Their
            // copies must lie beyond those, even if the caller has fewer parameters than the
            // callee.
            if self.registers.sharing == RegisterSharing::Shared {
                for parameter in &function.parameters {
                    self.registers.allocate_for_type(parameter.ty);
                }
            }
            for argument in &mut arguments {
                argument.address = self.emit_fresh_copy(argument.value, argument.address);
            }
            self.push(Op::Spill { frame });
        }
        for argument in &arguments {
            self.emit_argument_copy(argument.parameter, argument.address);
        }

        let label = self.function_labels[&id];
        self.push(Op::Call { label });
        if frame.is_some() {
            self.push(Op::Unspill {});
        }
        self.emit_copy(call.bank, to, self.result_register(call.bank));
    }

    /// Emits all of a call's arguments, and gives those that the callee reads.
    fn emit_arguments<'n>(&mut self, call: &'n Node, id: FunctionId) -> Vec<PassedArgument<'n>> {
        let function = &self.lowerer.functions[id.index()];
        let addresses = self.emit_operands(&call.children);
        let mut passed = Vec::new();
        for (index, &parameter) in function.parameters.iter().enumerate() {
            if let Some(body) = &function.body
                && body.mentions(parameter)
            {
                passed.push(PassedArgument {
                    parameter,
                    value: &call.children[index],
                    address: addresses[index],
                });
            }
        }
        passed
    }

    /// Emits a copy that does nothing until `resolve_argument_copies` gives it its target.
    fn emit_argument_copy(&mut self, parameter: Var, from: u16) {
        self.argument_copies.push(ArgumentCopy {
            position: self.next_position(),
            parameter,
            from,
        });
        self.push(copy_op(Bank::of(parameter.ty), from, from));
    }

    /// Points each copy of an argument at its parameter, once every function has been emitted.
    pub fn resolve_argument_copies(&mut self) {
        for copy in &self.argument_copies {
            let bank = Bank::of(copy.parameter.ty);
            let to = self.parameter_registers[&copy.parameter];
            self.program.code[copy.position] = copy_op(bank, to, copy.from);
        }
    }

    /// Where every function leaves its result.
    fn result_register(&self, bank: Bank) -> u16 {
        match bank {
            Bank::Set => self.program.layout.set_result.0,
            Bank::Word | Bank::Nothing => self.program.layout.result.0,
        }
    }
}

/// The functions that some function calls.
fn called_functions(call_graph: &[ReachableFunction]) -> Vec<FunctionId> {
    let callees = call_graph.iter().flat_map(|function| &function.callees);
    let distinct: BTreeSet<_> = callees.copied().collect();
    distinct.into_iter().collect()
}

/// The functions that a cycle of calls leads to. They are what is left after taking away, again and
/// again, a function that none of the remaining ones calls.
fn reentrant_functions(call_graph: &[ReachableFunction]) -> Vec<FunctionId> {
    let mut callees_of = HashMap::new();
    let mut calls_to = HashMap::<FunctionId, usize>::new();
    for ReachableFunction { id, callees } in call_graph {
        callees_of.insert(*id, callees);
        for &callee in callees {
            *calls_to.entry(callee).or_default() += 1;
        }
    }

    let functions = || call_graph.iter().map(|function| function.id);
    let mut uncalled: Vec<_> = functions()
        .filter(|id| !calls_to.contains_key(id))
        .collect();
    while let Some(id) = uncalled.pop() {
        for &callee in callees_of[&id] {
            let calls_left = calls_to[&callee] - 1;
            if calls_left == 0 {
                calls_to.remove(&callee);
                uncalled.push(callee);
            } else {
                calls_to.insert(callee, calls_left);
            }
        }
    }
    functions().filter(|id| calls_to.contains_key(id)).collect()
}
