//! Counts the sequences of whole turns.

use crate::compile::Purpose;
use crate::game::{Error, Game, Runner};
use crate::vm::{Move, RunResult, State};

/// A position on the way down, and the moves from it that are still to be tried.
#[derive(Default)]
struct Level {
    state: State,
    moves: Vec<Move>,
    turns_left: usize,
}

/// For each first move, as it is written, the number of sequences that start with it.
pub fn perft(game: &Game, depth: usize) -> Result<Vec<(String, u64)>, Error> {
    let mut runner = game.runner(Purpose::Moves)?;
    let (mut root, mut firsts, mut levels) = (State::default(), Vec::new(), Vec::new());
    let mut count = || -> RunResult<Vec<_>> {
        runner.engine.moves(&mut firsts)?;
        runner.engine.save(&mut root);
        firsts
            .iter()
            .map(|first| {
                Ok((
                    game.spell(first),
                    below(&mut runner, &mut levels, &root, first, depth)?,
                ))
            })
            .collect()
    };
    count().map_err(|fault| game.build.fault(&fault))
}

/// It keeps its own stack, because a turn can hold any number of decisions.
fn below(
    runner: &mut Runner,
    levels: &mut Vec<Level>,
    root: &State,
    first: &Move,
    depth: usize,
) -> RunResult<u64> {
    let plain_turns = runner.has_plain_turns();
    let (mut total, mut height) = (0, 0);
    runner.engine.restore(root);
    let mut next = Some((*first, depth));
    while let Some((chosen, turns_left)) = next {
        runner.engine.play(&chosen)?;
        match turns_left - usize::from(!runner.is_mid_turn()) {
            0 => total += 1,
            1 if plain_turns => total += runner.engine.count_moves()? as u64,
            turns_left => {
                if levels.len() == height {
                    levels.push(Level::default());
                }
                let level = &mut levels[height];
                runner.engine.moves(&mut level.moves)?;
                runner.engine.save(&mut level.state);
                level.turns_left = turns_left;
                height += 1;
                if height > crate::model::limits::BOT_MOVES {
                    return Err(Box::new(crate::vm::Fault {
                        kind: crate::vm::FaultKind::Endless,
                        sites: Vec::new(),
                    }));
                }
            }
        }
        height = levels[..height]
            .iter()
            .rposition(|level| !level.moves.is_empty())
            .map_or(0, |last| last + 1);
        next = levels[..height].last_mut().and_then(|level| {
            runner.engine.restore(&level.state);
            Some((level.moves.pop()?, level.turns_left))
        });
    }
    Ok(total)
}
