//! A name for each value that no other value of its sort has.
//!
//! The machine's numbers change with the rules and with the compiler. These names do not, so they
//! are what a save holds, and how a position passes from one program to another. The second copy
//! of the card `Qd` is `Qd #2`.

use std::collections::HashMap;
use std::sync::Arc;

use crate::model::{Components, EnumId, Item, NONE, Sort, Type, Word};
use crate::vm::Heap;

/// What stands between a name and the number of its copy.
const COPY_MARK: &str = " #";

/// The name of a value. An absent value has none.
pub type ValueName = Option<String>;

/// The names of the values of one finite sort.
struct SortNames {
    names: Arc<[String]>,
    values: HashMap<String, Word>,
}

pub struct Names(HashMap<Sort, SortNames>);

impl Names {
    pub fn new(components: &Components) -> Names {
        let mut sorts = vec![
            Sort::Truth,
            Sort::Player,
            Sort::Piece,
            Sort::Kind,
            Sort::Card,
            Sort::Cell,
            Sort::Direction,
            Sort::Rule,
            Sort::Action,
            Sort::Zone(Item::Card),
            Sort::Zone(Item::Piece),
        ];
        let enums = (0..components.enums.len()).map(EnumId::new);
        sorts.extend(enums.map(Sort::Enum));

        let named = |sort| (sort, SortNames::new(components, sort));
        Names(sorts.into_iter().map(named).collect())
    }

    /// The name of every value of a finite sort, in order.
    pub fn all(&self, sort: Sort) -> Arc<[String]> {
        let known = self.0.get(&sort);
        known.map(|known| known.names.clone()).unwrap_or_default()
    }

    /// The name of a value of a finite sort.
    pub fn name(&self, sort: Sort, value: Word) -> ValueName {
        self.0.get(&sort)?.names.get(value as usize).cloned()
    }

    /// The value of a finite sort that has a name. A copy that there no longer is stands for the
    /// first of its name.
    pub fn value(&self, sort: Sort, name: &str) -> Option<Word> {
        let values = &self.0.get(&sort)?.values;
        if let Some(&value) = values.get(name) {
            return Some(value);
        }
        let (first_copy, _) = name.rsplit_once(COPY_MARK)?;
        values.get(first_copy).copied()
    }

    /// The name of a value of any sort. A number or a text is its own name.
    pub fn write(
        &self,
        components: &Components,
        heap: &Heap,
        sort: Sort,
        value: Word,
    ) -> ValueName {
        match sort {
            Sort::Number => Some(value.to_string()),
            Sort::Text if value == NONE => None,
            Sort::Text => Some(heap.show(components, Type::TEXT, value)),
            _ => self.name(sort, value),
        }
    }

    /// The value that `write` gave a name to, if there is such a value here.
    pub fn read(&self, heap: &mut Heap, sort: Sort, name: &ValueName) -> Option<Word> {
        match (sort, name) {
            (_, None) if sort.can_be_absent() => Some(NONE),
            (_, None) => None,
            (Sort::Number, Some(digits)) => digits.parse().ok(),
            (Sort::Text, Some(text)) => Some(heap.typed_text(text)),
            (_, Some(name)) => self.value(sort, name),
        }
    }
}

impl SortNames {
    fn new(components: &Components, sort: Sort) -> SortNames {
        let mut names = Vec::new();
        let mut values = HashMap::new();
        let mut copies: HashMap<String, usize> = HashMap::new();
        for value in 0..components.size(sort) as Word {
            let mut name = match sort {
                Sort::Piece => value.to_string(),
                _ => components.name(sort, value),
            };
            let copy = copies.entry(name.clone()).or_default();
            *copy += 1;
            if *copy > 1 {
                name = format!("{name}{COPY_MARK}{copy}");
            }
            values.insert(name.clone(), value);
            names.push(name);
        }
        let names = names.into();
        SortNames { names, values }
    }
}
