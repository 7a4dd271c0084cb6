//! Zones: a seat's as a hand or a tally, and the table's as piles.

use std::collections::HashSet;

use houserules::Seat;
use houserules::view::{PieceView, SeatView, Value, ZoneContents, ZoneLook, ZoneView};
use houserules::words::{capitalised, counted, spaced};
use maud::{Markup, html};

use super::arranged::{arranged, picks_under_top};
use super::cards::{card, card_back, card_in_words, suit_icon};
use super::columns::columns_of;
use super::pieces::{piece_icon, unseen_piece_icon};
use super::trick::is_central;
use super::{Chains, PickKey, Scene, meaning_of};

/// How many cards of a pile show. Tapping it shows the rest.
const CARDS_SHOWING: usize = 5;

/// Up to this many zones of one name each have a place on the table, even while they are empty.
const FEW_PILES: usize = 8;

/// A seat's zones that hold anything, but for those in the middle of the table.
pub fn seat_zones(scene: &Scene, seat: Seat, chains: &Chains) -> Markup {
    let is_drawn = |zone: &&ZoneView| {
        zone.owner() == Some(seat) && !zone.contents.is_empty() && !is_central(zone)
    };
    let mut zones: Vec<&ZoneView> = scene.view.zones.iter().filter(is_drawn).collect();
    // Cards come first, since a long tally may be cut short.
    zones.sort_by_key(|zone| matches!(zone.contents, ZoneContents::Pieces(_)));
    html! {
        @for zone in zones {
            // Another seat's things are drawn small, and a tap shows them large.
            @let key = PickKey::zone(&zone.name);
            div.zone data-place=(key) data-pick=[(Some(seat) != scene.me).then_some(&key)]
                role="group"
                aria-label={ (scene.name(seat)) "'s " (spaced(&zone.declared_name)) }
            {
                span.zone-name aria-hidden="true" { (label(scene, zone)) }
                @match &zone.contents {
                    _ if let Some(look) = zone.look => (arranged(scene, zone, look, chains)),
                    ZoneContents::Cards(names) => (hand(scene, zone, names, chains)),
                    ZoneContents::Pieces(pieces) => (tally(scene, zone, pieces)),
                    unseen => (unseen_things(unseen)),
                }
            }
        }
    }
}

/// The zones that are no seat's, and are in no column.
pub fn table_zones(scene: &Scene, chains: &Chains) -> Markup {
    let columns = columns_of(scene.view);
    let in_columns = columns.iter().flat_map(|column| &column.zones);
    let in_columns: HashSet<&str> = in_columns.map(|zone| zone.name.as_str()).collect();
    let is_drawn = |zone: &&ZoneView| {
        let is_picked = chains.picks(&PickKey::zone(&zone.name));
        let is_pile = zone.owner().is_none() && !in_columns.contains(&*zone.name);
        is_pile && (is_picked || !zone.contents.is_empty() || keeps_its_place(scene, zone))
    };
    let zones: Vec<&ZoneView> = scene.view.zones.iter().filter(is_drawn).collect();
    html! {
        @if !zones.is_empty() {
            div.piles { @for zone in zones { (pile(scene, zone, chains)) } }
        }
    }
}

/// Whether a zone is drawn while it is empty. One with a key is only among few, away from a board.
/// One that is secret is mostly a pack that has been dealt out, and is only over columns.
pub fn keeps_its_place(scene: &Scene, zone: &ZoneView) -> bool {
    if zone.key.is_none() {
        return !zone.is_secret || !columns_of(scene.view).is_empty();
    }
    if scene.has_board() || !matches!(zone.key, Some(Value::Named(_))) {
        return false;
    }
    let zones = scene.view.zones.iter();
    let mut namesakes = zones.filter(|other| other.declared_name == zone.declared_name);
    namesakes.nth(FEW_PILES).is_none()
}

/// All that a zone holds, with its name, if the viewer sees into it.
pub fn open_pile(scene: &Scene, name: &str) -> Option<(String, Markup)> {
    let zone = scene.view.zone(name)?;
    let things = match &zone.contents {
        ZoneContents::Cards(names) => html! {
            p {
                (capitalised(&counted(names.len(), "card"))) @if names.len() > 1 { ", from the top" } "."
            }
            div.spread {
                @for name in names.iter().rev() {
                    span role="img" aria-label=(card_in_words(scene.view, name)) {
                        (card(scene.view, name))
                    }
                }
            }
            @if let [only] = &names[..] {
                p { (meaning_of(scene, &Value::Card(only.clone())).unwrap_or_default()) }
            }
        },
        ZoneContents::Pieces(pieces) => html! {
            p { (capitalised(&counted(pieces.len(), "piece"))) "." }
            (tally(scene, zone, pieces))
        },
        _ => return None,
    };
    let mut title = label(scene, zone);
    if let Some(owner) = zone.owner() {
        title = format!("{}: {title}", scene.name(owner));
    }
    Some((title, things))
}

fn label(scene: &Scene, zone: &ZoneView) -> String {
    let name = capitalised(&spaced(&zone.declared_name));
    match &zone.key {
        None | Some(Value::Seat(_) | Value::Absent) => name,
        Some(key) => format!("{name} {}", scene.storyteller.value(key)),
    }
}

/// A pile is spread out where a card under its top can be picked.
fn pile(scene: &Scene, zone: &ZoneView, chains: &Chains) -> Markup {
    let key = PickKey::zone(&zone.name);
    let count = zone.contents.len();
    let caption = html! { span.words { (label(scene, zone)) " · " } b { (count) } };
    let is_picked = |name: &String| chains.picks_card_away_from_hand(name);
    let has_picks =
        matches!(&zone.contents, ZoneContents::Cards(names) if names.iter().any(is_picked));
    let is_open = matches!(zone.look, Some(ZoneLook::Fanned | ZoneLook::Spread)) && count > 0;
    let is_spread = has_picks || is_open;
    let is_holder = is_spread && chains.picks(&key);
    let mut look = zone.look;
    if look.is_none() && !picks_under_top(zone, chains) {
        look = Some(ZoneLook::Piled);
    }
    html! {
        div.pile.holder[is_holder].keyed[zone.key.is_some()] data-place=(key)
            data-pick=[is_holder.then_some(&key)]
        {
            @match &zone.contents {
                _ if is_spread && let Some(look) = look => {
                    (arranged(scene, zone, look, chains))
                }
                ZoneContents::Cards(names) if is_spread => {
                    div.spread { @for name in names { (tappable_card(scene.view, name)) } }
                }
                contents => {
                    button.stack type="button" data-pick=(key)
                        aria-label=(pile_in_words(scene, zone)) {
                        (stack(scene, zone, contents))
                    }
                }
            }
            @if is_holder {
                button.heading.zone-name type="button" data-pick=(key)
                    aria-label=(pile_in_words(scene, zone)) { (caption) }
            } @else {
                span.zone-name aria-hidden="true" { (caption) }
            }
        }
    }
}

fn stack(scene: &Scene, zone: &ZoneView, contents: &ZoneContents) -> Markup {
    let is_piled = zone.look == Some(ZoneLook::Piled);
    let showing = if is_piled { 1 } else { CARDS_SHOWING };
    html! {
        @match contents {
            _ if contents.is_empty() => span.outline {
                @if let Some(Value::Named(key)) = &zone.key { (suit_icon(key)) }
            },
            ZoneContents::Cards(names) => {
                @for name in &names[names.len().saturating_sub(showing)..] {
                    span data-thing=(name) { (card(scene.view, name)) }
                }
            }
            ZoneContents::Pieces(pieces) if is_piled && let Some(top) = pieces.last() => {
                span.tally { (like_pieces(scene, zone, top, 1)) }
            }
            ZoneContents::Pieces(pieces) => (tally(scene, zone, pieces)),
            ZoneContents::UnseenPieces(_) => (unseen_piece_icon()),
            _ => span.face-down { (card_back()) },
        }
    }
}

fn pile_in_words(scene: &Scene, zone: &ZoneView) -> String {
    let name = label(scene, zone);
    let count = zone.contents.len();
    match &zone.contents {
        ZoneContents::Cards(names) if let Some(top) = names.last() => {
            let top = card_in_words(scene.view, top);
            format!("{name}: {}, with the {top} on top", counted(count, "card"))
        }
        ZoneContents::Pieces(pieces) => {
            let kinds: Vec<&str> = pieces.iter().map(|piece| piece.kind.as_str()).collect();
            format!("{name}: {count} {}", kinds.join(", "))
        }
        _ => format!("{name}: {count}"),
    }
}

/// The last face of a card counts most, so a hand is sorted by suit and then by rank.
fn hand(scene: &Scene, zone: &ZoneView, names: &[String], chains: &Chains) -> Markup {
    let mut names: Vec<&String> = names.iter().collect();
    names.sort_by_cached_key(|name| {
        let faces = scene.view.card(name).map(|card| card.faces.iter().rev());
        Vec::from_iter(faces.into_iter().flatten().map(|face| face.order))
    });
    if zone.owner() != scene.me {
        return html! {
            div.hand { @for name in names { (card_in_zone(scene, zone, name, chains)) } }
        };
    }
    let rank = |name: &str| Some(scene.view.card(name)?.faces.first()?.order);
    html! {
        div.hand {
            @for (index, name) in names.iter().enumerate() {
                button.thing type="button" data-pick=(PickKey::card(name)) data-thing=(name)
                    data-by-suit=(index) data-by-rank=(rank(name).unwrap_or(0))
                    aria-label=(card_in_words(scene.view, name))
                {
                    (card(scene.view, name))
                }
            }
        }
    }
}

/// Whether the viewer holds so many cards with suits that their order matters.
pub fn has_hand_to_sort(scene: &Scene) -> bool {
    const FEWEST_TO_SORT: usize = 6;
    let has_suit = |name: &String| scene.view.card(name).is_some_and(|it| it.faces.len() > 1);
    let is_hand = |zone: &&ZoneView| zone.owner() == scene.me && zone.look.is_none();
    let mut hands = scene.view.zones.iter().filter(is_hand);
    hands.any(|zone| match &zone.contents {
        ZoneContents::Cards(names) => names.len() >= FEWEST_TO_SORT && names.iter().any(has_suit),
        _ => false,
    })
}

/// A twin of a card in the viewer's own hand must not stand for it, and so cannot be tapped.
pub fn card_in_zone(scene: &Scene, zone: &ZoneView, name: &str, chains: &Chains) -> Markup {
    let is_own = zone.owner() == scene.me;
    if is_own || !chains.picks(&PickKey::card(name)) || chains.picks_card_away_from_hand(name) {
        return tappable_card(scene.view, name);
    }
    html! {
        span.thing role="img" aria-label=(card_in_words(scene.view, name)) {
            (card(scene.view, name))
        }
    }
}

fn tappable_card(view: &SeatView, name: &str) -> Markup {
    html! {
        button.thing type="button" data-pick=(PickKey::card(name)) data-thing=(name)
            aria-label=(card_in_words(view, name))
        {
            (card(view, name))
        }
    }
}

/// Like pieces stand once, with their number.
fn tally(scene: &Scene, zone: &ZoneView, pieces: &[PieceView]) -> Markup {
    let mut groups: Vec<(&PieceView, usize)> = Vec::new();
    for piece in pieces {
        let is_like = |other: &PieceView| other.kind == piece.kind && other.owner == piece.owner;
        match groups.iter_mut().find(|(known, _)| is_like(known)) {
            Some((_, count)) => *count += 1,
            None => groups.push((piece, 1)),
        }
    }
    groups.sort_by_key(|(piece, _)| piece.owner);

    html! {
        span.tally { @for (piece, count) in groups { (like_pieces(scene, zone, piece, count)) } }
    }
}

/// One picture for some pieces that are alike. The viewer's own can be tapped.
pub fn like_pieces(scene: &Scene, zone: &ZoneView, piece: &PieceView, count: usize) -> Markup {
    let words = counted(count, &piece.kind);
    let picture = html! {
        (piece_icon(scene, &piece.kind, piece.owner))
        @if count > 1 { b { (count) } }
    };
    html! {
        @if scene.me.is_some() && zone.owner() == scene.me && piece.owner == scene.me {
            button.thing type="button" data-pick=(PickKey::kind(&piece.kind))
                data-thing=(piece.kind) aria-label=(words) { (picture) }
        } @else {
            span.thing data-thing=(piece.kind) role="img" aria-label=(words) { (picture) }
        }
    }
}

fn unseen_things(contents: &ZoneContents) -> Markup {
    /// A fan is no wider than this many backs.
    const MOST_BACKS: usize = 7;
    let count = contents.len();
    let is_pieces = matches!(contents, ZoneContents::UnseenPieces(_));
    let words = counted(count, if is_pieces { "piece" } else { "card" });
    html! {
        span.unseen role="img" aria-label=(words) {
            @if is_pieces {
                (unseen_piece_icon())
            } @else {
                @for _ in 0..count.min(MOST_BACKS) { (card_back()) }
            }
            b { (count) }
        }
    }
}
