//! What the compiler gives back: a program, and what the host needs to make sense of it.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, OnceLock};

use super::{Note, StateArray};
use crate::model::{ActionId, Bits, KindId, Site, Word};
use crate::types::{Movement, RecordDef, Rules, StoreId};
use crate::vm::{Engine, Executable, Label, Program, SetAddress, WordAddress};

/// A game's rules, compiled for one purpose.
pub struct Compiled {
    pub program: Arc<Program>,
    /// The program made ready to run, once an engine has needed it.
    pub(super) executable: OnceLock<Executable>,
    /// What each `Note` instruction tells the host, by the number that it gives.
    pub notes: Vec<Note>,
    /// All of the state, by name. The rules' own variables and zones come first, in order.
    pub arrays: Vec<StateArray>,
    /// For each `when`, the index in `arrays` of what it remembers.
    pub when_arrays: Vec<usize>,
    /// The value of each option.
    pub options: Vec<Word>,
    /// For each store that is a zone, its first zone.
    pub first_zones: Vec<Word>,
    /// The seat that an expression is being worked out for, which may not read others' secrets.
    pub watcher: WordAddress,
    /// Where to put what is hidden from the watcher, for each of `Hidden::ON_BOARD`.
    pub veil: Vec<SetAddress>,
    /// Where each function starts, and its name.
    pub functions: Vec<(Label, String)>,
    pub host: HostEntries,
    /// For each line of movement, the kinds that it is for. `None` stands for every kind.
    pub(super) movement_kinds: Vec<Option<Bits>>,
    /// The covered conditions and replacements that can have no effect.
    pub impossible: HashSet<Site>,
    /// Whether the rules say that added ones must treat all seats alike.
    pub is_impartial: bool,
}

impl Compiled {
    /// An engine for this program, as it stands before a match.
    pub fn new_engine(&self) -> Engine {
        let prepare = || Executable::new(self.program.clone());
        Engine::new(self.executable.get_or_init(prepare))
    }

    /// Whether another program surely plays just as this one does.
    pub fn is_same_code(&self, other: &Compiled) -> bool {
        let lasting = |compiled: &Compiled| {
            compiled
                .arrays
                .iter()
                .map(|array| array.lasts_match)
                .collect::<Vec<_>>()
        };
        let cards = |compiled: &Compiled| compiled.program.components.cards.len();
        self.program.is_same_code(&other.program)
            && lasting(self) == lasting(other)
            && cards(self) == cards(other)
    }

    /// The lines that say how a kind moves.
    pub fn movements_of<'r>(
        &self,
        rules: &'r Rules,
        kind: KindId,
    ) -> impl Iterator<Item = &'r Movement> {
        let has_kind =
            move |kinds: &Option<Bits>| kinds.is_none_or(|kinds| kinds.contains(kind.word()));
        let lines = rules.movements.iter().zip(&self.movement_kinds);
        lines
            .filter(move |(movement, kinds)| !movement.is_fallback && has_kind(kinds))
            .map(|(movement, _)| movement)
    }

    /// The address of a variable that has no keys and holds a word.
    pub fn word_of(&self, store: StoreId) -> WordAddress {
        WordAddress(self.arrays[store.index()].address)
    }

    /// The address of a variable that has no keys and holds a set.
    pub fn set_of(&self, store: StoreId) -> SetAddress {
        SetAddress(self.arrays[store.index()].address)
    }
}

/// The entry points that a program has besides those for play, as far as its purpose goes.
#[derive(Debug, Default)]
pub struct HostEntries {
    pub refused: Label,
    pub asides: Option<Label>,
    pub advised: Option<Label>,
    /// Gives a seat's `standing`, unless that is the same for all.
    pub standing: Option<Label>,
    /// Offers every move and aside whose arguments are in range, legal or not.
    pub attempts: Option<Label>,
    pub survey: Label,
    pub sight: Label,
    /// Gives all that is hidden from `me` by `hide`, if anything can be.
    pub hidden: Option<Label>,
    /// Gives who hears a move, for each action that says.
    pub hearers: BTreeMap<ActionId, Label>,
    /// Asks each ban about a move, in range or not, in a game that has `hide`.
    pub objections: BTreeMap<ActionId, Label>,
    /// For each `show`, gives its lines.
    pub shows: Vec<Label>,
    /// For each `region`, gives its cells.
    pub regions: Vec<Label>,
    /// For each `spell`, gives the texts of a move.
    pub spellings: Vec<Label>,
    /// Gives the pieces that follow from what a move picks, for each action that has any.
    pub pieces_involved: BTreeMap<ActionId, Label>,
    pub record_defs: BTreeMap<RecordDef, Label>,
    /// Meets any fault in what is shown to `me`, in their standing, or in who sees what.
    pub inspect: Option<Label>,
    /// Gives a store its starting value, for each that does not start as a constant.
    pub initialise: BTreeMap<StoreId, Label>,
    /// Counts the position for each `repeats` that has not counted any.
    pub count_position: Option<Label>,
    /// For each action, tells why a move is or is not legal.
    pub explain: Vec<Label>,
    /// Gives the bounds of a move's bounded argument, for each action that has one.
    pub bounds: BTreeMap<ActionId, Label>,
    pub probes: Vec<Label>,
}
