//! The entry points that serve the host outside the course of play: who sees what, what a `show`
//! says, and the steps and values of tests.

use crate::compile::Note;
use crate::compile::ir::{Node, NodeKind, load, nothing, word};
use crate::compile::lower::{Env, Lowerer};
use crate::model::{NONE, Word};
use crate::types::{CheckedProbe, ExpectedPart, Rules, Show, StoreId};
use crate::vm::Routine;

impl Lowerer<'_> {
    /// Notes the audience of each secret store, for every combination of its keys.
    pub(super) fn note_audiences(&mut self) -> Node {
        let mut steps = Vec::new();
        for id in secret_stores(self.rules) {
            steps.push(self.for_all_keys(id, &|lowerer, keys| {
                let audience = lowerer.store_audience(id, keys);
                let values: Vec<_> = keys.iter().chain([&audience]).collect();
                lowerer.note(Note::Audience(id), &values)
            }));
        }
        self.builder.sequence(steps)
    }

    /// Notes each line that a `show` gives `me`, for the watcher that the host names.
    pub(super) fn show(&mut self, show: &Show) -> Node {
        let watcher = self.host_argument(0);
        let mut steps = vec![self.builder.store(self.plan.watcher, &watcher)];

        // Even the number of lines would tell something of a secret that they are drawn from, so
        // their source is read on its own first.
        if let Some(iteration) = &show.each {
            let env = Env::outside(self).in_rule(show.site.rule);
            let mut sources = Vec::new();
            for term in iteration.terms() {
                sources.push(self.term(term, &env));
            }
            let in_force = self.in_force(show.site);
            let read_sources = self.discard_values(sources);
            steps.push(self.builder.when(&in_force, &read_sources));
            steps.push(self.note(Note::LinesListed, &[]));
        }

        let lines = self.for_shown_lines(show, |lowerer, text| lowerer.note(Note::Shown, &[&text]));
        steps.push(self.credited(show.site, lines));
        self.located(show.site, &self.builder.sequence(steps))
    }

    /// Runs the code that `use_text` builds on the text of each line of a `show` that is in force.
    fn for_shown_lines(&mut self, show: &Show, use_text: fn(&mut Self, Node) -> Node) -> Node {
        let env = Env::outside(self).in_rule(show.site.rule);
        let lines = match &show.each {
            Some(iteration) => {
                let each = self.iteration(iteration, &env);
                let text = self.shown_text(show, &each.env);
                let line = use_text(self, text);
                self.builder
                    .op(NodeKind::For(each.member), [&each.source, &line])
            }
            None => {
                let text = self.shown_text(show, &env);
                use_text(self, text)
            }
        };
        let in_force = self.in_force(show.site);
        self.builder.when(&in_force, &lines)
    }

    /// The text of one line of a `show`, which is absent where the line's condition fails.
    fn shown_text(&mut self, show: &Show, env: &Env) -> Node {
        let holds = self.condition(&show.guard, env);
        let text = self.term(&show.text, env);
        self.builder.if_else(&holds, &text, &word(NONE))
    }

    /// Works out, only for its faults, all that play does not: the standing of `me`, what is shown
    /// to them, and who sees what.
    pub(super) fn inspection(&mut self) -> Node {
        let rules = self.rules;
        let me = load(self.plan.slots.me);
        let standing = self.call_def(rules.core.standing, vec![me], &Env::outside(self));

        let mut inspected = vec![standing];
        for show in &rules.shows {
            let lines =
                self.for_shown_lines(show, |lowerer, text| lowerer.discard_values(vec![text]));
            inspected.push(self.located(show.site, &lines));
        }
        for id in secret_stores(rules) {
            inspected.push(self.for_all_keys(id, &|lowerer, keys| {
                // `store_audience` would catch the very fault that is being looked for.
                let audience = lowerer.audience_body(id, keys);
                lowerer.discard_values(vec![audience])
            }));
        }

        inspected.retain(|code| code.effects.may_fault);
        self.discard_values(inspected)
    }

    /// Runs the steps of a test or of the REPL, or notes the value that it asks for.
    pub(super) fn probe(&mut self, probe: &CheckedProbe) -> Node {
        let env = Env::outside(self);
        match probe {
            // The steps change the position without a move, so it is counted afresh.
            CheckedProbe::Steps(steps) => {
                let recount = self.recount_position();
                let is_asking = self.builder.routine(Routine::Asking, []);
                let recount = self.builder.when(&self.builder.not(&is_asking), &recount);
                let steps = [self.steps(steps, &env), self.set_me_to_turn(), recount];
                self.builder.sequence(steps)
            }
            CheckedProbe::Value(site, term) => {
                let value = self.term(term, &env);
                let note = self.note(Note::Value, &[&value]);
                self.located(*site, &note)
            }
            CheckedProbe::Condition(site, parts) => {
                let notes = self.note_failed_part(parts, &env);
                self.located(*site, &notes)
            }
        }
    }

    /// Notes the index of the first part that fails, and then its operand. It notes nothing if all
    /// of them hold.
    fn note_failed_part(&mut self, parts: &[ExpectedPart], env: &Env) -> Node {
        let mut rest = nothing();
        for (index, part) in parts.iter().enumerate().rev() {
            let holds = self.term(&part.holds, env);
            let mut notes = vec![self.note(Note::Value, &[&word(index as Word)])];
            if let Some((_, operand)) = &part.operand {
                let value = self.term(operand, env);
                notes.push(self.note(Note::Value, &[&value]));
            }
            let notes = self.builder.sequence(notes);
            rest = self.builder.if_else(&holds, &rest, &notes);
        }
        rest
    }

    /// A statement that works values out only for their effects and faults.
    fn discard_values(&self, mut values: Vec<Node>) -> Node {
        values.push(nothing());
        self.builder.sequence(values)
    }
}

/// The stores that are declared with `seen by`.
fn secret_stores(rules: &Rules) -> impl Iterator<Item = StoreId> {
    rules
        .store_ids()
        .filter(|id| rules.stores[id.index()].seen_by.is_some())
}
