//! Pages that stand alone in one file, to be sent to a friend or printed. They have the table's
//! style and its pictures, no script, and nothing to fetch.

mod charts;
mod comparison;
mod labels;
mod report;
mod rulebook;

use houserules::words::printable;
use houserules::{Game, Viewer};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::scene::{BASE_STYLE, RulesOutline, SPRITES, STYLES, Scene};
pub use comparison::comparison_page;
pub use labels::{
    comparison_heading, ending_name, heading, interval, name_with_bot, rule_name, verdict,
};
pub use report::report_page;
#[cfg(feature = "web")]
pub use rulebook::rulebook_chapters;
pub use rulebook::rulebook_page;

/// What a sheet is.
#[derive(Clone, Copy)]
pub enum SheetKind {
    Playtest,
    Rulebook,
}

impl SheetKind {
    /// The title of every release's page ends so, which is how an earlier one is known.
    fn end_of_title(self) -> &'static str {
        match self {
            SheetKind::Playtest => ": a playtest",
            SheetKind::Rulebook => ": the rules",
        }
    }

    /// Whether a text starts as a sheet of this kind does.
    pub fn opens(self, text: &str) -> bool {
        let Some((head, _)) = text.split_once("</title>") else {
            return false;
        };
        head.starts_with(DOCTYPE.0) && head.ends_with(self.end_of_title())
    }
}

fn sheet(kind: SheetKind, title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) (kind.end_of_title()) }
                style {
                    (PreEscaped(BASE_STYLE))
                    @for style in STYLES { (PreEscaped(style)) }
                    (PreEscaped(include_str!("sheet.css")))
                }
            }
            body {
                @for sprite in SPRITES { (PreEscaped(sprite)) }
                main.sheet { (body) }
            }
        }
    };
    printable(&page.into_string()) + "\n"
}

/// Draws something of a game as a watcher sees it. A fault in what the rules `show` costs a page its
/// pictures, and nothing else.
fn drawn<T>(game: &Game, draw: impl FnOnce(&Scene) -> T) -> Option<T> {
    let outline = RulesOutline::of(game);
    let view = game.clone().seat_view(Viewer::Watcher).ok()?;
    Some(draw(&Scene::new(&outline, &view, None, &game.narrator())))
}

/// A section with nothing to show is left out.
fn section(name: &str, about: &str, body: Option<Markup>) -> Markup {
    html! {
        @if let Some(body) = body {
            section.panel { h2 { (name) } p.quiet { (about) } (body) }
        }
    }
}

fn sentences(lines: &[String]) -> Markup {
    html! { ul.sentences { @for line in lines { li { (line) } } } }
}
