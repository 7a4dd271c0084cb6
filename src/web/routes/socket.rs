//! The WebSocket of an open page.

use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use houserules::Error;
use serde_json::json;
use tokio::sync::mpsc::{self, Receiver};
use tokio::time::{Instant, interval_at, timeout};

use super::Site;
use super::guard::Link;
use crate::web::denial::Denial;
use crate::web::links::{Door, Token};
use crate::web::room::{PageId, RoomHandle, page_command};
use crate::web::{assets, limits};

/// A page's heartbeat, which is answered with the same word.
const HEARTBEAT: &str = "ping";

/// How often the server asks whether a page is still there. One that has not answered by the next
/// time but one is dropped.
const PING_INTERVAL: Duration = Duration::from_secs(20);

/// A page that has this many messages waiting, either way, is dropped. It then syncs again.
const MOST_WAITING: usize = 512;

/// JSON can make a line twice as long. A longer message is not read, and ends its socket.
const MOST_SOCKET_BYTES: usize = 2 * limits::MESSAGE_BYTES + 1024;

/// Commands are short, and the default buffers would be most of the server's memory.
const BUFFER_BYTES: usize = 1024;

pub async fn open(
    State(site): State<Arc<Site>>,
    Extension(door): Extension<Door>,
    Link { token }: Link,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Denial> {
    let room = site.hall.room_of(door, &token).await?;
    let upgrade = upgrade
        .read_buffer_size(BUFFER_BYTES)
        .write_buffer_size(0)
        .max_message_size(MOST_SOCKET_BYTES)
        .max_frame_size(MOST_SOCKET_BYTES);
    Ok(upgrade.on_upgrade(|socket| attend(socket, room, token)))
}

async fn attend(socket: WebSocket, room: RoomHandle, token: Token) {
    let (outbox, outgoing) = mpsc::channel(MOST_WAITING);
    let link = token.clone();
    let Ok(Ok(page)) = room.ask(move |room| room.open_page(link, outbox)).await else {
        return;
    };
    // Commands have a task of their own, so that updates go on while one takes long.
    let (commands, incoming) = mpsc::channel(MOST_WAITING);
    tokio::spawn(obey(room.clone(), page, token, incoming));
    relay(socket, outgoing, commands).await;
    room.enter(move |room| room.close_page(page)).await.ok();
}

/// Passes messages both ways, until either end has gone.
async fn relay(
    mut socket: WebSocket,
    mut outgoing: Receiver<String>,
    commands: mpsc::Sender<String>,
) -> Option<()> {
    let greeting = json!({ "assets": assets::fingerprint() }).to_string();
    send(&mut socket, Message::text(greeting)).await?;
    let mut pings = interval_at(Instant::now() + PING_INTERVAL, PING_INTERVAL);
    let mut last_heard = Instant::now();
    loop {
        tokio::select! {
            message = outgoing.recv() => send(&mut socket, Message::text(message?)).await?,
            message = socket.recv() => {
                last_heard = Instant::now();
                match message?.ok()? {
                    Message::Text(text) if text == HEARTBEAT => {
                        send(&mut socket, Message::text(HEARTBEAT)).await?;
                    }
                    Message::Text(text) => commands.try_send(text.to_string()).ok()?,
                    _ => {}
                }
            }
            _ = pings.tick() => {
                if last_heard.elapsed() > 2 * PING_INTERVAL {
                    return None;
                }
                send(&mut socket, Message::Ping(Default::default())).await?;
            }
        }
    }
}

async fn send(socket: &mut WebSocket, message: Message) -> Option<()> {
    timeout(2 * PING_INTERVAL, socket.send(message))
        .await
        .ok()?
        .ok()
}

/// Carries out a page's commands in order. Each gets one reply.
async fn obey(room: RoomHandle, page: PageId, token: Token, mut incoming: Receiver<String>) {
    while let Some(text) = incoming.recv().await {
        let outcome = match serde_json::from_str(&text) {
            Ok(command) => page_command(room.clone(), page, token.clone(), command).await,
            Err(_) => Err(Error::of_input("the server does not know that command").into()),
        };
        if let Err(denial) = outcome {
            let error = denial.into_error();
            room.enter(move |room| room.refuse(page, &error)).await.ok();
        }
    }
}
