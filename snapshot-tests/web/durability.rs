//! Whatever has been acknowledged is still there, and whatever could not be stored never happened.

use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use houserules::{Game, Setup, View};
use rusqlite::Connection;
use serde_json::{Value, json};

use super::client::Link;
use super::server::{Server, eventually};
use crate::binary::{json_strings, read_project_file};

/// The fields of a state that say where the game stands.
fn position(state: &Value) -> Vec<&Value> {
    let fields = [
        "turn",
        "moves",
        "board",
        "zones",
        "variables",
        "round",
        "question",
    ];
    fields.iter().map(|field| &state[field]).collect()
}

/// The move that both the server's game and the test's own make, after so many.
fn nth_move(game: &Game) -> String {
    if game.wants_rule() {
        return format!("rule r{} \"Be kind.\"", game.input_count());
    }
    let moves = game.moves();
    moves[game.input_count() * 7 % moves.len()].clone()
}

/// Plays until the server has gone, and says how many inputs it has acknowledged.
fn play_until_killed(mut game: Game, seats: &[Link], has_moved: Sender<()>) -> usize {
    while let Some(seat) = game.decider() {
        let line = nth_move(&game);
        let sent = seats[seat.index()]
            .join("/line")
            .request("POST", &[], line.as_bytes());
        let Ok(response) = sent else {
            break;
        };
        if response.status == 200 && response.body.starts_with("{\"ok\":true") {
            game.play(&line).unwrap();
            has_moved.send(()).unwrap();
        }
    }
    game.input_count()
}

#[test]
fn every_acknowledged_move_outlasts_a_kill() {
    for name in ["bartok", "bastardo/objective"] {
        let mut server = Server::start(&format!("{name} --humans all --seed 3"));
        let mut game = Setup::new(name).seed(3).start().unwrap();
        let seats: Vec<Link> = game.seats().iter().map(|seat| server.seat(seat)).collect();

        for moment in 0..8 {
            let (has_moved, moves) = mpsc::channel();
            let acknowledged = thread::scope(|scope| {
                let copy = game.clone();
                let player = scope.spawn(|| play_until_killed(copy, &seats, has_moved));
                // There is none if the game is over.
                moves.recv().ok();
                thread::sleep(Duration::from_micros(900 + moment * 7_919 % 31_000));
                server.kill();
                player.join().unwrap()
            });
            server.restart();

            // The move that was on its way may have been stored too.
            while game.input_count() < acknowledged {
                game.play(&nth_move(&game)).unwrap();
            }
            if !stands_as(&seats, &mut game) {
                game.play(&nth_move(&game)).unwrap();
            }
            assert!(stands_as(&seats, &mut game), "{name}, after {acknowledged}");
        }
        assert!(game.input_count() >= 8, "{name}");
    }
}

/// Whether each seat is shown what it would be in a game.
fn stands_as(seats: &[Link], game: &mut Game) -> bool {
    let names: Vec<String> = game.seats().into_iter().map(String::from).collect();
    seats.iter().zip(names).all(|(link, name)| {
        let view: View = game.view(Some(&name)).unwrap();
        position(&link.state()) == position(&json!(view))
    })
}

#[test]
fn a_restart_keeps_names_seats_versions_and_a_waiting_question() {
    let mut server = Server::start("bastardo --humans all");
    let invitation = server.link("invitation");
    invitation.submit("name=Ann").must("a3f8");
    server.seat("c").must("appeal");
    let before = server.seat("temple").state();
    server.restart();

    assert_eq!(server.seat("temple").state(), before);
    assert_eq!(
        invitation.refused("name=Bo&seat=0"),
        "that seat has just been taken"
    );
    server.play("yes; yes; yes");
    assert_eq!(server.link("watch").state()["board"]["a3"], "golden Bishop");
    assert!(server.seat("golden").page().regions["story"].contains("Ann's Bishop"));
}

#[test]
fn bots_go_on_after_a_restart() {
    let mut server = Server::start("chess --level 1 --pace 60");
    let white = server.seat("white");
    let _page = white.page();
    white.must("e4");
    server.restart();
    eventually(|| (white.state()["turn"] == "white").then_some(()));
}

#[cfg(unix)]
#[test]
fn a_full_disk_refuses_the_move_and_says_so() {
    let mut server = Server::start("bartok --humans all");
    let journal = server.dir.path().join("data/tables.sqlite-wal");
    server.restart_with_quota(journal.metadata().unwrap().len() / 512 + 1);
    let seat = server.seat("p1");
    let mut page = server.link("watch").page();

    let remark = format!("say {}", "so on ".repeat(80));
    let mut before = seat.state();
    let refusal = eventually(|| {
        let answer = seat.line(&remark);
        if answer["ok"] == true {
            before = answer.clone();
        }
        (answer["ok"] == false).then_some(answer)
    });
    assert!(
        refusal["error"]
            .as_str()
            .unwrap()
            .contains("the server's disk is full")
    );
    assert_eq!(refusal["version"], before["version"]);
    assert_eq!(json!(page.sync().version), before["version"]);
    assert_eq!(json_strings(&refusal["events"]), [""; 0]);

    server.restart();
    assert_eq!(seat.state()["version"], before["version"]);
    seat.must(&remark);
}

/// The fixture was written with the first schema. It must never be changed or taken out.
#[test]
fn the_first_database_opens_whole() {
    let mut server = Server::start("");
    server.kill();
    let data = server.dir.path().join("data");
    std::fs::remove_dir_all(&data).unwrap();
    std::fs::create_dir(&data).unwrap();
    let database = Connection::open(data.join("tables.sqlite")).unwrap();
    database
        .execute_batch(&read_project_file("snapshot-tests/saves/database-1.sql"))
        .unwrap();
    let token =
        |query: &str| -> String { database.query_row(query, [], |row| row.get(0)).unwrap() };
    let host = server
        .host()
        .at(&format!("/host/{}", token("SELECT token FROM host")));
    let bo = host.at(&format!(
        "/seat/{}",
        token("SELECT token FROM links WHERE seat = 1")
    ));
    drop(database);
    server.links["host"] = format!("http://127.0.0.1:{}{}", host.port, host.path).into();
    server.restart();

    let mut page = bo.page();
    page.assert_shows("talk", "A pact?");
    page.assert_shows("story", "Ann");
    assert_eq!(bo.state()["version"], 8);
    assert_eq!(bo.must("draw")["turn"], "p3");
    assert!(
        host.join("/tables/1")
            .get()
            .body
            .contains("Unfinished, after 1 move.")
    );
    host.join("/earlier/1").submit("");
}

#[test]
fn a_database_from_a_later_release_is_left_alone() {
    let mut server = Server::start("chess");
    server.kill();
    let database = Connection::open(server.dir.path().join("data/tables.sqlite")).unwrap();
    database.pragma_update(None, "user_version", 99).unwrap();
    let output = server.dir.run_line("serve --port 0 --data data", "");
    output.assert_status(1);
    output.assert_contains("is from a later release");
}
