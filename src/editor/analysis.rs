//! A rule file as an editor has it now, with the game that it is a part of.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::analysis::probes_of_tests;
use crate::game::{Build, Error, Game, Recipe, Setup, on_deep_stack};
use crate::link::{Files, RuleSet, link_what_there_is};
use crate::model::{FileId, Problem, Sources, Span};
use crate::syntax::{self, Declaration};
use crate::types::{self, NameIndex, index_names};

/// A rule file, which may be half typed, and all that it builds on.
pub struct Analysis {
    pub(super) recipe: Recipe,
    pub(super) set: Arc<RuleSet>,
    pub(super) file: FileId,
    checked: OnceLock<CheckedRules>,
    /// The rules as they last compiled, for as long as they now do not.
    earlier_build: Option<Arc<Build>>,
    index: OnceLock<NameIndex>,
}

/// What the compiler has made of the rules.
#[derive(Default)]
pub(super) struct CheckedRules {
    pub problems: Vec<Problem>,
    pub game: Option<Game>,
}

impl fmt::Debug for Analysis {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Analysis")
            .field("path", &self.path())
            .finish_non_exhaustive()
    }
}

/// A stretch of some rule file.
#[derive(Clone, Debug)]
pub struct FilePlace {
    sources: Sources,
    span: Span,
    /// Whether the file comes with the program, so that its path is on no disk.
    pub is_bundled: bool,
}

impl FilePlace {
    /// The path of the file.
    pub fn path(&self) -> &str {
        &self.sources.get(self.span.file).name
    }

    /// The whole text of the file.
    pub fn text(&self) -> &str {
        &self.sources.get(self.span.file).text
    }

    /// The stretch, in bytes of that text.
    pub fn range(&self) -> Range<usize> {
        self.span.range()
    }

    pub(super) fn new(set: &RuleSet, span: Span) -> FilePlace {
        FilePlace {
            sources: set.sources.clone(),
            span,
            is_bundled: set.is_bundled(span.file),
        }
    }
}

impl PartialEq for FilePlace {
    fn eq(&self, other: &FilePlace) -> bool {
        self.range() == other.range()
            && self.path() == other.path()
            && self.is_bundled == other.is_bundled
    }
}

impl Analysis {
    /// Reads the file at `path` as a part of the game `root`, which is often the same file. There is
    /// nothing to give if that game does not use it.
    pub fn new(root: &str, path: &str, files: Arc<dyn Files>) -> Option<Analysis> {
        Analysis::of_recipe(Recipe::new(Setup::new(root), files), path)
    }

    fn of_recipe(mut recipe: Recipe, path: &str) -> Option<Analysis> {
        let shelf = Arc::make_mut(&mut recipe.shelf);
        let set = deeply(|| link_what_there_is(&recipe.setup.game, shelf, &*recipe.files))?;
        // A user's file may have the path of a bundled one that it uses.
        let mut files = set.file.into_iter().chain(set.sources.files());
        let file = files.find(|&file| set.sources.get(file).name == path)?;
        Some(Analysis {
            recipe,
            set: Arc::new(set),
            file,
            checked: OnceLock::new(),
            earlier_build: None,
            index: OnceLock::new(),
        })
    }

    /// Keeps what an earlier version of the file could tell, in case this one does not compile.
    #[must_use]
    pub fn following(mut self, earlier: &Analysis) -> Analysis {
        let game = earlier
            .checked
            .get()
            .and_then(|checked| checked.game.as_ref());
        self.earlier_build = game
            .map(|game| game.build().clone())
            .or(earlier.earlier_build.clone());
        self
    }

    /// The same file with another text, among the same other files.
    pub(super) fn with_text(&self, text: String) -> Option<Analysis> {
        let mut recipe = self.recipe.clone();
        let mut files = Arc::make_mut(&mut recipe.shelf).files_mut().iter_mut();
        files
            .find(|file| self.set.is_read_from(self.file, file))?
            .text = text;
        Analysis::of_recipe(recipe, self.path())
    }

    /// The path of the file.
    pub fn path(&self) -> &str {
        &self.set.sources.get(self.file).name
    }

    /// The name of the game that the file was read as a part of.
    pub fn root(&self) -> &str {
        &self.recipe.setup.game
    }

    /// The text of the file.
    pub fn text(&self) -> &str {
        &self.set.sources.get(self.file).text
    }

    /// Whether the game has read the file at a path.
    pub fn has_read(&self, path: &str) -> bool {
        let sources = &self.set.sources;
        sources.files().any(|file| sources.get(file).name == path)
    }

    /// Whether every file could be found, parsed and linked.
    pub fn is_linked(&self) -> bool {
        self.set.problems.is_empty()
    }

    /// Whether the compiler has found an error in any of the game's files.
    pub fn has_error(&self) -> bool {
        self.checked().problems.iter().any(Problem::is_error)
    }

    /// Whether it is only for other files to use, since neither it nor what it uses is a game.
    pub fn is_only_a_library(&self) -> bool {
        self.set.players().is_none() && !self.set.is_whole && self.set.tests.is_empty()
    }

    pub(super) fn place(&self, span: Span) -> FilePlace {
        FilePlace::new(&self.set, span)
    }

    /// The file that a name means in a `use` line of this one.
    pub(super) fn file_named(&self, name: &str) -> Option<FileId> {
        let mut shelf = (*self.recipe.shelf).clone();
        let index = shelf
            .find(name, Some(self.path()), &*self.recipe.files)
            .ok()?;
        self.set
            .sources
            .files()
            .find(|&file| self.set.is_read_from(file, shelf.get(index)))
    }

    /// The syntax of this file, with all that linking leaves out.
    pub(super) fn declarations(&self) -> Vec<Declaration> {
        deeply(|| syntax::parse(self.file, self.text(), &mut Vec::new())).unwrap_or_default()
    }

    /// The names in this file.
    pub(super) fn index(&self) -> &NameIndex {
        self.index.get_or_init(|| self.index_of(&[self.file]))
    }

    pub(super) fn index_of(&self, files: &[FileId]) -> NameIndex {
        deeply(|| index_names(&self.set, &probes_of_tests(&self.set), files)).unwrap_or_default()
    }

    pub(super) fn checked(&self) -> &CheckedRules {
        self.checked
            .get_or_init(|| deeply(|| self.check()).unwrap_or_default())
    }

    /// The rules as they compile now, or else as they last did.
    pub(super) fn build(&self) -> Option<&Arc<Build>> {
        let game = self.checked().game.as_ref();
        game.map(Game::build).or(self.earlier_build.as_ref())
    }

    /// Goes as far as setting a match up, which is as far as it can go at once.
    fn check(&self) -> CheckedRules {
        let mut checked = CheckedRules {
            problems: self.set.problems.clone(),
            game: None,
        };
        if !checked.problems.is_empty() || self.is_only_a_library() {
            return checked;
        }
        types::check(
            &self.set,
            None,
            &probes_of_tests(&self.set),
            &mut checked.problems,
        );

        let build = self.recipe.clone().build_from(self.set.clone());
        match build.and_then(|build| Game::begin(build, 0)) {
            Ok(game) => checked.game = Some(game),
            Err(error) if !checked.problems.iter().any(Problem::is_error) => {
                checked.problems.extend_from_slice(error.problems());
            }
            Err(_) => {}
        }
        checked
    }
}

/// Does some work on a stack that is deep enough for any rules, unless no thread can be had.
pub(super) fn deeply<T: Send>(work: impl FnOnce() -> T + Send) -> Option<T> {
    on_deep_stack(|| Ok::<T, Error>(work())).ok()
}
