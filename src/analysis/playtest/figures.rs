//! Who wins and how, as one tally has it.

use std::cmp::Reverse;

use serde::Serialize;

use super::plan::Seating;
use super::statistics::{Distribution, Rate};
use super::tally::{Fact, Tally, TraitTally};
use crate::bots::BotKind;
use crate::model::{Components, RuleId, RuleInfo, printable};

/// Stands in for the rule's sentence, where no rule ended a round.
const NO_RULE: &str = "No rule: nobody could move, or an action that belongs to none ended it.";

/// The figures that any series of games gives.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WinFigures {
    /// How often each seat won, in seat order.
    pub seats: Vec<NamedWinRate>,
    /// How often a round was won by the player who opened it, by the next seat, and so on. It is
    /// empty if one seat opened every round.
    pub order: Vec<NamedWinRate>,
    /// The games that ended with no winner.
    pub draws: Rate,
    /// The games that were given up as too long.
    pub unfinished: Rate,
    /// The games that had more than one winner.
    pub shared: Rate,
    /// The number of moves in a game.
    pub length: Distribution,
    /// How many rounds ended, in all the games.
    pub rounds: u64,
    /// The ways in which rounds ended, commonest first.
    pub endings: Vec<EndingRate>,
    /// How often the players with each trait won their round, best first.
    pub traits: Vec<NamedWinRate>,
}

/// How often a seat, a kind of bot, or a player with some trait won.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct NamedWinRate {
    /// The name of the seat, the kind of bot or the trait.
    pub name: String,
    /// For a seat, the kind of bot that always played it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bot: Option<BotKind>,
    /// The wins, out of the tries.
    pub wins: Rate,
    /// For a trait, how the rounds of those who had it ended, with the most wins first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub endings: Vec<TraitEnding>,
}

/// What one way of ending did for the players with a trait.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TraitEnding {
    /// The name of the rule that ended the rounds, if any did.
    pub rule: Option<String>,
    /// Those who won so, out of all who had the trait.
    pub wins: Rate,
    /// How many had the trait in a round that ended so, and did not win.
    pub losses: u64,
}

/// How often rounds ended in one way.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct EndingRate {
    /// The name of the rule that ended them, if any did.
    pub rule: Option<String>,
    /// That rule's sentence, or words that say that there was none.
    pub sentence: String,
    /// Whether they ended with no winner.
    pub draw: bool,
    /// The rounds that ended so, out of all that ended.
    pub rounds: Rate,
}

impl NamedWinRate {
    pub(super) fn new(name: &str, wins: Rate) -> NamedWinRate {
        NamedWinRate {
            name: printable(name),
            bot: None,
            wins,
            endings: Vec::new(),
        }
    }

    /// For a trait, its wins in the rounds that one rule ended, if it had any.
    pub fn wins_by(&self, rule: Option<&str>) -> Option<&TraitEnding> {
        let mut endings = self.endings.iter();
        endings.find(|ending| ending.rule.as_deref() == rule && ending.wins.count > 0)
    }
}

impl WinFigures {
    pub(super) fn new(tally: &Tally, components: &Components, seating: &Seating) -> WinFigures {
        let games = tally.count(Fact::Game);
        WinFigures {
            seats: wins_by_seat(tally, components, seating),
            order: wins_by_place(tally, components),
            draws: rate_of(tally, Fact::Drawn, games),
            unfinished: rate_of(tally, Fact::Unfinished, games),
            shared: rate_of(tally, Fact::Shared, games),
            length: spread_of(tally, length_in),
            rounds: tally.count(Fact::Round),
            endings: endings(tally, components),
            traits: wins_by_trait(tally, components),
        }
    }

    /// The names of the rules by which somebody won a round, commonest first.
    pub fn winning_rules(&self) -> Vec<Option<&str>> {
        let won = self.endings.iter().filter(|ending| !ending.draw);
        won.map(|ending| ending.rule.as_deref()).collect()
    }

    /// The rounds here that ended as some did in another series.
    pub fn share_ended_as(&self, other: &EndingRate) -> Rate {
        let mut endings = self.endings.iter();
        let same = endings.find(|it| it.rule == other.rule && it.draw == other.draw);
        same.map_or(Rate::new(0, self.rounds), |ending| ending.rounds)
    }

    /// The mean of the traits' win rates, if there are any.
    pub fn mean_of_traits(&self) -> Option<f64> {
        if self.traits.is_empty() {
            return None;
        }
        let sum: f64 = self.traits.iter().map(|named| named.wins.rate).sum();
        Some(sum / self.traits.len() as f64)
    }
}

pub fn rate_of(tally: &Tally, fact: Fact, trials: u64) -> Rate {
    Rate {
        example: tally.first_game(fact),
        ..Rate::new(tally.count(fact), trials)
    }
}

/// The distribution of the values that `value_in` finds in a tally's facts.
pub fn spread_of(tally: &Tally, value_in: fn(Fact) -> Option<u64>) -> Distribution {
    let mut values = Vec::new();
    for (&fact, &count) in &tally.facts {
        if let Some(value) = value_in(fact) {
            values.push((value, count));
        }
    }
    Distribution::new(&values)
}

/// The lowest and the highest of some win rates.
pub fn range_of(all: &[NamedWinRate]) -> [f64; 2] {
    let rates = all.iter().map(|named| named.wins.rate);
    [rates.clone().fold(1.0, f64::min), rates.fold(0.0, f64::max)]
}

/// What to call the player who sits so many seats after the one who opens a round.
pub fn place_name(place: usize) -> String {
    let suffix = match place {
        0 => "st",
        1 => "nd",
        2 => "rd",
        _ => "th",
    };
    format!("the {}{suffix} to play", place + 1)
}

fn length_in(fact: Fact) -> Option<u64> {
    match fact {
        Fact::Length(moves) => Some(moves),
        _ => None,
    }
}

fn wins_by_seat(tally: &Tally, components: &Components, seating: &Seating) -> Vec<NamedWinRate> {
    let games = tally.count(Fact::Game);
    let mut seats = Vec::new();
    for seat in components.seats() {
        let wins = rate_of(tally, Fact::WonBy(seat), games);
        let mut named = NamedWinRate::new(components.seat_name(seat), wins);
        if !seating.rotate {
            named.bot = Some(seating.lineup.kind_at(seat.index()));
        }
        seats.push(named);
    }
    seats
}

fn wins_by_place(tally: &Tally, components: &Components) -> Vec<NamedWinRate> {
    let has_opened = |&seat: &_| tally.count(Fact::OpenedBy(seat)) > 0;
    if components.seats().filter(has_opened).count() < 2 {
        return Vec::new();
    }
    let rounds = tally.count(Fact::Round);
    let mut places = Vec::new();
    for place in 0..components.players.len() {
        let wins = rate_of(tally, Fact::WonFrom(place), rounds);
        places.push(NamedWinRate::new(&place_name(place), wins));
    }
    places
}

fn wins_by_trait(tally: &Tally, components: &Components) -> Vec<NamedWinRate> {
    let mut traits = Vec::new();
    for (name, by_ending) in &tally.traits {
        traits.push(trait_rate(name, by_ending, components));
    }
    traits.sort_by(|a, b| b.wins.rate.total_cmp(&a.wins.rate));
    traits
}

fn trait_rate(name: &str, by_ending: &TraitTally, components: &Components) -> NamedWinRate {
    let held = by_ending.0.values().map(|count| count.held).sum();
    let won = by_ending.0.values().map(|count| count.won).sum();
    let mut named = NamedWinRate::new(name, Rate::new(won, held));
    for (&rule, count) in &by_ending.0 {
        named.endings.push(TraitEnding {
            rule: rule_of(rule, components).map(|rule| rule.name.clone()),
            wins: Rate::new(count.won, held),
            losses: count.held.saturating_sub(count.won),
        });
    }
    named.endings.sort_by_key(|it| Reverse(it.wins.count));
    named
}

fn endings(tally: &Tally, components: &Components) -> Vec<EndingRate> {
    let rounds = tally.count(Fact::Round);
    let mut endings = Vec::new();
    for &fact in tally.facts.keys() {
        let Fact::Ending { rule, is_draw } = fact else {
            continue;
        };
        let rule = rule_of(rule, components);
        let sentence = rule.map_or(NO_RULE, |rule| &rule.sentence);
        endings.push(EndingRate {
            rule: rule.map(|rule| rule.name.clone()),
            sentence: sentence.into(),
            draw: is_draw,
            rounds: rate_of(tally, fact, rounds),
        });
    }
    endings.sort_by_key(|ending| Reverse(ending.rounds.count));
    endings
}

/// A tally may have been read from a file, and so may name a rule that there is not.
fn rule_of(id: Option<RuleId>, components: &Components) -> Option<&RuleInfo> {
    components.rules.get(id?.index())
}
