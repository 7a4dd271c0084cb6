//! The host's pages, the invitation, and an author's files.

use serde_json::json;

use super::client::Link;
use super::server::{Server, eventually};
use crate::binary::{TestDir, read_project_file};

const SHY: &str =
    "use chess\nrule shy \"Knights stay at home.\" { forbid move if piece is Knight }\n";

/// The links of some kind that a page offers to copy.
fn links_on(page: &Link, door: &str) -> Vec<Link> {
    let html = page.get().body;
    let values = html.split("<input value=\"").skip(1);
    let links = values.map(|rest| Link::parse(rest.split('"').next().unwrap()));
    links.filter(|link| link.path.starts_with(door)).collect()
}

/// The links of a table's empty seats, from the host's page for it.
pub fn empty_seats(hosting: &Link) -> Vec<Link> {
    links_on(hosting, "/seat/")
}

#[test]
fn the_host_sets_a_table_up() {
    let server = Server::start("");
    let tables = server.host().join("/tables");
    let form =
        "game=bartok&players=3&set.deals=2&set.referee=&with=bartok/house/moo&seat=2&seat=person";
    let hosting = tables.submit(form);
    let seats = empty_seats(&hosting);
    assert_eq!(seats.len(), 2);
    assert!(
        seats[0].state()["notices"][0]
            .as_str()
            .unwrap()
            .starts_with("Deal 1 of 2")
    );
    assert!(
        seats[0].must(":rules")["output"]
            .as_str()
            .unwrap()
            .contains("Moo")
    );
    assert!(server.host().get().body.contains(&hosting.path));

    assert!(
        tables
            .refused("game=bartok&set.deals=0")
            .contains("cannot be `0`")
    );
    assert!(tables.refused("game=bartok&players=9").contains("9"));
    assert!(
        tables
            .refused("game=bartok&seat=7")
            .contains("level 1 to 5")
    );
}

#[test]
fn each_table_has_a_seed_of_its_own() {
    let server = Server::start("");
    let hands = [(); 3].map(|()| {
        let hosting = server.host().join("/tables").submit("game=bartok");
        empty_seats(&hosting)[0].state()["zones"].clone()
    });
    assert!(hands[0] != hands[1] || hands[1] != hands[2]);
}

#[test]
fn guests_take_the_empty_seats() {
    let server = Server::start("bastardo --humans golden,shadow,c");
    let invitation = server.link("invitation");
    let ticket = "0123456789abcdef0123456789abcdef";
    let ann = invitation.submit(&format!("name=Ann&seat=1&ticket={ticket}"));
    assert_eq!(ann, server.seat("shadow"));
    assert_eq!(
        invitation.submit(&format!("name=Ann&seat=1&ticket={ticket}")),
        ann
    );

    assert_eq!(
        invitation.refused("name=Bo&seat=1"),
        "that seat has just been taken"
    );
    assert_eq!(
        invitation.refused("name=Bo&seat=3"),
        "that seat has just been taken"
    );
    assert_eq!(invitation.refused("name=ANN"), "another seat is called ANN");
    assert_eq!(
        invitation.refused("name=temple"),
        "another seat is called temple"
    );
    assert_eq!(invitation.refused("name=+"), "a name cannot be empty");

    // Whoever has come by a seat's own link has it.
    let _golden = server.seat("golden").page();
    assert_eq!(invitation.submit("name=Cy"), server.seat("c"));
    assert_eq!(invitation.refused("name=Di"), "every seat has been taken");
    assert!(!invitation.get().body.contains("/seat/"));
    assert_eq!(empty_seats(&server.hosting()), []);
}

#[test]
fn a_browser_that_comes_back_to_the_invitation_finds_its_seat() {
    let server = Server::start("chess --humans all");
    let invitation = server.link("invitation");
    let head = invitation.post("name=Ann").head;
    let cookie = head
        .split("set-cookie: ")
        .nth(1)
        .unwrap()
        .split(';')
        .next()
        .unwrap();
    let page = invitation
        .request("GET", &[&format!("Cookie: a=b; {cookie}")], b"")
        .unwrap();
    assert!(page.body.contains(&server.seat("white").path));
    assert!(!page.body.contains(&server.seat("black").path));
}

#[test]
fn a_seat_goes_to_a_bot_or_to_a_new_link() {
    let server = Server::start("chess --humans all --pace 0");
    let old = server.seat("white");
    let mut page = old.page();
    server.hosting().join("/seats/0").submit("seat=person");
    assert_eq!(page.reply(), None);
    assert_eq!(old.join("/state").get().status, 404);
    empty_seats(&server.hosting())[0].must("e4");

    server.hosting().join("/seats/1").submit("seat=1");
    assert_eq!(server.seat("black").get().status, 404);
    eventually(|| (server.link("watch").state()["turn"] == "white").then_some(()));
}

#[test]
fn a_save_waits_for_the_end_and_opens_at_a_new_table() {
    let server = Server::start("chess --names Ann,Bo");
    let save = server.hosting().join("/save");
    server.play("f3; e5; g4");
    assert_eq!(save.get().status, 400);
    server.play("Qh4");

    server.dir.write("game.ron", save.get().body);
    let loaded = server
        .dir
        .run_line("play --load game.ron --json", "")
        .first_json();
    assert_eq!(loaded["winners"], json!(["black"]));
    let hosting = server
        .host()
        .join("/saves")
        .submit(&server.dir.read("game.ron"));
    assert_eq!(empty_seats(&hosting)[1].state()["board"], loaded["board"]);

    assert!(
        server
            .host()
            .join("/saves")
            .refused("e2e4")
            .contains("not a saved game")
    );
    let released = read_project_file("snapshot-tests/saves/format-1/bartok.ron");
    let hosting = server.host().join("/saves").submit(&released);
    assert_eq!(empty_seats(&hosting)[0].state()["over"], false);
}

#[test]
fn starting_again_keeps_the_links_and_puts_the_game_aside() {
    let server = Server::start("chess --humans all");
    server.play("e4");
    let board = server.link("watch").state()["board"].clone();
    server.hosting().join("/restart").submit("");
    server.play("d4");

    assert!(
        server
            .hosting()
            .get()
            .body
            .contains("Unfinished, after 1 move.")
    );
    let earlier = server.host().join("/earlier/1");
    assert_eq!(earlier.get().status, 400);
    assert_eq!(empty_seats(&earlier.submit(""))[0].state()["board"], board);
}

#[test]
fn a_deleted_table_is_gone() {
    let mut server = Server::start("chess");
    let mut page = server.seat("white").page();
    server.hosting().join("/delete").submit("");
    assert_eq!(page.reply(), None);
    server.restart();
    for link in [server.seat("white"), server.link("watch"), server.hosting()] {
        assert_eq!(link.get().status, 404);
    }
}

#[test]
fn saving_a_file_updates_the_table_and_loses_nothing() {
    let server = Server::with_rules("use chess\n", "--humans all");
    let mut page = server.seat("white").page();
    server.play("e4; e5; Nf3");
    let mut save = |text: &str, alert: &str| {
        server.dir.write("mine.rules", text);
        eventually(|| page.sync().regions["alert"].contains(alert).then_some(()));
        server.link("watch").state()["board"]["f3"].clone()
    };

    assert_eq!(
        save("use chess\nrule oops {", "mine.rules:2"),
        "white Knight"
    );
    assert_eq!(save(SHY, "That drops 1 move"), json!(null));
    assert!(
        server
            .hosting()
            .get()
            .body
            .contains("Unfinished, after 3 moves.")
    );
    assert_eq!(
        save("use chess // Mended.\n", "plays by them.</p>"),
        "white Knight"
    );
}

#[test]
fn a_table_can_be_opened_from_a_terminals_save() {
    let dir = TestDir::new();
    dir.run_line("play chess --humans all", "e4\n:save game.ron\n")
        .assert_status(0);
    let server = Server::start_in(dir, "--load game.ron --moves e7e5");
    assert_eq!(
        server.seat("white").must("Nf3")["board"]["e5"],
        "black Pawn"
    );
}
