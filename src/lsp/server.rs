//! The server's loop, and the notifications that change the documents.

use crossbeam_channel::{Receiver, Sender, select, unbounded};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument,
    DidSaveTextDocument, Exit, Notification as NotificationKind,
};
use lsp_types::request::{
    CodeActionRequest, CodeLensRequest, Completion, DocumentHighlightRequest,
    DocumentSymbolRequest, ExecuteCommand, Formatting, GotoDefinition, HoverRequest,
    PrepareRenameRequest, References, RegisterCapability, Rename, Request as RequestKind, Shutdown,
    SignatureHelpRequest, WorkspaceSymbolRequest,
};
use lsp_types::{DidChangeTextDocumentParams, InitializeParams};
use serde_json::json;

use super::diagnostics::Verdict;
use super::files::{on_disk, path_of};
use super::positions::Positions;
use super::workspace::Workspace;

/// The answer to a request, or why it is refused, in words for the user.
pub type Answer<T> = Result<T, String>;

pub struct Server {
    connection: Connection,
    pub workspace: Workspace,
    /// Where the validator's threads send what they find.
    pub verdicts: Sender<Verdict>,
    arriving_verdicts: Receiver<Verdict>,
    is_shut_down: bool,
}

impl Server {
    pub fn new(connection: Connection, editor: &InitializeParams) -> Server {
        let mut workspace = Workspace::default();
        let folders = editor
            .workspace_folders
            .iter()
            .flatten()
            .map(|folder| &folder.uri);
        #[expect(deprecated, reason = "some editors name their folder in no other way")]
        let folders = folders.chain(&editor.root_uri);
        workspace.folders.extend(folders.filter_map(on_disk));
        workspace.folders.dedup();

        let (verdicts, arriving_verdicts) = unbounded();
        let server = Server {
            connection,
            workspace,
            verdicts,
            arriving_verdicts,
            is_shut_down: false,
        };
        let watching = editor.capabilities.workspace.as_ref();
        let watching = watching.and_then(|it| it.did_change_watched_files);
        if watching.is_some_and(|it| it.dynamic_registration == Some(true)) {
            server.ask_to_hear_of_changes_on_disk();
        }
        server
    }

    fn ask_to_hear_of_changes_on_disk(&self) {
        let method = DidChangeWatchedFiles::METHOD;
        let options = json!({"watchers": [{"globPattern": "**/*.rules"}]});
        let registration = json!({"id": method, "method": method, "registerOptions": options});
        let parameters = json!({"registrations": [registration]});
        self.send(Request::new(
            0.into(),
            RegisterCapability::METHOD.into(),
            parameters,
        ));
    }

    /// Serves until the editor exits or goes away, and says whether it first asked for a shutdown.
    pub fn run(mut self) -> bool {
        while let Some(message) = self.next_message() {
            match message {
                Message::Request(request) => {
                    let response = self.respond_to(request);
                    self.send(response);
                }
                Message::Notification(notification) if notification.method == Exit::METHOD => break,
                Message::Notification(notification) => drop(self.take_note_of(notification)),
                Message::Response(_) => {}
            }
        }
        self.is_shut_down
    }

    /// Diagnostics are worked out only while no message waits, so that fast typing is never behind.
    fn next_message(&mut self) -> Option<Message> {
        loop {
            if let Ok(message) = self.connection.receiver.try_recv() {
                return Some(message);
            }
            if self.publish_one() {
                continue;
            }
            select! {
                recv(self.connection.receiver) -> message => return message.ok(),
                recv(self.arriving_verdicts) -> verdict => self.take_verdict(verdict.ok()?),
            }
        }
    }

    /// If the editor has gone, the loop is about to hear of that.
    fn send(&self, message: impl Into<Message>) {
        self.connection.sender.send(message.into()).ok();
    }

    pub fn notify<N: NotificationKind>(&self, parameters: N::Params) {
        self.send(Notification::new(N::METHOD.into(), parameters));
    }

    fn respond_to(&mut self, request: Request) -> Response {
        if self.is_shut_down {
            return refusal(
                request,
                ErrorCode::InvalidRequest,
                "the server has been shut down".into(),
            );
        }
        match request.method.as_str() {
            Shutdown::METHOD => {
                self.is_shut_down = true;
                Response::new_ok(request.id, ())
            }
            Completion::METHOD => {
                self.answer::<Completion>(request, |server, it| Ok(server.completion(&it)))
            }
            SignatureHelpRequest::METHOD => self
                .answer::<SignatureHelpRequest>(request, |server, it| {
                    Ok(server.signature_help(&it))
                }),
            Formatting::METHOD => {
                self.answer::<Formatting>(request, |server, it| Ok(server.formatting(&it)))
            }
            HoverRequest::METHOD => {
                self.answer::<HoverRequest>(request, |server, it| Ok(server.hover(&it)))
            }
            GotoDefinition::METHOD => {
                self.answer::<GotoDefinition>(request, |server, it| Ok(server.definition(&it)))
            }
            DocumentSymbolRequest::METHOD => self
                .answer::<DocumentSymbolRequest>(request, |server, it| {
                    Ok(server.document_symbols(&it))
                }),
            WorkspaceSymbolRequest::METHOD => self
                .answer::<WorkspaceSymbolRequest>(request, |server, it| {
                    Ok(Some(server.workspace_symbols(&it)))
                }),
            References::METHOD => {
                self.answer::<References>(request, |server, it| Ok(server.references(&it)))
            }
            DocumentHighlightRequest::METHOD => self
                .answer::<DocumentHighlightRequest>(request, |server, it| {
                    Ok(server.highlights(&it))
                }),
            PrepareRenameRequest::METHOD => self
                .answer::<PrepareRenameRequest>(request, |server, it| server.prepare_rename(&it)),
            Rename::METHOD => self.answer::<Rename>(request, |server, it| server.rename(&it)),
            CodeActionRequest::METHOD => {
                self.answer::<CodeActionRequest>(request, |server, it| Ok(server.code_actions(&it)))
            }
            CodeLensRequest::METHOD => {
                self.answer::<CodeLensRequest>(request, |server, it| Ok(server.code_lenses(&it)))
            }
            ExecuteCommand::METHOD => {
                self.answer::<ExecuteCommand>(request, |server, it| server.execute(it))
            }
            unknown => {
                let message = format!("there is no method `{unknown}`");
                refusal(request, ErrorCode::MethodNotFound, message)
            }
        }
    }

    fn answer<R: RequestKind>(
        &mut self,
        mut request: Request,
        handle: fn(&mut Server, R::Params) -> Answer<R::Result>,
    ) -> Response {
        match serde_json::from_value(request.params.take())
            .map(|parameters| handle(self, parameters))
        {
            Ok(Ok(result)) => Response::new_ok(request.id, result),
            Ok(Err(why)) => refusal(request, ErrorCode::RequestFailed, why),
            Err(mistake) => refusal(request, ErrorCode::InvalidParams, mistake.to_string()),
        }
    }

    /// The protocol has no way to say that a notification could not be read.
    fn take_note_of(&mut self, notification: Notification) -> Option<()> {
        match notification.method.as_str() {
            DidOpenTextDocument::METHOD => {
                let opened = parameters_of::<DidOpenTextDocument>(notification)?.text_document;
                self.workspace
                    .open(opened.uri, &opened.text, opened.version);
                self.workspace.forget_lone_libraries();
            }
            DidChangeTextDocument::METHOD => {
                self.change(parameters_of::<DidChangeTextDocument>(notification)?)
            }
            DidSaveTextDocument::METHOD => {
                let saved = parameters_of::<DidSaveTextDocument>(notification)?.text_document;
                self.workspace.forget_lone_libraries();
                self.start_validating(&path_of(&saved.uri).0);
            }
            DidCloseTextDocument::METHOD => {
                let closed = parameters_of::<DidCloseTextDocument>(notification)?.text_document;
                self.workspace.close(&path_of(&closed.uri).0);
                self.clear_diagnostics(closed.uri);
            }
            DidChangeWatchedFiles::METHOD => {
                for event in parameters_of::<DidChangeWatchedFiles>(notification)?.changes {
                    let (path, _) = path_of(&event.uri);
                    // An open document's text is the editor's, whatever is on the disk.
                    if !self.workspace.documents.contains_key(&path) {
                        self.workspace.expire_users_of(&path);
                    }
                }
            }
            _ => {}
        }
        Some(())
    }

    fn change(&mut self, changes: DidChangeTextDocumentParams) {
        let (path, _) = path_of(&changes.text_document.uri);
        let Some(document) = self.workspace.documents.get_mut(&path) else {
            return;
        };
        let mut text = document.text.to_string();
        for change in changes.content_changes {
            let replaced = change
                .range
                .map_or(0..text.len(), |range| Positions::of(&text).offsets(range));
            text.replace_range(replaced, &change.text);
        }
        document.text = text.into();
        document.version = changes.text_document.version;
        self.workspace.expire_users_of(&path);
        self.workspace.last_edited = Some(path);
    }
}

fn parameters_of<N: NotificationKind>(notification: Notification) -> Option<N::Params> {
    serde_json::from_value(notification.params).ok()
}

fn refusal(request: Request, code: ErrorCode, message: String) -> Response {
    Response::new_err(request.id, code as i32, message)
}
