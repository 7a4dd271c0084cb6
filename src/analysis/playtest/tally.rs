//! Sums over games. All are whole numbers, so that the order in which games are added makes no difference.

use std::collections::BTreeMap;

use crate::bots::BotKind;
use crate::model::{BitSet, Components, RuleId, Seat};

/// Beyond this many, only the first in the alphabet are kept.
const MOST_TRAITS: usize = 200;

pub type Seats = [u64; 1];

#[derive(Default)]
pub struct Ending {
    pub rule: Option<RuleId>,
    pub victors: Seats,
    pub traits: BTreeMap<String, Seats>,
}

/// What happened in one game.
#[derive(Default)]
pub struct Outcome {
    pub bots: Vec<BotKind>,
    /// With none, it was unfinished.
    pub winners: Option<Seats>,
    pub moves: u64,
    pub rounds: Vec<Ending>,
    /// For each cell, the moves that ended there.
    pub arrivals: Vec<u64>,
    /// For each rule, the acts that set it off, and the turns on which it changed what was legal.
    pub fired: Vec<u64>,
    pub shaped: Vec<u64>,
    pub is_surveyed: bool,
    pub choices: Vec<u64>,
}

impl Outcome {
    pub fn start(&mut self, components: &Components, bots: Vec<BotKind>, is_surveyed: bool) {
        let rules = vec![0; components.rules.len()];
        *self = Outcome {
            bots,
            is_surveyed,
            arrivals: vec![0; components.board.squares()],
            shaped: rules.clone(),
            fired: rules,
            ..Outcome::default()
        };
    }
}

/// How often something happened, and the first game in which it did.
#[derive(Clone, Copy)]
pub struct Times {
    pub count: u64,
    pub first: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact {
    Game,
    Surveyed,
    Drawn,
    Unfinished,
    Shared,
    WonBy(Seat),
    PlayedBy(BotKind),
    WonWith(BotKind),
    Length(u64),
    Choices(u64),
    Round,
    Ended { rule: Option<RuleId>, is_draw: bool },
    Fired(RuleId),
    FiredIn(RuleId),
    Shaped(RuleId),
}

#[derive(Default)]
pub struct Tally {
    pub facts: BTreeMap<Fact, Times>,
    pub arrivals: Vec<u64>,
    /// How many players have had each, and how many of them won the round.
    pub traits: BTreeMap<String, (u64, u64)>,
}

impl Tally {
    fn note(&mut self, fact: Fact, count: u64, first: u64) {
        if count > 0 {
            let times = self.facts.entry(fact).or_insert(Times { count: 0, first });
            *times = Times {
                count: times.count + count,
                first: times.first.min(first),
            };
        }
    }

    pub fn count(&self, fact: Fact) -> u64 {
        self.facts.get(&fact).map_or(0, |times| times.count)
    }

    pub fn first(&self, fact: Fact) -> Option<u64> {
        self.facts.get(&fact).map(|times| times.first)
    }

    pub fn add(&mut self, number: u64, outcome: &Outcome) {
        let mut note = |fact, count: u64| self.note(fact, count, number);
        let winners = outcome.winners.unwrap_or_default();
        note(Fact::Game, 1);
        note(Fact::Surveyed, outcome.is_surveyed.into());
        note(Fact::Drawn, (outcome.winners == Some([0])).into());
        note(Fact::Unfinished, outcome.winners.is_none().into());
        note(Fact::Shared, (winners.count() > 1).into());
        note(Fact::Length(outcome.moves), 1);
        winners
            .members()
            .filter_map(Seat::from_word)
            .for_each(|seat| note(Fact::WonBy(seat), 1));
        for (&kind, seat) in outcome.bots.iter().zip(0..) {
            note(Fact::PlayedBy(kind), 1);
            note(Fact::WonWith(kind), winners.contains(seat).into());
        }
        outcome
            .choices
            .iter()
            .for_each(|&choices| note(Fact::Choices(choices), 1));
        for (rule, (&fired, &shaped)) in (0..)
            .map(RuleId::new)
            .zip(outcome.fired.iter().zip(&outcome.shaped))
        {
            note(Fact::Fired(rule), fired);
            note(Fact::FiredIn(rule), fired.min(1));
            note(Fact::Shaped(rule), shaped);
        }
        for Ending { rule, victors, .. } in &outcome.rounds {
            note(Fact::Round, 1);
            note(
                Fact::Ended {
                    rule: *rule,
                    is_draw: victors.vacant(),
                },
                1,
            );
        }
        for Ending {
            victors, traits, ..
        } in &outcome.rounds
        {
            traits.iter().for_each(|(name, holders)| {
                self.add_trait(
                    name,
                    holders.count().into(),
                    holders.intersection(*victors).count().into(),
                )
            });
        }
        self.add_arrivals(&outcome.arrivals);
    }

    fn add_trait(&mut self, name: &str, held: u64, won: u64) {
        let known = self.traits.entry(name.into()).or_default();
        *known = (known.0 + held, known.1 + won);
        if self.traits.len() > MOST_TRAITS {
            self.traits.pop_last();
        }
    }

    fn add_arrivals(&mut self, more: &[u64]) {
        self.arrivals.resize(more.len().max(self.arrivals.len()), 0);
        self.arrivals
            .iter_mut()
            .zip(more)
            .for_each(|(sum, more)| *sum += more);
    }

    pub fn merged(mut self, other: Tally) -> Tally {
        other
            .facts
            .into_iter()
            .for_each(|(fact, times)| self.note(fact, times.count, times.first));
        other
            .traits
            .iter()
            .for_each(|(name, &(held, won))| self.add_trait(name, held, won));
        self.add_arrivals(&other.arrivals);
        self
    }
}
