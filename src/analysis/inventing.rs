//! Finds a rule for a bot to add.
//!
//! It builds some at random from the game's menus, and tries first those that are least like the
//! rules in force. In a game with no menus, it picks among the bundled house rules.

use std::collections::HashSet;

use super::new_rules::{read_into, trial_of};
use super::validate::is_newest_plainly_sound;
use crate::game::{Amendment, Error, Game, Handover, Input, Narrator};
use crate::link::{Addition, house_rules};
use crate::model::Cancel;
use crate::phrases::RuleBuilder;
use crate::vm::{Rng, mix};

/// A bot tries no more rules than this in play, so that people are not kept waiting when only those
/// are left that do not suit the table.
const MOST_RULES_TRIED: usize = 5;

/// Building a rule costs next to nothing, so a bot has this many to choose the freshest from.
const RULES_BUILT: usize = 24;

/// Nobody remembers a longer sentence through a deal.
const LONGEST_SENTENCE: usize = 100;

/// A rule that is new at this table, and that there is nothing to say against. There is none if the
/// first few that are tried all draw an objection.
pub fn invent_rule(
    game: &Game,
    narrator: &Narrator,
    cancel: &Cancel,
) -> Result<Option<Amendment>, Error> {
    let texts = match RuleBuilder::new(game) {
        Ok(builder) => built_rules(game, &builder),
        Err(_) => rules_to_try(game),
    };
    let amendments = texts
        .iter()
        .filter_map(|text| Amendment::new(game, text, Handover::Afresh).ok());
    for mut amendment in amendments.take(MOST_RULES_TRIED) {
        Error::unless_cancelled(cancel)?;
        let trial = trial_of(&amendment);
        if let Ok(true) = trial.and_then(|trial| is_newest_plainly_sound(&trial, cancel)) {
            read_into(&mut amendment, narrator, cancel)?;
            return Ok(Some(amendment));
        }
    }
    Error::unless_cancelled(cancel)?;
    Ok(None)
}

/// Some short rules from the menus, with the least familiar first.
fn built_rules(game: &Game, empty: &RuleBuilder) -> Vec<String> {
    let mut rng = Rng::for_bots(mix(game.seed(), game.driver.round() as u64));
    let mut wholes = Vec::new();
    for _ in 0..RULES_BUILT {
        wholes.extend(filled_at_random(empty.clone(), &mut rng));
    }
    wholes.retain(|whole| {
        whole.sentence().chars().count() <= LONGEST_SENTENCE && !whole.repeats_itself()
    });

    let rules = game.build().set.rules.iter();
    let added = Vec::from_iter(rules.filter(|rule| rule.added));
    wholes.sort_by_cached_key(|whole| {
        let sentence = whole.sentence();
        added
            .iter()
            .map(|rule| likeness(&sentence, &rule.sentence))
            .max()
    });
    wholes.iter().filter_map(RuleBuilder::code).collect()
}

/// A bot has no words of its own, so there is none if it comes to a blank for those.
fn filled_at_random(mut builder: RuleBuilder, rng: &mut Rng) -> Option<RuleBuilder> {
    while let Some(blank) = builder.blank() {
        let indices = Vec::from_iter(0..blank.options.len());
        builder.pick(*rng.pick(&indices)?).ok()?;
    }
    Some(builder)
}

/// How much of two sentences is the same words, in quarters, so that chance settles the rest.
fn likeness(one: &str, other: &str) -> usize {
    let words = |sentence: &str| -> HashSet<String> {
        let words = sentence.split(|it: char| !it.is_alphanumeric());
        words.map(str::to_lowercase).collect()
    };
    let one = words(one);
    let other = words(other);
    4 * one.intersection(&other).count() / one.union(&other).count()
}

/// The bundled house rules that bots have not added, each as its `use` line.
///
/// A match has one order for them, and each bot takes it up where the last left off. So a rule that
/// has been turned down is not tried again until all the others have been.
fn rules_to_try(game: &Game) -> Vec<String> {
    let names = house_rules().into_iter();
    let mut texts: Vec<_> = names.map(|name| format!("use {name}")).collect();
    Rng::for_bots(game.seed()).shuffle(&mut texts);

    let mut typed = Vec::new();
    for addition in &game.build().recipe.additions {
        if let Addition::Typed(text) = addition {
            typed.push(text);
        }
    }
    let mut newest_first = typed.iter().rev();
    let place_of = |&added: &&String| texts.iter().position(|text| text == added);
    if let Some(place) = newest_first.find_map(place_of) {
        texts.rotate_left(place);
    }
    texts.retain(|text| !typed.contains(&text));

    let turned_down = MOST_RULES_TRIED * rounds_without_new_rule(game);
    if let Some(place) = turned_down.checked_rem(texts.len()) {
        texts.rotate_left(place);
    }
    texts
}

/// How often a rule has been asked for in vain since the last was added.
fn rounds_without_new_rule(game: &Game) -> usize {
    let mut count = 0;
    for step in game.log.steps().iter().rev() {
        match step.input {
            Input::RuleChange(_) => break,
            Input::NoRule(_) => count += 1,
            _ => {}
        }
    }
    count
}

#[cfg(test)]
mod tests {
    use super::rules_to_try;
    use crate::game::Setup;

    #[test]
    fn the_rules_that_were_passed_over_come_last() {
        let mut game = Setup::new("bartok").seed(3).start().unwrap();
        let before = rules_to_try(&game);
        let place = before
            .iter()
            .position(|text| text.ends_with("/moo"))
            .unwrap();
        game.declare(&before[place]).unwrap();
        assert_eq!(
            rules_to_try(&game),
            [&before[place + 1..], &before[..place]].concat()
        );
    }
}
