//! The host's first page: their tables, and the games to start one with.

use std::time::Duration;

use houserules::words::{counted, counted_among};
use houserules::{Bot, BotKind, Error, Game, Strategy, Viewer};
use maud::{Markup, html};

use super::frame::{Script, brand, frame};
use crate::scene::{RulesOutline, Scene, cover};
use crate::web::store::TableSummary;

/// How many tables one page lists.
pub const TABLES_LISTED: usize = 8;

pub struct GalleryPage<'g> {
    pub root: &'g str,
    /// The path of the host's link.
    pub home: &'g str,
    /// One more than are listed, if there are more.
    pub tables: &'g [TableSummary],
    pub skipped: usize,
    /// Each game's name, with its tile.
    pub games: &'g [(String, Markup)],
}

pub fn gallery_page(page: &GalleryPage) -> Markup {
    let home = page.home;
    let body = html! {
        main.wide {
            header.top {
                (brand())
                p.quiet {
                    "This page is the host's. Keep its address to yourself: friends get an "
                    "invitation."
                }
            }
            @if !page.tables.is_empty() { (table_list(page)) }
            h1 { "Pick a game" }
            div.gallery {
                @for (name, tile) in page.games {
                    a.tile href={ (home) "/new?game=" (in_query(name)) } { (tile) }
                }
            }
            form.panel.upload action={ (home) "/saves" } {
                h2 { "Open a saved game" }
                p.row {
                    input type="file" name="save" aria-label="The file of a saved game" required;
                    button { "Open it at a new table" }
                }
                div.problem role="alert" {}
            }
        }
    };
    frame(page.root, "houserules", Script::Forms, body)
}

fn table_list(page: &GalleryPage) -> Markup {
    let home = page.home;
    html! {
        h1 { "Your tables" }
        div.table-list {
            @for table in page.tables.iter().take(TABLES_LISTED) {
                a.panel href={ (home) "/tables/" (table.id.0) } {
                    b { (table.title) }
                    span { (table.players) }
                    small {
                        @if table.is_over { "Finished" } @else { "In play" }
                        " · " (time_ago(table.age))
                    }
                }
            }
        }
        p.row {
            @if page.skipped > 0 {
                a href={ (home) "?skip=" (page.skipped.saturating_sub(TABLES_LISTED)) } {
                    "Newer tables"
                }
            }
            @if page.tables.len() > TABLES_LISTED {
                a href={ (home) "?skip=" (page.skipped + TABLES_LISTED) } { "Older tables" }
            }
        }
    }
}

/// A game's picture, title and summary. The game must be one that nobody plays.
pub fn game_tile(game: &mut Game) -> Result<Markup, Error> {
    play_a_little(game);
    let outline = RulesOutline::of(game);
    let view = game.seat_view(Viewer::All)?;
    let scene = Scene::new(&outline, &view, None, &game.narrator());
    let counts = game.player_counts();
    Ok(html! {
        (cover(&scene))
        div.caption {
            b { (game.title()) }
            small {
                (counted_among(counts, "player"))
            }
            span { (game.summary()) }
        }
    })
}

/// Many games start alike, or with an empty board. Some way in, each looks like itself.
fn play_a_little(game: &mut Game) {
    const MOST_MOVES: usize = 20;
    let cells = game
        .seat_view(Viewer::All)
        .map_or(0, |view| view.board.cells.len());
    let mut bot = Bot::new(Strategy::new(BotKind::Random));
    for _ in 0..MOST_MOVES.min(cells.isqrt() * 2) {
        let Ok(Some(choice)) = bot.choose(game) else {
            return;
        };
        if game.choose(&choice).is_err() {
            return;
        }
    }
}

fn time_ago(age: Duration) -> String {
    let minutes = age.as_secs() as usize / 60;
    match minutes {
        0 => "just now".into(),
        1..60 => format!("{} ago", counted(minutes, "minute")),
        60..1440 => format!("{} ago", counted(minutes / 60, "hour")),
        _ => format!("{} ago", counted(minutes / 1440, "day")),
    }
}

fn in_query(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}
