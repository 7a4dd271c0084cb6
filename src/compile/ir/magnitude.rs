//! Bounds how far from zero a number can be, to tell which arithmetic may overflow.
//!
//! `count(hand) + 1` cannot overflow, so the optimiser may move or drop it. `score + 1` can.

use super::kind::NodeKind;
use super::node::Node;
use crate::model::{Type, Word, limits};
use crate::types::Fold;
use crate::vm::{Bank, Routine};

/// The magnitude of a number about which nothing is known.
const UNKNOWN: u64 = Word::MIN.unsigned_abs() as u64;
/// The magnitude of a count, a distance, or a thing's place among its like.
const SMALL: u64 = limits::MEMBERS as u64;

/// How far from zero a node's value can be, if working it out is not a fault.
pub fn magnitude(kind: &NodeKind, children: &[Node]) -> u64 {
    magnitude_before_overflow(kind, children).min(UNKNOWN)
}

/// Whether the result of some arithmetic may not fit in a word.
pub fn may_overflow(kind: &NodeKind, children: &[Node]) -> bool {
    magnitude_before_overflow(kind, children) >= UNKNOWN
}

/// Whether a number is so small that adding it is only a step in counting.
pub fn is_small(number: &Node) -> bool {
    number.magnitude <= SMALL
}

fn magnitude_before_overflow(kind: &NodeKind, children: &[Node]) -> u64 {
    match (kind, children) {
        (NodeKind::Word(number), _) => number.unsigned_abs().into(),
        (NodeKind::Var(var), _) if var.ty != Type::NUMBER => SMALL,
        (NodeKind::Count | NodeKind::Routine(Routine::LineOf | Routine::Distance), _) => SMALL,

        (NodeKind::Table(values), _) => largest_magnitude(values),
        (NodeKind::If, [_, arms @ ..]) => largest_magnitude(arms),
        (NodeKind::At(_) | NodeKind::Let(_), [.., value]) => value.magnitude,
        (NodeKind::Fold(Fold::Max | Fold::Min, _), [_, _, value]) => value.magnitude,

        (NodeKind::Add | NodeKind::Subtract, [a, b]) => a.magnitude + b.magnitude,
        (NodeKind::Routine(Routine::Multiply), [a, b]) => a.magnitude * b.magnitude,
        (NodeKind::Routine(Routine::Divide), [dividend, _]) => dividend.magnitude,
        (NodeKind::Routine(Routine::Remainder), [_, divisor]) => divisor.magnitude,
        (NodeKind::Fold(Fold::Sum, _), [source, _, value]) => {
            most_members(source) * value.magnitude
        }

        _ => UNKNOWN,
    }
}

fn largest_magnitude(values: &[Node]) -> u64 {
    let mut largest = 0;
    for value in values {
        largest = largest.max(value.magnitude);
    }
    largest
}

/// The most members that a set or list can have.
fn most_members(source: &Node) -> u64 {
    match source.set() {
        Some(members) => members.count().into(),
        None if source.bank == Bank::Set => SMALL,
        None => UNKNOWN,
    }
}
