//! Moving pieces and cards, so that every way of finding them stays true.

use super::history::mix;
use super::memory::Memory;
use super::*;
use crate::model::*;

impl<const N: usize> Memory<N> {
    /// Puts a piece into the sets of a cell, or takes it out of them.
    #[inline(always)]
    fn toggle(&mut self, piece: Word, cell: Word, arrives: bool) {
        let Layout { kind_of, owner_of, kind_cells, owner_cells, empty, occupied, occupant, .. } = self.layout;
        let (kind, owner) = (self.words[kind_of.at(piece)], self.words[owner_of.at(piece)]);
        let (word, bit) = (cell as usize / 64 % N, 1 << (cell as u32 % 64));
        for set in [kind_cells.at(kind), owner_cells.at(owner), empty, occupied] {
            self.sets[set][word] ^= bit;
        }
        self.words[occupant.at(cell)] = if arrives { piece } else { NONE };
        self.rehash(kind, owner, cell, arrives);
    }

    /// The hash is a sum, so that two like pieces in one zone do not cancel.
    #[inline(always)]
    fn rehash(&mut self, kind: Word, owner: Word, place: Word, arrives: bool) {
        let key = mix(0, (place as u64) << 16 | (kind as u64) << 4 | owner as u64);
        let key = mix(key, 0);
        let hash = &mut self.sets[self.layout.hash][0];
        *hash = if arrives { hash.wrapping_add(key) } else { hash.wrapping_sub(key) };
    }

    fn rehash_in_zone(&mut self, piece: Word, zone: Word, arrives: bool) {
        let (kind, owner) = (self.words[self.layout.kind_of.at(piece)], self.words[self.layout.owner_of.at(piece)]);
        self.rehash(kind, owner, limits::MEMBERS as Word + zone, arrives);
    }

    #[inline(always)]
    pub fn lift_piece(&mut self, piece: Word) {
        let cell = self.words[self.layout.cell_of.at(piece)];
        if cell != NONE {
            self.toggle(piece, cell, false);
            self.words[self.layout.cell_of.at(piece)] = NONE;
        } else {
            self.lift_from_zone(piece);
        }
    }

    fn lift_from_zone(&mut self, piece: Word) {
        let zone = self.unstack(self.layout.piece_stacks, piece);
        if zone != NONE {
            self.rehash_in_zone(piece, zone, false);
        }
    }

    #[inline(always)]
    pub fn put_on_cell(&mut self, piece: Word, cell: Word) -> Result<(), Trouble> {
        if piece == NONE || cell == NONE {
            return Ok(());
        }
        if !self.sets[self.layout.empty].has(cell) && self.words[self.layout.occupant.at(cell)] != piece {
            return Err(Trouble::CellTaken(cell));
        }
        self.lift_piece(piece);
        self.toggle(piece, cell, true);
        self.words[self.layout.cell_of.at(piece)] = cell;
        Ok(())
    }

    pub fn put_piece(&mut self, piece: Word, zone: Word) {
        if piece != NONE && zone != NONE {
            self.lift_piece(piece);
            self.stack(self.layout.piece_stacks, piece, zone);
            self.rehash_in_zone(piece, zone, true);
        }
    }

    #[inline(always)]
    pub fn put_card(&mut self, card: Word, zone: Word) {
        if card != NONE && zone != NONE {
            self.unstack(self.layout.card_stacks, card);
            self.stack(self.layout.card_stacks, card, zone);
        }
    }

    #[inline(always)]
    fn stack(&mut self, stacks: Stacks, item: Word, zone: Word) {
        let below = std::mem::replace(&mut self.words[self.layout.top.at(zone)], item);
        self.words[stacks.zone.at(item)] = zone;
        self.words[stacks.below.at(item)] = below;
        self.words[stacks.above.at(item)] = NONE;
        self.words[stacks.above.at(below)] = item;
        self.words[stacks.above.at(NONE)] = NONE;
        let contents = &mut self.sets[self.layout.contents.at(zone)];
        *contents = contents.with(item);
    }

    /// Gives the zone that it was in.
    #[inline(always)]
    pub fn unstack(&mut self, stacks: Stacks, item: Word) -> Word {
        let zone = std::mem::replace(&mut self.words[stacks.zone.at(item)], NONE);
        if zone != NONE {
            let (below, above) = (self.words[stacks.below.at(item)], self.words[stacks.above.at(item)]);
            self.words[if above == NONE { self.layout.top.at(zone) } else { stacks.below.at(above) }] = below;
            self.words[stacks.above.at(below)] = above;
            self.words[stacks.above.at(NONE)] = NONE;
            let contents = &mut self.sets[self.layout.contents.at(zone)];
            *contents = contents.without(item);
        }
        zone
    }

    fn stacks(&self, item: Item) -> Stacks {
        match item {
            Item::Piece => self.layout.piece_stacks,
            Item::Card => self.layout.card_stacks,
        }
    }

    /// What a zone holds, top first.
    pub fn stacked(&self, program: &Program, zone: Word) -> impl Iterator<Item = Word> {
        let item = program.components.zones.get(zone as usize).map_or(Item::Card, |zone| zone.holds);
        let below = self.stacks(item).below;
        let present = |item: Word| (item != NONE).then_some(item);
        std::iter::successors(present(self.words[self.layout.top.at(zone)]), move |&item| present(self.words[below.at(item)]))
    }

    pub fn shuffle(&mut self, program: &Program, zone: Word) -> Result<(), Trouble> {
        let Some(&Zone { holds, .. }) = program.components.zones.get(zone as usize) else { return Ok(()) };
        let mut order = std::mem::take(&mut self.scratch);
        order.clear();
        order.extend(self.stacked(program, zone));
        self.chance.shuffle(&mut order);
        if holds == Item::Card && std::mem::replace(&mut self.words[self.layout.shuffled], 1) == 0 && self.chance.guess.is_none()
        {
            let cards = &program.components.cards;
            for (place, &wanted) in program.stack.iter().enumerate() {
                let found = order.iter().skip(place).position(|&card| cards[card as usize].name == cards[wanted as usize].name);
                order[place..=place + found.ok_or(Trouble::NotInDeck(wanted))?].rotate_right(1);
            }
        }
        self.words[self.layout.top.at(zone)] = NONE;
        for &item in order.iter().rev() {
            self.stack(self.stacks(holds), item, zone);
        }
        self.fuel -= order.len() as i64;
        self.scratch = order;
        Ok(())
    }

    pub fn restack(&mut self, program: &Program, zone: Word, items: &[Word]) {
        let holds = program.components.zones[zone as usize].holds;
        for old in self.sets[self.layout.contents.at(zone)].members() {
            match holds {
                Item::Card => drop(self.unstack(self.layout.card_stacks, old)),
                Item::Piece => self.lift_piece(old),
            }
        }
        for &item in items.iter().rev() {
            if holds == Item::Card { self.put_card(item, zone) } else { self.put_piece(item, zone) }
        }
    }

    /// Changes a piece's kind or owner. `feature` is the array of that, and `holders` its sets of pieces.
    pub fn change(&mut self, piece: Word, feature: WordAt, holders: SetAt, value: Word) {
        if piece == NONE || value == NONE {
            return;
        }
        let (cell, zone) = (self.words[self.layout.cell_of.at(piece)], self.words[self.layout.piece_stacks.zone.at(piece)]);
        let count = |memory: &mut Self, arrives| match (cell, zone) {
            (NONE, NONE) => {}
            (NONE, _) => memory.rehash_in_zone(piece, zone, arrives),
            _ => memory.toggle(piece, cell, arrives),
        };
        count(self, false);
        let old = std::mem::replace(&mut self.words[feature.at(piece)], value);
        self.sets[holders.at(old)] = self.sets[holders.at(old)].without(piece);
        self.sets[holders.at(value)] = self.sets[holders.at(value)].with(piece);
        count(self, true);
    }

    /// A removed piece's number is used again only when no fresh one is left.
    pub fn make(&mut self, program: &Program, kind: Word, owner: Word) -> Result<Word, Trouble> {
        if kind == NONE || owner == NONE {
            return Ok(NONE);
        }
        let Layout { made, cell_of, piece_stacks, kind_of, kind_pieces, owner_of, owner_pieces, .. } = self.layout;
        let mut piece = self.words[made];
        if (piece as usize) < program.components.piece_room {
            self.words[made] += 1;
        } else {
            let is_gone =
                |&piece: &Word| self.words[cell_of.at(piece)] == NONE && self.words[piece_stacks.zone.at(piece)] == NONE;
            piece = (0..piece).find(is_gone).ok_or(Trouble::NoRoom)?;
        }
        self.change(piece, kind_of, kind_pieces, kind);
        self.change(piece, owner_of, owner_pieces, owner);
        Ok(piece)
    }

    pub fn set_up(&mut self, program: &Program) -> Result<(), Trouble> {
        for start in &program.starts {
            let piece = self.make(program, start.kind.word(), start.owner.word())?;
            self.put_on_cell(piece, start.cell)?;
            self.put_piece(piece, start.zone);
        }
        Ok(())
    }

    /// Starts a round afresh, but for the zones that last the match.
    pub fn reset(&mut self, program: &Program, words: &[Word], sets: &[[u64; N]]) -> Result<(), Trouble> {
        let Layout { kind_of, owner_of, round_end, .. } = self.layout;
        let mut lasting = Vec::new();
        for &zone in &program.lasting_zones {
            let held = |item| (zone, item, self.words[kind_of.at(item)], self.words[owner_of.at(item)]);
            lasting.extend(self.stacked(program, zone).map(held));
        }
        self.words.0[..round_end.words].copy_from_slice(&words[..round_end.words]);
        self.sets.0[..round_end.sets].copy_from_slice(&sets[..round_end.sets]);
        for &(zone, item, kind, owner) in lasting.iter().rev() {
            match program.components.zones[zone as usize].holds {
                Item::Card => self.put_card(item, zone),
                Item::Piece if (item as usize) < program.starts.len() => self.put_piece(item, zone),
                Item::Piece => {
                    let piece = self.make(program, kind, owner)?;
                    self.put_piece(piece, zone);
                }
            }
        }
        Ok(())
    }
}
