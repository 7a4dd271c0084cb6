//! Draws an error with the lines of source that it points at.

use std::fmt::Display;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents,
    SourceCode, SourceSpan, SpanContents,
};

use super::Error;
use crate::model::{FileId, Problem, Replay, Severity, Sources, limits, printable};

/// Longer lines of a message are hard to read, however wide the window is.
const WIDEST_REPORT: usize = 100;

/// miette knows one source, so each file is given a stretch of offsets this long.
const STRETCH: usize = 4 * limits::FILE_BYTES;

impl Error {
    /// Every problem, with its source marked and its hint, as plain text.
    pub fn report(&self) -> String {
        self.draw(GraphicalTheme::unicode_nocolor(), WIDEST_REPORT)
    }

    /// Every problem as [`Error::report`] gives it, but in colour and fitted to a width.
    pub fn report_in_colour(&self, width: usize) -> String {
        self.draw(GraphicalTheme::unicode(), width.min(WIDEST_REPORT))
    }

    fn draw(&self, theme: GraphicalTheme, width: usize) -> String {
        let handler = GraphicalReportHandler::new_themed(theme)
            .with_width(width)
            .with_links(false)
            .with_break_words(false);

        let mut text = String::new();
        for problem in self.problems() {
            if !text.is_empty() {
                text.push('\n');
            }
            let sources = self.sources();
            let marked = MarkedProblem { problem, sources };
            if handler.render_report(&mut text, &marked).is_err() {
                text += &format!("{marked}\n");
            }
            // This stays on one line, so that it can be copied.
            if let Some(replay) = &problem.replay {
                text += &printable(&format!("  see it: {}\n", how_to_see(replay)));
            }
        }
        text
    }
}

fn how_to_see(replay: &Replay) -> String {
    if let Some(command) = &replay.command {
        return command.clone();
    }
    if replay.moves.is_empty() {
        return format!("with seed {}, at the start", replay.seed);
    }
    format!("with seed {}, {}", replay.seed, replay.moves.join("; "))
}

/// One problem, with the files that it points into.
#[derive(Debug, thiserror::Error)]
#[error("{}", problem.message)]
struct MarkedProblem<'e> {
    problem: &'e Problem,
    sources: &'e Sources,
}

impl miette::Diagnostic for MarkedProblem<'_> {
    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.problem.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
            Severity::Note => miette::Severity::Advice,
        })
    }

    fn help<'a>(&'a self) -> Option<Box<dyn Display + 'a>> {
        Some(Box::new(self.problem.hint.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let mut labels = Vec::new();
        for (span, label) in &self.problem.marks {
            let first_line = self.sources.text(*span).lines().next().unwrap_or_default();
            let in_file = self.sources.get(span.file).clean_offset(span.start);
            let start = span.file.index() * STRETCH + in_file;
            let place = (start, first_line.len());
            if labels.is_empty() {
                labels.push(LabeledSpan::new_primary_with_span(label.clone(), place));
            } else {
                labels.push(LabeledSpan::new_with_span(label.clone(), place));
            }
        }
        Some(Box::new(labels.into_iter()))
    }
}

impl SourceCode for MarkedProblem<'_> {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        lines_before: usize,
        lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let file = span.offset() / STRETCH;
        let source = self.sources.get(FileId::new(file));
        let in_file = (span.offset() % STRETCH, span.len()).into();
        let text = source.clean_text();
        let mut found = text.read_span(&in_file, lines_before, lines_after)?;
        // A file that is no rule file can be one line that would fill the window many times over.
        let mut lines = found.data().split(|&byte| byte == b'\n');
        if lines.any(|line| line.len() > limits::LINE_CHARACTERS) {
            found = text.read_span(&in_file, 0, 0)?;
        }

        // miette counts a column in bytes, but editors and `SourcePlace` count it in characters.
        let start = found.span().offset();
        let before = text.get(start.saturating_sub(found.column())..start);
        let column = before.unwrap_or_default().chars().count();

        let place = (file * STRETCH + start, found.span().len());
        Ok(Box::new(MietteSpanContents::new_named(
            source.name.clone(),
            found.data(),
            place.into(),
            found.line(),
            column,
            found.line_count(),
        )))
    }
}
