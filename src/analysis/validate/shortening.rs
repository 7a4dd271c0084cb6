//! Finds a short game that shows an incident, for a finding's `see it:` command.

use super::incident::{Clash, Incident};
use super::sample::Sample;
use crate::analysis::explorer::{PlayStyle, StyledPlayer, adapt_act, game_seed, shortened};
use crate::game::{Act, Driver, Record};
use crate::vm::RunResult;

/// The work that is spent on new games, in the hope of one that shows an incident sooner.
const NEW_GAMES_WORK: u64 = 5_000_000;

/// Gives the next act of a game, or `None` to stop.
type ActSource<'s> = dyn FnMut(&mut Driver) -> RunResult<Option<Act>> + 's;

impl Sample {
    /// As short a game as can be found that shows the incident which `record` shows. The driver and
    /// the monitor are left at the end of that game, unless the work is cancelled.
    pub fn shortest_game(&mut self, incident: Incident, mut record: Record) -> Record {
        if !self.is_screening {
            record = self.shortest_of_new_games(incident, record);
            let opened = self.driver.opened();
            let seats = self.seat_count();
            let cancel = self.cancel.clone();
            record = shortened(record, opened, seats, &cancel, |candidate| {
                self.replay_until(incident, candidate)
            });
        }

        self.replay_until(incident, &record);
        // Incidents that turned up on the way belong to no game of the sample.
        self.monitor.incidents.clear();
        record
    }

    /// Plays other deals, each only for as long as it could still be shorter than the best so far.
    fn shortest_of_new_games(&mut self, incident: Incident, mut shortest: Record) -> Record {
        // One lap of the table is short enough.
        let short_enough = self.driver.opened() + self.seat_count();
        let work_limit = self.work() + NEW_GAMES_WORK;

        for number in 0.. {
            if shortest.acts.len() <= short_enough || self.work() > work_limit {
                break;
            }
            if self.cancel.is_cancelled() {
                break;
            }
            let seed = game_seed(self.series, number);
            let most_acts = shortest.acts.len() - 1;
            let mut player = StyledPlayer::new(PlayStyle::careful_or_rowdy(number), seed);
            let mut next_act = |driver: &mut Driver| {
                if driver.record.acts.len() >= most_acts {
                    return Ok(None);
                }
                player.next(driver)
            };
            if let Some(shorter) = self.game_until(incident, seed, &mut next_act) {
                shortest = shorter;
            }
        }
        shortest
    }

    /// Follows a record for as long as its acts can be made, and gives the game up to the incident.
    fn replay_until(&mut self, incident: Incident, record: &Record) -> Option<Record> {
        let mut acts = record.acts[self.driver.opened()..].iter();
        let mut next_act = |driver: &mut Driver| match acts.next() {
            Some(act) => adapt_act(driver, act),
            None => Ok(None),
        };
        self.game_until(incident, record.seed, &mut next_act)
    }

    /// The game up to where the incident happens, if it does before the acts run out.
    fn game_until(
        &mut self,
        incident: Incident,
        seed: u64,
        next_act: &mut ActSource,
    ) -> Option<Record> {
        let has_happened = match self.play_until(incident, seed, next_act) {
            Ok(has_happened) => has_happened,
            Err(_) => incident == Incident::Fault,
        };
        has_happened.then(|| self.driver.record.clone())
    }

    /// Plays until the monitor notices the incident or the acts run out, and says which it was.
    fn play_until(
        &mut self,
        incident: Incident,
        seed: u64,
        next_act: &mut ActSource,
    ) -> RunResult<bool> {
        self.driver.restart(seed)?;
        while !self.cancel.is_cancelled() {
            self.charge_for_act();
            if self.is_shown_here(incident)? {
                return Ok(true);
            }
            let Some(act) = next_act(&mut self.driver)? else {
                return Ok(false);
            };
            self.driver.perform(act)?;
        }
        Ok(false)
    }

    /// Whether the latest act, or the position that it led to, shows the incident.
    fn is_shown_here(&mut self, incident: Incident) -> RunResult<bool> {
        self.monitor.incidents.clear();
        self.monitor.hear_act(&mut self.driver);
        self.driver.inspect()?;

        // A contradiction is about a move that is never made, so only a survey finds it.
        if matches!(incident, Incident::Clash(Clash::Contradicted { .. })) {
            for seat in self.driver.components().seats() {
                if self.monitor.incidents.contains(&incident) {
                    break;
                }
                self.monitor.survey(&mut self.driver, seat)?;
            }
        }
        Ok(self.monitor.incidents.contains(&incident))
    }
}
