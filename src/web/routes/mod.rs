//! Which request goes where.
//!
//! | Path | Is for |
//! |---|---|
//! | `/seat/TOKEN`, `/watch/TOKEN` | A page, with `/socket`, `/state` and `/line` under it |
//! | `/join/TOKEN` | The invitation |
//! | `/host/TOKEN` | The gallery, with each table's page under it |

mod answers;
mod guard;
mod host;
mod invitation;
mod new_table;
mod seat;
mod socket;

use std::sync::Arc;

use axum::extract::Path;
use axum::http::header::CONTENT_TYPE;
use axum::middleware::from_fn_with_state;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Router};
use tower_http::compression::CompressionLayer;

use super::address::Address;
use super::assets;
use super::denial::Denial;
use super::games::Games;
use super::hall::Hall;
use super::links::{Door, Token};

/// All that a request can reach.
pub struct Site {
    pub hall: Arc<Hall>,
    pub games: Games,
    pub host_token: Token,
}

impl Site {
    pub fn address(&self) -> &Address {
        &self.hall.services.address
    }
}

pub fn router(site: Arc<Site>) -> Router {
    let at_table = Router::new()
        .route("/", get(seat::page))
        .route("/socket", get(socket::open))
        .route("/state", get(seat::state))
        .route("/line", post(seat::line));
    let hosting = Router::new()
        .route("/", get(host::gallery))
        .route("/new", get(new_table::form))
        .route("/tables", post(new_table::open))
        .route("/saves", post(new_table::open_save))
        .route(
            "/earlier/{id}",
            get(host::earlier_save).post(new_table::open_earlier),
        )
        .route("/tables/{id}", get(host::table))
        .route("/tables/{id}/seats", get(host::seats))
        .route("/tables/{id}/seats/{seat}", post(host::give_seat))
        .route("/tables/{id}/save", get(host::save))
        .route("/tables/{id}/restart", post(host::restart))
        .route("/tables/{id}/delete", post(host::delete))
        .route_layer(from_fn_with_state(site.clone(), guard::host_only));
    let mut routes = Router::new()
        .route("/assets/{name}", get(asset))
        .route(
            "/join/{token}",
            get(invitation::page).post(invitation::take_seat),
        )
        .nest(
            "/seat/{token}",
            at_table.clone().layer(Extension(Door::Seat)),
        )
        .nest("/watch/{token}", at_table.layer(Extension(Door::Watch)))
        .nest("/host/{token}", hosting);

    // A proxy may pass its own path on, or take it off.
    let root = site.address().root();
    if !root.is_empty() {
        routes = routes.clone().nest(root, routes);
    }
    routes
        .fallback(async || Denial::UnknownLink)
        .layer(from_fn_with_state(site.clone(), guard::guard))
        .layer(CompressionLayer::new())
        .with_state(site)
}

async fn asset(Path(name): Path<String>) -> Result<Response, Denial> {
    let (media_type, text) = assets::asset(&name).ok_or(Denial::UnknownLink)?;
    Ok(([(CONTENT_TYPE, media_type)], text).into_response())
}
