//! Everything that is written to the database.

use houserules::{Error, SaveChanges};
use rusqlite::{Connection, params};

use super::{EarlierGame, Remark, Store, TableLinks, TableSettings};
use crate::web::links::{Door, TableId, Token, Version};

/// All that one change does to a table. It is stored whole, or not at all.
pub struct TableChange {
    pub id: TableId,
    pub version: Version,
    pub settings: TableSettings,
    pub title: String,
    pub players: String,
    pub is_over: bool,
    pub save: SaveChanges,
    /// Every link, if any has changed.
    pub links: Option<TableLinks>,
    pub put_aside: Option<EarlierGame>,
}

impl Store {
    pub fn set_host_token(&self, token: Token) -> Result<(), Error> {
        self.writer.write(move |connection| {
            connection.execute("INSERT INTO host VALUES (?)", [&token.0])?;
            Ok(())
        })
    }

    /// Makes a table, or changes it.
    pub fn write_table(&self, change: TableChange) -> Result<(), Error> {
        self.writer.write(move |connection| {
            write_row(connection, &change)?;
            write_save(connection, change.id, &change.save)?;
            if let Some(links) = &change.links {
                write_links(connection, change.id, links)?;
            }
            if let Some(game) = &change.put_aside {
                connection.execute(
                    "INSERT INTO earlier_games (table_id, description, is_over, save)
                     VALUES (?, ?, ?, ?)",
                    params![change.id.0, game.description, game.is_over, game.save],
                )?;
            }
            Ok(())
        })
    }

    pub fn add_remark(&self, id: TableId, remark: Remark) -> Result<(), Error> {
        self.writer.write(move |connection| {
            let listener = remark.listener.as_ref();
            connection.execute(
                "INSERT INTO talk (table_id, speaker, speaker_name, listener, listener_name, text)
                 VALUES (?, ?, ?, ?, ?, ?)",
                params![
                    id.0,
                    remark.speaker.seat_index,
                    remark.speaker.name,
                    listener.map(|listener| listener.seat_index),
                    listener.map(|listener| &listener.name),
                    remark.text,
                ],
            )?;
            Ok(())
        })
    }

    /// Its game, links and talk go with it.
    pub fn delete_table(&self, id: TableId) -> Result<(), Error> {
        self.writer.write(move |connection| {
            connection.execute("DELETE FROM tables WHERE id = ?", [id.0])?;
            Ok(())
        })
    }
}

fn write_row(connection: &Connection, change: &TableChange) -> rusqlite::Result<()> {
    let mut statement = connection.prepare_cached(
        "INSERT INTO tables (id, version, is_face_up, pace_ms, title, players, is_over, changed_at)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, unixepoch())
         ON CONFLICT (id) DO UPDATE
         SET version = ?2, title = ?5, players = ?6, is_over = ?7, changed_at = unixepoch()",
    )?;
    statement.execute(params![
        change.id.0,
        change.version.0,
        change.settings.is_face_up,
        change.settings.pace.as_millis() as u64,
        change.title,
        change.players,
        change.is_over,
    ])?;
    Ok(())
}

fn write_save(connection: &Connection, id: TableId, save: &SaveChanges) -> rusqlite::Result<()> {
    let mut cut =
        connection.prepare_cached("DELETE FROM save_parts WHERE table_id = ? AND number >= ?")?;
    cut.execute(params![id.0, save.count])?;

    let mut put = connection.prepare_cached(
        "INSERT INTO save_parts VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET text = ?3",
    )?;
    for (number, text) in &save.parts {
        put.execute(params![id.0, number, text])?;
    }
    Ok(())
}

fn write_links(connection: &Connection, id: TableId, links: &TableLinks) -> rusqlite::Result<()> {
    connection.execute("DELETE FROM links WHERE table_id = ?", [id.0])?;
    for (door, token) in [(Door::Join, &links.invitation), (Door::Watch, &links.watch)] {
        connection.execute(
            "INSERT INTO links (token, table_id, door) VALUES (?, ?, ?)",
            params![token.0, id.0, door.name()],
        )?;
    }
    for (index, link) in links.seats.iter().enumerate() {
        let ticket = link.ticket.as_ref().map(|ticket| &ticket.0);
        connection.execute(
            "INSERT INTO links (token, table_id, door, seat, is_taken, ticket, unheard)
             VALUES (?, ?, 'seat', ?, ?, ?, ?)",
            params![
                link.token.0,
                id.0,
                index,
                link.is_taken,
                ticket,
                link.unheard
            ],
        )?;
    }
    Ok(())
}
