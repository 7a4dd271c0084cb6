//! Lists what a file declares, from its text alone.

use std::ops::Range;

use super::analysis::deeply;
use super::comments::comment_above;
use crate::model::{FileId, Span, on_one_line, printable};
use crate::syntax::{self, Declaration, DeclarationKind, Name, PlayersDecl, Role};
use crate::types::DefinitionKind;

/// What sort of thing a word stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    /// A def, or one of the engine's functions.
    Function,
    /// A `to`, or one of the engine's statements.
    Procedure,
    /// An action or an aside.
    Action,
    /// A variable or a zone.
    Variable,
    /// A parameter, a `let`, or the variable of a `for`.
    Local,
    /// An option, a pack, a seat or a direction.
    Constant,
    /// A kind of piece.
    Piece,
    /// An enumeration, or one of the engine's types.
    Type,
    /// A value of an enumeration.
    EnumValue,
    /// A rule.
    Rule,
    /// A hook, a `when`, or a line of movement that a rule adds.
    Hook,
    /// A test.
    Test,
    /// A rule file.
    File,
    /// One of the language's own words.
    Keyword,
}

impl NameKind {
    pub(super) fn of(kind: DefinitionKind) -> NameKind {
        match kind {
            DefinitionKind::Def | DefinitionKind::Builtin => NameKind::Function,
            DefinitionKind::Procedure | DefinitionKind::Primitive => NameKind::Procedure,
            DefinitionKind::Action | DefinitionKind::Aside => NameKind::Action,
            DefinitionKind::Variable | DefinitionKind::Zone => NameKind::Variable,
            DefinitionKind::Local => NameKind::Local,
            DefinitionKind::Option | DefinitionKind::Pack | DefinitionKind::Player => {
                NameKind::Constant
            }
            DefinitionKind::Kind => NameKind::Piece,
            DefinitionKind::Enumeration | DefinitionKind::Type => NameKind::Type,
            DefinitionKind::EnumValue => NameKind::EnumValue,
            DefinitionKind::Rule => NameKind::Rule,
        }
    }
}

/// Something that a file declares.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FileSymbol {
    /// Its name, a test's title, or a hook's first words.
    pub name: String,
    /// What it is.
    pub kind: NameKind,
    /// How it is declared, as far as its parameters, as in `def reach(piece)`.
    pub heading: String,
    /// What players are told of it.
    pub sentence: String,
    /// The comment just above it, without its slashes.
    pub comment: String,
    /// All of it.
    pub range: Range<usize>,
    /// Its name, or its first line.
    pub name_range: Range<usize>,
    /// The members of a rule, or the values of an enumeration.
    pub members: Vec<FileSymbol>,
}

/// What a text declares, in order. It may be half typed.
pub fn symbols(text: &str) -> Vec<FileSymbol> {
    let declarations = deeply(|| syntax::parse(FileId::new(0), text, &mut Vec::new()));
    symbols_of(&declarations.unwrap_or_default(), text)
}

fn symbols_of(declarations: &[Declaration], text: &str) -> Vec<FileSymbol> {
    let mut symbols = Vec::new();
    for declaration in declarations {
        if let DeclarationKind::Players(PlayersDecl::Named(seats)) = &declaration.kind {
            symbols.extend(
                seats
                    .iter()
                    .map(|(seat, _)| plain_symbol(seat, NameKind::Constant)),
            );
        }
        symbols.extend(symbol_of(declaration, text));
    }
    symbols
}

fn symbol_of(declaration: &Declaration, text: &str) -> Option<FileSymbol> {
    let (kind, sentence) = kind_and_sentence(&declaration.kind)?;
    let whole = declaration.span.to(declaration.whole);
    let name_span = declaration
        .kind
        .name()
        .map_or(declaration.span, |name| name.span);
    let first_words = text[name_span.range()]
        .split(['{', '\n'])
        .next()
        .unwrap_or_default();
    let name = match &declaration.kind {
        DeclarationKind::Test(test) if !test.title.trim().is_empty() => &test.title,
        _ => first_words.trim(),
    };

    let mut members = symbols_of(declaration.members(), text);
    if let DeclarationKind::Enum { values, .. } = &declaration.kind {
        members.extend(
            values
                .iter()
                .map(|value| plain_symbol(&value.name, NameKind::EnumValue)),
        );
    }
    Some(FileSymbol {
        name: printable(name),
        kind,
        heading: printable(&on_one_line(
            &text[whole.start as usize..heading_end(declaration, name_span, text)],
        )),
        sentence: sentence.into(),
        comment: comment_above(text, whole.start as usize),
        range: whole.start as usize..whole.end.max(name_span.end) as usize,
        name_range: name_span.range(),
        members,
    })
}

/// Where the brackets after a name end, or else the name.
fn heading_end(declaration: &Declaration, name: Span, text: &str) -> usize {
    let Some(last) = declaration.parameters().last() else {
        return name.end as usize;
    };
    let ends = last.expressions().map(|expression| expression.span.end);
    let last_end = ends.max().unwrap_or(last.name.span.end) as usize;
    text[last_end..]
        .find(')')
        .map_or(last_end, |close| last_end + close + 1)
}

fn kind_and_sentence(declaration: &DeclarationKind) -> Option<(NameKind, &str)> {
    Some(match declaration {
        DeclarationKind::Def(_) => (NameKind::Function, ""),
        DeclarationKind::Procedure(procedure) if procedure.role == Role::Procedure => {
            (NameKind::Procedure, &procedure.sentence)
        }
        DeclarationKind::Procedure(action) => (NameKind::Action, &action.sentence),
        DeclarationKind::Var(_) | DeclarationKind::Zone(..) => (NameKind::Variable, ""),
        DeclarationKind::Option(option) => (NameKind::Constant, &option.sentence),
        DeclarationKind::Cards { .. } => (NameKind::Constant, ""),
        DeclarationKind::Piece(_) => (NameKind::Piece, ""),
        DeclarationKind::Enum { .. } => (NameKind::Type, ""),
        DeclarationKind::Rule(rule) => (NameKind::Rule, &rule.sentence),
        DeclarationKind::Hook(_)
        | DeclarationKind::When { .. }
        | DeclarationKind::Movement(..)
        | DeclarationKind::Extend { .. } => (NameKind::Hook, ""),
        DeclarationKind::Test(_) => (NameKind::Test, ""),
        _ => return None,
    })
}

fn plain_symbol(name: &Name, kind: NameKind) -> FileSymbol {
    FileSymbol {
        name: name.text.clone(),
        kind,
        heading: name.text.clone(),
        sentence: String::new(),
        comment: String::new(),
        range: name.span.range(),
        name_range: name.span.range(),
        members: Vec::new(),
    }
}
