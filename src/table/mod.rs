//! People and bots round one game: who may do what, and what each has been told.
//!
//! Every command says whom it comes from, and `access` decides whether they may. Whatever takes
//! long is a `Job`, which the front end runs as it likes. `pacing` decides when the bots act.

mod access;
mod commands;
mod jobs;
mod names;
mod new_rules;
mod occupant;
mod pacing;
mod records;
mod reloading;
mod saving;
mod shared_screen;

use std::collections::{HashMap, HashSet};
use std::fmt;

use crate::bots::{BotMemory, Strategy};
use crate::game::{
    Error, Game, LogEntry, LogMark, Narrator, PgnReader, SeatView, Viewer, seat_view,
};
use crate::model::Seat;
pub use access::Access;
pub use jobs::{FinishedJob, Job, JobOutcome};
use new_rules::PendingRules;
pub use new_rules::{OfferedRule, RuleVote};
pub use occupant::Occupant;
use pacing::BotRun;
pub use pacing::NextStep;
use reloading::BeforeReload;
pub use reloading::Reloaded;
pub use shared_screen::{Care, Claim};

/// People and bots round one game.
///
/// Each command takes the [`Viewer`] that it comes from, and its result or its error holds only
/// what that viewer may know.
///
/// ```
/// use houserules::{BotKind, Cancel, NextStep, Occupant, Setup, Strategy, Table, Viewer};
///
/// let game = Setup::new("chess").start()?;
/// let ann = Viewer::Seat(game.seat("white")?);
/// let bot = Occupant::bot(Strategy::new(BotKind::Greedy));
/// let mut table = Table::new(game, vec![Occupant::person().named("Ann")?, bot])?;
///
/// table.submit(ann, "e2e4")?;
/// while let NextStep::Bot(job) = table.what_next() {
///     table.finish(job.run(&Cancel::default()))?;
/// }
/// // The set-up, Ann's move and the bot's.
/// assert_eq!(table.news(ann)?.len(), 3);
/// # Ok::<(), houserules::Error>(())
/// ```
pub struct Table {
    game: Game,
    /// One for each seat.
    occupants: Vec<Occupant>,
    /// The access that the front end has chosen, if it has.
    chosen_access: Option<Access>,
    /// How often an occupant or the access has changed, so that jobs from before can be told.
    seating_changes: u64,
    is_face_up: bool,
    /// How far each viewer has been told. Any other starts from `news_start`.
    told: HashMap<Viewer, LogMark>,
    news_start: LogMark,
    bot_memory: Box<BotMemory>,
    /// What the bots have done since a person last had to decide.
    bot_run: Option<BotRun>,
    /// The faults that bots have met and reported, each with its place.
    reported_faults: HashSet<String>,
    pending_rules: Option<PendingRules>,
    /// The reloads that can be taken back, oldest first.
    reloads: Vec<BeforeReload>,
    /// What is unfinished of a PGN that is coming in line by line.
    pgn_reader: PgnReader,
}

impl fmt::Debug for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("Table");
        fields.field("game", &self.game);
        fields
            .field("occupants", &self.occupants)
            .finish_non_exhaustive()
    }
}

/// Who sits where.
impl Table {
    /// Seats an occupant at each seat of a game, in order.
    pub fn new(game: Game, occupants: Vec<Occupant>) -> Result<Table, Error> {
        let seat_count = game.seats().len();
        if occupants.len() != seat_count {
            let given = occupants.len();
            let message = format!("the game has {seat_count} seats, and {given} are filled");
            return Err(Error::of_input(message));
        }
        Ok(Table {
            occupants,
            ..Table::for_one(game)
        })
    }

    /// A table with a person in the first seat, and searching bots in the rest.
    pub fn for_one(game: Game) -> Table {
        let mut occupants = vec![Occupant::person()];
        occupants.resize(game.seats().len(), Occupant::bot(Strategy::default()));
        Table {
            game,
            occupants,
            chosen_access: None,
            seating_changes: 0,
            is_face_up: false,
            told: HashMap::new(),
            news_start: LogMark::default(),
            bot_memory: Box::default(),
            bot_run: None,
            reported_faults: HashSet::new(),
            pending_rules: None,
            reloads: Vec::new(),
            pgn_reader: PgnReader::default(),
        }
    }

    /// The game, which holds every secret.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Every seat with its occupant, in order.
    pub fn seats(&self) -> impl Iterator<Item = (Seat, &Occupant)> {
        self.game.driver.components().seats().zip(&self.occupants)
    }

    /// The seats that people play.
    pub fn people(&self) -> Vec<Seat> {
        let seats = self.game.driver.components().seats();
        seats.filter(|&seat| self.is_person(seat)).collect()
    }

    /// Gives a seat to another person or bot. Every job that is out goes stale, and a table that is
    /// [`Access::Seated`] stays so. No two seats can be called alike.
    pub fn set_occupant(&mut self, seat: Seat, occupant: Occupant) -> Result<(), Error> {
        self.check_seat(seat)?;
        if let Some(name) = occupant.name() {
            self.check_name(seat, name)?;
        }
        // The default would make it a workshop once only one person is left.
        if self.access() == Access::Seated {
            self.set_access(Access::Seated);
        }
        self.occupants[seat.index()] = occupant;
        self.seating_changes += 1;
        self.bot_run = None;
        Ok(())
    }

    /// A narrator that calls each seat by its occupant's name, where that has one.
    pub fn narrator(&self) -> Narrator {
        let named = self.occupants.iter().zip(self.game.seats());
        Narrator::new(named.map(|(occupant, seat)| occupant.name().unwrap_or(seat)))
    }

    fn is_person(&self, seat: Seat) -> bool {
        let occupant = self.occupants.get(seat.index());
        occupant.is_some_and(|occupant| occupant.strategy().is_none())
    }
}

/// What each viewer is told.
impl Table {
    /// The position as a viewer may know it.
    pub fn view(&mut self, by: Viewer) -> Result<SeatView, Error> {
        let viewer = self.admit(by)?;
        let readers = self.readers(viewer);
        seat_view(&mut self.game, viewer, &readers)
    }

    /// What has happened since a viewer last asked for news. All watchers count as one viewer.
    ///
    /// It does not tell of an undo or a reload, and starts afresh after either.
    pub fn news(&mut self, by: Viewer) -> Result<Vec<LogEntry>, Error> {
        let viewer = self.admit(by)?;
        let told = self.told.insert(viewer, self.game.log_mark());
        Ok(self.game.log_since(told.unwrap_or(self.news_start), viewer))
    }

    /// Counts all that has happened so far as told to everyone.
    pub fn skip_news(&mut self) {
        self.told.clear();
        self.news_start = self.game.log_mark();
    }

    /// All that has happened.
    pub fn log(&self, by: Viewer) -> Result<Vec<LogEntry>, Error> {
        Ok(self.game.log_since(LogMark::default(), self.admit(by)?))
    }

    /// The last so many entries of the log. It costs the same however long that is.
    pub fn recent(&self, by: Viewer, count: usize) -> Result<Vec<LogEntry>, Error> {
        let viewer = self.admit(by)?;
        // Some steps have no entry for this viewer, and how many must not show.
        let mut first = self.game.log.len();
        let mut entries = Vec::new();
        while entries.len() < count && first > 0 {
            first = first.saturating_sub(count - entries.len());
            entries = self.game.log_since(LogMark(first), viewer);
        }
        Ok(entries)
    }

    /// The last input of a person's, and all that the bots have done since. With no such input, it
    /// is just the last entry.
    pub fn latest(&self, by: Viewer) -> Result<Vec<LogEntry>, Error> {
        let first = self
            .last_input_of_people()
            .unwrap_or(self.game.input_count());
        Ok(self.game.log_since(LogMark(first), self.admit(by)?))
    }

    /// Whose lines a viewer is shown. In the open that is everyone's, but for those that are meant
    /// for bots where there are people to play against them. The end shows the bots' secrets too.
    fn readers(&self, viewer: Viewer) -> Vec<Seat> {
        let people = self.people();
        let shows_secrets = self.is_face_up || self.game.is_over() && self.game.has_secrets();
        if viewer == Viewer::All && !shows_secrets && !people.is_empty() {
            return people;
        }
        let seats = self.game.driver.components().seats();
        seats.filter(|&seat| viewer.sees_as(seat)).collect()
    }

    /// The index in the log of the last input that was no bot's. With no people, any input counts.
    fn last_input_of_people(&self) -> Option<usize> {
        let has_people = !self.people().is_empty();
        let mut inputs = self.game.log.steps().iter().enumerate().skip(1);
        let (index, _) = inputs.rfind(|(_, step)| {
            !has_people || step.input.seat().is_none_or(|seat| self.is_person(seat))
        })?;
        Some(index)
    }
}
