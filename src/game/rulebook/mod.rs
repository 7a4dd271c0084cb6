//! The rules in force, for people to read. It tells of the rules, and so holds no secret.

mod diagrams;

use std::collections::HashMap;

use super::notation::pattern;
use super::{Build, Error, EventKind, Game};
use crate::model::{counted, listed, printable, wrapped};
use crate::types::Role;
use diagrams::pieces_chapter;

/// A longer name does not push every sentence of its section to the right.
const WIDEST_NAME_COLUMN: usize = 28;

/// A name with its sentence.
struct GlossaryEntry {
    name: String,
    sentence: String,
}

/// The rulebook, with its paragraphs fitted to a width.
pub fn rulebook(game: &Game, width: usize) -> Result<String, Error> {
    let build = &game.driver.build;
    let mut book = introduction(game, width);
    book += &pieces_chapter(game)?;

    let sections = [
        ("Moves", actions(build, Role::Action)),
        (
            "Asides, which anyone may make at any time",
            actions(build, Role::Aside),
        ),
        ("Options", options(build)),
        ("Rules, oldest first", rules(game, false)),
        ("Added rules", rules(game, true)),
    ];
    for (title, entries) in sections {
        if !entries.is_empty() {
            book += &format!("\n{title}\n{}", glossary(&entries, width));
        }
    }
    Ok(book)
}

fn introduction(game: &Game, width: usize) -> String {
    let build = &game.driver.build;
    let title = printable(build.title());
    let mut text = format!("{title}\n{}\n", wrapped("", &build.set.summary, width));
    for note in &build.set.notes {
        text += &format!("\n{}\n", wrapped("", note, width));
    }
    let seats = listed(game.seats(), "and");
    text += &format!(
        "\n{}.\n",
        wrapped("Players, in turn order: ", &seats, width)
    );
    let card_count = build.components().cards.len();
    if card_count > 0 {
        text += &format!("The deck has {}.\n", counted(card_count, "card"));
    }
    text
}

fn actions(build: &Build, role: Role) -> Vec<GlossaryEntry> {
    let mut entries = Vec::new();
    for action in build.actions().filter(|action| action.role == role) {
        entries.push(GlossaryEntry {
            name: pattern(action),
            sentence: action.sentence.clone(),
        });
    }
    entries
}

fn options(build: &Build) -> Vec<GlossaryEntry> {
    let mut entries = Vec::new();
    for option in build.option_views() {
        entries.push(GlossaryEntry {
            name: format!("{}={}", option.name, option.value),
            sentence: option.sentence,
        });
    }
    entries
}

/// The game's own rules, or those that were added.
fn rules(game: &Game, added: bool) -> Vec<GlossaryEntry> {
    let origins = origins(game);
    let mut entries = Vec::new();
    for rule in &game.driver.components().rules {
        if rule.added != added {
            continue;
        }
        let mut sentence = rule.sentence.clone();
        if let Some(origin) = origins.get(rule.name.as_str()) {
            sentence += &format!(" (Added {origin}.)");
        }
        let name = rule.name.clone();
        entries.push(GlossaryEntry { name, sentence });
    }
    entries
}

/// For each rule that was added in play, by whom and when.
fn origins(game: &Game) -> HashMap<&str, String> {
    let narrator = game.narrator();
    let mut origins = HashMap::new();
    for step in game.log.steps() {
        let Some(change) = step.input.rule_change() else {
            continue;
        };
        let origin = match change.author {
            Some(seat) => format!("by {}, after round {}", narrator.seat(seat), change.round),
            None => format!("in round {}", change.round),
        };
        for event in &step.events {
            if let EventKind::RuleAdded { name, .. } = &event.kind {
                origins.insert(name.as_str(), origin.clone());
            }
        }
    }
    origins
}

/// Names in one column, and their sentences in another.
fn glossary(entries: &[GlossaryEntry], page_width: usize) -> String {
    let name_widths = entries.iter().map(|entry| entry.name.chars().count());
    let width = name_widths.max().unwrap_or(0).min(WIDEST_NAME_COLUMN);
    let mut text = String::new();
    for GlossaryEntry { name, sentence } in entries {
        if sentence.is_empty() {
            text += &format!("  {name}");
        } else {
            text += &wrapped(&format!("  {name:width$}  "), sentence, page_width);
        }
        text.push('\n');
    }
    text
}
