//! The first menus: a kept game to go on with, or a new one.

use std::time::Duration;

use houserules::bundled::{CatalogueEntry, catalogue, short_name};
use houserules::words::{counted, listed, printable};
use houserules::{Error, Table};

use super::{Departure, Lobby, row_named};
use crate::cli::disk;
use crate::cli::output::{complain, say_fitted};
use crate::cli::repl::kept::{Keeper, KeptFile, Progress, kept_games};
use crate::cli::repl::seating::Seating;
use crate::cli::repl::switching::read_game_and_options;
use crate::seeds::fresh_seed;

/// Each kept game on the first menu has to be opened, so the rest wait behind one row.
const KEPT_GAMES_SHOWN: usize = 2;

/// A table that is ready to be played at.
pub struct ChosenTable {
    pub table: Table,
    pub keeper: Keeper,
    /// Whether it has been played at before.
    pub is_taken_up: bool,
}

/// What a row of a menu leads to.
#[derive(Clone)]
enum Offer {
    Kept(KeptFile),
    AllKept,
    /// The bundled games of one folder.
    Family(Vec<CatalogueEntry>),
    Game(&'static str),
}

#[derive(Default)]
struct Menu {
    rows: Vec<(String, String)>,
    offers: Vec<Offer>,
}

impl Menu {
    fn first() -> Menu {
        let kept = kept_games(Progress::Unfinished);
        let mut menu = Menu::of_kept(&kept[..kept.len().min(KEPT_GAMES_SHOWN)]);
        if kept.len() > KEPT_GAMES_SHOWN {
            let rest = counted(kept.len() - KEPT_GAMES_SHOWN, "more unfinished game");
            menu.add("Resume...", rest, Offer::AllKept);
        }

        let mut games = catalogue();
        games.retain(|entry| !entry.is_house_rule);
        for family in games.chunk_by(|first, second| folder(first) == folder(second)) {
            match family {
                [only] => menu.add(
                    folder(only),
                    only.description.clone(),
                    Offer::Game(only.name),
                ),
                _ => {
                    let family = with_namesake_first(family);
                    let names = listed(family.iter().map(|entry| short_name(entry.name)), "or");
                    menu.add(folder(&family[0]), names, Offer::Family(family.clone()));
                }
            }
        }
        menu
    }

    /// A file that cannot be opened is left out.
    fn of_kept(files: &[KeptFile]) -> Menu {
        let mut menu = Menu::default();
        for file in files {
            if let Ok(table) = disk::load(&file.path) {
                menu.add(
                    "Resume",
                    description(&table, file),
                    Offer::Kept(file.clone()),
                );
            }
        }
        menu
    }

    fn of_family(family: &[CatalogueEntry]) -> Menu {
        let mut menu = Menu::default();
        for entry in family {
            menu.add(
                short_name(entry.name),
                entry.description.clone(),
                Offer::Game(entry.name),
            );
        }
        menu
    }

    fn add(&mut self, label: &str, words: String, offer: Offer) {
        self.rows.push((label.into(), words));
        self.offers.push(offer);
    }

    fn offer(&self, answer: &str) -> Option<Offer> {
        let index = row_named(answer, &self.rows)?;
        self.offers.get(index).cloned()
    }
}

impl Lobby {
    pub(super) fn choose_table(&mut self) -> Result<ChosenTable, Departure> {
        self.lines.offer(
            catalogue()
                .into_iter()
                .map(|entry| entry.name.into())
                .collect(),
        );
        let mut menu = Menu::first();
        self.show_menu("What would you like to play?", &menu.rows)?;
        say_fitted("Type a number, or the name of a game or of a rule file, or :load FILE.")?;

        loop {
            let answer = self.ask("houserules> ")?;
            let chosen = match menu.offer(&answer) {
                Some(Offer::AllKept) => {
                    menu = Menu::of_kept(&kept_games(Progress::Unfinished));
                    self.show_menu("Which game? Ctrl-C goes back.", &menu.rows)?;
                    continue;
                }
                Some(Offer::Family(family)) => {
                    menu = Menu::of_family(&family);
                    self.show_menu(
                        "Which one? Enter takes the first, and Ctrl-C goes back.",
                        &menu.rows,
                    )?;
                    continue;
                }
                Some(Offer::Kept(file)) => resumed(file),
                Some(Offer::Game(name)) => typed_table(name),
                None => typed_table(&answer),
            };
            match chosen {
                Ok(chosen) if chosen.is_taken_up => return Ok(chosen),
                Ok(chosen) => {
                    let table = self.prepare(chosen.table)?;
                    return Ok(ChosenTable { table, ..chosen });
                }
                Err(error) => complain(&error),
            }
        }
    }
}

fn resumed(file: KeptFile) -> Result<ChosenTable, Error> {
    Ok(ChosenTable {
        table: disk::load(&file.path)?,
        keeper: Keeper::of_resumed(file),
        is_taken_up: true,
    })
}

fn typed_table(line: &str) -> Result<ChosenTable, Error> {
    let typed = match line.split_once(' ') {
        Some((":load", path)) => {
            return Ok(ChosenTable {
                table: disk::load(&disk::typed_path(path))?,
                keeper: Keeper::default(),
                is_taken_up: true,
            });
        }
        Some((":play" | "play" | "use", rest)) => rest.trim(),
        _ if line.starts_with(':') || line.parse::<usize>().is_ok() || line.is_empty() => {
            let error = Error::of_input("that is not on the menu, and no game has started");
            return Err(error.with_hint("type one of its numbers, or :quit"));
        }
        _ => line,
    };

    let (name, options) = read_game_and_options(typed)?;
    let start = options.as_ref().map(|options| options.start.clone());
    let mut table = Table::for_one(start.unwrap_or_default().game(&name, fresh_seed()?)?);
    if let Some(options) = options {
        Seating::new(&options.players, &table)?.seat(&mut table)?;
    }
    Ok(ChosenTable {
        table,
        keeper: Keeper::default(),
        is_taken_up: false,
    })
}

fn folder(entry: &CatalogueEntry) -> &'static str {
    entry.name.split('/').next().unwrap_or_default()
}

/// The game that a folder's name stands for comes before its variants.
fn with_namesake_first(family: &[CatalogueEntry]) -> Vec<CatalogueEntry> {
    let mut family = family.to_vec();
    family.sort_by_key(|entry| ![folder(entry), "classic"].contains(&short_name(entry.name)));
    family
}

/// As in "Chess, after 12 moves, by Ann and Bo, 5 minutes ago".
fn description(table: &Table, file: &KeptFile) -> String {
    let game = table.game();
    let moves = counted(game.input_count(), "move");
    let people = table.narrator().seats(&table.people());
    let age = ago(file.written.elapsed().unwrap_or_default());
    printable(&format!(
        "{}, after {moves}, as {people}, {age}",
        game.title()
    ))
}

fn ago(age: Duration) -> String {
    let minutes = (age.as_secs() / 60) as usize;
    match minutes {
        0 => "just now".into(),
        1..120 => format!("{} ago", counted(minutes, "minute")),
        120..2880 => format!("{} ago", counted(minutes / 60, "hour")),
        _ => format!("{} ago", counted(minutes / 1440, "day")),
    }
}
