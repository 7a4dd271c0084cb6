//! The options that say which bots play, and how hard they think.

use std::sync::LazyLock;

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum, value_parser};
use houserules::analysis::PlaytestReport;
use houserules::words::counted;
use houserules::{BotKind, Error, Game, Strategy};

use super::CommandLine;

#[derive(Args, Clone, Default)]
pub struct Bots {
    /// The bots, in seat order; the last takes the seats that are left [default: search; in a
    /// playtest, the strongest that take about a minute]
    #[arg(
        long,
        value_name = "KIND,...",
        value_delimiter = ',',
        ignore_case = true
    )]
    bots: Vec<BotArgument>,
    /// How hard `search` thinks, from 1 to 5 [default: 4, but 3 after a playtest's --bots]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = value_parser!(u8).range(1..=Strategy::TOP_LEVEL as i64))]
    level: Option<u8>,
    /// The same, as a number of playouts for each move
    #[arg(long, value_name = "N", conflicts_with = "level")]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(Strategy::MOST_PLAYOUTS)))]
    playouts: Option<u32>,
}

/// A kind of bot, in a type of our own so that clap can be taught to read it.
#[derive(Clone, Copy)]
struct BotArgument(BotKind);

impl ValueEnum for BotArgument {
    fn value_variants<'a>() -> &'a [BotArgument] {
        static ALL: LazyLock<Vec<BotArgument>> =
            LazyLock::new(|| BotKind::ALL.iter().copied().map(BotArgument).collect());
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(self.0.name().into())
    }
}

impl Bots {
    /// The kinds that the user has named, in seat order.
    pub fn kinds(&self) -> Vec<BotKind> {
        self.bots.iter().map(|bot| bot.0).collect()
    }

    /// The playouts for each move, if the user has given them or a level.
    pub fn playouts(&self) -> Option<u32> {
        if let Some(level) = self.level {
            return Some(Strategy::default().level(level.into()).playouts);
        }
        self.playouts
    }

    /// The flag by which the user has said how hard to think, if they have.
    pub fn effort_flag(&self) -> Option<&'static str> {
        if self.level.is_some() {
            Some("--level")
        } else if self.playouts.is_some() {
            Some("--playouts")
        } else {
            None
        }
    }

    pub fn check_count(&self, game: &Game) -> Result<(), Error> {
        let seat_count = game.seats().len();
        if self.bots.len() <= seat_count {
            return Ok(());
        }
        let bots = counted(self.bots.len(), "bot");
        let seats = counted(seat_count, "seat");
        let error = Error::of_input(format!("there are {bots} for {seats}"));
        Err(error.with_hint("give one for each seat at most"))
    }

    /// The bot with that index. `usual` is for whatever the user has not said.
    pub fn strategy_at(&self, index: usize, mut usual: Strategy) -> Strategy {
        if let Some(bot) = self.bots.get(index).or(self.bots.last()) {
            usual.kind = bot.0;
        }
        self.with_effort(usual)
    }

    /// A strategy that thinks as hard as the user has said, if they have.
    pub fn with_effort(&self, usual: Strategy) -> Strategy {
        match self.playouts() {
            Some(playouts) => usual.playouts(playouts),
            None => usual,
        }
    }

    /// These options, or if none is given, those that name the bots of a report.
    pub fn or_those_of(&self, report: &PlaytestReport) -> Bots {
        if !self.bots.is_empty() || self.effort_flag().is_some() {
            return self.clone();
        }
        let Some(playouts) = report.playouts else {
            return Bots {
                bots: vec![BotArgument(BotKind::Greedy)],
                ..Bots::default()
            };
        };
        let level = Strategy::default().playouts(playouts).as_level();
        Bots {
            bots: vec![BotArgument(BotKind::Search)],
            level: level.and_then(|level| level.try_into().ok()),
            playouts: None,
        }
    }

    /// Adds the options that the user has given.
    pub(super) fn write_to(&self, line: &mut CommandLine) {
        if !self.bots.is_empty() {
            let names: Vec<&str> = self.bots.iter().map(|bot| bot.0.name()).collect();
            line.option("--bots", names.join(","));
        }
        line.option_if_given("--level", self.level);
        line.option_if_given("--playouts", self.playouts);
    }
}
