//! What is wrong with a file, as an editor marks it.

use std::ops::Range;
use std::sync::Arc;

use super::{Analysis, FilePlace};
use crate::analysis::{Correction, corrections, validate};
use crate::game::Setup;
use crate::link::{Files, RuleFile};
use crate::model::{Cancel, FileId, Problem, Severity, Sources, Span, counted, printable};
use crate::syntax::DeclarationKind;

/// A file with more than so many findings has the rest shown once those have been mended.
const MOST_FINDINGS: usize = 100;
/// A longer game is not written out in a finding.
const MOST_MOVES_SHOWN: usize = 24;

/// An error, a warning or a note, with its place in the file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong, and on further lines, what to type and how to see it.
    pub message: String,
    /// Where it is. An error in a file that this one uses stands on the `use`.
    pub range: Range<usize>,
    /// What may have been meant in that range.
    pub replacements: Vec<String>,
    /// The other places that it concerns, each with why.
    pub related: Vec<(FilePlace, String)>,
}

impl Analysis {
    /// What the compiler has to say. It takes a few milliseconds.
    pub fn findings(&self) -> Vec<Finding> {
        self.findings_of(&self.checked().problems, &self.set.sources)
    }

    /// What the validator has to say, which may take seconds. It is nothing if the rules do not
    /// compile, or once it is cancelled.
    pub fn validator_findings(&self, cancel: &Cancel) -> Vec<Finding> {
        let Some(game) = &self.checked().game else {
            return Vec::new();
        };
        match validate(game, cancel) {
            Ok(validation) => self.findings_of(&validation.problems, &validation.sources),
            Err(_) if cancel.is_cancelled() => Vec::new(),
            Err(error) => self.findings_of(error.problems(), error.sources()),
        }
    }

    /// For each declaration with a slip in it, the whole of what was probably meant.
    pub fn corrections(&self) -> Vec<Correction> {
        let found = corrections(
            &Setup::new(self.path()),
            SharedFiles(self.recipe.files.clone()),
            &Cancel::default(),
        );
        found.unwrap_or_default()
    }

    /// `sources` may number the files otherwise than this analysis does.
    pub(super) fn findings_of(&self, problems: &[Problem], sources: &Sources) -> Vec<Finding> {
        let findings = problems
            .iter()
            .filter_map(|problem| self.finding(problem, sources));
        findings.take(MOST_FINDINGS).collect()
    }

    fn finding(&self, problem: &Problem, sources: &Sources) -> Option<Finding> {
        let mut marks = Vec::new();
        for (span, label) in &problem.marks {
            if let Some(file) = self.own_id(sources, span.file) {
                marks.push((Span { file, ..*span }, label.clone()));
            }
        }
        let mut message = message_of(problem);

        let own_mark = marks.iter().position(|(span, _)| span.file == self.file);
        let mut replacements = Vec::new();
        if own_mark == Some(0) {
            replacements.clone_from(&problem.replacements);
        }
        let range = match own_mark {
            Some(own) => marks.remove(own).0.range(),
            None if !problem.is_error() && !marks.is_empty() => return None,
            None => {
                let culprit = marks.first().map(|&(span, _)| span);
                if let Some(span) = culprit {
                    message = format!("in {}: {message}", self.set.sources.place(span));
                }
                self.line_leading_to(culprit.map(|span| span.file))
            }
        };
        let related = marks
            .into_iter()
            .map(|(span, label)| (self.place(span), label.unwrap_or("here".into())));
        Some(Finding {
            severity: problem.severity,
            message,
            range,
            replacements,
            related: related.collect(),
        })
    }

    fn own_id(&self, sources: &Sources, file: FileId) -> Option<FileId> {
        let wanted = sources.get(file);
        let own = &self.set.sources;
        let mut files = [self.file].into_iter().chain(own.files());
        files.find(|&file| {
            own.get(file).name == wanted.name && wanted.text.starts_with(&own.get(file).text)
        })
    }

    /// The `use` by which this file comes to another, or else its first declaration.
    fn line_leading_to(&self, other: Option<FileId>) -> Range<usize> {
        let declarations = self.declarations();
        let leading = declarations
            .iter()
            .find(|declaration| match (&declaration.kind, other) {
                (DeclarationKind::Use(name) | DeclarationKind::PartOf(name), Some(other)) => self
                    .file_named(&name.text)
                    .is_some_and(|used| self.set.depends_on(used, other)),
                _ => false,
            });
        let line = leading.or(declarations.first());
        line.map_or(0..0, |declaration| declaration.span.range())
    }
}

fn message_of(problem: &Problem) -> String {
    let mut message = problem.message.clone();
    if let Some(hint) = &problem.hint {
        message += &format!("\nhelp: {hint}");
    }
    if let Some(replay) = &problem.replay {
        let moves = match replay.moves.len() {
            0 => "at the start".into(),
            1..=MOST_MOVES_SHOWN => format!("after {}", replay.moves.join("; ")),
            count => format!("after {}", counted(count, "move")),
        };
        message += &format!("\nseen: with seed {}, {moves}", replay.seed);
    }
    printable(&message)
}

/// Files that something else has a share in.
struct SharedFiles(Arc<dyn Files>);

impl Files for SharedFiles {
    fn find(&self, name: &str, from: Option<&str>) -> Result<Option<RuleFile>, String> {
        self.0.find(name, from)
    }
}
