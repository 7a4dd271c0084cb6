//! The seats round the table: who has each, how they stand, and what they hold.

use houserules::Seat;
use houserules::view::SeatState;
use maud::{Markup, html};

use super::{Presence, Tableau};
use crate::scene::{PickKey, Row, has_hand_to_sort, is_on_the_table, seat_badge, seat_zones};

impl Tableau<'_> {
    /// They come in the order of play, from the seat after the viewer's.
    pub(super) fn other_seats(&self) -> Markup {
        let mut seats: Vec<&SeatState> = self.scene.view.seats.iter().collect();
        if let Some(me) = self.scene.me {
            seats.rotate_left(me.index());
            seats.remove(0);
        }
        html! { @for state in seats { (self.plate(state, html! {})) "\n" } }
    }

    pub(super) fn own(&self) -> Markup {
        let own = self
            .scene
            .me
            .and_then(|me| self.scene.view.seats.get(me.index()));
        let notices = self.notices_in_words();
        let newest_rule = self
            .scene
            .outline
            .rules
            .iter()
            .rfind(|rule| rule.round.is_some());
        let notices = html! {
            @if !notices.is_empty() || newest_rule.is_some() {
                ul.notices {
                    @for notice in notices { li { (notice) } }
                    @if let Some(rule) = newest_rule {
                        li { b { "Newest rule: " } (rule.sentence) }
                    }
                }
            }
        };
        match own {
            Some(state) => self.plate(state, notices),
            None => notices,
        }
    }

    /// The storyteller has a line for each notice, in order, and then some for variables.
    fn notices_in_words(&self) -> Vec<String> {
        let mut notices = self.scene.view.notices.iter();
        let mut lines = self.scene.storyteller.notices();
        lines.retain(|_| !notices.next().is_some_and(is_on_the_table));
        lines
    }

    /// One seat: who has it, how they stand, and what they hold.
    fn plate(&self, state: &SeatState, notices: Markup) -> Markup {
        let scene = self.scene;
        let seat = state.seat;
        let is_on_turn = scene
            .view
            .decisions
            .iter()
            .any(|decision| decision.seat == seat);
        let has_won = scene
            .view
            .winners
            .iter()
            .flatten()
            .any(|&winner| winner == seat);
        let key = PickKey::seat(seat);
        html! {
            div.plate.on-turn[is_on_turn].won[has_won].out[!state.is_playing && !has_won]
                data-seat=(seat.index())
            {
                div.who data-pick=[self.chains.picks(&key).then_some(&key)] {
                    (seat_badge(&scene.outline.looks, seat))
                    span.name {
                        bdi { (scene.name(seat)) }
                        small { (self.standing(state, has_won).join(" · ")) }
                    }
                    @if Some(seat) == scene.me && has_hand_to_sort(scene) {
                        button #sort .link type="button" title="Sort your cards" { "By rank" }
                    }
                    @if let Some(score) = state.score {
                        b.score title="Score" { span.unseen-text { "Score " } (score) }
                    }
                }
                div.holdings { (seat_zones(scene, seat, self.chains)) }
                div.aimed { (self.chains.buttons(Row::Beside(seat))) }
                (notices)
            }
        }
    }

    /// The few words under a name.
    fn standing(&self, state: &SeatState, has_won: bool) -> Vec<String> {
        let mut words = Vec::new();
        if Some(state.seat) == self.scene.me {
            words.push("you".into());
        }
        // The rules' sentences call a seat by its own name.
        let is_numbered = state.name == format!("p{}", state.seat.index() + 1);
        if !is_numbered
            && !self
                .scene
                .name(state.seat)
                .eq_ignore_ascii_case(&state.name)
        {
            words.push(state.name.clone());
        }
        match self.presence(state.seat) {
            Presence::Bot(_) if !self.scene.name(state.seat).starts_with("Bot ") => {
                words.push("bot".into());
            }
            Presence::Empty if Some(state.seat) != self.scene.me => words.push("empty".into()),
            Presence::Away if Some(state.seat) != self.scene.me => words.push("away".into()),
            _ => {}
        }
        if has_won {
            words.insert(0, "has won".into());
        } else if !state.is_playing {
            words.push("out".into());
        }
        words
    }

    pub(super) fn presence(&self, seat: Seat) -> Presence {
        let presence = self.presences.get(seat.index());
        presence.copied().unwrap_or(Presence::Empty)
    }

    /// The other seats that people have, or may come to.
    pub(super) fn other_people(&self) -> impl Iterator<Item = Seat> {
        let seats = self.scene.view.seats.iter().map(|state| state.seat);
        seats.filter(|&seat| {
            Some(seat) != self.scene.me && !matches!(self.presence(seat), Presence::Bot(_))
        })
    }
}
