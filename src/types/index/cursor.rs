//! Says which names could stand where the cursor is.

use super::{Cursor, DefinitionId, DefinitionKind, Indexer};
use crate::model::{Sort, Type};
use crate::syntax::Expression;
use crate::types::checker::{Meaning, Nearness};
use crate::types::expressions::element_sort;
use crate::types::tree::builtins::SIGNATURES;

/// The engine's functions of any set or list, which have no signature to say so.
const OF_COLLECTIONS: [&str; 8] = [
    "any", "count", "first", "max", "min", "random", "reversed", "sorted",
];
/// Its functions of a seat or of a value of an enumeration.
const OF_ORDERED_VALUES: [&str; 2] = ["next", "number"];

impl Indexer<'_> {
    /// `receiver` is what stands before a dot that the cursor follows.
    pub(super) fn note_cursor(&mut self, receiver: Option<&Expression>, is_statement: bool) {
        let mut candidates = self.visible_definitions();
        let starts_statement = is_statement && receiver.is_none();
        if let Some(receiver) = receiver {
            let ty = self.type_of(receiver);
            candidates.retain(|&id| self.is_member_of(id, ty));
        } else {
            candidates.retain(|&id| fits(self.index.get(id).kind, starts_statement));
            let locals = self.locals.iter().rev().copied();
            candidates.splice(..0, locals);
        }
        self.index.cursor = Some(Cursor {
            candidates,
            starts_statement,
            follows_dot: receiver.is_some(),
        });
    }

    /// All that can be named here, the likeliest first.
    fn visible_definitions(&self) -> Vec<DefinitionId> {
        let mut ranked = Vec::new();
        for name in self.checker.symbols.keys() {
            for (nearness, symbol) in self.checker.visible(name) {
                let is_numeral =
                    matches!(symbol.meaning, Meaning::EnumValue(..)) && name.parse::<i32>().is_ok();
                if !is_numeral && let Some(id) = self.of_symbol(&symbol) {
                    ranked.push((rank(nearness), id));
                }
            }
        }
        ranked.extend(
            self.builtins
                .values()
                .map(|&id| (rank(Nearness::Builtin), id)),
        );
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, id)| id).collect()
    }

    /// Whether something can follow a dot. If the type before it is not known, any function can.
    fn is_member_of(&self, id: DefinitionId, receiver: Option<Type>) -> bool {
        let definition = self.index.get(id);
        let name = definition.name.as_str();
        let takes = |wanted: Type| receiver.is_none_or(|given| converts(given, wanted));
        match definition.kind {
            DefinitionKind::Def | DefinitionKind::Variable | DefinitionKind::Zone => {
                let first = definition.parameters.first();
                first.is_some_and(|first| self.index.get(first.id).ty.is_none_or(takes))
            }
            DefinitionKind::Enumeration => {
                let is_face =
                    |enumeration| self.checker.describes(Sort::Enum(enumeration), Sort::Card);
                takes(Type::One(Sort::Card)) && self.checker.enum_named(name).is_some_and(is_face)
            }
            DefinitionKind::Builtin if OF_COLLECTIONS.contains(&name) => receiver.is_none_or(
                |given| !matches!(given, Type::One(sort) if !matches!(sort, Sort::Zone(_))),
            ),
            DefinitionKind::Builtin if OF_ORDERED_VALUES.contains(&name) => receiver
                .is_none_or(|given| matches!(given, Type::One(Sort::Player | Sort::Enum(_)))),
            DefinitionKind::Builtin => {
                let signatures = SIGNATURES.iter().filter(|signature| signature.name == name);
                signatures
                    .filter_map(|signature| signature.parameters.first())
                    .any(|first| takes(first.ty))
            }
            _ => false,
        }
    }
}

/// After the file's own names come those that every author knows, and then the game's.
fn rank(nearness: Nearness) -> u8 {
    match nearness {
        Nearness::SameRule | Nearness::SameFile => 0,
        Nearness::Builtin | Nearness::LaterBuiltin => 1,
        Nearness::Std => 2,
        Nearness::OlderFile | Nearness::LaterBundled => 3,
        Nearness::NewerFile | Nearness::RuleInSameFile | Nearness::OtherRule => 4,
    }
}

/// Whether a value can be given for a parameter. A function of one thing is called for each of
/// several, and a zone stands for what it holds.
fn converts(given: Type, wanted: Type) -> bool {
    given.sort() == wanted.sort() || element_sort(given) == wanted.sort()
}

/// A statement calls a procedure, or changes a variable that any value may lead to.
fn fits(kind: DefinitionKind, starts_statement: bool) -> bool {
    match kind {
        DefinitionKind::Procedure | DefinitionKind::Primitive => starts_statement,
        DefinitionKind::Rule
        | DefinitionKind::Kind
        | DefinitionKind::EnumValue
        | DefinitionKind::Option => !starts_statement,
        _ => true,
    }
}
