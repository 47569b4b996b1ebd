//! Names stay text in all that the command prints.

use crate::Shell;

#[test]
fn control_characters_in_names_are_shown_and_not_obeyed() {
    let name = r"x\u{1b}[2J\u{9b}\r\u{7}\nforged";
    let files = [
        (
            "s.ron",
            format!(
                r#"Scenario(seconds: 0.1, ships: [Ship(team: "{name}", class: "fighter", at: (0, 0, 0))])"#
            ),
        ),
        (
            "t.ron",
            format!(r#"Tree(vars: {{"{name}": 1}}, root: Set(name: "{name}", var: Var("{name}"), to: 2))"#),
        ),
        ("tests.ron", format!(r#"Tests(traces: [Trace(name: "{name}", tree: "t", expect: ["success"])])"#)),
        (
            "game/nodes.ron",
            format!(
                r#"Manifest(version: 1, nodes: [Node(name: "Bake", kind: Task, doc: "{}", settings: [])])"#,
                name.replace(r"\n", "")
            ),
        ),
    ];
    let shell = Shell::with(&[]);
    files.iter().for_each(|(file, text)| shell.write(file, text));
    let lines = [
        "run s.ron",
        "run s.ron --json",
        "run s.ron --runs 2",
        "trace t.ron",
        "test tests.ron",
        "graph t.ron",
        "nodes Bake --trees game",
        "nodes \u{1b}[2J\u{7}",
        "trace \u{1b}[2J\u{7}",
        "run --seconds \u{1b}[2J\u{7}",
    ];
    for line in lines {
        let ran = shell.run(line);
        let all = ran.out + &ran.err;
        let has_order = all.contains(|character: char| character.is_control() && character != '\n');
        assert!(all.contains("[2J") && !has_order && !all.contains("\nforged"), "{line:?}: {all:?}");
    }
    assert!(shell.ok("run s.ron --json").json()[0]["teams"]["x\u{1b}[2J\u{9b}\r\u{7}\nforged"].is_object());
}
