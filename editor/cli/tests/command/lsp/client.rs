//! A text editor that talks to `sortie lsp`. In a text, `|` is the cursor.

use std::collections::BTreeMap;
use std::io::BufReader;
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use gen_lsp_types::Uri;
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::Shell;

pub(super) struct Client {
    pub(super) shell: Shell,
    pub(super) input: ChildStdin,
    /// The last list that came for each file.
    pub(super) problems: BTreeMap<String, Vec<Value>>,
    server: Child,
    output: Receiver<Value>,
    texts: BTreeMap<String, String>,
    count: i32,
}

impl Client {
    pub(super) fn unready(files: &[(&str, &str)]) -> Self {
        let shell = Shell::with(files);
        let mut server =
            shell.command("lsp --stdio").stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (mut reader, (sender, output)) = (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut reader) {
                _ = sender.send(json!(message));
            }
        });
        let (input, (problems, texts)) = (server.stdin.take().unwrap(), Default::default());
        Self { shell, input, problems, server, output, texts, count: 0 }
    }

    pub(super) fn new(files: &[(&str, &str)]) -> Self {
        let mut client = Self::unready(files);
        let edits = json!({"documentChanges": true, "resourceOperations": ["rename"]});
        let completion = json!({"completionItem": {"snippetSupport": true}});
        let document = json!({
            "completion": completion,
            "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
        });
        let capabilities = json!({"workspace": {"workspaceEdit": edits}, "textDocument": document});
        client.request("initialize", json!({"capabilities": capabilities}));
        client
    }

    pub(super) fn uri(&self, file: &str) -> String {
        Uri::from_file_path(self.shell.0.path().join(file)).unwrap().into()
    }

    pub(super) fn file(&self, uri: &Value) -> String {
        let path = Uri::parse(uri.as_str().unwrap()).unwrap().to_file_path().unwrap();
        path.strip_prefix(self.shell.0.path()).unwrap().to_str().unwrap().replace('\\', "/")
    }

    pub(super) fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(&mut self.input).unwrap();
    }

    pub(super) fn receive(&mut self) -> Value {
        let message = self
            .output
            .recv_timeout(Duration::from_secs(60))
            .unwrap_or_else(|cause| panic!("{cause}: {:#?}", self.problems));
        if let Some(list) = message["params"]["diagnostics"].as_array() {
            self.problems.insert(self.file(&message["params"]["uri"]), list.clone());
        }
        message
    }

    /// The whole response.
    pub(super) fn request(&mut self, method: &str, params: Value) -> Value {
        self.count += 1;
        let id = self.count;
        Message::from(Request::new(id.into(), method.into(), params)).write(&mut self.input).unwrap();
        std::iter::repeat_with(|| self.receive()).find(|message| message["id"] == id).unwrap()
    }

    /// Opens a file with this text, or changes it to that.
    pub(super) fn write(&mut self, file: &str, text: &str) {
        self.count += 1;
        let document =
            json!({"uri": self.uri(file), "version": self.count, "languageId": "ron", "text": text});
        let method =
            if self.texts.insert(file.into(), text.into()).is_some() { "didChange" } else { "didOpen" };
        self.notify(
            &format!("textDocument/{method}"),
            json!({"textDocument": document, "contentChanges": [{"text": text}]}),
        );
    }

    pub(super) fn close(&mut self, file: &str) {
        self.texts.remove(file);
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(file)}}));
    }

    pub(super) fn text(&self, file: &str) -> String {
        self.texts.get(file).cloned().unwrap_or_else(|| self.shell.read(file).replace('\u{feff}', ""))
    }

    /// Types `text`, and asks at its cursor. Any new name is `new`.
    pub(super) fn ask_whole(&mut self, method: &str, file: &str, text: &str, new: &str) -> Value {
        let (before, after) = text.split_once('|').unwrap();
        self.write(file, &format!("{before}{after}"));
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({"line": before.matches('\n').count(), "character": character});
        let params = json!({
            "textDocument": {"uri": self.uri(file)}, "position": position, "newName": new,
            "range": {"start": position, "end": position}, "context": {"diagnostics": [], "includeDeclaration": true},
        });
        self.request(&format!("textDocument/{method}"), params)
    }

    pub(super) fn ask(&mut self, method: &str, file: &str, text: &str) -> Value {
        let response = self.ask_whole(method, file, text, "renamed");
        assert!(response["error"].is_null(), "{response}");
        response["result"].clone()
    }

    /// Waits until the file has just these problems, each given by a part of its message.
    pub(super) fn wait_for(&mut self, file: &str, parts: &[&str]) {
        let fits = |list: &Vec<Value>| {
            list.len() == parts.len()
                && list
                    .iter()
                    .zip(parts)
                    .all(|(found, part)| found["message"].as_str().unwrap().contains(part))
        };
        while !self.problems.get(file).is_some_and(fits) {
            self.receive();
        }
    }

    pub(super) fn at(&self, file: &str, range: &Value) -> String {
        let text = self.text(file);
        text[offset(&text, &range["start"])..offset(&text, &range["end"])].to_owned()
    }

    /// The texts that an edit leaves, by file.
    pub(super) fn applied(&self, edit: &Value) -> BTreeMap<String, String> {
        let mut texts = BTreeMap::new();
        for change in edit["documentChanges"].as_array().unwrap() {
            if change["kind"] == "rename" {
                let old = self.file(&change["oldUri"]);
                let text = texts.remove(&old).unwrap_or_else(|| self.text(&old));
                texts.insert(self.file(&change["newUri"]), text);
                continue;
            }
            let file = self.file(&change["textDocument"]["uri"]);
            let mut text = self.text(&file);
            for edit in change["edits"].as_array().unwrap().iter().rev() {
                let range = offset(&text, &edit["range"]["start"])..offset(&text, &edit["range"]["end"]);
                text.replace_range(range, edit["newText"].as_str().unwrap());
            }
            texts.insert(file, text);
        }
        texts
    }

    pub(super) fn exit(&mut self) -> i32 {
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code().unwrap()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

fn offset(text: &str, position: &Value) -> usize {
    let [line, character] = ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    start
        + String::from_utf16(&text[start..].encode_utf16().take(character).collect::<Vec<_>>()).unwrap().len()
}
