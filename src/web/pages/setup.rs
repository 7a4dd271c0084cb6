//! The form in which the host sets a table up.

use houserules::view::OptionView;
use houserules::words::capitalised;
use houserules::{Error, Game, Strategy, Viewer};
use maud::{Markup, html};

use super::frame::{Script, frame};
use super::new_rule::house_rule_label;
use crate::scene::{RulesOutline, Scene, cover, seat_badge};
use houserules::words::heading;

/// What each level is called, from the first.
const LEVEL_NAMES: [&str; Strategy::TOP_LEVEL] = ["gentle", "easy", "fair", "strong", "hardest"];

pub struct SetupPage<'s> {
    pub root: &'s str,
    /// The path of the host's link.
    pub home: &'s str,
    pub name: &'s str,
    /// How many play unless the host says.
    pub usual_players: usize,
    /// The game with as many seats as it can have.
    pub game: Game,
}

pub fn setup_page(mut page: SetupPage) -> Result<Markup, Error> {
    let view = page.game.seat_view(Viewer::All)?;
    let game = &page.game;
    let outline = RulesOutline::of(game);
    let scene = Scene::new(&outline, &view, None, &game.narrator());
    let options = game.options();
    let body = html! {
        main.narrow {
            a.back href=(page.home) { "‹ All games" }
            header.intro {
                (cover(&scene))
                div { h1 { (game.title()) } p { (game.summary()) } }
            }
            form.setup action={ (page.home) "/tables" } {
                input type="hidden" name="game" value=(page.name);
                (seats(&page, &scene))
                @if !options.is_empty() {
                    fieldset.panel {
                        legend { "Options" }
                        @for option in &options { (option_field(option, &game.seats())) }
                    }
                }
                @if !outline.house_rules.is_empty() { (house_rules(&outline.house_rules)) }
                div.problem role="alert" {}
                button.primary.large { "Open the table" }
            }
            @for note in game.notes() { p.quiet { (note) } }
        }
    };
    Ok(frame(page.root, game.title(), Script::Forms, body))
}

fn seats(page: &SetupPage, scene: &Scene) -> Markup {
    let counts = page.game.player_counts();
    html! {
        fieldset.panel {
            legend { "Who plays" }
            @if counts.len() > 1 {
                label.field {
                    span { b { "Players" } }
                    select #players name="players" {
                        @for &count in counts {
                            option selected[count == page.usual_players] { (count) }
                        }
                    }
                }
            }
            @for state in &scene.view.seats {
                @let index = state.seat.index();
                label.field data-seat=(index) hidden[index >= page.usual_players] {
                    (seat_badge(&scene.outline.looks, state.seat))
                    span { b { (seat_title(&state.name, index)) } }
                    select name="seat" { (occupant_options(None)) }
                }
            }
        }
    }
}

/// A seat that is only numbered goes by its number.
pub fn seat_title(name: &str, index: usize) -> String {
    if name == format!("p{}", index + 1) {
        return format!("Seat {}", index + 1);
    }
    capitalised(name)
}

/// A person, or a bot of each level.
pub fn occupant_options(chosen_level: Option<usize>) -> Markup {
    html! {
        option value="person" { "A person" }
        @for (level, name) in (1..).zip(LEVEL_NAMES) {
            option value=(level) selected[chosen_level == Some(level)] {
                "Bot " (level) ": " (name)
            }
        }
    }
}

/// An option that is left as it was is sent as an empty text, and so is not set.
fn option_field(option: &OptionView, seats: &[&str]) -> Markup {
    let name = format!("set.{}", option.name);
    html! {
        label.field {
            span { b { (heading(&option.name)) } small { (option.sentence) } }
            @if option.values.is_empty() {
                input name=(name) placeholder=(option.value) inputmode="numeric" size="5";
            } @else {
                select name=(name) {
                    option value="" { (option.value) }
                    @for value in option.values.iter().filter(|value| **value != option.value) {
                        @match seats.iter().position(|seat| seat == value) {
                            Some(index) => option value=(value) data-seat=(index) {
                                (seat_title(value, index))
                            },
                            None => option { (value) },
                        }
                    }
                }
            }
        }
    }
}

fn house_rules(names: &[&str]) -> Markup {
    html! {
        details.panel {
            summary { "House rules to start with" }
            div.options {
                @for name in names {
                    label {
                        input type="checkbox" name="with" value=(name);
                        (house_rule_label(name))
                    }
                }
            }
        }
    }
}
