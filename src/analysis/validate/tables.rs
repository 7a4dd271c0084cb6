//! Tries the rules at every other size of table that the game allows.
//!
//! Each size gets a small sample, which is enough to show that something may be amiss there. Only
//! such a size is then judged in full.

use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::Case;
use super::balance::CarefulRounds;
use super::incident::Incident;
use super::plan::{GamePlan, Plot};
use super::round::SampledRound;
use super::sample::Sample;
use crate::analysis::conditions::rule_conditions;
use crate::analysis::explorer::PlayStyle;
use crate::analysis::trials::set_up_otherwise;
use crate::compile::Note;
use crate::game::{Error, Game};
use crate::model::{Problem, Sort};
use crate::types::{Builtin, Term};

/// A small sample has so many careful games.
const CAREFUL_GAMES: usize = 100;
/// Those stop early after this much work.
const CAREFUL_WORK: u64 = 4_000_000;
/// The work of its games in every style, late rounds included.
const VARIED_WORK: u64 = 1_500_000;
/// A size is suspect if a rate there differs by this much from what it is at the usual table.
const SUSPECT_CHANGE: f64 = 0.15;
/// A size is suspect if one place wins this much more than its fair share.
const SUSPECT_EXCESS: f64 = 0.2;
/// A size is suspect if a round there is this many times as long as at the usual table, or as
/// short.
const SUSPECT_FACTOR: usize = 4;
/// A size is suspect if a condition has held there so often, and never at the usual table.
const SUSPECT_TIMES: u64 = 20;
/// Each size that is judged in full takes as long as the usual one, so only so many are.
const MOST_JUDGED_SIZES: usize = 3;

/// What is known of the number of players, and which number a case is judged for.
#[derive(Clone, Copy, PartialEq)]
pub enum TableSize {
    /// The game has only one, or the user has said which.
    Known,
    /// It is open, and the case is for the usual number. The others are tried after it.
    Usual,
    /// It is open, and the case is for one of those others.
    Other,
}

impl TableSize {
    pub fn of(game: &Game) -> TableSize {
        let build = game.build();
        if build.set.has_range_of_players() && build.recipe.setup.players.is_none() {
            return TableSize::Usual;
        }
        TableSize::Known
    }
}

/// The judged rules, set up in another way, with some play of them.
pub struct OtherTable {
    pub game: Game,
    pub sample: Sample,
}

/// The other sizes of table.
#[derive(Default)]
pub struct OtherSizes {
    pub tables: Vec<OtherTable>,
    /// Why the game cannot even start at some size, if it cannot.
    failure: Option<Problem>,
}

/// Why a size is judged in full. The stronger reason sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Suspicion {
    PlaysDifferently,
    RulesDiffer,
}

impl Case<'_> {
    /// Plays a small sample at each other size, unless the size is known.
    pub(super) fn sample_other_sizes(&self, usual: &Sample) -> Result<OtherSizes, Error> {
        let mut sizes = OtherSizes::default();
        if self.size != TableSize::Usual {
            return Ok(sizes);
        }
        let mut counts = self.game.player_counts().to_vec();
        counts.retain(|&count| count != usual.seat_count());

        let plots = &usual.plots;
        let results: Vec<_> = counts
            .into_par_iter()
            .map(|count| (count, self.sample_size(count, plots)))
            .collect();
        Error::unless_cancelled(self.cancel)?;
        for (count, result) in results {
            match result {
                Ok(table) => sizes.tables.push(table),
                Err(error) => {
                    let problem = at_table_of(count, error.first().clone());
                    sizes.failure.get_or_insert(problem);
                }
            }
        }
        Ok(sizes)
    }

    fn sample_size(&self, count: usize, plots: &[Plot]) -> Result<OtherTable, Error> {
        let game = set_up_otherwise(self.game, |setup| setup.players(count))?;
        let mut sample = self.judged_sample(&game)?;
        sample.plots = plots.into();

        let careful = GamePlan::new(PlayStyle::Careful, 1);
        sample.play_batch(CAREFUL_GAMES, CAREFUL_WORK, |_, _| careful);
        sample.play_batch(usize::MAX, VARIED_WORK, Sample::varied_plan);
        Ok(OtherTable { game, sample })
    }

    /// The gravest thing that is wrong at another size, beyond what is `known` from the usual one.
    pub(super) fn check_other_sizes(
        &self,
        sizes: &OtherSizes,
        usual: &Sample,
        known: &[Problem],
    ) -> Result<Option<Problem>, Error> {
        if let Some(failure) = &sizes.failure {
            return Ok(Some(failure.clone()));
        }
        let mut first_warning = None;
        for table in self.suspect_tables(&sizes.tables, usual) {
            let case = Case {
                game: &table.game,
                files: self.files.clone(),
                size: TableSize::Other,
                ..*self
            };
            let problems = case.check_for_harm(&mut case.judged_sample(&table.game)?)?;
            let Some(gravest) = problems.into_iter().min_by_key(|problem| problem.severity) else {
                continue;
            };
            let problem = at_table_of(table.sample.seat_count(), gravest);
            if problem.is_error() {
                return Ok(Some(problem));
            }
            // A warning there is most likely the one that is known, in other words.
            if known.is_empty() {
                first_warning.get_or_insert(problem);
            }
        }
        Ok(first_warning)
    }

    /// The tables that are worth judging in full, the most suspect first.
    fn suspect_tables<'t>(&self, tables: &'t [OtherTable], usual: &Sample) -> Vec<&'t OtherTable> {
        let counts_players = self
            .judged_uses()
            .terms
            .into_iter()
            .any(is_count_of_players);
        let mut known_impossible = vec![&usual.driver.compiled.impossible];
        let mut suspects = Vec::new();
        for (index, table) in tables.iter().enumerate() {
            let impossible = &table.sample.driver.compiled.impossible;
            let is_extreme = index == 0 || index + 1 == tables.len();
            if plays_differently(&table.sample, usual) {
                suspects.push((Suspicion::PlaysDifferently, table));
            } else if !known_impossible.contains(&impossible)
                || self.has_new_condition(&table.sample, usual)
                || counts_players && is_extreme
            {
                suspects.push((Suspicion::RulesDiffer, table));
            }
            known_impossible.push(impossible);
        }
        suspects.sort_by(|a, b| a.0.cmp(&b.0));
        suspects.truncate(MOST_JUDGED_SIZES);
        suspects.into_iter().map(|(_, table)| table).collect()
    }

    /// Whether some judged condition is common in a sample, and has not held at the usual table.
    fn has_new_condition(&self, sample: &Sample, usual: &Sample) -> bool {
        let counts = sample.condition_counts();
        let usual_counts = usual.condition_counts();
        let conditions = rule_conditions(&self.game.build().rules);
        conditions.iter().any(|condition| {
            self.is_judged(condition.site)
                && counts.times_noted(Note::Passed(condition.site)) >= SUSPECT_TIMES
                && !usual_counts.has_held(condition.site)
        })
    }
}

/// Whether a small sample has met an incident, or its rounds end unlike those of the usual table.
fn plays_differently(sample: &Sample, usual: &Sample) -> bool {
    let mut incidents = sample.sightings.keys();
    if incidents.any(|incident| !matches!(incident, Incident::Clash(_))) {
        return true;
    }

    let there = CarefulRounds::first(sample);
    let here = CarefulRounds::first(usual);
    let has_changed = |holds: fn(&SampledRound) -> bool| {
        (there.share(holds).rate() - here.share(holds).rate()).abs() > SUSPECT_CHANGE
    };
    let length_there = there.median_length();
    let length_here = here.median_length();
    let seats = sample.seat_count();
    let is_favoured = |place| there.wins_at(place).rate() > 1.0 / seats as f64 + SUSPECT_EXCESS;

    has_changed(SampledRound::is_won)
        || has_changed(SampledRound::is_walkover)
        || length_there > SUSPECT_FACTOR * length_here
        || length_here > SUSPECT_FACTOR * length_there
        || (0..seats).any(is_favoured)
}

fn is_count_of_players(term: &Term) -> bool {
    let mut children = term.children().into_iter();
    term.is_builtin(Builtin::Count) && children.any(|counted| counted.ty.sort() == Sort::Player)
}

fn at_table_of(count: usize, mut problem: Problem) -> Problem {
    problem.message = format!("at a table of {count}, {}", problem.message);
    problem
}
