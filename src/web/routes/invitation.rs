//! The invitation, by which guests take seats.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::http::header::{COOKIE, SET_COOKIE};
use axum::response::{Html, IntoResponse, Response};

use super::Site;
use super::answers::{self, Fields, go_to};
use super::guard::{Link, text_of};
use crate::web::denial::Denial;
use crate::web::links::{Door, Token};
use crate::web::pages::invitation_page;

/// The cookie by which a browser that comes back to the invitation finds its seat. It is sent to
/// that one path alone.
const SEAT_COOKIE: &str = "seat=";
const COOKIE_SECONDS: u32 = 365 * 24 * 60 * 60;

pub async fn page(
    State(site): State<Arc<Site>>,
    Link { token }: Link,
    headers: HeaderMap,
) -> Result<Html<String>, Denial> {
    let room = site.hall.room_of(Door::Join, &token).await?;
    let mut cookies = text_of(&headers, COOKIE).unwrap_or_default().split(';');
    let held = cookies.find_map(|cookie| cookie.trim().strip_prefix(SEAT_COOKIE));
    let held = held.map(|token| Token(token.into()));
    let ticket = Token::fresh()?;
    let page = room
        .ask(move |room| room.with_lobby(|lobby| invitation_page(lobby, &ticket, held.as_ref())));
    Ok(answers::page(page.await??))
}

pub async fn take_seat(
    State(site): State<Arc<Site>>,
    Link { token }: Link,
    body: Body,
) -> Result<Response, Denial> {
    let room = site.hall.room_of(Door::Join, &token).await?;
    let fields = Fields::read(body).await?;
    let wanted = fields.number("seat")?;
    let name = fields.text("name").to_string();
    // A ticket that could be guessed would give its seat to whoever guessed it.
    let ticket = match Token::parse(fields.text("ticket")) {
        Some(ticket) => ticket,
        None => Token::fresh()?,
    };
    let seat = room
        .ask(move |room| room.take_seat(wanted, &name, ticket))
        .await??;

    let address = site.address();
    let mut cookie = format!(
        "{SEAT_COOKIE}{}; Path={}; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Lax",
        seat.0,
        address.path(Door::Join, &token)
    );
    if address.is_encrypted() {
        cookie += "; Secure";
    }
    Ok((
        [(SET_COOKIE, cookie)],
        go_to(address.path(Door::Seat, &seat)),
    )
        .into_response())
}
