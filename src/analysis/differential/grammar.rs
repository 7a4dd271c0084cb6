//! Writes rule text at random, from the phrases in `games.grammar`, which explains its notation.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::vm::Rng;

/// Past this depth it grows likelier that only the phrases with the fewest holes are chosen.
const SHALLOW: u32 = 6;
/// From this depth on only the phrases with the fewest holes are chosen, so that the text ends.
const DEEPEST: u32 = 14;

/// One way to write a category, such as `‹number› + ‹number›`.
struct Phrase {
    /// What must be in scope for the phrase to make sense.
    needs: Vec<&'static str>,
    text: &'static str,
}

impl Phrase {
    /// Reads `text`, or `?need,need text`.
    fn parse(choice: &'static str) -> Phrase {
        if let Some(rest) = choice.strip_prefix('?')
            && let Some((needs, text)) = rest.split_once(' ')
        {
            return Phrase {
                needs: needs.split(',').collect(),
                text,
            };
        }
        Phrase {
            needs: Vec::new(),
            text: choice,
        }
    }

    fn fits_scope(&self, scope: &[&str]) -> bool {
        self.needs.iter().all(|need| scope.contains(need))
    }

    fn count_holes(&self) -> usize {
        self.text.matches('‹').count()
    }
}

/// The phrases of each category.
static PHRASES: LazyLock<HashMap<&str, Vec<Phrase>>> = LazyLock::new(parse_grammar);

fn parse_grammar() -> HashMap<&'static str, Vec<Phrase>> {
    let mut phrases: HashMap<&str, Vec<Phrase>> = HashMap::new();
    let mut category = "";
    for line in include_str!("games.grammar").lines() {
        if line.is_empty() || line.starts_with("//") {
            continue;
        }
        let Some(choices) = line.strip_prefix("  ") else {
            category = line;
            continue;
        };
        for choice in choices.split(" | ") {
            phrases
                .entry(category)
                .or_default()
                .push(Phrase::parse(choice));
        }
    }
    phrases
}

/// Writes a random text of a category, such as `game`.
pub fn generate(category: &str, rng: &mut Rng) -> String {
    expand(category, &[], 0, rng)
}

/// Chooses a phrase of the category, and fills its holes from left to right.
fn expand(category: &str, scope: &[&str], depth: u32, rng: &mut Rng) -> String {
    let mut rest = choose_phrase(category, scope, depth, rng).text;
    let mut written = String::new();
    while let Some((before, after)) = rest.split_once('‹') {
        let (hole, after) = after.split_once('›').unwrap();
        written += before;
        written += &fill_hole(hole, scope, depth, rng);
        rest = after;
    }
    written += rest;
    written.replace('¶', "\n")
}

fn choose_phrase(category: &str, scope: &[&str], depth: u32, rng: &mut Rng) -> &'static Phrase {
    let mut phrases: Vec<&Phrase> = PHRASES[category]
        .iter()
        .filter(|phrase| phrase.fits_scope(scope))
        .collect();

    let depth_limit = SHALLOW + rng.roll(DEEPEST - SHALLOW);
    if depth > depth_limit {
        let fewest = phrases
            .iter()
            .map(|phrase| phrase.count_holes())
            .min()
            .unwrap();
        phrases.retain(|phrase| phrase.count_holes() == fewest);
    }

    let index = rng.roll(phrases.len() as u32) as usize;
    phrases[index]
}

/// Fills a hole such as `number p -luck`: a category, and then changes to the scope.
fn fill_hole(hole: &str, scope: &[&str], depth: u32, rng: &mut Rng) -> String {
    let mut words = hole.split(' ');
    let category = words.next().unwrap();
    let mut scope = scope.to_vec();
    for change in words {
        match change.strip_prefix('-') {
            Some(name) => scope.retain(|other| *other != name),
            None => scope.push(change),
        }
    }
    expand(category, &scope, depth + 1, rng)
}
