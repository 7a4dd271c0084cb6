//! Plays one game at random, and checks after each step that every program of it agrees.
//!
//! Each line that is played is printed, so that a failure can be played again by hand.

use std::collections::BTreeSet;
use std::mem::take;

use super::playouts::{compare_draws, compare_playout};
use super::readings::{describe_state, list_moves};
use super::{compared_modes, grammar};
use crate::analysis::perft;
use crate::bots::{Bot, Strategy};
use crate::compile::{Mode, Purpose};
use crate::game::{Deed, Driver, Game, LogMark, View, Viewer, spell};
use crate::model::Cancel;
use crate::vm::{FaultKind, Move, Rng, RunResult};

/// The most moves that are made to check one perft count, since a turn may go on for ever.
const WALKED_MOVES: usize = 1000;
/// Enough moves for a repetition, a shuffle or a `take_back` to depend on what a save has kept.
const MOVES_AFTER_LOADING: usize = 8;

/// The turns that perft looks ahead.
const PERFT_DEPTH: usize = 2;

/// A game, and a machine of each other kind that keeps step with it.
pub struct Playthrough {
    game: Game,
    drivers: Vec<(Mode, Driver)>,
    rng: Rng,
}

impl Playthrough {
    pub fn new(game: Game, rng: Rng) -> Playthrough {
        let mut playthrough = Playthrough {
            game,
            drivers: Vec::new(),
            rng,
        };
        playthrough.rebuild_drivers();
        playthrough
    }

    pub fn is_over(&self) -> bool {
        self.game.is_over()
    }

    /// Does one thing at random, most often a move, and then compares the machines.
    pub fn step(&mut self) {
        let roll = self.rng.roll(16);
        if self.game.wants_rule() {
            self.change_rules();
        } else {
            match roll {
                0 => self.change_rules(),
                1 => self.make_an_aside(),
                2 => self.undo_a_move(),
                3 => self.compare_perft(),
                4 => self.ask_a_bot(),
                _ => self.make_a_move(),
            }
        }
        self.compare_machines();
        self.compare_verdicts();
        self.compare_playouts();
    }

    /// Checks that a save loads to the same game, which saves to the same text, plays on alike, and
    /// goes back alike to its start.
    pub fn save_and_load(&mut self) {
        let saved = self.game.save().unwrap();
        let mut loaded = Game::load(&saved).unwrap();
        self.assert_same_game(&mut loaded, "after loading");
        assert_eq!(loaded.save().unwrap(), saved);

        for _ in 0..MOVES_AFTER_LOADING {
            let view = self.view();
            let lines = [view.moves, view.asides].concat();
            let Some(line) = pick(&lines, &mut self.rng) else {
                break;
            };
            let is_played = self.try_play(line);
            assert_eq!(loaded.play(line).is_ok(), is_played, "{line}, once loaded");
            self.assert_same_game(&mut loaded, "playing on");
        }
        while self.game.undo().unwrap() {
            assert!(loaded.undo().unwrap());
            self.assert_same_game(&mut loaded, "going back");
        }
    }

    fn assert_same_game(&mut self, other: &mut Game, when: &str) {
        let log = |game: &Game| game.log_since(LogMark::default(), Viewer::All);
        let view = |game: &mut Game| game.seat_view(Viewer::All).unwrap();
        assert_eq!(view(other), view(&mut self.game), "{when}");
        assert_eq!(log(other), log(&self.game), "{when}");
    }

    /// Makes the machines anew, under the game's present rules and in its present position.
    fn rebuild_drivers(&mut self) {
        self.drivers.clear();
        for mode in compared_modes(&self.game) {
            match self.game.driver_for(mode.clone()) {
                Ok(driver) => self.drivers.push((mode, driver)),
                // The moves so far are played again, and by now a fault is only a message.
                Err(error) => assert!(
                    is_slower(&mode) && error.to_string().contains("instructions"),
                    "{error}"
                ),
            }
        }
    }

    fn view(&mut self) -> View {
        self.game.view(None).unwrap()
    }

    /// Every machine must list, count and pick the game's legal moves, and hold the game's state.
    fn compare_machines(&mut self) {
        let expected_state =
            describe_state(&self.game.driver.engine, &self.game.build().compiled.arrays);
        let mut legal = self.game.legal.clone();
        legal.sort_unstable();
        legal.dedup();
        assert_eq!(legal.len(), self.game.legal.len(), "a move is listed twice");

        for (index, (mode, mut driver)) in take(&mut self.drivers).into_iter().enumerate() {
            let listed = list_moves(&mut driver);
            if is_too_slow(&mode, &listed) {
                continue;
            }
            let mut moves = listed.unwrap();
            moves.sort_unstable();
            assert_eq!(moves, legal, "the moves of machine {index}");

            let count = driver.engine.count_moves().unwrap();
            assert_eq!(count, legal.len(), "the count of machine {index}");

            let is_pick_right = match driver.engine.pick(&mut self.rng).unwrap() {
                Some(picked) => legal.contains(&picked),
                None => legal.is_empty(),
            };
            assert!(is_pick_right, "the pick of machine {index}");

            let state = describe_state(&driver.engine, &driver.compiled.arrays);
            for (found, expected) in state.iter().zip(&expected_state) {
                assert_eq!(found, expected, "the table of machine {index}");
            }
            self.drivers.push((mode, driver));
        }
    }

    /// Playouts are for the programs that play many games.
    fn compare_playouts(&mut self) {
        for (mode, driver) in &mut self.drivers {
            if mode.purpose <= Purpose::Searching && !mode.unoptimised {
                compare_draws(driver, &mut self.rng);
                compare_playout(driver, &mut self.rng);
            }
        }
    }

    /// A bot must choose a legal move, unless it meets a fault.
    fn ask_a_bot(&mut self) {
        let level = 1 + self.rng.roll(2) as usize;
        println!("// a hint at level {level}");
        let mut bot = Bot::new(Strategy::default().level(level));
        match bot.choose(&mut self.game) {
            Ok(Some(choice)) => assert!(self.game.moves().contains(&choice.text), "{choice:?}"),
            Ok(None) => assert!(self.game.legal.is_empty(), "the bot has no move"),
            Err(error) => println!("  // {error}"),
        }
    }

    /// Of all that can be attempted, the listed moves are accepted, and no others but their
    /// lookalikes.
    fn compare_verdicts(&mut self) {
        if self.game.driver.engine.question().is_some() {
            return;
        }
        let Some(seat) = self.game.decider() else {
            return;
        };
        let can_list_attempts = |driver: &&mut Driver| driver.compiled.host.attempts.is_some();
        let mut drivers = self.drivers.iter_mut().map(|(_, driver)| driver);
        let Some(driver) = drivers.find(can_list_attempts) else {
            return;
        };
        let mut attempts = match driver.offered(seat, driver.compiled.host.attempts) {
            Ok(attempts) => attempts,
            // Working out a forbidden move may go on for ever, where no legal one does.
            Err(fault) => {
                assert!(fault.is_loop(), "the attempts: {fault:?}");
                driver.replay(&self.game.driver.record).unwrap();
                return;
            }
        };

        // Only one of several copies is attempted, and a ban may let through just another.
        let spelt = |chosen: &Move| spell(&self.game.driver, chosen);
        let attempted: BTreeSet<String> = attempts.iter().map(spelt).collect();
        let is_attempted = |legal: &&Move| attempted.contains(&spelt(legal));
        attempts.extend(self.game.legal.iter().filter(is_attempted));

        let mut accepted = BTreeSet::new();
        for attempt in attempts {
            let act = driver.act(seat, Deed::Legal, attempt);
            if act.is_aside(&driver.build.rules) {
                continue;
            }
            let verdict = driver.judge(seat, &attempt, drop).unwrap();
            if verdict == Some(Deed::Legal) {
                accepted.insert(spelt(&attempt));
            }
        }
        let listed: BTreeSet<String> = self.game.moves().into_iter().collect();
        assert_eq!(accepted, listed, "accepted and listed");
    }

    /// Plays a line, and says whether it was played. One that is not played must change nothing.
    fn try_play(&mut self, line: &str) -> bool {
        println!("{line}");
        let before = self.view();
        let Err(error) = self.game.play(line) else {
            return true;
        };
        println!("  // {error}");
        assert_eq!(self.view(), before, "after a refusal or a fault");
        false
    }

    /// Makes a move on every machine. It must meet a fault on all of them, or on none.
    fn make_a_move(&mut self) {
        let Some(&chosen) = pick(&self.game.legal, &mut self.rng) else {
            return;
        };
        let seat = self.game.decider().unwrap();
        let is_played = self.try_play(&spell(&self.game.driver, &chosen));

        for (index, (mode, mut driver)) in take(&mut self.drivers).into_iter().enumerate() {
            let act = driver.act(seat, Deed::Legal, chosen);
            let result = driver.perform(act).and_then(|()| list_moves(&mut driver));
            if is_played && is_too_slow(&mode, &result) {
                continue;
            }

            assert_eq!(result.is_ok(), is_played, "machine {index}: {result:?}");
            if !is_played {
                driver.replay(&self.game.driver.record).unwrap();
            }
            self.drivers.push((mode, driver));
        }
    }

    fn make_an_aside(&mut self) {
        let asides = self.view().asides;
        let Some(aside) = pick(&asides, &mut self.rng) else {
            return;
        };
        let is_played = self.try_play(aside);
        if is_played {
            self.rebuild_drivers();
        }
    }

    fn change_rules(&mut self) {
        let typed = grammar::generate("typed", &mut self.rng);
        let is_played = self.try_play(&typed);
        if is_played {
            self.rebuild_drivers();
        }
    }

    fn undo_a_move(&mut self) {
        let before = self.view();
        let Some(chosen) = pick(&before.moves, &mut self.rng) else {
            return;
        };
        let is_played = self.try_play(chosen);
        if is_played {
            println!(":undo");
            assert!(self.game.undo().unwrap());
            assert_eq!(self.view(), before, "after an undo");
        }
    }

    /// Checks perft, which counts whole turns, against a plain walk of the moves. A fault on the
    /// way, or turns that go on and on, leave nothing to compare.
    fn compare_perft(&self) {
        let mut driver = self.game.driver_for(Purpose::Tracing).unwrap();
        let mut budget = WALKED_MOVES;
        let mut walked = BTreeSet::new();
        for first in &self.game.legal {
            let Some(count) = count_leaves(&mut driver, first, PERFT_DEPTH, &mut budget) else {
                return;
            };
            walked.insert((spell(&self.game.driver, first), count));
        }
        let counts = perft(&self.game, PERFT_DEPTH, &Cancel::default()).unwrap();
        let counted: BTreeSet<_> = counts
            .into_iter()
            .map(|count| (count.first_move, count.sequences))
            .collect();
        assert_eq!(counted, walked, "perft");
    }
}

/// One of the options, at random. A number is drawn even if there are no options.
fn pick<'a, T>(options: &'a [T], rng: &mut Rng) -> Option<&'a T> {
    let sides = options.len().max(1) as u32;
    options.get(rng.roll(sides) as usize)
}

/// Counts the ways to play that many turns, starting with `chosen`. Gives nothing at a fault, or
/// once the budget of moves is spent.
fn count_leaves(
    driver: &mut Driver,
    chosen: &Move,
    turns: usize,
    budget: &mut usize,
) -> Option<u64> {
    *budget = budget.checked_sub(1)?;
    let before = driver.state();
    driver.engine.play(chosen).ok()?;

    let turns_left = if driver.is_mid_turn() {
        turns
    } else {
        turns - 1
    };
    let mut count = 0;
    if turns_left == 0 {
        count = 1;
    } else {
        for next in list_moves(driver).ok()? {
            count += count_leaves(driver, &next, turns_left, budget)?;
        }
    }

    driver.engine.restore(&before);
    Some(count)
}

/// Whether a slower program has passed a limit on work, as it may where the game does not.
fn is_too_slow<T>(mode: &Mode, result: &RunResult<T>) -> bool {
    is_slower(mode) && matches!(result, Err(fault) if is_about_work(fault.kind))
}

/// Whether a program does more work than the game's own.
fn is_slower(mode: &Mode) -> bool {
    mode.unoptimised || mode.purpose == Purpose::Coverage
}

/// Whether a fault comes from a limit that counts instructions.
fn is_about_work(kind: FaultKind) -> bool {
    matches!(
        kind,
        FaultKind::TooManyInstructions | FaultKind::EndlessLoop | FaultKind::StuckTooLong
    )
}
