//! What a page does over its socket: taps, races, talk and requests.

use std::thread;

use serde_json::json;

use super::client::{Page, message};
use super::server::{Server, eventually};

/// p1 starts, and can play down to one card with Q♦.
pub const LAST_CARDS: &str = "\
use bartok
replace def hand_size(player) = 2
";
pub const STACKED: &str = "--players 3 --set dealer=p3 --stack \"Qd 2c 3c 7d 5c 6c Qc\"";

/// Three people, of whom p1 has just played down to one card.
fn with_call_owed() -> (Server, [Page; 3]) {
    let server = Server::with_rules(LAST_CARDS, &format!("{STACKED} --humans all"));
    server.play("Qd");
    let pages = ["p1", "p2", "p3"].map(|seat| server.seat(seat).page());
    (server, pages)
}

fn hand_sizes(server: &Server) -> [u64; 3] {
    let zones = &server.link("watch").state()["zones"];
    ["p1.hand", "p2.hand", "p3.hand"].map(|hand| zones[hand].as_u64().unwrap())
}

#[test]
fn a_move_reaches_every_page() {
    let server = Server::start("chess --humans all");
    let mut white = server.seat("white").page();
    let mut others = [
        server.seat("white"),
        server.seat("black"),
        server.link("watch"),
    ]
    .map(|it| it.page());
    assert_eq!(white.choose("e2e4")["ok"], true);
    for page in &mut others {
        page.assert_shows("centre", "<title>e4, White's Pawn</title>");
        page.assert_shows("story", "from e2 to e4");
        assert_eq!(page.version, 1);
    }
    assert_eq!(others[1].chains("e7e5"), ["cell:e7, cell:e5"]);
    assert_eq!(others[2].moves, json!([]));
}

#[test]
fn a_double_tap_and_a_second_tab_make_one_move() {
    // Sowing s3 gives another go, so each of these would be legal in its turn.
    let server = Server::start("classics/kalah --humans all");
    let mut first = server.seat("south").page();
    let mut second = server.seat("south").page();
    first.post(json!({ "type": "choose", "text": "s3" }));
    first.post(json!({ "type": "choose", "text": "s1" }));
    assert_eq!(first.reply().unwrap()["ok"], true);
    assert!(message(&first.reply().unwrap()).contains("The table changed before that arrived"));
    assert_eq!(second.choose("s2")["ok"], false);

    // The refusal has come after the update, so the next tap is on the right position.
    assert_eq!(second.choose("s2")["ok"], true);
    assert_eq!(server.link("watch").state()["version"], 2);
}

#[test]
fn of_two_accusations_at_once_only_one_counts() {
    let (server, [_, p2, p3]) = with_call_owed();
    let accuse = |mut page: Page| thread::spawn(move || page.choose("accuse p1")["ok"] == true);
    let threads = [accuse(p2), accuse(p3)];
    let successes = threads.map(|thread| thread.join().unwrap());
    assert_ne!(successes[0], successes[1]);
    assert_eq!(hand_sizes(&server), [2, 2, 2]);
}

#[test]
fn a_call_that_comes_first_spares_its_accuser_too() {
    let (server, [mut p1, mut p2, _]) = with_call_owed();
    assert_eq!(p1.choose("say Bartok")["ok"], true);
    assert_eq!(p2.choose("accuse p1")["ok"], false);
    assert_eq!(hand_sizes(&server), [1, 2, 2]);
}

#[test]
fn talk_in_play_spoils_neither_a_call_nor_a_move() {
    let (server, [mut p1, mut p2, _]) = with_call_owed();
    server.seat("p3").must("say hurry up");
    assert_eq!(p1.choose("say Bartok")["ok"], true);
    assert_eq!(p2.choose("draw")["ok"], true);
}

#[test]
fn a_call_counts_in_the_talk_box_too() {
    let (server, [mut p1, ..]) = with_call_owed();
    p1.send(json!({ "type": "talk", "text": "bartok!" }));
    server.seat("p2").must("accuse p1");
    assert_eq!(hand_sizes(&server), [1, 3, 2]);
}

#[test]
fn a_bot_leaves_time_to_call_and_then_accuses() {
    let arguments = format!("{STACKED} --bots greedy --pace");
    let patient = Server::with_rules(LAST_CARDS, &format!("{arguments} 60"));
    patient.play("Qd");
    let called = patient.seat("p1").must("say Bartok");
    assert_eq!(called["version"], 2);

    let brisk = Server::with_rules(LAST_CARDS, &format!("{arguments} 0"));
    brisk.play("Qd");
    eventually(|| {
        brisk.seat("p1").state()["story"]
            .to_string()
            .contains("accuses p1")
            .then_some(())
    });
}

#[test]
fn a_tap_that_leads_nowhere_says_why_and_can_be_made_anyway() {
    let (server, [_, mut p2, _]) = with_call_owed();
    let why = p2.send(json!({ "type": "why", "picks": ["card:2c"] }));
    assert!(message(&why).contains("A card must have the suit or the rank"));
    assert!(message(&why).contains("Play 2♣ anyway"));
    assert_eq!(hand_sizes(&server), [1, 2, 2]);

    assert_eq!(
        p2.send(json!({ "type": "line", "text": "play 2c" }))["ok"],
        false
    );
    assert_eq!(hand_sizes(&server), [1, 3, 2]);
}

#[test]
fn a_move_that_is_allowed_out_of_turn_is_made_by_a_tap() {
    let rules =
        format!("{LAST_CARDS}rule cut_in \"Threes.\" {{ waive turn_order for play if card is 3 }}");
    let server = Server::with_rules(&rules, &format!("{STACKED} --humans all"));
    let reply = server
        .seat("p3")
        .page()
        .send(json!({ "type": "why", "picks": ["card:3c"] }));
    assert_eq!(reply, json!({ "ok": true }));
    assert_eq!(hand_sizes(&server), [2, 2, 1]);
}

#[test]
fn private_talk_reaches_two_seats_and_is_kept() {
    let mut server = Server::start("bastardo --names Ann,Bo,Cy");
    let links = [
        server.seat("golden"),
        server.seat("shadow"),
        server.seat("c"),
        server.link("watch"),
    ];
    let mut pages = links.clone().map(|link| link.page());
    pages[0].send(json!({ "type": "talk", "text": "Good luck" }));
    pages[0].send(json!({ "type": "talk", "text": "A pact?", "to": 1 }));

    let heard = |page: &mut Page| {
        let talk = &page.sync().regions["talk"];
        assert!(talk.contains("Good luck"));
        talk.contains("A pact?")
    };
    assert_eq!(pages.each_mut().map(heard), [true, true, false, false]);
    server.restart();
    assert_eq!(
        links.map(|link| heard(&mut link.page())),
        [true, true, false, false]
    );
}

#[test]
fn an_undo_needs_everyone_else() {
    let (server, [mut p1, mut p2, mut p3]) = with_call_owed();
    let ask = json!({ "type": "propose", "request": "undo" });
    let vote = |agrees: bool| json!({ "type": "vote", "asker": 0, "agrees": agrees });
    assert!(message(&p2.send(ask.clone())).contains("nothing to undo"));

    p1.send(ask.clone());
    p2.assert_shows("prompt", "asks to take their last move back");
    p1.send(vote(true));
    p2.send(vote(true));
    p3.send(vote(false));
    assert_eq!(p2.send(vote(true))["ok"], false);
    assert_eq!(hand_sizes(&server), [1, 2, 2]);

    p1.send(ask);
    p2.send(vote(true));
    p3.send(vote(true));
    assert_eq!(hand_sizes(&server), [2, 2, 2]);
    p1.assert_shows("prompt", "Your turn.");
}

#[test]
fn a_winner_adds_a_rule_and_the_next_deal_obeys_it() {
    let server = Server::with_rules(LAST_CARDS, &format!("{STACKED} --names Ann,Bo,Cy"));
    server.play("Qd; draw; draw; 7d");
    let mut ann = server.seat("p1").page();
    ann.assert_shows("new-rule", "use bartok/house/moo");
    assert!(
        server
            .seat("p2")
            .must_not("use moo")
            .contains("only when the game asks you")
    );

    let line = |text: &str| json!({ "type": "line", "text": text });
    let unfair = ann.send(line(
        "rule mine \"I win.\" { after play if me == p1 { win me } }",
    ));
    assert_eq!(unfair["ok"], false);
    let idle = ann.send(line(
        "rule idle \"Never.\" { after play if card is red and card is clubs { skip } }",
    ));
    assert!(message(&idle).contains("Add it anyway"));
    let toll = "rule toll \"Drawing costs two.\" { after draw if me can play { pick_up(me) } }";
    if ann.send(line(toll))["ok"] == false {
        assert_eq!(ann.send(line("accept"))["ok"], true);
    }

    assert_eq!(server.link("watch").state()["round"], 2);
    let rulebook = server
        .link("watch")
        .page()
        .send(json!({ "type": "rulebook" }));
    let rulebook = rulebook["sheet"]["body"].as_str().unwrap();
    assert!(rulebook.contains("Drawing costs two.<small>Added by <bdi>Ann</bdi>, after round 1."));
    assert!(!rulebook.contains("Never."));
}

#[test]
fn the_end_shows_every_secret_and_can_be_stepped_through() {
    let server = Server::with_rules(LAST_CARDS, &format!("{STACKED} --humans all --set deals=1"));
    let mut watcher = server.link("watch").page();
    let step = |step: usize| json!({ "type": "review", "step": step });
    assert_eq!(watcher.send(step(0))["ok"], false);
    assert!(!watcher.regions["seats"].contains("2 of clubs"));

    server.play("Qd; draw; draw; 7d");
    watcher.assert_shows("prompt", "Player 1 has won.");
    watcher.assert_shows("seats", "2 of clubs");
    watcher.send(step(0));
    watcher.assert_shows("seats", "Q of diamonds");
    watcher.send(step(1));
    watcher.assert_shows("prompt", "Player 1 plays Q♦.");
    watcher.send(json!({ "type": "review" }));
    watcher.assert_shows("prompt", "has won.");

    let again = json!({ "type": "propose", "request": "play_again" });
    for seat in ["p1", "p2", "p3"] {
        assert_eq!(server.link("watch").state()["over"], true);
        server.seat(seat).page().send(again.clone());
    }
    assert_eq!(hand_sizes(&server), [2, 2, 2]);
}

#[test]
fn a_winner_can_say_a_rule_in_words_and_everyone_is_told() {
    let server = Server::with_rules(LAST_CARDS, &format!("{STACKED} --names Ann,Bo,Cy"));
    let mut bo = server.seat("p2").page();
    server.play("Qd; draw; draw; 7d");
    let words = "7s make you say \"moo\" \\ {twice}\n or “baa”";
    let mut ann = server.seat("p1").page();
    assert_eq!(
        ann.send(json!({ "type": "sentence", "text": words }))["ok"],
        true
    );
    ann.assert_shows("offers", "unenforced");
    assert_eq!(ann.send(json!({ "type": "take", "index": 0 }))["ok"], true);

    let shown = "7s make you say &quot;moo&quot; \\ {twice} or “baa”";
    bo.assert_shows("own", &format!("Newest rule: </b>{shown}"));
    let received = bo.received.concat();
    assert!(received.contains("The round goes to Ann.") && received.contains("New rule: "));
}

/// Ann has won the first deal, at a table of three people.
fn with_rule_wanted() -> (Server, [Page; 3]) {
    let server = Server::with_rules(LAST_CARDS, &format!("{STACKED} --names Ann,Bo,Cy"));
    server.play("Qd; draw; draw; 7d");
    let pages = ["p1", "p2", "p3"].map(|seat| server.seat(seat).page());
    (server, pages)
}

#[test]
fn a_winner_builds_a_rule_that_nobody_sees_until_it_is_added() {
    let (server, [mut ann, mut bo, _]) = with_rule_wanted();
    let pick =
        |filled: usize, pick: usize| json!({ "type": "build", "filled": filled, "pick": pick });
    assert_eq!(bo.send(pick(0, 0))["ok"], false);
    ann.send(pick(0, 0));
    // The same tap, come twice.
    ann.send(pick(0, 0));
    ann.assert_shows("builder", "plays <mark>a card</mark>");
    ann.send(pick(1, 5));
    ann.send(json!({ "type": "build", "filled": 2 }));
    for (filled, option) in (1..).zip([0, 12, 2]) {
        ann.send(pick(filled, option));
    }
    ann.assert_shows("offers", "It acts when a player plays any K");
    assert!(!bo.sync().received.concat().contains("plays a king"));
    assert_eq!(bo.send(json!({ "type": "take", "index": 0 }))["ok"], false);

    ann.send(json!({ "type": "take", "index": 0 }));
    assert_eq!(server.link("watch").state()["round"], 2);
    let rulebook = bo.send(json!({ "type": "rulebook" })).to_string();
    for part in [
        "plays a king, play reverses.",
        "any K, about",
        "card is K { reverse }",
    ] {
        assert!(rulebook.contains(part), "no {part} in {rulebook}");
    }
}

#[test]
fn a_program_is_given_corrections_and_a_vote() {
    let (server, [mut ann, mut bo, _]) = with_rule_wanted();
    let idle =
        "rule idle \"Never.\" { after play if card is kings and count(me.hand) > 60 { skip } }";
    let answer = server.seat("p1").line(idle);
    assert_eq!(answer["ok"], false);
    assert_eq!(answer["corrections"][0]["code"], idle.replace("kings", "K"));
    assert!(server.seat("p2").state()["corrections"].is_null());

    server.seat("p1").must_not("accept");
    server.seat("p1").must_not("accept 2");
    let vote = &server.seat("p1").must("accept 1")["vote"];
    assert_eq!(vote["undecided"], json!(["p2", "p3"]));
    bo.assert_shows("prompt", "most of the others must agree");
    server.seat("p1").must_not("accept");
    server.seat("p2").must("accept");
    let answer = server.seat("p3").must("reject");
    assert!(answer["vote"].is_null() && answer["wants_rule"] == true);
    assert!(
        ann.sync()
            .received
            .concat()
            .contains("That rule is not added.")
    );
}

#[test]
fn a_penalty_is_explained_to_its_victim_alone() {
    let (server, mut pages) = with_call_owed();
    server.seat("p2").must("accuse p1");
    let is_told = |page: &mut Page| {
        page.sync()
            .received
            .concat()
            .contains("goes from two or more")
    };
    assert_eq!(pages.each_mut().map(is_told), [true, false, false]);
}

#[test]
fn a_mistake_in_a_rule_is_marked_in_its_line() {
    let server = Server::start("bartok --set dealer=p4");
    let rule = "rule toll \"Pay.\" {\n  after draw { pik_up(me) }\n}";
    let reply = server
        .seat("p1")
        .page()
        .send(json!({ "type": "line", "text": rule }));
    let excerpt = "<small>Line 2</small>  after draw { <mark>pik_up</mark>(me) }";
    assert!(message(&reply).contains(excerpt), "{reply}");
}
