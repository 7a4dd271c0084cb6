//! Reads the board: its cells, their names, the lines that join them, and the starting pieces.
//!
//! A row such as `- R . # .` has a gap, a Rook, an empty cell, an obstacle and another empty cell.

mod armies;
mod grid;
mod honeycomb;
mod labels;
mod lines;

use crate::model::{
    Bits, Board, BoardFrame, BoardLook, Cell, Offset, Problem, Span, Tiling, Wrapping, Wraps,
    did_you_mean, limits,
};
use crate::syntax::{BoardClause, BoardClauseKind, BoardDecl, DeclarationKind, DrawnSymbol, Name};
use crate::types::checker::{Checked, Checker};

const EMPTY_CELL: char = '.';
const GAP: char = '-';
const OBSTACLE: char = '#';

/// One character of the drawing, with the square that it stands for.
#[derive(Clone, Copy)]
struct DrawnSquare {
    symbol: char,
    span: Span,
    square: Cell,
}

impl DrawnSquare {
    fn is_cell(&self) -> bool {
        is_cell(self.symbol)
    }

    fn is_obstacle(&self) -> bool {
        self.symbol == OBSTACLE
    }

    fn has_piece(&self) -> bool {
        self.is_cell() && self.symbol != EMPTY_CELL
    }
}

fn is_cell(symbol: char) -> bool {
    symbol != GAP && symbol != OBSTACLE
}

impl Checker<'_> {
    /// Adds the board and its pieces to the components, if the game has a board.
    pub(super) fn lay_board(&mut self) -> Checked<()> {
        let standing = self.sole_declaration("board", |kind| match kind {
            DeclarationKind::Board(board) => Some(board),
            _ => None,
        })?;
        let Some(declared) = standing else {
            return self.face_board(Tiling::Squares);
        };
        let syntax = declared.syntax;
        let span = declared.member.declaration.span;
        self.face_board(syntax.tiling)?;

        let (mut board, squares) = read_drawing(syntax, span)?;
        board.has_piles = syntax.has_piles;
        board.names = labels::name_cells(&board, syntax, &squares)?.into();
        lines::join_points(&mut board, syntax)?;

        self.components.board = board;
        self.components.board_look = self.newest_board_look();
        armies::place_pieces(&mut self.components, syntax, &squares)
    }

    /// A board that does not say how it looks has the look of the one that it replaces.
    fn newest_board_look(&self) -> Option<BoardLook> {
        let mut newest_first = self.set.members.iter().rev();
        newest_first.find_map(|member| match &member.declaration.kind {
            DeclarationKind::Board(board) => board.look,
            _ => None,
        })
    }
}

/// The board's shape, and the squares of its drawing in the order in which they are written.
fn read_drawing(syntax: &BoardDecl, span: Span) -> Checked<(Board, Vec<DrawnSquare>)> {
    let rows = &syntax.rows;
    if rows.is_empty() {
        let problem = Problem::at(span, "this board has no cells")
            .hint("draw each row on a line, with `.` for a cell");
        return Err(problem.into());
    }
    let wraps = syntax.wraps != Wraps::default();
    if syntax.tiling == Tiling::Squares || wraps {
        grid::check_lengths(rows, syntax.tiling)?;
    }
    let (starts, spacing) = match syntax.tiling {
        Tiling::Squares => (grid::row_starts(rows), 1),
        Tiling::HexRows | Tiling::HexColumns => (honeycomb::row_starts(rows)?, honeycomb::SPACING),
    };

    let mut positions = Vec::new();
    for (row, start) in rows.iter().zip(&starts) {
        let places = 0..row.len() as i32;
        positions.extend(places.map(|place| start.plus(Offset(place * spacing, 0))));
    }
    let frame = BoardFrame::around(syntax.tiling, &positions);
    refuse_oversized_board(rows, frame, span)?;

    let mut squares = Vec::new();
    for (drawn, &position) in rows.iter().flatten().zip(&positions) {
        squares.extend(frame.square(position).map(|square| DrawnSquare {
            symbol: drawn.symbol,
            span: drawn.span,
            square,
        }));
    }
    let mut board = Board::of_gaps(syntax.tiling, frame, &positions);
    board.cells = set_of_squares(&squares, DrawnSquare::is_cell);
    board.blocked = set_of_squares(&squares, DrawnSquare::is_obstacle);
    if wraps {
        let from_nearest: Vec<Offset> = starts.into_iter().rev().collect();
        let row_width = rows[0].len() as i32 * spacing;
        board.wrapping = Some(Wrapping::new(syntax.wraps, &from_nearest, row_width));
    }
    Ok((board, squares))
}

fn refuse_oversized_board(rows: &[Vec<DrawnSymbol>], frame: BoardFrame, span: Span) -> Checked<()> {
    let cells = rows.iter().flatten().filter(|drawn| is_cell(drawn.symbol));
    if cells.count() > limits::CELLS || frame.square_count() > limits::MEMBERS {
        let message = format!(
            "this board is over the limit of {} cells, or {} squares with its gaps",
            limits::CELLS,
            limits::MEMBERS
        );
        return Err(Problem::at(span, message).into());
    }
    Ok(())
}

fn set_of_squares(squares: &[DrawnSquare], is_wanted: fn(&DrawnSquare) -> bool) -> Bits {
    let wanted = squares.iter().filter(|square| is_wanted(square));
    Bits::of(wanted.map(|drawn| drawn.square.word()))
}

fn span_of_row(row: &[DrawnSymbol]) -> Span {
    row[0].span.to(row[row.len() - 1].span)
}

fn clauses(syntax: &BoardDecl, kind: BoardClauseKind) -> impl Iterator<Item = &BoardClause> {
    let clauses = syntax.clauses.iter();
    clauses.filter(move |clause| clause.kind == kind)
}

/// The cell that a label in a clause names.
fn labelled_cell(board: &Board, label: &Name) -> Checked<Cell> {
    let text = &label.text;
    if let Some(cell) = board.cell_named(text) {
        return Ok(cell);
    }
    if board.has_gap_named(text) {
        let problem = Problem::at(label.span, format!("`{text}` is a gap in this board"))
            .hint("name one of its cells, or draw this one with `.`");
        return Err(problem.into());
    }

    let names: Vec<String> = board.cells().map(|cell| board.name(cell)).collect();
    let mut problem = Problem::at(label.span, format!("this board has no cell `{text}`"));
    if let [first, .., last] = &names[..] {
        problem = problem.hint(format!("its cells run from `{first}` to `{last}`"));
    }
    if text.contains(GAP) {
        problem = problem.hint("put spaces between the cells, as in `line a1 d1 g1`");
    } else if board.has_own_names() {
        problem = problem.maybe_hint(did_you_mean(text, names.iter().map(String::as_str)));
    }
    Err(problem.into())
}
