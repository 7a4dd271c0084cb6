//! Decides the order of the state: what lasts a round, then what lasts the match, then the
//! registers through which the host passes arguments and takes results.

use std::collections::HashMap;

use super::allocator::StateAllocator;
use super::{EngineSlots, PileSlots, Plan, StateArray};
use crate::compile::ir::{ARGUMENTS, BOARD, FLOW, IDENTITY, Slot, ZONES};
use crate::model::{Components, EnumId, Item, Problem, RuleId, Sort, Type, Word, limits};
use crate::types::{Hidden, Rules, StoreId};
use crate::vm::{BANK, Bank, Extent, Layout, PileLayout, SetAddress, Stacks, Width, WordAddress};

/// The most of a bank that the state may fill, which leaves room for registers and constants.
const MOST_STATE: usize = BANK * 3 / 4;

/// The engine's arrays that last a round.
struct RoundSlots {
    me: Slot,
    made: Slot,
    hash: Slot,
    occupant: Slot,
    cell_of: Slot,
    kind_of: Slot,
    owner_of: Slot,
    empty: Slot,
    occupied: Slot,
    kind_cells: Slot,
    owner_cells: Slot,
    kind_pieces: Slot,
    owner_pieces: Slot,
    piece_stacks: StackSlots,
    card_stacks: StackSlots,
    top: Slot,
    contents: Slot,
    piles: Option<PileSlots>,
}

/// The linked lists that keep pieces, or cards, in order in their zones.
struct StackSlots {
    zone: Slot,
    below: Slot,
    above: Slot,
}

/// The engine's arrays that last the match.
struct MatchSlots {
    remembered: Slot,
    phase: Slot,
    victors: Slot,
    shuffled: Slot,
    watcher: Slot,
    veil: Vec<Slot>,
    foreseeing: Slot,
}

/// All of the engine's arrays that every game has, and where each stretch of the state ends.
struct EngineState {
    for_round: RoundSlots,
    round_end: Extent,
    for_match: MatchSlots,
    state_end: Extent,
}

/// A plan that has its addresses, and in which nothing else is settled.
pub fn lay_out(rules: &Rules, components: Components) -> Result<Plan, Problem> {
    let mut allocator = StateAllocator::new(rules, &components);
    let for_round = add_round_slots(&mut allocator);
    let faces = add_faces(&mut allocator, rules, for_round.made);
    let first_when = allocator.arrays.len();
    let whens = add_whens(&mut allocator, rules);
    let repeats = add_repeats(&mut allocator, rules);
    allocator.add_stores(rules);
    let round_end = allocator.next;

    let for_match = add_match_state(&mut allocator, rules);
    check_state_size(&allocator, rules)?;
    let state = EngineState {
        for_round,
        round_end,
        for_match,
        state_end: allocator.next,
    };

    Ok(Plan {
        layout: state.layout(rules, &allocator.arrays),
        slots: state.slots(),
        arrays: allocator.arrays,
        watcher: state.for_match.watcher,
        veil: state.for_match.veil.clone(),
        faces,
        whens,
        first_when,
        repeats,
        components,
        options: Vec::new(),
        packs: Vec::new(),
        first_zones: Vec::new(),
        starting_pieces: Vec::new(),
        is_position_given: false,
        stack: Vec::new(),
        widest: Width::One,
    })
}

fn add_round_slots(state: &mut StateAllocator) -> RoundSlots {
    let by_cell = &[Sort::Cell];
    let by_piece = &[Sort::Piece];
    let by_kind = &[Sort::Kind];
    let by_player = &[Sort::Player];
    // Zones of cards and zones of pieces are numbered together, so `top` and `contents` serve both.
    let by_zone = &[Sort::Zone(Item::Card)];
    let pieces = Type::Set(Sort::Piece);
    RoundSlots {
        me: state.add_variable("me", &[], Type::PLAYER),
        made: state.add_to_part("made", &[], Type::NUMBER, IDENTITY),
        empty: state.add_to_part("empty", &[], Type::CELLS, BOARD),
        hash: state.add_to_part("hash", &[], Type::CELLS, BOARD),
        occupant: state.add_to_part("occupant", by_cell, Type::PIECE, BOARD),
        cell_of: state.add_to_part("cell", by_piece, Type::CELL, BOARD),
        kind_of: state.add_to_part("kind", by_piece, Type::One(Sort::Kind), IDENTITY),
        owner_of: state.add_to_part("owner", by_piece, Type::PLAYER, IDENTITY),

        occupied: state.add_to_part("occupied", &[], Type::CELLS, BOARD),
        kind_cells: state.add_to_part("cells of kind", by_kind, Type::CELLS, BOARD),
        owner_cells: state.add_to_part("cells of player", by_player, Type::CELLS, BOARD),
        kind_pieces: state.add_to_part("pieces of kind", by_kind, pieces, IDENTITY),
        owner_pieces: state.add_to_part("pieces of player", by_player, pieces, IDENTITY),
        piece_stacks: add_stacks(state, Item::Piece),
        card_stacks: add_stacks(state, Item::Card),
        top: state.add_to_part("top", by_zone, Type::PIECE, ZONES),
        contents: state.add_to_part("contents", by_zone, pieces, ZONES),
        piles: state.components.board.has_piles.then(|| add_piles(state)),
    }
}

fn add_piles(state: &mut StateAllocator) -> PileSlots {
    PileSlots {
        cells: state.add_to_part("pile of piece", &[Sort::Piece], Type::CELL, BOARD),
        heights: state.add_to_part("height", &[Sort::Cell], Type::NUMBER, BOARD),
        pieces: state.add_to_part("pieces in piles", &[], Type::Set(Sort::Piece), BOARD),
    }
}

fn add_stacks(state: &mut StateAllocator, item: Item) -> StackSlots {
    let keys = &[item.sort()];
    let item_type = Type::One(item.sort());
    let zone_type = Type::One(Sort::Zone(item));
    let name = state.components.type_name(item_type);
    StackSlots {
        zone: state.add_to_part(&format!("zone of {name}"), keys, zone_type, ZONES),
        below: state.add_to_part(&format!("{name} below"), keys, item_type, ZONES),
        above: state.add_to_part(&format!("{name} above"), keys, item_type, ZONES),
    }
}

/// Gives each enumeration an array of the cards' faces, or `stand_in` if it is on no card.
fn add_faces(state: &mut StateAllocator, rules: &Rules, stand_in: Slot) -> Vec<Slot> {
    let mut faces = Vec::new();
    for (index, enumeration) in state.components.enums.iter().enumerate() {
        let id = EnumId::new(index);
        let mut printed = rules.packs.iter().flat_map(|pack| &pack.faces);
        if printed.any(|&(face, _)| face == id) {
            let ty = Type::One(Sort::Enum(id));
            faces.push(state.add_variable(&enumeration.name, &[Sort::Card], ty));
        } else {
            faces.push(stand_in);
        }
    }
    faces
}

/// Gives each `when` an array of whether it held for each seat, or of the members that it held for.
fn add_whens(state: &mut StateAllocator, rules: &Rules) -> Vec<Slot> {
    let mut names = NamesByRule::new("when");
    let mut whens = Vec::new();
    for when in &rules.whens {
        let name = names.next_name(when.site.rule, state.components);
        let ty = match &when.each {
            Some(iteration) => iteration.source.ty,
            None => Type::NUMBER,
        };
        whens.push(state.add_variable(&name, &[Sort::Player], ty));
    }
    whens
}

/// Gives each `repeats` a count and a salt.
fn add_repeats(state: &mut StateAllocator, rules: &Rules) -> Vec<(Slot, Word)> {
    let mut names = NamesByRule::new("repeats");
    let mut repeats = Vec::new();
    for &(rule, _) in &rules.repeats {
        let name = names.next_name(rule, state.components);
        let count = state.add_variable(&name, &[], Type::NUMBER);
        repeats.push((count, salt_of(&name)));
    }
    repeats
}

/// A hash of a name, so that a `repeats` has the same salt in every program that has it.
fn salt_of(name: &str) -> Word {
    let mut salt: Word = 0;
    for byte in name.bytes() {
        salt = salt.wrapping_mul(31).wrapping_add(byte.into());
    }
    salt
}

/// Makes names such as "when 2 of the game". Each rule is numbered apart, so that adding a rule
/// renames nothing in the others.
struct NamesByRule {
    keyword: &'static str,
    counts: HashMap<Option<RuleId>, usize>,
}

impl NamesByRule {
    fn new(keyword: &'static str) -> NamesByRule {
        NamesByRule {
            keyword,
            counts: HashMap::new(),
        }
    }

    fn next_name(&mut self, rule: Option<RuleId>, components: &Components) -> String {
        let count = self.counts.entry(rule).or_default();
        *count += 1;
        let owner = match rule {
            Some(rule) => components.rules[rule.index()].name.as_str(),
            None => "the game",
        };
        format!("{} {count} of {owner}", self.keyword)
    }
}

/// Places all that lasts the match, the rules' own variables included.
fn add_match_state(state: &mut StateAllocator, rules: &Rules) -> MatchSlots {
    state.lasts_match = true;
    // A new round adds to the history, so that a state of an earlier one can still be gone back to.
    let remembered = state.add_to_part("remembered", &[], Type::NUMBER, FLOW);
    state.add_stores(rules);
    let mut veil = Vec::new();
    if rules.hides_board() {
        for what in Hidden::ON_BOARD {
            let name = format!("unseen {what:?}");
            veil.push(state.add_to_part(&name, &[], Type::Set(what.sort()), FLOW));
        }
    }
    MatchSlots {
        veil,
        remembered,
        phase: state.add_to_part("phase", &[], Type::NUMBER, FLOW),
        victors: state.add_to_part("victors", &[], Type::PLAYERS, FLOW),
        shuffled: state.add_to_part("shuffled", &[], Type::TRUTH, FLOW),
        watcher: state.add_to_part("watcher", &[], Type::PLAYER, FLOW),
        foreseeing: state.add_to_part("foreseeing", &[], Type::TRUTH, FLOW),
    }
}

/// Blames the largest variable if the state is too large.
fn check_state_size(state: &StateAllocator, rules: &Rules) -> Result<(), Problem> {
    if state.next.words <= MOST_STATE && state.next.sets <= MOST_STATE {
        return Ok(());
    }
    let stores = rules.stores.iter().zip(&state.arrays);
    let largest = stores.max_by_key(|(_, array)| array.length(state.components));
    let span = largest.map(|(store, _)| store.site.span);
    let message = format!("this game's variables are over the limit of {MOST_STATE} values");
    let hint = "a set for each key takes less room than a truth for each pair";
    Err(Problem::at(span, message).hint(hint))
}

impl EngineState {
    /// The first of the host's argument registers, which follow the state.
    fn arguments(&self) -> Slot {
        host_register(self.state_end.words)
    }

    /// The register for a word result, which follows the arguments.
    fn result(&self) -> Slot {
        host_register(self.state_end.words + limits::ACTION_PARAMETERS)
    }

    /// The addresses as the compiler knows them.
    fn slots(&self) -> EngineSlots {
        let for_round = &self.for_round;
        let for_match = &self.for_match;
        EngineSlots {
            me: for_round.me,
            phase: for_match.phase,
            victors: for_match.victors,
            history_length: for_match.remembered,
            foreseeing: for_match.foreseeing,
            occupant: for_round.occupant,
            cell_of: for_round.cell_of,
            kind_of: for_round.kind_of,
            owner_of: for_round.owner_of,
            empty: for_round.empty,
            occupied: for_round.occupied,
            kind_cells: for_round.kind_cells,
            owner_cells: for_round.owner_cells,
            kind_pieces: for_round.kind_pieces,
            owner_pieces: for_round.owner_pieces,
            piece_zone: for_round.piece_stacks.zone,
            card_zone: for_round.card_stacks.zone,
            top: for_round.top,
            contents: for_round.contents,
            arguments: self.arguments(),
            result: self.result(),
            piles: for_round.piles,
        }
    }

    /// The addresses as the machine knows them.
    fn layout(&self, rules: &Rules, arrays: &[StateArray]) -> Layout {
        let for_round = &self.for_round;
        let for_match = &self.for_match;
        let address_of = |store: StoreId| WordAddress(arrays[store.index()].address);
        let registers_end = Extent {
            words: usize::from(self.result().address) + 1,
            sets: self.state_end.sets + 1,
        };
        debug_assert_eq!(
            [for_round.made, for_round.occupant].map(word_address),
            [Layout::MADE, Layout::OCCUPANT]
        );
        debug_assert_eq!(
            [
                for_round.hash,
                for_round.empty,
                for_round.occupied,
                for_round.kind_cells
            ]
            .map(set_address),
            [
                Layout::HASH,
                Layout::EMPTY,
                Layout::OCCUPIED,
                Layout::KIND_CELLS
            ]
        );
        Layout {
            is_unhashed: false,
            round_end: self.round_end,
            state_end: self.state_end,
            registers_end,
            me: word_address(for_round.me),
            turn: address_of(rules.core.turn),
            round: address_of(rules.core.round),
            victors: set_address(for_match.victors),
            phase: word_address(for_match.phase),
            shuffled: word_address(for_match.shuffled),
            history_length: word_address(for_match.remembered),

            cell_of: word_address(for_round.cell_of),
            kind_of: word_address(for_round.kind_of),
            owner_of: word_address(for_round.owner_of),

            owner_cells: set_address(for_round.owner_cells),
            kind_pieces: set_address(for_round.kind_pieces),
            owner_pieces: set_address(for_round.owner_pieces),
            piece_stacks: for_round.piece_stacks.addresses(),
            card_stacks: for_round.card_stacks.addresses(),
            top: word_address(for_round.top),
            contents: set_address(for_round.contents),
            arguments: word_address(self.arguments()),
            result: word_address(self.result()),
            set_result: SetAddress(self.state_end.sets as u16),
            piles: for_round.piles.map(|piles| PileLayout {
                cells: word_address(piles.cells),
                heights: word_address(piles.heights),
                pieces: set_address(piles.pieces),
            }),
        }
    }
}

impl StackSlots {
    fn addresses(&self) -> Stacks {
        Stacks {
            zone: word_address(self.zone),
            below: word_address(self.below),
            above: word_address(self.above),
        }
    }
}

fn host_register(address: usize) -> Slot {
    Slot {
        address: address as u16,
        bank: Bank::Word,
        parts: ARGUMENTS,
    }
}

fn word_address(slot: Slot) -> WordAddress {
    WordAddress(slot.address)
}

fn set_address(slot: Slot) -> SetAddress {
    SetAddress(slot.address)
}
