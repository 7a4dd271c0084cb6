//! Paths that no shell has been at.

use std::env;
use std::path::{Path, PathBuf};

/// A path as it is typed at the prompt, where no shell has been at it.
pub fn typed_path(typed: &str) -> PathBuf {
    let path = Path::new(typed.trim().trim_matches(['"', '\'']));
    if let Ok(rest) = path.strip_prefix("~")
        && let Some(home) = env::home_dir()
    {
        return home.join(rest);
    }
    path.into()
}
