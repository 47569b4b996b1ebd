//! The life of a session, and which code takes each message.

use std::sync::mpsc::Sender;
use std::thread;
use std::time::{Duration, Instant};

use gen_lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    TextDocumentContentChangeEvent as Change, TextDocumentIdentifier, TextDocumentPositionParams,
};
use lsp_server::{ErrorCode, Notification, Request, Response};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use sortie::Source;
use sortie_ide::edit::Refusal;

use super::Event;
use super::assist::APPLY_FIX;
use super::client::{Client, send};
use super::diagnostics::{self, Published, Report};
use super::positions::{Encoding, Lines};
use super::workspace::{Root, Workspace};
use sortie_sim::command::Finder;
use sortie_sim::command::console::{CommandResult, Failure, tell};

/// How long typing must pause before the whole folder is checked.
const PAUSE: Duration = Duration::from_millis(150);

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Starting,
    Serving,
    ShutDown,
}

pub(super) struct Server {
    phase: Phase,
    client: Client,
    workspace: Workspace,
    published: Published,
    events: Sender<Event>,
    is_checking: bool,
}

/// The open file that a request is about.
pub(super) struct Asked<'s> {
    pub(super) source: &'s Source,
    pub(super) lines: Lines<'s>,
    pub(super) root: &'s Root,
    pub(super) workspace: &'s Workspace,
    pub(super) client: Client,
}

/// Why a request has no result.
struct Failed(ErrorCode, String);

impl From<serde_json::Error> for Failed {
    fn from(cause: serde_json::Error) -> Self {
        Self(ErrorCode::InvalidParams, cause.to_string())
    }
}

impl From<Refusal> for Failed {
    fn from(Refusal(reason): Refusal) -> Self {
        Self(ErrorCode::RequestFailed, reason)
    }
}

impl Server {
    pub(super) fn new(finder: Finder, events: Sender<Event>) -> Self {
        let (client, published) = Default::default();
        Self {
            phase: Phase::Starting,
            client,
            workspace: Workspace::new(finder),
            published,
            events,
            is_checking: false,
        }
    }

    pub(super) fn answer(&mut self, Request { id, method, params }: Request) -> CommandResult {
        let result = match (self.phase, method.as_str()) {
            (Phase::Starting, "initialize") => {
                (self.phase, self.client) = (Phase::Serving, Client::of(&params));
                Ok(capabilities(self.client))
            }
            (Phase::Starting, _) => {
                Err(Failed(ErrorCode::ServerNotInitialized, "`initialize` comes first".into()))
            }
            (Phase::Serving, "initialize") => {
                Err(Failed(ErrorCode::InvalidRequest, "`initialize` comes once".into()))
            }
            (Phase::Serving, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (Phase::Serving, "workspace/executeCommand") => match &params["arguments"][0] {
                edit if params["command"] == APPLY_FIX && edit.is_object() => {
                    send(Request::new(
                        format!("fix {id}").into(),
                        "workspace/applyEdit".into(),
                        json!({ "edit": edit }),
                    ))?;
                    Ok(Value::Null)
                }
                _ => Err(Failed(
                    ErrorCode::InvalidParams,
                    format!("the only command is `{APPLY_FIX}`, with an edit"),
                )),
            },
            (Phase::Serving, _) => {
                match method.as_str() {
                    // These must not miss a file that has just changed on the disk.
                    "textDocument/references" | "textDocument/rename" => self.workspace.read(),
                    "textDocument/codeAction" => self.publish()?,
                    _ => {}
                }
                self.workspace.expects_move |= method == "textDocument/rename";
                self.result(&method, &params)
            }
            (Phase::ShutDown, _) => Err(Failed(ErrorCode::InvalidRequest, "the server has shut down".into())),
        };
        send(match result {
            Ok(result) => Response::new_ok(id, result),
            Err(Failed(code, message)) => Response::new_err(id, code as i32, message),
        })
    }

    fn result(&self, method: &str, params: &Value) -> Result<Value, Failed> {
        let offset = |asked: &Asked| {
            Ok::<_, Failed>(asked.lines.offset(read::<TextDocumentPositionParams>(params)?.position))
        };
        match method.strip_prefix("textDocument/").unwrap_or_default() {
            "completion" => self.about(params, |asked| Ok(asked.completion(offset(asked)?))),
            "hover" => self.about(params, |asked| Ok(asked.hover(offset(asked)?))),
            "codeAction" => self.about(params, |asked| {
                Ok(asked.code_actions(read(&params["range"])?, read(&params["context"]["only"])?))
            }),
            "definition" => self.about(params, |asked| Ok(asked.definitions(offset(asked)?))),
            "references" => self.about(params, |asked| {
                Ok(asked.references(offset(asked)?, read(&params["context"]["includeDeclaration"])?))
            }),
            "prepareRename" => self.about(params, |asked| Ok(asked.prepare_rename(offset(asked)?)?)),
            "rename" => self.about(params, |asked| {
                Ok(asked.rename(offset(asked)?, &read::<String>(&params["newName"])?)?)
            }),
            "documentSymbol" => self.about(params, |asked| Ok(asked.outline())),
            _ => Err(Failed(ErrorCode::MethodNotFound, format!("`{method}` is not served"))),
        }
    }

    /// Null for a file that is not open, or not Sortie's.
    fn about<T: Serialize>(
        &self,
        params: &Value,
        answer: impl FnOnce(&Asked) -> Result<T, Failed>,
    ) -> Result<Value, Failed> {
        let TextDocumentIdentifier { uri } = read(&params["textDocument"])?;
        let Some((source, root)) = self.workspace.get(&uri) else { return Ok(Value::Null) };
        let lines = self.client.encoding.lines(source.text());
        Ok(json!(answer(&Asked { source, lines, root, workspace: &self.workspace, client: self.client })?))
    }

    pub(super) fn heed(&mut self, Notification { method, params }: Notification) {
        let (workspace, encoding) = (&mut self.workspace, self.client.encoding);
        let heeded = match method.as_str() {
            _ if self.phase != Phase::Serving => Ok(()),
            "textDocument/didOpen" => {
                read(&params).map(|DidOpenTextDocumentParams { text_document: file }| {
                    workspace.open(file.uri, file.version, file.text);
                })
            }
            "textDocument/didChange" => read(&params).map(|params: DidChangeTextDocumentParams| {
                let (file, changes) = (params.text_document, params.content_changes.into_iter());
                workspace.change(&file.text_document_identifier.uri, file.version, |old| {
                    changes.fold(old.to_owned(), |text, change| changed(text, change, encoding))
                });
            }),
            "textDocument/didClose" => read(&params)
                .map(|params: DidCloseTextDocumentParams| workspace.close(&params.text_document.uri)),
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {
                workspace.read();
                Ok(())
            }
            _ => Ok(()),
        };
        if let Err(cause) = heeded {
            tell(format_args!("warning: a `{method}` cannot be read, and is passed over: {cause}"));
        }
    }

    pub(super) fn take(&mut self, report: Report) {
        self.is_checking = false;
        if let Some(root) =
            self.workspace.roots.get_mut(&report.root).filter(|root| root.changed == report.changed)
        {
            (root.problems, root.is_checked) = (report.problems, true);
        }
    }

    fn publish(&mut self) -> CommandResult {
        let edited = self.workspace.check_edited();
        self.published.update(&self.workspace, &edited, self.client.encoding)
    }

    /// Does what is due while no message waits, and says how long it is until more will be.
    pub(super) fn catch_up(&mut self) -> CommandResult<Duration> {
        if self.phase != Phase::Serving {
            return Ok(Duration::MAX);
        }
        self.publish()?;
        let now = Instant::now();
        if self.workspace.next_read().is_some_and(|due| due <= now) {
            self.workspace.read();
        }
        let unchecked = self.workspace.roots.iter().filter(|(_, root)| !root.is_checked && !self.is_checking);
        let next_check = match unchecked.min_by_key(|(_, root)| root.changed) {
            Some((path, root)) if root.changed + PAUSE <= now => {
                let (path, root, events) = (path.clone(), root.clone(), self.events.clone());
                self.is_checking = true;
                thread::spawn(move || {
                    let report =
                        Report { root: path, changed: root.changed, problems: diagnostics::of_folder(root) };
                    _ = events.send(Event::Checked(report));
                });
                None
            }
            waiting => waiting.map(|(_, root)| root.changed + PAUSE),
        };
        let next = next_check.into_iter().chain(self.workspace.next_read()).min();
        Ok(next.map_or(Duration::MAX, |next| next.saturating_duration_since(now)))
    }

    /// The protocol asks for status 1 unless `shutdown` came first.
    pub(super) fn exit(self) -> CommandResult {
        match self.phase {
            Phase::ShutDown => Ok(()),
            _ => Err(Failure::Input("the client left without `shutdown`".into())),
        }
    }
}

fn read<T: DeserializeOwned>(params: &Value) -> serde_json::Result<T> {
    T::deserialize(params)
}

fn changed(mut text: String, change: Change, encoding: Encoding) -> String {
    match change {
        Change::TextDocumentContentChangeWholeDocument(whole) => whole.text,
        Change::TextDocumentContentChangePartial(part) => {
            text.replace_range(encoding.lines(&text).span(part.range).range(), &part.text);
            text
        }
    }
}

fn capabilities(client: Client) -> Value {
    // The protocol allows a provider's options only if the client has said that it knows them.
    let options = |are_known: bool, options: Value| if are_known { options } else { json!(true) };
    json!({
        "serverInfo": { "name": "sortie", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": client.encoding.name(),
            // Whole texts, so that one lost change cannot spoil all that follow.
            "textDocumentSync": { "openClose": true, "change": 1, "save": true },
            "completionProvider": { "triggerCharacters": ["(", "[", "{", "\"", "'", "."] },
            "hoverProvider": true,
            "codeActionProvider": options(client.takes_action_literals, json!({ "codeActionKinds": ["quickfix"] })),
            "executeCommandProvider": { "commands": [APPLY_FIX] },
            "definitionProvider": true,
            "referencesProvider": true,
            "renameProvider": options(client.prepares_renames, json!({ "prepareProvider": true })),
            "documentSymbolProvider": true,
        },
    })
}
