//! The rulebook, as a sheet over the table.

use std::sync::LazyLock;

use houserules::bundled::{CatalogueEntry, catalogue};
use houserules::view::Rulebook;
use maud::{Markup, html};

use crate::scene::Scene;
use crate::sheets::rulebook_chapters;

/// Listing the bundled files parses them all, so it is done once.
pub static CATALOGUE: LazyLock<Vec<CatalogueEntry>> = LazyLock::new(catalogue);

pub fn house_rule_sentence(name: &str) -> &'static str {
    let entry = CATALOGUE.iter().find(|entry| entry.name == name);
    entry.map_or("", |entry| &entry.description)
}

pub fn rulebook_sheet(book: &Rulebook, scene: &Scene) -> Markup {
    html! { p.lead { (book.summary) } (rulebook_chapters(book, Some(scene))) }
}
