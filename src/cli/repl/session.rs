//! A table, and who is at the keyboard.

use houserules::view::LogEntry;
use houserules::{Access, Error, Game, Occupant, Seat, Strategy, Table, Viewer};

use crate::cli::arguments::{Bots, Play};
use crate::cli::disk;
use crate::cli::output::complain;

/// A seed has at most this many values, so that it is short enough to type again.
const SEEDS: u64 = 1_000_000_000;

/// The seats that people play.
#[derive(Clone)]
enum People {
    All,
    /// Seats go by their indices, which carry over to another game.
    Seats(Vec<usize>),
}

/// What the command line has said about the table. It holds for every game of a session.
#[derive(Default)]
struct TableOptions {
    people: Option<People>,
    bots: Bots,
    is_face_up: bool,
}

pub struct Session {
    pub table: Table,
    /// The seat whose secrets may be shown. With none, everyone's are.
    pub keyboard: Option<Seat>,
    /// Whether a program reads the answers, and so the keyboard never changes hands.
    is_for_program: bool,
    options: TableOptions,
}

/// A seed that differs from run to run.
pub fn fresh_seed() -> Result<u64, Error> {
    match getrandom::u64() {
        Ok(random) => Ok(random % SEEDS),
        Err(error) => Err(Error::of_input(format!(
            "the system gave no random seed: {error}"
        ))),
    }
}

impl Session {
    pub fn start(play: &Play) -> Result<Session, Error> {
        let table = opening_table(play)?;
        let game = table.game();
        let mut people = None;
        if play.json {
            people = Some(People::All);
        } else if let Some(names) = &play.humans {
            people = Some(People::named(names, game)?);
        }
        play.bots.check_count(game)?;
        let own_seat = play.seat.as_ref().map(|name| game.seat(name)).transpose()?;

        let options = TableOptions {
            people,
            bots: play.bots.clone(),
            is_face_up: play.open,
        };
        let mut session = Session {
            table,
            keyboard: own_seat,
            is_for_program: play.json,
            options,
        };
        session.seat_everyone()?;
        Ok(session)
    }

    /// A session at a table as it is seated already.
    pub fn at(table: Table) -> Result<Session, Error> {
        let mut session = Session {
            table,
            keyboard: None,
            is_for_program: false,
            options: TableOptions::default(),
        };
        session.seat_everyone()?;
        Ok(session)
    }

    /// Goes on at a table that was saved. Only what happens from now on will be told.
    pub fn switch_to_table(&mut self, table: Table) -> Result<(), Error> {
        self.table = table;
        self.table.skip_news();
        self.seat_everyone()
    }

    /// Goes on with a new game, and with the people who were playing the old one.
    pub fn switch_to_game(&mut self, game: Game) -> Result<(), Error> {
        let people = People::at(&self.table);
        let mut table = Table::for_one(game);
        seat(&mut table, &people, &self.options.bots)?;
        self.switch_to_table(table)
    }

    /// Lays the command line's options over whatever the table says.
    pub fn seat_everyone(&mut self) -> Result<(), Error> {
        let people = match &self.options.people {
            Some(people) => people.clone(),
            None => People::at(&self.table),
        };
        seat(&mut self.table, &people, &self.options.bots)?;
        self.table.set_access(Access::Workshop);
        self.table.set_face_up(self.options.is_face_up);
        self.keyboard = self.first_at_keyboard();
        Ok(())
    }

    fn first_at_keyboard(&self) -> Option<Seat> {
        if self.is_for_program {
            // Another game may have fewer seats.
            let own = self.keyboard?;
            let seats = self.table.seats().map(|(seat, _)| seat);
            return seats.take(own.index() + 1).last();
        }
        let people = self.table.people();
        match self.table.game().decider() {
            Some(decider) if people.contains(&decider) => Some(decider),
            _ => people.first().copied(),
        }
    }

    /// Whom the commands come from. People who have nothing to hide from each other see it all.
    pub fn viewer(&self) -> Viewer {
        match self.keyboard {
            Some(seat) if self.is_for_program || self.table.keeps_secrets() => Viewer::Seat(seat),
            _ => Viewer::All,
        }
    }

    /// Whether people must look away from each other's turns.
    pub fn takes_turns_in_secret(&self) -> bool {
        self.table.people().len() > 1 && self.table.keeps_secrets()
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
        self.options.bots.with_effort(Strategy::default())
    }

    /// What has happened that the keyboard has not been told.
    pub fn news(&mut self) -> Result<Vec<LogEntry>, Error> {
        self.table.news(self.viewer())
    }
}

fn opening_table(play: &Play) -> Result<Table, Error> {
    let Some(path) = &play.load else {
        let name = play.game.as_deref().unwrap_or_default();
        let game = play.start.game(name, fresh_seed()?)?;
        if let Some(warnings) = game.warnings() {
            complain(&warnings);
        }
        return Ok(Table::for_one(game));
    };

    let table = disk::load(path)?;
    if play.start.moves.is_none() {
        return Ok(table);
    }
    let occupants = table.seats().map(|(_, occupant)| occupant.clone());
    Table::new(
        play.start.played(table.game().clone())?,
        occupants.collect(),
    )
}

/// Gives the people their seats, and the rest to bots in order. A seat keeps its name, and a bot
/// whatever the options do not change.
fn seat(table: &mut Table, people: &People, bots: &Bots) -> Result<(), Error> {
    let seats: Vec<(Seat, Occupant)> = table
        .seats()
        .map(|(seat, old)| (seat, old.clone()))
        .collect();
    let mut bot_count = 0;
    for (seat, old) in seats {
        let mut new = Occupant::person();
        if !people.include(seat) {
            new = Occupant::bot(bots.strategy_at(bot_count, old.strategy().unwrap_or_default()));
            bot_count += 1;
        }
        if let Some(name) = old.name() {
            new = new.named(name)?;
        }
        table.set_occupant(seat, new)?;
    }
    Ok(())
}

impl People {
    /// Reads the value of `--humans`.
    fn named(names: &str, game: &Game) -> Result<People, Error> {
        match names.to_lowercase().as_str() {
            "all" => Ok(People::All),
            "none" => Ok(People::Seats(Vec::new())),
            names => {
                let seats = names.split(',').map(|name| Ok(game.seat(name)?.index()));
                seats.collect::<Result<_, Error>>().map(People::Seats)
            }
        }
    }

    fn at(table: &Table) -> People {
        let people = table.people();
        if people.len() == table.seats().count() {
            return People::All;
        }
        People::Seats(people.into_iter().map(Seat::index).collect())
    }

    fn include(&self, seat: Seat) -> bool {
        match self {
            People::All => true,
            People::Seats(indices) => indices.contains(&seat.index()),
        }
    }
}
