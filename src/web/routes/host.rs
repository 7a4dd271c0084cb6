//! The host's pages, and what they do to tables that are there.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::response::{Html, Response};
use serde::Deserialize;

use super::Site;
use super::answers::{Fields, GoTo, download, go_to, page};
use super::new_table::bot_for;
use crate::web::denial::Denial;
use crate::web::links::{Door, EarlierGameId, TableId};
use crate::web::pages::{GalleryPage, TABLES_LISTED, gallery_page, hosting_page, seat_list};
use crate::web::room::{Room, downloadable};
use crate::web::store::EarlierGame;

#[derive(Deserialize)]
pub struct Paging {
    #[serde(default)]
    skip: u32,
}

#[derive(Deserialize)]
pub struct TablePath {
    id: TableId,
}

#[derive(Deserialize)]
pub struct SeatPath {
    id: TableId,
    seat: usize,
}

#[derive(Deserialize)]
pub struct EarlierPath {
    pub id: EarlierGameId,
}

impl Site {
    /// The path of the host's link.
    pub(super) fn home(&self) -> String {
        self.address().path(Door::Host, &self.host_token)
    }

    pub(super) fn table_path(&self, id: TableId) -> String {
        format!("{}/tables/{id}", self.home())
    }

    pub(super) async fn earlier_game(&self, id: EarlierGameId) -> Result<EarlierGame, Denial> {
        let game = self.hall.query(move |store| store.earlier_game(id)).await?;
        game.ok_or(Denial::UnknownLink)
    }
}

pub async fn gallery(
    State(site): State<Arc<Site>>,
    Query(paging): Query<Paging>,
) -> Result<Html<String>, Denial> {
    let skipped = paging.skip as usize;
    let tables = site
        .hall
        .query(move |store| store.summaries(skipped, TABLES_LISTED + 1));
    let tables = tables.await?;
    let games = site.clone();
    let tiles = site
        .hall
        .services
        .workers
        .compile(move || games.games.tiles());
    Ok(page(gallery_page(&GalleryPage {
        root: site.address().root(),
        home: &site.home(),
        tables: &tables,
        skipped,
        games: &tiles.await?,
    })))
}

pub async fn table(
    State(site): State<Arc<Site>>,
    Path(TablePath { id }): Path<TablePath>,
) -> Result<Html<String>, Denial> {
    let room = site.hall.room(id).await?;
    let earlier = site
        .hall
        .query(move |store| store.earlier_games(id))
        .await?;
    let home = site.home();
    let here = site.table_path(id);
    let draw =
        move |room: &mut Room| room.with_lobby(|it| hosting_page(it, &home, &here, &earlier));
    Ok(page(room.ask(draw).await??))
}

pub async fn seats(
    State(site): State<Arc<Site>>,
    Path(TablePath { id }): Path<TablePath>,
) -> Result<Html<String>, Denial> {
    let room = site.hall.room(id).await?;
    let here = site.table_path(id);
    let draw = move |room: &mut Room| room.with_lobby(|lobby| seat_list(lobby, &here));
    Ok(page(room.ask(draw).await??))
}

pub async fn give_seat(
    State(site): State<Arc<Site>>,
    Path(SeatPath { id, seat }): Path<SeatPath>,
    body: Body,
) -> Result<Json<GoTo>, Denial> {
    let bot = bot_for(Fields::read(body).await?.text("seat"))?;
    let room = site.hall.room(id).await?;
    room.ask(move |room| room.give_seat(seat, bot)).await??;
    Ok(go_to(site.table_path(id)))
}

pub async fn restart(
    State(site): State<Arc<Site>>,
    Path(TablePath { id }): Path<TablePath>,
) -> Result<Json<GoTo>, Denial> {
    site.hall.room(id).await?.ask(Room::start_again).await??;
    Ok(go_to(site.table_path(id)))
}

pub async fn delete(
    State(site): State<Arc<Site>>,
    Path(TablePath { id }): Path<TablePath>,
) -> Result<Json<GoTo>, Denial> {
    site.hall.delete(id).await?;
    Ok(go_to(site.home()))
}

pub async fn save(
    State(site): State<Arc<Site>>,
    Path(TablePath { id }): Path<TablePath>,
) -> Result<Response, Denial> {
    let room = site.hall.room(id).await?;
    Ok(download(room.ask(|room| room.finished_save()).await??))
}

pub async fn earlier_save(
    State(site): State<Arc<Site>>,
    Path(EarlierPath { id }): Path<EarlierPath>,
) -> Result<Response, Denial> {
    let game = site.earlier_game(id).await?;
    downloadable(game.is_over)?;
    Ok(download(game.save))
}
