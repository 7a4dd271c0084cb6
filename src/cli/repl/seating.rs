//! Who plays each seat, as the user has asked.

use houserules::words::counted;
use houserules::{BotKind, Error, Game, Occupant, Seat, Strategy, Table};

use crate::cli::arguments::{Bots, Players};
use crate::cli::output::no_effect;

/// The seats that people play.
#[derive(Clone)]
pub enum People {
    All,
    /// Seats go by their indices, which carry over to another game.
    Seats(Vec<usize>),
}

impl People {
    /// Reads the value of `--humans`.
    fn named(names: &str, table: &Table) -> Result<People, Error> {
        match names.to_lowercase().as_str() {
            "all" => Ok(People::All),
            "none" => Ok(People::Seats(Vec::new())),
            names => {
                let seats = names.split(',').map(|name| Ok(table.seat(name)?.index()));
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

/// What the user has said about the players. Whatever it leaves out stays as a table has it.
#[derive(Clone, Default)]
pub struct Seating {
    pub people: Option<People>,
    /// For the people, in seat order.
    names: Vec<String>,
    pub bots: Bots,
}

impl Seating {
    pub fn new(players: &Players, table: &Table) -> Result<Seating, Error> {
        players.bots.check_count(table.game())?;
        let mut people = None;
        if let Some(seats) = &players.humans {
            people = Some(People::named(seats, table)?);
        } else if players.names.len() > table.people().len() {
            people = Some(People::Seats((0..players.names.len()).collect()));
        }

        let seats = table.seats().map(|(seat, _)| seat);
        let chosen = people.clone().unwrap_or_else(|| People::at(table));
        let count = seats.filter(|&seat| chosen.include(seat)).count();
        if players.names.len() > count {
            let names = counted(players.names.len(), "name");
            let seats = counted(count, "seat");
            let error = Error::of_input(format!("there are {names}, and people have {seats}"));
            return Err(error.with_hint("give one for each of --humans at most"));
        }
        Ok(Seating {
            people,
            names: players.names.clone(),
            bots: players.bots.clone(),
        })
    }

    /// Gives the people their seats, and the rest to bots in order. A seat keeps its name, and a bot
    /// whatever the user has not changed.
    pub fn seat(&self, table: &mut Table) -> Result<(), Error> {
        let people = self.people.clone().unwrap_or_else(|| People::at(table));
        let seats: Vec<(Seat, Occupant)> = table
            .seats()
            .map(|(seat, old)| (seat, old.clone()))
            .collect();
        let mut names = self.names.iter().map(String::as_str);
        let mut bot_count = 0;
        let mut named = Vec::new();
        for (seat, old) in seats {
            let mut new = Occupant::person();
            let mut name = old.name();
            if people.include(seat) {
                name = names.next().or(name);
            } else {
                let usual = old.strategy().unwrap_or_default();
                new = Occupant::bot(self.bots.strategy_at(bot_count, usual));
                bot_count += 1;
            }
            if let Some(name) = name {
                named.push((seat, new.clone().named(name)?));
            }
            table.set_occupant(seat, new)?;
        }
        // Names come last, since two people may be exchanging theirs.
        for (seat, occupant) in named {
            table.set_occupant(seat, occupant)?;
        }
        Ok(())
    }

    /// The seating for another table, whose names are its own.
    pub fn without_names(&self) -> Seating {
        Seating {
            names: Vec::new(),
            ..self.clone()
        }
    }

    /// Warns of what the user has said about bots that a table does not have.
    pub fn warn_of_unused(&self, table: &Table) {
        let strategies: Vec<_> = table
            .seats()
            .filter_map(|(_, occupant)| occupant.strategy())
            .collect();
        let kinds = self.bots.kinds();
        if strategies.is_empty() && !kinds.is_empty() {
            no_effect("--bots", "people play every seat");
        } else if kinds.len() > strategies.len() {
            let seats = counted(strategies.len(), "seat");
            no_effect("the last of --bots", &format!("bots have only {seats}"));
        }
        if strategies
            .iter()
            .all(|strategy| strategy.kind != BotKind::Search)
            && let Some(flag) = self.bots.effort_flag()
        {
            no_effect(flag, "there is no `search` bot, so only `:hint` heeds it");
        }
    }
}

/// A table for another game, with the people and bots of an earlier one.
pub fn table_like(earlier: &Table, game: Game) -> Result<Table, Error> {
    let mut occupants: Vec<Occupant> = earlier
        .seats()
        .map(|(_, occupant)| occupant.clone())
        .collect();
    let newcomer = match occupants.iter().rev().find_map(Occupant::strategy) {
        Some(strategy) => Occupant::bot(strategy),
        None => Occupant::person(),
    };
    // Where the new game has no such seat, people move up and do not drop out.
    if earlier
        .people()
        .iter()
        .any(|seat| seat.index() >= game.seats().len())
    {
        occupants.sort_by_key(|occupant| occupant.strategy().is_some());
    }
    occupants.resize(game.seats().len(), newcomer);
    Table::new(game, occupants)
}

/// Makes every bot a searching one of that level.
pub fn set_level(table: &mut Table, level: usize) -> Result<(), Error> {
    let seats: Vec<(Seat, Occupant)> = table
        .seats()
        .map(|(seat, old)| (seat, old.clone()))
        .collect();
    for (seat, old) in seats {
        if old.strategy().is_none() {
            continue;
        }
        let mut bot = Occupant::bot(Strategy::default().level(level));
        if let Some(name) = old.name() {
            bot = bot.named(name)?;
        }
        table.set_occupant(seat, bot)?;
    }
    Ok(())
}
