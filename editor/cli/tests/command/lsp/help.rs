//! Completion, hover, names and the outline.

use serde_json::Value;

use super::client::Client;
use super::{GUARD, MANIFEST, REST, TESTS};

fn village() -> Client {
    Client::new(&[MANIFEST, REST, GUARD, TESTS])
}

#[test]
fn half_typed_files_are_completed() {
    let mut client = village();
    for (typed, written) in [
        ("Tree(root: Sequence([Walk|", "WalkTo(spot: $0)"),
        ("Tree(root: WalkTo(spe|", "speed: "),
        ("Tree(root: Look(side: Th|", "Thieves"),
        (r#"Tree(root: Subtree(tree: "re|"#, "rest\""),
        (r#"Tree(root: Subtree(tree: "rest", args: {|"#, "\"pause\": "),
        (r#"Tree(vars: {"foe": NoEntity}, root: Strike(target: Var("f|"#, "foe\""),
        (r#"Tree(params: {"nerve": 1}, root: If("health < ne|"#, "nerve"),
        (r#"Tree(root: If("1 < distance_t|"#, "distance_to($0)"),
        (r#"Tree(root: On(event: "al|"#, "alarm\""),
        (r#"Tests(traces: [Trace(tree: "gu|"#, "guard\""),
        (r#"Tests(traces: [Trace(tree: "guard", steps: [At(running: ["|"#, "é😀\""),
        ("Scenario(seco|", "seconds: "),
    ] {
        let found = client.ask("completion", "ai/new.ron", typed);
        assert_eq!(found["items"][0]["textEdit"]["newText"], written, "{typed}");
    }
}

#[test]
fn hover_gives_docs_units_and_defaults() {
    let mut client = village();
    for (text, parts) in [
        (
            "Tree(root: Wal|kTo(spot: (0, 0, 0)))",
            &["WalkTo: task", "Walks to a spot", "in m/s", "default 1.5"][..],
        ),
        ("Tree(root: WalkTo(sp|eed: 2))", &["in m/s", "default 1.5", "How fast."]),
        (r#"Tree(root: If("distance|_to(NoEntity) < 2"))"#, &["fact: number, in m"]),
        (r#"Tree(root: On(event: "no|ise", child: Idle))"#, &["noise: event"]),
        (r#"Tree(root: Subtree(tree: "re|st"))"#, &["rest: tree", "pause", "default 2"]),
        (r#"Tree(root: Subtree(tree: "rest", args: {"pa|use": 1}))"#, &["in s", "declared as 2"]),
        ("Tree(vars: {\n\"n\": 3, // Laps.\n}, root: If(\"|n > 1\"))", &["declared as 3", "Laps."]),
    ] {
        let shown = client.ask("hover", "ai/new.ron", text)["contents"]["value"].to_string();
        assert!(parts.iter().all(|part| shown.contains(part)), "{text}: {shown}");
    }
    assert!(client.ask("hover", "ai/new.ron", "Tree(root: Wait(seconds: 1|2))").is_null());
}

#[test]
fn names_lead_to_their_definitions_and_uses() {
    let mut client = village();
    let mut places = |method: &str, text: &str| {
        let found = client.ask(method, "ai/new.ron", text);
        let place = |place: &Value| {
            let file = client.file(&place["uri"]);
            format!("{} {}", &file[3..], client.at(&file, &place["range"]))
        };
        found.as_array().unwrap().iter().map(place).collect::<Vec<_>>().join("; ")
    };
    let call = r#"Tree(root: Subtree(tree: "rest", args: {"pause": 1}))"#;
    assert_eq!(places("definition", &call.replace("rest", "re|st")), "rest.ron Tree");
    assert_eq!(places("definition", &call.replace("pause", "pa|use")), r#"rest.ron "pause""#);
    assert_eq!(
        places("references", &call.replace("rest", "re|st")),
        r#"guard.ron "rest"; new.ron "rest"; rest.ron Tree; tests.ron "rest""#
    );
    assert_eq!(places("references", "Tree(root: He|al)"), r#"nodes.ron "Heal"; new.ron Heal"#);
    assert_eq!(places("definition", r#"Tree(root: If("hea|lth < 1"))"#), r#"nodes.ron "health""#);
    assert_eq!(
        places("references", r#"Tree(root: On(event: "no|ise", child: Idle))"#),
        r#"nodes.ron "noise"; new.ron "noise""#
    );
}

#[test]
fn a_rename_reaches_closed_files_and_moves_a_tree() {
    let mut client = village();
    let edit = client.ask("rename", GUARD.0, &GUARD.1.replace("pause", "pa|use"));
    let renamed =
        |(file, text): (&str, &str)| (file.into(), text.replace("pause", "renamed").replace('\u{feff}', ""));
    assert_eq!(client.applied(&edit), [GUARD, REST].map(renamed).into());

    let edit = client.ask_whole("rename", GUARD.0, &GUARD.1.replace("rest", "re|st"), "calm/nap");
    let moved = [GUARD, TESTS, ("ai/calm/nap.ron", &client.text(REST.0))];
    let moved = moved.map(|(file, text)| (file.into(), text.replace("\"rest\"", "\"calm/nap\"")));
    assert_eq!(client.applied(&edit["result"]), moved.into());
}

#[test]
fn a_rename_keeps_the_tests_passing() {
    let tests = r#"Tests(traces: [Trace(name: "t", tree: "guard", args: {"wits": 2}, steps: [At(
        set: {"mood": 1}, running: ["Calm/nap", "nap/Wait"], happens: ["nap#1 running"], vars: {"mood": 1, "nap/depth": 2},
    )])])"#;
    let guard = r#"Tree(params: {"wits": 1}, vars: {"mood": 0},
        root: While(name: "Calm", when: "mood < wits", child: Subtree(tree: "nap")))"#;
    let nap = r#"Tree(vars: {"depth": 2}, root: Wait(seconds: Var("depth")))"#;
    for (old, new) in [("wits", "w"), ("mood", "m"), ("depth", "d"), ("nap", "rest/doze")] {
        let mut client = Client::new(&[MANIFEST, (GUARD.0, guard), ("ai/nap.ron", nap), (TESTS.0, tests)]);
        let edit = client.ask_whole("rename", TESTS.0, &tests.replacen(old, &format!("|{old}"), 1), new);
        client.applied(&edit["result"]).iter().for_each(|(file, text)| client.shell.write(file, text));
        assert!(!client.shell.read(TESTS.0).contains(old), "{old}");
        client.shell.ok("test ai");
    }
}

#[test]
fn a_rename_that_would_do_harm_is_refused() {
    let mut client = Client::new(&[MANIFEST, REST, GUARD, ("ai/font.ron", "(size: 3)")]);
    let call = GUARD.1.replace("rest", "re|st");
    for (file, text, new, cause) in [
        (GUARD.0, &*call, "Guard", "guard.ron already"),
        (GUARD.0, &call, "font", "font.ron already"),
        (GUARD.0, &call, "nap.ron", "Leave out"),
        ("ai/new.ron", "|Tree(root: Idle)", "nap", "Save new.ron first"),
        (GUARD.0, &call, "../up", "cannot be a file's name"),
        (GUARD.0, r#"Tree(vars: {"n": 0}, root: If("|n < health"))"#, "health", "would hide"),
        (GUARD.0, r#"Tree(vars: {"n": 0}, root: If("|n < 1"))"#, "a b", "cannot call it"),
        (GUARD.0, r#"Tree(root: If("hea|lth < 1"))"#, "hp", "in its code"),
        ("trees/mine.ron", r#"Tree(root: Subtree(tree: "fig|hter"))"#, "ace", "built in"),
    ] {
        let error = client.ask_whole("rename", file, text, new)["error"].to_string();
        assert!(error.contains(cause), "{new}: {error}");
    }
}

#[test]
fn the_outline_has_names_nodes_and_tests() {
    fn names(symbols: &Value) -> String {
        let name =
            |symbol: &Value| format!("{}({})", symbol["name"].as_str().unwrap(), names(&symbol["children"]));
        symbols.as_array().unwrap().iter().map(name).collect()
    }
    let mut client = village();
    let tree =
        r#"|Tree(vars: {"n": 0, "": 1}, root: Sequence(name: "Round", children: [Heal, Invert(Hide), Wal"#;
    assert_eq!(names(&client.ask("documentSymbol", GUARD.0, tree)), "n()?()Round(Heal()Invert(Hide())Wal())");
    assert_eq!(names(&client.ask("documentSymbol", TESTS.0, &format!("|{}", TESTS.1))), "rests(At())");
}
