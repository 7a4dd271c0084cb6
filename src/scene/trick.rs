//! The seats' zones that lie in the middle of the table, each towards its seat.

use houserules::Seat;
use houserules::view::{SeatState, Thing, ZoneLook, ZoneView};
use houserules::words::spaced;
use maud::{Markup, html};

use super::arranged::arranged;
use super::cards::{card, card_back, card_in_words};
use super::pieces::{piece_icon, piece_in_words, unseen_piece_icon};
use super::{Chains, PickKey, Scene, Sweep, seat_badge};

pub fn is_central(zone: &ZoneView) -> bool {
    zone.look == Some(ZoneLook::Central) && zone.owner().is_some()
}

/// The reader is at the bottom, and play goes round by their left. A watcher sits with the first
/// seat.
pub fn trick(scene: &Scene, chains: &Chains, sweep: &Sweep) -> Markup {
    if !scene.view.zones.iter().any(is_central) {
        return html! {};
    }
    let mut seats: Vec<&SeatState> = scene.view.seats.iter().collect();
    seats.rotate_left(scene.me.map_or(0, Seat::index));
    let Some((near, others)) = seats.split_first() else {
        return html! {};
    };
    let beside = (others.len() + 2) / 4;
    let (left, others) = others.split_at(beside);
    let (far, right) = others.split_at(others.len() - beside);
    let place = |state: &SeatState| place(scene, state.seat, chains, sweep);
    html! {
        div.trick role="group" aria-label="The middle of the table" {
            div.left { @for state in left { (place(state)) } }
            div.far { @for state in far { (place(state)) } }
            div.right { @for state in right { (place(state)) } }
            div.near { (place(near)) }
        }
    }
}

fn place(scene: &Scene, seat: Seat, chains: &Chains, sweep: &Sweep) -> Markup {
    let is_theirs = |zone: &&ZoneView| is_central(zone) && zone.owner() == Some(seat);
    let has_taken = sweep.taker == Some(seat);
    html! {
        div.played.taker[has_taken] {
            div.laid {
                @for zone in scene.view.zones.iter().filter(is_theirs) {
                    (laid(scene, seat, zone, chains, sweep))
                }
            }
            span.zone-name {
                (seat_badge(&scene.outline.looks, seat))
                bdi { @if Some(seat) == scene.me { "You" } @else { (scene.name(seat)) } }
                @if has_taken { span.unseen-text { " took these" } }
            }
        }
    }
}

fn laid(scene: &Scene, seat: Seat, zone: &ZoneView, chains: &Chains, sweep: &Sweep) -> Markup {
    let swept: Vec<&Thing> = sweep.things_from(&zone.name).collect();
    let name = spaced(&zone.declared_name);
    html! {
        div data-place=(PickKey::zone(&zone.name)) role="group" aria-label={
            (scene.name(seat)) "'s " (name) @if !swept.is_empty() { ", just cleared away" }
        } {
            @if !zone.contents.is_empty() {
                (arranged(scene, zone, ZoneLook::Fanned, chains))
            } @else if swept.is_empty() {
                span.outline {}
            } @else {
                div.fanned.swept { @for thing in swept { (picture(scene, thing)) } }
            }
        }
    }
}

fn picture(scene: &Scene, thing: &Thing) -> Markup {
    let (name, words, picture) = match thing {
        Thing::Card(name) => (
            Some(name),
            card_in_words(scene.view, name),
            card(scene.view, name),
        ),
        Thing::Piece(piece) => (
            Some(&piece.kind),
            piece_in_words(scene, piece),
            piece_icon(scene, &piece.kind, piece.owner),
        ),
        Thing::UnseenPiece => (None, "A piece".into(), unseen_piece_icon()),
        _ => (None, "A card".into(), card_back()),
    };
    html! { span.thing data-thing=[name] role="img" aria-label=(words) { (picture) } }
}
