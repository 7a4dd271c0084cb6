//! Ctrl-C, for work that can stop cleanly.

use std::sync::atomic::{AtomicBool, Ordering};

static HAS_COME: AtomicBool = AtomicBool::new(false);

pub fn catch() -> std::io::Result<()> {
    ctrlc::set_handler(|| HAS_COME.store(true, Ordering::Relaxed)).map_err(std::io::Error::other)
}

pub fn has_come() -> bool {
    HAS_COME.load(Ordering::Relaxed)
}

pub fn forget() {
    HAS_COME.store(false, Ordering::Relaxed);
}
