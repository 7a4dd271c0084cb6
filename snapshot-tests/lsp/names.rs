//! What a name is, where it stands, and how it is renamed.

use std::fs;

use serde_json::{Value, json};

use super::client::{CURSOR, Editor, each, edited, stretch};
use crate::binary::snapshot;

const BASE: &str = "use chess\n\n// How far is far.\ndef limit = 3\nshow \"At most {limit}.\"\n";
const VARIANT: &str =
    "use base\nreplace def limit = previous + 1\ndef twice(limit: number) = 2 * limit\n";

#[test]
fn hovers() {
    let texts = [
        "use chess\npiece Ca‸mel \"C\" { goes leap(3, 1) }\n",
        "use chess\nforbid move if piece is Pa‸wn\n",
        "use bartok\nuse jack-skips\nrule last \"Last.\" { after pl‸ay { reverse } }\n",
        "use chess\nafter ta‸ke { win taker }\n",
        "use chess\nafter move if vic‸tim is Queen { win me }\n",
        "use chess\ndef far(piece) = count(rea‸ch(piece))\n",
        "use chess\ndef far = dist‸ance(a1, h8)\n",
        "use chess\nrepeal stale‸mate\n",
        "use std/tri‸cks\n",
        "use chess\n// How far is far.\ndef limit = 3\ndef half = li‸mit / (\n",
    ];
    let mut editor = Editor::new();
    let mut shown = String::new();
    for text in texts {
        let hover = editor.ask("hover", text);
        let markdown = hover["contents"]["value"].as_str().unwrap_or("(nothing)");
        shown += &format!("==== {text}----\n{markdown}\n\n");
    }
    snapshot("lsp", "hovers", &shown);
}

#[test]
fn a_definition_in_std_is_in_a_file_that_can_be_opened() {
    let mut editor = Editor::new();
    let found = editor.ask("definition", "use bartok\nafter play { pick‸_up(me) }\n");
    let uri = found[0]["uri"].as_str().unwrap();
    assert!(uri.ends_with("/std/shedding.rules"), "{uri}");
    let text = fs::read_to_string(uri.strip_prefix("file://").unwrap()).unwrap();
    assert_eq!(stretch(&found[0]["range"], &text), "pick_up");
}

fn editor_at_limit() -> (Editor, Value) {
    let mut editor = Editor::new();
    editor.dir.write("variant.rules", VARIANT);
    editor
        .dir
        .write("stranger.rules", "use bartok\ndef limit = 9\n");
    editor.dir.write("base.rules", BASE);
    let marked = BASE.replace("def limit", &format!("def {CURSOR}limit"));
    let place = editor.type_in("base.rules", &marked);
    (editor, place)
}

#[test]
fn references_are_found_in_files_that_are_not_open() {
    let (mut editor, mut place) = editor_at_limit();
    place["context"] = json!({"includeDeclaration": true});
    let found = editor.request("textDocument/references", place);
    let wanted = ["base.rules", "base.rules", "variant.rules"].map(|name| editor.uri(name));
    assert_eq!(each("uri", &found), wanted);
}

#[test]
fn renaming_spares_namesakes() {
    let (mut editor, mut place) = editor_at_limit();
    place["newName"] = json!("furthest");
    let changes = &editor.request("textDocument/rename", place)["changes"];
    assert_eq!(changes.as_object().unwrap().len(), 2);
    let base = edited(BASE, &changes[editor.uri("base.rules")]);
    assert_eq!(base, BASE.replace("limit", "furthest"));
    let variant = edited(VARIANT, &changes[editor.uri("variant.rules")]);
    assert_eq!(variant, VARIANT.replace("def limit", "def furthest"));
}

#[test]
fn a_renamed_parameter_keeps_the_type_that_its_name_gave() {
    let mut editor = Editor::new();
    let text = "use chess\ndef army(‸player) = player.pieces\nshow \"{me.army}\"\n";
    let mut place = editor.type_in("mine.rules", text);
    place["newName"] = json!("who");
    let changes = &editor.request("textDocument/rename", place)["changes"];
    let renamed = edited(
        &text.replace(CURSOR, ""),
        &changes[editor.uri("mine.rules")],
    );
    assert!(
        renamed.contains("army(who: player) = who.pieces"),
        "{renamed}"
    );
}

#[test]
fn a_rename_that_would_do_harm_is_refused() {
    let (mut editor, mut place) = editor_at_limit();
    for name in ["promotions", "two words", "if", ""] {
        place["newName"] = json!(name);
        let answer = editor.try_request("textDocument/rename", place.clone());
        assert!(answer.is_err(), "{name}");
    }

    place["newName"] = json!("furthest");
    for broken in [
        "use base\ndef half = limit / (\n",
        "use base\ndef half = limit + nope\n",
    ] {
        editor.dir.write("variant.rules", broken);
        let refusal = editor.try_request("textDocument/rename", place.clone());
        assert_eq!(
            refusal.unwrap_err().message,
            "mend the errors in variant.rules first"
        );
    }

    let mut place = editor.type_in("mine.rules", "use chess\nrepeal ‸castling\n");
    place["newName"] = json!("rooking");
    let refusal = editor
        .try_request("textDocument/rename", place)
        .unwrap_err();
    assert!(refusal.message.contains("comes with houserules"));
}

#[test]
fn symbols_are_listed_around_a_half_typed_line() {
    let mut editor = Editor::new();
    let text = "use chess\ndef broken = (\n\nrule tally \"Count.\" {\n  var moved = 0\n}\n\ntest \"it counts\" {\n}\n";
    let symbols = editor.ask("documentSymbol", text);
    assert!(each("name", &symbols).ends_with(&["tally", "it counts"]));
    let rule = symbols.as_array().unwrap().iter().rev().nth(1).unwrap();
    assert_eq!(each("name", &rule["children"]), ["moved"]);

    editor.dir.write("deep/other.rules", "def Removed = 1\n");
    let found = editor.request("workspace/symbol", json!({"query": "MOVED"}));
    assert_eq!(each("name", &found), ["Removed", "moved"]);
}
