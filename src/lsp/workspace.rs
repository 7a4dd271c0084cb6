//! The open documents, and which game each is a part of.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use houserules::Cancel;
use houserules::analysis::Correction;
use houserules::editor::{Analysis, FilePlace, Finding};
use lsp_types::{Location, TextDocumentPositionParams, Uri};

use super::files::{OpenFiles, path_of, real_path, uri_of, uri_of_bundled};
use super::positions::Positions;
use crate::cli::disk::has_rules_extension;

/// An editor may be opened on a whole home folder, so only so many folders are searched for files.
const MOST_FOLDERS: usize = 2000;

pub struct Document {
    pub uri: Uri,
    pub text: Arc<str>,
    pub version: i32,
    pub is_bundled: bool,
    /// The latest analysis, which is out of date if `is_stale`.
    analysis: Option<Arc<Analysis>>,
    is_stale: bool,
    /// Whether the editor has yet to be told what is wrong with the text as it is now.
    pub needs_publishing: bool,
    /// What the validator or a test has found, since the last edit.
    pub later_findings: Vec<Finding>,
    pub corrections: Option<Vec<Correction>>,
    /// Stops the validator, if it is at work on this document.
    pub validation: Cancel,
}

impl Document {
    /// Forgets all that has followed from the text, or from a file that it uses.
    fn expire(&mut self) {
        self.is_stale = true;
        self.needs_publishing = !self.is_bundled;
        self.later_findings.clear();
        self.corrections = None;
        self.validation.cancel();
    }
}

#[derive(Default)]
pub struct Workspace {
    /// By the paths that the library knows them by.
    pub documents: BTreeMap<String, Document>,
    pub folders: Vec<PathBuf>,
    /// The document that is being typed in, whose diagnostics come first.
    pub last_edited: Option<String>,
}

impl Workspace {
    pub fn open(&mut self, uri: Uri, text: &str, version: i32) {
        let (path, is_bundled) = path_of(&uri);
        let document = Document {
            uri,
            text: text.into(),
            version,
            is_bundled,
            analysis: None,
            is_stale: true,
            needs_publishing: !is_bundled,
            later_findings: Vec::new(),
            corrections: None,
            validation: Cancel::default(),
        };
        self.close(&path);
        self.documents.insert(path, document);
    }

    pub fn close(&mut self, path: &str) {
        self.expire_users_of(path);
        self.documents.remove(path);
    }

    /// Notes that a file has changed. A document that could not be linked may have been missing it.
    pub fn expire_users_of(&mut self, path: &str) {
        for (own_path, document) in &mut self.documents {
            let analysis = document.analysis.as_ref();
            if own_path == path || analysis.is_none_or(|it| it.has_read(path) || !it.is_linked()) {
                document.expire();
            }
        }
    }

    /// Has a document analysed afresh.
    pub fn expire(&mut self, path: &str) {
        if let Some(document) = self.documents.get_mut(path) {
            document.expire();
        }
    }

    /// The user's open files. A bundled file is as it came, whatever is done to its copy.
    pub fn files(&self) -> OpenFiles {
        let own = self
            .documents
            .iter()
            .filter(|(_, document)| !document.is_bundled);
        OpenFiles(
            own.map(|(path, document)| (path.clone(), document.text.clone()))
                .collect(),
        )
    }

    /// What the library makes of a document as it is now.
    pub fn analysis(&mut self, path: &str) -> Option<Arc<Analysis>> {
        let document = self.documents.get(path)?;
        if document.is_stale {
            let analysis = self.analyse(path, document.analysis.as_deref());
            let document = self.documents.get_mut(path)?;
            document.analysis = analysis.map(Arc::new);
            document.is_stale = false;
        }
        self.documents.get(path)?.analysis.clone()
    }

    /// A file that is no game by itself is read as a part of one that uses it, if there is one.
    fn analyse(&self, path: &str, earlier: Option<&Analysis>) -> Option<Analysis> {
        let files = Arc::new(self.files());
        let under = |root: &str| Analysis::new(root, path, files.clone());
        let mut analysis = under(path)?;
        if analysis.is_only_a_library() {
            // Searching every file is slow, and so is done only when the document is opened or saved.
            let roots = match earlier {
                Some(earlier) => vec![earlier.root().to_string()],
                None => self.rule_files().into_iter().collect(),
            };
            let mut games = roots.iter().filter_map(|root| under(root));
            analysis = games
                .find(|game| !game.is_only_a_library())
                .unwrap_or(analysis);
        }
        Some(match earlier {
            Some(earlier) => analysis.following(earlier),
            None => analysis,
        })
    }

    /// Has the next analysis of a library look again for a game that uses it.
    pub fn forget_lone_libraries(&mut self) {
        for document in self.documents.values_mut() {
            if document
                .analysis
                .take_if(|analysis| analysis.is_only_a_library())
                .is_some()
            {
                document.expire();
            }
        }
    }

    pub fn analysis_of(&mut self, uri: &Uri) -> Option<Arc<Analysis>> {
        self.analysis(&path_of(uri).0)
    }

    /// The analysis of a document, and the offset of a position in it.
    pub fn at(&mut self, place: &TextDocumentPositionParams) -> Option<(Arc<Analysis>, usize)> {
        let analysis = self.analysis_of(&place.text_document.uri)?;
        let offset = Positions::of(analysis.text()).offset(place.position);
        Some((analysis, offset))
    }

    /// The URI that the editor has for a user's file, or else its own.
    pub fn uri_for(&self, path: &str) -> Option<Uri> {
        match self.documents.get(path) {
            Some(document) => Some(document.uri.clone()),
            None => uri_of(Path::new(path)),
        }
    }

    pub fn location(&self, place: &FilePlace) -> Option<Location> {
        let uri = if place.is_bundled {
            uri_of_bundled(place.path(), place.text())?
        } else {
            self.uri_for(place.path())?
        };
        Some(Location::new(
            uri,
            Positions::of(place.text()).range(place.range()),
        ))
    }

    /// The user's rule files: those that are open, those beside them, and all in the editor's folders.
    pub fn rule_files(&self) -> BTreeSet<String> {
        let mut found: BTreeSet<String> = self.files().0.into_keys().collect();
        let beside = found
            .iter()
            .filter_map(|path| Path::new(path).parent())
            .filter(|folder| folder.is_absolute());
        let mut folders: VecDeque<(PathBuf, bool)> =
            beside.map(|folder| (folder.into(), false)).collect();
        folders.extend(self.folders.iter().map(|folder| (folder.clone(), true)));

        for _ in 0..MOST_FOLDERS {
            let Some((folder, goes_deeper)) = folders.pop_front() else {
                break;
            };
            for entry in folder.read_dir().into_iter().flatten().flatten() {
                let path = entry.path();
                if entry.file_name().to_string_lossy().starts_with('.') {
                    continue;
                }
                if goes_deeper && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.push_back((path, true));
                } else if has_rules_extension(&path) && path.is_file() {
                    found.insert(real_path(&path));
                }
            }
        }
        found
    }
}
