//! The loop that reads a line, carries it out, lets the bots move, and draws the result.

use super::arguments::Play;
use super::commands::Reply;
use super::interrupt;
use super::lines::{Line, Lines};
use super::output::{Done, Failure, complain, say, say_fitted, stdout_has_colour};
use super::session::Session;
use crate::analysis::is_sound;
use crate::link::{house_rules, short_name};
use crate::model::{Seat, limits, listed};
use crate::syntax;
use crate::vm::Move;

pub struct Repl {
    session: Session,
    lines: Lines,
    colour: bool,
}

pub fn play(play: &Play) -> Done {
    Repl::run(Session::start(play)?, Lines::open()?)
}

impl Repl {
    pub fn run(session: Session, lines: Lines) -> Done {
        if lines.is_terminal() {
            interrupt::catch()?;
        }
        let mut repl = Repl {
            colour: lines.is_terminal() && stdout_has_colour(),
            session,
            lines,
        };
        say_fitted(&repl.session.welcome())?;
        let mut step = repl.go_on();
        loop {
            match step {
                Err(Failure::Game(error)) if repl.lines.is_terminal() => complain(&error),
                other => other?,
            }
            let Some(line) = repl.read()? else {
                return Ok(());
            };
            let played = repl.session.game.inputs.len();
            step = match repl.session.submit(&line) {
                Ok(Reply::Quit) => return Ok(()),
                Ok(Reply::Text(text)) => say_fitted(&text),
                Ok(Reply::Code(text)) => say(&text),
                Ok(Reply::Changed(text)) if text.is_empty() => repl.go_on(),
                Ok(Reply::Changed(text)) => say_fitted(&text).and_then(|()| repl.go_on()),
                Err(error)
                    if error.was_punished()
                        || repl.lines.is_terminal() && repl.session.game.inputs.len() > played =>
                {
                    complain(&error);
                    repl.go_on()
                }
                Err(error) if !error.first().is_error() => {
                    complain(&error);
                    Ok(())
                }
                Err(error) => Err(error.into()),
            };
        }
    }

    /// The next thing to do. A declaration goes on until its brackets are closed.
    fn read(&mut self) -> Result<Option<String>, Failure> {
        let game = &self.session.game;
        let mut text = String::new();
        loop {
            let prompt = if text.is_empty() {
                format!("{}> ", game.turn().unwrap_or("over"))
            } else {
                "  ... ".into()
            };
            let line = match self.lines.read(&prompt)? {
                Line::End => return Ok(Some(text).filter(|text| !text.is_empty())),
                Line::Cancelled => {
                    text.clear();
                    continue;
                }
                Line::Text(line) => line,
            };
            let is_idle = line.trim().starts_with("//")
                || line.trim().is_empty() && !self.lines.is_terminal();
            if text.is_empty() && is_idle {
                continue;
            }
            if !text.is_empty()
                && !syntax::is_unfinished(&text)
                && !line.trim_start().starts_with(['{', '"'])
            {
                self.lines.unread(line);
                return Ok(Some(text));
            }
            text += &line;
            // A script may put a rule's brace on the next line.
            let may_have_body = !self.lines.is_terminal() && text.trim_end().ends_with('"');
            if !game.is_declaration(&text)
                || !(syntax::is_unfinished(&text) || may_have_body)
                || text.len() > limits::FILE_BYTES
            {
                return Ok(Some(text));
            }
            text.push('\n');
        }
    }

    /// Lets the bots act until a person must decide, and shows that person the game.
    fn go_on(&mut self) -> Done {
        let paused = match self.let_bots_act() {
            Err(Failure::Game(error)) => Err(error),
            other => Ok(other?),
        };
        if !matches!(paused, Ok(Some(_))) {
            self.hand_over()?;
        }
        self.draw()?;
        paused?.iter().try_for_each(|why| say(why))
    }

    /// Says why, if they stop before a person must decide.
    fn let_bots_act(&mut self) -> Result<Option<String>, Failure> {
        interrupt::forget();
        let (mut round, mut moves) = (self.session.game.round(), 0);
        // What a person's own move left them to do, they have had their chance at.
        let last = self.session.game.log.last().filter(|entry| !entry.refused);
        let mover = last
            .and_then(|entry| entry.by.as_ref())
            .map(|&(seat, _)| seat);
        let mut had_chance = self.session.game.advised();
        had_chance.retain(|&(seat, _)| Some(seat) == mover);
        loop {
            let aside = self.bots_aside(&mut had_chance)?;
            let bot = self
                .session
                .game
                .decider()
                .filter(|seat| !self.session.humans.contains(seat));
            let Some(seat) = aside.map(|(seat, _)| seat).or(bot) else {
                return Ok(None);
            };
            if !self.session.takes_turns_in_secret() {
                self.tell()?;
            }
            let kind = self.session.bot_at(seat);
            let Session { game, bots, .. } = &mut self.session;
            moves = if game.round() == std::mem::replace(&mut round, game.round()) {
                moves + 1
            } else {
                1
            };
            match aside {
                _ if moves > limits::BOT_MOVES => {
                    return Ok(Some(format!(
                        "The round is unfinished after {} moves by bots alone.",
                        limits::BOT_MOVES
                    )));
                }
                _ if interrupt::has_come() => {
                    return Ok(Some(
                        "The bots have paused. Press Enter to let them go on.".into(),
                    ));
                }
                Some((seat, aside)) => game.make(seat, aside)?,
                None => {
                    if let Some(fault) = bots.play(kind, game, is_sound)? {
                        complain(&fault);
                        say("A bot met that fault as it thought, and has moved at random.")?;
                    }
                }
            }
        }
    }

    /// The aside that a bot is advised to make, once people have had a chance at any that come
    /// before it, or race with it.
    fn bots_aside(
        &mut self,
        had_chance: &mut Vec<(Seat, Move)>,
    ) -> Result<Option<(Seat, Move)>, Failure> {
        loop {
            let advised = self.session.game.advised();
            had_chance.retain(|aside| advised.contains(aside));
            let Some(at) = advised
                .iter()
                .position(|(seat, _)| !self.session.humans.contains(seat))
            else {
                return Ok(None);
            };
            let is_urgent = |(seat, aside): &&(Seat, Move)| {
                self.session.humans.contains(seat) && aside.action <= advised[at].1.action
            };
            let urgent = Vec::from_iter(
                advised
                    .iter()
                    .filter(is_urgent)
                    .filter(|aside| !had_chance.contains(aside))
                    .copied(),
            );
            if urgent.is_empty() {
                return Ok(Some(advised[at]));
            }
            had_chance.extend(urgent);
            if !self.wait_for_asides()? {
                return Ok(Some(advised[at]));
            }
        }
    }

    /// Gives people a moment to speak before a bot does, and says whether they did.
    fn wait_for_asides(&mut self) -> Result<bool, Failure> {
        self.tell()?;
        loop {
            let Line::Text(line) = self.lines.read("Anything to say? (Enter goes on) ")? else {
                return Ok(false);
            };
            let voice = self.session.voice();
            if self.session.game.is_aside(&line, voice) {
                return Ok(self.session.submit(&line).map(|_| true)?);
            }
            if line.trim().is_empty() || !self.lines.is_terminal() {
                self.lines.unread(line);
                return Ok(false);
            }
            say("Only an aside can be made now.")?;
        }
    }

    /// Passes the keyboard to whoever must decide, with the screen wiped in between.
    fn hand_over(&mut self) -> Done {
        let session = &self.session;
        let next = session.game.decider().filter(|seat| {
            session.takes_turns_in_secret()
                && session.humans.contains(seat)
                && session.keyboard != Some(*seat)
        });
        let Some(next) = next else { return Ok(()) };
        let name = session.game.components().seat_name(next).to_string();
        self.tell()?;
        if self.lines.is_terminal() {
            self.lines
                .read(&format!("Press Enter to clear the screen for {name}. "))?;
            self.lines.wipe()?;
            self.lines
                .read(&format!("{name}, press Enter when only you can see. "))?;
        } else {
            say(&format!("\n---- for {name} alone ----"))?;
        }
        self.session.keyboard = Some(next);
        Ok(())
    }

    fn tell(&mut self) -> Done {
        for (mover, line) in self.session.news() {
            say_fitted(&match mover.zip(line.split_once(':')) {
                Some((seat, (name, rest))) => format!(
                    "{}:{rest}",
                    self.session.game.paint_seat(seat, name, self.colour)
                ),
                None => line,
            })?;
        }
        Ok(())
    }

    fn draw(&mut self) -> Done {
        self.tell()?;
        let seat = self.session.viewer();
        let readers = self.session.readers();
        let game = &mut self.session.game;
        let view = game.view_for(seat, &readers)?;
        let wants_rule = game.wants_rule();
        let mut text = format!("\n{}", game.picture(&view, self.colour));
        if let Some(question) = &view.question {
            let options =
                (!view.moves.is_empty()).then(|| format!(" Type {}.", listed(&view.moves, "or")));
            let house = wants_rule.then(|| " `:house` lists ours.".into());
            text += &format!(
                "\n{}{}\n",
                question.text,
                options.or(house).unwrap_or_default()
            );
        }
        if view.over {
            text += &format!("\n{} Its seed was {}.\n", game.result(), game.setup.seed);
        }
        say_fitted(&text)?;
        let person = self.session.person().or(self.session.game.decider());
        let asides = person
            .map(|seat| self.session.game.asides(seat))
            .unwrap_or_default();
        let rules = if wants_rule {
            house_rules()
                .into_iter()
                .map(|name| short_name(name).into())
                .collect()
        } else {
            Vec::new()
        };
        self.lines
            .offer([view.moves, rules, self.session.game.spell_all(&asides)].concat());
        if self.lines.is_terminal() {
            say("")
        } else {
            Ok(())
        }
    }
}
