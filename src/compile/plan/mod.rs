//! Lays out the state. It depends on the rules and the settings, and not on how they are optimised.

mod components;

use super::Settings;
use super::ir::{ARGUMENTS, BOARD, Bank, FLOW, IDENTITY, Slot, StateParts, ZONES};
use crate::link::Origin;
use crate::model::{
    BitSet, Bits, Components, EnumId, Item, Problem, RuleId, Sort, Type, Word, limits,
};
use crate::types::{Lifetime, Rules};
use crate::vm::{
    BANK, Engine, Extent, Layout, SetAddress, Stacks, StartingPiece, TraceItem, WordAddress,
};

/// A variable, or one of the engine's own, with a value for each of its keys.
#[derive(Clone, Debug)]
pub struct Array {
    /// The same in every program that has it.
    pub name: String,
    pub keys: Vec<Sort>,
    pub ty: Type,
    pub address: u16,
    /// Whether it is a truth for each key, kept as one set.
    pub packed: bool,
    pub lasts_match: bool,
    pub(super) parts: StateParts,
}

impl Array {
    pub(super) fn slot(&self) -> Slot {
        Slot {
            address: self.address,
            bank: if self.packed {
                Bank::Set
            } else {
                Bank::of(self.ty)
            },
            parts: self.parts,
        }
    }

    pub fn length(&self, components: &Components) -> usize {
        self.keys.iter().map(|&key| components.size(key)).product()
    }

    pub fn read(&self, engine: &dyn Engine, at: Word) -> TraceItem {
        match self.ty {
            _ if self.packed => {
                TraceItem::Word(engine.set(SetAddress(self.address)).contains(at).into())
            }
            Type::Set(_) => TraceItem::Set(Box::new(engine.set(SetAddress(self.address).at(at)))),
            _ => TraceItem::Word(engine.word(WordAddress(self.address).at(at))),
        }
    }

    /// The keys at a place in the array.
    pub fn keys_at(&self, components: &Components, index: usize) -> Vec<Word> {
        match self.keys[..] {
            [] => Vec::new(),
            [_] => vec![index as Word],
            [.., last] => [index / components.size(last), index % components.size(last)]
                .map(|key| key as Word)
                .into(),
        }
    }
}

/// The engine's own arrays, as the optimiser knows them.
#[derive(Clone, Copy, Debug)]
pub struct Slots {
    pub me: Slot,
    pub phase: Slot,
    pub victors: Slot,
    pub remembered: Slot,
    /// Whether an `on_turn_of` is being worked out.
    pub foreseeing: Slot,
    pub occupant: Slot,
    pub cell_of: Slot,
    pub kind_of: Slot,
    pub owner_of: Slot,
    pub empty: Slot,
    pub occupied: Slot,
    pub kind_cells: Slot,
    pub owner_cells: Slot,
    pub kind_pieces: Slot,
    pub owner_pieces: Slot,
    pub piece_zone: Slot,
    pub card_zone: Slot,
    pub top: Slot,
    pub contents: Slot,
    pub arguments: Slot,
    pub result: Slot,
}

pub struct Plan {
    pub components: Components,
    pub options: Vec<Word>,
    /// The cards of each `cards` declaration.
    pub packs: Vec<Bits>,
    /// For each store that is a zone, its first zone.
    pub first_zones: Vec<Word>,
    pub starts: Vec<StartingPiece>,
    /// Whether a FEN or a test says where the pieces start.
    pub is_position_given: bool,
    pub stack: Vec<Word>,
    pub members: usize,

    pub layout: Layout,
    pub slots: Slots,
    pub arrays: Vec<Array>,
    pub watcher: Slot,
    /// For each enumeration, the faces of the cards.
    pub faces: Vec<Slot>,
    /// For each `when`, whether it held the last time.
    pub whens: Vec<Slot>,
    /// The place of the first of those among `arrays`.
    pub first_when: usize,
    /// For each `repeats`, its count, and a number that tells it from the others.
    pub repeats: Vec<(Slot, Word)>,
}

struct Allocator<'a> {
    components: &'a Components,
    arrays: Vec<Array>,
    next: Extent,
    variables: u32,
    for_match: bool,
}

impl Allocator<'_> {
    fn place(&mut self, name: String, keys: &[Sort], ty: Type, parts: Option<StateParts>) -> Array {
        self.variables += u32::from(parts.is_none());
        let packed = ty == Type::TRUTH && keys.len() == 1;
        let mut array = Array {
            name,
            keys: keys.into(),
            ty,
            address: 0,
            packed,
            lasts_match: self.for_match,
            parts: parts.unwrap_or(32 << (self.variables % 59)),
        };
        let next = if array.slot().bank == Bank::Set {
            &mut self.next.sets
        } else {
            &mut self.next.words
        };
        let indexed = !packed && !keys.is_empty();
        array.address = (*next + usize::from(indexed)) as u16;
        *next += if indexed {
            array.length(self.components) + 1
        } else {
            1
        };
        array
    }

    fn own(&mut self, name: &str, keys: &[Sort], ty: Type, parts: Option<StateParts>) -> Slot {
        let array = self.place(format!("({name})"), keys, ty, parts);
        self.arrays.push(array.clone());
        array.slot()
    }

    fn stacks(&mut self, item: Item) -> (Slot, Stacks) {
        let (name, key) = (
            self.components.type_name(Type::One(item.sort())),
            [item.sort()],
        );
        let zone = self.own(
            &format!("zone of {name}"),
            &key,
            Type::One(Sort::Zone(item)),
            Some(ZONES),
        );
        let [below, above] = ["below", "above"].map(|side| {
            self.own(
                &format!("{name} {side}"),
                &key,
                Type::One(key[0]),
                Some(ZONES),
            )
        });
        (
            zone,
            Stacks {
                zone: WordAddress(zone.address),
                below: WordAddress(below.address),
                above: WordAddress(above.address),
            },
        )
    }

    fn stores(&mut self, rules: &Rules) {
        let for_match = self.for_match;
        for (id, store) in rules
            .stores
            .iter()
            .enumerate()
            .filter(|(_, it)| (it.lasts == Lifetime::Match) == for_match && it.holds.is_none())
        {
            let rule = store
                .site
                .rule
                .map_or("", |rule| &self.components.rules[rule.index()].name);
            let keys: Vec<_> = store.keys.iter().map(|&(_, sort)| sort).collect();
            // A user's variable may share its name with one of std's, or with a later one of a bundled game's.
            let origin = if store.core {
                "core"
            } else if store.origin == Origin::User {
                ""
            } else {
                "bundled"
            };
            self.arrays[id] = self.place(
                format!("{origin}/{rule}/{}", store.name),
                &keys,
                store.ty,
                None,
            );
        }
    }
}

impl Plan {
    pub fn new(rules: &Rules, settings: &Settings) -> Result<Plan, Problem> {
        // Cards and zones are counted by working out constants, which needs a layout of its own.
        let mut draft = Plan::lay_out(rules, rules.components.clone(), Vec::new())?;
        let is_position_given = settings.position.is_some();
        draft.is_position_given = is_position_given;
        components::settle(&mut draft, rules, settings)?;
        let Plan {
            components,
            options,
            packs,
            first_zones,
            starts,
            stack,
            members,
            ..
        } = draft;
        Ok(Plan {
            packs,
            first_zones,
            starts,
            is_position_given,
            stack,
            members,
            ..Plan::lay_out(rules, components, options)?
        })
    }

    /// The zones that keep what they hold from round to round.
    pub fn lasting_zones(&self, rules: &Rules) -> Vec<Word> {
        let mut zones = Vec::new();
        for (store, &first) in rules.stores.iter().zip(&self.first_zones) {
            if store.holds.is_some() && store.lasts == Lifetime::Match {
                let count = store
                    .keys
                    .first()
                    .map_or(1, |&(_, sort)| self.components.size(sort));
                zones.extend((first..self.components.zones.len() as Word).take(count));
            }
        }
        zones
    }

    fn lay_out(rules: &Rules, components: Components, options: Vec<Word>) -> Result<Plan, Problem> {
        use Sort::{Card, Cell, Enum, Kind, Piece, Player, Zone};
        let unplaced = Array {
            name: String::new(),
            keys: Vec::new(),
            ty: Type::NUMBER,
            address: 0,
            packed: false,
            lasts_match: false,
            parts: 0,
        };
        let mut it = Allocator {
            components: &components,
            arrays: vec![unplaced; rules.stores.len()],
            next: Extent::default(),
            variables: 0,
            for_match: false,
        };
        let (board, identity, zones) = (Some(BOARD), Some(IDENTITY), Some(ZONES));
        let (any_zone, pieces) = (Zone(Item::Card), Type::Set(Piece));

        let me = it.own("me", &[], Type::PLAYER, None);

        let made = it.own("made", &[], Type::NUMBER, identity);
        let hash = it.own("hash", &[], Type::CELLS, board);
        let occupant = it.own("occupant", &[Cell], Type::PIECE, board);
        let cell_of = it.own("cell", &[Piece], Type::CELL, board);
        let kind_of = it.own("kind", &[Piece], Type::One(Kind), identity);
        let owner_of = it.own("owner", &[Piece], Type::PLAYER, identity);
        let empty = it.own("empty", &[], Type::CELLS, board);
        let occupied = it.own("occupied", &[], Type::CELLS, board);
        let kind_cells = it.own("cells of kind", &[Kind], Type::CELLS, board);
        let owner_cells = it.own("cells of player", &[Player], Type::CELLS, board);
        let kind_pieces = it.own("pieces of kind", &[Kind], pieces, identity);
        let owner_pieces = it.own("pieces of player", &[Player], pieces, identity);
        let (piece_zone, piece_stacks) = it.stacks(Item::Piece);
        let (card_zone, card_stacks) = it.stacks(Item::Card);
        // These two hold cards as well.
        let top = it.own("top", &[any_zone], Type::One(Piece), zones);
        let contents = it.own("contents", &[any_zone], pieces, zones);
        let faces = components
            .enums
            .iter()
            .enumerate()
            .map(|(id, enumeration)| {
                let id = EnumId::new(id);
                let printed = rules
                    .packs
                    .iter()
                    .flat_map(|pack| &pack.faces)
                    .any(|&(face, _)| face == id);
                if printed {
                    it.own(&enumeration.name, &[Card], Type::One(Enum(id)), None)
                } else {
                    made
                }
            });
        let faces = faces.collect();
        let mut numbered = std::collections::HashMap::new();
        let mut name_in = |word: &'static str, rule: Option<RuleId>| {
            let number = numbered
                .entry((word, rule))
                .and_modify(|number| *number += 1)
                .or_insert(1);
            format!(
                "{word} {number} of {}",
                rule.map_or("the game", |rule| &components.rules[rule.index()].name)
            )
        };
        let first_when = it.arrays.len();
        let whens = rules.whens.iter().map(|when| {
            let held = when
                .each
                .as_ref()
                .map_or(Type::NUMBER, |each| each.source.ty);
            it.own(&name_in("when", when.site.rule), &[Player], held, None)
        });
        let whens = whens.collect();
        let repeats = rules.repeats.iter().map(|&(rule, _)| {
            let name = name_in("repeats", rule);
            let salt = name.bytes().fold(0, |salt: Word, byte| {
                salt.wrapping_mul(31).wrapping_add(byte.into())
            });
            (it.own(&name, &[], Type::NUMBER, None), salt)
        });
        let repeats = repeats.collect();
        it.stores(rules);
        let round_end = it.next;

        it.for_match = true;
        // A new round adds to the history, so that a state of an earlier one can still be gone back to.
        let remembered = it.own("remembered", &[], Type::NUMBER, Some(FLOW));
        it.stores(rules);
        let phase = it.own("phase", &[], Type::NUMBER, Some(FLOW));
        let victors = it.own("victors", &[], Type::PLAYERS, Some(FLOW));
        let shuffled = it.own("shuffled", &[], Type::TRUTH, Some(FLOW));
        let watcher = it.own("watcher", &[], Type::PLAYER, Some(FLOW));
        let foreseeing = it.own("foreseeing", &[], Type::TRUTH, Some(FLOW));
        let state_end = it.next;
        if state_end.words.max(state_end.sets) > BANK * 3 / 4 {
            let largest = rules
                .stores
                .iter()
                .zip(&it.arrays)
                .max_by_key(|(_, array)| array.length(&components));
            let message = format!(
                "this game's variables are over the limit of {} values",
                BANK * 3 / 4
            );
            return Err(
                Problem::at(largest.map(|(store, _)| store.site.span), message)
                    .hint("a set for each key takes less room than a truth for each pair"),
            );
        }

        let register = |offset: usize| Slot {
            address: (state_end.words + offset) as u16,
            bank: Bank::Word,
            parts: ARGUMENTS,
        };
        let (arguments, result) = (register(0), register(limits::ACTION_PARAMETERS));
        let (word, set) = (
            |slot: Slot| WordAddress(slot.address),
            |slot: Slot| SetAddress(slot.address),
        );
        let layout = Layout {
            round_end,
            state_end,
            registers_end: Extent {
                words: usize::from(result.address) + 1,
                sets: state_end.sets + 1,
            },
            me: word(me),
            turn: WordAddress(it.arrays[rules.core.turn.index()].address),
            round: WordAddress(it.arrays[rules.core.round.index()].address),
            victors: set(victors),
            phase: word(phase),
            shuffled: word(shuffled),
            remembered: word(remembered),
            made: word(made),
            hash: set(hash),
            occupant: word(occupant),
            cell_of: word(cell_of),
            kind_of: word(kind_of),
            owner_of: word(owner_of),
            empty: set(empty),
            occupied: set(occupied),
            kind_cells: set(kind_cells),
            owner_cells: set(owner_cells),
            kind_pieces: set(kind_pieces),
            owner_pieces: set(owner_pieces),
            piece_stacks,
            card_stacks,
            top: word(top),
            contents: set(contents),
            arguments: word(arguments),
            result: word(result),
            set_result: SetAddress(state_end.sets as u16),
        };
        #[rustfmt::skip]
        let slots = Slots {
            me, phase, victors, remembered, foreseeing, occupant, cell_of, kind_of, owner_of, empty, occupied, kind_cells, owner_cells,
            kind_pieces, owner_pieces, piece_zone, card_zone, top, contents, arguments, result,
        };
        Ok(Plan {
            arrays: it.arrays,
            packs: Vec::new(),
            first_zones: Vec::new(),
            starts: Vec::new(),
            is_position_given: false,
            stack: Vec::new(),
            members: 0,
            components,
            options,
            layout,
            slots,
            watcher,
            faces,
            whens,
            first_when,
            repeats,
        })
    }
}
