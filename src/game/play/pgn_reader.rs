//! Plays a game in PGN or PDN, a line at a time.

use std::mem;

use super::interpreting::Notations;
use super::movetext::{MOST_WORDS_IN_A_MOVE, play_first_move, starts_with_moves};
use super::refusing::quoted_part;
use super::{Referee, Voice, keep_rule_changes};
use crate::game::notation::{GameResult, PgnLine, PgnToken, tokens_of, variant_names};
use crate::game::{Error, ErrorKind, Game};
use crate::model::{listed, loosely};

/// How far a game with tags has been read.
#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    /// There is no such game, though moves may still come with numbers and comments.
    #[default]
    Outside,
    Tags,
    Moves,
    /// The last line gave its result, and that was not `*`.
    Decided,
}

/// What one line of a PGN leaves for the next.
#[derive(Default)]
pub struct PgnReader {
    stage: Stage,
    is_in_comment: bool,
    variation_depth: usize,
    /// Whether the game with tags has had an error. The rest of it is then passed over, since it
    /// would be played from the wrong position.
    is_abandoned: bool,
    /// What the `Result` tag says.
    promised: Option<GameResult>,
    /// The last result that was read, and how many inputs the game had then.
    stated: Option<(GameResult, usize)>,
    /// The last move number, which an error names.
    move_number: String,
    /// Whether any move number has been read.
    pub(super) is_numbered: bool,
    has_restarted: bool,
}

/// What the reader is in the middle of.
impl PgnReader {
    /// Whether a comment or a variation is open, so that no line is anything else.
    pub fn is_in_annotation(&self) -> bool {
        self.is_in_comment || self.variation_depth > 0
    }

    /// Whether the next line belongs to the PGN.
    pub fn is_reading(&self) -> bool {
        self.has_tags() || self.is_in_annotation()
    }

    /// Whether a bot's move would land in the middle of the PGN, or after its result.
    pub fn holds_bots(&self) -> bool {
        self.is_reading() || self.stage == Stage::Decided
    }

    /// The result that the PGN gave, if the game has not gone on since.
    pub fn stated_result(&self, game: &Game) -> Option<GameResult> {
        let (result, inputs) = self.stated?;
        (inputs == game.input_count()).then_some(result)
    }

    /// Whether a `FEN` tag has replaced the game since this was last asked.
    pub fn take_restart(&mut self) -> bool {
        mem::take(&mut self.has_restarted)
    }

    /// For a text that nothing will follow.
    pub fn check_closed(&self) -> Result<(), Error> {
        if self.is_in_comment {
            return Err(Error::of_input("a comment is not closed").with_hint("end it with `}`"));
        }
        if self.variation_depth > 0 {
            return Err(Error::of_input("a variation is not closed").with_hint("end it with `)`"));
        }
        Ok(())
    }

    fn has_tags(&self) -> bool {
        matches!(self.stage, Stage::Tags | Stage::Moves)
    }

    fn leave_game(&mut self) {
        self.stage = Stage::Outside;
        self.is_abandoned = false;
        self.promised = None;
    }
}

/// Reading.
impl PgnReader {
    /// Notes where a game ends without a result, before a line is read.
    pub(super) fn start_line(&mut self, line: &str) {
        if !self.has_tags() {
            self.move_number.clear();
        }
        let has_ended = match self.stage {
            Stage::Outside => false,
            // Someone whose tags were refused has gone on to type a move.
            Stage::Tags => self.is_abandoned && line.starts_with(char::is_alphabetic),
            Stage::Moves => line.is_empty(),
            Stage::Decided => !line.starts_with(['{', ';', '%']),
        };
        if has_ended && !self.is_in_annotation() {
            self.leave_game();
        }
    }

    /// Reads a line as far as its first `;`, and gives the rest unless that is a comment.
    pub(super) fn read<'t>(
        &mut self,
        game: &mut Game,
        mut text: &'t str,
        voice: &mut Voice,
    ) -> Result<Option<&'t str>, Error> {
        if self.is_in_comment {
            let Some((_, rest)) = text.split_once('}') else {
                return Ok(None);
            };
            self.is_in_comment = false;
            text = rest;
        } else if text.starts_with('%') {
            return Ok(None);
        }

        let line = tokens_of(text);
        let had_tags = self.has_tags();
        // The line is read to its end after an error, since it may open a comment or end the game.
        let mut first_error = None;
        let mut unread = &line.tokens[..];
        while !unread.is_empty() {
            let mut length = 1;
            let may_play = first_error.is_none();
            match self.read_token(game, unread, voice, may_play) {
                Ok(read) => length = read,
                Err(error) => {
                    self.is_abandoned = self.has_tags();
                    first_error.get_or_insert(error);
                }
            }
            unread = &unread[length..];
        }

        if let Some(error) = first_error {
            return Err(error);
        }
        if had_tags || self.is_reading() || ends_in_comment(game, &line, *voice) {
            return Ok(None);
        }
        Ok(line.rest)
    }

    /// Reads the first of some tokens, and says how many that took.
    fn read_token(
        &mut self,
        game: &mut Game,
        tokens: &[PgnToken],
        voice: &mut Voice,
        may_play: bool,
    ) -> Result<usize, Error> {
        match &tokens[0] {
            PgnToken::Comment | PgnToken::Glyph(_) => {}
            PgnToken::OpenComment => self.is_in_comment = true,
            PgnToken::OpenVariation => self.variation_depth += 1,
            PgnToken::CloseVariation if self.variation_depth > 0 => self.variation_depth -= 1,
            PgnToken::CloseVariation => {
                return Err(Error::of_input("this `)` closes no variation"));
            }
            _ if self.variation_depth > 0 => {}
            PgnToken::Tag(name, value) => self.read_tag(game, name, value, *voice)?,
            PgnToken::Stray(text) => return Err(self.stray(text)),
            PgnToken::Number(number) => self.read_number(game, number)?,
            PgnToken::Result(_, text) if may_play && is_legal(game, text, *voice) => {
                return self.read_move(game, &[text], voice);
            }
            PgnToken::Result(result, _) if may_play => self.read_result(game, *result)?,
            PgnToken::Result(..) => self.leave_game(),
            PgnToken::Word(_) if may_play => return self.read_move(game, &words(tokens), voice),
            PgnToken::Word(_) => {}
        }
        Ok(1)
    }

    fn stray(&self, text: &str) -> Error {
        let error = Error::of_input(format!("cannot read `{}`", quoted_part(text)));
        if !text.starts_with('[') {
            return error;
        }
        error.with_hint("a tag is written `[Name \"value\"]`, on one line")
    }

    fn read_tag(
        &mut self,
        game: &mut Game,
        name: &str,
        value: &str,
        voice: Voice,
    ) -> Result<(), Error> {
        if voice.only_own {
            let message = "a PGN has the moves of both seats, and you may act only for your own";
            return Err(Error::plain(ErrorKind::NotAllowed, message));
        }
        if self.stage != Stage::Tags {
            self.leave_game();
            self.stage = Stage::Tags;
            self.stated = None;
            if game
                .log
                .steps()
                .iter()
                .any(|step| step.input.chosen().is_some())
            {
                return Err(second_game());
            }
        }
        if self.is_abandoned {
            return Ok(());
        }

        match name.to_lowercase().as_str() {
            "variant" => check_variant(game, value)?,
            "gametype" => check_variant(game, value.split(',').next().unwrap_or_default())?,
            "fen" if !value.trim().is_empty() => {
                *game = started_from(game, value)?;
                self.has_restarted = true;
            }
            "result" => {
                if let [PgnToken::Result(result, _)] = tokens_of(value).tokens[..] {
                    self.promised = Some(result);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn read_number(&mut self, game: &Game, number: &str) -> Result<(), Error> {
        if self.stage == Stage::Tags {
            self.stage = Stage::Moves;
        }
        let digits = number.trim_end_matches(['.', '…']);
        if !digits.is_empty() {
            self.move_number = quoted_part(digits);
            self.is_numbered = true;
        }
        let has_ended = self.stated_result(game).is_some() && game.input_count() > 0;
        if has_ended && number == "1." && !self.is_abandoned {
            self.stage = Stage::Moves;
            return Err(second_game());
        }
        Ok(())
    }

    fn read_move(
        &mut self,
        game: &mut Game,
        words: &[&str],
        voice: &mut Voice,
    ) -> Result<usize, Error> {
        if self.has_tags() {
            self.stage = Stage::Moves;
        }
        if self.is_abandoned {
            let error = Error::of_input("these moves belong to a game that could not be played");
            return Err(error.with_hint("its result, or `*`, ends that game"));
        }
        let played = play_first_move(game, words, voice);
        if self.move_number.is_empty() {
            return played;
        }
        played.map_err(|error| error.within(&format!("at move {}", self.move_number)))
    }

    fn read_result(&mut self, game: &Game, result: GameResult) -> Result<(), Error> {
        let promised = self.promised.unwrap_or(GameResult::Unfinished);
        let was_abandoned = self.is_abandoned;
        let had_tags = self.has_tags();
        self.leave_game();
        if was_abandoned {
            return Ok(());
        }

        self.stated = Some((GameResult::Unfinished, game.input_count()));
        let mut claims = vec![result, promised];
        claims.retain(|&claim| claim != GameResult::Unfinished);
        let Some(&claim) = claims.first() else {
            return Ok(());
        };
        check_result(game, claim)?;
        if claims.iter().any(|&other| other != claim) {
            let message = format!(
                "the result is {}, but the `Result` tag says {}",
                claim.text(),
                promised.text()
            );
            return Err(Error::of_input(message));
        }
        self.stated = Some((claim, game.input_count()));
        if had_tags {
            self.stage = Stage::Decided;
        }
        Ok(())
    }
}

/// Where there are no tags, `;` also stands between moves. It starts a comment only after a space
/// or at the start of a line, and only if no moves follow it.
fn ends_in_comment(game: &mut Game, line: &PgnLine, voice: Voice) -> bool {
    let Some(rest) = line.rest else {
        return false;
    };
    let stands_apart = line.text.is_empty() || line.text.ends_with(char::is_whitespace);
    stands_apart && !starts_with_moves(game, rest, voice)
}

/// The words at the start of some tokens, as many as one move can have.
fn words<'t>(tokens: &[PgnToken<'t>]) -> Vec<&'t str> {
    let word = |token: &PgnToken<'t>| match *token {
        PgnToken::Word(word) => Some(word),
        _ => None,
    };
    tokens
        .iter()
        .take(MOST_WORDS_IN_A_MOVE)
        .map_while(word)
        .collect()
}

/// A game may have a move that is written as a result is.
fn is_legal(game: &mut Game, text: &str, voice: Voice) -> bool {
    let ruling = Referee::new(game, voice).judge_in(text, Notations::Declared);
    ruling.is_ok_and(|ruling| ruling.is_legal())
}

fn second_game() -> Error {
    let error = Error::of_input("a second game starts here, and moves have been played already");
    error.with_hint("play each game of a PGN by itself, from the start")
}

fn check_variant(game: &mut Game, variant: &str) -> Result<(), Error> {
    let names = variant_names(&mut game.driver)?;
    let wanted = loosely(variant);
    if wanted.is_empty() || names.iter().any(|name| loosely(name) == wanted) {
        return Ok(());
    }
    let title = game.title();
    let in_full = names.iter().find(|name| name.starts_with(title));
    let name = in_full.map_or(title, String::as_str);
    let message = format!(
        "that is a game of `{}`, and this is {name}",
        quoted_part(variant)
    );
    let hint = "play it in that game, or take its tag out to try the moves in this one";
    Err(Error::of_input(message).with_hint(hint))
}

/// A game by the same rules and with the same seed, from another position.
fn started_from(game: &Game, fen: &str) -> Result<Game, Error> {
    let mut recipe = game.build().recipe.clone();
    recipe.setup.fen = Some(fen.into());
    let mut started = Game::begin(recipe.build()?, game.seed())?;
    keep_rule_changes(&mut started, &game.log);
    Ok(started)
}

/// A game that is not over may have any result, since a player may have resigned.
fn check_result(game: &Game, claim: GameResult) -> Result<(), Error> {
    if game.seats().len() != 2 {
        let message = format!("{} is the result of a game for two players", claim.text());
        return Err(Error::of_input(message));
    }
    let actual = GameResult::of(game);
    let outcome = match actual {
        GameResult::Unfinished => return Ok(()),
        GameResult::Drawn => "the game is drawn".into(),
        GameResult::FirstWins | GameResult::SecondWins => {
            format!("{} has won", listed(game.winners(), "and"))
        }
    };
    if actual == claim {
        return Ok(());
    }
    Err(Error::of_input(format!(
        "the result is given as {}, but {outcome}",
        claim.text()
    )))
}
