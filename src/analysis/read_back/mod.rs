//! Reads a rule back: what sets it off, how often, and an example.
//!
//! All of it comes from the rule's code and from sampled play. Its sentence is never looked at, so
//! a rule that does not do what it says can be seen not to.
//!
//! `triggers` counts when each of the rule's conditions holds, `wording` puts the counts into
//! words, and `example` tells one time that one did. `changes` is for a rule that only replaces
//! definitions.

mod changes;
mod example;
mod triggers;
mod wording;

use super::trials::{into_house_rule, usual_start};
use crate::game::{Error, Game, Narrator, ReadingBack};
use crate::model::{Cancel, RuleId, listed, printable};
use changes::{example_of_change, replaced_names};
use triggers::sample_triggers;

/// Each rule costs a sample of its own, and a file of many is not read one by one.
const MOST_RULES_READ: usize = 5;

/// What each of the newest few rules that have been added to a game does, oldest first.
///
/// The same rules give the same words on any machine, whatever the game's seed.
///
/// ```
/// use houserules::{Cancel, Setup, analysis};
///
/// let mut game = Setup::new("bartok").start()?;
/// game.declare("rule skips \"Anything.\" { after play if card is K♠ { skip } }")?;
/// let readings = analysis::read_back(&game, &Cancel::default())?;
/// assert!(readings[0].text.starts_with("It acts when a player plays K♠ only"));
/// # Ok::<(), houserules::Error>(())
/// ```
pub fn read_back(game: &Game, cancel: &Cancel) -> Result<Vec<ReadingBack>, Error> {
    let game = into_house_rule(game.clone())?;
    let build = game.build();
    let trial = usual_start(build, 0, &build.recipe.additions)?;
    read_back_from(&trial, 0, &game.narrator(), cancel)
}

/// Reads back the rules that a trial's additions bring, from the one at that index on.
pub fn read_back_from(
    trial: &Game,
    first_addition: usize,
    narrator: &Narrator,
    cancel: &Cancel,
) -> Result<Vec<ReadingBack>, Error> {
    let set = &trial.build().set;
    let files = set.files_laid_from(first_addition);
    let mut rules = Vec::from_iter((0..set.rules.len()).map(RuleId::new));
    rules.retain(|rule| files.contains(&set.rules[rule.index()].span.file));

    let mut readings = Vec::new();
    for &rule in &rules[rules.len().saturating_sub(MOST_RULES_READ)..] {
        readings.push(ReadingBack {
            rule: set.rules[rule.index()].name.clone(),
            text: printable(&reading_of(trial, rule, narrator, cancel)?),
        });
    }
    Ok(readings)
}

fn reading_of(
    trial: &Game,
    rule: RuleId,
    narrator: &Narrator,
    cancel: &Cancel,
) -> Result<String, Error> {
    let info = &trial.build().set.rules[rule.index()];
    if info.bare {
        return Ok("It is only a sentence, and is unenforced: the players must see to it.".into());
    }
    let sample = sample_triggers(trial, rule, cancel)?;
    let mut sentences = wording::sentences(&sample, trial.build());
    let replaced = replaced_names(trial, rule);
    if !replaced.is_empty() {
        sentences.push(format!("It changes {}.", listed(replaced, "and")));
    }

    let telling = wording::telling_triggers(&sample);
    if !telling.is_empty() {
        let examples = telling.iter().flat_map(|trigger| &trigger.examples);
        sentences.extend(example::best_told(trial, &info.name, examples, narrator));
    } else if sample.triggers.is_empty() {
        sentences.extend(example_of_change(trial, rule, narrator, cancel)?);
    }
    if sentences.is_empty() {
        sentences.push("Nothing sets it off, and it changes nothing in play.".into());
    }
    Ok(sentences.join(" "))
}
