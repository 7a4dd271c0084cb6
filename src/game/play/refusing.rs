//! Works out why a move is refused, and what is open instead.

use super::{Ruling, Verdict};
use crate::game::data::MovementLine;
use crate::game::notation::pattern;
use crate::game::{Cause, CauseOrigin, Choice, Game, Legality, Refusal, Suggestion};
use crate::link::{house_rules, short_name};
use crate::model::{KindId, NONE, Seat, Site, Sort, Type, Word, nearest_word, on_one_line, tidy};
use crate::syntax::DECLARATION_WORDS;
use crate::types::Procedure;
use crate::vm::Move;

/// Only this much of a text that is no move is quoted back.
const MOST_QUOTED_CHARACTERS: usize = 60;

/// The words that start a line of a test, other than a move.
const TEST_WORDS: [&str; 10] = [
    "expect", "given", "refuse", "with", "players", "set", "seed", "stack", "fen", "start",
];

/// All that the seat of a ruling may be told of it.
pub fn refusal_for(game: &Game, ruling: &Ruling) -> Legality {
    let seat = ruling.seat;
    let refuser = Refuser { game, seat };
    let refusal = match &ruling.verdict {
        Verdict::Legal(chosen) => return Legality::Legal(refuser.choice(chosen)),
        Verdict::Banned(chosen, ban) => refuser.banned(chosen, *ban),
        Verdict::OutOfRange(chosen, index) => refuser.out_of_range(chosen, *index),
        Verdict::Unreadable(text) => refuser.unreadable(text),
        Verdict::Unmatched(refusal) => (**refusal).clone(),
    };
    Legality::Refused(refusal)
}

/// Describes some of the legal moves. A seat that is not on turn is told of none.
pub fn own_choices(game: &Game, seat: Seat, moves: &[Move]) -> Vec<Choice> {
    if game.driver.decider() != Some(seat) {
        return Vec::new();
    }
    game.describer().choices(seat, moves)
}

/// As much of a typed text as is quoted back.
pub fn quoted_part(text: &str) -> String {
    text.chars().take(MOST_QUOTED_CHARACTERS).collect()
}

/// The legal moves whose first cell, or first piece, is on that cell.
fn moves_from(game: &Game, cell: Word) -> Vec<Move> {
    let piece = game.driver.engine.occupant(cell);
    let starts_there = |chosen: &&Move| {
        for (ty, value) in game.driver.types_of(chosen).zip(chosen.arguments) {
            match ty {
                Type::CELL => return value == cell,
                Type::PIECE => return value == piece && piece != NONE,
                _ => {}
            }
        }
        false
    };
    game.legal.iter().filter(starts_there).copied().collect()
}

struct Refuser<'g> {
    game: &'g Game,
    /// The seat that is refused.
    seat: Seat,
}

impl Refuser<'_> {
    fn choice(&self, chosen: &Move) -> Choice {
        self.game.describer().choice(self.seat, chosen)
    }

    fn own_choices(&self, moves: &[Move]) -> Vec<Choice> {
        own_choices(self.game, self.seat, moves)
    }

    fn banned(&self, chosen: &Move, site: Site) -> Refusal {
        let build = &self.game.driver.build;
        let sources = &build.set.sources;
        let nameless = || Cause {
            rule: String::new(),
            sentence: String::new(),
            place: sources.place(site.span),
            origin: CauseOrigin::Game,
        };
        Refusal::Banned {
            attempt: self.choice(chosen),
            ban: build.cause(site).unwrap_or_else(|| nameless().into()),
            source: on_one_line(sources.text(site.span)),
        }
    }

    fn out_of_range(&self, chosen: &Move, index: usize) -> Refusal {
        let build = &self.game.driver.build;
        let action = build.rules.action(chosen.action);
        let parameters: Vec<_> = action.into_iter().flat_map(Procedure::picked).collect();
        if let [from, to, ..] = parameters[..]
            && from.ty == Type::CELL
            && to.ty == Type::CELL
            && let Some(refusal) = self.wrong_cell(chosen, index)
        {
            return refusal;
        }

        let starts_alike = |other: &&Move| {
            other.action == chosen.action && other.arguments[..index] == chosen.arguments[..index]
        };
        let alike: Vec<Move> = self
            .game
            .legal
            .iter()
            .filter(starts_alike)
            .copied()
            .collect();
        let open = self.own_choices(&alike);
        let attempt = self.choice(chosen);
        let parameter = parameters[index];
        if chosen.arguments[index] == NONE && parameter.ty.sort().can_be_absent() {
            return Refusal::Incomplete { attempt, open };
        }

        let mut shortened = *chosen;
        shortened.arguments[index..].fill(NONE);
        let mut shorter = None;
        if self.game.legal.contains(&shortened) {
            shorter = self.own_choices(&[shortened]).pop().map(Box::new);
        }
        Refusal::CannotPick {
            attempt,
            needs: on_one_line(build.set.sources.text(parameter.site.span)),
            open,
            shorter,
        }
    }

    /// For a move from cell to cell, says what is wrong with one of those two, if it is plain.
    fn wrong_cell(&self, chosen: &Move, index: usize) -> Option<Refusal> {
        let driver = &self.game.driver;
        let [from, to, ..] = chosen.arguments;
        let name = |cell| driver.components().name(Sort::Cell, cell);
        let occupant = driver.engine.occupant(from);

        match (index, self.game.describer().piece(occupant)) {
            (0, None) => Some(Refusal::NoPiece(name(from))),
            (0, Some(piece)) if piece.owner != Some(self.seat) => Some(Refusal::NotYourPiece {
                seat: self.seat,
                piece,
                cell: name(from),
            }),
            (1, Some(piece)) if !piece.is_kind_hidden => {
                let kind = KindId::from_word(driver.engine.piece(occupant).kind)?;
                Some(Refusal::CannotGo {
                    piece,
                    from: name(from),
                    to: name(to),
                    open: self.own_choices(&moves_from(self.game, from)),
                    movement: self.known_lines(kind),
                })
            }
            _ => None,
        }
    }

    fn known_lines(&self, kind: KindId) -> Vec<MovementLine> {
        let mut lines = self.game.driver.build.movement_lines(kind);
        let rules = &self.game.driver.components().rules;
        for unknown in self.game.veil.rules.members() {
            lines.retain(|line| {
                line.rule
                    .as_ref()
                    .is_none_or(|cause| cause.rule != rules[unknown as usize].name)
            });
        }
        lines
    }

    fn unreadable(&self, text: &str) -> Refusal {
        let text = quoted_part(text);
        let open = self.own_choices(&self.game.legal);
        if let Some(seat) = self.game.driver.decider()
            && self.game.is_asking()
        {
            return Refusal::NotAnAnswer { seat, text, open };
        }
        let suggestion = self.suggestion(&text, &open);
        Refusal::NotAMove { text, suggestion }
    }

    /// The likeliest thing that a text which is no move was meant to be.
    fn suggestion(&self, text: &str, open: &[Choice]) -> Option<Suggestion> {
        if house_rules()
            .into_iter()
            .any(|name| short_name(name) == text)
        {
            return Some(Suggestion::HouseRule(text.into()));
        }
        if let Some(slip) = slip(text) {
            return Some(slip);
        }

        let tidied = tidy(text);
        let mut patterns: Vec<String> = self.game.known_actions().map(pattern).collect();
        patterns.retain(|pattern| pattern.split(' ').next() == tidied.split(' ').next());
        if !patterns.is_empty() {
            return Some(Suggestion::Patterns(patterns));
        }

        let moves = open.iter().map(|choice| choice.text.as_str());
        let mut known = moves.chain(self.game.known_actions().map(|action| action.name.as_str()));
        if let Some(nearest) = nearest_word(text, &mut known) {
            return Some(Suggestion::Nearest(nearest.into()));
        }
        Some(Suggestion::Example(open.first()?.text.clone()))
    }
}

/// For a line that was meant as a comment, a declaration or a step of a test.
fn slip(line: &str) -> Option<Suggestion> {
    let word = line.split_whitespace().next()?;
    for keyword in DECLARATION_WORDS.into_iter().chain(TEST_WORDS) {
        if word != keyword && word.eq_ignore_ascii_case(keyword) {
            return Some(Suggestion::Keyword(keyword.into()));
        }
    }
    if line.contains('#') {
        return Some(Suggestion::Comment);
    }
    line.contains(['(', '=']).then_some(Suggestion::Code)
}
