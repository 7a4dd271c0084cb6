//! The colours of the board, the cards and the seats, from a terminal's 256.

use anstyle::{Ansi256Color, Color, Style};
use houserules::Seat;
use houserules::words::{Palette, Square};

/// For each seat, a shade that reads on the board's cells.
const PIECE_SHADES: [u8; 8] = [226, 51, 213, 120, 215, 231, 159, 210];
/// For each seat, a shade that reads on a terminal's own background.
const NAME_SHADES: [u8; 8] = [178, 38, 170, 71, 208, 245, 69, 167];

/// The ground of a cell of each shade.
const CELL_SHADES: [u8; 3] = [238, 241, 244];
const LAST_MOVE: u8 = 24;
const CARD_PAPER: u8 = 255;
const RED_INK: u8 = 160;
const BLACK_INK: u8 = 16;
const RED_SYMBOLS: [char; 2] = ['♥', '♦'];

pub struct Colours;

impl Palette for Colours {
    fn square(&self, square: &Square) -> String {
        let ground = if square.is_in_last_move {
            LAST_MOVE
        } else {
            CELL_SHADES[square.shade % CELL_SHADES.len()]
        };
        let ink = square.owner.map(|owner| shade_of_seat(PIECE_SHADES, owner));
        let style = Style::new()
            .bold()
            .fg_color(ink)
            .bg_color(Some(shade(ground)));
        format!("{style} {} {style:#}", square.padded_label(' '))
    }

    /// The margins are spaces at which a line is not broken.
    fn card(&self, symbols: &str) -> String {
        let ink = if symbols.contains(RED_SYMBOLS) {
            RED_INK
        } else {
            BLACK_INK
        };
        let style = Style::new().bold().fg_color(Some(shade(ink)));
        let style = style.bg_color(Some(shade(CARD_PAPER)));
        format!("{style}\u{a0}{symbols}\u{a0}{style:#}")
    }

    fn seat(&self, seat: Seat, name: &str) -> String {
        let ink = shade_of_seat(NAME_SHADES, seat);
        let style = Style::new().bold().fg_color(Some(ink));
        format!("{style}{name}{style:#}")
    }
}

fn shade(number: u8) -> Color {
    Ansi256Color(number).into()
}

fn shade_of_seat(shades: [u8; 8], seat: Seat) -> Color {
    shade(shades[seat.index() % shades.len()])
}
