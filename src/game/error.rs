//! Errors as users see them.

use miette::{
    Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError,
    MietteSpanContents, SourceCode, SourceSpan, SpanContents,
};

use super::Build;
use crate::model::{
    FileId, Problem, Replay, RuleId, Severity, Site, Sort, Sources, limits, listed, printable,
};
use crate::vm::{Fault, FaultKind};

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

impl Build {
    /// An error at run time, with the rule and the line that it comes from.
    pub fn fault(&self, fault: &Fault) -> Error {
        let components = &self.compiled.program.components;
        let (mut rules, running): (Vec<_>, _) =
            (Vec::new(), fault.sites.iter().filter_map(|site| site.rule));
        // What only led to a circle of calls is not part of it.
        let recurs = |&rule: &RuleId| {
            fault.kind != FaultKind::TooDeep
                || running.clone().filter(|&other| other == rule).count() > 4
        };
        let is_circle = running.clone().any(|rule| recurs(&rule));
        for rule in running.clone().filter(|rule| recurs(rule) || !is_circle) {
            rules.extend((!rules.contains(&rule)).then_some(rule));
        }
        rules.truncate(if fault.is_loop() { 8 } else { 1 });
        let names = listed(
            rules
                .iter()
                .map(|rule| format!("`{}`", components.rules[rule.index()].name)),
            "and",
        );
        let (what, hint) = match fault.kind {
            FaultKind::Endless => (
                format!(
                    "play never ends: it passed the limit of {} million instructions",
                    limits::INSTRUCTIONS / 1_000_000
                ),
                "a loop, or the turn, goes round for ever: add a condition that ends it",
            ),
            FaultKind::TooDeep => (
                format!(
                    "play never ends: it passed the limit of {} calls within each other",
                    limits::CALL_DEPTH
                ),
                "something sets itself off: add an `if` that stops it",
            ),
            FaultKind::TooManyMoves => (
                format!(
                    "there are too many moves to list within the limit of {} million instructions",
                    limits::INSTRUCTIONS / 1_000_000
                ),
                "pick fewer things in one action, and ask for the rest with `chooses`",
            ),
            FaultKind::Overflow => (
                format!("a number passed the limit of {}", i32::MAX),
                "keep it smaller, with `min` or `%`",
            ),
            FaultKind::DivisionByZero => {
                ("a number was divided by zero".into(), "test for zero first")
            }
            FaultKind::CellTaken(cell) => (
                format!(
                    "a piece was put on {}, which is not empty",
                    components.name(Sort::Cell, cell)
                ),
                "take or remove the piece there first",
            ),
            FaultKind::NoRoom => (
                format!(
                    "there is no room for another piece: the limit is {}",
                    components.piece_room
                ),
                "`remove` the pieces that are out of play",
            ),
            FaultKind::ListsTooLong => (
                format!(
                    "lists and texts passed the limit of {} entries",
                    limits::LIST_ENTRIES
                ),
                "keep only what is still needed",
            ),
            FaultKind::NotInDeck(card) => (
                format!(
                    "{} is stacked, but is not in the deck that is shuffled",
                    components.name(Sort::Card, card)
                ),
                "leave it out of the stack",
            ),
        };
        let message = match rules.len() {
            0 => what,
            1 => format!("in the rule {names}, {what}"),
            _ => format!("in the rules {names}, {what}"),
        };
        // The author's own line says more than one of std's.
        let is_std = |site: &&Site| {
            self.set
                .sources
                .get(site.span.file)
                .name
                .starts_with("std/")
        };
        let site = fault
            .sites
            .iter()
            .find(|site| !is_std(site))
            .or(fault.sites.first());
        self.error(Problem::at(site.map(|site| site.span), message).hint(hint))
    }
}
