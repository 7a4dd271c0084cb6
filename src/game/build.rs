//! The pipeline, from a game's name to its program.

use std::sync::Arc;

use super::{Error, Setup, position};
use crate::compile::{self, Compiled, Mode, Purpose, Settings};
use crate::link::{self, Addition, Files, RuleSet, Shelf};
use crate::model::{Bits, Problem, Word};
use crate::types::{self, Probe, Rules};

/// The limits bound how deep the stages recurse, but to more than a thread's usual stack.
const STACK_BYTES: usize = 256 << 20;

#[derive(Clone)]
pub struct Build {
    pub set: Arc<RuleSet>,
    pub rules: Arc<Rules>,
    pub settings: Settings,
    /// The program that people play.
    pub compiled: Arc<Compiled>,
    pub warnings: Vec<Problem>,
    pub probes: Vec<Probe>,
}

pub(super) fn on_deep_stack<T: Send>(
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> Result<T, Error> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, work);
        let thread =
            thread.map_err(|error| Problem::new(format!("cannot start the compiler: {error}")))?;
        thread
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

impl Build {
    /// `typed` are the declarations added in play.
    pub fn link(
        setup: &Setup,
        typed: &[&str],
        shelf: &mut Shelf,
        files: &dyn Files,
    ) -> Result<RuleSet, Error> {
        let with = setup.with.iter().map(|name| Addition::File {
            name: name.clone(),
            from: setup.staging.from.clone(),
        });
        Build::laid(
            &setup.game,
            &Vec::from_iter(with.chain(typed.iter().map(|text| Addition::Typed(text.to_string())))),
            shelf,
            files,
        )
    }

    pub fn laid(
        game: &str,
        additions: &[Addition],
        shelf: &mut Shelf,
        files: &dyn Files,
    ) -> Result<RuleSet, Error> {
        let set = Build::gather(game, additions, shelf, files)?;
        if set.problems.is_empty() {
            Ok(set)
        } else {
            Err(Error::new(set.problems, &set.sources))
        }
    }

    /// The same, with its problems left in it.
    pub fn gather(
        game: &str,
        additions: &[Addition],
        shelf: &mut Shelf,
        files: &dyn Files,
    ) -> Result<RuleSet, Error> {
        on_deep_stack(|| Ok(link::link(game, additions, shelf, files)))
    }

    pub fn checked(set: RuleSet, setup: &Setup, probes: &[Probe]) -> Result<Build, Error> {
        on_deep_stack(|| {
            let mut problems = Vec::new();
            let Some(mut rules) = types::check(&set, setup.players, probes, &mut problems) else {
                problems.retain(Problem::is_error);
                return Err(Error::new(problems, &set.sources));
            };
            if setup.staging.open_board {
                let board = &mut rules.components.board;
                board.cells = Bits::of(0..board.square_count() as Word);
            }
            let located = |problem| Error::new(vec![problem], &set.sources);
            let settings = Settings {
                options: setup.options.clone(),
                piece_room: setup.staging.piece_room,
                stack: setup
                    .stack
                    .iter()
                    .flat_map(|cards| cards.split([' ', ',', '\t', '\n']))
                    .filter(|card| !card.is_empty())
                    .map(String::from)
                    .collect(),
                position: position::read(setup, &rules.components).map_err(located)?,
            };
            let purpose = if setup.staging.is_unwatched {
                Purpose::Moves
            } else {
                Purpose::Tracing
            };
            let mode = Mode {
                covered_files: set
                    .sources
                    .files()
                    .filter(|_| setup.staging.covered)
                    .collect(),
                ..purpose.into()
            };
            let compiled = compile::compile(&rules, &settings, &mode).map_err(located)?;
            Ok(Build {
                set: Arc::new(set),
                rules: Arc::new(rules),
                settings,
                compiled: Arc::new(compiled),
                warnings: problems,
                probes: probes.to_vec(),
            })
        })
    }

    /// The same rules, for play that nobody watches.
    pub fn program(&self, mode: &Mode) -> Result<Arc<Compiled>, Error> {
        on_deep_stack(|| {
            compile::compile(&self.rules, &self.settings, mode)
                .map(Arc::new)
                .map_err(|problem| self.error(problem))
        })
    }

    /// Whether anything can be hidden from a seat.
    pub fn has_secrets(&self) -> bool {
        self.rules
            .stores
            .iter()
            .any(|store| store.seen_by.is_some())
            || self
                .compiled
                .program
                .questions
                .iter()
                .any(|question| question.secret)
    }

    pub fn error(&self, problem: Problem) -> Error {
        Error::new(vec![problem], &self.set.sources)
    }
}
