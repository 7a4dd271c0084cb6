//! Changes the rules in the middle of a match.

use std::mem;
use std::sync::Arc;

use super::handover::{hand_over, is_same_table};
use super::{Driver, Handover, Past};
use crate::compile::PieceNeeds;
use crate::game::log::{Continuity, Input, Log, LogStep, Masks, RecordedEvent, RuleChange};
use crate::game::rules::{allow_one_rule, changed_rules};
use crate::game::save::Snapshot;
use crate::game::{Build, Error, ErrorKind, EventKind, Game, ReadingBack};
use crate::model::{Problem, Seat, clean, limits};

/// Some declarations that a game can take as it stands, compiled but not yet in force.
#[derive(Clone)]
pub struct Amendment {
    pub text: String,
    handover: Handover,
    /// The game's rules with the declarations on top.
    pub build: Arc<Build>,
    /// The rules without them.
    older: Arc<Build>,
    /// What its rules do, to be told with them.
    pub readings: Vec<ReadingBack>,
}

impl Amendment {
    pub fn new(game: &Game, text: &str, handover: Handover) -> Result<Amendment, Error> {
        if game.is_asking() && game.log.has_acts() {
            let problem = Problem::new("the rules cannot change in the middle of a move");
            return Err(problem.hint("answer the question first").into());
        }
        if text.len() > limits::FILE_BYTES {
            let mebibytes = limits::FILE_BYTES >> 20;
            let message = format!("this is over the limit of {mebibytes} MiB for a rule file");
            return Err(Error::of_input(message));
        }

        let old = &game.driver.build;
        let text = clean(text);
        let mut recipe = old.recipe.and_typed_by(&text, author_in(game));
        if has_begun(game) {
            recipe.piece_needs = PieceNeeds::of(old.components());
        }
        let amendment = Amendment {
            text,
            handover,
            build: recipe.build()?,
            older: old.clone(),
            readings: Vec::new(),
        };
        amendment.check_fits(game)?;
        Ok(amendment)
    }

    fn check_fits(&self, game: &Game) -> Result<(), Error> {
        let old = &game.driver.build;
        let old_table = old.components();
        let new_table = self.build.components();
        let new_names = new_table.players.iter().map(|player| player.name.as_str());
        if !new_names.eq(game.seats()) {
            let message = "the seats cannot change once the game is open";
            let error = Error::plain(ErrorKind::SeatsChanged, message);
            return Err(error.with_hint("put this in a file, and start a game with it"));
        }
        // A secret rule has been held to these in the game that its author knows.
        let is_secret = has_secret_additions(game);
        if self.build.set.addition_texts == old.set.addition_texts
            && !self.text.is_empty()
            && !is_secret
        {
            let message = "that changes nothing in the rules";
            return Err(Error::plain(ErrorKind::NoChange, message));
        }
        if game.wants_rule() && self.handover == Handover::Afresh && !is_secret {
            allow_one_rule(&old.set, &self.build.set)?;
        }

        let can_change_table = game.wants_rule() && old_table.players == new_table.players;
        if has_begun(game) && !can_change_table && !is_same_table(old_table, new_table) {
            let message = "the players, the board and the cards cannot change once play has begun";
            let problem = Problem::new(message).hint("start a new game, and type this first");
            return Err(problem.into());
        }
        Ok(())
    }

    /// The warnings that reading the declarations has given.
    pub fn warnings(&self) -> Vec<Problem> {
        let older_files = self.older.set.sources.files().count();
        let mut warnings = self.build.warnings.clone();
        warnings.retain(|warning| {
            let place = warning.marks.first();
            place.is_some_and(|(span, _)| span.file.index() >= older_files)
        });
        warnings
    }

    /// Puts the declarations in force. The game must stand where it did when they were compiled.
    /// After an error, nothing has changed.
    pub fn apply(mut self, game: &mut Game) -> Result<(), Error> {
        let mut events = self.events();
        if has_secret_additions(game) {
            self = self.among_secret_rules(game)?;
        }
        if has_secret_additions(game)
            && let Some(author) = author_in(game)
        {
            let masks = Masks::all_but(author, game.seats().len());
            for event in &mut events {
                event.masks = masks.clone();
            }
        }
        let mut change = RuleChange {
            text: self.text.clone(),
            author: author_in(game),
            round: game.driver.round(),
            readings: self.readings.clone(),
            before: None,
            after: None,
        };

        let mut changed;
        if has_begun(game) {
            let before = game.snapshot();
            let (driver, after) = self.handed_over(game, &before)?;
            changed = Game::begin_at(driver, after.continuity(), change.author)?;
            change.before = Some(before);
            change.after = Some(after);
        } else {
            changed = Game::begin(self.build.clone(), game.seed())?;
        }

        let opening = &changed.log.steps()[0];

        events.extend(opening.events.iter().cloned());
        let step = LogStep {
            input: Input::RuleChange(Arc::new(change)),
            events,
            asks: opening.asks,
            masks: Masks::default(),
            continuity: opening.continuity.clone(),
        };
        changed.past = Past::from_step(game.log.len());
        changed.opening_warnings = mem::take(&mut game.opening_warnings);
        changed.log = mem::take(&mut game.log);
        changed.log.push(Arc::new(step));
        *game = changed;
        Ok(())
    }

    /// A driver of the new rules in the game's position, and a snapshot of that.
    fn handed_over(&self, game: &Game, before: &Snapshot) -> Result<(Driver, Snapshot), Error> {
        let old = &game.driver.build;
        let driver = hand_over(before, game.seed(), old, &self.build, self.handover)?;
        let mut piece_ids = (*before.continuity().piece_ids).clone();
        if let Some(mended) = piece_ids.mended_for(&driver) {
            piece_ids = mended;
        }
        let after = Snapshot::of(&driver, &piece_ids);
        Ok((driver, after))
    }

    /// The same declarations on top of all the game's rules. Why they do not fit could tell of those.
    fn among_secret_rules(self, game: &Game) -> Result<Amendment, Error> {
        let amendment = Amendment::new(game, &self.text, self.handover).map_err(|_| {
            let error = Error::plain(
                ErrorKind::Rules,
                "that rule cannot be played with the rules in force",
            );
            error.with_hint("try another, or one that declares no cards or zones of its own")
        })?;
        Ok(Amendment {
            readings: self.readings,
            ..amendment
        })
    }

    fn events(&self) -> Vec<RecordedEvent> {
        let changes = changed_rules(&self.older.set, &self.build.set);
        let mut kinds = Vec::new();
        for rule in changes.repealed {
            kinds.push(EventKind::RuleRepealed(rule.name.clone()));
        }
        for rule in changes.added {
            kinds.push(EventKind::RuleAdded {
                name: rule.name.clone(),
                sentence: self.build.filled_in(&rule.sentence, rule.span),
            });
            if let Some(reading) = self.readings.iter().find(|it| it.rule == rule.name) {
                kinds.push(EventKind::RuleReadBack(reading.text.clone()));
            }
        }
        if kinds.is_empty() && !self.text.is_empty() {
            kinds.push(EventKind::RulesChanged);
        }
        kinds.into_iter().map(RecordedEvent::public).collect()
    }
}

/// Logs, in a game that has just begun, the changes of rules that its build has from an earlier
/// match. They then count as made before its first move.
pub fn keep_rule_changes(game: &mut Game, earlier: &Log) {
    // Who knows of a secret rule goes by its author.
    let keeps_authors = game.build().set.hides_additions;
    let opening = game.last_step().clone();
    let mut log = Log::default();
    for step in earlier.steps() {
        let input = match &step.input {
            Input::SetUp => Input::SetUp,
            Input::RuleChange(change) => Input::RuleChange(Arc::new(RuleChange {
                text: change.text.clone(),
                author: if keeps_authors { change.author } else { None },
                round: 1,
                readings: change.readings.clone(),
                before: None,
                after: None,
            })),
            _ => continue,
        };
        log.push(Arc::new(LogStep {
            input,
            events: Vec::new(),
            asks: false,
            masks: Masks::default(),
            continuity: Continuity::default(),
        }));
    }

    // The last of them is where the match is set up.
    if let Some(last) = log.pop() {
        let input = last.input.clone();
        log.push(Arc::new(LogStep {
            input,
            ..(*opening).clone()
        }));
    }
    game.past = Past::from_step(log.len() - 1);
    game.log = log;
}

/// Until a game has begun, a change of rules sets it up afresh.
fn has_begun(game: &Game) -> bool {
    game.log.has_acts() || game.wants_rule()
}

/// The seat that has been asked for a rule, if one has.
fn author_in(game: &Game) -> Option<Seat> {
    if game.wants_rule() {
        game.decider()
    } else {
        None
    }
}

fn has_secret_additions(game: &Game) -> bool {
    let build = game.build();
    build.set.hides_additions && !build.recipe.is_all_known && !game.is_over()
}
