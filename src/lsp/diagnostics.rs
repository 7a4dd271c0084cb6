//! Tells the editor what is wrong: what the compiler says at each edit, and the validator at each save.

use std::thread;

use houserules::editor::Finding;
use houserules::{Cancel, Severity, limits};
use lsp_types::notification::PublishDiagnostics;
use lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, PublishDiagnosticsParams, Range,
    Uri,
};

use super::positions::Positions;
use super::server::Server;

const SOURCE: &str = "houserules";

/// What the validator has found in a document.
pub struct Verdict {
    path: String,
    findings: Vec<Finding>,
    /// It is cancelled if the document has changed since.
    cancel: Cancel,
}

impl Server {
    /// Publishes the diagnostics of one document that needs it, and says whether there was one.
    pub fn publish_one(&mut self) -> bool {
        let documents = &self.workspace.documents;
        let mut paths = self.workspace.last_edited.iter().chain(documents.keys());
        let needs_it = |path: &&String| documents.get(*path).is_some_and(|it| it.needs_publishing);
        let Some(path) = paths.find(needs_it).cloned() else {
            return false;
        };
        self.publish(&path);
        true
    }

    pub fn publish(&mut self, path: &str) {
        let analysis = self.workspace.analysis(path);
        let Some(document) = self.workspace.documents.get_mut(path) else {
            return;
        };
        document.needs_publishing = false;
        let document = &self.workspace.documents[path];

        let mut diagnostics = Vec::new();
        if let Some(analysis) = analysis {
            let mut findings = analysis.findings();
            for finding in &document.later_findings {
                if !findings.contains(finding) {
                    findings.push(finding.clone());
                }
            }
            let positions = Positions::of(analysis.text());
            diagnostics.extend(
                findings
                    .iter()
                    .map(|finding| self.diagnostic(finding, &positions)),
            );
        } else if document.text.len() > limits::FILE_BYTES {
            let message = format!(
                "this is over the limit of {} MiB for a rule file",
                limits::FILE_BYTES >> 20
            );
            let severity = Some(DiagnosticSeverity::ERROR);
            diagnostics.push(Diagnostic {
                severity,
                ..Diagnostic::new_simple(Range::default(), message)
            });
        }
        let parameters = PublishDiagnosticsParams::new(
            document.uri.clone(),
            diagnostics,
            Some(document.version),
        );
        self.notify::<PublishDiagnostics>(parameters);
    }

    pub fn clear_diagnostics(&self, uri: Uri) {
        self.notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(uri, Vec::new(), None));
    }

    pub fn diagnostic(&self, finding: &Finding, positions: &Positions) -> Diagnostic {
        let related = finding.related.iter().filter_map(|(place, why)| {
            Some(DiagnosticRelatedInformation {
                location: self.workspace.location(place)?,
                message: why.clone(),
            })
        });
        Diagnostic {
            range: positions.range(finding.range.clone()),
            severity: Some(match finding.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
                _ => DiagnosticSeverity::INFORMATION,
            }),
            source: Some(SOURCE.into()),
            message: finding.message.clone(),
            related_information: Some(related.collect())
                .filter(|related: &Vec<_>| !related.is_empty()),
            ..Diagnostic::default()
        }
    }

    /// Has another thread validate a document, until it is edited or saved again.
    pub fn start_validating(&mut self, path: &str) {
        // The files that it uses may have been changed by another program.
        self.workspace.expire(path);
        let Some(analysis) = self.workspace.analysis(path) else {
            return;
        };
        let Some(document) = self
            .workspace
            .documents
            .get_mut(path)
            .filter(|it| !it.is_bundled)
        else {
            return;
        };
        let cancel = Cancel::default();
        document.validation = cancel.clone();

        let verdicts = self.verdicts.clone();
        let path = path.to_string();
        thread::spawn(move || {
            let findings = analysis.validator_findings(&cancel);
            // The server may have ended meanwhile.
            verdicts
                .send(Verdict {
                    path,
                    findings,
                    cancel,
                })
                .ok();
        });
    }

    pub fn take_verdict(&mut self, verdict: Verdict) {
        if !verdict.cancel.is_cancelled()
            && let Some(document) = self.workspace.documents.get_mut(&verdict.path)
        {
            document.later_findings.extend(verdict.findings);
            document.needs_publishing = true;
        }
    }
}
