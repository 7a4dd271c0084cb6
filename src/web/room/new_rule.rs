//! A winner's rule: the builder's state, and what a page can ask about a rule before it is added.

use houserules::{Error, RuleBuilder, Seat, Viewer};

use super::Room;
use super::requests::{Outcome, Step};
use super::talk::check_remark;
use crate::web::pages::RuleDesk;

/// What is done to the builder's next blank.
pub enum BuilderStep {
    Pick(usize),
    Write(String),
    Back,
}

impl Room {
    /// What a viewer is shown of the rule that is being added.
    pub(super) fn rule_desk(&mut self, viewer: Viewer) -> RuleDesk {
        let mut builder = None;
        if let Some(seat) = viewer.seat() {
            builder = self.builder_of(seat).ok().cloned();
        }
        RuleDesk {
            builder,
            offers: self.table.offered_rules(viewer),
            vote: self.table.rule_vote(),
        }
    }

    /// Takes one step in the builder, and has the rule tried once it is whole. `filled` is how many
    /// blanks the page showed as filled, so that a tap which comes twice counts once.
    pub(super) fn build(
        &mut self,
        seat: Seat,
        filled: Option<usize>,
        step: BuilderStep,
    ) -> Result<Step, Error> {
        let builder = self.builder_of(seat)?;
        if filled.is_some_and(|filled| filled != builder.filled_count()) {
            return Ok(Step::Finished(Outcome::Done));
        }
        match step {
            BuilderStep::Pick(index) => builder.pick(index)?,
            BuilderStep::Write(words) => builder.write(&words)?,
            BuilderStep::Back => drop(builder.back()),
        }
        let code = builder.code();
        self.withdraw_rule(seat);
        match code {
            Some(code) => self.begin_trial(seat, &code),
            None => Ok(Step::Finished(Outcome::Done)),
        }
    }

    pub(super) fn begin_trial(&mut self, seat: Seat, code: &str) -> Result<Step, Error> {
        self.check_room_for_rule()?;
        self.table
            .try_rule(Viewer::Seat(seat), code)
            .map(Step::Judge)
    }

    pub(super) fn begin_trial_of_sentence(
        &mut self,
        seat: Seat,
        words: &str,
    ) -> Result<Step, Error> {
        check_remark(words)?;
        self.check_room_for_rule()?;
        self.table
            .try_sentence(Viewer::Seat(seat), words)
            .map(Step::Judge)
    }

    pub(super) fn withdraw_rule(&mut self, seat: Seat) {
        self.table.withdraw_rule(Viewer::Seat(seat));
        self.redraw();
    }

    /// Does something that may open a vote on a rule, or end one.
    pub(super) fn minding_vote<T>(&mut self, work: impl FnOnce(&mut Room) -> T) -> T {
        let vote = self.table.rule_vote();
        let mark = self.table.game().log_mark();
        let outcome = work(self);
        if self.table.game().log_mark() == mark {
            self.redraw();
            if let Some(vote) = vote
                && self.table.rule_vote().is_none()
            {
                self.notify(vote.author, "That rule is not added. Try another.");
            }
        }
        outcome
    }

    fn builder_of(&mut self, seat: Seat) -> Result<&mut RuleBuilder, Error> {
        let game = self.table.game();
        if !game.wants_rule() || game.decider() != Some(seat) {
            return Err(Error::of_input("you are not asked for a rule"));
        }
        let builder = match self.builder.take() {
            Some(builder) => builder,
            None => RuleBuilder::new(game)?,
        };
        Ok(self.builder.insert(builder))
    }
}
