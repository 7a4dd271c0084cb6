//! Lists the small edits that can be made to a file's declarations and statements. Those to
//! expressions are in `expression_edits`.

use super::in_play::CodeInPlay;
use crate::game::Build;
use crate::model::{FileId, Span, Type};
use crate::syntax::{
    self, BoardDecl, Declaration, DeclarationKind, Expression, ExpressionKind, HookKind, Lifetime,
    MovementDecl, Operator, Statement, StatementKind, Verb,
};
use crate::types::TermKind;

/// Only so many of the pieces that are drawn on a board are taken off it, one at a time.
const MOST_DRAWN_PIECES: usize = 16;

/// One small change to a rule file.
#[derive(Clone, Debug)]
pub struct Edit {
    pub span: Span,
    pub replacement: String,
    /// The condition, the statement or the line that it changes.
    pub subject: Span,
    pub point: EditPoint,
    pub owner: EditOwner,
}

/// What a game must come to, for an edit to matter. The later ones say more about the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EditPoint {
    /// The subject is used.
    Use,
    ConditionFails,
    ConditionHolds,
    Boundary,
    /// Two rules act at once, so that their order counts.
    Order,
}

/// The rule that an edit is in, or else the declaration.
#[derive(Clone, Debug)]
pub struct EditOwner {
    pub name: String,
    /// A rule's sentence. It is empty for any other declaration.
    pub sentence: String,
    pub whole: Span,
}

/// Every edit to the code of a file that bears on play.
pub fn edits_of(build: &Build, code: &CodeInPlay, file: FileId) -> Vec<Edit> {
    let text = &build.set.sources.get(file).text;
    let declarations = syntax::parse(file, text, &mut Vec::new());
    let mut edits = Vec::new();
    let mut last_ending: Option<&Declaration> = None;
    for declaration in &declarations {
        let mut editor = Editor {
            build,
            code,
            text,
            owner: owner_of(declaration, text),
            subject: declaration.span,
            edits: &mut edits,
        };
        editor.edit_declaration(declaration);
        if editor.is_ending(declaration) {
            if let Some(earlier) = last_ending {
                editor.swap(earlier, declaration);
            }
            last_ending = Some(declaration);
        }
    }
    edits
}

fn owner_of(declaration: &Declaration, text: &str) -> EditOwner {
    let name = match &declaration.kind {
        DeclarationKind::Movement(name, _) | DeclarationKind::Extend { action: name, .. } => {
            Some(name)
        }
        DeclarationKind::Hook(hook) => hook.targets.first(),
        other => other.name(),
    };
    let mut words = text[declaration.whole.range()].split(|letter: char| !letter.is_alphabetic());
    let keyword = words.next().unwrap_or_default();
    let sentence = match &declaration.kind {
        DeclarationKind::Rule(rule) => rule.sentence.clone(),
        _ => String::new(),
    };
    EditOwner {
        sentence,
        name: name.map_or(keyword, |name| &name.text).into(),
        whole: declaration.whole,
    }
}

/// Gathers the edits to one rule, or to one declaration outside any.
pub struct Editor<'e> {
    pub build: &'e Build,
    pub code: &'e CodeInPlay<'e>,
    pub text: &'e str,
    owner: EditOwner,
    /// The innermost condition, statement or line that the walk is in.
    pub subject: Span,
    edits: &'e mut Vec<Edit>,
}

impl Editor<'_> {
    pub fn add(&mut self, span: Span, replacement: &str, point: EditPoint) {
        // Every line keeps its number, so that transcripts which name lines stay the same.
        let line_ends = |text: &str| text.matches('\n').count();
        let lost_lines = line_ends(&self.text[span.range()]).saturating_sub(line_ends(replacement));
        let mut replacement = String::from(replacement);
        if lost_lines > 0 && !replacement.is_empty() {
            replacement = format!("({replacement}{})", "\n".repeat(lost_lines));
        } else {
            replacement += &"\n".repeat(lost_lines);
        }
        self.edits.push(Edit {
            span,
            replacement,
            subject: self.subject,
            point,
            owner: self.owner.clone(),
        });
    }

    /// Replaces the first `word` within a span, if it is there.
    pub fn replace_word(&mut self, within: Span, word: &str, replacement: &str, point: EditPoint) {
        if let Some(offset) = self.text[within.range()].find(word) {
            let start = within.start as usize + offset;
            self.add(
                Span::new(within.file, start, start + word.len()),
                replacement,
                point,
            );
        }
    }

    fn edit_declaration(&mut self, declaration: &Declaration) {
        self.subject = declaration.span;
        match &declaration.kind {
            DeclarationKind::Test(_) => return,
            DeclarationKind::Board(board) => self.edit_board(board),
            DeclarationKind::Hook(hook) => {
                let is_whole_effect = matches!(
                    hook.kind,
                    HookKind::Forbid | HookKind::Waive(_) | HookKind::Instead
                );
                if is_whole_effect && hook.guard.is_none() && self.code.has(declaration.span) {
                    self.add(declaration.whole, "", EditPoint::Use);
                }
            }
            DeclarationKind::Def(def) if declaration.replaces && def.guard.is_none() => {
                self.edit_replacement(def.body.span);
            }
            DeclarationKind::Var(store) | DeclarationKind::Zone(_, store) => {
                self.edit_lifetime(declaration.whole, store.lasts);
            }
            _ => {}
        }

        for movement in declaration.movements() {
            self.edit_movement(movement);
        }
        for expression in declaration.expressions() {
            let mut movements = declaration.movements().iter();
            let line = movements.find(|movement| movement.span.contains(expression.span));
            self.subject = line.map_or(declaration.span, |movement| movement.span);
            self.edit_expression(expression, None);
        }
        for statement in declaration.statements() {
            self.edit_statement(statement);
        }
        for member in declaration.members() {
            self.edit_declaration(member);
        }
    }

    fn edit_lifetime(&mut self, declaration: Span, lasts: Lifetime) {
        let written = match lasts {
            Lifetime::Turn => "lasts turn",
            Lifetime::Match => "lasts match",
            Lifetime::Round => return,
        };
        self.replace_word(declaration, written, "lasts round", EditPoint::Use);
    }

    fn edit_replacement(&mut self, body: Span) {
        if self.code.has(body) {
            self.add(body, "previous", EditPoint::Use);
        }
    }

    fn edit_board(&mut self, board: &BoardDecl) {
        let kinds = self.build.components();
        let symbols = board.rows.iter().rev().flatten();
        let pieces = symbols.filter(|drawn| kinds.kind_lettered(drawn.symbol).is_some());
        for drawn in pieces.take(MOST_DRAWN_PIECES) {
            self.subject = drawn.span;
            self.add(drawn.span, ".", EditPoint::Use);
        }
    }

    fn edit_movement(&mut self, movement: &MovementDecl) {
        if !self.code.has(movement.cells.span) {
            return;
        }
        self.subject = movement.span;
        let (verb, others): (&str, &[&str]) = match movement.verb {
            Verb::Goes => ("goes", &["moves", "takes"]),
            Verb::Moves => ("moves", &["goes"]),
            Verb::Takes => ("takes", &["goes"]),
        };
        for other in others {
            self.replace_word(movement.span, verb, other, EditPoint::Use);
        }
        if movement.guard.is_none() && movement.verb != Verb::Goes {
            self.add(movement.cells.span, "{}", EditPoint::Use);
        }
    }

    fn edit_statement(&mut self, statement: &Statement) {
        if !self.code.has(statement.span) {
            return;
        }
        self.subject = statement.span;
        match &statement.kind {
            StatementKind::Assign(target, operator, value) => {
                self.add(statement.whole, "", EditPoint::Use);
                if operator.is_none() {
                    self.edit_assigned(target, value);
                }
                let sign = between(target.span, value.span);
                if let Some(Operator::Plus) = operator {
                    self.replace_word(sign, "+=", "=", EditPoint::Use);
                }
            }
            StatementKind::Call(_, arguments) => {
                self.add(statement.whole, "", EditPoint::Use);
                for argument in arguments {
                    self.edit_player(&argument.value);
                }
            }
            StatementKind::For(each, ..) => self.edit_loop(each),
            _ => {}
        }
        for expression in statement.expressions() {
            self.subject = statement.span;
            self.edit_expression(expression, None);
        }
        for inner in statement.blocks().into_iter().flatten() {
            self.edit_statement(inner);
        }
    }

    /// Has each arm of an `if` leave a variable as it was, and any other value be absent.
    fn edit_assigned(&mut self, target: &Expression, value: &Expression) {
        if let ExpressionKind::If(arms, otherwise) = &*value.kind {
            for result in arms.iter().map(|(_, result)| result).chain([otherwise]) {
                self.add(result.span, &self.text[target.span.range()], EditPoint::Use);
            }
        }
        let Some(term) = self.code.term_at(value.span) else {
            return;
        };
        let can_be_absent = matches!(term.ty, Type::One(sort) if sort.can_be_absent());
        if can_be_absent && !matches!(*term.kind, TermKind::Blank | TermKind::Word(_)) {
            self.add(value.span, "none", EditPoint::Use);
        }
    }

    /// Whether a declaration is a rule with a `when` that bears on play.
    fn is_ending(&self, declaration: &Declaration) -> bool {
        let mut members = declaration.members().iter();
        !declaration.replaces
            && !declaration.fixed
            && members.any(|member| {
                matches!(member.kind, DeclarationKind::When { .. }) && self.code.has(member.span)
            })
    }

    /// Makes two rules change places.
    fn swap(&mut self, earlier: &Declaration, later: &Declaration) {
        let parts = [
            later.whole,
            between(earlier.whole, later.whole),
            earlier.whole,
        ];
        let swapped = parts.map(|part| &self.text[part.range()]).concat();
        self.subject = earlier.kind.name().map_or(earlier.span, |name| name.span);
        self.add(earlier.whole.to(later.whole), &swapped, EditPoint::Order);
    }
}

/// What stands between two spans. It is empty if they overlap.
pub fn between(first: Span, second: Span) -> Span {
    Span {
        start: first.end,
        end: second.start.max(first.end),
        ..first
    }
}
