//! The commands that leave one game for another, or change the rules under it.

use clap::Parser;
use houserules::words::{counted, listed, printable};
use houserules::{Error, Game};

use super::kept::Keeper;
use super::seating::{Seating, table_like};
use super::session::{Client, Session};
use crate::cli::arguments::{Players, Start};
use crate::cli::disk::{self, Disk};
use crate::cli::output::{complain, warn};
use crate::seeds::fresh_seed;

/// What may follow the name of a game at the prompt.
#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
pub struct TypedOptions {
    #[command(flatten)]
    pub players: Players,
    #[command(flatten)]
    pub start: Start,
}

/// Reads `GAME [OPTIONS]`. The game may be a bare path with spaces in it.
pub fn read_game_and_options(typed: &str) -> Result<(String, Option<TypedOptions>), Error> {
    let (name, options) = typed.split_at(typed.find(" --").unwrap_or(typed.len()));
    let name = disk::typed_path(name).to_string_lossy().into_owned();
    if options.is_empty() {
        return Ok((name, None));
    }
    let Some(words) = shlex::split(options) else {
        return Err(Error::of_input("a quotation mark is never closed"));
    };
    match TypedOptions::try_parse_from(words) {
        Ok(options) => Ok((name, Some(options))),
        Err(mistake) => {
            let text = mistake.to_string();
            let first_line = text.lines().next().unwrap_or_default();
            let error = Error::of_input(first_line.trim_start_matches("error: "));
            Err(error.with_hint("write it as in `bartok --players 3 --set deals=2 --seed 7`"))
        }
    }
}

impl Session {
    /// Refuses to leave a game that is nowhere but here. A script has its moves in itself.
    pub fn check_may_leave(&self, command: &str) -> Result<(), Error> {
        let game = self.table.game();
        let is_at_risk = self.client == Client::Terminal && self.keeper.has_failed;
        if !is_at_risk || game.is_over() || self.own_work.has_saved(game) {
            return Ok(());
        }
        let error = Error::of_input("this game could not be kept, and would be lost");
        Err(error.with_hint(&format!(
            "`:save FILE` saves it, and `{command}!` leaves it all the same"
        )))
    }

    pub fn play_another(&mut self, typed: &str) -> Result<(), Error> {
        let (name, options) = read_game_and_options(typed)?;
        let game = match &options {
            Some(options) => options.start.game(&name, fresh_seed()?)?,
            None => self.game_as_before(&name)?,
        };
        if let Some(warnings) = game.warnings() {
            complain(&warnings);
        }
        let table = table_like(&self.table, game)?;
        let mut seating = Seating::default();
        if let Some(options) = &options {
            seating = Seating::new(&options.players, &table)?;
        }
        self.switch_to(table, &seating)?;
        seating.warn_of_unused(&self.table);
        // The table now says who sits where.
        if self.client != Client::Program || options.is_some() {
            self.seating.people = None;
        }
        Ok(())
    }

    /// The same game starts as it did. Another takes what it can of the command line.
    fn game_as_before(&self, name: &str) -> Result<Game, Error> {
        let seed = self.start.seed_or(fresh_seed()?);
        let setup = self.table.game().setup();
        if setup.game_name() == name {
            return setup.seed(seed).start_with(Disk);
        }

        let mut start = self.start.for_another_game();
        let mut game = start.game(name, seed);
        if game.is_err() {
            start = Start::default();
            game = start.game(name, seed);
        }
        let game = game?;
        let dropped = self.start.flags_missing_from(&start);
        if !dropped.is_empty() {
            let flags = listed(dropped, "and");
            warn(&format!(
                "this game starts without {flags}; any option can follow its name"
            ));
        }
        Ok(game)
    }

    pub fn load(&mut self, typed: &str) -> Result<String, Error> {
        let mut table = disk::load(&disk::typed_path(typed))?;
        table.skip_news();
        self.switch_to(table, &self.seating.clone())?;
        let game = self.table.game();
        self.own_work.note_saved(game);
        let moves = counted(game.input_count(), "move");
        Ok(printable(&format!(
            "Loaded {}, after {moves}.",
            game.title()
        )))
    }

    pub fn restart(&mut self, typed_seed: &str) -> Result<(), Error> {
        let mut seed = fresh_seed()?;
        if !typed_seed.is_empty() {
            let no_seed = |_| Error::of_input("a seed is a whole number, as in `:restart 7`");
            seed = typed_seed.parse().map_err(no_seed)?;
        }
        self.table.restart(self.host(), seed)?;
        self.begin_afresh();
        self.is_worth_keeping = false;
        self.settle_in();
        Ok(())
    }

    pub fn reload(&mut self) -> Result<String, Error> {
        let reloaded = self.table.reload(self.host())?;
        self.seat_everyone()?;
        let all = counted(reloaded.inputs, "move");
        let mut text = format!("Reloaded, and replayed {} of {all}.", reloaded.replayed);
        if let Some(obstacle) = reloaded.obstacle {
            text += &format!(" It stopped {obstacle}.");
        } else if reloaded.replayed < reloaded.inputs {
            text += " It stopped at one that is no longer legal.";
        }
        if self.table.has_reload_changed_game() {
            // The game as it was stays kept, beside this one.
            self.keeper = Keeper::default();
            text += " `:undo` takes the reload back.";
        }
        Ok(text)
    }

    pub fn undo_reload(&mut self) -> Result<String, Error> {
        self.table.undo_reload(self.host())?;
        self.settle_in();
        Ok("Took back the reload.".into())
    }
}
