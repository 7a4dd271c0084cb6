//! What a program that plays is told after each line.

use houserules::view::LogEntry;
use houserules::words::{Detail, Storyteller};
use houserules::{Error, OfferedRule, Table, View, Viewer};
use serde::Serialize;

use super::{JsonDiagnostic, json_diagnostics};

#[derive(Serialize)]
pub struct JsonAnswer {
    ok: bool,
    #[serde(flatten)]
    failure: Option<JsonFailure>,
    #[serde(flatten)]
    view: View,
    /// Whether the seat on turn must add a rule.
    wants_rule: bool,
    /// What has just happened, in the names of the rules.
    events: Vec<String>,
    /// The same, as people are told it.
    story: Vec<String>,
    /// What a rule that was not added may have meant.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    corrections: Vec<JsonRule>,
    /// The rule that the other people are asked to accept or reject.
    #[serde(skip_serializing_if = "Option::is_none")]
    vote: Option<JsonVote>,
    /// What a command has to say.
    #[serde(skip_serializing_if = "String::is_empty")]
    output: String,
}

#[derive(Serialize)]
struct JsonRule {
    code: String,
    reading: String,
    warnings: Vec<JsonDiagnostic>,
}

#[derive(Serialize)]
struct JsonVote {
    #[serde(flatten)]
    rule: JsonRule,
    undecided: Vec<String>,
}

#[derive(Serialize)]
struct JsonFailure {
    error: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
    /// Each problem, where a rule was at fault.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    diagnostics: Vec<JsonDiagnostic>,
}

impl JsonAnswer {
    /// The table as a viewer knows it, with their news, and with what came of their line.
    pub fn new(
        table: &mut Table,
        viewer: Viewer,
        news: &[LogEntry],
        reply: Result<String, Error>,
    ) -> Result<JsonAnswer, Error> {
        let view = table.view(viewer)?;
        let narrator = table.game().narrator();
        let storyteller = Storyteller::new(&table.narrator(), &view);
        let mut events = Vec::new();
        let mut story = Vec::new();
        for entry in news {
            events.extend(narrator.transcript(entry, Detail::Table));
            story.extend(storyteller.tell(entry));
        }
        let vote = table.rule_vote().map(|vote| JsonVote {
            undecided: Vec::from_iter(vote.undecided.iter().map(|&it| narrator.seat(it).into())),
            rule: JsonRule::from(vote.rule),
        });
        let offers = table.offered_rules(viewer).into_iter();
        Ok(JsonAnswer {
            corrections: offers.map(JsonRule::from).collect(),
            vote,
            ok: reply.is_ok(),
            failure: reply.as_ref().err().map(JsonFailure::new),
            view: View::from(&view),
            wants_rule: table.game().wants_rule(),
            events,
            story,
            output: reply.unwrap_or_default(),
        })
    }
}

impl From<OfferedRule> for JsonRule {
    fn from(rule: OfferedRule) -> JsonRule {
        let readings = rule.readings.into_iter().map(|reading| reading.text);
        JsonRule {
            code: rule.code,
            reading: Vec::from_iter(readings).join(" "),
            warnings: rule.warnings.iter().flat_map(json_diagnostics).collect(),
        }
    }
}

impl JsonFailure {
    fn new(error: &Error) -> JsonFailure {
        let mut failure = JsonFailure {
            error: error.to_string(),
            rule: error.rule().map(String::from),
            hint: error.hint().map(String::from),
            diagnostics: Vec::new(),
        };
        let first = error.diagnostics().into_iter().next();
        if first.is_some_and(|first| !first.places.is_empty()) {
            failure.error = error.report().trim().into();
            failure.diagnostics = json_diagnostics(error);
        }
        failure
    }
}
