//! Parts of a playtest, which can be played on different machines and then joined.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::plan::Plan;
use super::results::{Entrant, PlaytestResults, Totals};
use crate::game::{Error, Game};
use crate::model::{counted, grouped, listed, printable};

/// Bots play otherwise from one version to the next, so the parts of two cannot be joined.
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A message names no more than this many of the parts that are missing.
const MOST_NAMED: usize = 20;

/// Part `index` of `count`, counted from 0. It has the games whose numbers leave that remainder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    /// The one part that has every game.
    pub const WHOLE: Shard = Shard { index: 0, count: 1 };

    /// There is no such part unless `index` is less than `count`.
    pub fn new(index: u32, count: u32) -> Option<Shard> {
        (index < count).then_some(Shard { index, count })
    }

    /// Whether it is part 0.
    pub fn is_first(self) -> bool {
        self.index == 0
    }

    /// How many of so many games are in this part.
    pub fn share_of(self, games: u64) -> u64 {
        let from_own_first = games.saturating_sub(self.index.into());
        from_own_first.div_ceil(self.count.max(1).into())
    }

    /// The number of this part's game that has so many of them before it.
    pub fn game_number(self, earlier: u64) -> u64 {
        let skipped = earlier.saturating_mul(self.count.into());
        skipped.saturating_add(self.index.into())
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}

/// What one shard has counted, in a form to store. Only the version that wrote it can read it.
#[derive(Clone, Serialize, Deserialize)]
pub struct PlaytestPart {
    version: String,
    shard: Shard,
    seed: u64,
    plan: Plan,
    entrants: Vec<StoredEntrant>,
    totals: Totals,
}

#[derive(Clone, Serialize, Deserialize)]
struct StoredEntrant {
    label: String,
    fingerprint: String,
    /// The game as a save, so that whoever joins the parts needs no rule file.
    save: String,
}

impl PlaytestResults {
    /// These results as one part, for a [`ShardMerger`].
    pub fn to_part(&self) -> Result<PlaytestPart, Error> {
        let mut entrants = Vec::new();
        for entrant in &self.entrants {
            entrants.push(StoredEntrant {
                label: entrant.label.clone(),
                fingerprint: entrant.fingerprint.clone(),
                save: entrant.game.save()?,
            });
        }
        Ok(PlaytestPart {
            version: VERSION.into(),
            shard: self.shard,
            seed: self.entrants[0].game.seed(),
            plan: self.plan.clone(),
            entrants,
            totals: self.totals.clone(),
        })
    }
}

impl PlaytestPart {
    /// Which part it is.
    pub fn shard(&self) -> Shard {
        self.shard
    }

    /// Says what is wrong with a part, whatever the others are.
    fn flaw(&self) -> Option<String> {
        if self.version != VERSION {
            let version = printable(&self.version);
            return Some(format!("is from version {version}, and this is {VERSION}"));
        }
        if !self.is_well_formed() {
            return Some("is damaged".into());
        }
        let mut series = self.plan.series().zip(&self.totals.series);
        if series.any(|(series, totals)| totals.seeds != self.shard.share_of(series.games)) {
            let played = grouped(self.totals.series[0].seeds);
            let games = counted(self.shard.share_of(self.plan.main.games) as usize, "game");
            return Some(format!("was stopped after {played} of its {games}"));
        }
        None
    }

    fn is_well_formed(&self) -> bool {
        let entrants = self.entrants.len();
        let mut series = self.totals.series.iter();
        self.shard.index < self.shard.count
            && self.totals.series.len() == self.plan.series().count()
            && series.all(|it| it.tallies.len() == entrants && it.pairs.len() + 1 == entrants)
    }

    /// Says how this part is of another playtest than `first`, if it is.
    fn mismatch(&self, first: &PlaytestPart) -> Option<&'static str> {
        if self.fingerprints() != first.fingerprints() {
            Some("other rules or options")
        } else if self.seed != first.seed {
            Some("another seed")
        } else if self.plan.main.games != first.plan.main.games {
            Some("another number of games")
        } else if self.plan.main != first.plan.main {
            Some("other bots")
        } else if self.plan != first.plan {
            Some("another choice of second opinion")
        } else if self.shard.count != first.shard.count {
            Some("another number of parts")
        } else {
            None
        }
    }

    fn fingerprints(&self) -> Vec<&str> {
        let entrants = self.entrants.iter();
        entrants.map(|it| it.fingerprint.as_str()).collect()
    }
}

/// Joins the parts of a playtest, in any order, into the results that one run would have given.
#[derive(Default)]
pub struct ShardMerger {
    /// The name of the first part that was added, and that part with the totals of them all.
    joined: Option<(String, PlaytestPart)>,
    /// For the index of each part, the names under which it was added.
    names: BTreeMap<u32, Vec<String>>,
}

impl ShardMerger {
    /// Adds a part, unless it is unfinished or of another playtest. Messages call it by `name`.
    pub fn add(&mut self, name: &str, part: PlaytestPart) -> Result<(), Error> {
        let name = printable(name);
        let play_again = format!("play part {} again", part.shard);
        if let Some(flaw) = part.flaw() {
            return Err(Error::of_input(format!("{name} {flaw}")).with_hint(&play_again));
        }

        let index = part.shard.index;
        match &mut self.joined {
            None => self.joined = Some((name.clone(), part)),
            Some((first_name, joined)) => {
                if let Some(other) = part.mismatch(joined) {
                    let message = format!("{name} was played with {other} than {first_name}");
                    let hint = "every part must come from the same command and the same files";
                    return Err(Error::of_input(message).with_hint(hint));
                }
                // Files may have other paths on other machines. The report has those of part 0.
                if index == 0 {
                    joined.entrants = part.entrants;
                }
                joined.totals.merge(part.totals);
            }
        }
        self.names.entry(index).or_default().push(name);
        Ok(())
    }

    /// The joined results, unless a part is missing or was added twice.
    pub fn finish(self) -> Result<PlaytestResults, Error> {
        let Some((_, joined)) = self.joined else {
            return Err(Error::of_input("there are no parts to join"));
        };
        let count = joined.shard.count;
        let mut faults = doubled(&self.names, count);
        faults.extend(missing(&self.names, count));
        if !faults.is_empty() {
            let hint = format!("give each of the parts from 0 to {} once", count - 1);
            return Err(Error::of_input(faults.join("; ")).with_hint(&hint));
        }

        let mut entrants = Vec::new();
        for stored in joined.entrants {
            let entrant = Entrant::new(&stored.label, Game::load(&stored.save)?);
            entrants.push(Entrant {
                fingerprint: stored.fingerprint,
                ..entrant
            });
        }
        Ok(PlaytestResults {
            entrants,
            plan: joined.plan,
            shard: Shard::WHOLE,
            totals: joined.totals,
        })
    }
}

fn doubled(names: &BTreeMap<u32, Vec<String>>, count: u32) -> Vec<String> {
    let mut faults = Vec::new();
    for (&index, names) in names {
        if names.len() > 1 {
            let shard = Shard { index, count };
            let names = listed(names, "and");
            faults.push(format!("part {shard} is given more than once, in {names}"));
        }
    }
    faults
}

fn missing(names: &BTreeMap<u32, Vec<String>>, count: u32) -> Option<String> {
    let absent = (0..count).filter(|index| !names.contains_key(index));
    let shards = absent.take(MOST_NAMED).map(|index| Shard { index, count });
    let mut named = Vec::from_iter(shards.map(|shard| shard.to_string()));

    let unnamed = count as usize - names.len() - named.len();
    if unnamed > 0 {
        named.push(format!("{} more", grouped(unnamed as u64)));
    }
    match &named[..] {
        [] => None,
        [only] => Some(format!("part {only} is missing")),
        _ => Some(format!("parts {} are missing", listed(named, "and"))),
    }
}
