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

#[test]
fn control_and_bidi_characters_in_a_source_line_are_escaped_and_the_caret_stays_in_place() {
    for character in ['\u{1b}', '\u{7f}', '\u{9b}', '\u{61c}', '\u{200f}', '\u{2028}', '\u{202e}', '\u{2066}']
    {
        let tree = format!("Tree(root: /* {character} */ Ilde) // {character}");
        let err = Shell::with(&[("t.ron", &tree)]).run("check t.ron").err;
        let column = |part: &str| err.lines().rev().find_map(|line| line.find(part));
        assert!(!err.contains(character) && err.contains(&character.escape_default().to_string()), "{err}");
        assert_eq!(column("^^^^").unwrap(), column("Ilde").unwrap(), "{err}");
    }
}

/// `script` runs the command on a terminal of its own.
#[cfg(target_os = "linux")]
#[test]
fn only_a_terminal_that_has_colours_gets_them() {
    let shell = Shell::with(&[("t.ron", "Tree(root: Ilde)")]);
    for (term, no_color, is_coloured) in [("xterm", "", true), ("dumb", "", false), ("xterm", "1", false)] {
        let mut script = std::process::Command::new("script");
        script.args(["-qc", r#""$SORTIE" check t.ron"#, "/dev/null"]).current_dir(&shell.0).env_clear();
        script.envs([("SORTIE", env!("CARGO_BIN_EXE_sortie")), ("TERM", term), ("NO_COLOR", no_color)]);
        let shown = String::from_utf8(script.output().unwrap().stdout).unwrap();
        assert!(shown.contains("Ilde") && shown.contains('\u{1b}') == is_coloured, "{term}: {shown:?}");
    }
    assert!(!shell.run("check t.ron").err.contains('\u{1b}'));
}
