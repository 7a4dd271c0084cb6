//! Finding rule files, and keeping each one as it was first read.

use serde::{Deserialize, Serialize};

use super::bundled;
use crate::model::{Problem, clean, did_you_mean, limits};

/// Where rule files that are not bundled come from.
pub trait Files: Send + Sync {
    /// Finds the file that `name` means in the file at the path `from`, or to the user.
    ///
    /// With `Ok(None)`, the bundled files are tried next. An error is a message for the user.
    fn find(&self, name: &str, from: Option<&str>) -> Result<Option<RuleFile>, String>;
}

/// A rule file that [`Files`] has found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RuleFile {
    /// The same for a file however it was named, so that it loads once.
    pub path: String,
    /// Its contents.
    pub text: String,
}

impl RuleFile {
    /// A file from its path and its contents.
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> RuleFile {
        RuleFile {
            path: path.into(),
            text: text.into(),
        }
    }
}

/// The bundled files alone.
pub struct NoFiles;

impl Files for NoFiles {
    fn find(&self, _: &str, _: Option<&str>) -> Result<Option<RuleFile>, String> {
        Ok(None)
    }
}

/// Every file that a game has read. A saved game carries it, and so outlives edits.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Shelf(Vec<Shelved>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shelved {
    pub path: String,
    pub bundled: bool,
    /// Each name that has led here, with the path of the file that used it.
    used_as: Vec<(String, Option<String>)>,
    pub text: String,
}

impl Shelf {
    pub fn get(&self, index: usize) -> &Shelved {
        &self.0[index]
    }

    pub fn files_mut(&mut self) -> &mut [Shelved] {
        &mut self.0
    }

    pub fn is_bundled(&self, path: &str) -> bool {
        self.0
            .iter()
            .filter(|file| file.path == path)
            .all(|file| file.bundled)
    }

    pub fn core(&mut self) -> Result<usize, Problem> {
        self.find(bundled::CORE, None, &NoFiles)
    }

    pub fn find(
        &mut self,
        name: &str,
        from: Option<&str>,
        files: &dyn Files,
    ) -> Result<usize, Problem> {
        let asked = (name.to_string(), from.map(String::from));
        if let Some(index) = self.0.iter().position(|file| file.used_as.contains(&asked)) {
            return Ok(index);
        }
        let from_bundled =
            from.filter(|&from| self.0.iter().any(|file| file.bundled && file.path == from));
        let found = match from_bundled {
            Some(_) => None,
            None => files.find(name, from).map_err(Problem::new)?,
        };
        // A user's chess.rules that says `use chess` means ours.
        let is_itself = |file: &RuleFile| {
            Some(file.path.as_str()) == from && bundled::resolve(name, None).is_some()
        };
        let (RuleFile { path, text }, bundled) = match found.filter(|file| !is_itself(file)) {
            Some(file) => (file, false),
            None => (bundled_file(name, from_bundled)?, true),
        };
        if text.len() > limits::FILE_BYTES {
            return Err(Problem::new(format!(
                "{path} is over the limit of {} MiB for a rule file",
                limits::FILE_BYTES >> 20
            )));
        }
        let known = self
            .0
            .iter()
            .position(|file| file.path == path && file.bundled == bundled);
        let index = known.unwrap_or_else(|| {
            self.0.push(Shelved {
                path,
                bundled,
                used_as: Vec::new(),
                text: clean(&text),
            });
            self.0.len() - 1
        });
        self.0[index].used_as.push(asked);
        Ok(index)
    }
}

fn bundled_file(name: &str, from: Option<&str>) -> Result<RuleFile, Problem> {
    let found = bundled::resolve(name, from).and_then(|full| {
        Some(RuleFile {
            text: bundled::bundled_text(&full)?.into(),
            path: format!("{full}.rules"),
        })
    });
    found.ok_or_else(|| {
        let names = bundled::bundled_names();
        let folders = names.iter().filter_map(|name| name.split('/').next());
        let same_ending = names
            .iter()
            .find(|full| bundled::short_name(full) == bundled::short_name(name));
        Problem::new(format!("there is no rule file `{name}`"))
            .hint("give the path of a file, or a name that `houserules games` lists")
            .maybe_hint(did_you_mean(name, names.iter().copied().chain(folders)))
            .maybe_hint(same_ending.map(|full| format!("did you mean `{full}`?")))
    })
}
