//! A number for each value of an enumeration, drawn as a ring of bowls in their order.

use houserules::view::Value;
use houserules::words::spaced;
use maud::{Markup, html};

use super::geometry::Spot;
use super::numbers::seeds;
use super::{PickKey, Scene};

/// The ring to play on.
pub fn counters(scene: &Scene) -> Markup {
    ring(scene, |key, count| {
        html! {
            button.bowl type="button" data-pick=(PickKey::counter(key))
                aria-label={ (spaced(key)) ": " (count) }
            {
                (heap(count))
                b { (count) }
                small { (spaced(key)) }
            }
        }
    })
}

/// The ring only to look at.
pub fn counters_picture(scene: &Scene) -> Markup {
    ring(scene, |_, count| html! { span.bowl { (heap(count)) } })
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

fn heap(count: i32) -> Markup {
    let count = usize::try_from(count).unwrap_or(0);
    html! {
        svg viewBox="-44 -44 88 88" aria-hidden="true" { (seeds(count, Spot::default())) }
    }
}
