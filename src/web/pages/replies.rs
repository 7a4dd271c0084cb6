//! What a page says back to a tap or to a line.

use houserules::view::{
    Cause, Choice, DecisionKind, Legality, MovementLine, PieceView, Refusal, Value,
};
use houserules::words::{capitalised, spaced};
use houserules::{Error, ErrorKind, Severity, SourcePlace};
use maud::{Markup, html};
use serde_json::json;

use crate::scene::{Scene, choice_label, meaning_of};

pub fn notice(words: &str) -> Markup {
    html! { p { (words) } }
}

/// What a command has to say, with its lines kept.
pub fn output(text: &str) -> Markup {
    html! { pre { (text) } }
}

pub fn hint(scene: &Scene, choice: &Choice) -> Markup {
    html! { p { "A bot would choose: " b { (choice_label(scene, choice)) } } }
}

/// Each problem as a sentence, with the line of rules that is at fault and what to do.
pub fn error(error: &Error) -> Markup {
    html! {
        @for diagnostic in error.diagnostics() {
            @if diagnostic.severity == Severity::Note {
                p { (sentence(&diagnostic.message)) }
            } @else {
                p { b { (sentence(&diagnostic.message)) } }
            }
            @for place in &diagnostic.places { (excerpt(place)) }
            @for line in diagnostic.hint.iter().flat_map(|hint| hint.lines()) {
                p { (sentence(line)) }
            }
        }
    }
}

fn excerpt(place: &SourcePlace) -> Markup {
    /// How much of a long line shows on either side of the mark, and of the mark itself.
    const CONTEXT: usize = 80;
    let start = place.column - 1;
    let end = start + place.length.clamp(1, CONTEXT);
    let part = |from: usize, to: usize| String::from_iter(place.text.chars().take(to).skip(from));
    html! {
        pre.excerpt {
            small {
                // A typed rule has no file that its author would know.
                @if place.file.starts_with('(') { "Line " } @else { (place.file) ":" }
                (place.line)
                @if let Some(label) = &place.label { ": " (label) }
            }
            (part(start.saturating_sub(CONTEXT), start))
            mark { (part(start, end)) }
            (part(end, end + CONTEXT))
        }
    }
}

pub fn refusal(scene: &Scene, refused: &Error) -> Markup {
    html! {
        @if refused.kind() == ErrorKind::Unaccepted {
            (error(refused))
            p { button type="button" data-send=(line("accept")) { "Add it anyway" } }
        } @else if let Some(Refusal::Banned { ban, .. }) = refused.refusal() {
            (by_rule(ban))
            @if refused.was_punished() { p { "The attempt counts: see the story." } }
        } @else if let Some(Refusal::RuleWanted { seat, .. }) = refused.refusal()
            && Some(*seat) != scene.me
        {
            p { (scene.name(*seat)) " must add a rule first." }
        } @else {
            (error(refused))
        }
    }
}

/// Why a move that a page has written is not made.
pub fn not_made(scene: &Scene, refusal: &Refusal, words: &str, can_attempt: bool) -> Markup {
    html! {
        @if let Refusal::Banned { ban, attempt, .. } = refusal {
            (by_rule(ban))
            @if can_attempt { (offer_of_attempt(scene, attempt)) }
        } @else {
            @for line in words.lines() { p { (sentence(line.trim())) } }
        }
    }
}

fn offer_of_attempt(scene: &Scene, attempt: &Choice) -> Markup {
    html! {
        p {
            button.risky type="button" data-send=(line(&attempt.text)) {
                (choice_label(scene, attempt)) " anyway"
            }
            " " small { "The rules may punish it." }
        }
    }
}

/// Why some taps make no move. `attempt` is one that can be made all the same, at a price.
pub fn why(
    scene: &Scene,
    picks: &[Value],
    legality: Option<&Legality>,
    attempt: Option<&Choice>,
) -> Markup {
    html! {
        @match legality {
            Some(Legality::Refused(refusal)) => (why_not(scene, picks, refusal)),
            Some(Legality::Legal(choice)) => p {
                "That can be done out of turn. "
                button type="button" data-send=(line(&choice.text)) {
                    (choice_label(scene, choice))
                }
            },
            _ => p { (nothing_to_do(scene, picks)) },
        }
        @if let Some(attempt) = attempt { (offer_of_attempt(scene, attempt)) }
    }
}

fn why_not(scene: &Scene, picks: &[Value], refusal: &Refusal) -> Markup {
    let waited_for = scene
        .view
        .decisions
        .iter()
        .map(|decision| decision.seat)
        .next();
    html! {
        @match refusal {
            Refusal::Banned { ban, .. } => {
                @if let Some(seat) = waited_for.filter(|&seat| Some(seat) != scene.me) {
                    p { "It is " (scene.name(seat)) "'s turn." }
                }
                (by_rule(ban))
            }
            Refusal::CannotGo { piece, from, to, movement, .. } => {
                @if picks.len() > 1 {
                    p { b { "The " (piece.kind) " on " (from) " cannot go to " (to) "." } }
                } @else {
                    p { b { "The " (piece.kind) " on " (from) " has nowhere to go." } }
                }
                @for rule in rules_among(movement) { (by_rule(rule)) }
                (pointer_to_rules())
            }
            Refusal::NotYourPiece { piece, .. } => {
                p { "That is " (whose(scene, piece)) " " (piece.kind) "." }
                (pointer_to_rules())
            }
            Refusal::NoPiece(cell) => p { "There is no piece on " (cell) "." },
            Refusal::RuleWanted { seat, .. } => p { (scene.name(*seat)) " must add a rule first." },
            Refusal::GameOver => p { (meaning(scene, picks).unwrap_or("The game is over.")) },
            Refusal::CannotPick { attempt, .. } | Refusal::Incomplete { attempt, .. } => {
                @let action = attempt.action.as_ref().and_then(|name| scene.outline.action(name));
                p { b { (cannot_pick(scene, picks)) } }
                @if let Some(action) = action { p { (action.sentence) } }
            }
            _ => p { (cannot_pick(scene, picks)) },
        }
    }
}

/// The rules that add to a kind's movement, each once.
fn rules_among(movement: &[MovementLine]) -> Vec<&Cause> {
    let mut rules = Vec::from_iter(movement.iter().filter_map(|line| line.rule.as_deref()));
    rules.dedup_by_key(|cause| &cause.rule);
    rules
}

fn cannot_pick(scene: &Scene, picks: &[Value]) -> String {
    let last = picks.last().map(|value| scene.storyteller.value(value));
    format!("You cannot pick {} now.", last.as_deref().unwrap_or("that"))
}

fn meaning<'s>(scene: &'s Scene, picks: &[Value]) -> Option<&'s str> {
    meaning_of(scene, picks.last()?)
}

fn nothing_to_do(scene: &Scene, picks: &[Value]) -> String {
    if let Some(meaning) = meaning(scene, picks) {
        return meaning.into();
    }
    let Some(decision) = scene.view.decisions.first() else {
        return "The game is over.".into();
    };
    let name = scene.name(decision.seat);
    let is_mine = Some(decision.seat) == scene.me;
    match decision.kind {
        DecisionKind::Move if is_mine => "No move starts with that. Yours are marked.".into(),
        DecisionKind::Move => format!("It is {name}'s turn."),
        _ if is_mine => "Answer the question first.".into(),
        _ => format!("{name} must answer a question first."),
    }
}

fn whose(scene: &Scene, piece: &PieceView) -> String {
    format!(
        "{}'s",
        piece.owner.map_or("nobody", |owner| scene.name(owner))
    )
}

fn by_rule(cause: &Cause) -> Markup {
    html! {
        @if cause.rule.is_empty() {
            p { "The rules forbid that, at " (cause.place) "." }
        } @else {
            p { b { (capitalised(&spaced(&cause.rule))) ": " } (cause.sentence) }
        }
    }
}

fn pointer_to_rules() -> Markup {
    html! {
        p {
            button.link type="button" data-send=(json!({ "type": "rulebook" })) {
                "How pieces move"
            }
        }
    }
}

pub fn line(text: &str) -> String {
    json!({ "type": "line", "text": text }).to_string()
}

/// A message of the library's as a sentence, with what it quotes set as code. One that starts with
/// a seat's or a move's name, as `p1` or `e2e4` is, keeps its case.
pub fn sentence(message: &str) -> Markup {
    let first_word = message.split(' ').next().unwrap_or_default();
    let mut text = message.to_string();
    if first_word.chars().all(char::is_alphabetic) {
        text = capitalised(message);
    }
    if !text.trim_end_matches('"').ends_with(['.', '?', '!']) {
        text.push('.');
    }
    html! {
        @for (index, part) in text.split('`').enumerate() {
            @if index % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}
