use proptest::prelude::*;
use sortie::{AgentId, Engine, Sources};

use crate::random_trees::{Shape, folder, inputs, leaves, shape};
use crate::support::{Diary, Game, seeded};

fn start(sources: &Sources) -> (Engine<Game>, AgentId) {
    let mut engine = Engine::new(leaves());
    _ = engine.load(sources);
    let id = engine.spawn("main").unwrap();
    (engine, id)
}

pub(crate) fn ping(engine: &mut Engine<Game>, on: &str) {
    if on.ends_with('c') {
        engine.send_with(sortie::GroupId::COMMON, "ping", on.len()).unwrap();
    }
}

fn count(diary: &Diary, prefix: &str) -> usize {
    diary.iter().filter(|entry| entry.starts_with(prefix)).count()
}

/// Now and then: which tree to edit, where, and with what.
fn edits(ticks: usize) -> impl Strategy<Value = Vec<Option<(usize, Vec<usize>, Shape)>>> {
    let edit = (0..2_usize, prop::collection::vec(0..48_usize, 0..4), shape());
    prop::collection::vec(prop::option::weighted(0.25, edit), ticks)
}

proptest! {
    #![proptest_config(seeded(250))]

    /// An observed agent takes the page walk, and any other the lone walk.
    #[test]
    fn lone_walk_does_as_the_page_walk_does(mut trees in [shape(), shape()], inputs in inputs(20), edits in edits(20)) {
        let mut both = [start(&folder(&trees, "")), start(&folder(&trees, ""))];
        both[0].0.observe([both[0].1]);
        for (on, edit) in inputs.into_iter().zip(edits) {
            if let Some((which, path, other)) = edit {
                trees[which].edit(&path, other);
                both.iter_mut().for_each(|(engine, _)| _ = engine.load(&folder(&trees, "")));
            }
            let [walked, jumped] = both.each_mut().map(|(engine, id)| {
                let mut diary = Diary::new();
                ping(engine, on);
                (engine.tick(*id, &mut diary, on, 1.0), diary, engine.snapshot())
            });
            prop_assert_eq!(walked, jumped);
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_start_pairs_with_one_finish_or_halt(mut trees in [shape(), shape()], inputs in inputs(24), edits in edits(24)) {
        let (mut engine, id) = start(&folder(&trees, ""));
        let mut diary = Diary::new();
        for (tick, (on, edit)) in inputs.into_iter().zip(edits).enumerate() {
            if let Some((which, path, other)) = edit {
                trees[which].edit(&path, other);
                let report = engine.load(&folder(&trees, ""));
                prop_assert!(report.held.is_empty(), "{report}");
            }
            match tick % 11 {
                5 => continue,
                10 => engine.set_tree(id, ["main", "sub"][tick % 2], &mut diary, on).unwrap(),
                _ => _ = (engine.send_with(id, "ping", tick % 3), engine.tick(id, &mut diary, on, 1.0)),
            }
            let running = engine.running_tasks(id).filter(|task| *task == "Job").count();
            prop_assert_eq!(count(&diary, "start"), count(&diary, "end") + count(&diary, "halt") + running);
            let outline = engine.outline(id).unwrap();
            let is_own = |&node: &usize| ["Whim", "WhimAtOnce", "Moody"].contains(&outline.nodes[node].type_name.as_str());
            prop_assert_eq!(count(&diary, "open"), count(&diary, "close") + engine.running_nodes(id).filter(is_own).count());
            let unfinished = engine.running_nodes(id).filter(|&node| outline.nodes[node].type_name == "Finally").count();
            prop_assert_eq!(count(&diary, "try"), count(&diary, "say fin") + unfinished);
        }
        let probe = r#"Tree(root: Claim(key: 0, child: Claim(key: 1, child: Succeed)))"#;
        _ = engine.load(&Sources::new().with("probe", probe).with("idle", "Tree(root: Idle)"));
        engine.set_tree(id, "idle", &mut diary, "").unwrap();
        engine.take_commands().for_each(drop);
        let other = engine.spawn("probe").unwrap();
        prop_assert_eq!(engine.tick(other, &mut diary, "", 1.0), Some(sortie::Status::Success), "a claim was not given back");
        prop_assert_eq!(count(&diary, "try"), count(&diary, "say fin"));
        prop_assert_eq!(count(&diary, "start"), count(&diary, "end") + count(&diary, "halt"));
        prop_assert_eq!(count(&diary, "open"), count(&diary, "close"));
    }

    #[test]
    fn reloading_with_only_comments_changed_changes_no_trace(trees in [shape(), shape()], inputs in inputs(16)) {
        let (mut plain, mut reloaded) = (start(&folder(&trees, "")), start(&folder(&trees, "")));
        for (tick, on) in inputs.into_iter().enumerate() {
            let report = reloaded.0.load(&folder(&trees, &format!("// {}\n", "x".repeat(tick / 2))));
            prop_assert_eq!((report.changed.len(), report.halted), (if tick % 2 == 0 { 2 } else { 0 }, 0));
            let [expected, actual] = [&mut plain, &mut reloaded].map(|(engine, id)| {
                let mut diary = Diary::new();
                ping(engine, on);
                (engine.tick(*id, &mut diary, on, 1.0), diary, engine.vars(*id))
            });
            prop_assert_eq!(expected, actual);
        }
    }

    #[test]
    fn restoring_into_a_new_engine_changes_no_trace(mut trees in [shape(), shape()], inputs in inputs(12), edits in edits(12)) {
        let ((mut unbroken, id), (mut resumed, _)) = (start(&folder(&trees, "")), start(&folder(&trees, "")));
        for (on, edit) in inputs.into_iter().zip(edits) {
            if let Some((which, path, other)) = edit {
                trees[which].edit(&path, other);
                _ = unbroken.load(&folder(&trees, ""));
                _ = resumed.load(&folder(&trees, ""));
            }
            let saved = serde_json::to_string(&resumed.snapshot()).unwrap();
            resumed = Engine::new(leaves());
            prop_assert_eq!(resumed.restore(&serde_json::from_str(&saved).unwrap()).unwrap().summary(), "no tree changed");
            let [expected, actual] = [&mut unbroken, &mut resumed].map(|engine| {
                let mut diary = Diary::new();
                ping(engine, on);
                (engine.tick(id, &mut diary, on, 1.0), diary, engine.snapshot())
            });
            prop_assert_eq!(expected, actual);
        }
    }

    #[test]
    fn mutated_files_never_panic_the_loader(trees in [shape(), shape()], splices in prop::collection::vec((any::<usize>(), 0..6_usize, fragment()), 24)) {
        let sources = folder(&trees, "");
        let (mut engine, id) = start(&sources);
        for pair in splices.chunks(2) {
            let mut text = sources.get("main").unwrap().text().to_owned();
            for (at, length, fragment) in &pair[..=pair[0].1 % 2] {
                let at = text.floor_char_boundary(at % text.len());
                text.replace_range(at..text.floor_char_boundary(at + length), fragment);
            }
            let report = engine.load(&Sources::new().with("main", &text));
            prop_assert!(report.to_string().ends_with(&report.summary()));
            prop_assert_eq!(engine.problems().has_errors(), engine.trees().get("main").unwrap().text() != text);
            prop_assert!(engine.tick(id, &mut Diary::new(), "a", 1.0).is_some());
        }
    }
}

pub(crate) fn fragment() -> impl Strategy<Value = String> {
    let known = &[
        "",
        ",",
        "(",
        ")",
        "[",
        "]",
        "{",
        "}",
        ":",
        "\"",
        "'",
        "\\",
        "/*",
        "//",
        "\n",
        "\r",
        "#",
        "r#",
        "b\"",
        "-",
        ".",
        "e",
        "_",
        "0",
        "0x",
        "1e999",
        "NaN",
        "()",
        "[]",
        "None",
        "Param(\"n\")",
        "Var(\"n\")",
        "enabled: false,",
        "name: ",
        "\u{feff}",
        "é",
        "“",
        "\0",
    ][..];
    prop_oneof![9 => prop::sample::select(known).prop_map(str::to_owned), 1 => any::<char>().prop_map(String::from)]
}
