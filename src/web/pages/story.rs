//! The story and the talk, as items of lists.

use houserules::Seat;
use houserules::view::{EventKind, LogEntry, Phrase, PhrasePart, RuleView};
use houserules::words::listed;
use maud::{Markup, html};

use crate::scene::{Scene, seat_badge};
use crate::web::store::Remark;

pub fn story(scene: &Scene, entries: &[LogEntry]) -> Markup {
    html! {
        @for entry in entries {
            @for (index, paragraph) in scene.storyteller.tell(entry).iter().enumerate() {
                li {
                    @if index == 0 && let Some(seat) = entry.seat() {
                        (seat_badge(&scene.outline.looks, seat))
                    }
                    (paragraph)
                }
            }
        }
    }
}

/// What must not be missed where only the end of the story shows: a round's winners, a new rule,
/// and a rule that is announced against the viewer.
pub fn headlines(scene: &Scene, entries: &[LogEntry]) -> Markup {
    let events = entries.iter().flat_map(|entry| &entry.events);
    html! {
        @for event in events {
            @match &event.kind {
                EventKind::RoundWon(winners) if scene.view.winners.is_none() => {
                    p { b { (round_result(scene, winners)) } }
                }
                EventKind::RuleAdded { sentence, .. } => p { b { "New rule: " } (sentence) },
                EventKind::Announced(line) => {
                    @if let Some(rule) = rule_against_viewer(scene, line) {
                        p { b { (scene.storyteller.phrase(line)) } " " (rule.sentence) }
                    }
                }
                _ => {},
            }
        }
    }
}

fn round_result(scene: &Scene, winners: &[Seat]) -> String {
    match winners {
        [] => "The round ends with no winner.".into(),
        [winner] if Some(*winner) == scene.me => "You win the round!".into(),
        _ => {
            let names = listed(winners.iter().map(|&seat| scene.name(seat)), "and");
            format!("The round goes to {names}.")
        }
    }
}

/// The rule that a line names, if the line is about the viewer.
fn rule_against_viewer<'s>(scene: &'s Scene, line: &Phrase) -> Option<&'s RuleView> {
    if !line.parts.contains(&PhrasePart::Seat(scene.me?)) {
        return None;
    }
    let mut rules = scene.outline.rules.iter();
    rules.find(|rule| line.parts.contains(&PhrasePart::Rule(rule.name.clone())))
}

pub fn whole_story(scene: &Scene, log: &[LogEntry]) -> Markup {
    let items = story(scene, log);
    html! {
        @if items.0.is_empty() {
            p { "Nothing has happened yet." }
        } @else {
            ol.story { (items) }
        }
    }
}

pub fn talk(remarks: &[Remark], reader: Option<Seat>) -> Markup {
    html! { @for said in remarks { (remark(said, reader)) } }
}

pub fn remark(remark: &Remark, reader: Option<Seat>) -> Markup {
    let reader = reader.map(Seat::index);
    let is_own = reader == Some(remark.speaker.seat_index);
    html! {
        li.own[is_own].private[remark.listener.is_some()] {
            b {
                bdi { (remark.speaker.name) }
                @match &remark.listener {
                    Some(listener) if is_own => { ", only to " bdi { (listener.name) } },
                    Some(_) => ", only to you",
                    None => {},
                }
            }
            " " bdi { (remark.text) }
        }
    }
}
