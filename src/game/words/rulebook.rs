//! A rulebook as plain text, and as Markdown.

use crate::game::data::{
    Chapter, DiagramCell, MovementDiagram, PieceEntry, RuleView, Rulebook, RulebookEntry,
    StartPicture,
};
use crate::game::words::{Narrator, Plain, board_picture, capitalised, spaced};
use crate::model::{Tiling, printable, single_spaced, wrapped};

/// A longer heading does not push every sentence of its chapter to the right.
const WIDEST_HEADINGS: usize = 24;

/// An added rule's reading and code stand this far in, under its heading.
const DETAIL_INDENT: &str = "      ";

/// The characters in the widest row of a diagram.
const DIAGRAM_WIDTH: usize = 13;

/// Markdown gives each of these a meaning, wherever it stands.
const MARKDOWN_SIGNS: &str = "\\`*_[]<>&|~#$";

/// A name in the rules, as words: `en_passant` is "En passant", and `PirateKing` is "Pirate King".
pub fn heading(name: &str) -> String {
    let mut words = String::new();
    for letter in spaced(name).chars() {
        if letter.is_uppercase() && words.ends_with(char::is_lowercase) {
            words.push(' ');
        }
        words.push(letter);
    }
    capitalised(words.trim())
}

impl Rulebook {
    /// The line that says what a book of changes is. A whole book has none.
    pub fn preface(&self) -> Option<String> {
        let parent = self.changes_from.as_ref()?;
        if self.chapters.is_empty() {
            return Some(format!("Its rulebook is the same as that of {parent}."));
        }
        Some(format!(
            "It is played as {parent} is, but for what follows."
        ))
    }

    fn opening(&self) -> Vec<String> {
        let mut lines = Vec::from_iter(self.preface());
        if !self.summary.is_empty() {
            lines.insert(0, self.summary.clone());
        }
        lines
    }

    fn narrator(&self) -> Narrator {
        Narrator::new(self.seats.iter().map(String::as_str))
    }

    fn board_rows(&self, start: &StartPicture) -> Vec<String> {
        board_picture(start.board(), &[], &self.narrator(), &Plain)
    }

    fn key_to_diagrams(&self, chapter: &Chapter) -> Option<String> {
        let mut pieces = chapter.pieces.iter();
        pieces.find(|piece| !piece.diagram.rows.is_empty())?;
        let seat = self.seats.first()?;
        Some(format!(
            "Each is drawn as {seat} moves it: o moves, x takes, * does both."
        ))
    }

    /// The book as text, with its paragraphs fitted to a width. `for_authors` gives each rule the
    /// name that code calls it by, each move its pattern, and each piece its lines of movement.
    pub fn text(&self, width: usize, for_authors: bool) -> String {
        let mut text = format!("{}\n", self.title);
        for line in self.opening() {
            text += &format!("{}\n", wrapped("", &line, width));
        }
        for chapter in &self.chapters {
            let blocks = self.chapter_blocks(chapter, width, for_authors);
            text += &format!("\n{}\n{}\n", chapter.kind.title(), blocks.join("\n\n"));
        }
        printable(&text)
    }

    fn chapter_blocks(&self, chapter: &Chapter, width: usize, for_authors: bool) -> Vec<String> {
        let mut blocks = Vec::new();
        for paragraph in &chapter.paragraphs {
            blocks.push(wrapped("  ", paragraph, width));
        }
        if let Some(start) = &chapter.start {
            let rows = self.board_rows(start).join("\n  ");
            blocks.push(format!("  {}:\n  {rows}", start.caption));
        }
        if let Some(key) = self.key_to_diagrams(chapter) {
            blocks.push(wrapped("  ", &key, width));
        }
        for piece in &chapter.pieces {
            blocks.push(piece_text(piece, width, for_authors));
        }
        if !chapter.entries.is_empty() {
            blocks.push(self.entries_text(&chapter.entries, width, for_authors));
        }
        blocks
    }

    /// Headings in one column, and their sentences in another.
    fn entries_text(&self, entries: &[RulebookEntry], width: usize, for_authors: bool) -> String {
        let label = |entry: &RulebookEntry| {
            let label = if for_authors {
                &entry.name
            } else {
                &entry.heading
            };
            label.clone()
        };
        let widths = entries.iter().map(|entry| label(entry).chars().count());
        let column = widths.max().unwrap_or(0).min(WIDEST_HEADINGS);

        let mut lines = Vec::new();
        for entry in entries {
            let start = format!("  {:column$}  ", label(entry));
            let line = wrapped(&start, &self.entry_words(entry), width);
            lines.push(line.trim_end().to_string());
            let Some(added) = &entry.added else {
                continue;
            };
            if let Some(reading) = &added.reading {
                lines.push(wrapped(DETAIL_INDENT, reading, width));
            }
            for line in added.code.iter().flat_map(|code| code.lines()) {
                lines.push(format!("{DETAIL_INDENT}{line}").trim_end().into());
            }
        }
        lines.join("\n")
    }

    fn entry_words(&self, entry: &RulebookEntry) -> String {
        let text = entry.text();
        let Some(RuleView { author, round, .. }) = &entry.added else {
            return text;
        };
        match (author, round) {
            (Some(seat), Some(round)) => {
                let author = self.narrator().seat(*seat).to_string();
                format!("{text} (Added by {author}, after round {round}.)")
            }
            (None, Some(round)) => format!("{text} (Added in round {round}.)"),
            (_, None) => text,
        }
    }

    /// The book as Markdown, in which all that the rules say stays plain text.
    pub fn markdown(&self) -> String {
        let mut blocks = vec![format!("# {}", escaped(&self.title))];
        blocks.extend(self.opening().iter().map(|line| escaped(line)));
        for chapter in &self.chapters {
            blocks.push(format!("## {}", chapter.kind.title()));
            blocks.extend(chapter.paragraphs.iter().map(|it| escaped(it)));
            if let Some(start) = &chapter.start {
                blocks.push(format!("{}:", start.caption));
                blocks.push(indented(&self.board_rows(start)));
            }
            blocks.extend(self.key_to_diagrams(chapter).map(|key| escaped(&key)));
            for piece in &chapter.pieces {
                blocks.push(run_in(&piece.heading, &piece.sentence));
                if !piece.diagram.rows.is_empty() {
                    blocks.push(indented(&diagram_rows(&piece.diagram)));
                }
            }
            for entry in &chapter.entries {
                blocks.push(run_in(&entry.heading, &self.entry_words(entry)));
            }
        }
        printable(&blocks.join("\n\n")) + "\n"
    }
}

/// A diagram, with a character for each cell.
fn diagram_rows(diagram: &MovementDiagram) -> Vec<String> {
    let mark = |cell: &DiagramCell| match cell {
        DiagramCell::Outside => " ".to_string(),
        DiagramCell::Piece => diagram.kind.letter.into(),
        DiagramCell::Unreached => ".".into(),
        DiagramCell::Moves => "o".into(),
        DiagramCell::Takes => "x".into(),
        DiagramCell::Goes => "*".into(),
    };
    // Rows of hexagons have their own spaces.
    let gap = if diagram.tiling == Tiling::HexRows {
        ""
    } else {
        " "
    };
    let line = |row: &Vec<DiagramCell>| Vec::from_iter(row.iter().map(mark)).join(gap);
    diagram.rows.iter().map(line).collect()
}

/// A diagram, with some lines of words to its right.
pub fn beside_diagram(diagram: &MovementDiagram, words: &[String]) -> String {
    let rows = diagram_rows(diagram);
    let mut lines = Vec::new();
    for index in 0..rows.len().max(words.len()) {
        let row = rows.get(index).map_or("", String::as_str);
        let words = words.get(index).map_or("", String::as_str);
        let line = format!("  {row:DIAGRAM_WIDTH$}    {words}");
        lines.push(line.trim_end().to_string());
    }
    lines.join("\n")
}

fn piece_text(piece: &PieceEntry, width: usize, for_authors: bool) -> String {
    let kind = &piece.diagram.kind;
    let name = if for_authors {
        &kind.name
    } else {
        &piece.heading
    };
    let mut words = vec![format!("{name} ({})", kind.letter)];

    let room = width.saturating_sub(DIAGRAM_WIDTH + DETAIL_INDENT.len());
    let sentence = wrapped("", &piece.sentence, room.max(DIAGRAM_WIDTH));
    words.extend(sentence.lines().map(String::from));
    if for_authors {
        words.extend_from_slice(&piece.code);
    }
    beside_diagram(&piece.diagram, &words)
}

fn run_in(heading: &str, text: &str) -> String {
    let line = format!("**{}.** {}", escaped(heading), escaped(text));
    line.trim_end().into()
}

/// A block that Markdown shows as it stands. Unlike one with fences, nothing in it can end it.
fn indented(rows: &[String]) -> String {
    let lines = rows.iter().flat_map(|row| row.lines());
    let lines = lines.map(|line| format!("    {line}").trim_end().to_string());
    Vec::from_iter(lines).join("\n")
}

/// A paragraph that Markdown shows as it is written.
fn escaped(text: &str) -> String {
    let text = single_spaced(text);
    let digits = text.len()
        - text
            .trim_start_matches(|it: char| it.is_ascii_digit())
            .len();
    let mut escaped = String::new();
    for (offset, letter) in text.char_indices() {
        let starts_a_list = match letter {
            '-' | '+' | '=' => offset == 0,
            '.' | ')' => offset > 0 && offset == digits,
            _ => false,
        };
        if starts_a_list || MARKDOWN_SIGNS.contains(letter) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}
