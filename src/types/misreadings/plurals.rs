//! Names of cards that read as plurals.
//!
//! A card's name is a spelling of each face, so `kings` and `8s` are each one card, of spades.
//! Nobody means that by `kings`. Whether they do by `8s` is told by their rule's sentence.

use std::collections::HashSet;

use crate::model::{EnumId, Problem, RuleId, Spellings, Word, number_word, plural};
use crate::syntax::Name;
use crate::types::checker::Checker;

/// A longer spelling of a face is a word, and a shorter one an abbreviation such as `10` or `K`.
const LONGEST_ABBREVIATION: usize = 2;

/// The name of a card, where a user has written one.
pub struct WrittenCard {
    name: Name,
    faces: Vec<(EnumId, Word)>,
    rule: Option<RuleId>,
}

/// What a name that ends in `s` is likely to mean.
enum Likelihood {
    OneCard,
    Plural,
    Either,
}

impl Checker<'_> {
    /// Keeps the name of a card, to be looked at once all the others of its rule are known.
    pub fn note_written_card(&mut self, name: &Name, faces: &[(EnumId, Word)]) {
        if !self.set.is_bundled(self.frame.scope.file) {
            self.written_cards.push(WrittenCard {
                name: name.clone(),
                faces: faces.into(),
                rule: self.frame.scope.rule,
            });
        }
    }

    /// Warns of each name of a card that was probably meant for all the cards of a face.
    pub fn warn_of_plurals(&mut self) {
        // Whoever writes `Qc` knows what `Qs` is.
        let mut rules_that_name_cards = HashSet::new();
        for card in &self.written_cards {
            if !card.name.text.ends_with('s') {
                rules_that_name_cards.insert(card.rule);
            }
        }

        let mut problems = Vec::new();
        for card in &self.written_cards {
            let knows_names = rules_that_name_cards.contains(&card.rule);
            problems.extend(self.plural_problem(card, knows_names));
        }
        self.problems.append(&mut problems);
    }

    fn plural_problem(&self, card: &WrittenCard, knows_names: bool) -> Option<Problem> {
        let text = &card.name.text;
        let [(first_id, first), (second_id, second)] = card.faces[..] else {
            return None;
        };
        let first = self.components.face(first_id, first);
        let second = self.components.face(second_id, second);
        let singular = text.strip_suffix('s')?;
        if !first.all().any(|spelling| spelling == singular) {
            return None;
        }

        let mut likelihood = Likelihood::Plural;
        if singular.len() <= LONGEST_ABBREVIATION {
            if knows_names {
                return None;
            }
            let sentence = &self.components.rules[card.rule?.index()].sentence;
            likelihood = likelihood_from(sentence, text, first, second);
        }

        let every_one = &first.name;
        let only_one = format!("{}{}", first.shortest(), second.symbol());
        let replacements = match likelihood {
            Likelihood::OneCard => return None,
            Likelihood::Plural => vec![every_one.clone()],
            Likelihood::Either => vec![every_one.clone(), only_one.clone()],
        };
        let message = format!("`{text}` is one card: the {every_one} of {}", second.name);
        let hint = format!("write `{every_one}` for them all, or `{only_one}` for just that one");
        let problem = Problem::at(card.name.span, message).hint(hint);
        Some(problem.replaced_by(replacements).misreading())
    }
}

/// What a rule's sentence tells of a card's name, whose faces are `first` and `second`.
fn likelihood_from(
    sentence: &str,
    name: &str,
    first: &Spellings,
    second: &Spellings,
) -> Likelihood {
    let sentence = sentence.to_lowercase().replace(['\'', '’'], "");
    let second_singular = second.name.trim_end_matches('s').to_lowercase();
    let has_symbol = !second.symbol().is_ascii() && sentence.contains(second.symbol());
    if has_symbol || sentence.contains(&second_singular) {
        return Likelihood::OneCard;
    }

    let words: Vec<&str> = sentence.split(|it: char| !it.is_alphanumeric()).collect();
    let number = first.name.parse::<usize>().ok();
    let mut nouns: Vec<&str> = first.all().collect();
    nouns.retain(|noun| noun.len() > LONGEST_ABBREVIATION);
    if let Some(number) = number {
        nouns.push(&first.name);
        nouns.extend(number_word(number));
    }

    let says = |word: &str| words.contains(&word.to_lowercase().as_str());
    let says_after =
        |article: &str, noun: &str| words.windows(2).any(|pair| pair == [article, noun]);
    let says_any = |noun: &str| ["a", "an", "any"].iter().any(|it| says_after(it, noun));
    if nouns
        .iter()
        .any(|noun| says(&plural(noun)) || says_any(noun))
    {
        Likelihood::Plural
    } else if says(name) || nouns.iter().any(|noun| says_after("the", noun)) {
        Likelihood::Either
    } else {
        Likelihood::OneCard
    }
}
