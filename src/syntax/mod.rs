//! Text to tree.

mod declarations;
mod expressions;
mod mistakes;
mod pairs;
mod size;
mod statements;
mod tree;

use pest::Parser;

use crate::model::{FileId, Problem, Span};
use pairs::TreeBuilder;
pub use size::is_unfinished;
pub use tree::{
    Annotation, Argument, Container, Declaration, DeclarationKind, DefDecl, EnumValue, Expression,
    ExpressionKind, ForClause, HookDecl, HookKind, Lifetime, MovementDecl, Name, Operator,
    OptionDecl, ParameterDecl, PieceDecl, PlayersDecl, ProcedureDecl, Role, RuleDecl, Statement,
    StatementKind, StoreDecl, TestDecl, TestStep, Verb,
};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/houserules.pest"]
struct Grammar;

/// Errors after this many are mostly echoes of the first.
const MOST_ERRORS: usize = 20;

/// Reads what it can of a file, and adds the rest to `problems`.
pub fn parse(file: FileId, text: &str, problems: &mut Vec<Problem>) -> Vec<Declaration> {
    let parsed = size::check(file, text).and_then(|()| {
        Grammar::parse(Rule::file, text).map_err(|error| mistakes::reword(&error, file, text, 0))
    });
    let pairs = match parsed {
        Ok(pairs) => pairs.flat_map(|file| file.into_inner()),
        Err(problem) => {
            problems.push(problem);
            return Vec::new();
        }
    };
    let mut declarations = Vec::new();
    let mut explained = 0;
    for pair in pairs {
        let start = pair.as_span().start();
        if start < explained || problems.len() >= MOST_ERRORS {
            continue;
        }
        match pair.as_rule() {
            Rule::declaration => match (TreeBuilder { file }).declaration(pair) {
                Ok(declaration) => declarations.push(declaration),
                Err(problem) => problems.push(problem),
            },
            Rule::unreadable => {
                let problem = match Grammar::parse(Rule::lone_declaration, &text[start..]) {
                    Err(error) => mistakes::reword(&error, file, text, start),
                    Ok(_) => Problem::at(Span::new(file, start, start), "this cannot be read"),
                };
                explained = problem
                    .marks
                    .first()
                    .map_or(0, |(span, _)| span.start as usize + 1);
                problems.push(problem);
            }
            _ => {}
        }
    }
    declarations
}

pub fn parse_expression(file: FileId, text: &str) -> Result<Expression, Problem> {
    size::check(file, text)?;
    let pairs = Grammar::parse(Rule::lone_expression, text)
        .map_err(|error| mistakes::reword(&error, file, text, 0))?;
    let reader = TreeBuilder { file };
    let whole = pairs.flat_map(|lone| lone.into_inner()).next();
    let whole = whole.ok_or_else(|| Problem::new("an expression is missing"))?;
    reader.expression(whole)
}

/// The words that a declaration can start with.
pub const DECLARATION_WORDS: [&str; 30] = [
    "game", "note", "use", "part", "needs", "repeal", "replace", "fixed", "players", "board",
    "piece", "enum", "extend", "cards", "zone", "var", "option", "def", "to", "action", "aside",
    "rule", "forbid", "waive", "advise", "instead", "after", "when", "show", "test",
];
