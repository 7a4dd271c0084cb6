//! What a page can ask over its socket.

use houserules::view::{Choice, Legality, PickBounds, Refusal, SeatView, Value};
use houserules::{Error, Seat, Viewer};
use maud::Markup;
use serde::Deserialize;

use super::frames::Reply;
use super::new_rule::BuilderStep;
use super::requests::{Answerable, Outcome, Step, carry_out};
use super::{PageId, Room, RoomHandle};
use crate::scene::{PickKey, Scene, open_pile};
use crate::web::denial::Denial;
use crate::web::limits;
use crate::web::links::{Token, Version};
use crate::web::pages::{Request, replies};

/// No move picks more things than this.
const MOST_PICKS: usize = 8;

#[derive(Deserialize)]
#[serde(untagged)]
pub enum PageCommand {
    Act(Act),
    Look(Look),
}

/// What only a seat can ask. `version` is the one that the page was showing.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Act {
    /// A move that the page was given.
    Choose {
        text: String,
        version: Version,
    },
    /// A move that the page has written, with what was selected or entered for it.
    Write {
        text: String,
        version: Version,
    },
    Line {
        text: String,
        version: Version,
    },
    /// A rule in words, which is to be put into code if it can be.
    Sentence {
        text: String,
    },
    /// A rule in code, which is to be read back before it is added.
    Try {
        text: String,
    },
    /// An option of the builder's, or with none, a step back.
    Build {
        filled: usize,
        pick: Option<usize>,
    },
    /// Words for the builder's next blank.
    Fill {
        text: String,
    },
    /// One of the rules on offer.
    Take {
        index: usize,
    },
    /// The author drops the rule that is being voted on.
    Withdraw,
    /// Taps that lead to no move that the page was given.
    Why {
        picks: Vec<PickKey>,
        version: Version,
    },
    Talk {
        text: String,
        to: Option<usize>,
    },
    Name {
        text: String,
    },
    Hint,
    Propose {
        request: Request,
        version: Version,
    },
    Vote {
        asker: usize,
        agrees: bool,
        version: Version,
    },
    /// The player is in the middle of an aside, or no longer is.
    Hold {
        is_held: bool,
    },
}

/// What a watcher can ask too.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Look {
    Rulebook,
    Story,
    Pile {
        key: PickKey,
    },
    /// A finished game after so many inputs, or with none, as it stands.
    Review {
        step: Option<usize>,
    },
    /// It asks only for a reply, which comes after all that the page has been sent so far.
    Sync,
}

/// Carries out a command. Its reply goes to the page after any change that it has made.
pub async fn page_command(
    room: RoomHandle,
    page: PageId,
    token: Token,
    command: PageCommand,
) -> Result<(), Denial> {
    let act = match command {
        PageCommand::Look(look) => return room.ask(move |room| room.look(page, look)).await?,
        PageCommand::Act(act) => act,
    };
    let begin = move |room: &mut Room, seat| room.begin_act(seat, act);
    let answer = move |room: &mut Room, request: Answerable| {
        let reply = room.reply_to(request);
        room.audience.reply(page, &reply);
    };
    carry_out(room, token, begin, answer).await
}

impl Room {
    fn begin_act(&mut self, seat: Seat, act: Act) -> Result<Step, Error> {
        match act {
            Act::Choose { text, version } => return self.choose(seat, &text, version),
            Act::Write { text, version } => return self.write_move(seat, &text, version),
            Act::Line { text, .. } | Act::Try { text } if text.len() > limits::MESSAGE_BYTES => {
                return Err(Denial::TooLarge(limits::MESSAGE_BYTES).into_error());
            }
            Act::Line { text, version } => return self.begin_line(seat, &text, Some(version)),
            Act::Sentence { text } => return self.begin_trial_of_sentence(seat, &text),
            Act::Try { text } => return self.begin_trial(seat, &text),
            Act::Build { filled, pick } => {
                let step = pick.map_or(BuilderStep::Back, BuilderStep::Pick);
                return self.build(seat, Some(filled), step);
            }
            Act::Fill { text } => return self.build(seat, None, BuilderStep::Write(text)),
            Act::Take { index } => {
                self.add_rules(seat, |table| table.take_offer(Viewer::Seat(seat), index))?;
            }
            Act::Withdraw => self.withdraw_rule(seat),
            Act::Why { picks, version } => return self.explain(seat, &picks, version),
            Act::Talk { text, to } => self.talk(seat, to, &text)?,
            Act::Name { text } => self.rename(seat, &text)?,
            Act::Hint => return self.begin_hint(seat),
            Act::Propose { request, version } => {
                self.check_fresh(seat, version, None)?;
                self.propose(seat, request)?;
            }
            Act::Vote {
                asker,
                agrees,
                version,
            } => {
                self.check_fresh(seat, version, None)?;
                self.vote(seat, asker, agrees)?;
            }
            Act::Hold { is_held } => self.bots.hold(seat, is_held),
        }
        Ok(Step::Finished(Outcome::Done))
    }

    fn choose(&mut self, seat: Seat, text: &str, version: Version) -> Result<Step, Error> {
        let by = Viewer::Seat(seat);
        let view = self.table.view(by)?;
        let mut open = view.choices().chain(&view.asides);
        let choice = open.find(|choice| choice.seat == seat && choice.text == text);
        self.check_fresh(seat, version, choice)?;
        self.make(choice.ok_or_else(|| Error::of_input("that is no longer open"))?)
    }

    /// The text is judged before it is tried, so that a tap is never punished, and typed words are
    /// never taken for another move.
    fn write_move(&mut self, seat: Seat, text: &str, version: Version) -> Result<Step, Error> {
        let by = Viewer::Seat(seat);
        self.check_fresh(seat, version, None)?;
        let view = self.table.view(by)?;
        let mut own = view.bounds.iter().filter(|open| open.seat == seat);
        let wants_words = own.any(|open| open.bounds == PickBounds::Words && !open.is_aside);
        let is_meant = |choice| !wants_words || view.bounds.iter().any(|open| open.covers(choice));
        // With the seat before it, a colon in the words names no other.
        let line = format!("{}: {text}", self.table.game().narrator().seat(seat));
        let legality = self.table.why(by, &line)?;
        match &legality {
            Legality::Legal(choice) | Legality::Unsure(choice) if is_meant(choice) => {
                self.make(choice)
            }
            Legality::Refused(refusal) => {
                let words = self.narrator().legality(&legality);
                let can_attempt = self.table.game().punishes_attempts();
                let say = |scene: &Scene| replies::not_made(scene, refusal, &words, can_attempt);
                Ok(Step::Finished(Outcome::NotMade(self.with_scene(by, say)?)))
            }
            _ => {
                let error = Error::of_input("those words would be taken for another move");
                Err(error.with_hint("put it another way"))
            }
        }
    }

    fn make(&mut self, choice: &Choice) -> Result<Step, Error> {
        let by = Viewer::Seat(choice.seat);
        self.bots.hold(choice.seat, false);
        self.play(Some(choice.seat), |table| table.choose(by, choice))?;
        Ok(Step::Finished(Outcome::Done))
    }

    /// Says why some taps make no move. A move that the rules allow out of turn is not listed, and
    /// is made from here.
    fn explain(&mut self, seat: Seat, picks: &[PickKey], version: Version) -> Result<Step, Error> {
        let by = Viewer::Seat(seat);
        let values = picks.iter().take(MOST_PICKS).filter_map(PickKey::value);
        let mut values: Vec<Value> = values.collect();
        if values.iter().any(|value| matches!(value, Value::Zone(_))) {
            let view = self.table.view(by)?;
            values = values.into_iter().map(|it| or_its_key(it, &view)).collect();
        }
        let legality = self.table.why_picked(by, &values)?;
        let is_whole = |choice: &Choice| {
            let picked = choice
                .arguments
                .iter()
                .filter(|it| it.value != Value::Absent);
            picked.count() == values.len()
        };

        let mut attempt = None;
        match &legality {
            Some(Legality::Legal(choice) | Legality::Unsure(choice)) if is_whole(choice) => {
                self.check_fresh(seat, version, Some(choice))?;
                self.play(Some(seat), |table| table.choose(by, choice))?;
                return Ok(Step::Finished(Outcome::Done));
            }
            Some(Legality::Refused(Refusal::Banned {
                attempt: banned, ..
            })) if is_whole(banned) && self.table.game().punishes_attempts() => {
                attempt = Some(banned);
            }
            _ => {}
        }
        let words = self.with_scene(by, |scene| {
            replies::why(scene, &values, legality.as_ref(), attempt)
        })?;
        Ok(Step::Finished(Outcome::Explained(words)))
    }

    fn reply_to(&mut self, request: Answerable) -> Reply {
        let by = Viewer::Seat(request.seat);
        let outcome = match request.outcome {
            Ok(outcome) => outcome,
            Err(error) => {
                let words = self.with_scene(by, |scene| replies::refusal(scene, &error));
                return Reply::refused(words.unwrap_or_else(|_| replies::error(&error)));
            }
        };
        match outcome {
            Outcome::Done => Reply::done(),
            Outcome::Text(text) if text.is_empty() => Reply::done(),
            Outcome::Text(text) => Reply::saying(replies::output(&text)),
            Outcome::Explained(words) => Reply::saying(words),
            Outcome::NotMade(words) => Reply::refused(words),
            Outcome::Hint(None) => Reply::saying(replies::notice("There is no move to make.")),
            Outcome::Hint(Some(choice)) => {
                let words = self.with_scene(by, |scene| replies::hint(scene, &choice));
                Reply::hinting(words.unwrap_or_default(), choice.text)
            }
        }
    }

    /// Answers a command that has got no further than the door.
    pub fn refuse(&mut self, page: PageId, error: &Error) {
        self.audience
            .reply(page, &Reply::refused(replies::error(error)));
    }

    fn look(&mut self, page: PageId, look: Look) -> Result<(), Denial> {
        let viewer = self.audience.admit_look(page)?;
        let reply = match look {
            Look::Sync => Reply::done(),
            Look::Rulebook => Reply::sheet("The rules", self.rulebook(viewer)?),
            Look::Story => Reply::sheet("The story so far", self.story_sheet(viewer)?),
            Look::Pile { key } => match self.pile(viewer, &key)? {
                Some((title, cards)) => Reply::sheet(&title, cards),
                None => Reply::saying(replies::notice("That is face down.")),
            },
            Look::Review { step } => {
                self.review(page, step)?;
                Reply::done()
            }
        };
        self.audience.reply(page, &reply);
        Ok(())
    }

    fn pile(&mut self, viewer: Viewer, key: &PickKey) -> Result<Option<(String, Markup)>, Error> {
        let Some(Value::Zone(name)) = key.value() else {
            return Ok(None);
        };
        self.with_scene(viewer, |scene| open_pile(scene, &name))
    }
}

/// A zone that has a value of an enumeration as its key is tapped for that value.
fn or_its_key(value: Value, view: &SeatView) -> Value {
    if let Value::Zone(name) = &value
        && let Some(key @ Value::Named(_)) = view.zone(name).and_then(|zone| zone.key.as_ref())
    {
        return key.clone();
    }
    value
}
