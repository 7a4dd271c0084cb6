//! Picks the parts of conditions that would be mistakes if they were always true.
//!
//! Much that is always true is a harmless precaution, such as `me in playing` or `any(me.hand)`.
//! But nobody compares two cards, or joins two tests of one thing with `or`, as a precaution.

use std::collections::{BTreeSet, HashMap};
use std::ptr;

use crate::analysis::validate::Case;
use crate::model::{Site, Sort, Span};
use crate::syntax::{
    DeclarationKind, Expression, ExpressionKind, Operator, Statement, StatementKind,
};
use crate::types::{Builtin, Rules, Step, StepKind, Term, TermKind, all_steps};

/// Each part that is watched is worked out a second time, so only so many are.
const MOST_SUSPECTS: usize = 32;

/// A part of a judged condition that its author must have meant to fail sometimes.
#[derive(Clone, Copy)]
pub struct SuspectPart {
    /// The hook, ban or `if` whose condition it is part of.
    pub site: Site,
    /// Its index among the `logical_parts` of that condition.
    pub part: usize,
    pub span: Span,
    /// The hook or ban that the condition stands in, or is that of.
    pub hook: Site,
    pub is_either_or: bool,
    pub is_after_a_move: bool,
}

/// A judged condition, and where it stands.
#[derive(Clone, Copy)]
struct JudgedCondition<'r> {
    site: Site,
    term: &'r Term,
    hook: Site,
    /// Whether nothing has been tested before it, so that it cannot be just saying that again.
    is_first_test: bool,
    is_after_a_move: bool,
}

/// What a term's value can depend on.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum TermInput {
    Me,
    Local(usize),
    Store(usize),
}

impl Case<'_> {
    /// The suspect parts of every judged condition, with the parts of a part before it.
    pub(in crate::analysis::validate) fn suspect_parts(&self) -> Vec<SuspectPart> {
        let rules = &self.game.build().rules;
        let written = self.written_conditions();
        let optional = self.optional_lines();
        let mut suspects = Vec::new();
        for condition in self.judged_terms() {
            if let Some(expression) = written.get(&condition.site.span)
                && !optional.contains(&condition.site)
                && !condition.term.is_unforeseeable()
                && suspects.len() < MOST_SUSPECTS
            {
                add_suspects(rules, condition, condition.term, expression, &mut suspects);
            }
        }
        suspects
    }

    /// The judged conditions as they are written, by the spans of their sites.
    fn written_conditions(&self) -> HashMap<Span, &Expression> {
        let mut written = HashMap::new();
        for member in &self.game.build().set.members {
            if !self.files.contains(&member.scope.file) {
                continue;
            }
            let (condition, body) = match &member.declaration.kind {
                DeclarationKind::Hook(hook) => (hook.guard.as_ref(), &hook.body),
                DeclarationKind::When {
                    condition, body, ..
                } => (Some(condition), body),
                _ => continue,
            };
            if let Some(condition) = condition {
                written.insert(member.declaration.span, condition);
            }
            add_written_conditions(body, &mut written);
        }
        written
    }

    /// The condition of each judged hook, ban, waiver and `when`, and of each `if` in a body.
    fn judged_terms(&self) -> Vec<JudgedCondition<'_>> {
        let rules = &self.game.build().rules;
        let mut found = Vec::new();
        let mut add = |site: Site, guard, body, timing| {
            if self.is_judged(site) {
                let hook = JudgedHook { site, guard, body };
                found.extend(hook.conditions(timing));
            }
        };
        for procedure in &rules.procedures {
            let mut before = HookTiming::WhenCalled;
            let mut after = HookTiming::WhenCalled;
            if procedure.action.is_some() {
                before = HookTiming::AtAnyMove;
                after = HookTiming::AfterAnyMove;
            }
            for hook in &procedure.insteads {
                add(hook.site, hook.guard.as_ref(), &hook.body[..], before);
            }
            for hook in &procedure.afters {
                add(hook.site, hook.guard.as_ref(), &hook.body[..], after);
            }
            for ban in &procedure.bans {
                add(ban.site, ban.guard.as_ref(), &[], HookTiming::AtAnyMove);
                for (site, guard) in &ban.waivers {
                    add(*site, guard.as_ref(), &[], HookTiming::AtAnyMove);
                }
            }
        }
        for when in &rules.whens {
            let guard = Some(&when.condition);
            add(when.site, guard, &when.body, HookTiming::AtAnyMove);
        }
        found.sort_by_key(|condition| condition.site);
        found.dedup_by_key(|condition| condition.site);
        found
    }
}

/// A hook, ban, waiver or `when`.
struct JudgedHook<'r> {
    site: Site,
    guard: Option<&'r Term>,
    body: &'r [Step],
}

/// When a hook's condition is asked.
#[derive(Clone, Copy, PartialEq)]
enum HookTiming {
    /// It is on a procedure, whose callers may have tested something: a hook on `reverse` may run
    /// only under a queen.
    WhenCalled,
    AtAnyMove,
    AfterAnyMove,
}

impl<'r> JudgedHook<'r> {
    fn conditions(&self, timing: HookTiming) -> Vec<JudgedCondition<'r>> {
        let is_on_action = timing != HookTiming::WhenCalled;
        let is_after_a_move = timing == HookTiming::AfterAnyMove;
        let condition = |site, term, is_first_test| JudgedCondition {
            site,
            term,
            hook: self.site,
            is_first_test,
            is_after_a_move,
        };
        let mut conditions = Vec::new();
        if let Some(guard) = self.guard {
            conditions.push(condition(self.site, guard, is_on_action));
        }
        for step in all_steps(self.body) {
            if let StepKind::If(term, ..) = &step.kind {
                let is_outermost = self.body.iter().any(|outer| ptr::eq(outer, step));
                let is_first_test = is_on_action && is_outermost && self.guard.is_none();
                conditions.push(condition(step.site, term, is_first_test));
            }
        }
        conditions
    }
}

/// Adds the condition of each `if`. What follows an `else` is left out, since it often spells out
/// what must be so by then.
fn add_written_conditions<'s>(body: &'s [Statement], written: &mut HashMap<Span, &'s Expression>) {
    for statement in body {
        let (condition, block) = match &statement.kind {
            StatementKind::If(arms, _) => match arms.first() {
                Some((condition, block)) => (Some(condition), block),
                None => continue,
            },
            StatementKind::For(_, guard, block) => (guard.as_ref(), block),
            StatementKind::While(_, block) | StatementKind::Repeat(_, block) => (None, block),
            _ => continue,
        };
        if let Some(condition) = condition {
            written.insert(statement.span, condition);
        }
        add_written_conditions(block, written);
    }
}

/// Goes down through `and` and `or`, in a term and in the expression that it was made from.
fn add_suspects(
    rules: &Rules,
    condition: JudgedCondition,
    term: &Term,
    expression: &Expression,
    suspects: &mut Vec<SuspectPart>,
) {
    let mut is_either_or = false;
    if let ExpressionKind::Binary(Operator::And | Operator::Or, left, right) = &*expression.kind {
        let TermKind::Builtin(joiner @ (Builtin::And | Builtin::Or), sides) = &*term.kind else {
            return;
        };
        add_suspects(rules, condition, &sides[0], left, suspects);
        add_suspects(rules, condition, &sides[1], right, suspects);

        is_either_or =
            *joiner == Builtin::Or && inputs(rules, &sides[0]) == inputs(rules, &sides[1]);
        if !is_either_or || is_hard_to_fail(rules, term) {
            return;
        }
    } else if !is_suspect_test(rules, condition, term) {
        return;
    }

    let parts = condition.term.logical_parts();
    if let Some(part) = parts.iter().position(|&part| ptr::eq(part, term)) {
        suspects.push(SuspectPart {
            site: condition.site,
            part,
            span: expression.span,
            hook: condition.hook,
            is_either_or,
            is_after_a_move: condition.is_after_a_move,
        });
    }
}

/// Whether a single test tells cards apart, or asks if a count is at least 0.
fn is_suspect_test(rules: &Rules, condition: JudgedCondition, term: &Term) -> bool {
    let (test, is_negated) = match &*term.kind {
        TermKind::Builtin(Builtin::Not, inner) => (&inner[0], true),
        _ => (term, false),
    };
    let sides: &[Term] = match &*test.kind {
        TermKind::Builtin(_, sides) => sides,
        _ => &[],
    };
    if is_negated && test.is_builtin(Builtin::Less) && sides[0].is_builtin(Builtin::Count) {
        return matches!(*sides[1].kind, TermKind::Word(..=0));
    }
    if sides
        .iter()
        .any(|side| matches!(*side.kind, TermKind::Blank))
    {
        return false;
    }

    // Where the played card is may be asked in case another rule has moved it, but not as all
    // that a hook asks.
    let is_about_place = sides.iter().any(|side| side.ty.sort() == Sort::Card);
    let is_comparison = [Builtin::Equal, Builtin::SameName, Builtin::Has]
        .into_iter()
        .any(|builtin| test.is_builtin(builtin));
    if is_about_place && is_comparison {
        let is_with_a_pack = sides.iter().any(|side| inputs(rules, side).is_empty());
        let is_whole = ptr::eq(term, condition.term);
        return condition.is_after_a_move && condition.is_first_test && is_whole && !is_with_a_pack;
    }

    let used = rules.all_used_by(term);
    let reads_faces = used
        .iter()
        .any(|term| matches!(*term.kind, TermKind::Face(..)));
    // That something is not so may be nearly always true, and still be worth asking.
    let denies = is_negated && !test.is_builtin(Builtin::Less);
    if !reads_faces || denies || is_hard_to_fail(rules, term) {
        return false;
    }
    let compares_two = sides.len() == 2 && sides.iter().all(|side| !inputs(rules, side).is_empty());
    compares_two || condition.is_first_test
}

/// Whether a term goes through many cards, cells or moves, so that it might fail once in a
/// lifetime.
fn is_hard_to_fail(rules: &Rules, term: &Term) -> bool {
    rules
        .all_used_by(term)
        .into_iter()
        .any(|term| match &*term.kind {
            TermKind::Fold { each, .. } => !each.is_written_out(),
            TermKind::Can(..) | TermKind::Afterwards(..) | TermKind::Repeats(_) => true,
            // Two tests of the board may be about different things, though both name the same
            // piece.
            _ => matches!(term.ty.sort(), Sort::Cell | Sort::Piece),
        })
}

/// What a term depends on. The locals of the definitions that it uses are not among that.
fn inputs(rules: &Rules, term: &Term) -> BTreeSet<TermInput> {
    let mut inputs = BTreeSet::new();
    let mut bound = Vec::new();
    for inner in term.all() {
        match &*inner.kind {
            TermKind::Fold { each, .. } => bound.push(each.local),
            TermKind::Let(local, ..) => bound.push(*local),
            TermKind::Local(local) if !bound.contains(local) => {
                inputs.insert(TermInput::Local(local.index()));
            }
            _ => {}
        }
    }
    for inner in rules.all_used_by(term) {
        match *inner.kind {
            TermKind::Me => inputs.insert(TermInput::Me),
            TermKind::Store(id, _) => inputs.insert(TermInput::Store(id.index())),
            _ => continue,
        };
    }
    inputs
}
