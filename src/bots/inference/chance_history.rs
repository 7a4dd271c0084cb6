//! Follows what chance has done during a replay, to know which parts of a guess may still change.
//!
//! A card is free to be any other from its shuffle until the seat sees its face. If the seat sees
//! p2 play the 7♥ where the guess dealt p2 the 3♣, the two can swap places in that shuffle.

use std::collections::BTreeSet;

use crate::bots::fingerprints::Fingerprinter;
use crate::model::Word;
use crate::vm::{ChanceEvent, Guess, Rng};

/// What has just gone wrong is most likely the fault of one of the last few chance events.
const RECENT_EVENTS: usize = 3;

/// A card that turned up where another was observed.
#[derive(Clone, Copy)]
pub struct WrongCard {
    pub found: Word,
    /// Any copy of this card would have been right.
    pub expected: Word,
}

/// Two cards that are to change places in one shuffle.
#[derive(Clone, Copy)]
pub struct CardSwap {
    pub shuffle: u32,
    pub cards: [Word; 2],
}

impl CardSwap {
    /// Changes a guess so that the shuffle puts each card where it put the other.
    pub fn apply_to(self, guess: &mut Guess) {
        let first = ChanceEvent::Place(self.shuffle, self.cards[0]);
        let second = ChanceEvent::Place(self.shuffle, self.cards[1]);
        let first_key = guess.key(first);
        let second_key = guess.key(second);
        guess.change(first, second_key);
        guess.change(second, first_key);
    }
}

/// What chance has done so far under a guess.
#[derive(Clone)]
pub struct ChanceHistory {
    /// For each card that has not been seen since it was shuffled, the number of that shuffle.
    hiding_shuffles: Vec<Option<u32>>,
    /// The chance events that have mattered and may be changed, oldest first.
    open_events: Vec<ChanceEvent>,
    secret_answers: u32,
}

impl ChanceHistory {
    /// The history before the set-up of a game with that many cards.
    pub fn new(card_count: usize) -> ChanceHistory {
        ChanceHistory {
            hiding_shuffles: vec![None; card_count],
            open_events: Vec::new(),
            secret_answers: 0,
        }
    }

    /// Records the roll with that number.
    pub fn record_roll(&mut self, roll: u32) {
        self.open_events.push(ChanceEvent::Roll(roll));
    }

    /// Records that another seat answers in secret, and gives the event that decides the answer.
    pub fn record_secret_answer(&mut self) -> ChanceEvent {
        self.secret_answers += 1;
        let event = ChanceEvent::Answer(self.secret_answers);
        self.open_events.push(event);
        event
    }

    /// Records a shuffle of cards. A card's place matters only once the card has moved.
    pub fn record_card_shuffle(&mut self, shuffle: u32, cards: &[Word]) {
        for &card in cards {
            self.hiding_shuffles[card as usize] = Some(shuffle);
        }
    }

    /// Records a shuffle of pieces. Pieces are not followed, so every place is taken to matter.
    pub fn record_piece_shuffle(&mut self, shuffle: u32, pieces: &[Word]) {
        for &piece in pieces {
            self.open_events.push(ChanceEvent::Place(shuffle, piece));
        }
    }

    /// Records that a card's face was seen, which fixes its place in its shuffle.
    pub fn record_seen_card(&mut self, card: Word) {
        if let Some(shuffle) = self.hiding_shuffles[card as usize].take() {
            let place = ChanceEvent::Place(shuffle, card);
            self.open_events.retain(|&event| event != place);
        }
    }

    /// Records that a card moved face down, which makes its place the newest open event.
    pub fn record_unseen_move(&mut self, card: Word) {
        if let Some(shuffle) = self.hiding_shuffles[card as usize] {
            let place = ChanceEvent::Place(shuffle, card);
            self.open_events.retain(|&event| event != place);
            self.open_events.push(place);
        }
    }

    /// How many chance events have mattered and may be changed.
    pub fn open_event_count(&self) -> usize {
        self.open_events.len()
    }

    /// The numbers of the shuffles that still hide a card.
    pub fn shuffles_with_unseen_cards(&self) -> BTreeSet<u32> {
        self.hiding_shuffles.iter().flatten().copied().collect()
    }

    /// The cards of a shuffle that have not been seen since.
    pub fn unseen_since(&self, shuffle: u32) -> Vec<Word> {
        let cards = 0..self.hiding_shuffles.len() as Word;
        cards
            .filter(|&card| self.is_hidden_by(shuffle, card))
            .collect()
    }

    /// The cards of a shuffle that have neither been seen nor moved since.
    pub fn unmoved_since(&self, shuffle: u32) -> Vec<Word> {
        let mut cards = self.unseen_since(shuffle);
        cards.retain(|&card| {
            let place = ChanceEvent::Place(shuffle, card);
            !self.open_events.contains(&place)
        });
        cards
    }

    /// Whether `item` is a card that has not been seen since that shuffle. It may be a piece.
    fn is_hidden_by(&self, shuffle: u32, item: Word) -> bool {
        self.hiding_shuffles.get(item as usize) == Some(&Some(shuffle))
    }

    /// Whether the shuffle that placed a wrong card could as well have put the right one there.
    pub fn can_swap(&self, wrong: WrongCard, fingerprinter: &Fingerprinter) -> bool {
        let Some(shuffle) = self.hiding_shuffles[wrong.found as usize] else {
            return false;
        };
        let mut copies = fingerprinter.copies(wrong.expected);
        copies.any(|copy| self.is_hidden_by(shuffle, copy))
    }

    /// Picks a swap of a wrong card for a copy of the right one, if one shuffle hides both.
    pub fn pick_swap(
        &self,
        wrong: WrongCard,
        fingerprinter: &Fingerprinter,
        rng: &mut Rng,
    ) -> Option<CardSwap> {
        let shuffle = self.hiding_shuffles[wrong.found as usize]?;
        let copies: Vec<Word> = fingerprinter
            .copies(wrong.expected)
            .filter(|&copy| self.is_hidden_by(shuffle, copy))
            .collect();
        let &copy = rng.pick(&copies)?;
        Some(CardSwap {
            shuffle,
            cards: [wrong.found, copy],
        })
    }

    /// Changes one open event to get past a mismatch. Half the time, the event is a recent one.
    pub fn change_suspect_event(&self, guess: &mut Guess, rng: &mut Rng) {
        let first_suspect = if rng.one_in(2) {
            self.open_events.len().saturating_sub(RECENT_EVENTS)
        } else {
            0
        };
        self.change_one_of(&self.open_events[first_suspect..], guess, rng);
    }

    /// Changes one open event, each as likely as another.
    pub fn change_any_event(&self, guess: &mut Guess, rng: &mut Rng) {
        self.change_one_of(&self.open_events, guess, rng);
    }

    fn change_one_of(&self, events: &[ChanceEvent], guess: &mut Guess, rng: &mut Rng) {
        let Some(&event) = rng.pick(events) else {
            // No small change is open, so the search starts again.
            *guess = Guess::new(rng.seed());
            return;
        };
        match event {
            // A swap with another unseen card leaves the cards that were seen in their places.
            ChanceEvent::Place(shuffle, card) if self.is_hidden_by(shuffle, card) => {
                let unseen = self.unseen_since(shuffle);
                let other = unseen[rng.roll(unseen.len() as u32) as usize];
                let cards = [card, other];
                CardSwap { shuffle, cards }.apply_to(guess);
            }
            _ => guess.change(event, rng.seed()),
        }
    }

    /// Deals all the unseen cards again, and changes every secret answer. Rolls are left, since
    /// most are seen at once.
    pub fn change_all_unseen(&self, guess: &mut Guess, rng: &mut Rng) {
        for shuffle in self.shuffles_with_unseen_cards() {
            let cards = self.unseen_since(shuffle);
            let mut keys: Vec<u64> = cards
                .iter()
                .map(|&card| guess.key(ChanceEvent::Place(shuffle, card)))
                .collect();
            rng.shuffle(&mut keys);
            for (card, key) in cards.into_iter().zip(keys) {
                guess.change(ChanceEvent::Place(shuffle, card), key);
            }
        }

        for &event in &self.open_events {
            if matches!(event, ChanceEvent::Answer(_)) {
                guess.change(event, rng.seed());
            }
        }
    }
}
