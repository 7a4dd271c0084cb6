//! Ways of playing that between them reach far more of a game than random moves do.

use crate::bots::{Greedy, Savepoint};
use crate::game::{Act, Deed, Driver};
use crate::model::{Seat, limits};
use crate::vm::{Layout, Move, Rng, RunResult, Status, mix};

/// A series starts at one of this many places, which keeps its seeds short enough to type.
const SERIES_STARTS: u64 = 1_000_000;
/// Series start at round numbers, so that the end of a seed is the number of its game.
const SERIES_SPACING: u64 = 1000;

/// A careful player moves at random once in so many moves, so as not to repeat one game for ever.
const CAREFUL_LAPSE: u32 = 16;
/// A stubborn player drops its habit once in so many moves, so that the game can go on.
const STUBBORN_LAPSE: u32 = 12;
/// A repeating player moves at random once in so many moves, so that other positions come round.
const REPEATING_LAPSE: u32 = 24;
/// A stalling player tries up to this many moves for one that changes little.
const STALLING_TRIALS: usize = 6;
/// Once in so many acts, a rowdy player tries something whether or not it is allowed.
const ROWDY_ATTEMPT: u32 = 5;
/// Once in so many of the other acts, rowdy players all forget the asides that they owe.
const ROWDY_FORGETTING: u32 = 3;

/// A way of playing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlayStyle {
    /// Makes the greedy move nearly always, and every aside that is advised.
    Careful,
    Random,
    /// Each seat has one action that it takes whenever it can.
    Stubborn,
    /// Forgets its asides, speaks out of turn and tries what is forbidden.
    Rowdy,
    /// Each seat undoes its last move, or makes it again, so that positions come round.
    Repeating,
    /// Each seat keeps from ending the round, and from changing what stands on the board.
    Stalling,
}

impl PlayStyle {
    /// The styles that play to some end, from which a sample says how a game goes.
    pub const USUAL: [PlayStyle; 4] = [
        PlayStyle::Random,
        PlayStyle::Rowdy,
        PlayStyle::Careful,
        PlayStyle::Stubborn,
    ];

    pub const ALL: [PlayStyle; 6] = [
        PlayStyle::Random,
        PlayStyle::Rowdy,
        PlayStyle::Careful,
        PlayStyle::Stubborn,
        PlayStyle::Repeating,
        PlayStyle::Stalling,
    ];

    /// Careful and rowdy games by turns: the first kind reaches endings, and the second penalties.
    pub fn careful_or_rowdy(game_number: u64) -> PlayStyle {
        if game_number.is_multiple_of(2) {
            PlayStyle::Careful
        } else {
            PlayStyle::Rowdy
        }
    }
}

/// The seed of one game of a series, which is short enough to type.
pub fn game_seed(series: u64, game: u64) -> u64 {
    if series == 0 {
        return game;
    }
    let start = mix(series, 0) % SERIES_STARTS * SERIES_SPACING;
    start.wrapping_add(game)
}

/// Plays every seat of one game, in one style.
pub struct StyledPlayer {
    pub style: PlayStyle,
    pub rng: Rng,
    /// While this names a seat, the others keep from winning.
    pub champion: Option<Seat>,
    greedy: Greedy,
    /// A random number that settles what stays the same all game, such as favourite actions.
    habits: u64,
    /// How many asides have been made since the last move.
    asides_in_a_row: usize,
}

impl StyledPlayer {
    /// A player whose every choice follows from the seed and the game.
    pub fn new(style: PlayStyle, seed: u64) -> StyledPlayer {
        let mut rng = Rng::for_bots(seed);
        let habits = rng.seed();
        StyledPlayer {
            style,
            rng,
            champion: None,
            greedy: Greedy::default(),
            habits,
            asides_in_a_row: 0,
        }
    }

    /// What to do next, unless the match is over. The driver's notes must have been heard.
    pub fn next(&mut self, driver: &mut Driver) -> RunResult<Option<Act>> {
        let Some(seat) = driver.decider() else {
            return Ok(None);
        };
        if driver.engine.status() == Status::Amending {
            return Ok(Some(Act::next_round(seat)));
        }

        if let Some(aside) = self.choose_aside(driver)? {
            self.asides_in_a_row += 1;
            return Ok(Some(aside));
        }
        self.asides_in_a_row = 0;

        let chosen = self.choose_move(driver, seat)?;
        Ok(chosen.map(|chosen| driver.act(seat, Deed::Legal, chosen)))
    }

    /// What anyone does before the next move: an aside, or in rowdy play any attempt.
    fn choose_aside(&mut self, driver: &mut Driver) -> RunResult<Option<Act>> {
        if self.asides_in_a_row >= limits::ASIDES_IN_A_ROW {
            return Ok(None);
        }
        if self.style != PlayStyle::Rowdy {
            return driver.advised();
        }
        if self.rng.one_in(ROWDY_ATTEMPT) {
            return self.random_attempt(driver);
        }
        if self.rng.one_in(ROWDY_FORGETTING) {
            return Ok(None);
        }
        self.random_advised_aside(driver)
    }

    fn choose_move(&mut self, driver: &mut Driver, seat: Seat) -> RunResult<Option<Move>> {
        if self.champion.is_some_and(|champion| champion != seat) {
            return self.greedy.choose_not_to_win(driver, &mut self.rng);
        }
        let is_random = match self.style {
            PlayStyle::Random => true,
            PlayStyle::Careful => self.rng.one_in(CAREFUL_LAPSE),
            PlayStyle::Stubborn => self.rng.one_in(STUBBORN_LAPSE),
            PlayStyle::Repeating => self.rng.one_in(REPEATING_LAPSE),
            PlayStyle::Stalling => false,
            // Rowdy players move at random in half of their games, and greedily in the rest.
            PlayStyle::Rowdy => !self.habits.is_multiple_of(2),
        };
        if is_random {
            driver.engine.pick(&mut self.rng)
        } else if self.style == PlayStyle::Stubborn {
            self.favourite_move(driver, seat)
        } else if self.style == PlayStyle::Repeating {
            self.repeating_move(driver, seat)
        } else if self.style == PlayStyle::Stalling {
            self.stalling_move(driver, seat)
        } else if let Some(answer) = driver.advised_answer() {
            Ok(Some(answer))
        } else {
            self.greedy.choose(driver, &mut self.rng)
        }
    }

    fn random_seat(&mut self, driver: &Driver) -> Seat {
        let seats = driver.components().players.len();
        Seat::new(self.rng.roll(seats as u32) as usize)
    }

    /// One of the asides that the rules advise to a random seat.
    fn random_advised_aside(&mut self, driver: &mut Driver) -> RunResult<Option<Act>> {
        let seat = self.random_seat(driver);
        let advised = driver.offered(seat, driver.compiled.host.advised)?;
        let aside = self.rng.pick(&advised);
        Ok(aside.map(|&aside| driver.act(seat, Deed::Legal, aside)))
    }

    /// Something that a random seat might try, whether or not it is legal.
    fn random_attempt(&mut self, driver: &mut Driver) -> RunResult<Option<Act>> {
        let seat = self.random_seat(driver);
        let mut attempts = driver.offered(seat, driver.compiled.host.attempts)?;

        // The action is picked first, so that one with few moves is tried as often as any.
        let mut actions: Vec<_> = attempts.iter().map(|attempt| attempt.action).collect();
        actions.dedup();
        let action = self.rng.pick(&actions).copied();
        attempts.retain(|attempt| Some(attempt.action) == action);
        let Some(&chosen) = self.rng.pick(&attempts) else {
            return Ok(None);
        };

        let Some(deed) = driver.judge(seat, &chosen, drop)? else {
            return Ok(None);
        };
        let act = driver.act(seat, deed, chosen);
        // Only an aside can be tried while a question waits.
        if driver.engine.status() != Status::Moving && !act.is_aside(&driver.build.rules) {
            return Ok(None);
        }
        Ok(Some(act))
    }

    /// The reverse of the seat's last move, or else one of its last two again, or else a quiet move.
    fn repeating_move(&mut self, driver: &mut Driver, seat: Seat) -> RunResult<Option<Move>> {
        let mut legal = Vec::new();
        driver.engine.moves(&mut legal)?;
        let earlier = driver.record.acts.iter().rev();
        let own = earlier.filter(|act| act.seat == seat && act.is_move(&driver.build.rules));
        let mut wanted: Vec<Move> = own.take(2).map(|act| act.chosen).collect();
        if let Some(&last) = wanted.first() {
            let mut reversed = last;
            reversed.arguments.swap(0, 1);
            wanted.insert(0, reversed);
        }
        match wanted.into_iter().find(|chosen| legal.contains(chosen)) {
            Some(chosen) => Ok(Some(chosen)),
            None => self.stalling_move(driver, seat),
        }
    }

    /// A move after which the round goes on, with as many cells occupied if that can be.
    fn stalling_move(&mut self, driver: &mut Driver, seat: Seat) -> RunResult<Option<Move>> {
        let mut moves = Vec::new();
        driver.engine.moves(&mut moves)?;
        self.rng.shuffle(&mut moves);
        let occupied = Layout::OCCUPIED;
        let occupied_before = driver.engine.set(occupied).count();
        let round = driver.round();
        let before = Savepoint::of(&driver.engine);

        let mut fallback = moves.first().copied();
        for &chosen in moves.iter().take(STALLING_TRIALS) {
            let tried = driver.imagine(&driver.act(seat, Deed::Legal, chosen));
            let goes_on = tried.is_ok() && driver.victors(round).is_none();
            let is_quiet = driver.engine.set(occupied).count() == occupied_before;
            before.restore(&mut driver.engine);
            if goes_on && is_quiet {
                return Ok(Some(chosen));
            }
            if goes_on {
                fallback = Some(chosen);
            }
        }
        Ok(fallback)
    }

    /// A random move of the action that the seat likes best, among those that are legal.
    fn favourite_move(&mut self, driver: &mut Driver, seat: Seat) -> RunResult<Option<Move>> {
        let mut moves = Vec::new();
        driver.engine.moves(&mut moves)?;

        // In half of the games, everyone has the habit of the first seat.
        let is_shared = self.habits.is_multiple_of(2);
        let habit_owner = if is_shared { 0 } else { seat.index() };
        let taste = mix(self.habits, habit_owner as u64);
        let liking = |chosen: &Move| {
            // The answers to a question have no action, and are all liked alike.
            let action = chosen.action.map_or(0, |action| action.index());
            mix(taste, action as u64)
        };

        let best = moves.iter().map(liking).max();
        moves.retain(|chosen| Some(liking(chosen)) == best);
        Ok(self.rng.pick(&moves).copied())
    }
}
