//! What was done in a game, in a form that any program of the same rules can repeat.

use std::sync::Arc;

use crate::model::{ActionId, NONE, RuleId, Seat, Site, Sort, Type, Word};
use crate::types::{Role, Rules};
use crate::vm::{Carryover, Engine, Heap, Move, State};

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
    /// Whether a later `take_back` has undone it.
    pub is_taken_back: bool,
}

impl Act {
    pub fn new(rules: &Rules, engine: &Engine, seat: Seat, deed: Deed, chosen: Move) -> Act {
        let said = |at: usize| {
            (
                at,
                engine.heap().show(
                    &engine.program().components,
                    Type::TEXT,
                    chosen.arguments[at],
                ),
            )
        };
        let texts = match rules.action(chosen.action) {
            Some(action) => action
                .picked()
                .enumerate()
                .filter(|(_, it)| it.ty == Type::TEXT)
                .map(|(at, _)| said(at))
                .collect(),
            None => engine
                .question()
                .filter(|question| question.sort == Sort::Text)
                .map(|_| said(0))
                .into_iter()
                .collect(),
        };
        Act {
            seat,
            deed,
            chosen,
            texts,
            is_taken_back: false,
        }
    }

    pub fn next_round(seat: Seat) -> Act {
        Act {
            seat,
            deed: Deed::NextRound,
            chosen: Move::answer(NONE),
            texts: Vec::new(),
            is_taken_back: false,
        }
    }

    pub fn is_answer(&self) -> bool {
        self.deed == Deed::Legal && self.chosen.action.is_none()
    }

    pub fn is_move(&self, rules: &Rules) -> bool {
        self.deed == Deed::Legal
            && rules
                .action(self.chosen.action)
                .is_some_and(|action| action.role == Role::Action)
    }

    pub fn is_aside(&self, rules: &Rules) -> bool {
        rules
            .action(self.chosen.action)
            .is_some_and(|action| action.role == Role::Aside)
    }

    /// The move as this machine knows it, given those that are open there.
    ///
    /// Texts that read alike can have different numbers, so an open move that agrees in all its
    /// arguments comes first. Only a move that is not open has its texts matched one by one.
    pub fn heard_by(&self, engine: &mut Engine, open: &[Move]) -> Move {
        if self.texts.is_empty() {
            return self.chosen;
        }
        if let Some(&same) = open.iter().find(|other| self.is_same_move(engine, other)) {
            return same;
        }

        let mut chosen = self.chosen;
        for (index, text) in &self.texts {
            let known = open
                .iter()
                .filter(|other| other.action == chosen.action)
                .map(|other| other.arguments[*index])
                .find(|&word| reads_as(engine, word, text));
            chosen.arguments[*index] = known.unwrap_or_else(|| engine.heap_mut().typed_text(text));
        }
        chosen
    }

    /// Whether a move of this machine differs from the act's only in how its texts are numbered.
    fn is_same_move(&self, engine: &Engine, other: &Move) -> bool {
        let mut renumbered = self.chosen;
        for &(index, _) in &self.texts {
            renumbered.arguments[index] = other.arguments[index];
        }
        if renumbered != *other {
            return false;
        }
        self.texts
            .iter()
            .all(|(index, text)| reads_as(engine, other.arguments[*index], text))
    }
}

fn reads_as(engine: &Engine, word: Word, text: &str) -> bool {
    let components = &engine.program().components;
    engine.heap().show(components, Type::TEXT, word) == text
}

/// The state that a change of rules carried over.
pub struct Carried {
    pub state: State,
    pub heap: Heap,
    pub past: Carryover,
}

impl Carried {
    pub fn of(engine: &Engine) -> Arc<Carried> {
        let mut state = State::default();
        engine.save(&mut state);
        Arc::new(Carried {
            state,
            heap: engine.heap().clone(),
            past: engine.carryover(),
        })
    }
}

/// All that leads to a position: the seed, or else the last change of rules, and the acts since.
#[derive(Clone, Default)]
pub struct Record {
    pub seed: u64,
    pub carried: Option<Arc<Carried>>,
    pub acts: Vec<Act>,
}

/// What `refused` is told of a forbidden attempt.
pub(super) fn told_of(chosen: &Move, ban: Site) -> [Word; 2] {
    [
        chosen.action.map_or(NONE, ActionId::word),
        ban.rule.map_or(NONE, RuleId::word),
    ]
}

impl Record {
    pub fn has_begun(&self) -> bool {
        self.carried.is_some() || !self.acts.is_empty()
    }
}
