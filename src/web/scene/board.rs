//! The board, turned to face its viewer.

use std::collections::BTreeMap;
use std::fmt::Write;

use houserules::Seat;
use houserules::view::{CellView, DiagramCell, MovementDiagram, PieceView, Point, SeatView};
use maud::{Markup, html};

use super::pieces::{picture_id, piece};
use super::{Looks, PickKey, Scene};

/// The width of a cell, in the units of the picture.
const CELL: i32 = 100;

/// The top left corner of a cell, in the picture.
#[derive(Clone, Copy)]
struct Corner {
    x: i32,
    y: i32,
}

/// Where one viewer sees each point of the board.
struct Projection {
    forward: Point,
}

impl Projection {
    /// A watcher sits with the first seat.
    fn facing(view: &SeatView, me: Option<Seat>) -> Option<Projection> {
        let seat = view.seats.get(me.map_or(0, Seat::index))?;
        Some(Projection {
            forward: seat.forward,
        })
    }

    fn corner(&self, point: Point) -> Corner {
        let Point { x, y, .. } = self.forward;
        let rightward = point.x * y - point.y * x;
        let upward = point.x * x + point.y * y;
        Corner {
            x: (rightward * CELL as f32).round() as i32,
            y: (-upward * CELL as f32).round() as i32,
        }
    }

    fn is_sideways(&self) -> bool {
        self.forward.x.abs() > self.forward.y.abs()
    }
}

/// The board to play on. Each cell can be tapped, and says what stands on it. It has a line of its
/// own, so that it can be sent alone.
pub fn board(scene: &Scene) -> Markup {
    let view = scene.view;
    let looks = &scene.outline.looks;
    let Some(projection) = Projection::facing(view, scene.me) else {
        return html! {};
    };
    html! {
        svg.board viewBox=(view_box(view, &projection)) role="group" aria-label="The board" {
            (ground(view, looks, &projection))
            (coordinates(view, &projection))
            @for cell in &view.board.cells {
                "\n"
                @let is_last = view.last_move.contains(&cell.name);
                g.cell.last[is_last].occupied[!cell.pieces.is_empty()]
                    data-pick=(PickKey::cell(&cell.name))
                    transform=(placed(projection.corner(cell.centre)))
                    role="button"
                {
                    title { (description(scene, cell)) }
                    rect width=(CELL) height=(CELL) {}
                    circle cx="50" cy="50" r=(if cell.pieces.is_empty() { 15 } else { 47 }) {}
                    (top_piece(looks, cell))
                }
            }
            "\n"
        }
    }
}

/// The board only to look at. A gallery has dozens, so it is written as briefly as can be.
pub fn board_picture(scene: &Scene) -> Markup {
    let view = scene.view;
    let looks = &scene.outline.looks;
    let Some(projection) = Projection::facing(view, scene.me) else {
        return html! {};
    };
    let mut armies: BTreeMap<Option<Seat>, Vec<(&PieceView, Corner)>> = BTreeMap::new();
    for cell in &view.board.cells {
        if let Some(top) = cell.pieces.last() {
            let army = armies.entry(top.owner).or_default();
            army.push((top, projection.corner(cell.centre)));
        }
    }
    html! {
        svg.board viewBox=(view_box(view, &projection)) aria-hidden="true" {
            (ground(view, looks, &projection))
            @for (&owner, pieces) in &armies {
                g class=(looks.army(owner)) {
                    @for &(top, corner) in pieces {
                        @match picture_id(looks.picture(&top.kind), owner) {
                            Some(id) => use href=(id) x=(corner.x) y=(corner.y) {},
                            None => g transform=(placed(corner)) {
                                (piece(looks, &top.kind, top.letter, owner))
                            },
                        }
                    }
                }
            }
        }
    }
}

/// Where a lone piece of a seat's goes: a dot where it moves or takes, a ring where it only
/// moves, and a cross where it only takes.
pub fn diagram(looks: &Looks, diagram: &MovementDiagram, owner: Option<Seat>) -> Markup {
    let width = diagram.rows.first().map_or(0, Vec::len) as i32 * CELL;
    let height = diagram.rows.len() as i32 * CELL;
    let kind = &diagram.kind;
    html! {
        svg.diagram viewBox={ "0 0 " (width) " " (height) } aria-hidden="true" {
            @for (row, cells) in (0..).zip(&diagram.rows) {
                @for (column, &cell) in (0..).zip(cells) {
                    g transform=(placed(Corner { x: column * CELL, y: row * CELL })) {
                        @if cell != DiagramCell::Outside {
                            @let shade = if (row + column) % 2 == 0 { "light" } else { "dark" };
                            rect class=(shade) width=(CELL) height=(CELL) {}
                        }
                        @match cell {
                            DiagramCell::Piece => (piece(looks, &kind.name, kind.letter, owner)),
                            DiagramCell::Goes => circle.goes cx="50" cy="50" r="24" {},
                            DiagramCell::Moves => circle.moves cx="50" cy="50" r="20" {},
                            DiagramCell::Takes => path.takes d="M30 30l40 40m0-40-40 40" {},
                            _ => {},
                        }
                    }
                }
            }
        }
    }
}

fn placed(corner: Corner) -> String {
    format!("translate({} {})", corner.x, corner.y)
}

fn view_box(view: &SeatView, projection: &Projection) -> String {
    let centres = view.board.cells.iter().map(|cell| cell.centre);
    let points = centres.chain(view.board.blocked.iter().copied());
    let corners: Vec<Corner> = points.map(|point| projection.corner(point)).collect();
    let xs = || corners.iter().map(|corner| corner.x);
    let ys = || corners.iter().map(|corner| corner.y);

    let left = xs().min().unwrap_or(0);
    let top = ys().min().unwrap_or(0);
    let width = xs().max().unwrap_or(0) + CELL - left;
    let height = ys().max().unwrap_or(0) + CELL - top;
    format!("{left} {top} {width} {height}")
}

/// The squares, as one outline for each shade.
fn ground(view: &SeatView, looks: &Looks, projection: &Projection) -> Markup {
    let mut light = String::new();
    let mut dark = String::new();
    for cell in &view.board.cells {
        let is_even = (cell.centre.x + cell.centre.y).round() as i32 % 2 == 0;
        let outline = if is_even && looks.is_chequered {
            &mut dark
        } else {
            &mut light
        };
        let Corner { x, y } = projection.corner(cell.centre);
        // Writing to a string cannot fail.
        write!(outline, "M{x} {y}h{CELL}v{CELL}h-{CELL}z").ok();
    }
    html! {
        @if looks.is_chequered {
            path.light d=(light) {}
            path.dark d=(dark) {}
        } @else {
            path.plain d=(light) {}
        }
        @for &point in &view.board.blocked {
            g.blocked transform=(placed(projection.corner(point))) {
                rect width=(CELL) height=(CELL) {}
                circle cx="50" cy="50" r="30" {}
            }
        }
    }
}

/// The labels stand inside the outermost cells, to leave a phone's whole width for the board.
fn coordinates(view: &SeatView, projection: &Projection) -> Markup {
    let board = &view.board;
    let mut lowest: BTreeMap<i32, (Corner, &str)> = BTreeMap::new();
    let mut leftmost: BTreeMap<i32, (Corner, &str)> = BTreeMap::new();
    for cell in &board.cells {
        let column = board.columns.get(cell.column);
        let row = board.rows.get(cell.row);
        let (Some(mut below), Some(mut beside)) = (column, row) else {
            continue;
        };
        if projection.is_sideways() {
            (below, beside) = (beside, below);
        }

        let corner = projection.corner(cell.centre);
        if lowest
            .get(&corner.x)
            .is_none_or(|(known, _)| corner.y > known.y)
        {
            lowest.insert(corner.x, (corner, below));
        }
        if leftmost
            .get(&corner.y)
            .is_none_or(|(known, _)| corner.x < known.x)
        {
            leftmost.insert(corner.y, (corner, beside));
        }
    }
    // The labels of a small board must not grow with its cells.
    let size = (lowest.len() as i32 * 5 / 2).clamp(8, 26);
    html! {
        g.coordinates font-size=(size) aria-hidden="true" {
            @for (corner, name) in lowest.values() {
                text x=(corner.x + CELL - 4) y=(corner.y + CELL - 5) text-anchor="end" { (name) }
            }
            @for (corner, name) in leftmost.values() {
                text x=(corner.x + 4) y=(corner.y + size) { (name) }
            }
        }
    }
}

fn top_piece(looks: &Looks, cell: &CellView) -> Markup {
    match cell.pieces.last() {
        Some(top) => piece(looks, &top.kind, top.letter, top.owner),
        None => html! {},
    }
}

/// "e4, Ann's Pawn".
fn description(scene: &Scene, cell: &CellView) -> Markup {
    html! {
        (cell.name)
        @if let Some(top) = cell.pieces.last() {
            ", "
            @if let Some(owner) = top.owner { (scene.name(owner)) "'s " }
            (top.kind)
        }
    }
}
