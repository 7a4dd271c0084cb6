//! Pieces, and the badges of seats. Each is drawn in a box of 100 by 100.

use houserules::Seat;
use maud::{Markup, html};

use super::looks::{Looks, Picture};

/// How many emblems pieces.svg has.
const EMBLEMS: usize = 8;

/// A piece, for a picture that places it.
pub fn piece(looks: &Looks, kind: &str, letter: char, owner: Option<Seat>) -> Markup {
    let marked = if looks.needs_emblems() { owner } else { None };
    let picture = looks.picture(kind);
    html! {
        g class={ "piece " (looks.army(owner)) } {
            use href=(picture_id(picture, owner).unwrap_or("#piece-token")) {}
            @match picture {
                Picture::Standing(_) => (emblem(marked, "translate(50 81)scale(.9)")),
                Picture::Round(_) => (emblem(marked, "translate(50 50)scale(1.4)")),
                Picture::Token(_) => (corner_emblem(marked)),
                Picture::Mark => (corner_emblem(owner.filter(|seat| seat.index() > 1))),
                Picture::Letter => {
                    text.letter x="50" y="66" { (letter) }
                    (corner_emblem(marked))
                }
            }
        }
    }
}

/// The id of a picture in pieces.svg. A lettered token has none of its own.
pub fn picture_id(picture: Picture, owner: Option<Seat>) -> Option<&'static str> {
    match picture {
        Picture::Standing(id) | Picture::Round(id) | Picture::Token(id) => Some(id),
        Picture::Mark if owner.is_some_and(|seat| seat.index() % 2 == 1) => Some("#piece-ring"),
        Picture::Mark => Some("#piece-cross"),
        Picture::Letter => None,
    }
}

/// A piece that stands alone on a page. Whatever holds it says what it is.
pub fn piece_icon(looks: &Looks, kind: &str, letter: char, owner: Option<Seat>) -> Markup {
    html! {
        svg.icon viewBox="0 0 100 100" aria-hidden="true" { (piece(looks, kind, letter, owner)) }
    }
}

pub fn unseen_piece_icon() -> Markup {
    html! {
        svg.icon.army-grey viewBox="0 0 100 100" aria-hidden="true" { use href="#piece-unseen" {} }
    }
}

/// A seat's colour and emblem.
pub fn seat_badge(looks: &Looks, seat: Seat) -> Markup {
    let marked = looks.needs_emblems().then_some(seat);
    html! {
        svg class={ "badge " (looks.army(Some(seat))) } viewBox="0 0 100 100" aria-hidden="true" {
            circle.roundel cx="50" cy="50" r="46" {}
            (emblem(marked, "translate(50 50)scale(2.5)"))
        }
    }
}

fn emblem(seat: Option<Seat>, placement: &str) -> Markup {
    html! {
        @if let Some(seat) = seat {
            use.emblem href={ "#emblem-" (seat.index() % EMBLEMS) } transform=(placement) {}
        }
    }
}

fn corner_emblem(seat: Option<Seat>) -> Markup {
    html! {
        @if seat.is_some() {
            circle.roundel cx="81" cy="81" r="16" {}
            (emblem(seat, "translate(81 81)"))
        }
    }
}
