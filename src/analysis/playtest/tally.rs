//! What is counted in one game, and the sums over many. All are whole numbers, so that the order
//! in which games are added makes no difference.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::bots::BotKind;
use crate::model::{Components, RuleId, Seat, SeatSet, Word};

/// The rules can make up traits without end, so only so many are kept: the first in the alphabet.
pub const MOST_TRAITS: usize = 200;

/// How one round ended.
#[derive(Default)]
pub struct RoundResult {
    /// The rule whose hook ended the round, if any did.
    pub rule: Option<RuleId>,
    /// The seat that made its first move, if any was made.
    pub opener: Option<Seat>,
    pub victors: SeatSet,
    /// The players who had each trait at the end.
    pub traits: BTreeMap<String, SeatSet>,
}

impl RoundResult {
    /// Whether it was won by the player who sat so many seats after its opener.
    pub fn was_won_from(&self, place: usize, seats: usize) -> bool {
        let Some(opener) = self.opener else {
            return false;
        };
        let seat = Seat::new((opener.index() + place) % seats);
        self.victors.contains(seat.word())
    }
}

/// What happened in one game.
#[derive(Default)]
pub struct GameCounts {
    /// The kind of bot in each seat.
    pub bots: Vec<BotKind>,
    /// A drawn game has an empty set of winners, and an unfinished one has no set.
    pub winners: Option<SeatSet>,
    pub moves: u64,
    /// Whether a random move was drawn from only some of the legal ones.
    pub is_uneven: bool,
    pub rounds: Vec<RoundResult>,
    /// For each cell, how many moves ended there.
    pub arrivals: Vec<u64>,
    /// For each rule, how many acts set it off.
    pub fired: Vec<u64>,
    /// Whether `shaped` and `choices` were counted.
    pub is_surveyed: bool,
    /// For each rule, on how many turns it changed what was legal.
    pub shaped: Vec<u64>,
    /// For each move, how many legal ones there were to choose from.
    pub choices: Vec<u64>,
}

impl GameCounts {
    /// The counts of a game that is about to start.
    pub fn new(components: &Components, bots: Vec<BotKind>) -> GameCounts {
        let rules = components.rules.len();
        GameCounts {
            bots,
            arrivals: vec![0; components.board.square_count()],
            fired: vec![0; rules],
            shaped: vec![0; rules],
            ..GameCounts::default()
        }
    }
}

/// Something that a tally counts. Each counts once for a game, unless it says otherwise.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Fact {
    Game,
    /// The rules met a fault, and nothing else of the game is counted.
    Fault,
    Surveyed,
    Drawn,
    Unfinished,
    /// A random move was drawn from only some of the legal ones.
    Uneven,
    /// The game had more than one winner.
    Shared,
    WonBy(Seat),
    /// Counts each seat that the kind of bot played.
    PlayedBy(BotKind),
    /// Counts each seat in which the kind of bot won.
    WonWith(BotKind),
    /// The game had that many moves.
    Length(u64),
    /// Counts each turn that had that many legal moves.
    Choices(u64),
    /// Counts each round that ended.
    Round,
    /// Counts each round in which that seat made the first move.
    OpenedBy(Seat),
    /// Counts each round that was won by the player so many seats after its opener.
    WonFrom(usize),
    /// Counts each round that ended in that way.
    Ending {
        rule: Option<RuleId>,
        is_draw: bool,
    },
    /// Counts each act that set the rule off.
    RuleActivity(RuleId),
    /// The rule was set off at least once.
    FiredIn(RuleId),
    /// Counts each turn on which the rule changed what was legal.
    Shaped(RuleId),
}

/// How often something happened, and the number of the first game in which it did.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct FactCount {
    pub count: u64,
    pub first_game: u64,
}

/// How many players ended a round with a trait, and how many of them won that round.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct TraitCount {
    pub held: u64,
    pub won: u64,
}

/// The counts of one trait, for each rule that ended a round in which somebody had it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TraitTally(#[serde(with = "as_pairs")] pub BTreeMap<Option<RuleId>, TraitCount>);

/// The sums over some games.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tally {
    /// A fact that has not come up has no entry.
    #[serde(with = "as_pairs")]
    pub facts: BTreeMap<Fact, FactCount>,
    /// For each cell, how many moves ended there. It is empty until a game is added.
    pub arrivals: Vec<u64>,
    pub traits: BTreeMap<String, TraitTally>,
}

impl Tally {
    /// How often a fact has come up.
    pub fn count(&self, fact: Fact) -> u64 {
        self.facts.get(&fact).map_or(0, |known| known.count)
    }

    /// The number of the first game in which a fact came up.
    pub fn first_game(&self, fact: Fact) -> Option<u64> {
        self.facts.get(&fact).map(|known| known.first_game)
    }

    /// Adds the counts of the game with that number.
    pub fn add_game(&mut self, number: u64, game: &GameCounts) {
        self.add_fact(Fact::Game, 1, number);
        self.add_fact(Fact::Length(game.moves), 1, number);
        for &bot in &game.bots {
            self.add_fact(Fact::PlayedBy(bot), 1, number);
        }
        match game.winners {
            Some(winners) => self.add_winners(number, winners, &game.bots),
            None => self.add_fact(Fact::Unfinished, 1, number),
        }

        if game.is_uneven {
            self.add_fact(Fact::Uneven, 1, number);
        }
        if game.is_surveyed {
            self.add_fact(Fact::Surveyed, 1, number);
        }
        for &choices in &game.choices {
            self.add_fact(Fact::Choices(choices), 1, number);
        }

        for (index, &fired) in game.fired.iter().enumerate() {
            let rule = RuleId::new(index);
            self.add_fact(Fact::RuleActivity(rule), fired, number);
            self.add_fact(Fact::FiredIn(rule), fired.min(1), number);
            self.add_fact(Fact::Shaped(rule), game.shaped[index], number);
        }
        for round in &game.rounds {
            self.add_round(number, round, game.bots.len());
        }
        self.add_arrivals(&game.arrivals);
    }

    /// Notes that the rules met a fault in the game with that number.
    pub fn add_fault(&mut self, number: u64) {
        self.add_fact(Fact::Fault, 1, number);
    }

    /// Adds the games of another tally.
    pub fn merge(&mut self, other: Tally) {
        for (fact, known) in other.facts {
            self.add_fact(fact, known.count, known.first_game);
        }
        for (name, by_ending) in other.traits {
            for (ending, count) in by_ending.0 {
                self.add_trait(&name, ending, count);
            }
        }
        self.add_arrivals(&other.arrivals);
    }

    fn add_winners(&mut self, number: u64, winners: SeatSet, bots: &[BotKind]) {
        match winners.count() {
            0 => self.add_fact(Fact::Drawn, 1, number),
            1 => {}
            _ => self.add_fact(Fact::Shared, 1, number),
        }
        for (index, &bot) in bots.iter().enumerate() {
            if winners.contains(index as Word) {
                self.add_fact(Fact::WonBy(Seat::new(index)), 1, number);
                self.add_fact(Fact::WonWith(bot), 1, number);
            }
        }
    }

    fn add_round(&mut self, number: u64, round: &RoundResult, seats: usize) {
        let ending = Fact::Ending {
            rule: round.rule,
            is_draw: round.victors.is_empty(),
        };
        self.add_fact(Fact::Round, 1, number);
        self.add_fact(ending, 1, number);

        if let Some(opener) = round.opener {
            self.add_fact(Fact::OpenedBy(opener), 1, number);
        }
        for place in 0..seats {
            if round.was_won_from(place, seats) {
                self.add_fact(Fact::WonFrom(place), 1, number);
            }
        }

        for (name, holders) in &round.traits {
            let winning_holders = holders.intersection(round.victors);
            let count = TraitCount {
                held: holders.count().into(),
                won: winning_holders.count().into(),
            };
            self.add_trait(name, round.rule, count);
        }
    }

    fn add_fact(&mut self, fact: Fact, count: u64, first_game: u64) {
        if count == 0 {
            return;
        }
        let known = self.facts.entry(fact).or_insert(FactCount {
            count: 0,
            first_game,
        });
        known.count = known.count.saturating_add(count);
        known.first_game = known.first_game.min(first_game);
    }

    fn add_trait(&mut self, name: &str, ending: Option<RuleId>, count: TraitCount) {
        let by_ending = self.traits.entry(name.into()).or_default();
        let known = by_ending.0.entry(ending).or_default();
        known.held = known.held.saturating_add(count.held);
        known.won = known.won.saturating_add(count.won);
        if self.traits.len() > MOST_TRAITS {
            self.traits.pop_last();
        }
    }

    fn add_arrivals(&mut self, arrivals: &[u64]) {
        if self.arrivals.len() < arrivals.len() {
            self.arrivals.resize(arrivals.len(), 0);
        }
        for (sum, count) in self.arrivals.iter_mut().zip(arrivals) {
            *sum = sum.saturating_add(*count);
        }
    }
}

/// Stores a map as a list of pairs, since a key in JSON can only be a text.
pub mod as_pairs {
    use std::collections::BTreeMap;

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<K: Serialize, V: Serialize, S: Serializer>(
        map: &BTreeMap<K, V>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(map)
    }

    pub fn deserialize<'d, K, V, D>(deserializer: D) -> Result<BTreeMap<K, V>, D::Error>
    where
        K: Deserialize<'d> + Ord,
        V: Deserialize<'d>,
        D: Deserializer<'d>,
    {
        let pairs = Vec::<(K, V)>::deserialize(deserializer)?;
        Ok(pairs.into_iter().collect())
    }
}
