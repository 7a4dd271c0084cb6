//! Finds exactly the legal moves as sets, where the bans can be asked of a whole leap at once.
//!
//! No move is then left to be checked, and `can` needs no loop. In draughts, "you must jump if you
//! can" comes to this:
//!
//! ```text
//! if any jump { offer the jumps } else { offer the steps }
//! ```

use super::by_kind::{FROM, TO};
use super::offering::Offering;
use crate::compile::ir::{Node, NodeKind, Offered, truth};
use crate::compile::lower::paths::{MoveTest, ShiftedSets, shifted_sets};

/// A condition with fewer nodes is as quick to ask again for each leap.
const SMALLEST_SHARED_CONDITION: usize = 8;

impl Offering<'_, '_> {
    /// Offers just the moves that pass the check.
    pub fn exactly(&self) -> Option<Node> {
        if self.check.is_true() {
            return None;
        }
        let builder = self.builder;

        self.for_either_outcome(&|moves| {
            let mut offers = Vec::new();
            for (of_kind, sets) in moves.legal_sets()? {
                let offered = Offered {
                    is_checked: false,
                    ..of_kind.offered()
                };
                let code = sets.offer(builder, offered);
                offers.push(of_kind.skipped_without_pieces(&code, &code));
            }
            Some(builder.sequence(offers))
        })
    }

    /// Whether any move passes the check.
    pub fn has_any_move(&self) -> Option<Node> {
        let builder = self.builder;
        self.for_either_outcome(&|moves| {
            let mut tests = Vec::new();
            for (of_kind, sets) in moves.legal_sets()? {
                let has_pieces = builder.any(&of_kind.picks[FROM].range);
                tests.push(builder.and(&has_pieces, &sets.has_any(builder)));
            }
            Some(builder.any_of(&tests))
        })
    }

    /// Asks first any part of the check that is the same for every move, and builds code for each
    /// answer.
    fn for_either_outcome(&self, build: &dyn Fn(&Self) -> Option<Node>) -> Option<Node> {
        let effects = self.check.effects;
        if self.picks.len() != 2 || !effects.is_pure() || effects.is_costly {
            return None;
        }
        let Some(shared) = self.shared_condition(&self.check) else {
            return build(self);
        };
        let given = |outcome| {
            let mut moves = self.clone();
            moves.check = self
                .builder
                .replace(&self.check, &[(shared.clone(), truth(outcome))]);
            build(&moves)
        };
        Some(self.builder.if_else(&shared, &given(true)?, &given(false)?))
    }

    /// The first sizeable condition within a test that mentions no pick.
    fn shared_condition(&self, test: &Node) -> Option<Node> {
        if test.size < SMALLEST_SHARED_CONDITION {
            return None;
        }
        if test.free_vars.is_subset(&self.picks[FROM].range.free_vars) {
            return Some(test.clone());
        }
        let parts = match test.kind {
            NodeKind::If | NodeKind::At(_) => &test.children[..],
            NodeKind::Let(_) => &test.children[1..],
            _ => &[],
        };
        parts.iter().find_map(|part| self.shared_condition(part))
    }

    /// The moves of each kind, with the sets of those that pass the check.
    fn legal_sets(&self) -> Option<Vec<(Self, ShiftedSets)>> {
        let mut legal = Vec::new();
        for (_, moves) in self.split_by_kind()? {
            let test = MoveTest {
                from: moves.picks[FROM].name,
                to: moves.picks[TO].name,
                test: &moves.check,
            };
            let sets = shifted_sets(self.builder, &moves.picks[FROM], &moves.picks[TO])?;
            let sets = sets.passing(self.builder, &test)?;
            legal.push((moves, sets));
        }
        Some(legal)
    }
}
