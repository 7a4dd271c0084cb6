//! How far from zero a number can be, which tells the arithmetic that may overflow from that which cannot.

use super::kind::{Bank, NodeKind};
use super::node::Node;
use crate::model::{BitSet, Type, Word, limits};
use crate::types::Fold;
use crate::vm::Routine;

/// Of a number about which nothing is known.
const ANY: u64 = Word::MIN.unsigned_abs() as u64;
/// Of a count, a distance, or a thing's place among its like.
const FEW: u64 = limits::MEMBERS as u64;

/// What it can come to, if it does not fault.
pub fn magnitude(form: &NodeKind, parts: &[Node]) -> u64 {
    unchecked(form, parts).min(ANY)
}

pub fn may_overflow(form: &NodeKind, parts: &[Node]) -> bool {
    unchecked(form, parts) >= ANY
}

/// Whether adding it is a step in counting.
pub fn is_small(number: &Node) -> bool {
    number.magnitude <= FEW
}

fn unchecked(form: &NodeKind, parts: &[Node]) -> u64 {
    match (form, parts) {
        (NodeKind::Word(number), _) => number.unsigned_abs().into(),
        (NodeKind::Var(var), _) if var.ty != Type::NUMBER => FEW,
        (NodeKind::Count | NodeKind::Routine(Routine::LineOf | Routine::Distance), _) => FEW,
        (NodeKind::Table(values), _) => largest(values),
        (NodeKind::If, [_, arms @ ..]) => largest(arms),
        (
            NodeKind::At(_) | NodeKind::Let(_) | NodeKind::Fold(Fold::Max | Fold::Min, _),
            [.., value],
        ) => value.magnitude,
        (NodeKind::Add | NodeKind::Subtract, [a, b]) => a.magnitude + b.magnitude,
        (NodeKind::Routine(Routine::Multiply), [a, b]) => a.magnitude * b.magnitude,
        (NodeKind::Routine(Routine::Divide), [dividend, _]) => dividend.magnitude,
        (NodeKind::Routine(Routine::Remainder), [_, divisor]) => divisor.magnitude,
        (NodeKind::Fold(Fold::Sum, _), [source, _, value]) => {
            most_members(source) * value.magnitude
        }
        _ => ANY,
    }
}

fn largest(values: &[Node]) -> u64 {
    values
        .iter()
        .map(|value| value.magnitude)
        .max()
        .unwrap_or(0)
}

fn most_members(source: &Node) -> u64 {
    match source.set() {
        Some(members) => members.count().into(),
        None if source.bank == Bank::Set => FEW,
        None => ANY,
    }
}
