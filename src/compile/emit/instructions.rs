//! Chooses the instruction for each node that needs only one.

use super::{Emitter, intern};
use crate::compile::ir::{Node, NodeKind, Slot, empty_set, full_set, set};
use crate::model::{Bits, Board, Offset};
use crate::vm::{
    Bank, DirtyFlags, Op, QuestionForm, QuestionSite, Routine, SetAddress, TableIndex, WordAddress,
};

/// The addresses that an instruction writes and reads. Only the instruction knows their banks.
struct InstructionOperands {
    to: u16,
    /// The address of each of the node's children.
    inputs: Vec<u16>,
}

impl InstructionOperands {
    fn word(&self, index: usize) -> WordAddress {
        WordAddress(self.inputs[index])
    }

    fn set(&self, index: usize) -> SetAddress {
        SetAddress(self.inputs[index])
    }
}

impl Emitter<'_, '_> {
    /// Emits a node's children, and then the one instruction that does its own work.
    pub fn emit_instruction(&mut self, node: &Node, to: u16) {
        // The last position left the hash at 0.
        if node.kind == NodeKind::BeginHash(0) {
            return;
        }
        if let Some(op) = self.fuse(node, to) {
            self.push(op);
            return;
        }
        let inputs = self.emit_operands(&node.children);
        match self.select_op(node, &InstructionOperands { to, inputs }) {
            Some(op) => self.push(op),
            None => self.malformed_node = Some(node.kind.clone()),
        }
    }

    /// The instruction for a node, or `None` if a well-formed tree has no such node here.
    fn select_op(&mut self, node: &Node, operands: &InstructionOperands) -> Option<Op> {
        let to_word = WordAddress(operands.to);
        let to_set = SetAddress(operands.to);
        let op = match &node.kind {
            NodeKind::Load(slot) => load_op(node.bank, slot.address, operands),
            NodeKind::Table(values) => {
                let table = self.registers.intern_table(values);
                load_op(node.bank, table, operands)
            }
            NodeKind::Store(slot) => {
                self.record_next_as_write(*slot);
                store_op(*slot, operands)
            }
            NodeKind::Add => Op::Add {
                to: to_word,
                a: operands.word(0),
                b: operands.word(1),
            },
            NodeKind::Subtract => Op::Subtract {
                to: to_word,
                a: operands.word(0),
                b: operands.word(1),
            },

            NodeKind::Union => Op::Union {
                to: to_set,
                a: operands.set(0),
                b: operands.set(1),
            },
            NodeKind::Intersection => Op::Intersection {
                to: to_set,
                a: operands.set(0),
                b: operands.set(1),
            },
            NodeKind::Difference => Op::Difference {
                to: to_set,
                a: operands.set(0),
                b: operands.set(1),
            },
            NodeKind::Singleton => Op::Insert {
                to: to_set,
                set: self.emit_set(&empty_set()),
                member: operands.word(0),
            },
            NodeKind::Count => Op::Count {
                to: to_word,
                set: operands.set(0),
            },
            NodeKind::First => Op::First {
                to: to_word,
                set: operands.set(0),
            },
            NodeKind::Next => Op::Next {
                to: to_word,
                from: operands.word(0),
                set: operands.set(1),
                steps: operands.word(2),
            },
            NodeKind::Gather(slot) => Op::Gather {
                to: to_set,
                array: SetAddress(slot.address),
                indices: operands.set(0),
            },

            &NodeKind::Having { array, stride } => Op::Having {
                to: to_set,
                array: WordAddress(array.address),
                start: operands.word(1),
                stride: TableIndex(stride),
                among: operands.set(0),
                least: operands.word(2),
                most: operands.word(3),
            },
            NodeKind::Shift(leap) => self.shift_op(*leap, operands),
            NodeKind::Reach(_) if let Some(leap) = self.single_leap(node) => {
                self.shift_op(leap, operands)
            }
            NodeKind::Reach(pattern) if self.lowerer.builder.winds(pattern) => Op::Walk {
                to: to_set,
                from: operands.set(0),
                pattern: intern(&mut self.program.patterns, pattern.to_vec()),
                seat: operands.word(1),
            },
            NodeKind::Reach(pattern) => Op::ReachAll {
                to: to_set,
                from: operands.set(0),
                pattern: intern(&mut self.program.patterns, pattern.to_vec()),
                seat: operands.word(1),
                mask: self.emit_set(&full_set()),
            },
            NodeKind::Attackers => Op::Attackers {
                to: to_set,
                cell: operands.word(0),
                among: operands.set(1),
            },
            NodeKind::Pinned => Op::Pinned {
                to: to_set,
                cell: operands.word(0),
                among: operands.set(1),
            },
            NodeKind::Suspects => Op::Suspects {
                to: to_set,
                cell: operands.word(0),
                among: operands.set(1),
            },
            NodeKind::AttackersAfter => Op::AttackersAfter {
                to: to_set,
                from: operands.word(0),
                onto: operands.word(1),
                guarded: operands.set(2),
                among: operands.set(3),
            },
            NodeKind::Flanked => Op::Flanked {
                to: to_set,
                from: operands.word(0),
                ends: operands.set(1),
                through: operands.set(2),
            },
            NodeKind::Flanking => Op::Flanking {
                to: to_set,
                ends: operands.set(0),
                through: operands.set(1),
            },
            NodeKind::PiecesOn => Op::PiecesOn {
                to: to_set,
                cells: operands.set(0),
            },
            NodeKind::CellsOf => Op::CellsOf {
                to: to_set,
                pieces: operands.set(0),
                cells: operands.set(1),
            },

            NodeKind::PutOnCell => Op::PutOnCell {
                piece: operands.word(0),
                cell: operands.word(1),
            },
            NodeKind::PutCard => Op::PutCard {
                card: operands.word(0),
                zone: operands.word(1),
            },
            NodeKind::PutPiece => Op::PutPiece {
                piece: operands.word(0),
                zone: operands.word(1),
            },
            NodeKind::TrialPut => Op::TrialPut {
                piece: operands.word(0),
                cell: operands.word(1),
            },
            NodeKind::TrialMake => Op::TrialMake {
                to: to_word,
                kind: operands.word(0),
                owner: operands.word(1),
            },
            NodeKind::TrialRemove => Op::TrialRemove {
                piece: operands.word(0),
            },

            NodeKind::Routine(routine) => {
                if self.lowerer.builder.optimised {
                    select_routine_op(*routine, operands, &self.program.components.board)
                } else {
                    // The differential tests then hold each routine's own instruction to the routine.
                    routine_op(*routine, operands.to, &operands.inputs)
                }
            }
            NodeKind::MarkDirty(flags) => Op::MarkDirty { flags: *flags },
            NodeKind::Note => Op::Note {
                note: operands.word(0),
            },
            NodeKind::BeginHash(hash) => {
                let mut bits = Bits::EMPTY;
                bits.0[0] = *hash;
                Op::BeginHash {
                    bits: SetAddress(self.registers.intern_constant(&set(bits))),
                }
            }
            NodeKind::Hash if node.children[0].bank == Bank::Set => Op::HashSet {
                set: operands.set(0),
            },
            NodeKind::Hash => Op::HashWord {
                word: operands.word(0),
            },
            NodeKind::PeekAtPosition => Op::PeekAtPosition {
                to: to_word,
                salt: operands.word(1),
                turn: operands.word(2),
            },
            NodeKind::RecordPosition => Op::RecordPosition {
                to: to_word,
                salt: operands.word(0),
                turn: operands.word(1),
            },
            NodeKind::Ask(form) => Op::Ask {
                to: to_word,
                question: self.add_question(*form, operands),
            },
            NodeKind::Halt => Op::Halt {},

            // These have an address and need no code, unless a variable is unbound.
            NodeKind::Word(_) | NodeKind::Set(_) | NodeKind::Var(_) => return None,
            // This is only ever the source of a loop, which takes it apart.
            NodeKind::StartingWith => return None,
            // `emit_computation` takes these, unless they have the wrong number of children.
            NodeKind::Sequence
            | NodeKind::At(_)
            | NodeKind::Let(_)
            | NodeKind::If
            | NodeKind::Less
            | NodeKind::Equal(_)
            | NodeKind::Contains
            | NodeKind::Any
            | NodeKind::While
            | NodeKind::For(_)
            | NodeKind::Fold(..)
            | NodeKind::Spread(_)
            | NodeKind::Numbers
            | NodeKind::Lookahead { .. }
            | NodeKind::Catch
            | NodeKind::Once
            | NodeKind::InCases(_)
            | NodeKind::Call { .. }
            | NodeKind::NotePinned(_)
            | NodeKind::Offer { .. }
            | NodeKind::OfferShift(..)
            | NodeKind::OfferReach(..) => return None,
        };
        Some(op)
    }

    /// A shift that keeps every cell on which it lands.
    fn shift_op(&mut self, leap: Offset, operands: &InstructionOperands) -> Op {
        Op::Shift {
            to: SetAddress(operands.to),
            from: operands.set(0),
            shift: intern(&mut self.program.shifts, leap),
            seat: operands.word(1),
            mask: self.emit_set(&full_set()),
        }
    }

    fn add_question(&mut self, form: QuestionForm, operands: &InstructionOperands) -> TableIndex {
        let index = self.program.questions.len();
        self.program.questions.push(QuestionSite {
            player: operands.word(0),
            prompt: operands.word(1),
            options: operands.inputs[2],
            advice: operands.inputs.get(3).copied().map(WordAddress),
            form,
        });
        TableIndex(index as u16)
    }
}

fn load_op(bank: Bank, array: u16, operands: &InstructionOperands) -> Op {
    if bank == Bank::Set {
        Op::LoadSet {
            to: SetAddress(operands.to),
            array: SetAddress(array),
            index: operands.word(0),
        }
    } else {
        Op::Load {
            to: WordAddress(operands.to),
            array: WordAddress(array),
            index: operands.word(0),
        }
    }
}

/// A store to an entry of an array. The flags that it marks dirty are filled in at the end.
fn store_op(slot: Slot, operands: &InstructionOperands) -> Op {
    if slot.bank == Bank::Set {
        Op::StoreSet {
            array: SetAddress(slot.address),
            index: operands.word(0),
            from: operands.set(1),
            flags: DirtyFlags(0),
        }
    } else {
        Op::Store {
            array: WordAddress(slot.address),
            index: operands.word(0),
            from: operands.word(1),
            flags: DirtyFlags(0),
        }
    }
}

/// The commonest routines have instructions of their own, and the rest share `Op::Routine`.
fn select_routine_op(routine: Routine, operands: &InstructionOperands, board: &Board) -> Op {
    let to_word = WordAddress(operands.to);
    let to_set = SetAddress(operands.to);
    match routine {
        Routine::Multiply => Op::Multiply {
            to: to_word,
            a: operands.word(0),
            b: operands.word(1),
        },
        Routine::Divide => Op::Divide {
            to: to_word,
            a: operands.word(0),
            b: operands.word(1),
        },
        Routine::Remainder => Op::Remainder {
            to: to_word,
            a: operands.word(0),
            b: operands.word(1),
        },
        Routine::Range => Op::Range {
            to: to_set,
            first: operands.word(0),
            last: operands.word(1),
        },
        Routine::Line => Op::Line {
            to: to_set,
            number: operands.word(0),
            axis: operands.word(1),
            seat: operands.word(2),
        },
        Routine::LineOf => Op::LineOf {
            to: to_word,
            cell: operands.word(0),
            axis: operands.word(1),
            seat: operands.word(2),
        },
        Routine::Slide if board.is_flat() => Op::Slide {
            to: to_set,
            from: operands.set(0),
            directions: operands.set(1),
            range: operands.word(2),
            seat: operands.word(3),
        },
        Routine::Pair => Op::Pair {
            to: to_word,
            a: operands.word(0),
            b: operands.word(1),
            size: operands.word(2),
        },
        Routine::Distance if board.is_grid() => Op::Distance {
            to: to_word,
            a: operands.word(0),
            b: operands.word(1),
        },
        Routine::Between if board.is_grid() => Op::Between {
            to: to_set,
            a: operands.word(0),
            b: operands.word(1),
        },
        Routine::Make => Op::Make {
            to: to_word,
            kind: operands.word(0),
            owner: operands.word(1),
        },
        _ => routine_op(routine, operands.to, &operands.inputs),
    }
}

/// The instruction that runs a routine. The registers that the routine does not read are left as 0.
pub fn routine_op(routine: Routine, to: u16, arguments: &[u16]) -> Op {
    let mut registers = [to, 0, 0, 0, 0];
    for (register, &argument) in registers[1..].iter_mut().zip(arguments) {
        *register = argument;
    }
    Op::Routine { routine, registers }
}
