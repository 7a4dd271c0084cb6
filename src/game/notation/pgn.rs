//! The parts of a line of PGN or PDN, by [the grammar](../../../grammar/pgn.pest).

use pest::Parser;
use pest::iterators::Pair;

use crate::game::Game;
use crate::model::printable;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/pgn.pest"]
struct PgnGrammar;

/// How a game for two has ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GameResult {
    FirstWins,
    SecondWins,
    Drawn,
    Unfinished,
}

impl GameResult {
    pub fn of(game: &Game) -> GameResult {
        let Some(winners) = game.winning_seats() else {
            return GameResult::Unfinished;
        };
        match winners[..] {
            [winner] if winner.index() == 0 => GameResult::FirstWins,
            [_] => GameResult::SecondWins,
            _ => GameResult::Drawn,
        }
    }

    pub fn text(self) -> &'static str {
        match self {
            GameResult::FirstWins => "1-0",
            GameResult::SecondWins => "0-1",
            GameResult::Drawn => "1/2-1/2",
            GameResult::Unfinished => "*",
        }
    }
}

#[derive(Debug, PartialEq)]
pub enum PgnToken<'t> {
    /// A name, and its value.
    Tag(&'t str, String),
    Comment,
    /// A comment that goes on past the end of the line.
    OpenComment,
    OpenVariation,
    CloseVariation,
    /// A result, and how it is written.
    Result(GameResult, &'t str),
    /// A move number with its dots.
    Number(&'t str),
    /// A verdict such as `$2` or `!?`.
    Glyph(&'t str),
    Word(&'t str),
    /// The rest of a line, from something that has no place in PGN.
    Stray(&'t str),
}

/// A line as far as its first `;`.
pub struct PgnLine<'t> {
    pub tokens: Vec<PgnToken<'t>>,
    /// The text that the tokens come from.
    pub text: &'t str,
    /// What follows the `;`, if there is one.
    pub rest: Option<&'t str>,
}

pub fn tokens_of(text: &str) -> PgnLine<'_> {
    let mut line = PgnLine {
        tokens: Vec::new(),
        text,
        rest: None,
    };
    let Ok(pairs) = PgnGrammar::parse(Rule::line, text) else {
        debug_assert!(false, "the grammar matches every text");
        line.tokens.push(PgnToken::Stray(text));
        return line;
    };
    for pair in pairs.flat_map(Pair::into_inner) {
        if pair.as_rule() == Rule::semicolon {
            line.text = &text[..pair.as_span().start()];
            line.rest = Some(&text[pair.as_span().end()..]);
        } else {
            line.tokens.push(token(pair));
        }
    }
    line
}

fn token(pair: Pair<'_, Rule>) -> PgnToken<'_> {
    let text = pair.as_str();
    let rule = pair.as_rule();
    let parts: Vec<_> = pair.into_inner().collect();
    match (rule, &parts[..]) {
        (Rule::tag, [name, value]) => PgnToken::Tag(name.as_str(), unescaped(value.as_str())),
        (Rule::comment, _) => PgnToken::Comment,
        (Rule::open_comment, _) => PgnToken::OpenComment,
        (Rule::open_variation, _) => PgnToken::OpenVariation,
        (Rule::close_variation, _) => PgnToken::CloseVariation,
        (Rule::result, [result]) => PgnToken::Result(game_result(result.as_rule()), text),
        (Rule::number, _) => PgnToken::Number(text),
        (Rule::glyph, _) => PgnToken::Glyph(text),
        (Rule::word, _) => PgnToken::Word(text),
        _ => PgnToken::Stray(text),
    }
}

fn game_result(rule: Rule) -> GameResult {
    match rule {
        Rule::first_wins => GameResult::FirstWins,
        Rule::second_wins => GameResult::SecondWins,
        Rule::drawn => GameResult::Drawn,
        _ => GameResult::Unfinished,
    }
}

fn unescaped(value: &str) -> String {
    let parts: Vec<String> = value
        .split("\\\\")
        .map(|part| part.replace("\\\"", "\""))
        .collect();
    parts.join("\\")
}

/// A tag as a line of its own.
pub fn tag_line(name: &str, value: &str) -> String {
    let value = printable(value).replace(['\n', '\t'], " ");
    let escaped = value.replace('\\', "\\\\").replace('"', "\\\"");
    format!("[{name} \"{escaped}\"]\n")
}

/// Whether the first line of a text that is no comment has a tag.
pub fn starts_with_tag(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with([';', '%']));
    matches!(
        tokens_of(first.unwrap_or_default()).tokens[..],
        [PgnToken::Tag(..), ..]
    )
}
