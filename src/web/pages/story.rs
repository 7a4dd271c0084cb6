//! The story and the talk, as items of lists.

use houserules::Seat;
use houserules::view::LogEntry;
use maud::{Markup, html};

use crate::web::scene::{Scene, seat_badge};
use crate::web::store::Remark;

pub fn story(scene: &Scene, entries: &[LogEntry]) -> Markup {
    html! {
        @for entry in entries {
            @for (index, paragraph) in scene.storyteller.tell(entry).iter().enumerate() {
                li {
                    @if let Some(seat) = entry.seat().filter(|_| index == 0) {
                        (seat_badge(&scene.outline.looks, seat))
                    }
                    (paragraph)
                }
            }
        }
    }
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
