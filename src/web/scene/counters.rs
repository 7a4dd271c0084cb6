//! A number for each value of an enumeration, drawn as a ring of bowls in their order.

use houserules::view::Value;
use houserules::words::spaced;
use maud::{Markup, html};

use super::{PickKey, Scene};

/// A bowl shows no more beads than this. Its number is always there.
const MOST_BEADS: i32 = 24;

/// The ring to play on.
pub fn counters(scene: &Scene) -> Markup {
    ring(scene, |key, count| {
        html! {
            button.bowl type="button" data-pick=(PickKey::counter(key))
                aria-label={ (spaced(key)) ": " (count) }
            {
                (beads(count))
                b { (count) }
                small { (spaced(key)) }
            }
        }
    })
}

/// The ring only to look at.
pub fn counters_picture(scene: &Scene) -> Markup {
    ring(scene, |_, count| html! { span.bowl { (beads(count)) } })
}

/// The first half runs along the near side and round the right end, and the second comes back along
/// the far side and round the left. Every other seat sits across the table.
fn ring(scene: &Scene, bowl: impl Fn(&str, i32) -> Markup) -> Markup {
    let Some(counter) = scene.drawn_counters() else {
        return html! {};
    };
    let (mut near, mut far) = counter.keys.split_at(counter.keys.len().div_ceil(2));
    if scene.me.is_some_and(|seat| seat.index() % 2 == 1) {
        (near, far) = (far, near);
    }
    let bowl = |key: &String| bowl(key, count(scene, &counter.variable, key));
    let Some((right, near)) = near.split_last() else {
        return html! {};
    };
    let Some((left, far)) = far.split_last() else {
        return html! {};
    };
    html! {
        div.ring role="group" aria-label=(spaced(&counter.variable)) {
            div.end { (bowl(left)) }
            div.sides {
                div.bowls { @for key in far.iter().rev() { (bowl(key)) } }
                div.bowls { @for key in near { (bowl(key)) } }
            }
            div.end { (bowl(right)) }
        }
    }
}

/// A view leaves out the values that are 0.
fn count(scene: &Scene, variable: &str, key: &str) -> i32 {
    let keys = [Value::Named(key.into())];
    let mut variables = scene.view.variables.iter();
    let found = variables.find(|known| known.name.name == variable && known.name.keys == keys);
    match found.map(|found| &found.value) {
        Some(&Value::Number(count)) => count,
        _ => 0,
    }
}

/// A few beads are drawn larger than many.
fn beads(count: i32) -> Markup {
    let view_box = if count <= 7 {
        "-34 -34 68 68"
    } else {
        "-50 -50 100 100"
    };
    html! {
        svg viewBox=(view_box) aria-hidden="true" {
            @for index in 0..count.min(MOST_BEADS) { (bead(index)) }
        }
    }
}

/// Beads lie as a sunflower's seeds do, so that each new one leaves the others where they were.
fn bead(index: i32) -> Markup {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let distance = 8.4 * (index as f32 + 0.9).sqrt();
    let angle = index as f32 * GOLDEN_ANGLE;
    let (sine, cosine) = angle.sin_cos();
    html! {
        circle cx=((distance * cosine).round()) cy=((distance * sine).round()) r="8" {}
    }
}
