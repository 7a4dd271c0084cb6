//! QR codes, for a page and for a terminal.

use std::fmt::Write;

use maud::{Markup, html};
use qrcode::render::unicode::Dense1x2;
use qrcode::{Color, EcLevel, QrCode};

/// The blank border that readers need, in modules.
const QUIET_ZONE: usize = 4;

/// A screen does not smudge, so the code can be the smallest that there is.
fn code_of(link: &str) -> Option<QrCode> {
    QrCode::with_error_correction_level(link, EcLevel::L).ok()
}

pub fn qr_picture(link: &str, label: &str) -> Markup {
    let Some(code) = code_of(link) else {
        return html! {};
    };
    let mut outline = String::new();
    for (y, row) in (QUIET_ZONE..).zip(code.to_colors().chunks(code.width())) {
        let mut x = QUIET_ZONE;
        for run in row.chunk_by(PartialEq::eq) {
            if run[0] == Color::Dark {
                // Writing to a string cannot fail.
                write!(outline, "M{x} {y}h{0}v1h-{0}z", run.len()).ok();
            }
            x += run.len();
        }
    }
    let size = code.width() + 2 * QUIET_ZONE;
    html! {
        svg.qr viewBox={ "0 0 " (size) " " (size) } role="img" aria-label=(label) {
            path d=(outline) {}
        }
    }
}

/// The code as lines of block characters, for black on white.
pub fn qr_text(link: &str) -> Option<String> {
    Some(code_of(link)?.render::<Dense1x2>().build())
}
