//! Whose each link is, and who sits where.

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use houserules::words::Narrator;
use houserules::{Error, Occupant, Seat, Strategy, Viewer};

use super::{Position, Room};
use crate::web::denial::Denial;
use crate::web::limits;
use crate::web::links::{Token, Version};
use crate::web::pages::Presence;

/// What a room knows of a seat for as long as it is in memory.
pub struct SeatState {
    limiter: DefaultDirectRateLimiter,
    /// A move that was chosen on an earlier version than this was chosen in another position.
    pub position_since: Version,
    pub has_had_page: bool,
}

impl SeatState {
    pub fn new() -> SeatState {
        SeatState {
            limiter: line_limiter(),
            position_since: Version::default(),
            has_had_page: false,
        }
    }
}

pub fn line_limiter() -> DefaultDirectRateLimiter {
    let quota = Quota::per_second(limits::LINES_A_SECOND);
    RateLimiter::direct(quota.allow_burst(limits::LINES_IN_A_BURST))
}

impl Room {
    /// Whose eyes a link gives.
    pub fn viewer_of(&self, token: &Token) -> Result<Viewer, Denial> {
        let links = &self.record.links;
        if *token == links.watch {
            return Ok(Viewer::Watcher);
        }
        let mut people = self.table.people().into_iter();
        let seat = people.find(|seat| links.seats[seat.index()].token == *token);
        seat.map(Viewer::Seat).ok_or(Denial::UnknownLink)
    }

    /// Counts a line against its seat's limit. Whoever sends one has sat down.
    pub(super) fn admit_line(&mut self, seat: Seat) -> Result<(), Denial> {
        let limiter = &self.seats[seat.index()].limiter;
        limiter.check().map_err(|_| Denial::TooMany)?;
        self.note_taken(seat);
        Ok(())
    }

    /// Keeps the invitation from giving a seat away that someone has come to by its link.
    pub(super) fn note_taken(&mut self, seat: Seat) {
        if self.record.links.seats[seat.index()].is_taken {
            return;
        }
        self.record.links.seats[seat.index()].is_taken = true;
        if self.store(None).is_err() {
            // They may look all the same. It is stored with the next change that can be.
            self.record.links.seats[seat.index()].is_taken = true;
        }
        self.redraw();
    }

    pub(super) fn seat_at(&self, index: usize) -> Result<Seat, Error> {
        let found = self.table.seats().nth(index);
        let (seat, _) = found.ok_or_else(|| Error::of_input("there is no such seat"))?;
        Ok(seat)
    }

    /// Seats a guest, at the first empty seat unless they have chosen one, and gives its link. A
    /// form that is sent twice has the same ticket, and gets the same seat.
    pub fn take_seat(
        &mut self,
        wanted: Option<usize>,
        name: &str,
        ticket: Token,
    ) -> Result<Token, Error> {
        let links = &self.record.links.seats;
        if let Some(link) = links
            .iter()
            .find(|link| link.ticket.as_ref() == Some(&ticket))
        {
            return Ok(link.token.clone());
        }
        let mut empty = self.table.people();
        empty.retain(|seat| !links[seat.index()].is_taken);
        let is_wanted = |seat: &&Seat| wanted.is_none_or(|index| index == seat.index());
        let Some(&seat) = empty.iter().find(is_wanted) else {
            if empty.is_empty() {
                let error = Error::of_input("every seat has been taken");
                return Err(error.with_hint("you can watch, or ask the host for a seat"));
            }
            return Err(Error::of_input("that seat has just been taken").with_hint("pick another"));
        };

        self.rearrange(Position::Stands, |room| {
            room.seat_person(seat, name)?;
            let link = &mut room.record.links.seats[seat.index()];
            link.is_taken = true;
            link.ticket = Some(ticket);
            Ok(None)
        })?;
        Ok(self.record.links.seats[seat.index()].token.clone())
    }

    pub(super) fn rename(&mut self, seat: Seat, name: &str) -> Result<(), Error> {
        self.rearrange(Position::Stands, |room| {
            room.seat_person(seat, name)?;
            Ok(None)
        })
    }

    /// The table refuses a name that the rules or a person has. Pages give bots names too.
    fn seat_person(&mut self, seat: Seat, name: &str) -> Result<(), Error> {
        let person = Occupant::person().named(name)?;
        let name = person.name().unwrap_or_default();
        let narrator = self.narrator();
        let is_namesake = |other| other != seat && narrator.seat(other).eq_ignore_ascii_case(name);
        if self.table.seats().any(|(other, _)| is_namesake(other)) {
            let error = Error::of_input(format!("another seat is called {name}"));
            return Err(error.with_hint("choose another name"));
        }
        self.table.set_occupant(seat, person)
    }

    /// Gives a seat to a bot, or else to whoever gets its new link. The old one then leads nowhere.
    pub fn give_seat(&mut self, index: usize, bot: Option<Strategy>) -> Result<(), Error> {
        let seat = self.seat_at(index)?;
        let mut occupant = bot.map_or_else(Occupant::person, Occupant::bot);
        // A new link is mostly for someone who has lost theirs.
        if let Some((_, old)) = self.table.seats().nth(index)
            && bot.is_none()
            && old.strategy().is_none()
        {
            occupant = old.clone();
        }
        self.rearrange(Position::Stands, |room| {
            room.record.links.seats[index].renew()?;
            room.table.set_occupant(seat, occupant)?;
            room.seats[index].has_had_page = false;
            Ok(None)
        })
    }

    /// Calls people by their names. Where a seat is only numbered, it says who is a bot.
    pub(super) fn narrator(&self) -> Narrator {
        let mut names = Vec::new();
        for ((seat, occupant), own_name) in self.table.seats().zip(self.table.game().seats()) {
            let number = seat.index() + 1;
            let is_numbered = own_name == format!("p{number}");
            names.push(match occupant.name() {
                Some(name) => name.into(),
                None if !is_numbered => own_name.into(),
                None if occupant.strategy().is_some() => format!("Bot {number}"),
                None => format!("Player {number}"),
            });
        }
        Narrator::new(names)
    }

    pub(super) fn presences(&self) -> Vec<Presence> {
        let presence = |(seat, occupant): (Seat, &Occupant)| {
            if let Some(strategy) = occupant.strategy() {
                return Presence::Bot(strategy);
            }
            let link = &self.record.links.seats[seat.index()];
            if !link.is_taken {
                return Presence::Empty;
            }
            // A program plays with no page, and is never away.
            let has_left = !self.audience.includes(Viewer::Seat(seat));
            if has_left && (link.ticket.is_some() || self.seats[seat.index()].has_had_page) {
                return Presence::Away;
            }
            Presence::Here
        };
        self.table.seats().map(presence).collect()
    }

    /// From now on, a move that was chosen on what any page has shown so far is stale.
    pub(super) fn outdate_pages(&mut self) {
        for seat in self.table.people() {
            self.outdate_pages_of(Some(seat));
        }
    }

    pub(super) fn outdate_pages_of(&mut self, seat: Option<Seat>) {
        if let Some(seat) = seat {
            self.seats[seat.index()].position_since = self.version(Viewer::Seat(seat));
        }
    }
}
