//! `play --json`: a line of JSON for each line read.

use houserules::{Error, JobOutcome, NextStep};

use super::bots::unfinished;
use super::lines::{Line, Lines};
use super::replies::Reply;
use super::session::{Client, Session};
use crate::cli::arguments::Play;
use crate::cli::output::{Done, Failure, complain, say_json};
use crate::json::JsonAnswer;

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
            Ok(Reply::Build) => {
                let error = Error::of_input("menus are for people");
                Err(error.with_hint("send the rule as one line"))
            }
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
    let viewer = session.viewer();
    let news = session.table.news(viewer)?;
    say_json(&JsonAnswer::new(&mut session.table, viewer, &news, reply)?)
}
