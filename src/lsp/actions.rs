//! Offers corrections as quick fixes, and runs tests.

use std::collections::HashMap;
use std::ops::Range;

use houserules::analysis::Correction;
use houserules::editor::{Finding, NameKind, symbols};
use houserules::words::printable;
use lsp_types::notification::{LogMessage, ShowMessage};
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, CodeLens, CodeLensParams,
    Command, ExecuteCommandParams, LogMessageParams, MessageType, Position, ShowMessageParams,
    TextEdit, Uri, WorkspaceEdit,
};
use serde_json::{Value, json};
use similar::{ChangeTag, TextDiff};

use super::files::path_of;
use super::positions::Positions;
use super::server::{Answer, Server};

/// Its arguments are a document's URI, and a position within one of its tests.
pub const RUN_TEST: &str = "houserules.runTest";
/// A quick fix quotes at most so many characters of what it writes.
const QUOTED_CHARACTERS: usize = 80;

impl Server {
    pub fn code_actions(&mut self, asked: &CodeActionParams) -> Option<CodeActionResponse> {
        let uri = &asked.text_document.uri;
        let analysis = self.workspace.analysis_of(uri)?;
        let positions = Positions::of(analysis.text());
        let selected = positions.offsets(asked.range);
        let is_wanted = |kind: &CodeActionKind| {
            asked
                .context
                .only
                .as_ref()
                .is_none_or(|only| only.contains(kind))
        };

        let mut actions = Vec::new();
        if is_wanted(&CodeActionKind::QUICKFIX) {
            actions.extend(
                self.quick_fixes(uri, &selected)
                    .into_iter()
                    .flatten()
                    .map(Into::into),
            );
        }
        if is_wanted(&CodeActionKind::EMPTY) {
            for (range, command) in test_commands(uri, analysis.text()) {
                if overlaps(&range, &selected) {
                    actions.push(command.into());
                }
            }
        }
        Some(actions)
    }

    fn quick_fixes(&mut self, uri: &Uri, selected: &Range<usize>) -> Option<Vec<CodeAction>> {
        let analysis = self.workspace.analysis_of(uri)?;
        let document = self.workspace.documents.get_mut(&path_of(uri).0)?;
        let findings = [analysis.findings(), document.later_findings.clone()].concat();
        // Editors ask at each move of the cursor, and the search takes many compilations.
        if findings.is_empty() || document.is_bundled {
            return None;
        }
        let corrections = document
            .corrections
            .get_or_insert_with(|| analysis.corrections())
            .clone();

        let text = analysis.text();
        let positions = Positions::of(text);
        let mut fixes = Vec::new();
        for fix in fixes_at(selected, &corrections, &findings, text) {
            let mended = findings.iter().filter(|it| overlaps(&it.range, &fix.range));
            let diagnostics = mended.map(|finding| self.diagnostic(finding, &positions));
            let edit = TextEdit::new(positions.range(fix.range.clone()), fix.text.clone());
            fixes.push(CodeAction {
                title: format!(
                    "Change to: {}",
                    new_lines(&text[fix.range.clone()], &fix.text)
                ),
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(diagnostics.collect()),
                edit: Some(WorkspaceEdit::new(HashMap::from([(
                    uri.clone(),
                    vec![edit],
                )]))),
                ..CodeAction::default()
            });
        }
        if let [only] = &mut fixes[..] {
            only.is_preferred = Some(true);
        }
        Some(fixes)
    }

    pub fn code_lenses(&mut self, asked: &CodeLensParams) -> Option<Vec<CodeLens>> {
        let uri = &asked.text_document.uri;
        let text = &self.workspace.documents.get(&path_of(uri).0)?.text;
        let positions = Positions::of(text);
        let lenses = test_commands(uri, text)
            .into_iter()
            .map(|(range, command)| CodeLens {
                range: positions.range(range.start..range.start),
                command: Some(command),
                data: None,
            });
        Some(lenses.collect())
    }

    /// Runs a test. The user is told how it went, and a failure is marked until the next edit.
    pub fn execute(&mut self, asked: ExecuteCommandParams) -> Answer<Option<Value>> {
        if asked.command != RUN_TEST {
            return Err(format!("there is no command `{}`", asked.command));
        }
        let arguments = serde_json::from_value::<(Uri, Position)>(asked.arguments.into());
        let (uri, position) =
            arguments.map_err(|_| format!("`{RUN_TEST}` takes a URI and a position"))?;
        let analysis = self
            .workspace
            .analysis_of(&uri)
            .ok_or("that file is not open")?;
        let offset = Positions::of(analysis.text()).offset(position);
        let run = analysis
            .run_test(offset)
            .ok_or("there is no test here that can be run")?;

        let title = printable(&run.title);
        let (typ, message) = match run.failures.first() {
            None => (MessageType::INFO, format!("Passed: {title}")),
            Some(failure) => (
                MessageType::ERROR,
                format!("Failed: {title}: {}", failure.message),
            ),
        };
        self.notify::<LogMessage>(LogMessageParams {
            typ: MessageType::INFO,
            message: run.transcript.clone(),
        });
        self.notify::<ShowMessage>(ShowMessageParams { typ, message });

        let answer =
            json!({"test": run.title, "ok": run.failures.is_empty(), "transcript": run.transcript});
        if let Some(document) = self.workspace.documents.get_mut(analysis.path()) {
            document.later_findings.extend(run.failures);
            document.needs_publishing = !document.is_bundled;
        }
        Ok(Some(answer))
    }
}

/// A text to put in place of a stretch of the file.
#[derive(Clone)]
struct QuickFix {
    range: Range<usize>,
    text: String,
}

impl QuickFix {
    /// The file as it would be, but for its spaces.
    fn outcome(&self, file: &str) -> String {
        let parts = [
            &file[..self.range.start],
            &self.text,
            &file[self.range.end..],
        ];
        parts.concat().split_whitespace().collect()
    }
}

/// A correction rewrites a whole declaration, so the compiler's replacement of one word is offered
/// in its place if that comes to the same, or if there is no correction.
fn fixes_at(
    selected: &Range<usize>,
    corrections: &[Correction],
    findings: &[Finding],
    file: &str,
) -> Vec<QuickFix> {
    let fix = |range: &Range<usize>, text: &String| QuickFix {
        range: range.clone(),
        text: text.clone(),
    };
    let mut small = Vec::new();
    for finding in findings {
        small.extend(
            finding
                .replacements
                .iter()
                .map(|text| fix(&finding.range, text)),
        );
    }
    let mut fixes = Vec::new();
    for correction in corrections
        .iter()
        .filter(|it| overlaps(&it.range, selected))
    {
        for meaning in &correction.meanings {
            let whole = fix(&correction.range, meaning);
            let outcome = whole.outcome(file);
            let same = small.iter().find(|it| it.outcome(file) == outcome);
            fixes.push(same.cloned().unwrap_or(whole));
        }
    }
    if fixes.is_empty() {
        fixes.extend(small.into_iter().filter(|it| overlaps(&it.range, selected)));
    }
    fixes
}

/// The place of each test in a text, with the command that runs it.
fn test_commands(uri: &Uri, text: &str) -> Vec<(Range<usize>, Command)> {
    let positions = Positions::of(text);
    let tests = symbols(text)
        .into_iter()
        .filter(|symbol| symbol.kind == NameKind::Test);
    let commands = tests.map(|test| {
        let arguments = vec![json!(uri), json!(positions.position(test.range.start))];
        (
            test.range,
            Command::new("Run this test".into(), RUN_TEST.into(), Some(arguments)),
        )
    });
    commands.collect()
}

fn overlaps(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start <= other.end && other.start <= one.end
}

/// The lines that a correction writes, in brief.
fn new_lines(original: &str, meaning: &str) -> String {
    let diff = TextDiff::from_lines(original, meaning);
    let added = diff
        .iter_all_changes()
        .filter(|change| change.tag() == ChangeTag::Insert);
    let lines: Vec<&str> = added.map(|change| change.value().trim()).collect();
    let text = printable(&lines.join(" "));
    match text.char_indices().nth(QUOTED_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
