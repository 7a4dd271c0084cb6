//! The figures of a playtest. They serialise to the fields of `playtest --json`.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Playtest;
use super::tally::{Fact, Tally};
use crate::analysis::conditions::gates;
use crate::bots::BotKind;
use crate::game::Game;
use crate::model::{RuleId, Seat, counted, grouped, limits, listed, printable};

#[derive(Serialize)]
pub struct Report {
    pub title: String,
    pub seed: u64,
    /// How many were played, and how many were asked for.
    pub games: u64,
    pub requested: u64,
    pub playouts: Option<u32>,
    /// What matters, in plain words.
    pub summary: Vec<String>,
    pub seats: Vec<Named>,
    /// Each seat that a kind of bot played counts as one try.
    pub bots: Vec<Named>,
    pub draws: Rate,
    pub unfinished: Rate,
    pub shared: Rate,
    pub length: Spread,
    pub choices: Spread,
    /// The games in which choices and `turns_shaped` were counted.
    pub surveyed: u64,
    pub rounds: u64,
    pub endings: Vec<Ended>,
    pub rules: Vec<Fired>,
    pub traits: Vec<Named>,
    /// For each cell, how many moves ended there.
    pub cells: BTreeMap<String, u64>,
}

/// So many out of so many, with Wilson's 95% interval.
#[derive(Clone, Copy, Serialize)]
pub struct Rate {
    pub count: u64,
    pub of: u64,
    pub rate: f64,
    pub low: f64,
    pub high: f64,
    /// The number of the first such game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<u64>,
}

#[derive(Serialize)]
pub struct Named {
    pub name: String,
    /// For a seat, who played it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bot: Option<BotKind>,
    pub wins: Rate,
}

#[derive(Default, Serialize)]
pub struct Spread {
    pub mean: f64,
    pub least: u64,
    pub median: u64,
    pub most: u64,
    /// The numbers of games that had the least and the most.
    pub examples: [u64; 2],
    /// Each value, and how often it came up.
    pub counts: Vec<(u64, u64)>,
}

#[derive(Serialize)]
pub struct Ended {
    /// With none, no rule did.
    pub rule: Option<String>,
    pub sentence: String,
    pub draw: bool,
    pub rounds: Rate,
}

#[derive(Serialize)]
pub struct Fired {
    pub name: String,
    pub sentence: String,
    pub per_game: f64,
    pub games: Rate,
    /// The share of turns on which it forbade a move, allowed one or gave a piece somewhere to go.
    pub turns_shaped: f64,
}

impl Rate {
    pub fn new(count: u64, of: u64) -> Rate {
        const Z: f64 = 1.96;
        let (n, rate) = (of.max(1) as f64, count as f64 / of.max(1) as f64);
        let (centre, half) = (
            rate + Z * Z / (2.0 * n),
            Z * (rate * (1.0 - rate) / n + Z * Z / (4.0 * n * n)).sqrt(),
        );
        let [low, high] =
            [centre - half, centre + half].map(|end| (end / (1.0 + Z * Z / n)).clamp(0.0, 1.0));
        Rate {
            count,
            of,
            rate,
            low: low.min(rate),
            high: high.max(rate),
            example: None,
        }
    }
}

/// "7.5%", "62%".
pub fn percent(share: f64) -> String {
    let is_extreme = share > 0.0 && share < 0.0995 || share > 0.995 && share < 1.0;
    if share > 0.0 && share < 0.0005 {
        "<0.1%".into()
    } else {
        format!(
            "{:.*}%",
            usize::from(is_extreme),
            (100.0 * share).min(if share < 1.0 { 99.9 } else { 100.0 })
        )
    }
}

fn spread(tally: &Tally, value: fn(Fact) -> Option<u64>) -> Spread {
    let all = Vec::from_iter(
        tally
            .facts
            .iter()
            .filter_map(|(&fact, times)| Some((value(fact)?, times))),
    );
    let (Some(&(least, first)), Some(&(most, last))) = (all.first(), all.last()) else {
        return Spread::default();
    };
    let total: u64 = all.iter().map(|(_, times)| times.count).sum();
    let mut so_far = all.iter().scan(0, |sum, &(value, times)| {
        *sum += times.count;
        Some((value, *sum))
    });
    Spread {
        mean: all
            .iter()
            .map(|(value, times)| value * times.count)
            .sum::<u64>() as f64
            / total as f64,
        median: so_far
            .find(|&(_, sum)| 2 * sum >= total)
            .map_or(0, |(value, _)| value),
        examples: [first.first, last.first],
        counts: all
            .iter()
            .map(|&(value, times)| (value, times.count))
            .collect(),
        least,
        most,
    }
}

impl Report {
    pub(super) fn new(game: &Game, playtest: &Playtest, tally: Tally) -> Report {
        let (components, games, rounds) = (
            game.components(),
            tally.count(Fact::Game),
            tally.count(Fact::Round),
        );
        let rate = |fact, of| Rate {
            example: tally.first(fact),
            ..Rate::new(tally.count(fact), of)
        };
        let choices = spread(&tally, |fact| {
            if let Fact::Choices(count) = fact {
                Some(count)
            } else {
                None
            }
        });
        let turns: u64 = choices.counts.iter().map(|(_, times)| times).sum();
        let seat = |seat: Seat| Named {
            name: components.seat_name(seat).into(),
            bot: (!playtest.rotate).then(|| playtest.lineup.at(seat.index())),
            wins: rate(Fact::WonBy(seat), games),
        };
        let bot = |kind: BotKind| Named {
            name: kind.name().into(),
            bot: None,
            wins: rate(Fact::WonWith(kind), tally.count(Fact::PlayedBy(kind))),
        };
        let ended = |&fact: &Fact| {
            let Fact::Ended { rule, is_draw } = fact else {
                return None;
            };
            let rule = rule.map(|rule| &components.rules[rule.index()]);
            let sentence = rule.map_or(
                "No rule: nobody could move, or an action that belongs to none ended it.".into(),
                |rule| rule.sentence.clone(),
            );
            Some(Ended {
                rule: rule.map(|rule| rule.name.clone()),
                sentence,
                draw: is_draw,
                rounds: rate(fact, rounds),
            })
        };
        let gates = gates(&game.build.rules);
        let can_fire = |&id: &RuleId| {
            Some(id) != game.build.rules.core.turn_order
                && gates
                    .iter()
                    .any(|gate| gate.site.rule == Some(id) && gate.kind.is_noted())
        };
        let fired = |id: RuleId| Fired {
            name: components.rules[id.index()].name.clone(),
            sentence: components.rules[id.index()].sentence.clone(),
            per_game: tally.count(Fact::Fired(id)) as f64 / games.max(1) as f64,
            games: rate(Fact::FiredIn(id), games),
            turns_shaped: tally.count(Fact::Shaped(id)) as f64 / turns.max(1) as f64,
        };
        let mut report = Report {
            title: game.title().into(),
            seed: game.setup.seed,
            requested: playtest.games,
            playouts: (tally.count(Fact::PlayedBy(BotKind::Search)) > 0)
                .then_some(playtest.lineup.playouts),
            summary: Vec::new(),
            seats: components.seats().map(seat).collect(),
            bots: BotKind::ALL
                .into_iter()
                .map(bot)
                .filter(|bot| bot.wins.of > 0)
                .collect(),
            draws: rate(Fact::Drawn, games),
            unfinished: rate(Fact::Unfinished, games),
            shared: rate(Fact::Shared, games),
            length: spread(&tally, |fact| {
                if let Fact::Length(moves) = fact {
                    Some(moves)
                } else {
                    None
                }
            }),
            surveyed: tally.count(Fact::Surveyed),
            endings: tally.facts.keys().filter_map(ended).collect(),
            rules: (0..components.rules.len())
                .map(RuleId::new)
                .filter(can_fire)
                .map(fired)
                .collect(),
            traits: tally
                .traits
                .iter()
                .map(|(name, &(held, won))| Named {
                    name: printable(name),
                    bot: None,
                    wins: Rate::new(won, held),
                })
                .collect(),
            cells: components
                .board
                .cells()
                .map(|cell| {
                    (
                        components.board.name(cell),
                        tally.arrivals.get(cell.index()).copied().unwrap_or(0),
                    )
                })
                .collect(),
            choices,
            games,
            rounds,
        };
        report
            .endings
            .sort_by_key(|ended| std::cmp::Reverse(ended.rounds.count));
        report
            .traits
            .sort_by(|a, b| b.wins.rate.total_cmp(&a.wins.rate));
        report.summary = report.in_plain_words();
        report
    }

    /// "games", unless a match has several rounds, or some did not end.
    pub fn unit(&self) -> &'static str {
        if self.rounds != self.games {
            "rounds"
        } else {
            "games"
        }
    }

    fn in_plain_words(&self) -> Vec<String> {
        if self.games == 0 {
            return vec!["No game was finished.".into()];
        }
        let mut lines = vec![match &self.bots[..] {
            _ if self.seats.iter().all(|seat| seat.wins.count == 0) => "Nobody won a game.".into(),
            [_] => compared(
                &self.seats,
                "The seats are uneven",
                "No seat is clearly ahead",
                "of games",
            ),
            _ => format!(
                "The bots differ, so this says more of them than of the seats: {}.",
                listed(
                    self.bots.iter().map(|bot| format!(
                        "a {} bot wins {} of its games",
                        bot.name,
                        percent(bot.wins.rate)
                    )),
                    "and"
                )
            ),
        }];
        lines.extend(
            (self.draws.rate >= 0.1)
                .then(|| format!("{} of games are drawn.", percent(self.draws.rate))),
        );
        lines.extend((self.unfinished.count > 0).then(|| {
            format!(
                "{} of games did not end: a round was given up after {} moves.",
                percent(self.unfinished.rate),
                grouped(limits::BOT_MOVES as u64)
            )
        }));
        lines.push(format!(
            "A typical game lasts {}, with {} at each.",
            counted(self.length.median as usize, "move"),
            counted(self.choices.median as usize, "choice")
        ));
        lines.extend(self.endings.first().and_then(|ended| {
            Some(format!(
                "{} of finished {} end by the rule {}.",
                percent(ended.rounds.rate),
                self.unit(),
                ended.rule.as_ref()?
            ))
        }));
        lines.extend((self.traits.len() > 1).then(|| {
            compared(
                &self.traits,
                "It matters what a player has",
                "No trait is clearly ahead",
                "of the time",
            )
        }));
        let idle = Vec::from_iter(
            self.rules
                .iter()
                .filter(|rule| rule.per_game == 0.0 && rule.turns_shaped == 0.0)
                .map(|rule| &rule.name),
        );
        lines.extend((!idle.is_empty()).then(|| {
            format!(
                "These bots never met {}: {}.",
                counted(idle.len(), "rule"),
                listed(idle, "and")
            )
        }));
        lines
    }
}

/// The best and the worst are told apart only if their intervals are.
fn compared(all: &[Named], uneven: &str, even: &str, of: &str) -> String {
    let best = all.iter().max_by(|a, b| a.wins.low.total_cmp(&b.wins.low));
    let worst = all
        .iter()
        .min_by(|a, b| a.wins.high.total_cmp(&b.wins.high));
    match best.zip(worst) {
        Some((only, _)) if all.len() == 1 => {
            format!("{} wins {} {of}.", only.name, percent(only.wins.rate))
        }
        Some((best, worst)) if best.wins.low > worst.wins.high => {
            format!(
                "{uneven}: {} wins {} {of}, and {} only {}.",
                best.name,
                percent(best.wins.rate),
                worst.name,
                percent(worst.wins.rate)
            )
        }
        _ => {
            let (least, most) = all.iter().fold((1.0, 0.0), |(least, most), it| {
                (it.wins.rate.min(least), it.wins.rate.max(most))
            });
            format!(
                "{even}: each wins from {} to {} {of}, which chance could explain.",
                percent(least),
                percent(most)
            )
        }
    }
}
