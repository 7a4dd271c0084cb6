//! The labels from which the name of any cell can be worked out.

use std::collections::BTreeMap;

use houserules::view::{BoardLook, CellView, Tiling};
use maud::{Markup, html};

use super::layout::{Form, Layout, Site};
use super::rim::Rim;
use super::shape::CELL;
use crate::scene::geometry::Spot;
use crate::scene::lettering::fitted_size;

/// A label inside a cell is no larger than this, to leave room for the piece.
const LARGEST_INSIDE: f32 = 24.0;

/// A larger label beside a hexagon would crowd the next line's, unless a band keeps them apart.
const LARGEST_BY_HEXAGON: f32 = 32.0;

pub struct Label {
    text: String,
    /// Where its middle is.
    pub spot: Spot,
    size: f32,
}

pub fn labels(layout: &Layout, rim: &Rim) -> Vec<Label> {
    if layout.board.columns.is_empty() {
        let name = |site| own_name(layout, rim, site);
        layout.sites.iter().flat_map(name).collect()
    } else if layout.shape.is_hexagon() {
        round_hexagons(layout, rim)
    } else {
        round_squares(layout, rim)
    }
}

pub fn draw_labels(layout: &Layout, labels: &[Label]) -> Markup {
    let has_own_names = layout.board.columns.is_empty();
    let is_off_board = layout.is_tiled() && layout.shape.is_hexagon() && !has_own_names;
    html! {
        g.labels.off-board[is_off_board].on-frame[layout.look == BoardLook::Spikes]
            aria-hidden="true"
        {
            @for label in labels {
                @let (x, y) = label.spot.rounded();
                text x=(x) y=(y) font-size=(label.size.round()) { (label.text) }
            }
        }
    }
}

/// Labels along the bottom and the left. Among tiles they stand inside the outermost cells, to
/// leave a phone's whole width for the board.
fn round_squares(layout: &Layout, rim: &Rim) -> Vec<Label> {
    let is_sideways = layout.shape.sides[0].x.abs() < 0.5;
    let mut lowest: BTreeMap<i32, (Spot, &String)> = BTreeMap::new();
    let mut leftmost: BTreeMap<i32, (Spot, &String)> = BTreeMap::new();
    for site in &layout.sites {
        let column = layout.board.columns.get(site.cell.column);
        let row = layout.board.rows.get(site.cell.row);
        let (Some(mut below), Some(mut beside)) = (column, row) else {
            continue;
        };
        if is_sideways {
            (below, beside) = (beside, below);
        }
        let centre = site.centre;
        let (x, y) = centre.rounded();
        if lowest.get(&x).is_none_or(|(known, _)| centre.y > known.y) {
            lowest.insert(x, (centre, below));
        }
        if leftmost.get(&y).is_none_or(|(known, _)| centre.x < known.x) {
            leftmost.insert(y, (centre, beside));
        }
    }

    let mut labels = Vec::new();
    for (centre, text) in lowest.into_values() {
        let outside = Spot::new(centre.x, rim.cells.most.y + rim.label_distance());
        labels.push(square_label(layout, rim, text, [centre, outside], 1.0));
    }
    for (centre, text) in leftmost.into_values() {
        let outside = Spot::new(rim.cells.least.x - rim.label_distance(), centre.y);
        labels.push(square_label(layout, rim, text, [centre, outside], -1.0));
    }
    labels
}

/// `corner` is 1 for the bottom right of a tile, and -1 for its top left.
fn square_label(layout: &Layout, rim: &Rim, text: &str, places: [Spot; 2], corner: f32) -> Label {
    let [centre, outside] = places;
    if !layout.is_tiled() {
        return Label::new(text, outside, rim.label_size);
    }
    let size = fitted_size(text, CELL * 0.9, rim.label_size.min(LARGEST_INSIDE));
    Label::new(text, centre + to_corner(text, size) * corner, size)
}

/// The step from the centre of a square to the middle of a text in its bottom right corner.
fn to_corner(text: &str, size: f32) -> Spot {
    const PADDING: f32 = 4.0;
    let half_width = text.chars().count() as f32 * size * 0.3;
    let to_side = CELL / 2.0 - PADDING;
    Spot::new(to_side - half_width, to_side - size / 2.0)
}

/// Hexagons lie in straight lines one way. If they do the other way too, as in a rhombus, each line
/// has its label. Otherwise each straight line has the names of the cells at its ends.
fn round_hexagons(layout: &Layout, rim: &Rim) -> Vec<Label> {
    let board = layout.board;
    let rows = lines(layout, |cell| (cell.row, cell.column));
    let columns = lines(layout, |cell| (cell.column, cell.row));
    let size = rim.label_size.min(LARGEST_BY_HEXAGON + rim.trim / 2.0);
    let distance = CELL / 2.0 + rim.trim + size * 0.9;
    let label = |text: &str, site: &Site, outwards: Spot| {
        Label::new(text, site.centre + outwards * distance, size)
    };

    let mut labels = Vec::new();
    if let (Some(along_rows), Some(along_columns)) = (direction(&rows), direction(&columns)) {
        let sets = [
            (&rows, &board.rows, along_rows),
            (&columns, &board.columns, along_columns),
        ];
        for (lines, texts, along) in sets {
            for (&number, line) in lines {
                if let (Some(text), Some(first)) = (texts.get(number), line.first()) {
                    labels.push(label(text, first, -along));
                }
            }
        }
        return labels;
    }

    let (straight, along) = match board.tiling {
        Tiling::HexColumns => (columns, Spot::new(0.0, -1.0)),
        _ => (rows, Spot::new(1.0, 0.0)),
    };
    let along = layout.facing.turn(along);
    for line in straight.values() {
        if let [first, ..] = line[..] {
            labels.push(label(&first.cell.name, first, -along));
        }
        if let [_, .., last] = line[..] {
            labels.push(label(&last.cell.name, last, along));
        }
    }
    labels
}

type Lines<'l> = BTreeMap<usize, Vec<&'l Site<'l>>>;

/// `address` gives the number of a cell's line, and its place in that line.
fn lines<'l>(layout: &'l Layout, address: fn(&CellView) -> (usize, usize)) -> Lines<'l> {
    let mut sites = Vec::from_iter(&layout.sites);
    sites.sort_by_key(|site| address(site.cell));
    let mut lines = Lines::new();
    for site in sites {
        let (line, _) = address(site.cell);
        lines.entry(line).or_default().push(site);
    }
    lines
}

/// The way that all the lines run, if they are straight and go through the sides of cells.
fn direction(lines: &Lines) -> Option<Spot> {
    let pairs = lines.values().flat_map(|line| line.windows(2));
    let mut steps = pairs.map(|pair| pair[1].centre - pair[0].centre);
    let first = steps.next()?;
    let is_straight = steps.all(|step| (step - first).length() < 1.0);
    is_straight.then(|| first.unit())
}

/// A cell's own name, with a label for each word where it has to be narrow.
fn own_name(layout: &Layout, rim: &Rim, site: &Site) -> Vec<Label> {
    let name = &site.cell.name;
    let size = fitted_size(name, CELL * 0.95, rim.label_size);
    let beyond = CELL / 2.0 + rim.label_distance();
    let spot = match site.form {
        Form::Trough => return words_in_trough(site),
        Form::Spike => site.centre - site.span().unit() * beyond,
        Form::Store => {
            let [start, end] = site.ends;
            Spot::new(site.centre.x, start.y.max(end.y) + beyond)
        }
        Form::Ordinary if layout.is_tiled() => {
            let size = size.min(LARGEST_INSIDE);
            let mut step = -to_corner(name, size);
            if layout.shape.is_hexagon() {
                step = Spot::new(0.0, step.y + size / 3.0);
            }
            return vec![Label::new(name, site.centre + step, size)];
        }
        Form::Ordinary if layout.look == BoardLook::Pits => {
            let is_far = site.centre.y < layout.middle().y;
            site.centre + Spot::new(0.0, if is_far { -beyond } else { beyond })
        }
        Form::Ordinary => site.centre + clearest_way(layout, site) * (CELL / 2.0 + size * 0.7),
    };
    vec![Label::new(name, spot, size)]
}

/// The way from a point that is furthest from its lines and its neighbours. Down wins a tie.
fn clearest_way(layout: &Layout, site: &Site) -> Spot {
    const STEP_DEGREES: usize = 15;
    let mut taken = Vec::new();
    for (&side, neighbour) in layout.shape.sides.iter().zip(&site.neighbours) {
        if neighbour.is_some() {
            taken.push(side);
        }
    }
    for &[first, second] in &layout.board.links {
        for (start, end) in [(first, second), (second, first)] {
            if start == site.cell.centre {
                taken.push((layout.place(end) - site.centre).unit());
            }
        }
    }
    // It is rounded, so that ways which are equally clear do tie.
    let crowding = |way: &Spot| {
        taken
            .iter()
            .map(|it| (it.dot(*way) * 100.0).round() as i32)
            .max()
    };
    let angles = (90..450).step_by(STEP_DEGREES);
    let ways = angles.map(|degrees| Spot::at_angle(degrees as f32));
    ways.min_by_key(crowding).unwrap_or_default()
}

fn words_in_trough(site: &Site) -> Vec<Label> {
    let words = Vec::from_iter(site.cell.name.split('_'));
    let mut spot = site.ends[1];
    spot.y -= (words.len() - 1) as f32 * LARGEST_INSIDE / 2.0;
    let mut labels = Vec::new();
    for word in words {
        let size = fitted_size(word, CELL * 0.85, LARGEST_INSIDE);
        labels.push(Label::new(word, spot, size));
        spot.y += LARGEST_INSIDE;
    }
    labels
}

impl Label {
    fn new(text: &str, spot: Spot, size: f32) -> Label {
        let text = text.replace('_', " ");
        Label { text, spot, size }
    }
}
