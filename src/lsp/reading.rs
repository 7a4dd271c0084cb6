//! Answers the requests about what a name is, and what a file declares.

use houserules::editor::{FileSymbol, NameKind, symbols};
use lsp_types::{
    DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, GotoDefinitionParams,
    GotoDefinitionResponse, Hover, HoverContents, HoverParams, Location, MarkupContent, MarkupKind,
    OneOf, SymbolKind, WorkspaceSymbol, WorkspaceSymbolParams, WorkspaceSymbolResponse,
};

use super::files::path_of;
use super::positions::Positions;
use super::server::Server;

pub fn markdown(value: String) -> MarkupContent {
    MarkupContent {
        kind: MarkupKind::Markdown,
        value,
    }
}

impl Server {
    pub fn hover(&mut self, asked: &HoverParams) -> Option<Hover> {
        let (analysis, offset) = self.workspace.at(&asked.text_document_position_params)?;
        let hover = analysis.hover(offset)?;
        Some(Hover {
            contents: HoverContents::Markup(markdown(hover.markdown)),
            range: Some(Positions::of(analysis.text()).range(hover.range)),
        })
    }

    pub fn definition(&mut self, asked: &GotoDefinitionParams) -> Option<GotoDefinitionResponse> {
        let (analysis, offset) = self.workspace.at(&asked.text_document_position_params)?;
        let places = analysis.definitions(offset);
        let locations: Vec<Location> = places
            .iter()
            .filter_map(|place| self.workspace.location(place))
            .collect();
        Some(locations)
            .filter(|found| !found.is_empty())
            .map(GotoDefinitionResponse::Array)
    }

    pub fn document_symbols(
        &mut self,
        asked: &DocumentSymbolParams,
    ) -> Option<DocumentSymbolResponse> {
        let document = self
            .workspace
            .documents
            .get(&path_of(&asked.text_document.uri).0)?;
        let positions = Positions::of(&document.text);
        Some(DocumentSymbolResponse::Nested(nested(
            symbols(&document.text),
            &positions,
        )))
    }

    /// The names in all the user's files that have the query in them, in any letter case.
    pub fn workspace_symbols(&mut self, asked: &WorkspaceSymbolParams) -> WorkspaceSymbolResponse {
        let query = asked.query.to_lowercase();
        let files = self.workspace.files();
        let mut found = Vec::new();
        for path in self.workspace.rule_files() {
            let Ok(Some(text)) = files.text(&path) else {
                continue;
            };
            let Some(uri) = self.workspace.uri_for(&path) else {
                continue;
            };
            let positions = Positions::of(&text);
            let declared = symbols(&text);
            let members = declared.iter().flat_map(|outer| {
                outer
                    .members
                    .iter()
                    .map(move |member| (member, Some(outer)))
            });
            for (symbol, outer) in declared.iter().map(|symbol| (symbol, None)).chain(members) {
                if symbol.kind != NameKind::Hook && symbol.name.to_lowercase().contains(&query) {
                    let location =
                        Location::new(uri.clone(), positions.range(symbol.name_range.clone()));
                    found.push(WorkspaceSymbol {
                        name: symbol.name.clone(),
                        kind: symbol_kind(symbol.kind),
                        container_name: outer.map(|outer| outer.name.clone()),
                        location: OneOf::Left(location),
                        tags: None,
                        data: None,
                    });
                }
            }
        }
        WorkspaceSymbolResponse::Nested(found)
    }
}

#[expect(
    deprecated,
    reason = "the struct has no default, so its old field must be given too"
)]
fn nested(symbols: Vec<FileSymbol>, positions: &Positions) -> Vec<DocumentSymbol> {
    let converted = symbols.into_iter().map(|symbol| DocumentSymbol {
        name: symbol.name,
        detail: Some(symbol.sentence).filter(|sentence| !sentence.is_empty()),
        kind: symbol_kind(symbol.kind),
        range: positions.range(symbol.range),
        selection_range: positions.range(symbol.name_range),
        children: Some(nested(symbol.members, positions)),
        tags: None,
        deprecated: None,
    });
    converted.collect()
}

fn symbol_kind(kind: NameKind) -> SymbolKind {
    match kind {
        NameKind::Function => SymbolKind::FUNCTION,
        NameKind::Procedure | NameKind::Action | NameKind::Test => SymbolKind::METHOD,
        NameKind::Variable | NameKind::Local => SymbolKind::VARIABLE,
        NameKind::Constant => SymbolKind::CONSTANT,
        NameKind::Piece => SymbolKind::CLASS,
        NameKind::Type => SymbolKind::ENUM,
        NameKind::EnumValue => SymbolKind::ENUM_MEMBER,
        NameKind::Rule => SymbolKind::MODULE,
        NameKind::Hook => SymbolKind::EVENT,
        NameKind::File => SymbolKind::FILE,
        NameKind::Keyword => SymbolKind::KEY,
    }
}
