//! Plays the late rounds of a match, with every sort of score, for rules that can tell them apart.

use super::Case;
use super::plan::{Conduct, GamePlan, Plot, PlotShape};
use super::sample::{MOST_ROUNDS, Sample};
use crate::analysis::explorer::PlayStyle;
use crate::model::Word;
use crate::types::{Lifetime, TermKind};

/// The last round of a match is looked for among so many.
const LONGEST_MATCH: Word = 100;
/// One batch has so many games for each plot, which is enough to show that a round is always won
/// by the same player.
const GAMES_FOR_A_PLOT: usize = 12;
/// A batch stops early after this much work.
const LATE_WORK: u64 = 40_000_000;

impl Case<'_> {
    /// Whether the judged rules, or any that have been added, read something that outlasts a round.
    /// If none does, one round is like another.
    pub(super) fn can_tell_rounds_apart(&self) -> bool {
        let build = self.game.build();
        let mut added_files = build.set.files_laid_from(0);
        // A bot cannot wait for every late round to be played again with each new rule.
        if self.is_screening {
            added_files.clear();
        }
        let mut lines = build.rules.fragments();
        lines
            .retain(|line| self.is_judged(line.site) || added_files.contains(&line.site.span.file));

        let terms = lines.iter().flat_map(|line| line.terms.iter().copied());
        let used = build.rules.uses_without_lookahead(terms, &[]);
        used.terms.iter().any(|term| match *term.kind {
            TermKind::Store(id, _) => build.rules.stores[id.index()].lasts == Lifetime::Match,
            _ => false,
        })
    }
}

impl Sample {
    /// Plays one match to learn how long it is, and makes the plots that lead to its later rounds.
    pub fn prepare_plots(&mut self) {
        let plot = Plot {
            thrown_rounds: LONGEST_MATCH,
            shape: PlotShape::Level,
        };
        let rounds_before = self.rounds.len();
        self.play_plan(GamePlan {
            plot: Some(plot),
            ..GamePlan::new(PlayStyle::Careful, LONGEST_MATCH)
        });
        let mut length = (self.rounds.len() - rounds_before) as Word;

        let mut counts: Vec<Word> = Vec::new();
        if self.driver.decider().is_some() {
            // The match has not ended, so it has no last round that is known.
            length = MOST_ROUNDS;
        } else if length > MOST_ROUNDS {
            counts.push(length - 1);
        }
        counts.extend((1..length.min(MOST_ROUNDS)).rev());

        for thrown_rounds in counts {
            for shape in [PlotShape::Runaway, PlotShape::Level, PlotShape::Upset] {
                // Until somebody could be two ahead, the shapes come to the same scores.
                if shape != PlotShape::Level && thrown_rounds < 2 {
                    continue;
                }
                self.plots.push(Plot {
                    thrown_rounds,
                    shape,
                });
            }
        }
    }

    /// Plays a batch of careful games with each plot.
    pub fn play_late_rounds(&mut self) {
        let games = GAMES_FOR_A_PLOT * self.plots.len();
        self.play_batch(games, LATE_WORK, |sample, step| {
            let plot = sample.plots[step % sample.plots.len()];
            plotted(plot, PlayStyle::Careful)
        });
    }

    /// How many games a tour takes to come round: one with each plot, and one with none.
    pub fn tour_length(&self) -> usize {
        self.plots.len() + 1
    }

    /// The plan for a game of a tour, which goes through first rounds and late ones by turns.
    pub fn tour_plan(&self, step: usize, style: PlayStyle, conduct: Conduct) -> GamePlan {
        let plan = match self.plots.get(step % self.tour_length()) {
            Some(&plot) => plotted(plot, style),
            None if self.plots.is_empty() => GamePlan::new(style, 1),
            None => GamePlan::new(style, MOST_ROUNDS),
        };
        GamePlan { conduct, ..plan }
    }

    /// The plan for a game of a tour that also goes through every style.
    pub fn varied_plan(&self, step: usize) -> GamePlan {
        let style = PlayStyle::USUAL[step / self.tour_length() % PlayStyle::USUAL.len()];
        self.tour_plan(step, style, Conduct::Plain)
    }
}

/// A match that goes on after its thrown rounds, since the rest cost little more.
fn plotted(plot: Plot, style: PlayStyle) -> GamePlan {
    let rounds = MOST_ROUNDS.max(plot.thrown_rounds + 1);
    GamePlan {
        plot: Some(plot),
        ..GamePlan::new(style, rounds)
    }
}
