//! Moves as people write them.

use std::collections::{HashMap, HashSet};

use super::Game;
use crate::model::{Bits, Cell, NONE, Sort, Type, Word, limits, loosely, tidy};
use crate::types::{NotationPart, Parameter, ParameterSource, Procedure};
use crate::vm::{Move, PendingQuestion};

/// A notation full of things that may be left out has very many ways to match.
const MOST_TRIES: usize = 20_000;

/// How nearly a typed text is the name of something, closest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Closeness {
    Exact,
    /// Only letter case and spacing differ.
    Tidy,
    /// Punctuation differs too.
    Loose,
    /// It is another spelling that the rules declare, such as `h` for hearts.
    ShortForm,
}

impl Closeness {
    fn of(typed: &str, name: &str) -> Option<Closeness> {
        if typed.trim() == name.trim() {
            Some(Closeness::Exact)
        } else if tidy(typed) == tidy(name) {
            Some(Closeness::Tidy)
        } else if loosely(&tidy(typed)) == loosely(name) {
            Some(Closeness::Loose)
        } else {
            None
        }
    }
}

/// The one candidate that is closer than all the others. Of several with the very same name, it is
/// the first.
fn closest<T: Copy>(candidates: impl Iterator<Item = (Option<Closeness>, T)>) -> Option<T> {
    let mut candidates =
        Vec::from_iter(candidates.filter_map(|(closeness, value)| Some((closeness?, value))));
    candidates.sort_by_key(|&(closeness, _)| closeness);
    match candidates[..] {
        [] => None,
        [(best, _), (second, _), ..] if best == second && best != Closeness::Exact => None,
        [(_, value), ..] => Some(value),
    }
}

/// Finds every way in which a text fits the notation of an action.
struct Reader<'g> {
    game: &'g Game,
    spellings: HashMap<Sort, Vec<(String, Word)>>,
    found: Vec<(Move, Option<String>)>,
    tries: usize,
}

impl Game {
    pub(crate) fn actions(&self) -> impl Iterator<Item = &Procedure> {
        self.build
            .rules
            .procedures
            .iter()
            .filter(|procedure| procedure.action.is_some())
    }

    pub(crate) fn action_of(&self, chosen: &Move) -> Option<&Procedure> {
        self.build.rules.action(chosen.action)
    }

    /// The legal moves whose first cell, or first piece, is there.
    pub(crate) fn moves_from(&self, cell: Cell) -> Vec<Move> {
        let piece = self
            .engine
            .word(self.engine.program().layout.occupant.at(cell.word()));
        let starts_there = |chosen: &&Move| {
            let picks = self
                .action_of(chosen)
                .into_iter()
                .flat_map(Procedure::picked)
                .zip(chosen.arguments);
            let first = picks
                .map(|(pick, value)| (pick.ty, value))
                .find(|(ty, _)| [Type::CELL, Type::PIECE].contains(ty));
            first == Some((Type::CELL, cell.word()))
                || piece != NONE && first == Some((Type::PIECE, piece))
        };
        self.legal.iter().filter(starts_there).copied().collect()
    }

    /// A piece is named by its cell, or by its kind if it has none.
    pub(crate) fn spell_value(&self, sort: Sort, value: Word) -> String {
        let layout = &self.engine.program().layout;
        match sort {
            Sort::Piece if value != NONE => match self.engine.word(layout.cell_of.at(value)) {
                NONE => self
                    .components()
                    .name(Sort::Kind, self.engine.word(layout.kind_of.at(value))),
                cell => self.components().name(Sort::Cell, cell),
            },
            _ => self
                .engine
                .heap()
                .show(self.components(), Type::One(sort), value),
        }
    }

    pub(crate) fn spell(&self, chosen: &Move) -> String {
        let Some(procedure) = self.action_of(chosen) else {
            return self.spell_value(
                self.engine
                    .question()
                    .map_or(Sort::Number, |question| question.sort),
                chosen.arguments[0],
            );
        };
        let mut text = String::new();
        for part in &procedure.notation {
            let &NotationPart::Value { parameter, spaced } = part else {
                text.extend(if let NotationPart::Words(words) = part {
                    Some(words.as_str())
                } else {
                    None
                });
                continue;
            };
            let (sort, value) = (
                procedure.parameters[parameter].ty.sort(),
                chosen.arguments[procedure.argument_index(parameter)],
            );
            match sort {
                _ if value == NONE && sort.can_be_absent() => {}
                _ if spaced => text += &format!(" {}", self.spell_value(sort, value)),
                // `N@e4`, but `e7e8q`.
                Sort::Kind if text.is_empty() => {
                    text.push(self.components().kinds[value as usize].letter)
                }
                Sort::Kind => text.extend(
                    self.components().kinds[value as usize]
                        .letter
                        .to_lowercase(),
                ),
                _ => text += &self.spell_value(sort, value),
            }
        }
        text
    }

    pub(crate) fn spell_all(&self, moves: &[Move]) -> Vec<String> {
        let mut seen = HashSet::new();
        moves
            .iter()
            .map(|chosen| self.spell(chosen))
            .filter(|text| seen.insert(text.clone()))
            .collect()
    }

    /// The legal moves that are written just so. Only a careless notation gives more than one.
    pub(super) fn written_as(&self, text: &str) -> Vec<Move> {
        self.legal
            .iter()
            .copied()
            .filter(|chosen| self.spell(chosen) == text)
            .collect()
    }

    /// The option that a text names, if a question is waiting. The closest spelling wins, and a tie
    /// names none.
    pub(crate) fn read_answer(&self, text: &str) -> Option<Move> {
        let PendingQuestion { options, sort, .. } = self.engine.question()?;
        let tidied = tidy(text);
        let closeness = |option: Word| {
            let name = self.spell_value(sort, option);
            let is_short_form = || {
                sort.is_finite()
                    && option != NONE
                    && self.components().spellings(sort, option).contains(&tidied)
            };
            match Closeness::of(text, &name) {
                Some(Closeness::Loose) if sort == Sort::Number => None,
                None if is_short_form() => Some(Closeness::ShortForm),
                other => other,
            }
        };
        closest(
            options
                .into_iter()
                .map(|option| (closeness(option), option)),
        )
        .map(Move::answer)
    }

    /// Whether a line is, just as it stands, a move or an answer that is open.
    pub(crate) fn lists(&self, line: &str) -> bool {
        !self.written_as(line.trim()).is_empty()
    }

    /// Every move that a text could be, legal or not, each with the text that it takes as typed.
    /// `offered` are the moves that are open, for those that pick from a list of texts.
    pub(crate) fn readings(&self, text: &str, offered: &[Move]) -> Vec<(Move, Option<String>)> {
        let picks_text = |procedure: &Procedure| {
            procedure
                .picked()
                .any(|it| it.ty == Type::TEXT && !matches!(it.source, ParameterSource::Typed))
        };
        let mut seen = HashSet::new();
        let spoken = offered
            .iter()
            .filter(|chosen| self.action_of(chosen).is_some_and(picks_text));
        let spoken = spoken
            .map(|&chosen| (self.spell(&chosen), chosen))
            .filter(|(name, _)| seen.insert(name.clone()));
        if let Some(chosen) =
            closest(spoken.map(|(name, chosen)| (Closeness::of(text, &name), chosen)))
        {
            return vec![(chosen, None)];
        }
        let mut reader = Reader {
            game: self,
            spellings: HashMap::new(),
            found: Vec::new(),
            tries: 0,
        };
        let tidied = tidy(text);
        // An action's name can be left out, if nothing else fits.
        for bare in [false, true] {
            for procedure in self.actions().filter(|procedure| !picks_text(procedure)) {
                let blank = Move {
                    action: procedure.action,
                    arguments: [NONE; limits::ACTION_PARAMETERS],
                };
                match &procedure.notation[..] {
                    whole if !bare => reader.read(procedure, whole, &tidied, blank),
                    [NotationPart::Words(_), rest @ ..]
                        if procedure.role == crate::types::Role::Action && !tidied.is_empty() =>
                    {
                        reader.read(procedure, rest, &tidied, blank)
                    }
                    _ => {}
                }
            }
            if !reader.found.is_empty() {
                break;
            }
        }
        // What was typed freely keeps its capitals.
        let words: Vec<_> = text.split_whitespace().collect();
        for typed in reader
            .found
            .iter_mut()
            .filter_map(|(_, typed)| typed.as_mut())
        {
            *typed = words[words.len().saturating_sub(typed.split(' ').count())..].join(" ");
        }
        reader.found
    }
}

impl Reader<'_> {
    fn read(
        &mut self,
        procedure: &Procedure,
        parts: &[NotationPart],
        text: &str,
        mut so_far: Move,
    ) {
        self.tries += 1;
        let text = text.trim_start();
        let Some((part, parts)) = parts.split_first().filter(|_| self.tries < MOST_TRIES) else {
            return self.found.extend(
                (text.is_empty() && parts.is_empty() && !self.found.contains(&(so_far, None)))
                    .then_some((so_far, None)),
            );
        };
        let parameter = match part {
            NotationPart::Words(words) => {
                return after_words(text, words)
                    .into_iter()
                    .for_each(|rest| self.read(procedure, parts, rest, so_far));
            }
            NotationPart::Value { parameter, .. } => *parameter,
        };
        let (Parameter { ty, source, .. }, slot) = (
            &procedure.parameters[parameter],
            procedure.argument_index(parameter),
        );
        match source {
            ParameterSource::Typed => {
                return self
                    .found
                    .extend((!text.is_empty()).then(|| (so_far, Some(text.into()))));
            }
            ParameterSource::Picked { guard: Some(_), .. } => {
                self.read(procedure, parts, text, so_far)
            }
            _ => {}
        }
        let joined = text
            .strip_prefix(['-', 'x', '=', '×', '–'])
            .filter(|_| slot > 0 && *ty != Type::NUMBER)
            .map(str::trim_start);
        for text in [text].into_iter().chain(joined) {
            for (length, value) in self.values_starting(ty.sort(), text) {
                so_far.arguments[slot] = value;
                self.read(procedure, parts, &text[length..], so_far);
            }
        }
    }

    /// Each value that the text starts with, and how much of the text that is.
    fn values_starting(&mut self, sort: Sort, text: &str) -> Vec<(usize, Word)> {
        if sort == Sort::Number {
            let length = text
                .char_indices()
                .find(|&(at, c)| !(c.is_ascii_digit() || at == 0 && c == '-'))
                .map_or(text.len(), |(at, _)| at);
            return Vec::from_iter(text[..length].parse().ok().map(|number| (length, number)));
        }
        let (game, components) = (self.game, self.game.components());
        let ways = |value| match sort {
            Sort::Piece => vec![game.spell_value(sort, value).to_lowercase()],
            _ => components.spellings(sort, value),
        };
        // A gap in the board is read too, so that the refusal can name it.
        let values = if sort == Sort::Cell {
            Bits::of(0..components.size(sort) as Word)
        } else {
            components.every(sort)
        };
        let all = || {
            values
                .members()
                .flat_map(|value| ways(value).into_iter().map(move |way| (way, value)))
                .collect()
        };
        let known = self.spellings.entry(sort).or_insert_with(all);
        known
            .iter()
            .filter(|(way, _)| text.starts_with(way))
            .map(|(way, value)| (way.len(), *value))
            .collect()
    }
}

/// The rest of a text that starts with some words, however they are joined.
fn after_words<'t>(mut text: &'t str, words: &str) -> Option<&'t str> {
    for word in words
        .to_lowercase()
        .split([' ', '_'])
        .filter(|word| !word.is_empty())
    {
        text = text.trim_start_matches([' ', '_']);
        text = text
            .strip_prefix(word)
            .or_else(|| text.strip_prefix('-')?.strip_prefix(word))?;
    }
    Some(text)
}
