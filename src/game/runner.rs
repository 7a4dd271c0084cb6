//! A game's position on a machine of its own, for play that nobody watches.

use std::sync::Arc;

use super::{Build, Error, Game};
use crate::compile::Compiled;
use crate::model::{Word, limits};
use crate::types::StoreId;
use crate::vm::{self, Dice, Engine, Run, Status};

pub struct Runner {
    pub engine: Box<dyn Engine>,
    pub compiled: Arc<Compiled>,
    pub build: Build,
}

impl Game {
    pub(crate) fn runner(&self, optimised: bool) -> Result<Runner, Error> {
        let build = self.build.clone();
        // Only the traced program knows asides, and typed rules took effect part of the way through.
        let Some(moves) = self.log[1..].iter().map(|entry| entry.chosen).collect::<Option<Vec<_>>>() else {
            return Ok(Runner { engine: self.rewound(self.inputs.len())?.engine, compiled: build.compiled.clone(), build });
        };
        let compiled = Arc::new(build.untraced(optimised)?);
        let mut runner = Runner { engine: vm::engine(compiled.program.clone()), compiled, build };
        let mut replay = || {
            runner.restart(self.setup.seed)?;
            moves.iter().try_for_each(|chosen| runner.engine.count_moves().and_then(|_| runner.engine.play(chosen)))
        };
        replay().map_err(|fault| self.build.fault(&fault))?;
        Ok(runner)
    }
}

impl Runner {
    pub fn restart(&mut self, seed: u64) -> Run {
        self.engine.clear(seed);
        self.engine.enter(self.compiled.program.entries.start, &[])
    }

    fn word(&self, store: StoreId) -> Word {
        self.engine.word(self.compiled.word_of(store))
    }

    /// Whether the last move has opened a further decision.
    pub fn is_mid_turn(&self) -> bool {
        match self.engine.status() {
            Status::Asking => true,
            Status::Moving => self.word(self.build.rules.core.turn_continues) != 0,
            Status::Amending | Status::Over => false,
        }
    }

    /// Whether every move is a whole turn.
    pub fn has_plain_turns(&self) -> bool {
        let flag = self.compiled.word_of(self.build.rules.core.turn_continues);
        let program = &self.compiled.program;
        program.questions.is_empty() && !program.code.iter().any(|op| matches!(op, vm::Op::Copy { to, .. } if *to == flag))
    }

    /// Plays at random until the match ends, or a round goes on too long.
    pub fn finish(&mut self, dice: &mut Dice) -> Run<usize> {
        let mut made = 0;
        for _ in 0..limits::BOT_MOVES {
            let round = self.word(self.build.rules.core.round);
            made += self.engine.play_out(dice, limits::BOT_MOVES)?;
            if self.engine.status() == Status::Over
                || self.word(self.build.rules.core.round) == round
                || made >= 100 * limits::BOT_MOVES
            {
                break;
            }
        }
        Ok(made)
    }
}
