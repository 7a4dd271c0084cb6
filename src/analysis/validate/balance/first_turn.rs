//! A depth-first search of the first turn, for a win before anyone else has moved.

use super::shares::Share;
use crate::analysis::explorer::{Explorer, PlayStyle, game_seed};
use crate::analysis::validate::sample::{LONG_ROUND, Sample};
use crate::game::{Deed, Record, Runner};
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
    let mut runner = sample.runner.another();
    let mut found = FirstTurnWins::default();
    for deal in 0..DEALS {
        // A deal that meets a fault counts as not won. It is for the sample to report faults.
        let Ok(round) = deal_and_answer(&mut runner, game_seed(sample.series, deal)) else {
            found.share.add(0.0);
            continue;
        };
        let is_only_deal =
            !runner.engine.carryover().has_used_chance() && runner.record.acts.is_empty();
        let work = if is_only_deal {
            WORK_FOR_ONLY_DEAL
        } else {
            WORK_FOR_A_DEAL
        };

        if let Ok(true) = can_win_at_once(&mut runner, files, round, work) {
            found.add_win(&runner.record);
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
fn deal_and_answer(runner: &mut Runner, seed: u64) -> RunResult<Word> {
    let mut explorer = Explorer::new(PlayStyle::Random, seed);
    runner.restart(seed)?;
    let round = runner.round();
    while runner.engine.status() == Status::Asking && runner.record.acts.len() < LONG_ROUND {
        if let Some(act) = explorer.next(runner)? {
            runner.perform(act)?;
        }
    }
    Ok(round)
}

/// Whether the round has been won already, or the player on turn can win it without stopping. The
/// runner is left at the win, if there is one.
fn can_win_at_once(
    runner: &mut Runner,
    files: &[FileId],
    round: Word,
    work: u64,
) -> RunResult<bool> {
    if let Some(victors) = runner.victors(round) {
        return Ok(!victors.is_empty());
    }
    let Some(opener) = runner.decider() else {
        return Ok(false);
    };
    let work_limit = runner.engine.executed() + work;
    let mut search = FirstTurnSearch {
        runner,
        files,
        opener,
        round,
        work_limit,
    };
    search.can_win_within(LONGEST_TURN)
}

/// The search of one deal.
struct FirstTurnSearch<'s> {
    runner: &'s mut Runner,
    /// Only the asides of these files are tried, since the game's own lead nowhere and can go on
    /// for ever.
    files: &'s [FileId],
    opener: Seat,
    round: Word,
    /// The search gives up once the runner has run so many instructions in all.
    work_limit: u64,
}

impl FirstTurnSearch<'_> {
    fn can_win_within(&mut self, decisions: usize) -> RunResult<bool> {
        if let Some(victors) = self.runner.victors(self.round) {
            return Ok(victors.contains(self.opener.word()));
        }
        if decisions == 0 || self.runner.decider() != Some(self.opener) {
            return Ok(false);
        }

        let start = self.runner.state();
        for chosen in self.moves_to_try()? {
            let act = self.runner.act(self.opener, Deed::Legal, chosen);
            self.runner.perform(act)?;
            let has_changed = self.runner.state() != start;
            if has_changed && self.can_win_within(decisions - 1)? {
                return Ok(true);
            }

            self.runner.record.acts.pop();
            self.runner.engine.restore(&start);
            if self.runner.engine.executed() > self.work_limit {
                break;
            }
        }
        Ok(false)
    }

    /// The opener's legal moves, and then their asides.
    fn moves_to_try(&mut self) -> RunResult<Vec<Move>> {
        let runner = &mut *self.runner;
        let mut moves = Vec::new();
        runner.engine.moves(&mut moves)?;
        for aside in runner.offered(self.opener, runner.compiled.host.asides)? {
            if let Some(action) = runner.build.rules.action(aside.action)
                && self.files.contains(&action.site.span.file)
            {
                moves.push(aside);
            }
        }
        Ok(moves)
    }
}
