//! The page of a player or a watcher. It is made of regions, each sent again when it changes.

use houserules::Viewer;
use maud::{Markup, PreEscaped, html};
use serde_json::json;

use super::frame::{Script, frame};
use super::{Alert, Tableau, replies};
use crate::scene::{Row, board, columns, counters, drawn_notices, table_zones, trick};

#[derive(Clone, Copy)]
pub enum Region {
    Title,
    Alert,
    /// The other players.
    Seats,
    /// The board, and the table's own zones.
    Centre,
    /// What the table is waiting for.
    Prompt,
    /// The buttons of moves, answers and urgent asides.
    Choices,
    /// The menus that a winner builds a rule from.
    Builder,
    /// The rules that the viewer may have meant, each read back.
    Offers,
    /// The forms in which a winner picks or writes a rule.
    NewRule,
    /// The viewer's own seat, and the lines that the rules show them.
    Own,
    Tools,
    /// Whom the viewer can talk to.
    Listeners,
    Story,
    Talk,
}

impl Region {
    pub fn id(self) -> &'static str {
        match self {
            Region::Title => "title",
            Region::Alert => "alert",
            Region::Seats => "seats",
            Region::Centre => "centre",
            Region::Prompt => "prompt",
            Region::Choices => "choices",
            Region::Builder => "builder",
            Region::Offers => "offers",
            Region::NewRule => "new-rule",
            Region::Own => "own",
            Region::Tools => "tools",
            Region::Listeners => "listeners",
            Region::Story => "story",
            Region::Talk => "talk",
        }
    }
}

/// The whole page, round some regions that have been drawn. It has no link in it. `opening` is an
/// update with the moves, so that it can be tapped before its socket is open.
pub fn table_page(
    root: &str,
    title: &str,
    viewer: Viewer,
    regions: &[(&str, String)],
    opening: &str,
) -> Markup {
    let drawn = |region: Region| {
        let found = regions.iter().find(|(id, _)| *id == region.id());
        PreEscaped(found.map_or("", |(_, contents)| contents))
    };
    let is_seated = viewer.seat().is_some();
    let body = html! {
        header.bar {
            h1 #title { (drawn(Region::Title)) }
            button #to-talk type="button" { "Talk" b #unread hidden {} }
            button type="button" data-send=(json!({ "type": "story" })) { "Story" }
            button type="button" data-send=(json!({ "type": "rulebook" })) { "Rules" }
        }
        p #connection role="status" hidden {}
        main #table .table.watching[!is_seated] data-opening=(opening) {
            section #alert role="status" { (drawn(Region::Alert)) }
            section #seats aria-label="The other players" { (drawn(Region::Seats)) }
            section #centre aria-label="The table" { (drawn(Region::Centre)) }
            section.turn aria-label="What happens next" {
                div #prompt aria-live="polite" { (drawn(Region::Prompt)) }
                p #guide aria-live="polite" hidden {}
                (amount_pad())
                input #words aria-label="Your words" placeholder="Type here" autocomplete="off"
                    hidden;
                div.buttons {
                    div #choices { (drawn(Region::Choices)) }
                    button #cancel type="button" hidden { "Cancel" }
                }
                div #builder { (drawn(Region::Builder)) }
                div #offers aria-live="polite" { (drawn(Region::Offers)) }
                div #new-rule { (drawn(Region::NewRule)) }
            }
            section #own aria-label="Your seat" { (drawn(Region::Own)) }
            div.side {
                section.happenings aria-label="The story" {
                    h2 { "Story" }
                    div #news role="status" hidden {}
                    div.scroller tabindex="0" {
                        ol #story .story role="log" { (drawn(Region::Story)) }
                    }
                }
                section.tools aria-label="More things to do" {
                    div #tools { (drawn(Region::Tools)) }
                    @if is_seated { (typing_form()) }
                }
                section.talking aria-label="Talk" {
                    h2 { "Talk" }
                    div.scroller tabindex="0" { ol #talk role="log" { (drawn(Region::Talk)) } }
                    @if is_seated { (talk_form(drawn(Region::Listeners))) }
                }
            }
        }
        div #toast hidden {
            div #message role="alert" {}
            button #dismiss .dismiss type="button" aria-label="Close" { "×" }
        }
        dialog #sheet aria-labelledby="sheet-title" {
            form method="dialog" { h2 #sheet-title {} button { "Close" } }
            div #sheet-body tabindex="0" {}
        }
    };
    frame(root, title, Script::Table, body)
}

/// It is in no region, so that nothing that the others do can take it from under a finger.
fn amount_pad() -> Markup {
    html! {
        div #amount role="group" aria-labelledby="amount-name" hidden {
            label #amount-name for="amount-box" {}
            button #less type="button" aria-label="Less" { "−" }
            input #amount-box type="number" autocomplete="off";
            button #more type="button" aria-label="More" { "+" }
            input #amount-slider type="range" aria-labelledby="amount-name" autocomplete="off";
        }
    }
}

fn typing_form() -> Markup {
    html! {
        form.line data-command="line" {
            input #typed name="text" aria-label="Type a move" placeholder="Type a move" required
                autocomplete="off" autocapitalize="none" spellcheck="false";
            button { "Enter" }
        }
    }
}

fn talk_form(listeners: PreEscaped<&str>) -> Markup {
    html! {
        form.line data-command="talk" {
            select #listeners name="to" aria-label="Who hears it" { (listeners) }
            input #remark name="text" aria-label="Say something"
                placeholder="Say something" required
                autocomplete="off";
            button { "Send" }
        }
    }
}

impl Tableau<'_> {
    /// Every region but the story and the talk, which only grow.
    pub fn regions(&self) -> Vec<(Region, Markup)> {
        vec![
            (Region::Title, html! { (self.scene.outline.title) }),
            (Region::Alert, self.alert()),
            (Region::Seats, self.other_seats()),
            (Region::Centre, self.centre()),
            (Region::Prompt, self.prompt()),
            (Region::Choices, self.choices()),
            (Region::Builder, self.builder()),
            (Region::Offers, self.offers()),
            (Region::NewRule, self.new_rule()),
            (Region::Own, self.own()),
            (Region::Tools, self.tools()),
            (Region::Listeners, self.listeners()),
        ]
    }

    fn alert(&self) -> Markup {
        let Some(alert) = self.alert else {
            return html! {};
        };
        let (words, error) = match alert {
            Alert::RulesSaved(words) => (words.as_str(), None),
            Alert::RulesBroken(error) => (
                "The rules have been saved with a mistake, so the table keeps those that it had.",
                Some(error),
            ),
            Alert::NotStored(error) => ("The bots are waiting, and will try again.", Some(error)),
            Alert::BotMovedAtRandom(error) => (
                "A bot met this fault as it thought, and has moved at random.",
                Some(error),
            ),
            Alert::BotsStuck(Some(error)) => ("The bots have stopped.", Some(error)),
            Alert::BotsStuck(None) => (
                "The bots have stopped at a fault in the rules. The host's terminal shows it.",
                None,
            ),
        };
        html! {
            div.panel.problem[!matches!(alert, Alert::RulesSaved(_))] {
                button #hide-alert .dismiss type="button" aria-label="Hide this" { "×" }
                p { (words) }
                @if let Some(error) = error { (replies::error(error)) }
            }
        }
    }

    fn centre(&self) -> Markup {
        let things = html! {
            (table_zones(self.scene, self.chains))
            (trick(self.scene, self.chains, self.sweep))
            (columns(self.scene, self.chains))
            (drawn_notices(self.scene))
        };
        html! {
            @if self.scene.has_board() {
                (board(self.scene))
                (things)
            } @else {
                div.felt { (counters(self.scene)) (things) }
            }
        }
    }

    fn choices(&self) -> Markup {
        html! {
            div.chips { (self.chains.buttons(Row::Chips)) }
            span.urgent { (self.chains.buttons(Row::Urgent)) }
            (self.chains.buttons(Row::Choices))
        }
    }

    fn listeners(&self) -> Markup {
        html! {
            @if self.scene.me.is_some() {
                option value="" { "To all" }
                @for seat in self.other_people() {
                    option value=(seat.index()) { "Only " (self.scene.name(seat)) }
                }
            }
        }
    }
}
