//! The clause `line`, which joins points.

use super::{clauses, labelled_cell};
use crate::model::{Board, Cell, Problem, limits};
use crate::syntax::{BoardClause, BoardClauseKind, BoardDecl};
use crate::types::checker::Checked;

/// Gives the board its lines, if it has any.
pub fn join_points(board: &mut Board, syntax: &BoardDecl) -> Checked<()> {
    let mut lines = Vec::new();
    let mut links = 0;
    for clause in clauses(syntax, BoardClauseKind::Line) {
        if board.wrapping.is_some() {
            let problem = Problem::at(clause.span, "a board that has lines cannot also wrap")
                .hint("leave `wraps` out, and end a line where it starts to make it a loop");
            return Err(problem.into());
        }
        let points = points_of(board, clause)?;
        links += points.len() - 1;
        if links > limits::LINKS {
            let message = format!("these lines are over the limit of {} steps", limits::LINKS);
            return Err(Problem::at(clause.span, message).into());
        }
        lines.push(points);
    }
    if !lines.is_empty() {
        board.join_by_lines(lines);
    }
    Ok(())
}

/// The points that a line names, and those that it is drawn straight through, in order.
fn points_of(board: &Board, clause: &BoardClause) -> Checked<Vec<Cell>> {
    let first = labelled_cell(board, &clause.labels[0])?;
    let mut points = vec![first];
    let mut from = first;
    for (index, label) in clause.labels.iter().enumerate().skip(1) {
        let to = labelled_cell(board, label)?;
        if to == from {
            let message = format!("this line goes from `{}` to itself", label.text);
            return Err(Problem::at(label.span, message).hint("name it once").into());
        }
        let is_last = index + 1 == clause.labels.len();
        for point in board.along_ruler(from, to) {
            let closes_loop = is_last && point == to && to == first;
            if points.contains(&point) && !closes_loop {
                let message = format!("this line passes through `{}` twice", board.name(point));
                let hint = "start another `line` there; only a loop ends where it starts";
                return Err(Problem::at(label.span, message).hint(hint).into());
            }
            points.push(point);
        }
        from = to;
    }
    if points.len() < 2 {
        let problem = Problem::at(clause.span, "a line joins at least two points");
        return Err(problem.hint("write it as in `line a1 d1 g1`").into());
    }
    Ok(points)
}
