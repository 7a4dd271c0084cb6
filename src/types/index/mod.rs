//! Says what each name in some files means, for editors.
//!
//! The checker stops at the first error in an expression, and a file that is being typed is full of
//! those. So once it has done what it can, `walk` goes through every name again, and has the checker
//! look each one up where it stands (`resolving`). `definitions` describes what is found, `words`
//! finds the names that stand in tests and menus, and `cursor` says what could be typed at a place.

mod cursor;
mod definitions;
mod resolving;
mod walk;
mod words;

use super::checker::Checker;
use super::{Meanings, Probe};
use crate::link::RuleSet;
use crate::model::{FileId, Span, Type, ids};
use crate::syntax;
use std::collections::{HashMap, HashSet};

/// A name that is put where the cursor is, to learn what could stand there.
pub const CURSOR_WORD: &str = "the_cursor_is_here";

ids! {
    /// One of the things in a `NameIndex`.
    DefinitionId,
}

/// Everything that has a name in a game, and where some of its files name those things.
#[derive(Default)]
pub struct NameIndex {
    pub definitions: Vec<Definition>,
    /// Each name that was found, those of declarations included. One in a hook on several procedures
    /// may mean a parameter of each, and so stand here several times.
    pub mentions: Vec<(Span, DefinitionId)>,
    /// What could stand in the place of [`CURSOR_WORD`], if that was found in some code.
    pub cursor: Option<Cursor>,
}

/// Something that has a name.
pub struct Definition {
    pub name: String,
    pub kind: DefinitionKind,
    /// Its name in its first declaration, and then in each replacement. The engine's have none.
    pub places: Vec<Span>,
    pub parameters: Vec<DefinitionParameter>,
    /// The type of its value, as it would be written.
    pub type_name: Option<String>,
    /// What players are told of a rule, an action or an option.
    pub sentence: String,
    /// The hooks on a procedure, oldest first.
    pub hooks: Vec<HookUse>,
    /// Whether it is a parameter whose type follows from its name alone.
    pub is_typed_by_name: bool,
    ty: Option<Type>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefinitionKind {
    Def,
    Variable,
    Zone,
    Option,
    Pack,
    Procedure,
    Action,
    Aside,
    Kind,
    Enumeration,
    EnumValue,
    Player,
    Rule,
    /// A parameter, a `let`, or the variable of a `for`.
    Local,
    /// One of the engine's values or functions.
    Builtin,
    /// One of the engine's own statements, such as `put`.
    Primitive,
    /// One of the engine's types.
    Type,
}

#[derive(Clone)]
pub struct DefinitionParameter {
    pub id: DefinitionId,
    /// Whether it follows from the other parameters, so that no call gives it.
    pub is_derived: bool,
    /// The value that it has unless a call gives one.
    pub default: Option<Span>,
}

/// A hook on a procedure.
#[derive(Clone)]
pub struct HookUse {
    /// The words that it starts with, such as `instead of`.
    pub keyword: &'static str,
    pub rule: Option<String>,
    pub span: Span,
}

pub struct Cursor {
    /// What could stand there, the nearest first.
    pub candidates: Vec<DefinitionId>,
    pub starts_statement: bool,
    pub follows_dot: bool,
}

impl NameIndex {
    pub fn get(&self, id: DefinitionId) -> &Definition {
        &self.definitions[id.index()]
    }
}

/// Builds the index. It lives as long as the checker that it asks.
struct Indexer<'a> {
    checker: Checker<'a>,
    /// Whether code could be checked at all. It cannot after a mistake in what is declared.
    is_typed: bool,
    meanings: Meanings,
    index: NameIndex,
    /// Each definition, by its name in its first declaration.
    by_place: HashMap<Span, DefinitionId>,
    builtins: HashMap<&'static str, DefinitionId>,
    procedure_parameters: HashSet<DefinitionId>,
    /// The locals that the code in hand sees, innermost last.
    locals: Vec<DefinitionId>,
}

/// Indexes the names in some files of a rule set, which may have errors. `probes` are those of its
/// tests.
pub fn index_names(set: &RuleSet, probes: &[Probe], files: &[FileId]) -> NameIndex {
    let mut checker = Checker::new(set);
    checker.meanings = Some(Meanings::default());
    checker.declare_all(None);
    let is_typed = !checker.has_failed();
    if is_typed {
        checker.check_definitions(probes);
    }

    let mut indexer = Indexer {
        meanings: checker.meanings.take().unwrap_or_default(),
        checker,
        is_typed,
        index: NameIndex::default(),
        by_place: HashMap::new(),
        builtins: HashMap::new(),
        procedure_parameters: HashSet::new(),
        locals: Vec::new(),
    };
    indexer.define_everything();
    for &file in files {
        for declaration in syntax::parse(file, &set.sources.get(file).text, &mut Vec::new()) {
            indexer.walk_top_level(&declaration, file);
        }
    }
    indexer.index
}
