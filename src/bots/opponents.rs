//! The bots at a table with people.

use std::collections::HashSet;
use std::sync::Arc;

use super::{BotKind, Lineup, Mind};
use crate::compile::{Compiled, Purpose};
use crate::game::{Error, Game, Runner};
use crate::link::house_rules;
use crate::vm::{Move, Rng, mix};

/// A move that never ends takes a while to fail, so only so many are tried.
const MOST_RETRIES: usize = 64;

pub struct Opponents {
    pub lineup: Lineup,
    /// For the rules that they were last asked about.
    ready: Option<(Arc<Compiled>, Runner, Mind)>,
    faults_told: HashSet<String>,
}

impl Opponents {
    pub fn new(lineup: Lineup) -> Opponents {
        Opponents {
            lineup,
            ready: None,
            faults_told: HashSet::new(),
        }
    }

    /// The same seed and moves give the same choice, whatever was asked or taken back before.
    fn rng(game: &Game) -> Rng {
        Rng::for_bots(mix(game.setup.seed, game.inputs.len() as u64))
    }

    pub fn choose(&mut self, kind: BotKind, game: &mut Game) -> Result<Option<Move>, Error> {
        let mut rng = Opponents::rng(game);
        if kind == BotKind::Random || game.legal.len() < 2 {
            return Ok(rng.pick(&game.legal).copied());
        }
        let (_, table, mind) = match self
            .ready
            .take()
            .filter(|(compiled, ..)| Arc::ptr_eq(compiled, &game.build.compiled))
        {
            Some(ready) => self.ready.insert(ready),
            None => self.ready.insert((
                game.build.compiled.clone(),
                game.runner(Purpose::Searching)?,
                Mind::new(game)?,
            )),
        };
        let act = table
            .replay(&game.record)
            .and_then(|()| mind.decide(kind, self.lineup.playouts, table, &mut rng));
        let chosen = act
            .map_err(|fault| game.build.fault(&fault))?
            .map(|act| act.heard_by(&mut *game.engine, &game.legal));
        Ok(chosen
            .filter(|chosen| game.legal.contains(chosen))
            .or(game.legal.first().copied()))
    }

    /// Decides for whoever must decide now. `is_sound` judges a trial, for when that means adding a rule.
    ///
    /// A bot that meets a fault in the rules makes another move, so that the game goes on. Each fault is given back once.
    pub fn play(
        &mut self,
        kind: BotKind,
        game: &mut Game,
        is_sound: fn(&Game) -> bool,
    ) -> Result<Option<Error>, Error> {
        if game.wants_rule() {
            return add_rule(game, is_sound).map(|()| None);
        }
        let Some(seat) = game.decider() else {
            return Ok(None);
        };
        let played = self
            .choose(kind, game)
            .and_then(|chosen| chosen.map_or(Ok(()), |chosen| game.make(seat, chosen)));
        let Err(fault) = played else { return Ok(None) };
        let mut others = game.legal.clone();
        Opponents::rng(game).shuffle(&mut others);
        if !others
            .into_iter()
            .take(MOST_RETRIES)
            .any(|other| game.make(seat, other).is_ok())
        {
            return Err(fault);
        }
        Ok(self.faults_told.insert(fault.with_place()).then_some(fault))
    }
}

/// Adds a bundled house rule that is sound at this table, if one is left.
fn add_rule(game: &mut Game, is_sound: fn(&Game) -> bool) -> Result<(), Error> {
    let mut names = house_rules();
    Opponents::rng(game).shuffle(&mut names);
    for text in names.into_iter().map(|name| format!("use {name}")) {
        let is_new = |trial: &Game| trial.build.set.additions != game.build.set.additions;
        if game
            .trial(&text)
            .is_ok_and(|trial| is_new(&trial) && is_sound(&trial))
            && game.declare(&text).is_ok()
        {
            return Ok(());
        }
    }
    game.declare("")
}
