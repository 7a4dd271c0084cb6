//! A zone that is laid out as its rules ask: fanned, piled or spread.

use houserules::view::{ZoneContents, ZoneLook, ZoneView};
use houserules::words::counted;
use maud::{Markup, html};

use super::cards::card_back;
use super::pieces::unseen_piece_icon;
use super::zones::{card_in_zone, like_pieces};
use super::{Chains, PickKey, Scene};

/// More things than this that are all face down tell no more than their number does.
const MOST_BACKS: usize = 20;

/// The things keep their order. A pile is fanned out while a move picks something under its top.
pub fn arranged(scene: &Scene, zone: &ZoneView, look: ZoneLook, chains: &Chains) -> Markup {
    let count = zone.contents.len();
    let mut things = things(scene, zone, chains);
    let mut class = if look == ZoneLook::Spread {
        "spread"
    } else {
        "fanned"
    };
    if look == ZoneLook::Piled && !picks_under_top(zone, chains) {
        things.drain(..things.len().saturating_sub(1));
        class = "piled";
    }
    let has_pieces = matches!(
        zone.contents,
        ZoneContents::Pieces(_) | ZoneContents::UnseenPieces(_)
    );
    let words = counted(count, if has_pieces { "piece" } else { "card" });
    // The caption of a zone that is no seat's has its number already.
    let is_numbered = things.len() < count && zone.owner().is_some();
    html! {
        div class={ (class) @if has_pieces { " tally" } } role="group" aria-label=(words) {
            @for thing in things { (thing) }
            @if is_numbered { b aria-hidden="true" { (count) } }
        }
    }
}

fn things(scene: &Scene, zone: &ZoneView, chains: &Chains) -> Vec<Markup> {
    let backs = zone.contents.len().min(MOST_BACKS);
    match &zone.contents {
        ZoneContents::Cards(names) => {
            let card = |name: &String| card_in_zone(scene, zone, name, chains);
            names.iter().map(card).collect()
        }
        ZoneContents::Pieces(pieces) => {
            let alone = |piece| like_pieces(scene, zone, piece, 1);
            pieces.iter().map(alone).collect()
        }
        ZoneContents::UnseenPieces(_) => {
            vec![html! { span.thing { (unseen_piece_icon()) } }; backs]
        }
        _ => vec![html! { span.thing { (card_back()) } }; backs],
    }
}

pub fn picks_under_top(zone: &ZoneView, chains: &Chains) -> bool {
    let mut keys: Vec<PickKey> = match &zone.contents {
        ZoneContents::Cards(names) => names.iter().map(|name| PickKey::card(name)).collect(),
        ZoneContents::Pieces(pieces) => pieces.iter().map(|it| PickKey::kind(&it.kind)).collect(),
        _ => return false,
    };
    let top = keys.pop();
    keys.iter()
        .any(|key| Some(key) != top.as_ref() && chains.picks(key))
}
