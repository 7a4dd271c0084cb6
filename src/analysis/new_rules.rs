//! Judges a rule that has been typed at a table, reads it back, and offers corrections for it.

use super::corrections::{disagreements, is_rule_word, rules_that_say, typed_meanings};
use super::read_back::read_back_from;
use super::trials::usual_start;
use super::validate::{plain_misreadings, validate_newest};
use crate::game::words::{capitalised, with_stop};
use crate::game::{Amendment, Error, ErrorKind, Game, Handover, Narrator};
use crate::model::{Cancel, Problem, Severity, clean, single_spaced};
use crate::phrases::head_for_sentence;

/// Fewer words than this are more likely a move, or the name of a file, than a rule in words.
const FEWEST_WORDS_IN_SENTENCE: usize = 2;

/// These start a declaration, and hardly any sentence.
const WORDS_OF_CODE: [&str; 5] = ["rule", "replace", "repeal", "use", "needs"];

/// Sampled play takes ten times as long as a compile. So a rule that nobody has asked for gets none
/// once there are this many additions, which only a script is likely to make.
const MOST_ADDITIONS_SAMPLED: usize = 10;

/// What an author wants done with a text.
#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    Add,
    /// To see it read back and judged first.
    Try,
    /// To be offered the rules that a sentence can mean.
    PutIntoCode,
}

/// Some declarations that nothing refuses.
#[derive(Clone)]
pub struct Candidate {
    pub amendment: Amendment,
    /// What there is to say against them, of the kind `Unaccepted`.
    pub warnings: Option<Error>,
}

/// What has come of a typed rule.
pub struct Judgement {
    pub typed: Result<Candidate, Error>,
    /// What may have been meant instead.
    pub corrections: Vec<Candidate>,
}

/// Whether a line that is no declaration is still meant as a rule: one with a slip in its first
/// word, or from a player who is asked for a rule, a sentence.
pub fn is_meant_as_rule(game: &Game, line: &str) -> bool {
    let looks_like_code = line.contains(['"', '“', '{']);
    if !looks_like_code && !game.wants_rule() {
        return false;
    }
    let first_word = line.split([' ', ':']).next().unwrap_or_default();
    let names_action = game
        .build()
        .actions()
        .any(|it| it.name.eq_ignore_ascii_case(first_word));
    if looks_like_code && is_rule_word(first_word) && !names_action {
        return true;
    }
    // "Say moo on a nine" is a sentence, and "accuse p2 no_lies" is not.
    let fewest_words = FEWEST_WORDS_IN_SENTENCE + 2 * usize::from(names_action);
    let is_several_moves = line.contains(';') && !line.contains('{');
    let is_for_seat = line
        .split_once(':')
        .is_some_and(|(name, _)| game.seat(name).is_ok());
    let has_enough_words = line.split_whitespace().count() >= fewest_words;
    game.wants_rule() && has_enough_words && !is_several_moves && !is_for_seat
}

/// Judges some declarations, or a sentence that is meant as a rule. The readings call the seats
/// what the narrator does.
pub fn judge_typed(
    game: &Game,
    text: &str,
    aim: Aim,
    narrator: &Narrator,
    cancel: &Cancel,
) -> Judgement {
    let has_many_additions = game.build().recipe.additions.len() >= MOST_ADDITIONS_SAMPLED;
    let judge = Judge {
        game,
        plays: game.wants_rule() || aim != Aim::Add || !has_many_additions,
        narrator,
        cancel,
    };
    let mut meanings = Vec::new();
    let mut typed = Err(only_words());
    let mut is_only_words = aim == Aim::PutIntoCode;
    if !is_only_words {
        typed = judge.candidate(text, &mut meanings);
        if let Err(error) = &typed
            && error.kind() == ErrorKind::Rules
        {
            meanings = typed_meanings(game, text, cancel);
            is_only_words = game.wants_rule() && is_sentence(text);
        }
    }
    if is_only_words {
        if meanings.is_empty() {
            meanings = rules_that_say(game, text, cancel);
        }
        meanings.push(unenforced_rule(game, text));
        typed = Err(only_words());
    }

    let mut corrections = Vec::new();
    for meaning in meanings {
        match judge.candidate(&meaning, &mut Vec::new()) {
            Ok(candidate) => corrections.push(candidate),
            Err(refusal) => {
                typed = typed.map_err(|error| with_refused_meaning(error, &meaning, &refusal))
            }
        }
    }
    if let Err(cancelled) = Error::unless_cancelled(cancel) {
        typed = Err(cancelled);
        corrections.clear();
    }
    Judgement { typed, corrections }
}

struct Judge<'a> {
    game: &'a Game,
    /// Whether it samples play, or only compiles.
    plays: bool,
    narrator: &'a Narrator,
    cancel: &'a Cancel,
}

impl Judge<'_> {
    /// An error or a misreading refuses the text. `meanings` gets what its sentence calls for, if
    /// its code does something else.
    fn candidate(&self, text: &str, meanings: &mut Vec<String>) -> Result<Candidate, Error> {
        let mut amendment = Amendment::new(self.game, text, Handover::Afresh)?;
        let build = amendment.build.clone();
        let sources = &build.set.sources;
        let mut problems = self.problems_of(&amendment)?;
        let refuses = |problem: &Problem| problem.is_error() || problem.is_misreading;
        if problems.iter().any(refuses) {
            return Err(Error::new(problems, sources).of_kind(ErrorKind::Rules));
        }

        if self.plays {
            let newest = build.recipe.additions.len() - 1;
            for disagreement in disagreements(&build, newest, self.cancel)? {
                problems.insert(0, disagreement.problem);
                meanings.push(disagreement.mended);
            }
            read_into(&mut amendment, self.narrator, self.cancel)?;
        }

        let mut warnings = None;
        if problems.iter().any(|it| it.severity != Severity::Note) {
            let note = Problem::new("the rule is not added yet").note();
            problems.push(note.hint("accept it as it is, or mend it"));
            warnings = Some(Error::new(problems, sources).of_kind(ErrorKind::Unaccepted));
        }
        Ok(Candidate {
            amendment,
            warnings,
        })
    }

    /// A rule that the game has asked for is judged in full. Any other may spoil the game, if that
    /// is what its author wants to try, and need not be playable from the usual start.
    fn problems_of(&self, amendment: &Amendment) -> Result<Vec<Problem>, Error> {
        if self.game.wants_rule() {
            return Ok(validate_newest(&trial_of(amendment)?, self.cancel)?.problems);
        }
        let mut problems = amendment.warnings();
        if self.plays
            && let Ok(trial) = trial_of(amendment)
        {
            problems.extend(plain_misreadings(&trial, self.cancel).unwrap_or_default());
        }
        Ok(problems)
    }
}

/// Gives an amendment the readings of its rules. Rules that cannot be played from their usual start
/// may still do in a workshop, and go without.
pub fn read_into(
    amendment: &mut Amendment,
    narrator: &Narrator,
    cancel: &Cancel,
) -> Result<(), Error> {
    let newest = amendment.build.recipe.additions.len() - 1;
    let readings =
        trial_of(amendment).and_then(|trial| read_back_from(&trial, newest, narrator, cancel));
    amendment.readings = readings.unwrap_or_default();
    Error::unless_cancelled(cancel)
}

fn is_sentence(text: &str) -> bool {
    let first_word = text.split_whitespace().next().unwrap_or_default();
    let starts_as_code = WORDS_OF_CODE
        .iter()
        .any(|word| word.eq_ignore_ascii_case(first_word));
    !starts_as_code && !text.contains(['{', '}', '(', '=', '_', '\n'])
}

fn only_words() -> Error {
    Error::plain(ErrorKind::Rules, "that is a sentence, and not yet a rule")
}

/// The declaration of a rule that is only a sentence.
fn unenforced_rule(game: &Game, words: &str) -> String {
    let sentence = with_stop(&capitalised(clean(words).trim()));
    head_for_sentence(&sentence, &game.build().set.rules)
}

fn with_refused_meaning(error: Error, meaning: &str, refusal: &Error) -> Error {
    let code = single_spaced(meaning);
    let message = format!("it probably means `{code}`, but that is refused: {refusal}");
    let mut problems = error.problems().to_vec();
    problems.push(Problem::new(message).note());
    Error::new(problems, error.sources()).of_kind(error.kind())
}

/// A new match under the amended rules. Findings name the seeds of their games, so it must not have
/// the seed of the match, from which every later deal follows.
pub fn trial_of(amendment: &Amendment) -> Result<Game, Error> {
    let build = &amendment.build;
    usual_start(build, 0, &build.recipe.additions)
}
