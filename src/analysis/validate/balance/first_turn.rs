//! A depth-first search of the first turn, for a win before anyone else has moved.

use super::shares::Share;
use crate::analysis::explorer::{PlayStyle, StyledPlayer, game_seed};
use crate::analysis::validate::sample::{LONG_ROUND, Sample};
use crate::game::{Deed, Driver, Record};
use crate::model::{FileId, Seat, Word};
use crate::vm::{Move, RunResult, Status};

/// So many deals are enough to tell whether most of them can be won at once.
const DEALS: u64 = 40;
/// The search goes so many decisions deep, which is enough to play out a hand of cards.
const LONGEST_TURN: usize = 16;
/// The instructions that the search of each deal may run.
const WORK_FOR_A_DEAL: u64 = 100_000;
/// A game that always starts alike is searched only once, and so may have many more instructions.
const WORK_FOR_ONLY_DEAL: u64 = 10_000_000;
/// One slow move can overrun the work for a deal many times, so all the deals have a limit too.
const MOST_WORK: u64 = 30_000_000;

/// What a search of many first turns found.
#[derive(Default)]
pub struct FirstTurnWins {
    /// The deals in which whoever starts can win at once.
    pub share: Share,
    /// The shortest game that was won like that.
    pub shortest: Option<Record>,
}

/// Searches the first deals of a sample's series. Only the asides of `files` are tried.
pub fn search_first_turns(sample: &Sample, files: &[FileId]) -> FirstTurnWins {
    let mut driver = sample.driver.another();
    let mut found = FirstTurnWins::default();
    for deal in 0..DEALS {
        if sample.cancel.is_cancelled() || driver.engine.executed() > MOST_WORK {
            break;
        }
        // A deal that meets a fault counts as not won. It is for the sample to report faults.
        let Ok(round) = deal_and_answer(&mut driver, game_seed(sample.series, deal)) else {
            found.share.add(0.0);
            continue;
        };
        let is_only_deal = !driver.engine.has_used_chance() && driver.record.acts.is_empty();
        let work = if is_only_deal {
            WORK_FOR_ONLY_DEAL
        } else {
            WORK_FOR_A_DEAL
        };

        if let Ok(true) = can_win_at_once(&mut driver, files, round, work) {
            found.add_win(&driver.record);
        } else {
            found.share.add(0.0);
        }
        if is_only_deal {
            break;
        }
    }
    found
}

impl FirstTurnWins {
    fn add_win(&mut self, record: &Record) {
        self.share.add(1.0);
        let shortest = self.shortest.as_ref();
        if shortest.is_none_or(|known| record.acts.len() < known.acts.len()) {
            self.shortest = Some(record.clone());
        }
    }
}

/// Deals a game, answers at random any questions before its first move, and gives the number of
/// the round that was dealt.
fn deal_and_answer(driver: &mut Driver, seed: u64) -> RunResult<Word> {
    let mut player = StyledPlayer::new(PlayStyle::Random, seed);
    driver.restart(seed)?;
    let round = driver.round();
    while driver.engine.status() == Status::Asking && driver.record.acts.len() < LONG_ROUND {
        if let Some(act) = player.next(driver)? {
            driver.perform(act)?;
        }
    }
    Ok(round)
}

/// Whether the round has been won already, or the player on turn can win it without stopping. The
/// driver is left at the win, if there is one.
fn can_win_at_once(
    driver: &mut Driver,
    files: &[FileId],
    round: Word,
    work: u64,
) -> RunResult<bool> {
    if let Some(victors) = driver.victors(round) {
        let acts = &driver.record.acts;
        let is_contested = acts.iter().any(|act| act.seat != acts[0].seat);
        return Ok(!victors.is_empty() && !is_contested);
    }
    let Some(opener) = driver.decider() else {
        return Ok(false);
    };
    let work_limit = driver.engine.executed() + work;
    let mut search = FirstTurnSearch {
        driver,
        files,
        opener,
        round,
        work_limit,
    };
    search.can_win_within(LONGEST_TURN)
}

/// The search of one deal.
struct FirstTurnSearch<'s> {
    driver: &'s mut Driver,
    /// Only the asides of these files are tried, since the game's own lead nowhere and can go on
    /// for ever.
    files: &'s [FileId],
    opener: Seat,
    round: Word,
    /// The search gives up once the driver has run so many instructions in all.
    work_limit: u64,
}

impl FirstTurnSearch<'_> {
    fn can_win_within(&mut self, decisions: usize) -> RunResult<bool> {
        if let Some(victors) = self.driver.victors(self.round) {
            return Ok(victors.contains(self.opener.word()));
        }
        if decisions == 0 || self.driver.decider() != Some(self.opener) {
            return Ok(false);
        }

        let start = self.driver.state();
        let moves = self.moves_to_try()?;
        let heap_size = self.driver.engine.heap().size();
        for chosen in moves {
            let act = self.driver.act(self.opener, Deed::Legal, chosen);
            self.driver.perform(act)?;
            let has_changed = self.driver.state() != start;
            if has_changed && self.can_win_within(decisions - 1)? {
                return Ok(true);
            }

            self.driver.record.acts.pop();
            self.driver.engine.restore(&start);
            self.driver.engine.heap_mut().truncate(heap_size);
            if self.driver.engine.executed() > self.work_limit {
                break;
            }
        }
        Ok(false)
    }

    /// The opener's legal moves, and then their asides.
    fn moves_to_try(&mut self) -> RunResult<Vec<Move>> {
        let driver = &mut *self.driver;
        let mut moves = Vec::new();
        driver.engine.moves(&mut moves)?;
        for aside in driver.offered(self.opener, driver.compiled.host.asides)? {
            if let Some(action) = driver.build.rules.action(aside.action)
                && self.files.contains(&action.site.span.file)
            {
                moves.push(aside);
            }
        }
        Ok(moves)
    }
}
