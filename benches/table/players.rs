//! The four pages of one table, each on a socket of its own.

use std::net::TcpStream;

use serde::Deserialize;
use serde_json::{Value, json};
use tungstenite::client::client_with_config;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Message, WebSocket};

use crate::server::split_link;

pub struct Players {
    pages: Vec<Page>,
    /// The state of a generator that picks the moves.
    luck: u64,
}

struct Page {
    socket: WebSocket<TcpStream>,
    version: u64,
    /// The moves and answers that it has been offered, without the asides.
    moves: Vec<String>,
    is_asked_in_secret: bool,
}

/// As much of a message as a player needs.
#[derive(Deserialize)]
struct Tidings {
    ok: Option<bool>,
    version: Option<u64>,
    moves: Option<Vec<TappedMove>>,
    #[serde(default)]
    regions: Regions,
}

#[derive(Default, Deserialize)]
struct Regions {
    prompt: Option<String>,
}

#[derive(Deserialize)]
struct TappedMove {
    text: String,
    picks: Vec<String>,
}

impl Players {
    pub fn seat(links: &[String], seed: u64) -> Players {
        let mut players = Players {
            pages: links.iter().map(|link| Page::open(link)).collect(),
            luck: seed,
        };
        players.catch_up();
        players
    }

    /// Returns once every page has read its update.
    pub fn make_a_move(&mut self) {
        // Knuth's linear congruential generator, whose high bits are good enough for this.
        self.luck = self
            .luck
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        let seat = self.pages.iter().position(|page| !page.moves.is_empty());
        let seat = seat.expect("someone should have a move");
        let mover = &mut self.pages[seat];
        let text = &mover.moves[(self.luck >> 33) as usize % mover.moves.len()];
        let command = json!({ "type": "choose", "text": text, "version": mover.version });
        let is_secret = mover.is_asked_in_secret;
        mover.send(&command);

        if is_secret {
            // The others may rightly be sent nothing.
            self.catch_up();
            return;
        }
        for (_, page) in self
            .pages
            .iter_mut()
            .enumerate()
            .filter(|&(other, _)| other != seat)
        {
            let version = page.version;
            while page.version == version {
                page.read();
            }
        }
    }

    pub fn start_again_if_over(&mut self) {
        if self.pages.iter().any(|page| !page.moves.is_empty()) {
            return;
        }
        for page in &mut self.pages {
            page.send(
                &json!({ "type": "propose", "request": "play_again", "version": page.version }),
            );
        }
        self.catch_up();
    }

    fn catch_up(&mut self) {
        for page in &mut self.pages {
            page.send(&json!({ "type": "sync" }));
        }
    }
}

impl Page {
    fn open(link: &str) -> Page {
        let (address, path) = split_link(link);
        let stream = TcpStream::connect(address).expect("a connection");
        stream.set_nodelay(true).expect("a socket's option");
        let config = WebSocketConfig::default().read_buffer_size(16 << 10);
        let request = format!("ws://{address}{path}/socket");
        let (socket, _) = client_with_config(request, stream, Some(config)).expect("a socket");
        Page {
            socket,
            version: 0,
            moves: Vec::new(),
            is_asked_in_secret: false,
        }
    }

    /// Sends a command, and reads up to its reply.
    fn send(&mut self, command: &Value) {
        self.socket
            .send(Message::text(command.to_string()))
            .expect("an open socket");
        loop {
            if let Some(is_done) = self.read() {
                assert!(is_done, "{command} was refused");
                return;
            }
        }
    }

    /// Takes one message in. If it is a reply, this says whether the command was carried out.
    fn read(&mut self) -> Option<bool> {
        let Message::Text(text) = self.socket.read().expect("an open socket") else {
            return None;
        };
        let tidings: Tidings = serde_json::from_str(&text).expect("JSON");
        self.version = tidings.version.unwrap_or(self.version);
        if let Some(mut moves) = tidings.moves {
            moves.retain(|open| !open.picks.iter().any(|key| key.starts_with("button:aside")));
            self.moves = moves.into_iter().map(|open| open.text).collect();
        }
        if let Some(prompt) = tidings.regions.prompt {
            self.is_asked_in_secret = prompt.contains("The others will not hear");
        }
        tidings.ok
    }
}
