//! Any text, and any order of messages.

use std::cell::RefCell;
use std::io::Write;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use super::client::Client;
use super::{GUARD, MANIFEST, REST, TESTS};

#[test]
fn columns_count_what_the_client_asks_for() {
    for (offered, column) in
        [(json!(null), 21), (json!(["odd", "utf-8"]), 24), (json!(["utf-32", "utf-8"]), 20)]
    {
        let mut client = Client::unready(&[]);
        client.request("initialize", json!({"capabilities": {"general": {"positionEncodings": offered}}}));
        client.write("a.ron", "//\r\n/* \r*/\nTree(/* é😀 */ root: Idel)");
        client.wait_for("a.ron", &["Idel"]);
        let range = client.problems["a.ron"][0]["range"].clone();
        assert_eq!(range["start"], json!({"line": 3, "character": column}));
        let file = json!({"uri": client.uri("a.ron"), "version": 9});
        client.notify(
            "textDocument/didChange",
            json!({"textDocument": file, "contentChanges": [{"range": range, "text": "Idle"}]}),
        );
        client.wait_for("a.ron", &[]);
    }
}

#[test]
fn messages_out_of_turn_get_the_protocols_errors() {
    let mut client = Client::unready(&[]);
    let code =
        |client: &mut Client, method: &str| client.request(method, json!({}))["error"]["code"].as_i64();
    client.write("a.ron", "Tree(");
    assert_eq!(code(&mut client, "shutdown"), Some(-32002));
    assert_eq!(code(&mut client, "initialize"), None);
    assert_eq!(code(&mut client, "initialize"), Some(-32600));
    client.input.write_all(b"Content-Length: 3\r\n\r\n{\xff]").unwrap();
    assert_eq!(code(&mut client, "textDocument/formatting"), Some(-32601));
    assert_eq!(code(&mut client, "textDocument/hover"), Some(-32602));
    assert_eq!(code(&mut client, "shutdown"), None);
    assert_eq!(code(&mut client, "textDocument/hover"), Some(-32600));
    assert_eq!((client.exit(), client.problems.len()), (0, 0));
    assert_eq!(Client::new(&[]).exit(), 1);
}

const METHODS: [&str; 16] = [
    "didOpen",
    "didOpen",
    "didOpen",
    "didChange",
    "didChange",
    "didChange",
    "didClose",
    "didSave",
    "completion",
    "hover",
    "codeAction",
    "definition",
    "references",
    "prepareRename",
    "rename",
    "documentSymbol",
];

#[test]
fn any_messages_about_any_text_are_survived() {
    let village = include_str!("../../../../../examples/village/trees/guard.ron").replace("    ", "");
    let texts = [&village, GUARD.1, REST.1, TESTS.1, "Scenario(seed: 1, ships: [Ship(tree: \"rest\")])", ""]
        .map(str::to_owned);
    let scraps =
        ["", "\"", "'", "(", "]", "é😀", "\r", "\r\n", "/*", "\\", "r#\"", "\u{feff}", "\0", "Var(", "n"];
    let position =
        (prop_oneof![Just(0), 0..60_u32, Just(u32::MAX)], prop_oneof![9 => 0..70_u32, 1 => Just(u32::MAX)])
            .prop_map(|(line, character)| json!({"line": line, "character": character}));
    let files = [GUARD.0, GUARD.0, GUARD.0, REST.0, "ai/new.ron", MANIFEST.0];
    let step = (
        select(&METHODS[..]),
        select(files.to_vec()),
        select(texts.to_vec()),
        select(scraps.to_vec()),
        [position.clone(), position],
    );
    let client = RefCell::new(Client::new(&[MANIFEST, REST, GUARD, TESTS]));
    let config = Config {
        cases: 1500,
        rng_seed: RngSeed::Fixed(18),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..Config::default()
    };
    let survived = TestRunner::new(config).run(&step, |(method, file, text, scrap, [start, end])| {
        let mut client = client.borrow_mut();
        let range = json!({"start": start, "end": if scrap.len() > 1 { &start } else { &end }});
        let params = json!({
            "textDocument": {"uri": client.uri(file), "version": 1, "languageId": "ron", "text": text},
            "contentChanges": [{"range": range, "text": scrap}], "range": range, "position": start, "newName": scrap,
            "context": {"diagnostics": [], "includeDeclaration": false},
        });
        if method.starts_with("did") {
            client.notify(&format!("textDocument/{method}"), params);
        } else {
            let code = client.request(&format!("textDocument/{method}"), params)["error"]["code"].clone();
            prop_assert!(code == Value::Null || (code == -32803 && method.contains("ename")), "{code}");
        }
        Ok(())
    });
    survived.unwrap();
    let mut client = client.into_inner();
    files.iter().for_each(|file| client.close(file));
    client.write(REST.0, "Tree(root: Heal)");
    client.wait_for(GUARD.0, &["pause"]);
}
