//! Who gets in, and what a host is told when the server cannot start.

use std::net::TcpListener;

use super::client::Link;
use super::server::Server;
use crate::binary::TestDir;

fn status(link: &Link, method: &str, headers: &[&str]) -> u16 {
    link.request(method, headers, b"").unwrap().status
}

#[test]
fn an_unknown_link_is_not_found() {
    let server = Server::start("chess --humans all");
    let token = |link: Link| link.path.rsplit('/').next().unwrap().to_string();
    let tokens = [
        server.host(),
        server.link("invitation"),
        server.link("watch"),
        server.seat("white"),
    ];
    let doors = ["host", "join", "watch", "seat"];
    for (index, token) in tokens.map(token).iter().enumerate() {
        for (other, door) in doors.iter().enumerate() {
            let link = server.host().at(&format!("/{door}/{token}"));
            assert_eq!(
                link.get().status,
                if index == other { 200 } else { 404 },
                "{link:?}"
            );
            assert_eq!(link.join("0").get().status, 404);
        }
    }
    for path in [
        "/",
        "/seat/x/state",
        "/seat/%ff",
        "/host/x/tables/1",
        "/assets/../Cargo.toml",
    ] {
        assert_eq!(server.host().at(path).get().status, 404, "{path}");
    }
    assert_eq!(server.host().at("/seat/x/line").post("e4").status, 404);
    assert_eq!(
        server.host().at("/host/x/tables").post("game=chess").status,
        404
    );

    let for_browser = server
        .host()
        .at("/seat/x")
        .request("GET", &["Accept: text/html"], b"");
    assert!(
        for_browser
            .unwrap()
            .body
            .contains("ask the host for a new one")
    );
}

#[test]
fn host_and_origin_are_checked() {
    let server = Server::start("chess --humans all");
    let seat = server.seat("white");
    let local = format!("localhost:{}", seat.port);
    let host = format!("Host: {local}");
    assert_eq!(status(&seat, "GET", &[&host]), 200);
    for foreign in [
        "Host: games.example",
        "Host: localhost.example",
        "Host: 192.0.2.1",
    ] {
        assert_eq!(status(&seat, "GET", &[foreign]), 403, "{foreign}");
    }

    let line = seat.join("/line");
    assert_eq!(
        status(&line, "POST", &[&host, &format!("Origin: http://{local}")]),
        200
    );
    for foreign in [
        "Origin: http://games.example",
        "Origin: null",
        "Origin: http://localhost:1",
    ] {
        assert_eq!(status(&line, "POST", &[foreign]), 403, "{foreign}");
        assert_eq!(
            status(&seat.join("/socket"), "GET", &[foreign]),
            403,
            "{foreign}"
        );
    }
}

#[test]
fn every_response_carries_the_policy() {
    let server = Server::start("chess");
    for link in [
        server.host(),
        server.seat("white"),
        server.host().at("/nowhere"),
    ] {
        let head = link.get().head;
        for header in [
            "default-src 'none'",
            "referrer-policy: no-referrer",
            "cache-control: no-store",
        ] {
            assert!(head.contains(header), "{head}");
        }
        assert!(!head.contains("unsafe"));
    }
}

#[test]
fn behind_a_proxy_links_have_the_public_address() {
    let mut server = Server::start("chess");
    let seat = server.seat("white");
    server.links["host"] = format!("https://games.example/play{}", server.host().path).into();
    server.restart_on(seat.port, "--url https://Games.example:443/play/");

    let proxied = ["Host: games.example", "Origin: https://games.example"];
    for link in [seat.clone(), seat.at(&format!("/play{}", seat.path))] {
        let page = link.request("GET", &proxied, b"").unwrap();
        assert!(page.body.contains("href=\"/play/assets/style.css\""));
    }
    assert_eq!(
        status(
            &seat.join("/line"),
            "POST",
            &["Origin: https://games.example"]
        ),
        200
    );
    assert_eq!(status(&seat, "GET", &["Host: other.example"]), 403);
}

#[test]
fn no_request_makes_the_server_read_or_write_a_file() {
    let dir = TestDir::with_file("private.rules", "rule private \"The password is plugh.\"");
    dir.write("ours/named.rules", "rule named \"It was named.\"");
    let private = dir.path().join("private.rules");
    let server = Server::start_in(dir, "chess --with ours/named.rules");
    let seat = server.seat("white");

    let absolute = format!("use \"{}\"", private.display());
    for line in ["use private", "use \"ours/../private.rules\"", &absolute] {
        assert!(
            seat.must_not(line).contains("there is no rule file"),
            "{line}"
        );
    }
    for line in [
        ":load private.rules",
        ":save saved",
        ":export saved",
        ":test saved",
        ":reload",
        ":play private",
    ] {
        assert!(seat.must_not(line).contains("no such command"), "{line}");
    }
    let tables = server.host().join("/tables");
    assert!(
        tables
            .refused("game=private.rules")
            .contains("there is no rule file")
    );
    assert!(
        tables
            .refused("game=chess&with=private")
            .contains("there is no rule file")
    );
    assert_eq!(server.host().join("/new?game=private").get().status, 400);

    seat.must("repeal named");
    seat.must("use named");
    seat.must("use chess/atomic");
}

#[test]
fn a_port_in_use_says_what_to_do() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let output = TestDir::new().run_line(&format!("serve --data data --port {port}"), "");
    output.assert_status(1);
    output.assert_contains(&format!("port {port} is in use"));
    output.assert_contains("`--port 0` picks one");
}

#[test]
fn a_data_folder_that_cannot_be_used_says_what_to_do() {
    let server = Server::start("");
    server.dir.write("file", "");
    server.dir.write(
        "damaged/tables.sqlite",
        "This is no database, and must be left as it is.",
    );
    for (folder, why) in [
        ("file/below", "cannot keep tables in file/below"),
        ("damaged", "not a database"),
        ("data", "another server is using data"),
    ] {
        let output = server
            .dir
            .run_line(&format!("serve --port 0 --data {folder}"), "");
        output.assert_status(1);
        assert!(output.unwrapped_text().contains(why), "{output}");
        output.assert_contains("--data");
    }
    assert!(
        server
            .dir
            .read("damaged/tables.sqlite")
            .starts_with("This is no database")
    );
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_read_the_database() {
    use std::os::unix::fs::PermissionsExt;
    let server = Server::start("chess");
    for file in crate::binary::files_under(&server.dir.path().join("data")) {
        let mode = file.metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o077, 0, "{}", file.display());
    }
}

#[test]
fn options_for_a_table_need_a_game() {
    let output = TestDir::new().run_line("serve --humans all", "");
    output.assert_status(2);
    TestDir::new()
        .run_line("serve --url games.example", "")
        .assert_contains("write it whole");
}
