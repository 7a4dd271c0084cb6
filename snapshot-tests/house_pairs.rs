//! Every pair of house rules, in both orders, against a model of what their sentences say of cards drawn and turns lost.

use houserules::{Game, Setup, View, Zone};

use crate::bartok::house_rules;

const SEATS: usize = 5;
const RANKS: [&str; 13] = [
    "A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K",
];

/// The rules that the model knows. It takes every other to change neither the size of a hand nor whose turn it is.
const MODELLED: [&str; 19] = [
    "ace-goes-again",
    "ace-of-spades-suspends",
    "all-of-a-rank",
    "black-six-cancels",
    "colour-sets-direction",
    "draw-until-it-fits",
    "jack-skips",
    "jokers",
    "king-returns-the-debt",
    "one-rank-higher",
    "queen-reverses",
    "red-queens-are-fives",
    "seven-swaps",
    "six-reverses-briefly",
    "six-skips-by-die",
    "ten-passes-hands",
    "third-of-a-suit",
    "two-draws-two",
    "twos-stack",
];

/// With these, a card may fit or not for reasons that the model does not know.
const CHANGE_WHAT_FITS: [&str; 5] = [
    "eights-wild",
    "jack-on-queen",
    "jokers",
    "the-hat",
    "three-bars-a-rank",
];

#[derive(Clone, Copy, Debug, PartialEq)]
struct Card {
    rank: &'static str,
    suit: char,
}

impl Card {
    /// A joker is no card until it is declared.
    fn printed(name: &str) -> Option<Card> {
        let suit = name.chars().last()?;
        let rank = RANKS
            .into_iter()
            .find(|rank| Some(*rank) == name.strip_suffix(suit))?;
        Some(Card { rank, suit })
    }

    fn is_red(self) -> bool {
        "dh".contains(self.suit)
    }
}

/// One way that the table may stand. A die, or a sentence that can be read two ways, makes several.
#[derive(Clone, Debug, Default, PartialEq)]
struct Table {
    /// Those in force, oldest first.
    rules: Vec<String>,
    hands: [usize; SEATS],
    skips: [usize; SEATS],
    turn: usize,
    direction: isize,
    debt: usize,
    reversed_for: usize,
    run: usize,
    joker: Option<Card>,
}

fn seat(name: &str) -> usize {
    name[1..].parse::<usize>().unwrap() - 1
}

fn cards<'v>(view: &'v View, zone: &str) -> &'v [String] {
    let Zone::Seen(cards) = &view.zones[zone] else {
        panic!("{zone} is hidden")
    };
    cards
}

fn hand(view: &View, seat: usize) -> &[String] {
    cards(view, &format!("p{}.hand", seat + 1))
}

fn hand_sizes(view: &View) -> [usize; SEATS] {
    std::array::from_fn(|seat| hand(view, seat).len())
}

impl Table {
    fn has(&self, rule: &str) -> bool {
        self.rules.iter().any(|other| other == rule)
    }

    fn along(&self, steps: isize) -> usize {
        (self.turn as isize + steps).rem_euclid(SEATS as isize) as usize
    }

    /// What a card counts as. A joker is declared as a card, which then counts as that card does under the older rules.
    fn counted(&self, name: &str) -> Option<Card> {
        let mut card = Card::printed(name).or(self.joker)?;
        for rule in &self.rules {
            let place = RANKS.iter().position(|rank| *rank == card.rank)?;
            card.rank = match (rule.as_str(), card.rank) {
                ("one-rank-higher", _) => RANKS[(place + 1) % RANKS.len()],
                ("red-queens-are-fives", "Q") if card.is_red() => "5",
                ("red-queens-are-fives", "5") if !card.is_red() => "Q",
                _ => card.rank,
            };
        }
        Some(card)
    }

    fn top_card(&self, view: &View) -> Option<Card> {
        self.counted(cards(view, "discard").last()?)
    }

    /// The tables that a move may lead to. `answer` is to the question that it asked, if any.
    fn after(mut self, chosen: &str, answer: &str, before: &View, after: &View) -> Vec<Table> {
        match chosen.split_once(' ') {
            Some(("play", name)) => return self.play(name, answer, before),
            Some(("declare", name)) => self.joker = Card::printed(name),
            _ if chosen == "draw" => self.draw(before, after),
            _ => assert_eq!(chosen, "switch"),
        }
        vec![self]
    }

    fn draw(&mut self, before: &View, after: &View) {
        let drawn = &hand(after, self.turn)[self.hands[self.turn]..];
        let top = self.top_card(before);
        let fits = |name: &String| {
            self.counted(name)
                .zip(top)
                .is_some_and(|(card, top)| card.rank == top.rank || card.suit == top.suit)
        };
        self.hands[self.turn] += if self.debt > 0 {
            self.debt
        } else if !self.has("draw-until-it-fits") {
            1
        } else if CHANGE_WHAT_FITS.iter().any(|rule| self.has(rule)) {
            drawn.len().max(1)
        } else {
            1 + drawn.iter().take_while(|name| !fits(name)).count()
        };
        self.debt = 0;
        self.end_turn();
    }

    fn play(mut self, name: &str, answer: &str, before: &View) -> Vec<Table> {
        let card = self.counted(name).unwrap();
        let is_of_its_rank = |other: &&String| {
            Card::printed(other)
                .and(self.counted(other))
                .is_some_and(|other| other.rank == card.rank)
        };
        let others = hand(before, self.turn)
            .iter()
            .filter(|other| *other != name)
            .filter(is_of_its_rank)
            .count();
        let copies = hand(before, self.turn)
            .iter()
            .filter(|other| *other == name && Card::printed(other).is_some())
            .count();
        let played = if self.has("all-of-a-rank") {
            others + copies.max(1)
        } else {
            1
        };
        let follows_suit = played == 1
            && self
                .top_card(before)
                .is_some_and(|top| top.suit == card.suit);
        self.hands[self.turn] -= played;
        self.run = if follows_suit { self.run + 1 } else { 1 };

        let rolls = if self.has("six-skips-by-die") && card.rank == "6" {
            1..=6
        } else {
            0..=0
        };
        let suspends = self.has("ace-of-spades-suspends") && name == "As"
            || self.has("jokers")
                && card
                    == Card {
                        rank: "A",
                        suit: 's',
                    };
        let mut tables =
            Vec::from_iter(rolls.map(|roll| self.clone().take_effect(card, answer, roll)));
        if suspends && self.has("ace-of-spades-suspends") {
            // Whether the ace itself is still under the other rule is not said.
            self.rules.clear();
            tables.push(self.take_effect(card, answer, 0));
            tables.iter_mut().for_each(|table| table.rules.clear());
        }
        tables
    }

    fn take_effect(mut self, card: Card, answer: &str, roll: isize) -> Table {
        self.set_direction(card);
        let next = self.along(self.direction);
        for rule in self.rules.clone() {
            match (rule.as_str(), card.rank) {
                ("jack-skips", "J") => self.skips[next] += 1,
                ("third-of-a-suit", _) if self.run == 3 => self.skips[next] += 1,
                ("black-six-cancels", "6") if !card.is_red() => self.skips[self.along(-2)] += 1,
                ("six-skips-by-die", "6") => {
                    (1..=roll).for_each(|steps| self.skips[self.along(steps * self.direction)] += 1)
                }
                ("two-draws-two", "2") => {
                    self.hands[next] += 2;
                    self.skips[next] += 1;
                }
                ("twos-stack", "2") => self.debt += 2,
                ("seven-swaps", "7") => self.hands.swap(self.turn, seat(answer)),
                ("ten-passes-hands", "10") => self
                    .hands
                    .rotate_right(self.direction.rem_euclid(SEATS as isize) as usize),
                _ => {}
            }
        }
        if !(self.has("ace-goes-again") && card.rank == "A") {
            self.end_turn();
        }
        self
    }

    /// Where two rules send play different ways, the newer has the last word.
    fn set_direction(&mut self, card: Card) {
        let way_it_came = self.direction;
        for rule in &self.rules {
            match (rule.as_str(), card.rank) {
                ("colour-sets-direction", _) => self.direction = if card.is_red() { 1 } else { -1 },
                ("queen-reverses", "Q") => self.direction = -self.direction,
                ("king-returns-the-debt", "K") if self.debt > 0 => self.direction = -way_it_came,
                ("six-reverses-briefly", "6") => {
                    if self.reversed_for == 0 {
                        self.direction = -self.direction;
                    }
                    self.reversed_for = 2;
                }
                _ => {}
            }
        }
    }

    fn end_turn(&mut self) {
        self.turn = self.along(self.direction);
        if self.reversed_for > 0 && self.has("six-reverses-briefly") {
            self.reversed_for -= 1;
            if self.reversed_for == 0 {
                self.direction = -self.direction;
            }
        }
        if self.skips[self.turn] > 0 {
            self.skips[self.turn] -= 1;
            self.hands[self.turn] += std::mem::take(&mut self.debt);
            self.end_turn();
        }
    }
}

/// A card if there is one to play, but not one of the last two, so that the deal goes on.
fn choose(view: &View, pick: usize) -> String {
    let is_short = hand(view, seat(view.turn.as_ref().unwrap())).len() <= 2;
    let wanted = Vec::from_iter(
        view.moves
            .iter()
            .filter(|chosen| (*chosen == "draw") == is_short),
    );
    wanted
        .get(pick % wanted.len().max(1))
        .copied()
        .unwrap_or(&view.moves[0])
        .clone()
}

/// Plays part of a deal, and gives the number of moves that were compared.
fn compare(rules: &[&str], seed: u64) -> usize {
    let setup = Setup::new("bartok").players(SEATS).seed(seed);
    let mut game: Game = rules
        .iter()
        .copied()
        .fold(setup, Setup::with)
        .start()
        .unwrap();
    let mut before = game.view(None).unwrap();
    let mut tables = vec![Table {
        rules: rules.iter().map(|rule| rule.to_string()).collect(),
        hands: hand_sizes(&before),
        turn: seat(game.turn().unwrap()),
        direction: 1,
        run: 1,
        ..Table::default()
    }];
    let mut played = Vec::new();
    while played.len() < 60 && cards(&before, "stock").len() + cards(&before, "discard").len() > 16
    {
        let chosen = choose(&before, played.len() + seed as usize);
        game.play(&chosen).unwrap();
        let mut after = game.view(None).unwrap();
        let mut answer = String::new();
        if after.question.is_some() && !game.wants_rule() {
            answer = after.moves[played.len() % after.moves.len()].clone();
            game.play(&answer).unwrap();
            after = game.view(None).unwrap();
        }
        if game.wants_rule() || after.round > 1 || cards(&after, "stock").is_empty() {
            break;
        }
        played.push(format!("{chosen}; {answer}"));
        let expected = Vec::from_iter(
            tables
                .into_iter()
                .flat_map(|table| table.after(&chosen, &answer, &before, &after)),
        );
        let found = (hand_sizes(&after), seat(game.turn().unwrap()));
        tables = expected
            .iter()
            .filter(|table| (table.hands, table.turn) == found)
            .cloned()
            .collect();
        tables.dedup();
        assert!(
            !tables.is_empty(),
            "{rules:?}, seed {seed}, after {played:?}: found {found:?}, but expected {expected:?}"
        );
        before = after;
    }
    played.len()
}

/// Each half of the pairs is a test, so that they run side by side.
fn compare_pairs(is_wanted: impl Fn(&str, &str) -> bool) {
    let names = house_rules();
    let mut moves = 0;
    for older in &names {
        for newer in names.iter().filter(|newer| is_wanted(older, newer)) {
            let mut rules = vec![older.as_str(), newer.as_str()];
            if rules.contains(&"king-returns-the-debt") && !rules.contains(&"twos-stack") {
                rules.insert(0, "twos-stack");
            }
            let deals = if rules.iter().all(|rule| MODELLED.contains(rule)) {
                3
            } else {
                1
            };
            moves += (0..deals).map(|seed| compare(&rules, seed)).sum::<usize>();
        }
    }
    assert!(moves > 20_000, "only {moves} moves were compared");
}

#[test]
fn in_the_order_of_their_names() {
    compare_pairs(|older, newer| older < newer);
}

#[test]
fn in_the_other_order() {
    compare_pairs(|older, newer| older > newer);
}
