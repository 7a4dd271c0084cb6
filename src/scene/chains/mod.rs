//! Makes each open move a chain of taps, so that a page needs no code for any kind of move.
//!
//! | A move that | Is tapped as |
//! |---|---|
//! | Starts with something on the table | Its things in order, with buttons for any that are not |
//! | Starts with anything else | Its action's button, and then the same |
//! | Could be taken for another | The same, and then a button that says which |
//! | Is an urgent aside | One button |
//! | Is any other aside | Its action's button, its things, and then a button to confirm |
//! | Picks several things | A selection, its action's button, and then its other things |
//! | Starts with what can be selected | The same, with a selection of one |
//! | Picks an amount, or words | Its other things, the slider or the box, and its action's button |

mod entries;
mod parts;
mod piles;
mod selections;

use std::collections::{HashMap, HashSet};

use houserules::view::{ActionView, BoundedChoice, Choice, ChoiceArgument, DecisionKind, Value};
use houserules::words::{capitalised, spaced};
use maud::{Markup, html};
use serde::Serialize;

use super::buttons::{Button, Row, answer_label, argument_label, choice_label, telling_label};
use super::on_the_table::OnTheTable;
use super::{PickKey, Scene, meaning_of};

/// A longer list of moves is not sent to a page, where they are then typed.
const TAPPABLE_MOVES: usize = 20_000;
use entries::take_entries;
use parts::{Part, Surround, Wanted};
use piles::{pile_for_card, pile_named_by};
use selections::picks_several;

/// An answer that is on the table, but not on the board, has a button too, unless there are more
/// answers than this.
const MOST_ANSWER_BUTTONS: usize = 16;

/// An urgent aside with more options than this has one button for them all.
const MOST_URGENT_BUTTONS: usize = 16;

/// A move, with the taps that make it.
#[derive(Hash, Serialize)]
pub struct TappedMove {
    /// There is none where the page must write it, with what has been selected or entered.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    picks: Vec<PickKey>,
    #[serde(skip_serializing_if = "Option::is_none")]
    part: Option<Part>,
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
        let mut choices: Vec<&Choice> = scene.view.choices().filter(is_own).collect();
        let mut asides: Vec<&Choice> = scene.view.asides.iter().filter(is_own).collect();

        let mut chains = Chains::default();
        if choices.len() + asides.len() > TAPPABLE_MOVES {
            chains.is_overflowing = true;
            return chains;
        }
        let table = OnTheTable::new(scene);
        let bounds = scene.view.bounds.iter();
        let (several, bounds): (Vec<&BoundedChoice>, _) = bounds
            .filter(|open| Some(open.seat) == scene.me)
            .partition(|open| picks_several(open));
        for open in &several {
            let listed = if open.is_aside {
                &mut asides
            } else {
                &mut choices
            };
            let covered: Vec<&Choice> = listed.extract_if(.., |it| open.covers(it)).collect();
            chains.add_selection(scene, &table, open, &covered);
        }
        let entries = take_entries(&mut choices, &bounds);
        let aside_entries = take_entries(&mut asides, &bounds);
        let has_selection = several.iter().any(|open| !open.is_aside);

        chains.add_answers(scene, &table, &choices);
        chains.add_moves(
            scene,
            &table,
            &choices,
            has_selection || !entries.is_empty(),
        );
        chains.add_entries(scene, &table, entries, has_selection || !choices.is_empty());
        chains.add_asides(scene, &table, &asides);
        chains.add_entries(scene, &table, aside_entries, true);

        let picks = chains.moves.iter().flat_map(|chain| &chain.picks);
        let parts = chains.moves.iter().filter_map(|chain| chain.part.as_ref());
        let selectable = parts.flat_map(|part| part.wanted.keys());
        chains.picked = picks.chain(selectable).cloned().collect();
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

    /// Whether any move starts with a selection.
    pub fn starts_with_selection(&self) -> bool {
        self.first_selectable().next().is_some()
    }

    fn first_selectable(&self) -> impl Iterator<Item = &PickKey> {
        let parts = self.moves.iter().filter_map(|chain| chain.part.as_ref());
        let first_parts = parts.filter(|part| part.at == 0);
        first_parts.flat_map(|part| part.wanted.keys())
    }

    /// The buttons of one row. Those that no move starts with are hidden until they come next.
    pub fn buttons(&self, row: Row) -> Markup {
        let first_picks = self.moves.iter().filter_map(|chain| chain.picks.first());
        let first_picks: HashSet<&PickKey> = first_picks.chain(self.first_selectable()).collect();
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
        self.moves.push(TappedMove {
            text: Some(choice.text.clone()),
            picks,
            part: None,
        });
    }

    /// Adds a move whose first pick is selected, and not tapped.
    fn add_selected(&mut self, choice: &Choice, mut keys: Vec<PickKey>) {
        let picks = keys.split_off(1);
        let wanted = Wanted::These { keys };
        self.moves.push(TappedMove {
            text: Some(choice.text.clone()),
            picks,
            part: Some(Part { at: 0, wanted }),
        });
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

        // The hand is just under the buttons, which would only repeat it.
        let is_at_hand = |value: &Value| {
            let is_held = matches!(value, Value::Card(name) if table.held_cards.contains(name));
            is_held && meaning_of(scene, value).is_none()
        };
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
                    if choices.len() <= MOST_ANSWER_BUTTONS && !is_at_hand(&answer.value) {
                        self.button(key.clone(), make);
                    }
                    vec![key]
                }
                _ => vec![self.button(own_button, make)],
            };
            self.add(choice, picks);
        }
    }

    /// `has_rivals` says whether any move is open besides these.
    fn add_moves(
        &mut self,
        scene: &Scene,
        table: &OnTheTable,
        choices: &[&Choice],
        has_rivals: bool,
    ) {
        let actions = by_action(scene, choices);
        let is_only_action = actions.len() == 1 && !has_rivals;
        // If one card is selected by a tap, so is every other, and none is played by a slip.
        let mut selected_sorts: HashSet<String> = HashSet::new();
        for key in self.first_selectable() {
            selected_sorts.insert(key.sort().into());
        }
        let is_selected = |key: &PickKey| selected_sorts.contains(key.sort());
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
                if picks.is_empty() || drawn.first() != Some(&true) && !is_only_action {
                    let has_more = !picks.is_empty();
                    picks.insert(0, self.action_button(action, Row::Choices, has_more));
                } else if picks.first().is_some_and(is_selected) {
                    picks.insert(1, self.selection_button(Some(action), picks.len() > 1));
                } else if picks.len() == 1 && on_table_count > 1 {
                    // One tap would make a move that the player may not have had in mind.
                    unsure.insert(drafts.len());
                }
                drafts.push((choice, picks));
            }
            if let [only] = moves[..]
                && only.arguments.is_empty()
                && let Some(pile) = pile_named_by(scene, action)
                && !is_selected(&PickKey::zone(&pile.name))
            {
                drafts.push((only, vec![PickKey::zone(&pile.name)]));
            }
        }

        let through = moves_by_start(&drafts);
        for (index, (choice, picks)) in drafts.iter().enumerate() {
            let alike = through.get(&picks[..]).map_or(&[][..], Vec::as_slice);
            let mut picks = picks.clone();
            if alike.len() > 1 || unsure.contains(&index) {
                if let Some(pile) = pile_for_card(scene, choice) {
                    let shortcut = [&picks[..], &[PickKey::zone(&pile.name)]].concat();
                    if !through.contains_key(&shortcut[..]) && !picks.iter().any(is_selected) {
                        self.add(choice, shortcut);
                    }
                }
                let key = PickKey::button(&format!("move {}", choice.text));
                let make =
                    |key| Button::new(key, Row::Choices, telling_label(scene, choice, alike));
                picks.push(self.button(key, make));
            }
            if picks.first().is_some_and(is_selected) {
                self.add_selected(choice, picks);
            } else {
                self.add(choice, picks);
            }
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
                picks.insert(
                    0,
                    self.action_button(action, Row::Asides, !picks.is_empty()),
                );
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
            picks.push(self.argument_button(scene, argument));
        }
        picks
    }

    /// The taps for what a move picks besides its part. Each has one, even if it is left out, since
    /// no later button tells such moves apart.
    fn other_arguments(
        &mut self,
        scene: &Scene,
        table: &OnTheTable,
        arguments: &[ChoiceArgument],
    ) -> Vec<PickKey> {
        let mut picks = Vec::new();
        for argument in arguments {
            let key = table.key_of_each(&argument.value, 1);
            picks.push(key.unwrap_or_else(|| self.argument_button(scene, argument)));
        }
        picks
    }

    fn argument_button(&mut self, scene: &Scene, argument: &ChoiceArgument) -> PickKey {
        let id = value_id(scene, &argument.value);
        let key = PickKey::button(&format!("{} {id}", argument.name));
        let make = |key| Button::new(key, Row::Choices, argument_label(scene, argument));
        self.button(key, make)
    }

    /// The button that takes a part. A page puts what that has come to between the two texts.
    fn closing_button(&mut self, action: Option<&ActionView>, [start, end]: Surround) -> PickKey {
        let name = action.map_or("", |action| &action.name);
        let key = PickKey::button(&format!("{name}: {start}_{end}"));
        let label = html! { span { (start) span.entered {} (end) } };
        let sentence = action.map_or("", |action| &action.sentence);
        self.button(key, |key| {
            Button::new(key, Row::Choices, label).guided_by(&verb(action), sentence)
        })
    }

    fn selection_button(&mut self, action: Option<&ActionView>, has_more: bool) -> PickKey {
        let end = if has_more { "…" } else { "" };
        self.closing_button(action, [verb(action), end.into()])
    }

    fn action_button(&mut self, action: &ActionView, row: Row, has_more: bool) -> PickKey {
        let key = PickKey::button(&format!("action {}", action.name));
        let name = capitalised(&spaced(&action.name));
        let label = html! { (name) @if has_more { "…" } };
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

/// What a button calls an action, or an answer.
fn verb(action: Option<&ActionView>) -> String {
    action.map_or("Choose".into(), |it| capitalised(&spaced(&it.name)))
}
