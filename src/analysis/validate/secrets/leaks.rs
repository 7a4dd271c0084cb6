//! Finds lists of moves that give a secret away.
//!
//! If a rule forbids drawing when the top card of the deck is an Ace, then a player who cannot draw
//! knows that card. So at each move, what the mover cannot see is dealt again, and their moves must
//! stay the same.

use crate::analysis::explorer::{PlayStyle, StyledPlayer, game_seed};
use crate::analysis::replays::replayed;
use crate::analysis::validate::Case;
use crate::analysis::validate::sample::WORK_OF_A_DEAL;
use crate::game::{Deed, Driver, Error, Record, spell};
use crate::model::{Cancel, Problem, Seat, Site};
use crate::vm::{Move, Rng, RunResult, Status};

/// The instructions that the search may run. A leak that matters shows in most games.
const LEAK_WORK: u64 = 2_000_000;
/// Under very slow rules, even a game that has begun is left once the search has run so many.
const MOST_WORK: u64 = 10 * LEAK_WORK;
/// A game is left after so many acts, so that the work is spread over several deals.
const MOST_ACTS: usize = 300;

/// A move that a seat has or lacks, depending on what it cannot see.
struct Leak {
    /// The game up to the position in which that is so.
    record: Record,
    seat: Seat,
    chosen: Move,
    /// The ban that takes the move away, if it is a ban that does.
    ban: Option<Site>,
}

impl Case<'_> {
    /// Gives a warning for the earliest leak that random play finds.
    pub(in crate::analysis::validate) fn check_leaks(
        &self,
        driver: &Driver,
    ) -> Result<Option<Problem>, Error> {
        if !self.game.has_secrets() {
            return Ok(None);
        }
        let Some(leak) = earliest_leak(driver, self.game.seed(), self.cancel) else {
            return Ok(None);
        };
        let Some(action) = self.game.build().rules.action(leak.chosen.action) else {
            return Ok(None);
        };

        // What an older rule gives away is not news to the author of the newest one.
        let has_older_additions = self.settled_additions.is_some_and(|settled| settled > 0);
        if has_older_additions && leak.ban.is_some_and(|ban| !self.is_judged(ban)) {
            return Ok(None);
        }

        let who = self.game.driver.components().seat_name(leak.seat);
        let game = replayed(self.game, &leak.record)?.game;
        let spelling = spell(&game.driver, &leak.chosen);
        let message = format!(
            "the list of moves gives a secret away: whether {who} may play `{spelling}` below \
             depends on what {who} cannot see"
        );
        let hint = "allow the move, and let a hook decide what comes of it; or let the player see \
                    the secret, with `seen by`";
        let site = leak.ban.unwrap_or(action.site);
        let problem = Problem::at(site.span, message).hint(hint).warning();
        Ok(Some(problem.with_replay(self.replay(&leak.record))))
    }
}

/// Plays the games of a series, each only for as long as it could still leak sooner than the rest.
fn earliest_leak(driver: &Driver, series: u64, cancel: &Cancel) -> Option<Leak> {
    let mut search = LeakSearch {
        driver: driver.another(),
        donor: driver.another(),
        cancel: cancel.clone(),
    };
    let mut earliest: Option<Leak> = None;
    for number in 0.. {
        let most_acts = match &earliest {
            Some(leak) => leak.record.acts.len(),
            None => MOST_ACTS,
        };
        // A game that meets a fault is passed over, since it is for the sample to report faults.
        if let Ok(Some(leak)) = search.first_leak(game_seed(series, number), most_acts) {
            earliest = Some(leak);
        }
        let work = search.driver.engine.executed() + WORK_OF_A_DEAL * number;
        if most_acts == 0 || work > LEAK_WORK || cancel.is_cancelled() {
            break;
        }
    }
    earliest
}

/// Two games that are played side by side.
struct LeakSearch {
    /// The game that is searched.
    driver: Driver,
    /// A game with another deal, which lends its values for the secret variables.
    donor: Driver,
    cancel: Cancel,
}

impl LeakSearch {
    /// Plays one random game, and gives its first leak within `most_acts` acts.
    fn first_leak(&mut self, seed: u64, most_acts: usize) -> RunResult<Option<Leak>> {
        let mut player = StyledPlayer::new(PlayStyle::Random, seed);
        let mut donor_player = StyledPlayer::new(PlayStyle::Random, !seed);
        self.driver.restart(seed)?;
        self.donor.restart(donor_player.rng.seed())?;

        while self.driver.record.acts.len() < most_acts && !self.cancel.is_cancelled() {
            if self.driver.engine.executed() > MOST_WORK {
                break;
            }
            self.driver.engine.trace().clear();
            self.donor.engine.trace().clear();
            if let Some(leak) = self.leak_here(&mut donor_player.rng)? {
                return Ok(Some(leak));
            }

            let Some(act) = player.next(&mut self.driver)? else {
                break;
            };
            self.driver.perform(act)?;
            if let Some(act) = donor_player.next(&mut self.donor)? {
                self.donor.perform(act)?;
            }
        }
        Ok(None)
    }

    /// Compares the mover's real moves with those in one determinisation of what they cannot see.
    fn leak_here(&mut self, rng: &mut Rng) -> RunResult<Option<Leak>> {
        let driver = &mut self.driver;
        if driver.engine.status() != Status::Moving || self.donor.engine.status() != Status::Moving
        {
            return Ok(None);
        }
        let Some(seat) = driver.decider() else {
            return Ok(None);
        };

        let real_state = driver.state();
        let heap_size = driver.engine.heap().size();
        let real_moves = moves_and_asides(driver, seat)?;
        driver.forget_secrets(seat, &self.donor, rng)?;
        let other_moves = moves_and_asides(driver, seat)?;

        let lost = real_moves
            .iter()
            .find(|chosen| !other_moves.contains(chosen));
        let gained = other_moves
            .iter()
            .find(|chosen| !real_moves.contains(chosen));
        let Some(&chosen) = lost.or(gained) else {
            driver.engine.restore(&real_state);
            driver.engine.heap_mut().truncate(heap_size);
            return Ok(None);
        };

        let other_ban = ban_on(driver, seat, &chosen);
        driver.engine.restore(&real_state);
        let real_ban = ban_on(driver, seat, &chosen);
        Ok(Some(Leak {
            record: driver.record.clone(),
            seat,
            chosen,
            ban: other_ban.or(real_ban),
        }))
    }
}

/// All that a seat may do now: its asides, and its legal moves if it is on turn.
fn moves_and_asides(driver: &mut Driver, seat: Seat) -> RunResult<Vec<Move>> {
    let mut legal = driver.offered(seat, driver.compiled.host.asides)?;
    let attempts = driver.offered(seat, driver.compiled.host.attempts)?;
    if driver.decider() != Some(seat) {
        return Ok(legal);
    }
    for attempt in attempts {
        if driver.judge(seat, &attempt, drop)? == Some(Deed::Legal) {
            legal.push(attempt);
        }
    }
    Ok(legal)
}

/// The ban that forbids a move, if there is one. A fault only leaves the leak with no ban to blame.
fn ban_on(driver: &mut Driver, seat: Seat, chosen: &Move) -> Option<Site> {
    match driver.judge(seat, chosen, drop) {
        Ok(Some(Deed::Forbidden(ban))) => Some(ban),
        _ => None,
    }
}
