//! Everything that is read from the database.

use std::time::Duration;

use houserules::{Error, Seat};
use rusqlite::{Connection, OptionalExtension, Params, Row, params};

use super::{
    EarlierGame, EarlierGameSummary, Remark, SeatLink, Store, TableLinks, TableRecord,
    TableSettings, TableSummary, Talker,
};
use crate::web::links::{Door, EarlierGameId, TableId, Token, Version};

/// How much of the talk a page is given when it opens.
const RECALLED_REMARKS: usize = 100;

impl Store {
    pub fn host_token(&self) -> Result<Option<Token>, Error> {
        let token = |row: &Row| row.get(0).map(Token);
        self.read(|connection| {
            connection
                .query_row("SELECT token FROM host", [], token)
                .optional()
        })
    }

    /// How many tables there are, and the highest id that any has ever had.
    pub fn table_count(&self) -> Result<(usize, TableId), Error> {
        self.read(|connection| {
            connection.query_row(
                "SELECT (SELECT count(*) FROM tables),
                        (SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'tables')",
                [],
                |row| Ok((row.get(0)?, TableId(row.get(1)?))),
            )
        })
    }

    pub fn table_of_link(&self, door: Door, token: &Token) -> Result<Option<TableId>, Error> {
        self.read(|connection| {
            let query = "SELECT table_id FROM links WHERE token = ? AND door = ?";
            let mut statement = connection.prepare_cached(query)?;
            let id = statement.query_row([&token.0, door.name()], |row| row.get(0).map(TableId));
            id.optional()
        })
    }

    /// A table, with the parts of its save in order.
    pub fn table(&self, id: TableId) -> Result<Option<(TableRecord, Vec<String>)>, Error> {
        self.read(|connection| {
            let Some(record) = table_record(connection, id).optional()? else {
                return Ok(None);
            };
            let query = "SELECT text FROM save_parts WHERE table_id = ? ORDER BY number";
            let parts = all_rows(connection, query, [id.0], |row| row.get(0))?;
            Ok(Some((record, parts)))
        })
    }

    /// Some tables, from the one that changed last.
    pub fn summaries(&self, skipped: usize, most: usize) -> Result<Vec<TableSummary>, Error> {
        let query = "SELECT id, title, players, is_over, max(unixepoch() - changed_at, 0)
                     FROM tables ORDER BY changed_at DESC, id DESC LIMIT ? OFFSET ?";
        let summary = |row: &Row| {
            Ok(TableSummary {
                id: TableId(row.get(0)?),
                title: row.get(1)?,
                players: row.get(2)?,
                is_over: row.get(3)?,
                age: Duration::from_secs(row.get(4)?),
            })
        };
        self.read(|connection| all_rows(connection, query, [most, skipped], summary))
    }

    /// The latest talk that a seat has heard, or with no seat, that everyone has, oldest first.
    pub fn talk(&self, id: TableId, hearer: Option<Seat>) -> Result<Vec<Remark>, Error> {
        let query = "SELECT speaker, speaker_name, listener, listener_name, text FROM talk
                     WHERE table_id = ?1 AND (listener IS NULL OR listener = ?2 OR speaker = ?2)
                     ORDER BY id DESC LIMIT ?3";
        let values = params![id.0, hearer.map(Seat::index), RECALLED_REMARKS];
        let mut remarks = self.read(|connection| all_rows(connection, query, values, remark))?;
        remarks.reverse();
        Ok(remarks)
    }

    /// The games that a table has put aside, newest first.
    pub fn earlier_games(&self, id: TableId) -> Result<Vec<EarlierGameSummary>, Error> {
        let query = "SELECT id, description, is_over FROM earlier_games
                     WHERE table_id = ? ORDER BY id DESC";
        let summary = |row: &Row| {
            Ok(EarlierGameSummary {
                id: EarlierGameId(row.get(0)?),
                description: row.get(1)?,
                is_over: row.get(2)?,
            })
        };
        self.read(|connection| all_rows(connection, query, [id.0], summary))
    }

    pub fn earlier_game(&self, id: EarlierGameId) -> Result<Option<EarlierGame>, Error> {
        let query = "SELECT description, is_over, save FROM earlier_games WHERE id = ?";
        let game = |row: &Row| {
            Ok(EarlierGame {
                description: row.get(0)?,
                is_over: row.get(1)?,
                save: row.get(2)?,
            })
        };
        self.read(|connection| connection.query_row(query, [id.0], game).optional())
    }
}

fn all_rows<T>(
    connection: &Connection,
    query: &str,
    values: impl Params,
    read_row: impl FnMut(&Row) -> rusqlite::Result<T>,
) -> rusqlite::Result<Vec<T>> {
    let mut statement = connection.prepare_cached(query)?;
    statement.query_map(values, read_row)?.collect()
}

fn table_record(connection: &Connection, id: TableId) -> rusqlite::Result<TableRecord> {
    let token = |door: Door| {
        let query = "SELECT token FROM links WHERE table_id = ? AND door = ?";
        connection.query_row(query, params![id.0, door.name()], |row| {
            row.get(0).map(Token)
        })
    };
    let query = "SELECT token, is_taken, ticket, unheard FROM links
                 WHERE table_id = ? AND door = 'seat' ORDER BY seat";
    let links = TableLinks {
        invitation: token(Door::Join)?,
        watch: token(Door::Watch)?,
        seats: all_rows(connection, query, [id.0], seat_link)?,
    };

    let query = "SELECT version, is_face_up, pace_ms FROM tables WHERE id = ?";
    connection.query_row(query, [id.0], |row| {
        let settings = TableSettings {
            is_face_up: row.get(1)?,
            pace: Duration::from_millis(row.get(2)?),
        };
        Ok(TableRecord {
            version: Version(row.get(0)?),
            settings,
            links,
        })
    })
}

fn seat_link(row: &Row) -> rusqlite::Result<SeatLink> {
    let ticket: Option<String> = row.get(2)?;
    Ok(SeatLink {
        token: Token(row.get(0)?),
        is_taken: row.get(1)?,
        ticket: ticket.map(Token),
        unheard: row.get(3)?,
    })
}

fn remark(row: &Row) -> rusqlite::Result<Remark> {
    let speaker = Talker {
        seat_index: row.get(0)?,
        name: row.get(1)?,
    };
    let mut listener = None;
    if let Some(seat_index) = row.get(2)? {
        let name = row.get(3)?;
        listener = Some(Talker { seat_index, name });
    }
    Ok(Remark {
        speaker,
        listener,
        text: row.get(4)?,
    })
}
