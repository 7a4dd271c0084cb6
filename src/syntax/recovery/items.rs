//! Reads one item of a body.
//!
//! An item that has a body of its own is built from its head with nothing in the braces, as if it
//! were `after move {}`. Its body is then read item by item, and put in.

use pest::Parser;

use super::Recovery;
use super::attempts::ItemFailure;
use super::bodies::{Body, BodyItem, BodyKind, fill_declaration, first_block, statements};
use super::layout::skip_gap;
use crate::model::limits;
use crate::syntax::mistakes::first_token;
use crate::syntax::pairs::{GrammarPair, SyntaxResult, heading_length};
use crate::syntax::size::too_deep;
use crate::syntax::{DeclarationKind, Grammar, Rule, StatementKind};

/// An item with the offset at which it ends.
type ItemResult = Result<(BodyItem, usize), ItemFailure>;

impl Recovery<'_> {
    /// Reads the item at an offset, which should match `rule`.
    pub(super) fn read_item(&mut self, rule: Rule, start: usize, body: &Body) -> ItemResult {
        if let Some(head_rule) = body.kind.head_rule() {
            let (_, head_end) = self.attempt(head_rule, start, body)?;
            if head_end > start {
                return self.read_item_with_body(rule, start, head_end - 1, body);
            }
        }
        let (pair, end) = self.attempt(rule, start, body)?;
        match self.build(pair, start) {
            Ok(item) => Ok((item, end)),
            // The grammar has shown where the item ends, so there is nothing to guess.
            Err(problem) => {
                self.problems.push(problem);
                Ok((self.error_node(start..end), end))
            }
        }
    }

    /// Reads the body that a `{` opens, for the item at `start` in the body `outer`.
    pub(super) fn read_inner_body(
        &mut self,
        kind: BodyKind,
        start: usize,
        brace: usize,
        outer: &Body,
    ) -> (Vec<BodyItem>, usize) {
        let body = Body {
            kind,
            brace: Some(brace),
            indent: self.layout.line(start).indent,
            depth: outer.depth + 1,
            is_among_declarations: outer.kind.holds_declarations(),
        };
        self.read_body(&body, brace + 1)
    }

    fn build(&mut self, pair: GrammarPair, start: usize) -> SyntaxResult<BodyItem> {
        let builder = self.builder_at(start);
        builder.note_quoted(&pair, &mut self.quoted);
        let item = match pair.as_rule() {
            Rule::declaration => BodyItem::Declaration(Box::new(builder.declaration(pair)?)),
            Rule::statement => BodyItem::Statement(builder.statement(pair)?),
            Rule::movement => BodyItem::Movement(builder.movement(pair)?),
            Rule::setting => BodyItem::Setting(builder.test_setting(pair)?),
            _ => BodyItem::Step(builder.test_step(pair)?),
        };
        Ok(item)
    }

    fn read_item_with_body(
        &mut self,
        rule: Rule,
        start: usize,
        brace: usize,
        outer: &Body,
    ) -> ItemResult {
        // A `{` in a sentence misleads the count of brackets, and reading a body recurses.
        if outer.depth >= limits::NESTING {
            return Err(ItemFailure::TooDeep(brace));
        }
        let emptied = format!("{}}}", &self.text[start..=brace]);
        let mut pairs = Grammar::parse(rule, &emptied).map_err(|_| self.unreadable_at(start))?;
        let pair = pairs.next().ok_or_else(|| self.unreadable_at(start))?;
        let mut item = self.build(pair, start)?;

        let kind = body_kind(&item);
        let (items, mut end) = self.read_inner_body(kind, start, brace, outer);
        if let BodyItem::Declaration(declaration) = &mut item {
            fill_declaration(&mut declaration.kind, items);
        } else if let BodyItem::Statement(statement) = &mut item {
            if let Some(block) = first_block(&mut statement.kind) {
                *block = statements(items);
            }
            end = self.read_else_chain(&mut statement.kind, start, end, outer);
        }
        self.place(&mut item, start, end);
        Ok((item, end))
    }

    /// Adds to an `if` each `else` that follows the offset `end`, and gives its new end. An `else`
    /// with a faulty head is left, to be reported as the next item.
    fn read_else_chain(
        &mut self,
        kind: &mut StatementKind,
        start: usize,
        mut end: usize,
        outer: &Body,
    ) -> usize {
        let StatementKind::If(arms, otherwise) = kind else {
            return end;
        };
        loop {
            let keyword = skip_gap(self.text, end);
            if first_token(&self.text[keyword..]) != "else" {
                return end;
            }
            let Ok((head, head_end)) = self.attempt(Rule::else_head, end, outer) else {
                return end;
            };
            let builder = self.builder_at(end);
            builder.note_quoted(&head, &mut self.quoted);
            let Ok(mut conditions) = builder.conditions(&mut builder.children(head)) else {
                return end;
            };

            let (items, block_end) =
                self.read_inner_body(BodyKind::Block, start, head_end - 1, outer);
            let Some(condition) = conditions.pop() else {
                *otherwise = statements(items);
                return block_end;
            };
            if arms.len() == limits::NESTING {
                self.problems.push(too_deep(condition.span));
            }
            arms.push((condition, statements(items)));
            end = block_end;
        }
    }

    /// Gives its true spans to an item that was built from its head alone.
    fn place(&self, item: &mut BodyItem, start: usize, end: usize) {
        let heading_end = start + heading_length(&self.text[start..end]);
        let heading = self.builder.original_span(start..heading_end);
        let whole = self.builder.original_span(start..end);
        if let BodyItem::Declaration(declaration) = item {
            declaration.span = heading;
            declaration.whole.end = whole.end;
        } else if let BodyItem::Statement(statement) = item {
            statement.span = heading;
            statement.whole = whole;
        }
    }
}

/// The kind of body that an item with a head has.
fn body_kind(item: &BodyItem) -> BodyKind {
    let BodyItem::Declaration(declaration) = item else {
        return BodyKind::Block;
    };
    match declaration.kind {
        DeclarationKind::Rule(_) => BodyKind::Rule,
        DeclarationKind::Piece(_) => BodyKind::Piece,
        DeclarationKind::Test(_) => BodyKind::Test,
        _ => BodyKind::Block,
    }
}
