//! The games of a playtest as CSV, with a row for each.

use std::collections::BTreeMap;

use csv::Writer;
use houserules::analysis::{Entrant, GameOutcome, Shard};
use houserules::words::printable;

const COLUMNS: [&str; 9] = [
    "rules", "game", "seed", "result", "winners", "moves", "rounds", "ended_by", "sentence",
];

/// A spreadsheet takes a cell that starts with one of these for a formula. Some take the wide forms
/// so too.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// Whether a text starts as a playtest's CSV does.
pub fn is_playtest_csv(text: &str) -> bool {
    text.starts_with(&COLUMNS.join(","))
}

/// Puts rows in the order of their games, which threads do not finish in.
pub struct GameRows {
    /// The name of every seat that any of the rules has.
    seats: Vec<String>,
    shard: Shard,
    /// How many seeds have had their rows given out.
    given: u64,
    /// The rows of games that have ended before an earlier one, by their numbers.
    waiting: BTreeMap<u64, Vec<u8>>,
}

impl GameRows {
    pub fn new(entrants: &[Entrant], shard: Shard) -> GameRows {
        let mut seats: Vec<String> = Vec::new();
        for seat in entrants.iter().flat_map(|entrant| entrant.game.seats()) {
            if !seats.iter().any(|known| known == seat) {
                seats.push(seat.into());
            }
        }
        GameRows {
            seats,
            shard,
            given: 0,
            waiting: BTreeMap::new(),
        }
    }

    pub fn heading(&self) -> Vec<u8> {
        let mut cells = Vec::from(COLUMNS.map(String::from));
        for seat in &self.seats {
            cells.extend(["bot", "won", "traits"].map(|column| format!("{seat}_{column}")));
        }
        as_csv([cells])
    }

    /// Takes the games of one seed, and gives any rows that can now be written.
    pub fn add(&mut self, outcomes: &[GameOutcome]) -> Vec<u8> {
        if let Some(first) = outcomes.first() {
            let rows = as_csv(outcomes.iter().map(|outcome| self.cells(outcome)));
            self.waiting.insert(first.number(), rows);
        }
        let mut ready = Vec::new();
        while let Some(rows) = self.waiting.remove(&self.shard.game_number(self.given)) {
            ready.extend(rows);
            self.given += 1;
        }
        ready
    }

    /// The rows that still wait for a game which was stopped.
    pub fn rest(self) -> Vec<u8> {
        self.waiting.into_values().flatten().collect()
    }

    fn cells(&self, outcome: &GameOutcome) -> Vec<String> {
        let seats = outcome.seats();
        let winners = seats.iter().filter(|seat| seat.has_won);
        let winners = Vec::from_iter(winners.map(|seat| seat.name.as_str()));
        let result = if !outcome.is_finished() {
            "unfinished"
        } else if winners.is_empty() {
            "drawn"
        } else {
            "won"
        };
        let (rule, sentence) = outcome.ending().unwrap_or_default();

        let mut cells = vec![
            outcome.label().into(),
            outcome.number().to_string(),
            outcome.seed().to_string(),
            result.into(),
            winners.join(" "),
            outcome.moves().to_string(),
            outcome.rounds().to_string(),
            rule.into(),
            sentence.into(),
        ];
        for name in &self.seats {
            match seats.iter().find(|seat| &seat.name == name) {
                Some(seat) => cells.extend([
                    seat.bot.name().into(),
                    u8::from(seat.has_won).to_string(),
                    seat.traits.join(" | "),
                ]),
                None => cells.extend([String::new(), String::new(), String::new()]),
            }
        }
        cells
    }
}

fn as_csv(rows: impl IntoIterator<Item = Vec<String>>) -> Vec<u8> {
    let mut writer = Writer::from_writer(Vec::new());
    for row in rows {
        let written = writer.write_record(row.iter().map(|cell| inert(cell)));
        debug_assert!(written.is_ok(), "writing to memory cannot fail");
    }
    writer.into_inner().unwrap_or_default()
}

/// A text that no spreadsheet runs. Where the decimal mark is a comma, a spreadsheet starts a new
/// cell at each semicolon, so what follows one is guarded too.
fn inert(text: &str) -> String {
    let text = printable(text).replace(['\n', '\t'], " ");
    let mut parts = Vec::new();
    for part in text.split(';') {
        let start = part.trim_start_matches(|it: char| it.is_whitespace() || it == '"');
        if start.starts_with(FORMULA_SIGNS) {
            parts.push(format!("'{part}"));
        } else {
            parts.push(part.into());
        }
    }
    parts.join(";")
}
