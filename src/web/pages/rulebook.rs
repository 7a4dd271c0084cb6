//! The rulebook, as a sheet over the table.

use std::sync::LazyLock;

use houserules::Game;
use houserules::bundled::{CatalogueEntry, catalogue};
use houserules::view::{MovementDiagram, OptionView, RuleView};
use houserules::words::{capitalised, spaced};
use maud::{Markup, html};

use super::replies::sentence;
use crate::web::scene::{Scene, diagram};

/// Listing the bundled files parses them all, so it is done once.
pub static CATALOGUE: LazyLock<Vec<CatalogueEntry>> = LazyLock::new(catalogue);

pub fn house_rule_sentence(name: &str) -> &'static str {
    let entry = CATALOGUE.iter().find(|entry| entry.name == name);
    entry.map_or("", |entry| &entry.description)
}

/// What a rulebook needs that a scene does not. None of it depends on the position.
pub struct Rulebook {
    summary: String,
    notes: Vec<String>,
    options: Vec<OptionView>,
    diagrams: Vec<MovementDiagram>,
}

impl Rulebook {
    pub fn of(game: &Game) -> Rulebook {
        // Rules that meet a fault on an empty board can still be read.
        let mut diagrams = game.movement_diagrams().unwrap_or_default();
        diagrams.retain(|diagram| !diagram.rows.is_empty());
        Rulebook {
            summary: game.summary().into(),
            notes: game.notes().to_vec(),
            options: game.options(),
            diagrams,
        }
    }

    /// The added rules come first, since those are what people look up.
    pub fn draw(&self, scene: &Scene) -> Markup {
        let outline = scene.outline;
        let (added, own): (Vec<_>, Vec<_>) = outline.rules.iter().partition(|rule| rule.is_added);
        let first_seat = scene.view.seats.first().map(|state| state.seat);
        html! {
            p.lead { (self.summary) }
            (rules(scene, "Added rules", &added))
            @if !self.diagrams.is_empty() {
                h3 { "How pieces move" }
                p.quiet {
                    "At a dot it moves or takes, at a ring it only moves, and at a cross it only "
                    "takes."
                }
                div.diagrams {
                    @for drawn in &self.diagrams {
                        figure {
                            (diagram(scene, drawn, scene.me.or(first_seat)))
                            figcaption { (drawn.kind.name) }
                        }
                    }
                }
            }
            (rules(scene, "Rules", &own))
            @for (title, is_aside) in [("On your turn", false), ("At any time", true)] {
                @let actions = outline.actions.iter().filter(|it| it.is_aside == is_aside);
                @let actions = Vec::from_iter(actions);
                @if !actions.is_empty() {
                    h3 { (title) }
                    dl {
                        @for action in actions {
                            dt { (in_words(&action.name)) " " code { (action.pattern) } }
                            dd { (action.sentence) }
                        }
                    }
                }
            }
            @if !self.options.is_empty() {
                h3 { "Options" }
                dl {
                    @for option in &self.options {
                        dt { (in_words(&option.name)) ": " (option.value) }
                        dd { (option.sentence) }
                    }
                }
            }
            @if !self.notes.is_empty() {
                h3 { "Notes" }
                @for note in &self.notes { p { (note) } }
            }
        }
    }
}

fn rules(scene: &Scene, title: &str, rules: &[&RuleView]) -> Markup {
    html! {
        @if !rules.is_empty() {
            h3 { (title) }
            dl {
                @for rule in rules {
                    dt { (in_words(&rule.name)) }
                    dd {
                        (rule.sentence)
                        @if let Some(author) = rule.author && let Some(round) = rule.round {
                            small {
                                "Added by " bdi { (scene.name(author)) } ", after round " (round) "."
                            }
                        } @else if let Some(round) = rule.round {
                            small { "Added in round " (round) "." }
                        }
                        @if let Some(reading) = &rule.reading { p.quiet { (sentence(reading)) } }
                        @if let Some(code) = &rule.code {
                            details { summary { "Its code" } pre.code { (code) } }
                        }
                    }
                }
            }
        }
    }
}

pub fn in_words(name: &str) -> String {
    capitalised(&spaced(name))
}
