//! Looks for a condition at other tables, before it is called dead: with more or fewer players, and
//! with the options that it reads set otherwise.

use std::collections::BTreeSet;

use super::{Deadness, deadness_in, depends_on_setup, retain_unreached};
use crate::analysis::conditions::RuleCondition;
use crate::analysis::trials::set_up_otherwise;
use crate::analysis::validate::Case;
use crate::analysis::validate::sample::Sample;
use crate::analysis::validate::tables::OtherTable;
use crate::game::Setup;
use crate::model::{Site, Sort, Type, Word};
use crate::types::{OptionId, Term, TermKind};

/// Each way to set the options costs a compilation, so a line with more is taken on trust.
const MOST_SETTINGS: usize = 12;
/// Under each setting, a condition has so many passes through the styles in which to prove dead.
const MOST_PASSES: usize = 4;

/// A value for each of some options.
type OptionSetting = Vec<(OptionId, Word)>;

/// Drops the conditions that may hold at one of the other tables. One that is `impossible` at the
/// usual table was not written for it, and so is dead only if it is surely dead wherever it can
/// hold.
pub fn retain_dead_at(
    tables: &mut [OtherTable],
    dead: &mut Vec<RuleCondition>,
    are_impossible: bool,
) {
    for table in tables.iter() {
        retain_unreached(dead, &table.sample);
    }
    for OtherTable { sample, .. } in tables {
        let compiled = sample.driver.compiled.clone();
        let is_possible =
            |condition: &RuleCondition| !compiled.impossible.contains(&condition.site);
        if !dead.iter().any(is_possible) {
            continue;
        }
        sample.explore();
        retain_unreached(dead, sample);
        if are_impossible {
            dead.retain(|condition| !is_possible(condition) || is_surely_dead(condition, sample));
        }
    }
}

fn is_surely_dead(condition: &RuleCondition, sample: &Sample) -> bool {
    if sample.driver.compiled.impossible.contains(&condition.site) {
        return true;
    }
    let counts = sample.condition_counts();
    condition.kind.is_noted()
        && !counts.has_held(condition.site)
        && deadness_in(&counts, condition.site) == Deadness::Never
}

impl Case<'_> {
    /// Of some conditions that read options, keeps those that are surely dead here, and however
    /// their options are set.
    pub(super) fn retain_dead_under_any_option(
        &self,
        dead: &mut Vec<RuleCondition>,
        sample: &Sample,
    ) {
        dead.retain(|condition| is_surely_dead(condition, sample));
        let mut settings_left = MOST_SETTINGS;
        dead.retain(|condition| {
            let Some(settings) = self.other_settings(condition.site) else {
                return false;
            };
            for setting in &settings {
                if settings_left == 0 {
                    return false;
                }
                settings_left -= 1;
                if !self.is_dead_under(setting, condition, sample) {
                    return false;
                }
            }
            true
        });
    }

    fn is_dead_under(
        &self,
        setting: &OptionSetting,
        condition: &RuleCondition,
        usual: &Sample,
    ) -> bool {
        let build = self.game.build();
        let set_options = |mut setup: Setup| {
            for &(id, value) in setting {
                let option = &build.rules.options[id.index()];
                let value = build.components().name(option.default.ty.sort(), value);
                setup = setup.set(&option.name, &value);
            }
            setup
        };
        // Nothing holds under a value that the option does not allow.
        let Ok(game) = set_up_otherwise(self.game, set_options) else {
            return true;
        };
        let Ok(mut sample) = self.judged_sample(&game) else {
            return false;
        };
        if !usual.plots.is_empty() && !is_surely_dead(condition, &sample) {
            sample.prepare_plots();
        }
        for _ in 0..MOST_PASSES {
            let counts = sample.condition_counts();
            if is_surely_dead(condition, &sample) || counts.has_held(condition.site) {
                break;
            }
            sample.explore();
        }
        is_surely_dead(condition, &sample)
    }

    /// Every other way to set the options that a line reads, as far as it could tell them apart.
    /// There is no answer if it reads more of the set-up than options, or if the ways are too many.
    fn other_settings(&self, site: Site) -> Option<Vec<OptionSetting>> {
        let build = self.game.build();
        let mut lines = build.rules.fragments();
        lines.retain(|line| line.site == site);
        let outermost = lines.iter().flat_map(|line| &line.terms);
        let terms: Vec<&Term> = outermost
            .flat_map(|term| build.rules.all_used_by(term))
            .collect();

        let mut options = BTreeSet::new();
        for term in &terms {
            match *term.kind {
                TermKind::Option(id) => options.insert(id),
                _ if depends_on_setup(term) => return None,
                _ => continue,
            };
        }

        let mut settings = vec![OptionSetting::new()];
        for id in options {
            let mut longer = Vec::new();
            for value in self.telling_values(id, &terms)? {
                for setting in &settings {
                    longer.push([&setting[..], &[(id, value)]].concat());
                }
            }
            settings = longer;
            if settings.len() > MOST_SETTINGS {
                return None;
            }
        }
        let usual = &build.compiled.options;
        settings.retain(|setting| {
            setting
                .iter()
                .any(|&(id, value)| usual[id.index()] != value)
        });
        Some(settings)
    }

    /// The values of an option that some terms might treat differently. For a number, those are its
    /// own value and bounds, and the numbers at and beside each that the terms have.
    fn telling_values(&self, id: OptionId, terms: &[&Term]) -> Option<BTreeSet<Word>> {
        let build = self.game.build();
        let option = &build.rules.options[id.index()];
        match option.default.ty.sort() {
            Sort::Text => return None,
            Sort::Truth => return Some(BTreeSet::from([0, 1])),
            Sort::Number => {}
            sort => return Some(build.components().every(sort).members().collect()),
        }

        let usual = build.compiled.options[id.index()];
        let mut values = BTreeSet::from([1, usual, usual.saturating_add(1)]);
        let bounds = option.allowed.iter().flat_map(Term::all);
        values.extend(bounds.filter_map(number_of));
        for number in terms.iter().copied().filter_map(number_of) {
            values.extend([number.saturating_sub(1), number, number.saturating_add(1)]);
        }
        Some(values)
    }
}

fn number_of(term: &Term) -> Option<Word> {
    match *term.kind {
        TermKind::Word(number) if term.ty == Type::NUMBER => Some(number),
        _ => None,
    }
}
