//! The buttons for whatever a move picks that is not on the table.

use houserules::Seat;
use houserules::view::{ActionView, Choice, ChoiceArgument, Phrase, Value};
use houserules::words::{capitalised, spaced};
use maud::{Markup, html};

use super::cards::{card, card_in_words, suit_icon};
use super::{PickKey, Scene, meaning_of, piece_icon, seat_badge};

/// Where on a page a button stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Row {
    /// Under the prompt, for as long as it is a next tap.
    Choices,
    /// Under the prompt, always.
    Urgent,
    /// With the seat that it is aimed at.
    Beside(Seat),
    /// Out of the way.
    Asides,
}

pub struct Button {
    pub key: PickKey,
    pub row: Row,
    label: Markup,
    /// What a screen reader calls it, where the label leans on its place.
    full_name: Option<String>,
    /// What the page says once it has been tapped.
    pub guide: Option<String>,
}

impl Button {
    pub fn new(key: PickKey, row: Row, label: Markup) -> Button {
        Button {
            key,
            row,
            label,
            full_name: None,
            guide: None,
        }
    }

    /// An aside that picks only a player stands with that player.
    pub fn urgent(key: PickKey, scene: &Scene, action: &ActionView, choice: &Choice) -> Button {
        let name = capitalised(&spaced(&action.name));
        let mut button = Button::new(key, Row::Urgent, choice_label(scene, choice));
        if let [only] = &choice.arguments[..]
            && let Value::Seat(seat) = only.value
        {
            button.row = Row::Beside(seat);
            button.label = html! { (name) };
            button.full_name = Some(format!("{name} {}", scene.name(seat)));
        }
        button.guided_by(&name, &action.sentence)
    }

    pub fn guided_by(mut self, name: &str, sentence: &str) -> Button {
        self.guide = Some(match sentence {
            "" => name.into(),
            _ => format!("{name}: {sentence}"),
        });
        self
    }

    pub fn draw(&self, is_first_tap: bool) -> Markup {
        html! {
            button.pick type="button" data-pick=(self.key) title=[&self.guide]
                aria-label=[&self.full_name] hidden[!is_first_tap] { (self.label) }
        }
    }
}

/// A whole choice in words, such as "Accuse Bo".
pub fn choice_label(scene: &Scene, choice: &Choice) -> Markup {
    let action = choice.action.as_deref().unwrap_or_default();
    html! {
        (capitalised(&spaced(action)))
        @for argument in &choice.arguments {
            @if argument.value != Value::Absent { " " (scene.storyteller.value(&argument.value)) }
        }
    }
}

/// An answer, with what it means where the question or a rule says.
pub fn answer_label(scene: &Scene, prompt: Option<&Phrase>, value: &Value) -> Markup {
    let prompt = prompt.map(|prompt| scene.storyteller.phrase(prompt));
    let meaning = match (value, prompt) {
        (&Value::Truth(is_yes), Some(prompt)) => meaning_of_vote(&prompt, is_yes),
        _ => meaning_of(scene, value).map(String::from),
    };
    html! {
        (value_label(scene, value))
        @if let Some(meaning) = meaning { small.meaning { (meaning) } }
    }
}

fn meaning_of_vote(prompt: &str, is_yes: bool) -> Option<String> {
    if let Some(statement) = prompt.strip_prefix("whether ") {
        let start = if is_yes { "I say that" } else { "I deny that" };
        return Some(format!("{start} {statement}."));
    }
    let is_proposal = prompt.starts_with("to ") || prompt.starts_with("that ");
    let start = if is_yes { "I agree" } else { "I do not agree" };
    is_proposal.then(|| format!("{start} {prompt}."))
}

/// A number or a yes means nothing alone, and so has its parameter's name before it.
pub fn argument_label(scene: &Scene, argument: &ChoiceArgument) -> Markup {
    html! {
        @if matches!(argument.value, Value::Number(_) | Value::Truth(_)) {
            small { (spaced(&argument.name)) }
        }
        (value_label(scene, &argument.value))
    }
}

fn value_label(scene: &Scene, value: &Value) -> Markup {
    let looks = &scene.outline.looks;
    html! {
        @match value {
            Value::Card(name) => span role="img" aria-label=(card_in_words(scene.view, name)) {
                (card(scene.view, name))
            },
            _ => {
                @match value {
                    &Value::Seat(seat) => (seat_badge(looks, seat)),
                    Value::Kind(name) => {
                        (piece_icon(scene, name, scene.me))
                    }
                    Value::Piece(piece, _) => {
                        (piece_icon(scene, &piece.kind, piece.owner))
                    }
                    Value::Named(name) => (suit_icon(name)),
                    _ => {},
                }
                span { (capitalised(&scene.storyteller.value(value))) }
            }
        }
    }
}
