//! What a sampled search can miss, and a player would never forgive: a win in one, and a loss in one.

use super::determinisation::Worlds;
use super::names::Names;
use crate::game::Runner;
use crate::model::{BitSet, Seat, Word};
use crate::vm::{Move, Rng, RunResult, Status};

const WORLDS_TRIED: usize = 4;
const MOST_WORK: u64 = 20_000_000;

/// Whether a move can be made here, and `holds` after it.
fn after(
    runner: &mut Runner,
    chosen: &Move,
    rng: &mut Rng,
    holds: impl FnOnce(&mut Runner, &mut Rng) -> bool,
) -> bool {
    let before = runner.state();
    let result = runner
        .engine
        .play(chosen)
        .and_then(|()| runner.engine.pick(rng))
        .is_ok()
        && holds(runner, rng);
    runner.engine.restore(&before);
    result
}

fn legal(runner: &mut Runner) -> Vec<Move> {
    let mut moves = Vec::new();
    runner
        .engine
        .moves(&mut moves)
        .map(|()| moves)
        .unwrap_or_default()
}

/// One that wins the round at once in every world, and with any luck that is tried.
pub fn winning_move(
    worlds: &mut Worlds,
    names: &Names,
    seat: Seat,
    rng: &mut Rng,
) -> RunResult<Option<u64>> {
    let mut winning = None::<Vec<(u32, u64)>>;
    for trial in 0..4 * WORLDS_TRIED {
        let runner = worlds.enter(trial % worlds.count(), rng)?;
        let (round, mut here) = (runner.round(), Vec::new());
        for chosen in legal(runner) {
            let (name, mut sharing) = (names.of(runner, &chosen), 0);
            let wins = |runner: &mut Runner, _: &mut Rng| {
                runner.victors(round).is_some_and(|victors| {
                    sharing = victors.count();
                    victors.contains(seat.word())
                        && sharing < runner.components().players.len().max(2) as u32
                })
            };
            if winning
                .as_ref()
                .is_none_or(|known| known.iter().any(|&(_, known)| known == name))
                && after(runner, &chosen, rng, wins)
            {
                here.push((sharing, name));
            }
        }
        if winning.insert(here).is_empty() {
            break;
        }
    }
    Ok(winning.into_iter().flatten().min().map(|(_, name)| name))
}

/// The first of those moves that is not sure to let another player win, or put this one out, with their next move.
pub fn first_safe_move(
    worlds: &mut Worlds,
    names: &Names,
    seat: Seat,
    ranked: &[u64],
    rng: &mut Rng,
) -> RunResult<Option<u64>> {
    let runner = worlds.enter(0, rng)?;
    let unranked = Vec::from_iter(
        legal(runner)
            .iter()
            .map(|chosen| names.of(runner, chosen))
            .filter(|name| !ranked.contains(name)),
    );
    let enough = runner.engine.executed() + MOST_WORK;
    for &name in ranked.iter().chain(&unranked) {
        for which in 0..worlds.count().min(WORLDS_TRIED) {
            let runner = worlds.enter(which, rng)?;
            let (round, Some(chosen)) = (
                runner.round(),
                legal(runner)
                    .into_iter()
                    .find(|chosen| names.of(runner, chosen) == name),
            ) else {
                continue;
            };
            if runner.engine.executed() > enough {
                return Ok(None);
            }
            if after(runner, &chosen, rng, |runner, rng| {
                !is_in_danger(runner, seat, round, rng)
            }) {
                return Ok(Some(name));
            }
        }
    }
    Ok(None)
}

fn is_out(runner: &Runner, seat: Seat) -> bool {
    !runner
        .seats_in(runner.build.rules.core.playing)
        .contains(seat.word())
}

fn has_lost(runner: &Runner, seat: Seat, round: Word) -> bool {
    runner
        .victors(round)
        .is_some_and(|victors| !victors.vacant() && !victors.contains(seat.word()))
}

fn is_in_danger(runner: &mut Runner, seat: Seat, round: Word, rng: &mut Rng) -> bool {
    let Some(next) = runner
        .decider()
        .filter(|&next| next != seat && runner.victors(round).is_none() && !is_out(runner, seat))
    else {
        return has_lost(runner, seat, round);
    };
    let (position, layout) = (runner.state(), runner.compiled.program.layout);
    let is_moving = runner.engine.status() == Status::Moving;
    // Those who move later are taken as if it were their turn now.
    let rivals =
        Vec::from_iter(runner.components().seats().filter(|&rival| {
            rival == next || is_moving && rival != seat && !is_out(runner, rival)
        }));
    rivals.into_iter().any(|rival| {
        runner.engine.restore(&position);
        if is_moving {
            [layout.turn, layout.me]
                .into_iter()
                .for_each(|at| runner.engine.write_word(at, rival.word()));
        }
        let strikes = |runner: &mut Runner, _: &mut Rng| match runner.victors(round) {
            Some(_) => has_lost(runner, seat, round) && (rival == next || is_out(runner, seat)),
            None => is_out(runner, seat),
        };
        let replies = legal(runner);
        runner.decider() == Some(rival)
            && replies
                .iter()
                .any(|reply| after(runner, reply, rng, strikes))
    })
}
