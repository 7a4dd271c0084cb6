//! Notes of which conditions hold, for counting how often rules apply.

use super::{Env, Lowerer};
use crate::compile::ir::{Node, NodeKind, Var, full_set, load, nothing, truth, var, word};
use crate::compile::{Note, Purpose};
use crate::model::{Site, Type, limits};
use crate::types::{Hook, Procedure, StoreId, passes_on};

impl Lowerer<'_> {
    pub fn is_gauged(&self, site: Site) -> bool {
        self.mode.covered_files.contains(&site.span.file)
    }

    /// The same condition, which now notes when it holds. A gauged one also notes which of its parts failed.
    pub fn gated(&mut self, site: Site, holds: Node) -> Node {
        if self.mode.purpose < Purpose::Coverage {
            return holds;
        }
        let passed = self.note(Note::Passed(site), &[]);
        let passed = self.builder.sequence([passed, truth(true)]);
        if !self.is_gauged(site) {
            return self.builder.and(&holds, &passed);
        }
        self.judge_possible(site, &holds);
        let mut parts = Vec::new();
        self.builder.conjuncts(&holds, true, &mut parts);
        if parts.len() > limits::NESTING {
            parts = vec![holds];
        }
        parts
            .iter()
            .enumerate()
            .rev()
            .fold(passed, |rest, (at, part)| {
                let missed = self.note(Note::Missed(site, at), &[]);
                self.builder
                    .if_else(part, &rest, &self.builder.sequence([missed, truth(false)]))
            })
    }

    /// A site can be lowered more than once, and is impossible only if it always is.
    pub fn judge_possible(&mut self, site: Site, holds: &Node) {
        let mut parts = Vec::new();
        self.builder.conjuncts(holds, true, &mut parts);
        let mut names = Vec::new();
        holds.visit(&mut |node| {
            names.extend(if let NodeKind::Var(name) = node.kind {
                Some(name)
            } else {
                None
            })
        });
        names.sort_unstable_by_key(|name| name.id);
        names.dedup();
        let rules_out = |&name: &Var| {
            let about = parts
                .iter()
                .filter(|part| part.free_vars[..] == [name.id] && part.effects.reads == 0)
                .cloned();
            let results = self
                .builder
                .tabulate(&self.builder.all(&Vec::from_iter(about)), name);
            results.is_some_and(|results| results.iter().all(|result| result.word() == Some(0)))
        };
        let never = holds.word() == Some(0)
            || parts.iter().any(|part| part.word() == Some(0))
            || names.iter().any(rules_out);
        *self.impossible.entry(site).or_insert(true) &= never;
    }

    /// Notes each line of movement that gives a piece of `me` somewhere to go.
    pub fn survey(&mut self) -> Node {
        let (slots, mut steps) = (self.plan.slots, Vec::new());
        let me = load(slots.me);
        for movement in &self.rules.movements {
            if movement.site.rule.is_none() && !self.is_gauged(movement.site) {
                continue;
            }
            let (from, b) = (self.builder.fresh(Type::CELL), &self.builder);
            let of_kind = movement.kind.map_or(full_set(), |kind| {
                b.load_at(slots.kind_cells, &word(kind.word()))
            });
            let (starts, piece) = (
                b.intersection(&b.load_at(slots.owner_cells, &me), &of_kind),
                b.load_at(slots.occupant, &var(from)),
            );
            let cells = self.line(movement, &piece, &var(from), &me);
            let leads_somewhere = self.builder.any(&cells);
            let leads_somewhere = self.gated(movement.site, leads_somewhere);
            steps.push(self.builder.op(
                NodeKind::For(from),
                [&starts, &self.builder.when(&leads_somewhere, &nothing())],
            ));
        }
        self.builder.sequence(steps)
    }

    /// Notes a change to a variable, and whether it takes no account of the old value.
    pub fn written_over(&mut self, site: Site, id: StoreId, keys: &[Node], value: &Node) -> Node {
        let blind = value.effects.reads & self.plan.arrays[id.index()].parts == 0;
        let ty = self.rules.stores[id.index()].ty;
        self.pinned(value, ty, |it, value| {
            let (old, note) = (
                it.read(id, keys),
                it.note(
                    Note::Wrote {
                        site,
                        store: id,
                        blind,
                    },
                    &Vec::from_iter(keys),
                ),
            );
            let steps = [
                it.builder
                    .when(&it.builder.not(&it.builder.alike(&old, value, ty)), &note),
                it.write(id, keys, value),
            ];
            it.builder.sequence(steps)
        })
    }

    /// Notes each older hook that applies, but that the `instead` at that place keeps from running.
    pub fn overruled(&mut self, procedure: &Procedure, at: usize, env: &Env) -> Node {
        let (newer, mut notes) = (&procedure.insteads[at], Vec::new());
        if self.is_gauged(newer.site) && !passes_on(&newer.body) {
            for Hook { site, guard, .. } in procedure.insteads[..at].iter().chain(&procedure.afters)
            {
                let applies = self.applies(*site, guard, &env.in_rule(site.rule));
                let note = self.note(
                    Note::Overruled {
                        older: *site,
                        newer: newer.site,
                    },
                    &[],
                );
                notes.push(self.builder.when(&applies, &note));
            }
        }
        if notes.is_empty() {
            return nothing();
        }
        let applies = self.applies(newer.site, &newer.guard, &env.in_rule(newer.site.rule));
        self.builder.when(&applies, &self.builder.sequence(notes))
    }
}
