//! The buttons for whatever a move picks that is not on the table.

use houserules::Seat;
use houserules::view::{
    ActionView, Choice, ChoiceArgument, NumberLook, Phrase, Pickable, PieceView, Value,
};
use houserules::words::{capitalised, spaced};
use maud::{Markup, html};

use super::cards::{card, card_in_words, suit_icon};
use super::numbers::{can_draw, die};
use super::pieces::piece_in_words;
use super::{PickKey, Scene, meaning_of, piece_icon, seat_badge};

/// Where on a page a button stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Row {
    /// Under the prompt, for as long as it is a next tap.
    Choices,
    /// Under the prompt, for as long as it can be selected.
    Chips,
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
    /// How many times it is drawn.
    pub copies: usize,
}

impl Button {
    pub fn new(key: PickKey, row: Row, label: Markup) -> Button {
        Button {
            key,
            row,
            label,
            full_name: None,
            guide: None,
            copies: 1,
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
            @for _ in 0..self.copies {
                button.pick type="button" data-pick=(self.key) title=[&self.guide]
                    aria-label=[&self.full_name] hidden[!is_first_tap] { (self.label) }
            }
        }
    }
}

/// A whole choice in words, such as "Accuse Bo".
pub fn choice_label(scene: &Scene, choice: &Choice) -> Markup {
    let action = choice.action.as_deref().unwrap_or_default();
    html! {
        (capitalised(&spaced(action)))
        @for argument in &choice.arguments {
            @if argument.value != Value::Absent { " " (value_in_words(scene, &argument.value)) }
        }
    }
}

/// What tells a move from all that are tapped alike. That is the move in full, unless they differ
/// only in a piece of a pile, or in an argument that it leaves out.
pub fn telling_label(scene: &Scene, choice: &Choice, alike: &[&Choice]) -> Markup {
    let Some(index) = only_difference(choice, alike) else {
        return choice_label(scene, choice);
    };
    let argument = &choice.arguments[index];
    let mut rivals = alike.iter().filter_map(|other| other.arguments.get(index));
    let offers_kind = rivals.any(|rival| matches!(rival.value, Value::Kind(_)));
    html! {
        @match argument.value {
            Value::Absent if offers_kind && let Some(piece) = first_piece(scene, choice) => {
                (piece_icon(scene, &piece.kind, piece.owner))
                span { "Keep the " (piece.kind) }
            }
            Value::Absent => { small { (spaced(&argument.name)) } span { "None" } }
            Value::Piece(..) => (value_label(scene, &argument.value)),
            _ => (choice_label(scene, choice)),
        }
    }
}

/// The index of the argument in which some moves differ, if they differ in nothing else.
fn only_difference(choice: &Choice, alike: &[&Choice]) -> Option<usize> {
    if alike.iter().any(|other| other.action != choice.action) {
        return None;
    }
    let differs = |&index: &usize| {
        let own = choice.arguments.get(index);
        alike.iter().any(|other| other.arguments.get(index) != own)
    };
    match Vec::from_iter((0..choice.arguments.len()).filter(differs))[..] {
        [only] => Some(only),
        _ => None,
    }
}

/// The piece that a move starts by picking, as itself or by its cell.
fn first_piece<'s>(scene: &'s Scene, choice: &'s Choice) -> Option<&'s PieceView> {
    match &choice.arguments.first()?.value {
        Value::Piece(piece, _) => Some(piece),
        Value::Cell(name) => scene.view.cell(name)?.pieces.last(),
        _ => None,
    }
}

/// A piece in a pile is told from the others there by its depth.
fn value_in_words(scene: &Scene, value: &Value) -> String {
    if let Value::Piece(piece, Some(name)) = value
        && let Some(cell) = scene.view.cell(name)
        && cell.pieces.len() > 1
        && let Some(above) = cell.pieces.iter().rev().position(|other| other == piece)
    {
        let piece = piece_in_words(scene, piece);
        return match above {
            0 => format!("{piece} (top of {name})"),
            _ => format!("{piece} ({} from the top of {name})", ordinal(above + 1)),
        };
    }
    scene.storyteller.value(value)
}

fn ordinal(number: usize) -> String {
    let ending = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{ending}")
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
        @if matches!(argument.value, Value::Number(_) | Value::Truth(_) | Value::Absent) {
            small { (spaced(&argument.name)) }
        }
        (value_label(scene, &argument.value))
    }
}

/// Numbers are dice if they all could be, in a game that shows dice.
pub fn chip_label(scene: &Scene, value: &Value, group: &[Pickable]) -> Markup {
    let pips = |value: &Value| match *value {
        Value::Number(number) => usize::try_from(number).ok(),
        _ => None,
    };
    let is_die = |it: &Pickable| pips(&it.value).is_some_and(|it| can_draw(NumberLook::Dice, it));
    let mut notices = scene.view.notices.iter();
    let shows_dice = notices.any(|notice| notice.look == Some(NumberLook::Dice));
    match pips(value) {
        Some(pips) if shows_dice && group.iter().all(is_die) => html! {
            svg.die viewBox="0 0 100 100" role="img" aria-label=(pips) { (die(pips)) }
        },
        _ => value_label(scene, value),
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
                span { (capitalised(&value_in_words(scene, value))) }
            }
        }
    }
}
