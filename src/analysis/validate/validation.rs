//! The validator as the library's users see it.

use super::judge_game;
use super::sentences::sentence_notes;
use crate::analysis::corrections::disagreements;
use crate::analysis::menus::menu_problems;
use crate::analysis::trials::{into_house_rule, is_bundled};
use crate::game::{Diagnostic, Error, Game};
use crate::model::{Cancel, Problem, Severity, Sources, printable};

/// Judges a game's rules, by reading them and by playing a sample of games from its seed.
///
/// All that has been added to the game is judged, and so is the game itself unless it is a bundled
/// one with additions. A file that only adds rules to another game is judged as a house rule for
/// that game. The same rules and seed give the same findings on any machine.
///
/// Faults in the rules are findings. An error means that the rules could not be judged at all, or
/// that the work was cancelled.
///
/// ```
/// use houserules::{Cancel, Setup, Severity, analysis};
///
/// let mut game = Setup::new("pirates").start()?;
/// game.declare("rule frozen \"Nothing moves.\" { forbid move }")?;
/// let validation = analysis::validate(&game, &Cancel::default())?;
/// assert!(validation.count(Severity::Error) > 0);
/// # Ok::<(), houserules::Error>(())
/// ```
pub fn validate(game: &Game, cancel: &Cancel) -> Result<Validation, Error> {
    Error::unless_cancelled(cancel)?;
    let game = into_house_rule(game.clone())?;
    let mut findings = judge_game(&game, cancel)?;
    findings.problems.extend(menu_problems(&game, cancel)?);
    // A rule with a misreading goes against its sentence too, and the misreading says why.
    let has_misreading = findings.problems.iter().any(|it| it.is_misreading);
    if !findings.has(Severity::Error) && !has_misreading {
        let disagreements = disagreements(game.build(), 0, cancel)?;
        findings
            .problems
            .extend(disagreements.into_iter().map(|it| it.problem));
    }
    let judges_game = game.build().set.laid.is_empty() || !is_bundled(&game);
    let notes = sentence_notes(game.build(), judges_game);
    findings.problems.extend(notes);
    findings.sort();

    let set = &game.build().set;
    let mut players = None;
    if set.has_range_of_players() {
        players = Some(game.seats().len());
    }
    Ok(Validation {
        title: game.title().into(),
        players,
        rules: game.driver.components().rules.len(),
        games: findings.games,
        moves: findings.moves,
        problems: findings.problems,
        sources: set.sources.clone(),
    })
}

/// What [`validate`] has found, and how much play that rests on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Validation {
    /// The title of the game. For a house rule, it is that of the game which the rule is for.
    pub title: String,
    /// The number of players that the game was judged for, if its rules allow other numbers too.
    pub players: Option<usize>,
    /// How many rules are in force.
    pub rules: usize,
    /// How many games were sampled.
    pub games: u64,
    /// How many moves the sampled games had in all.
    pub moves: u64,
    pub(crate) problems: Vec<Problem>,
    pub(crate) sources: Sources,
}

impl Validation {
    /// Every finding: the errors, then the warnings, then the notes.
    pub fn findings(&self) -> Vec<Diagnostic> {
        let mut findings = Vec::new();
        for problem in &self.problems {
            let mut finding = Diagnostic::new(problem, &self.sources);
            finding.message = printable(&finding.message);
            finding.hint = finding.hint.as_deref().map(printable);
            findings.push(finding);
        }
        findings
    }

    /// How many findings have that severity. Rules that draw no error can be played.
    pub fn count(&self, severity: Severity) -> usize {
        let problems = self.problems.iter();
        problems
            .filter(|problem| problem.severity == severity)
            .count()
    }

    /// The findings of every severity as one [`Error`], whose report draws them with their source.
    /// Of a long list it holds only the start. There is none if nothing was found.
    pub fn to_error(&self) -> Option<Error> {
        if self.problems.is_empty() {
            return None;
        }
        Some(Error::new(self.problems.clone(), &self.sources))
    }
}
