//! The page on which a guest gives a name and takes a seat.

use maud::{Markup, html};

use super::frame::{Script, brand, frame};
use super::setup::seat_title;
use super::{Lobby, Presence};
use crate::scene::{cover, seat_badge};
use crate::web::links::{Door, Token};

/// `ticket` tells this form from any other. `held` is a link that this browser was given before.
pub fn invitation_page(lobby: &Lobby, ticket: &Token, held: Option<&Token>) -> Markup {
    let scene = &lobby.scene;
    let address = lobby.address;
    let title = &scene.outline.title;
    let mut seats = scene.view.seats.iter().zip(&lobby.links.seats);
    let own = seats.find(|(_, link)| Some(&link.token) == held);
    let has_room = lobby.presences.contains(&Presence::Empty);
    let body = html! {
        main.narrow {
            (brand())
            header.intro {
                (cover(scene))
                div { p.quiet { "You are invited to" } h1 { (title) } p { (lobby.summary) } }
            }
            @if let Some((state, link)) = own {
                a.button.primary.large href=(address.path(Door::Seat, &link.token)) {
                    "Back to your seat, " bdi { (scene.name(state.seat)) }
                }
                @if has_room {
                    details.panel { summary { "Seat someone else" } (form(lobby, ticket)) }
                }
            } @else if has_room {
                div.panel { (form(lobby, ticket)) }
            } @else {
                p.panel {
                    "Every seat is taken. If one is yours, ask the host for a new link to it."
                }
            }
            a.button href=(address.path(Door::Watch, &lobby.links.watch)) { "Just watch" }
        }
    };
    frame(address.root(), title, Script::Forms, body)
}

fn form(lobby: &Lobby, ticket: &Token) -> Markup {
    let scene = &lobby.scene;
    let empty_count = lobby
        .presences
        .iter()
        .filter(|it| **it == Presence::Empty)
        .count();
    html! {
        form.joining action=(lobby.address.path(Door::Join, &lobby.links.invitation)) {
            input type="hidden" name="ticket" value=(ticket.0);
            label.stacked {
                b { "Your name" }
                input name="name" required autocomplete="nickname" enterkeyhint="go";
            }
            fieldset.options {
                legend { "Your seat" }
                // Guests who come at once would all pick the first, and all but one be turned back.
                @if empty_count > 1 {
                    label {
                        input type="radio" name="seat" value="" checked;
                        span { b { "Any that is empty" } }
                    }
                }
                @for (state, &presence) in scene.view.seats.iter().zip(&lobby.presences) {
                    @let index = state.seat.index();
                    @let is_empty = presence == Presence::Empty;
                    label {
                        input type="radio" name="seat" value=(index) disabled[!is_empty]
                            checked[is_empty && empty_count == 1];
                        (seat_badge(&scene.outline.looks, state.seat))
                        span {
                            b { (seat_title(&state.name, index)) }
                            small {
                                @match presence {
                                    Presence::Empty => "Empty",
                                    Presence::Bot(_) => "A bot",
                                    _ => bdi { (scene.name(state.seat)) },
                                }
                            }
                        }
                    }
                }
            }
            div.problem role="alert" {}
            button.primary.large { "Sit down" }
        }
    }
}
