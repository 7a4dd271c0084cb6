//! The clauses `names`, `columns` and `rows`, which give cells their customary names.

use std::collections::HashMap;

use super::{DrawnSquare, clauses};
use crate::model::{Board, CellNames, Problem, Span, counted};
use crate::syntax::{BoardClauseKind, BoardDecl, Name};
use crate::types::checker::Checked;

/// Names every cell. `squares` are in the order in which they are written.
pub fn name_cells(
    board: &Board,
    syntax: &BoardDecl,
    squares: &[DrawnSquare],
) -> Checked<CellNames> {
    let names = labels(syntax, BoardClauseKind::Names)?;
    let columns = labels(syntax, BoardClauseKind::Columns)?;
    let rows = labels(syntax, BoardClauseKind::Rows)?;
    let axis_label = columns.first().or(rows.first());

    if let Some(name) = names.first() {
        if let Some(label) = axis_label {
            let problem = Problem::at(label.span, "this board's cells already have names")
                .also(name.span, "they are named here")
                .hint("keep either `names`, or `columns` and `rows`");
            return Err(problem.into());
        }
        return own_names(board, &names, squares);
    }

    let columns = axis(&columns, CellNames::usual_columns(board), "column")?;
    let rows = axis(&rows, CellNames::usual_rows(board), "row")?;
    let names = CellNames::by_address(board, columns, rows);
    if let Some(label) = axis_label {
        refuse_run_together(&names, squares, label.span)?;
    }
    Ok(names)
}

/// The labels of every clause of one kind, each of which must be a word that no other is.
fn labels(syntax: &BoardDecl, kind: BoardClauseKind) -> Checked<Vec<&Name>> {
    let clauses = clauses(syntax, kind);
    let labels: Vec<&Name> = clauses.flat_map(|clause| &clause.labels).collect();

    // A move may be typed in any letter case.
    let mut seen: HashMap<String, Span> = HashMap::new();
    for label in &labels {
        let text = &label.text;
        if !text.chars().all(|it| it.is_alphanumeric() || it == '_') {
            let problem = Problem::at(label.span, format!("`{text}` cannot be part of a name"))
                .hint("use letters, digits and `_`, and give gaps no names");
            return Err(problem.into());
        }
        if let Some(first) = seen.insert(text.to_lowercase(), label.span) {
            let things = match kind {
                BoardClauseKind::Columns => "columns",
                BoardClauseKind::Rows => "rows",
                _ => "cells",
            };
            let problem = Problem::at(label.span, format!("two {things} have the name `{text}`"))
                .also(first, "the first one")
                .hint("choose another name");
            return Err(problem.into());
        }
    }
    Ok(labels)
}

fn own_names(board: &Board, names: &[&Name], squares: &[DrawnSquare]) -> Checked<CellNames> {
    let cells: Vec<&DrawnSquare> = squares.iter().filter(|drawn| drawn.is_cell()).collect();
    let hint = "name each cell once, from the top left along the rows";
    let counts = format!(
        "the board has {}, and {}",
        counted(cells.len(), "cell"),
        counted(names.len(), "name")
    );
    if let Some(surplus) = names.get(cells.len()) {
        let message = format!("no cell is left for `{}`: {counts}", surplus.text);
        return Err(Problem::at(surplus.span, message).hint(hint).into());
    }
    if let Some(unnamed) = cells.get(names.len()) {
        let problem = Problem::at(unnamed.span, format!("this cell has no name: {counts}"))
            .also(names[names.len() - 1].span, "the names end here");
        return Err(problem.hint(hint).into());
    }
    let named = cells.iter().zip(names);
    let named = named.map(|(cell, name)| (cell.square, name.text.clone()));
    Ok(CellNames::one_by_one(board, named))
}

/// The labels that are given for the columns or the rows, or else the usual ones.
fn axis(given: &[&Name], usual: Vec<String>, noun: &str) -> Checked<Vec<String>> {
    let Some(last) = given.last() else {
        return Ok(usual);
    };
    if given.len() != usual.len() {
        let message = format!(
            "the board has {}, but {} for them",
            counted(usual.len(), noun),
            counted(given.len(), "label")
        );
        let at_fault = given.get(usual.len()).unwrap_or(last);
        let hint = "label the columns from the left, and the rows from the bottom";
        return Err(Problem::at(at_fault.span, message).hint(hint).into());
    }
    Ok(given.iter().map(|label| label.text.clone()).collect())
}

/// Fails if two cells have one name, as they do in column 1 of row 11 and column 11 of row 1.
fn refuse_run_together(names: &CellNames, squares: &[DrawnSquare], labels: Span) -> Checked<()> {
    let mut seen: HashMap<String, Span> = HashMap::new();
    for drawn in squares {
        let name = names.of(drawn.square);
        if let Some(first) = seen.insert(name.to_lowercase(), drawn.span) {
            let problem = Problem::at(drawn.span, format!("two cells have the name `{name}`"))
                .also(first, "the first one")
                .also(labels, "by these labels")
                .hint("label the columns with letters and the rows with numbers, or the other way");
            return Err(problem.into());
        }
    }
    Ok(())
}
