//! What was done in a game, in a form that any program of the same rules can repeat.

use std::sync::Arc;

use super::refusal::Verdict;
use super::{Error, Game, Input};
use crate::model::*;
use crate::types::{Role, Rules};
use crate::vm::{Engine, Heap, Move, Past, State, Status};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deed {
    /// A move, an answer or an aside.
    Legal,
    /// An attempt that this ban forbids.
    Forbidden(Site),
    /// Going on to the next round, with no new rule.
    NextRound,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Act {
    pub seat: Seat,
    pub deed: Deed,
    pub chosen: Move,
    /// The arguments that are texts, which each machine numbers in its own way.
    pub texts: Vec<(usize, String)>,
}

impl Act {
    pub fn new(rules: &Rules, engine: &dyn Engine, seat: Seat, deed: Deed, chosen: Move) -> Act {
        let said = |at: usize| (at, engine.heap().show(&engine.program().components, Type::TEXT, chosen.arguments[at]));
        let texts = match rules.action(chosen.action) {
            Some(action) => action.picked().enumerate().filter(|(_, it)| it.ty == Type::TEXT).map(|(at, _)| said(at)).collect(),
            None => engine.question().filter(|question| question.sort == Sort::Text).map(|_| said(0)).into_iter().collect(),
        };
        Act { seat, deed, chosen, texts }
    }

    pub fn next_round(seat: Seat) -> Act {
        Act { seat, deed: Deed::NextRound, chosen: Move::answer(NONE), texts: Vec::new() }
    }

    pub fn is_answer(&self) -> bool {
        self.deed == Deed::Legal && self.chosen.action.is_none()
    }

    pub fn is_aside(&self, rules: &Rules) -> bool {
        rules.action(self.chosen.action).is_some_and(|action| action.role == Role::Aside)
    }

    /// The move as this machine knows it, given those that are open there.
    pub fn heard_by(&self, engine: &mut dyn Engine, open: &[Move]) -> Move {
        let mut chosen = self.chosen;
        for (at, text) in &self.texts {
            let mut offered = open.iter().filter(|other| other.action == chosen.action).map(|other| other.arguments[*at]);
            let known = offered.find(|&word| engine.heap().show(&engine.program().components, Type::TEXT, word) == *text);
            chosen.arguments[*at] = known.unwrap_or_else(|| engine.heap_mut().typed_text(text));
        }
        chosen
    }
}

/// The state that a change of rules carried over.
pub struct Carried {
    pub state: State,
    pub heap: Heap,
    pub past: Past,
}

impl Carried {
    pub fn of(engine: &dyn Engine) -> Arc<Carried> {
        let mut state = State::default();
        engine.save(&mut state);
        Arc::new(Carried { state, heap: engine.heap().clone(), past: engine.past() })
    }
}

/// All that leads to a position: the seed, or else the last change of rules, and the acts since.
#[derive(Clone, Default)]
pub struct Record {
    pub seed: u64,
    pub carried: Option<Arc<Carried>>,
    pub acts: Vec<Act>,
}

impl Record {
    pub fn has_begun(&self) -> bool {
        self.carried.is_some() || !self.acts.is_empty()
    }
}

impl Game {
    /// The game that a runner of this one has played, as far as it goes, and the lines that play it from here.
    pub(crate) fn retold(&self, record: &Record) -> Result<(Game, Vec<String>), Error> {
        let (mut game, mut lines) = (self.dealt(record.seed)?, Vec::new());
        for act in &record.acts[self.record.acts.len()..] {
            let open = [game.asides(act.seat), game.legal.clone()].concat();
            let chosen = act.heard_by(&mut *game.engine, &open);
            let is_plain = act.deed == Deed::Legal && game.decider() == Some(act.seat) && !act.is_aside(&game.build.rules);
            let seat = if is_plain { String::new() } else { format!("{}: ", game.components().seat_name(act.seat)) };
            let line = format!("{seat}{}", game.spell(&chosen));
            let (line, done) = match act.deed {
                Deed::Legal => (Some(line), game.make(act.seat, chosen)),
                Deed::Forbidden(ban) => match game.punish(act.seat, &Verdict::Banned(chosen, ban)) {
                    Ok(false) => (None, Ok(())),
                    other => (Some(line), other.map(drop)),
                },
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
            moves: self.retold(record).map(|(_, lines)| lines).unwrap_or_default(),
            is_as_set_up: self.is_set_up(),
            additions: self.build.set.laid.len(),
            command: None,
        }
    }

    /// Whether the user has said where it starts.
    pub(crate) fn is_set_up(&self) -> bool {
        !self.inputs.is_empty() || self.setup.fen.is_some() || self.setup.stack.is_some()
    }

    /// Plays one of them.
    pub(crate) fn follow(&mut self, line: &str) -> Result<(), Error> {
        if line == self.idle_rule() { self.go_on_as_if(line.into()) } else { self.play(line) }
    }

    fn idle_rule(&self) -> String {
        format!("rule no_change_{} \"Nothing changes.\"", self.round())
    }

    /// Starts the next round without compiling a rule that does nothing.
    fn go_on_as_if(&mut self, idle_rule: String) -> Result<(), Error> {
        if self.engine.status() == Status::Amending {
            let entry = self.attempt(|engine| engine.enter(engine.program().entries.next_round, &[]))?;
            self.inputs.push(Input::Declare(idle_rule));
            self.log.push(entry);
        }
        Ok(())
    }
}
