//! The only rule files, besides the bundled ones, that a table can use.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, PoisonError, RwLock};

use houserules::{Files, RuleFile};

/// A name as it was asked for, with the path of the file that asked.
pub type FileRequest = (String, Option<String>);

/// The files that the command line has led to, as they were last read. Nothing here touches the
/// disk, so no request can.
#[derive(Clone, Default)]
pub struct NamedFiles(Arc<RwLock<HashMap<FileRequest, RuleFile>>>);

impl NamedFiles {
    pub fn replace(&self, files: HashMap<FileRequest, RuleFile>) {
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = files;
    }

    pub fn has_path(&self, path: &str) -> bool {
        let files = self.0.read().unwrap_or_else(PoisonError::into_inner);
        files.values().any(|file| file.path == path)
    }
}

impl Files for NamedFiles {
    /// A typed rule may name a file of the command line's with or without its folder and ending.
    fn find(&self, name: &str, from: Option<&str>) -> Result<Option<RuleFile>, String> {
        let files = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let exact = files.get(&(name.into(), from.map(String::from)));
        if exact.is_some() || from.is_some() {
            return Ok(exact.cloned());
        }
        let mut alike = Vec::new();
        for ((_, user), file) in files.iter() {
            if user.is_none() && goes_by(file, name) {
                alike.push(file);
            }
        }
        Ok(alike.into_iter().min_by_key(|file| &file.path).cloned())
    }
}

fn goes_by(file: &RuleFile, name: &str) -> bool {
    let path = Path::new(&file.path);
    path.ends_with(name) || path.with_extension("").ends_with(name)
}
