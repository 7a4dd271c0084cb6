//! Lets people call each other by name, where the rules know only seats.

use super::Table;
use crate::game::{Error, Referee, Voice, lists};
use crate::model::{Seat, Type, tidy};

impl Table {
    /// The seat of the occupant who has that name, or else the seat that the rules call so.
    pub fn seat(&self, name: &str) -> Result<Seat, Error> {
        match self.occupant_named(name) {
            Some(seat) => Ok(seat),
            None => self.game.seat(name),
        }
    }

    fn has_names(&self) -> bool {
        let mut occupants = self.occupants.iter();
        occupants.any(|occupant| occupant.name().is_some())
    }

    fn occupant_named(&self, typed: &str) -> Option<Seat> {
        let typed = tidy(typed);
        let mut seats = self.seats();
        let (seat, _) =
            seats.find(|(_, occupant)| occupant.name().map(tidy) == Some(typed.clone()))?;
        Some(seat)
    }

    /// Refuses a name that could be taken for another seat's, or that could not be typed in a move.
    pub(super) fn check_name(&self, seat: Seat, name: &str) -> Result<(), Error> {
        if name.contains([':', ';']) {
            return Err(Error::of_input("a name cannot have `:` or `;` in it"));
        }
        let holders = [self.occupant_named(name), self.game.seat(name).ok()];
        if holders.into_iter().flatten().any(|holder| holder != seat) {
            let error = Error::of_input(format!("another seat is called {name}"));
            return Err(error.with_hint("choose another name"));
        }
        Ok(())
    }

    /// The seat that a move names before its colon.
    pub(super) fn seat_named_in(&self, text: &str) -> Option<Seat> {
        let (name, _) = text.split_once(':')?;
        self.seat(name).ok()
    }

    /// A line with the seat's name wherever an occupant's stands for a player.
    pub(super) fn with_seat_names(&mut self, line: &str) -> String {
        if !self.has_names() || self.is_declaration(line) || lists(&self.game, line) {
            return line.into();
        }
        let moves: Vec<String> = line
            .split(';')
            .map(|text| self.move_with_seat_names(text))
            .collect();
        moves.join(";")
    }

    fn move_with_seat_names(&mut self, text: &str) -> String {
        let narrator = self.game.narrator();
        let mut prefix = String::new();
        let mut rest = text;
        if let Some((name, after)) = text.split_once(':')
            && let Some(seat) = self.occupant_named(name)
        {
            prefix = format!("{}:", narrator.seat(seat));
            rest = after;
        }

        let mut renamed = rest.to_string();
        for (seat, occupant) in self.seats() {
            if let Some(name) = occupant.name() {
                renamed = replace_words(&renamed, name, narrator.seat(seat));
            }
        }
        // In `say hello Bo`, and where a card is called like a person, the name is only a word.
        if renamed != rest && self.picks_a_player(&format!("{prefix}{renamed}")) {
            return prefix + &renamed;
        }
        prefix + rest
    }

    fn picks_a_player(&mut self, text: &str) -> bool {
        let ruling = Referee::new(&mut self.game, Voice::default()).judge(text.trim());
        let chosen = ruling.ok().and_then(|ruling| ruling.chosen());
        chosen.is_some_and(|chosen| {
            self.game
                .driver
                .types_of(&chosen)
                .any(|ty| ty == Type::PLAYER)
        })
    }

    /// An error in which a refusal calls people by their names.
    pub(super) fn with_occupants_names(&self, error: Error) -> Error {
        if !self.has_names() {
            return error;
        }
        error.retold(&self.narrator())
    }
}

/// Replaces whole words, in any letter case. A name may be several.
fn replace_words(text: &str, name: &str, replacement: &str) -> String {
    let name = tidy(name);
    let length = name.split(' ').count();
    let words: Vec<&str> = text.split(' ').collect();
    let mut replaced = Vec::new();
    let mut rest = &words[..];
    while let [first, later @ ..] = rest {
        if rest
            .get(..length)
            .is_some_and(|start| tidy(&start.join(" ")) == name)
        {
            replaced.push(replacement);
            rest = &rest[length..];
        } else {
            replaced.push(first);
            rest = later;
        }
    }
    replaced.join(" ")
}
