//! Makes one decision for a bot of any kind.

use std::sync::Arc;

use super::determinisation::Determiniser;
use super::fingerprints::{Fingerprinter, MoveFingerprint};
use super::greedy::Greedy;
use super::{BotKind, search};
use crate::compile::Purpose;
use crate::game::{Act, Build, Deed, Driver, Error};
use crate::model::Seat;
use crate::vm::{Move, Rng, RunResult, Status};

/// The machines that bots think on. A mind remembers nothing from one decision to the next.
pub struct Mind {
    determiniser: Determiniser,
    fingerprinter: Fingerprinter,
    greedy: Greedy,
}

impl Mind {
    /// Gets the programs that bots need in order to think under some rules. `is_carried` says
    /// whether the game's record starts from a carried position.
    pub fn new(build: &Arc<Build>, is_carried: bool) -> Result<Mind, Error> {
        let driver = Driver::for_purpose(build, Purpose::Searching, is_carried)?;
        let tracer = Driver::tracing(build.clone());
        Ok(Mind {
            fingerprinter: Fingerprinter::new(driver.components()),
            determiniser: Determiniser::new(driver, tracer),
            greedy: Greedy::default(),
        })
    }

    /// A mind for another thread, which shares the compiled programs.
    pub fn another(&self) -> Mind {
        Mind {
            fingerprinter: self.fingerprinter.clone(),
            determiniser: self.determiniser.another(),
            greedy: Greedy::default(),
        }
    }

    /// What a bot does in the position that `table` stands at, and is left at.
    ///
    /// The act follows from `rng` and from what the decider has seen, and from nothing else.
    pub fn decide(
        &mut self,
        kind: BotKind,
        playouts: u32,
        table: &mut Driver,
        rng: &mut Rng,
    ) -> RunResult<Option<Act>> {
        let Some(seat) = table.decider() else {
            return Ok(None);
        };
        if table.engine.status() == Status::Amending {
            return Ok(Some(Act::next_round(seat)));
        }

        let chosen = match kind {
            BotKind::Random => table.engine.pick(rng)?,
            BotKind::Greedy | BotKind::Search => self.think(kind, playouts, table, seat, rng)?,
        };
        Ok(chosen.map(|chosen| table.act(seat, Deed::Legal, chosen)))
    }

    /// The move of a greedy or searching bot, if it has any.
    fn think(
        &mut self,
        kind: BotKind,
        playouts: u32,
        table: &mut Driver,
        seat: Seat,
        rng: &mut Rng,
    ) -> RunResult<Option<Move>> {
        let mut legal = self.fingerprinter.legal_moves(table)?;
        // The order in which moves are listed could depend on a secret.
        legal.sort_unstable();

        let ranked = if legal.len() < 2 {
            Vec::new()
        } else if kind == BotKind::Greedy {
            let best = self.greedy_move(table, seat, rng)?;
            best.into_iter().collect()
        } else {
            self.rank_by_search(playouts, table, seat, rng)?
        };

        for fingerprint in ranked {
            if let Some(best) = legal.iter().find(|legal| legal.fingerprint == fingerprint) {
                return Ok(Some(best.chosen));
            }
        }
        // Either there was nothing to rank, or the determinisations had none of the true moves,
        // as can happen when secrets are dealt again without inference.
        Ok(rng.pick(&legal).map(|legal| legal.chosen))
    }

    /// The greedy choice in one determinisation.
    fn greedy_move(
        &mut self,
        table: &mut Driver,
        seat: Seat,
        rng: &mut Rng,
    ) -> RunResult<Option<MoveFingerprint>> {
        if table.engine.status() == Status::Moving {
            let true_state = table.state();
            let chosen = self.redeal_and_choose(table, seat, rng);
            table.engine.restore(&true_state);
            return Ok(chosen?.map(|chosen| self.fingerprinter.of_move(table, &chosen)));
        }

        // A waiting question may hold a secret that no zone or variable does. Dealing again would
        // leave that secret in place, so inference is needed.
        self.determiniser
            .prepare(&table.record, seat, &self.fingerprinter, 1, rng)?;
        let driver = self.determiniser.enter(0, rng)?;
        let chosen = self.greedy.choose(driver, rng)?;
        Ok(chosen.map(|chosen| self.fingerprinter.of_move(driver, &chosen)))
    }

    /// Deals the secrets of the table itself again, so the caller must restore its state.
    fn redeal_and_choose(
        &mut self,
        table: &mut Driver,
        seat: Seat,
        rng: &mut Rng,
    ) -> RunResult<Option<Move>> {
        self.determiniser.redeal(table, seat, rng)?;
        self.greedy.choose(table, rng)
    }

    fn rank_by_search(
        &mut self,
        playouts: u32,
        table: &Driver,
        seat: Seat,
        rng: &mut Rng,
    ) -> RunResult<Vec<MoveFingerprint>> {
        let determiniser = &mut self.determiniser;
        let count = search::determinisations_for(playouts);
        determiniser.prepare(&table.record, seat, &self.fingerprinter, count, rng)?;
        search::rank_moves(determiniser, &self.fingerprinter, seat, playouts, rng)
    }
}
