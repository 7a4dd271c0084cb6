//! Reads the drawing of the board: its cells, and the pieces that start on them.
//!
//! A row such as `- R . # .` has a gap, a Rook, an empty cell, an obstacle and another empty cell.

use crate::model::{
    Bits, Board, Cell, Components, KindId, Orientation, Place, Placement, Problem, Seat, Span,
    Word, counted, limits,
};
use crate::syntax::DeclarationKind;
use crate::types::checker::{Checked, Checker};

const EMPTY_CELL: char = '.';
const GAP: char = '-';
const OBSTACLE: char = '#';

/// One line of the drawing: each character, with its place in the text.
type DrawnRow = Vec<(char, Span)>;

/// One character of the drawing.
#[derive(Clone, Copy)]
struct DrawnSquare {
    symbol: char,
    span: Span,
    /// Squares are numbered from the bottom left, row by row, gaps and obstacles included.
    index: usize,
}

impl DrawnSquare {
    fn is_cell(&self) -> bool {
        self.symbol != GAP && self.symbol != OBSTACLE
    }

    fn is_obstacle(&self) -> bool {
        self.symbol == OBSTACLE
    }

    fn has_piece(&self) -> bool {
        self.is_cell() && self.symbol != EMPTY_CELL
    }
}

impl Checker<'_> {
    /// Adds the board and its pieces to the components, if the game has a board.
    pub(super) fn lay_board(&mut self) -> Checked<()> {
        let standing = self.sole_declaration("board", |kind| match kind {
            DeclarationKind::Board(rows) => Some(rows),
            _ => None,
        })?;
        let Some(board) = standing else {
            return Ok(());
        };
        let rows = board.syntax;
        let span = board.member.declaration.span;

        let width = common_width(rows, span)?;
        let mut squares = number_squares(rows);
        refuse_oversized_board(&squares, span)?;
        self.components.board = Board {
            width: width as i32,
            height: rows.len() as i32,
            cells: set_of_squares(&squares, DrawnSquare::is_cell),
            blocked: set_of_squares(&squares, DrawnSquare::is_obstacle),
        };

        squares.retain(DrawnSquare::has_piece);
        place_armies(&mut self.components, &squares)
    }
}

/// The width of the board, which every row must have.
fn common_width(rows: &[DrawnRow], span: Span) -> Checked<usize> {
    let Some(first) = rows.first() else {
        let problem = Problem::at(span, "this board has no cells")
            .hint("draw each row on a line, with `.` for a cell");
        return Err(problem.into());
    };
    let width = first.len();
    let Some(uneven) = rows.iter().find(|row| row.len() != width) else {
        return Ok(width);
    };

    let (_, start) = uneven[0];
    let (_, end) = uneven[uneven.len() - 1];
    let found = counted(uneven.len(), "square");
    let message = format!("this row has {found}, but the first has {width}");
    let hint = if has_hash_comment(first) || has_hash_comment(uneven) {
        "`#` is an obstacle, and a comment starts with `//`"
    } else {
        "mark a gap in the outline with `-`"
    };
    Err(Problem::at(start.to(end), message).hint(hint).into())
}

/// Whether a row seems to end with a comment in the style of other languages: `# like this`.
fn has_hash_comment(row: &DrawnRow) -> bool {
    row.iter()
        .skip_while(|&&(symbol, _)| symbol != OBSTACLE)
        .any(|(symbol, _)| symbol.is_lowercase())
}

fn number_squares(rows: &[DrawnRow]) -> Vec<DrawnSquare> {
    let mut squares = Vec::new();
    for row in rows.iter().rev() {
        for &(symbol, span) in row {
            squares.push(DrawnSquare {
                symbol,
                span,
                index: squares.len(),
            });
        }
    }
    squares
}

fn refuse_oversized_board(squares: &[DrawnSquare], span: Span) -> Checked<()> {
    let cell_count = squares.iter().filter(|square| square.is_cell()).count();
    if cell_count > limits::CELLS || squares.len() > limits::MEMBERS {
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
    Bits::of(wanted.map(|square| square.index as Word))
}

/// Places the drawn pieces. Capitals alone are one army, which every seat has as seen from its own
/// side. With small letters too, the first seat has the capitals and the second has the rest.
fn place_armies(components: &mut Components, drawn: &[DrawnSquare]) -> Checked<()> {
    let has_two_armies = drawn.iter().any(|square| square.symbol.is_lowercase());
    for seat in components.seats() {
        let orientation = if has_two_armies {
            Orientation::AS_DRAWN
        } else {
            components.orientation(seat.word())
        };
        for square in drawn {
            let kind = drawn_kind(components, square)?;
            let army = usize::from(square.symbol.is_lowercase());
            if !has_two_armies || army == seat.index() {
                place_piece(components, square, kind, seat, orientation)?;
            }
        }
    }
    Ok(())
}

fn drawn_kind(components: &Components, square: &DrawnSquare) -> Checked<KindId> {
    let Some(kind) = components.kind_lettered(square.symbol) else {
        let message = format!("no piece has the letter `{}`", square.symbol);
        let hint = "a board holds pieces' letters, \
                    `.` for a cell, `-` for a gap and `#` for an obstacle";
        return Err(Problem::at(square.span, message).hint(hint).into());
    };
    Ok(kind)
}

/// Places one piece where `square` is to someone who sees the board in that orientation.
fn place_piece(
    components: &mut Components,
    square: &DrawnSquare,
    kind: KindId,
    owner: Seat,
    orientation: Orientation,
) -> Checked<()> {
    let board = &components.board;
    let describe_piece = || {
        let kind_name = &components.kinds[kind.index()].name;
        format!("{}'s {kind_name}", components.seat_name(owner))
    };

    let position = board.position(Cell::new(square.index));
    let Some(cell) = board.cell_seen(position, orientation) else {
        let message = format!("{} would stand off the board", describe_piece());
        let hint = "each seat has the army as seen from its own side, \
                    so the board must look alike from each";
        return Err(Problem::at(square.span, message).hint(hint).into());
    };

    let place = Place::Cell(cell);
    let placements = &components.placements;
    if let Some(occupant) = placements.iter().find(|other| other.place == place) {
        let message = format!(
            "{} would stand on {}, where {} has a piece",
            describe_piece(),
            board.name(cell),
            components.seat_name(occupant.owner)
        );
        let hint = "draw one army, and give each seat its side, \
                    as in `players white, black flipped`; or draw the second army in small letters";
        return Err(Problem::at(square.span, message).hint(hint).into());
    }

    components.kinds[kind.index()].in_play = true;
    components.placements.push(Placement { kind, owner, place });
    Ok(())
}
