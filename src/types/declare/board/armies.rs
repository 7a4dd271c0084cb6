//! The pieces that start on the board: those in the drawing, and those of the clause `pile`.

use super::{DrawnSquare, clauses, labelled_cell};
use crate::model::{
    Cell, Components, KindId, Orientation, Place, Placement, Problem, Seat, limits,
};
use crate::syntax::{BoardClauseKind, BoardDecl};
use crate::types::checker::Checked;

/// A piece's letter in the drawing or in a `pile`.
struct DrawnPiece {
    drawn: DrawnSquare,
    kind: KindId,
    /// Whether it is meant to lie on whatever its cell holds.
    is_piled: bool,
}

/// Places the pieces. Capitals alone are one army, which every seat has as seen from its own side.
/// With small letters too, the first seat has the capitals and the second has the rest. A neutral
/// piece stands once, as it is drawn.
pub fn place_pieces(
    components: &mut Components,
    syntax: &BoardDecl,
    squares: &[DrawnSquare],
) -> Checked<()> {
    let mut letters: Vec<DrawnSquare> = squares.to_vec();
    letters.retain(DrawnSquare::has_piece);
    letters.sort_by_key(|drawn| drawn.square);
    let mut pieces = Vec::new();
    for drawn in letters {
        pieces.push(drawn_piece(components, drawn, false)?);
    }
    for drawn in piled_letters(components, syntax)? {
        pieces.push(drawn_piece(components, drawn, true)?);
    }

    let neutral_kinds: Vec<bool> = components.kinds.iter().map(|it| it.is_neutral).collect();
    let is_neutral = |piece: &DrawnPiece| neutral_kinds[piece.kind.index()];
    let is_second_army = |piece: &DrawnPiece| piece.drawn.symbol.is_lowercase();
    let mut owned = pieces.iter().filter(|piece| !is_neutral(piece));
    let has_two_armies = owned.any(is_second_army);

    // Pieces are numbered seat by seat, but a pile must be built in its own order.
    let (piled, single): (Vec<_>, Vec<_>) = pieces.iter().partition(|piece| piece.is_piled);
    let owners: Vec<Option<Seat>> = components.seats().map(Some).chain([None]).collect();
    let mut order = Vec::new();
    for &owner in &owners {
        order.extend(single.iter().map(|&piece| (piece, owner)));
    }
    for piece in piled {
        order.extend(owners.iter().map(|&owner| (piece, owner)));
    }

    for (piece, owner) in order {
        let orientation = match owner {
            None if is_neutral(piece) => Orientation::AS_DRAWN,
            Some(_) if is_neutral(piece) => continue,
            Some(seat) if !has_two_armies => components.orientation(seat.word()),
            Some(seat) if seat.index() == usize::from(is_second_army(piece)) => {
                Orientation::AS_DRAWN
            }
            Some(_) | None => continue,
        };
        place_piece(components, piece, owner, orientation)?;
    }
    Ok(())
}

/// Each letter of each `pile`, from the bottom of that pile.
fn piled_letters(components: &Components, syntax: &BoardDecl) -> Checked<Vec<DrawnSquare>> {
    let mut letters = Vec::new();
    for clause in clauses(syntax, BoardClauseKind::Pile) {
        if !syntax.has_piles {
            let problem = Problem::at(clause.span, "a cell of this board holds only one piece");
            return Err(problem.hint("write `board with piles {`").into());
        }
        let square = labelled_cell(&components.board, &clause.labels[0])?;
        if clause.labels.len() == 1 {
            let problem = Problem::at(clause.span, "this pile has no pieces")
                .hint("give their letters from the bottom, as in `pile a1 M M K`");
            return Err(problem.into());
        }
        for label in &clause.labels[1..] {
            let span = label.span;
            let symbols = label.text.chars();
            letters.extend(symbols.map(|symbol| DrawnSquare {
                symbol,
                span,
                square,
            }));
        }
        if letters.len() > limits::MEMBERS {
            let message = format!(
                "these piles are over the limit of {} pieces",
                limits::MEMBERS
            );
            return Err(Problem::at(clause.span, message).into());
        }
    }
    Ok(letters)
}

fn drawn_piece(components: &Components, drawn: DrawnSquare, is_piled: bool) -> Checked<DrawnPiece> {
    let Some(kind) = components.kind_lettered(drawn.symbol) else {
        let message = format!("no piece has the letter `{}`", drawn.symbol);
        let hint = if is_piled {
            "give a letter for each piece, from the bottom, as in `pile a1 M M K`"
        } else {
            "a board holds pieces' letters, `.` for a cell, `-` for a gap and `#` for an obstacle"
        };
        return Err(Problem::at(drawn.span, message).hint(hint).into());
    };
    Ok(DrawnPiece {
        drawn,
        kind,
        is_piled,
    })
}

/// Places one piece where it is drawn, as someone in that orientation sees the board.
fn place_piece(
    components: &mut Components,
    piece: &DrawnPiece,
    owner: Option<Seat>,
    orientation: Orientation,
) -> Checked<()> {
    let kind = piece.kind;
    let span = piece.drawn.span;
    let described = || {
        let kind_name = &components.kinds[kind.index()].name;
        format!("{}'s {kind_name}", owner_name(components, owner))
    };

    let board = &components.board;
    let Some(cell) = board.counterpart(piece.drawn.square, orientation) else {
        let message = format!("{} would stand off the board", described());
        let hint = "each seat has the army as seen from its own side, \
                    so the board must look alike from each";
        return Err(Problem::at(span, message).hint(hint).into());
    };

    if !piece.is_piled
        && let Some(occupant) = placed_on(components, cell)
    {
        let message = format!(
            "{} would stand on {}, where {} has a piece",
            described(),
            board.name(cell),
            owner_name(components, occupant.owner)
        );
        let hint = "draw one army, and give each seat its side, \
                    as in `players white, black flipped`; or draw the second army in small letters";
        return Err(Problem::at(span, message).hint(hint).into());
    }

    let place = Place::Cell(cell);
    components.kinds[kind.index()].in_play = true;
    components.placements.push(Placement { kind, owner, place });
    Ok(())
}

fn placed_on(components: &Components, cell: Cell) -> Option<&Placement> {
    let mut placements = components.placements.iter();
    placements.find(|other| other.place == Place::Cell(cell))
}

fn owner_name(components: &Components, owner: Option<Seat>) -> &str {
    owner.map_or("nobody", |seat| components.seat_name(seat))
}
