//! Where pieces move and what they attack, gathered from every rule.
//!
//! A line of movement is one `moves`, `takes` or `goes` declaration. A piece's moves are the union
//! of the lines for its kind and the lines for every kind.

mod attackers;
mod usual_moves;

use std::collections::BTreeMap;

use super::functions::FunctionKey;
use super::{Env, Lowerer};
use crate::compile::ir::{Node, empty_set, truth, word};
use crate::compile::optimise::Builder;
use crate::model::{Bits, KindId};
use crate::types::{Movement, Rules, Verb};

/// How many kinds one chain of `if`s tells apart. Chains are joined in a balanced tree, so that the
/// IR stays shallow however many kinds a game has.
const KINDS_PER_CHAIN: usize = 16;

/// The cells that lines of movement give, by the kind that they are for. The lines for every kind
/// are under `None`.
type LinesByKind = BTreeMap<Option<KindId>, Vec<Node>>;

impl<'a> Lowerer<'a> {
    /// The lines that make up one of the functions `Moves`, `OwnMoves` and `Attacks`, leaving out
    /// those for kinds that are not in play.
    fn movements_in(&self, function: FunctionKey) -> Vec<&'a Movement> {
        let excluded_verb = if function == FunctionKey::Attacks {
            Verb::Moves
        } else {
            Verb::Takes
        };
        let kinds = &self.plan.components.kinds;

        let mut movements = Vec::new();
        for movement in &self.rules.movements {
            let is_in_play = movement.kind.is_none_or(|kind| kinds[kind.index()].in_play);
            // A piece's own moves are those that no rule has given it.
            let is_from_a_rule = movement.site.rule.is_some();
            let is_excluded = movement.verb == excluded_verb
                || (function == FunctionKey::OwnMoves && is_from_a_rule);
            if is_in_play && !is_excluded {
                movements.push(movement);
            }
        }
        movements
    }

    /// The cells that one line gives a piece. Testing `movement.kind` is left to the caller.
    ///
    /// ```text
    /// if piece.kind in among and the line applies { cells } else { {} }
    /// ```
    pub fn movement_line(
        &mut self,
        movement: &Movement,
        piece: &Node,
        here: &Node,
        owner: &Node,
    ) -> Node {
        let mut env = Env::outside(self)
            .as_seat(owner)
            .in_rule(movement.site.rule)
            .with(Rules::mover(), piece);
        env.here = here.clone();

        let applies = self.applies(movement.site, &movement.guard, &env);
        let cells = self.term(&movement.cells, &env);
        let is_for_its_kind = match &movement.among {
            Some(among) => {
                let kinds = self.term(among, &env);
                let kind = self.builder.load_at(self.plan.slots.kind_of, piece);
                self.builder.contains(&kinds, &kind)
            }
            None => truth(true),
        };

        let is_open = self.builder.and(&is_for_its_kind, &applies);
        let cells = self.builder.if_else(&is_open, &cells, &empty_set());
        self.located(movement.site, &cells)
    }

    /// The kinds that a line is for, as the rules stand before play. `None` means that it can be
    /// for any kind.
    pub fn kinds_of_movement(&self, movement: &Movement) -> Option<Bits> {
        let Some(among) = &movement.among else {
            return movement.kind.map(|kind| Bits::of([kind.word()]));
        };
        let mut unoptimised = Lowerer::unoptimised(self.rules, self.plan);
        unoptimised.suspends = false;
        unoptimised.term(among, &Env::outside(&unoptimised)).set()
    }

    /// The body of one of the functions `Moves`, `OwnMoves` and `Attacks`.
    ///
    /// ```text
    /// (if piece.kind == Pawn { the Pawn's lines } else if piece.kind == Rook { .. } else { {} })
    ///     + (if piece == none { {} } else { the lines for every kind })
    /// ```
    pub fn movement_body(&mut self, function: FunctionKey, piece: &Node) -> Node {
        let kind = self.builder.load_at(self.plan.slots.kind_of, piece);
        let lines = self.lines_by_kind(function, piece, &kind);

        let builder = &self.builder;
        let is_absent = builder.is_none(piece);
        let common_lines = union_of_lines(builder, &lines, None);
        let common = builder.if_else(&is_absent, &empty_set(), &common_lines);

        let kind_count = self.plan.components.kinds.len();
        let all_kinds: Vec<_> = (0..kind_count).map(KindId::new).collect();
        let mut chains = Vec::new();
        for cases in all_kinds.chunks(KINDS_PER_CHAIN) {
            chains.push(chain_of_kinds(builder, &lines, &kind, cases));
        }
        let particular = builder.join(&chains, empty_set(), Builder::union);
        builder.union(&particular, &common)
    }

    /// Lowers a function's lines for a piece whose kind is read by `kind`.
    fn lines_by_kind(&mut self, function: FunctionKey, piece: &Node, kind: &Node) -> LinesByKind {
        let here = self.builder.load_at(self.plan.slots.cell_of, piece);
        let owner = self.builder.load_at(self.plan.slots.owner_of, piece);

        let mut lines = LinesByKind::new();
        for movement in self.movements_in(function) {
            let line = self.movement_line(movement, piece, &here, &owner);
            let Some(kinds) = self.constant_kinds(movement) else {
                lines.entry(movement.kind).or_default().push(line);
                continue;
            };
            // A line for a known set of kinds goes with each, where its own test folds away.
            for member in kinds.members() {
                let specialised = self.builder.replace(&line, &[(kind.clone(), word(member))]);
                let lines_of_kind = lines.entry(KindId::from_word(member)).or_default();
                lines_of_kind.push(specialised);
            }
        }
        lines
    }

    /// The set of kinds that a line names, if it names one that is constant in this program.
    fn constant_kinds(&mut self, movement: &Movement) -> Option<Bits> {
        let among = movement.among.as_ref()?;
        self.term(among, &Env::outside(self)).set()
    }
}

/// Builds `if kind == A { A's lines } else if kind == B { B's lines } else { {} }`.
fn chain_of_kinds(builder: &Builder, lines: &LinesByKind, kind: &Node, cases: &[KindId]) -> Node {
    let mut chain = empty_set();
    for &case in cases.iter().rev() {
        let is_case = builder.equal(kind, &word(case.word()));
        let cells = union_of_lines(builder, lines, Some(case));
        chain = builder.if_else(&is_case, &cells, &chain);
    }
    chain
}

fn union_of_lines(builder: &Builder, lines: &LinesByKind, kind: Option<KindId>) -> Node {
    match lines.get(&kind) {
        Some(lines) => builder.join(lines, empty_set(), Builder::union),
        None => empty_set(),
    }
}
