//! Lists of moves that give a secret away.

use super::Case;
use crate::analysis::explorer::{Explorer, Style, game_seed};
use crate::game::{Deed, Error, Record, Runner};
use crate::model::{Problem, Seat, Site};
use crate::vm::{Move, RunResult, Status};

const WORK: u64 = 2_000_000;

/// A move that a seat has or lacks, by what it cannot see.
struct Leak {
    record: Record,
    seat: Seat,
    chosen: Move,
    ban: Option<Site>,
}

impl Case<'_> {
    pub(super) fn leak(&self, runner: &Runner) -> Result<Option<Problem>, Error> {
        if !self.game.has_secrets() {
            return Ok(None);
        }
        let (mut runner, mut stranger, mut shortest) =
            (runner.another(), runner.another(), None::<Leak>);
        for number in 0.. {
            let longest = shortest.as_ref().map_or(300, |leak| leak.record.acts.len());
            if let Ok(Some(leak)) = first_leak(
                &mut runner,
                &mut stranger,
                game_seed(self.game.setup.seed, number),
                longest,
            ) {
                shortest = Some(leak);
            }
            if longest == 0 || runner.engine.executed() + 1000 * number > WORK {
                break;
            }
        }
        let Some(Leak {
            record,
            seat,
            chosen,
            ban,
        }) = shortest
        else {
            return Ok(None);
        };
        let Some(action) = self.game.build.rules.action(chosen.action) else {
            return Ok(None);
        };
        let site = ban.unwrap_or(action.site);
        // What an older rule gives away is not the news.
        if self.settled.is_some_and(|settled| settled > 0) && ban.is_some() && !self.is_judged(site)
        {
            return Ok(None);
        }
        let who = self.game.components().seat_name(seat);
        let message = format!(
            "the list of moves gives a secret away: whether {who} may play `{}` below depends on what {who} cannot see",
            self.game.retold(&record)?.0.spell(&chosen)
        );
        let problem = Problem::at(site.span, message)
            .hint("allow the move, and let a hook decide what comes of it; or let the player see the secret, with `seen by`");
        Ok(Some(problem.warning().replayed(self.replay(&record))))
    }
}

fn open_to(runner: &mut Runner, seat: Seat) -> RunResult<Vec<Move>> {
    let mut open = runner.offered(seat, runner.compiled.host.asides)?;
    let moves = runner.offered(seat, runner.compiled.host.attempts)?;
    for attempt in moves
        .into_iter()
        .filter(|_| runner.decider() == Some(seat))
        .collect::<Vec<_>>()
    {
        open.extend((runner.judge(seat, &attempt, drop)? == Some(Deed::Legal)).then_some(attempt));
    }
    Ok(open)
}

/// At each move, what the mover cannot see is dealt again, with the secret variables of another game.
fn first_leak(
    runner: &mut Runner,
    stranger: &mut Runner,
    seed: u64,
    longest: usize,
) -> RunResult<Option<Leak>> {
    let [mut explorer, mut other] = [seed, !seed].map(|seed| Explorer::new(Style::Random, seed));
    runner.restart(seed)?;
    stranger.restart(other.rng.seed())?;
    while runner.record.acts.len() < longest {
        runner.engine.trace().clear();
        stranger.engine.trace().clear();
        let is_moving = |runner: &Runner| runner.engine.status() == Status::Moving;
        if let Some(seat) = runner
            .decider()
            .filter(|_| is_moving(runner) && is_moving(stranger))
        {
            let (truth, known) = (runner.state(), open_to(runner, seat)?);
            runner.forget_secrets(seat, stranger, &mut other.rng)?;
            let guessed = open_to(runner, seat)?;
            let gone = known.iter().find(|chosen| !guessed.contains(chosen));
            let ban_here = |runner: &mut Runner, chosen| match runner.judge(seat, chosen, drop) {
                Ok(Some(Deed::Forbidden(ban))) => Some(ban),
                _ => None,
            };
            let differing = gone.or(guessed.iter().find(|chosen| !known.contains(chosen)));
            let ban = differing.and_then(|chosen| ban_here(runner, chosen));
            runner.engine.restore(&truth);
            if let Some(chosen) = differing {
                return Ok(Some(Leak {
                    ban: ban.or(ban_here(runner, chosen)),
                    record: runner.record.clone(),
                    seat,
                    chosen: *chosen,
                }));
            }
        }
        let Some(act) = explorer.next(runner)? else {
            break;
        };
        runner.perform(act)?;
        if let Some(act) = other.next(stranger)? {
            stranger.perform(act)?;
        }
    }
    Ok(None)
}
