//! Plays the same acts under two rule sets, and compares the positions after each.

use crate::analysis::appearance::{PlayHashes, PositionHasher};
use crate::analysis::renaming::renamed;
use crate::compile::{Mode, Purpose};
use crate::game::{Act, Deed, Driver, Error, Game, Record};
use crate::model::{Bits, Cancel, Seat, Sort, Type};
use crate::vm::{Move, RunResult};

/// What the host does for each act, in instructions, so that budgets follow the time taken.
const HOST_WORK_PER_ACT: u64 = 700;

/// How deeply two games have come to differ.
#[derive(Clone, Copy, PartialEq)]
pub enum DivergenceDepth {
    /// They differ only in what is said, shown or remembered.
    Words,
    /// They differ in the moves, the position or the result, or only one meets a fault.
    Play,
}

/// A game on which the two rule sets differ.
pub struct Divergence {
    pub depth: DivergenceDepth,
    /// The game under the first rules, up to the difference.
    pub record: Record,
}

/// One game under two rule sets. Acts are chosen under the first, and copied to the second.
pub struct Lockstep {
    first: LockstepSide,
    second: LockstepSide,
    acts_played: u64,
    cancel: Cancel,
}

/// The game under one of the rule sets.
struct LockstepSide {
    driver: Driver,
    onlooker: PositionHasher,
    /// The arrays of the variables that both sides have, in the same order on each side.
    shared_variables: Vec<usize>,
    /// Whether the rules faulted in the set-up or the last act.
    has_faulted: bool,
    /// The seats that did not hear the last act.
    unaware: Bits,
}

/// How one side's position looks.
struct SideAppearance {
    play: PlayHashes,
    /// The hash of the words and who missed the last act, if those are being compared.
    words: Option<(u64, Bits)>,
}

impl Lockstep {
    /// Compiles both rule sets so that they can trace, and can try what is forbidden.
    pub fn new(games: &[Game; 2], cancel: &Cancel) -> Result<Lockstep, Error> {
        let mut first = LockstepSide::new(&games[0])?;
        let mut second = LockstepSide::new(&games[1])?;

        let second_variables = comparable_variables(&second.driver);
        for variable in comparable_variables(&first.driver) {
            let mut candidates = second_variables.iter();
            if let Some(counterpart) = candidates.find(|other| other.matches(&variable)) {
                first.shared_variables.push(variable.array);
                second.shared_variables.push(counterpart.array);
            }
        }
        Ok(Lockstep {
            first,
            second,
            acts_played: 0,
            cancel: cancel.clone(),
        })
    }

    /// How many acts all the games so far have had, counting each set-up as one.
    pub fn acts_played(&self) -> u64 {
        self.acts_played
    }

    /// The work done so far, in instructions.
    pub fn work(&self) -> u64 {
        let of_engines = self.first.driver.engine.work() + self.second.driver.engine.work();
        of_engines + self.acts_played * HOST_WORK_PER_ACT
    }

    /// How many acts every game starts with.
    pub fn opening_length(&self) -> usize {
        self.first.driver.opened()
    }

    /// Plays one game on both sides, and gives it up to where they differ most deeply. A difference
    /// that is shallower than `least_depth` is not looked for.
    ///
    /// `next_act` chooses each act under the first rules. The game stops when it gives none.
    pub fn play(
        &mut self,
        seed: u64,
        least_depth: DivergenceDepth,
        next_act: &mut dyn FnMut(&mut Driver) -> RunResult<Option<Act>>,
    ) -> Option<Divergence> {
        self.first.restart(seed);
        self.second.restart(seed);

        let mut in_words = None;
        loop {
            if self.cancel.is_cancelled() {
                return None;
            }
            self.acts_played += 1;
            let depth_sought = match in_words {
                Some(_) => DivergenceDepth::Play,
                None => least_depth,
            };
            let first = self.first.appearance(depth_sought);
            let second = self.second.appearance(depth_sought);
            match (first, second) {
                // A fault on both sides is no difference, but it ends the game.
                (None, None) => return in_words,
                (Some(first), Some(second)) if first.play == second.play => {
                    if first.words != second.words {
                        in_words = Some(self.diverge(DivergenceDepth::Words));
                    }
                }
                _ => return Some(self.diverge(DivergenceDepth::Play)),
            }

            let Ok(Some(act)) = next_act(&mut self.first.driver) else {
                return in_words;
            };
            // An act on which the second rules fault has no counterpart there.
            let counterpart = self.counterpart_of(&act).unwrap_or(None);
            match counterpart {
                Some(counterpart) => {
                    self.first.perform(act);
                    self.second.perform(counterpart);
                }
                None if act.deed == Deed::Legal => {
                    self.first.perform(act);
                    return Some(self.diverge(DivergenceDepth::Play));
                }
                // What is forbidden here and out of range there is not legal in either.
                None => {}
            }
        }
    }

    fn diverge(&self, depth: DivergenceDepth) -> Divergence {
        let record = self.first.driver.record.clone();
        Divergence { depth, record }
    }

    /// The same act under the second rules. A legal act has a counterpart only if that is legal.
    fn counterpart_of(&mut self, act: &Act) -> RunResult<Option<Act>> {
        if act.deed == Deed::NextRound {
            return Ok(Some(act.clone()));
        }
        let first = &mut self.first;
        let move_hash = first.onlooker.hash_move(&first.driver, &act.chosen);
        let is_listed = act.deed == Deed::Legal
            && first.driver.decider() == Some(act.seat)
            && !act.is_aside(&first.driver.build.rules);
        if is_listed && let Some(listed) = self.second.find_legal_act(act.seat, move_hash) {
            return Ok(Some(listed));
        }

        // A long choice is listed only in part, and an answer may come from any seat that is asked.
        let attempt = match renamed(act, &first.driver, &mut self.second.driver)? {
            Some(judged) => Some(judged),
            None => self.second.find_attempt(act.seat, move_hash)?,
        };
        Ok(attempt.filter(|attempt| act.deed != Deed::Legal || attempt.deed == Deed::Legal))
    }
}

impl LockstepSide {
    fn new(game: &Game) -> Result<LockstepSide, Error> {
        let mode = Mode {
            attempts: true,
            ..Purpose::Tracing.into()
        };
        Ok(LockstepSide {
            driver: game.driver_for(mode)?,
            onlooker: PositionHasher::default(),
            shared_variables: Vec::new(),
            has_faulted: false,
            unaware: Bits::EMPTY,
        })
    }

    fn restart(&mut self, seed: u64) {
        self.has_faulted = self.driver.restart(seed).is_err();
        self.unaware = Bits::EMPTY;
    }

    fn perform(&mut self, act: Act) {
        let everyone = self.driver.components().every(Sort::Player);
        let hearers = self.driver.hearers_of(&act).unwrap_or(everyone);
        self.unaware = everyone.difference(hearers).without(act.seat.word());
        self.has_faulted = self.driver.perform(act).is_err();
    }

    /// How the position looks, unless the rules faulted on the way to it or fault in it.
    fn appearance(&mut self, depth_sought: DivergenceDepth) -> Option<SideAppearance> {
        let appearance = self.hash_position(depth_sought).ok()?;
        if self.has_faulted {
            return None;
        }
        Some(appearance)
    }

    fn hash_position(&mut self, depth_sought: DivergenceDepth) -> RunResult<SideAppearance> {
        let driver = &mut self.driver;
        let mut words = None;
        if depth_sought == DivergenceDepth::Words {
            let hash = self.onlooker.hash_words(driver, &self.shared_variables)?;
            words = Some((hash, self.unaware));
        }
        let play = self.onlooker.hash_play(driver);
        driver.engine.trace().clear();
        Ok(SideAppearance { play: play?, words })
    }

    /// The decider's legal move that has that hash.
    fn find_legal_act(&mut self, seat: Seat, move_hash: u64) -> Option<Act> {
        let chosen = self.find_move(self.onlooker.legal.clone(), move_hash)?;
        Some(self.driver.act(seat, Deed::Legal, chosen))
    }

    /// The move with that hash among all that a seat could try, whether legal or forbidden.
    fn find_attempt(&mut self, seat: Seat, move_hash: u64) -> RunResult<Option<Act>> {
        let entry = self.driver.compiled.host.attempts;
        let attempts = self.driver.offered(seat, entry)?;
        let Some(chosen) = self.find_move(attempts, move_hash) else {
            return Ok(None);
        };
        let deed = self.driver.judge(seat, &chosen, drop)?;
        Ok(deed.map(|deed| self.driver.act(seat, deed, chosen)))
    }

    fn find_move(&mut self, moves: Vec<Move>, move_hash: u64) -> Option<Move> {
        let mut moves = moves.into_iter();
        moves.find(|chosen| self.onlooker.hash_move(&self.driver, chosen) == move_hash)
    }
}

/// A variable whose values can be compared, in order, with those of one under other rules.
struct ComparableVariable<'r> {
    /// The index of its array in its own program.
    array: usize,
    name: &'r str,
    length: usize,
    type_name: String,
}

impl ComparableVariable<'_> {
    fn matches(&self, other: &ComparableVariable) -> bool {
        self.name == other.name && self.length == other.length && self.type_name == other.type_name
    }
}

/// The rules' own variables, but for lists and for those with keys other than seats.
fn comparable_variables(driver: &Driver) -> Vec<ComparableVariable<'_>> {
    let components = driver.components();
    let mut variables = Vec::new();
    for (index, store) in driver.build.rules.stores.iter().enumerate() {
        let array = &driver.compiled.arrays[index];
        let is_own_variable = !store.is_core && store.holds.is_none();
        let is_list = matches!(array.ty, Type::List(_));
        let has_only_seat_keys = array.keys.iter().all(|&key| key == Sort::Player);
        if is_own_variable && !is_list && has_only_seat_keys {
            variables.push(ComparableVariable {
                array: index,
                name: &array.name,
                length: array.length(components),
                type_name: components.type_name(array.ty),
            });
        }
    }
    variables
}
