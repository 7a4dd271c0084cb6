//! The board and the zones, drawn as text. Colour adds to the picture, but nothing depends on it.

use std::collections::{HashMap, HashSet};

use textwrap::core::display_width;

use super::groups::MOST_CARDS_NAMED;
use super::narrator::tally;
use super::{Narrator, Storyteller};
use crate::game::data::{
    BoardView, CardFace, CardView, CellView, PieceView, Point, SeatState, SeatView, ZoneContents,
    ZoneView,
};
use crate::model::{Seat, counted};

/// What parts the facts about a seat, and the zones of the table.
const GAP: &str = "   ";

/// One cell of the board, ready to be drawn.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Square {
    /// The letter of the piece on it, with a mark for its seat if there are more than two.
    pub label: Option<String>,
    /// The seat that the piece belongs to.
    pub owner: Option<Seat>,
    /// How many characters every label is given. A square is two wider.
    pub width: usize,
    /// Whether it is dark, where the board is chequered.
    pub is_dark: bool,
    /// Whether the last move left it or reached it.
    pub is_in_last_move: bool,
}

/// How the parts of a picture look. Each method draws in plain text unless it is replaced.
pub trait Palette {
    /// Draws one cell.
    fn square(&self, square: &Square) -> String {
        let label = square.label.as_deref().unwrap_or(".");
        let width = square.width;
        if square.is_in_last_move {
            format!("[{label:width$}]")
        } else {
            format!(" {label:width$} ")
        }
    }

    /// Draws a card, given its symbols, such as `Q♦`.
    fn card(&self, symbols: &str) -> String {
        format!("[{symbols}]")
    }

    /// Draws a seat's name.
    fn seat(&self, _seat: Seat, name: &str) -> String {
        name.into()
    }
}

/// The palette with no colour.
#[derive(Clone, Copy, Debug, Default)]
pub struct Plain;

impl Palette for Plain {}

/// The board, each seat with its zones, the table's zones, and what the rules show.
pub fn picture(view: &SeatView, narrator: &Narrator, palette: &dyn Palette) -> String {
    let seat_names: Vec<&str> = view.seats.iter().map(|seat| seat.name.as_str()).collect();
    let mut lines = board_picture(&view.board, &seat_names, &view.last_move, palette);
    if !lines.is_empty() {
        lines.push(String::new());
    }

    let painter = ZonePainter::new(view, narrator, palette);
    for seat in &view.seats {
        lines.push(painter.seat_line(seat));
    }
    let table = painter.zones_of(None);
    if !table.is_empty() {
        lines.extend([String::new(), format!("{GAP}{table}")]);
    }

    let notices = painter.notices();
    if !notices.is_empty() {
        lines.push(String::new());
    }
    lines.extend(notices);
    joined(&lines)
}

fn joined(lines: &[String]) -> String {
    let ended = |line: &String| format!("{}\n", line.trim_end());
    lines.iter().map(ended).collect()
}

/// One seat with its zones, and what the rules show.
pub fn own_picture(
    view: &SeatView,
    seat: Seat,
    narrator: &Narrator,
    palette: &dyn Palette,
) -> String {
    let painter = ZonePainter::new(view, narrator, palette);
    let state = view.seats.get(seat.index());
    let mut lines = Vec::from_iter(state.map(|state| painter.seat_line(state)));
    lines.extend(painter.notices());
    joined(&lines)
}

/// The rows of the board from the top, and then the names of its columns.
pub fn board_picture(
    board: &BoardView,
    seat_names: &[&str],
    last_move: &[String],
    palette: &dyn Palette,
) -> Vec<String> {
    if board.columns.is_empty() {
        return Vec::new();
    }
    let has_long_columns = board.columns.iter().any(|column| column.name.len() > 1);
    let painter = BoardPainter {
        cells: board
            .cells
            .iter()
            .map(|cell| (on_grid(cell.centre), cell))
            .collect(),
        blocked: board.blocked.iter().copied().map(on_grid).collect(),
        seat_marks: seat_marks(seat_names),
        last_move,
        width: if seat_names.len() > 2 || has_long_columns {
            2
        } else {
            1
        },
        palette,
    };

    let mut lines = Vec::new();
    for row in board.rows.iter().rev() {
        let mut line = format!("{:>2} ", row.name);
        for column in &board.columns {
            line += &painter.square(on_grid(Point {
                x: column.at,
                y: row.at,
            }));
        }
        lines.push(line.trim_end().into());
    }
    let mut labels = String::from(GAP);
    for column in &board.columns {
        labels += &painter.bare(&column.name);
    }
    lines.push(labels.trim_end().into());
    lines
}

/// The column and the row of a point.
fn on_grid(point: Point) -> (i32, i32) {
    (point.x.round() as i32, point.y.round() as i32)
}

/// Two seats are told apart by case, and need no marks. More are marked by their initials, or by
/// their numbers if two have the same initial.
fn seat_marks(seat_names: &[&str]) -> Vec<char> {
    if seat_names.len() <= 2 {
        return Vec::new();
    }
    let initial = |name: &&str| name.to_lowercase().chars().next();
    let initials: Vec<char> = seat_names.iter().filter_map(initial).collect();
    let distinct: HashSet<&char> = initials.iter().collect();
    if distinct.len() == seat_names.len() {
        return initials;
    }
    ('1'..='9')
        .chain('a'..='z')
        .take(seat_names.len())
        .collect()
}

struct BoardPainter<'v> {
    cells: HashMap<(i32, i32), &'v CellView>,
    blocked: HashSet<(i32, i32)>,
    seat_marks: Vec<char>,
    last_move: &'v [String],
    width: usize,
    palette: &'v dyn Palette,
}

impl BoardPainter<'_> {
    /// Some text in the room of one square.
    fn bare(&self, text: &str) -> String {
        format!(" {text:width$} ", width = self.width)
    }

    fn square(&self, (x, y): (i32, i32)) -> String {
        let Some(cell) = self.cells.get(&(x, y)) else {
            return self.bare(if self.blocked.contains(&(x, y)) {
                "#"
            } else {
                ""
            });
        };
        let piece = cell.pieces.last();
        self.palette.square(&Square {
            label: piece.map(|piece| self.label(piece)),
            owner: piece.and_then(|piece| piece.owner),
            width: self.width,
            is_dark: (x + y) % 2 == 0,
            is_in_last_move: self.last_move.contains(&cell.name),
        })
    }

    fn label(&self, piece: &PieceView) -> String {
        let seat = piece.owner.map(Seat::index);
        match seat.and_then(|seat| self.seat_marks.get(seat)) {
            Some(mark) => format!("{}{mark}", piece.letter),
            None if seat == Some(1) => piece.letter.to_lowercase().collect(),
            None => piece.letter.into(),
        }
    }
}

struct ZonePainter<'v> {
    view: &'v SeatView,
    narrator: &'v Narrator,
    cards: HashMap<&'v str, &'v CardView>,
    palette: &'v dyn Palette,
}

impl<'v> ZonePainter<'v> {
    fn new(
        view: &'v SeatView,
        narrator: &'v Narrator,
        palette: &'v dyn Palette,
    ) -> ZonePainter<'v> {
        let cards = view.cards.iter().map(|card| (card.name.as_str(), card));
        ZonePainter {
            view,
            narrator,
            cards: cards.collect(),
            palette,
        }
    }

    fn notices(&self) -> Vec<String> {
        let notices = Storyteller::with_same_names(self.narrator.clone(), self.view).notices();
        notices
            .iter()
            .map(|notice| format!("{GAP}{notice}"))
            .collect()
    }

    fn seat_line(&self, seat: &SeatState) -> String {
        let mut decisions = self.view.decisions.iter();
        let is_deciding = decisions.any(|decision| decision.seat == seat.seat);
        let pointer = if is_deciding { '>' } else { ' ' };
        let labels = self.view.seats.iter().map(|seat| self.label(seat));
        let width = labels.map(|label| display_width(&label)).max().unwrap_or(0);
        let label = self.label(seat);
        let padding = " ".repeat(width - display_width(&label));
        let name = self.palette.seat(seat.seat, &label) + &padding;

        let mut facts = Vec::new();
        if !seat.is_playing {
            facts.push("(out)".into());
        }
        if let Some(score) = seat.score {
            facts.push(format!("score: {score}"));
        }
        facts.push(self.zones_of(Some(seat.seat)));
        format!(" {pointer} {name}{GAP}{}", facts.join(GAP))
    }

    /// A player's own name comes before the seat's, which the board and the moves go by.
    fn label(&self, seat: &SeatState) -> String {
        let name = self.narrator.seat(seat.seat);
        if name == seat.name {
            return name.into();
        }
        format!("{name} ({})", seat.name)
    }

    /// The zones of a seat, or of the table, that are not empty.
    fn zones_of(&self, owner: Option<Seat>) -> String {
        let mut parts = Vec::new();
        for zone in &self.view.zones {
            if zone.owner() == owner && !zone.contents.is_empty() {
                parts.push(format!("{}: {}", zone.declared_name, self.contents(zone)));
            }
        }
        parts.join(GAP)
    }

    /// A seat's cards are sorted, as in a hand. The table's are a pile, of which the top shows.
    fn contents(&self, zone: &ZoneView) -> String {
        match &zone.contents {
            ZoneContents::UnseenCards(count) => counted(*count, "card"),
            ZoneContents::UnseenPieces(count) => counted(*count, "piece"),
            ZoneContents::Pieces(pieces) => {
                tally(pieces.iter().map(|piece| piece.kind.as_str())).join(", ")
            }
            ZoneContents::Cards(names) if zone.owner().is_some() => self.hand(names),
            // A face-down pile that is shown at the end has no top to speak of.
            ZoneContents::Cards(names)
                if zone.is_secret
                    && self.view.winners.is_some()
                    && names.len() > MOST_CARDS_NAMED =>
            {
                counted(names.len(), "card")
            }
            ZoneContents::Cards(names) if zone.is_secret && self.view.winners.is_some() => {
                self.hand(names)
            }
            ZoneContents::Cards(names) => match &names[..] {
                [] => String::new(),
                [only] => self.card(only),
                [rest @ .., top] => {
                    format!("{} on {}", self.card(top), counted(rest.len(), "card"))
                }
            },
        }
    }

    /// The last face of a card counts most, so a pack is sorted by suit and then by rank.
    fn hand(&self, names: &[String]) -> String {
        let mut names: Vec<&String> = names.iter().collect();
        names.sort_by_cached_key(|name| {
            let faces = self.faces(name).iter().rev();
            faces.map(|face| face.order).collect::<Vec<_>>()
        });
        let cards: Vec<String> = names.into_iter().map(|name| self.card(name)).collect();
        cards.join(" ")
    }

    fn card(&self, name: &str) -> String {
        let faces = self.faces(name).iter();
        let symbols: String = faces.map(|face| face.symbol.as_str()).collect();
        self.palette.card(&symbols)
    }

    fn faces(&self, name: &str) -> &[CardFace] {
        self.cards.get(name).map_or(&[], |card| &card.faces)
    }
}
