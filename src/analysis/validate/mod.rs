//! The validator: judges a game, or the rules added to one, by reading them and by seeded play.
//!
//! A `Case` says which files are judged. It plays a `Sample` of games, and each check then looks
//! at the rules or the sample for one kind of problem. checks.rs runs them in order, and
//! docs/checking.md lists the findings.

mod balance;
mod boards;
mod checks;
mod clashes;
mod incident;
mod late_rounds;
mod mishaps;
mod misreadings;
mod monitor;
mod namesakes;
mod partiality;
mod plan;
mod ploys;
mod reach;
mod roles;
mod round;
mod round_in_play;
mod sample;
mod screening;
mod secrets;
mod sentences;
mod shortening;
mod silencing;
mod slowness;
mod survey;
mod tables;
mod unplayable;
mod unused;
mod validation;
mod warnings;

use crate::analysis::replays::replay_of;
use crate::analysis::trials::{is_bundled, is_set_up, usual_start};
use crate::compile::{Mode, Purpose};
use crate::game::{Error, Game, Record};
use crate::link::Addition;
use crate::model::{Cancel, FileId, Problem, Replay, RuleId, Severity, Site, Span};
use crate::syntax::DeclarationKind;
use crate::types::{Role, Uses};
use sample::Sample;
pub use screening::{is_newest_plainly_sound, plain_misreadings};
use tables::TableSize;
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
    size: TableSize,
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

impl<'g> Case<'g> {
    fn of_game(game: &'g Game, files: Vec<FileId>, cancel: &'g Cancel) -> Case<'g> {
        Case {
            game,
            files,
            settled_additions: None,
            size: TableSize::of(game),
            is_screening: false,
            cancel,
        }
    }

    /// Judges every addition after the first `settled` ones.
    fn of_additions(game: &'g Game, settled: usize, cancel: &'g Cancel) -> Case<'g> {
        Case {
            game,
            files: game.build().set.files_laid_from(settled),
            settled_additions: Some(settled),
            size: TableSize::of(game),
            is_screening: false,
            cancel,
        }
    }

    /// A rule that is added in play is for the table that it is added at.
    fn of_newest(trial: &'g Game, cancel: &'g Cancel) -> Case<'g> {
        let older_additions = trial.build().set.laid.len().saturating_sub(1);
        Case {
            size: TableSize::Known,
            ..Case::of_additions(trial, older_additions, cancel)
        }
    }

    /// Looks only for what can go wrong in play, from a position that the user has set up.
    fn try_position(&self, findings: &mut Findings) -> Result<(), Error> {
        let mut sample = self.plain_sample(self.game)?;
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

    /// A sample with no games yet, which counts only whether each hook and ban has applied.
    fn plain_sample(&self, game: &Game) -> Result<Sample, Error> {
        self.new_sample(game, Purpose::Coverage.into())
    }

    /// A sample with no games yet, which notes all that the checks need of the judged rules.
    fn judged_sample(&self, game: &Game) -> Result<Sample, Error> {
        let suspects = self.suspect_parts().into_iter();
        let mode = Mode {
            covered_files: self.files.clone(),
            watched_parts: suspects
                .map(|suspect| (suspect.site, suspect.part))
                .collect(),
            notes_texts: self.listens_to_words(),
            ..Purpose::Coverage.into()
        };
        self.new_sample(game, mode)
    }

    fn new_sample(&self, game: &Game, mode: Mode) -> Result<Sample, Error> {
        Error::unless_cancelled(self.cancel)?;
        let driver = game.driver_for(Mode {
            warns: true,
            ..mode
        })?;
        let mut sample = Sample::new(driver, self.game.seed(), self.cancel.clone());
        sample.is_screening = self.is_screening;
        Ok(sample)
    }

    /// Builds the game with just these additions, and plays it carefully.
    fn baseline(&self, additions: &[Addition]) -> Result<Baseline, Error> {
        Error::unless_cancelled(self.cancel)?;
        let game = usual_start(self.game.build(), self.game.seed(), additions)?;
        let mut sample = self.plain_sample(&game)?;
        sample.play_carefully();
        if !additions.is_empty() && self.can_tell_rounds_apart() {
            sample.prepare_plots();
            sample.play_late_rounds();
        }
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

    /// All that the judged lines use, through definitions.
    fn judged_uses(&self) -> Uses<'g> {
        let rules = &self.game.build().rules;
        let mut lines = rules.fragments();
        lines.retain(|line| self.is_judged(line.site));
        rules.uses_without_lookahead(lines.into_iter().flat_map(|line| line.terms), &[])
    }

    /// How many judged members of a rule do something of their own accord, as a hook or a `show`
    /// does. A variable or a new definition only serves those.
    fn acting_members(&self, rule: Option<RuleId>) -> usize {
        let members = self.game.build().set.members.iter();
        let acting = members.filter(|member| {
            let is_helper = match &member.declaration.kind {
                DeclarationKind::Var(_) | DeclarationKind::Def(_) | DeclarationKind::Needs(_) => {
                    true
                }
                DeclarationKind::Procedure(procedure) => procedure.role == Role::Procedure,
                _ => false,
            };
            let is_in_rule = member.scope.rule == rule && self.files.contains(&member.scope.file);
            is_in_rule && (member.declaration.replaces || !is_helper)
        });
        acting.count()
    }

    /// Leaves a problem as an error where added rules must be impartial. Any other game may want
    /// a handicap, and gets a warning.
    fn gravely(&self, problem: Problem) -> Problem {
        if self.game.build().compiled.is_impartial {
            return problem;
        }
        problem.warning()
    }

    /// The words that name the size of the table, if the game has others that were not tried.
    fn table_size_words(&self) -> String {
        if self.game.build().set.has_range_of_players() && self.size == TableSize::Known {
            return format!(" at a table of {}", self.game.seats().len());
        }
        String::new()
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
