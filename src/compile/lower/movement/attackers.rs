//! Finds the pieces that attack a cell, working backwards from the cell wherever it can.
//!
//! A Knight attacks e4 if it stands a Knight's leap from e4. Fixed patterns like that are reversed
//! into tables, which one instruction reads. Every other line is called irregular here. It is
//! followed backwards by set operations, or else tried for each piece.

use std::rc::Rc;

use super::LinesByKind;
use crate::compile::ir::{Node, NodeKind, Var, empty_set, load, var, word};
use crate::compile::lower::Lowerer;
use crate::compile::lower::functions::FunctionKey;
use crate::compile::optimise::Builder;
use crate::model::{KindId, NONE, Offset, Sort, Type};
use crate::types::Fold;
use crate::vm::{Bank, Pattern};

/// The most nodes that a set may have while it is followed backwards. Each union on the way copies
/// the set, so without a limit the code could grow exponentially.
const LARGEST_FOLLOWED_SET: usize = 200;

/// Each leg of a path multiplies its leaps, so a loose pattern is given up beyond this many.
const MOST_LOOSE_LEAPS: usize = 64;

/// The variables in terms of which each line of attack is lowered.
struct Attacker {
    /// The cell that it stands on.
    from: Var,
    /// Its owner.
    seat: Var,
    /// The piece on `from`.
    piece: Node,
}

/// A search for the pieces that attack one cell along irregular lines.
struct IrregularSearch<'s, 'a> {
    builder: &'s Builder<'a>,
    attacker: &'s Attacker,
    target: &'s Node,
}

impl Lowerer<'_> {
    /// The cells of all the pieces that attack a cell. The optimiser narrows the search to those
    /// that the caller wants.
    pub fn attackers(&mut self, cell: &Node) -> Node {
        let arguments = vec![cell.clone(), load(self.plan.slots.occupied)];
        let id = self.function(FunctionKey::Attackers);
        self.builder.attackers.set(Some(id));

        // A body that loops stays a call, whose second argument the optimiser can still narrow.
        if let Some(body) = &self.functions[id.index()].body
            && body.effects.is_costly
        {
            let call = NodeKind::Call {
                function: id,
                result_bank: Bank::Set,
                effects: body.effects,
                ends_round: false,
            };
            return Node::new(call, arguments);
        }
        self.call(FunctionKey::Attackers, arguments)
    }

    /// The body of the function that gives the cells of `among` whose pieces attack `cell`.
    pub fn attackers_body(&mut self, cell: &Node, among: &Node) -> Node {
        let from = self.builder.fresh(Type::CELL);
        let seat = self.builder.fresh(Type::PLAYER);
        let piece = self.builder.load_at(self.plan.slots.occupant, &var(from));
        let attacker = Attacker { from, seat, piece };
        let irregular = self.tabulate_fixed_attacks(&attacker);
        self.loose_attacks = attacker.loose_patterns(&self.builder, &irregular);

        let builder = &self.builder;
        let mut found = Vec::new();
        if !self.attacks.is_empty() {
            found.push(builder.op(NodeKind::Attackers, [cell, among]));
        }

        let search = IrregularSearch {
            builder,
            attacker: &attacker,
            target: cell,
        };
        // Lines are followed backwards once for each seat, which pays only if there are several.
        let line_count = irregular.values().flatten().count();
        let components = &self.plan.components;
        if line_count >= components.players.len() && !components.has_neutral_pieces {
            found.push(search.seat_by_seat(&irregular, among));
        } else {
            found.push(search.piece_by_piece(&irregular, among));
        }
        builder.join(&found, empty_set(), Builder::union)
    }

    /// Adds each kind's fixed patterns of attack to `self.attacks`, and gives the irregular lines.
    fn tabulate_fixed_attacks(&mut self, attacker: &Attacker) -> LinesByKind {
        let here = var(attacker.from);
        let owner = var(attacker.seat);

        let mut irregular = LinesByKind::new();
        for movement in self.movements_in(FunctionKey::Attacks) {
            let mut unsorted = vec![self.movement_line(movement, &attacker.piece, &here, &owner)];
            while let Some(line) = unsorted.pop() {
                if line.kind == NodeKind::Union {
                    unsorted.extend_from_slice(&line.children);
                } else if let Some(kind) = movement.kind
                    && let Some(pattern) = attacker.fixed_pattern(&self.builder, &line)
                {
                    self.attacks.push((kind, reversed(pattern)));
                } else {
                    irregular.entry(movement.kind).or_default().push(line);
                }
            }
        }
        irregular
    }
}

impl Attacker {
    /// For each irregular line, a reversed pattern that leads to every cell that it can attack from.
    fn loose_patterns(
        &self,
        builder: &Builder,
        irregular: &LinesByKind,
    ) -> Option<Vec<(KindId, Rc<Pattern>)>> {
        let mut patterns = Vec::new();
        for (&kind, lines) in irregular {
            for line in lines {
                patterns.push((kind?, reversed(&self.loose_pattern(builder, line)?)));
            }
        }
        let board = &builder.components.board;
        (board.is_flat() && !builder.components.has_neutral_pieces).then_some(patterns)
    }

    /// A pattern that reaches all that a line can, across an empty board.
    fn loose_pattern(&self, builder: &Builder, line: &Node) -> Option<Pattern> {
        let loose = |line| self.loose_pattern(builder, line);
        match (&line.kind, &line.children[..]) {
            _ if line.is_empty_set() => Some(Pattern::new()),
            (NodeKind::Union, [a, b]) | (NodeKind::If, [_, a, b]) => {
                Some([loose(a)?, loose(b)?].concat())
            }
            (NodeKind::Intersection, [a, b]) => loose(a).or_else(|| loose(b)),
            (NodeKind::Difference, [a, _]) => loose(a),
            (NodeKind::Reach(pattern), [start, view]) => {
                let is_unturned = *view == word(NONE) && builder.is_same_for_every_seat(pattern);
                if !view.is_var(self.seat) && !is_unturned {
                    return None;
                }
                if *start == builder.singleton(&var(self.from)) {
                    return Some(pattern.to_vec());
                }
                one_after_the_other(&loose(start)?, pattern)
            }
            _ => None,
        }
    }

    /// A line's pattern, if it is no more than a reach from the attacker's own cell, in its
    /// owner's view or in nobody's.
    fn fixed_pattern<'n>(&self, builder: &Builder, line: &'n Node) -> Option<&'n Pattern> {
        let (NodeKind::Reach(pattern), [start, view]) = (&line.kind, &line.children[..]) else {
            return None;
        };
        let starts_here = *start == builder.singleton(&var(self.from));
        let is_own_view = *view == var(self.seat) || *view == word(NONE);
        // The machine's tables go by seats, and know only rays that run straight.
        let can_be_nobodys = builder.components.has_neutral_pieces && *view != word(NONE);
        let fits_tables = builder.is_reversible(pattern) && !builder.winds(pattern);
        if starts_here && is_own_view && fits_tables && !can_be_nobodys {
            Some(pattern)
        } else {
            None
        }
    }
}

impl IrregularSearch<'_, '_> {
    /// Follows the lines backwards in each seat's view.
    ///
    /// ```text
    /// union for each seat that has a piece among those given, and for each kind:
    ///     let suspects = that seat's pieces of that kind
    ///     if any(suspects) { suspects & the cells from which a line reaches the target }
    /// ```
    fn seat_by_seat(&self, irregular: &LinesByKind, among: &Node) -> Node {
        let builder = self.builder;
        let Attacker { from, seat, .. } = *self.attacker;
        let seats_cells = builder.load_at(builder.slots.owner_cells, &var(seat));
        let among = builder.intersection(among, &seats_cells);

        let mut found = empty_set();
        for (&kind, lines) in irregular {
            let suspects = self.cells_of_kind(&among, kind);
            let facts = self.facts(kind, (self.owner(), var(seat)));
            let mut origins = Vec::new();
            for line in lines {
                let line = builder.replace(line, &facts);
                match builder.origins(from, &line, &builder.singleton(self.target)) {
                    Some(cells) => origins.push(cells),
                    None => origins.push(self.try_each(&suspects, &line)),
                }
            }
            let origins = builder.join(&origins, empty_set(), Builder::union);

            let has_suspects = builder.any(&suspects);
            let attackers = builder.intersection(&suspects, &origins);
            let attackers = builder.if_else(&has_suspects, &attackers, &empty_set());
            found = builder.union(&found, &attackers);
        }

        let seats = builder.every(Sort::Player);
        builder.fold_of(Fold::Union, seat, &seats, &builder.any(&among), &found)
    }

    /// Tries each line forwards, from every piece of its kind.
    fn piece_by_piece(&self, irregular: &LinesByKind, among: &Node) -> Node {
        let builder = self.builder;
        let mut found = empty_set();
        for (&kind, lines) in irregular {
            let suspects = self.cells_of_kind(among, kind);
            // No loop binds the seat, so it is read from the piece.
            let facts = self.facts(kind, (var(self.attacker.seat), self.owner()));
            let mut attackers = Vec::new();
            for line in lines {
                let line = builder.replace(line, &facts);
                attackers.push(self.try_each(&suspects, &line));
            }
            let attackers = builder.join(&attackers, empty_set(), Builder::union);
            found = builder.union(&found, &attackers);
        }
        found
    }

    /// Builds `{from in suspects where target in line}`.
    fn try_each(&self, suspects: &Node, line: &Node) -> Node {
        let hits_target = self.builder.contains(line, self.target);
        self.builder
            .filter(self.attacker.from, suspects, &hits_target)
    }

    /// The cells of `among` that hold the kind which some lines are for, if they are for only one.
    fn cells_of_kind(&self, among: &Node, kind: Option<KindId>) -> Node {
        let Some(kind) = kind else {
            return among.clone();
        };
        let builder = self.builder;
        let kinds_cells = builder.load_at(builder.slots.kind_cells, &word(kind.word()));
        builder.intersection(among, &kinds_cells)
    }

    /// What is known of the attacker, as replacements: its owner, its cell and its kind.
    fn facts(&self, kind: Option<KindId>, owner_fact: (Node, Node)) -> Vec<(Node, Node)> {
        let builder = self.builder;
        let piece = &self.attacker.piece;
        let its_cell = builder.load_at(builder.slots.cell_of, piece);
        let mut facts = vec![owner_fact, (its_cell, var(self.attacker.from))];
        if let Some(kind) = kind {
            let its_kind = builder.load_at(builder.slots.kind_of, piece);
            facts.push((its_kind, word(kind.word())));
        }
        facts
    }

    /// Builds `piece.owner`.
    fn owner(&self) -> Node {
        self.builder
            .load_at(self.builder.slots.owner_of, &self.attacker.piece)
    }
}

/// A pattern for following one and then another, if they leap once each or go straight on.
fn one_after_the_other(first: &Pattern, second: &Pattern) -> Option<Pattern> {
    let mut joined = Pattern::new();
    for &(first_leap, first_range) in first {
        for &(leap, range) in second {
            joined.push(match (first_range, range) {
                (1, 1) => (first_leap.plus(leap), 1),
                _ if first_leap == leap => (leap, first_range + range),
                _ => return None,
            });
        }
    }
    // No pattern leads back to its own start.
    let comes_back = joined.iter().any(|&(leap, _)| leap == Offset(0, 0));
    (!comes_back && joined.len() <= MOST_LOOSE_LEAPS).then_some(joined)
}

/// The pattern that leads back from each cell that `pattern` leads to.
fn reversed(pattern: &Pattern) -> Rc<Pattern> {
    let lines = pattern
        .iter()
        .map(|&(leap, range)| (leap.reversed(), range));
    Rc::new(lines.collect())
}

impl Builder<'_> {
    /// The values of `from` for which `cells` has one of `wanted`, if set operations alone can work
    /// that out. Each operation in `cells` is undone on `wanted`, from the outermost inwards.
    pub fn origins(&self, from: Var, cells: &Node, wanted: &Node) -> Option<Node> {
        if !self.optimised || !cells.effects.is_pure() || wanted.size > LARGEST_FOLLOWED_SET {
            return None;
        }
        if cells.is_empty_set() {
            return Some(empty_set());
        }

        let is_invariant = |node: &Node| !node.mentions(from);
        match (&cells.kind, &cells.children[..]) {
            (NodeKind::Singleton, [cell]) if *cell == var(from) => Some(wanted.clone()),
            (NodeKind::Reach(pattern), [start, seat])
                if is_invariant(seat) && self.is_reversible(pattern) =>
            {
                let wanted_starts = self.op(NodeKind::Reach(reversed(pattern)), [wanted, seat]);
                self.origins(from, start, &wanted_starts)
            }
            // A mask on the cells that are reached is as good as a mask on those that are wanted.
            (NodeKind::Intersection | NodeKind::Difference, [inner, mask])
                if is_invariant(mask) =>
            {
                let masked = self.op(cells.kind.clone(), [wanted, mask]);
                self.origins(from, inner, &masked)
            }
            (NodeKind::Intersection, [mask, inner]) if is_invariant(mask) => {
                self.origins(from, inner, &self.intersection(wanted, mask))
            }
            (NodeKind::Union, [left, right]) => {
                let left_origins = self.origins(from, left, wanted)?;
                let right_origins = self.origins(from, right, wanted)?;
                Some(self.union(&left_origins, &right_origins))
            }
            (NodeKind::If, [condition, then, otherwise]) if otherwise.is_empty_set() => {
                let origins = self.origins(from, then, wanted)?;
                self.filter_by_sets(from, &origins, condition)
            }
            _ => None,
        }
    }
}
