//! Turns the text of a rule file into a syntax tree.
//!
//! `size` first checks that the text is safe to recurse into. pest then matches it against
//! grammar/houserules.pest, and a `TreeBuilder` turns pest's pairs into the types of `tree`.
//! If any of that fails, `recovery` reads the file again an item at a time, and `mistakes` says
//! what is wrong in the author's words.

mod boards;
mod declarations;
mod expressions;
mod formatting;
mod looks;
mod menus;
mod mistakes;
mod operators;
mod pairs;
mod recovery;
mod signatures;
mod size;
mod statements;
mod test_blocks;
mod tree;
mod trivia;

use std::ops::Range;

use pest::Parser;

use crate::model::{CleanText, FileId, Problem};
pub use formatting::formatted;
pub use menus::{CodeForm, Fit, fit_of, parse_wording};
use mistakes::ParseStart;
use pairs::{GrammarPair, SyntaxResult, TreeBuilder};
pub use size::BracketCounter;
pub use tree::{
    Annotation, Argument, BoardClause, BoardClauseKind, BoardDecl, Comment, Container, Declaration,
    DeclarationKind, DefDecl, DrawnSymbol, EnumValue, ExpectedMoves, Expression, ExpressionKind,
    ForClause, HideDecl, HookDecl, HookKind, Lifetime, MenuDecl, MovementDecl, Name, Operator,
    OptionDecl, ParameterDecl, PhraseDecl, PieceDecl, PlayersDecl, ProcedureDecl, RewordDecl, Role,
    RuleDecl, ShowDecl, Statement, StatementKind, StoreDecl, SyntaxTree, TestDecl, TestRefusal,
    TestSetting, TestSettingKind, TestStep, Verb, WordingPart,
};

/// The parser that pest generates. It comes with `Rule`, an enum of the grammar's rules.
#[derive(pest_derive::Parser)]
#[grammar = "../grammar/houserules.pest"]
struct Grammar;

/// The words that a declaration can start with.
pub const DECLARATION_WORDS: [&str; 34] = [
    "game", "note", "use", "part", "needs", "repeal", "replace", "fixed", "players", "board",
    "piece", "enum", "extend", "cards", "zone", "var", "option", "def", "to", "action", "aside",
    "rule", "forbid", "waive", "advise", "instead", "after", "when", "show", "spell", "test",
    "region", "hide", "reword",
];

/// Gives the declarations of a file, and adds a problem for each mistake in its syntax. The spans
/// index `text`, which is as it was saved or typed.
pub fn parse(file: FileId, text: &str, problems: &mut Vec<Problem>) -> Vec<Declaration> {
    let cleaned = CleanText::new(text);
    read_file(TreeBuilder::new(file, &cleaned), problems, None)
}

/// Parses a file as [`parse`] does, and also finds what loading has no use for: the comments and
/// the blank lines.
pub fn parse_tree(file: FileId, text: &str) -> SyntaxTree {
    let cleaned = CleanText::new(text);
    let builder = TreeBuilder::new(file, &cleaned);
    let mut problems = Vec::new();
    let mut quoted = Vec::new();
    let declarations = read_file(builder, &mut problems, Some(&mut quoted));
    SyntaxTree {
        declarations,
        comments: builder.comments(quoted),
        blank_lines: builder.blank_lines(),
        problems,
    }
}

/// Parses a text that is one expression and nothing more, such as that of `:eval`.
pub fn parse_expression(file: FileId, text: &str) -> Result<Expression, Problem> {
    let cleaned = CleanText::new(text);
    let builder = TreeBuilder::new(file, &cleaned);
    builder.inner_expression(match_whole(Rule::lone_expression, builder)?)
}

/// Reads a file's declarations, and gives what stands between quotes to whoever asks for it.
fn read_file(
    builder: TreeBuilder,
    problems: &mut Vec<Problem>,
    mut quoted: Option<&mut Vec<Range<usize>>>,
) -> Vec<Declaration> {
    let first_problem = match read_sound_file(builder, quoted.as_deref_mut()) {
        Ok(declarations) => return declarations,
        Err(problem) => problem,
    };
    let mut recovered = recovery::recover(builder);
    // Only the whole file may be at fault, as when the moves of its tests leave too many brackets
    // open between them.
    if recovered.problems.is_empty() {
        problems.push(first_problem);
    }
    problems.append(&mut recovered.problems);
    if let Some(quoted) = quoted {
        *quoted = recovered.quoted;
    }
    recovered.declarations
}

/// Reads a file in one match of the grammar, as far as its first problem.
fn read_sound_file(
    builder: TreeBuilder,
    quoted: Option<&mut Vec<Range<usize>>>,
) -> SyntaxResult<Vec<Declaration>> {
    let whole_file = match_whole(Rule::file, builder)?;
    if let Some(quoted) = quoted {
        builder.note_quoted(&whole_file, quoted);
    }
    let mut children = builder.children(whole_file);
    children.build_all(Rule::declaration, &|pair| builder.declaration(pair))
}

/// Matches a whole text against one rule of the grammar, if the text is within the limits.
fn match_whole(rule: Rule, builder: TreeBuilder<'_>) -> SyntaxResult<GrammarPair<'_>> {
    let text = builder.cleaned.as_str();
    size::check_limits(builder.file, text).map_err(|problem| builder.in_original(problem))?;
    match Grammar::parse(rule, text) {
        Ok(mut pairs) => pairs
            .next()
            .ok_or_else(|| Problem::new("this cannot be read")),
        Err(error) => {
            let start = ParseStart {
                rule,
                offset: 0,
                brace: None,
            };
            let problem = mistakes::reword(&error, builder.file, text, start);
            Err(builder.in_original(problem))
        }
    }
}
