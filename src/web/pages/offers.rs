//! A rule before it is added: the builder's menus, what its author is offered, and the vote on it.

use houserules::words::{capitalised, listed};
use houserules::{BuilderBlank, OfferedRule, RuleBuilder, RuleVote};
use maud::{Markup, html};
use serde_json::json;

use super::new_rule::WORKING;
use super::{Tableau, replies};

impl Tableau<'_> {
    pub(super) fn builder(&self) -> Markup {
        let Some(builder) = &self.desk.builder else {
            return html! {};
        };
        let filled = builder.filled_count();
        let back = json!({ "type": "build", "filled": filled });
        html! {
            @if filled == 0 {
                p { b { "Build one" } }
            } @else if builder.blank().is_some() || self.desk.offers.is_empty() {
                p.so-far aria-live="polite" { (with_next_blank_marked(&builder.sentence())) }
            }
            @if let Some(blank) = builder.blank() { (menu(builder, &blank)) }
            @if filled > 0 {
                p { button #build-back type="button" data-send=(back) { "Back" } }
            }
        }
    }

    pub(super) fn offers(&self) -> Markup {
        let offers = &self.desk.offers;
        html! {
            @match offers.len() {
                0 => {},
                1 => p { b { "Is this what you mean?" } },
                _ => p { b { "Which do you mean?" } },
            }
            @for (index, offer) in offers.iter().enumerate() {
                div.offer {
                    (offered(offer))
                    p {
                        @let take = json!({ "type": "take", "index": index });
                        button.primary[offer.warnings.is_none()] type="button" data-send=(take) {
                            @if offer.warnings.is_some() { "Add it anyway" } @else { "Add this rule" }
                        }
                    }
                }
            }
        }
    }

    pub(super) fn vote(&self, vote: &RuleVote) -> Markup {
        let scene = self.scene;
        let is_own = Some(vote.author) == scene.me;
        let is_asked = scene.me.is_some_and(|me| vote.undecided.contains(&me));
        let undecided = listed(vote.undecided.iter().map(|&seat| scene.name(seat)), "and");
        html! {
            div.request.vote {
                p {
                    @if is_own { "Your" } @else { bdi { (scene.name(vote.author)) } "'s" }
                    " rule has a warning, so most of the others must agree to it."
                    @if !is_asked { " Waiting for " (undecided) "." }
                }
                (offered(&vote.rule))
                p.row {
                    @if is_own {
                        button type="button" data-send=(json!({ "type": "withdraw" })) { "Never mind" }
                    } @else if is_asked {
                        button.primary type="button" data-send=(replies::line("accept")) { "Agree" }
                        button type="button" data-send=(replies::line("reject")) { "Refuse" }
                    }
                }
            }
        }
    }
}

fn menu(builder: &RuleBuilder, blank: &BuilderBlank) -> Markup {
    let filled = builder.filled_count();
    html! {
        @if blank.options.is_empty() {
            form.line data-command="fill" data-working=(WORKING) {
                input name="text" aria-label=(capitalised(&blank.label)) required autocomplete="off";
                button.primary { "Next" }
            }
        } @else {
            div.menu role="group" aria-label=(capitalised(&blank.label)) {
                @for (index, option) in blank.options.iter().enumerate() {
                    @let pick = json!({ "type": "build", "filled": filled, "pick": index });
                    button type="button" data-send=(pick) { (capitalised(option)) }
                }
            }
        }
    }
}

fn with_next_blank_marked(sentence: &str) -> Markup {
    let parts = sentence.split_once('[').and_then(|(before, rest)| {
        let (blank, after) = rest.split_once(']')?;
        Some([before, blank, after])
    });
    html! {
        @match parts {
            Some([before, blank, after]) => { (before) mark { (blank) } (after) },
            None => (sentence),
        }
    }
}

fn offered(rule: &OfferedRule) -> Markup {
    let warnings = rule
        .warnings
        .iter()
        .flat_map(|warnings| warnings.diagnostics());
    html! {
        @for sentence in &rule.sentences { p.so-far { (sentence) } }
        @for reading in &rule.readings { p { (replies::sentence(&reading.text)) } }
        @for warning in warnings.filter(|warning| !warning.places.is_empty()) {
            p.warning { b { "Warning: " } (replies::sentence(&warning.message)) }
        }
        pre.code { (rule.code) }
    }
}
