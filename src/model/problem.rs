//! Something wrong with a rule file, in its author's words.

use super::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub severity: Severity,
    pub message: String,
    /// The place at fault comes first.
    pub marks: Vec<(Span, Option<String>)>,
    /// What to type instead.
    pub hint: Option<String>,
}

impl Problem {
    /// An error with no place in a file.
    pub fn new(message: impl Into<String>) -> Problem {
        Problem { severity: Severity::Error, message: message.into(), marks: Vec::new(), hint: None }
    }

    pub fn at(span: impl Into<Option<Span>>, message: impl Into<String>) -> Problem {
        Problem { marks: span.into().map(|span| (span, None)).into_iter().collect(), ..Problem::new(message) }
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

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
