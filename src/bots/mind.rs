//! Makes one decision for a bot of any kind.

use std::sync::Arc;

use super::blind::{Experience, Guesser, Trying, rank_guessed};
use super::determinisation::Determiniser;
use super::fingerprints::{Fingerprinter, MoveFingerprint};
use super::greedy::Greedy;
use super::savepoint::Savepoint;
use super::{BotKind, Effort, Inquiry, IsStopped, Strategy, search};
use crate::compile::Purpose;
use crate::game::{Act, Build, Deed, Driver, Error};
use crate::model::Seat;
use crate::vm::{Move, Rng, RunResult, Status};
use std::collections::HashMap;

/// The machines that bots think on. A mind follows one game from each decision to the next, but
/// what it decides does not depend on what it was asked before.
pub struct Mind {
    determiniser: Determiniser,
    fingerprinter: Fingerprinter,
    greedy: Greedy,
    /// For each seat that has had to decide, in a game where moves go unheard or rules are secret.
    guessers: HashMap<Seat, Guesser>,
    /// What the seat that must decide has learned of any secret rules.
    pub experience: Experience,
    pub trying: Trying,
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
            guessers: HashMap::new(),
            experience: Experience::default(),
            trying: Trying::default(),
        })
    }

    /// A mind for another thread, which shares the compiled programs.
    pub fn another(&self) -> Mind {
        Mind {
            fingerprinter: self.fingerprinter.clone(),
            determiniser: self.determiniser.another(),
            greedy: Greedy::default(),
            guessers: HashMap::new(),
            experience: Experience::default(),
            trying: Trying::default(),
        }
    }

    /// Must be called whenever the table's record has changed in any way but by growing.
    pub fn forget_game(&mut self) {
        self.determiniser.forget_game();
        self.guessers.clear();
    }

    /// How many instructions its machines have ever run.
    pub fn executed(&self) -> u64 {
        let guessers = self.guessers.values().map(Guesser::executed);
        self.determiniser.executed() + guessers.sum::<u64>()
    }

    /// What a bot does in the position that `table` stands at, and is left at.
    ///
    /// The act follows from `rng` and from what the decider has seen, and from nothing else. Once
    /// `is_stopped` holds, it soon gives some legal act, which should not be used.
    pub fn decide(
        &mut self,
        kind: BotKind,
        playouts: u32,
        table: &mut Driver,
        rng: &mut Rng,
        is_stopped: IsStopped,
    ) -> RunResult<Option<Act>> {
        let Some(seat) = table.decider() else {
            return Ok(None);
        };
        if table.engine.status() == Status::Amending {
            return Ok(Some(Act::next_round(seat)));
        }

        // The advice that comes with a secret rule's question is part of that rule.
        let knows_all_rules = table.unknown_rules(seat).is_empty();
        if knows_all_rules && let Some(answer) = table.advised_answer() {
            return Ok(Some(table.act(seat, Deed::Legal, answer)));
        }

        let is_veiled = table.build.rules.is_veiled();
        if is_veiled && !(kind == BotKind::Random && self.trying.is_free(table)) {
            let tries =
                self.rank_tries(Strategy { kind, playouts }, table, seat, rng, is_stopped)?;
            if let Some(act) = self.trying.first_of(tries, table)? {
                return Ok(Some(act));
            }
            if matches!(self.trying, Trying::Never) && table.engine.status() == Status::Moving {
                return Ok(None);
            }
        }

        let heap_size = table.engine.heap().size();
        let chosen = match kind {
            _ if is_veiled => table.engine.pick(rng)?,
            BotKind::Random => table.engine.pick(rng)?,
            BotKind::Greedy | BotKind::Search => {
                self.think(kind, playouts, table, seat, rng, is_stopped)?
            }
        };
        let Some(chosen) = chosen else {
            return Ok(None);
        };
        let act = table.act(seat, Deed::Legal, chosen);
        // Finding the moves makes lists and texts. The act can make its own list again.
        if act.texts.is_empty() {
            table.engine.heap_mut().truncate(heap_size);
        }
        let chosen = act.with_list_made(&mut table.engine);
        Ok(Some(Act { chosen, ..act }))
    }

    /// What a seat that cannot be told its legal moves would try, best first.
    fn rank_tries(
        &mut self,
        strategy: Strategy,
        table: &mut Driver,
        seat: Seat,
        rng: &mut Rng,
        is_stopped: IsStopped,
    ) -> RunResult<Vec<Act>> {
        let inquiry = Inquiry {
            seat,
            effort: Effort {
                playouts: strategy.playouts,
            },
            fingerprinter: &self.fingerprinter,
            is_stopped,
        };
        let determiniser = &mut self.determiniser;
        let guesser = self
            .guessers
            .entry(seat)
            .or_insert_with(|| Guesser::new(seat, &determiniser.driver));
        if !guesser.catch_up(&table.record, &mut determiniser.driver, inquiry)? {
            return Ok(Vec::new());
        }

        let size = guesser.lend_heap_to(&mut determiniser.driver);
        let count = inquiry.effort.determinisations();
        let guesses = guesser.guesses(count, &mut determiniser.driver, rng);
        let mut tries = rank_guessed(determiniser, guesses, strategy.kind, inquiry, rng);
        guesser.reclaim_heap_from(&mut determiniser.driver, size);

        if !self.experience.is_empty() && table.engine.status() == Status::Moving {
            tries.sort_by_cached_key(|act| {
                let chosen = act.heard_by(&mut table.engine, &[]);
                self.experience
                    .warns_against(&table.describe(seat, &chosen))
            });
        }
        Ok(tries)
    }

    /// The move of a greedy or searching bot, if it has any.
    fn think(
        &mut self,
        kind: BotKind,
        playouts: u32,
        table: &mut Driver,
        seat: Seat,
        rng: &mut Rng,
        is_stopped: IsStopped,
    ) -> RunResult<Option<Move>> {
        let mut legal = self.fingerprinter.legal_moves(table)?;
        // The order in which moves are listed could depend on a secret.
        legal.sort_unstable();

        let determiniser = &mut self.determiniser;
        let inquiry = Inquiry {
            seat,
            effort: Effort { playouts },
            fingerprinter: &self.fingerprinter,
            is_stopped,
        };
        let ranked = if legal.len() < 2 {
            Vec::new()
        } else if kind == BotKind::Greedy {
            let best = greedy_move(&mut self.greedy, determiniser, table, inquiry, rng)?;
            best.into_iter().collect()
        } else {
            rank_by_search(determiniser, table, inquiry, rng)?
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
}

/// The greedy choice in one determinisation.
fn greedy_move(
    greedy: &mut Greedy,
    determiniser: &mut Determiniser,
    table: &mut Driver,
    inquiry: Inquiry,
    rng: &mut Rng,
) -> RunResult<Option<MoveFingerprint>> {
    let mut choose = |driver: &mut Driver, rng: &mut Rng| {
        let chosen = greedy.choose(driver, rng)?;
        Ok(chosen.map(|chosen| inquiry.fingerprinter.of_move(driver, &chosen)))
    };

    if table.engine.status() == Status::Moving {
        let true_position = Savepoint::of(&table.engine);
        let redealt = determiniser.redeal(table, inquiry.seat, rng);
        let chosen = redealt.and_then(|()| choose(table, rng));
        true_position.restore(&mut table.engine);
        return chosen;
    }

    // A waiting question may hold a secret that no zone or variable does. Dealing again would
    // leave that secret in place, so inference is needed.
    if !determiniser.prepare(&table.record, inquiry, 1, rng)? {
        return Ok(None);
    }
    let driver = determiniser.enter(0, rng)?;
    choose(driver, rng)
}

fn rank_by_search(
    determiniser: &mut Determiniser,
    table: &Driver,
    inquiry: Inquiry,
    rng: &mut Rng,
) -> RunResult<Vec<MoveFingerprint>> {
    let count = inquiry.effort.determinisations();
    if !determiniser.prepare(&table.record, inquiry, count, rng)? {
        return Ok(Vec::new());
    }
    search::rank_moves(determiniser, inquiry, rng)
}
