use std::fs;
use std::path::Path;

use tempfile::TempDir;

use super::{TreeFolder, is_foreign, needed_by};
use crate::{Source, Sources};

const IDLE: &str = "Tree(root: Idle)";
const MANIFEST: &str = "// The game's leaves.\nManifest(version: 1, nodes: [])";

fn disk(files: &[(&str, &str)]) -> TempDir {
    let disk = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = disk.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    disk
}

/// Groups `paths` by tree folder, and describes each folder as `folder: name name`.
fn grouped(disk: &TempDir, paths: &[&str], given: Option<&str>) -> Vec<String> {
    let top = disk.path().canonicalize().unwrap();
    let paths: Vec<_> = paths.iter().map(|path| top.join(path)).collect();
    let describe = |folder: TreeFolder| {
        let names: Vec<&str> = folder.asked().map(|(name, _)| name).collect();
        let path = folder.path().strip_prefix(&top).unwrap().display().to_string();
        format!("{}: {}", path.replace('\\', "/"), names.join(" "))
    };
    let given = given.map(|given| top.join(given));
    TreeFolder::of_all(&paths, given.as_deref()).unwrap().into_iter().map(describe).collect()
}

fn names(sources: &Sources) -> Vec<&str> {
    sources.iter().map(Source::name).collect()
}

#[test]
fn tree_folder_is_given_or_nearest_marked_or_the_files_parent() {
    let disk = disk(&[
        ("trees/boss/a.ron", IDLE),
        ("trees/mod/nodes.ron", MANIFEST),
        ("trees/mod/deep/b.ron", IDLE),
        ("loose/deep/c.ron", IDLE),
    ]);
    let cases = [
        ("trees/boss/a.ron", None, "trees: boss/a"),
        ("trees/boss", None, "trees: boss/a"),
        ("trees/mod/../boss/./a.ron", None, "trees: boss/a"),
        ("trees/mod/deep/b.ron", None, "trees/mod: deep/b"),
        ("trees/../loose/deep/c.ron", None, "loose/deep: c"),
        ("loose", None, "loose: deep/c"),
        ("loose/deep/c.ron", Some("loose"), "loose: deep/c"),
        ("loose/deep/c.ron", Some("trees"), "trees: c"),
        ("trees", Some("trees"), "trees: boss/a mod/deep/b mod/nodes"),
    ];
    for (path, given, expected) in cases {
        assert_eq!(grouped(&disk, &[path], given), [expected], "{path}");
    }
    assert_eq!(grouped(&disk, &[""], None), [": loose/deep/c", "trees: boss/a", "trees/mod: deep/b nodes"]);
}

#[test]
fn search_stops_at_the_root_of_the_project() {
    for marker in [".git/HEAD", ".git", "Cargo.toml", "project.godot"] {
        let markers = ["trees/game", "project/trees", "crate/trees"].map(|root| format!("{root}/{marker}"));
        let trees = [
            "trees/game/ai/a.ron",
            "trees/game/assets/trees/boss/b.ron",
            "project/trees/ai/c.ron",
            "crate/trees/d.ron",
            "crate/trees/boss/e.ron",
        ];
        let files = markers.iter().map(|marker| (marker.as_str(), "")).chain(trees.map(|tree| (tree, IDLE)));
        let disk = disk(&files.collect::<Vec<_>>());
        let expected = [
            "trees/game/ai: a",
            "trees/game/assets/trees: boss/b",
            "project/trees/ai: c",
            "crate/trees: boss/e d",
        ];
        assert_eq!(grouped(&disk, &trees, None), expected, "{marker}");
        assert_eq!(grouped(&disk, &["trees/game/ai"], None), ["trees/game/ai: a"]);
        assert!(TreeFolder::enclosing(&disk.path().join("trees/game")).is_none());
    }
}

#[cfg(unix)]
#[test]
fn links_into_and_out_of_a_tree_folder_both_lead_to_it() {
    let disk = disk(&[("trees/boss/a.ron", IDLE), ("common/b.ron", IDLE)]);
    for (link, target) in
        [("in", "trees/boss"), ("short.ron", "trees/boss/a.ron"), ("trees/out", "../common")]
    {
        std::os::unix::fs::symlink(target, disk.path().join(link)).unwrap();
    }
    for path in ["in", "in/a.ron", "short.ron", "in/../boss/a.ron"] {
        assert_eq!(grouped(&disk, &[path], None), ["trees: boss/a"], "{path}");
    }
    assert_eq!(grouped(&disk, &["trees/out/b.ron"], None), ["trees: out/b"]);
}

#[test]
fn files_are_grouped_by_folder_unless_their_names_collide() {
    let disk = disk(&[("ai/a.ron", IDLE), ("ai/b.ron", IDLE), ("ai/a.txt", IDLE)]);
    let paths = ["ai/a.ron", "ai/a.txt", "ai/b.ron", "ai"];
    assert_eq!(grouped(&disk, &paths, None), ["ai: a b", "ai: a"]);
}

#[test]
fn only_what_a_game_would_find_is_read_and_no_other_programs_files() {
    let calls =
        r#"Tree(root: ["deep/er/b", "spoilt", "../outside", ".hidden", "deep//er/b", "DEEP/er/b", "/"])"#;
    let disk = disk(&[
        ("ai/a.ron", calls),
        ("ai/deep/er/b.RON", IDLE),
        ("ai/spoilt.ron", "Tre("),
        ("ai/beside.ron", IDLE),
        ("ai/.hidden.ron", IDLE),
        ("ai/level.ron", "Level(tiles: [])"),
        ("ai/far/c.ron", IDLE),
        ("outside.ron", IDLE),
    ]);
    let files = TreeFolder::of(&disk.path().join("ai/a.ron"), None).unwrap().read([]);
    assert_eq!(names(&files.sources), ["a", "beside", "deep/er/b", "spoilt"]);
    assert_eq!(names(&needed_by(&files.sources, ["a"])), ["a", "deep/er/b", "spoilt"]);
}

#[test]
fn foreign_files_are_told_apart_from_damaged_sortie_files() {
    let foreign = [
        "Level(tiles: [",
        "#![enable(implicit_some)]\n// Settings\nWindow(width: 3)",
        "Scene(root: Node(children: []))",
        "TechTree(root: Tech(name: \"fire\"))",
        "Race(name: \"elf\")",
        "(resources: {}, entities: {1: (root: true)})",
        "[1, 2]",
        "{\"hello\": \"hola\"}",
        "Easy",
        "42",
    ];
    let ours = [
        IDLE,
        "",
        "// Only begun",
        "Tr",
        "Tre(root: Idle)",
        "TREE(root: Idle)",
        "Trees(root: Idle)",
        "Senaryo()",
        "Test(battles: [])",
        "GuardTests(battles: [])",
        "Suite(traces: [])",
        "Trace(name: \"alone\")",
        "(vars: {}, root: Idle)",
        "Sequence([Idle])",
        "BehaviorTree(root: Sequence([Idle]))",
        "My guard\nTree(root: Idle)",
        "x Tree(root: Idle)",
        "# My guard\nTree(root: Sequence([Idle]))",
        "<<<<<<< HEAD\nTree(root: Idle)",
    ];
    for (texts, expected) in [(&foreign[..], true), (&ours[..], false)] {
        texts.iter().for_each(|&text| assert_eq!(is_foreign(&Source::new("a", text)), expected, "{text}"));
    }
}

#[test]
fn trees_that_an_expression_chooses_between_are_needed() {
    let call = r#"Tree(root: Subtree(tree: Expr("hard ? 'b' : 'c'")))"#;
    let sources = Sources::new().with("a", call).with("b", IDLE).with("c", IDLE).with("hard", IDLE);
    assert_eq!(names(&needed_by(&sources, ["a"])), ["a", "b", "c"]);
}

#[test]
fn an_outside_file_that_is_not_a_tree_does_not_replace_a_tree() {
    let disk = disk(&[("trees/a.ron", IDLE), ("else/a.ron", "Tests()")]);
    let [file, trees] = ["else/a.ron", "trees"].map(|path| disk.path().join(path));
    let files = TreeFolder::of(&file, Some(&trees)).unwrap().read([]);
    assert_eq!((files.asked[0].text(), files.sources.get("a").unwrap().text()), ("Tests()", IDLE));
}

#[test]
fn missing_folder_and_second_manifest_are_named() {
    let missing = TreeFolder::of(Path::new("a.ron"), Some(Path::new("nowhere"))).unwrap_err();
    assert!(missing.to_string().contains("nowhere"));
    let disk = disk(&[("a.ron", MANIFEST), ("b.ron", MANIFEST)]);
    assert!(TreeFolder::at(disk.path()).manifest().unwrap_err()[0].message.contains("beside a.ron"));
}
