//! A game, and who is at the keyboard.

use super::arguments::{Bots, Play};
use super::disk;
use super::output::complain;
use crate::bots::{BotKind, Lineup, Opponents};
use crate::game::{Detail, Error, Game, Viewer, Voice};
use crate::model::{Problem, Seat};

pub struct Session {
    pub game: Game,
    pub humans: Vec<Seat>,
    /// Whose secrets may be shown. With none, everyone's.
    pub keyboard: Viewer,
    /// Whether the person at the keyboard is playing against the others, and not driving them.
    pub competes: bool,
    pub bots: Opponents,
    pub open: bool,
    /// A typed rule that has had a warning, and waits to be accepted.
    pub doubted: Option<String>,
    /// For each seat, how much of the log it has been shown. The last is for no seat.
    told: Vec<usize>,
}

/// A seed that differs from run to run, and is short enough to type again.
pub fn fresh_seed() -> Result<u64, Error> {
    match getrandom::u64() {
        Ok(random) => Ok(random % 1_000_000_000),
        Err(error) => {
            let problem = Problem::new(format!("the system gave no random seed: {error}"));
            Err(problem.into())
        }
    }
}

impl Session {
    pub fn start(play: &Play) -> Result<Session, Error> {
        let game = match &play.load {
            Some(path) => play.start.played(disk::load(path)?)?,
            None => play
                .start
                .game(play.game.as_deref().unwrap_or_default(), fresh_seed()?)?,
        };
        let warnings = game.warnings();
        if play.load.is_none() && !warnings.is_empty() {
            complain(&Error::new(warnings, &game.build.set.sources));
        }
        let humans = match play.humans.as_deref().map(str::to_lowercase).as_deref() {
            _ if play.json => game.components().seats().collect(),
            None => vec![Seat::new(0)],
            Some("all") => game.components().seats().collect(),
            Some("none") => Vec::new(),
            Some(names) => names
                .split(',')
                .map(|name| game.seat_named(name))
                .collect::<Result<_, _>>()?,
        };
        let mut session =
            Session::seated(Session::lineup(&play.bots, &game)?, game, humans, play.open);
        if play.json {
            session.keyboard = play
                .seat
                .as_ref()
                .map(|name| session.game.seat_named(name))
                .transpose()?;
            session.competes = false;
        }
        Ok(session)
    }

    fn lineup(bots: &Bots, game: &Game) -> Result<Lineup, Error> {
        bots.lineup(game, BotKind::Search, 4)
    }

    /// With a person in the first seat.
    pub fn new(game: Game) -> Result<Session, Error> {
        Ok(Session::seated(
            Session::lineup(&Bots::default(), &game)?,
            game,
            vec![Seat::new(0)],
            false,
        ))
    }

    /// The kinds are given out to the seats that people do not play.
    pub fn bot_at(&self, seat: Seat) -> BotKind {
        self.bots.lineup.kind_at(
            (0..seat.index())
                .filter(|&earlier| !self.humans.contains(&Seat::new(earlier)))
                .count(),
        )
    }

    fn seated(lineup: Lineup, game: Game, mut humans: Vec<Seat>, open: bool) -> Session {
        humans.retain(|seat| seat.index() < game.seats().len());
        humans.sort_unstable();
        humans.dedup();
        Session {
            keyboard: game
                .decider()
                .filter(|seat| humans.contains(seat))
                .or(humans.first().copied())
                .filter(|_| !open),
            competes: true,
            doubted: None,
            bots: Opponents::new(lineup),
            told: vec![0; game.seats().len() + 1],
            game,
            humans,
            open,
        }
    }

    /// Goes on with another game, of which only the latest will be told.
    pub fn switch_to(&mut self, game: Game) {
        let (keyboard, competes, everyone) = (
            self.keyboard,
            self.competes,
            self.humans.len() == self.game.seats().len(),
        );
        let humans = if everyone {
            game.components().seats().collect()
        } else {
            std::mem::take(&mut self.humans)
        };
        *self = Session {
            competes,
            ..Session::seated(self.bots.lineup.clone(), game, humans, self.open)
        };
        if !competes {
            self.keyboard =
                keyboard.map(|seat| Seat::new(seat.index().min(self.game.seats().len() - 1)));
        }
        self.told.fill(self.game.log.len());
    }

    pub fn viewer(&self) -> Viewer {
        self.keyboard.filter(|_| self.game.has_secrets())
    }

    /// Whose lines the screen shows: not those meant for bots, unless everything is face up or only
    /// bots play.
    pub fn readers(&self) -> Vec<Seat> {
        match self.viewer() {
            Some(seat) => vec![seat],
            None if self.open || self.humans.is_empty() => self.game.components().seats().collect(),
            None => self.humans.clone(),
        }
    }

    /// Whether people must look away from each other's turns.
    pub fn takes_turns_in_secret(&self) -> bool {
        self.humans.len() > 1 && self.viewer().is_some()
    }

    /// The only person playing, or else the one whose secrets are showing.
    pub fn person(&self) -> Option<Seat> {
        match self.humans[..] {
            [only] if self.competes => Some(only),
            _ => self.viewer(),
        }
    }

    pub fn voice(&self) -> Voice {
        let person = self
            .person()
            .filter(|_| self.competes && self.humans.len() == 1);
        Voice {
            person,
            only_own: person.is_some() && self.viewer().is_some(),
            viewer: self.viewer(),
        }
    }

    /// What has happened that the keyboard has not been told, each line with the seat that it is
    /// the move of.
    pub fn news(&mut self) -> Vec<(Option<Seat>, String)> {
        let viewer = self.viewer();
        let told = std::mem::replace(
            &mut self.told[viewer.map_or(self.game.seats().len(), Seat::index)],
            self.game.log.len(),
        );
        let mut lines = Vec::new();
        for entry in &self.game.log[told..] {
            let mut mover = entry.by.as_ref().map(|&(seat, _)| seat);
            lines.extend(
                self.game
                    .story(entry, viewer, Detail::Table)
                    .into_iter()
                    .map(|line| (mover.take(), line)),
            );
        }
        lines
    }
}
