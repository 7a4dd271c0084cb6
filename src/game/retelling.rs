//! A driver's record, played again as a game that people can read.

use super::refusal::Verdict;
use super::{Deed, Error, Game, Input, Record};
use crate::model::Replay;
use crate::vm::Status;

impl Game {
    /// The game that a driver of this one has played, as far as it goes, and the lines that play it
    /// from here.
    pub(crate) fn retold(&self, record: &Record) -> Result<(Game, Vec<String>), Error> {
        let (mut game, mut lines) = (self.dealt(record.seed)?, Vec::new());
        for act in &record.acts[self.record.acts.len()..] {
            let open = [game.asides(act.seat), game.legal.clone()].concat();
            let chosen = act.heard_by(&mut game.engine, &open);
            let is_plain = act.deed == Deed::Legal
                && game.decider() == Some(act.seat)
                && !act.is_aside(&game.build.rules);
            let seat = if is_plain {
                String::new()
            } else {
                format!("{}: ", game.components().seat_name(act.seat))
            };
            let line = format!("{seat}{}", game.spell(&chosen));
            let (line, done) = match act.deed {
                Deed::Legal => (Some(line), game.make(act.seat, chosen)),
                Deed::Forbidden(ban) => {
                    match game.punish(act.seat, &Verdict::Banned(chosen, ban)) {
                        Ok(false) => (None, Ok(())),
                        other => (Some(line), other.map(drop)),
                    }
                }
                Deed::NextRound => {
                    let rule = game.idle_rule();
                    (Some(rule.clone()), game.go_on_as_if(rule))
                }
            };
            lines.extend(line);
            if done.is_err() {
                break;
            }
        }
        Ok((game, lines))
    }

    /// A game that fails as it is dealt has no moves.
    pub(crate) fn replay_of(&self, record: &Record) -> Replay {
        Replay {
            seed: record.seed,
            moves: self
                .retold(record)
                .map(|(_, lines)| lines)
                .unwrap_or_default(),
            is_as_set_up: self.is_set_up(),
            additions: self.build.set.laid.len(),
            command: None,
        }
    }

    /// Whether the user has said where it starts.
    pub(crate) fn is_set_up(&self) -> bool {
        !self.inputs.is_empty() || self.setup.fen.is_some() || self.setup.stack.is_some()
    }

    /// Plays one of the lines that `retold` gives.
    pub(crate) fn follow(&mut self, line: &str) -> Result<(), Error> {
        if line == self.idle_rule() {
            self.go_on_as_if(line.into())
        } else {
            self.play(line)
        }
    }

    fn idle_rule(&self) -> String {
        format!("rule no_change_{} \"Nothing changes.\"", self.round())
    }

    /// Starts the next round without compiling a rule that does nothing.
    fn go_on_as_if(&mut self, idle_rule: String) -> Result<(), Error> {
        if self.engine.status() == Status::Amending {
            let entry =
                self.attempt(|engine| engine.enter(engine.program().entries.next_round, &[]))?;
            self.inputs.push(Input::Declare(idle_rule));
            self.log.push(entry);
        }
        Ok(())
    }
}
