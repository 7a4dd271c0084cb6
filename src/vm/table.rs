//! Moving pieces and cards, so that every way of finding them stays true.

use super::history::mix;
use super::memory::{Fresh, Memory};
use super::{FaultKind, Layout, Program, SetAddress, Stacks, WordAddress};
use crate::model::{BitSet, Item, NONE, Word, ZoneInfo};

/// Odd numbers that look random, for cells, then seats, then kinds.
static KEYS: [u64; 2048] = {
    let (mut keys, mut at) = ([0; 2048], 0);
    while at < keys.len() {
        keys[at] = mix(mix(0, at as u64), 0) | 1;
        at += 1;
    }
    keys
};

#[inline(always)]
fn key(at: Word) -> u64 {
    KEYS[at as usize % KEYS.len()]
}

impl<const N: usize> Memory<N> {
    /// The hash is the sum of each piece's key times its place's, so that two like pieces in one zone do not cancel.
    #[inline(always)]
    fn rehash(&mut self, piece: Word, place: u64, arrives: bool) {
        let (kind, owner) = (
            self.words[self.layout.kind_of.at(piece)],
            self.words[self.layout.owner_of.at(piece)],
        );
        let (key, hash) = (
            key(1000 + owner)
                .wrapping_mul(key(1024 + kind))
                .wrapping_mul(place),
            &mut self.sets[self.layout.hash][0],
        );
        *hash = if arrives {
            hash.wrapping_add(key)
        } else {
            hash.wrapping_sub(key)
        };
    }

    /// Moves a piece from one cell to another, but for the hash. The board has at most `B` words.
    #[inline(always)]
    fn slide<const B: usize>(&mut self, piece: Word, from: Word, to: Word) {
        let (words, layout) = (&mut *self.words, &self.layout);
        words[layout.cell_of.at(piece)] = to;
        words[layout.occupant.at(from)] = NONE;
        words[layout.occupant.at(to)] = piece;
        let bit =
            |cell: Word, at: usize| u64::from(cell as usize / 64 % B == at) << (cell as u32 % 64);
        self.flip::<B>(piece, std::array::from_fn(|at| bit(from, at) | bit(to, at)));
    }

    #[inline(always)]
    fn flip<const B: usize>(&mut self, piece: Word, cells: [u64; B]) {
        let (words, sets, layout) = (&*self.words, &mut *self.sets, &self.layout);
        let mut flip = |set: SetAddress| (0..B).for_each(|at| sets[set][at] ^= cells[at]);
        flip(layout.kind_cells.at(words[layout.kind_of.at(piece)]));
        flip(layout.owner_cells.at(words[layout.owner_of.at(piece)]));
        flip(layout.empty);
        flip(layout.occupied);
    }

    /// Puts a piece on the board or takes it off, but for the hash.
    #[inline(always)]
    fn stand<const B: usize>(&mut self, piece: Word, cell: Word, arrives: bool) {
        let (words, layout) = (&mut *self.words, &self.layout);
        (
            words[layout.cell_of.at(piece)],
            words[layout.occupant.at(cell)],
        ) = if arrives { (cell, piece) } else { (NONE, NONE) };
        self.flip::<B>(piece, BitSet::of([cell]));
        self.table_changed();
    }

    #[inline(always)]
    pub fn stand_really<const B: usize>(&mut self, piece: Word, cell: Word, arrives: bool) {
        self.stand::<B>(piece, cell, arrives);
        self.rehash(piece, key(cell), arrives);
    }

    fn rehash_in_zone(&mut self, piece: Word, zone: Word, arrives: bool) {
        self.rehash(piece, mix(mix(1, zone as u64), 1) | 1, arrives);
    }

    #[inline(never)]
    pub fn lift_piece(&mut self, piece: Word) {
        match self.words[self.layout.cell_of.at(piece)] {
            NONE => self.lift_from_zone(piece),
            cell => self.stand_really::<N>(piece, cell, false),
        }
    }

    fn lift_from_zone(&mut self, piece: Word) {
        let zone = self.unstack(self.layout.piece_stacks, piece);
        if zone != NONE {
            self.rehash_in_zone(piece, zone, false);
        }
    }

    /// Whether putting a piece on a cell changes anything.
    #[inline(always)]
    pub fn is_move(&self, piece: Word, cell: Word) -> Result<bool, FaultKind> {
        match self.sets[self.layout.empty].contains(cell) {
            _ if piece == NONE => Ok(false),
            true => Ok(true),
            false if cell == NONE || cell == self.cell_of(piece) => Ok(false),
            false => Err(FaultKind::CellTaken(cell)),
        }
    }

    #[inline(always)]
    pub fn cell_of(&self, piece: Word) -> Word {
        self.words[self.layout.cell_of.at(piece)]
    }

    #[inline(always)]
    pub fn is_nowhere(&self, piece: Word) -> bool {
        self.cell_of(piece) == NONE && self.words[self.layout.piece_stacks.zone.at(piece)] == NONE
    }

    /// From its cell to an empty one.
    #[inline(always)]
    pub fn move_piece<const B: usize>(&mut self, piece: Word, from: Word, to: Word) {
        self.rehash(piece, key(to).wrapping_sub(key(from)), true);
        self.slide::<B>(piece, from, to);
    }

    pub fn put_on_cell(&mut self, piece: Word, cell: Word) -> Result<(), FaultKind> {
        if self.is_move(piece, cell)? {
            self.lift_piece(piece);
            self.stand_really::<N>(piece, cell, true);
        }
        Ok(())
    }

    /// Moves a piece, but leaves the zones and the hash as they are. One of the cells may be absent.
    #[inline(always)]
    pub fn pretend<const B: usize>(&mut self, piece: Word, from: Word, to: Word) {
        match (from, to) {
            (NONE, _) => self.stand::<B>(piece, to, true),
            (_, NONE) => self.stand::<B>(piece, from, false),
            _ => self.slide::<B>(piece, from, to),
        }
    }

    pub fn suppose_kind(&mut self, piece: Word, kind: Word) {
        if piece != NONE {
            self.supposed
                .push([piece, NONE, self.words[self.layout.kind_of.at(piece)]]);
            self.change(piece, self.layout.kind_of, self.layout.kind_pieces, kind);
        }
    }

    #[inline(always)]
    pub fn retract<const B: usize>(&mut self, since: usize) {
        while self.supposed.len() > since
            && let Some([piece, cell, kind]) = self.supposed.pop()
        {
            match kind {
                NONE => self.pretend::<B>(piece, self.cell_of(piece), cell),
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

    pub fn put_cards(&mut self, cards: [u64; N], zone: Word) {
        let (stacks, Layout { top, contents, .. }) = (self.layout.card_stacks, self.layout);
        if zone == NONE {
            return;
        }
        cards
            .members()
            .for_each(|card| _ = self.unstack(stacks, card));
        let words = &mut *self.words;
        words[top.at(zone)] = cards.members().fold(words[top.at(zone)], |below, card| {
            (words[stacks.zone.at(card)], words[stacks.below.at(card)]) = (zone, below);
            (words[stacks.above.at(below)], words[stacks.above.at(card)]) = (card, NONE);
            card
        });
        words[stacks.above.at(NONE)] = NONE;
        self.sets[contents.at(zone)] = self.sets[contents.at(zone)].union(cards);
        self.fuel -= i64::from(cards.count());
        self.table_changed();
    }

    #[inline(always)]
    fn stack(&mut self, stacks: Stacks, item: Word, zone: Word) {
        let (words, layout) = (&mut *self.words, &self.layout);
        let below = std::mem::replace(&mut words[layout.top.at(zone)], item);
        words[stacks.zone.at(item)] = zone;
        words[stacks.below.at(item)] = below;
        words[stacks.above.at(item)] = NONE;
        words[stacks.above.at(below)] = item;
        words[stacks.above.at(NONE)] = NONE;
        self.toggle(item, zone);
    }

    /// Gives the zone that it was in.
    #[inline(always)]
    pub fn unstack(&mut self, stacks: Stacks, item: Word) -> Word {
        let (words, layout) = (&mut *self.words, &self.layout);
        let zone = std::mem::replace(&mut words[stacks.zone.at(item)], NONE);
        if zone != NONE {
            let (below, above) = (words[stacks.below.at(item)], words[stacks.above.at(item)]);
            words[if above == NONE {
                layout.top.at(zone)
            } else {
                stacks.below.at(above)
            }] = below;
            words[stacks.above.at(below)] = above;
            words[stacks.above.at(NONE)] = NONE;
            self.toggle(item, zone);
        }
        zone
    }

    #[inline(always)]
    fn toggle(&mut self, item: Word, zone: Word) {
        self.sets[self.layout.contents.at(zone)][item as usize / 64 % N] ^= 1 << (item as u32 % 64);
        self.table_changed();
    }

    fn stacks(&self, item: Item) -> Stacks {
        match item {
            Item::Piece => self.layout.piece_stacks,
            Item::Card => self.layout.card_stacks,
        }
    }

    /// What a zone holds, top first.
    pub fn stacked(&self, program: &Program, zone: Word) -> impl Iterator<Item = Word> {
        let item = program
            .components
            .zones
            .get(zone as usize)
            .map_or(Item::Card, |zone| zone.holds);
        let below = self.stacks(item).below;
        let present = |item: Word| (item != NONE).then_some(item);
        std::iter::successors(
            present(self.words[self.layout.top.at(zone)]),
            move |&item| present(self.words[below.at(item)]),
        )
    }

    pub fn shuffle(&mut self, program: &Program, zone: Word) -> Result<(), FaultKind> {
        let Some(&ZoneInfo { holds, .. }) = program.components.zones.get(zone as usize) else {
            return Ok(());
        };
        let mut order = std::mem::take(&mut self.scratch);
        order.clear();
        order.extend(self.stacked(program, zone));
        self.chance.shuffle(&mut order);
        if holds == Item::Card
            && std::mem::replace(&mut self.words[self.layout.shuffled], 1) == 0
            && self.chance.guess.is_none()
        {
            let cards = &program.components.cards;
            for (place, &wanted) in program.stack.iter().enumerate() {
                let found = order
                    .iter()
                    .skip(place)
                    .position(|&card| cards[card as usize].name == cards[wanted as usize].name);
                order[place..=place + found.ok_or(FaultKind::NotInDeck(wanted))?].rotate_right(1);
            }
        }
        let (stacks, mut below) = (self.stacks(holds), NONE);
        for &item in order.iter().rev() {
            (
                self.words[stacks.below.at(item)],
                self.words[stacks.above.at(below)],
            ) = (below, item);
            below = item;
        }
        (
            self.words[stacks.above.at(below)],
            self.words[stacks.above.at(NONE)],
        ) = (NONE, NONE);
        self.words[self.layout.top.at(zone)] = below;
        self.fuel -= order.len() as i64;
        self.scratch = order;
        self.table_changed();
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
            if holds == Item::Card {
                self.put_card(item, zone)
            } else {
                self.put_piece(item, zone)
            }
        }
    }

    /// Changes a piece's kind or owner. `feature` is the array of that, and `holders` its sets of pieces.
    #[inline(never)]
    pub fn change(&mut self, piece: Word, feature: WordAddress, holders: SetAddress, value: Word) {
        if piece == NONE || value == NONE {
            return;
        }
        let (cell, zone) = (
            self.words[self.layout.cell_of.at(piece)],
            self.words[self.layout.piece_stacks.zone.at(piece)],
        );
        let count = |memory: &mut Self, arrives| match (cell, zone) {
            (NONE, NONE) => {}
            (NONE, _) => memory.rehash_in_zone(piece, zone, arrives),
            _ => memory.stand_really::<N>(piece, cell, arrives),
        };
        count(self, false);
        self.unlabel(piece, feature, holders);
        self.label(piece, feature, holders, value);
        count(self, true);
    }

    #[inline(always)]
    fn unlabel(&mut self, piece: Word, feature: WordAddress, holders: SetAddress) {
        let holders = &mut self.sets[holders.at(self.words[feature.at(piece)])];
        *holders = holders.without(piece);
    }

    #[inline(always)]
    fn label(&mut self, piece: Word, feature: WordAddress, holders: SetAddress, value: Word) {
        self.words[feature.at(piece)] = value;
        self.sets[holders.at(value)][piece as usize / 64 % N] |= 1 << (piece as u32 % 64);
        self.table_changed();
    }

    /// Whether a piece that is made can have a number that no other has had.
    #[inline(always)]
    pub fn has_fresh_piece(&self, program: &Program) -> bool {
        (self.words[self.layout.made] as usize) < program.components.piece_room
    }

    /// A removed piece's number is used again only when no fresh one is left.
    #[inline(always)]
    pub fn make(&mut self, program: &Program, kind: Word, owner: Word) -> Result<Word, FaultKind> {
        if kind == NONE || owner == NONE {
            return Ok(NONE);
        }
        let mut piece = self.words[self.layout.made];
        if self.has_fresh_piece(program) {
            self.words[self.layout.made] += 1;
        } else {
            piece = (0..piece)
                .find(|&piece| self.is_nowhere(piece))
                .ok_or(FaultKind::NoRoom)?;
            self.unlabel(piece, self.layout.kind_of, self.layout.kind_pieces);
            self.unlabel(piece, self.layout.owner_of, self.layout.owner_pieces);
        }
        self.label(piece, self.layout.kind_of, self.layout.kind_pieces, kind);
        self.label(piece, self.layout.owner_of, self.layout.owner_pieces, owner);
        Ok(piece)
    }

    pub fn set_up(&mut self, program: &Program) -> Result<(), FaultKind> {
        for start in &program.starts {
            let piece = self.make(program, start.kind.word(), start.owner.word())?;
            self.put_on_cell(piece, start.cell)?;
            self.put_piece(piece, start.zone);
        }
        Ok(())
    }

    /// Starts a round afresh, but for the zones that last the match.
    pub fn reset(
        &mut self,
        program: &Program,
        Fresh { words, sets }: &Fresh<N>,
    ) -> Result<(), FaultKind> {
        let Layout {
            kind_of,
            owner_of,
            round_end,
            ..
        } = self.layout;
        let mut lasting = Vec::new();
        for &zone in &program.lasting_zones {
            let held = |item| {
                (
                    zone,
                    item,
                    self.words[kind_of.at(item)],
                    self.words[owner_of.at(item)],
                )
            };
            lasting.extend(self.stacked(program, zone).map(held));
        }
        self.words[..round_end.words].copy_from_slice(&words[..round_end.words]);
        self.sets[..round_end.sets].copy_from_slice(&sets[..round_end.sets]);
        self.idle = 0;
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
