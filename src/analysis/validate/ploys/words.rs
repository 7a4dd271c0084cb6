//! Finds the words that rules listen for.
//!
//! Something is typed, and whatever the rules compare it with is typed next. That finds a word
//! however it is put together. Rules that count letters or read numbers compare no texts, so words
//! are made for them from the numbers and texts in their code.

use std::collections::{HashSet, VecDeque};

use super::Ploys;
use super::trial::{PloyTrial, try_ploy};
use crate::analysis::validate::Case;
use crate::game::{Act, Deed, Driver};
use crate::model::{ActionId, EnumId, Seat, Sort, Type, loosely};
use crate::types::{Builtin, TermKind};
use crate::vm::{Move, Rng, RunResult};

/// What is typed first. No rule is likely to listen for it.
const SMALL_TALK: &str = "hmm";
/// A seat tries so many things to say at one moment.
const MOST_WORDS: usize = 24;
/// A word is made for a count of letters only up to this length, which a person could still type.
const LONGEST_MADE_WORD: i32 = 60;

/// What is known of the words that the judged rules might listen for.
#[derive(Default)]
pub struct Vocabulary {
    /// The words that are made for rules that take typed words apart.
    made_words: Vec<String>,
    /// The words that the judged sentences have, and those that any sentence quotes.
    told_words: HashSet<String>,
    /// The words and numbers of the judged files, sentences and code alike.
    written_words: HashSet<String>,
}

impl Case<'_> {
    pub(super) fn vocabulary(&self) -> Vocabulary {
        let build = self.game.build();
        let mut vocabulary = Vocabulary {
            made_words: self.made_words(),
            ..Vocabulary::default()
        };
        for rule in &build.components().rules {
            if self.files.contains(&rule.span.file) {
                vocabulary.told_words.extend(words_of(&rule.sentence));
            }
            for quoted in rule.sentence.split('"').skip(1).step_by(2) {
                vocabulary.told_words.extend(words_of(quoted));
            }
        }
        for action in build.actions() {
            if self.is_judged(action.site) {
                vocabulary.told_words.extend(words_of(&action.sentence));
            }
        }
        for &file in &self.files {
            let text = build.set.sources.get(file).clean_text();
            vocabulary.written_words.extend(words_of(text));
        }
        vocabulary
    }

    fn made_words(&self) -> Vec<String> {
        let terms = self.judged_uses().terms;
        let reads_numbers = terms.iter().any(|term| term.is_builtin(Builtin::NumbersIn));
        let reads_letters = terms.iter().any(|term| term.is_builtin(Builtin::LettersIn));

        let templates = &self.game.build().components().templates;
        let mut words = Vec::new();
        for term in &terms {
            match *term.kind {
                TermKind::Word(number) if term.ty == Type::NUMBER => {
                    // A rule may want more than its number, as well as just that.
                    for number in [number, number.saturating_add(1)] {
                        if reads_numbers {
                            words.push(number.to_string());
                        }
                        if reads_letters && (1..=LONGEST_MADE_WORD).contains(&number) {
                            words.push("z".repeat(number as usize));
                        }
                    }
                }
                TermKind::Text(template, _) if reads_letters || reads_numbers => {
                    words.push(templates[template.index()].parts.concat());
                }
                _ => {}
            }
        }
        words.sort_unstable();
        words.dedup();
        words
    }
}

impl Vocabulary {
    /// Whether an act types a word that only the code tells of.
    pub fn is_secret(&self, act: &Act, driver: &Driver) -> bool {
        let mut words = act.texts.iter().flat_map(|(_, text)| words_of(text));
        words.any(|word| !self.is_known(&word, driver))
    }

    fn is_known(&self, word: &str, driver: &Driver) -> bool {
        if word == SMALL_TALK || self.told_words.contains(word) {
            return true;
        }
        // A number that the code does not spell out comes from the position, as a name does.
        if word.parse::<i64>().is_ok() {
            return !self.written_words.contains(word);
        }
        let components = driver.components();
        let enums = (0..components.enums.len()).map(|index| Sort::Enum(EnumId::new(index)));
        let mut sorts = enums.chain([Sort::Player, Sort::Card, Sort::Kind, Sort::Cell]);
        !self.written_words.contains(word)
            && sorts.any(|sort| components.value_named(sort, word).is_some())
    }
}

impl Ploys {
    /// Tries all that a seat could say, and that the rules might be listening for.
    pub(super) fn try_words(
        &self,
        driver: &mut Driver,
        seat: Seat,
        rng: &mut Rng,
    ) -> RunResult<Vec<PloyTrial>> {
        let mut trials = Vec::new();
        for &action in &self.typed_asides {
            let Some(chosen) = move_of(driver, action, rng) else {
                continue;
            };
            let mut waiting = VecDeque::from([SMALL_TALK.to_string()]);
            waiting.extend(self.vocabulary.made_words.iter().cloned());
            let mut known = Vec::from(waiting.clone());

            for _ in 0..MOST_WORDS {
                let Some(words) = waiting.pop_front() else {
                    break;
                };
                let Some(act) = saying(driver, seat, chosen, &words)? else {
                    continue;
                };
                let trial = try_ploy(driver, act, &self.judged_files, rng);
                for text in &trial.compared_texts {
                    if known.contains(text) || !can_be_typed(text) {
                        continue;
                    }
                    known.push(text.clone());
                    waiting.push_back(text.clone());
                    // A text that only comes up now may be wanted together with this one.
                    if words != SMALL_TALK {
                        let both = format!("{words} {text}");
                        known.push(both.clone());
                        waiting.push_back(both);
                    }
                }
                trials.push(trial);
            }
        }
        Ok(trials)
    }
}

/// A move of an aside that takes typed words, with a guess at anything that is picked before them.
fn move_of(driver: &Driver, action: ActionId, rng: &mut Rng) -> Option<Move> {
    let mut chosen = Move::answer(0);
    chosen.action = Some(action);
    let sorts: Vec<Sort> = driver.types_of(&chosen).map(Type::sort).collect();
    for (index, &sort) in sorts.iter().enumerate() {
        if matches!(sort, Sort::Text | Sort::Number) {
            continue;
        }
        let values: Vec<_> = driver.components().every(sort).members().collect();
        chosen.arguments[index] = *rng.pick(&values)?;
    }
    Some(chosen)
}

/// The act of typing some words as the last argument of a move, if that is legal.
fn saying(
    driver: &mut Driver,
    seat: Seat,
    mut chosen: Move,
    words: &str,
) -> RunResult<Option<Act>> {
    let last = driver.types_of(&chosen).count() - 1;
    chosen.arguments[last] = driver.engine.heap_mut().typed_text(words);
    if driver.judge(seat, &chosen, drop)? != Some(Deed::Legal) {
        return Ok(None);
    }
    Ok(Some(driver.act(seat, Deed::Legal, chosen)))
}

/// Whether a text can stand in a line of a replay, which a `;` would end.
fn can_be_typed(text: &str) -> bool {
    !text.trim().is_empty() && !text.contains([';', '\n'])
}

/// The words and numbers of a text, as they sound.
fn words_of(text: &str) -> impl Iterator<Item = String> {
    let parts = text.split(|character: char| !character.is_alphanumeric());
    parts.filter(|part| !part.is_empty()).map(loosely)
}
