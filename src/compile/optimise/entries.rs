//! Picks members by what an array holds for them, as in `{pit for pit in pits if pit.seeds > 0}`.
//!
//! One instruction does that, with no branch for each member. It hides the array from the other
//! rules and from the dirty flags, so the emitter asks for it last of all.

use super::Builder;
use super::folds::is_plain_set;
use crate::compile::ir::{Node, NodeKind, Slot, Var, full_set, truth, word};
use crate::model::Word;
use crate::types::Fold;
use crate::vm::{Bank, Routine};

/// A source may be worked out twice only if it has fewer nodes than this.
const REPEATED_SOURCE_LIMIT: usize = 32;

/// The entries of an array that a loop's members read.
struct MemberEntries {
    array: Slot,
    start: Node,
    stride: u16,
}

impl Builder<'_> {
    /// fold(v for x in s if a[x] > 0 and g)  =>  fold(v for x in having(s, a, 1..) if g)
    pub fn narrow_by_entries(&self, whole: &Node) -> Option<Node> {
        let (&NodeKind::Fold(fold, member), [source, guard, value]) =
            (&whole.kind, &whole.children[..])
        else {
            return None;
        };
        if !self.optimised || !whole.effects.is_pure() || !is_plain_set(source) {
            return None;
        }

        let mut tests = self.conjuncts_of(guard);
        let mut value = value.clone();
        if fold == Fold::Any {
            self.conjuncts(&value, true, &mut tests);
            value = truth(true);
        }
        let test_count = tests.len();
        let mut source = source.clone();
        tests.retain(|test| {
            let narrowed = self.having(member, &source, test);
            let is_left = narrowed.is_none();
            source = narrowed.unwrap_or_else(|| source.clone());
            is_left
        });
        if tests.len() == test_count {
            return None;
        }
        Some(self.fold_of(fold, member, &source, &self.all(&tests), &value))
    }

    /// Whether a test compares a member's entry with a value that is the same for every member.
    pub(super) fn is_entry_test(&self, member: Var, test: &Node) -> bool {
        test.effects.is_pure() && self.having(member, &full_set(), test).is_some()
    }

    /// The members of `among` that pass a test, if it compares their entries with one value.
    fn having(&self, member: Var, among: &Node, test: &Node) -> Option<Node> {
        let negated = test.as_negation();
        let comparison = negated.unwrap_or(test);
        let [left, right] = &comparison.children[..] else {
            return None;
        };
        let is_entry_first = left.mentions(member);
        let (read, value) = if is_entry_first {
            (left, right)
        } else {
            (right, left)
        };
        if value.mentions(member) || value.effects.has_lookahead() {
            return None;
        }

        // Each is the range in which the comparison holds, or else the one in which it fails.
        let (least, most, is_where_it_holds) = match comparison.kind {
            NodeKind::Equal(_) => (value.clone(), value.clone(), true),
            NodeKind::Less if is_entry_first => (value.clone(), word(Word::MAX), false),
            NodeKind::Less => (word(Word::MIN), value.clone(), false),
            _ => return None,
        };
        let MemberEntries {
            array,
            start,
            stride,
        } = self.entries_read_by(member, read)?;
        let kind = NodeKind::Having { array, stride };
        if is_where_it_holds == negated.is_none() {
            return Some(self.op(kind, [among, &start, &least, &most]));
        }

        // The rest of the numbers are a range too, if a constant bounds this one on just one side.
        let bounds = match (least.word(), most.word()) {
            (Some(Word::MIN), Some(most @ ..Word::MAX)) => [most + 1, Word::MAX],
            (Some(least), Some(Word::MAX)) if least > Word::MIN => [Word::MIN, least - 1],
            _ => {
                let in_range = self.op(kind, [among, &start, &least, &most]);
                return (among.size < REPEATED_SOURCE_LIMIT)
                    .then(|| self.difference(among, &in_range));
            }
        };
        Some(self.op(kind, [among, &start, &word(bounds[0]), &word(bounds[1])]))
    }

    /// Recognises `array[x]`, `array[x, other]` and `array[other, x]`.
    fn entries_read_by(&self, member: Var, read: &Node) -> Option<MemberEntries> {
        let (&NodeKind::Load(array), [index]) = (&read.kind, &read.children[..]) else {
            return None;
        };
        if array.bank != Bank::Word || read.effects.has_lookahead() {
            return None;
        }
        let (start, stride) = match (&index.kind, &index.children[..]) {
            _ if index.is_var(member) => (word(0), 1),
            (NodeKind::Routine(Routine::Pair), [first, second, size]) => {
                if first.is_var(member) && !second.mentions(member) {
                    (second.clone(), u16::try_from(size.word()?).ok()?)
                } else if second.is_var(member) && !first.mentions(member) {
                    (self.routine(Routine::Pair, [first, &word(0), size]), 1)
                } else {
                    return None;
                }
            }
            _ => return None,
        };
        Some(MemberEntries {
            array,
            start,
            stride,
        })
    }
}
