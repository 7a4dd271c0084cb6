//! What one player asks, and all the other people must allow.

use houserules::view::EntryKind;
use houserules::{Error, Seat};

use super::{Position, Room};
use crate::web::pages::{Proposed, Request};

pub struct Proposal {
    asker: Seat,
    request: Request,
    /// What an undo would take back.
    undone: Option<EntryKind>,
    /// The people who have yet to agree.
    undecided: Vec<Seat>,
}

impl Proposal {
    pub fn for_drawing(&self) -> Proposed<'_> {
        Proposed {
            asker: self.asker,
            request: self.request,
            undone: self.undone.as_ref(),
            undecided: &self.undecided,
        }
    }
}

impl Room {
    /// Asks the other people. With none to ask, it is done at once.
    pub(super) fn propose(&mut self, asker: Seat, request: Request) -> Result<(), Error> {
        if let Some(open) = &self.proposal {
            // Two people who ask to play again have agreed.
            if open.request == Request::PlayAgain && request == Request::PlayAgain {
                return self.agree(asker);
            }
            return Err(Error::of_input("another request is waiting for its answer"));
        }
        let mut undecided = self.table.people();
        undecided.retain(|&seat| seat != asker);
        let mut undone = None;
        if request == Request::Undo {
            undone = Some(self.table.undoable_for(asker)?);
        }
        self.proposal = Some(Proposal {
            asker,
            request,
            undone,
            undecided,
        });
        self.agree(asker)
    }

    /// Answers a seat's request. Its own `no` withdraws it.
    pub(super) fn vote(
        &mut self,
        voter: Seat,
        asker_index: usize,
        agrees: bool,
    ) -> Result<(), Error> {
        let is_meant = |open: &&Proposal| open.asker.index() == asker_index;
        let Some(asker) = self
            .proposal
            .as_ref()
            .filter(is_meant)
            .map(|open| open.asker)
        else {
            return Err(Error::of_input("that request is no longer open"));
        };
        if agrees {
            return self.agree(voter);
        }
        self.proposal = None;
        self.bots.wake();
        self.redraw();
        if voter != asker {
            let words = format!("{} has said no.", self.called(voter));
            self.notify(asker, &words);
        }
        Ok(())
    }

    fn agree(&mut self, voter: Seat) -> Result<(), Error> {
        if let Some(open) = &mut self.proposal {
            open.undecided.retain(|&seat| seat != voter);
        }
        let Some(agreed) = self.proposal.take_if(|open| open.undecided.is_empty()) else {
            self.redraw();
            return Ok(());
        };
        let outcome = match agreed.request {
            Request::Undo => self.undo(agreed.asker),
            Request::PlayAgain => self.start_again(),
        };
        if outcome.is_err() {
            self.bots.wake();
            self.redraw();
        }
        outcome
    }

    fn undo(&mut self, seat: Seat) -> Result<(), Error> {
        let name = self.called(seat);
        self.rearrange(Position::Changes, |room| {
            room.table.undo_for(seat)?;
            room.alert.take_if(|alert| alert.is_passing());
            Ok(None)
        })?;
        let words = format!("{name}'s last move has been taken back.");
        for person in self.table.people() {
            self.notify(person, &words);
        }
        Ok(())
    }
}
