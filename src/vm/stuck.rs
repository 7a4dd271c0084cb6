//! The turns that the rules play by themselves, while the player on turn has no move.
//!
//! The round is a dead end if such a turn changes nothing, or if the turns come back to a state
//! that they have been in. Otherwise they go on until somebody can move, or a limit is passed.

use std::mem;

use super::engine::{Engine, State, Status};
use super::fault::{Fault, FaultKind, RunResult};
use crate::model::limits;

/// A cycle is played for this many turns before it ends the round. Where it stops can show in the
/// next round, so saved games rely on the number.
const TURNS_BEFORE_A_CYCLE_ENDS: usize = 1024;

/// Saving and comparing this many bytes of the state takes about as long as an instruction.
const BYTES_FOR_ONE_INSTRUCTION: usize = 64;

/// What is known of the latest turns in a row in which nobody had a move.
#[derive(Default)]
pub struct StuckStreak {
    before: State,
    after: State,
    /// The state after an earlier turn. It moves on whenever the number of turns has doubled, so
    /// that any cycle comes back to it in the end.
    landmark: State,
    is_cycle: bool,
    instructions: i64,
}

impl Engine {
    /// Lets the rules deal with a player who has no move, as has now happened `times` in a row.
    #[cold]
    pub(super) fn deal_with_stuck(&mut self, times: usize) -> RunResult {
        let mut streak = mem::take(&mut self.stuck_streak);
        let result = self.play_stuck_turn(&mut streak, times);
        self.stuck_streak = streak;
        result
    }

    fn play_stuck_turn(&mut self, streak: &mut StuckStreak, times: usize) -> RunResult {
        let entries = self.program.entries;
        self.save(&mut streak.before);
        if times == 1 {
            streak.is_cycle = false;
            streak.instructions = 0;
        }
        if times.is_power_of_two() {
            self.save(&mut streak.landmark);
        }

        self.run(entries.stuck)?;
        if self.status() != Status::Moving {
            return Ok(());
        }
        self.save(&mut streak.after);
        streak.is_cycle |= streak.after.slots == streak.landmark.slots
            && self.memory.chance.is_as_in(&streak.landmark.chance);

        let is_long = times > TURNS_BEFORE_A_CYCLE_ENDS;
        if streak.before == streak.after || (streak.is_cycle && is_long) {
            streak.is_cycle = false;
            self.run(entries.dead_end)?;
            self.save(&mut streak.landmark);
        }

        streak.instructions += limits::INSTRUCTIONS - self.memory.fuel;
        streak.instructions += (streak.after.slots.bytes() / BYTES_FOR_ONE_INSTRUCTION) as i64;
        let is_over_limit =
            times > limits::STUCK_TURNS || streak.instructions > limits::STUCK_INSTRUCTIONS;
        if is_long && is_over_limit && self.status() == Status::Moving {
            return Err(Fault::without_site(FaultKind::StuckTooLong));
        }
        Ok(())
    }
}
