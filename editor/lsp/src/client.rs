//! The text editor at the other end.

use std::io;
use std::path::Path;

use lsp_server::Message;
use serde_json::Value;

use super::positions::Encoding;
use sortie_sim::command::console::{CommandResult, Failure};

/// What it says that it can do.
#[derive(Clone, Copy, Default)]
pub(super) struct Client {
    pub(super) encoding: Encoding,
    pub(super) takes_snippets: bool,
    pub(super) takes_versioned_edits: bool,
    pub(super) renames_files: bool,
    pub(super) creates_files: bool,
    pub(super) prepares_renames: bool,
    /// Otherwise a code action is a command, whose edit the server must ask the client to apply.
    pub(super) takes_action_literals: bool,
    pub(super) applies_edits: bool,
    pub(super) takes_nested_symbols: bool,
    /// If false, the client knows only the symbol kinds of the protocol's first version.
    pub(super) takes_any_symbol_kind: bool,
    /// If false, the client knows only the completion item kinds of the protocol's first version.
    pub(super) takes_any_completion_kind: bool,
}

impl Client {
    /// Reads the params of `initialize`. Only what is used is looked at, so an odd entry elsewhere does no harm.
    pub(super) fn of(params: &Value) -> Self {
        let entry = |path: &str| params["capabilities"].pointer(path);
        let flag = |path: &str| entry(path) == Some(&Value::Bool(true));
        let has = |path: &str| entry(path).is_some_and(|value| !value.is_null());
        let words =
            |path: &str| entry(path).and_then(Value::as_array).into_iter().flatten().flat_map(Value::as_str);
        let renames_files = words("/workspace/workspaceEdit/resourceOperations").any(|word| word == "rename");
        let creates_files = words("/workspace/workspaceEdit/resourceOperations").any(|word| word == "create");
        Self {
            encoding: words("/general/positionEncodings").find_map(Encoding::named).unwrap_or_default(),
            takes_snippets: flag("/textDocument/completion/completionItem/snippetSupport"),
            // A file's rename can only be sent among such edits, and Neovim says no more than that it takes one.
            takes_versioned_edits: renames_files
                || creates_files
                || flag("/workspace/workspaceEdit/documentChanges"),
            renames_files,
            creates_files,
            prepares_renames: flag("/textDocument/rename/prepareSupport"),
            takes_action_literals: has("/textDocument/codeAction/codeActionLiteralSupport"),
            applies_edits: flag("/workspace/applyEdit"),
            takes_nested_symbols: flag("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            takes_any_symbol_kind: has("/textDocument/documentSymbol/symbolKind/valueSet"),
            takes_any_completion_kind: has("/textDocument/completion/completionItemKind/valueSet"),
        }
    }
}

pub(super) fn send(message: impl Into<Message>) -> CommandResult {
    message.into().write(&mut io::stdout().lock()).map_err(Failure::writing(Path::new("to standard output")))
}
