//! Ctrl-C, for work that can stop cleanly. A process can catch it in only one of these two ways.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use houserules::Cancel;

static HAS_COME: AtomicBool = AtomicBool::new(false);

/// A switch that Ctrl-C sets from now on, for a command that does one long piece of work.
pub fn as_cancel() -> io::Result<Cancel> {
    let cancel = Cancel::default();
    let switch = cancel.clone();
    ctrlc::set_handler(move || switch.cancel()).map_err(io::Error::other)?;
    Ok(cancel)
}

/// From now on, Ctrl-C is only noted, for `has_come` to tell.
pub fn catch() -> io::Result<()> {
    ctrlc::set_handler(|| HAS_COME.store(true, Ordering::Relaxed)).map_err(io::Error::other)
}

pub fn has_come() -> bool {
    HAS_COME.load(Ordering::Relaxed)
}

pub fn forget() {
    HAS_COME.store(false, Ordering::Relaxed);
}
