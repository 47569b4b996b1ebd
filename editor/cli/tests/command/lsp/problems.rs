//! Problems, and their fixes.

use super::client::Client;
use super::{GUARD, MANIFEST, REST, TESTS};

#[test]
fn an_unsaved_edit_breaks_and_mends_closed_files() {
    let mut client = Client::new(&[MANIFEST, REST, GUARD, TESTS]);
    client.write(REST.0, "Tree(root: Wait(seconds: 2))");
    client.wait_for(GUARD.0, &["pause"]);
    assert_eq!(client.at(GUARD.0, &client.problems[GUARD.0][0]["range"]), "\"pause\"");
    client.write(REST.0, r#"Tree(params: {"pause": 2}, root: Wait(seconds: Param("pause")))"#);
    client.wait_for(GUARD.0, &[]);
    client.write(REST.0, "Tree(root: Wiat)");
    client.wait_for(REST.0, &["did you mean `Wait`"]);
    client.close(REST.0);
    client.wait_for(REST.0, &[]);
}

#[test]
fn fixes_mend_a_name_an_expression_and_a_missing_var() {
    let mut client = Client::new(&[MANIFEST]);
    for (wrong, right) in [
        ("Tree(root: He|el)", "Heal"),
        (r#"Tree(root: If("health < 1 a|nd true"))"#, "&&"),
        (r#"|Tree(root: Strike(target: Var("foe")))"#, r#""foe": NoEntity"#),
    ] {
        let actions = client.ask("codeAction", GUARD.0, wrong);
        assert_eq!(client.problems[GUARD.0].len(), 1);
        let mended = client.applied(&actions[0]["edit"]).remove(GUARD.0).unwrap();
        assert!(mended.contains(right), "{mended}");
        client.write(GUARD.0, &mended);
        client.wait_for(GUARD.0, &[]);
    }
}

#[test]
fn scenarios_and_tests_are_checked() {
    let mut client = Client::new(&[]);
    client.write("trees/duel.ron", "Scenario(secnds: 5)");
    client.wait_for("trees/duel.ron", &["did you mean `seconds`"]);
    client.write("trees/tests.ron", &TESTS.1.replace("\"rest\"", "\"fihgter\""));
    client.wait_for("trees/tests.ron", &["did you mean `fighter`"]);
}

#[test]
fn a_manifest_that_the_game_writes_is_taken_up_and_a_broken_one_is_named() {
    let mut client = Client::new(&[GUARD]);
    client.write(GUARD.0, "Tree(root: Heal)");
    client.wait_for(GUARD.0, &["unknown node `Heal`"]);
    client.shell.write(MANIFEST.0, MANIFEST.1);
    client.wait_for(GUARD.0, &[]);
    client.shell.write(MANIFEST.0, "Manifest(version: 99, nodes: [])");
    client.notify("textDocument/didSave", serde_json::json!({}));
    client.wait_for(GUARD.0, &["only the syntax is checked"]);
    client.wait_for(MANIFEST.0, &["newer"]);
}

#[test]
fn a_wrong_encoding_is_told_while_the_client_hides_it() {
    let mut client = Client::new(&[MANIFEST]);
    std::fs::write(client.shell.0.path().join(GUARD.0), b"Tree(root: Heal) // caf\xe9").unwrap();
    client.write(GUARD.0, "Tree(root: Heal) // café");
    client.wait_for(GUARD.0, &["as it is saved, the file is not UTF-8"]);
    client.shell.write(GUARD.0, "Tree(root: Heal) // café");
    client.wait_for(GUARD.0, &[]);
    client.write(GUARD.0, "Sequence([Heal])");
    client.wait_for(GUARD.0, &["expected `Tree(..)`"]);
}

#[test]
fn other_programs_files_are_left_alone() {
    let mut client = Client::new(&[MANIFEST, ("ai/closed.ron", "Scene(entities: [")]);
    let others = [
        ("window.ron", "Tre(width: 3"),
        ("blank.ron", ""),
        ("ai/font.ron", "(size: 3, ["),
        ("ai/a.txt", "Tree("),
    ];
    for (file, text) in others {
        assert!(client.ask("completion", file, &format!("{text}|")).is_null(), "{file}");
    }
    // The second list can only come from a check of the whole folder.
    client.shell.write("ai/slip.ron", "Tre(root: Heal)");
    client.write(GUARD.0, "Tree(root: Heal)");
    client.wait_for("ai/slip.ron", &["Tree"]);
    assert_eq!(Vec::from_iter(client.problems.keys()), [GUARD.0, "ai/slip.ron"]);
    assert_eq!(client.ask("completion", "ai/new.ron", "|")["items"][0]["label"], "Tree");
}
