//! What every page has round its contents.

use houserules::Error;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::replies;
use crate::scene::SPRITES;
use crate::web::assets;

/// The script that a page runs.
#[derive(Clone, Copy)]
pub enum Script {
    Table,
    Forms,
}

/// `root` is the path that the pages are served under.
pub fn frame(root: &str, title: &str, script: Script, body: Markup) -> Markup {
    let script = match script {
        Script::Table => "table.js",
        Script::Forms => "forms.js",
    };
    html! {
        (DOCTYPE)
        html lang="en" data-assets=(assets::fingerprint()) {
            (head(root, title, Some(script)))
            body {
                @for sprite in SPRITES { (PreEscaped(sprite)) }
                noscript {
                    p.problem { "This page needs JavaScript. Switch it on, and load it again." }
                }
                (body)
            }
        }
    }
}

/// Says why there is no page to show.
pub fn denial_page(root: &str, error: &Error) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            (head(root, "Nothing here", None))
            body {
                main.narrow { (brand()) div.panel { (replies::error(error)) } }
            }
        }
    }
}

fn head(root: &str, title: &str, script: Option<&str>) -> Markup {
    html! {
        head {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            meta name="color-scheme" content="light dark";
            title { (title) }
            link rel="icon" href={ (root) "/assets/icon.svg" };
            link rel="stylesheet" href={ (root) "/assets/style.css" };
            @if let Some(script) = script {
                script type="module" src={ (root) "/assets/" (script) } {}
            }
        }
    }
}

pub fn brand() -> Markup {
    html! { p.brand { "house" b { "rules" } } }
}
