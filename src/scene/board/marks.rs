//! What the rules `show` on a cell or on a piece.

use houserules::view::{BoardLook, CellMark, NumberLook};
use maud::{Markup, html};

use super::layout::{Form, Layout, Site};
use super::shape::{CELL, MIDDLE};
use crate::scene::Scene;
use crate::scene::geometry::Spot;
use crate::scene::lettering::{fitted_size, shortened, text_width, wrapped};
use crate::scene::numbers::{Token, die, seeds, tokens};

/// Longer lines, or more of them, would be too small to read. The cell's description has it all.
const MOST_CHARACTERS: usize = 9;
const MOST_LINES: usize = 3;

/// More dice than this on one cell are too small to read, and are written as numbers.
const MOST_DICE: usize = 4;

/// The size of a tag's font beside a piece.
const TAG_SIZE: f32 = 26.0;

/// `top` is the middle of the top piece. The marks of buried pieces are buried with them.
pub fn marks(scene: &Scene, layout: &Layout, site: &Site, top: Spot) -> Markup {
    let cell = site.cell;
    let top_index = cell.pieces.len().checked_sub(1);
    let is_bare = cell.pieces.is_empty();

    let mut pictures = Vec::new();
    let mut on_cell = Vec::new();
    let mut on_piece = Vec::new();
    for mark in &cell.marks {
        if mark.piece.is_some() && mark.piece != top_index {
            continue;
        }
        match picture(scene, layout, site, mark, top) {
            Some(picture) => pictures.push(picture),
            None if mark.piece.is_some() => on_piece.push(scene.storyteller.phrase(&mark.text)),
            None => on_cell.push(scene.storyteller.phrase(&mark.text)),
        }
    }
    let on_cell = on_cell.join(" ");
    let on_piece = on_piece.join(" ");
    html! {
        @for picture in &pictures { (picture) }
        @if on_cell.is_empty() {
        } @else if is_bare && pictures.is_empty() {
            (across_cell(&on_cell))
        } @else {
            (corner_tag(&on_cell, MIDDLE, Spot::new(-1.0, 1.0)))
        }
        @if !on_piece.is_empty() { (corner_tag(&on_piece, top, Spot::new(1.0, -1.0))) }
    }
}

/// A text that has a whole cell to itself.
fn across_cell(text: &str) -> Markup {
    let lines = wrapped(text, MOST_CHARACTERS, MOST_LINES);
    let largest = (CELL * 0.7 / lines.len() as f32).min(40.0).round();
    let sizes = lines
        .iter()
        .map(|line| fitted_size(line, CELL * 0.88, largest));
    let size = sizes.fold(largest, f32::min);
    let top = MIDDLE.y - size * (lines.len() as f32 - 1.0) / 2.0;
    html! {
        @for (index, line) in lines.iter().enumerate() {
            text.mark x="50" y=(top + size * index as f32) font-size=(size) { (line) }
        }
    }
}

/// A few characters on a small plate, which can be read over anything.
pub fn tag(text: &str, middle: Spot, size: f32) -> Markup {
    let (width, height) = tag_size(text, size).rounded();
    html! {
        g.tag transform=(middle.translation()) {
            rect x=(-width / 2) y=(-height / 2) width=(width) height=(height) rx=(height / 2) {}
            text font-size=(size) { (text) }
        }
    }
}

fn tag_size(text: &str, size: f32) -> Spot {
    let height = size * 1.25;
    let width = (text_width(text) + 0.45) * size;
    Spot::new(width.max(height), height)
}

/// `corner` is the way to a corner of the box round `middle`, as 1 or -1 across and down.
fn corner_tag(text: &str, middle: Spot, corner: Spot) -> Markup {
    let text = &shortened(text, MOST_CHARACTERS);
    let size = fitted_size(text, CELL * 0.85, TAG_SIZE);
    let room = MIDDLE - tag_size(text, size) * 0.5;
    let step = Spot::new(room.x * corner.x, room.y * corner.y) * 0.92;
    tag(text, middle + step, size)
}

/// A mark as dice or as seeds, if it asks to be and has nothing in it but numbers that can be.
fn picture(
    scene: &Scene,
    layout: &Layout,
    site: &Site,
    mark: &CellMark,
    top: Spot,
) -> Option<Markup> {
    let look = mark.look?;
    let mut numbers = Vec::new();
    for token in tokens(scene, &mark.text, look) {
        match token {
            Token::Number(number) => numbers.push(number),
            Token::Words(_) => return None,
        }
    }
    let is_bare = site.cell.pieces.is_empty();
    match (look, &numbers[..]) {
        (NumberLook::Seeds, &[count]) => Some(heap(layout, site, count)),
        (NumberLook::Dice, [_, ..]) if numbers.len() <= MOST_DICE => {
            let width = if is_bare { 76.0 } else { 50.0 };
            Some(row_of_dice(&numbers, top, width))
        }
        _ => None,
    }
}

/// Seeds with their number. Beside a piece, they are a small heap in a corner.
fn heap(layout: &Layout, site: &Site, count: usize) -> Markup {
    if !site.cell.pieces.is_empty() {
        return html! {
            g transform="translate(26 74)scale(.55)" { (seeds(count, Spot::default())) }
        };
    }
    let half_span = site.span() * 0.5;
    let middle = site.ends[0] + half_span - site.origin();
    let foot = middle + Spot::new(0.0, half_span.y.abs() + CELL * 0.3);
    html! {
        g transform=(middle.translation()) { (seeds(count, half_span)) }
        @if let Some(step) = step_to_gap(layout, site) {
            @let (x, y) = (MIDDLE + step * 0.7).rounded();
            text.mark x=(x) y=(y) font-size="30" { (count) }
        } @else if count > 0 {
            (tag(&count.to_string(), foot, TAG_SIZE))
        }
    }
}

/// The step to the bare wood above or below a pit, towards the middle, if there is any.
fn step_to_gap(layout: &Layout, site: &Site) -> Option<Spot> {
    let to_middle = layout.middle().y - site.centre.y;
    if layout.look != BoardLook::Pits || site.form == Form::Store || to_middle.abs() < CELL * 0.9 {
        return None;
    }
    let inwards = Spot::new(0.0, to_middle.signum());
    let side = layout.shape.side_towards(inwards)?;
    site.neighbours[side].is_none().then_some(inwards * CELL)
}

fn row_of_dice(numbers: &[usize], middle: Spot, width: f32) -> Markup {
    let count = numbers.len() as f32;
    let size = width / count.sqrt().ceil();
    let per_row = (width / size).round() as usize;
    let rows = numbers.len().div_ceil(per_row) as f32;
    let first = middle - Spot::new(width, rows * size) * 0.5;
    html! {
        @for (index, &pips) in numbers.iter().enumerate() {
            @let step = Spot::new((index % per_row) as f32, (index / per_row) as f32) * size;
            @let placement = format!("{}scale({})", (first + step).translation(), size / CELL);
            g transform=(placement) { (die(pips)) }
        }
    }
}
