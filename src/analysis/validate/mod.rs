//! The validator: judges a game, or the rules added to one, by reading them and by seeded play.
//!
//! A `Case` says which files are judged. It plays a `Sample` of games, and each check then looks
//! at the rules or the sample for one kind of problem. docs/checking.md lists the findings.

mod balance;
mod clashes;
mod incident;
mod leaks;
mod mishaps;
mod monitor;
mod partiality;
mod reach;
mod round;
mod sample;
mod screening;
mod shortening;
mod survey;
mod unused;
mod validation;
mod warnings;

use crate::analysis::replays::replay_of;
use crate::analysis::trials::{is_bundled, is_set_up, usual_start};
use crate::compile::{Mode, Purpose};
use crate::game::{Driver, Error, Game, Record};
use crate::link::Addition;
use crate::model::{Cancel, FileId, Problem, Replay, Severity, Site, Span};
use sample::Sample;
pub use screening::is_newest_plainly_sound;
pub use validation::{Validation, validate};

/// What the validator has to say, and how much play that rests on.
pub struct Findings {
    /// Errors come first, then warnings, then notes.
    pub problems: Vec<Problem>,
    pub games: u64,
    pub moves: u64,
}

impl Findings {
    /// Starts with the warnings that the compiler has given.
    fn new(problems: Vec<Problem>) -> Findings {
        Findings {
            problems,
            games: 0,
            moves: 0,
        }
    }

    /// Whether any problem has that severity.
    pub fn has(&self, severity: Severity) -> bool {
        self.problems
            .iter()
            .any(|problem| problem.severity == severity)
    }

    fn sort(&mut self) {
        self.problems.sort_by_key(|problem| problem.severity);
        self.problems
            .dedup_by(|a, b| a.message == b.message && a.marks == b.marks);
    }
}

/// Judges all that has been added to a game, and the game itself unless it is a bundled one with
/// additions.
fn judge_game(game: &Game, cancel: &Cancel) -> Result<Findings, Error> {
    let additions = &game.build().set.laid;
    // The rules are judged from their usual start, whatever position the user has set up.
    let from_start = usual_start(game.build(), game.seed(), additions)?;
    let mut findings = Findings::new(game.build().warnings.clone());

    if is_set_up(game) {
        Case::of_game(game, Vec::new(), cancel).try_position(&mut findings)?;
    }

    if additions.is_empty() {
        let files = from_start.build().set.own_files();
        Case::of_game(&from_start, files, cancel).judge(&mut findings)?;
    } else {
        if !is_bundled(game) {
            let base = usual_start(game.build(), game.seed(), &[])?;
            Case::of_game(&base, base.build().set.own_files(), cancel).judge(&mut findings)?;
        }
        if !findings.has(Severity::Error) {
            Case::of_additions(&from_start, 0, cancel).judge(&mut findings)?;
        }
    }

    findings.sort();
    Ok(findings)
}

/// Judges the newest addition of a trial against all the others.
pub fn validate_newest(trial: &Game, cancel: &Cancel) -> Result<Findings, Error> {
    let case = Case::of_newest(trial, cancel);
    let mut findings = Findings::new(compile_warnings(&case));
    case.judge(&mut findings)?;
    findings.sort();
    Ok(findings)
}

/// The compiler's warnings about the files that are judged.
fn compile_warnings(case: &Case) -> Vec<Problem> {
    let mut warnings = Vec::new();
    for warning in &case.game.build().warnings {
        if let Some((span, _)) = warning.marks.first()
            && case.files.contains(&span.file)
        {
            warnings.push(warning.clone());
        }
    }
    warnings
}

/// What is being judged: a game's own files, or some of the additions to it.
struct Case<'g> {
    game: &'g Game,
    /// The files that are judged. Their author is the one who will read the findings.
    files: Vec<FileId>,
    /// Where additions are judged, how many older ones are taken as given.
    settled_additions: Option<usize>,
    /// Whether only the verdict is wanted, so that nobody reads what is to blame or how to see it.
    is_screening: bool,
    /// Cuts every search short. What a check then says is worthless, and is never reported.
    cancel: &'g Cancel,
}

/// The game without the additions that are judged, and careful play of it to compare with.
struct Baseline {
    game: Game,
    sample: Sample,
}

/// What can be found out on a second thread, while the main sample is played.
struct SideChecks {
    baseline: Option<Baseline>,
    partiality: Option<Problem>,
    leak: Option<Problem>,
}

impl<'g> Case<'g> {
    fn of_game(game: &'g Game, files: Vec<FileId>, cancel: &'g Cancel) -> Case<'g> {
        Case {
            game,
            files,
            settled_additions: None,
            is_screening: false,
            cancel,
        }
    }

    /// Judges every addition after the first `settled` ones.
    fn of_additions(game: &'g Game, settled: usize, cancel: &'g Cancel) -> Case<'g> {
        Case {
            game,
            files: game.build().set.files_laid(settled..usize::MAX),
            settled_additions: Some(settled),
            is_screening: false,
            cancel,
        }
    }

    fn of_newest(trial: &'g Game, cancel: &'g Cancel) -> Case<'g> {
        let older_additions = trial.build().set.laid.len().saturating_sub(1);
        Case::of_additions(trial, older_additions, cancel)
    }

    /// Looks only for what can go wrong in play, from a position that the user has set up.
    fn try_position(&self, findings: &mut Findings) -> Result<(), Error> {
        let mut sample = self.new_sample(self.game, &[])?;
        sample.explore();
        findings.problems.extend(self.take_mishaps(&mut sample));
        if self.game.build().recipe.setup.fen.is_some() {
            let warnings = self.game.opening_warnings.iter();
            findings
                .problems
                .extend(warnings.map(|text| Problem::new(text).warning()));
        }
        Error::unless_cancelled(self.cancel)
    }

    /// Runs every check. Most of them play on with the one sample, so their order matters.
    fn judge(&self, findings: &mut Findings) -> Result<(), Error> {
        let mut sample = self.new_sample(self.game, &self.files)?;
        let mut side_checks = self.play_beside_side_checks(&mut sample)?;

        let mut problems = Vec::new();
        if let Some(partiality) = side_checks.partiality {
            problems.push(partiality);
        }
        problems.extend(self.take_mishaps(&mut sample));
        let breaks_down = !problems.is_empty();
        problems.extend(self.take_warnings(&mut sample));

        // The figures of a game that breaks down mean little.
        if !breaks_down {
            let baseline = side_checks.baseline.as_mut();
            let baseline_sample = baseline.map(|baseline| &mut baseline.sample);
            if let Some(imbalance) = self.check_balance(&mut sample, baseline_sample) {
                problems.push(imbalance);
            }
        }

        Error::unless_cancelled(self.cancel)?;
        if !problems.iter().any(Problem::is_error) {
            problems.extend(self.check_reach(&mut sample));
            self.add_late_incidents(&mut sample, &mut problems);
            problems.extend(self.check_clashes(&mut sample)?);
            if let Some(leak) = side_checks.leak {
                problems.push(leak);
            }
        }
        problems.extend(self.check_unused());

        findings.problems.extend(problems);
        findings.games += sample.games;
        findings.moves += sample.moves;
        Error::unless_cancelled(self.cancel)
    }

    /// Plays the sample's first games, and runs the side checks on a second thread meanwhile.
    fn play_beside_side_checks(&self, sample: &mut Sample) -> Result<SideChecks, Error> {
        let spare_driver = sample.driver.another();
        let ((), side_checks) = rayon::join(
            || sample.play_every_style(),
            || self.run_side_checks(&spare_driver),
        );
        Error::unless_cancelled(self.cancel)?;
        side_checks
    }

    fn run_side_checks(&self, driver: &Driver) -> Result<SideChecks, Error> {
        let mut baseline = None;
        let mut partiality = None;
        if let Some(settled) = self.settled_additions {
            let older = self.baseline(&self.additions()[..settled])?;
            partiality = self.check_partiality(driver, &older.game)?;
            baseline = Some(older);
        }
        let leak = self.check_leaks(driver)?;
        Ok(SideChecks {
            baseline,
            partiality,
            leak,
        })
    }

    /// Adds the mishaps and warnings of the games that the checks themselves have played.
    fn add_late_incidents(&self, sample: &mut Sample, problems: &mut Vec<Problem>) {
        problems.extend(self.take_mishaps(sample));

        let mut warnings = self.take_warnings(sample);
        warnings.retain(|warning| !problems.iter().any(|known| known.marks == warning.marks));
        problems.extend(warnings);
    }

    /// A sample with no games yet, which counts each part of the conditions in `covered_files`.
    fn new_sample(&self, game: &Game, covered_files: &[FileId]) -> Result<Sample, Error> {
        Error::unless_cancelled(self.cancel)?;
        let mode = Mode {
            covered_files: covered_files.into(),
            warns: true,
            ..Purpose::Coverage.into()
        };
        let driver = game.driver_for(mode)?;
        let mut sample = Sample::new(driver, self.game.seed(), self.cancel.clone());
        sample.is_screening = self.is_screening;
        Ok(sample)
    }

    /// Builds the game with just these additions, and plays it carefully.
    fn baseline(&self, additions: &[Addition]) -> Result<Baseline, Error> {
        Error::unless_cancelled(self.cancel)?;
        let game = usual_start(self.game.build(), self.game.seed(), additions)?;
        let mut sample = self.new_sample(&game, &[])?;
        sample.play_carefully();
        Error::unless_cancelled(self.cancel)?;
        Ok(Baseline { game, sample })
    }

    /// All the additions to the game, oldest first, whether or not they are judged.
    fn additions(&self) -> &'g [Addition] {
        &self.game.build().set.laid
    }

    fn is_judged(&self, site: Site) -> bool {
        self.files.contains(&site.span.file)
    }

    /// Where to point when no line is more to blame than another: at the newest judged rule.
    fn headline(&self) -> Option<Span> {
        self.game.build().set.headline(&self.files)
    }

    /// The name of the rule that a line stands in, or "this" for a line outside any rule.
    fn rule_name(&self, site: Site) -> &'g str {
        match site.rule {
            Some(rule) => &self.game.driver.components().rules[rule.index()].name,
            None => "this",
        }
    }

    /// How a message speaks of a line: as "`jack_skips`", or outside any rule as "this".
    fn mention(&self, site: Site) -> String {
        let name = self.rule_name(site);
        if site.rule.is_some() {
            format!("`{name}`")
        } else {
            name.into()
        }
    }

    fn replay(&self, record: &Record) -> Replay {
        // A long game is slow to write out, and nobody will read this one.
        if self.cancel.is_cancelled() {
            return replay_of(self.game, &self.game.driver.record);
        }
        replay_of(self.game, record)
    }
}
