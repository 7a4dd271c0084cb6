//! Builds the `looks` of a kind, a region, a zone or a `show`.

use super::pairs::{PairChildren, SyntaxResult, TreeBuilder};
use super::{Name, Rule};
use crate::model::{KindLook, PICTURES, Problem, did_you_mean, listed};

/// More than this would not fit on a piece.
const MOST_PIECE_CHARACTERS: usize = 4;

impl TreeBuilder<'_> {
    /// Takes a `looks` that must be one of some words. `subject` is what it is said of.
    pub fn look<T: Copy>(
        self,
        children: &mut PairChildren,
        subject: &str,
        looks: &[(&str, T)],
    ) -> SyntaxResult<Option<T>> {
        let Some(clause) = children.take(Rule::looks) else {
            return Ok(None);
        };
        let word = self.verbatim(self.children(clause).require_last()?);
        look_named(&word, subject, looks).map(Some)
    }

    /// Takes a kind's picture and what is written on it.
    pub fn kind_look(self, children: &mut PairChildren) -> SyntaxResult<KindLook> {
        let mut look = KindLook::default();
        for clause in children.take_all(Rule::looks) {
            let mut parts = self.children(clause);
            if let Some(word) = parts.take(Rule::word) {
                look.picture = Some(picture_named(&self.verbatim(word))?);
            }
            if let Some(quoted) = parts.take(Rule::quoted) {
                let text = self.quoted(quoted)?;
                if text.text.chars().count() > MOST_PIECE_CHARACTERS {
                    let message =
                        format!("a piece has room for {MOST_PIECE_CHARACTERS} characters");
                    let hint = "to give it a picture, write that picture's name without quotes";
                    return Err(Problem::at(text.span, message).hint(hint));
                }
                look.text = Some(text.text);
            }
        }
        Ok(look)
    }
}

/// The look that a word asks for. `subject` is what it is said of, such as "a board".
pub fn look_named<T: Copy>(word: &Name, subject: &str, looks: &[(&str, T)]) -> SyntaxResult<T> {
    if let Some(&(_, look)) = looks.iter().find(|(known, _)| *known == word.text) {
        return Ok(look);
    }
    let known = listed(looks.iter().map(|(known, _)| format!("`{known}`")), "or");
    let message = format!("{subject} cannot look like this");
    Err(Problem::at(word.span, message).hint(format!("after `looks`, write {known}")))
}

fn picture_named(word: &Name) -> SyntaxResult<&'static str> {
    let mut pictures = PICTURES.into_iter();
    if let Some(picture) = pictures.find(|known| known.eq_ignore_ascii_case(&word.text)) {
        return Ok(picture);
    }
    let hint = did_you_mean(&word.text, PICTURES).unwrap_or_else(|| {
        let pictures = listed(PICTURES, "or");
        format!("write a character or an emoji in quotes, or one of {pictures}")
    });
    Err(Problem::at(word.span, format!("there is no picture `{}`", word.text)).hint(hint))
}
