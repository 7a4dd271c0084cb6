//! A differential test of whether the order of the seats matters.
//!
//! The same acts are made on two programs, of which one goes through the seats from the second.
//! The two may differ in fair ways, such as who gets which card of a shuffled deck. So they are
//! compared by measures that leave cards out, and a difference must lean one way under any luck.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use crate::analysis::appearance::PositionHasher;
use crate::analysis::explorer::{PlayStyle, StyledPlayer, game_seed};
use crate::analysis::validate::sample::WORK_OF_A_DEAL;
use crate::compile::{Mode, Note, Purpose, StateArray};
use crate::game::{Driver, Error, Game, Record};
use crate::model::{Cancel, NONE, Site, Sort, Type, Word};
use crate::vm::{Rng, RunResult, SetAddress, Status, WordAddress};

/// A game is left after so many acts, so that the work is spread over several deals.
const MOST_ACTS: usize = 400;
/// Under very slow rules, even a game that has begun is left after so many instructions in all.
const MOST_WORK: u64 = 60_000_000;
/// An act that made a difference is tried again with so many other shuffles and rolls.
const LUCK_TRIALS: usize = 40;
/// A measure that leans one way in so many trials, and never the other way, does not do so by luck.
const ONE_SIDED_TRIALS: usize = LUCK_TRIALS * 2 / 5;
/// Measures are taken after every act, so only so many entries of a large variable are.
const MOST_ENTRIES: usize = 256;

/// A game that goes differently when the seats are renumbered.
pub struct SeatDivergence {
    /// The game up to where a player could see the difference.
    pub record: Record,
    /// The hooks that ran in the act which made the difference, if that act is known.
    pub hooks: Vec<Site>,
}

/// The shortest game found, in about `work` instructions, that depends on the order of the seats.
/// `driver` has the game's usual program.
pub fn find_divergence(
    game: &Game,
    driver: Driver,
    series: u64,
    work: u64,
    cancel: &Cancel,
) -> Result<Option<SeatDivergence>, Error> {
    let mode = Mode {
        renumbered: true,
        ..Purpose::Coverage.into()
    };
    let mut pair = RenumberedPair {
        usual: driver,
        renumbered: game.driver_for(mode)?,
    };

    let mut shortest: Option<SeatDivergence> = None;
    for number in 0.. {
        let most_acts = match &shortest {
            Some(divergence) => divergence.record.acts.len(),
            None => MOST_ACTS,
        };
        Error::unless_cancelled(cancel)?;
        let style = PlayStyle::careful_or_rowdy(number);
        // A game that meets a fault is passed over, since it is for the sample to report faults.
        if let Ok(Some(hooks)) = pair.play(style, game_seed(series, number), most_acts, cancel) {
            let record = pair.usual.record.clone();
            shortest = Some(SeatDivergence { record, hooks });
        }
        let work_done = pair.usual.engine.executed() + WORK_OF_A_DEAL * number;
        if most_acts == 0 || work_done > work {
            break;
        }
    }
    Ok(shortest)
}

/// One game on two programs.
struct RenumberedPair {
    usual: Driver,
    /// Runs the program that goes through the seats from the second.
    renumbered: Driver,
}

/// In how many trials a measure was higher with the usual program, and in how many it was lower.
#[derive(Default)]
struct Leaning {
    higher: usize,
    lower: usize,
}

impl Leaning {
    fn is_one_sided(&self) -> bool {
        self.higher.max(self.lower) >= ONE_SIDED_TRIALS && self.higher.min(self.lower) == 0
    }
}

impl RenumberedPair {
    /// Plays one game on both, for fewer than `most_acts` acts. If the two part ways unfairly, it
    /// stops there, and gives the hooks that ran in the act which caused that.
    fn play(
        &mut self,
        style: PlayStyle,
        seed: u64,
        most_acts: usize,
        cancel: &Cancel,
    ) -> RunResult<Option<Vec<Site>>> {
        let mut player = StyledPlayer::new(style, seed);
        let mut usual_onlooker = PositionHasher::default();
        let mut renumbered_onlooker = PositionHasher::default();
        self.usual.restart(seed)?;
        self.renumbered.restart(seed)?;

        let mut cause = None;
        while self.usual.record.acts.len() < most_acts && !cancel.is_cancelled() {
            if self.usual.engine.executed() > MOST_WORK {
                break;
            }
            let hooks = self.take_hooks_run();
            if cause.is_none() && measures(&self.usual) != measures(&self.renumbered) {
                // Who is asked first, or gets which card from a shuffled deck, favours nobody.
                if self.is_either_asking() || !self.is_last_act_one_sided(&mut player.rng)? {
                    return Ok(None);
                }
                cause = Some(hooks);
            }

            let usual_play = usual_onlooker.hash_play(&mut self.usual)?;
            let renumbered_play = renumbered_onlooker.hash_play(&mut self.renumbered)?;
            if usual_play != renumbered_play {
                // Neither the cards nor a question explains this, though no measure has differed.
                if cause.is_none() && self.has_same_cards() && !is_asking(&self.usual) {
                    return Ok(Some(Vec::new()));
                }
                return Ok(cause);
            }

            let Some(act) = player.next(&mut self.usual)? else {
                break;
            };
            self.renumbered.repeat(&act)?;
            self.usual.perform(act)?;
        }
        Ok(None)
    }

    /// Takes the notes of the latest act from both, and gives the hooks that the usual one ran.
    fn take_hooks_run(&mut self) -> Vec<Site> {
        let mut hooks = Vec::new();
        self.usual.hear(|note, _, _| {
            if let Note::Enter(hook) = note {
                hooks.push(hook);
            }
        });
        self.renumbered.engine.trace().clear();
        hooks
    }

    fn is_either_asking(&self) -> bool {
        is_asking(&self.usual) || is_asking(&self.renumbered)
    }

    fn has_same_cards(&self) -> bool {
        let mut zones = 0..self.usual.components().zones.len() as Word;
        zones.all(|zone| self.usual.engine.stacked(zone) == self.renumbered.engine.stacked(zone))
    }

    /// Whether the last act leans the same way under any luck. Both games are left as they were.
    fn is_last_act_one_sided(&mut self, rng: &mut Rng) -> RunResult<bool> {
        // Somebody has to get the last card.
        if has_run_out_of_cards(&self.usual) {
            return Ok(false);
        }

        let record = self.usual.record.clone();
        let mut leanings: BTreeMap<usize, Leaning> = BTreeMap::new();
        for _ in 0..LUCK_TRIALS {
            if self.usual.engine.executed() > MOST_WORK {
                break;
            }
            let seed = rng.seed();
            replay_with_other_luck(&mut self.usual, &record, seed)?;
            replay_with_other_luck(&mut self.renumbered, &record, seed)?;

            let usual = measures(&self.usual);
            let renumbered = measures(&self.renumbered);
            for (index, (usual, renumbered)) in usual.iter().zip(&renumbered).enumerate() {
                match usual.cmp(renumbered) {
                    Ordering::Greater => leanings.entry(index).or_default().higher += 1,
                    Ordering::Less => leanings.entry(index).or_default().lower += 1,
                    Ordering::Equal => {}
                }
            }
        }

        for driver in [&mut self.usual, &mut self.renumbered] {
            driver.replay(&record)?;
            driver.engine.trace().clear();
        }
        Ok(leanings.values().any(Leaning::is_one_sided))
    }
}

fn is_asking(driver: &Driver) -> bool {
    driver.engine.status() == Status::Asking
}

/// Whether the game has zones that belong to nobody, and none of them holds more than one thing.
fn has_run_out_of_cards(driver: &Driver) -> bool {
    let mut has_shared_zone = false;
    for (index, zone) in driver.components().zones.iter().enumerate() {
        if zone.owner.is_some() {
            continue;
        }
        if driver.engine.stacked(index as Word).len() > 1 {
            return false;
        }
        has_shared_zone = true;
    }
    has_shared_zone
}

/// Plays a game again, with a fresh rng and the unseen zones shuffled before its last act.
fn replay_with_other_luck(driver: &mut Driver, record: &Record, seed: u64) -> RunResult {
    let Some((last_act, earlier_acts)) = record.acts.split_last() else {
        return driver.restart(seed);
    };
    driver.replay(&Record {
        acts: earlier_acts.into(),
        ..record.clone()
    })?;

    let mut rng = Rng::for_game(seed);
    for zone in driver.sight()?.zones_unseen_by_all() {
        let mut contents = driver.engine.stacked(zone);
        rng.shuffle(&mut contents);
        driver.engine.restack(zone, &contents);
    }
    driver.engine.chance().state.rng = rng;
    driver.repeat(last_act)
}

/// The size of each zone, and the value of each variable that is not about cards or words.
fn measures(driver: &Driver) -> Vec<i64> {
    let mut measures = Vec::new();
    let contents = driver.compiled.program.layout.contents;
    for zone in 0..driver.components().zones.len() {
        let held = driver.engine.set(contents.at(zone as Word));
        measures.push(i64::from(held.count()));
    }

    // The arrays of the rules' own stores come before those that the compiler adds.
    let stores = driver.build.rules.stores.len();
    for array in driver.compiled.arrays.iter().take(stores) {
        let is_list = matches!(array.ty, Type::List(_));
        if array.name.is_empty() || is_list || array.ty.sort() == Sort::Card {
            continue;
        }
        let entries = if array.is_packed {
            1
        } else {
            array.length(driver.components()).min(MOST_ENTRIES)
        };
        for index in 0..entries {
            measures.push(measure_entry(driver, array, index as Word));
        }
    }
    measures
}

/// One entry of a variable, as a number that both programs would give for the same value.
fn measure_entry(driver: &Driver, array: &StateArray, index: Word) -> i64 {
    let word = || driver.engine.word(WordAddress(array.address).at(index));
    match array.ty {
        // Each machine numbers texts in its own way, so all that counts is whether there is one.
        Type::TEXT => i64::from(word() == NONE),
        Type::One(_) if !array.is_packed => i64::from(word()),
        // The first machine word of a set has room for every seat.
        _ => driver.engine.set(SetAddress(array.address).at(index)).0[0] as i64,
    }
}
