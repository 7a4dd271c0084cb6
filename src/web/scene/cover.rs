//! A small picture of a game, for the gallery and the invitation.

use houserules::view::{CardView, SeatView};
use maud::{Markup, html};

use super::board::board_picture;
use super::counters::counters_picture;
use super::{Scene, card, card_back};

/// How many cards are fanned out where there is no board.
const FANNED_CARDS: usize = 5;

/// The board as it stands, and some cards of the pack. Which cards depends on no deal.
pub fn cover(scene: &Scene) -> Markup {
    let count = if scene.has_board() { 1 } else { FANNED_CARDS };
    let cards = samples(scene.view, count);
    html! {
        div.cover.felt[!scene.has_board()] aria-hidden="true" {
            @if scene.has_board() {
                (board_picture(scene))
            } @else if scene.drawn_counters().is_some() {
                (counters_picture(scene))
            } @else if cards.is_empty() {
                div.fan { (card_back()) }
            }
            @if !cards.is_empty() {
                div.fan { @for sample in cards { (card(scene.view, &sample.name)) } }
            }
        }
    }
}

/// Cards from the end of the pack, where the pictures mostly are, at a stride that mixes the suits.
fn samples(view: &SeatView, count: usize) -> Vec<&CardView> {
    let mut cards: Vec<&CardView> = view.cards.iter().rev().step_by(5).take(count).collect();
    cards.reverse();
    cards
}
