//! One match: loading its rules, playing it, and telling each seat what it may know.
//!
//! | Folder | Job |
//! |---|---|
//! | `rules` | Loads and compiles rules into a `Build`, which matches share |
//! | `play` | The `Driver`, which makes acts; judging typed moves; changing the rules; going back |
//! | `notation` | Writes moves and reads them |
//! | `log` | Keeps each input with its events, and who may know of each |
//! | `view` | Reads the position through one viewer's eyes |
//! | `data` | The typed values that `log` and `view` give out |
//! | `words` | Makes prose and pictures from those values alone |
//! | `rulebook` | Describes the rules |
//! | `known` | The game as one viewer knows its rules |
//! | `save` | Positions by name, and the formats of saves |

pub mod data;
mod error;
mod known;
mod log;
mod notation;
mod play;
#[cfg(feature = "report")]
mod report;
mod rulebook;
mod rules;
mod save;
mod view;
pub mod words;

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use crate::compile::Mode;
use crate::link::{Files, NoFiles};
use crate::model::{Problem, Seat, Site, Sort, did_you_mean, listed};
use crate::vm::{Move, Status};
pub use data::{
    ActionView, BoardView, CardFace, CardView, Cause, CauseOrigin, CellMark, CellView, Change,
    Choice, ChoiceArgument, CounterView, DiagramCell, EntryKind, Evaluation, Event, EventKind,
    KindView, Legality, Location, LogEntry, MovementDiagram, MovementLine, Notice, OptionView,
    Phrase, PhrasePart, PieceId, PieceView, Point, ReadingBack, Refusal, RegionView, RuleView,
    SeatState, SeatView, Suggestion, Thing, Value, VariableName, VariableView, Viewer,
    ZoneContents, ZoneView,
};
pub use error::{Diagnostic, Error, ErrorKind, SourcePlace};
use log::Log;
pub use log::{Input, LogMark, LogStep, as_test};
pub use notation::{check_can_write, spell, spell_all, write_fen};
use play::Past;
pub use play::{
    Act, Amendment, Deed, Driver, Handover, PgnReader, Record, Referee, ReplayOrigin, Ruling,
    Secret, Sight, Veil, Voice, blank, check_lengths, declaration_in, evaluate, is_declaration,
    list_moves, lists, play_line, play_open_line, recall, reloaded, replay_as_written, rewind,
    run_probe, write_pgn,
};
pub use rulebook::{Speaker, StaleSentence, piece_entry, stale_sentences};
pub use rules::{Build, Recipe, RulesCache, Setup, names_in_braces, on_deep_stack};
use save::Snapshot;
pub use save::{
    SaveChanges, SaveMark, SavedBot, SavedSeat, SavedTable, damaged, load, load_parts, save,
    save_changes,
};
use view::Describer;
pub use view::{Question, View, Zone, seat_view};
pub use words::{Detail, Narrator};

/// A match in progress. [`Setup::start`] begins one.
///
/// Whoever holds a game can act for any seat and see every secret. A [`Table`](crate::Table) is a
/// game with rules about who may do what. A clone shares the compiled rules, and plays on alone.
#[derive(Clone)]
pub struct Game {
    pub(crate) driver: Driver,
    /// The moves or answers that the decider may choose, in the order in which they are shown.
    pub(crate) legal: Vec<Move>,
    pub(crate) log: Log,
    past: Past,
    /// What the rules have warned of in the position that the game started from.
    pub(crate) opening_warnings: Vec<String>,
    /// The conditions that have held.
    pub(crate) reached: HashSet<Site>,
    /// Whether `reached` takes in the lines of movement before each move, which only tests need.
    pub(crate) surveys_each_move: bool,
    /// What is kept from the one seat that this game is being described to, if there is one.
    pub(crate) veil: Veil,
}

/// It shows nothing of the position, which may be secret.
impl fmt::Debug for Game {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("Game");
        fields.field("title", &self.title()).finish_non_exhaustive()
    }
}

/// What the game is, and how it stands.
impl Game {
    /// The title that the rules give, or else the name that they were loaded by.
    pub fn title(&self) -> &str {
        self.build().title()
    }

    /// What the match was started from.
    pub fn setup(&self) -> Setup {
        self.build().recipe.setup.clone().seed(self.seed())
    }

    /// The seed of the match, from which every secret of chance follows.
    pub fn seed(&self) -> u64 {
        self.driver.record.seed
    }

    /// The paths of the rule files that the game has read.
    pub fn files(&self) -> Vec<&str> {
        let sources = &self.build().set.sources;
        let names = sources.files().map(|file| sources.get(file).name.as_str());
        names.collect()
    }

    /// The names of the seats, in order.
    pub fn seats(&self) -> Vec<&str> {
        let players = self.driver.components().players.iter();
        players.map(|player| player.name.as_str()).collect()
    }

    /// The seat of that name, in any letter case.
    pub fn seat(&self, name: &str) -> Result<Seat, Error> {
        let found = self.driver.components().value_named(Sort::Player, name);
        if let Some(seat) = found.and_then(Seat::from_word) {
            return Ok(seat);
        }
        let name = name.trim();
        let problem = Problem::new(format!("there is no seat `{name}`"))
            .hint(format!("the seats are {}", listed(self.seats(), "and")))
            .maybe_hint(did_you_mean(name, self.seats()));
        Err(problem.into())
    }

    /// Every seat that must decide now. There are several while they answer a question at once.
    pub fn deciders(&self) -> Vec<Seat> {
        self.driver.deciders()
    }

    /// The seat that must decide now, or the first of several, unless the match is over.
    pub fn decider(&self) -> Option<Seat> {
        self.driver.decider()
    }

    /// The name of the seat that must decide now, unless the match is over.
    pub fn turn(&self) -> Option<&str> {
        Some(self.driver.components().seat_name(self.decider()?))
    }

    /// The moves or answers that the seat on turn may choose, each once. The asides are in
    /// [`View::asides`]. Of a choice that is too long to list there is a sample, and
    /// [`SeatView::bounds`] has the rest.
    pub fn moves(&self) -> Vec<String> {
        spell_all(&self.driver, &self.legal)
    }

    /// Whether the seat on turn must add a rule before the next round. There are then no moves: see
    /// [`Game::declare`].
    pub fn wants_rule(&self) -> bool {
        self.driver.engine.status() == Status::Amending
    }

    /// Whether the whole match is over.
    pub fn is_over(&self) -> bool {
        self.driver.engine.status() == Status::Over
    }

    /// The names of the winners of the match, in seat order. A draw has none.
    pub fn winners(&self) -> Vec<&str> {
        let seats = self.winning_seats().unwrap_or_default().into_iter();
        let names = seats.map(|seat| self.driver.components().seat_name(seat));
        names.collect()
    }

    /// Whether the rules can hide anything from a seat.
    pub fn has_secrets(&self) -> bool {
        self.build().has_secrets()
    }

    /// What the rules have to say against the position that the game started from, if anything.
    pub fn warnings(&self) -> Option<Error> {
        if self.opening_warnings.is_empty() {
            return None;
        }
        let warnings = self.opening_warnings.iter();
        let problems = warnings.map(|text| Problem::new(text).warning());
        Some(Error::new(problems.collect(), &self.build().set.sources))
    }

    /// Whether this is the same game as an earlier one, and has gone just as that did for as long
    /// as that lasted. Nothing is then lost by putting this one in its place.
    pub fn holds_all_of(&self, earlier: &Game) -> bool {
        let setup = |game: &Game| game.setup().seed(0);
        setup(self) == setup(earlier) && self.log.starts_with(&earlier.log)
    }

    /// How many moves, answers, asides, punished attempts and changes of rules there have been.
    pub fn input_count(&self) -> usize {
        self.log.len() - 1
    }
}

/// What each viewer may know.
impl Game {
    /// The position as a viewer may know it, as typed values.
    pub fn seat_view(&mut self, viewer: Viewer) -> Result<SeatView, Error> {
        let seats = self.driver.components().seats();
        let readers: Vec<Seat> = seats.filter(|&seat| viewer.sees_as(seat)).collect();
        seat_view(self, viewer, &readers)
    }

    /// The position in words, as the seat of that name may know it, or with `None`, all of it.
    pub fn view(&mut self, seat: Option<&str>) -> Result<View, Error> {
        let viewer = match seat {
            Some(name) => Viewer::Seat(self.seat(name)?),
            None => Viewer::All,
        };
        Ok(View::from(&self.seat_view(viewer)?))
    }

    /// What has happened since a mark, as a viewer may know it. The default mark is the start.
    pub fn log_since(&self, mark: LogMark, viewer: Viewer) -> Vec<LogEntry> {
        let now_asked = self
            .driver
            .engine
            .secretly_asked()
            .and_then(Seat::from_word);
        self.log.entries(mark.0, self.eyes(viewer), now_asked)
    }

    /// Where the log now ends.
    pub fn log_mark(&self) -> LogMark {
        LogMark(self.log.len())
    }

    /// A narrator that calls the seats what the rules do.
    pub fn narrator(&self) -> Narrator {
        Narrator::new(self.seats())
    }

    /// The rules in force as text, with its paragraphs fitted to a width.
    pub fn rulebook(&self, width: usize) -> Result<String, Error> {
        Ok(self.full_rulebook()?.text(width, false))
    }

    /// The added rules that are in force, as a rule file that lays them on the game of that name.
    pub fn added_rules_as_file(&self, game_name: &str) -> String {
        let mut file = format!("use {game_name}\n");
        for text in &self.build().set.addition_texts {
            file += &format!("\n{text}\n");
        }
        file
    }
}

/// Playing, going back, and saving.
impl Game {
    /// Plays a move, an answer or an aside, or several with `;` between them. Those before an error
    /// stay played. In a board game, spaces may part moves too, and the text may be a whole PGN.
    ///
    /// `p3: say Bartok` names who acts, and any seat may be named. An error may tell what that seat
    /// alone should know. A line that starts like a declaration goes to [`Game::declare`].
    pub fn play(&mut self, line: &str) -> Result<(), Error> {
        play_line(self, line, Voice::default())
    }

    /// Plays moves and declarations with `;` or line ends between them. Unlike [`Game::play`], it
    /// goes on past an attempt that the rules punish.
    pub fn play_script(&mut self, script: &str) -> Result<(), Error> {
        play::play_script(self, script)
    }

    /// Makes a choice that a view has listed, if it is still open.
    pub fn choose(&mut self, choice: &Choice) -> Result<(), Error> {
        Referee::new(self, Voice::default()).choose(choice)
    }

    /// Adds declarations to the rules, as the newest. They hold from now on, or from the next round
    /// if one was asked for.
    ///
    /// An empty text starts that round with no new rule. After an error, nothing has changed.
    pub fn declare(&mut self, text: &str) -> Result<(), Error> {
        if let Some(seat) = self.decider()
            && self.wants_rule()
            && text.is_empty()
        {
            return self.perform(Act::next_round(seat)).map(drop);
        }
        let amendment = Amendment::new(&*self.as_known_to_author()?, text, Handover::Afresh)?;
        amendment.apply(self)
    }

    /// Takes back the last move, aside or declaration, and says whether there was one.
    pub fn undo(&mut self) -> Result<bool, Error> {
        if self.input_count() == 0 {
            return Ok(false);
        }
        rewind(self, self.log.len() - 1)?;
        Ok(true)
    }

    /// The game as it stood after so many inputs. It compiles only to go back past a change of
    /// rules.
    pub fn after_inputs(&self, count: usize) -> Result<Game, Error> {
        let mut earlier = self.clone();
        if count < self.input_count() {
            rewind(&mut earlier, count + 1)?;
        }
        Ok(earlier)
    }

    /// A new match under the rules now in force, with another seed. It compiles nothing.
    pub fn restarted(&self, seed: u64) -> Result<Game, Error> {
        let mut game = Game::begin(self.build().clone(), seed)?;
        play::keep_rule_changes(&mut game, &self.log);
        Ok(game)
    }

    /// The game as RON, with the text of every rule file that it uses.
    pub fn save(&self) -> Result<String, Error> {
        save(self, SavedTable::default())
    }

    /// The game that [`Game::save`] wrote. It plays by the rules in the save, whatever has happened
    /// to the files.
    pub fn load(saved: &str) -> Result<Game, Error> {
        Game::load_with(saved, NoFiles)
    }

    /// Loads a game as [`Game::load`] does, with somewhere to look for rule files that are added
    /// later.
    pub fn load_with(text: &str, files: impl Files + 'static) -> Result<Game, Error> {
        let (game, _) = load(text, Arc::new(files))?;
        Ok(game)
    }
}

/// For the rest of the library.
impl Game {
    pub(crate) fn build(&self) -> &Arc<Build> {
        &self.driver.build
    }

    /// A driver of another program of these rules, standing where this game does.
    pub(crate) fn driver_for(&self, mode: impl Into<Mode>) -> Result<Driver, Error> {
        Driver::at_end_of(self.build(), &self.driver.record, mode.into())
    }

    /// A driver of other rules in the same position, as far as names carry it. Its record starts
    /// there. No question may be waiting.
    pub(crate) fn driver_under(&self, build: &Arc<Build>) -> Result<Driver, Error> {
        let mut driver = self.snapshot().driver(build.clone(), self.seed())?;
        driver.start_afresh();
        Ok(driver)
    }

    pub(crate) fn describer(&self) -> Describer<'_> {
        Describer::new(&self.driver, self.log.continuity().piece_ids).behind(&self.veil)
    }

    /// A log is never without its set-up.
    pub(crate) fn last_step(&self) -> &Arc<LogStep> {
        &self.log.steps()[self.input_count()]
    }

    pub(crate) fn is_asking(&self) -> bool {
        self.driver.engine.status() == Status::Asking
    }

    /// The winners in seat order, once the match is over.
    pub(crate) fn winning_seats(&self) -> Option<Vec<Seat>> {
        if !self.is_over() {
            return None;
        }
        let winners = self.driver.seats_in(self.build().rules.core.winners);
        Some(self.describer().seats(winners))
    }

    /// The asides that are open to a seat, but for those that take any text.
    pub(crate) fn open_asides(&mut self, seat: Seat) -> Vec<Move> {
        self.driver
            .offered_safely(seat, self.driver.compiled.host.asides)
    }

    /// Once the match is over, everything is shown.
    fn eyes(&self, viewer: Viewer) -> Viewer {
        if self.is_over() { Viewer::All } else { viewer }
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot::of(&self.driver, &self.log.continuity().piece_ids)
    }

    pub(crate) fn refused(&self, refusal: Refusal) -> Error {
        let words = self.narrator().refusal(&refusal);
        Error::refused(refusal, words)
    }
}
