//! Positions and games in the notations that other programs read and write.

use super::{Access, Table};
use crate::bots::BotMemory;
use crate::game::{
    Error, ErrorKind, Viewer, Voice, check_can_write, play_line, play_open_line, write_fen,
    write_pgn,
};

/// What PGN has for a name that is not known.
const UNKNOWN_NAME: &str = "?";

impl Table {
    /// The position as a FEN, which [`Setup::fen`](crate::Setup::fen) reads. Where the squares have
    /// numbers, it is in PDN's form.
    ///
    /// Only a board game for two has one. It is refused while anything is hidden from the viewer.
    pub fn fen(&mut self, by: Viewer) -> Result<String, Error> {
        self.check_sees_all(by, "FEN")?;
        write_fen(&mut self.game)
    }

    /// The game so far as a PGN, or a PDN where the squares have numbers. The players have their
    /// occupants' names, and the date is left unknown.
    ///
    /// Only a board game for two has one. It is refused while anything is hidden from the viewer.
    pub fn pgn(&self, by: Viewer) -> Result<String, Error> {
        self.check_sees_all(by, "PGN")?;
        let occupants = self.occupants.iter();
        let names: Vec<&str> = occupants
            .map(|occupant| occupant.name().unwrap_or(UNKNOWN_NAME))
            .collect();
        write_pgn(
            &self.game,
            &names,
            self.pgn_reader.stated_result(&self.game),
        )
    }

    fn check_sees_all(&self, by: Viewer, notation: &str) -> Result<(), Error> {
        let viewer = self.admit(by)?;
        check_can_write(&self.game.driver, notation)?;
        if self.hides_from(viewer) && !self.game.is_over() {
            let message = format!("a {notation} could show what is kept secret");
            return Err(Error::plain(ErrorKind::Secret, message));
        }
        Ok(())
    }

    /// Plays a line that is no declaration. Among several people each line stands alone, so that
    /// one's open comment cannot swallow another's move.
    pub(super) fn play_moves(&mut self, line: &str, voice: Voice) -> Result<(), Error> {
        if self.access() != Access::Workshop {
            return play_line(&mut self.game, line, voice);
        }
        let played = play_open_line(&mut self.game, line, voice, &mut self.pgn_reader);
        if self.pgn_reader.take_restart() {
            self.skip_news();
            *self.bot_memory = BotMemory::default();
            self.bot_run = None;
            self.pending_rules = None;
        }
        played
    }

    /// Whether the next line is part of a PGN's comment or variation, whatever it says.
    pub fn is_in_annotation(&self) -> bool {
        self.access() == Access::Workshop && self.pgn_reader.is_in_annotation()
    }

    pub(super) fn is_waiting_for_pgn(&self) -> bool {
        self.access() == Access::Workshop && self.pgn_reader.holds_bots()
    }
}
