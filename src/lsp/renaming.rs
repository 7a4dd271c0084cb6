//! Finds a name in every game that has it, and renames it there.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use houserules::editor::{Analysis, Reference, Referent, is_name};
use lsp_types::{
    DocumentHighlight, DocumentHighlightParams, Location, PrepareRenameResponse, ReferenceParams,
    RenameParams, TextDocumentPositionParams, TextEdit, WorkspaceEdit,
};

use super::positions::Positions;
use super::server::{Answer, Server};

/// The places that name something, and the games that they were found in.
struct Found {
    /// By file and then by place, each once.
    references: Vec<Reference>,
    games: Vec<Arc<Analysis>>,
}

impl Server {
    /// Searches the game in hand, and each of the user's files that has the word in it.
    fn find(&self, analysis: Arc<Analysis>, referent: &Referent) -> Found {
        let mut games = vec![analysis];
        if !referent.is_private {
            let files = Arc::new(self.workspace.files());
            for path in self.workspace.rule_files() {
                let has_word = files
                    .text(&path)
                    .ok()
                    .flatten()
                    .is_some_and(|text| text.contains(&referent.name));
                if has_word && path != games[0].root() {
                    games.extend(Analysis::new(&path, &path, files.clone()).map(Arc::new));
                }
            }
        }

        let mut references = Vec::new();
        games.retain(|game| {
            let found = game.references(referent);
            references.extend_from_slice(&found);
            // A line that does not parse may hold a use.
            let declared = referent.declaration.as_ref();
            !found.is_empty()
                || !game.is_linked() && declared.is_some_and(|it| game.has_read(it.path()))
        });
        references.sort_by_key(|it| {
            (
                it.place.is_bundled,
                it.place.path().to_string(),
                it.place.range().start,
            )
        });
        references.dedup_by(|a, b| a.place == b.place);
        Found { references, games }
    }

    pub fn references(&mut self, asked: &ReferenceParams) -> Option<Vec<Location>> {
        let (analysis, offset) = self.workspace.at(&asked.text_document_position)?;
        let referent = analysis.referent(offset)?;
        let mut references = self.find(analysis, &referent).references;
        references.retain(|it| asked.context.include_declaration || !it.is_declaration);
        Some(
            references
                .iter()
                .filter_map(|it| self.workspace.location(&it.place))
                .collect(),
        )
    }

    pub fn highlights(
        &mut self,
        asked: &DocumentHighlightParams,
    ) -> Option<Vec<DocumentHighlight>> {
        let (analysis, offset) = self.workspace.at(&asked.text_document_position_params)?;
        let positions = Positions::of(analysis.text());
        let ranges = analysis.namesakes(offset).into_iter();
        Some(
            ranges
                .map(|range| DocumentHighlight {
                    range: positions.range(range),
                    kind: None,
                })
                .collect(),
        )
    }

    fn renamed_at(
        &mut self,
        place: &TextDocumentPositionParams,
    ) -> Answer<(Arc<Analysis>, Referent)> {
        let no_name = || "there is no name here".to_string();
        let (analysis, offset) = self.workspace.at(place).ok_or_else(no_name)?;
        let referent = analysis.referent(offset).ok_or_else(no_name)?;
        match &referent.declaration {
            Some(declared) if !declared.is_bundled => Ok((analysis, referent)),
            _ => Err(format!(
                "`{}` comes with houserules, and cannot be renamed",
                referent.name
            )),
        }
    }

    pub fn prepare_rename(
        &mut self,
        place: &TextDocumentPositionParams,
    ) -> Answer<Option<PrepareRenameResponse>> {
        let (analysis, referent) = self.renamed_at(place)?;
        Ok(Some(PrepareRenameResponse::Range(
            Positions::of(analysis.text()).range(referent.range),
        )))
    }

    /// It is refused if any game would then not compile, or would play otherwise.
    pub fn rename(&mut self, asked: &RenameParams) -> Answer<Option<WorkspaceEdit>> {
        let (analysis, referent) = self.renamed_at(&asked.text_document_position)?;
        let name = asked.new_name.trim();
        if !is_name(name) {
            return Err(format!(
                "`{name}` cannot be a name: use letters, digits and `_`, and no keyword"
            ));
        }
        let Found { references, games } = self.find(analysis, &referent);
        // Only of a game that compiles can it be known that it still means the same.
        if let Some(broken) = games.iter().find(|game| game.has_error()) {
            return Err(format!(
                "mend the errors in {} first",
                file_name(broken.root())
            ));
        }

        let mut by_file: BTreeMap<&str, Vec<&Reference>> = BTreeMap::new();
        for reference in references.iter().filter(|it| !it.place.is_bundled) {
            by_file
                .entry(reference.place.path())
                .or_default()
                .push(reference);
        }
        let mut renamed_files = self.workspace.files();
        #[expect(
            clippy::mutable_key_type,
            reason = "the protocol's own type has URIs for keys"
        )]
        let mut changes = HashMap::new();
        for (path, references) in by_file {
            let (text, edits) = renamed(&references, name);
            renamed_files.0.insert(path.into(), text.into());
            changes.extend(self.workspace.uri_for(path).map(|uri| (uri, edits)));
        }

        let renamed_files = Arc::new(renamed_files);
        for game in games {
            let after = Analysis::new(game.root(), game.path(), renamed_files.clone());
            if !after.is_some_and(|after| game.plays_as(&after)) {
                let old = &referent.name;
                return Err(format!(
                    "calling `{old}` `{name}` would change what {} means: choose another name",
                    file_name(game.root())
                ));
            }
        }
        Ok(Some(WorkspaceEdit::new(changes)))
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The text of a file with another name at some places, which are in order, and the edits that make it.
fn renamed(references: &[&Reference], name: &str) -> (String, Vec<TextEdit>) {
    let old_text = references.first().map_or("", |first| first.place.text());
    let positions = Positions::of(old_text);
    let mut text = old_text.to_string();
    let mut edits = Vec::new();
    for reference in references.iter().rev() {
        let written = match &reference.implied_type {
            Some(type_name) => format!("{name}: {type_name}"),
            None => name.into(),
        };
        text.replace_range(reference.place.range(), &written);
        edits.push(TextEdit::new(
            positions.range(reference.place.range()),
            written,
        ));
    }
    edits.reverse();
    (text, edits)
}
