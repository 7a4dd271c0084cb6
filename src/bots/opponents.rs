//! The bots at a table with people.

use std::collections::HashSet;
use std::sync::Arc;

use super::{BotKind, Lineup, Mind};
use crate::compile::{Compiled, Purpose};
use crate::game::{Act, Driver, Error, Game, Record};
use crate::link::house_rules;
use crate::model::{Problem, Seat};
use crate::vm::{Move, Rng, RunResult, mix};

/// How many other moves a bot tries after a fault. A move that never ends takes a while to fail.
const MOST_RETRIES: usize = 64;

/// Plays the seats of a `Game` that people do not take.
pub struct Opponents {
    pub lineup: Lineup,
    /// The machines for the rules that the bots were last asked about.
    machines: Option<BotMachines>,
    /// The faults that have been given back already, each with its place.
    reported_faults: HashSet<String>,
}

/// What bots need in order to think under one set of rules. It is kept, since compiling is slow.
struct BotMachines {
    /// The game's own program, which is replaced whenever the rules change.
    game_program: Arc<Compiled>,
    /// Stands at the true position during a decision.
    table: Driver,
    mind: Mind,
}

impl BotMachines {
    fn new(game: &Game) -> Result<BotMachines, Error> {
        Ok(BotMachines {
            game_program: game.build.compiled.clone(),
            table: game.driver(Purpose::Searching)?,
            mind: Mind::new(game)?,
        })
    }

    fn are_for(&self, game: &Game) -> bool {
        Arc::ptr_eq(&self.game_program, &game.build.compiled)
    }

    fn decide(
        &mut self,
        kind: BotKind,
        playouts: u32,
        record: &Record,
        rng: &mut Rng,
    ) -> RunResult<Option<Act>> {
        self.table.replay(record)?;
        self.mind.decide(kind, playouts, &mut self.table, rng)
    }
}

impl Opponents {
    pub fn new(lineup: Lineup) -> Opponents {
        Opponents {
            lineup,
            machines: None,
            reported_faults: HashSet::new(),
        }
    }

    /// The legal move that a bot of that kind would make, if there is any. The move is not made.
    pub fn choose(&mut self, kind: BotKind, game: &mut Game) -> Result<Option<Move>, Error> {
        let mut rng = rng_for(game);
        if kind == BotKind::Random || game.legal.len() < 2 {
            return Ok(rng.pick(&game.legal).copied());
        }

        let playouts = self.lineup.playouts;
        let machines = self.machines_for(game)?;
        let decision = machines.decide(kind, playouts, &game.record, &mut rng);
        let Some(act) = decision.map_err(|fault| game.build.fault(&fault))? else {
            return Err(programs_disagree());
        };

        let chosen = act.heard_by(&mut game.engine, &game.legal);
        if !game.legal.contains(&chosen) {
            return Err(programs_disagree());
        }
        Ok(Some(chosen))
    }

    fn machines_for(&mut self, game: &Game) -> Result<&mut BotMachines, Error> {
        let machines = match self.machines.take() {
            Some(machines) if machines.are_for(game) => machines,
            _ => BotMachines::new(game)?,
        };
        Ok(self.machines.insert(machines))
    }

    /// Decides for whoever must decide now. When that means adding a rule, `is_sound` judges a
    /// trial game that has the rule.
    ///
    /// A bot that meets a fault in the rules makes another move, so that the game goes on. The
    /// fault is then given back as `Ok(Some(fault))`, but only the first time that it is met.
    pub fn play(
        &mut self,
        kind: BotKind,
        game: &mut Game,
        is_sound: fn(&Game) -> bool,
    ) -> Result<Option<Error>, Error> {
        if game.wants_rule() {
            add_house_rule(game, is_sound)?;
            return Ok(None);
        }
        let Some(seat) = game.decider() else {
            return Ok(None);
        };
        let Err(fault) = self.make_chosen_move(kind, game, seat) else {
            return Ok(None);
        };

        if !make_any_move(game, seat) {
            return Err(fault);
        }
        let is_new = self.reported_faults.insert(fault.with_place());
        if is_new { Ok(Some(fault)) } else { Ok(None) }
    }

    fn make_chosen_move(
        &mut self,
        kind: BotKind,
        game: &mut Game,
        seat: Seat,
    ) -> Result<(), Error> {
        match self.choose(kind, game)? {
            Some(chosen) => game.make(seat, chosen),
            None => Ok(()),
        }
    }
}

/// The same seed and moves give the same choice, whatever was asked or taken back before.
fn rng_for(game: &Game) -> Rng {
    Rng::for_bots(mix(game.setup.seed, game.inputs.len() as u64))
}

/// Bots think on a program of their own, which should have just the moves that the game's has.
fn programs_disagree() -> Error {
    Problem::new("the bot did not choose one of the legal moves")
        .hint("this is a bug in houserules, and not in the rules")
        .into()
}

/// Tries legal moves at random until one is made without a fault, and says whether one was.
fn make_any_move(game: &mut Game, seat: Seat) -> bool {
    let mut moves = game.legal.clone();
    rng_for(game).shuffle(&mut moves);
    for chosen in moves.into_iter().take(MOST_RETRIES) {
        if game.make(seat, chosen).is_ok() {
            return true;
        }
    }
    false
}

/// Adds a bundled house rule that is new and sound at this table, if one is left.
fn add_house_rule(game: &mut Game, is_sound: fn(&Game) -> bool) -> Result<(), Error> {
    let mut names = house_rules();
    rng_for(game).shuffle(&mut names);
    for name in names {
        let declaration = format!("use {name}");
        let Ok(trial) = game.trial(&declaration) else {
            continue;
        };
        let is_new = trial.build.set.addition_texts != game.build.set.addition_texts;
        if !is_new || !is_sound(&trial) {
            continue;
        }
        if game.declare(&declaration).is_ok() {
            return Ok(());
        }
    }
    // An empty declaration starts the next round with no new rule.
    game.declare("")
}
