//! The code with which the validator experiments on the rules that it judges.
//!
//! It can watch one part of a condition, leave a statement out to see whether that matters, and
//! overhear what typed words are compared with. Only a coverage program has any of this.

use super::{Env, Lowerer};
use crate::compile::ir::{Node, truth};
use crate::compile::{Note, Purpose};
use crate::model::{Site, Type};
use crate::types::{Ban, Term};

/// A ban is asked again for each covered waiver, so only the newest so many are watched.
const MOST_WATCHED_WAIVERS: usize = 8;

impl Lowerer<'_> {
    /// Whether a site is covered by a program that is made for coverage.
    pub fn is_examined(&self, site: Site) -> bool {
        self.mode.purpose == Purpose::Coverage && self.is_covered(site)
    }

    /// Notes whether each watched part of a condition holds, whatever the parts before it give. A
    /// part that meets a fault counts as failing.
    pub fn watch_parts(&mut self, site: Site, condition: Option<&Term>, env: &Env) -> Node {
        let mut watched = self.mode.watched_parts.clone();
        watched.retain(|&(place, _)| place == site);

        let mut steps = Vec::new();
        for (_, part) in watched {
            let parts = condition.map(Term::logical_parts).unwrap_or_default();
            let Some(term) = parts.get(part) else {
                continue;
            };
            let holds = self.term(term, env);
            let holds = self.builder.catching(&holds, &truth(false));
            let asked = |has_held| Note::PartAsked {
                site,
                part,
                has_held,
            };
            let held = self.note(asked(true), &[]);
            let failed = self.note(asked(false), &[]);
            steps.push(self.builder.if_else(&holds, &held, &failed));
        }
        self.builder.sequence(steps)
    }

    /// Watches the parts of a ban and of its waivers, and notes each waiver that is not needed.
    pub fn watch_ban(&mut self, ban: &Ban, env: &Env) -> Node {
        let ban_env = env.in_rule(ban.site.rule);
        let mut steps = vec![self.watch_parts(ban.site, ban.guard.as_ref(), &ban_env)];

        for (site, guard) in ban.waivers.iter().rev().take(MOST_WATCHED_WAIVERS) {
            if !self.is_examined(*site) {
                continue;
            }
            let waiver_env = env.in_rule(site.rule);
            steps.push(self.watch_parts(*site, guard.as_ref(), &waiver_env));

            let forbids = self.applies(ban.site, &ban.guard, &ban_env);
            let waives = self.applies(*site, guard, &waiver_env);
            let is_needless = self.builder.and(&self.builder.not(&forbids), &waives);
            let is_needless = self.builder.catching(&is_needless, &truth(false));
            let note = self.note(Note::Needless(*site), &[]);
            steps.push(self.builder.when(&is_needless, &note));
        }
        self.builder.sequence(steps)
    }

    /// The note that stands in for a statement or a hook, if that is left out.
    pub fn stand_in_for(&mut self, site: Site) -> Option<Node> {
        if !self.mode.left_out.contains(&site) {
            return None;
        }
        Some(self.note(Note::LeftOut(site), &[]))
    }

    /// Builds `compare(a, b)` of two texts, after any note of what they are.
    pub fn overheard(
        &mut self,
        a: &Node,
        b: &Node,
        compare: impl FnOnce(&Self, &Node, &Node) -> Node,
    ) -> Node {
        if !self.mode.notes_texts {
            return compare(self, a, b);
        }
        self.let_in(a, Type::TEXT, |lowerer, a| {
            lowerer.let_in(b, Type::TEXT, |lowerer, b| {
                let note = lowerer.note(Note::Compared, &[a, b]);
                let result = compare(lowerer, a, b);
                lowerer.builder.sequence([note, result])
            })
        })
    }
}
