//! Makes each open move a chain of taps, so that a page needs no code for any kind of move.
//!
//! | A move that | Is tapped as |
//! |---|---|
//! | Starts with something on the table | Its things in order, with buttons for any that are not |
//! | Starts with anything else | Its action's button, and then the same |
//! | Could be taken for another | The same, and then a button that says which |
//! | Is an urgent aside | One button |
//! | Is any other aside | Its action's button, its things, and then a button to confirm |

use std::collections::{HashMap, HashSet};

use houserules::view::{ActionView, Choice, DecisionKind, Value, ZoneContents, ZoneView};
use houserules::words::{capitalised, spaced};
use maud::{Markup, html};
use serde::Serialize;

use super::buttons::{Button, Row, answer_label, argument_label, choice_label, telling_label};
use super::on_the_table::OnTheTable;
use super::{PickKey, Scene};
use crate::web::limits;

/// An answer that is on the table, but not on the board, has a button too, unless there are more
/// answers than this.
const MOST_ANSWER_BUTTONS: usize = 16;

/// An urgent aside with more options than this has one button for them all.
const MOST_URGENT_BUTTONS: usize = 16;

/// A move, with the taps that make it.
#[derive(Hash, Serialize)]
pub struct TappedMove {
    text: String,
    picks: Vec<PickKey>,
}

/// Every move that one viewer can tap.
#[derive(Default)]
pub struct Chains {
    pub moves: Vec<TappedMove>,
    /// In the order in which they are first needed.
    buttons: Vec<Button>,
    button_keys: HashSet<PickKey>,
    picked: HashSet<PickKey>,
    /// The names of the cards that the viewer holds.
    held_cards: HashSet<String>,
    /// Whether there are too many moves to send.
    pub is_overflowing: bool,
}

impl Chains {
    pub fn new(scene: &Scene) -> Chains {
        let is_own = |choice: &&Choice| Some(choice.seat) == scene.me;
        let choices: Vec<&Choice> = scene.view.choices().filter(is_own).collect();
        let asides: Vec<&Choice> = scene.view.asides.iter().filter(is_own).collect();

        let mut chains = Chains::default();
        if choices.len() + asides.len() > limits::TAPPABLE_MOVES {
            chains.is_overflowing = true;
            return chains;
        }
        let table = OnTheTable::new(scene);
        chains.add_answers(scene, &table, &choices);
        chains.add_moves(scene, &table, &choices);
        chains.add_asides(scene, &table, &asides);

        let picks = chains.moves.iter().flat_map(|chain| &chain.picks);
        chains.picked = picks.cloned().collect();
        chains.held_cards = table.held_cards;
        chains
    }

    /// Whether any move has that tap in it.
    pub fn picks(&self, key: &PickKey) -> bool {
        self.picked.contains(key)
    }

    pub fn picks_card_away_from_hand(&self, name: &str) -> bool {
        !self.held_cards.contains(name) && self.picks(&PickKey::card(name))
    }

    /// Whether any move starts with a tap on the table itself.
    pub fn starts_on_the_table(&self) -> bool {
        let mut first_picks = self.moves.iter().filter_map(|chain| chain.picks.first());
        first_picks.any(|key| !self.button_keys.contains(key))
    }

    /// The buttons of one row. Those that no move starts with are hidden until they come next.
    pub fn buttons(&self, row: Row) -> Markup {
        let first_picks = self.moves.iter().filter_map(|chain| chain.picks.first());
        let first_picks: HashSet<&PickKey> = first_picks.collect();
        html! {
            @for button in self.buttons.iter().filter(|button| button.row == row) {
                (button.draw(first_picks.contains(&button.key)))
            }
        }
    }

    /// What each urgent button that is no seat's is for. Such a button comes and goes.
    pub fn urgent_guides(&self) -> impl Iterator<Item = &str> {
        let urgent = self
            .buttons
            .iter()
            .filter(|button| button.row == Row::Urgent);
        urgent.filter_map(|button| button.guide.as_deref())
    }

    /// Adds a button unless it is there, and gives its key.
    fn button(&mut self, key: PickKey, make: impl FnOnce(PickKey) -> Button) -> PickKey {
        if self.button_keys.insert(key.clone()) {
            self.buttons.push(make(key.clone()));
        }
        key
    }

    fn add(&mut self, choice: &Choice, picks: Vec<PickKey>) {
        let text = choice.text.clone();
        self.moves.push(TappedMove { text, picks });
    }

    fn add_answers(&mut self, scene: &Scene, table: &OnTheTable, choices: &[&Choice]) {
        let mut decisions = scene.view.decisions.iter();
        let Some(DecisionKind::Answer { prompt, .. }) = decisions.next().map(|it| &it.kind) else {
            return;
        };
        let key_of = |choice: &Choice| table.key_of(&choice.arguments.first()?.value);
        let mut answers_at: HashMap<PickKey, usize> = HashMap::new();
        for key in choices.iter().filter_map(|choice| key_of(choice)) {
            *answers_at.entry(key).or_default() += 1;
        }

        let mut taken = HashSet::new();
        for choice in choices {
            let Some(answer) = choice.arguments.first() else {
                continue;
            };
            let label = || answer_label(scene, prompt.as_ref(), &answer.value);
            let make = |key| Button::new(key, Row::Choices, label());
            let own_button = PickKey::button(&format!("answer {}", choice.text));
            let picks = match key_of(choice) {
                Some(key) if key.is_cell() && answers_at.get(&key) == Some(&1) => vec![key],
                // The pieces of a pile share a cell, and a button then says which is meant.
                Some(key) if key.is_cell() => vec![key, self.button(own_button, make)],
                Some(key) if !taken.contains(&key) => {
                    taken.insert(key.clone());
                    if choices.len() <= MOST_ANSWER_BUTTONS {
                        self.button(key.clone(), make);
                    }
                    vec![key]
                }
                _ => vec![self.button(own_button, make)],
            };
            self.add(choice, picks);
        }
    }

    fn add_moves(&mut self, scene: &Scene, table: &OnTheTable, choices: &[&Choice]) {
        let actions = by_action(scene, choices);
        let starts_on_table =
            |moves: &[&Choice]| table.drawn_arguments(moves).first() == Some(&true);
        let on_table_count = actions
            .iter()
            .filter(|(_, moves)| starts_on_table(moves))
            .count();

        let mut drafts: Vec<(&Choice, Vec<PickKey>)> = Vec::new();
        let mut unsure = HashSet::new();
        for (action, moves) in &actions {
            let drawn = table.drawn_arguments(moves);
            for &choice in moves {
                let mut picks = self.things(scene, table, choice, &drawn);
                // The only action needs no naming, unless there is nothing else to tap.
                if picks.is_empty() || drawn.first() != Some(&true) && actions.len() > 1 {
                    picks.insert(0, self.action_button(action, Row::Choices, &picks));
                } else if picks.len() == 1 && on_table_count > 1 {
                    // One tap would make a move that the player may not have had in mind.
                    unsure.insert(drafts.len());
                }
                drafts.push((choice, picks));
            }
            if let [only] = moves[..]
                && only.arguments.is_empty()
                && let Some(pile) = pile_named_by(scene, action)
            {
                drafts.push((only, vec![PickKey::zone(&pile.name)]));
            }
        }

        let through = moves_by_start(&drafts);
        for (index, (choice, picks)) in drafts.iter().enumerate() {
            let alike = through.get(&picks[..]).map_or(&[][..], Vec::as_slice);
            let mut picks = picks.clone();
            if alike.len() > 1 || unsure.contains(&index) {
                let key = PickKey::button(&format!("move {}", choice.text));
                let make =
                    |key| Button::new(key, Row::Choices, telling_label(scene, choice, alike));
                picks.push(self.button(key, make));
            }
            self.add(choice, picks);
        }
    }

    fn add_asides(&mut self, scene: &Scene, table: &OnTheTable, asides: &[&Choice]) {
        for (action, choices) in by_action(scene, asides) {
            let drawn = table.drawn_arguments(&choices);
            let is_one_tap = action.is_urgent && choices.len() <= MOST_URGENT_BUTTONS;
            for choice in choices {
                let key = PickKey::button(&format!("aside {}", choice.text));
                if is_one_tap {
                    let key = self.button(key, |key| Button::urgent(key, scene, action, choice));
                    self.add(choice, vec![key]);
                    continue;
                }
                let mut picks = self.things(scene, table, choice, &drawn);
                picks.insert(0, self.action_button(action, Row::Asides, &picks));
                let label = html! { "Yes: " (choice_label(scene, choice)) };
                picks.push(self.button(key, |key| Button::new(key, Row::Choices, label)));
                self.add(choice, picks);
            }
        }
    }

    /// The taps for a choice's arguments. `drawn` says which of them are on the table.
    fn things(
        &mut self,
        scene: &Scene,
        table: &OnTheTable,
        choice: &Choice,
        drawn: &[bool],
    ) -> Vec<PickKey> {
        let mut picks = Vec::new();
        for (argument, &is_drawn) in choice.arguments.iter().zip(drawn) {
            let value = &argument.value;
            if *value == Value::Absent {
                continue;
            }
            if is_drawn {
                picks.extend(table.key_of(value));
                continue;
            }
            let key = PickKey::button(&format!("{} {}", argument.name, value_id(scene, value)));
            let make = |key| Button::new(key, Row::Choices, argument_label(scene, argument));
            picks.push(self.button(key, make));
        }
        picks
    }

    fn action_button(&mut self, action: &ActionView, row: Row, later: &[PickKey]) -> PickKey {
        let key = PickKey::button(&format!("action {}", action.name));
        let name = capitalised(&spaced(&action.name));
        let label = html! { (name) @if !later.is_empty() { "…" } };
        self.button(key, |key| {
            Button::new(key, row, label).guided_by(&name, &action.sentence)
        })
    }
}

/// Tells values apart, where a name alone might not: two players' Rooks are both Rooks.
fn value_id(scene: &Scene, value: &Value) -> String {
    match value {
        Value::Seat(seat) => seat.index().to_string(),
        _ => scene.storyteller.value(value),
    }
}

/// Some choices under their actions, in the order in which the actions are declared.
fn by_action<'s, 'c>(
    scene: &'s Scene,
    choices: &[&'c Choice],
) -> Vec<(&'s ActionView, Vec<&'c Choice>)> {
    let mut by_name: HashMap<&str, Vec<&Choice>> = HashMap::new();
    for &choice in choices {
        if let Some(name) = &choice.action {
            by_name.entry(name).or_default().push(choice);
        }
    }
    let with_choices = |action: &'s ActionView| Some((action, by_name.remove(&*action.name)?));
    scene
        .outline
        .actions
        .iter()
        .filter_map(with_choices)
        .collect()
}

/// For each start of a chain, all the moves that start so.
fn moves_by_start<'d>(
    drafts: &'d [(&Choice, Vec<PickKey>)],
) -> HashMap<&'d [PickKey], Vec<&'d Choice>> {
    let mut moves: HashMap<&[PickKey], Vec<&Choice>> = HashMap::new();
    for (choice, picks) in drafts {
        for length in 1..=picks.len() {
            moves.entry(&picks[..length]).or_default().push(choice);
        }
    }
    moves
}

/// The face-down pile that an action's sentence speaks of. People tap the stock in order to draw.
fn pile_named_by<'s>(scene: &'s Scene, action: &ActionView) -> Option<&'s ZoneView> {
    let sentence = action.sentence.to_lowercase();
    let words: Vec<&str> = sentence.split(|it: char| !it.is_alphanumeric()).collect();
    scene.view.zones.iter().find(|zone| {
        let is_face_down = matches!(zone.contents, ZoneContents::UnseenCards(_));
        is_face_down && zone.key.is_none() && words.contains(&&*zone.name.to_lowercase())
    })
}
