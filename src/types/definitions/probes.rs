//! Probes: code from a test or the prompt, which is checked after the game's own.

use std::slice;

use crate::link::Scope;
use crate::model::{Sort, Span, Type};
use crate::syntax::{Expression, ExpressionKind, Operator};
use crate::types::checker::{CORE, Checked, Checker, Context, Within};
use crate::types::{CheckedProbe, ExpectedPart, Probe, Term, TermKind};

impl Checker<'_> {
    /// Checks each probe, and keeps them in order.
    pub(super) fn check_probes(&mut self, probes: &[Probe]) {
        for probe in probes {
            let checked = self.in_frame(probe_context(probe), |checker| checker.check_probe(probe));
            if let Some(checked) = self.report(checked) {
                self.probes.push(checked);
            }
        }
    }

    fn check_probe(&mut self, probe: &Probe) -> Checked<CheckedProbe> {
        match probe {
            Probe::Statement(statement) => {
                let steps = self.block(slice::from_ref(statement));
                Ok(CheckedProbe::Steps(steps))
            }
            Probe::Value(value) | Probe::Builtin(value) => {
                let site = self.site(value.span);
                let term = self.infer(value, None)?;
                Ok(CheckedProbe::Value(site, term))
            }
            Probe::Condition(condition) => {
                let mut parts = Vec::new();
                for part in conjuncts(condition) {
                    parts.push(ExpectedPart {
                        span: part.span,
                        holds: self.check(part, Type::TRUTH)?,
                        operand: self.operand_to_show(part),
                    });
                }
                Ok(CheckedProbe::Condition(self.site(condition.span), parts))
            }
        }
    }

    /// The side of a comparison whose value is worth showing when the condition fails: the first
    /// that has a value on its own, and is no constant.
    fn operand_to_show(&mut self, condition: &Expression) -> Option<(Span, Term)> {
        let mut comparison = condition;
        while let ExpressionKind::Not(inner) = &*comparison.kind {
            comparison = inner;
        }
        let ExpressionKind::Binary(_, left, right) = &*comparison.kind else {
            return None;
        };

        for side in [left, right] {
            let Ok(term) = self.infer(side, None) else {
                continue;
            };
            // A zone's name says nothing, and it is what it holds that is compared.
            if matches!(term.ty, Type::One(Sort::Zone(_))) {
                return Some((side.span, self.as_collection(term, side.span).ok()?));
            }
            if !matches!(*term.kind, TermKind::Word(_) | TermKind::Card(_)) {
                return Some((side.span, term));
            }
        }
        None
    }
}

/// The conditions that `and` joins, in order. Any other condition is its own only part.
fn conjuncts(condition: &Expression) -> Vec<&Expression> {
    let ExpressionKind::Binary(Operator::And, left, right) = &*condition.kind else {
        return vec![condition];
    };
    let mut parts = conjuncts(left);
    parts.extend(conjuncts(right));
    parts
}

fn probe_context(probe: &Probe) -> Context {
    let file_scope = |span: Span| Scope {
        file: span.file,
        rule: None,
        std: false,
        added: false,
    };
    match probe {
        Probe::Statement(statement) => Context::new(file_scope(statement.span), Within::Effects),
        Probe::Value(expression) | Probe::Condition(expression) => {
            Context::new(file_scope(expression.span), Within::Value)
        }
        Probe::Builtin(_) => Context::new(CORE, Within::Value),
    }
}
