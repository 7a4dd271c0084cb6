//! The ways in which the host makes a table: from a game, or from a save.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::response::Html;
use houserules::limits::SAVE_BYTES;
use houserules::{Error, Occupant, Setup, Strategy, Table};
use maud::Markup;
use serde::Deserialize;

use super::Site;
use super::answers::{Fields, GoTo, go_to, page, read_body, text_in};
use super::host::EarlierPath;
use crate::seeds::fresh_seed;
use crate::web::denial::Denial;
use crate::web::pages::{SetupPage, setup_page};
use crate::web::store::TableSettings;

#[derive(Deserialize)]
pub struct Picked {
    game: String,
}

pub async fn form(
    State(site): State<Arc<Site>>,
    Query(Picked { game }): Query<Picked>,
) -> Result<Html<String>, Denial> {
    let services = site.hall.services.clone();
    let drawn = services.workers.compile(move || draw_form(&site, &game));
    Ok(page(drawn.await??))
}

fn draw_form(site: &Site, name: &str) -> Result<Markup, Error> {
    let mut game = site.games.unplayed(Setup::new(name))?;
    let usual_players = game.seats().len();
    let most_players = game.most_players();
    if most_players > usual_players {
        game = site
            .games
            .unplayed(Setup::new(name).players(most_players))?;
    }
    setup_page(SetupPage {
        root: site.address().root(),
        home: &site.home(),
        name,
        usual_players,
        game,
    })
}

pub async fn open(State(site): State<Arc<Site>>, body: Body) -> Result<Json<GoTo>, Denial> {
    let fields = Fields::read(body).await?;
    open_table(site, move |site| table_from(site, &fields)).await
}

pub async fn open_save(State(site): State<Arc<Site>>, body: Body) -> Result<Json<GoTo>, Denial> {
    let bytes = read_body(body, SAVE_BYTES).await?;
    open_table(site, move |site| {
        let text = text_in(&bytes).map_err(|error| error.within("this is not a saved game"))?;
        Table::load_with(&text, site.hall.services.files.clone())
    })
    .await
}

pub async fn open_earlier(
    State(site): State<Arc<Site>>,
    Path(EarlierPath { id }): Path<EarlierPath>,
) -> Result<Json<GoTo>, Denial> {
    let save = site.earlier_game(id).await?.save;
    open_table(site, move |site| {
        Table::load_with(&save, site.hall.services.files.clone())
    })
    .await
}

async fn open_table(
    site: Arc<Site>,
    make: impl FnOnce(&Site) -> Result<Table, Error> + Send + 'static,
) -> Result<Json<GoTo>, Denial> {
    let maker = site.clone();
    let table = site
        .hall
        .services
        .workers
        .compile(move || make(&maker))
        .await??;
    let id = site.hall.open(table, TableSettings::default()).await?;
    Ok(go_to(site.table_path(id)))
}

/// A seat that the form does not mention is a person's.
fn table_from(site: &Site, fields: &Fields) -> Result<Table, Error> {
    let mut setup = Setup::new(fields.text("game"));
    if let Some(count) = fields.number("players")? {
        setup = setup.players(count);
    }
    for rule in fields.all("with") {
        setup = setup.with(rule);
    }
    for (name, value) in fields.filled() {
        if let Some(option) = name.strip_prefix("set.") {
            setup = setup.set(option, value);
        }
    }
    let game = site.games.unplayed(setup)?.restarted(fresh_seed()?)?;

    let mut occupants = Vec::new();
    for choice in fields.all("seat") {
        occupants.push(bot_for(choice)?.map_or_else(Occupant::person, Occupant::bot));
    }
    occupants.resize(game.seats().len(), Occupant::person());
    Table::new(game, occupants)
}

/// Reads who a form gives a seat to: `person`, or the level of a bot.
pub fn bot_for(choice: &str) -> Result<Option<Strategy>, Error> {
    let top = Strategy::TOP_LEVEL;
    match choice.parse() {
        Ok(level) if (1..=top).contains(&level) => Ok(Some(Strategy::default().level(level))),
        _ if choice == "person" => Ok(None),
        _ => Err(Error::of_input(format!(
            "a seat is for a person, or a bot of level 1 to {top}"
        ))),
    }
}
