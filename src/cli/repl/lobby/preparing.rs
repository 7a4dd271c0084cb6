//! The last menu: who plays, how well the bots do, and the game's options.

use std::ops::RangeInclusive;

use houserules::view::OptionView;
use houserules::words::{listed, printable};
use houserules::{Error, Occupant, Seat, Setup, Strategy, Table};

use super::{Departure, Lobby, row_named};
use crate::cli::disk::Disk;
use crate::cli::output::{complain, say_fitted};
use crate::cli::repl::seating::{set_level, table_like};

/// What a row of the menu changes.
enum Setting {
    Start,
    People,
    Players,
    Level,
    Option(OptionView),
}

/// What has stopped a change: a wrong answer, after which the menu is shown again, or leaving.
enum Obstacle {
    Mistake(Error),
    Departure(Departure),
}

impl From<Error> for Obstacle {
    fn from(error: Error) -> Obstacle {
        Obstacle::Mistake(error)
    }
}

impl From<Departure> for Obstacle {
    fn from(departure: Departure) -> Obstacle {
        Obstacle::Departure(departure)
    }
}

impl Lobby {
    pub(super) fn prepare(&mut self, mut table: Table) -> Result<Table, Departure> {
        self.lines.offer(Vec::new());
        loop {
            let settings = settings_of(&table);
            let rows: Vec<_> = settings
                .iter()
                .map(|setting| row(setting, &table))
                .collect();
            let title = printable(table.game().title());
            self.show_menu(
                &format!("{title}. Press Enter to start, or type a number to change something."),
                &rows,
            )?;

            let answer = self.ask("houserules> ")?;
            let setting = row_named(&answer, &rows).map(|index| &settings[index]);
            let changed = match setting {
                Some(Setting::Start) => return Ok(table),
                None => Err(not_between(&(1..=rows.len())).into()),
                Some(Setting::People) => self.seat_people(&table),
                Some(Setting::Players) => self.count_players(&table),
                Some(Setting::Level) => self.set_level(&table),
                Some(Setting::Option(option)) => self.set_option(&table, option),
            };
            match changed {
                Ok(changed) => table = changed,
                Err(Obstacle::Mistake(error)) => complain(&error),
                Err(Obstacle::Departure(Departure::Back)) => {}
                Err(Obstacle::Departure(departure)) => return Err(departure),
            }
        }
    }

    /// Asks until the answer will do. An empty one is the usual one.
    fn ask_until<T>(
        &mut self,
        question: &str,
        usual: &str,
        mut read: impl FnMut(&str) -> Result<T, Error>,
    ) -> Result<T, Departure> {
        loop {
            let answer = self.ask(&printable(&format!("{question} [{usual}] ")))?;
            match read(if answer.is_empty() { usual } else { &answer }) {
                Ok(value) => return Ok(value),
                Err(error) => complain(&error),
            }
        }
    }

    fn ask_number(
        &mut self,
        question: &str,
        range: RangeInclusive<usize>,
        usual: usize,
    ) -> Result<usize, Departure> {
        let question = format!("{question}, from {} to {}?", range.start(), range.end());
        self.ask_until(&question, &usual.to_string(), |answer| {
            let number = answer.parse().ok().filter(|number| range.contains(number));
            number.ok_or_else(|| not_between(&range))
        })
    }

    /// Asks for one of some numbers, which may have gaps between them.
    fn ask_count(
        &mut self,
        question: &str,
        counts: &[usize],
        usual: usize,
    ) -> Result<usize, Departure> {
        if let [fewest, .., most] = *counts
            && most + 1 - fewest == counts.len()
        {
            return self.ask_number(question, fewest..=most, usual);
        }
        let options = listed(counts.iter().map(usize::to_string), "or");
        self.ask_until(
            &format!("{question}: {options}?"),
            &usual.to_string(),
            |answer| {
                let count = answer.parse().ok().filter(|count| counts.contains(count));
                count.ok_or_else(|| Error::of_input(format!("type {options}")))
            },
        )
    }

    fn seat_people(&mut self, earlier: &Table) -> Result<Table, Obstacle> {
        let game = earlier.game();
        let most = game.most_players();
        let count = self.ask_number("How many people", 0..=most, earlier.people().len())?;
        let mut game = game.clone();
        if count > game.seats().len() {
            let mut counts = game.player_counts().iter().copied();
            let seats = counts.find(|&seats| seats >= count).unwrap_or(most);
            game = game.setup().players(seats).start_with(Disk)?;
        }
        let bot = Occupant::bot(strategy_of(earlier).unwrap_or_default());
        let bots = vec![bot; game.seats().len()];
        let mut table = Table::new(game, bots)?;
        for number in 1..=count {
            let seat = self.ask_seat(&table, number)?;
            let usual = table.game().narrator().seat(seat).to_string();
            self.ask_until(
                &format!("Person {number}, what is your name?"),
                &usual,
                |name| {
                    let mut person = Occupant::person();
                    if name != usual {
                        person = person.named(name)?;
                    }
                    table.set_occupant(seat, person)
                },
            )?;
        }
        Ok(table)
    }

    fn ask_seat(&mut self, table: &Table, number: usize) -> Result<Seat, Departure> {
        let people = table.people();
        let mut free: Vec<Seat> = table.seats().map(|(seat, _)| seat).collect();
        free.retain(|seat| !people.contains(seat));
        if let [only] = free[..] {
            return Ok(only);
        }
        let narrator = table.game().narrator();
        let names: Vec<&str> = free.iter().map(|&seat| narrator.seat(seat)).collect();
        let question = format!("Person {number}, which seat: {}?", listed(&names, "or"));
        self.ask_until(&question, names.first().unwrap_or(&""), |name| {
            let seat = table.game().seat(name)?;
            if !free.contains(&seat) {
                return Err(Error::of_input("that seat is taken"));
            }
            Ok(seat)
        })
    }

    fn count_players(&mut self, table: &Table) -> Result<Table, Obstacle> {
        let game = table.game();
        let mut counts = game.player_counts().to_vec();
        counts.retain(|&count| count >= table.people().len());
        let question = "How many players, people and bots together";
        let count = self.ask_count(question, &counts, game.seats().len())?;
        let mut larger = started_like(table, game.setup().players(count))?;
        // The seats that are added are for bots.
        let seats: Vec<Seat> = larger.seats().map(|(seat, _)| seat).collect();
        for &seat in seats.iter().skip(game.seats().len()) {
            larger.set_occupant(seat, Occupant::bot(strategy_of(table).unwrap_or_default()))?;
        }
        Ok(larger)
    }

    fn set_level(&mut self, earlier: &Table) -> Result<Table, Obstacle> {
        let usual = level_of(earlier).unwrap_or(1);
        let level = self.ask_number(
            "How well should the bots play",
            1..=Strategy::TOP_LEVEL,
            usual,
        )?;
        let mut table = table_like(earlier, earlier.game().clone())?;
        set_level(&mut table, level)?;
        Ok(table)
    }

    fn set_option(&mut self, table: &Table, option: &OptionView) -> Result<Table, Obstacle> {
        say_fitted(&printable(&option.sentence)).map_err(Departure::Failed)?;
        let changed = self.ask_until(&format!("{}?", option.name), &option.value, |value| {
            if value == option.value {
                return table_like(table, table.game().clone());
            }
            // A person's name stands for their seat.
            let seat = table.seats().find(|(_, occupant)| {
                occupant
                    .name()
                    .is_some_and(|name| name.eq_ignore_ascii_case(value))
            });
            let seat_names = table.game().narrator();
            let value = seat.map_or(value, |(seat, _)| seat_names.seat(seat));
            started_like(table, table.game().setup().set(&option.name, value))
        });
        Ok(changed?)
    }
}

fn started_like(table: &Table, setup: Setup) -> Result<Table, Error> {
    table_like(table, setup.start_with(Disk)?)
}

fn settings_of(table: &Table) -> Vec<Setting> {
    let game = table.game();
    let mut settings = vec![Setting::Start, Setting::People];
    if game.player_counts().len() > 1 {
        settings.push(Setting::Players);
    }
    if strategy_of(table).is_some() {
        settings.push(Setting::Level);
    }
    settings.extend(game.options().into_iter().map(Setting::Option));
    settings
}

fn row(setting: &Setting, table: &Table) -> (String, String) {
    let (label, words) = match setting {
        Setting::Start => ("start", String::new()),
        Setting::People => ("people", who_plays(table)),
        Setting::Players => ("players", format!("{} in all.", table.game().seats().len())),
        Setting::Level => match level_of(table) {
            Some(level) => (
                "level",
                format!("The bots play at {level} of {}.", Strategy::TOP_LEVEL),
            ),
            None => ("level", "How well the bots play.".into()),
        },
        Setting::Option(option) => (
            option.name.as_str(),
            format!("{} Now: {}.", option.sentence, option.value),
        ),
    };
    (printable(label), printable(words.trim_start()))
}

fn who_plays(table: &Table) -> String {
    let seat_names = table.game().narrator();
    let mut people = Vec::new();
    for (seat, occupant) in table.seats() {
        let seat = seat_names.seat(seat);
        match (occupant.strategy(), occupant.name()) {
            (Some(_), _) => {}
            (None, Some(name)) => people.push(format!("{name} as {seat}")),
            (None, None) => people.push(format!("a person as {seat}")),
        }
    }
    if people.len() < table.seats().count() {
        people.push("bots in the other seats".into());
    }
    format!("Now: {}.", listed(people, "and"))
}

fn strategy_of(table: &Table) -> Option<Strategy> {
    table.seats().find_map(|(_, occupant)| occupant.strategy())
}

fn level_of(table: &Table) -> Option<usize> {
    strategy_of(table)?.as_level()
}

fn not_between(range: &RangeInclusive<usize>) -> Error {
    Error::of_input(format!(
        "type a number from {} to {}",
        range.start(),
        range.end()
    ))
}
