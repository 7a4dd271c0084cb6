//! The options of `houserules playtest`.

use std::path::PathBuf;

use clap::{ArgGroup, Args, value_parser};
use houserules::BotKind;
use houserules::analysis::{Playtest, PlaytestReport, Shard};

use super::rule_sets::RuleSets;
use super::{Bots, Chosen, path_parser};
use crate::cli::output::no_effect_text;

/// How many games a playtest has unless the user says.
const USUAL_GAMES: u64 = 1000;

/// The options that say what to play, which parts that are merged have said already.
const SETTLED_BY_PARTS: [&str; 19] = [
    "games", "jobs", "rotate", "quick", "csv", "shard", "replay", "bots", "level", "playouts",
    "sweep", "rank", "with", "set", "players", "seed", "stack", "fen", "moves",
];

#[derive(Args)]
#[command(group = ArgGroup::new("output").multiple(true))]
pub struct PlaytestArguments {
    /// How many games to play [default: 1000]
    #[arg(long, value_name = "N", value_parser = parse_games)]
    games: Option<u64>,
    /// How many games to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Move the bots one seat along with each game
    #[arg(long)]
    rotate: bool,
    /// Play no further games for a second opinion, or to see whether skill matters
    #[arg(long)]
    quick: bool,
    /// Also write the report as a page, with charts
    #[arg(long, value_name = "FILE", value_parser = path_parser(), group = "output")]
    pub html: Option<PathBuf>,
    /// Also write a row for each game, for a spreadsheet
    #[arg(long, value_name = "FILE", value_parser = path_parser(), group = "output")]
    pub csv: Option<PathBuf>,
    /// Let --html or --csv write over a file that is not from an earlier playtest
    #[arg(long, requires = "output")]
    pub force: bool,
    /// Write the figures as JSON
    #[arg(long)]
    pub json: bool,
    /// Play only part I of N, counted from 0, for --merge to join
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    #[arg(requires = "json", conflicts_with = "html")]
    pub shard: Option<Shard>,
    /// Join the files that --shard wrote, which are named in place of GAME
    #[arg(long, conflicts_with_all = SETTLED_BY_PARTS)]
    pub merge: bool,
    /// Show the game with this number, counted from 0, and no report
    #[arg(long, value_name = "N", conflicts_with_all = ["output", "shard", "sweep", "rank"])]
    pub replay: Option<u64>,
    #[command(flatten)]
    pub bots: Bots,
    #[command(flatten)]
    pub rule_sets: RuleSets,
}

fn parse_games(text: &str) -> Result<u64, &'static str> {
    let games = text.parse().ok().filter(|&games| games > 0);
    games.ok_or("write a whole number from 1 up, as in 1000")
}

fn parse_shard(text: &str) -> Result<Shard, String> {
    let form = "write it as I/N, as in 0/8";
    let (index, count) = text.split_once('/').ok_or(form)?;
    let index: u32 = index.trim().parse().map_err(|_| form)?;
    let count: u32 = count.trim().parse().map_err(|_| form)?;
    let last = count
        .checked_sub(1)
        .ok_or("there must be at least one part")?;
    Shard::new(index, count).ok_or(format!(
        "parts are counted from 0, so the last is {last}/{count}"
    ))
}

impl PlaytestArguments {
    /// The part of the games to play.
    pub fn own_shard(&self) -> Shard {
        self.shard.unwrap_or(Shard::WHOLE)
    }

    /// How many seeds this run plays.
    pub fn own_games(&self) -> u64 {
        self.own_shard().share_of(self.games.unwrap_or(USUAL_GAMES))
    }

    pub fn playtest(&self) -> Playtest {
        let mut playtest = Playtest::new(self.games.unwrap_or(USUAL_GAMES))
            .bots(&self.bots.kinds())
            .rotate(self.rotate)
            .quick(self.quick)
            .shard(self.own_shard());
        if let Some(playouts) = self.bots.playouts() {
            playtest = playtest.playouts(playouts);
        }
        if let Some(jobs) = self.jobs {
            playtest = playtest.threads(jobs.into());
        }
        playtest
    }

    /// A warning for each flag that does nothing beside the others.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        let mut unused = |flag, why| warnings.push(no_effect_text(flag, why));
        let kinds = self.bots.kinds();
        if !kinds.is_empty()
            && !kinds.contains(&BotKind::Search)
            && let Some(flag) = self.bots.effort_flag()
        {
            unused(flag, "it is for `search` bots; add --bots search");
        }
        let are_alike = kinds.windows(2).all(|pair| pair[0] == pair[1]);
        if self.rotate && are_alike {
            unused(
                "--rotate",
                "the bots are all alike; name two kinds with --bots",
            );
        }
        if self.quick && !are_alike {
            unused("--quick", "bots of several kinds play no further games");
        }
        if self.replay.is_some() {
            let why = "--replay plays only one game";
            let flags = [
                ("--games", self.games.is_some()),
                ("--jobs", self.jobs.is_some()),
                ("--quick", self.quick),
            ];
            for (flag, is_given) in flags {
                if is_given {
                    unused(flag, why);
                }
            }
        }
        warnings
    }

    /// The command that plays the games of a report again. It names the bots, even if they were the
    /// default ones.
    pub fn command(&self, chosen: &Chosen, report: &PlaytestReport) -> String {
        let mut line = chosen.command_line("playtest");
        self.bots.or_those_of(report).write_to(&mut line);
        if self.rotate {
            line.flag("--rotate");
        }
        line.into_text()
    }
}
