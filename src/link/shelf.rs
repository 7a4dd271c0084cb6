//! Finds rule files, and keeps each one as it was first read.
//!
//! A name is looked for on the shelf, then among the user's files, and then among the bundled ones.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::bundled::{BUNDLED, CORE, EXTENSION, short_name};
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
    /// The path, which must be the same however the file was named, so that it loads once.
    pub path: String,
    /// The contents of the file.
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

/// Finds nothing, so that only the bundled files can be used.
pub struct NoFiles;

impl Files for NoFiles {
    fn find(&self, _: &str, _: Option<&str>) -> Result<Option<RuleFile>, String> {
        Ok(None)
    }
}

/// Every file that a game has read. A saved game carries its shelf, and so outlives edits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Shelf(Vec<Shelved>);

/// A file on the shelf. The names and the shapes of its fields are part of the format of saves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shelved {
    pub path: String,
    pub bundled: bool,
    /// Each name that has led here, with the path of the file that used it.
    used_as: Vec<(String, Option<String>)>,
    /// The text as it was found. A save holds it cleaned, and so is safe to show.
    #[serde(serialize_with = "write_cleaned", deserialize_with = "read_cleaned")]
    pub text: String,
}

fn write_cleaned<S: Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&clean(text))
}

/// An editor may have changed a save's line ends, and the migration of old saves needs clean text.
fn read_cleaned<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let text = String::deserialize(deserializer)?;
    Ok(clean(&text))
}

impl Shelved {
    /// Whether this is one of the bundled files in std/.
    pub(super) fn is_std(&self) -> bool {
        self.bundled && self.path.starts_with("std/")
    }
}

impl Shelf {
    /// The file at an index that `find` has given.
    pub fn get(&self, index: usize) -> &Shelved {
        &self.0[index]
    }

    /// Every file, for the migration of an old save to rewrite.
    pub fn files_mut(&mut self) -> &mut [Shelved] {
        &mut self.0
    }

    /// The index of std/core, for which no file of the user's can stand in.
    pub(super) fn find_core(&mut self) -> Result<usize, Problem> {
        self.find(CORE, None, &NoFiles)
    }

    /// The index of the file that `name` means in the file at the path `from`, or to the user. The
    /// file is read only the first time that it is asked for by that name.
    pub fn find(
        &mut self,
        name: &str,
        from: Option<&str>,
        files: &dyn Files,
    ) -> Result<usize, Problem> {
        let request = (name.to_string(), from.map(String::from));
        if let Some(index) = self
            .0
            .iter()
            .position(|file| file.used_as.contains(&request))
        {
            return Ok(index);
        }

        let index = self.search(name, from, files)?;
        self.0[index].used_as.push(request);
        Ok(index)
    }

    /// Looks for a name that has not been asked for before, and shelves the file that it means.
    fn search(
        &mut self,
        name: &str,
        from: Option<&str>,
        files: &dyn Files,
    ) -> Result<usize, Problem> {
        // A bundled file uses only bundled files, whatever the user has of the same name.
        if from.is_some_and(|path| self.index_of_bundled(path).is_some()) {
            return self.shelve_bundled(name, from);
        }
        let Some(file) = files.find(name, from).map_err(Problem::new)? else {
            return self.shelve_bundled(name, None);
        };
        // A user's chess.rules that says `use chess` means ours.
        let uses_itself = from == Some(file.path.as_str());
        if uses_itself && BUNDLED.resolve(name, None).is_some() {
            return self.shelve_bundled(name, None);
        }
        self.shelve_users_file(file)
    }

    /// Shelves the file that `name` means in the bundled file at the path `from`, or to the user,
    /// unless it is on the shelf under another name.
    fn shelve_bundled(&mut self, name: &str, from: Option<&str>) -> Result<usize, Problem> {
        let full_name = BUNDLED
            .resolve(name, from)
            .ok_or_else(|| no_such_file(name))?;
        let path = format!("{full_name}{EXTENSION}");
        if let Some(index) = self.index_of_bundled(&path) {
            return Ok(index);
        }
        let text = BUNDLED.text(&full_name).ok_or_else(|| no_such_file(name))?;
        Ok(self.push(Shelved {
            path,
            bundled: true,
            used_as: Vec::new(),
            text,
        }))
    }

    /// Shelves a file of the user's, unless it is on the shelf under another name.
    fn shelve_users_file(&mut self, file: RuleFile) -> Result<usize, Problem> {
        let RuleFile { path, text } = file;
        if text.len() > limits::FILE_BYTES {
            let mebibytes = limits::FILE_BYTES >> 20;
            let message = format!("{path} is over the limit of {mebibytes} MiB for a rule file");
            return Err(Problem::new(message));
        }
        if let Some(index) = self.index_of_users_file(&path) {
            return Ok(index);
        }
        Ok(self.push(Shelved {
            path,
            bundled: false,
            used_as: Vec::new(),
            text,
        }))
    }

    fn index_of_bundled(&self, path: &str) -> Option<usize> {
        self.0
            .iter()
            .position(|file| file.bundled && file.path == path)
    }

    fn index_of_users_file(&self, path: &str) -> Option<usize> {
        self.0
            .iter()
            .position(|file| !file.bundled && file.path == path)
    }

    fn push(&mut self, file: Shelved) -> usize {
        self.0.push(file);
        self.0.len() - 1
    }
}

fn no_such_file(name: &str) -> Problem {
    let mut problem = Problem::new(format!("there is no rule file `{name}`"));
    if let Some(suggestion) = suggest_bundled(name) {
        return problem.hint(suggestion);
    }
    problem.is_unknown_file = true;
    problem.hint("give the path of a file, or the name of a bundled one")
}

/// Suggests a bundled file of that name in another folder, or else one that is spelt nearly alike.
fn suggest_bundled(name: &str) -> Option<String> {
    let full_names = BUNDLED.names();
    if let Some(full) = full_names
        .iter()
        .find(|full| short_name(full) == short_name(name))
    {
        return Some(format!("did you mean `{full}`?"));
    }

    let folders = full_names.iter().filter_map(|full| full.split('/').next());
    let known = full_names.iter().copied().chain(folders);
    did_you_mean(name, known)
}
