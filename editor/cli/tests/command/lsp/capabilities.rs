//! The server sends only what the client asks for, in the forms that it takes.

use lsp_server::{Message, Request};
use serde_json::{Value, json};

use super::client::Client;
use super::{GUARD, MANIFEST};

fn client_with(capabilities: Value) -> (Client, Value) {
    let mut client = Client::unready(&[MANIFEST]);
    let response = client.request("initialize", json!({"capabilities": capabilities}));
    (client, response["result"]["capabilities"].clone())
}

#[test]
fn code_actions_are_of_the_kinds_asked_for() {
    let mut client = Client::new(&[MANIFEST]);
    client.write(GUARD.0, "Tree(root: Hael)");
    let start = json!({"line": 0, "character": 0});
    for (only, count) in
        [(json!(["source.organizeImports"]), 0), (json!(["refactor", "quickfix"]), 1), (json!(null), 1)]
    {
        let params = json!({
            "textDocument": {"uri": client.uri(GUARD.0)}, "range": {"start": start, "end": start},
            "context": {"diagnostics": [], "only": only},
        });
        assert_eq!(
            client.request("textDocument/codeAction", params)["result"].as_array().unwrap().len(),
            count,
            "{only}"
        );
    }
}

#[test]
fn only_a_sure_fix_is_preferred() {
    let mut client = Client::new(&[MANIFEST]);
    for (text, is_preferred) in
        [("|Tree(root: Hael)", true), (r#"|Tree(root: Strike(target: Var("foe")))"#, false)]
    {
        assert_eq!(client.ask("codeAction", GUARD.0, text)[0]["isPreferred"], is_preferred, "{text}");
    }
}

#[test]
fn a_client_without_action_literals_gets_commands() {
    let (mut client, served) =
        client_with(json!({"workspace": {"applyEdit": true, "workspaceEdit": {"documentChanges": true}}}));
    assert_eq!((&served["codeActionProvider"], &served["renameProvider"]), (&json!(true), &json!(true)));
    let command = client.ask("codeAction", GUARD.0, "|Tree(root: Hael)")[0].clone();
    assert_eq!(command["command"], served["executeCommandProvider"]["commands"][0]);
    Message::from(Request::new(0.into(), "workspace/executeCommand".into(), command))
        .write(&mut client.input)
        .unwrap();
    let asked = std::iter::repeat_with(|| client.receive())
        .find(|message| message["method"] == "workspace/applyEdit");
    assert_eq!(client.applied(&asked.unwrap()["params"]["edit"])[GUARD.0], "Tree(root: Heal)");

    assert_eq!(client_with(json!({})).0.ask("codeAction", GUARD.0, "|Tree(root: Hael)"), json!([]));
}

#[test]
fn a_client_without_nested_symbols_gets_a_flat_list() {
    let (mut client, _) = client_with(json!({}));
    let symbols = client.ask("documentSymbol", GUARD.0, "|Tree(root: Invert(Heal))");
    let parts = |symbol: &Value| {
        let place = client.at(&client.file(&symbol["location"]["uri"]), &symbol["location"]["range"]);
        json!([symbol["name"], symbol["containerName"], place])
    };
    let found: Value = symbols.as_array().unwrap().iter().map(parts).collect();
    assert_eq!(found, json!([["Invert", null, "Invert(Heal)"], ["Heal", "Invert", "Heal"]]));
}

#[test]
fn a_sketch_goes_into_its_own_file_which_is_made_if_the_client_can() {
    let (mut client, _) = client_with(json!({
        "workspace": {"workspaceEdit": {"resourceOperations": ["create"]}},
        "textDocument": {"codeAction": {"codeActionLiteralSupport": {}}},
    }));
    let action = client.ask("codeAction", GUARD.0, "|Tree(root: Juggle(balls: 3))")[0].clone();
    let changes = &action["edit"]["documentChanges"];
    assert_eq!((&action["title"], &changes[0]["kind"]), (&json!("Sketch as a task"), &json!("create")));
    let file = client.file(&changes[0]["uri"]);
    assert!(file.ends_with("sketches.ron") && changes[1]["textDocument"]["uri"] == changes[0]["uri"]);
    client.write(&file, changes[1]["edits"][0]["newText"].as_str().unwrap());
    client.wait_for(GUARD.0, &[]);
}
