//! Tells a line of several moves, as a PGN has them, from one move that has spaces in it, and plays
//! the words of such a line.

use super::interpreting::Notations;
use super::{Referee, Verdict, Voice};
use crate::game::notation::{
    PgnToken, Reading, fixed_spelling, readings, tokens_of, without_marks,
};
use crate::game::{Error, Game, Refusal};
use crate::types::Role;

/// Among other moves, one move may be this many words, as `wall e4 north` is three.
pub const MOST_WORDS_IN_A_MOVE: usize = 8;

/// Whether a line, as far as its first `;`, is to be read as PGN. Whatever the rules themselves
/// can read is not. `is_numbered` says whether earlier lines have had move numbers.
pub fn is_movetext(game: &mut Game, text: &str, voice: Voice, is_numbered: bool) -> bool {
    if game.driver.components().board.square_count() == 0 {
        return false;
    }
    let line = tokens_of(text);
    if line.tokens.is_empty() {
        return line
            .rest
            .is_some_and(|rest| !rest.trim().is_empty() && !starts_with_moves(game, rest, voice));
    }
    if !has_form_of_movetext(game, &line.tokens) {
        return false;
    }
    if !is_numbered && has_stray_bracket(&line.tokens) {
        return false;
    }

    let first_part = text.split(';').next().unwrap_or_default().trim();
    let ruling = Referee::new(game, voice).judge_in(first_part, Notations::Declared);
    match ruling.map(|ruling| ruling.verdict) {
        Ok(Verdict::Legal(_) | Verdict::Banned(..)) => false,
        Ok(Verdict::OutOfRange(..)) => can_play_all(game, &line.tokens, voice),
        Ok(Verdict::Unreadable(_) | Verdict::Unmatched(_)) => true,
        Err(error) => !matches!(error.refusal(), Some(Refusal::Ambiguous { .. })),
    }
}

fn has_form_of_movetext(game: &mut Game, tokens: &[PgnToken]) -> bool {
    match tokens {
        [] | [PgnToken::Word(_)] => false,
        [PgnToken::Glyph(text) | PgnToken::Stray(text), ..] => text.starts_with(['$', '[']),
        [PgnToken::Word(_), ..] => tokens.iter().all(|token| match token {
            PgnToken::Word(word) => looks_like_move(game, word),
            PgnToken::Stray(_) => false,
            _ => true,
        }),
        _ => true,
    }
}

/// Whether moves with no numbers have a bracket that is not matched. That is a slip, as in `e4(`,
/// and must not swallow the lines that follow.
fn has_stray_bracket(tokens: &[PgnToken]) -> bool {
    if !matches!(tokens, [PgnToken::Word(_), ..]) {
        return false;
    }
    let mut depth: usize = 0;
    for token in tokens {
        match token {
            PgnToken::Number(number) if number.starts_with(char::is_numeric) => return false,
            PgnToken::OpenComment => return true,
            PgnToken::OpenVariation => depth += 1,
            PgnToken::CloseVariation if depth == 0 => return true,
            PgnToken::CloseVariation => depth -= 1,
            _ => {}
        }
    }
    depth > 0
}

/// An aside does not pass, so that `resign 2` is refused whole.
fn looks_like_move(game: &mut Game, word: &str) -> bool {
    let bare = without_marks(&mut game.driver, word);
    let driver = &game.driver;
    if bare.contains(|character: char| character.is_ascii_digit()) {
        return !bare.ends_with(':');
    }
    let is_move = |reading: &Reading| {
        let action = driver.build.rules.action(reading.chosen.action);
        action.is_some_and(|action| action.role == Role::Action)
    };
    fixed_spelling(driver, bare).is_some() || readings(driver, bare, &[]).iter().any(is_move)
}

/// `e4 e5` is two moves only if both can be played. Otherwise it is one, from e4 to e5.
fn can_play_all(game: &Game, tokens: &[PgnToken], mut voice: Voice) -> bool {
    // Trying moves ahead could tell a secret.
    if game.has_secrets() {
        return false;
    }
    let mut trial = game.clone();
    tokens.iter().all(|token| match token {
        PgnToken::Word(word) => play_first_move(&mut trial, &[word], &mut voice).is_ok(),
        _ => false,
    })
}

/// Whether what follows a `;` is more moves, and so no comment.
pub fn starts_with_moves(game: &mut Game, text: &str, voice: Voice) -> bool {
    let first_part = text.split(';').next().unwrap_or_default().trim();
    let tokens = tokens_of(first_part).tokens;
    let is_move = |token: &PgnToken| match token {
        PgnToken::Word(word) => looks_like_move(game, word),
        _ => true,
    };
    if tokens.iter().all(is_move) {
        return true;
    }
    let ruling = Referee::new(game, voice).judge_in(first_part, Notations::Declared);
    !ruling.is_ok_and(|ruling| matches!(ruling.verdict, Verdict::Unreadable(_)))
}

/// Plays the fewest of the words that make a legal move, and says how many that was.
pub fn play_first_move(game: &mut Game, words: &[&str], voice: &mut Voice) -> Result<usize, Error> {
    let mut referee = Referee::new(game, *voice);
    let mut length = 1;
    let mut text = words[0].to_string();
    let mut ruling = referee.judge_in(&text, Notations::AlgebraicFirst);

    for count in 2..=words.len() {
        if ruling
            .as_ref()
            .is_ok_and(|ruling| ruling.is_legal() || ruling.is_banned())
        {
            break;
        }
        let longer = words[..count].join(" ");
        if let Ok(joined) = referee.judge_in(&longer, Notations::AlgebraicFirst)
            && joined.is_legal()
        {
            length = count;
            text = longer;
            ruling = Ok(joined);
        }
    }

    let is_legal = ruling.as_ref().is_ok_and(|ruling| ruling.is_legal());
    if !is_legal && is_number_without_dot(words) {
        return Ok(1);
    }
    let seat = referee.carry_out(&text, ruling?)?;
    voice.follow(seat);
    Ok(length)
}

fn is_number_without_dot(words: &[&str]) -> bool {
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    matches!(words, [first, second, ..] if is_number(first) && !is_number(second))
}
