//! `play --json`: a line of JSON for each line read.

use houserules::words::{Detail, Storyteller};
use houserules::{Error, JobOutcome, NextStep, View};
use serde::Serialize;

use super::bots::unfinished;
use super::lines::{Line, Lines};
use super::replies::Reply;
use super::session::{Client, Session};
use crate::cli::arguments::Play;
use crate::cli::output::{Done, Failure, complain, say_json};
use crate::cli::render::{JsonDiagnostic, json_diagnostics};

#[derive(Serialize)]
struct JsonAnswer<'a> {
    ok: bool,
    #[serde(flatten)]
    failure: Option<JsonFailure<'a>>,
    #[serde(flatten)]
    view: View,
    /// Whether the seat on turn must add a rule.
    wants_rule: bool,
    /// What has just happened, in the names of the rules.
    events: Vec<String>,
    /// The same, as people are told it.
    story: Vec<String>,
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
    let mut session = Session::start(play, Client::Program)?;
    let mut lines = Lines::piped();
    let opening = let_bots_act(&mut session);
    answer(&mut session, opening)?;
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
            Ok(Reply::Text(text) | Reply::Code(text)) => Ok(text),
            Ok(Reply::Changed(text)) => let_bots_act(&mut session).map(|stopped| text + &stopped),
            Err(error) if session.has_played => let_bots_act(&mut session).and(Err(error)),
            Err(error) => Err(error),
        };
        answer(&mut session, reply)?;
    }
}

/// The bots wait for no aside, so that every answer stands at a decision of the program's. It gives
/// the reason if they stop before that.
fn let_bots_act(session: &mut Session) -> Result<String, Error> {
    loop {
        match session.table.what_next() {
            NextStep::Bot(job) => {
                if let JobOutcome::MovedAtRandom(fault) = session.run(job)? {
                    complain(&fault);
                }
            }
            NextStep::ChanceToSpeak => {}
            NextStep::Unfinished(moves) => return Ok(unfinished(moves)),
            _ => return Ok(String::new()),
        }
    }
}

fn answer(session: &mut Session, reply: Result<String, Error>) -> Done {
    let view = session.table.view(session.viewer())?;
    let narrator = session.table.game().narrator();
    let mut events = Vec::new();
    let mut story = Vec::new();
    let storyteller = Storyteller::new(&session.table.narrator(), &view);
    for entry in session.table.news(session.viewer())? {
        events.extend(narrator.transcript(&entry, Detail::Table));
        story.extend(storyteller.tell(&entry));
    }
    let answer = JsonAnswer {
        ok: reply.is_ok(),
        failure: reply.as_ref().err().map(failure),
        view: View::from(&view),
        wants_rule: session.table.game().wants_rule(),
        events,
        story,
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
