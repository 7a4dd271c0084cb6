//! Builds menus from pairs, reads their wordings, and tries parts of a text against the grammar.

use pest::Parser;

use super::mistakes::error_offset;
use super::pairs::{GrammarPair, PairChildren, SyntaxResult, TreeBuilder, unescape};
use super::{Grammar, MenuDecl, PhraseDecl, Rule, WordingPart, parse, size};
use crate::model::FileId;

/// What a stretch of code can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CodeForm {
    /// A value, with no comparison and no `and` or `or` outside brackets.
    Term,
    Expression,
    Statements,
    Declarations,
}

/// How a text compares with a form of code.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fit {
    Whole,
    /// The grammar can follow only this many of its bytes.
    UpTo(usize),
}

impl TreeBuilder<'_> {
    /// Builds a `menu`, or some `slips`.
    pub fn menu(self, children: &mut PairChildren) -> SyntaxResult<MenuDecl> {
        Ok(MenuDecl {
            name: self.name(children)?,
            label: self.quoted_texts(children)?.pop(),
            is_offered: children.has(Rule::k_menu),
            phrases: children.build_all(Rule::phrase, &|pair| self.phrase(pair))?,
        })
    }

    fn phrase(self, pair: GrammarPair) -> SyntaxResult<PhraseDecl> {
        let mut children = self.children(pair);
        let code = children.require_last()?;
        Ok(PhraseDecl {
            wordings: children.build_all(Rule::quoted, &|pair| Ok(self.span(&pair)))?,
            code: self.span(&code),
            has_braces: code.as_rule() != Rule::expression,
        })
    }
}

/// The parts of what stands between a phrase's quotes, unless its brackets are amiss.
pub fn parse_wording(text: &str) -> Option<Vec<WordingPart>> {
    let wording = Grammar::parse(Rule::wording, text).ok()?.next()?;
    let mut parts = Vec::new();
    for pair in wording.into_inner() {
        let rule = pair.as_rule();
        let words = unescape(pair.as_str());
        let inner = pair.into_inner().map(|inner| unescape(inner.as_str()));
        let inner: Vec<String> = inner.collect();
        parts.push(match rule {
            Rule::wording_words => WordingPart::Words(words),
            Rule::wording_blank => WordingPart::Blank {
                name: inner.first()?.clone(),
                menu: inner.last()?.clone(),
            },
            Rule::one_of | Rule::at_most_one => WordingPart::Choice {
                alternatives: inner,
                is_optional: rule == Rule::at_most_one,
            },
            _ => continue,
        });
    }
    Some(parts)
}

/// Tries a clean text against one form of code. It says nothing of names or types.
pub fn fit_of(form: CodeForm, text: &str) -> Fit {
    if size::check_limits(FileId::new(0), text).is_err() {
        return Fit::UpTo(0);
    }
    let rule = match form {
        CodeForm::Term => Rule::lone_term,
        CodeForm::Expression => Rule::lone_expression,
        CodeForm::Statements => Rule::lone_statements,
        CodeForm::Declarations => Rule::lone_members,
    };
    match Grammar::parse(rule, text) {
        Ok(_) if form == CodeForm::Statements && !are_statements(text) => Fit::UpTo(text.len()),
        Ok(_) => Fit::Whole,
        Err(error) => Fit::UpTo(error_offset(&error)),
    }
}

/// The grammar lets two statements stand with nothing between them, so as to say what is wrong.
fn are_statements(text: &str) -> bool {
    let mut problems = Vec::new();
    parse(
        FileId::new(0),
        &format!("to it {{\n{text}\n}}"),
        &mut problems,
    );
    problems.is_empty()
}
