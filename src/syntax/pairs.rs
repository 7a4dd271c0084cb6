//! Taking pest's pairs apart.

use super::{Name, Rule};
use crate::model::{FileId, Problem, Span};

pub type GrammarPair<'a> = pest::iterators::Pair<'a, Rule>;
pub type SyntaxResult<T> = Result<T, Problem>;

#[derive(Clone, Copy)]
pub struct TreeBuilder {
    pub file: FileId,
}

/// The children of a pair, to be taken by rule. Keywords and punctuation are left behind.
pub struct PairChildren<'a> {
    pairs: Vec<GrammarPair<'a>>,
    span: Span,
}

impl<'a> PairChildren<'a> {
    pub fn take(&mut self, rule: Rule) -> Option<GrammarPair<'a>> {
        let at = self.pairs.iter().position(|pair| pair.as_rule() == rule)?;
        Some(self.pairs.remove(at))
    }

    pub fn need(&mut self, rule: Rule) -> SyntaxResult<GrammarPair<'a>> {
        self.take(rule).ok_or_else(|| self.incomplete())
    }

    pub fn has(&self, rule: Rule) -> bool {
        self.pairs.iter().any(|pair| pair.as_rule() == rule)
    }

    pub fn all(&mut self, rule: Rule) -> impl Iterator<Item = GrammarPair<'a>> {
        self.pairs
            .extract_if(.., move |pair| pair.as_rule() == rule)
    }

    pub fn rest(self) -> Vec<GrammarPair<'a>> {
        self.pairs
    }

    pub fn last(&mut self) -> SyntaxResult<GrammarPair<'a>> {
        self.pairs.pop().ok_or_else(|| self.incomplete())
    }

    pub fn incomplete(&self) -> Problem {
        Problem::at(self.span, "something is missing here")
    }
}

impl TreeBuilder {
    pub fn parts(self, pair: GrammarPair<'_>) -> PairChildren<'_> {
        PairChildren {
            span: self.span(&pair),
            pairs: pair.into_inner().collect(),
        }
    }

    pub fn span(self, pair: &GrammarPair) -> Span {
        let start = pair.as_span().start();
        Span::new(self.file, start, start + pair.as_str().trim_end().len())
    }

    /// The span of its first line, without an opening brace.
    pub fn first_line(self, pair: &GrammarPair) -> Span {
        let line = pair.as_str().lines().next().unwrap_or_default();
        let start = pair.as_span().start();
        Span::new(
            self.file,
            start,
            start + line.trim_end_matches([' ', '\t', '{']).len(),
        )
    }

    pub fn word(self, pair: GrammarPair) -> Name {
        Name {
            text: pair.as_str().trim_end().into(),
            span: self.span(&pair),
        }
    }

    pub fn name(self, parts: &mut PairChildren) -> SyntaxResult<Name> {
        Ok(self.word(parts.need(Rule::name)?))
    }

    pub fn names(self, parts: &mut PairChildren) -> Vec<Name> {
        let names = parts
            .take(Rule::names)
            .into_iter()
            .flat_map(GrammarPair::into_inner);
        let names = names.filter(|pair| pair.as_rule() == Rule::name);
        names.map(|pair| self.word(pair)).collect()
    }

    pub fn number(self, pair: GrammarPair) -> SyntaxResult<i32> {
        pair.as_str().parse().map_err(|_| {
            Problem::at(self.span(&pair), "this number is too large")
                .hint(format!("the largest is {}", i32::MAX))
        })
    }

    pub fn quoted(self, pair: GrammarPair) -> Name {
        let span = self.span(&pair);
        let inside = pair.into_inner().next();
        Name {
            text: unescape(inside.map_or("", |inside| inside.as_str())),
            span,
        }
    }

    /// Quoted lines that follow each other make one sentence.
    pub fn sentence(self, parts: &mut PairChildren) -> String {
        let lines = parts
            .take(Rule::sentence)
            .into_iter()
            .flat_map(GrammarPair::into_inner);
        lines
            .map(|line| self.quoted(line).text)
            .collect::<Vec<_>>()
            .join(" ")
    }
}

/// A backslash stands for the character after it.
pub fn unescape(text: &str) -> String {
    let mut characters = text.chars();
    std::iter::from_fn(|| match characters.next()? {
        '\\' => characters.next(),
        plain => Some(plain),
    })
    .collect()
}
