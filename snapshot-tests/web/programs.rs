//! A seat's link, as a program in any language uses it.

use serde_json::{Value, json};

use super::server::{Server, eventually};
use crate::binary::{TestDir, json_strings};

fn field_names(object: &Value) -> Vec<&str> {
    object
        .as_object()
        .unwrap()
        .keys()
        .map(String::as_str)
        .collect()
}

#[test]
fn the_links_are_printed_as_one_line() {
    assert_eq!(field_names(&Server::start("").links), ["host"]);

    let server = Server::start("bastardo --humans golden,c");
    assert_eq!(
        field_names(&server.links),
        ["host", "invitation", "seats", "watch"]
    );
    assert_eq!(field_names(&server.links["seats"]), ["c", "golden"]);
    for link in [server.host(), server.seat("c"), server.link("watch")] {
        let token = link.path.rsplit('/').next().unwrap();
        assert!(token.len() == 32 && token.chars().all(|it| it.is_ascii_hexdigit()));
    }
}

#[test]
fn answers_have_the_fields_of_play_json_and_a_version() {
    let start = "bartok --seed 4 --set dealer=p4 --humans all";
    let piped = TestDir::new().run_line(&format!("play {start} --json --as p1"), "draw");
    let piped = piped.json_lines();

    let server = Server::start(start);
    let seat = server.seat("p1");
    let mut answers = vec![seat.state(), seat.line("draw")];
    let versions = answers
        .iter_mut()
        .map(|answer| answer.as_object_mut().unwrap().remove("version"));
    assert_eq!(Vec::from_iter(versions.flatten()), [0, 1]);
    assert_eq!(answers, piped);

    assert_eq!(
        seat.line("say hello")["story"],
        json!(["p1 says \"hello\"."])
    );
    assert_eq!(
        seat.must_not("nonsense"),
        "`nonsense` is not a move in this game"
    );
    assert_eq!(seat.line(":eval count(me.hand)")["output"], "6");
    assert_eq!(seat.state()["version"], 2);
}

#[test]
fn a_seat_acts_only_for_itself_and_a_watcher_for_nobody() {
    for humans in ["all", "white"] {
        let server = Server::start(&format!("chess --humans {humans} --pace 60"));
        let white = server.seat("white");
        // With a page open, the bot waits.
        let _page = white.page();
        white.must("e4");
        assert!(
            white
                .must_not("black: e7e5")
                .contains("cannot act for another seat")
        );
        assert!(white.must_not("e7e5").contains("is black's"));
        assert_eq!(
            server.link("watch").must_not("e7e5"),
            "a watcher cannot play"
        );
        assert_eq!(server.link("watch").state()["moves"], json!([]));
        assert_eq!(white.state()["version"], 1);
    }
}

#[test]
fn a_pasted_game_moves_no_other_seat() {
    let server = Server::start("chess --humans all");
    let white = server.seat("white");
    let board = white.state()["board"].clone();
    white.line("[FEN \"k7/8/8/8/8/8/8/KQ6 w - - 0 1\"]");
    assert_eq!(white.state()["board"], board);

    white.must_not("1. e4 e5 2. Nf3");
    assert_eq!(white.state()["turn"], "black");
}

#[test]
fn bots_answer_and_the_state_tells_what_they_did() {
    let server = Server::start("chess --level 1");
    let white = server.seat("white");
    assert_eq!(white.must("e4")["turn"], "black");
    let state = eventually(|| Some(white.state()).filter(|state| state["turn"] == "white"));
    assert_eq!(json_strings(&state["events"])[0], "white: e2e4");
    assert_eq!(state["story"].as_array().unwrap().len(), 2);
    assert_eq!(state, white.state());

    assert!(
        white.must(":hint")["output"]
            .as_str()
            .unwrap()
            .starts_with("A bot would choose")
    );
    assert_eq!(white.must(":undo")["board"]["e2"], "white Pawn");
    white.must("rule shy \"Knights stay at home.\" { forbid move if piece is Knight }");
    assert_eq!(white.line("Nf3")["rule"], "shy");
}

#[test]
fn among_several_nobody_undoes_asks_a_bot_or_changes_the_rules_alone() {
    let server = Server::start("chess --humans all");
    server.play("e4; e5");
    let white = server.seat("white");
    for line in [
        ":undo",
        ":hint",
        ":restart",
        "rule mine \"I win.\" { when yes { win white } }",
    ] {
        white.must_not(line);
    }
    assert_eq!(white.state()["version"], 2);
}

#[test]
fn a_line_may_come_as_an_editor_or_a_shell_leaves_it() {
    let server = Server::start("chess --humans all");
    let utf_16: Vec<u8> = "\u{feff}Nf3\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let lines: [&[u8]; 3] = [b"\xef\xbb\xbfe2e4\r\n", b"  E7E5\n", &utf_16];
    for line in lines {
        assert_eq!(server.on_turn().line(line)["ok"], true);
    }
    assert_eq!(
        server.on_turn().line(b"d7\xffd5")["error"],
        "this is not UTF-8 text"
    );
}

#[test]
fn a_line_can_say_which_version_it_was_chosen_on() {
    let server = Server::start("classics/kalah --humans all");
    let line = |version: u32, text| {
        let link = server
            .seat("south")
            .join(&format!("/line?version={version}"));
        link.post(text).json()["ok"].clone()
    };
    assert_eq!(line(0, "s3"), true);
    assert_eq!(line(0, "s1"), false);
    assert_eq!(line(1, "s1"), true);
}

#[test]
fn bots_alone_play_to_the_end() {
    let server = Server::start("bartok --humans none --bots greedy --set deals=2");
    assert_eq!(server.links["seats"], json!({}));
    let watch = server.link("watch");
    let end = eventually(|| Some(watch.state()).filter(|state| state["over"] == true));
    assert_eq!(end["round"], 2);
}

#[test]
fn a_table_can_play_face_up() {
    let mut server = Server::start("bartok --open --humans all");
    server.restart();
    assert!(server.link("watch").state()["zones"]["p2.hand"].is_array());
}
