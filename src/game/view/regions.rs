//! The regions of the board, as one viewer may see them.

use crate::compile::Note;
use crate::game::{Driver, Point, RegionView, Viewer};
use crate::model::{Bits, Cell, NONE, Seat, Word};
use crate::types::Region;
use crate::vm::Label;

/// One region, worked out with one seat as `me`.
struct Part {
    seat: Seat,
    /// The step through the side of each cell that it is on, if it has a direction.
    side: Option<Point>,
    cells: Bits,
}

/// A region that is the same for every seat stands once. Any other stands for each seat.
pub fn regions(driver: &mut Driver, eyes: Viewer) -> Vec<RegionView> {
    let build = driver.build.clone();
    let board = &build.components().board;
    let entries = driver.compiled.host.regions.clone();

    let mut views = Vec::new();
    for (region, entry) in build.rules.regions.iter().zip(entries) {
        let parts = parts_of(driver, region, entry, eyes);
        for part in &parts {
            let is_like = |other: &&Part| other.side == part.side && other.cells == part.cells;
            let is_common =
                parts.iter().filter(is_like).count() == build.components().players.len();
            if is_common && part.seat.index() > 0 {
                continue;
            }
            let cells = part.cells.members().filter_map(Cell::from_word);
            views.push(RegionView {
                name: build.rules.def(region.def).name.clone(),
                look: region.look,
                owner: (!is_common).then_some(part.seat),
                side: part.side,
                cells: cells.map(|cell| board.name(cell)).collect(),
            });
        }
    }
    views
}

/// The parts that have any cells.
fn parts_of(driver: &mut Driver, region: &Region, entry: Label, eyes: Viewer) -> Vec<Part> {
    let build = driver.build.clone();
    let components = build.components();
    let tiling = components.board.tiling;

    let mut parts = Vec::new();
    for seat in components.seats() {
        for direction in build.rules.region_directions(region) {
            let cells = cells_seen(driver, entry, seat, direction, eyes);
            if cells.is_empty() {
                continue;
            }
            let side = tiling.compass().get(direction as usize).map(|&(_, step)| {
                let turned = tiling.turn(step, components.orientation(seat.word()));
                Point::of_offset(tiling, turned)
            });
            parts.push(Part { seat, side, cells });
        }
    }
    parts
}

/// There are no cells if working them out is a fault, or reads what the viewer may not see. A
/// watcher may see only what every seat may.
fn cells_seen(driver: &mut Driver, entry: Label, me: Seat, direction: Word, eyes: Viewer) -> Bits {
    let mut watchers = vec![eyes.seat().map_or(NONE, Seat::word)];
    if eyes == Viewer::Watcher && driver.build.has_secrets() {
        watchers = driver.components().seats().map(Seat::word).collect();
    }

    let mut cells = Bits::EMPTY;
    for watcher in watchers {
        let run = |driver: &mut Driver| driver.engine.enter(entry, &[watcher, direction]);
        let peeked = driver.with_scratch_heap(|driver| driver.peek(Some(me), None, run));
        if peeked.result.is_err() || peeked.has_read_secret() {
            return Bits::EMPTY;
        }
        let noted = peeked.notes.iter().rfind(|noted| noted.note == Note::Value);
        if let Some(value) = noted.and_then(|noted| noted.values.first()) {
            cells = value.set();
        }
    }
    cells
}
