//! Loops over the players whose bodies forget whose go it is.

use crate::model::{Problem, Sort};
use crate::syntax::{Expression, ForClause, Statement, StatementKind};
use crate::types::Iteration;
use crate::types::checker::{Checker, names_in_block, names_in_expression};

/// The name in std/core of the one player who follows the mover.
const NEXT_PLAYER: &str = "next_player";

/// The names for all the players, of whom the next is one.
const WHOLE_TABLE: [&str; 3] = ["players", "playing", "everyone"];

impl Checker<'_> {
    /// Warns of a loop over players that does nothing with them, or that takes `next_player` to be
    /// the one after each.
    pub fn warn_of_loop(
        &mut self,
        clause: &ForClause,
        each: &Iteration,
        guard: &Option<Expression>,
        body: &[Statement],
    ) {
        if each.source.ty.sort() != Sort::Player || self.frame.scope.rule.is_none() {
            return;
        }
        let player = clause.name.text.as_str();
        if guard.is_none() && !body.is_empty() && !names_in_block(body).contains(player) {
            let message = format!("nothing in this loop is done by `{player}`, or to them");
            let hint =
                format!("name `{player}` in it; to do one thing several times, use `repeat`");
            let problem = Problem::at(clause.name.span, message).hint(hint);
            self.problems.push(problem.misreading());
        }

        // The next player is one of them, and would be passing something to themselves.
        let source = self.set.sources.text(clause.source.span);
        if guard.is_none() && WHOLE_TABLE.contains(&source) {
            for statement in body.iter().filter(|it| passes_to_next(it, player)) {
                let message = format!("`{NEXT_PLAYER}` is one player, whoever `{player}` is");
                let hint = format!("the one who sits after each is `next({player})`");
                let problem = Problem::at(statement.span, message).hint(hint);
                self.problems.push(problem.misreading());
            }
        }
    }
}

/// Whether a statement puts something of a player's in a place of the next player's.
fn passes_to_next(statement: &Statement, player: &str) -> bool {
    let StatementKind::Call(name, arguments) = &statement.kind else {
        return false;
    };
    let [things, place] = &arguments[..] else {
        return false;
    };
    name.text == "put"
        && names_in_expression(&things.value).contains(player)
        && names_in_expression(&place.value).contains(NEXT_PLAYER)
}
