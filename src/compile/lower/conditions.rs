//! The conditions that a move must meet, in an order that gives the same answer however they are optimised.
//!
//! A move that one ban forbids is not legal, so a fault in asking another ban about it does not count.

use crate::compile::ir::{Node, NodeKind, truth, word};
use crate::compile::optimise::Builder;
use crate::model::{Site, Type, Word};

/// What a condition gives in place of a truth when asking it was a fault.
const FAULTED: Word = 2;

#[derive(Default)]
pub struct Conditions {
    /// Those that cannot fault, and so can be asked at any point.
    pub safe: Vec<(Site, Node)>,
    /// At most one for each ban.
    risky: Vec<Node>,
}

impl Conditions {
    /// Requires a condition to be `wanted`. What follows a part that can fault stays behind that part.
    pub fn require(&mut self, b: &Builder, site: Site, condition: &Node, wanted: bool) {
        let mut parts = Vec::new();
        b.conjuncts(condition, wanted, &mut parts);
        let first_risky = parts.iter().position(|part| part.effects.is_risky());
        if let Some(at) = first_risky {
            let risky = b.all(&parts.split_off(at));
            self.risky.push(Node::new(NodeKind::At(site), vec![risky]));
        }
        self.safe.extend(parts.into_iter().map(|part| (site, part)));
    }

    /// Whether all the risky conditions hold. One that faults is asked again at the end, if no other has failed.
    pub fn risky(&self, b: &Builder) -> Node {
        let Some((last, earlier)) = self.risky.split_last() else {
            return truth(true);
        };
        // Conditions that each start by imagining the move meet the same fault, so their order makes no difference.
        if self.risky.iter().all(faults_only_as_the_move_does) {
            return b.all(&self.risky);
        }
        let mut all_hold = last.clone();
        for condition in earlier.iter().rev() {
            let answer = b.catching(condition, &word(FAULTED));
            all_hold = b.let_in(&answer, Type::NUMBER, |answer| {
                let has_failed = b.equal(answer, &truth(false));
                let asked_again =
                    b.if_else(&b.equal(answer, &word(FAULTED)), condition, &truth(true));
                b.and(&b.not(&has_failed), &b.and(&all_hold, &asked_again))
            });
        }
        all_hold
    }
}

fn faults_only_as_the_move_does(condition: &Node) -> bool {
    match (&condition.kind, &condition.children[..]) {
        _ if condition.effects.may_fault => false,
        (NodeKind::Lookahead { .. }, [_, value]) => !value.effects.is_risky(),
        (NodeKind::At(_) | NodeKind::If, [first, rest @ ..]) => {
            faults_only_as_the_move_does(first) && !rest.iter().any(|part| part.effects.is_risky())
        }
        _ => false,
    }
}
