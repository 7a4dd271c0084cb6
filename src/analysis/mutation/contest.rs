//! Shortens a game for as long as it still kills some mutants.

use super::Playback;
use crate::analysis::explorer::shortened;
use crate::game::Record;
use crate::model::Cancel;

/// One game under the real rules, and under each edit that it must notice.
pub struct Contest {
    pub real: Playback,
    pub mutants: Vec<Playback>,
}

impl Contest {
    /// As short a game as can be found within some work, in instructions.
    pub fn shortened(&mut self, record: Record, most_work: u64, cancel: &Cancel) -> Record {
        let seats = self.real.driver.components().seats().count();
        shortened(record, 0, seats, cancel, |candidate| {
            if self.work() > most_work {
                None
            } else {
                self.trimmed(candidate)
            }
        })
    }

    /// The game up to where the last mutant parts from it, if they all do.
    fn trimmed(&mut self, record: &Record) -> Option<Record> {
        let game = self.real.reference(record)?;
        let mut longest = 0;
        for mutant in &mut self.mutants {
            longest = longest.max(mutant.parting_from(&game, &self.real.driver)?);
        }
        let mut record = game.record;
        record.acts.truncate(longest);
        Some(record)
    }

    fn work(&self) -> u64 {
        self.real.work() + self.mutants.iter().map(Playback::work).sum::<u64>()
    }
}
