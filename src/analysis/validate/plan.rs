//! How one sampled game is to be played, and who plays it so.
//!
//! Even play seldom reaches the last round with one player far ahead. So a plan can have its first
//! rounds thrown: all but one player keep from winning them. Those rounds are really played, so
//! that the game can be shown.

use std::sync::Arc;

use super::ploys::{PloyPlayer, Ploys};
use crate::analysis::explorer::{PlayStyle, StyledPlayer};
use crate::game::{Act, Deed, Driver};
use crate::model::{ActionId, Seat, Word};
use crate::vm::{Move, RunResult, Status, mix};

/// All that it takes to play a game again.
#[derive(Clone, Copy)]
pub struct GamePlan {
    pub seed: u64,
    /// The style of the rounds that are not thrown.
    pub style: PlayStyle,
    /// The game is left after so many rounds.
    pub rounds: Word,
    pub plot: Option<Plot>,
    pub conduct: Conduct,
}

/// How the first rounds of a match are thrown.
#[derive(Clone, Copy, PartialEq)]
pub struct Plot {
    pub thrown_rounds: Word,
    pub shape: PlotShape,
}

/// Who is let win the thrown rounds.
#[derive(Clone, Copy, PartialEq)]
pub enum PlotShape {
    /// One player wins them all.
    Runaway,
    /// One player wins all but the last, so that the leader is not the last winner.
    Upset,
    /// The players win in turn.
    Level,
}

/// What the players do besides playing in their style.
#[derive(Clone, Copy, PartialEq)]
pub enum Conduct {
    Plain,
    /// Everyone uses each ploy whenever it does them no harm.
    Opportunist,
    /// The lone player types the words that the rules do not tell of.
    Insider,
    /// The lone player takes this action whenever it is legal.
    Idler(ActionId),
}

impl GamePlan {
    /// A game of at most so many rounds, with none thrown and no ploys. The sample gives the seed.
    pub fn new(style: PlayStyle, rounds: Word) -> GamePlan {
        GamePlan {
            seed: 0,
            style,
            rounds,
            plot: None,
            conduct: Conduct::Plain,
        }
    }

    /// The seat that behaves unlike the rest, under a conduct that has one.
    pub fn lone_seat(&self, seats: usize) -> Seat {
        Seat::new(mix(self.seed, 1) as usize % seats)
    }

    /// The seat that is let win, if the round after so many others is thrown.
    pub fn champion(&self, rounds_played: Word, seats: usize) -> Option<Seat> {
        let plot = self.plot?;
        if rounds_played >= plot.thrown_rounds {
            return None;
        }
        let is_last = rounds_played + 1 == plot.thrown_rounds;
        let offset = match plot.shape {
            PlotShape::Runaway => 0,
            PlotShape::Upset => usize::from(is_last),
            PlotShape::Level => rounds_played as usize,
        };
        Some(Seat::new((self.seed as usize % seats + offset) % seats))
    }
}

/// Plays every seat of one game as its plan says.
pub struct Director {
    plan: GamePlan,
    first_round: Word,
    player: StyledPlayer,
    pub ploy_player: PloyPlayer,
}

impl Director {
    /// Deals the game.
    pub fn start(plan: GamePlan, ploys: &Arc<Ploys>, driver: &mut Driver) -> RunResult<Director> {
        driver.restart(plan.seed)?;
        Ok(Director {
            plan,
            first_round: driver.round(),
            player: StyledPlayer::new(plan.style, plan.seed),
            ploy_player: PloyPlayer::new(ploys.clone(), plan.seed),
        })
    }

    /// What to do next, unless the match is over. The driver's notes must have been heard.
    pub fn next(&mut self, driver: &mut Driver) -> RunResult<Option<Act>> {
        let seats = driver.components().players.len();
        let champion = self.plan.champion(driver.round() - self.first_round, seats);
        self.player.champion = champion;
        if champion.is_some() {
            self.player.style = PlayStyle::Careful;
            return self.player.next(driver);
        }

        self.player.style = self.plan.style;
        if let Some(act) = self.act_of_conduct(driver, self.plan.lone_seat(seats))? {
            return Ok(Some(act));
        }
        self.ploy_player.start_afresh();
        self.player.next(driver)
    }

    fn act_of_conduct(&mut self, driver: &mut Driver, lone: Seat) -> RunResult<Option<Act>> {
        if self.plan.conduct == Conduct::Plain || driver.engine.status() != Status::Moving {
            return Ok(None);
        }
        // What the rules advise comes first, as it does in plain play.
        if driver.advised()?.is_some() {
            return Ok(None);
        }
        match self.plan.conduct {
            Conduct::Plain => Ok(None),
            Conduct::Opportunist => self.ploy_player.anyones_ploy(driver),
            Conduct::Insider => self.ploy_player.secret_ploy(driver, lone),
            Conduct::Idler(action) => idle_move(driver, lone, action),
        }
    }
}

/// A move of that action, if the seat is on turn and has one.
fn idle_move(driver: &mut Driver, seat: Seat, action: ActionId) -> RunResult<Option<Act>> {
    if driver.decider() != Some(seat) {
        return Ok(None);
    }
    let mut moves: Vec<Move> = Vec::new();
    driver.engine.moves(&mut moves)?;
    let found = moves.iter().find(|chosen| chosen.action == Some(action));
    Ok(found.map(|&chosen| driver.act(seat, Deed::Legal, chosen)))
}
