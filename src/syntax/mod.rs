//! Turns the text of a rule file into a syntax tree.
//!
//! `size` first checks that the text is safe to recurse into. pest then matches it against
//! grammar/houserules.pest, and a `TreeBuilder` turns pest's pairs into the types of `tree`.
//! Where the text does not match, `mistakes` says why in the author's words.

mod declarations;
mod expressions;
mod mistakes;
mod operators;
mod pairs;
mod signatures;
mod size;
mod statements;
mod test_blocks;
mod tree;

use pest::Parser;
use pest::iterators::Pairs;

use crate::model::{CleanText, FileId, Problem, Span};
use pairs::{SyntaxResult, TreeBuilder, unreadable};
pub use size::is_unfinished;
pub use tree::{
    Annotation, Argument, Container, Declaration, DeclarationKind, DefDecl, EnumValue, Expression,
    ExpressionKind, ForClause, HookDecl, HookKind, Lifetime, MovementDecl, Name, Operator,
    OptionDecl, ParameterDecl, PieceDecl, PlayersDecl, ProcedureDecl, Role, RuleDecl, Statement,
    StatementKind, StoreDecl, TestDecl, TestRefusal, TestSetting, TestSettingKind, TestStep, Verb,
};

/// The parser that pest generates. It comes with `Rule`, an enum of the grammar's rules.
#[derive(pest_derive::Parser)]
#[grammar = "../grammar/houserules.pest"]
struct Grammar;

/// Errors after this many are mostly echoes of the first.
const MOST_ERRORS: usize = 20;

/// The words that a declaration can start with.
pub const DECLARATION_WORDS: [&str; 30] = [
    "game", "note", "use", "part", "needs", "repeal", "replace", "fixed", "players", "board",
    "piece", "enum", "extend", "cards", "zone", "var", "option", "def", "to", "action", "aside",
    "rule", "forbid", "waive", "advise", "instead", "after", "when", "show", "test",
];

/// Gives the declarations of a file that can be read, and adds a problem for each that cannot.
pub fn parse(file: FileId, text: &str, problems: &mut Vec<Problem>) -> Vec<Declaration> {
    let cleaned = &CleanText::new(text);
    let text = cleaned.as_str();
    let builder = TreeBuilder {
        file,
        cleaned,
        base: 0,
    };
    let pairs = match match_grammar(Rule::file, file, text) {
        Ok(pairs) => pairs,
        Err(problem) => {
            problems.push(builder.in_original(problem));
            return Vec::new();
        }
    };

    let mut declarations = Vec::new();
    // The grammar resumes at the next line that starts with a word, which may still be inside the
    // faulty declaration. Whatever starts before this offset has been reported already.
    let mut reported_until = 0;
    for pair in pairs.flat_map(|whole_file| whole_file.into_inner()) {
        let start = pair.as_span().start();
        if start < reported_until || problems.len() >= MOST_ERRORS {
            continue;
        }
        if pair.as_rule() == Rule::declaration {
            match builder.declaration(pair) {
                Ok(declaration) => declarations.push(declaration),
                Err(problem) => problems.push(problem),
            }
        } else if pair.as_rule() == Rule::unreadable {
            let problem = explain_unreadable(file, text, start);
            if let Some((fault, _)) = problem.marks.first() {
                reported_until = fault.start as usize + 1;
            }
            problems.push(builder.in_original(problem));
        }
    }
    declarations
}

/// Parses a text that is one expression and nothing more, such as that of `:eval`.
pub fn parse_expression(file: FileId, text: &str) -> Result<Expression, Problem> {
    let cleaned = &CleanText::new(text);
    let builder = TreeBuilder {
        file,
        cleaned,
        base: 0,
    };
    let pairs = match_grammar(Rule::lone_expression, file, cleaned.as_str())
        .map_err(|problem| builder.in_original(problem))?;
    let mut children = pairs.flat_map(|whole_text| whole_text.into_inner());
    let Some(expression) = children.next() else {
        return Err(Problem::new("an expression is missing"));
    };
    builder.expression(expression)
}

/// Matches a whole text against one rule of the grammar, if the text is within the limits.
fn match_grammar(rule: Rule, file: FileId, text: &str) -> SyntaxResult<Pairs<'_, Rule>> {
    size::check_limits(file, text)?;
    Grammar::parse(rule, text).map_err(|error| mistakes::reword(&error, file, text, 0))
}

/// Says what is wrong with the declaration at `start`. The grammar skipped it without an error,
/// so it is parsed again by itself to get one.
fn explain_unreadable(file: FileId, text: &str, start: usize) -> Problem {
    match Grammar::parse(Rule::lone_declaration, &text[start..]) {
        Err(error) => mistakes::reword(&error, file, text, start),
        Ok(_) => unreadable(Span::new(file, start, start)),
    }
}
