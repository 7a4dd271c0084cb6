//! A table, who is at the keyboard, and where the game is kept.

use houserules::{Access, Error, RuleBuilder, Seat, Strategy, Table, Viewer};

use super::files::OwnWork;
use super::kept::{Keeper, latest_game};
use super::seating::{People, Seating};
use crate::cli::arguments::{Play, Start};
use crate::cli::disk;
use crate::cli::output::{complain, no_effect, warn};
use crate::seeds::fresh_seed;

/// What is at the other end.
#[derive(Clone, Copy, PartialEq)]
pub enum Client {
    Terminal,
    Script,
    /// It reads JSON.
    Program,
}

pub struct Session {
    pub table: Table,
    pub client: Client,
    /// The seat whose secrets may be shown. With none, a shared screen shows nobody's, and any other
    /// everyone's.
    pub keyboard: Option<Seat>,
    /// What the command line has said, which holds for every game of the session.
    pub seating: Seating,
    pub start: Start,
    is_face_up: bool,
    pub keeper: Keeper,
    /// Whether anyone has put anything into this game. One that was only looked at is not kept.
    pub is_worth_keeping: bool,
    pub own_work: OwnWork,
    /// Whether any move of the last line was played, even if a later one was refused.
    pub has_played: bool,
    /// Whom the last line came from.
    pub last_speaker: Viewer,
}

impl Session {
    pub fn start(play: &Play, client: Client) -> Result<Session, Error> {
        let (table, keeper) = opening_table(play)?;
        let mut seating = Seating::new(&play.players, &table)?;
        let own_seat = play
            .seat
            .as_ref()
            .map(|name| table.seat(name))
            .transpose()?;
        if client == Client::Program && seating.people.is_none() {
            // A program plays every seat, unless it has asked for bots.
            if play.players.bots.kinds().is_empty() {
                seating.people = Some(People::All);
            } else if let Some(seat) = own_seat {
                seating.people = Some(People::Seats(vec![seat.index()]));
            }
        }

        let mut session = Session::at(table, keeper, client)?;
        session.keyboard = own_seat;
        session.seating = seating;
        session.start = play.start.clone();
        session.is_face_up = play.open;
        session.seat_everyone()?;
        session.seating = session.seating.without_names();

        // A program that plays every seat can mean a level only for its hints.
        if client != Client::Program || !play.players.bots.kinds().is_empty() {
            session.seating.warn_of_unused(&session.table);
        }
        if play.pace.is_some() && !session.can_people_break_in() {
            no_effect(
                "--pace",
                "bots wait only for people at a terminal, in a game with asides",
            );
        }
        if play.game.is_none() {
            session.own_work.note_saved(session.table.game());
        }
        Ok(session)
    }

    /// A session at a table as it is seated already.
    pub fn at(table: Table, keeper: Keeper, client: Client) -> Result<Session, Error> {
        let mut session = Session {
            is_worth_keeping: table.game().input_count() > 0,
            table,
            client,
            keyboard: None,
            seating: Seating::default(),
            start: Start::default(),
            is_face_up: false,
            keeper,
            own_work: OwnWork::default(),
            has_played: false,
            last_speaker: Viewer::All,
        };
        session.seat_everyone()?;
        Ok(session)
    }

    /// Goes on with another game. The one before stays where it was kept.
    pub fn switch_to(&mut self, mut table: Table, seating: &Seating) -> Result<(), Error> {
        seating.seat(&mut table)?;
        self.table = table;
        self.begin_afresh();
        self.settle_in();
        Ok(())
    }

    /// Forgets the files of the game before.
    pub fn begin_afresh(&mut self) {
        self.keeper = Keeper::default();
        self.own_work = OwnWork::default();
        self.is_worth_keeping = self.table.game().input_count() > 0;
    }

    /// Lays the command line's options over whatever the table says.
    pub fn seat_everyone(&mut self) -> Result<(), Error> {
        self.seating.seat(&mut self.table)?;
        self.settle_in();
        Ok(())
    }

    /// Sees who may do what, and who is at the keyboard. A change of the rules can change both.
    pub fn settle_in(&mut self) {
        self.table.set_face_up(self.is_face_up);
        if self.client == Client::Terminal && self.has_secrets_among_people() {
            self.table.set_access(Access::Shared);
        } else {
            self.table.set_access(Access::Workshop);
        }
        self.keyboard = self.first_at_keyboard();
    }

    fn first_at_keyboard(&self) -> Option<Seat> {
        if self.client == Client::Program {
            // Another game may have fewer seats.
            let own = self.keyboard?;
            let seats = self.table.seats().map(|(seat, _)| seat);
            return seats.take(own.index() + 1).last();
        }
        if self.is_shared() {
            return None;
        }
        self.person_to_act()
    }

    /// The person who must decide, or else the first.
    pub fn person_to_act(&self) -> Option<Seat> {
        let people = self.table.people();
        match self.table.game().decider() {
            Some(decider) if people.contains(&decider) => Some(decider),
            _ => people.first().copied(),
        }
    }

    /// Whether a person at a terminal is asked for a rule, and the game has menus for one.
    pub fn can_build_wanted_rule(&self) -> bool {
        let game = self.table.game();
        let is_for_person = game.wants_rule() && game.decider() == self.person_to_act();
        self.client == Client::Terminal && is_for_person && RuleBuilder::new(game).is_ok()
    }

    /// Whether there are people at a terminal who could answer a bot with an aside.
    pub fn can_people_break_in(&self) -> bool {
        let people = self.table.people().len();
        let has_both = people > 0 && people < self.table.seats().count();
        let has_asides = self
            .table
            .game()
            .actions()
            .iter()
            .any(|action| action.is_aside);
        self.client == Client::Terminal && has_both && has_asides
    }

    /// Whether people must look away from each other's turns.
    pub fn has_secrets_among_people(&self) -> bool {
        self.table.people().len() > 1 && self.table.keeps_secrets()
    }

    /// Whether several people with secrets are sitting at one screen.
    pub fn is_shared(&self) -> bool {
        self.table.access() == Access::Shared
    }

    /// Who reads the screen. People who have nothing to hide from each other see it all.
    pub fn viewer(&self) -> Viewer {
        let hides = self.client == Client::Program || self.table.keeps_secrets();
        match self.keyboard {
            Some(seat) if hides => Viewer::Seat(seat),
            None if self.is_shared() => Viewer::Watcher,
            _ => Viewer::All,
        }
    }

    /// Whom a command comes from that acts for the whole table. A watcher could give none.
    pub fn host(&self) -> Viewer {
        match (self.viewer(), self.person_to_act()) {
            (Viewer::Watcher, Some(seat)) => Viewer::Seat(seat),
            (viewer, _) => viewer,
        }
    }

    /// Whose asides are offered: those of the only person playing, or else of the one whose secrets
    /// are showing, or else of the seat on turn.
    pub fn speaker(&self) -> Option<Seat> {
        if let [person] = self.table.people()[..] {
            return Some(person);
        }
        if self.table.keeps_secrets() && self.keyboard.is_some() {
            return self.keyboard;
        }
        self.table.game().decider()
    }

    /// How a hint is thought out.
    pub fn hint_strategy(&self) -> Strategy {
        self.seating.bots.with_effort(Strategy::default())
    }

    /// Keeps the game, if people are playing it at a terminal. The first failure is told.
    pub fn keep(&mut self) {
        let is_played_here = self.client == Client::Terminal && !self.table.people().is_empty();
        if !is_played_here || !self.is_worth_keeping {
            return;
        }
        let has_been_told = self.keeper.has_failed;
        if let Err(error) = self.keeper.keep(&self.table)
            && !has_been_told
        {
            warn(&format!(
                "this game is not being kept ({error}); `:save FILE` saves it"
            ));
        }
    }
}

fn opening_table(play: &Play) -> Result<(Table, Keeper), Error> {
    if let Some(name) = &play.game {
        let start = play.start.at_test(play.from_test.clone());
        let game = start.game(name, fresh_seed()?)?;
        if let Some(warnings) = game.warnings() {
            complain(&warnings);
        }
        return Ok((Table::for_one(game), Keeper::default()));
    }

    let (table, keeper) = match &play.load {
        Some(path) => (disk::load(path)?, Keeper::default()),
        None => {
            let file = latest_game()?;
            (disk::load(&file.path)?, Keeper::of_resumed(file))
        }
    };
    Ok((play.start.played_at(table)?, keeper))
}
