//! The clauses `line` and `link`, which join points.

use std::collections::HashSet;

use super::labelled_cell;
use crate::model::{Board, Cell, Problem, limits};
use crate::syntax::{BoardClause, BoardClauseKind, BoardDecl, Name};
use crate::types::checker::Checked;

/// Gives the board its lines, if it has any.
pub fn join_points(board: &mut Board, syntax: &BoardDecl) -> Checked<()> {
    let mut lines = Vec::new();
    let mut steps = 0;
    for clause in &syntax.clauses {
        let drawn = match clause.kind {
            BoardClauseKind::Line => vec![line_of(board, clause)?],
            BoardClauseKind::Link => links_of(board, clause)?,
            _ => continue,
        };
        if board.wrapping.is_some() {
            let problem = Problem::at(clause.span, "a board that has lines cannot also wrap")
                .hint("leave `wraps` out, and end a line where it starts to make it a loop");
            return Err(problem.into());
        }
        if clause.labels.len() < 2 {
            let problem = Problem::at(clause.span, "a line joins at least two points");
            return Err(problem.hint("write it as in `line a1 d1 g1`").into());
        }
        steps += drawn.iter().map(|line| line.len() - 1).sum::<usize>();
        if steps > limits::LINKS {
            let message = format!("these lines are over the limit of {} steps", limits::LINKS);
            return Err(Problem::at(clause.span, message).into());
        }
        lines.extend(drawn);
    }
    if !lines.is_empty() {
        board.join_by_lines(lines);
    }
    Ok(())
}

/// The points that a line names, and those that it is drawn straight through, in order. It may
/// cross itself.
fn line_of(board: &Board, clause: &BoardClause) -> Checked<Vec<Cell>> {
    let mut from = labelled_cell(board, &clause.labels[0])?;
    let mut points = vec![from];
    let mut steps = HashSet::new();
    for label in &clause.labels[1..] {
        let corner = other_point(board, label, from)?;
        for to in board.along_ruler(from, corner) {
            if !steps.insert([from.min(to), from.max(to)]) {
                let [from, to] = [board.name(from), board.name(to)];
                let message = format!("this line goes between `{from}` and `{to}` twice");
                let hint = "start another `line` there";
                return Err(Problem::at(label.span, message).hint(hint).into());
            }
            points.push(to);
            from = to;
        }
    }
    Ok(points)
}

/// A line of one step from the first point that is named to each of the others.
fn links_of(board: &Board, clause: &BoardClause) -> Checked<Vec<Vec<Cell>>> {
    let from = labelled_cell(board, &clause.labels[0])?;
    let mut links = Vec::new();
    for label in &clause.labels[1..] {
        links.push(vec![from, other_point(board, label, from)?]);
    }
    Ok(links)
}

fn other_point(board: &Board, label: &Name, from: Cell) -> Checked<Cell> {
    let point = labelled_cell(board, label)?;
    if point == from {
        let message = format!("this line goes from `{}` to itself", label.text);
        return Err(Problem::at(label.span, message).hint("name it once").into());
    }
    Ok(point)
}
