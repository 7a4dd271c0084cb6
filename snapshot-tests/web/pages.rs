//! What is drawn: the taps that make each kind of move, and the size and safety of pages.

use std::fs::read_to_string;

use houserules::bundled::catalogue;
use serde_json::{Value, json};

use super::client::{Link, message};
use super::playing::STACKED;
use super::server::Server;
use crate::binary::{files_under, json_strings, project, read_project_file};

const MARKUP: &str = "<img src=x onerror=alert(1)>";

fn chains_of(arguments: &str, text: &str) -> Vec<String> {
    let server = Server::start(&format!("{arguments} --humans all"));
    server.on_turn().page().chains(text)
}

#[test]
fn each_kind_of_move_is_a_chain_of_taps() {
    let cases = [
        ("classics/reversi", "d3", "cell:d3"),
        ("classics/kalah", "s1", "cell:s1"),
        (
            "chess/shogi --moves \"c3c4; g7g6\"",
            "b2h8",
            "cell:b2, cell:h8, button:move b2h8",
        ),
        ("bastardo/dynamic", "R@d4", "kind:Rook, cell:d4"),
        (
            "chess --fen \"8/P6k/8/8/8/8/8/K7 w\"",
            "a7a8n",
            "cell:a7, cell:a8, button:becomes Knight",
        ),
        ("bastardo", "pass", "button:action pass"),
        (
            "bastardo",
            "resign",
            "button:action resign, button:aside resign",
        ),
        (
            "bartok --set dealer=p4",
            "accuse p2",
            "button:aside accuse p2",
        ),
    ];
    for (arguments, text, taps) in cases {
        assert_eq!(chains_of(arguments, text), [taps], "{arguments}");
    }
    assert_eq!(
        chains_of("bartok", "draw"),
        ["button:action draw", "zone:stock"]
    );
}

#[test]
fn moves_that_start_alike_end_with_a_button() {
    let rules = "use bartok
action burn(card in me.hand) { remove card }
action give(card in me.hand, other in others(me)) { put(card, other.hand) }
action wish(card in pack) {}";
    let server = Server::with_rules(rules, &format!("{STACKED} --humans all"));
    let page = server.seat("p1").page();
    assert_eq!(page.chains("burn Qd"), ["card:Qd, button:move burn Qd"]);
    assert_eq!(page.chains("give Qd p3"), ["card:Qd, button:other 2"]);
    assert_eq!(
        page.chains("wish Qd"),
        ["button:action wish, button:card Q♦"]
    );
}

#[test]
fn counters_are_tapped_where_there_is_no_board() {
    let rules = "game \"Bowls\"
players 2
enum bowl { near, middle, far, last }
var beans(bowl) = 2
action eat(bowl) { bowl.beans -= 1 }";
    let server = Server::with_rules(rules, "--humans all");
    assert_eq!(server.on_turn().page().chains("eat far"), ["counter:far"]);
}

#[test]
fn marks_and_the_text_on_pieces_stay_text() {
    let rules = format!(
        "game \"Marked\"
use std/moving
players white, black flipped
board {{
  . . .
  . . .
  F W T
}}
piece Fox \"F\" looks \"<img\" {{ moves step(around) }}
piece Wolf \"W\" looks wedge \"<img\"
piece Trap \"T\" looks tile \"<img\"
show \"{MARKUP}\" on cell for cell in cells
show \"{MARKUP}\" on piece for piece in pieces
show \"{MARKUP} 3\" looks dice"
    );
    let server = Server::with_rules(&rules, "--humans all");
    for link in [server.on_turn(), server.link("invitation")] {
        let text = link.get().body;
        assert!(text.contains("&lt;img") && !text.contains("<img"), "{text}");
    }
}

#[test]
fn an_answer_says_what_it_means() {
    let server =
        Server::start("bastardo/objective --humans all --stack \"Major 1 1 1 7 4 Queen 10\"");
    let mut golden = server.seat("golden").page();
    golden.assert_shows("prompt", "Choose a card.");
    for meaning in [
        "The 4: you win with three checks.",
        "7 (shadow)",
        "The Queen: your royal is",
    ] {
        golden.assert_shows("choices", meaning);
    }
}

/// Every tap of every move has an element, and no chain is another or the start of one. Those that
/// are given whole can differ in what is selected for them instead.
#[test]
fn every_bundled_game_can_be_tapped() {
    let server = Server::start("");
    for entry in catalogue().iter().filter(|entry| !entry.is_house_rule) {
        let hosting = server
            .host()
            .join("/tables")
            .submit(&format!("game={}", entry.name));
        let seats = super::hosting::empty_seats(&hosting);
        let mut pages: Vec<_> = seats.iter().map(Link::page).collect();
        for turn in 0..12 {
            let Some(mover) = seats
                .iter()
                .position(|seat| seat.state()["moves"] != json!([]))
            else {
                break;
            };
            let page = pages[mover].sync();
            let drawn: String = page.regions.values().cloned().collect();
            let chains: Vec<_> = page.moves.as_array().unwrap().iter().collect();
            let taps: Vec<_> = chains
                .iter()
                .map(|chain| (json_strings(&chain["picks"]), &chain["part"]))
                .collect();
            for (keys, part) in &taps {
                let mut alike = taps.clone();
                alike.retain(|other| other.0.starts_with(keys) && other.1 == *part);
                assert_eq!(alike.len(), 1);
                for key in keys.iter().chain(&selectable_keys(part)) {
                    assert!(
                        drawn.contains(&format!("data-pick=\"{key}\"")),
                        "{}: {key}",
                        entry.name
                    );
                }
            }

            let state = seats[mover].state();
            let moves = json_strings(&state["moves"]);
            let can_be_written = |text: &str| {
                let mut starts = taps
                    .iter()
                    .filter_map(|(_, part)| part["around"][0].as_str());
                starts.any(|start| text.starts_with(start))
            };
            let can_be_made = |text: &&str| can_be_written(text) || !page.chains(text).is_empty();
            assert!(moves.iter().all(can_be_made), "{}", entry.name);
            let reply = page.choose(moves[turn * 7 % moves.len()]);
            // Where a rule is secret, a listed move is only one that may be tried.
            let is_tried = reply["ok"] == true || message(&reply).contains("is not allowed");
            assert!(is_tried, "{}: {reply}", entry.name);
        }
    }
}

fn selectable_keys(part: &Value) -> Vec<&str> {
    if part["keys"].is_array() {
        return json_strings(&part["keys"]);
    }
    let groups = part["groups"].as_array().into_iter().flatten();
    let things = groups.flat_map(|group| group.as_array().unwrap());
    things.map(|thing| thing[0].as_str().unwrap()).collect()
}

#[test]
fn markup_stays_text() {
    let rules = format!(
        "game \"{MARKUP}\" \"{MARKUP}\"
note \"{MARKUP}\"
use bartok
option odd = 1 \"{MARKUP}\"
action shout(words in [\"{MARKUP}\"]) \"{MARKUP}\" {{ announce \"{MARKUP}\" }}
rule loud \"{MARKUP}\" {{
  forbid draw
  show \"{MARKUP}\"
}}"
    );
    let server = Server::with_rules(&rules, "--humans all --set dealer=p4");
    let invitation = server.link("invitation");
    let name = MARKUP.replace('=', "%3D");
    let seat = invitation.submit(&format!("name={name}"));
    let mut page = seat.page();
    let mut watcher = server.link("watch").page();
    assert!(message(&page.send(json!({ "type": "line", "text": "draw" }))).contains("&lt;img"));
    for command in [
        json!({ "type": "talk", "text": MARKUP }),
        json!({ "type": "line", "text": format!("say {MARKUP}") }),
        json!({ "type": "line", "text": MARKUP }),
        json!({ "type": "line", "text": format!("`{MARKUP}`") }),
        json!({ "type": "choose", "text": format!("shout {MARKUP}") }),
        json!({ "type": "why", "picks": [format!("card:{MARKUP}")] }),
        json!({ "type": "rulebook" }),
        json!({ "type": "story" }),
    ] {
        page.send(command);
    }

    let host = server.host();
    let links = [
        seat,
        invitation,
        server.hosting(),
        host.join("/new?game=mine.rules"),
        host,
    ];
    let mut texts = Vec::from(links.map(|link| link.get().body));
    texts.push(watcher.sync().received.concat());
    // The list of moves is data, which no page shows.
    for text in &page.received {
        let mut message: serde_json::Value = serde_json::from_str(text).unwrap();
        message["moves"].take();
        assert!(!message.to_string().contains("<img"), "{message}");
    }
    for text in texts {
        assert!(text.contains("&lt;img") && !text.contains("<img"), "{text}");
    }
}

/// Counts bytes before any compression.
#[test]
fn a_first_page_is_light_with_all_that_it_loads() {
    const MOST_BYTES: usize = 200_000;
    let start =
        |seed: u64| Server::start(&format!("bastardo/objective --humans all --seed {seed}"));

    let server = start(0);
    let size = |name: &str| {
        let response = server.host().at(&format!("/assets/{name}")).get();
        if response.status == 200 {
            response.body.len()
        } else {
            0
        }
    };
    let scripts = files_under(&project("src/web/assets"));
    let names = scripts
        .iter()
        .map(|file| file.file_name().unwrap().to_str().unwrap())
        .filter(|&name| name != "forms.js");
    let for_table = size("style.css") + names.map(size).sum::<usize>();
    let for_forms: usize = ["style.css", "forms.js", "dom.js", "icon.svg"]
        .map(size)
        .iter()
        .sum();

    for link in [server.hosting(), server.link("invitation")] {
        let size = link.get().body.len() + for_forms;
        assert!(size < MOST_BYTES, "{size}");
    }
    // The deal changes a seat's page by a tenth.
    for seed in 0..20 {
        let server = start(seed);
        let seat = server.seat("golden");
        let size = seat.get().body.len() + seat.page().received.concat().len() + for_table;
        assert!(size < MOST_BYTES, "{size} with seed {seed}");
    }
}

fn files_of_pages() -> Vec<std::path::PathBuf> {
    ["src/web", "src/scene"]
        .map(|folder| files_under(&project(folder)))
        .concat()
}

#[test]
fn scripts_and_styles_are_sent_with_all_their_code_and_no_comments() {
    let server = Server::start("");
    let sent = |name: &str| server.host().at(&format!("/assets/{name}")).get().body;
    let is_comment = |line: &str| line.starts_with("/*") || line.starts_with("//");
    let mut checked = 0;
    for file in files_of_pages() {
        let sent = match file.extension().unwrap().to_str() {
            // It holds only types, and is not sent.
            _ if file.ends_with("messages.js") => continue,
            Some("js") => sent(file.file_name().unwrap().to_str().unwrap()),
            Some("css") => sent("style.css"),
            _ => continue,
        };
        assert!(!sent.lines().any(is_comment), "{file:?}");

        let source = read_to_string(&file).unwrap();
        // What follows the end of each comment, up to the start of the next.
        let stretches = source.split("*/").flat_map(|rest| rest.split("/*").next());
        for line in stretches.flat_map(str::lines).map(str::trim) {
            assert!(is_comment(line) || sent.contains(line), "{file:?}: {line}");
        }
        checked += 1;
    }
    assert!(checked > 20, "{checked}");
}

#[test]
fn no_page_knows_a_game() {
    let mut names: Vec<_> = catalogue().iter().map(|entry| entry.name).collect();
    names.retain(|name| !name.contains("/house/"));
    for file in [files_of_pages(), files_under(&project("src/sheets"))].concat() {
        let text = read_project_file(file.to_str().unwrap()).to_lowercase();
        let words: Vec<&str> = text
            .split(|it: char| !it.is_alphanumeric() && it != '-')
            .collect();
        for name in names.iter().flat_map(|name| name.split('/')) {
            // These are ordinary words too.
            let ordinary = [
                "classic", "dynamic", "atomic", "go", "duck", "cards", "hearts",
            ];
            let is_ordinary = ordinary.contains(&name);
            assert!(
                is_ordinary || !words.contains(&name),
                "{}: {name}",
                file.display()
            );
        }
    }
}
