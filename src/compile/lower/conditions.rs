//! Orders the conditions that a move must meet, so that the answer does not depend on how they are
//! optimised.
//!
//! A move that one ban forbids is not legal, so a fault in asking another ban about it does not
//! count.

use crate::compile::ir::{Node, NodeKind, Var, truth, word};
use crate::compile::optimise::Builder;
use crate::model::{Site, Type, Word};

/// What a condition gives in place of a truth when asking it was a fault.
const FAULTED: Word = 2;

/// The conditions on one action's moves, sorted by whether asking them can be a fault.
#[derive(Clone, Default)]
pub struct Conditions {
    /// The conditions that cannot fault, and so can be asked at any point.
    pub safe: Vec<(Site, Node)>,
    /// The conditions that can fault, of which each ban has at most one.
    risky: Vec<Node>,
}

impl Conditions {
    /// Requires a condition to be `wanted`. The conjuncts that follow one that can fault stay
    /// behind it.
    pub fn require(&mut self, builder: &Builder, site: Site, condition: &Node, wanted: bool) {
        let mut tests = Vec::new();
        builder.conjuncts(condition, wanted, &mut tests);

        if let Some(first_risky) = tests.iter().position(|test| test.effects.is_risky()) {
            let risky_tests = tests.split_off(first_risky);
            let risky = builder.all(&risky_tests);
            self.risky.push(Node::new(NodeKind::At(site), vec![risky]));
        }
        for test in tests {
            self.safe.push((site, test));
        }
    }

    /// Lets the risky conditions that mention none of some variables be asked early too. A fault is
    /// passed over there, and met when the condition is asked in its own place.
    pub fn ask_early_unless_on(&mut self, builder: &Builder, names: &[Var]) {
        for test in &self.risky {
            if let NodeKind::At(site) = test.kind
                && !names.iter().any(|&name| test.mentions(name))
            {
                self.safe.push((site, builder.catching(test, &truth(true))));
            }
        }
    }

    /// Whether none of the conditions can fault or has any other effect.
    pub fn are_safe(&self) -> bool {
        self.risky.is_empty() && self.safe.iter().all(|(_, test)| test.effects.is_pure())
    }

    /// Takes out the conditions that mention a variable.
    pub fn take_those_on(&mut self, name: Var) -> Conditions {
        let safe = self.safe.extract_if(.., |(_, test)| test.mentions(name));
        let risky = self.risky.extract_if(.., |test| test.mentions(name));
        Conditions {
            safe: safe.collect(),
            risky: risky.collect(),
        }
    }

    /// Whether all the conditions hold.
    pub fn all(&self, builder: &Builder) -> Node {
        let safe_tests: Vec<_> = self.safe.iter().map(|(_, test)| test.clone()).collect();
        builder.and(&builder.all(&safe_tests), &self.risky(builder))
    }

    /// Whether all the risky conditions hold. A fault in one counts only if no other fails.
    pub fn risky(&self, builder: &Builder) -> Node {
        let risky = builder.merge_trials(&self.risky);
        let Some((last, earlier)) = risky.split_last() else {
            return truth(true);
        };
        // Conditions that each start with a lookahead meet the same fault, in whatever order.
        if risky.iter().all(faults_only_as_the_move_does) {
            return builder.all(&risky);
        }

        let mut all_hold = last.clone();
        for condition in earlier.iter().rev() {
            all_hold = and_with_fault_deferred(builder, condition, &all_hold);
        }
        all_hold
    }
}

/// Whether `first` and `rest` both hold. A fault in `first` is caught, and is met by asking again
/// only once `rest` is known to hold.
fn and_with_fault_deferred(builder: &Builder, first: &Node, rest: &Node) -> Node {
    let answer = builder.catching(first, &word(FAULTED));
    builder.let_in(&answer, Type::NUMBER, |answer| {
        let has_failed = builder.equal(answer, &truth(false));
        let has_faulted = builder.equal(answer, &word(FAULTED));
        let asked_again = builder.if_else(&has_faulted, first, &truth(true));
        let may_hold = builder.not(&has_failed);
        builder.and(&may_hold, &builder.and(rest, &asked_again))
    })
}

/// Whether a condition starts with a lookahead, and can fault only in making that lookahead's move.
fn faults_only_as_the_move_does(condition: &Node) -> bool {
    if condition.effects.may_fault {
        return false;
    }
    match (&condition.kind, &condition.children[..]) {
        (NodeKind::Lookahead { .. }, [_, value]) => !value.effects.is_risky(),
        (NodeKind::At(_) | NodeKind::If, [first, rest @ ..]) => {
            let is_rest_safe = rest.iter().all(|child| !child.effects.is_risky());
            is_rest_safe && faults_only_as_the_move_does(first)
        }
        _ => false,
    }
}
