//! Moving pieces and cards, so that every way of finding them stays true.

use super::history::mix;
use super::memory::Memory;
use super::*;
use crate::model::*;

impl<const N: usize> Memory<N> {
    /// Moves a piece on the board, onto it or off it, but for the hash. One of the cells may be absent.
    #[inline(always)]
    fn slide(&mut self, piece: Word, from: Word, to: Word) {
        let Layout { kind_of, owner_of, kind_cells, owner_cells, empty, occupied, occupant, cell_of, .. } = self.layout;
        let (kind, owner) = (self.words[kind_of.at(piece)], self.words[owner_of.at(piece)]);
        let sets = [kind_cells.at(kind), owner_cells.at(owner), empty, occupied];
        let bit = |cell: Word| u64::from(cell != NONE) << (cell as u32 % 64);
        if N == 1 || from.max(to) < 64 {
            sets.into_iter().for_each(|set| self.sets[set][0] ^= bit(from) ^ bit(to));
        } else {
            for cell in [from, to] {
                sets.into_iter().for_each(|set| self.sets[set][cell as usize / 64 % N] ^= bit(cell));
            }
        }
        self.words[occupant.at(from)] = NONE;
        self.words[occupant.at(to)] = if to == NONE { NONE } else { piece };
        self.words[cell_of.at(piece)] = to;
    }

    /// The hash is a sum, so that two like pieces in one zone do not cancel.
    #[inline(always)]
    fn rehash(&mut self, piece: Word, place: Word, arrives: bool) {
        if self.is_hashed {
            let (kind, owner) = (self.words[self.layout.kind_of.at(piece)], self.words[self.layout.owner_of.at(piece)]);
            let key = mix(mix(0, (place as u64) << 16 | (kind as u64) << 4 | owner as u64), 0);
            let hash = &mut self.sets[self.layout.hash][0];
            *hash = if arrives { hash.wrapping_add(key) } else { hash.wrapping_sub(key) };
        }
    }

    fn rehash_in_zone(&mut self, piece: Word, zone: Word, arrives: bool) {
        self.rehash(piece, limits::MEMBERS as Word + zone, arrives);
    }

    #[inline(always)]
    pub fn lift_piece(&mut self, piece: Word) {
        let cell = self.words[self.layout.cell_of.at(piece)];
        if cell != NONE {
            self.rehash(piece, cell, false);
            self.slide(piece, cell, NONE);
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

    /// Where the piece is now, unless putting it there does nothing.
    #[inline(always)]
    fn departure(&self, piece: Word, cell: Word) -> Result<Option<Word>, Trouble> {
        let from = self.words[self.layout.cell_of.at(piece)];
        match self.sets[self.layout.empty].has(cell) {
            _ if piece == NONE => Ok(None),
            true => Ok(Some(from)),
            false if cell == NONE || cell == from => Ok(None),
            false => Err(Trouble::CellTaken(cell)),
        }
    }

    #[inline(always)]
    pub fn put_on_cell(&mut self, piece: Word, cell: Word) -> Result<(), Trouble> {
        let Some(from) = self.departure(piece, cell)? else { return Ok(()) };
        if from == NONE {
            self.lift_from_zone(piece)
        } else {
            self.rehash(piece, from, false)
        }
        self.rehash(piece, cell, true);
        self.slide(piece, from, cell);
        Ok(())
    }

    /// What is supposed leaves the zones and the hash as they are.
    #[inline(always)]
    pub fn suppose_put(&mut self, piece: Word, cell: Word) -> Result<(), Trouble> {
        if let Some(from) = self.departure(piece, cell)? {
            self.supposed.push([piece, from, NONE]);
            self.slide(piece, from, cell);
        }
        Ok(())
    }

    #[inline(always)]
    pub fn suppose_gone(&mut self, piece: Word) {
        let from = self.words[self.layout.cell_of.at(piece)];
        if from != NONE {
            self.supposed.push([piece, from, NONE]);
            self.slide(piece, from, NONE);
        }
    }

    pub fn suppose_kind(&mut self, piece: Word, kind: Word) {
        if piece != NONE {
            self.supposed.push([piece, NONE, self.words[self.layout.kind_of.at(piece)]]);
            self.change(piece, self.layout.kind_of, self.layout.kind_pieces, kind);
        }
    }

    #[inline(always)]
    pub fn retract(&mut self, since: usize) {
        while self.supposed.len() > since
            && let Some([piece, cell, kind]) = self.supposed.pop()
        {
            match kind {
                NONE => self.slide(piece, self.words[self.layout.cell_of.at(piece)], cell),
                _ => self.change(piece, self.layout.kind_of, self.layout.kind_pieces, kind),
            }
        }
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
        let (stacks, mut below) = (self.stacks(holds), NONE);
        for &item in order.iter().rev() {
            (self.words[stacks.below.at(item)], self.words[stacks.above.at(below)]) = (below, item);
            below = item;
        }
        (self.words[stacks.above.at(below)], self.words[stacks.above.at(NONE)]) = (NONE, NONE);
        self.words[self.layout.top.at(zone)] = below;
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
    #[inline(never)]
    pub fn change(&mut self, piece: Word, feature: WordAt, holders: SetAt, value: Word) {
        if piece == NONE || value == NONE {
            return;
        }
        let (cell, zone) = (self.words[self.layout.cell_of.at(piece)], self.words[self.layout.piece_stacks.zone.at(piece)]);
        let count = |memory: &mut Self, arrives| match (cell, zone) {
            (NONE, NONE) => {}
            (NONE, _) => memory.rehash_in_zone(piece, zone, arrives),
            _ => {
                memory.rehash(piece, cell, arrives);
                if arrives { memory.slide(piece, NONE, cell) } else { memory.slide(piece, cell, NONE) }
            }
        };
        count(self, false);
        self.relabel(piece, feature, holders, value);
        count(self, true);
    }

    #[inline(always)]
    fn relabel(&mut self, piece: Word, feature: WordAt, holders: SetAt, value: Word) {
        let old = std::mem::replace(&mut self.words[feature.at(piece)], value);
        self.sets[holders.at(old)] = self.sets[holders.at(old)].without(piece);
        self.sets[holders.at(value)] = self.sets[holders.at(value)].with(piece);
    }

    /// A removed piece's number is used again only when no fresh one is left.
    #[inline(always)]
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
        self.relabel(piece, kind_of, kind_pieces, kind);
        self.relabel(piece, owner_of, owner_pieces, owner);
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
