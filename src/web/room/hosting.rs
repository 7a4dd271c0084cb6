//! What only the host, or an author's editor, can do to a table.

use houserules::words::counted;
use houserules::{Access, Error, Reloaded, Table, Viewer};

use super::{Position, Room};
use crate::seeds::fresh_seed;
use crate::web::pages::Alert;
use crate::web::store::{EarlierGame, TableLinks};

impl Room {
    pub fn links(&self) -> &TableLinks {
        &self.record.links
    }

    /// Starts a new match under the rules now in force. The old one is put aside.
    pub fn start_again(&mut self) -> Result<(), Error> {
        self.rearrange(Position::Changes, |room| {
            let seed = fresh_seed()?;
            let put_aside = room.game_to_put_aside()?;
            room.as_workshop(|table| table.restart(Viewer::All, seed))?;
            room.alert.take_if(|alert| alert.is_passing());
            Ok(put_aside)
        })
    }

    /// The game as a save, if it is over.
    pub fn finished_save(&self) -> Result<String, Error> {
        downloadable(self.table.game().is_over())?;
        self.table.save()
    }

    pub fn delete(&mut self) -> Result<(), Error> {
        self.services.store.delete_table(self.id)?;
        self.is_deleted = true;
        self.audience.close_all();
        self.bots.note_change();
        Ok(())
    }

    /// Plays the game again under its files as they now are, if it has any of the command line's.
    /// What is wrong with them is shown over the table.
    pub fn reload_files(&mut self) {
        let files = &self.services.files;
        if !self
            .table
            .game()
            .files()
            .into_iter()
            .any(|path| files.has_path(path))
        {
            return;
        }
        let reloaded = self.rearrange(Position::Changes, |room| {
            let before = room.table.game().clone();
            let mut put_aside = room.game_to_put_aside()?;
            let reloaded = room.as_workshop(|table| table.reload(Viewer::All))?;
            if room.table.game().holds_all_of(&before) {
                put_aside = None;
            }
            let words = room.reload_in_words(&reloaded, put_aside.is_some());
            room.alert = Some(Alert::RulesSaved(words));
            Ok(put_aside)
        });
        if let Err(error) = reloaded {
            self.alert = Some(Alert::RulesBroken(error));
            self.redraw();
        }
    }

    fn reload_in_words(&self, reloaded: &Reloaded, is_put_aside: bool) -> String {
        let mut words = String::from("The rules have been saved, and the table now plays by them.");
        // How many inputs there were, and why one is no longer legal, can both be secrets.
        if reloaded.replayed < reloaded.inputs && self.table.keeps_secrets() {
            words += " The game has gone back to before the first move that is no longer legal.";
        } else if let Some(obstacle) = &reloaded.obstacle {
            let dropped = counted(reloaded.inputs - reloaded.replayed, "move");
            words += &format!(" That drops {dropped}: {obstacle}");
            words = format!("{}.", words.trim_end_matches('.'));
        }
        if is_put_aside {
            words += " The game as it was is on the host's page.";
        }
        words
    }

    /// A game in which nothing has happened is not worth keeping.
    fn game_to_put_aside(&mut self) -> Result<Option<EarlierGame>, Error> {
        let game = self.table.game();
        if game.input_count() == 0 {
            return Ok(None);
        }
        let is_over = game.is_over();
        let view = self.table.view(Viewer::Watcher)?;
        let description = match &view.winners {
            Some(winners) => self.narrator().result(winners),
            None => {
                let moves = self.table.log(Viewer::Watcher)?.len() - 1;
                format!("Unfinished, after {}.", counted(moves, "move"))
            }
        };
        Ok(Some(EarlierGame {
            description,
            is_over,
            save: self.table.save()?,
        }))
    }

    /// Lends the host the authority that no seat has.
    fn as_workshop<T>(&mut self, work: impl FnOnce(&mut Table) -> T) -> T {
        let access = self.table.access();
        self.table.set_access(Access::Workshop);
        let outcome = work(&mut self.table);
        self.table.set_access(access);
        outcome
    }
}

/// A save holds every secret and the seed, and the host may be playing too.
pub fn downloadable(is_over: bool) -> Result<(), Error> {
    if is_over {
        return Ok(());
    }
    let error =
        Error::of_input("a save would show everything, so it waits for the end of the game");
    Err(error.with_hint("the server keeps the game meanwhile"))
}
