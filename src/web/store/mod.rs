//! The SQLite database, in which tables live. Every call here waits for the disk.

mod reading;
mod records;
mod writer;
mod writing;

use std::fmt::Display;
use std::fs::{DirBuilder, File, OpenOptions, TryLockError};
use std::io;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use houserules::Error;
use rusqlite::Connection;
use rusqlite_migration::{M, MigrationDefinitionError, Migrations};

pub use records::{
    EarlierGame, EarlierGameSummary, Remark, SeatLink, TableLinks, TableRecord, TableSettings,
    TableSummary, Talker,
};
use writer::Writer;
pub use writing::TableChange;

const DATABASE: &str = "tables.sqlite";
const LOCK: &str = "tables.lock";

/// Each brings the schema on by one version. Those of a release are never changed.
const MIGRATIONS: &[M] = &[M::up(include_str!("schema-1.sql"))];

pub struct Store {
    writer: Writer,
    /// Reading has its own connection, and so never waits for a write.
    reader: Mutex<Connection>,
    /// Two servers on one folder would each write over the other's moves.
    _lock: File,
}

impl Store {
    /// Opens the database in a folder, and makes either if it is not there.
    pub fn open(folder: &Path) -> Result<Store, Error> {
        let failed = |error: &dyn Display| unusable(folder, error);
        make_private_folder(folder).map_err(|error| failed(&error))?;
        let lock = open_private(&folder.join(LOCK)).map_err(|error| failed(&error))?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Err(in_use(folder)),
            Err(TryLockError::Error(error)) => return Err(failed(&error)),
        }

        // SQLite gives its other files the permissions of this one.
        let path = folder.join(DATABASE);
        open_private(&path).map_err(|error| failed(&error))?;
        let mut writing = connect(&path).map_err(|error| failed(&error))?;
        match Migrations::from_slice(MIGRATIONS).to_latest(&mut writing) {
            Ok(()) => {}
            Err(rusqlite_migration::Error::MigrationDefinition(
                MigrationDefinitionError::DatabaseTooFarAhead,
            )) => return Err(too_new(&path)),
            Err(error) => return Err(failed(&error)),
        }
        Ok(Store {
            writer: Writer::start(writing).map_err(|error| failed(&error))?,
            reader: Mutex::new(connect(&path).map_err(|error| failed(&error))?),
            _lock: lock,
        })
    }

    /// Moves the journal into the database, so that its one file holds everything.
    pub fn settle(&self) -> Result<(), Error> {
        self.read(|connection| connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)"))
    }

    fn read<T>(&self, query: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, Error> {
        let connection = self.reader.lock().unwrap_or_else(PoisonError::into_inner);
        let unreadable = |error| Error::of_input(format!("the database cannot be read: {error}"));
        query(&connection).map_err(unreadable)
    }
}

/// With `FULL`, a commit outlasts a loss of power as well as a killed process.
fn connect(path: &Path) -> rusqlite::Result<Connection> {
    let connection = Connection::open(path)?;
    connection.pragma_update(None, "journal_mode", "WAL")?;
    connection.pragma_update(None, "synchronous", "FULL")?;
    connection.pragma_update(None, "foreign_keys", "ON")?;
    Ok(connection)
}

/// The folder holds every link and every secret, so only its owner may look in.
fn make_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

fn open_private(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(false).open(path)
}

fn unusable(folder: &Path, why: &dyn Display) -> Error {
    let error = Error::of_input(format!("cannot keep tables in {}: {why}", folder.display()));
    error.with_hint("give a folder that you can write, and that has room, with `--data DIR`")
}

fn in_use(folder: &Path) -> Error {
    let error = Error::of_input(format!("another server is using {}", folder.display()));
    error.with_hint("open more tables from its host's link, or give another folder with `--data`")
}

fn too_new(path: &Path) -> Error {
    let error = Error::of_input(format!("{} is from a later release", path.display()));
    error.with_hint("open it with a newer houserules, or give another folder with `--data`")
}
