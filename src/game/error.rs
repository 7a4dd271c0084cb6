//! Errors, as values with a kind, and with the places in rule files that they point at.

use std::fmt;

use super::{Narrator, Refusal};
use crate::model::{Cancel, Problem, Replay, Severity, Sources, printable};

/// After this many problems, the rest are only counted.
const MOST_SHOWN: usize = 20;

/// Faulty rules, a refused move, or an unreadable save. It may hold several problems.
///
/// Its `Display` is the first one's message, and [`Error::diagnostics`] is all of them.
#[derive(Clone, thiserror::Error)]
#[error("{}", self.first().message)]
pub struct Error(Box<ErrorDetails>);

/// It leaves out the text of the rule files, which would bury the problems.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("Error");
        fields.field("kind", &self.kind());
        fields.field("diagnostics", &self.diagnostics());
        fields.finish_non_exhaustive()
    }
}

#[derive(Clone)]
struct ErrorDetails {
    kind: ErrorKind,
    /// There is at least one.
    problems: Vec<Problem>,
    /// The files that the problems point into.
    sources: Sources,
    refusal: Option<Refusal>,
    was_punished: bool,
}

/// What sort of thing went wrong. A front end can add a hint of its own for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A rule file, or a typed rule, has a mistake.
    Rules,
    /// The rules met a fault as they ran, such as a division by zero.
    Fault,
    /// A move was refused. [`Error::refusal`] says why.
    Refused,
    /// Something other than rules or a move was given wrongly, such as the name of a seat.
    Input,
    /// A game or an added file was asked for by a name that is like that of no rule file.
    UnknownFile,
    /// The text is no saved game, or is damaged, or is from a later release.
    Save,
    /// The answer would show what someone has kept secret.
    Secret,
    /// The game is over and its secrets have been shown, so it cannot go on from earlier.
    SecretsShown,
    /// The table does not let that seat do that, or not now.
    NotAllowed,
    /// A typed rule has drawn warnings, and waits for its author to accept them.
    Unaccepted,
    /// The declarations would leave the rules as they are.
    NoChange,
    /// The declarations would change who sits at the table.
    SeatsChanged,
    /// It cannot be done for a game whose rules were changed in play.
    RulesChanged,
    /// That part of a loaded game would not play out the same today, so it can only be read.
    PastDiffers,
    /// The game has moved on since the job was given out.
    Stale,
    /// The work was cancelled.
    Cancelled,
}

/// One error, warning or note.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// What to type instead.
    pub hint: Option<String>,
    /// The places that it concerns. The one at fault comes first.
    pub places: Vec<SourcePlace>,
    /// A game that shows it.
    pub replay: Option<Replay>,
}

/// A place in a rule file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SourcePlace {
    /// The path of the file.
    pub file: String,
    /// The line, counted from 1.
    pub line: usize,
    /// The column, counted from 1 in characters.
    pub column: usize,
    /// The text of that line.
    pub text: String,
    /// How many characters of the line it covers.
    pub length: usize,
    /// Why the place matters, unless it is the one at fault.
    pub label: Option<String>,
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Error {
        Error::new(vec![problem], &Sources::default())
    }
}

impl Error {
    /// An error of a front end's own, so that it can be shown as the library's are.
    pub fn of_input(message: impl Into<String>) -> Error {
        Problem::new(message).into()
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Why a move was refused, if one was.
    pub fn refusal(&self) -> Option<&Refusal> {
        self.0.refusal.as_ref()
    }

    /// The rule that forbade a move, if one did.
    pub fn rule(&self) -> Option<&str> {
        match self.refusal()? {
            Refusal::Banned { ban, .. } => Some(&ban.rule),
            _ => None,
        }
    }

    /// Whether the game punished the attempt, which is then part of the game.
    pub fn was_punished(&self) -> bool {
        self.0.was_punished
    }

    /// What to type instead, for the first problem.
    pub fn hint(&self) -> Option<&str> {
        self.first().hint.as_deref()
    }

    /// Every problem, the gravest first.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let problems = self.0.problems.iter();
        problems
            .map(|problem| Diagnostic::new(problem, &self.0.sources))
            .collect()
    }

    /// Gives the last problem a hint, in place of any that it has.
    #[must_use]
    pub fn with_hint(mut self, hint: &str) -> Error {
        if let Some(last) = self.0.problems.last_mut() {
            last.hint = Some(printable(hint));
        }
        self
    }

    /// Says where it happened, before its own message.
    #[must_use]
    pub fn within(mut self, context: &str) -> Error {
        let message = &mut self.0.problems[0].message;
        *message = format!("{}: {message}", printable(context));
        self
    }

    /// Gives each game that it tells of the command that plays it.
    #[must_use]
    pub fn with_command(mut self, command: impl Fn(&Replay) -> String) -> Error {
        for problem in &mut self.0.problems {
            if let Some(replay) = &mut problem.replay {
                replay.command = Some(command(replay));
            }
        }
        self
    }
}

impl Error {
    /// The same error, with any refusal in another narrator's words.
    pub(crate) fn retold(mut self, narrator: &Narrator) -> Error {
        if let Some(refusal) = &self.0.refusal {
            let message = narrator.refusal(refusal).message;
            self.0.problems[0].message = printable(&message);
        }
        self
    }

    /// An error of the kind `Rules` if it points into a file, and otherwise about the input.
    pub(crate) fn new(mut problems: Vec<Problem>, sources: &Sources) -> Error {
        debug_assert!(!problems.is_empty(), "an error has a problem");
        if problems.len() > MOST_SHOWN + 1 || problems.is_empty() {
            let more = problems.len().saturating_sub(MOST_SHOWN);
            problems.truncate(MOST_SHOWN);
            problems.push(Problem::new(format!("and {more} more")).note());
        }
        for problem in &mut problems {
            problem.message = printable(&problem.message);
            problem.hint = problem.hint.as_deref().map(printable);
        }

        let kind = if !problems[0].marks.is_empty() {
            ErrorKind::Rules
        } else if problems.iter().all(|problem| problem.is_unknown_file) {
            ErrorKind::UnknownFile
        } else {
            ErrorKind::Input
        };
        Error(Box::new(ErrorDetails {
            kind,
            problems,
            sources: sources.clone(),
            refusal: None,
            was_punished: false,
        }))
    }

    /// An error that is only a message.
    pub(crate) fn plain(kind: ErrorKind, message: impl Into<String>) -> Error {
        Error::of_input(message).of_kind(kind)
    }

    pub(crate) fn unless_cancelled(cancel: &Cancel) -> Result<(), Error> {
        if cancel.is_cancelled() {
            return Err(Error::plain(ErrorKind::Cancelled, "it was cancelled"));
        }
        Ok(())
    }

    /// `words` are what the narrator has made of the refusal.
    pub(crate) fn refused(refusal: Refusal, words: Problem) -> Error {
        let mut error = Error::from(words).of_kind(ErrorKind::Refused);
        error.0.refusal = Some(refusal);
        error
    }

    pub(crate) fn of_kind(mut self, kind: ErrorKind) -> Error {
        self.0.kind = kind;
        self
    }

    pub(crate) fn punished(mut self) -> Error {
        self.0.was_punished = true;
        self
    }

    pub(crate) fn first(&self) -> &Problem {
        &self.0.problems[0]
    }

    pub(crate) fn problems(&self) -> &[Problem] {
        &self.0.problems
    }

    pub(crate) fn sources(&self) -> &Sources {
        &self.0.sources
    }

    /// The first message, then its file and line in brackets.
    pub(crate) fn with_place(&self) -> String {
        let problem = self.first();
        match problem.marks.first() {
            Some(&(span, _)) => format!("{} ({})", problem.message, self.sources().place(span)),
            None => problem.message.clone(),
        }
    }
}

impl Diagnostic {
    pub(crate) fn new(problem: &Problem, sources: &Sources) -> Diagnostic {
        let mut places = Vec::new();
        for (span, label) in &problem.marks {
            let source = sources.get(span.file);
            let (line, column) = source.position(span.start);
            let text = source
                .clean_text()
                .lines()
                .nth(line - 1)
                .unwrap_or_default();
            let marked = sources.text(*span).lines().next().unwrap_or_default();
            places.push(SourcePlace {
                file: source.name.clone(),
                line,
                column,
                text: text.into(),
                length: marked.chars().count(),
                label: label.clone(),
            });
        }
        Diagnostic {
            severity: problem.severity,
            message: problem.message.clone(),
            hint: problem.hint.clone(),
            places,
            replay: problem.replay.as_deref().cloned(),
        }
    }
}
