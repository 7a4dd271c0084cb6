//! Pieces, and the badges of seats. Each is drawn in a box of 100 by 100.

use houserules::Seat;
use houserules::view::PieceView;
use maud::{Markup, html};

use super::Scene;
use super::lettering::fitted_size;
use super::looks::{Looks, Picture};

/// How many emblems pieces.svg has.
const EMBLEMS: usize = 8;

/// A piece, for a picture that places it.
pub fn piece(scene: &Scene, kind: &str, owner: Option<Seat>) -> Markup {
    let looks = &scene.outline.looks;
    let marked = if looks.needs_emblems() { owner } else { None };
    let picture = looks.picture(kind);
    let text = looks.text(kind);
    let body = html! { use href=(picture_id(picture, owner)) {} };
    html! {
        g class={ "piece " (looks.army(owner)) } {
            @match (picture, text) {
                (Picture::Wedge, _) => (wedge(scene, kind, owner)),
                (Picture::Tile, _) => { (body) (tile_face(scene, kind, owner)) }
                (Picture::Letter, None) => {
                    (body)
                    (inscription(&scene.outline.letter(kind).to_string()))
                    (corner_emblem(marked))
                }
                (Picture::Letter | Picture::Round(_), Some(text)) => {
                    (body) (inscription(text)) (corner_emblem(marked))
                }
                (Picture::Round(_), None) => {
                    (body) (emblem(marked, "translate(50 50)scale(1.7)"))
                }
                (Picture::Standing(_), _) => {
                    (body) (emblem(marked, "translate(50 81)scale(.9)")) (caption(text))
                }
                (Picture::Token(_), _) => { (body) (caption(text)) (corner_emblem(marked)) }
                (Picture::Mark, _) => {
                    (body) (caption(text)) (corner_emblem(owner.filter(|seat| seat.index() > 1)))
                }
            }
        }
    }
}

/// The id of a picture in pieces.svg that is enough to show a kind, where emblems can be left out.
pub fn bare_picture(looks: &Looks, kind: &str, owner: Option<Seat>) -> Option<&'static str> {
    let picture = looks.picture(kind);
    let needs_more = matches!(picture, Picture::Letter | Picture::Wedge | Picture::Tile);
    if needs_more || looks.text(kind).is_some() {
        return None;
    }
    Some(picture_id(picture, owner))
}

pub fn picture_id(picture: Picture, owner: Option<Seat>) -> &'static str {
    match picture {
        Picture::Standing(id) | Picture::Round(id) | Picture::Token(id) => id,
        Picture::Mark if owner.is_some_and(|seat| seat.index() % 2 == 1) => "#piece-ring",
        Picture::Mark => "#piece-cross",
        Picture::Wedge => "#piece-wedge",
        Picture::Tile => "#piece-tile",
        Picture::Letter => "#piece-token",
    }
}

/// What is on a tile: its text, or else its owner's emblem.
pub fn tile_face(scene: &Scene, kind: &str, owner: Option<Seat>) -> Markup {
    let looks = &scene.outline.looks;
    let marked = if looks.needs_emblems() { owner } else { None };
    html! {
        @match looks.text(kind) {
            Some(text) => { (inscription(text)) (emblem(marked, "translate(78 78)scale(.8)")) }
            None => (emblem(marked, "translate(50 50)")),
        }
    }
}

/// A piece that stands alone on a page. Whatever holds it says what it is.
pub fn piece_icon(scene: &Scene, kind: &str, owner: Option<Seat>) -> Markup {
    html! {
        svg.icon viewBox="0 0 100 100" aria-hidden="true" { (piece(scene, kind, owner)) }
    }
}

/// "Ann's Pawn".
pub fn piece_in_words(scene: &Scene, piece: &PieceView) -> String {
    match piece.owner {
        Some(owner) => format!("{}'s {}", scene.name(owner), piece.kind),
        None if piece.is_kind_hidden => "a piece that is face down".into(),
        None => piece.kind.clone(),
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

/// A wedge points the way that its owner faces. Its letter stays upright, for whoever cannot read
/// its text. It shows its owner's colour only if the way that it points is not enough.
fn wedge(scene: &Scene, kind: &str, owner: Option<Seat>) -> Markup {
    let letter = scene.outline.letter(kind).to_string();
    let text = scene.outline.looks.text(kind);
    let degrees = owner.map_or(0, |owner| scene.bearing(owner));
    let turn = |degrees: i32, y: i32| (degrees != 0).then(|| format!("rotate({degrees} 50 {y})"));

    let seats = scene.view.seats.iter();
    let facing_alike = seats.filter(|state| scene.bearing(state.seat) == degrees);
    let marked = if facing_alike.count() > 1 {
        owner
    } else {
        None
    };
    html! {
        g.wedge transform=[turn(degrees, 50)] {
            use href=(picture_id(Picture::Wedge, owner)) {}
            @match text {
                Some(text) => {
                    text x="50" y="44" font-size=(fitted_size(text, 56.0, 44.0)) { (text) }
                    text.aid x="50" y="79" transform=[turn(-degrees, 79)] { (letter) }
                }
                None => text x="50" y="55" font-size="46" { (letter) },
            }
        }
        (corner_emblem(marked))
    }
}

/// Text on the flat face of a piece.
fn inscription(text: &str) -> Markup {
    html! { text.letter x="50" y="50" font-size=(fitted_size(text, 62.0, 46.0)) { (text) } }
}

/// Text over a picture, which needs an outline to be read.
fn caption(text: Option<&str>) -> Markup {
    html! {
        @if let Some(text) = text {
            text.letter.outlined x="50" y="52" font-size=(fitted_size(text, 66.0, 36.0)) { (text) }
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
