//! Something wrong with a rule file, in its author's words.

use serde::Serialize;

use super::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    /// Worth knowing, and perhaps nothing to mend.
    Note,
}

/// A game that shows something.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Replay {
    pub seed: u64,
    pub moves: Vec<String>,
    /// Whether it starts from the position that the user set up, and how many of the additions it has.
    #[serde(skip)]
    pub is_as_set_up: bool,
    #[serde(skip)]
    pub additions: usize,
    /// The command line that plays it, where there is one.
    pub command: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub severity: Severity,
    pub message: String,
    /// The place at fault comes first.
    pub marks: Vec<(Span, Option<String>)>,
    /// What to type instead.
    pub hint: Option<String>,
    pub replay: Option<Box<Replay>>,
}

impl Problem {
    /// An error with no place in a file.
    pub fn new(message: impl Into<String>) -> Problem {
        Problem {
            severity: Severity::Error,
            message: message.into(),
            marks: Vec::new(),
            hint: None,
            replay: None,
        }
    }

    pub fn at(span: impl Into<Option<Span>>, message: impl Into<String>) -> Problem {
        Problem {
            marks: span.into().map(|span| (span, None)).into_iter().collect(),
            ..Problem::new(message)
        }
    }

    pub fn also(mut self, span: Span, label: impl Into<String>) -> Problem {
        self.marks.push((span, Some(label.into())));
        self
    }

    pub fn hint(self, hint: impl Into<String>) -> Problem {
        self.maybe_hint(Some(hint.into()))
    }

    pub fn maybe_hint(mut self, hint: Option<String>) -> Problem {
        self.hint = hint.or(self.hint);
        self
    }

    pub fn warning(mut self) -> Problem {
        self.severity = Severity::Warning;
        self
    }

    pub fn note(self) -> Problem {
        Problem {
            severity: Severity::Note,
            ..self
        }
    }

    pub fn replayed(self, replay: Replay) -> Problem {
        Problem {
            replay: Some(replay.into()),
            ..self
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
