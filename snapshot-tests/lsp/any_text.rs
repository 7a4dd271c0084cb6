//! No text, with the cursor anywhere in it, stops the server or puts a mark outside the text.
//!
//! `PROPTEST_CASES` makes a longer run.

use std::fs;

use proptest::collection::vec;
use proptest::prelude::{Strategy, any, prop_oneof, proptest};
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use super::client::{CURSOR, Editor};
use crate::binary::rule_files_under;
use crate::library::seeded_config;

const METHODS: [&str; 12] = [
    "completion",
    "signatureHelp",
    "hover",
    "definition",
    "references",
    "documentHighlight",
    "prepareRename",
    "rename",
    "documentSymbol",
    "formatting",
    "codeAction",
    "codeLens",
];

const SCRAPS: [&str; 24] = [
    "{", "}", "(", ")", "[", "\"", "“", ".", "..", ",", "\n", "\r", "\r\n", "\t", "//", "🃏",
    "e\u{301}", "\u{feff}", "\0", "use ", "after ", "replace ", " for ", "{me.",
];

/// Those of the project's files that are quick to check.
fn whole_files() -> Vec<String> {
    let folders = [
        "examples",
        "rules/pirates",
        "rules/std",
        "rules/bartok/house",
        "snapshot-tests/language",
    ];
    let files = rule_files_under(&folders);
    files
        .iter()
        .map(|file| fs::read_to_string(file).unwrap())
        .collect()
}

fn boundary(text: &str, index: Index) -> usize {
    text.floor_char_boundary(index.index(text.len() + 1))
}

/// A text in which a few characters have been typed over, and the offset after the last of them.
fn damaged_text() -> impl Strategy<Value = (String, usize)> {
    let start = prop_oneof![5 => select(whole_files()), 1 => "\\PC{0,40}"];
    let damages = vec((any::<Index>(), 0..12usize, select(&SCRAPS[..])), 0..3);
    (start, damages).prop_map(|(mut text, damages)| {
        let mut cursor = text.len();
        for (place, length, scrap) in damages {
            let start = boundary(&text, place);
            text.replace_range(start..text.floor_char_boundary(start + length), scrap);
            cursor = start + scrap.len();
        }
        (text, cursor)
    })
}

fn assert_ranges_are_in_order(answer: &Value) {
    let place = |position: &Value| (position["line"].as_u64(), position["character"].as_u64());
    assert!(place(&answer["start"]) <= place(&answer["end"]), "{answer}");
    match answer {
        Value::Array(items) => items.iter().for_each(assert_ranges_are_in_order),
        Value::Object(fields) => fields.values().for_each(assert_ranges_are_in_order),
        _ => {}
    }
}

fn ask_everything(editor: &mut Editor, text: &str, cursor: usize) {
    let marked = format!("{}{CURSOR}{}", &text[..cursor], &text[cursor..]);
    let mut asked = editor.type_in("mine.rules", &marked);
    asked["range"] = json!({"start": asked["position"], "end": asked["position"]});
    asked["context"] = json!({
        "includeDeclaration": true,
        "diagnostics": [],
        "triggerKind": 1,
        "isRetrigger": false,
    });
    asked["options"] = json!({"tabSize": 2, "insertSpaces": true});
    asked["newName"] = json!("renamed");
    for method in METHODS {
        match editor.try_request(&format!("textDocument/{method}"), asked.clone()) {
            Ok(answer) => assert_ranges_are_in_order(&answer),
            Err(refusal) => assert!(method.ends_with("ename"), "{method}: {refusal:?}"),
        }
    }
}

proptest! {
    #![proptest_config(seeded_config(60))]

    #[test]
    fn every_request_is_answered((text, cursor) in damaged_text(), elsewhere in vec(any::<Index>(), 2)) {
        let mut editor = Editor::new();
        assert_ranges_are_in_order(&editor.diagnostics("mine.rules", &text));
        ask_everything(&mut editor, &text, cursor);
        for place in elsewhere {
            ask_everything(&mut editor, &text, boundary(&text, place));
        }
        // The text so far, as when a file is typed from its top.
        ask_everything(&mut editor, &text[..cursor], cursor);
    }
}
