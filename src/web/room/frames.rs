//! The messages that a page is sent, each one object of JSON. assets/messages.js has their types.

use std::collections::BTreeMap;

use maud::Markup;
use serde::Serialize;

use crate::scene::{Motion, TappedMove};
use crate::web::links::Version;

/// What has changed on a page.
#[derive(Serialize)]
pub struct Update<'u> {
    pub version: Version,
    /// The new contents of each element that has changed, by its id.
    pub regions: BTreeMap<&'static str, &'u str>,
    /// For each element of which only some lines have changed, those lines with their indices.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub lines: BTreeMap<&'static str, Vec<(usize, &'u str)>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<&'u [TappedMove]>,
    /// Items for the end of the story.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub news: &'u str,
    /// The part of the news that stands out for a moment.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub headlines: &'u str,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub motions: &'u [Motion],
}

impl Update<'_> {
    pub fn is_empty(&self) -> bool {
        let has_drawing = !self.regions.is_empty() || !self.lines.is_empty();
        !has_drawing && self.moves.is_none() && self.news.is_empty()
    }
}

/// An item for the end of the talk.
#[derive(Serialize)]
pub struct Heard {
    pub heard: String,
}

/// Something to show for a moment, which nobody has asked for.
#[derive(Serialize)]
pub struct Notice {
    pub notice: String,
}

/// Each command has one reply.
#[derive(Default, Serialize)]
pub struct Reply {
    ok: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    /// The text of a move to point out.
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sheet: Option<Sheet>,
}

/// Something to read, over the table.
#[derive(Serialize)]
struct Sheet {
    title: String,
    body: String,
}

impl Reply {
    pub fn done() -> Reply {
        Reply {
            ok: true,
            ..Reply::default()
        }
    }

    pub fn refused(message: Markup) -> Reply {
        Reply {
            ok: false,
            ..Reply::saying(message)
        }
    }

    pub fn saying(message: Markup) -> Reply {
        Reply {
            message: Some(message.into_string()),
            ..Reply::done()
        }
    }

    pub fn hinting(message: Markup, chosen: String) -> Reply {
        Reply {
            hint: Some(chosen),
            ..Reply::saying(message)
        }
    }

    pub fn sheet(title: &str, body: Markup) -> Reply {
        let sheet = Sheet {
            title: title.into(),
            body: body.into_string(),
        };
        Reply {
            sheet: Some(sheet),
            ..Reply::done()
        }
    }
}

/// These types have only texts for keys, and so can always be written.
pub fn written(message: &impl Serialize) -> String {
    serde_json::to_string(message).unwrap_or_default()
}
