//! Takes pest's pairs apart, and reads the smallest of them: names, numbers and quoted texts.
//!
//! A pair is one match of a grammar rule, with the matches inside it as its children. The children
//! of `use chess` are a `k_use` and a `path`.

use std::mem;
use std::ops::Range;

use pest::iterators::Pair;

use super::{Name, Rule};
use crate::model::{CleanText, FileId, Problem, Span};

/// One match of a rule of our grammar.
pub type GrammarPair<'a> = Pair<'a, Rule>;

/// A part of the tree, or the first problem that was met in building it.
pub type SyntaxResult<T> = Result<T, Problem>;

/// Builds the syntax tree of one file from its pairs.
///
/// A method that is given a pair reads that pair. One that is given `PairChildren` takes what it
/// needs from among them, and leaves the rest.
#[derive(Clone, Copy)]
pub struct TreeBuilder<'a> {
    pub file: FileId,
    /// The text that pest is given. Every span is converted from its offsets to the original's.
    pub cleaned: &'a CleanText,
    /// The offset in the clean text at which pest began, and from which its pairs count.
    pub base: usize,
}

/// The children of a pair, to be taken by rule. Keywords and punctuation are left behind.
pub struct PairChildren<'a> {
    pairs: Vec<GrammarPair<'a>>,
    parent_span: Span,
}

impl<'a> PairChildren<'a> {
    /// Whether a child of that rule is left.
    pub fn has(&self, rule: Rule) -> bool {
        self.pairs.iter().any(|pair| pair.as_rule() == rule)
    }

    /// Takes the first child of that rule, if there is one.
    pub fn take(&mut self, rule: Rule) -> Option<GrammarPair<'a>> {
        let index = self.pairs.iter().position(|pair| pair.as_rule() == rule)?;
        Some(self.pairs.remove(index))
    }

    /// Takes the first child of a rule that the grammar promises.
    pub fn require(&mut self, rule: Rule) -> SyntaxResult<GrammarPair<'a>> {
        self.take(rule).ok_or_else(|| self.missing_child())
    }

    /// Takes the last child, whatever its rule.
    pub fn require_last(&mut self) -> SyntaxResult<GrammarPair<'a>> {
        self.pairs.pop().ok_or_else(|| self.missing_child())
    }

    /// Takes every child of that rule, in order.
    pub fn take_all(&mut self, rule: Rule) -> Vec<GrammarPair<'a>> {
        self.pairs
            .extract_if(.., |pair| pair.as_rule() == rule)
            .collect()
    }

    /// Takes every child of that rule and builds each in order, as far as the first problem.
    pub fn build_all<T>(
        &mut self,
        rule: Rule,
        build: &dyn Fn(GrammarPair<'a>) -> SyntaxResult<T>,
    ) -> SyntaxResult<Vec<T>> {
        let mut built = Vec::new();
        for pair in self.take_all(rule) {
            built.push(build(pair)?);
        }
        Ok(built)
    }

    /// Takes every child that is left.
    pub fn take_remaining(&mut self) -> Vec<GrammarPair<'a>> {
        mem::take(&mut self.pairs)
    }

    /// The problem to report if the grammar does not give a child that the builder counts on.
    fn missing_child(&self) -> Problem {
        Problem::at(self.parent_span, "something is missing here")
    }
}

impl TreeBuilder<'_> {
    /// The builder for pairs that were matched from the start of a text.
    pub fn new(file: FileId, cleaned: &CleanText) -> TreeBuilder<'_> {
        TreeBuilder {
            file,
            cleaned,
            base: 0,
        }
    }

    /// Opens a pair, so that its children can be taken.
    pub fn children<'p>(self, pair: GrammarPair<'p>) -> PairChildren<'p> {
        PairChildren {
            parent_span: self.span(&pair),
            pairs: pair.into_inner().collect(),
        }
    }

    /// The span of a pair, without the spaces that pest may have matched after it.
    pub fn span(self, pair: &GrammarPair) -> Span {
        self.leading_span(pair, pair.as_str().trim_end().len())
    }

    /// The span of a pair's first line, without an opening brace.
    pub fn first_line_span(self, pair: &GrammarPair) -> Span {
        self.leading_span(pair, heading_length(pair.as_str()))
    }

    fn leading_span(self, pair: &GrammarPair, length: usize) -> Span {
        let start = self.base + pair.as_span().start();
        self.original_span(start..start + length)
    }

    /// The span in the original text of a stretch of the clean text.
    pub fn original_span(self, range: Range<usize>) -> Span {
        let start = self.cleaned.original_offset(range.start);
        let end = self.cleaned.original_offset(range.end);
        Span::new(self.file, start, end)
    }

    /// Moves the places of a problem that was found in the clean text to the original text.
    pub fn in_original(self, mut problem: Problem) -> Problem {
        for (span, _) in &mut problem.marks {
            *span = self.original_span(span.start as usize..span.end as usize);
        }
        problem
    }

    /// The text of a pair just as it is written.
    pub fn verbatim(self, pair: GrammarPair) -> Name {
        Name {
            text: pair.as_str().trim_end().into(),
            span: self.span(&pair),
        }
    }

    /// Takes the next name.
    pub fn name(self, children: &mut PairChildren) -> SyntaxResult<Name> {
        Ok(self.verbatim(children.require(Rule::name)?))
    }

    /// Takes a list of names with commas between them. A list that is left out is empty.
    pub fn names(self, children: &mut PairChildren) -> Vec<Name> {
        let Some(list) = children.take(Rule::names) else {
            return Vec::new();
        };
        list.into_inner()
            .filter(|pair| pair.as_rule() == Rule::name)
            .map(|name| self.verbatim(name))
            .collect()
    }

    /// The value of a number. The grammar allows only digits, so only its size can be wrong.
    pub fn number(self, pair: GrammarPair) -> SyntaxResult<i32> {
        pair.as_str().parse().map_err(|_| {
            Problem::at(self.span(&pair), "this number is too large")
                .hint(format!("the largest is {}", i32::MAX))
        })
    }

    /// What stands between a pair of quotes. The span includes the quotes.
    pub fn quoted(self, pair: GrammarPair) -> SyntaxResult<Name> {
        let span = self.span(&pair);
        let Some(inside) = pair.into_inner().next() else {
            return Err(unreadable(span));
        };
        let text = unescape(inside.as_str());
        Ok(Name { text, span })
    }

    /// Takes the next quoted text.
    pub fn next_quoted(self, children: &mut PairChildren) -> SyntaxResult<Name> {
        self.quoted(children.require(Rule::quoted)?)
    }

    /// Takes every quoted text that is left, without their places.
    pub fn quoted_texts(self, children: &mut PairChildren) -> SyntaxResult<Vec<String>> {
        children.build_all(Rule::quoted, &|pair| Ok(self.quoted(pair)?.text))
    }

    /// Takes a sentence, which may run over several quoted lines. One that is left out is empty.
    pub fn sentence(self, children: &mut PairChildren) -> SyntaxResult<String> {
        let Some(sentence) = children.take(Rule::sentence) else {
            return Ok(String::new());
        };
        let lines = self.quoted_texts(&mut self.children(sentence))?;
        Ok(lines.join(" "))
    }
}

/// The length of a text's first line, without an opening brace.
pub fn heading_length(text: &str) -> usize {
    let first_line = text.lines().next().unwrap_or(text);
    first_line.trim_end_matches([' ', '\t', '{']).len()
}

/// The problem for text of which nothing more helpful can be said, such as a match of a grammar
/// rule that the builder does not know.
pub fn unreadable(span: Span) -> Problem {
    Problem::at(span, "this cannot be read")
}

/// Replaces each backslash, and the character after it, with that character.
pub fn unescape(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut is_escaped = false;
    for character in text.chars() {
        if character == '\\' && !is_escaped {
            is_escaped = true;
        } else {
            plain.push(character);
            is_escaped = false;
        }
    }
    plain
}
