//! Finds added rules that keep later ones from acting, by adding one more and seeing if it does.

mod watch;

use super::Case;
use super::balance::MatchStage;
use super::plan::Conduct;
use super::sample::Sample;
use crate::analysis::explorer::PlayStyle;
use crate::analysis::replays::replay_of;
use crate::game::{Error, Game};
use crate::model::{ActionId, Problem, Site, percent};
use crate::types::{Role, StepKind, Target};
use watch::{MoveGroup, NEARLY_ALWAYS, Silence, SilenceWatch};

/// A rule such as the next winner might add, which fits any game.
const LATER_RULE: &str =
    "rule a_later_rule \"Every move is applauded.\" { after act { announce \"Applause!\" } }";
/// So many games are played for each kind of round.
const GAMES_FOR_A_PLAN: usize = 10;
/// Where one round is like another, so many games are played.
const FEWEST_GAMES: usize = 60;
/// The games stop early after this much work.
const MOST_WORK: u64 = 15_000_000;

/// A line that could keep later rules from acting.
struct SuspectLine {
    site: Site,
    /// For an `instead`, the action that it stands in for.
    action: Option<ActionId>,
}

impl Case<'_> {
    /// A finding if a rule that is added after the judged ones would mostly do nothing.
    pub(super) fn check_silencing(
        &self,
        sample: &Sample,
        baseline: &Game,
    ) -> Result<Option<Problem>, Error> {
        let suspects = self.lines_that_could_silence();
        if suspects.is_empty() {
            return Ok(None);
        }
        let Some((game, silence)) = self.find_silence(self.game, sample)? else {
            return Ok(None);
        };
        if self.find_silence(baseline, sample)?.is_some() {
            return Ok(None);
        }

        let mut replay = replay_of(&game, &silence.example);
        replay.moves.insert(0, LATER_RULE.into());
        let problem = self.silence_problem(&silence, &suspects, sample);
        Ok(Some(problem.with_replay(replay)))
    }

    fn silence_problem(
        &self,
        silence: &Silence,
        suspects: &[SuspectLine],
        sample: &Sample,
    ) -> Problem {
        let stands_in =
            |line: &&SuspectLine| line.action.map(MoveGroup::Action) == Some(silence.group);
        let culprit = suspects.iter().find(stands_in).unwrap_or(&suspects[0]);
        let moves = match silence.group {
            MoveGroup::All => "all moves".into(),
            MoveGroup::Action(action) => {
                let name = &sample.driver.components().actions[action.index()];
                format!("the moves made with `{name}`")
            }
            MoveGroup::Role(role) => format!("the moves of {}", self.describe_role(sample, role)),
        };
        let message = format!(
            "{}{} silences the rules that are added after it: such a rule did not act on {} of \
             {moves}",
            MatchStage::of_round(silence.round).opening_words(),
            self.mention(culprit.site),
            percent(silence.rate)
        );
        let hint = if culprit.action.is_some() {
            "call `previous` in it, which makes the move and lets the other rules act"
        } else {
            "a rule may not decide what later rules do: let it pause them only now and then"
        };

        let problem = Problem::at(culprit.site.span, message).hint(hint);
        if silence.group == MoveGroup::All && silence.rate >= NEARLY_ALWAYS {
            return self.gravely(problem);
        }
        problem.warning()
    }

    /// The judged lines that suspend rules, and then those that stand in for an action.
    fn lines_that_could_silence(&self) -> Vec<SuspectLine> {
        let rules = &self.game.build().rules;
        let mut lines = Vec::new();
        for line in rules.fragments() {
            if let Some(StepKind::Set(Target::Var(id, _), _)) = line.step
                && *id == rules.core.suspended
            {
                lines.push(SuspectLine {
                    site: line.site,
                    action: None,
                });
            }
        }
        for action in self.game.build().actions() {
            for hook in &action.insteads {
                let mut steps = hook.body.iter();
                let always_passes_on = steps.any(|step| matches!(step.kind, StepKind::Previous(_)));
                if action.role == Role::Action && !always_passes_on {
                    lines.push(SuspectLine {
                        site: hook.site,
                        action: action.action,
                    });
                }
            }
        }
        lines.retain(|line| self.is_judged(line.site));
        lines
    }

    /// Adds the later rule to a game, and gives that game if the rule is silenced in it. The
    /// rounds and ploys that are tried are those of `like`.
    fn find_silence(&self, game: &Game, like: &Sample) -> Result<Option<(Game, Silence)>, Error> {
        let recipe = game.build().recipe.and_typed(LATER_RULE);
        // The rule can fail to load only where the game has given its words other meanings.
        let Ok(trial) = recipe
            .build()
            .and_then(|build| Game::begin(build, game.seed()))
        else {
            return Ok(None);
        };
        let later_files = trial.build().set.newest_files();

        let mut sample = self.judged_sample(&trial)?;
        sample.plots = like.plots.clone();
        let mut conduct = Conduct::Plain;
        if game.build().set.laid == self.additions() && !like.ploys.is_empty() {
            sample.ploys = like.ploys.clone();
            conduct = Conduct::Opportunist;
        }

        let mut watch = SilenceWatch::new(sample.role_sources.roles(sample.seat_count()));
        let work_limit = sample.work() + MOST_WORK;
        for step in 0..FEWEST_GAMES.max(GAMES_FOR_A_PLAN * sample.tour_length()) {
            let plan = sample.tour_plan(step, PlayStyle::Careful, conduct);
            sample.play_watched(plan, work_limit, &mut |moment| {
                let mut hooks = moment.monitor.entered.iter();
                let has_acted = hooks.any(|hook| later_files.contains(&hook.span.file));
                watch.see(moment, has_acted);
                Ok(())
            });
        }
        let silence = watch.worst_silence();
        Ok(silence.map(|silence| (trial, silence)))
    }
}
