//! The pipeline, from a game's name to its program.

use std::sync::Arc;
use std::{panic, thread};

use super::{Build, Setup, position};
use crate::compile::{Mode, PieceNeeds, Purpose, Settings, compile};
use crate::game::notation::{SquareNumbers, is_pdn_position};
use crate::game::{Error, Game};
use crate::link::{Addition, Files, RuleSet, Shelf, link};
use crate::model::{Problem, Seat};
use crate::types::{self, Probe, Rules};

/// The limits bound how deep the stages recurse, but to more than a thread's usual stack.
const STACK_BYTES: usize = 256 << 20;

/// All that goes into a build.
#[derive(Clone)]
pub struct Recipe {
    pub setup: Setup,
    /// What is laid on the game: the setup's files, and then what was typed in play.
    pub additions: Vec<Addition>,
    /// The files that have been read. Any others are looked for in `files`.
    pub shelf: Arc<Shelf>,
    pub files: Arc<dyn Files>,
    pub piece_needs: PieceNeeds,
    /// The pieces that a test starts with, as lines such as `white Ka1 Pb2`.
    pub armies: Vec<String>,
    /// The expressions and statements that the host will run.
    pub probes: Vec<Probe>,
    /// Whether every condition of the rules is noted when it holds.
    pub covers_conditions: bool,
    /// Whether the gaps in the board are filled in, to show how a piece moves.
    pub fills_gaps: bool,
    /// Whether it is the rules as one seat knows them, so that what is added to them is no secret.
    pub is_all_known: bool,
}

impl Recipe {
    pub fn new(setup: Setup, files: Arc<dyn Files>) -> Recipe {
        let as_addition = |name: &String| Addition::File {
            name: name.clone(),
            from: None,
        };
        Recipe {
            additions: setup.with.iter().map(as_addition).collect(),
            setup,
            shelf: Arc::default(),
            files,
            piece_needs: PieceNeeds::default(),
            armies: Vec::new(),
            probes: Vec::new(),
            covers_conditions: false,
            fills_gaps: false,
            is_all_known: false,
        }
    }

    /// A recipe for another game, from the files that this one has read.
    pub fn for_setup(&self, setup: Setup) -> Recipe {
        let mut recipe = Recipe::new(setup, self.files.clone());
        recipe.shelf = self.shelf.clone();
        recipe
    }

    /// This recipe with some declarations laid on top.
    pub fn and_typed(&self, text: &str) -> Recipe {
        self.and_typed_by(text, None)
    }

    /// This recipe with the declarations of a seat that was asked for a rule.
    pub fn and_typed_by(&self, text: &str, mut author: Option<Seat>) -> Recipe {
        if self.is_all_known {
            author = None;
        }
        let mut recipe = self.clone();
        recipe.additions.push(Addition::Typed(text.into(), author));
        recipe
    }

    /// This recipe with only the additions that a seat knows of, or else that everyone does. Those are
    /// then no secret.
    pub fn as_known_to(&self, seat: Option<Seat>) -> Recipe {
        let mut recipe = self.clone();
        recipe.is_all_known = true;
        recipe.setup.with.clear();
        recipe
            .additions
            .retain(|addition| addition.readers().include(seat));
        for addition in &mut recipe.additions {
            if let Addition::Typed(_, author) = addition {
                *author = None;
            }
        }
        recipe
    }

    /// Builds the rules, and starts a match with the setup's seed.
    pub fn start(self) -> Result<Game, Error> {
        let seed = self.setup.seed;
        Game::begin(self.build()?, seed)
    }

    pub fn build(mut self) -> Result<Arc<Build>, Error> {
        let set = self.link()?;
        self.build_from(Arc::new(set))
    }

    /// Reads and links the files, which then stay on the shelf.
    pub fn link(&mut self) -> Result<RuleSet, Error> {
        let set = self.link_despite_problems()?;
        if !set.problems.is_empty() {
            return Err(Error::new(set.problems, &set.sources));
        }
        Ok(set)
    }

    /// Links as far as it can, and leaves whatever went wrong in the set's `problems`.
    pub fn link_despite_problems(&mut self) -> Result<RuleSet, Error> {
        let shelf = Arc::make_mut(&mut self.shelf);
        on_deep_stack(|| Ok(link(&self.setup.game, &self.additions, shelf, &*self.files)))
    }

    /// Checks and compiles rules that are linked already.
    pub fn build_from(self, set: Arc<RuleSet>) -> Result<Arc<Build>, Error> {
        let numbers = self.numbers_for_fen(&set)?;
        on_deep_stack(|| {
            let (rules, warnings) = self.check(&set)?;
            let in_files = |problem| Error::new(vec![problem], &set.sources);
            let settings = self.settings(&rules, numbers.as_ref()).map_err(in_files)?;

            let mut mode = Mode::from(Purpose::Tracing);
            if self.covers_conditions {
                mode.covered_files = set.sources.files().collect();
            }
            let compiled = compile(&rules, &settings, &mode).map_err(in_files)?;
            let build = Build::new(self, set, rules, settings, compiled, warnings);
            Ok(Arc::new(build))
        })
    }

    /// The numbers of the squares, if the FEN goes by those. Only running the rules can give them,
    /// so they are built once without the FEN.
    fn numbers_for_fen(&self, set: &Arc<RuleSet>) -> Result<Option<SquareNumbers>, Error> {
        if !self.setup.fen.as_deref().is_some_and(is_pdn_position) {
            return Ok(None);
        }
        let mut recipe = self.clone();
        recipe.setup.fen = None;
        let mut game = Game::begin(recipe.build_from(set.clone())?, self.setup.seed)?;
        SquareNumbers::of(&mut game.driver)
    }

    /// The typed rules, with the warnings about them.
    fn check(&self, set: &RuleSet) -> Result<(Rules, Vec<Problem>), Error> {
        let mut problems = Vec::new();
        let checked = types::check(set, self.setup.players, &self.probes, &mut problems);
        let Some(mut rules) = checked else {
            problems.retain(Problem::is_error);
            return Err(Error::new(problems, &set.sources));
        };
        if self.fills_gaps {
            rules.components.board.fill_gaps();
        }
        Ok((rules, problems))
    }

    fn settings(
        &self,
        rules: &Rules,
        numbers: Option<&SquareNumbers>,
    ) -> Result<Settings, Problem> {
        let stack = self.setup.stack.as_deref().unwrap_or_default();
        let cards = stack.split([' ', ',', '\t', '\n']);
        let cards = cards.filter(|card| !card.is_empty());

        let position = match &self.setup.fen {
            Some(fen) => Some(position::from_fen(fen, &rules.components, numbers)?),
            None if self.armies.is_empty() => None,
            None => Some(position::from_armies(&self.armies, &rules.components)?),
        };
        Ok(Settings {
            options: self.setup.options.clone(),
            piece_needs: self.piece_needs,
            stack: cards.map(String::from).collect(),
            position,
        })
    }
}

/// Runs a stage of the compiler on a thread whose stack is deep enough for any rules.
pub fn on_deep_stack<T: Send>(work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        let worker = builder
            .spawn_scoped(scope, work)
            .map_err(|error| Problem::new(format!("cannot start the compiler: {error}")))?;
        match worker.join() {
            Ok(result) => result,
            Err(payload) => panic::resume_unwind(payload),
        }
    })
}
