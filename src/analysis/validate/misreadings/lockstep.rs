//! Plays the same games with and without some statements, to see whether they make a difference.

use crate::analysis::validate::sample::{Moment, Sample};
use crate::compile::{Mode, Note, Purpose, StateArray};
use crate::game::{Driver, Error, Game};
use crate::model::{Site, Type, Word};
use crate::types::StoreId;
use crate::vm::{RunResult, Status, TraceItem};

/// A statement that has run so often with no effect does not just have a rare one.
const ENOUGH_RUNS: u64 = 150;

/// What the games have shown of the statements that were left out.
#[derive(PartialEq)]
pub enum Consequence {
    ChangesPlay,
    ChangesNothing,
    /// Nothing has changed, but some statement has seldom run.
    Unknown,
}

/// A game that follows a sample's acts, under a program that leaves some statements out.
struct Shadow<'s> {
    driver: Driver,
    /// The variables whose values do not count, since nothing reads them.
    unread: &'s [StoreId],
    /// Each statement that is left out, with how often it would have run.
    runs: Vec<(Site, u64)>,
    /// Whether one would have run since the positions were last compared.
    has_run: bool,
    /// Whether the sample has begun a game that the shadow has not dealt yet.
    is_new_game: bool,
    has_differed: bool,
}

/// Plays until leaving the statements out makes a difference, or so much work has been done.
pub fn consequence_of(
    left_out: &[Site],
    unread: &[StoreId],
    game: &Game,
    sample: &mut Sample,
    work: u64,
) -> Result<Consequence, Error> {
    let mode = Mode {
        left_out: left_out.into(),
        ..Purpose::Coverage.into()
    };
    let mut shadow = Shadow {
        driver: game.driver_for(mode)?,
        unread,
        runs: left_out.iter().map(|&site| (site, 0)).collect(),
        has_run: false,
        is_new_game: true,
        has_differed: false,
    };

    let work_limit = sample.work() + work;
    let mut step = 0;
    while sample.has_budget(work_limit) {
        shadow.is_new_game = true;
        sample.play_watched(sample.varied_plan(step), work_limit, &mut |moment| {
            // A fault that only the shadow meets is a difference too.
            if !shadow.has_differed {
                shadow.has_differed = shadow.differs_at(moment).unwrap_or(true);
            }
            Ok(())
        });
        if shadow.has_differed {
            return Ok(Consequence::ChangesPlay);
        }
        step += 1;
    }

    if shadow.runs.iter().all(|&(_, runs)| runs >= ENOUGH_RUNS) {
        return Ok(Consequence::ChangesNothing);
    }
    Ok(Consequence::Unknown)
}

impl Shadow<'_> {
    /// Catches up with the sample's game, and says whether the two have come apart.
    fn differs_at(&mut self, moment: &Moment) -> RunResult<bool> {
        let record = &moment.driver.record;
        if self.is_new_game {
            self.is_new_game = false;
            self.driver.restart(record.seed)?;
        }
        if let Some(act) = record.acts.get(self.driver.record.acts.len()) {
            self.driver.repeat(act)?;
        }
        self.driver.hear(|note, _, _| {
            for (site, runs) in &mut self.runs {
                if note == Note::LeftOut(*site) {
                    *runs += 1;
                    self.has_run = true;
                }
            }
        });

        let status = self.driver.engine.status();
        if status != moment.driver.engine.status() {
            return Ok(true);
        }
        // While a question waits, the statements that would undo a change may be still to come.
        if status == Status::Asking {
            return Ok(self.driver.decider() != moment.driver.decider());
        }
        if !self.has_run && moment.round.victors.is_none() {
            return Ok(false);
        }
        self.has_run = false;
        Ok(
            !self.has_same_variables(moment.driver)
                || !has_same_things(&self.driver, moment.driver),
        )
    }

    fn has_same_variables(&self, other: &Driver) -> bool {
        let mut arrays = self.driver.compiled.arrays.iter().enumerate();
        arrays.all(|(index, array)| {
            let is_unread = self.unread.contains(&StoreId::new(index));
            let is_zone = array.name.is_empty();
            is_unread
                || is_zone
                || !array.is_variable()
                || is_same_array(array, &self.driver, other)
        })
    }
}

fn is_same_array(array: &StateArray, one: &Driver, other: &Driver) -> bool {
    let components = one.components();
    (0..array.length(components) as Word).all(|index| {
        match (
            array.read(&one.engine, index),
            array.read(&other.engine, index),
        ) {
            (TraceItem::Set(a), TraceItem::Set(b)) => a == b,
            // Each machine numbers its texts and lists in its own way.
            (a, b) if matches!(array.ty, Type::TEXT | Type::List(_)) => {
                let a = one.engine.heap().show(components, array.ty, a.word());
                a == other.engine.heap().show(components, array.ty, b.word())
            }
            (a, b) => a.word() == b.word(),
        }
    })
}

/// Whether every piece and card is in the same place. The order of a player's own zone does not
/// count, unless it leads to some other difference.
fn has_same_things(one: &Driver, other: &Driver) -> bool {
    for (zone, info) in (0..).zip(&one.components().zones) {
        let mut held = one.engine.stacked(zone);
        let mut other_held = other.engine.stacked(zone);
        if info.owner.is_some() {
            held.sort_unstable();
            other_held.sort_unstable();
        }
        if held != other_held {
            return false;
        }
    }
    let pieces = one.engine.pieces_made();
    pieces == other.engine.pieces_made()
        && (0..pieces).all(|piece| one.engine.piece(piece) == other.engine.piece(piece))
}
