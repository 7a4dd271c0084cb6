//! `use`, `needs`, `replace` and `repeal`: many files to one rule set.

mod bundled;
mod loader;
mod merge;
mod shelf;

use crate::model::{FileId, Problem, Rule, RuleId, Sources, Span};
use crate::syntax::{Declaration, Test};
pub use bundled::{bundled_names, bundled_text, house_rules, short_name};
pub use shelf::{Files, NoFiles, RuleFile, Shelf};

/// Something laid on top of a game.
#[derive(Clone, Debug, PartialEq)]
pub enum Addition {
    /// A file, as named on the command line or in the file `from`.
    File {
        name: String,
        from: Option<String>,
    },
    Typed(String),
}

/// Where a declaration stands, which decides the names that it sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scope {
    pub file: FileId,
    pub rule: Option<RuleId>,
    pub std: bool,
    /// Whether it came on top of the game: by `--with`, or in play.
    pub added: bool,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub declaration: Declaration,
    pub scope: Scope,
}

/// The declarations in force, oldest first.
#[derive(Clone, Debug, Default)]
pub struct RuleSet {
    pub sources: Sources,
    pub title: String,
    pub summary: String,
    pub notes: Vec<String>,
    pub members: Vec<Member>,
    pub rules: Vec<Rule>,
    pub repealed: Vec<Repealed>,
    /// The path of each file, with that of one that it uses.
    uses: Vec<(String, String)>,
    /// The files that declare a `game`.
    variants: Vec<FileId>,
    /// Declarations that give what has been added, and is still in force, when laid on the game.
    pub additions: Vec<String>,
    /// The game's own file.
    pub file: Option<FileId>,
    /// Whether that file is a game or a part of one, and not just a rule on top.
    pub is_whole: bool,
    /// The tests of the game's own file.
    pub tests: Vec<Test>,
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug)]
pub struct Repealed {
    pub rule: String,
    /// The names that it declared.
    pub names: Vec<String>,
    pub at: Span,
}

impl RuleSet {
    /// Refuses a variant's replacement that would wipe out that of another, which it knows nothing of.
    pub fn check_conflict(&self, what: &str, new: &Member, old: &Member) -> Result<(), Problem> {
        if !(new.scope.added && self.variants.contains(&new.scope.file) && old.declaration.replaces) {
            return Ok(());
        }
        let (mut known, mut followed) = (vec![&self.sources.get(new.scope.file).name], 0);
        while let Some(&file) = known.get(followed) {
            let used: Vec<_> =
                self.uses.iter().filter(|(user, used)| user == file && !known.contains(&used)).map(|(_, used)| used).collect();
            known.extend(used);
            followed += 1;
        }
        if known.contains(&&self.sources.get(old.scope.file).name) {
            return Ok(());
        }
        Err(Problem::at(new.declaration.span, format!("two variants each replace `{what}`, so they cannot be played together"))
            .also(old.declaration.span, "the other one")
            .hint("write a variant that uses one of them, and says what should happen"))
    }
}

pub fn link(game: &str, additions: &[Addition], shelf: &mut Shelf, files: &dyn Files) -> RuleSet {
    let mut set = RuleSet::default();
    let loaded = loader::load(game, additions, shelf, files, &mut set);
    if set.problems.is_empty() {
        merge::merge(loaded, &mut set);
    }
    set
}
