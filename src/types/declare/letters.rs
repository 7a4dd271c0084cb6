//! The kinds of piece, and the letters that stand for them on the board and in moves.

use std::collections::HashMap;

use crate::model::{PieceKind, Problem, limits};
use crate::syntax::{Name, PieceDecl};
use crate::types::checker::{Checked, Checker};

impl Checker<'_> {
    /// Adds each declared kind to the components. One of std's is out of play until it is used.
    pub(super) fn add_piece_kinds(&mut self) -> Checked<()> {
        if let Some(extra) = self.kinds.get(limits::MEMBERS) {
            let message = format!(
                "this is over the limit of {} kinds of piece",
                limits::MEMBERS
            );
            return Err(Problem::at(extra.syntax.name.span, message).into());
        }

        for declared in &self.kinds {
            let piece = declared.syntax;
            let letter = capital_letter(&piece.letter)?;
            let other_letters = piece.other_letters.iter().map(capital_letter);
            self.components.kinds.push(PieceKind {
                name: piece.name.text.clone(),
                letter,
                other_letters: other_letters.collect::<Checked<_>>()?,
                in_play: !declared.member.scope.std,
                is_neutral: piece.is_neutral,
                look: piece.look.clone(),
            });
            self.components.has_neutral_pieces |= piece.is_neutral;
        }
        Ok(())
    }

    /// Fails if two kinds in play have one letter. A game may reuse the letter of one of std's
    /// kinds as long as that kind stays out of play, which is known only once code is checked.
    pub fn refuse_shared_letters(&self) -> Checked<()> {
        let mut taken = HashMap::new();
        for (kind, declared) in self.components.kinds.iter().zip(&self.kinds) {
            if !kind.in_play {
                continue;
            }
            let older = taken.insert(kind.letter, declared.syntax);
            if let Some(older) = older {
                return Err(letter_is_taken(kind.letter, declared.syntax, older).into());
            }
        }
        Ok(())
    }
}

fn capital_letter(letter: &Name) -> Checked<char> {
    let capitals: Vec<char> = letter.text.to_uppercase().chars().collect();
    match capitals[..] {
        [capital] if capital.is_alphabetic() => Ok(capital),
        _ => Err(Problem::at(letter.span, "a piece is written with one letter").into()),
    }
}

fn letter_is_taken(letter: char, newer: &PieceDecl, older: &PieceDecl) -> Problem {
    let holder = &older.name.text;
    let message = format!("the letter {letter} is taken by the {holder}");
    let hint = format!("choose another letter, or change that piece with `replace piece {holder}`");
    Problem::at(newer.letter.span, message)
        .also(older.letter.span, "here")
        .hint(hint)
}
