//! Says what the table is waiting for, and from whom.

use houserules::view::{ActionView, Decision, DecisionKind, EntryKind, PickBounds};
use houserules::words::{capitalised, listed};
use maud::{Markup, html};
use serde_json::json;

use super::{Presence, Proposed, Request, Review, Stage, Tableau};
use crate::scene::choice_label;

const TAP_A_MARK: &str = "Tap something that is marked.";

impl Tableau<'_> {
    pub(super) fn prompt(&self) -> Markup {
        html! {
            @match &self.stage {
                Stage::Playing => (self.awaited()),
                Stage::Over { ending, steps } => (self.ending(ending.as_deref(), *steps)),
                Stage::Reviewing(review) => (stepper(review)),
            }
            @for words in self.chains.urgent_guides() { p.unseen-text { (words) } }
            @if let Some(vote) = &self.desk.vote { (self.vote(vote)) }
            @if let Some(proposal) = &self.proposal { (self.request(proposal)) }
        }
    }

    fn awaited(&self) -> Markup {
        let decisions = &self.scene.view.decisions;
        let Some(first) = decisions.first() else {
            return html! {};
        };
        if decisions.len() == 1 && !is_joint(first) {
            return self.waiting_for(first);
        }
        let is_asked = Some(first.seat) == self.scene.me;
        let others = decisions.iter().skip(usize::from(is_asked));
        let names: Vec<&str> = others.map(|other| self.scene.name(other.seat)).collect();
        html! {
            @if is_asked { (self.own_decision(first)) }
            p.waiting.undecided {
                @if names.is_empty() {
                    "The others have chosen."
                } @else {
                    "Yet to choose: " (listed(names, "and")) "."
                }
            }
        }
    }

    fn waiting_for(&self, decision: &Decision) -> Markup {
        let name = self.scene.name(decision.seat);
        if Some(decision.seat) == self.scene.me {
            return self.own_decision(decision);
        }
        let words = match (&decision.kind, self.presence(decision.seat)) {
            (_, Presence::Empty) => format!("Waiting for someone to take {name}'s seat."),
            (DecisionKind::Rule, _) => format!("{name} is adding a rule."),
            (DecisionKind::Move, _) => format!("{name}'s turn."),
            _ => self
                .scene
                .storyteller
                .question(decision)
                .unwrap_or_default(),
        };
        html! { p.waiting { (words) } }
    }

    fn own_decision(&self, decision: &Decision) -> Markup {
        let on_selecting = self.advice_on_selecting();
        let (headline, advice) = match &decision.kind {
            DecisionKind::Move => ("Your turn.".into(), self.advice_on_moving()),
            DecisionKind::Rule => ("Add a rule.".into(), "It holds from the next round on."),
            _ if let Some(advice) = &on_selecting => (self.own_question(decision), &**advice),
            // A view does not say whether answers that are given at once will be told.
            _ if decision.is_secret() && !is_joint(decision) => {
                (self.own_question(decision), "The others will not hear.")
            }
            _ if self.chains.starts_on_the_table() => (self.own_question(decision), TAP_A_MARK),
            _ => (self.own_question(decision), ""),
        };
        html! {
            p.yours.question[decision.kind != DecisionKind::Move] { b { (headline) } " " (advice) }
        }
    }

    /// How many things a question wants.
    fn advice_on_selecting(&self) -> Option<String> {
        let mut bounds = self.scene.view.bounds.iter();
        let open = bounds.find(|open| open.action.is_none() && Some(open.seat) == self.scene.me)?;
        let PickBounds::Several { least, most, .. } = open.bounds else {
            return None;
        };
        Some(match least {
            _ if least == most => format!("Select {most}."),
            0 => format!("Select up to {most}."),
            _ => format!("Select {least} to {most}."),
        })
    }

    fn advice_on_moving(&self) -> &str {
        if self.chains.is_overflowing {
            "There are too many moves to mark, so type yours."
        } else if self.chains.starts_with_selection() {
            "Select what to use."
        } else if self.chains.starts_on_the_table() {
            self.unusual_step().unwrap_or(TAP_A_MARK)
        } else {
            self.only_action().map_or("", |action| &action.sentence)
        }
    }

    /// What the marks are for, when they are all for some action other than the game's first. The
    /// second part of a turn would otherwise look like a new turn.
    fn unusual_step(&self) -> Option<&str> {
        let action = self.only_action()?;
        let usual = self.scene.outline.actions.iter().find(|it| !it.is_aside)?;
        if action.name == usual.name || action.sentence.is_empty() {
            return None;
        }
        Some(&action.sentence)
    }

    /// The action of every open move, if they all have the same. Its buttons do not name it.
    fn only_action(&self) -> Option<&ActionView> {
        let mut actions = self
            .scene
            .view
            .choices()
            .map(|choice| choice.action.as_ref());
        let first = actions.next()??;
        if actions.any(|other| other != Some(first)) {
            return None;
        }
        self.scene.outline.action(first)
    }

    fn own_question(&self, decision: &Decision) -> String {
        let DecisionKind::Answer {
            prompt,
            is_yes_or_no,
            is_several,
            type_name,
            ..
        } = &decision.kind
        else {
            return String::new();
        };
        let Some(prompt) = prompt else {
            if *is_several {
                return "Which do you choose?".into();
            }
            return format!("Which {type_name} do you choose?");
        };
        let words = self.scene.storyteller.phrase(prompt);
        if *is_yes_or_no && (words.starts_with("to ") || words.starts_with("that ")) {
            return format!("Do you agree {words}?");
        }
        if words.ends_with('?') {
            return capitalised(&words);
        }
        format!("Choose {}.", words.replace("their own", "your own"))
    }

    fn ending(&self, ending: Option<&str>, steps: usize) -> Markup {
        let ending = ending.unwrap_or_default();
        let winners = self.scene.view.winners.as_deref().unwrap_or_default();
        let result = self.scene.storyteller.result(winners);
        let reasons = ending.strip_prefix(&result).unwrap_or(ending);
        let play_again = json!({ "type": "propose", "request": "play_again" });
        html! {
            p.ending { b { (result) } (reasons) }
            p.row {
                @if self.scene.me.is_some() && self.proposal.is_none() {
                    button.primary type="button" data-send=(play_again) { "Play again" }
                }
                @if steps > 0 {
                    button type="button" data-send=(review(Some(0))) { "Step through the game" }
                }
            }
        }
    }

    fn request(&self, proposal: &Proposed) -> Markup {
        let scene = self.scene;
        let asker = proposal.asker;
        let vote = |agrees| json!({ "type": "vote", "asker": asker.index(), "agrees": agrees });
        let undecided = listed(
            proposal.undecided.iter().map(|&seat| scene.name(seat)),
            "and",
        );
        let is_own = Some(asker) == scene.me;
        let is_asked = scene.me.is_some_and(|me| proposal.undecided.contains(&me));
        html! {
            div.request {
                p {
                    @if is_own { "You ask" } @else { bdi { (scene.name(asker)) } " asks" }
                    @match proposal.request {
                        Request::Undo if is_own => " to take your last move back.",
                        Request::Undo => " to take their last move back, and all since.",
                        Request::PlayAgain if matches!(self.stage, Stage::Playing) => {
                            " to put this game aside, and start a new one."
                        }
                        Request::PlayAgain => " to play again.",
                    }
                    @if let Some(EntryKind::Move(choice) | EntryKind::Attempt(choice)) = proposal.undone {
                        " That was: " b { (choice_label(scene, choice)) } "."
                    }
                    @if !is_asked { " Waiting for " (undecided) "." }
                }
                p.row {
                    @if is_own {
                        button type="button" data-send=(vote(false)) { "Never mind" }
                    } @else if is_asked {
                        button.primary type="button" data-send=(vote(true)) { "Agree" }
                        button type="button" data-send=(vote(false)) { "Refuse" }
                    }
                }
            }
        }
    }
}

fn is_joint(decision: &Decision) -> bool {
    matches!(decision.kind, DecisionKind::Answer { is_joint: true, .. })
}

fn review(step: Option<usize>) -> String {
    json!({ "type": "review", "step": step }).to_string()
}

fn stepper(at: &Review) -> Markup {
    let earlier = review(Some(at.step.saturating_sub(1)));
    let later = review(Some(at.steps.min(at.step + 1)));
    html! {
        div.stepper {
            button #earlier type="button" data-send=(earlier) aria-label="The step before" { "‹" }
            input #step type="range" min="0" max=(at.steps) value=(at.step) aria-label="Step";
            button #later type="button" data-send=(later) aria-label="The next step" { "›" }
            button type="button" data-send=(review(None)) { "Done" }
        }
        p {
            b { @if at.step == 0 { "The start." } @else { (at.step) " of " (at.steps) "." } }
            " " (at.told.join(" "))
        }
    }
}
