//! Lists candidate moves as sets. A ban that sets can express is applied at once, and the rest wait until a move is drawn.

use super::conditions::Conditions;
use super::legality::Pick;
use super::{Env, Lowerer};
use crate::compile::ir::{
    Bank, Node, NodeKind, Offered, Var, empty_set, full_set, load, set, truth, var, word,
};
use crate::model::{ActionId, BitSet, Bits, NONE, Type, Word, limits};
use crate::types::{Fold, ProcedureId};

#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    /// Moves that must still pass a test.
    Candidates,
    Legal,
    /// The legal ones that the rules advise.
    Advised,
    /// All whose arguments are in range.
    Attempts,
}

/// The code that offers one action's moves.
#[derive(Clone)]
struct Offering<'l, 'a> {
    lowerer: &'l Lowerer<'a>,
    action: ActionId,
    /// What each must pass once it has been drawn.
    check: Node,
    picks: Vec<Pick>,
    /// Conditions on a whole move, to be asked before it is offered.
    tests: Node,
}

impl Lowerer<'_> {
    /// The code that offers an action's moves, and the test that each must still pass.
    pub fn offer(
        &mut self,
        id: ProcedureId,
        action: ActionId,
        me: &Node,
        wanted: Wanted,
    ) -> (Node, Node) {
        let mut picks = self.picks(id, me);
        let given: Vec<_> = picks.iter().map(|pick| var(pick.name)).collect();
        let mut conditions = Conditions::default();
        if wanted != Wanted::Attempts {
            for (site, forbidden) in self.bans(id, &given, me) {
                conditions.require(&self.builder, site, &forbidden, false);
            }
        }
        let risky = conditions.risky(&self.builder);
        let mut first = Vec::new();
        let mut later = Vec::new();
        for (site, test) in conditions.safe {
            let guards_a_fault = picks
                .iter()
                .rev()
                .take_while(|pick| !test.mentions(pick.name))
                .any(Pick::may_fault);
            match picks.iter_mut().rfind(|pick| test.mentions(pick.name)) {
                None => first.push(self.located(site, &test)),
                Some(pick)
                    if pick.range_type.is_set()
                        && pick.guard.word() == Some(1)
                        && let Some(narrowed) = self
                            .builder
                            .filter_by_sets(pick.name, &pick.range, &test)
                            .filter(|it| it.depth < 150) =>
                {
                    pick.range = narrowed;
                }
                // A ban may tell copies apart, and the one that is offered must be one that it lets through.
                // It may also keep a later pick from a fault.
                Some(pick)
                    if guards_a_fault || self.may_hold_lookalikes(&pick.range, pick.range_type) =>
                {
                    pick.range = self.passing(pick, &test);
                    if pick.guard.word() != Some(1) {
                        later.push(test);
                    }
                }
                Some(_) => later.push(Node::new(NodeKind::At(site), vec![test])),
            }
        }
        if let Some(pick) = picks.iter_mut().rfind(|pick| risky.mentions(pick.name))
            && self.may_hold_lookalikes(&pick.range, pick.range_type)
        {
            pick.range = self.passing(pick, &self.builder.catching(&risky, &truth(true)));
        }
        later.push(risky);
        for pick in &mut picks {
            pick.range = self.distinct(&pick.range, pick.range_type);
        }
        if wanted == Wanted::Advised {
            let advice = &self.rules.procedures[id.index()].advice;
            later.push(self.with_all_parameters(
                id,
                &given,
                &Env::outside(self).as_seat(me),
                |it, env| {
                    let each: Vec<_> = advice
                        .iter()
                        .map(|hook| {
                            it.applies(hook.site, &hook.guard, &env.in_rule(hook.site.rule))
                        })
                        .collect();
                    it.builder.any_of(&each)
                },
            ));
        }
        let later = self.builder.all(&later);
        let (tests, check) = if wanted == Wanted::Candidates {
            (truth(true), later)
        } else {
            (later, truth(true))
        };
        let offering = Offering {
            lowerer: self,
            action,
            check,
            picks,
            tests,
        };
        let (offers, check) = (
            offering.all(),
            self.given_arguments(&offering.picks, self.once(&offering.check)),
        );
        let offers = self
            .builder
            .when(&self.builder.all(&first), &self.shared(offers));
        (
            self.located(self.rules.procedures[id.index()].site, &offers),
            check,
        )
    }

    /// What is left of a pick's range after a test.
    fn passing(&self, pick: &Pick, test: &Node) -> Node {
        if pick.range_type.is_set() {
            self.builder.filter(pick.name, &pick.range, test)
        } else {
            self.builder
                .fold_of(Fold::Gather, pick.name, &pick.range, test, &var(pick.name))
        }
    }

    /// Marks what does not depend on the move, such as whether any capture is possible.
    fn once(&self, check: &Node) -> Node {
        match &check.kind {
            _ if !self.builder.optimised || !check.effects.costly => check.clone(),
            NodeKind::Numbers | NodeKind::StartingWith => check.clone(),
            _ if check.free_vars.is_empty() && !check.effects.has_side_effects => {
                Node::new(NodeKind::Once, vec![check.clone()])
            }
            NodeKind::Lookahead { .. } => check.clone(),
            form => Node::new(
                form.clone(),
                check.children.iter().map(|part| self.once(part)).collect(),
            ),
        }
    }

    /// Works out first what several parts of the code would each work out for themselves.
    fn shared(&self, code: Node) -> Node {
        fn count(node: &Node, in_loop: bool, found: &mut Vec<(Node, usize)>) {
            let settled =
                node.free_vars.is_empty() && node.effects.is_pure() && node.bank != Bank::Nothing;
            if settled && node.effects.costly {
                let weight = 1 + usize::from(in_loop);
                return match found.iter_mut().find(|(known, _)| known == node) {
                    Some((_, uses)) => *uses += weight,
                    None => found.push((node.clone(), weight)),
                };
            }
            if !node.is_lookahead() && found.len() < 32 {
                let loops = matches!(node.kind, NodeKind::For(_) | NodeKind::Fold(..));
                // What only one arm of a choice needs is left there.
                let always = if node.kind == NodeKind::If {
                    &node.children[..1]
                } else {
                    &node.children[..]
                };
                always
                    .iter()
                    .enumerate()
                    .for_each(|(at, part)| count(part, in_loop || loops && at > 0, found));
            }
        }
        fn put(node: &Node, changes: &[(Node, Var)]) -> Node {
            match changes.iter().find(|(value, _)| value == node) {
                Some(&(_, name)) => var(name),
                None if node.is_lookahead() || !node.effects.costly => node.clone(),
                None => Node::new(
                    node.kind.clone(),
                    node.children
                        .iter()
                        .map(|part| put(part, changes))
                        .collect(),
                ),
            }
        }
        let mut found = Vec::new();
        count(&code, false, &mut found);
        let named = |(value, _): (Node, usize)| {
            (
                value.clone(),
                self.builder.fresh(if value.bank == Bank::Set {
                    Type::CELLS
                } else {
                    Type::NUMBER
                }),
            )
        };
        let changes: Vec<_> = found
            .into_iter()
            .filter(|(value, uses)| {
                self.builder.optimised && *uses > 1 && value.kind != NodeKind::Numbers
            })
            .map(named)
            .collect();
        changes
            .iter()
            .fold(put(&code, &changes), |code, (value, name)| {
                Node::new(NodeKind::Let(*name), vec![value.clone(), code])
            })
    }
}

impl Offering<'_, '_> {
    fn all(&self) -> Node {
        self.by_kind()
            .unwrap_or_else(|| self.from(0, &self.picks, &[]))
    }

    fn offered(&self) -> Offered {
        Offered {
            action: self.action,
            is_checked: self.check.word() != Some(1),
        }
    }

    /// Offers the moves that start with `chosen`.
    fn from(&self, at: usize, picks: &[Pick], chosen: &[Node]) -> Node {
        let b = &self.lowerer.builder;
        let changes: Vec<_> = picks
            .iter()
            .map(|pick| var(pick.name))
            .zip(chosen.iter().cloned())
            .filter(|(old, new)| old != new)
            .collect();
        let Some(pick) = picks.get(at) else {
            return b.when(
                &b.replace(&self.tests, &changes),
                &self.offer(chosen, limits::ACTION_PARAMETERS, &set(Bits::of([0]))),
            );
        };
        let [range, guard] = [&pick.range, &pick.guard].map(|part| b.replace(part, &changes));
        let then = |value: Node| self.from(at + 1, picks, &[chosen, &[value]].concat());
        let one_by_one =
            |range: &Node| b.op(NodeKind::For(pick.name), [range, &then(var(pick.name))]);
        let present = match self.needing_more(at, picks) {
            Some(needy) if guard.word() != Some(0) => b.let_in(&range, pick.range_type, |range| {
                let needy = b.intersection(range, &b.replace(&needy, &changes));
                b.sequence([
                    self.offer(chosen, at, &b.difference(range, &needy)),
                    one_by_one(&needy),
                ])
            }),
            _ => one_by_one(&range),
        };
        if guard.word() == Some(1) {
            present
        } else {
            b.if_else(&guard, &present, &then(word(NONE)))
        }
    }

    /// The values of a pick after which more must be picked, if the others can be offered as one set.
    fn needing_more(&self, at: usize, picks: &[Pick]) -> Option<Node> {
        let (b, pick, later) = (&self.lowerer.builder, &picks[at], &picks[at + 1..]);
        if !pick.range_type.is_set()
            || self.tests.word() != Some(1)
            || later.iter().any(|it| it.guard.word() == Some(1))
        {
            return None;
        }
        let absent: Vec<_> = later.iter().map(|it| (var(it.name), word(NONE))).collect();
        let guards: Vec<_> = later
            .iter()
            .map(|it| b.replace(&it.guard, &absent))
            .collect();
        match b.any_of(&guards) {
            never if never.word() == Some(0) => Some(empty_set()),
            sometimes => b.filter_by_sets(pick.name, &full_set(), &sometimes),
        }
    }

    fn offer(&self, chosen: &[Node], slot: usize, members: &Node) -> Node {
        let (b, none) = (&self.lowerer.builder, word(NONE));
        let more = chosen.iter().skip(1).any(|value| *value != none);
        let arguments = self.lowerer.plan.slots.arguments;
        let write = |at: usize| {
            b.op(
                NodeKind::Store(arguments),
                [&word(at as Word), chosen.get(at).unwrap_or(&none)],
            )
        };
        let offer = b.op(
            NodeKind::Offer {
                of: self.offered(),
                slot,
                more,
            },
            [chosen.first().unwrap_or(&none), members],
        );
        b.sequence(
            (1..limits::ACTION_PARAMETERS)
                .filter(|_| more)
                .map(write)
                .chain([offer]),
        )
    }

    /// For moves from one cell to another: the code for each kind of piece apart, in which only that kind's movement is left.
    fn by_kind(&self) -> Option<Node> {
        let (b, slots) = (&self.lowerer.builder, self.lowerer.plan.slots);
        let [from, to, ..] = &self.picks[..] else {
            return None;
        };
        let plain = |pick: &Pick| pick.range_type == Type::CELLS && pick.guard.word() == Some(1);
        if !b.optimised
            || !plain(from)
            || !plain(to)
            || !b.is_subset(&from.range, &load(slots.occupied))
        {
            return None;
        }
        let piece = b.load_at(slots.occupant, &var(from.name));
        let facts = b.facts_about(from.name, &from.range);
        let kinds = self
            .lowerer
            .plan
            .components
            .kinds
            .iter()
            .zip(0..)
            .filter(|(kind, _)| kind.in_play);
        if !b.afford(kinds.clone().count() * to.range.size / 4) {
            return None;
        }
        let each = kinds.map(|(_, kind)| {
            let facts = [
                &facts[..],
                &[(b.load_at(slots.kind_of, &piece), word(kind))],
            ]
            .concat();
            let known = |pick: &Pick| Pick {
                range: b.replace(&pick.range, &facts),
                guard: b.replace(&pick.guard, &facts),
                ..pick.clone()
            };
            let mut picks: Vec<_> = self.picks.iter().map(known).collect();
            picks[0].range = b.intersection(&from.range, &b.load_at(slots.kind_cells, &word(kind)));
            // Looking ahead costs the same for every kind, and is not worth going through again.
            let check = if self.check.effects.lookahead_writes == 0 {
                b.replace(&self.check, &facts)
            } else {
                self.check.clone()
            };
            Offering {
                picks,
                check,
                ..self.clone()
            }
            .of_one_kind()
        });
        // What always runs comes first, so that the rest can use what it has worked out.
        let (sometimes, always): (Vec<_>, Vec<_>) =
            each.partition(|code| code.kind == NodeKind::If);
        Some(b.sequence(always.into_iter().chain(sometimes)))
    }

    /// Ways to move that are open only at times get code of their own, which leaves the usual case simple.
    fn of_one_kind(&self) -> Node {
        let (b, mut seldom) = (&self.lowerer.builder, Vec::new());
        let usual = self.usual(&self.picks[1].range, &mut seldom);
        let mut picks = self.picks.clone();
        picks[1].range = usual;
        let facts = Vec::from_iter(seldom.iter().map(|test| (test.clone(), truth(false))));
        let check = || {
            if self.check.effects.lookahead_writes == 0 {
                b.replace(&self.check, &facts)
            } else {
                self.check.clone()
            }
        };
        let usual = (!seldom.is_empty())
            .then(|| {
                Offering {
                    picks,
                    check: check(),
                    ..self.clone()
                }
                .all_at_once()
            })
            .flatten();
        // With only one such condition, the other case knows that it holds.
        let (mut open, cells) = (self.clone(), &self.picks[1].range);
        if let (Some(_), [only], 0) = (&usual, &seldom[..], cells.effects.lookahead_writes) {
            open.picks[1].range = b.replace(cells, &[(only.clone(), truth(true))]);
        }
        let always = open
            .all_at_once()
            .unwrap_or_else(|| open.from(0, &open.picks, &[]));
        let code = usual.as_ref().map_or(always.clone(), |usual| {
            b.if_else(&b.any_of(&seldom), &always, usual)
        });
        let is_brief = matches!(
            usual.unwrap_or(always).kind,
            NodeKind::OfferReach(..) | NodeKind::For(_)
        ) || self.lowerer.plan.components.kinds.len() == 1;
        if is_brief {
            code
        } else {
            b.when(&b.any(&self.picks[0].range), &code)
        }
    }

    /// A set, without the parts that it has only under conditions that are the same for every piece. Those go to `seldom`.
    fn usual(&self, cells: &Node, seldom: &mut Vec<Node>) -> Node {
        let b = &self.lowerer.builder;
        match (&cells.kind, &cells.children[..]) {
            (NodeKind::If, [condition, _, otherwise]) if otherwise.is_empty_set() => {
                let mut tests = Vec::new();
                b.conjuncts(condition, true, &mut tests);
                let Some(test) = tests
                    .into_iter()
                    .find(|test| test.free_vars.is_empty() && test.effects.is_pure())
                else {
                    return cells.clone();
                };
                seldom.extend((!seldom.contains(&test)).then_some(test));
                empty_set()
            }
            (NodeKind::Union | NodeKind::Intersection | NodeKind::Difference, [one, other]) => b
                .op(
                    cells.kind.clone(),
                    [&self.usual(one, seldom), &self.usual(other, seldom)],
                ),
            _ => cells.clone(),
        }
    }

    fn all_at_once(&self) -> Option<Node> {
        let (from, to) = (&self.picks[0], &self.picks[1]);
        let needy = self
            .needing_more(1, &self.picks)
            .filter(|needy| !needy.mentions(from.name))?;
        self.lowerer
            .builder
            .all_at_once(self.offered(), from, &to.range, &needy, || {
                self.from(0, &self.picks, &[])
            })
    }
}
