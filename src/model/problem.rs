//! Something wrong with a rule file, in its author's words.
//!
//! The message says what is wrong, and the hint what to type:
//! `Problem::at(span, "this is never used").hint("delete it").warning()`.

use serde::Serialize;

use super::Span;

/// How much a problem matters. The gravest sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The rules cannot be used as they are.
    Error,
    /// The rules can be used, but probably do not do what was meant.
    Warning,
    /// The problem is worth knowing of, but there may be nothing to mend.
    Note,
}

/// A game that shows a problem, as what is needed to play it again.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Replay {
    /// The seed of the game.
    pub seed: u64,
    /// The lines that play it.
    pub moves: Vec<String>,
    /// The test whose position the moves are played from, if it is not the game's own start. It is
    /// named as `analysis::game_at_test` takes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<String>,
    /// The rules and the position that the moves are played from.
    #[serde(skip)]
    pub start: ReplayStart,
    /// The command line that plays the game, if a front end has given one.
    pub command: Option<String>,
}

/// Where a [`Replay`] starts. That may not be where the game that was analysed stands, since rules
/// are also judged from their usual start, and without what has been added to them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ReplayStart {
    /// The name of the game, for [`Setup::new`](crate::Setup::new).
    pub game: String,
    /// The rule files on top of the game, oldest first, for [`Setup::with`](crate::Setup::with).
    pub added_files: Vec<String>,
    /// The options that were set, for [`Setup::set`](crate::Setup::set).
    pub options: Vec<(String, String)>,
    /// The number of players, for [`Setup::players`](crate::Setup::players), unless it is left to
    /// the game.
    pub players: Option<usize>,
    /// Whether the stack, the FEN and the moves so far of the game that was analysed come first.
    pub is_from_given_position: bool,
}

/// An error, a warning or a note, with the places that it concerns.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Problem {
    pub severity: Severity,
    pub message: String,
    /// The places to show, each with its label if it has one. The place at fault comes first.
    pub marks: Vec<(Span, Option<String>)>,
    /// What to type instead.
    pub hint: Option<String>,
    /// What was probably meant at the place at fault. There is one text for each likely meaning.
    pub replacements: Vec<String>,
    pub replay: Option<Box<Replay>>,
    /// Whether the problem is that no rule file has some name, or any name like it.
    pub is_unknown_file: bool,
    /// Whether the text has a meaning, but almost surely not the one that was intended.
    pub is_misreading: bool,
}

impl Problem {
    /// An error with no place in a file.
    pub fn new(message: impl Into<String>) -> Problem {
        Problem {
            severity: Severity::Error,
            message: message.into(),
            marks: Vec::new(),
            hint: None,
            replacements: Vec::new(),
            replay: None,
            is_unknown_file: false,
            is_misreading: false,
        }
    }

    /// An error at a place, if one is given.
    pub fn at(span: impl Into<Option<Span>>, message: impl Into<String>) -> Problem {
        let mut problem = Problem::new(message);
        if let Some(span) = span.into() {
            problem.marks.push((span, None));
        }
        problem
    }

    /// Adds another place to show, with a label that says why.
    pub fn also(mut self, span: Span, label: impl Into<String>) -> Problem {
        self.marks.push((span, Some(label.into())));
        self
    }

    /// Sets the hint, in place of any earlier one.
    pub fn hint(self, hint: impl Into<String>) -> Problem {
        self.maybe_hint(Some(hint.into()))
    }

    /// Sets the hint if one is given, and otherwise keeps the earlier one.
    pub fn maybe_hint(mut self, hint: Option<String>) -> Problem {
        if hint.is_some() {
            self.hint = hint;
        }
        self
    }

    /// Says what was probably meant at the place at fault, in place of anything said before.
    pub fn replaced_by(mut self, texts: impl IntoIterator<Item = impl Into<String>>) -> Problem {
        self.replacements = texts.into_iter().map(Into::into).collect();
        self
    }

    /// Makes the problem a warning.
    pub fn warning(mut self) -> Problem {
        self.severity = Severity::Warning;
        self
    }

    /// Makes the problem a warning that the text does not mean what it seems to. A file loads with
    /// such a warning, but a newly typed rule is not taken.
    pub fn misreading(mut self) -> Problem {
        self.is_misreading = true;
        self.warning()
    }

    /// Makes the problem a note.
    pub fn note(mut self) -> Problem {
        self.severity = Severity::Note;
        self
    }

    /// Attaches a game that shows the problem.
    pub fn with_replay(mut self, replay: Replay) -> Problem {
        self.replay = Some(Box::new(replay));
        self
    }

    /// Whether the problem is an error, and not just a warning or a note.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
