//! Answers the requests about what is being typed: completion, signatures and formatting.

use std::path::Path;

use houserules::editor::{self, NameKind};
use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionParams, CompletionResponse,
    DocumentFormattingParams, Documentation, ParameterInformation, ParameterLabel, SignatureHelp,
    SignatureHelpParams, SignatureInformation, TextEdit,
};
use similar::{DiffTag, TextDiff};

use super::files::path_of;
use super::positions::Positions;
use super::reading::markdown;
use super::server::Server;
use crate::cli::disk::{self, has_rules_extension};

impl Server {
    pub fn completion(&mut self, asked: &CompletionParams) -> Option<CompletionResponse> {
        let (analysis, offset) = self.workspace.at(&asked.text_document_position)?;
        let completions = analysis.completions(offset);

        let mut items = Vec::new();
        if let Some(folder) = &completions.folder {
            items.extend(neighbours(analysis.path(), folder));
        }
        for completion in completions.items {
            items.push(CompletionItem {
                label: completion.text,
                kind: Some(completion_kind(completion.kind)),
                detail: Some(completion.detail).filter(|detail| !detail.is_empty()),
                documentation: documentation(completion.documentation),
                ..CompletionItem::default()
            });
        }

        let range = Positions::of(analysis.text()).range(completions.range);
        for (rank, item) in items.iter_mut().enumerate() {
            item.sort_text = Some(format!("{rank:05}"));
            item.text_edit = Some(TextEdit::new(range, item.label.clone()).into());
        }
        Some(CompletionResponse::Array(items))
    }

    pub fn signature_help(&mut self, asked: &SignatureHelpParams) -> Option<SignatureHelp> {
        let (analysis, offset) = self.workspace.at(&asked.text_document_position_params)?;
        let signatures: Vec<_> = analysis
            .signatures(offset)
            .into_iter()
            .map(signature_information)
            .collect();
        let active = signatures
            .iter()
            .position(|signature| signature.active_parameter.is_some())
            .unwrap_or(0);
        Some(SignatureHelp {
            active_parameter: signatures.get(active)?.active_parameter,
            active_signature: Some(active as u32),
            signatures,
        })
    }

    /// Only the lines that change are sent, so that the cursor stays where it is. A text that does not
    /// parse is left alone.
    pub fn formatting(&mut self, asked: &DocumentFormattingParams) -> Option<Vec<TextEdit>> {
        let (path, _) = path_of(&asked.text_document.uri);
        let text = &*self.workspace.documents.get(&path)?.text;
        let formatted = editor::formatted(&path, text).ok()?;

        let positions = Positions::of(text);
        let diff = TextDiff::from_lines(text, &formatted);
        let mut edits = Vec::new();
        let mut start = 0;
        for operation in diff.ops() {
            let old_length: usize = diff.old_slices()[operation.old_range()]
                .iter()
                .map(|line| line.len())
                .sum();
            if operation.tag() != DiffTag::Equal {
                let new_lines = diff.new_slices()[operation.new_range()].concat();
                edits.push(TextEdit::new(
                    positions.range(start..start + old_length),
                    new_lines,
                ));
            }
            start += old_length;
        }
        Some(edits)
    }
}

/// The rule files and the folders that a `use` in the file at `from` can name after `typed`.
fn neighbours(from: &str, typed: &str) -> Vec<CompletionItem> {
    let folder = disk::path_of(typed, Some(from));
    let mut items = Vec::new();
    if !Path::new(from).is_absolute() {
        return items;
    }
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let path = entry.path();
        let name = entry.file_name().to_string_lossy().into_owned();
        let (label, kind) = if path.is_dir() {
            (format!("{typed}{name}/"), CompletionItemKind::FOLDER)
        } else {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            (format!("{typed}{stem}"), CompletionItemKind::FILE)
        };
        let is_usable = path.is_dir() || has_rules_extension(&path) && path != Path::new(from);
        if is_usable && !name.starts_with('.') {
            items.push(CompletionItem {
                label,
                kind: Some(kind),
                ..CompletionItem::default()
            });
        }
    }
    items.sort_by(|a, b| a.label.cmp(&b.label));
    items
}

fn documentation(text: String) -> Option<Documentation> {
    if text.is_empty() {
        return None;
    }
    Some(Documentation::MarkupContent(markdown(text)))
}

/// Each parameter is given by its place in the label, since its text may stand there twice.
fn signature_information(signature: editor::SignatureHelp) -> SignatureInformation {
    let label = signature.label;
    let width_before = |offset: usize| label[..offset].encode_utf16().count() as u32;
    let mut parameters = Vec::new();
    let mut searched = label.find('(').unwrap_or(0);
    for parameter in &signature.parameters {
        if let Some(distance) = label[searched..].find(parameter) {
            let start = searched + distance;
            searched = start + parameter.len();
            let label = ParameterLabel::LabelOffsets([width_before(start), width_before(searched)]);
            parameters.push(ParameterInformation {
                label,
                documentation: None,
            });
        }
    }
    SignatureInformation {
        documentation: documentation(signature.documentation),
        parameters: Some(parameters),
        active_parameter: signature.active.map(|index| index as u32),
        label,
    }
}

fn completion_kind(kind: NameKind) -> CompletionItemKind {
    match kind {
        NameKind::Function => CompletionItemKind::FUNCTION,
        NameKind::Procedure | NameKind::Action | NameKind::Test => CompletionItemKind::METHOD,
        NameKind::Variable => CompletionItemKind::FIELD,
        NameKind::Local => CompletionItemKind::VARIABLE,
        NameKind::Constant => CompletionItemKind::CONSTANT,
        NameKind::Piece => CompletionItemKind::CLASS,
        NameKind::Type => CompletionItemKind::ENUM,
        NameKind::EnumValue => CompletionItemKind::ENUM_MEMBER,
        NameKind::Rule => CompletionItemKind::MODULE,
        NameKind::Hook => CompletionItemKind::EVENT,
        NameKind::File => CompletionItemKind::FILE,
        NameKind::Keyword => CompletionItemKind::KEYWORD,
    }
}
