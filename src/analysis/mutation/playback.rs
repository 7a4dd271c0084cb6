//! Plays a game under the real rules and keeps how each position looks, so that any number of
//! mutants can be held to it.

use crate::analysis::appearance::PositionHasher;
use crate::analysis::explorer::adapt_act;
use crate::analysis::renaming::renamed;
use crate::game::{Act, Deed, Driver, Record};
use crate::model::{SCORE, Sort, Type, Word};
use crate::types::StoreId;
use crate::vm::{RunResult, mix};

/// What the host does for each act, in instructions, so that budgets follow the time taken.
const WORK_OF_AN_ACT: u64 = 500;

/// A game under the real rules.
#[derive(Clone)]
pub struct ReferenceGame {
    pub record: Record,
    /// How the position looks at the start, and after each act.
    looks: Vec<PositionLook>,
}

/// All that a test could say of a position.
#[derive(Clone, Copy)]
struct PositionLook {
    hash: u64,
    aside_count: usize,
}

/// Plays games under one set of rules, from one start.
pub struct Playback {
    pub driver: Driver,
    hasher: PositionHasher,
    numbers: Vec<StoreId>,
    acts_played: u64,
}

impl Playback {
    pub fn new(driver: Driver) -> Playback {
        Playback {
            numbers: visible_numbers(&driver),
            driver,
            hasher: PositionHasher::default(),
            acts_played: 0,
        }
    }

    /// The work done so far, in instructions.
    pub fn work(&self) -> u64 {
        self.driver.engine.work() + self.acts_played * WORK_OF_AN_ACT
    }

    /// Deals the game, or goes back to the position that it started from.
    pub fn deal(&mut self, seed: u64) -> RunResult {
        let start = Record {
            seed,
            carried: self.driver.record.carried.clone(),
            acts: Vec::new(),
        };
        self.driver.rewind(&start)
    }

    /// Plays a record for as long as its acts can be made with no fault. Attempts that the rules do
    /// nothing about are left out.
    pub fn reference(&mut self, record: &Record) -> Option<ReferenceGame> {
        self.deal(record.seed).ok()?;
        let mut game = ReferenceGame {
            record: self.driver.record.clone(),
            looks: vec![self.look().ok()?],
        };
        for act in &record.acts {
            if matches!(act.deed, Deed::Forbidden(_)) && !self.driver.build.punishes_attempts() {
                continue;
            }
            let Ok(Some(act)) = adapt_act(&mut self.driver, act) else {
                break;
            };
            let Ok(look) = self.driver.perform(act.clone()).and_then(|()| self.look()) else {
                break;
            };
            game.record.acts.push(act);
            game.looks.push(look);
        }
        Some(game)
    }

    /// After how many acts these rules first go otherwise than a game did under the `real` ones, if
    /// they do. The driver is left there.
    pub fn parting_from(&mut self, game: &ReferenceGame, real: &Driver) -> Option<usize> {
        if self.deal(game.record.seed).is_err() || !self.looks_like(game.looks[0]) {
            return Some(0);
        }
        for (index, act) in game.record.acts.iter().enumerate() {
            let is_made = self.follow(act, real).unwrap_or(false);
            if !is_made || !self.looks_like(game.looks[index + 1]) {
                return Some(index + 1);
            }
        }
        None
    }

    /// Makes an act of the real game, and says whether it was as legal here as there.
    fn follow(&mut self, act: &Act, real: &Driver) -> RunResult<bool> {
        let mut own = Some(act.clone());
        if act.deed != Deed::NextRound {
            own = renamed(act, real, &mut self.driver)?;
        }
        let is_legal = |act: &Act| act.deed == Deed::Legal;
        let Some(act) = own.filter(|own| is_legal(own) == is_legal(act)) else {
            return Ok(false);
        };
        self.driver.perform(act)?;
        Ok(true)
    }

    /// An aside that only the real rules have is missed, since a test could show it only by making it.
    fn looks_like(&mut self, real: PositionLook) -> bool {
        self.look()
            .is_ok_and(|own| own.hash == real.hash && own.aside_count <= real.aside_count)
    }

    fn look(&mut self) -> RunResult<PositionLook> {
        self.acts_played += 1;
        let play = self.hasher.hash_play(&mut self.driver)?;
        self.driver.engine.trace().clear();

        let mut hash = play.without_asides();
        for store in &self.numbers {
            let array = &self.driver.compiled.arrays[store.index()];
            for index in 0..array.length(self.driver.components()) as Word {
                hash = mix(hash, array.read(&self.driver.engine, index).word() as u64);
            }
        }

        Ok(PositionLook {
            hash,
            aside_count: play.aside_count,
        })
    }
}

/// The variables that players think of as part of the position: the numbers that a game declares
/// outside any rule. The others are its workings, which an author is free to change.
pub fn visible_numbers(driver: &Driver) -> Vec<StoreId> {
    let build = &driver.build;
    let is_visible = |id: &StoreId| {
        let store = &build.rules.stores[id.index()];
        let has_named_keys = store
            .keys
            .iter()
            .all(|(_, sort)| matches!(sort, Sort::Player | Sort::Cell | Sort::Enum(_)));
        let is_workings = store.site.rule.is_some() || build.set.is_std(store.site.span.file);
        store.ty == Type::NUMBER && has_named_keys && (!is_workings || store.name == SCORE)
    };
    build.rules.store_ids().filter(is_visible).collect()
}
