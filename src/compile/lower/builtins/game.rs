//! Lowers the builtins that ask about the game: its zones, pieces, board and rules.

use super::BuiltinCall;
use crate::compile::ir::{Node, Slot, load, set, word};
use crate::model::{Axis, Bits, Item, Place, RuleInfo, Sort, Type, Word};
use crate::types::Term;
use crate::vm::{Phase, Routine};

/// Zones and pieces. Each read of what may be secret is guarded.
impl BuiltinCall<'_, '_> {
    /// A zone's entry in one of the engine's arrays.
    pub(super) fn zone_entry(&mut self, array: Slot) -> Node {
        let item = item_of(self.first_type());
        let [zone] = self.arguments();
        self.lowerer.guarded_zone(&zone, item, |lowerer, zone| {
            lowerer.builder.load_at(array, zone)
        })
    }

    pub(super) fn stacked(&mut self) -> Node {
        let item = item_of(self.first_type());
        let [zone] = self.arguments();
        self.lowerer.guarded_zone(&zone, item, |lowerer, zone| {
            lowerer.builder.routine(Routine::Stacked, [zone])
        })
    }

    /// The thing in a zone at the place that the second argument gives.
    pub(super) fn nth_in_zone(&mut self, zone: &Term) -> Node {
        let item = item_of(self.result_type);
        let zone = self.lowerer.term(zone, self.env);
        let place = self.argument(1);
        self.lowerer.guarded_zone(&zone, item, |lowerer, zone| {
            lowerer.builder.routine(Routine::NthInZone, [zone, &place])
        })
    }

    /// Which zone a thing is in is as secret as that zone.
    pub(super) fn zone_of(&mut self) -> Node {
        let item = item_of(self.first_type());
        let [thing] = self.arguments();
        let builder = self.builder();
        let zones = match item {
            Item::Piece => builder.slots.piece_zone,
            Item::Card => builder.slots.card_zone,
        };
        let zone = builder.load_at(zones, &thing);
        self.lowerer
            .guarded_zone(&zone, item, |_, zone| zone.clone())
    }

    /// A piece's entry in the array of kinds or of owners.
    pub(super) fn piece_entry(&mut self, array: Slot) -> Node {
        let [piece] = self.arguments();
        self.lowerer.guarded_piece(&piece, array)
    }

    pub(super) fn pieces(&self) -> Node {
        let builder = self.builder();
        match builder.slots.piles {
            Some(piles) => load(piles.pieces),
            None => builder.pieces_on(&load(builder.slots.occupied)),
        }
    }

    pub(super) fn pieces_held(&mut self) -> Node {
        let [player] = self.arguments();
        let builder = self.builder();
        if let Some(piles) = builder.slots.piles {
            let owned = builder.load_at(builder.slots.owner_pieces, &player);
            return builder.intersection(&load(piles.pieces), &owned);
        }
        let cells = builder.load_at(builder.slots.owner_cells, &player);
        builder.pieces_on(&cells)
    }

    /// Where the board draws a player's pieces of a kind, whatever position the game starts from.
    pub(super) fn start_cells(&mut self) -> Node {
        let [kind, player] = self.arguments();
        let components = &self.lowerer.rules.components;
        let seats = components.players.len();

        let mut cells = vec![Bits::EMPTY; components.kinds.len() * seats];
        for placement in &components.placements {
            if let Place::Cell(cell) = placement.place
                && let Some(owner) = placement.owner
            {
                let index = placement.kind.index() * seats + owner.index();
                cells[index] = cells[index].with(cell.word());
            }
        }

        let builder = self.builder();
        let index = builder.routine(Routine::Pair, [&kind, &player, &word(seats as Word)]);
        builder.table_of_sets(&cells, &index)
    }
}

/// Geometry and movement.
impl BuiltinCall<'_, '_> {
    pub(super) fn slide(&mut self) -> Node {
        let [directions, range, from] = self.arguments();
        let seat = &self.env.me;
        self.builder()
            .routine(Routine::Slide, [&from, &directions, &range, seat])
    }

    pub(super) fn ride(&mut self) -> Node {
        let [a, b, range, from] = self.arguments();
        self.builder()
            .routine(Routine::Ride, [&from, &a, &b, &range])
    }

    pub(super) fn counterpart(&mut self) -> Node {
        let [cell] = self.arguments();
        self.builder()
            .routine(Routine::Counterpart, [&cell, &self.env.me])
    }

    /// A question about columns or rows, as `me` sees them.
    pub(super) fn along_axis(&mut self, routine: Routine, axis: Axis) -> Node {
        let [subject] = self.arguments();
        let seat = &self.env.me;
        self.builder()
            .routine(routine, [&subject, &word(axis.word()), seat])
    }

    pub(super) fn usual_moves(&mut self) -> Node {
        let [kind] = self.arguments();
        let counts = self.lowerer.usual_moves();
        let entries = [0].iter().chain(counts.iter()).map(|&count| word(count));
        self.builder().table(entries, &kind)
    }

    pub(super) fn attackers(&mut self) -> Node {
        let [cell] = self.arguments();
        let cells = self.lowerer.attackers(&cell);
        self.builder().pieces_on(&cells)
    }
}

/// The match and its rules.
impl BuiltinCall<'_, '_> {
    pub(super) fn is_over(&self) -> Node {
        let builder = self.builder();
        builder.equal(&load(builder.slots.phase), &word(Phase::Over as Word))
    }

    pub(super) fn rules_where(&mut self, is_wanted: fn(&RuleInfo) -> bool) -> Node {
        let mut wanted = Bits::EMPTY;
        for (id, rule) in (0..).zip(&self.lowerer.plan.components.rules) {
            if is_wanted(rule) {
                wanted = wanted.with(id);
            }
        }
        self.lowerer.without_unknown_rules(set(wanted))
    }
}

/// Whether a card, a piece or a zone of them is about cards or pieces.
fn item_of(ty: Type) -> Item {
    match ty.sort() {
        Sort::Zone(item) => item,
        Sort::Piece => Item::Piece,
        sort => {
            debug_assert_eq!(sort, Sort::Card, "a zone holds only cards or pieces");
            Item::Card
        }
    }
}
