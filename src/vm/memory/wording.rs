//! Puts the heap's lists and texts into words.

use std::ops::Range;

use super::heap::{Heap, TextSource};
use crate::model::{Components, NONE, Sort, Type, Word, limits};

/// A value in words, and where they name a seat, a card or a rule.
#[derive(Default)]
pub struct Wording {
    pub text: String,
    pub mentions: Vec<Mention>,
}

pub struct Mention {
    pub place: Range<usize>,
    pub sort: Sort,
    pub value: Word,
}

impl Heap {
    /// A single value or a list, in words. One that is longer than a line is cut short.
    pub fn show(&self, components: &Components, ty: Type, value: Word) -> String {
        self.wording(components, ty, value).text
    }

    /// The words that `show` gives, with what they mention.
    pub fn wording(&self, components: &Components, ty: Type, value: Word) -> Wording {
        let mut writer = ValueWriter {
            heap: self,
            components,
            budget: limits::LINE_CHARACTERS,
            written: Wording::default(),
        };
        writer.value(ty, value, 0);
        if writer.budget == 0 {
            writer.write("…");
        }
        writer.written
    }
}

/// A text can hold itself many times over, so the work has a budget.
struct ValueWriter<'a> {
    heap: &'a Heap,
    components: &'a Components,
    budget: usize,
    written: Wording,
}

impl ValueWriter<'_> {
    fn write(&mut self, words: &str) {
        self.written.text += words;
    }

    fn value(&mut self, ty: Type, value: Word, depth: usize) {
        if self.budget == 0 {
            return;
        }
        self.budget -= 1;
        if depth > limits::JOINS {
            return self.write("…");
        }
        match ty {
            Type::TEXT => self.text(value, depth),
            Type::One(sort) => self.name(sort, value),
            Type::Set(sort) | Type::List(sort) => self.list(sort, value, depth),
        }
    }

    fn name(&mut self, sort: Sort, value: Word) {
        let start = self.written.text.len();
        self.write(&self.components.name(sort, value));
        if value != NONE && matches!(sort, Sort::Player | Sort::Card | Sort::Rule) {
            let place = start..self.written.text.len();
            self.written.mentions.push(Mention { place, sort, value });
        }
    }

    fn list(&mut self, sort: Sort, list: Word, depth: usize) {
        if list == Heap::EMPTY_LIST {
            let none = if sort == Sort::Player {
                "nobody"
            } else {
                "nothing"
            };
            return self.write(none);
        }
        let mut entries = self.heap.items(list);
        entries.truncate(self.budget);
        for (index, &entry) in entries.iter().enumerate() {
            if index > 0 {
                let is_last = index + 1 == entries.len();
                self.write(if is_last { " and " } else { ", " });
            }
            self.value(Type::One(sort), entry, depth + 1);
        }
    }

    fn text(&mut self, text: Word, depth: usize) {
        if text == NONE {
            return self.write("none");
        }
        match self.heap.text_source(text) {
            TextSource::Typed(typed) => self.write(typed),
            TextSource::Template(template, values) => self.template(template, &values, depth),
        }
    }

    fn template(&mut self, template: Word, values: &[Word], depth: usize) {
        let Some(template) = self.components.templates.get(template as usize) else {
            return;
        };
        let length = template.parts.iter().map(String::len).sum();
        self.budget = self.budget.saturating_sub(length);

        self.write(&template.parts[0]);
        for (hole, (&ty, &value)) in template.holes.iter().zip(values).enumerate() {
            self.value(ty, value, depth + 1);
            self.write(&template.parts[hole + 1]);
        }
    }
}
