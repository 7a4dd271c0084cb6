//! Adds the notes from which the validator and playtests learn how often each rule applies.
//!
//! A coverage program notes when each hook's or ban's condition holds. In the covered files it also
//! notes why a condition fails, what each assignment changes, and which hooks are overruled.

use super::{Env, Lowerer};
use crate::compile::ir::{Node, NodeKind, Var, full_set, load, nothing, truth, var, word};
use crate::compile::{Note, Purpose};
use crate::model::{Site, Type, Word, limits};
use crate::types::{Movement, Procedure, StoreId, passes_on};

/// How many pairs of an `instead` hook and an older one are watched, starting from the newest.
/// There are as many pairs as the square of the hooks, and each needs code and a constant.
const MOST_OVERRULING_PAIRS: usize = 4096;

impl Lowerer<'_> {
    /// Whether a site is in one of the covered files.
    pub fn is_covered(&self, site: Site) -> bool {
        self.mode.covered_files.contains(&site.span.file)
    }

    /// A condition that also notes when it holds. In a covered file, it notes which of its
    /// conjuncts fails, too.
    pub fn with_coverage(&mut self, site: Site, holds: Node) -> Node {
        if self.mode.purpose < Purpose::Coverage {
            return holds;
        }
        let passed_note = self.note(Note::Passed(site), &[]);
        let passed = self.builder.sequence([passed_note, truth(true)]);
        if !self.is_covered(site) {
            return self.builder.and(&holds, &passed);
        }

        self.record_possibility(site, &holds);
        let mut tests = self.builder.conjuncts_of(&holds);
        // Each test nests the rest one level deeper, so a very long condition stays whole.
        if tests.len() > limits::NESTING {
            tests = vec![holds];
        }

        let mut rest = passed;
        for (index, test) in tests.iter().enumerate().rev() {
            let missed_note = self.note(Note::Missed(site, index), &[]);
            let missed = self.builder.sequence([missed_note, truth(false)]);
            rest = self.builder.if_else(test, &rest, &missed);
        }
        rest
    }

    /// Records whether a site's condition can ever hold. A site can be lowered more than once, and
    /// is impossible only if it is so every time.
    pub fn record_possibility(&mut self, site: Site, holds: &Node) {
        let never_holds = self.never_holds(holds);
        let is_impossible = self.impossible.entry(site).or_insert(true);
        *is_impossible &= never_holds;
    }

    /// Whether a condition is known to fail, whatever the state and the variables are.
    fn never_holds(&self, condition: &Node) -> bool {
        let tests = self.builder.conjuncts_of(condition);
        if condition.is_false() || tests.iter().any(Node::is_false) {
            return true;
        }
        if tests.iter().any(asks_for_too_many) {
            return true;
        }

        // The tests of one variable may rule out its every value, as `card is 7 and card is 8` do.
        for name in variables_in(condition) {
            let own_tests = tests.iter().filter(|test| test.depends_only_on(name));
            let own_tests: Vec<_> = own_tests.cloned().collect();
            let passes = self.builder.all(&own_tests);
            if let Some(results) = self.builder.tabulate(&passes, name)
                && results.iter().all(Node::is_false)
            {
                return true;
            }
        }
        false
    }

    /// Notes each line of movement that gives a piece of `me` somewhere to go. The game's own
    /// lines, which belong to no rule, count only in a covered file.
    pub fn survey_movement(&mut self) -> Node {
        let mut steps = Vec::new();
        for movement in &self.rules.movements {
            if movement.site.rule.is_some() || self.is_covered(movement.site) {
                steps.push(self.survey_line(movement));
            }
        }
        self.builder.sequence(steps)
    }

    fn survey_line(&mut self, movement: &Movement) -> Node {
        let slots = self.plan.slots;
        let me = load(slots.me);
        let builder = &self.builder;
        let from = builder.fresh(Type::CELL);
        let piece = builder.load_at(slots.occupant, &var(from));

        let cells_of_kind = match movement.kind {
            Some(kind) => builder.load_at(slots.kind_cells, &word(kind.word())),
            None => full_set(),
        };
        let my_cells = builder.load_at(slots.owner_cells, &me);
        let starts = builder.intersection(&my_cells, &cells_of_kind);

        let targets = self.movement_line(movement, &piece, &var(from), &me);
        let leads_somewhere = self.builder.any(&targets);
        // A ban may keep play from asking this.
        let leads_somewhere = self.builder.catching(&leads_somewhere, &truth(false));
        let noted = self.with_coverage(movement.site, leads_somewhere);
        // The condition is asked only for its notes.
        let ask = self.builder.when(&noted, &nothing());
        self.builder.op(NodeKind::For(from), [&starts, &ask])
    }

    /// Writes a variable, and notes any change, with whether it takes no account of the old value.
    pub fn write_with_coverage(
        &mut self,
        site: Site,
        id: StoreId,
        keys: &[Node],
        value: &Node,
    ) -> Node {
        let ty = self.rules.stores[id.index()].ty;
        let reads_old_value = value.effects.reads & self.plan.arrays[id.index()].parts != 0;
        let wrote = Note::Wrote {
            site,
            store: id,
            blind: !reads_old_value,
        };
        let noted_keys: Vec<_> = keys.iter().collect();

        self.let_in(value, ty, |lowerer, value| {
            let old = lowerer.read(id, keys);
            let note = lowerer.note(wrote, &noted_keys);
            let builder = &lowerer.builder;
            let changes = builder.not(&builder.identical(&old, value, ty));
            let note_change = builder.when(&changes, &note);
            let write = lowerer.write(id, keys, value);
            lowerer.builder.sequence([note_change, write])
        })
    }

    /// Notes each older hook that applies, but that the `instead` at `index` keeps from running.
    pub fn note_overruled(&mut self, procedure: &Procedure, index: usize, env: &Env) -> Node {
        let newer = &procedure.insteads[index];
        if !self.is_covered(newer.site) || passes_on(&newer.body) {
            return nothing();
        }

        let mut notes = Vec::new();
        for older in procedure.insteads[..index].iter().chain(&procedure.afters) {
            if self.overruling_pairs == MOST_OVERRULING_PAIRS {
                break;
            }
            self.overruling_pairs += 1;
            let older_env = env.in_rule(older.site.rule);
            let applies = self.applies(older.site, &older.guard, &older_env);
            // Play never asks this, so the newer hook may be what keeps it from a fault.
            let applies = self.builder.catching(&applies, &truth(false));
            let overruled = Note::Overruled {
                older: older.site,
                newer: newer.site,
            };
            let note = self.note(overruled, &[]);
            notes.push(self.builder.when(&applies, &note));
        }
        if notes.is_empty() {
            return nothing();
        }

        let applies = self.applies(newer.site, &newer.guard, &env.in_rule(newer.site.rule));
        let notes = self.builder.sequence(notes);
        self.builder.when(&applies, &notes)
    }
}

/// Whether a test wants a count to be higher than it can be, as `count(A in me.hand) == 5` does.
fn asks_for_too_many(test: &Node) -> bool {
    let is_below =
        |count: &Node, number: &Node, margin: Word| match (highest_count(count), number.word()) {
            (Some(highest), Some(number)) => highest - margin < number,
            _ => false,
        };
    match (&test.kind, &test.children[..]) {
        (NodeKind::Equal(_), [a, b]) => is_below(a, b, 0) || is_below(b, a, 0),
        (NodeKind::Less, [number, count]) => is_below(count, number, 1),
        // `count >= number` is `not count < number`.
        (NodeKind::If, [less, then, _]) if less.kind == NodeKind::Less && then.is_false() => {
            is_below(&less.children[0], &less.children[1], 0)
        }
        _ => false,
    }
}

/// The most that a node can give, if it counts some members of a constant set.
fn highest_count(count: &Node) -> Option<Word> {
    if count.kind != NodeKind::Count {
        return None;
    }
    let [counted] = &count.children[..] else {
        return None;
    };
    if counted.kind != NodeKind::Intersection {
        return None;
    }
    let constant = counted.children.iter().find_map(Node::set)?;
    Some(constant.count() as Word)
}

/// Each variable that a tree uses, whether free or bound, in order of id.
fn variables_in(tree: &Node) -> Vec<Var> {
    let mut names = Vec::new();
    tree.visit(&mut |node| {
        if let NodeKind::Var(name) = node.kind {
            names.push(name);
        }
    });
    names.sort_unstable_by_key(|name| name.id);
    names.dedup();
    names
}
