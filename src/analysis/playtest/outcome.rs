//! How one game of a playtest went.

use super::results::Entrant;
use super::tally::GameCounts;
use crate::analysis::explorer::game_seed;
use crate::bots::BotKind;
use crate::model::printable;

/// One game of a playtest's main series, just after it has ended.
#[derive(Clone, Copy)]
pub struct GameOutcome<'g> {
    entrant: &'g Entrant,
    number: u64,
    counts: &'g GameCounts,
}

/// How one game went for one seat.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SeatOutcome {
    /// The seat's name.
    pub name: String,
    /// The kind of bot that played it.
    pub bot: BotKind,
    /// Whether it was among the winners.
    pub has_won: bool,
    /// Its traits, as the last round ended.
    pub traits: Vec<String>,
}

impl<'g> GameOutcome<'g> {
    pub(super) fn new(entrant: &'g Entrant, number: u64, counts: &'g GameCounts) -> Self {
        GameOutcome {
            entrant,
            number,
            counts,
        }
    }

    /// The label of the rules that it was played by.
    pub fn label(&self) -> &str {
        &self.entrant.label
    }

    /// Its number, counted from 0.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The seed of its shuffles and rolls.
    pub fn seed(&self) -> u64 {
        game_seed(self.entrant.game.seed(), self.number)
    }

    /// Whether it ended by the rules, and was not given up as too long.
    pub fn is_finished(&self) -> bool {
        self.counts.winners.is_some()
    }

    /// How many moves and answers it had.
    pub fn moves(&self) -> u64 {
        self.counts.moves
    }

    /// How many of its rounds ended.
    pub fn rounds(&self) -> usize {
        self.counts.rounds.len()
    }

    /// The name and the sentence of the rule that ended it, if one did.
    pub fn ending(&self) -> Option<(&str, &str)> {
        if !self.is_finished() {
            return None;
        }
        let id = self.counts.rounds.last()?.rule?;
        let rule = &self.entrant.game.driver.components().rules[id.index()];
        Some((&rule.name, &rule.sentence))
    }

    /// How it went for each seat, in seat order.
    pub fn seats(&self) -> Vec<SeatOutcome> {
        let components = self.entrant.game.driver.components();
        let winners = self.counts.winners.unwrap_or_default();
        let last_round = self.counts.rounds.last();

        let mut seats = Vec::new();
        for seat in components.seats() {
            let mut traits = Vec::new();
            for (name, holders) in last_round.iter().flat_map(|round| &round.traits) {
                if holders.contains(seat.word()) {
                    traits.push(printable(name));
                }
            }
            seats.push(SeatOutcome {
                name: components.seat_name(seat).into(),
                bot: self.counts.bots[seat.index()],
                has_won: winners.contains(seat.word()),
                traits,
            });
        }
        seats
    }
}
