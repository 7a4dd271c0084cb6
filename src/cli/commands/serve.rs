//! `serve`: starts the web table, prints its links, and follows the author's files.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::path::PathBuf;
use std::thread;

use anstyle::{AnsiColor, Style};
use directories::ProjectDirs;
use houserules::words::printable;
use houserules::{Error, Table};
use serde::Serialize;

use crate::cli::arguments::{Serve, Start};
use crate::cli::disk;
use crate::cli::output::{Done, complain, say, say_json, stdout_has_colour};
use crate::cli::repl::{Seating, latest_game};
use crate::cli::watching::{FileWatch, RecordedDisk};
use crate::seeds::fresh_seed;
use crate::web::{FileFeed, OpenedTable, Server, ServerOptions, TableSettings, qr_text};

#[derive(Serialize)]
struct JsonLinks<'l> {
    host: String,
    #[serde(flatten)]
    table: Option<JsonTableLinks<'l>>,
}

#[derive(Serialize)]
struct JsonTableLinks<'l> {
    invitation: &'l str,
    watch: &'l str,
    seats: BTreeMap<&'l str, &'l str>,
}

pub fn serve(serve: &Serve) -> Done {
    let files = RecordedDisk::default();
    let table = opening_table(serve, &files)?;
    let is_own_file = |name: &String| disk::locate(name, None).is_some();
    let server = Server::listen(ServerOptions {
        port: serve.port,
        is_on_lan: serve.lan,
        url: serve.url.as_ref(),
        data: &data_folder(serve)?,
        own_game: serve.game.clone().filter(is_own_file),
        complain,
    })?;
    let feed = server.file_feed();
    feed.replace(files.found());

    let mut settings = TableSettings::default();
    settings.is_face_up = serve.open;
    settings.pace = serve.pace.unwrap_or(settings.pace);
    let opened = table
        .map(|table| server.open(&table, settings))
        .transpose()?;
    if serve.json {
        say_json(&json_links(&server, opened.as_ref()))?;
    } else {
        say(&welcome(&server, opened.as_ref()))?;
    }

    if let Some(name) = serve.game.clone()
        && files.has_editable_file()
    {
        let start = serve.start.clone();
        thread::spawn(move || {
            let Err(error) = follow_files(files, &name, &start, &feed);
            complain(&error.with_hint("start the server again after each edit"));
        });
    }
    Ok(server.run()?)
}

fn data_folder(serve: &Serve) -> Result<PathBuf, Error> {
    if let Some(folder) = &serve.data {
        return Ok(folder.clone());
    }
    let no_home =
        || Error::of_input("you have no data folder").with_hint("give one with `--data DIR`");
    let folders = ProjectDirs::from("", "", "houserules").ok_or_else(no_home)?;
    Ok(folders.data_dir().join("tables"))
}

/// The table that the command line asks for, if it asks for one.
fn opening_table(serve: &Serve, files: &RecordedDisk) -> Result<Option<Table>, Error> {
    let mut table = if let Some(name) = &serve.game {
        let game = serve.start.game_with(name, fresh_seed()?, files.clone())?;
        if let Some(warnings) = game.warnings() {
            complain(&warnings);
        }
        Table::for_one(game)
    } else if let Some(path) = &serve.load {
        serve.start.played_at(disk::load(path)?)?
    } else if serve.resume {
        serve.start.played_at(disk::load(&latest_game()?.path)?)?
    } else {
        return Ok(None);
    };
    let seating = Seating::new(&serve.players, &table)?;
    seating.seat(&mut table)?;
    seating.warn_of_unused(&table);
    Ok(Some(table))
}

/// Gives the server the files again at each save. Loading the game is what finds them.
fn follow_files(
    mut files: RecordedDisk,
    name: &str,
    start: &Start,
    feed: &FileFeed,
) -> Result<Infallible, Error> {
    loop {
        FileWatch::of(files)?.wait_for_change()?;
        files = RecordedDisk::default();
        if let Err(error) = start.game_unwarned(name, 0, files.clone()) {
            complain(&error);
        }
        feed.replace(files.found());
    }
}

fn json_links<'l>(server: &Server, opened: Option<&'l OpenedTable>) -> JsonLinks<'l> {
    let table = opened.map(|table| {
        let seats = table.seats.iter();
        JsonTableLinks {
            invitation: &table.invitation,
            watch: &table.watch,
            seats: seats
                .map(|(name, link)| (name.as_str(), link.as_str()))
                .collect(),
        }
    });
    JsonLinks {
        host: server.host_link(),
        table,
    }
}

fn welcome(server: &Server, opened: Option<&OpenedTable>) -> String {
    let mut paragraphs = Vec::new();
    match opened {
        None => paragraphs.push(format!(
            "Open this to pick a game. It is the host's link, so keep it to yourself:\n  {}",
            server.host_link()
        )),
        Some(table) => paragraphs.extend(table_paragraphs(server, table)),
    }
    if !server.reaches_others() {
        paragraphs.push("Only this computer can open it. `--lan` lets friends' phones in.".into());
    }
    paragraphs.push(
        "Every move is kept. Ctrl-C stops the server, and links work again when it is back.".into(),
    );
    paragraphs.join("\n\n")
}

fn table_paragraphs(server: &Server, table: &OpenedTable) -> Vec<String> {
    let mut paragraphs = Vec::new();
    let mut seating = "gives seats to people or bots";
    match &table.seats[..] {
        [] => {}
        [(name, link)] => {
            paragraphs.push(format!(
                "Play {} against the bots:\n  {link}",
                printable(name)
            ));
            seating = "can give the bots' seats to friends";
        }
        _ => {
            paragraphs.push(format!(
                "The invitation, for everyone who plays:\n  {}",
                table.invitation
            ));
            if server.reaches_others() {
                paragraphs.extend(terminal_qr(&table.invitation));
            }
        }
    }
    paragraphs.push(format!("To watch:\n  {}", table.watch));
    paragraphs.push(format!(
        "The host's page {seating}. Keep it to yourself:\n  {}",
        table.hosting
    ));
    paragraphs
}

/// A code must be dark on light, which only colour can ensure.
fn terminal_qr(link: &str) -> Option<String> {
    if !stdout_has_colour() {
        return None;
    }
    let ink = Style::new().fg_color(Some(AnsiColor::Black.into()));
    let ink = ink.bg_color(Some(AnsiColor::BrightWhite.into()));
    let code = qr_text(link)?;
    let lines: Vec<String> = code
        .lines()
        .map(|line| format!("  {ink}{line}{ink:#}"))
        .collect();
    Some(lines.join("\n"))
}
