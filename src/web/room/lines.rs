//! Typed lines, from a program or from a page's box.

use houserules::view::{Choice, EntryKind, Legality, LogEntry};
use houserules::{
    Cancel, Error, ErrorKind, FinishedJob, Job, JobOutcome, LogMark, Seat, Table, Viewer,
};
use maud::Markup;
use serde::Serialize;

use super::{Room, RoomHandle};
use crate::json::JsonAnswer;
use crate::web::denial::Denial;
use crate::web::limits;
use crate::web::links::{Token, Version};

/// A program is told of no more entries than this since its own last.
const MOST_NEWS: usize = 200;

/// What has come of something that a seat has asked.
pub enum Outcome {
    Done,
    /// What a command has to say.
    Text(String),
    Hint(Option<Choice>),
    /// Why some taps on a page make no move.
    Explained(Markup),
}

/// How far something that a seat has asked has got.
pub enum Step {
    Finished(Outcome),
    Judge(Job),
    Hint(Job),
}

/// A seat's request, when it is ready to be answered.
pub struct Answerable {
    pub seat: Seat,
    /// Where the log ended before the request had any effect.
    pub mark: LogMark,
    pub outcome: Result<Outcome, Error>,
}

#[derive(Serialize)]
pub struct JsonState {
    #[serde(flatten)]
    answer: JsonAnswer,
    version: Version,
}

/// `GET LINK/state`. The news is all that has happened from the seat's own last input on, so that
/// asking twice gives the same.
pub fn program_state(room: &mut Room, token: &Token) -> Result<JsonState, Denial> {
    let viewer = room.viewer_of(token)?;
    let most = viewer.seat().map_or(1, |_| MOST_NEWS);
    let mut news = room.table.recent(viewer, most)?;
    if let Some(own) = news.iter().rposition(|entry| entry.seat() == viewer.seat()) {
        news.drain(..own);
    }
    room.json_state(viewer, &news, Ok(String::new()))
}

/// `POST LINK/line`.
pub async fn program_line(
    room: RoomHandle,
    token: Token,
    line: Result<String, Error>,
    version: Option<Version>,
) -> Result<JsonState, Denial> {
    let begin = move |room: &mut Room, seat| room.begin_line(seat, &line?, version);
    let answer = |room: &mut Room, request: Answerable| {
        let viewer = Viewer::Seat(request.seat);
        let news = room.table.game().log_since(request.mark, room.eyes(viewer));
        room.json_state(viewer, &news, request.outcome.map(Outcome::into_text))
    };
    match carry_out(room.clone(), token.clone(), begin, answer).await {
        Err(Denial::OnlyWatching) => room.ask(move |room| room.refuse_watcher(&token)).await?,
        answered => answered?,
    }
}

/// Does what a seat has asked, with any long work outside the room, and answers it. The answer is
/// made in the same visit as the change, and so shows the table just as that has left it.
pub async fn carry_out<T: Send + 'static>(
    room: RoomHandle,
    token: Token,
    begin: impl FnOnce(&mut Room, Seat) -> Result<Step, Error> + Send + 'static,
    answer: impl FnOnce(&mut Room, Answerable) -> T + Clone + Send + 'static,
) -> Result<T, Denial> {
    // As a task of its own, it ends its work even if whoever asked has gone.
    let task = tokio::spawn(async move {
        let link = token.clone();
        let answer_at_once = answer.clone();
        let begun = room.ask(move |room| room.begin_request(&link, begin, answer_at_once));
        let workers = &room.services().workers;
        let finished = match begun.await?? {
            Begun::Answered(answer) => return Ok(answer),
            Begun::Judge(job) => workers.judge(job).await,
            Begun::Hint(job) => workers.think(job, &Cancel::default()).await,
        };
        room.enter(move |room| room.end_request(&token, finished, answer))
            .await?
    });
    task.await.map_err(|_| Denial::Busy)?
}

enum Begun<T> {
    Answered(T),
    Judge(Job),
    Hint(Job),
}

impl Outcome {
    fn into_text(self) -> String {
        match self {
            Outcome::Done | Outcome::Explained(_) => String::new(),
            Outcome::Text(text) => text,
            Outcome::Hint(Some(choice)) => format!("A bot would choose: {}", choice.text),
            Outcome::Hint(None) => "There is no move to make.".into(),
        }
    }
}

impl Room {
    fn player_of(&self, token: &Token) -> Result<Seat, Denial> {
        self.viewer_of(token)?.seat().ok_or(Denial::OnlyWatching)
    }

    fn begin_request<T>(
        &mut self,
        token: &Token,
        begin: impl FnOnce(&mut Room, Seat) -> Result<Step, Error>,
        answer: impl FnOnce(&mut Room, Answerable) -> T,
    ) -> Result<Begun<T>, Denial> {
        let seat = self.player_of(token)?;
        self.admit_line(seat)?;
        let mark = self.table.game().log_mark();
        let outcome = match begin(self, seat) {
            Ok(Step::Finished(outcome)) => Ok(outcome),
            Ok(_) if self.is_working => Err(still_working()),
            Ok(Step::Judge(job)) => return Ok(self.set_working(Begun::Judge(job))),
            Ok(Step::Hint(job)) => return Ok(self.set_working(Begun::Hint(job))),
            Err(error) => Err(error),
        };
        self.check_is_sound()?;
        Ok(Begun::Answered(answer(
            self,
            Answerable {
                seat,
                mark,
                outcome,
            },
        )))
    }

    fn set_working<T>(&mut self, begun: Begun<T>) -> Begun<T> {
        self.is_working = true;
        begun
    }

    fn end_request<T>(
        &mut self,
        token: &Token,
        finished: Result<FinishedJob, Denial>,
        answer: impl FnOnce(&mut Room, Answerable) -> T,
    ) -> Result<T, Denial> {
        self.is_working = false;
        self.bots.wake();
        self.check_is_sound()?;
        let seat = self.player_of(token)?;
        let mark = self.table.game().log_mark();
        let finished = finished?;

        let outcome = self.add_rules(seat, |table| table.finish(finished));
        let outcome = outcome.map_err(with_job_hint).map(|outcome| match outcome {
            JobOutcome::Hint(choice) => Outcome::Hint(choice),
            _ => Outcome::Done,
        });
        self.check_is_sound()?;
        Ok(answer(
            self,
            Answerable {
                seat,
                mark,
                outcome,
            },
        ))
    }

    /// Plays a line's moves, or gives the work that it calls for. `version` is the one that its
    /// sender had seen, if they have said.
    pub(super) fn begin_line(
        &mut self,
        seat: Seat,
        line: &str,
        version: Option<Version>,
    ) -> Result<Step, Error> {
        let by = Viewer::Seat(seat);
        let line = line.trim();
        if line.starts_with(':') && !self.table.is_listed(by, line) {
            return self.run_command(seat, line);
        }
        if let Some(version) = version
            && version != self.version(by)
        {
            let choice = match self.table.why(by, line) {
                Ok(Legality::Legal(choice)) => Some(choice),
                _ => None,
            };
            self.check_fresh(seat, version, choice.as_ref())?;
        }
        self.check_words_in_play(seat, line)?;
        if self.table.is_declaration(line) || self.table.game().wants_rule() {
            self.check_room_for_rule()?;
        }

        if line.eq_ignore_ascii_case("accept") && self.table.held_rule(by).is_some() {
            self.add_rules(seat, |table| table.accept_rule(by))?;
            return Ok(Step::Finished(Outcome::Done));
        }
        if self.table.held_rule(by).is_some() {
            // Sending the same rule again accepts it.
            let job = self.add_rules(seat, |table| table.submit(by, line))?;
            return Ok(job.map_or(Step::Finished(Outcome::Done), Step::Judge));
        }
        let job = self.play(Some(seat), |table| table.submit(by, line))?;
        Ok(job.map_or(Step::Finished(Outcome::Done), Step::Judge))
    }

    /// Refuses what was chosen on an earlier version, where that matters. Talk does not spoil a
    /// move, and nothing spoils an aside that the rules still advise, such as a call that is owed.
    pub(super) fn check_fresh(
        &mut self,
        seat: Seat,
        seen: Version,
        choice: Option<&Choice>,
    ) -> Result<(), Error> {
        let now = self.version(Viewer::Seat(seat));
        let position_stands = self.seats[seat.index()].position_since <= seen && seen <= now;
        let is_fresh = match choice {
            _ if seen == now => true,
            Some(choice) if self.is_aside(choice) => self.table.is_advisable(choice),
            _ => position_stands,
        };
        if is_fresh {
            return Ok(());
        }
        let error = Error::of_input("the table changed before that arrived, so it was not done");
        Err(error.with_hint("look again, and repeat it if you still want to"))
    }

    pub(super) fn is_aside(&self, choice: &Choice) -> bool {
        let action = choice
            .action
            .as_ref()
            .and_then(|name| self.outline.action(name));
        action.is_some_and(|action| action.is_aside)
    }

    /// Repealing a rule makes no room, since the match still carries its text.
    fn check_room_for_rule(&self) -> Result<(), Error> {
        let log = self.table.log(Viewer::Watcher)?;
        let changes = log
            .iter()
            .filter(|entry| matches!(entry.kind, EntryKind::RuleChange(_)));
        if changes.count() >= limits::ADDED_RULES {
            return Err(too_many_rules());
        }
        Ok(())
    }

    /// Does something that may add rules. One line can hold many, and only compiling counts them.
    fn add_rules<T>(
        &mut self,
        seat: Seat,
        work: impl FnOnce(&mut Table) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let known_count = self.outline.rules.len();
        self.play(Some(seat), |table| {
            let outcome = work(table)?;
            let rules = table.game().rules();
            let added = rules.iter().filter(|rule| rule.round.is_some()).count();
            if rules.len() > known_count && added > limits::ADDED_RULES {
                table.undo(Viewer::Seat(seat))?;
                return Err(too_many_rules());
            }
            Ok(outcome)
        })
    }

    fn refuse_watcher(&mut self, token: &Token) -> Result<JsonState, Denial> {
        let viewer = self.viewer_of(token)?;
        self.json_state(viewer, &[], Err(Denial::OnlyWatching.into_error()))
    }

    fn json_state(
        &mut self,
        viewer: Viewer,
        news: &[LogEntry],
        reply: Result<String, Error>,
    ) -> Result<JsonState, Denial> {
        Ok(JsonState {
            answer: JsonAnswer::new(&mut self.table, viewer, news, reply)
                .map_err(Denial::Failed)?,
            version: self.version(viewer),
        })
    }
}

fn too_many_rules() -> Error {
    let message = format!(
        "that is over the limit of {} rules added in one match",
        limits::ADDED_RULES
    );
    Error::of_input(message).with_hint("the host can open a new table")
}

fn still_working() -> Error {
    Error::of_input("this table is still busy with a rule or a hint").with_hint("wait for that")
}

fn with_job_hint(error: Error) -> Error {
    match error.kind() {
        ErrorKind::Cancelled => {
            let seconds = limits::JUDGING_TIME.as_secs();
            let message = format!("this rule could not be checked within {seconds} seconds");
            Error::of_input(message).with_hint("make it simpler, or pick another")
        }
        ErrorKind::Stale => error.with_hint("send it again"),
        ErrorKind::Unaccepted => error.with_hint("mend it, or `accept` it as it is"),
        _ => error,
    }
}
