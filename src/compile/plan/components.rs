//! Works out what the game is played with: its cards, its zones and its starting pieces.

use std::iter::repeat_n;

use super::Plan;
use super::before_play::{fold_constants, not_constant};
use crate::compile::{Position, Settings};
use crate::model::{
    Bits, Card, Components, EnumId, Item, NOBODY, NONE, Place, Placement, Problem, Seat, Sort,
    Template, Type, Word, ZoneInfo, limits,
};
use crate::types::{Pack, Rules, Store};
use crate::vm::{BANK, StartingPiece, Width};
use std::collections::HashMap;

/// By convention, the zone that holds the pieces in a position's pockets.
const HAND: &str = "hand";

/// The sorts that the engine keeps in sets, whatever the rules do.
const ENGINE_SET_SORTS: [Sort; 5] = [
    Sort::Player,
    Sort::Piece,
    Sort::Kind,
    Sort::Card,
    Sort::Cell,
];

/// Fills in a plan whose options are settled.
pub fn settle_components(
    plan: &mut Plan,
    rules: &Rules,
    settings: &Settings,
) -> Result<(), Problem> {
    print_cards(plan, rules)?;
    if let Some(position) = &settings.position {
        adopt_position(&mut plan.components, position);
    }
    let needed_room = piece_room(&plan.components, rules)?;
    plan.components.piece_room = needed_room.max(settings.piece_needs.room);
    plan.components.has_neutral_pieces |= settings.piece_needs.has_neutral;
    add_zones(plan, rules);
    plan.widest = Width::fitting(most_set_members(&plan.components, rules)?);
    for placement in &plan.components.placements {
        let piece = starting_piece(&plan.components, placement)?;
        plan.starting_pieces.push(piece);
    }
    plan.stack = stacked_cards(&plan.components, &settings.stack)?;
    Ok(())
}

/// Makes the cards of every pack. The copies of a card are numbered together.
fn print_cards(plan: &mut Plan, rules: &Rules) -> Result<(), Problem> {
    let mut cards = Vec::new();
    for pack in &rules.packs {
        let copies = fold_constants(plan, rules, &pack.copies);
        let copies = copies.word().ok_or_else(|| not_constant(pack.site))?;
        let copies = copies.max(0) as usize;
        let designs = card_designs(plan, rules, pack)?;

        let first = cards.len();
        if first + designs.len() * copies > limits::MEMBERS {
            let message = format!("this is over the limit of {} cards", limits::MEMBERS);
            return Err(Problem::at(pack.site.span, message));
        }
        for design in designs {
            cards.extend(repeat_n(design, copies));
        }
        let numbers = first as Word..cards.len() as Word;
        plan.packs.push(Bits::of(numbers));
    }
    let mut first_copies = HashMap::new();
    for (index, card) in cards.iter_mut().enumerate() {
        card.first_copy = *first_copies.entry(card.name.clone()).or_insert(index);
    }
    plan.components.cards = cards;
    Ok(())
}

/// One card for each combination of a pack's faces.
fn card_designs(plan: &Plan, rules: &Rules, pack: &Pack) -> Result<Vec<Card>, Problem> {
    let blank = Card {
        name: String::new(),
        faces: Vec::new(),
        first_copy: 0,
    };
    let mut designs = vec![blank];
    for (id, values) in &pack.faces {
        let values = fold_constants(plan, rules, values);
        let values = values.set().ok_or_else(|| not_constant(pack.site))?;
        designs = with_each_face(&plan.components, &designs, *id, values);
    }
    Ok(designs)
}

/// Each of `cards` with each of `values` added as a face. The combinations multiply quickly, so
/// this stops as soon as they are over the limit.
fn with_each_face(components: &Components, cards: &[Card], id: EnumId, values: Bits) -> Vec<Card> {
    let mut combinations = Vec::new();
    for card in cards {
        for value in values.members() {
            let face = components.face(id, value);
            let name = format!("{}{}", card.name, face.shortest());
            let mut faces = card.faces.clone();
            faces.push((id, value));
            combinations.push(Card {
                name,
                faces,
                ..*card
            });
            if combinations.len() > limits::MEMBERS {
                return combinations;
            }
        }
    }
    combinations
}

/// Starts the game from a given position. A FEN's fields become texts, for the rules to read.
fn adopt_position(components: &mut Components, position: &Position) {
    components.placements.clone_from(&position.placements);
    for placement in &position.placements {
        components.kinds[placement.kind.index()].in_play = true;
        components.has_neutral_pieces |= placement.owner.is_none();
    }
    if let Some(fen) = &position.fen {
        for field in &fen.fields {
            components.templates.push(Template {
                parts: vec![field.clone()],
                holes: Vec::new(),
            });
        }
    }
}

/// How many pieces the game can have at once.
fn piece_room(components: &Components, rules: &Rules) -> Result<usize, Problem> {
    let placed = components.placements.len();
    if placed > limits::MEMBERS {
        let limit = limits::MEMBERS;
        let message = format!("this position is over the limit of {limit} pieces");
        return Err(Problem::new(message));
    }
    if !rules.makes_pieces {
        return Ok(placed);
    }

    // Made pieces can only fill the board, unless there are zones or piles to hold more.
    let holds_pieces = |store: &Store| store.holds == Some(Item::Piece);
    if components.board.has_piles || rules.stores.iter().any(holds_pieces) {
        return Ok(limits::MEMBERS);
    }
    // A piece is made before it is put anywhere, and the rest of a set's last word costs nothing.
    let most_pieces = components.board.cells().count() + 1;
    Ok(most_pieces.next_multiple_of(u64::BITS as usize))
}

/// Numbers and names the zones, store by store.
fn add_zones(plan: &mut Plan, rules: &Rules) {
    let components = &mut plan.components;
    for store in &rules.stores {
        plan.first_zones.push(components.zones.len() as Word);
        let Some(holds) = store.holds else { continue };
        let zones = zones_of(components, store, holds);
        // A bank's worth of zones is already too many to lay out, so no more are kept.
        let room = BANK.saturating_sub(components.zones.len());
        components.zones.extend(zones.into_iter().take(room));
    }
}

/// The zones that one store declares: `deck`, or `p1.hand`, `p2.hand` and so on.
fn zones_of(components: &Components, store: &Store, holds: Item) -> Vec<ZoneInfo> {
    let zone = |name, owner| ZoneInfo {
        declared_name: store.name.clone(),
        name,
        holds,
        owner,
    };
    let [(_, sort)] = store.keys[..] else {
        return vec![zone(store.name.clone(), None)];
    };

    let mut zones = Vec::new();
    for key in 0..components.size(sort) {
        let key_name = match sort {
            Sort::Piece => format!("piece{}", key + 1),
            _ => components.name(sort, key as Word),
        };
        let owner = match sort {
            Sort::Player => Some(Seat::new(key)),
            _ => None,
        };
        zones.push(zone(format!("{key_name}.{}", store.name), owner));
    }
    zones
}

/// The size of the largest sort that can be in a set.
fn most_set_members(components: &Components, rules: &Rules) -> Result<usize, Problem> {
    let mut sorts = ENGINE_SET_SORTS.to_vec();
    for store in &rules.stores {
        sorts.extend(store.keys.iter().map(|&(_, sort)| sort));
    }
    sorts.extend(&rules.set_sorts);

    let mut most = 0;
    for sort in sorts {
        let size = components.size(sort);
        if size > limits::MEMBERS {
            let name = components.type_name(Type::One(sort));
            return Err(Problem::new(format!(
                "this game has {size} of `{name}`, over the limit of {} for a set",
                limits::MEMBERS
            )));
        }
        most = most.max(size);
    }
    Ok(most)
}

fn starting_piece(
    components: &Components,
    placement: &Placement,
) -> Result<StartingPiece, Problem> {
    let mut piece = StartingPiece {
        kind: placement.kind,
        owner: placement.owner.map_or(NOBODY, Seat::word),
        cell: NONE,
        zone: NONE,
    };
    match placement.place {
        Place::Cell(cell) => piece.cell = cell.word(),
        Place::Hand => piece.zone = hand_of(components, placement.owner)?,
    }
    Ok(piece)
}

/// The zone for the pieces that a seat has in hand.
fn hand_of(components: &Components, seat: Option<Seat>) -> Result<Word, Problem> {
    let is_hand = |zone: &ZoneInfo| {
        zone.declared_name == HAND && zone.owner == seat && zone.holds == Item::Piece
    };
    let Some(zone) = components.zones.iter().position(is_hand) else {
        let message = "this position has pieces in hand, but the game has no hands";
        return Err(Problem::new(message).hint("it needs `zone hand(player) of piece`"));
    };
    Ok(zone as Word)
}

/// The cards that `names` puts on top of the deck. A card may be named once for each copy of it.
fn stacked_cards(components: &Components, names: &[String]) -> Result<Vec<Word>, Problem> {
    let cards = &components.cards;
    let mut stack = Vec::new();
    for name in names {
        let Some(card) = components.value_named(Sort::Card, name) else {
            return Err(unknown_card(cards, name));
        };
        stack.push(card);

        let printed_name = &cards[card as usize].name;
        let is_copy = |other: &&Card| other.name == *printed_name;
        let copies = cards.iter().filter(is_copy).count();
        let times_stacked = stack.iter().filter(|&&other| other == card).count();
        if times_stacked > copies {
            let message = format!("the stack names `{name}` too often: the deck has {copies}");
            return Err(Problem::new(message));
        }
    }
    Ok(stack)
}

fn unknown_card(cards: &[Card], name: &str) -> Problem {
    let problem = Problem::new(format!("this game has no card `{name}` to stack"));
    if let Some(first) = cards.first()
        && let Some(last) = cards.last()
    {
        return problem.hint(format!(
            "cards are written as in `{}` or `{}`",
            first.name, last.name
        ));
    }
    problem
}
