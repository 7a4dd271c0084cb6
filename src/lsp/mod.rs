//! The language server. It turns an editor's messages into questions for `houserules::editor`.
//!
//! | File | Job |
//! |---|---|
//! | `server` | The loop, and the notifications that change the documents |
//! | `workspace` | The open documents, and which game each is a part of |
//! | `files` | Finds rule files among those and on the disk, and gives each a URI |
//! | `positions` | Converts between offsets and the protocol's UTF-16 positions |
//! | `diagnostics` | Publishes findings, and runs the validator on another thread |
//! | `reading`, `writing` | Answer the requests about names, and those about what is being typed |
//! | `renaming`, `actions` | Find references and rename; offer fixes and run tests |

mod actions;
mod diagnostics;
mod files;
mod positions;
mod reading;
mod renaming;
mod server;
mod workspace;
mod writing;

use std::io;

use lsp_server::Connection;
use lsp_types::{
    CodeActionProviderCapability, CodeLensOptions, CompletionOptions, ExecuteCommandOptions,
    HoverProviderCapability, InitializeParams, InitializeResult, OneOf, RenameOptions,
    ServerCapabilities, ServerInfo, SignatureHelpOptions, TextDocumentSyncKind,
    TextDocumentSyncOptions,
};

use server::Server;

/// Serves an editor until it says to exit, or goes away.
pub fn serve() -> io::Result<()> {
    let (connection, threads) = Connection::stdio();
    let (id, parameters) = connection.initialize_start().map_err(io::Error::other)?;
    // What an editor says of itself is only a help, so what cannot be read is left out.
    let parameters: InitializeParams = serde_json::from_value(parameters).unwrap_or_default();
    let answer = InitializeResult {
        capabilities: capabilities(),
        server_info: Some(ServerInfo {
            name: env!("CARGO_PKG_NAME").into(),
            version: Some(env!("CARGO_PKG_VERSION").into()),
        }),
    };
    let answer = serde_json::to_value(answer)?;
    connection
        .initialize_finish(id, answer)
        .map_err(io::Error::other)?;

    let was_shut_down = Server::new(connection, &parameters).run();
    threads.join()?;
    if was_shut_down {
        Ok(())
    } else {
        Err(io::Error::other("the editor has gone without a `shutdown`"))
    }
}

fn capabilities() -> ServerCapabilities {
    let texts = |texts: &[&str]| texts.iter().map(|&text| text.to_string()).collect();
    let synchronisation = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(true.into()),
        ..Default::default()
    };
    ServerCapabilities {
        text_document_sync: Some(synchronisation.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(texts(&[".", "/"])),
            ..Default::default()
        }),
        signature_help_provider: Some(SignatureHelpOptions {
            trigger_characters: Some(texts(&["(", ","])),
            ..Default::default()
        }),
        hover_provider: Some(HoverProviderCapability::Simple(true)),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_highlight_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(RenameOptions {
            prepare_provider: Some(true),
            work_done_progress_options: Default::default(),
        })),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        code_action_provider: Some(CodeActionProviderCapability::Simple(true)),
        code_lens_provider: Some(CodeLensOptions {
            resolve_provider: None,
        }),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: texts(&[actions::RUN_TEST]),
            ..Default::default()
        }),
        ..Default::default()
    }
}
