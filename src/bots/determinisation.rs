//! Positions that a seat cannot tell from the true one.

use super::inference::{Fitter, World};
use super::knowledge::knowledge;
use super::names::Names;
use crate::game::{Deed, Record, Runner};
use crate::model::{Seat, Word, limits};
use crate::types::Lifetime;
use crate::vm::{Rng, RunResult, State, Status};

/// In instructions: to find the first world, and each further one.
const FINDING_WORK: u64 = 30_000_000;
const VARYING_WORK: u64 = 600_000;

enum Source {
    /// Nothing is hidden.
    Plain(State),
    Fitted(Vec<World>),
    /// With no world that fits, the hidden things are simply dealt again, with these seeds.
    Blurred(Seat, Vec<u64>),
}

pub struct Worlds {
    /// Stands at the world that was last entered.
    pub quick: Runner,
    pub telling: Runner,
    /// Another game, from which to borrow secret variables.
    stranger: Runner,
    record: Record,
    source: Source,
    /// In the world that was last entered, groups of cards that could as well be in each other's places.
    loose: Vec<Vec<Word>>,
}

impl Worlds {
    pub fn new(quick: Runner, telling: Runner) -> Worlds {
        let stranger = Runner::new(
            quick.build.clone(),
            quick.compiled.clone(),
            Record::default(),
        );
        Worlds {
            quick,
            telling,
            stranger,
            record: Record::default(),
            source: Source::Plain(State::default()),
            loose: Vec::new(),
        }
    }

    pub fn count(&self) -> usize {
        match &self.source {
            Source::Plain(_) => 1,
            Source::Fitted(worlds) => worlds.len(),
            Source::Blurred(_, seeds) => seeds.len(),
        }
    }

    pub fn hide_nothing(&self) -> bool {
        matches!(self.source, Source::Plain(_))
    }

    /// Whether each has been checked against all that the seat has seen.
    #[cfg(test)]
    pub fn are_fitted(&self) -> bool {
        matches!(self.source, Source::Fitted(_))
    }

    /// Makes ready some worlds in which that seat would have seen the same as in the true game.
    pub fn imagine(
        &mut self,
        truth: &Record,
        seat: Seat,
        names: &Names,
        count: usize,
        rng: &mut Rng,
    ) -> RunResult {
        self.record = truth.clone();
        self.quick.replay(truth)?;
        let holds_a_roll = self.quick.engine.status() == Status::Asking
            && self.quick.engine.past().has_used_chance();
        if !self.quick.build.has_secrets() && !holds_a_roll {
            self.source = Source::Plain(self.quick.state());
            return Ok(());
        }
        self.source = Source::Blurred(seat, (0..count).map(|_| rng.seed()).collect());
        // A game can be played again only from a moment that had no secrets.
        let lasting_secrets = self
            .quick
            .build
            .rules
            .stores
            .iter()
            .any(|store| store.seen_by.is_some() && store.lasts == Lifetime::Match);
        if truth.carried.is_some()
            && (lasting_secrets
                || truth
                    .acts
                    .first()
                    .is_none_or(|act| act.deed != Deed::NextRound))
        {
            return Ok(());
        }
        let steps = knowledge(&mut self.telling, truth, seat, names)?;
        let start = Record {
            seed: 0,
            carried: truth.carried.clone(),
            acts: Vec::new(),
        };
        let mut fitter = Fitter {
            runner: &mut self.telling,
            start: start.clone(),
            steps: &steps,
            seat,
            names,
            played: 0,
        };
        let mut worlds = vec![fitter.find(fitter.work() + FINDING_WORK, rng)];
        if fitter.fits(&worlds[0]) {
            let enough = fitter.work() + count as u64 * VARYING_WORK;
            while worlds.len() < count && fitter.work() < enough {
                worlds.push(fitter.vary(
                    worlds[worlds.len() - 1].clone(),
                    fitter.work() + VARYING_WORK,
                    rng,
                ));
            }
            (self.record, self.source) = (start, Source::Fitted(worlds));
        }
        Ok(())
    }

    /// Puts the quick runner in one of them, with fresh dice for what is to come.
    pub fn enter(&mut self, which: usize, rng: &mut Rng) -> RunResult<&mut Runner> {
        self.loose.clear();
        match &self.source {
            Source::Plain(state) if self.quick.engine.heap().is_roomy() => {
                self.quick.engine.restore(state)
            }
            Source::Plain(_) => {
                self.quick.replay(&self.record)?;
                self.source = Source::Plain(self.quick.state());
            }
            Source::Fitted(worlds) => {
                self.quick.engine.chance().guess = Some(worlds[which].guess.clone());
                let played = self.quick.rewind(&self.record).and_then(|()| {
                    worlds[which]
                        .acts
                        .iter()
                        .try_for_each(|act| self.quick.repeat(act))
                });
                self.quick.engine.chance().guess = None;
                self.quick.engine.chance().shuffled.clear();
                played?;
                // Cards in hand are loose if nothing has been worked out from them, and any deal of them has fitted.
                let is_free = worlds.len() > 4
                    && worlds[1..].iter().all(|world| world.is_redealt)
                    && !has_secret_variables(&self.quick);
                self.loose =
                    worlds[which].unseen(is_free && self.quick.engine.status() == Status::Moving);
            }
            &Source::Blurred(seat, ref seeds) => {
                self.quick.replay(&self.record)?;
                blur(
                    &mut self.quick,
                    &mut self.stranger,
                    seat,
                    &mut Rng::for_bots(seeds[which]),
                )?;
            }
        }
        self.quick.engine.chance().luck.rng = Rng::for_game(rng.seed());
        Ok(&mut self.quick)
    }

    /// Makes a further world out of the one that was last entered, at little cost.
    pub fn stir(&mut self, rng: &mut Rng) {
        self.quick.engine.chance().luck.rng = Rng::for_game(rng.seed());
        for cards in &self.loose {
            let mut others = cards.clone();
            rng.shuffle(&mut others);
            self.quick.exchange_cards(cards, &others);
        }
    }

    /// The quick way to a world, which takes no account of what can be inferred.
    pub fn blur(&mut self, runner: &mut Runner, seat: Seat, rng: &mut Rng) -> RunResult {
        blur(runner, &mut self.stranger, seat, rng)
    }
}

fn has_secret_variables(runner: &Runner) -> bool {
    runner
        .build
        .rules
        .stores
        .iter()
        .any(|store| store.seen_by.is_some() && store.holds.is_none())
}

fn blur(runner: &mut Runner, stranger: &mut Runner, seat: Seat, rng: &mut Rng) -> RunResult {
    runner.engine.chance().luck.rng = Rng::for_game(rng.seed());
    if has_secret_variables(runner) {
        // Its deck is not stacked as the true one may be.
        stranger.engine.chance().guess = Some(crate::vm::Guess::new(rng.seed()));
        stranger.engine.chance().shuffled.clear();
        stranger.restart(0)?;
        for _ in 0..limits::MEMBERS {
            if stranger.engine.status() != Status::Asking || stranger.engine.play_out(rng, 1)? == 0
            {
                break;
            }
        }
    }
    if runner.build.has_secrets() {
        runner.forget_secrets(seat, stranger, rng)
    } else {
        Ok(())
    }
}
