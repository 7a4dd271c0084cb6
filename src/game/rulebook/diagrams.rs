//! The rulebook's pictures of how each piece moves, made by trying it on an open board.

use std::sync::Arc;

use crate::game::play::run_probe;
use crate::game::words::beside_diagram;
use crate::game::{Build, DiagramCell, Driver, Error, KindView, MovementDiagram};
use crate::model::{Bits, Board, Cell, Components, KindId, Offset, Place, Source, Tiling};
use crate::syntax::parse_expression;
use crate::types::Probe;
use crate::vm::TraceItem;

/// How far a diagram reaches from its piece.
const REACH: i32 = 3;

/// The probes that give where a lone piece moves, and where it takes.
const MOVES_PROBE: (usize, &str) = (0, "first(pieces).moves");
const ATTACKS_PROBE: (usize, &str) = (1, "first(pieces).attacks");

/// What a diagram shows. A kind that has no move has no rows.
#[derive(Default)]
struct Drawing {
    rows: Vec<Vec<DiagramCell>>,
    goes_further: bool,
}

impl Drawing {
    fn of_kind(self, components: &Components, id: KindId) -> MovementDiagram {
        MovementDiagram {
            kind: KindView::of(&components.kinds[id.index()]),
            rows: self.rows,
            goes_further: self.goes_further,
            tiling: components.board.tiling,
        }
    }
}

/// A diagram for each kind that is in play. A game with no board has none. Rules may take some other
/// piece for granted, and so meet a fault when a kind stands alone: its diagram then has no rows.
pub fn movement_diagrams(build: &Build) -> Vec<(KindId, MovementDiagram)> {
    let components = build.components();
    let Some(centre) = centre(&components.board) else {
        return Vec::new();
    };
    let mut open_board = on_open_board(build).ok();
    let mut diagrams = Vec::new();
    for (index, kind) in components.kinds.iter().enumerate() {
        if !kind.in_play {
            continue;
        }
        let id = KindId::new(index);
        let mut drawing = Drawing::default();
        if let Some(driver) = &mut open_board {
            drawing = best_diagram(driver, id, centre).unwrap_or_default();
        }
        diagrams.push((id, drawing.of_kind(components, id)));
    }
    diagrams
}

/// The diagram of one kind beside the lines that say how it moves, with a key to its marks.
pub fn piece_entry(build: &Build, name: &str) -> Option<String> {
    let components = build.components();
    let index = components.kinds.iter().position(|kind| kind.name == name)?;
    let id = KindId::new(index);
    let mut open_board = on_open_board(build).ok()?;
    let drawing = best_diagram(&mut open_board, id, centre(&components.board)?).ok()?;
    let diagram = drawing.of_kind(components, id);
    let entry = beside_diagram(&diagram, &description(build, id));
    Some(format!("{entry}\n\no moves, x takes, * does both"))
}

fn centre(board: &Board) -> Option<Cell> {
    let frame = board.frame;
    let middle = frame.square_in((frame.width - 1) / 2, (frame.height - 1) / 2)?;
    let from_middle = |&square: &Cell| {
        let leap = board.position(square).minus(board.position(middle));
        board.tiling.distance(leap)
    };
    board.squares().min_by_key(from_middle)
}

/// A kind's name, and the lines that say how it moves.
fn description(build: &Build, id: KindId) -> Vec<String> {
    let kind = &build.components().kinds[id.index()];
    let mut lines = vec![format!("{} ({})", kind.name, kind.letter)];
    for line in build.movement_lines(id) {
        match line.rule {
            Some(cause) => lines.push(format!("see also {}", cause.rule)),
            None => lines.push(line.source),
        }
    }
    lines.dedup();
    lines
}

/// A driver of the same rules on a board with no gaps, which can say where a piece goes.
fn on_open_board(build: &Build) -> Result<Driver, Error> {
    let mut set = (*build.set).clone();
    let mut recipe = build.recipe.clone();
    recipe.fills_gaps = true;
    recipe.piece_needs.room = build.components().piece_room.max(1);
    recipe.probes.clear();
    for (_, text) in [MOVES_PROBE, ATTACKS_PROBE] {
        let file = set.sources.add(Source::new("(diagram)", text));
        recipe
            .probes
            .push(Probe::Builtin(parse_expression(file, text)?));
    }
    Ok(Driver::tracing(recipe.build_from(Arc::new(set))?))
}

/// A piece that is kept to a region may have no move from the centre, and is then shown where it
/// starts.
fn best_diagram(driver: &mut Driver, kind: KindId, centre: Cell) -> Result<Drawing, Error> {
    // Along lines, no one point is like the others.
    if driver.components().board.has_lines() {
        return Ok(Drawing::default());
    }
    let drawing = diagram(driver, kind, centre)?;
    if !drawing.rows.is_empty() {
        return Ok(drawing);
    }
    let mut placements = driver.components().placements.iter();
    let home = placements.find_map(|placement| match placement.place {
        Place::Cell(cell) if placement.kind == kind => Some(cell),
        _ => None,
    });
    match home {
        Some(home) => diagram(driver, kind, home),
        None => Ok(Drawing::default()),
    }
}

/// With no move from that cell, it has no rows.
fn diagram(driver: &mut Driver, kind: KindId, centre: Cell) -> Result<Drawing, Error> {
    driver.engine.clear(0);
    driver.engine.heap_mut().clear();
    let shown = driver.engine.show_alone(kind, centre);
    shown.map_err(|fault| driver.build.fault(&fault))?;
    let moves = cells_of(driver, MOVES_PROBE.0)?;
    let attacks = cells_of(driver, ATTACKS_PROBE.0)?;

    let board = &driver.components().board;
    let reached = moves.union(attacks).members().filter_map(Cell::from_word);
    let Some(furthest) = reached.map(|cell| board.distance(cell, centre)).max() else {
        return Ok(Drawing::default());
    };
    let reach = furthest.clamp(1, REACH);
    let middle = board.position(centre);
    let within_reach = |position: Offset| board.tiling.distance(position.minus(middle)) <= reach;
    let mark = |position: Offset| match board.cell(position).filter(|_| within_reach(position)) {
        None => DiagramCell::Outside,
        Some(cell) if cell == centre => DiagramCell::Piece,
        Some(cell) => match (moves.contains(cell.word()), attacks.contains(cell.word())) {
            (true, true) => DiagramCell::Goes,
            (true, false) => DiagramCell::Moves,
            (false, true) => DiagramCell::Takes,
            (false, false) => DiagramCell::Unreached,
        },
    };

    let Offset(x, y) = middle;
    let (across, along) = match board.tiling {
        Tiling::Squares => (reach, reach),
        Tiling::HexRows => (2 * reach, reach),
        Tiling::HexColumns => (reach, 2 * reach),
    };
    let mut rows = Vec::new();
    for row in (y - along..=y + along).rev() {
        let columns = x - across..=x + across;
        let marks: Vec<_> = columns.map(|column| mark(Offset(column, row))).collect();
        if marks.iter().any(|&mark| mark != DiagramCell::Outside) {
            rows.push(marks);
        }
    }
    let goes_further = furthest > reach;
    Ok(Drawing { rows, goes_further })
}

fn cells_of(driver: &mut Driver, probe: usize) -> Result<Bits, Error> {
    let values = run_probe(driver, probe, None, None)?;
    Ok(values.last().map_or(Bits::EMPTY, TraceItem::set))
}
