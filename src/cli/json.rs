//! `play --json`: a line of JSON for each line read.

use serde::Serialize;

use super::arguments::Play;
use super::commands::Reply;
use super::lines::{Line, Lines};
use super::output::{Done, say};
use super::session::Session;
use crate::game::{Error, View};

#[derive(Serialize)]
struct Answer<'a> {
    ok: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'a str>,
    /// What the validator has to say of a rule.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    diagnostics: Vec<serde_json::Value>,
    #[serde(flatten)]
    view: View,
    /// What has just happened.
    events: Vec<String>,
    /// What a command has to say.
    #[serde(skip_serializing_if = "str::is_empty")]
    output: &'a str,
}

pub fn play(play: &Play) -> Done {
    let (mut session, mut lines) = (Session::start(play)?, Lines::piped());
    answer(&mut session, Ok(String::new()))?;
    while let Line::Text(line) = lines.read("")? {
        let reply = match session.submit(&line) {
            Ok(Reply::Quit) => return answer(&mut session, Ok(String::new())),
            Ok(Reply::Text(text) | Reply::Code(text) | Reply::Changed(text)) => Ok(text),
            Err(error) => Err(error),
        };
        answer(&mut session, reply)?;
    }
    Ok(())
}

fn answer(session: &mut Session, reply: Result<String, Error>) -> Done {
    let error = reply.as_ref().err();
    let answer = Answer {
        ok: reply.is_ok(),
        error: error.map(|error| {
            if error.first().marks.is_empty() {
                error.to_string()
            } else {
                error.report().trim().into()
            }
        }),
        rule: error.and_then(Error::rule),
        hint: error.and_then(|error| error.first().hint.as_deref()),
        diagnostics: error
            .filter(|error| !error.first().marks.is_empty())
            .map_or(Vec::new(), super::checking::diagnostics),
        view: session.game.view_of(session.keyboard)?,
        events: session.news().into_iter().map(|(_, line)| line).collect(),
        output: reply.as_deref().unwrap_or_default(),
    };
    say(&serde_json::to_string(&answer).map_err(std::io::Error::other)?)
}
