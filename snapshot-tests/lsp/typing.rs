//! Help with what is being typed: completion, signatures and formatting.

use super::client::{Editor, each, edited};

#[track_caller]
fn assert_offers(editor: &mut Editor, marked: &str, offered: &[&str], withheld: &[&str]) {
    let answer = editor.ask("completion", marked);
    let labels = each("label", &answer);
    for label in offered {
        assert!(labels.contains(label), "no {label}: {marked}: {labels:?}");
    }
    for label in withheld {
        assert!(!labels.contains(label), "{label} is offered: {marked}");
    }
}

#[test]
fn a_hook_offers_its_parameters_though_it_is_not_closed() {
    let editor = &mut Editor::new();
    let open_hook = "use chess\nrule mine \"Mine.\" {\n  after move if ‸";
    assert_offers(editor, open_hook, &["victim", "piece", "to"], &["taker"]);
    let open_body = "use chess\nrule mine \"Mine.\" {\n  after take {\n    let n = 1\n    if ta‸\n";
    assert_offers(editor, open_body, &["taker", "n"], &["victim"]);
}

#[test]
fn members_go_by_type() {
    let editor = &mut Editor::new();
    let of_card = "use bartok\nforbid play if card.‸\n";
    assert_offers(editor, of_card, &["rank", "suit", "value"], &["hand"]);
    let of_player = "use bartok\nforbid play if count(me.‸) > 2\n";
    assert_offers(editor, of_player, &["hand", "score"], &["rank"]);
    let in_text = "use bartok\nshow \"{me.‸}\"\n";
    assert_offers(editor, in_text, &["hand"], &["rank"]);
}

#[test]
fn a_keyword_offers_what_can_follow_it() {
    let editor = &mut Editor::new();
    assert_offers(editor, "use chess\nrepeal ‸\n", &["castling"], &["move"]);
    assert_offers(
        editor,
        "use chess\nafter ‸\n",
        &["move", "take"],
        &["castling"],
    );
    assert_offers(editor, "use chess\nforbid ‸\n", &["move"], &["end_turn"]);
    assert_offers(
        editor,
        "use chess\nreplace def ‸\n",
        &["promotions"],
        &["move"],
    );
    assert_offers(editor, "use chess\n‸", &["rule", "test"], &["promotions"]);
}

#[test]
fn use_offers_files() {
    let editor = &mut Editor::new();
    editor.dir.write("other.rules", "");
    editor.dir.write("notes.txt", "");
    assert_offers(editor, "use ‸", &["other", "bartok"], &["notes", "mine"]);
    assert_offers(editor, "use std/‸", &["std/cards"], &["other"]);
}

#[test]
fn nothing_is_offered_where_enter_would_spoil_the_text() {
    let mut editor = Editor::new();
    let texts = [
        "use chess\n// the ‸\n",
        "use chess\n/‸\n",
        "use chess\nnote \"The ‸\"\n",
        "use chess\nreplace board {\n  . . .‸\n}\n",
        "use chess\nreplace board {\n  . . .‸",
        "use chess\noption size = 3 from 1.‸\n",
        "use chess\ngame ‸\n",
    ];
    for marked in texts {
        let answer = editor.ask("completion", marked);
        assert_eq!(each("label", &answer), [""; 0], "{marked}");
    }
}

#[test]
fn a_signature_marks_the_parameter_in_hand() {
    let mut editor = Editor::new();
    let help = editor.ask("signatureHelp", "use bartok\nafter play { pick_up(me, ‸\n");
    let signature = &help["signatures"][0];
    let label = signature["label"].as_str().unwrap();
    assert!(label.contains("pick_up(player"), "{help}");
    assert_eq!(help["activeParameter"], 1);

    let help = editor.ask("signatureHelp", "use chess\ndef far = distance(‸a1, h8)\n");
    assert_eq!(help["signatures"][0]["label"], "distance(a, b)");
    assert_eq!(help["activeParameter"], 0);
}

#[test]
fn formatting_edits_give_what_fmt_gives() {
    let mut editor = Editor::new();
    let text = "use chess\nnote   \"🃏\"\n\n\n\ndef a=1\n// kept\ndef   b = a+1";
    let mut place = editor.type_in("mine.rules", text);
    place["options"] = serde_json::json!({"tabSize": 8, "insertSpaces": false});
    let edits = editor.request("textDocument/formatting", place.clone());
    assert_eq!(
        edited(text, &edits),
        editor.dir.run_line("fmt -", text).text
    );

    editor.type_in("mine.rules", "def a = (");
    assert!(editor.request("textDocument/formatting", place).is_null());
}

#[test]
fn the_likeliest_words_come_first() {
    let mut editor = Editor::new();
    let cases = [
        ("after move if ‸", "me"),
        ("after move if piece.‸", "owner"),
        ("after move if piece is ‸", "King"),
        ("after move if piece is King ‸", "and"),
        ("after move ‸", "if"),
        ("after ‸", "move"),
        ("Pawn ‸", "takes"),
    ];
    for (line, wanted) in cases {
        let marked = format!("use chess\nrule mine \"Mine.\" {{\n  {line}\n}}\n");
        let answer = editor.ask("completion", &marked);
        let labels = each("label", &answer);
        let is_early = labels.iter().take(10).any(|&label| label == wanted);
        assert!(is_early, "{line}: {labels:?}");
    }
}
