//! Ctrl-C, for work that can stop cleanly.

use std::io;
use std::sync::{Mutex, PoisonError};

use houserules::Cancel;

/// The switch of the work that is under way.
static CURRENT: Mutex<Option<Cancel>> = Mutex::new(None);

/// From now on, Ctrl-C does not end the program, and only sets the switch that `next` gave last.
pub fn catch() -> io::Result<()> {
    let handler = || {
        if let Some(cancel) = &*CURRENT.lock().unwrap_or_else(PoisonError::into_inner) {
            cancel.cancel();
        }
    };
    ctrlc::set_handler(handler).map_err(io::Error::other)
}

/// A switch for the next piece of work.
pub fn next() -> Cancel {
    let cancel = Cancel::default();
    *CURRENT.lock().unwrap_or_else(PoisonError::into_inner) = Some(cancel.clone());
    cancel
}

/// A switch that Ctrl-C sets from now on, for a command that does one long piece of work.
pub fn as_cancel() -> io::Result<Cancel> {
    let cancel = next();
    catch()?;
    Ok(cancel)
}
