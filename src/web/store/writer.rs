//! The one thread that writes. Whatever has queued up during a commit shares the next one, so many
//! tables wait for the disk together.

use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::{io, iter, slice, thread};

use houserules::Error;
use rusqlite::{Connection, ErrorCode};

/// It may be run twice, the first time in a transaction that is rolled back.
type Write = Box<dyn Fn(&Connection) -> rusqlite::Result<()> + Send>;

struct Request {
    write: Write,
    done: SyncSender<Result<(), Error>>,
}

pub struct Writer(Sender<Request>);

impl Writer {
    pub fn start(connection: Connection) -> io::Result<Writer> {
        let (sender, requests) = mpsc::channel();
        let builder = thread::Builder::new().name("database".into());
        builder.spawn(move || serve(connection, &requests))?;
        Ok(Writer(sender))
    }

    /// Returns once all of the write is on the disk, or none of it.
    pub fn write(
        &self,
        write: impl Fn(&Connection) -> rusqlite::Result<()> + Send + 'static,
    ) -> Result<(), Error> {
        let stopped = || Error::of_input("the server is stopping");
        let (done, outcome) = mpsc::sync_channel(1);
        let write = Box::new(write);
        self.0
            .send(Request { write, done })
            .map_err(|_| stopped())?;
        outcome.recv().map_err(|_| stopped())?
    }
}

fn serve(mut connection: Connection, requests: &Receiver<Request>) {
    while let Ok(first) = requests.recv() {
        let batch: Vec<Request> = iter::once(first).chain(requests.try_iter()).collect();
        let is_stored = batch.len() > 1 && commit(&mut connection, &batch).is_ok();
        for request in &batch {
            // One write that does not fit must not take the others with it.
            let mut outcome = Ok(());
            if !is_stored {
                outcome = commit_alone(&mut connection, request);
            }
            request.done.send(outcome).ok();
        }
    }
}

/// The journal is written again from its start once it has been moved into the database. So on a
/// disk that is nearly full, that can make room.
fn commit_alone(connection: &mut Connection, request: &Request) -> Result<(), Error> {
    let batch = slice::from_ref(request);
    if commit(connection, batch).is_ok() {
        return Ok(());
    }
    connection
        .execute_batch("PRAGMA wal_checkpoint(RESTART)")
        .ok();
    commit(connection, batch).map_err(|error| not_stored(&error))
}

fn commit(connection: &mut Connection, batch: &[Request]) -> rusqlite::Result<()> {
    let transaction = connection.transaction()?;
    for request in batch {
        (request.write)(&transaction)?;
    }
    transaction.commit()
}

fn not_stored(error: &rusqlite::Error) -> Error {
    let why = match error.sqlite_error_code() {
        Some(ErrorCode::DiskFull) => "the server's disk is full".into(),
        _ => format!("the server's disk is full, or cannot be written ({error})"),
    };
    let error = Error::of_input(format!(
        "that could not be stored, so it was not done: {why}"
    ));
    error.with_hint("try again once the host has made room")
}
