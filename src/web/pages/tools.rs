//! What a player can do besides moving: asides that are no race, hints, requests, and a name.

use houserules::view::{ActionView, DecisionKind};
use houserules::words::capitalised;
use maud::{Markup, html};
use serde_json::json;

use super::{Stage, Tableau};
use crate::scene::Row;

impl Tableau<'_> {
    pub(super) fn tools(&self) -> Markup {
        let Some(me) = self.scene.me else {
            return html! {};
        };
        let mut decisions = self.scene.view.decisions.iter();
        let is_my_move = decisions.any(|it| it.seat == me && it.kind != DecisionKind::Rule);
        let is_alone = self.other_people().next().is_none();
        let undo = json!({ "type": "propose", "request": "undo" });
        let new_game = json!({ "type": "propose", "request": "play_again" });
        let actions = self.scene.outline.actions.iter();
        html! {
            @if matches!(self.stage, Stage::Playing) {
                (self.chains.buttons(Row::Asides))
                @for action in actions.filter(|action| action.takes_text) { (opener(action)) }
                @if is_alone {
                    button #hint type="button" data-send=(json!({ "type": "hint" }))
                        data-working="Thinking…" disabled[!is_my_move] { "Hint" }
                }
                button #undo type="button" data-send=(undo) {
                    @if is_alone { "Undo" } @else { "Ask to undo" }
                }
                button #new-game type="button" data-send=(new_game)
                    data-confirm=[is_alone.then_some("Put this game aside, and start a new one?")]
                {
                    "New game"
                }
            }
            button #rename type="button" data-name=(self.scene.name(me)) { "Change name" }
        }
    }
}

/// Starts the typed line of an aside that takes any words, with whatever comes before them.
fn opener(action: &ActionView) -> Markup {
    let (start, _) = action.pattern.split_once('<').unwrap_or_default();
    let mut label = start.trim();
    if label.is_empty() {
        label = &action.name;
    }
    html! {
        button type="button" data-start=(start)
            title={ (action.sentence) " Type it, and press Enter." } {
            (capitalised(label)) "…"
        }
    }
}
