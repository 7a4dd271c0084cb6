//! Zones of cards that are fanned, one for each value of an enumeration, as columns side by side.

use houserules::view::{SeatView, Value, ZoneContents, ZoneLook, ZoneView};
use houserules::words::{capitalised, counted, spaced};
use maud::{Markup, html};

use super::cards::card_back;
use super::zones::card_in_zone;
use super::{Chains, PickKey, Scene};

/// More backs than this tell no more than their number does.
const MOST_BACKS: usize = 12;

/// The zones that have one key.
pub struct Column<'v> {
    pub key: &'v Value,
    /// The zone whose name stands for the whole column.
    pub front: &'v ZoneView,
    /// From the far end to the near one. What can be hidden lies underneath.
    pub zones: Vec<&'v ZoneView>,
}

impl Column<'_> {
    pub fn card_count(&self) -> usize {
        self.zones.iter().map(|zone| zone.contents.len()).sum()
    }
}

pub fn columns_of(view: &SeatView) -> Vec<Column<'_>> {
    let mut columns: Vec<Column> = Vec::new();
    for zone in view.zones.iter().filter(|zone| is_fanned_part(zone)) {
        let Some(key) = &zone.key else {
            continue;
        };
        if columns.iter().any(|column| column.key == key) {
            continue;
        }
        let is_part = |other: &&ZoneView| {
            let is_underneath = other.look.is_none() && other.is_secret && holds_cards(other);
            other.key == zone.key && (is_fanned_part(other) || is_underneath)
        };
        let mut zones: Vec<&ZoneView> = view.zones.iter().filter(is_part).collect();
        zones.sort_by_key(|zone| !zone.is_secret);
        let front = zones.last().copied().unwrap_or(zone);
        columns.push(Column { key, front, zones });
    }
    columns
}

fn is_fanned_part(zone: &ZoneView) -> bool {
    let is_keyed = matches!(zone.key, Some(Value::Named(_)));
    is_keyed && zone.look == Some(ZoneLook::Fanned) && holds_cards(zone)
}

fn holds_cards(zone: &ZoneView) -> bool {
    matches!(
        zone.contents,
        ZoneContents::Cards(_) | ZoneContents::UnseenCards(_)
    )
}

pub fn columns(scene: &Scene, chains: &Chains) -> Markup {
    let columns = columns_of(scene.view);
    html! {
        @if !columns.is_empty() {
            div.columns { @for each in &columns { (column(scene, each, chains)) } }
        }
    }
}

/// A finger can tap anywhere on a column. Its heading is there for the keyboard.
fn column(scene: &Scene, column: &Column, chains: &Chains) -> Markup {
    let key = PickKey::zone(&column.front.name);
    let heading = scene.storyteller.value(column.key);
    let name = capitalised(&spaced(&column.front.declared_name));
    let count = column.card_count();
    html! {
        div.card-column.holder data-pick=(key) role="group" aria-label={ (name) " " (heading) } {
            button.heading type="button" data-pick=(key)
                aria-label={ (name) " " (heading) ": " (counted(count, "card")) } { (heading) }
            @for zone in &column.zones { (part(scene, zone, chains)) }
            @if count == 0 { span.outline {} }
        }
    }
}

fn part(scene: &Scene, zone: &ZoneView, chains: &Chains) -> Markup {
    let place = PickKey::zone(&zone.name);
    let count = zone.contents.len();
    html! {
        @match &zone.contents {
            _ if count == 0 => {},
            ZoneContents::Cards(names) => div.faces data-place=(place) {
                @for name in names { (card_in_zone(scene, zone, name, chains)) }
            },
            _ => div.backs data-place=(place) role="img"
                aria-label={ (counted(count, "card")) " face down" }
            {
                @for _ in 0..count.min(MOST_BACKS) { span { (card_back()) } }
            },
        }
    }
}
