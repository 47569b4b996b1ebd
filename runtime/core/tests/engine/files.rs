//! Files as people really save and type them.

use std::fs;

use sortie::{Engine, Problems, Setting, Source, Sources};
use sortie_language::declare::Located;

use crate::support::{Solo, leaves};

const CLEAN: &str = "// Pause\nTree(\n    root: Sequence(name: \"休み\", children: [Wait(seconds: 3), Say(text: \"é\")]),\n)\n";

fn check_bytes(bytes: &[u8]) -> Problems {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("main.ron"), bytes).unwrap();
    sortie::check(&Sources::read(&folder).unwrap(), leaves().manifest())
}

#[test]
fn harmless_differences_read_the_same() {
    let numbers = ["3.", "3.0", "+3", ".3e1", "0.003e3", "30E-1", "0_3", "0x3", "3f32", "3u8"]
        .map(|number| CLEAN.replace('3', number));
    let layouts = [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace("    ", "\t"),
        CLEAN.trim_end().replace("]),", "])"),
        CLEAN.replace(")]", "),]"),
        CLEAN.replace('(', " /* (a /* b */ */ ( // שלום\n") + "// end",
        format!(
            "#![enable(implicit_some)]\n# ! [enable(unwrap_newtypes, unwrap_variant_newtypes,)]\n{CLEAN}"
        ),
        CLEAN.replace("\"é\"", "r#\"é\"#"),
        CLEAN.replace("\"é\"", "\"\\u{e9}\""),
    ];
    for text in numbers.into_iter().chain(layouts) {
        let mut engine = Engine::new(leaves());
        assert_eq!(engine.load(&Sources::new().with("main", &text)).problems.to_string(), "");
        let id = engine.spawn("main").unwrap();
        let mut solo = Solo { engine, id, status: sortie::Status::Running };
        assert_eq!([(); 4].map(|()| solo.tick("")), ["", "", "", "say é"], "{text}");
    }
}

#[test]
fn harmful_differences_get_one_message_that_names_the_cause() {
    let utf16 =
        |order: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(order).collect::<Vec<u8>>();
    let cases: [(Vec<u8>, &str); 19] = [
        (utf16(u16::to_le_bytes, &format!("\u{feff}{CLEAN}")), "UTF-16"),
        (utf16(u16::to_be_bytes, CLEAN), "UTF-16"),
        (b"// caf\xe9\nTree(root: Idle)".into(), "Latin-1"),
        (CLEAN.replace("\"é\"", "“é”").into(), "curly quote"),
        (CLEAN.replace("\"é\"", "\"é”").into(), "curly quote"),
        (CLEAN.replace("\"é\"", "'élan'").into(), "single quotes"),
        (CLEAN.replace('3', "3,5").into(), "decimal comma"),
        (r#"Tree(params: {"a": 0,5}, root: Wait(seconds: Param("a")))"#.into(), "decimal comma"),
        ("Tree(root: Go(to: (0,5, 1, 0)))".into(), "decimal comma"),
        (CLEAN.replace("    root", "<<<<<<< HEAD\n    root").into(), "merge-conflict"),
        (format!("<<<<<<< HEAD\n{CLEAN}=======\n{CLEAN}>>>>>>> main\n").into(), "merge-conflict"),
        (CLEAN.replace("Tree", "tree").into(), "letter case"),
        (CLEAN.replace("Wait", "WAIT").into(), "letter case"),
        (CLEAN.replace(": 3", ":\u{a0}3").into(), "non-breaking space"),
        (CLEAN.replace('3', "−3").into(), "minus sign"),
        (CLEAN.replace('3', "3s").into(), "write only the number"),
        (CLEAN.replace('\n', "\r").into(), "carriage return"),
        (CLEAN.replace("\n)", "").into(), "ends before this `(` is closed"),
        (Vec::new(), "empty"),
    ];
    for (bytes, cause) in cases {
        let found = check_bytes(&bytes);
        assert!(found.len() == 1 && found.to_string().contains(cause), "{cause}:\n{found}");
    }
}

#[test]
fn folder_gives_trees_by_path_and_passes_over_clutter() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("guard/.git")).unwrap();
    for clutter in [
        ".main.ron.swp",
        "main.ron~",
        ".#main.ron",
        "#main.ron#",
        "main.ron.bak",
        "._main.ron",
        "guard/.git/x.ron",
    ] {
        fs::write(folder.path().join(clutter), "\0 junk").unwrap();
    }
    fs::write(folder.path().join("main.ron"), r#"Tree(root: Subtree(tree: "guard/rest.v2"))"#).unwrap();
    fs::write(folder.path().join("guard/rest.v2.ron"), "Tree(root: Idle)").unwrap();
    fs::write(folder.path().join("battle.ron"), "// Not a tree.\nScenario(anything)").unwrap();
    let sources = Sources::read(&folder).unwrap();
    assert_eq!(sources.trees().map(Source::name).collect::<Vec<_>>(), ["guard/rest.v2", "main"]);
    assert_eq!(sortie::check(&sources, leaves().manifest()).to_string(), "");
}

#[derive(Debug, Setting)]
struct Level {
    #[setting(default = 1, min = 1, max = 1)]
    version: u32,
    seed: u64,
    rooms: Vec<Located<String>>,
}

#[test]
fn other_files_are_read_by_the_same_checker() {
    let read = |text: &str| sortie_language::check::read_file::<Level>(&Source::new("level", text));
    let level = read(r#"Level(seed: 18446744073709551615, rooms: ["hall"])"#).unwrap();
    assert_eq!((level.version, level.seed, level.rooms[0].span.start), (1, u64::MAX, 42));
    assert_eq!(read("Level(sede: 1, rooms: [1, 2])").unwrap_err().len(), 3);
    assert!(read("Level(version: 2, doors: [])").unwrap_err()[0].message.contains("newer"));
}
