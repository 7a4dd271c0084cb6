//! The result of linking: the declarations in force, and what is known of their files.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::shelf::Shelved;
use super::{Origin, Readers};
use crate::model::{FileId, Problem, RuleId, RuleInfo, Seat, Sources, Span, printable};
use crate::syntax::{Declaration, DeclarationKind, PlayersDecl, TestDecl};

/// Something laid on top of a game.
#[derive(Clone, Debug, PartialEq)]
pub enum Addition {
    /// A file, as named on the command line or in the file `from`.
    File { name: String, from: Option<String> },
    /// The text of declarations that were typed in play, with the seat that was asked for them.
    Typed(String, Option<Seat>),
}

impl Addition {
    /// Who knows of it, in a game that hides added rules.
    pub fn readers(&self) -> Readers {
        match self {
            Addition::File { .. } => Readers::HOST,
            Addition::Typed(_, Some(author)) => Readers::of(*author),
            Addition::Typed(_, None) => Readers::EVERYONE,
        }
    }
}

/// Where a declaration stands, which decides the names that it sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scope {
    pub file: FileId,
    /// The rule that the declaration is inside, if any.
    pub rule: Option<RuleId>,
    /// Whether the file is one of the bundled files in std/.
    pub std: bool,
    /// Whether the declaration came on top of the game: by `--with`, or in play.
    pub added: bool,
}

/// A declaration that is in force, with where it stands.
#[derive(Clone, Debug)]
pub struct Member {
    pub declaration: Declaration,
    pub scope: Scope,
}

/// A rule that was repealed or replaced, kept to explain why its names are gone.
#[derive(Clone, Debug)]
pub struct Repealed {
    pub rule: String,
    /// The names that the rule declared.
    pub names: Vec<String>,
    /// The rule's name in the `repeal` or `replace` that removed it.
    pub span: Span,
}

/// A paragraph of the rulebook.
#[derive(Clone, Debug)]
pub struct RulebookNote {
    pub text: String,
    /// The first line of its declaration.
    pub span: Span,
}

/// A sentence that a `reword` has changed.
#[derive(Clone, Debug)]
pub struct Reworded {
    /// The first line of the declaration that has the sentence.
    pub target: Span,
    /// The first line of the `reword`.
    pub by: Span,
    /// The sentence as it was before.
    pub before: String,
}

/// One `use` or `part of`, by the paths of the two files.
#[derive(Clone, Debug)]
pub(super) struct FileUse {
    pub user: String,
    pub used: String,
}

/// A game with all that is laid on it, as one list of declarations.
#[derive(Clone, Debug, Default)]
pub struct RuleSet {
    pub sources: Sources,
    pub title: String,
    pub summary: String,
    pub notes: Vec<RulebookNote>,
    /// The declarations in force, oldest first. Each rule has given way to its members.
    pub members: Vec<Member>,
    /// The rules in force, oldest first. A `RuleId` is an index into this list.
    pub rules: Vec<RuleInfo>,
    pub repealed: Vec<Repealed>,
    pub reworded: Vec<Reworded>,
    /// Each rule in force that has no body but has replaced one that had, as the spans of the new
    /// name and of the old.
    pub emptied: Vec<(Span, Span)>,
    /// The text of declarations that, laid on the game, give what was added and is still in force.
    pub addition_texts: Vec<String>,
    /// What was laid on the game, in order.
    pub laid: Vec<Addition>,
    /// The game's own file.
    pub file: Option<FileId>,
    /// Whether the game's own file is a game or a part of one, and not just a rule on top.
    pub is_whole: bool,
    /// The tests of the game's own file.
    pub tests: Vec<TestDecl>,
    pub problems: Vec<Problem>,
    /// Whether the game has `hide added_rules`.
    pub hides_additions: bool,
    /// Who knows of each file that an addition has brought.
    pub(super) readers: HashMap<FileId, Readers>,

    pub(super) uses: Vec<FileUse>,
    pub(super) bundled_files: HashSet<FileId>,
    /// The files of std that have a member in force.
    pub(super) std_files: HashSet<FileId>,
    /// The files that declare a `game`, oldest first.
    pub(super) game_files: Vec<FileId>,
    /// The files that are `part of` a game.
    pub(super) part_files: Vec<FileId>,
    /// For each addition in `laid`, the index of the first file that it brought.
    pub(super) first_file_indices: Vec<usize>,
}

impl RuleSet {
    /// Puts a declaration in force, as the newest.
    pub(super) fn add_member(&mut self, declaration: Declaration, scope: Scope) {
        if scope.std {
            self.std_files.insert(scope.file);
        }
        self.members.push(Member { declaration, scope });
    }

    /// Whether a file comes with the program, and not from the user.
    pub fn is_bundled(&self, file: FileId) -> bool {
        self.bundled_files.contains(&file)
    }

    /// Whether a file's text is that of one on some shelf.
    pub fn is_read_from(&self, file: FileId, shelved: &Shelved) -> bool {
        let source = self.sources.get(file);
        self.is_bundled(file) == shelved.bundled
            && source.text == shelved.text
            && source.name == printable(&shelved.path)
    }

    /// Whether a file is `part of` a game.
    pub fn is_part(&self, file: FileId) -> bool {
        self.part_files.contains(&file)
    }

    /// Whether a file has a `game` line.
    pub fn is_game(&self, file: FileId) -> bool {
        self.game_files.contains(&file)
    }

    /// Whether a file is one of std, with a member in force.
    pub fn is_std(&self, file: FileId) -> bool {
        self.std_files.contains(&file)
    }

    /// Where a name comes from that is declared in that file.
    pub fn origin(&self, file: FileId, name: &str) -> Origin {
        if self.is_bundled(file) {
            Origin::of_bundled(self.path(file), name)
        } else {
            Origin::User
        }
    }

    /// A file, all that it uses, and std. A part of a game stands for that whole game.
    pub fn foundations(&self, file: FileId) -> Vec<FileId> {
        let root = self.game_with_part(file).unwrap_or(file);
        let used = self.paths_used_by(root);
        self.sources
            .files()
            .filter(|&other| used.contains(&self.path(other)) || self.is_std(other))
            .collect()
    }

    /// If a file is `part of` a game, the oldest game that uses it.
    fn game_with_part(&self, part: FileId) -> Option<FileId> {
        if !self.part_files.contains(&part) {
            return None;
        }
        let mut games = self.game_files.iter().copied();
        games.find(|&game| self.depends_on(game, part))
    }

    /// How many games a file is laid on. It is 0 for all that the oldest game is made of, 1 for what
    /// its variant brings, and so on. House rules come after every variant.
    pub fn layer_of(&self, file: FileId) -> usize {
        let is_core = self.is_std(file) && self.uses.iter().all(|it| it.used != self.path(file));
        if is_core {
            return 0;
        }
        let mut games = self.game_files.iter();
        let oldest_user = games.position(|&game| self.depends_on(game, file));
        oldest_user.unwrap_or(self.game_files.len())
    }

    /// Every file that has a declaration in force, by the age of its newest.
    pub fn files_by_age(&self) -> Vec<FileId> {
        let mut files = Vec::new();
        for member in self.members.iter().rev() {
            if !files.contains(&member.scope.file) {
                files.insert(0, member.scope.file);
            }
        }
        files
    }

    /// The game's file and its parts, without std and the games that it builds on.
    pub fn own_files(&self) -> Vec<FileId> {
        let Some(own_file) = self.file else {
            return Vec::new();
        };
        let is_game = |path: &str| self.game_files.iter().any(|&game| self.path(game) == path);
        let own_paths = self.paths_reached(own_file, &|path| !is_game(path));
        self.sources
            .files()
            .filter(|&file| own_paths.contains(&self.path(file)) && !self.is_std(file))
            .collect()
    }

    /// The files that a range of the additions in `laid` brought, but for std.
    pub fn files_laid(&self, additions: Range<usize>) -> Vec<FileId> {
        let start = self.first_file_index(additions.start);
        let end = self.first_file_index(additions.end);
        self.sources
            .files()
            .filter(|&file| (start..end).contains(&file.index()) && !self.is_std(file))
            .collect()
    }

    /// The files that the additions from that index on brought, but for std.
    pub fn files_laid_from(&self, first_addition: usize) -> Vec<FileId> {
        self.files_laid(first_addition..usize::MAX)
    }

    /// The files that the newest addition brought, but for std.
    pub fn newest_files(&self) -> Vec<FileId> {
        self.files_laid_from(self.laid.len().saturating_sub(1))
    }

    /// Whether an addition has brought a file that was not loaded already.
    pub fn brings_a_file(&self, addition: usize) -> bool {
        let file_count = self.sources.files().count();
        self.first_file_index(addition) < self.first_file_index(addition + 1).min(file_count)
    }

    /// The index of the first file that an addition brought. An addition beyond the last starts
    /// after every file.
    fn first_file_index(&self, addition: usize) -> usize {
        let index = self.first_file_indices.get(addition);
        index.copied().unwrap_or(usize::MAX)
    }

    /// The place that best stands for some files: their newest rule, or else their newest repeal,
    /// or else their newest declaration.
    pub fn headline(&self, files: &[FileId]) -> Option<Span> {
        let is_in_files = |span: &Span| files.contains(&span.file);
        let mut rules = self.rules.iter().map(|rule| rule.span);
        let mut repeals = self.repealed.iter().map(|repealed| repealed.span);
        let mut declarations = self.members.iter().map(|member| member.declaration.span);
        rules
            .rfind(is_in_files)
            .or_else(|| repeals.rfind(is_in_files))
            .or_else(|| declarations.rfind(is_in_files))
    }

    /// If the game's own file is only rules on top of another game, the path of that game.
    pub fn parent(&self) -> Option<&str> {
        if self.is_whole {
            return None;
        }
        let own_file = self.file?;
        let first_added = self.first_file_index(0);
        let mut games = self.game_files.iter().copied();
        let parent = games.rfind(|&game| game.index() < first_added && game != own_file)?;
        Some(self.path(parent))
    }

    /// The path of the newest game that the game's own file is built on, if it is built on any.
    pub fn built_on(&self) -> Option<&str> {
        let own_file = self.file?;
        let whole = self.game_with_part(own_file).unwrap_or(own_file);
        let mut games = self.game_files.iter().copied();
        let parent = games.rfind(|&game| game != whole && self.depends_on(whole, game))?;
        Some(self.path(parent))
    }

    /// Where the sentence of the declaration at `span` was last written: there, or in a `reword`.
    pub fn worded_at(&self, span: Span) -> Span {
        let rewording = self.reworded.iter().rfind(|it| it.target.contains(span));
        rewording.map_or(span, |it| it.by)
    }

    /// The newest `players` declaration, which is the one that holds.
    pub fn players(&self) -> Option<&PlayersDecl> {
        for member in self.members.iter().rev() {
            if let DeclarationKind::Players(players) = &member.declaration.kind {
                return Some(players);
            }
        }
        None
    }

    /// Whether the number of players can be chosen.
    pub fn has_range_of_players(&self) -> bool {
        let Some(PlayersDecl::Numbered { counts, .. }) = self.players() else {
            return false;
        };
        !matches!(counts[..], [(fewest, most)] if fewest >= most)
    }

    /// Refuses an added variant's replacement of `what` if it would wipe out the replacement of
    /// another variant, which it knows nothing of.
    pub fn check_conflict(&self, what: &str, new: &Member, old: &Member) -> Result<(), Problem> {
        let is_added_variant = new.scope.added && self.game_files.contains(&new.scope.file);
        let wipes_out_replacement = is_added_variant && old.declaration.replaces;
        if !wipes_out_replacement || self.depends_on(new.scope.file, old.scope.file) {
            return Ok(());
        }
        let message =
            format!("two variants each replace `{what}`, so they cannot be played together");
        Err(Problem::at(new.declaration.span, message)
            .also(old.declaration.span, "the other one")
            .hint("write a variant that uses one of them, and says what should happen"))
    }

    /// The path of a file, as messages show it.
    pub(super) fn path(&self, file: FileId) -> &str {
        &self.sources.get(file).name
    }

    /// Whether one file is another or uses it, however indirectly.
    pub fn depends_on(&self, user: FileId, used: FileId) -> bool {
        self.paths_used_by(user).contains(&self.path(used))
    }

    /// The paths of a file and of all those that it uses, however indirectly.
    pub(super) fn paths_used_by(&self, file: FileId) -> Vec<&str> {
        self.paths_reached(file, &|_| true)
    }

    /// Searches breadth first from a file along its uses, entering only the paths that are allowed.
    fn paths_reached(&self, start: FileId, can_enter: &dyn Fn(&str) -> bool) -> Vec<&str> {
        let mut reached = vec![self.path(start)];
        let mut next = 0;
        while let Some(&path) = reached.get(next) {
            for FileUse { user, used } in &self.uses {
                if user == path && can_enter(used) && !reached.contains(&used.as_str()) {
                    reached.push(used);
                }
            }
            next += 1;
        }
        reached
    }
}
