//! Searches for a win before anyone else has moved.

use super::sample::LONG_ROUND;
use super::shares::Share;
use crate::analysis::explorer::{Explorer, Style, game_seed};
use crate::game::{Deed, Record, Runner};
use crate::model::{BitSet, FileId, Seat, Word};
use crate::vm::{RunResult, Status};

const DEALS: u64 = 40;
const LONGEST_TURN: usize = 16;
/// In instructions: for each deal, and for a game that always starts alike.
const WORK: u64 = 100_000;
const WORK_ALONE: u64 = 10_000_000;

struct Search<'s> {
    runner: &'s mut Runner,
    /// Only the asides of these files are tried, since the game's own lead nowhere and can go on for ever.
    files: &'s [FileId],
    opener: Option<Seat>,
    round: Word,
    enough: u64,
}

/// In how many deals whoever starts can win at once, and the shortest such game.
pub fn instant_wins(runner: &mut Runner, files: &[FileId], series: u64) -> (Share, Option<Record>) {
    let (mut share, mut shortest) = (Share(0.0, 0), None::<Record>);
    for seed in (0..DEALS).map(|deal| game_seed(series, deal)) {
        let (mut explorer, mut is_only_deal) = (Explorer::new(Style::Random, seed), false);
        let mut search = || {
            runner.restart(seed)?;
            let round = runner.round();
            while runner.engine.status() == Status::Asking && runner.record.acts.len() < LONG_ROUND
            {
                explorer
                    .next(runner)?
                    .map_or(Ok(()), |act| runner.perform(act))?;
            }
            is_only_deal = !runner.engine.past().has_used_chance() && runner.record.acts.is_empty();
            if let Some(victors) = runner.victors(round) {
                return Ok(!victors.vacant());
            }
            let enough = runner.engine.executed() + if is_only_deal { WORK_ALONE } else { WORK };
            Search {
                opener: runner.decider(),
                runner,
                files,
                round,
                enough,
            }
            .wins(LONGEST_TURN)
        };
        let wins = search().unwrap_or(false);
        share = Share(share.0 + f64::from(wins), share.1 + 1);
        if wins
            && shortest
                .as_ref()
                .is_none_or(|known| known.acts.len() > runner.record.acts.len())
        {
            shortest = Some(runner.record.clone());
        }
        if is_only_deal {
            break;
        }
    }
    (share, shortest)
}

impl Search<'_> {
    /// The runner is left at the win, if there is one.
    fn wins(&mut self, depth: usize) -> RunResult<bool> {
        if let Some(victors) = self.runner.victors(self.round) {
            return Ok(self
                .opener
                .is_some_and(|seat| victors.contains(seat.word())));
        }
        let Some(seat) = self
            .opener
            .filter(|_| self.runner.decider() == self.opener && depth > 0)
        else {
            return Ok(false);
        };
        let (mut moves, before, rules) = (
            Vec::new(),
            self.runner.state(),
            self.runner.build.rules.clone(),
        );
        self.runner.engine.moves(&mut moves)?;
        let mut asides = self
            .runner
            .offered(seat, self.runner.compiled.host.asides)?;
        asides.retain(|aside| {
            rules
                .action(aside.action)
                .is_some_and(|action| self.files.contains(&action.site.span.file))
        });
        for chosen in moves.into_iter().chain(asides) {
            self.runner
                .perform(self.runner.act(seat, Deed::Legal, chosen))?;
            if self.runner.state() != before && self.wins(depth - 1)? {
                return Ok(true);
            }
            self.runner.record.acts.pop();
            self.runner.engine.restore(&before);
            if self.runner.engine.executed() > self.enough {
                break;
            }
        }
        Ok(false)
    }
}
