//! Cards, drawn from what is printed on them. Each is in a box of 100 by 140.
//!
//! A card of two faces or more has the first in its corner and the last as its suit. A card of one
//! face is drawn as a tarot card.

use houserules::view::{CardFace, SeatView};
use houserules::words::{capitalised, spaced};
use maud::{Markup, html};

/// The suits that cards.svg has, each by its name and its symbol, and with its ink.
const SUITS: [(&str, &str, &str); 5] = [
    ("clubs", "♣", "ink-black"),
    ("diamonds", "♦", "ink-red"),
    ("hearts", "♥", "ink-red"),
    ("spades", "♠", "ink-black"),
    ("stars", "★", "ink-blue"),
];

/// The inks for any other suit. One that is named after an ink has that.
const INKS: [&str; 6] = ["blue", "green", "purple", "yellow", "red", "black"];

/// The figures of cards.svg, each with the names of the faces that it is for.
const COURTS: [(&str, [&str; 2]); 4] = [
    ("#court-jack", ["j", "jack"]),
    ("#court-queen", ["q", "queen"]),
    ("#court-king", ["k", "king"]),
    (JOKER, ["joker", "jester"]),
];
const JOKER: &str = "#court-joker";
const TAROT_FIGURES: [&str; 5] = ["page", "knight", "queen", "king", "major"];

/// How many coins stand in each row of a tarot card, for each number from 1.
const COIN_ROWS: [&[i32]; 10] = [
    &[1],
    &[1, 1],
    &[1, 1, 1],
    &[2, 2],
    &[2, 1, 2],
    &[2, 2, 2],
    &[2, 3, 2],
    &[2, 2, 2, 2],
    &[3, 3, 3],
    &[2, 3, 3, 2],
];

pub fn card(view: &SeatView, name: &str) -> Markup {
    let faces = view.card(name).map_or(&[][..], |card| &card.faces);
    html! {
        svg.card viewBox="0 0 100 140" aria-hidden="true" {
            @match faces {
                [] => (tarot(name)),
                [only] if court(only) == Some(JOKER) => (joker(only)),
                [only] => (tarot(&only.name)),
                [rank, between @ .., suit] => (suited(rank, between, suit)),
            }
        }
    }
}

pub fn card_back() -> Markup {
    html! {
        svg.card viewBox="0 0 100 140" aria-hidden="true" { use href="#card-back" {} }
    }
}

/// The picture of the suit with that name, if there is one.
pub fn suit_icon(name: &str) -> Markup {
    html! {
        @if let Some((picture, _, ink)) = SUITS.iter().find(|(known, ..)| *known == name) {
            svg class={ "suit " (ink) } viewBox="-14 -14 28 28" aria-hidden="true" {
                use href={ "#suit-" (picture) } {}
            }
        }
    }
}

/// A card as it is read aloud, such as "Q of diamonds".
pub fn card_in_words(view: &SeatView, name: &str) -> String {
    let Some(card) = view.card(name) else {
        return name.into();
    };
    let words: Vec<String> = card.faces.iter().map(|face| spaced(&face.name)).collect();
    match &words[..] {
        [rank, suit] => format!("{rank} of {suit}"),
        _ => words.join(" "),
    }
}

fn court(face: &CardFace) -> Option<&'static str> {
    let name = face.name.to_lowercase();
    let (id, _) = COURTS.iter().find(|(_, names)| names.contains(&&*name))?;
    Some(id)
}

fn suited(rank: &CardFace, between: &[CardFace], suit: &CardFace) -> Markup {
    let is_drawn = |(name, symbol, _): &&(&str, &str, &str)| {
        suit.name.eq_ignore_ascii_case(name) || suit.symbol == *symbol
    };
    let Some((picture, _, ink)) = SUITS.iter().find(is_drawn) else {
        return worded(rank, between, suit);
    };
    html! {
        use href="#card-blank" {}
        g class=(ink) {
            (index(rank))
            use href={ "#suit-" (picture) } transform="translate(19 49)scale(1.15)" {}
            @if !between.is_empty() {
                (words(between))
            } @else if let Some(figure) = court(rank) {
                use href=(figure) {}
            } @else {
                use href={ "#suit-" (picture) } transform="translate(60 96)scale(2.7)" {}
            }
        }
    }
}

/// A card whose suit has no picture has its symbol in the corner, and its faces in words.
fn worded(rank: &CardFace, between: &[CardFace], suit: &CardFace) -> Markup {
    let named = INKS.iter().find(|ink| suit.name.eq_ignore_ascii_case(ink));
    let ink = named.unwrap_or(&INKS[suit.order % INKS.len()]);
    let mut faces = between.to_vec();
    if rank.symbol.chars().count() > 2 {
        faces.insert(0, rank.clone());
    }
    faces.push(suit.clone());
    html! {
        use href="#card-blank" {}
        g class={ "ink-" (ink) } {
            (index(rank))
            text.c-index x="19" y="60" { (initials(&suit.symbol, 1)) }
            (words(&faces))
        }
    }
}

fn index(face: &CardFace) -> Markup {
    html! { text.c-index x="19" y="30" { (initials(&face.symbol, 2)) } }
}

/// The names of some faces, one above another at the foot of a card.
fn words(faces: &[CardFace]) -> Markup {
    html! {
        @for (line, face) in (0..3).zip(faces.iter().rev()) {
            @let name = spaced(&face.name);
            text.c-word x="50" y=(126 - 21 * line) textLength=[squeezed(&name, 8, 86)]
                lengthAdjust="spacingAndGlyphs" { (name) }
        }
    }
}

fn joker(face: &CardFace) -> Markup {
    html! {
        use href="#card-blank" {}
        g.ink-red {
            text.c-word x="50" y="24" { (face.name) }
            use href="#suit-stars" transform="translate(19 49)scale(1.15)" {}
            use href=(JOKER) {}
        }
    }
}

fn tarot(name: &str) -> Markup {
    let lowercase = name.to_lowercase();
    let number: Option<usize> = name.parse().ok();
    let coins = number.and_then(|number| COIN_ROWS.get(number.checked_sub(1)?));
    let caption = capitalised(&spaced(name));
    html! {
        use href="#tarot-frame" {}
        @if let Some(rows) = coins {
            (coin_rows(rows))
        } @else if TAROT_FIGURES.contains(&&*lowercase) {
            use href={ "#tarot-" (lowercase) } {}
        } @else {
            use href="#tarot-medallion" {}
            text.c-initial x="50" y="71" { (initials(&caption, 2)) }
        }
        text.c-name.numeral[coins.is_some()] x="50" y=(if coins.is_some() { 130 } else { 128 })
            textLength=[squeezed(&caption, 10, 76)]
            lengthAdjust="spacingAndGlyphs" { (caption) }
    }
}

fn coin_rows(rows: &[i32]) -> Markup {
    const SPACING: i32 = 24;
    let offset = |index: i32, count: i32| index * SPACING - (count - 1) * SPACING / 2;
    let scale = if rows == [1] { 2.4 } else { 1.0 };
    html! {
        @for (row, &count) in (0..).zip(rows) {
            @for column in 0..count {
                @let x = 50 + offset(column, count);
                @let y = 61 + offset(row, rows.len() as i32);
                use href="#tarot-coin"
                    transform={ "translate(" (x) " " (y) ")scale(" (scale) ")" } {}
            }
        }
    }
}

fn initials(text: &str, count: usize) -> String {
    capitalised(text).chars().take(count).collect()
}

/// The width to squeeze a text into, if it has more letters than fit there.
fn squeezed(text: &str, letters: usize, width: u32) -> Option<u32> {
    (text.chars().count() > letters).then_some(width)
}
