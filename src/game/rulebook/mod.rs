//! The rules in force, for people to read. Where rules are secret, it is asked of the game as a
//! viewer knows it.

mod diagrams;

use std::collections::HashMap;

use super::log::RuleChange;
use super::notation::pattern;
use super::{Build, Error, EventKind, Game, MovementDiagram, RuleView};
use crate::model::{counted, listed, printable, wrapped};
use crate::types::Role;
pub use diagrams::piece_entry;
use diagrams::{movement_diagrams, pieces_chapter};

/// A longer name does not push every sentence of its section to the right.
const WIDEST_NAME_COLUMN: usize = 28;

/// An added rule's reading and code stand this far in, under its name.
const DETAIL_INDENT: &str = "      ";

/// A name with its sentence.
#[derive(Default)]
struct GlossaryEntry {
    name: String,
    sentence: String,
    /// What an added rule was found to do.
    reading: Option<String>,
    /// The declaration of a rule that was added in play.
    code: Option<String>,
}

/// The rulebook, with its paragraphs fitted to a width.
pub fn rulebook(game: &Game, width: usize) -> Result<String, Error> {
    let build = &game.driver.build;
    let mut book = introduction(game, width);
    book += &pieces_chapter(game)?;

    let sections = [
        ("Moves", actions(game, Role::Action)),
        (
            "Asides, which anyone may make at any time",
            actions(game, Role::Aside),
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

fn actions(game: &Game, role: Role) -> Vec<GlossaryEntry> {
    let mut entries = Vec::new();
    for action in game.known_actions().filter(|action| action.role == role) {
        entries.push(GlossaryEntry {
            name: pattern(action),
            sentence: action.sentence.clone(),
            ..GlossaryEntry::default()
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
            ..GlossaryEntry::default()
        });
    }
    entries
}

/// The game's own rules, or those that were added.
fn rules(game: &Game, added: bool) -> Vec<GlossaryEntry> {
    let narrator = game.narrator();
    let mut entries = Vec::new();
    for rule in game.rules() {
        if rule.is_added != added {
            continue;
        }
        let mut sentence = rule.sentence;
        match (rule.author, rule.round) {
            (Some(seat), Some(round)) => {
                let author = narrator.seat(seat);
                sentence += &format!(" (Added by {author}, after round {round}.)");
            }
            (None, Some(round)) => sentence += &format!(" (Added in round {round}.)"),
            (_, None) => {}
        }
        let code = if rule.round.is_some() {
            rule.code
        } else {
            None
        };
        entries.push(GlossaryEntry {
            name: rule.name,
            sentence,
            reading: rule.reading,
            code,
        });
    }
    entries
}

impl Game {
    /// The rules in force, oldest first.
    pub fn rules(&self) -> Vec<RuleView> {
        let changes = changes_by_rule(self);
        let mut views = Vec::new();
        for (id, rule) in (0..).zip(&self.driver.components().rules) {
            if self.veil.rules.contains(id) || !rule.repealed_by.is_empty() {
                continue;
            }
            let change = changes.get(rule.name.as_str());
            let mut readings = change.iter().flat_map(|change| &change.readings);
            let reading = readings.find(|reading| reading.rule == rule.name);
            let mut code = None;
            if rule.added {
                code = Some(self.build().set.sources.text(rule.whole).into());
            }
            views.push(RuleView {
                name: rule.name.clone(),
                sentence: rule.sentence.clone(),
                is_added: rule.added,
                round: change.map(|change| change.round),
                author: change.and_then(|change| change.author),
                code,
                reading: reading.map(|reading| reading.text.clone()),
            });
        }
        views
    }

    /// How each kind of piece moves. It compiles the rules again, for a board with no gaps.
    pub fn movement_diagrams(&self) -> Result<Vec<MovementDiagram>, Error> {
        let diagrams = movement_diagrams(self.build())?.into_iter();
        Ok(diagrams.map(|(_, diagram)| diagram).collect())
    }
}

/// For each rule that was added in play, the change that last brought it.
fn changes_by_rule(game: &Game) -> HashMap<&str, &RuleChange> {
    let mut changes = HashMap::new();
    for step in game.log.steps() {
        let Some(change) = step.input.rule_change() else {
            continue;
        };
        for event in &step.events {
            if let EventKind::RuleAdded { name, .. } = &event.kind {
                changes.insert(name.as_str(), change);
            }
        }
        // A match that has been started again has no events of the one before.
        for reading in &change.readings {
            changes.insert(&reading.rule, change);
        }
    }
    changes
}

/// Names in one column, and their sentences in another.
fn glossary(entries: &[GlossaryEntry], page_width: usize) -> String {
    let name_widths = entries.iter().map(|entry| entry.name.chars().count());
    let width = name_widths.max().unwrap_or(0).min(WIDEST_NAME_COLUMN);
    let mut text = String::new();
    for entry in entries {
        let GlossaryEntry { name, sentence, .. } = entry;
        if sentence.is_empty() {
            text += &format!("  {name}");
        } else {
            text += &wrapped(&format!("  {name:width$}  "), sentence, page_width);
        }
        text.push('\n');
        if let Some(reading) = &entry.reading {
            text += &wrapped(DETAIL_INDENT, reading, page_width);
            text.push('\n');
        }
        for line in entry.code.iter().flat_map(|code| code.lines()) {
            text += format!("{DETAIL_INDENT}{line}").trim_end();
            text.push('\n');
        }
    }
    text
}
