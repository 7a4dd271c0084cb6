//! The host's page for one table. It shows only what a watcher may see, since hosts play too.

use houserules::view::SeatState;
use maud::{Markup, html};

use super::frame::{Script, frame};
use super::qr::qr_picture;
use super::setup::{occupant_options, seat_title};
use super::tableau::level_of;
use super::{Lobby, Presence};
use crate::scene::seat_badge;
use crate::web::links::Door;
use crate::web::store::EarlierGameSummary;

const RESTART_WARNING: &str = "Start a new game at this table? This one is put aside.";
const DELETE_WARNING: &str = "Delete this table and its games for good?";

/// `home` is the path of the host's link, and `here` that of this page.
pub fn hosting_page(
    lobby: &Lobby,
    home: &str,
    here: &str,
    earlier: &[EarlierGameSummary],
) -> Markup {
    let title = &lobby.scene.outline.title;
    let address = lobby.address;
    let invitation = address.link(Door::Join, &lobby.links.invitation);
    let body = html! {
        main.hosting {
            a.back href=(home) { "‹ Your tables and games" }
            h1 { (title) }
            section.panel.invite {
                h2 { "Invite your friends" }
                (qr_picture(&invitation, "The invitation, as a QR code"))
                @if address.reaches_others() {
                    p {
                        "They point a phone at this, or open the link. Each gives a name, and "
                        "takes a seat."
                    }
                } @else {
                    p.warning {
                        "This link works only on this computer. For friends' phones, stop the "
                        "server and "
                        "start it with " code { "--lan" } ". The table will still be here."
                    }
                }
                (copyable(&invitation, "The invitation"))
                p.row {
                    a.button.primary href=(address.path(Door::Join, &lobby.links.invitation))
                        target="_blank" { "Take a seat" }
                    a.button href=(address.path(Door::Watch, &lobby.links.watch))
                        target="_blank" { "Watch" }
                }
            }
            div.column {
                div data-refresh={ (here) "/seats" } { (seat_list(lobby, here)) }
                section.panel {
                    h2 { "For a television" }
                    p.quiet { "This link shows only what is public, and cannot play." }
                    (copyable(&address.link(Door::Watch, &lobby.links.watch), "The link to watch"))
                }
                @if !earlier.is_empty() { (earlier_games(home, earlier)) }
            }
        }
    };
    frame(address.root(), title, Script::Forms, body)
}

/// The part of the page that follows the table.
pub fn seat_list(lobby: &Lobby, here: &str) -> Markup {
    let scene = &lobby.scene;
    html! {
        section.panel {
            h2 { "Seats" }
            @for (state, &presence) in scene.view.seats.iter().zip(&lobby.presences) {
                (seat_row(lobby, here, state, presence))
            }
        }
        section.panel {
            h2 { "The game" }
            @match scene.storyteller.ending(&[]) {
                Some(ending) => p { (ending) },
                None => p.quiet {
                    "Each move is kept. Its save can be downloaded once it is over."
                },
            }
            div.row {
                @if scene.view.winners.is_some() {
                    a.button href={ (here) "/save" } download { "Download the save" }
                }
                (action(here, "restart", "Start again", RESTART_WARNING))
                (action(here, "delete", "Delete the table", DELETE_WARNING))
            }
        }
    }
}

fn seat_row(lobby: &Lobby, here: &str, state: &SeatState, presence: Presence) -> Markup {
    let index = state.seat.index();
    let title = seat_title(&state.name, index);
    let name = lobby.scene.name(state.seat);
    let is_taken = matches!(presence, Presence::Here | Presence::Away);
    let warning = is_taken.then(|| format!("{name}'s link will stop working. Go on?"));
    let mut level = None;
    if let Presence::Bot(strategy) = presence {
        level = level_of(strategy);
    }
    html! {
        div.seat-row {
            (seat_badge(&lobby.scene.outline.looks, state.seat))
            span.name {
                b { (title) }
                small {
                    @match presence {
                        Presence::Bot(_) => "A bot",
                        Presence::Empty => "Empty",
                        Presence::Here => bdi { (name) },
                        Presence::Away => { bdi { (name) } ", away" },
                    }
                }
            }
            form action={ (here) "/seats/" (index) } data-confirm=[&warning] data-on-change {
                select name="seat" aria-label={ "Who has " (title) } {
                    @if level.is_none() && let Presence::Bot(strategy) = presence {
                        option selected disabled { "A bot: " (strategy.kind.name()) }
                    }
                    (occupant_options(level))
                }
                div.problem role="alert" {}
            }
            @if is_taken {
                form action={ (here) "/seats/" (index) } data-confirm=[&warning] {
                    input type="hidden" name="seat" value="person";
                    button { "New link" }
                    div.problem role="alert" {}
                }
            }
            @if presence == Presence::Empty {
                @let link = lobby.address.link(Door::Seat, &lobby.links.seats[index].token);
                details id={ "link-" (index) } {
                    summary { "This seat's own link" }
                    (qr_picture(&link, "The seat's link, as a QR code"))
                    (copyable(&link, "The seat's link"))
                }
            }
        }
    }
}

fn earlier_games(home: &str, games: &[EarlierGameSummary]) -> Markup {
    html! {
        section.panel {
            h2 { "Earlier games" }
            @for game in games {
                @let path = format!("{home}/earlier/{}", game.id.0);
                div.earlier {
                    p { (game.description) }
                    div.row {
                        @if game.is_over { a.button href=(path) download { "Download the save" } }
                        form action=(path) {
                            button { "Open it at a new table" }
                            div.problem role="alert" {}
                        }
                    }
                }
            }
        }
    }
}

fn action(here: &str, path: &str, label: &str, warning: &str) -> Markup {
    html! {
        form action={ (here) "/" (path) } data-confirm=(warning) {
            button { (label) }
            div.problem role="alert" {}
        }
    }
}

fn copyable(link: &str, label: &str) -> Markup {
    html! {
        p.line {
            input value=(link) readonly aria-label=(label);
            button type="button" data-copy { "Copy" }
        }
    }
}
