//! A small picture of a game, for the gallery and the invitation.

use houserules::view::{NumberLook, SeatView, ZoneContents};
use maud::{Markup, html};

use super::board::board_picture;
use super::columns::{Column, columns_of};
use super::counters::counters_picture;
use super::numbers::die;
use super::trick::is_central;
use super::{Scene, card, card_back};

/// How many cards are fanned out where no hand is seen.
const FANNED_CARDS: usize = 5;

/// A fan has room for this many cards, and a row for this many columns.
const MOST_IN_A_ROW: usize = 7;

/// A trick has room for a card on each of four sides, and a column for this many backs.
const MOST_IN_A_TRICK: usize = 4;
const MOST_BACKS: usize = 6;

const THROW: [usize; 5] = [5, 2, 6, 3, 1];

/// The cloths of scene.css. Games with one pack would otherwise look alike.
const CLOTH_COUNT: usize = 5;

/// The board as it stands, or else what is most like the game: its columns, a trick, a hand or dice.
pub fn cover(scene: &Scene) -> Markup {
    let view = scene.view;
    if scene.has_board() {
        return html! {
            div.cover aria-hidden="true" { (board_picture(scene)) (fan(view, &samples(view, 1))) }
        };
    }
    let cloth = scene.outline.title.bytes().map(usize::from).sum::<usize>() % CLOTH_COUNT;
    let columns = columns_of(view);
    let mut notices = view.notices.iter();
    html! {
        div class={ "cover felt cloth-" (cloth) } aria-hidden="true" {
            @if scene.drawn_counters().is_some() {
                (counters_picture(scene))
            } @else if !columns.is_empty() {
                div.columns {
                    @for each in columns.iter().take(MOST_IN_A_ROW) { (column(view, each)) }
                }
            } @else if !view.cards.is_empty() && view.zones.iter().any(is_central) {
                div.crossed-cards {
                    @for name in samples(view, view.seats.len().min(MOST_IN_A_TRICK)) {
                        (card(view, name))
                    }
                }
            } @else if !view.cards.is_empty() {
                (fan(view, &first_hand(view).unwrap_or_else(|| samples(view, FANNED_CARDS))))
            } @else if notices.any(|notice| notice.look == Some(NumberLook::Dice)) {
                div.throw { @for pips in THROW { svg viewBox="0 0 100 100" { (die(pips)) } } }
            } @else {
                div.fan { (card_back()) }
            }
        }
    }
}

fn fan(view: &SeatView, names: &[&str]) -> Markup {
    html! {
        @if !names.is_empty() {
            div class={ "fan of-" (names.len()) } { @for name in names { (card(view, name)) } }
        }
    }
}

/// Only its last card is face up.
fn column(view: &SeatView, column: &Column) -> Markup {
    let count = column.card_count();
    let top = match &column.front.contents {
        ZoneContents::Cards(names) => names.last(),
        _ => None,
    };
    let backs = (count - usize::from(top.is_some())).min(MOST_BACKS);
    html! {
        div.card-column {
            div.backs {
                @for _ in 0..backs { span { (card_back()) } }
                @if let Some(name) = top { span { (card(view, name)) } }
            }
        }
    }
}

/// An invitation is drawn for a watcher, who sees no hand.
fn first_hand(view: &SeatView) -> Option<Vec<&str>> {
    let zone = view.zones.iter().find(|zone| zone.owner().is_some())?;
    match &zone.contents {
        ZoneContents::Cards(names) if !names.is_empty() => Some(
            names
                .iter()
                .take(MOST_IN_A_ROW)
                .map(String::as_str)
                .collect(),
        ),
        _ => None,
    }
}

/// Cards from the end of the pack, where the pictures mostly are, at a stride that mixes the suits.
fn samples(view: &SeatView, count: usize) -> Vec<&str> {
    let cards = view.cards.iter().rev().step_by(5).take(count);
    let mut names: Vec<&str> = cards.map(|card| card.name.as_str()).collect();
    names.reverse();
    names
}
