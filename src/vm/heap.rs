//! Lists and texts. Each is made once and never changes, so the state holds just a word for it.

use rustc_hash::FxHashMap;

use super::FaultKind;
use crate::model::{Components, NONE, Sort, Template, TemplateId, Type, Word, limits, listed};

#[derive(Clone, Copy, Debug)]
struct Link {
    rest: Word,
    last: Word,
    length: Word,
}

#[derive(Clone, Debug, Default)]
pub struct Heap {
    links: Vec<Link>,
    known: FxHashMap<(Word, Word), Word>,
    typed: Vec<String>,
    typed_ids: FxHashMap<String, Word>,
}

impl Heap {
    pub const EMPTY_LIST: Word = 0;
    const PLAIN: Word = 1 << 30;
    const TYPED: Word = 1 << 29;

    /// A text with no holes. Any other is a list: its template, then its values.
    pub fn plain_text(template: TemplateId) -> Word {
        Self::PLAIN | template.word()
    }

    /// A text that comes from outside the rules.
    pub fn typed_text(&mut self, text: &str) -> Word {
        if let Some(&known) = self.typed_ids.get(text) {
            return known;
        }
        let id = Self::TYPED | self.typed.len() as Word;
        self.typed.push(text.into());
        self.typed_ids.insert(text.into(), id);
        id
    }

    pub fn clear(&mut self) {
        self.links.clear();
        self.known.clear();
        self.typed.clear();
        self.typed_ids.clear();
    }

    /// Whether it is far from its limit.
    pub fn is_roomy(&self) -> bool {
        self.links.len() < limits::LIST_ENTRIES / 8
    }

    fn link(&self, list: Word) -> Option<Link> {
        self.links.get((list as usize).wrapping_sub(1)).copied()
    }

    pub fn length(&self, list: Word) -> Word {
        self.link(list).map_or(0, |link| link.length)
    }

    pub fn append(&mut self, rest: Word, last: Word) -> Result<Word, FaultKind> {
        if let Some(&list) = self.known.get(&(rest, last)) {
            return Ok(list);
        }
        if self.links.len() >= limits::LIST_ENTRIES {
            return Err(FaultKind::ListsTooLong);
        }
        self.links.push(Link {
            rest,
            last,
            length: self.length(rest) + 1,
        });
        self.known.insert((rest, last), self.links.len() as Word);
        Ok(self.links.len() as Word)
    }

    pub fn extend(
        &mut self,
        list: Word,
        more: impl IntoIterator<Item = Word>,
    ) -> Result<Word, FaultKind> {
        more.into_iter()
            .try_fold(list, |list, last| self.append(list, last))
    }

    pub fn backwards(&self, list: Word) -> impl Iterator<Item = Word> {
        std::iter::successors(self.link(list), |link| self.link(link.rest)).map(|link| link.last)
    }

    pub fn items(&self, list: Word) -> Vec<Word> {
        let mut items: Vec<_> = self.backwards(list).collect();
        items.reverse();
        items
    }

    /// A single value or a list in words.
    pub fn show(&self, components: &Components, ty: Type, value: Word) -> String {
        let mut budget = limits::LINE_CHARACTERS;
        let words = self.words(components, ty, value, 0, &mut budget);
        if budget == 0 { words + "…" } else { words }
    }

    /// A text can hold itself many times over, so the work is bounded.
    fn words(
        &self,
        components: &Components,
        ty: Type,
        value: Word,
        depth: usize,
        budget: &mut usize,
    ) -> String {
        let Some(left) = budget.checked_sub(1) else {
            return String::new();
        };
        *budget = left;
        if depth > limits::JOINS {
            return "…".into();
        }
        let (template, values) = match ty {
            Type::TEXT if value == NONE => return "none".into(),
            Type::TEXT if value & Self::PLAIN != 0 => (value & !Self::PLAIN, Vec::new()),
            Type::TEXT if value & Self::TYPED != 0 => {
                return self
                    .typed
                    .get((value & !Self::TYPED) as usize)
                    .cloned()
                    .unwrap_or_default();
            }
            Type::TEXT => {
                let items = self.items(value);
                (
                    items.first().copied().unwrap_or(NONE),
                    items.into_iter().skip(1).collect(),
                )
            }
            Type::One(sort) => return components.name(sort, value),
            _ if value == Self::EMPTY_LIST => {
                return if ty.sort() == Sort::Player {
                    "nobody"
                } else {
                    "nothing"
                }
                .into();
            }
            Type::Set(sort) | Type::List(sort) => {
                let items = self.items(value).into_iter().take(*budget);
                return listed(
                    items.map(|item| {
                        self.words(components, Type::One(sort), item, depth + 1, budget)
                    }),
                    "and",
                );
            }
        };
        let Some(Template { parts, holes }) = components.templates.get(template as usize) else {
            return String::new();
        };
        *budget = budget.saturating_sub(parts.iter().map(String::len).sum());
        let filled = holes.iter().zip(values).zip(&parts[1..]);
        filled.fold(parts[0].clone(), |text, ((&ty, value), part)| {
            text + &self.words(components, ty, value, depth + 1, budget) + part
        })
    }
}
