//! Cards as they are said, such as `the queen of diamonds`. Every text here is in lower case.

use crate::model::{Card, Components, EnumId, Spellings, Word, number_word};

const ARTICLES: [&str; 3] = ["the ", "a ", "an "];

/// What may stand between two faces.
const LINKS: [&str; 6] = ["", " ", " of ", " of the ", "-", "-of-"];

/// Each card that a text starts by saying, after how much of the text that is.
pub fn cards_starting(components: &Components, text: &str) -> Vec<(usize, Word)> {
    let mut found = Vec::new();
    // A pack may be declared by number and colour, and its cards called `red 7`.
    for is_reversed in [false, true] {
        for (value, card) in (0..).zip(&components.cards) {
            for rest in after_card(components, card, text, is_reversed) {
                found.push((text.len() - rest.len(), value));
            }
        }
        if !found.is_empty() {
            break;
        }
    }
    found
}

/// Each value of an enumeration that a text starts by saying, after how much of the text that is.
pub fn faces_starting(components: &Components, id: EnumId, text: &str) -> Vec<(usize, Word)> {
    let mut found = Vec::new();
    for (value, face) in (0..).zip(&components.enums[id.index()].values) {
        for rest in after_face(face, &[text]) {
            found.push((text.len() - rest.len(), value));
        }
    }
    found
}

/// What is left of a text after each way in which it starts with a card.
fn after_card<'t>(
    components: &Components,
    card: &Card,
    text: &'t str,
    is_reversed: bool,
) -> Vec<&'t str> {
    let mut faces = card.faces.clone();
    if is_reversed {
        faces.reverse();
    }

    let mut rests = after_any(&ARTICLES, &[text]);
    rests.push(text);
    for (index, (id, value)) in faces.into_iter().enumerate() {
        if index > 0 {
            // Faces that are run together are in their declared order.
            let links = if is_reversed { &LINKS[1..] } else { &LINKS };
            rests = after_any(links, &rests);
        }
        if rests.is_empty() {
            break;
        }
        rests = after_face(components.face(id, value), &rests);
    }
    rests
}

fn after_face<'t>(face: &Spellings, texts: &[&'t str]) -> Vec<&'t str> {
    let mut words = Vec::new();
    for spelling in face.all() {
        let spelling = spelling.to_lowercase();
        let number = spelling.parse::<usize>().ok();
        if let Some(word) = number.and_then(number_word) {
            words.push(word.to_string());
        }
        words.push(spelling.replace('_', " "));
        words.push(spelling);
    }
    // A suit is named in the plural, and one card of it is a `diamond`.
    if let Some(singular) = face.name.to_lowercase().strip_suffix('s')
        && singular.len() > 1
    {
        words.push(singular.into());
    }
    after_any(&words, texts)
}

/// What is left of each text after each start that it has. No rest is given twice, so that their
/// number cannot grow with each face.
fn after_any<'t>(starts: &[impl AsRef<str>], texts: &[&'t str]) -> Vec<&'t str> {
    let mut rests = Vec::new();
    for text in texts {
        for start in starts {
            rests.extend(text.strip_prefix(start.as_ref()));
        }
    }
    rests.sort_unstable_by_key(|rest| rest.len());
    rests.dedup_by_key(|rest| rest.len());
    rests
}
