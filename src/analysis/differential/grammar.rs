//! Writes rule text at random, from the phrases in `games.grammar`.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::vm::Rng;

/// From this depth on, it grows likelier that only the plainest phrases are chosen, until it is certain.
const SHALLOW: u32 = 6;
const DEEPEST: u32 = 14;

struct Phrase {
    /// What must be in scope for it to make sense.
    needs: Vec<&'static str>,
    text: &'static str,
}

static PHRASES: LazyLock<HashMap<&str, Vec<Phrase>>> = LazyLock::new(|| {
    let mut phrases: HashMap<_, Vec<_>> = HashMap::new();
    let mut category = "";
    for line in include_str!("games.grammar")
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with("//"))
    {
        let Some(line) = line.strip_prefix("  ") else {
            category = line;
            continue;
        };
        for choice in line.split(" | ") {
            let phrase = match choice
                .strip_prefix('?')
                .and_then(|rest| rest.split_once(' '))
            {
                Some((needs, text)) => Phrase {
                    needs: needs.split(',').collect(),
                    text,
                },
                None => Phrase {
                    needs: Vec::new(),
                    text: choice,
                },
            };
            phrases.entry(category).or_default().push(phrase);
        }
    }
    phrases
});

pub fn write(category: &str, rng: &mut Rng) -> String {
    expand(category, &[], 0, rng)
}

fn expand(category: &str, scope: &[&str], depth: u32, rng: &mut Rng) -> String {
    let is_in_scope = |phrase: &&Phrase| phrase.needs.iter().all(|need| scope.contains(need));
    let mut phrases = Vec::from_iter(PHRASES[category].iter().filter(is_in_scope));
    let holes = |phrase: &Phrase| phrase.text.matches('‹').count();
    if SHALLOW + rng.roll(DEEPEST - SHALLOW) < depth {
        let fewest = phrases.iter().map(|phrase| holes(phrase)).min();
        phrases.retain(|phrase| Some(holes(phrase)) == fewest);
    }
    let mut rest = phrases[rng.roll(phrases.len() as u32) as usize].text;
    let mut written = String::new();
    while let Some((before, after)) = rest.split_once('‹') {
        let (hole, after) = after.split_once('›').unwrap();
        written += before;
        written += &fill(hole, scope, depth, rng);
        rest = after;
    }
    (written + rest).replace('¶', "\n")
}

fn fill(hole: &str, scope: &[&str], depth: u32, rng: &mut Rng) -> String {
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
