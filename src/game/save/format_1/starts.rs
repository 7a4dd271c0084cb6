//! Starting values, which were worked out strictly as declared, with those that last the match
//! first.

use std::collections::HashSet;

use super::Stage;
use super::declarations::expressions_of;
use crate::link::Member;
use crate::model::{Span, Type};
use crate::syntax::{DeclarationKind, Expression, ExpressionKind, StoreDecl};
use crate::types::{DefId, Lifetime, StoreId, TermKind};

/// One starting value, and the variables and zones that it found still blank.
struct StartReader {
    /// What the names made for it end in.
    suffix: String,
    blank: HashSet<StoreId>,
    copied: HashSet<DefId>,
}

impl Stage<'_> {
    pub(super) fn start(&mut self, member: &Member, storage: &StoreDecl) {
        let rules = self.rules;
        let Some(start) = &storage.start else { return };
        let Some(id) = rules
            .store_ids()
            .find(|id| rules.stores[id.index()].site.span == member.declaration.span)
        else {
            return;
        };
        // One that was added in play found every variable in place.
        if !self
            .set
            .sources
            .get(member.scope.file)
            .name
            .starts_with("(typed")
        {
            let blank = rules
                .read_by_start(id)
                .into_iter()
                .filter(|&other| self.was_blank(other, id))
                .collect();
            let mut reader = StartReader {
                suffix: format!("for_{}_{}_", storage.name.text, start.span.start),
                blank,
                copied: HashSet::new(),
            };
            for (span, template) in self.blanking(start, member, &mut reader) {
                self.patch(span, &template, &[]);
            }
        }
        self.read_last_turns_values(id, member, start);
        let Some(item) = rules.stores[id.index()].holds else {
            return;
        };
        // A list's order was passed over.
        if matches!(self.type_of(start), Some(Type::List(_))) {
            self.as_set(start);
        }
        // Where any zone lasted the match, no zone could start with what another already held.
        if rules
            .stores
            .iter()
            .any(|other| other.holds == Some(item) && other.lasts == Lifetime::Match)
        {
            self.keep_to_loose_things(id, start);
        }
    }

    /// One that lasts a turn found a later one as the last turn had left it. Reading each other,
    /// they start as declared.
    fn read_last_turns_values(&mut self, id: StoreId, member: &Member, start: &Expression) {
        let rules = self.rules;
        let lasts_a_turn = |id: StoreId| rules.stores[id.index()].lasts == Lifetime::Turn;
        let is_earlier_reader = |&other: &StoreId| {
            other < id && lasts_a_turn(other) && rules.read_by_start(other).contains(&id)
        };
        if !lasts_a_turn(id) {
            return;
        }
        for reader in rules
            .store_ids()
            .filter(is_earlier_reader)
            .map(|reader| &rules.stores[reader.index()])
        {
            let keys = Vec::from_iter(reader.keys.iter().map(|_| "none")).join(", ");
            let read = if keys.is_empty() {
                reader.name.clone()
            } else {
                format!("{}({keys})", reader.name)
            };
            let name = format!("reads_{}_{}_", reader.name, start.span.start);
            self.append(
                member,
                &format!("\ndef {name}: truth = yes or \"{{{read}}}\" == \"\""),
            );
            self.patch(
                start.span,
                &format!("if {name} {{ $0 }} else {{ $0 }}"),
                &[start.span],
            );
        }
    }

    fn keep_to_loose_things(&mut self, id: StoreId, start: &Expression) {
        let rules = self.rules;
        let store = &rules.stores[id.index()];
        let earlier = rules.store_ids().filter(|&other| {
            let zone = &rules.stores[other.index()];
            zone.holds == store.holds
                && (store.lasts == Lifetime::Turn || other == id || !self.was_blank(other, id))
        });
        let mut template = String::from("{it_ for it_ in ($0)}");
        for other in earlier
            .filter(|&other| other != id)
            .map(|other| &rules.stores[other.index()])
        {
            template += &match other.keys[..] {
                [(_, sort)] => format!(
                    " - every({}).{}",
                    rules.components.type_name(Type::One(sort)),
                    other.name
                ),
                _ => format!(" - {}", other.name),
            };
        }
        self.patch(start.span, &template, &[start.span]);
    }

    fn was_blank(&self, read: StoreId, reader: StoreId) -> bool {
        let stage = |id: StoreId| (self.rules.stores[id.index()].lasts != Lifetime::Match, id);
        let starts_again_each_turn = self.rules.stores[reader.index()].lasts == Lifetime::Turn;
        stage(read) > stage(reader)
            && !starts_again_each_turn
            && !self.constants.is_constant_start(read)
    }

    /// The changes that have an expression read blanks, by way of copies of the definitions that it
    /// uses.
    fn blanking(
        &mut self,
        expression: &Expression,
        member: &Member,
        reader: &mut StartReader,
    ) -> Vec<(Span, String)> {
        let name = match &*expression.kind {
            ExpressionKind::Name(_) => Some(expression.span),
            ExpressionKind::Call(name, _) => Some(name.span),
            _ => None,
        };
        let mut changes = Vec::new();
        if let Some((name, term)) = name.zip(self.term(expression)) {
            let text = self.set.sources.text(name);
            for part in term.all() {
                match *part.kind {
                    TermKind::Store(id, _)
                        if reader.blank.contains(&id)
                            && self.rules.stores[id.index()].name == text =>
                    {
                        changes.push((name, self.blank_of(id, member, reader)));
                    }
                    TermKind::Call(id, _)
                        if self.rules.def(id).name == text && self.reads_blank(id, reader) =>
                    {
                        self.copy_def(id, member, reader);
                        changes.push((name, format!("{text}_{}", reader.suffix)));
                    }
                    _ => continue,
                }
                break;
            }
        }
        for child in expression.kind.children() {
            changes.extend(self.blanking(child, member, reader));
        }
        changes
    }

    fn reads_blank(&self, id: DefId, reader: &StartReader) -> bool {
        let uses = self
            .rules
            .uses(self.rules.versions(id).map(|def| &def.body), &[]);
        reader.blank.iter().any(|&store| uses.reads(store))
    }

    /// Declares a definition that takes a store's keys and gives a blank, and gives its name.
    fn blank_of(&mut self, id: StoreId, member: &Member, reader: &StartReader) -> String {
        let store = &self.rules.stores[id.index()];
        let type_name = |ty| self.rules.components.type_name(ty);
        let name = format!("{}_{}", store.name, reader.suffix);
        let keys = Vec::from_iter(
            store
                .keys
                .iter()
                .zip(1..)
                .map(|(&(_, sort), at)| format!("key_{at}: {}", type_name(Type::One(sort)))),
        );
        let blank = match store.ty {
            Type::NUMBER => "0",
            Type::TRUTH => "no",
            _ => "none",
        };
        self.append(
            member,
            &format!(
                "\ndef {name}({}): {} = {blank}",
                keys.join(", "),
                type_name(store.ty)
            ),
        );
        name
    }

    /// Declares each version of a definition again, under another name.
    fn copy_def(&mut self, id: DefId, member: &Member, reader: &mut StartReader) {
        if !reader.copied.insert(id) {
            return;
        }
        let mut versions = Vec::from_iter(self.rules.versions(id).map(|def| def.site.span));
        versions.reverse();
        for (at, place) in versions.into_iter().enumerate() {
            let Some(declaration) = self
                .set
                .members
                .iter()
                .map(|it| &it.declaration)
                .find(|it| it.span == place)
            else {
                continue;
            };
            let DeclarationKind::Def(def) = &declaration.kind else {
                continue;
            };
            let mut changes = vec![(
                def.name.span,
                format!("{}_{}", def.name.text, reader.suffix),
            )];
            for expression in expressions_of(&declaration.kind) {
                changes.extend(self.blanking(expression, member, reader));
            }
            changes.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
            let whole = declaration.whole;
            let mut text = self.set.sources.text(whole).to_string();
            for (span, new) in changes {
                text.replace_range(
                    (span.start - whole.start) as usize..(span.end - whole.start) as usize,
                    &new,
                );
            }
            self.append(
                member,
                &format!("\n{}{text}", if at == 0 { "" } else { "replace " }),
            );
        }
    }
}
