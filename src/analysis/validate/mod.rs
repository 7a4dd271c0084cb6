//! Judges a game, or the rules added to one, by reading them and by seeded play.

mod balance;
mod clashes;
mod first_turn;
mod leaks;
mod mishaps;
mod partiality;
mod reach;
mod sample;
mod shares;
mod unused;
mod warnings;
mod watcher;

use crate::compile::{Mode, Purpose};
use crate::game::{Error, Game, Record};
use crate::link::Addition;
use crate::model::{FileId, Problem, Replay, Severity, Site};
use sample::Sample;

pub struct Findings {
    /// Errors first.
    pub problems: Vec<Problem>,
    /// How much was played.
    pub games: u64,
    pub moves: u64,
}

impl Findings {
    pub fn has(&self, severity: Severity) -> bool {
        self.problems
            .iter()
            .any(|problem| problem.severity == severity)
    }
}

/// What is being judged.
struct Case<'g> {
    game: &'g Game,
    /// The files whose author is listening.
    files: Vec<FileId>,
    /// How many of the additions are taken as given, where it is the rest that are judged.
    settled: Option<usize>,
}

/// Judges all that has been added to a game, and the game itself unless it is a bundled one with additions.
pub fn validate(game: &Game) -> Result<Findings, Error> {
    let laid = &game.build.set.laid;
    let whole = game.under(laid)?;
    let mut findings = Findings {
        problems: game.build.warnings.clone(),
        games: 0,
        moves: 0,
    };
    if game.is_set_up() {
        Case {
            game,
            files: Vec::new(),
            settled: None,
        }
        .try_out(&mut findings)?;
    }
    if laid.is_empty() || !game.is_bundled() {
        let base = if laid.is_empty() {
            None
        } else {
            Some(game.under(&[])?)
        };
        let game = base.as_ref().unwrap_or(&whole);
        Case {
            game,
            files: game.build.set.own_files(),
            settled: None,
        }
        .judge(&mut findings)?;
    }
    if !laid.is_empty() && !findings.has(Severity::Error) {
        Case::of_additions(&whole, 0).judge(&mut findings)?;
    }
    Ok(sorted(findings))
}

/// Judges the newest addition of a trial against all the others.
pub fn validate_newest(trial: &Game) -> Result<Findings, Error> {
    let case = Case::of_additions(trial, trial.build.set.laid.len().saturating_sub(1));
    let is_new = |problem: &&Problem| {
        problem
            .marks
            .first()
            .is_some_and(|(span, _)| case.files.contains(&span.file))
    };
    let mut findings = Findings {
        problems: trial
            .build
            .warnings
            .iter()
            .filter(is_new)
            .cloned()
            .collect(),
        games: 0,
        moves: 0,
    };
    case.judge(&mut findings)?;
    Ok(sorted(findings))
}

/// Whether a bot may add a rule: there must be nothing to say against it.
pub fn is_sound(trial: &Game) -> bool {
    validate_newest(trial)
        .is_ok_and(|findings| !findings.has(Severity::Error) && !findings.has(Severity::Warning))
}

fn sorted(mut findings: Findings) -> Findings {
    findings.problems.sort_by_key(|problem| problem.severity);
    findings
        .problems
        .dedup_by(|a, b| (&a.message, &a.marks) == (&b.message, &b.marks));
    findings
}

impl<'g> Case<'g> {
    fn of_additions(game: &'g Game, settled: usize) -> Case<'g> {
        Case {
            game,
            files: game.build.set.files_laid(settled..usize::MAX),
            settled: Some(settled),
        }
    }

    fn laid(&self) -> &'g [Addition] {
        &self.game.build.set.laid
    }

    fn sample(&self, game: &Game, gauged: &[FileId]) -> Result<Sample, Error> {
        let mode = Mode {
            covered_files: gauged.into(),
            warns: true,
            ..Purpose::Coverage.into()
        };
        Ok(Sample::new(game.runner(mode)?, self.game.setup.seed))
    }

    /// Only what can go wrong in play, from a position that the user has set up.
    fn try_out(&self, findings: &mut Findings) -> Result<(), Error> {
        let mut sample = self.sample(self.game, &[])?;
        sample.explore();
        findings.problems.extend(self.mishaps(&mut sample));
        if self.game.setup.fen.is_some() {
            findings.problems.extend(self.game.warnings());
        }
        Ok(())
    }

    fn judge(&self, findings: &mut Findings) -> Result<(), Error> {
        let sample = self.sample(self.game, &self.files)?;
        let spare = sample.runner.another();
        let (mut sample, others) = rayon::join(
            || sample.carefully().explored(),
            || -> Result<_, Error> {
                let before = self
                    .settled
                    .map(|settled| self.before(&self.laid()[..settled]))
                    .transpose()?;
                let partiality = self.partiality(&spare, before.as_ref().map(|(game, _)| game))?;
                Ok((before, partiality, self.leak(&spare)?))
            },
        );
        let (mut before, partiality, leak) = others?;
        let mut problems = Vec::from_iter(partiality.into_iter().chain(self.mishaps(&mut sample)));
        // The figures of a game that breaks down mean little.
        let is_whole = problems.is_empty();
        problems.extend(self.warnings(&mut sample));
        if is_whole {
            problems.extend(self.balance(&mut sample, before.as_mut().map(|(_, sample)| sample)));
        }
        if !problems.iter().any(Problem::is_error) {
            problems.extend(self.unreached(&mut sample));
            problems.extend(self.mishaps(&mut sample));
            let known = Vec::from_iter(problems.iter().map(|problem| problem.marks.clone()));
            problems.extend(
                self.warnings(&mut sample)
                    .into_iter()
                    .filter(|problem| !known.contains(&problem.marks)),
            );
            problems.extend(self.clashes(&mut sample)?);
            problems.extend(leak);
        }
        problems.extend(self.unused());
        findings.problems.extend(problems);
        findings.games += sample.games;
        findings.moves += sample.moves;
        Ok(())
    }

    /// The table without the rules that are being judged, and careful play at it.
    fn before(&self, additions: &[Addition]) -> Result<(Game, Sample), Error> {
        let game = self.game.under(additions)?;
        let sample = self.sample(&game, &[])?.carefully();
        Ok((game, sample))
    }

    fn is_judged(&self, site: Site) -> bool {
        self.files.contains(&site.span.file)
    }

    /// "`jack_skips`", or for what stands outside any rule, "this".
    fn name(&self, site: Site) -> String {
        site.rule.map_or("this".into(), |rule| {
            format!("`{}`", self.game.components().rules[rule.index()].name)
        })
    }

    fn replay(&self, record: &Record) -> Replay {
        self.game.replay_of(record)
    }
}
