//! Mods over a game's own trees.

use std::fs;

use sortie::{Engine, Error, Report, Snapshot, Sources, TreeCall};

use crate::support::{Game, Solo, engine, leaves, sources};

fn job(id: &str) -> String {
    format!(r#"Tree(root: Job(id: "{id}"))"#)
}

fn add(engine: &mut Engine<Game>, name: &str, files: &[(&str, &str)]) -> Report {
    engine.add_mod(name, &sources(files)).unwrap()
}

/// Returns each error of a mod that must be refused, as `FILE:LINE MESSAGE`, and checks that nothing has changed.
#[track_caller]
fn refusal(engine: &mut Engine<Game>, files: &Sources) -> Vec<String> {
    let state = |engine: &Engine<Game>| {
        (engine.trees().clone(), engine.problems().clone(), engine.mods().count(), engine.snapshot())
    };
    let before = state(engine);
    let Err(Error::BrokenMod { problems, .. }) = engine.add_mod("bad", files) else { panic!("not refused") };
    assert_eq!(state(engine), before);
    problems
        .iter()
        .map(|error| format!("{}:{} {}", error.source.name(), error.line(), error.message))
        .collect()
}

#[test]
fn running_task_keeps_its_place_as_mods_come_off_in_any_order() {
    for order in ["abc", "acb", "bac", "bca", "cab", "cba"] {
        let mut solo = Solo::new(&job("base"));
        assert_eq!(solo.tick(""), "start base, base 1");
        for name in ["a", "b", "c"] {
            assert_eq!(add(&mut solo.engine, name, &[("main", &job(name)), (name, "Idle")]).went_on, 1);
        }
        assert_eq!(solo.tick(""), "c 2");
        for (name, ticks) in order.chars().map(String::from).zip(3..) {
            assert_eq!(solo.engine.remove_mod(&name).unwrap().removed, [name]);
            let top = solo.engine.mods().last().unwrap_or("base").to_owned();
            assert_eq!(solo.tick(""), format!("{top} {ticks}"), "{order}");
        }
        assert_eq!(*solo.engine.trees(), sources(&[("main", &job("base"))]));
    }
}

#[test]
fn one_broken_file_keeps_the_whole_mod_out() {
    let mut engine = engine(&[("main", "Idle"), ("other", "Idle")]);
    let files = sources(&[("main", "Succeed"), ("new", "Idle"), ("other", "Tree(\nroot: Idel)")]);
    assert_eq!(refusal(&mut engine, &files), ["other:2 unknown node `Idel`"]);
    assert_eq!(engine.load(&Sources::new()), Report::default());
    assert!(matches!(engine.spawn("new"), Err(Error::UnknownTree { .. })));
}

#[test]
fn mod_that_breaks_a_caller_or_an_agents_overrides_is_refused() {
    let part = r#"Tree(params: {"wait": 1}, root: Wait(seconds: Param("wait")))"#;
    let files = sources(&[("part", r#"Tree(params: {"wait": "a"}, root: Say(text: Param("wait")))"#)]);
    let mut called = engine(&[("main", r#"Subtree(tree: "part", args: {"wait": 2})"#), ("part", part)]);
    assert!(refusal(&mut called, &files)[0].starts_with("main:1 wrong type"));
    let mut overridden = engine(&[("part", part)]);
    overridden.spawn(TreeCall::new("part").with("wait", 2)).unwrap();
    assert!(refusal(&mut overridden, &files)[0].starts_with("part:1 the game calls"));
}

#[test]
fn mod_must_keep_what_the_game_can_set() {
    let tree = |declarations: &str| format!("Tree(\n{declarations},\nroot: Idle)");
    let base = r#"params: {"pace": 1}, vars: {"nerve": 0.5, "mood": OneOf(["calm", "cross"])}, shared: {"alarm": false}"#;
    let mut engine = engine(&[("main", &tree(base))]);
    for (from, to, expected) in [
        (r#""nerve": 0.5,"#, "", "main:2 the mod drops the var `nerve`, which the game may set"),
        (r#"params: {"pace": 1},"#, "", "main:1 the mod drops the param `pace`, which the game may set"),
        ("alarm", "bell", "main:2 the mod drops the shared var `alarm`, which the game may set"),
        ("0.5", "true", "main:2 the mod makes the var `nerve` of type bool, not number"),
        ("cross", "glad", "main:2 the mod drops the word `cross` from the var `mood`"),
    ] {
        assert_eq!(refusal(&mut engine, &sources(&[("main", &tree(&base.replace(from, to)))])), [expected]);
    }
    let wider = base.replace("0.5", r#"0.9, "extra": 1"#).replace(r#""cross""#, r#""cross", "glad""#);
    let report = add(&mut engine, "good", &[("main", &tree(&wider))]);
    let warnings: Vec<&str> = report.problems.iter().map(|problem| problem.message.as_str()).collect();
    assert_eq!(warnings, ["unused var `extra`"]);
}

#[test]
fn mod_is_replaced_in_place_and_a_broken_version_leaves_the_last() {
    let mut solo = Solo::new(&job("base"));
    _ = add(&mut solo.engine, "bad", &[("main", &job("first")), ("extra", "Idle")]);
    _ = add(&mut solo.engine, "top", &[("main", &job("top"))]);
    // The error is found although the mod above hides the file.
    assert_eq!(refusal(&mut solo.engine, &sources(&[("main", "Idel")])), ["main:1 unknown node `Idel`"]);
    assert_eq!(add(&mut solo.engine, "bad", &[("main", &job("second"))]).removed, ["extra"]);
    assert_eq!(solo.tick(""), "start top, top 1");
    _ = solo.engine.remove_mod("top").unwrap();
    assert_eq!(solo.tick(""), "second 2");
}

#[test]
fn mod_that_needs_another_comes_off_with_it() {
    let mut engine = engine(&[("main", "Idle")]);
    _ = add(&mut engine, "moves", &[("dance", "Idle")]);
    _ = add(&mut engine, "party", &[("main", r#"Subtree(tree: "dance")"#)]);
    _ = add(&mut engine, "pets", &[("dog", "Idle")]);
    let report = engine.remove_mod("moves").unwrap();
    assert_eq!(report.removed_mods, ["moves", "party"]);
    assert_eq!(report.problems[0].message, "unknown tree `dance`");
    assert_eq!(*engine.trees(), sources(&[("main", "Idle"), ("dog", "Idle")]));
    assert_eq!(engine.remove_mod("pet").unwrap_err().to_string(), "unknown mod `pet`; did you mean `pets`?");
}

#[test]
fn mod_stays_while_agents_are_on_a_tree_of_its_own() {
    let mut engine = engine(&[("main", "Idle")]);
    _ = add(&mut engine, "pets", &[("dog", "Idle")]);
    let dog = engine.spawn("dog").unwrap();
    for refused in [engine.remove_mod("pets"), engine.add_mod("pets", &sources(&[("cat", "Idle")]))] {
        assert!(matches!(refused, Err(Error::ModInUse { tree, .. }) if tree.tree() == "dog"));
    }
    engine.forget(dog);
    assert_eq!(engine.remove_mod("pets").unwrap().summary(), "took off pets; removed dog");
}

#[test]
fn edits_to_a_hidden_tree_are_checked_and_wait_for_the_mod_to_go() {
    let mut solo = Solo::among(&[("main", &job("base")), ("other", "Idle")]);
    _ = add(&mut solo.engine, "mod", &[("main", &job("mod"))]);
    let report = solo.engine.load(&sources(&[("main", &job("edited")), ("other", "Succeed")]));
    assert_eq!((report.hidden, report.changed), (vec!["main".to_owned()], vec!["other".to_owned()]));
    assert_eq!(solo.reload("Idel").problems[0].message, "unknown node `Idel`");
    assert_eq!(solo.tick(""), "start mod, mod 1");
    _ = solo.engine.remove_mod("mod").unwrap();
    assert_eq!(solo.tick(""), "edited 2");
}

#[test]
fn edit_that_would_break_a_mod_is_held_back() {
    let mut engine = engine(&[("part", r#"Tree(params: {"wait": 1}, root: Wait(seconds: Param("wait")))"#)]);
    _ = add(&mut engine, "mod", &[("new", r#"Subtree(tree: "part", args: {"wait": 2})"#)]);
    assert_eq!(engine.load(&sources(&[("part", "Idle")])).held, ["part"]);
    assert_eq!(engine.remove_mod("mod").unwrap().changed, ["part"]);
}

#[test]
fn save_made_with_a_mod_opens_with_or_without_it() {
    let files = [("main", &*job("mod")), ("dog", &*job("dog"))];
    let mut solo = Solo::new(&job("base"));
    _ = add(&mut solo.engine, "mod", &files);
    let dog = solo.engine.spawn("dog").unwrap();
    solo.tick("");
    let save: Snapshot =
        serde_json::from_str(&serde_json::to_string(&solo.engine.snapshot()).unwrap()).unwrap();

    assert_eq!(solo.engine.restore(&save).unwrap().adopted, [""; 0]);
    assert_eq!(solo.tick(""), "mod 2");

    // Another mod is on, and must not get into the base when the save's tree does.
    solo.engine = engine(&[("main", &job("base"))]);
    _ = add(&mut solo.engine, "other", &[("main", &job("other"))]);
    let report = solo.engine.restore(&save).unwrap();
    assert_eq!((report.adopted, report.losses), (vec!["dog".to_owned()], vec![]));
    _ = solo.engine.remove_mod("other").unwrap();
    assert_eq!(solo.tick(""), "base 2");
    assert_eq!(solo.engine.tree(dog).unwrap().tree(), "dog");
}

#[test]
fn files_as_modders_save_them() {
    let (folder, mut engine) = (tempfile::tempdir().unwrap(), engine(&[("main", "Idle")]));
    let (path, read) = (folder.path().join("main.ron"), || Sources::read(&folder).unwrap());
    fs::write(&path, b"\n// caf\xe9\nTree(root: Succeed)").unwrap();
    assert!(refusal(&mut engine, &read())[0].starts_with("main:2 the file is not UTF-8"));
    fs::write(&path, "Tree(").unwrap();
    fs::File::options().write(true).open(&path).unwrap().set_len(40 << 20).unwrap();
    assert_eq!(refusal(&mut engine, &read()), ["main:1 the file is larger than the limit of 16 MiB"]);

    fs::write(&path, "\u{feff}Tree(\r\nroot: Succeed)").unwrap();
    fs::write(folder.path().join("about.ron"), r#"Mod(author: "Ada")"#).unwrap();
    #[cfg(unix)]
    {
        let link = folder.path().join("self.ron");
        std::os::unix::fs::symlink(".", folder.path().join("loop")).unwrap();
        std::os::unix::fs::symlink(&link, &link).unwrap();
        assert!(refusal(&mut engine, &read())[0].starts_with("self:1 cannot read the file"));
        fs::remove_file(link).unwrap();
    }
    assert_eq!(
        engine.add_mod("mod", &read()).unwrap().to_string(),
        "reloaded main: 0 agents went on, 0 tasks halted"
    );
}

#[test]
fn names_that_nearly_replace_a_tree_are_warned_of_or_matched() {
    let mut engine = engine(&[("main", "Idle"), ("caf\u{e9}", "Idle")]);
    let report =
        add(&mut engine, "mod", &[("Main", "Idle"), ("trees/main", "Idle"), ("cafe\u{301}", "Succeed")]);
    assert_eq!(report.changed, ["Main", "caf\u{e9}", "trees/main"]);
    assert_eq!(report.problems.len(), 2);
    assert!(report.problems.iter().all(|problem| problem.message.ends_with("does not replace `main`")));
}

#[test]
fn mods_name_stays_text() {
    let error = Engine::new(leaves()).add_mod("\u{1b}[2J", &sources(&[("\u{1b}c", "Idel")])).unwrap_err();
    assert!(!error.to_string().contains('\u{1b}'), "{error:?}");
}
