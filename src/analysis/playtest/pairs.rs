//! Sums over the same seeds under two sets of rules. A seed that goes alike under both adds no
//! doubt to their difference, so a rule that seldom applies can be measured in few games.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::plan::Seating;
use super::tally::{GameCounts, MOST_TRAITS, as_pairs};
use crate::bots::BotKind;
use crate::game::Game;
use crate::model::{RuleId, Seat};

/// What a figure of a playtest measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FigureKind {
    /// The mean number of moves in a game.
    Length,
    /// The share of games that were drawn.
    Draws,
    /// The share of games that were given up as too long.
    Unfinished,
    /// The share of games that one seat won.
    Seat,
    /// The share of its seats in which one kind of bot won, where several kinds play.
    Bot,
    /// The share of rounds that were won from one place in the order of play.
    Order,
    /// The share of rounds that one rule ended.
    Ending,
    /// The share of the players with one trait who won their round.
    Trait,
}

/// One figure, by names that mean the same under both sets of rules.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Figure {
    Length,
    Draws,
    Unfinished,
    /// By its index, and then its name.
    Seat(usize, String),
    Bot(BotKind),
    /// So many seats after the one that opened the round.
    Order(usize),
    Ending(Option<String>),
}

/// What one game adds to a figure, which is the sum of the counts over the sum of the tries.
#[derive(Clone, Copy)]
struct Observation {
    count: u64,
    tries: u64,
}

/// How to read one figure from a game under one set of rules.
#[derive(Clone, Copy)]
enum Statistic {
    Length,
    Draws,
    Unfinished,
    Seat(Seat),
    Bot(BotKind),
    Order(usize),
    Ending(Option<RuleId>),
    /// An ending by a rule that only the other set has.
    NoSuchEnding,
}

/// The figures that two sets of rules can be compared by, and how to read each under both.
pub struct Pairing(Vec<(Figure, [Statistic; 2])>);

impl Pairing {
    pub fn new(base: &Game, other: &Game, seating: &Seating) -> Pairing {
        let mut figures = vec![
            (Figure::Length, [Statistic::Length; 2]),
            (Figure::Draws, [Statistic::Draws; 2]),
            (Figure::Unfinished, [Statistic::Unfinished; 2]),
            (Figure::Ending(None), [Statistic::Ending(None); 2]),
        ];

        if seating.only_kind().is_none() {
            for kind in BTreeSet::from_iter(seating.lineup.kinds.iter().copied()) {
                figures.push((Figure::Bot(kind), [Statistic::Bot(kind); 2]));
            }
        }

        // With more players each wins less, which says nothing of the rules.
        if base.seats().len() == other.seats().len() {
            for (index, name) in base.seats().into_iter().enumerate() {
                figures.push((Figure::Order(index), [Statistic::Order(index); 2]));
                if let Ok(seat) = other.seat(name) {
                    let statistics = [Seat::new(index), seat].map(Statistic::Seat);
                    figures.push((Figure::Seat(index, name.into()), statistics));
                }
            }
        }

        let ids = [base, other].map(rules_by_name);
        for &name in BTreeSet::from_iter(ids.iter().flat_map(BTreeMap::keys)) {
            let statistic = |ids: &BTreeMap<&str, RuleId>| match ids.get(name) {
                Some(&id) => Statistic::Ending(Some(id)),
                None => Statistic::NoSuchEnding,
            };
            figures.push((
                Figure::Ending(Some(name.into())),
                ids.each_ref().map(statistic),
            ));
        }
        Pairing(figures)
    }
}

fn rules_by_name(game: &Game) -> BTreeMap<&str, RuleId> {
    let rules = game.driver.components().rules.iter().enumerate();
    let named = rules.map(|(index, rule)| (rule.name.as_str(), RuleId::new(index)));
    named.collect()
}

impl Statistic {
    fn read(self, game: &GameCounts) -> Observation {
        let of_game = |count| Observation { count, tries: 1 };
        let of_rounds = |count: usize| Observation {
            count: count as u64,
            tries: game.rounds.len() as u64,
        };
        let rounds = game.rounds.iter();
        match self {
            Statistic::Length => of_game(game.moves),
            Statistic::Draws => of_game(game.winners.is_some_and(|it| it.is_empty()).into()),
            Statistic::Unfinished => of_game(game.winners.is_none().into()),
            Statistic::Seat(seat) => {
                let winners = game.winners.unwrap_or_default();
                of_game(winners.contains(seat.word()).into())
            }
            Statistic::Bot(kind) => read_bot(game, kind),
            Statistic::Order(place) => {
                let seats = game.bots.len();
                of_rounds(rounds.filter(|it| it.was_won_from(place, seats)).count())
            }
            Statistic::Ending(rule) => of_rounds(rounds.filter(|it| it.rule == rule).count()),
            Statistic::NoSuchEnding => of_rounds(0),
        }
    }
}

fn read_bot(game: &GameCounts, kind: BotKind) -> Observation {
    let winners = game.winners.unwrap_or_default();
    let mut observation = Observation { count: 0, tries: 0 };
    for (index, &bot) in game.bots.iter().enumerate() {
        if bot == kind {
            observation.count += u64::from(winners.contains(Seat::new(index).word()));
            observation.tries += 1;
        }
    }
    observation
}

fn read_trait(game: &GameCounts, name: &str) -> Observation {
    let mut observation = Observation { count: 0, tries: 0 };
    for round in &game.rounds {
        if let Some(holders) = round.traits.get(name) {
            observation.count += u64::from(holders.intersection(round.victors).count());
            observation.tries += u64::from(holders.count());
        }
    }
    observation
}

/// The sums of four numbers for each seed, and of their products: the count and the tries under the
/// first rules, and then under the second.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct PairSums {
    sums: [u64; 4],
    products: [[u64; 4]; 4],
}

/// One figure under two sets of rules.
pub struct PairedRatios {
    pub base: f64,
    pub other: f64,
    /// The fewer of the two numbers of tries.
    pub tries: u64,
    /// The standard error of their difference.
    pub error: f64,
}

impl PairSums {
    fn of(base: Observation, other: Observation) -> PairSums {
        let sums = [base.count, base.tries, other.count, other.tries];
        let products = sums.map(|row| sums.map(|column| row * column));
        PairSums { sums, products }
    }

    fn add(&mut self, other: &PairSums) {
        let own = self.sums.iter_mut().chain(self.products.as_flattened_mut());
        let others = other.sums.iter().chain(other.products.as_flattened());
        for (sum, &more) in own.zip(others) {
            *sum = sum.saturating_add(more);
        }
    }

    /// The two figures, unless one had no tries. The error is by the delta method, with each seed as
    /// one observation.
    pub fn ratios(&self) -> Option<PairedRatios> {
        let tries = self.sums[1].min(self.sums[3]);
        if tries == 0 {
            return None;
        }
        let [base_count, base_tries, other_count, other_tries] = self.sums.map(|sum| sum as f64);
        let base = base_count / base_tries;
        let other = other_count / other_tries;

        // How far each of a seed's four numbers moves the difference.
        let weights = [
            -1.0 / base_tries,
            base / base_tries,
            1.0 / other_tries,
            -other / other_tries,
        ];
        let mut variance = 0.0;
        for (row, products) in weights.iter().zip(&self.products) {
            for (column, &product) in weights.iter().zip(products) {
                variance += row * column * product as f64;
            }
        }
        // Two more seeds are supposed, one going each way. Otherwise a few games that all went
        // alike would prove that there is no difference.
        let supposed = 2.0 / (base_tries * other_tries);
        Some(PairedRatios {
            base,
            other,
            tries,
            error: (variance.max(0.0) + supposed).sqrt(),
        })
    }
}

/// The sums for every figure of two sets of rules.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct PairTally {
    #[serde(with = "as_pairs")]
    pub figures: BTreeMap<Figure, PairSums>,
    pub traits: BTreeMap<String, PairSums>,
}

impl PairTally {
    pub fn add_seed(&mut self, pairing: &Pairing, base: &GameCounts, other: &GameCounts) {
        for (figure, [of_base, of_other]) in &pairing.0 {
            let sums = PairSums::of(of_base.read(base), of_other.read(other));
            self.figures.entry(figure.clone()).or_default().add(&sums);
        }

        let rounds = base.rounds.iter().chain(&other.rounds);
        for name in BTreeSet::from_iter(rounds.flat_map(|round| round.traits.keys())) {
            let sums = PairSums::of(read_trait(base, name), read_trait(other, name));
            self.add_trait(name.clone(), &sums);
        }
    }

    pub fn merge(&mut self, other: PairTally) {
        for (figure, sums) in other.figures {
            self.figures.entry(figure).or_default().add(&sums);
        }
        for (name, sums) in other.traits {
            self.add_trait(name, &sums);
        }
    }

    fn add_trait(&mut self, name: String, sums: &PairSums) {
        self.traits.entry(name).or_default().add(sums);
        if self.traits.len() > MOST_TRAITS {
            self.traits.pop_last();
        }
    }
}
