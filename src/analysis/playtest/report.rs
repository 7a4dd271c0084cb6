//! The figures of a playtest, which serialise to the fields of `playtest --json`.

use std::collections::BTreeMap;

use serde::Serialize;

use super::advice::{UnadvisedWin, unadvised_wins};
use super::figures::{NamedWinRate, WinFigures, rate_of, spread_of};
use super::findings::{PlaytestFinding, findings};
use super::plan::SeriesAim;
use super::results::PlaytestResults;
use super::setup::PlayedSetup;
use super::statistics::{Distribution, Rate};
use super::summary::summarise;
use super::tally::{Fact, Tally};
use crate::analysis::conditions::rule_conditions;
use crate::bots::BotKind;
use crate::game::Game;
use crate::model::{Components, RuleId};

const UNEVEN: &str =
    "Random play was not uniform: some legal picks were too rare to draw, and too many to try.";

/// All that a [`Playtest`](super::Playtest) found under one set of rules.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PlaytestReport {
    /// The title of the game.
    pub title: String,
    /// The seed from which that of each game follows.
    pub seed: u64,
    /// How many games were played, in the main series.
    pub games: u64,
    /// How many games were asked for, which is more if the playtest was cancelled.
    pub requested: u64,
    /// The playouts for each move, if a `search` bot played.
    pub playouts: Option<u32>,
    /// The rules and options that were played.
    pub setup: PlayedSetup,
    /// What matters, in plain words.
    pub summary: Vec<String>,
    /// Who won the main series, and how.
    #[serde(flatten)]
    pub figures: WinFigures,
    /// How often each kind of bot won. Each seat that it played counts as one try.
    pub bots: Vec<NamedWinRate>,
    /// The number of legal moves on a turn.
    pub choices: Distribution,
    /// The number of games in which `choices` and `turns_shaped` were counted.
    pub surveyed: u64,
    /// What each rule had to do with play, for those that play can be seen to set off.
    pub rules: Vec<RuleActivity>,
    /// For each cell, how many moves ended there.
    pub cells: BTreeMap<String, u64>,
    /// What another kind of bot made of some of the same seeds, if one played.
    pub second_opinion: Option<SecondOpinion>,
    /// What either kind of bot found, and whether the other agrees.
    pub findings: Vec<PlaytestFinding>,
    /// How a searching bot did against each weaker kind.
    pub skill: Vec<SkillMatch>,
    /// The ways to win that the rules' advice does not steer bots towards.
    pub unadvised: Vec<UnadvisedWin>,
}

/// The figures of a second kind of bot.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SecondOpinion {
    /// The kind that played every seat.
    pub bot: BotKind,
    /// The playouts for each move, if it searched.
    pub playouts: Option<u32>,
    /// How many games it played. They have the first of the main series' seeds.
    pub games: u64,
    /// Who won them, and how.
    #[serde(flatten)]
    pub figures: WinFigures,
}

/// Games between one searching bot, which sat in each seat by turns, and weaker ones.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SkillMatch {
    /// The searching bot's playouts for each move.
    pub playouts: u32,
    /// The kind of bot in the other seats.
    pub against: BotKind,
    /// The games that the searching bot won.
    pub wins: Rate,
    /// The wins of the others. Each seat that they played counts as one try.
    pub rivals_wins: Rate,
}

/// How much one rule had to do with play.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RuleActivity {
    /// The rule's name.
    pub name: String,
    /// The rule's sentence.
    pub sentence: String,
    /// How many acts of a game set the rule off, on average.
    pub per_game: f64,
    /// The games in which the rule was set off at all.
    pub games: Rate,
    /// The share of turns on which it forbade a move, allowed one or gave a piece somewhere to go.
    pub turns_shaped: f64,
}

impl PlaytestReport {
    /// The report on the entrant with that index.
    pub(super) fn new(results: &PlaytestResults, entrant: usize) -> PlaytestReport {
        let game = &results.entrants[entrant].game;
        let components = game.driver.components();
        let main = &results.plan.main;
        let tally = &results.main_totals().tallies[entrant];
        let choices = spread_of(tally, choices_in);
        let surveyed_turns = choices.counts.iter().map(|(_, turns)| turns).sum();

        let mut report = PlaytestReport {
            title: game.title().into(),
            seed: game.seed(),
            games: tally.count(Fact::Game),
            requested: results.shard.share_of(main.games),
            playouts: main.seating.playouts(),
            setup: PlayedSetup::of(&results.entrants[entrant]),
            summary: Vec::new(),
            figures: WinFigures::new(tally, components, &main.seating),
            bots: wins_by_bot(tally),
            choices,
            surveyed: tally.count(Fact::Surveyed),
            rules: rule_activity(tally, game, surveyed_turns),
            cells: arrivals_by_cell(tally, components),
            second_opinion: second_opinion(results, entrant),
            findings: Vec::new(),
            skill: skill_matches(results, entrant),
            unadvised: unadvised_wins(game.build()),
        };
        if let Some(second) = &report.second_opinion {
            report.findings = findings(&report.figures, &second.figures);
        }
        report.summary = summarise(&report);
        report.summary.extend(mishaps(results, entrant));
        report
    }

    /// What to call the things that have ended: "games" if there was one round to each game, and
    /// "rounds" if a match has several, or some did not end.
    pub fn unit(&self) -> &'static str {
        if self.figures.rounds == self.games {
            "games"
        } else {
            "rounds"
        }
    }
}

fn choices_in(fact: Fact) -> Option<u64> {
    match fact {
        Fact::Choices(choices) => Some(choices),
        _ => None,
    }
}

fn wins_of(tally: &Tally, kind: BotKind) -> Rate {
    let tries = tally.count(Fact::PlayedBy(kind));
    rate_of(tally, Fact::WonWith(kind), tries)
}

fn wins_by_bot(tally: &Tally) -> Vec<NamedWinRate> {
    let mut bots = Vec::new();
    for &kind in BotKind::ALL {
        let wins = wins_of(tally, kind);
        if wins.of > 0 {
            bots.push(NamedWinRate::new(kind.name(), wins));
        }
    }
    bots
}

fn second_opinion(results: &PlaytestResults, entrant: usize) -> Option<SecondOpinion> {
    let (series, totals) = results.series_for(SeriesAim::SecondOpinion).next()?;
    let tally = &totals.tallies[entrant];
    let games = tally.count(Fact::Game);
    if games == 0 {
        return None;
    }
    let components = results.entrants[entrant].game.driver.components();
    Some(SecondOpinion {
        bot: series.seating.only_kind()?,
        playouts: series.seating.playouts(),
        games,
        figures: WinFigures::new(tally, components, &series.seating),
    })
}

fn skill_matches(results: &PlaytestResults, entrant: usize) -> Vec<SkillMatch> {
    let mut matches = Vec::new();
    for (series, totals) in results.series_for(SeriesAim::Skill) {
        let tally = &totals.tallies[entrant];
        let lineup = &series.seating.lineup;
        let against = lineup.kind_at(1);
        if tally.count(Fact::Game) > 0 {
            matches.push(SkillMatch {
                playouts: lineup.playouts,
                against,
                wins: wins_of(tally, BotKind::Search),
                rivals_wins: wins_of(tally, against),
            });
        }
    }
    matches
}

/// A sentence for each thing that has kept a series from being played as it should be.
fn mishaps(results: &PlaytestResults, entrant: usize) -> Vec<String> {
    let mut sentences = Vec::new();
    if results.main_totals().tallies[entrant].count(Fact::Uneven) > 0 {
        sentences.push(UNEVEN.into());
    }
    for (series, totals) in results.plan.series().zip(&results.totals.series) {
        let bots = series.seating.kinds_in_words();
        if let Some(number) = totals.tallies[entrant].first_game(Fact::Fault) {
            sentences.push(format!(
                "The rules met a fault in game {number} between {bots} bots, so do not trust these \
                 figures. Playtest with those bots to see it."
            ));
            break;
        } else if series.games == 0 && series.aim == SeriesAim::SecondOpinion {
            sentences.push(format!(
                "There is no second opinion: games between {bots} bots take too long."
            ));
        }
    }
    sentences
}

/// The figures of each rule that play can be seen to set off.
fn rule_activity(tally: &Tally, game: &Game, surveyed_turns: u64) -> Vec<RuleActivity> {
    let games = tally.count(Fact::Game);
    let conditions = rule_conditions(&game.build().rules);

    let mut activity = Vec::new();
    for (index, rule) in game.driver.components().rules.iter().enumerate() {
        let id = RuleId::new(index);
        let can_fire = conditions
            .iter()
            .any(|condition| condition.site.rule == Some(id) && condition.kind.is_noted());
        // Bots never move out of turn, so the rule against that would always seem to be idle.
        let is_turn_order = Some(id) == game.build().rules.core.turn_order;
        if !can_fire || is_turn_order {
            continue;
        }
        activity.push(RuleActivity {
            name: rule.name.clone(),
            sentence: rule.sentence.clone(),
            per_game: average(tally.count(Fact::RuleActivity(id)), games),
            games: rate_of(tally, Fact::FiredIn(id), games),
            turns_shaped: average(tally.count(Fact::Shaped(id)), surveyed_turns),
        });
    }
    activity
}

/// The average of nothing is taken to be 0.
fn average(sum: u64, count: u64) -> f64 {
    sum as f64 / count.max(1) as f64
}

fn arrivals_by_cell(tally: &Tally, components: &Components) -> BTreeMap<String, u64> {
    let mut cells = BTreeMap::new();
    for cell in components.board.cells() {
        // A playtest that was stopped before any game ended has no counts.
        let arrivals = tally.arrivals.get(cell.index()).copied().unwrap_or(0);
        cells.insert(components.board.name(cell), arrivals);
    }
    cells
}
