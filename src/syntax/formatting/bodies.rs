//! Lays out whatever has a body in braces, and the file itself.
//!
//! A body stays on its head's line only if it is one plain item and all of it fits. Where the head
//! takes several lines, its `{` has a line of its own, to show where the body starts.

use pretty::DocAllocator;

use super::printer::{INDENT, Layout, Printer, start_of};
use crate::syntax::Rule;
use crate::syntax::pairs::GrammarPair;

/// An item that starts with one of these would be read as going on from the line before.
const JOINING_WORDS: [&str; 11] = [
    "and", "or", "in", "is", "not", "where", "chooses", "secretly", "agrees", "with", "else",
];

impl<'a> Printer<'a> {
    pub fn file(&mut self, pair: GrammarPair) -> Layout<'a> {
        let mut declarations: Vec<GrammarPair> = pair.into_inner().collect();
        declarations.retain(|child| child.as_rule() == Rule::declaration);
        let is_empty = declarations.is_empty();
        let items = self.items(declarations);
        let last_comments = self.comments_before(usize::MAX, !is_empty);
        items.append(last_comments)
    }

    /// Prints a declaration, a statement or a clause: some words, and perhaps bodies after them.
    pub fn construct(&mut self, pair: GrammarPair) -> Layout<'a> {
        let rule = pair.as_rule();
        let mut children = Vec::new();
        for child in pair.into_inner() {
            match child.as_rule() {
                Rule::block | Rule::phrase_members => children.extend(child.into_inner()),
                _ => children.push(child),
            }
        }

        let mut layout = self.arena.nil();
        let mut rest = &children[..];
        // Only `if` has more than one body, with an `else` before each later one.
        while let Some(open) = position_of(rest, Rule::p_open_brace)
            && let Some(close) = position_of(rest, Rule::p_close_brace)
        {
            if rest.len() < children.len() {
                layout += self.gap(&rest[0], self.arena.space());
            }
            layout += self.head(rule, &rest[..=open]);
            layout += self.body(rule, &rest[open + 1..close], &rest[close]);
            rest = &rest[close + 1..];
        }
        if rest.len() == children.len() {
            return self.clauses(rule, rest);
        }
        layout.group()
    }

    /// The words before a body, and its `{`.
    fn head(&mut self, rule: Rule, children: &[GrammarPair]) -> Layout<'a> {
        let Some((brace, words)) = children.split_last() else {
            return self.arena.nil();
        };
        let head = self.clauses(rule, words);
        let is_bare_else = matches!(words, [word] if word.as_rule() == Rule::k_else);
        let must_share_line = is_bare_else || matches!(rule, Rule::piece | Rule::test);
        let space = if must_share_line {
            self.arena.space()
        } else {
            self.arena.line()
        };
        head.append(self.gap(brace, space)).append("{").group()
    }

    /// What stands between braces, and the `}`.
    fn body(&mut self, rule: Rule, items: &[GrammarPair], close: &GrammarPair) -> Layout<'a> {
        let has_comments = self.has_comment_before(start_of(close));
        if items.is_empty() && !has_comments {
            return self.arena.text("}");
        }
        let is_always_open = matches!(rule, Rule::named_rule | Rule::test | Rule::menu);
        if let [item] = items
            && !is_always_open
            && !has_comments
            && !has_body(item)
        {
            let inside = self.arena.line().append(self.pair(item.clone()));
            return inside.nest(INDENT).append(self.arena.line()).append("}");
        }

        let inside = self.items(items.into());
        let last_comments = self.comments_before(start_of(close), !items.is_empty());
        inside
            .append(last_comments)
            .nest(INDENT)
            .append(self.arena.hardline())
            .append("}")
    }

    /// Some items, each on a new line.
    fn items(&mut self, items: Vec<GrammarPair>) -> Layout<'a> {
        let mut layout = self.arena.nil();
        let mut last_end = None;
        for item in items {
            let start = start_of(&item);
            if let Some(end) = last_end
                && would_join(item.as_str())
                && self.cleaned.as_str()[end..start]
                    .trim_start()
                    .starts_with(';')
            {
                layout = layout.append(";");
            }
            layout += self.item_gap(start, last_end.is_none());
            last_end = Some(item.as_span().end());
            layout += self.pair(item);
        }
        layout
    }
}

fn position_of(children: &[GrammarPair], rule: Rule) -> Option<usize> {
    children.iter().position(|child| child.as_rule() == rule)
}

/// Whether a statement or a member has statements of its own, unless it is a hook with only one.
fn has_body(item: &GrammarPair) -> bool {
    let mut inner = item.clone().into_inner().flatten();
    if item.as_rule() == Rule::declaration {
        return inner.filter(|pair| pair.as_rule() == Rule::block).count() > 1;
    }
    inner.any(|pair| pair.as_rule() == Rule::block)
}

fn would_join(item: &str) -> bool {
    let mut words = item.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    item.starts_with(['+', '-', '*', '/', '%', '&', '<', '>', '=', '!', '.'])
        || words
            .next()
            .is_some_and(|word| JOINING_WORDS.contains(&word))
}
