//! A seat's link and a watcher's, for browsers and for programs.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Query, State};
use axum::response::{Html, IntoResponse, Response};
use axum::{Extension, Json};
use serde::Deserialize;

use super::Site;
use super::answers::{self, read_body, text_in};
use super::guard::Link;
use crate::web::denial::Denial;
use crate::web::limits;
use crate::web::links::{Door, Version};
use crate::web::room::{program_line, program_state};

#[derive(Deserialize)]
pub struct Seen {
    /// The version that a line was chosen on. With none, it is never stale.
    version: Option<Version>,
}

pub async fn page(
    State(site): State<Arc<Site>>,
    Extension(door): Extension<Door>,
    Link { token }: Link,
) -> Result<Html<String>, Denial> {
    let room = site.hall.room_of(door, &token).await?;
    let page = room.ask(move |room| room.first_page(&token)).await??;
    Ok(answers::page(page))
}

pub async fn state(
    State(site): State<Arc<Site>>,
    Extension(door): Extension<Door>,
    Link { token }: Link,
) -> Result<Response, Denial> {
    let room = site.hall.room_of(door, &token).await?;
    let state = room.ask(move |room| program_state(room, &token)).await??;
    Ok(Json(state).into_response())
}

pub async fn line(
    State(site): State<Arc<Site>>,
    Extension(door): Extension<Door>,
    Link { token }: Link,
    Query(seen): Query<Seen>,
    body: Body,
) -> Result<Response, Denial> {
    let room = site.hall.room_of(door, &token).await?;
    let line = text_in(&read_body(body, limits::MESSAGE_BYTES).await?);
    let state = program_line(room, token, line, seen.version).await?;
    Ok(Json(state).into_response())
}
