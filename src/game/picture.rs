//! The board and the zones, drawn as text. Colour adds to the picture, but nothing depends on it.

use anstyle::{Ansi256Color, Color, Style};

use super::account::tally;
use super::{Game, View, Zone};
use crate::model::{Board, Cell, Item, KindId, Offset, Seat, counted, listed};

/// For each seat: a shade that reads on the board's cells, and one that reads on a terminal's own
/// background.
const SEAT_SHADES: [(u8, u8); 8] = [
    (226, 178),
    (51, 38),
    (213, 170),
    (120, 71),
    (215, 208),
    (231, 245),
    (159, 69),
    (210, 167),
];
const CELL_SHADES: [u8; 2] = [238, 241];
const LAST_MOVE_SHADE: u8 = 24;
const RED_SYMBOLS: [char; 2] = ['♥', '♦'];

fn shade(shade: u8) -> Option<Color> {
    Some(Ansi256Color(shade).into())
}

fn painted(text: &str, style: Style, colour: bool) -> String {
    if colour {
        format!("{style}{text}{style:#}")
    } else {
        text.into()
    }
}

impl Game {
    pub(crate) fn paint_seat(&self, seat: Seat, text: &str, colour: bool) -> String {
        painted(
            text,
            Style::new()
                .bold()
                .fg_color(shade(SEAT_SHADES[seat.index() % SEAT_SHADES.len()].1)),
            colour,
        )
    }

    /// Two seats are told apart by case, and more by a mark after the letter.
    fn seat_mark(&self, seat: Seat) -> Option<char> {
        let initials: Vec<_> = self
            .seats()
            .iter()
            .filter_map(|name| name.to_lowercase().chars().next())
            .collect();
        let distinct = initials
            .iter()
            .enumerate()
            .all(|(at, initial)| !initials[..at].contains(initial));
        let mark = if distinct {
            initials.get(seat.index()).copied()
        } else {
            char::from_digit(seat.index() as u32 + 1, 36)
        };
        mark.filter(|_| initials.len() > 2)
    }

    fn piece_label(&self, owner: Seat, kind: KindId) -> String {
        let letter = self.components().kinds[kind.index()].letter;
        match self.seat_mark(owner) {
            Some(mark) => format!("{letter}{mark}"),
            None if owner.index() == 1 => letter.to_lowercase().collect(),
            None => letter.into(),
        }
    }

    pub(crate) fn board_picture(&self, last_move: &[Cell], colour: bool) -> Vec<String> {
        let board = &self.components().board;
        let inner = if self.seats().len() > 2 || board.width > 26 {
            2
        } else {
            1
        };
        let square = |at: Offset| {
            let Some(cell) = board.cell(at) else {
                let is_blocked = board
                    .square(at)
                    .is_some_and(|square| board.blocked.contains(square.word()));
                return format!(" {:inner$} ", if is_blocked { "#" } else { "" });
            };
            let (piece, moved) = (self.piece_on(cell), last_move.contains(&cell));
            let label = piece.map_or(if colour { " " } else { "." }.into(), |(owner, kind)| {
                self.piece_label(owner, kind)
            });
            let (open, close) = if moved && !colour {
                ('[', ']')
            } else {
                (' ', ' ')
            };
            let ground = if moved {
                LAST_MOVE_SHADE
            } else {
                CELL_SHADES[(at.0 + at.1) as usize % 2]
            };
            let ink = piece
                .and_then(|(owner, _)| shade(SEAT_SHADES[owner.index() % SEAT_SHADES.len()].0));
            painted(
                &format!("{open}{label:inner$}{close}"),
                Style::new().bold().fg_color(ink).bg_color(shade(ground)),
                colour,
            )
        };
        let row = |y: i32| {
            format!(
                "{:>2} {}",
                y + 1,
                String::from_iter((0..board.width).map(|x| square(Offset(x, y))))
            )
        };
        let columns = String::from_iter(
            (0..board.width).map(|x| format!(" {:inner$} ", Board::column_name(x))),
        );
        (0..board.height)
            .rev()
            .map(row)
            .chain((board.width > 0).then(|| format!("   {columns}")))
            .map(|line| line.trim_end().into())
            .collect()
    }

    fn card_picture(&self, name: &str, colour: bool) -> String {
        let components = self.components();
        let faces = components
            .cards
            .iter()
            .find(|card| card.name == name)
            .map_or(&[][..], |card| &card.faces);
        let label: String = faces
            .iter()
            .map(|&(id, face)| components.face(id, face).symbol())
            .collect();
        let ink = shade(if label.contains(RED_SYMBOLS) { 160 } else { 16 });
        if colour {
            painted(
                &format!("\u{a0}{label}\u{a0}"),
                Style::new().bold().fg_color(ink).bg_color(shade(255)),
                true,
            )
        } else {
            format!("[{label}]")
        }
    }

    /// A seat's cards are sorted, as in a hand. The table's are a pile, with its top first.
    fn zone_picture(
        &self,
        zone: &crate::model::ZoneInfo,
        held: &Zone,
        colour: bool,
    ) -> Option<String> {
        let noun = if zone.holds == Item::Card {
            "card"
        } else {
            "piece"
        };
        let cards = |names: &[String]| {
            names
                .iter()
                .map(|name| self.card_picture(name, colour))
                .collect::<Vec<_>>()
                .join(" ")
        };
        let text = match held {
            Zone::Hidden(0) => return None,
            Zone::Seen(things) if things.is_empty() => return None,
            Zone::Hidden(count) => counted(*count, noun),
            Zone::Seen(pieces) if zone.holds == Item::Piece => tally(pieces).join(", "),
            Zone::Seen(names) if zone.owner.is_some() => {
                let mut names = names.clone();
                let faces = |name: &String| {
                    self.components()
                        .cards
                        .iter()
                        .find(|card| card.name == *name)
                        .map(|card| Vec::from_iter(card.faces.iter().rev().copied()))
                };
                names.sort_by_cached_key(faces);
                cards(&names)
            }
            Zone::Seen(names) if names.len() == 1 => cards(names),
            Zone::Seen(names) => format!(
                "{} on {}",
                cards(&names[names.len() - 1..]),
                counted(names.len() - 1, noun)
            ),
        };
        Some(format!("{}: {text}", zone.declared_name))
    }

    /// The board, each seat with its zones, the table's zones, and what the rules show.
    pub(crate) fn picture(&self, view: &View, colour: bool) -> String {
        let components = self.components();
        let last_move = self
            .log
            .iter()
            .skip(1)
            .rev()
            .find(|entry| !entry.cells.is_empty())
            .map_or(&[][..], |entry| &entry.cells);
        let mut lines = self.board_picture(last_move, colour);
        lines.extend((!lines.is_empty()).then(String::new));
        let zones = |owner| {
            let owned = components
                .zones
                .iter()
                .filter(move |zone| zone.owner == owner);
            owned
                .filter_map(|zone| self.zone_picture(zone, view.zones.get(&zone.name)?, colour))
                .collect::<Vec<_>>()
                .join("   ")
        };
        let playing = self
            .engine
            .set(self.build.compiled.set_of(self.build.rules.core.playing));
        let width = self
            .seats()
            .iter()
            .map(|name| name.chars().count())
            .max()
            .unwrap_or(0);
        for seat in components.seats() {
            let name = components.seat_name(seat);
            let pointer = if view.turn.as_deref() == Some(name) {
                '>'
            } else {
                ' '
            };
            let out = (!playing.contains(seat.word())).then(|| "(out)".to_string());
            let score = view.score.get(name).map(|score| format!("score: {score}"));
            let facts: Vec<_> = out
                .into_iter()
                .chain(score)
                .chain([zones(Some(seat))])
                .collect();
            lines.push(format!(
                " {pointer} {}   {}",
                self.paint_seat(seat, &format!("{name:width$}"), colour),
                facts.join("   ")
            ));
        }
        lines.extend(
            Some(zones(None))
                .filter(|table| !table.is_empty())
                .map(|table| format!("\n   {table}")),
        );
        lines.extend((!view.notices.is_empty()).then(String::new));
        lines.extend(view.notices.iter().map(|notice| format!("   {notice}")));
        lines
            .iter()
            .map(|line| format!("{}\n", line.trim_end()))
            .collect()
    }

    pub(crate) fn result(&self) -> String {
        match &self.winners()[..] {
            [] => "The game is over, with no winner.".into(),
            [winner] => format!("The game is over: {winner} has won."),
            winners => format!(
                "The game is over: {} share the win.",
                listed(winners, "and")
            ),
        }
    }
}
