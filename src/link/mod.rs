//! `use`, `needs`, `replace` and `repeal`: many files to one rule set.

mod bundled;
mod catalogue;
mod loader;
mod merge;
mod origin;
mod shelf;

use std::collections::HashSet;

use crate::model::{FileId, Problem, RuleId, RuleInfo, Sources, Span};
use crate::syntax::{Declaration, DeclarationKind, PlayersDecl, TestDecl};
pub use bundled::{house_rules, short_name};
pub use catalogue::catalogue;
pub use origin::Origin;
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
    pub rules: Vec<RuleInfo>,
    pub repealed: Vec<Repealed>,
    /// The name of each rule in force that has no body, but has replaced one that had; and the name of that one.
    pub emptied: Vec<(Span, Span)>,
    /// The path of each file, with that of one that it uses.
    uses: Vec<(String, String)>,
    bundled: HashSet<FileId>,
    /// The files of std that have a member in force.
    std_files: HashSet<FileId>,
    /// The files that declare a `game`.
    variants: Vec<FileId>,
    /// The files that are `part of` one.
    parts: Vec<FileId>,
    /// Declarations that give what has been added, and is still in force, when laid on the game.
    pub additions: Vec<String>,
    /// What was laid on the game, and for each, the first file that it brought.
    pub laid: Vec<Addition>,
    first_files: Vec<usize>,
    /// The game's own file.
    pub file: Option<FileId>,
    /// Whether that file is a game or a part of one, and not just a rule on top.
    pub is_whole: bool,
    /// The tests of the game's own file.
    pub tests: Vec<TestDecl>,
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
    /// A file and those that it uses, however indirectly, by way of files that `follows` accepts.
    fn used_by<'s>(&'s self, path: &'s str, follows: impl Fn(&str) -> bool) -> Vec<&'s str> {
        let (mut known, mut followed) = (vec![path], 0);
        while let Some(&file) = known.get(followed) {
            for (_, used) in self
                .uses
                .iter()
                .filter(|(user, used)| user == file && follows(used))
            {
                known.extend((!known.contains(&used.as_str())).then_some(used.as_str()));
            }
            followed += 1;
        }
        known
    }

    pub fn is_bundled(&self, file: FileId) -> bool {
        self.bundled.contains(&file)
    }

    /// Where a name comes from that is declared in that file.
    pub fn origin(&self, file: FileId, name: &str) -> Origin {
        if self.is_bundled(file) {
            Origin::of_bundled(&self.sources.get(file).name, name)
        } else {
            Origin::User
        }
    }

    pub fn is_std(&self, file: FileId) -> bool {
        self.std_files.contains(&file)
    }

    fn add_member(&mut self, declaration: Declaration, scope: Scope) {
        if scope.std {
            self.std_files.insert(scope.file);
        }
        self.members.push(Member { declaration, scope });
    }

    /// A file, all that it uses, and std. A part of a game stands for that whole game.
    pub fn foundations(&self, file: FileId) -> Vec<FileId> {
        let mut path = self.sources.get(file).name.as_str();
        if self.parts.contains(&file) {
            let mut games = self
                .variants
                .iter()
                .map(|&game| self.sources.get(game).name.as_str());
            path = games
                .find(|game| self.used_by(game, |_| true).contains(&path))
                .unwrap_or(path);
        }
        let used = self.used_by(path, |_| true);
        self.sources
            .files()
            .filter(|&other| {
                used.contains(&self.sources.get(other).name.as_str()) || self.is_std(other)
            })
            .collect()
    }

    /// The game's file and its parts, without std and the games that it builds on.
    pub fn own_files(&self) -> Vec<FileId> {
        let is_game = |path: &str| {
            self.variants
                .iter()
                .any(|&file| self.sources.get(file).name == path)
        };
        let own = self
            .file
            .map(|file| self.used_by(&self.sources.get(file).name, |path| !is_game(path)))
            .unwrap_or_default();
        self.sources
            .files()
            .filter(|&file| {
                own.contains(&self.sources.get(file).name.as_str()) && !self.is_std(file)
            })
            .collect()
    }

    /// The files that some of the additions brought, but for std.
    pub fn files_laid(&self, additions: std::ops::Range<usize>) -> Vec<FileId> {
        let first = |at: usize| self.first_files.get(at).copied().unwrap_or(usize::MAX);
        let brought = first(additions.start)..first(additions.end);
        self.sources
            .files()
            .filter(|&file| brought.contains(&file.index()) && !self.is_std(file))
            .collect()
    }

    /// What best stands for some files: their newest rule, or else a repeal, or else any declaration.
    pub fn headline(&self, files: &[FileId]) -> Option<Span> {
        let newest = |spans: &mut dyn Iterator<Item = Span>| {
            spans.filter(|span| files.contains(&span.file)).last()
        };
        newest(&mut self.rules.iter().map(|rule| rule.span))
            .or_else(|| newest(&mut self.repealed.iter().map(|repealed| repealed.at)))
            .or_else(|| newest(&mut self.members.iter().map(|member| member.declaration.span)))
    }

    /// For a file that is only rules on top of a game, the path of that game.
    pub fn parent(&self) -> Option<&str> {
        let own = self.file.filter(|_| !self.is_whole)?;
        let is_earlier = |file: &&FileId| {
            file.index() < self.first_files.first().copied().unwrap_or(usize::MAX) && **file != own
        };
        Some(
            &self
                .sources
                .get(*self.variants.iter().rfind(is_earlier)?)
                .name,
        )
    }

    pub fn players(&self) -> Option<&PlayersDecl> {
        self.members.iter().rev().find_map(|it| {
            if let DeclarationKind::Players(players) = &it.declaration.kind {
                Some(players)
            } else {
                None
            }
        })
    }

    pub fn has_range_of_players(&self) -> bool {
        matches!(self.players(), Some(PlayersDecl::Numbered { fewest, most, .. }) if fewest < most)
    }

    /// Refuses a variant's replacement that would wipe out that of another, which it knows nothing of.
    pub fn check_conflict(&self, what: &str, new: &Member, old: &Member) -> Result<(), Problem> {
        if !(new.scope.added && self.variants.contains(&new.scope.file) && old.declaration.replaces)
        {
            return Ok(());
        }
        if self
            .used_by(&self.sources.get(new.scope.file).name, |_| true)
            .contains(&self.sources.get(old.scope.file).name.as_str())
        {
            return Ok(());
        }
        Err(Problem::at(
            new.declaration.span,
            format!("two variants each replace `{what}`, so they cannot be played together"),
        )
        .also(old.declaration.span, "the other one")
        .hint("write a variant that uses one of them, and says what should happen"))
    }
}

pub fn link(game: &str, additions: &[Addition], shelf: &mut Shelf, files: &dyn Files) -> RuleSet {
    let mut set = RuleSet {
        laid: additions.into(),
        ..RuleSet::default()
    };
    let loaded = loader::load(game, additions, shelf, files, &mut set);
    if set.problems.is_empty() {
        merge::merge(loaded, &mut set);
    }
    set
}
