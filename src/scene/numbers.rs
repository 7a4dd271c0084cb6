//! Numbers that are drawn as dice or as seeds.

use houserules::view::{Notice, NumberLook, Phrase, PhrasePart};
use houserules::words::counted;
use maud::{Markup, html};

use super::Scene;
use super::geometry::{PathData, Spot};

/// The pips of each face of a die, on a grid of three by three that is counted along its rows.
const FACES: [&[u8]; 6] = [
    &[4],
    &[2, 6],
    &[2, 4, 6],
    &[0, 2, 6, 8],
    &[0, 2, 4, 6, 8],
    &[0, 2, 3, 5, 6, 8],
];

/// A round heap shows no more seeds than this, and a long one twice as many.
const MOST_SEEDS: usize = 24;

/// Up to this many, the seeds of a round heap need not overlap.
const LOOSE_SEEDS: usize = 9;

/// How far from the middle of a heap the middle of a seed can be.
const HEAP_RADIUS: f32 = 31.0;

/// The colours of scene.css that seeds take in turn.
const SEED_COLOURS: [&str; 3] = ["seed-0", "seed-1", "seed-2"];

/// One part of a text whose numbers are drawn.
pub enum Token {
    Words(String),
    Number(usize),
}

/// Whether a notice lies on the table, and not among the viewer's lines. One that is not for
/// every reader needs its words to say so.
pub fn is_on_the_table(notice: &Notice) -> bool {
    notice.look.is_some() && notice.only_for.is_none()
}

/// The notices that have dice or seeds in them.
pub fn drawn_notices(scene: &Scene) -> Markup {
    let notices = scene.view.notices.iter();
    html! {
        @for notice in notices.filter(|notice| is_on_the_table(notice)) {
            @if let Some(look) = notice.look {
                p.shown {
                    @for token in tokens(scene, &notice.line, look) { (in_line(&token, look)) }
                }
            }
        }
    }
}

fn in_line(token: &Token, look: NumberLook) -> Markup {
    html! {
        @match (token, look) {
            (Token::Words(words), _) => span { (words) },
            (&Token::Number(pips), NumberLook::Dice) => {
                svg.die viewBox="0 0 100 100" role="img" aria-label=(pips) { (die(pips)) }
            }
            (&Token::Number(count), _) => {
                svg.heap viewBox="-44 -44 88 88" role="img" aria-label=(counted(count, "seed")) {
                    (seeds(count, Spot::default()))
                }
                b aria-hidden="true" { (count) }
            }
        }
    }
}

/// Splits a text at the numbers that a look can draw. A number in a player's name is not one, and
/// the commas of a list of numbers are dropped.
pub fn tokens(scene: &Scene, phrase: &Phrase, look: NumberLook) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut words = String::new();
    for part in &phrase.parts {
        let PhrasePart::Words(text) = part else {
            let mut alone = Phrase::default();
            alone.parts.push(part.clone());
            words += &scene.storyteller.phrase(&alone);
            continue;
        };
        for run in text.split_inclusive(|it: char| !it.is_alphanumeric()) {
            let word = run.trim_end_matches(|it: char| !it.is_alphanumeric());
            let is_negative = words.ends_with('-');
            match word.parse() {
                Ok(number) if can_draw(look, number) && !is_negative => {
                    add_words(&mut tokens, &words);
                    tokens.push(Token::Number(number));
                    words = run[word.len()..].into();
                }
                _ => words += run,
            }
        }
    }
    add_words(&mut tokens, &words);
    tokens
}

pub fn can_draw(look: NumberLook, number: usize) -> bool {
    look != NumberLook::Dice || (1..=FACES.len()).contains(&number)
}

fn add_words(tokens: &mut Vec<Token>, words: &str) {
    let bare = words.trim_matches([' ', ',', '.']);
    if !bare.is_empty() && bare != "and" {
        tokens.push(Token::Words(words.trim().into()));
    }
}

/// The face of a die, in a box of 100 by 100.
pub fn die(number: usize) -> Markup {
    let face = FACES.get(number.wrapping_sub(1)).copied();
    debug_assert!(face.is_some(), "no die has {number}");
    let mut pips = PathData::default();
    for &place in face.unwrap_or_default() {
        let step = Spot::new(f32::from(place % 3), f32::from(place / 3));
        pips.dot(Spot::new(28.0, 28.0) + step * 22.0);
    }
    html! {
        rect.die-face x="5" y="5" width="90" height="90" rx="18" {}
        path.pips d=(pips) {}
    }
}

/// A heap round the origin, which may be drawn out by `half_span` each way. Seeds lie as a
/// sunflower's do, so that each new one leaves the others about where they were.
pub fn seeds(count: usize, half_span: Spot) -> Markup {
    const GOLDEN_ANGLE: f32 = 137.507_77;
    let length = half_span.length();
    let roominess = if length > 0.0 { 2 } else { 1 };
    let count = count.min(MOST_SEEDS * roominess);
    let places = count.max(LOOSE_SEEDS * roominess) as f32;

    let mut colours = SEED_COLOURS.map(|class| (class, PathData::default()));
    for index in 0..count {
        let outwards = ((index as f32 + 0.5) / places).sqrt();
        let step = Spot::at_angle(index as f32 * GOLDEN_ANGLE) * outwards;
        let drawn_out = half_span * step.dot(half_span.unit());
        let (_, dots) = &mut colours[index % SEED_COLOURS.len()];
        dots.dot(step * HEAP_RADIUS + drawn_out * 0.8);
    }
    html! {
        @for (class, dots) in colours.iter().take(count) {
            path.seed-edge d=(dots) {}
            path class={ "seed " (class) } d=(dots) {}
        }
    }
}
