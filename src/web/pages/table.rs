//! The page of a player or a watcher. It is made of regions, each sent again when it changes.

use houserules::view::SeatState;
use houserules::{Seat, Viewer};
use maud::{Markup, PreEscaped, html};
use serde_json::json;

use super::frame::{Script, frame};
use super::{Alert, Presence, Tableau, replies};
use crate::web::scene::{Row, board, counters, seat_badge, seat_zones, table_zones};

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
    /// The form in which a winner adds a rule.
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
                div.buttons {
                    div #choices { (drawn(Region::Choices)) }
                    button #cancel type="button" hidden { "Cancel" }
                }
                div #new-rule { (drawn(Region::NewRule)) }
            }
            section #own aria-label="Your seat" { (drawn(Region::Own)) }
            div.side {
                section.happenings aria-label="The story" {
                    h2 { "Story" }
                    div.scroller tabindex="0" { ol #story .story role="log" { (drawn(Region::Story)) } }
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
            input #remark name="text" aria-label="Say something" placeholder="Say something" required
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

    /// They come in the order of play, from the seat after the viewer's.
    fn other_seats(&self) -> Markup {
        let mut seats: Vec<&SeatState> = self.scene.view.seats.iter().collect();
        if let Some(me) = self.scene.me {
            seats.rotate_left(me.index());
            seats.remove(0);
        }
        html! { @for state in seats { (self.plate(state, html! {})) "\n" } }
    }

    fn centre(&self) -> Markup {
        html! {
            @if self.scene.has_board() {
                (board(self.scene))
                (table_zones(self.scene, self.chains))
            } @else {
                div.felt {
                    (counters(self.scene))
                    (table_zones(self.scene, self.chains))
                }
            }
        }
    }

    fn choices(&self) -> Markup {
        html! {
            span.urgent { (self.chains.buttons(Row::Urgent)) }
            (self.chains.buttons(Row::Choices))
        }
    }

    fn own(&self) -> Markup {
        let own = self
            .scene
            .me
            .and_then(|me| self.scene.view.seats.get(me.index()));
        let notices = self.scene.storyteller.notices();
        let newest_rule = self
            .scene
            .outline
            .rules
            .iter()
            .rfind(|rule| rule.round.is_some());
        let notices = html! {
            @if !notices.is_empty() || newest_rule.is_some() {
                ul.notices {
                    @for notice in notices { li { (notice) } }
                    @if let Some(rule) = newest_rule { li { b { "Newest rule: " } (rule.sentence) } }
                }
            }
        };
        match own {
            Some(state) => self.plate(state, notices),
            None => notices,
        }
    }

    /// One seat: who has it, how they stand, and what they hold.
    fn plate(&self, state: &SeatState, notices: Markup) -> Markup {
        let scene = self.scene;
        let seat = state.seat;
        let is_on_turn = scene
            .view
            .decisions
            .iter()
            .any(|decision| decision.seat == seat);
        let has_won = scene
            .view
            .winners
            .iter()
            .flatten()
            .any(|&winner| winner == seat);
        html! {
            div.plate.on-turn[is_on_turn].won[has_won].out[!state.is_playing && !has_won]
                data-seat=(seat.index())
            {
                div.who {
                    (seat_badge(&scene.outline.looks, seat))
                    span.name {
                        bdi { (scene.name(seat)) }
                        small { (self.standing(state, has_won).join(" · ")) }
                    }
                    @if let Some(score) = state.score {
                        b.score title="Score" { span.unseen-text { "Score " } (score) }
                    }
                }
                div.holdings { (seat_zones(scene, seat, self.chains)) }
                div.aimed { (self.chains.buttons(Row::Beside(seat))) }
                (notices)
            }
        }
    }

    /// The few words under a name.
    fn standing(&self, state: &SeatState, has_won: bool) -> Vec<String> {
        let mut words = Vec::new();
        if Some(state.seat) == self.scene.me {
            words.push("you".into());
        }
        // The rules' sentences call a seat by its own name.
        let is_numbered = state.name == format!("p{}", state.seat.index() + 1);
        if !is_numbered
            && !self
                .scene
                .name(state.seat)
                .eq_ignore_ascii_case(&state.name)
        {
            words.push(state.name.clone());
        }
        match self.presence(state.seat) {
            Presence::Bot(_) if !self.scene.name(state.seat).starts_with("Bot ") => {
                words.push("bot".into());
            }
            Presence::Empty if Some(state.seat) != self.scene.me => words.push("empty".into()),
            Presence::Away if Some(state.seat) != self.scene.me => words.push("away".into()),
            _ => {}
        }
        if has_won {
            words.insert(0, "has won".into());
        } else if !state.is_playing {
            words.push("out".into());
        }
        words
    }

    pub(super) fn presence(&self, seat: Seat) -> Presence {
        let presence = self.presences.get(seat.index());
        presence.copied().unwrap_or(Presence::Empty)
    }

    /// The other seats that people have, or may come to.
    pub(super) fn other_people(&self) -> impl Iterator<Item = Seat> {
        let seats = self.scene.view.seats.iter().map(|state| state.seat);
        seats.filter(|&seat| {
            Some(seat) != self.scene.me && !matches!(self.presence(seat), Presence::Bot(_))
        })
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
