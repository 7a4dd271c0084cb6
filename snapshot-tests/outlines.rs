//! The syntax tree loses nothing: not an offset, a comment, or the text round a mistake.

use std::fs;
use std::ops::Range;
use std::sync::LazyLock;

use houserules::editor::{Outline, OutlinePart, PartKind};
use proptest::collection::vec;
use proptest::prelude::{any, proptest};
use proptest::sample::{Index, select};
use unicode_normalization::UnicodeNormalization;

use crate::binary::{files_under, project};
use crate::library::seeded_config;

/// What may be typed in the place of a statement. Each has one mistake.
const BROKEN_STATEMENTS: [&str; 12] = [
    "x = a && b",
    "x == 1",
    "win(me",
    "win me)",
    "x = [1, 2",
    "announce \"Hello",
    "announce \"Hello {me\"",
    "let x 1",
    "If x { win me }",
    "if !x { win me }",
    "if x = 1 { a } else { b }",
    "x = 99999999999",
];

/// What is likely to upset the counting of brackets, lines or bytes.
const ODD_TEXTS: [&str; 22] = [
    "{", "}", "(", ")", "[", "]", "\"", "“", "\\", "//", ";", "\n", "\r", "\r\n", "\u{301}",
    "\u{fe0f}", "\u{feff}", "\u{a0}", "\x1b", " else ", "\nrule ", "If ",
];

/// The text of every rule file of the project.
static TEXTS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let mut texts = Vec::new();
    for folder in ["rules", "examples", "snapshot-tests"] {
        for file in files_under(&project(folder)) {
            if file.extension().is_some_and(|ending| ending == "rules") {
                texts.push(fs::read_to_string(file).unwrap());
            }
        }
    }
    texts
});

/// Each text with no mistake in its syntax, and one of its statements that has a line to itself.
static STATEMENTS: LazyLock<Vec<(usize, Range<usize>)>> = LazyLock::new(|| {
    let mut statements = Vec::new();
    for (index, text) in TEXTS.iter().enumerate() {
        // A line of a test may hold anything, so none is a mistake.
        let tests_start = text.find("\ntest ").unwrap_or(text.len());
        let outline = Outline::of(text);
        if !outline.mistakes.is_empty() {
            continue;
        }
        for part in outline.parts {
            let starts_line = text[..part.range.start]
                .trim_end_matches(' ')
                .ends_with('\n');
            let is_before_tests = part.range.end < tests_start;
            // An `if` in the place of a movement would be the guard of the one before.
            let first_word = text[part.range.clone()].split(' ').next();
            let is_movement = matches!(first_word, Some("goes" | "moves" | "takes"));
            if part.kind == PartKind::Statement && starts_line && is_before_tests && !is_movement {
                statements.push((index, part.range));
            }
        }
    }
    statements
});

/// A text as other editors would save it.
fn saved_forms(text: &str) -> [String; 3] {
    let decomposed: String = text.nfd().collect();
    [
        format!("\u{feff}{}", text.replace('\n', "\r\n")),
        text.replace('\n', "\r"),
        decomposed.replace('♦', "♦\u{fe0f}"),
    ]
}

/// Undoes what `saved_forms` does.
fn restored(text: &str) -> String {
    let with_newlines = text.replace("\r\n", "\n").replace('\r', "\n");
    with_newlines.replace('\u{fe0f}', "").nfc().collect()
}

/// Each part with the text that its range slices.
fn sliced(outline: &Outline, text: &str) -> Vec<(PartKind, String)> {
    let slice = |part: &OutlinePart| (part.kind.clone(), restored(&text[part.range.clone()]));
    outline.parts.iter().map(slice).collect()
}

/// Holds that every range can slice the text, and that only blanks and `;` are in no part.
#[track_caller]
fn assert_covers(outline: &Outline, text: &str) {
    let mut is_covered = vec![false; text.len()];
    for part in &outline.parts {
        assert!(text.get(part.range.clone()).is_some(), "{part:?}");
        is_covered[part.range.clone()].fill(true);
    }
    for (range, message) in &outline.mistakes {
        assert!(text.get(range.clone()).is_some(), "{message}");
    }
    for (offset, character) in text.char_indices() {
        let is_blank = character.is_whitespace() || ";\u{feff}\u{fe0f}".contains(character);
        assert!(is_covered[offset] || is_blank, "byte {offset} of {text:?}");
    }
}

#[test]
fn spans_slice_every_file_however_it_is_saved() {
    let accented = "def café = Q♦ // très\n\nto é(où) { annonce \"é {où}\"; é && ♦ }\n";
    for text in TEXTS.iter().map(String::as_str).chain([accented]) {
        let outline = Outline::of(text);
        assert_covers(&outline, text);
        let wanted = sliced(&outline, text);
        for (kind, slice) in &wanted {
            match kind {
                PartKind::Name(name) => assert_eq!(slice.trim_matches(['(', ')', ' ']), name),
                PartKind::BlankLine => assert_eq!(slice.trim(), ""),
                PartKind::Comment | PartKind::TrailingComment => assert!(slice.starts_with("//")),
                _ => assert_eq!(slice.trim(), slice),
            }
        }

        for saved in saved_forms(text) {
            let outline = Outline::of(&saved);
            assert_covers(&outline, &saved);
            assert_eq!(sliced(&outline, &saved), wanted);
        }
    }
}

/// A file with a mistake is read in another way than a sound one, and the two must agree.
#[test]
fn a_mistake_at_the_end_changes_nothing_before_it() {
    for text in TEXTS.iter() {
        let sound = Outline::of(text);
        if !sound.mistakes.is_empty() {
            continue;
        }
        let faulty_text = format!("{text}?");
        let faulty = Outline::of(&faulty_text);
        let mut wanted = sliced(&sound, text);
        wanted.push((PartKind::Error, "?".into()));
        assert_eq!(sliced(&faulty, &faulty_text), wanted);
        assert_eq!(faulty.mistakes.len(), 1);
    }
}

#[test]
fn comments_and_blank_lines_are_kept() {
    let text = "\
// own line
game \"a // b\" “c // d” // after texts  \n  \n\
board {
  / \" / // after a row
}
def a = \"{f(\"//\")} // {b}\" +
  // inside
  1
test \"t\" {
  say \"x // after a move
}
";
    let mut found = sliced(&Outline::of(text), text);
    found.retain(|(kind, _)| {
        matches!(
            kind,
            PartKind::Comment | PartKind::TrailingComment | PartKind::BlankLine
        )
    });
    let wanted = [
        (PartKind::Comment, "// own line"),
        (PartKind::TrailingComment, "// after texts"),
        (PartKind::BlankLine, "  "),
        (PartKind::TrailingComment, "// after a row"),
        (PartKind::Comment, "// inside"),
        (PartKind::TrailingComment, "// after a move"),
    ];
    assert_eq!(found, wanted.map(|(kind, slice)| (kind, slice.to_string())));
}

/// The kinds and ranges of the parts that are wholly before or after a stretch. Those after it are
/// counted from its end.
fn parts_around(outline: &Outline, stretch: &Range<usize>) -> Vec<(PartKind, Range<usize>)> {
    let mut parts = Vec::new();
    for OutlinePart { kind, range, .. } in outline.parts.clone() {
        if range.end <= stretch.start {
            parts.push((kind, range));
        } else if range.start >= stretch.end {
            parts.push((kind, range.start - stretch.end..range.end - stretch.end));
        }
    }
    parts
}

proptest! {
    #![proptest_config(seeded_config(300))]

    #[test]
    fn breaking_one_statement_leaves_all_others(
        pick in any::<Index>(),
        broken in select(&BROKEN_STATEMENTS),
    ) {
        let (index, range) = pick.get(&STATEMENTS);
        let mut text = TEXTS[*index].clone();
        // An unclosed quote would take in a comment after it, which therefore gets its own line.
        let sound = format!("{}\n{}", &text[..range.end], &text[range.end..]);
        text.replace_range(range.clone(), &format!("{broken}\n"));
        let spoilt = range.start..range.start + broken.len();

        let outline = Outline::of(&text);
        assert_eq!(outline.mistakes.len(), 1, "{:?} in {text}", outline.mistakes);
        let error = outline.parts.iter().find(|part| part.kind == PartKind::Error);
        assert_eq!(error.unwrap().range, spoilt, "{text}");
        assert_eq!(parts_around(&outline, &spoilt), parts_around(&Outline::of(&sound), range));
    }

    #[test]
    fn a_truncated_text_has_no_echoes(pick in any::<Index>(), cut in any::<Index>()) {
        let whole = &TEXTS[pick.get(&STATEMENTS).0];
        let text = &whole[..whole.floor_char_boundary(cut.index(whole.len()))];
        let outline = Outline::of(text);
        assert_covers(&outline, text);
        // A line that breaks off may be a mistake in itself, besides the `}` that never comes.
        let never_closed = |(_, message): &&(_, String)| message.ends_with("never closed");
        let unclosed = outline.mistakes.iter().filter(never_closed).count();
        assert!(unclosed <= 1 && outline.mistakes.len() - unclosed <= 1, "{text}");
    }

    #[test]
    fn a_mutated_text_is_still_covered(
        pick in any::<Index>(),
        slips in vec((any::<Index>(), 0..12usize, select(&ODD_TEXTS)), 1..12),
    ) {
        let mut text = pick.get(&TEXTS).clone();
        for (place, length, odd) in slips {
            let start = text.floor_char_boundary(place.index(text.len()));
            let end = text.floor_char_boundary(start + length);
            text.replace_range(start..end, odd);
        }
        let outline = Outline::of(&text);
        assert_covers(&outline, &text);
        let has_error_node = outline.parts.iter().any(|part| part.kind == PartKind::Error);
        assert_eq!(has_error_node, !outline.mistakes.is_empty(), "{text}");
    }
}
