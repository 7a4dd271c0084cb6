//! `play --json`: a line of JSON for each line read.

use houserules::words::Detail;
use houserules::{Error, View};
use serde::Serialize;

use super::lines::{Line, Lines};
use super::replies::Reply;
use super::session::Session;
use crate::cli::arguments::Play;
use crate::cli::output::{Done, Failure, say_json};
use crate::cli::render::{JsonDiagnostic, json_diagnostics};

#[derive(Serialize)]
struct JsonAnswer<'a> {
    ok: bool,
    #[serde(flatten)]
    failure: Option<JsonFailure<'a>>,
    #[serde(flatten)]
    view: View,
    /// What has just happened.
    events: Vec<String>,
    /// What a command has to say.
    #[serde(skip_serializing_if = "str::is_empty")]
    output: &'a str,
}

#[derive(Serialize)]
struct JsonFailure<'a> {
    error: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'a str>,
    /// Each problem, where a rule was at fault.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    diagnostics: Vec<JsonDiagnostic>,
}

pub fn play_json(play: &Play) -> Done {
    let mut session = Session::start(play)?;
    let mut lines = Lines::piped();
    answer(&mut session, Ok(String::new()))?;
    loop {
        let line = match lines.read("") {
            Ok(Line::Text(line)) => line,
            Ok(Line::End | Line::Cancelled) => return Ok(()),
            Err(Failure::Game(error)) => {
                answer(&mut session, Err(error))?;
                continue;
            }
            Err(failure) => return Err(failure),
        };
        let reply = match session.submit(&line) {
            Ok(Reply::Quit) => return answer(&mut session, Ok(String::new())),
            Ok(Reply::Text(text) | Reply::Code(text) | Reply::Changed(text)) => Ok(text),
            Err(error) => Err(error),
        };
        answer(&mut session, reply)?;
    }
}

fn answer(session: &mut Session, reply: Result<String, Error>) -> Done {
    let view = session.table.view(session.viewer())?;
    let narrator = session.table.game().narrator();
    let mut events = Vec::new();
    for entry in session.news()? {
        events.extend(narrator.story(&entry, Detail::Table));
    }
    let answer = JsonAnswer {
        ok: reply.is_ok(),
        failure: reply.as_ref().err().map(failure),
        view: View::from(&view),
        events,
        output: reply.as_deref().unwrap_or_default(),
    };
    say_json(&answer)
}

fn failure(error: &Error) -> JsonFailure<'_> {
    let mut failure = JsonFailure {
        error: error.to_string(),
        rule: error.rule(),
        hint: error.hint(),
        diagnostics: Vec::new(),
    };
    let first = error.diagnostics().into_iter().next();
    if first.is_some_and(|first| !first.places.is_empty()) {
        failure.error = error.report().trim().into();
        failure.diagnostics = json_diagnostics(error);
    }
    failure
}
