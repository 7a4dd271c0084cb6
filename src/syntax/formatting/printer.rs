//! The printer's state, and how it keeps comments and blank lines.
//!
//! Pairs are printed in the order of the text. Whatever parts two of them is asked for by `gap`,
//! which gives any comments that stood there in its place.

use std::collections::VecDeque;
use std::ops::Range;

use pretty::{Arena, Doc, DocAllocator, DocBuilder};

use crate::model::CleanText;
use crate::syntax::pairs::GrammarPair;
use crate::syntax::{Comment, Rule};

/// How far each level is indented.
pub const INDENT: isize = 2;

/// Some text, with the places at which its lines may end.
pub type Layout<'a> = DocBuilder<'a, Arena<'a>>;

pub struct Printer<'a> {
    pub arena: &'a Arena<'a>,
    /// The file as it was saved, from which words are copied.
    original: &'a str,
    /// The file as pest has read it, which every offset here counts in.
    pub cleaned: &'a CleanText,
    /// The comments that have yet to be printed.
    comments: VecDeque<PendingComment>,
}

struct PendingComment {
    range: Range<usize>,
    trails_code: bool,
}

/// The offset at which a pair starts.
pub fn start_of(pair: &GrammarPair) -> usize {
    pair.as_span().start()
}

impl<'a> Printer<'a> {
    pub fn new(
        arena: &'a Arena<'a>,
        original: &'a str,
        cleaned: &'a CleanText,
        comments: &[Comment],
    ) -> Printer<'a> {
        let offset = |offset: u32| cleaned.clean_offset(offset as usize);
        let comments = comments.iter().map(|comment| PendingComment {
            range: offset(comment.span.start)..offset(comment.span.end),
            trails_code: comment.trails_code,
        });
        Printer {
            arena,
            original,
            cleaned,
            comments: comments.collect(),
        }
    }

    /// Prints a pair of any rule.
    pub fn pair(&mut self, pair: GrammarPair) -> Layout<'a> {
        match pair.as_rule() {
            Rule::quoted
            | Rule::text
            | Rule::setting
            | Rule::refusal
            | Rule::moves
            | Rule::board_clause => self.as_written(&pair),
            Rule::with_advice => self.arena.text("with advice"),
            Rule::at_once => self.arena.text("at once"),
            Rule::move_list => self.move_list(pair),
            Rule::sentence => self.sentence(pair),
            Rule::board => self.board(pair),
            Rule::expression | Rule::condition | Rule::how_many => self.expression(pair),
            Rule::either => self.either(pair),
            Rule::group
            | Rule::set
            | Rule::list
            | Rule::arguments
            | Rule::parameters
            | Rule::values => self.bracketed(pair),
            Rule::label => self.joined(pair).append(":"),
            Rule::member | Rule::index => self.joined(pair),
            _ if pair.clone().into_inner().next().is_none() => self.as_written(&pair),
            _ => self.construct(pair),
        }
    }

    /// The children of a pair, with nothing between them.
    fn joined(&mut self, pair: GrammarPair) -> Layout<'a> {
        let mut layout = self.arena.nil();
        for child in pair.into_inner() {
            layout += self.pair(child);
        }
        layout
    }

    pub fn as_written(&self, pair: &GrammarPair) -> Layout<'a> {
        let start = start_of(pair);
        self.arena
            .text(self.original(start..start + pair.as_str().trim_end().len()))
    }

    /// A stretch of the file with all that cleaning has taken out of it, such as emoji marks.
    pub fn original(&self, range: Range<usize>) -> &'a str {
        let start = self.cleaned.original_offset(range.start);
        &self.original[start..self.cleaned.original_offset(range.end)]
    }

    /// What goes before a pair: `usual`, or else the comments that stood there and a new line.
    pub fn gap(&mut self, next: &GrammarPair, usual: Layout<'a>) -> Layout<'a> {
        match self.comments_before(start_of(next), false) {
            Some(comments) => comments.append(self.arena.hardline()),
            None => usual,
        }
    }

    /// Whether a comment is waiting that stands before an offset.
    pub fn has_comment_before(&self, offset: usize) -> bool {
        self.comments
            .front()
            .is_some_and(|comment| comment.range.start < offset)
    }

    /// The comments that are waiting before an offset, if there are any. A line must end after them.
    /// `keeps_blank_line` says whether one may come before the first.
    pub fn comments_before(
        &mut self,
        offset: usize,
        mut keeps_blank_line: bool,
    ) -> Option<Layout<'a>> {
        let mut layout = None;
        while let Some(comment) = self
            .comments
            .pop_front_if(|comment| comment.range.start < offset)
        {
            let text = self.original(comment.range.clone());
            let printed = if comment.trails_code {
                // It takes no room, so that the code before it is not broken on its account.
                let words = self.arena.alloc(Doc::OwnedText(format!(" {text}").into()));
                DocBuilder(self.arena, Doc::RenderLen(0, words).into())
            } else {
                self.new_line(comment.range.start, keeps_blank_line)
                    .append(text)
            };
            layout = Some(layout.unwrap_or(self.arena.nil()).append(printed));
            keeps_blank_line |= !comment.trails_code;
        }
        layout
    }

    /// The end of a line, and a blank line too if one is wanted and stood before the offset.
    pub fn new_line(&self, offset: usize, keeps_blank_line: bool) -> Layout<'a> {
        let before = &self.cleaned.as_str()[..offset];
        let spaces = &before[before.trim_end().len()..];
        if keeps_blank_line && spaces.matches('\n').count() > 1 {
            return self.arena.hardline().append(self.arena.hardline());
        }
        self.arena.hardline()
    }

    /// What goes before an item that starts a line: its comments, and any blank line.
    pub fn item_gap(&mut self, offset: usize, is_first: bool) -> Layout<'a> {
        let has_comment_line = self
            .comments
            .iter()
            .take_while(|comment| comment.range.start < offset)
            .any(|comment| !comment.trails_code);
        let comments = self
            .comments_before(offset, !is_first)
            .unwrap_or(self.arena.nil());
        comments.append(self.new_line(offset, !is_first || has_comment_line))
    }

    /// `expect moves: a1; b2`.
    fn move_list(&mut self, pair: GrammarPair) -> Layout<'a> {
        let mut layout = self.arena.text("expect moves:");
        for moves in pair
            .into_inner()
            .filter(|child| child.as_rule() == Rule::rest_of_line)
        {
            layout = layout.append(" ").append(self.as_written(&moves));
        }
        layout
    }
}
