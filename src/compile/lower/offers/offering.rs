//! The general way to offer moves: a loop for each pick, except that the last is offered as a set.
//!
//! ```text
//! for from in range(from) { offer (from, any of range(to)) }
//! ```

use crate::compile::ir::{Node, NodeKind, Offered, empty_set, full_set, set, truth, var, word};
use crate::compile::lower::legality::Pick;
use crate::compile::optimise::Builder;
use crate::model::{ActionId, Bits, KindId, NONE, Word, limits};

/// The moves of one action that are to be offered.
#[derive(Clone)]
pub struct Offering<'b, 'a> {
    pub builder: &'b Builder<'a>,
    action: ActionId,
    pub picks: Vec<Pick>,
    /// What a whole move must pass before it is offered.
    test: Node,
    /// What an offered move must pass once it has been drawn.
    pub check: Node,
    /// Whether only a pinned piece can fail the check, by a move with no further arguments.
    pub fails_only_if_pinned: bool,
    pub kind: Option<KindId>,
}

impl<'b, 'a> Offering<'b, 'a> {
    /// Every move in range is offered, and `check` is left for whoever draws one.
    pub fn checked_when_drawn(
        builder: &'b Builder<'a>,
        action: ActionId,
        picks: Vec<Pick>,
        check: Node,
    ) -> Self {
        Offering {
            builder,
            action,
            picks,
            test: truth(true),
            check,
            fails_only_if_pinned: false,
            kind: None,
        }
    }

    /// Only the moves that pass `test` are offered.
    pub fn tested_when_offered(
        builder: &'b Builder<'a>,
        action: ActionId,
        picks: Vec<Pick>,
        test: Node,
    ) -> Self {
        Offering {
            builder,
            action,
            picks,
            test,
            check: truth(true),
            fails_only_if_pinned: false,
            kind: None,
        }
    }

    /// What the machine is told about each of the moves.
    pub fn offered(&self) -> Offered {
        Offered {
            action: self.action,
            is_checked: self.check.word() != Some(1),
            fails_only_if_pinned: self.fails_only_if_pinned,
            kind: self.kind,
        }
    }

    /// Offers every move, going through the picks in order.
    pub fn by_pick(&self) -> Node {
        self.moves_starting_with(&[])
    }

    /// Offers the moves whose first arguments are `chosen`.
    ///
    /// ```text
    /// if guard { the moves with a value from the range } else { the moves with none }
    /// ```
    fn moves_starting_with(&self, chosen: &[Node]) -> Node {
        let builder = self.builder;
        let substitutions = self.substitutions(chosen);
        let Some(pick) = self.picks.get(chosen.len()) else {
            let passes = builder.replace(&self.test, &substitutions);
            return builder.when(&passes, &self.offer_one_move(chosen));
        };

        let range = builder.replace(&pick.range, &substitutions);
        let guard = builder.replace(&pick.guard, &substitutions);
        let may_be_present = guard.word() != Some(0);
        let if_present = match self.values_needing_more(chosen.len()) {
            Some(needing_more) if may_be_present => {
                builder.let_in(&range, pick.range_type, |range| {
                    let needing_more = builder.replace(&needing_more, &substitutions);
                    self.offer_set_then_loop(chosen, range, &needing_more)
                })
            }
            _ => self.loop_over_pick(chosen, &range),
        };
        if guard.word() == Some(1) {
            return if_present;
        }

        let if_absent = self.moves_continuing_with(chosen, word(NONE));
        builder.if_else(&guard, &if_present, &if_absent)
    }

    /// Offers the moves whose first arguments are `chosen` and then `next`.
    fn moves_continuing_with(&self, chosen: &[Node], next: Node) -> Node {
        let mut chosen = chosen.to_vec();
        chosen.push(next);
        self.moves_starting_with(&chosen)
    }

    /// Each pick's variable with the value chosen for it, where that is not the variable itself.
    fn substitutions(&self, chosen: &[Node]) -> Vec<(Node, Node)> {
        let mut substitutions = Vec::new();
        for (pick, value) in self.picks.iter().zip(chosen) {
            let name = var(pick.name);
            if name != *value {
                substitutions.push((name, value.clone()));
            }
        }
        substitutions
    }

    /// Builds `for name in values { the moves that start with chosen, then name }`.
    fn loop_over_pick(&self, chosen: &[Node], values: &Node) -> Node {
        let name = self.picks[chosen.len()].name;
        let body = self.moves_continuing_with(chosen, var(name));
        self.builder.op(NodeKind::For(name), [values, &body])
    }

    /// Offers as one set the values that complete a move, and loops over the others.
    ///
    /// ```text
    /// offer (chosen, any of range - needing_more)
    /// for name in range & needing_more { the moves that start with chosen, then name }
    /// ```
    fn offer_set_then_loop(&self, chosen: &[Node], range: &Node, needing_more: &Node) -> Node {
        let builder = self.builder;
        let incomplete = builder.intersection(range, needing_more);
        let complete = builder.difference(range, &incomplete);
        let offer_complete = self.offer_set(chosen, chosen.len(), &complete);
        let offer_incomplete = self.loop_over_pick(chosen, &incomplete);
        builder.sequence([offer_complete, offer_incomplete])
    }

    /// The values of a pick after which more must be picked, as the last row is for a Pawn that
    /// promotes. It gives `None` unless the pick's other values can be offered as one set.
    pub fn values_needing_more(&self, index: usize) -> Option<Node> {
        let builder = self.builder;
        let pick = &self.picks[index];
        let later = &self.picks[index + 1..];
        let tests_each_move = self.test.word() != Some(1);
        let always_needs_more = later.iter().any(Pick::is_always_present);
        if !pick.range_type.is_set() || tests_each_move || always_needs_more {
            return None;
        }

        // A move is complete if no later guard holds while every later pick is absent.
        let all_absent: Vec<_> = later
            .iter()
            .map(|later_pick| (var(later_pick.name), word(NONE)))
            .collect();
        let mut guards = Vec::new();
        for later_pick in later {
            guards.push(builder.replace(&later_pick.guard, &all_absent));
        }
        let needs_more = builder.any_of(&guards);
        if needs_more.word() == Some(0) {
            return Some(empty_set());
        }
        builder.filter_by_sets(pick.name, &full_set(), &needs_more)
    }

    /// Offers a single move. The machine takes only sets, so this is a set of one dummy value, for
    /// an argument beyond any that an action can have.
    fn offer_one_move(&self, arguments: &[Node]) -> Node {
        self.offer_set(arguments, limits::ACTION_PARAMETERS, &set(Bits::of([0])))
    }

    /// Offers one move for each of `members`, which is its argument at the index `slot`. The other
    /// arguments are those `chosen`, and any beyond them are absent.
    fn offer_set(&self, chosen: &[Node], slot: usize, members: &Node) -> Node {
        let builder = self.builder;
        let none = word(NONE);
        let argument = |index: usize| chosen.get(index).unwrap_or(&none);

        // An offer itself carries only the first two arguments. Any others go by way of the state.
        let has_more = chosen.iter().skip(2).any(|value| *value != none);
        let mut steps = Vec::new();
        if has_more {
            for index in 2..limits::ACTION_PARAMETERS {
                let store = NodeKind::Store(builder.slots.arguments);
                steps.push(builder.op(store, [&word(index as Word), argument(index)]));
            }
        }

        let offer = NodeKind::Offer {
            of: self.offered(),
            slot,
            more: has_more,
        };
        steps.push(builder.op(offer, [argument(0), argument(1), members]));
        builder.sequence(steps)
    }
}
