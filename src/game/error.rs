//! Errors as users see them.

use miette::{
    Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError,
    MietteSpanContents, SourceCode, SourceSpan, SpanContents,
};

use crate::model::{FileId, Problem, Replay, Severity, Sources, limits, printable};

/// Faulty rules, a refused move, or an unreadable save. It may hold several problems.
///
/// Its `Display` is the first one's message, and [`Error::report`] is all of them with their
/// source.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.first().message)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    /// At least one.
    marked: Vec<Marked>,
    rule: Option<String>,
    punished: bool,
    unreadable: bool,
}

/// One problem, with the files that it points into.
#[derive(Debug, thiserror::Error)]
#[error("{}", problem.message)]
struct Marked {
    problem: Problem,
    sources: Sources,
}

const MOST_SHOWN: usize = 20;
const REPORT_WIDTH: usize = 100;

impl From<Problem> for Error {
    fn from(problem: Problem) -> Error {
        Error::new(vec![problem], &Sources::default())
    }
}

impl Error {
    pub(crate) fn new(mut problems: Vec<Problem>, sources: &Sources) -> Error {
        if problems.len() > MOST_SHOWN + 1 || problems.is_empty() {
            let more = problems.drain(MOST_SHOWN.min(problems.len())..).count();
            problems.push(Problem::new(format!("and {more} more")).note());
        }
        let marked = |problem: Problem| Marked {
            problem: Problem {
                message: printable(&problem.message),
                hint: problem.hint.as_deref().map(printable),
                ..problem
            },
            sources: sources.clone(),
        };
        Error(Box::new(Details {
            marked: problems.into_iter().map(marked).collect(),
            rule: None,
            punished: false,
            unreadable: false,
        }))
    }

    pub(crate) fn by_rule(mut self, rule: Option<String>) -> Error {
        self.0.rule = rule;
        self
    }

    pub(crate) fn punished(mut self) -> Error {
        self.0.punished = true;
        self
    }

    pub(crate) fn unreadable(mut self) -> Error {
        self.0.unreadable = true;
        self
    }

    /// Whether the text was no move of this game at all.
    pub(crate) fn is_unreadable(&self) -> bool {
        self.0.unreadable
    }

    /// Says where it happened, before its own message.
    pub(crate) fn within(mut self, context: &str) -> Error {
        let message = &mut self.0.marked[0].problem.message;
        *message = format!("{}: {message}", printable(context));
        self
    }

    /// Gives each game that it tells of the command that plays it.
    pub(crate) fn with_command(mut self, command: impl Fn(&Replay) -> String) -> Error {
        for replay in self
            .0
            .marked
            .iter_mut()
            .filter_map(|marked| marked.problem.replay.as_mut())
        {
            replay.command = Some(command(replay));
        }
        self
    }

    pub(crate) fn first(&self) -> &Problem {
        &self.0.marked[0].problem
    }

    pub(crate) fn problems(&self) -> impl Iterator<Item = (&Problem, &Sources)> {
        self.0
            .marked
            .iter()
            .map(|marked| (&marked.problem, &marked.sources))
    }

    /// The first message, then its file and line in brackets.
    pub(crate) fn with_place(&self) -> String {
        let Marked { problem, sources } = &self.0.marked[0];
        match problem.marks.first() {
            Some(&(span, _)) => format!("{} ({})", problem.message, sources.place(span)),
            None => problem.message.clone(),
        }
    }

    /// The rule that forbade a move, if one did.
    pub fn rule(&self) -> Option<&str> {
        self.0.rule.as_deref()
    }

    /// Whether the game punished the attempt, which is then part of the game.
    pub fn was_punished(&self) -> bool {
        self.0.punished
    }

    /// Every problem, with its source marked and its hint, as plain text.
    pub fn report(&self) -> String {
        self.drawn(false, REPORT_WIDTH)
    }

    pub(crate) fn drawn(&self, colour: bool, width: usize) -> String {
        let theme = if colour {
            GraphicalTheme::unicode()
        } else {
            GraphicalTheme::unicode_nocolor()
        };
        let handler = GraphicalReportHandler::new_themed(theme)
            .with_width(width.min(REPORT_WIDTH))
            .with_links(false)
            .with_break_words(false);
        let mut text = String::new();
        for marked in &self.0.marked {
            text.extend((!text.is_empty()).then_some('\n'));
            if handler.render_report(&mut text, marked).is_err() {
                text += &format!("{marked}\n");
            }
            // On one line, so that it can be copied.
            text.extend(marked.problem.replay.iter().map(|replay| {
                let moves = if replay.moves.is_empty() {
                    "at the start".into()
                } else {
                    replay.moves.join("; ")
                };
                printable(&format!(
                    "  see it: {}\n",
                    replay
                        .command
                        .clone()
                        .unwrap_or(format!("with seed {}, {moves}", replay.seed))
                ))
            }));
        }
        text
    }
}

/// miette knows one source, so each file is given a stretch of offsets this long.
const STRETCH: usize = 4 * limits::FILE_BYTES;

impl Diagnostic for Marked {
    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.problem.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
            Severity::Note => miette::Severity::Advice,
        })
    }

    fn help<'a>(&'a self) -> Option<Box<dyn std::fmt::Display + 'a>> {
        Some(Box::new(self.problem.hint.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.problem.marks.iter().enumerate().map(
            |(at, (span, label))| {
                let first_line = self.sources.text(*span).lines().next().unwrap_or_default();
                let place = (
                    span.file.index() * STRETCH + span.start as usize,
                    first_line.len(),
                );
                if at == 0 {
                    LabeledSpan::new_primary_with_span(label.clone(), place)
                } else {
                    LabeledSpan::new_with_span(label.clone(), place)
                }
            },
        )))
    }
}

impl SourceCode for Marked {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        before: usize,
        after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let (file, offset) = (span.offset() / STRETCH, span.offset() % STRETCH);
        let source = self.sources.get(FileId::new(file));
        let found = source
            .text
            .read_span(&(offset, span.len()).into(), before, after)?;
        let place = (file * STRETCH + found.span().offset(), found.span().len());
        Ok(Box::new(MietteSpanContents::new_named(
            source.name.clone(),
            found.data(),
            place.into(),
            found.line(),
            found.column(),
            found.line_count(),
        )))
    }
}
