//! What is wrong with a file, how to mend it, and whether its tests pass.

use serde_json::{Value, json};

use super::client::{Editor, each, edited, stretch};

fn has_any(published: &Value) -> bool {
    published["diagnostics"] != json!([])
}

#[test]
fn a_mistake_is_marked_in_utf_16_and_goes_when_it_is_mended() {
    let mut editor = Editor::new();
    for line_end in ["\n", "\r\n"] {
        let text = "\u{feff}use chess\nrule odd \"🃏 é♦\" { forbid move if piece is Pwn }\n";
        let text = text.replace('\n', line_end);
        let found = editor.diagnostics("mine.rules", &text);
        assert_eq!(found.as_array().unwrap().len(), 1, "{found}");
        assert_eq!(stretch(&found[0]["range"], &text), "Pwn");
        assert!(each("message", &found)[0].contains("Pawn"), "{found}");

        let mended = text.replace("Pwn", "Pawn");
        assert_eq!(editor.diagnostics("mine.rules", &mended), json!([]));
    }
}

#[test]
fn an_edit_of_a_range_is_counted_in_utf_16() {
    let mut editor = Editor::new();
    let start = editor.type_in("mine.rules", "use chess\nshow \"🃏🃏{‸}\"\n")["position"].clone();
    let change = json!({
        "textDocument": {"uri": editor.uri("mine.rules"), "version": 99},
        "contentChanges": [{"range": {"start": start, "end": start}, "text": "turn"}],
    });
    editor.notify("textDocument/didChange", change);
    let found = editor.diagnostics_when("mine.rules", |published| published["version"] == 99);
    assert_eq!(found, json!([]));
}

#[test]
fn an_unsaved_file_counts_for_those_that_use_it() {
    let mut editor = Editor::new();
    editor.type_in("base.rules", "use chess\ndef limit = 3\n");
    let variant = "use base\nshow \"{limit}\"\n";
    assert_eq!(editor.diagnostics("variant.rules", variant), json!([]));

    editor.type_in("base.rules", "use chess\ndef most = 3\n");
    let found = editor.diagnostics_when("variant.rules", has_any);
    assert_eq!(stretch(&found[0]["range"], variant), "limit");
}

#[test]
fn a_part_of_a_game_is_checked_within_the_game() {
    let mut editor = Editor::new();
    editor.dir.write("game.rules", "use chess\nuse part\n");
    let part = "def heavy(piece) = piece is Rok\n";
    let found = editor.diagnostics("part.rules", part);
    assert_eq!(stretch(&found[0]["range"], part), "Rok");
}

/// A text after the first quick fix of its first diagnostic.
fn quickly_fixed(text: &str) -> String {
    let mut editor = Editor::new();
    let found = editor.diagnostics("mine.rules", text);
    let uri = editor.uri("mine.rules");
    let asked = json!({
        "textDocument": {"uri": uri},
        "range": found[0]["range"],
        "context": {"diagnostics": found},
    });
    let fixes = editor.request("textDocument/codeAction", asked);
    edited(text, &fixes[0]["edit"]["changes"][&uri])
}

#[test]
fn a_correction_is_a_quick_fix() {
    let slip = "on play if card is 7 { play_again }";
    let text = format!("use bartok\nrule again \"Sevens go again.\" {{\n  {slip}\n}}\n");
    let meant = "after play { if card is 7 { play_again } }";
    assert_eq!(quickly_fixed(&text), text.replace(slip, meant));

    let text = "use chess\nrule a   \"A.\" {\n  after move if piece is Kinng { win me }\n}\n";
    assert_eq!(quickly_fixed(text), text.replace("Kinng", "King"));
}

#[test]
fn saving_brings_the_validators_findings_and_an_edit_drops_them() {
    let mut editor = Editor::new();
    let text = "use classics/tic-tac-toe\n\
        rule never \"It cannot happen.\" { after mark if count(pieces) > 9 { win me } }\n";
    assert_eq!(editor.diagnostics("mine.rules", text), json!([]));

    editor.save("mine.rules");
    let found = editor.diagnostics_when("mine.rules", has_any);
    assert!(each("message", &found)[0].contains("never"), "{found}");
    assert_eq!(found[0]["range"]["start"]["line"], 1);

    let longer = format!("{text}\n");
    assert_eq!(editor.diagnostics("mine.rules", &longer), json!([]));
}

#[test]
fn the_test_under_the_cursor_is_run() {
    let mut editor = Editor::new();
    let text = "use chess\n\ntest \"right\" {\n  expect 20 moves\n}\n\ntest \"wrong\" {\n  ‸expect 21 moves\n}\n";
    let place = editor.type_in("mine.rules", text);
    let arguments = json!([place["textDocument"]["uri"], place["position"]]);
    let command = json!({"command": "houserules.runTest", "arguments": arguments});
    let run = editor.request("workspace/executeCommand", command);
    assert_eq!((&run["test"], &run["ok"]), (&json!("wrong"), &json!(false)));
    let found = editor.diagnostics_when("mine.rules", has_any);
    assert_eq!(found[0]["range"]["start"]["line"], 7);

    let lenses = editor.request("textDocument/codeLens", place);
    let run = editor.request("workspace/executeCommand", lenses[0]["command"].clone());
    assert_eq!((&run["test"], &run["ok"]), (&json!("right"), &json!(true)));
}

#[test]
fn a_bad_request_is_refused_and_the_server_goes_on() {
    let mut editor = Editor::new();
    let unknown = editor.try_request("textDocument/nonsense", json!({}));
    assert_eq!(unknown.unwrap_err().code, -32601);
    let garbled = editor.try_request("textDocument/hover", json!({"position": 3}));
    assert_eq!(garbled.unwrap_err().code, -32602);

    let mut place = editor.type_in("mine.rules", "use chess\n");
    place["position"] = json!({"line": 1_000_000, "character": 1_000_000});
    assert_eq!(editor.request("textDocument/hover", place), Value::Null);

    editor.request("shutdown", Value::Null);
    assert_eq!(editor.exit_status(), Some(0));
}
