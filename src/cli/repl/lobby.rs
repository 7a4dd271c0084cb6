//! Asks which game to play.

use houserules::bundled::catalogue;
use houserules::{Error, Table};

use super::Repl;
use super::lines::{Line, Lines};
use super::session::{Session, fresh_seed};
use crate::cli::arguments::Start;
use crate::cli::output::{Done, complain, say_fitted};
use crate::cli::{disk, render};

pub fn lobby() -> Done {
    let mut lines = Lines::open()?;
    let games = render::catalogue_text();
    say_fitted(&format!(
        "{games}\nType the name of a game or of a rule file, or :load FILE."
    ))?;
    let names = catalogue().into_iter().map(|entry| entry.name.into());
    lines.offer(names.collect());

    loop {
        let line = match lines.read("houserules> ")? {
            Line::End => return Ok(()),
            Line::Cancelled => continue,
            Line::Text(line) => line,
        };
        match line.trim() {
            "" => {}
            ":quit" | ":q" | ":exit" => return Ok(()),
            line => match table_for(line) {
                Ok(table) => return Repl::run(Session::at(table)?, lines),
                Err(error) => complain(&error),
            },
        }
    }
}

fn table_for(line: &str) -> Result<Table, Error> {
    let name = match line.split_once(' ') {
        Some((":load", path)) => return disk::load(&disk::typed_path(path)),
        Some((":play" | "play" | "use", name)) => name.trim(),
        None if line.starts_with(':') => {
            let error = Error::of_input("no game has started");
            return Err(error.with_hint("type its name, as in `bastardo`, or :quit"));
        }
        _ => line,
    };
    let game = Start::default().game(name, fresh_seed()?)?;
    Ok(Table::for_one(game))
}
