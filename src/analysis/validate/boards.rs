//! Slips in how a board is joined, and in what is stored about it.

use std::collections::HashSet;

use super::Case;
use crate::model::{Cell, Problem, Sort, Span, Type, listed};
use crate::syntax::DeclarationKind;
use crate::types::{Rules, TermKind};

impl Case<'_> {
    pub(super) fn check_board(&self) -> Vec<Problem> {
        let mut problems = self.walls_by_direction();
        problems.extend(self.loose_points());
        problems
    }

    /// A point that no line reaches is of use only to a rule that names it, as a tray is.
    fn loose_points(&self) -> Option<Problem> {
        let build = self.game.build();
        let board = &build.components().board;
        let span = self.judged_board().filter(|_| board.has_lines())?;

        let mut reached = cells_named_in(&build.rules);
        reached.extend(board.links().flatten());
        let loose = board.cells().filter(|cell| !reached.contains(cell));
        let names: Vec<String> = loose
            .map(|cell| format!("`{}`", board.name(cell)))
            .collect();
        if names.is_empty() {
            return None;
        }
        let message = format!("no line leads to {}", listed(names, "or"));
        let hint = "once a board has a `line`, only its lines join cells: add one, or draw a gap";
        Some(Problem::at(span, message).hint(hint).warning())
    }

    /// Where the board in force is declared, if that is in a file that is being judged.
    fn judged_board(&self) -> Option<Span> {
        let mut members = self.game.build().set.members.iter();
        let board = members.rfind(|it| matches!(it.declaration.kind, DeclarationKind::Board(_)))?;
        let is_judged = self.files.contains(&board.scope.file);
        is_judged.then_some(board.declaration.span)
    }

    /// One seat's `forward` can be another's `backward`, so they would read different walls.
    fn walls_by_direction(&self) -> Vec<Problem> {
        let build = self.game.build();
        let players = &build.components().players;
        if players
            .iter()
            .all(|it| it.orientation == players[0].orientation)
        {
            return Vec::new();
        }

        let mut problems = Vec::new();
        for store in &build.rules.stores {
            let has_key = |sort| store.keys.iter().any(|&(_, key)| key == sort);
            let has_sides = has_key(Sort::Direction) || store.ty == Type::Set(Sort::Direction);
            let is_shared = has_key(Sort::Cell) && !has_key(Sort::Player);
            if has_sides && is_shared && self.files.contains(&store.site.span.file) {
                let name = &store.name;
                let message = format!(
                    "`{name}` stores directions, but the seats face different ways, so each reads \
                     another side of the cell"
                );
                let hint = format!("store the cells beyond, as in `var {name}(cell): set of cell`");
                problems.push(Problem::at(store.site.span, message).hint(hint).warning());
            }
        }
        problems
    }
}

fn cells_named_in(rules: &Rules) -> HashSet<Cell> {
    let mut cells = HashSet::new();
    for line in rules.fragments() {
        for term in line.terms.iter().flat_map(|term| rules.terms_within(term)) {
            if let TermKind::Word(word) = *term.kind
                && term.ty == Type::CELL
            {
                cells.extend(Cell::from_word(word));
            }
        }
    }
    cells
}
